//! Speed-up against workers, with the bounds that no schedule can pass.

use super::text::{put, xml};
use crate::Stats;

const SIZE: (f64, f64) = (640.0, 420.0);
const LEFT: f64 = 56.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 372.0;

/// A colour and a marker for each curve, so that they can be told apart in grey too.
const LOOKS: [(&str, &str); 6] = [
    ("#3d77b3", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    ("#e8933a", "m-3-3h6v6h-6z"),
    ("#4a9e74", "m0-4.5l4 7h-8z"),
    ("#9270b8", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z"),
    ("#c0392b", "m-3-3l6 6m0-6l-6 6"),
    ("#96755a", "m-4 0h8m-4-4v8"),
];

/// The predicted times of one schedule.
pub struct Curve {
    pub name: String,
    /// `(workers, wall_ns)`, by rising workers.
    pub times: Vec<(usize, u64)>,
}

/// An SVG plot on logarithmic axes. A speed-up is the work in `stats` over a curve's time.
pub fn speed_up_plot(stats: &Stats, curves: &[Curve]) -> String {
    let most_workers = curves.iter().flat_map(|curve| &curve.times).map(|&(workers, _)| workers).max();
    let octaves = most_workers.unwrap_or(1).max(2).next_power_of_two().ilog2();
    // Above the higher ceiling there is nothing to see.
    let highest = stats.parallelism.max(stats.exclusive_bound.unwrap_or(0.0));
    let octaves_up = (highest.log2() as u32 + 1).min(octaves);
    let limit = f64::from(octaves_up).exp2();
    let x = |workers: f64| LEFT + (RIGHT - LEFT) * workers.log2() / f64::from(octaves);
    let y = |speed_up: f64| BOTTOM - (BOTTOM - TOP) * speed_up.max(1.0).log2() / f64::from(octaves_up);

    let mut out = String::new();
    let (width, height) = SIZE;
    let font = r##"font-family="Helvetica,Arial,sans-serif" font-size="12" fill="#1c232b""##;
    let frame = format!(r#"width="{width}" height="{height}""#);
    put!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {frame} viewBox="0 0 {width} {height}" {font}>"#);
    put!(out, r##"<rect {frame} fill="#fff"/>"##);
    for tick in (0..=octaves).map(|octave| f64::from(octave).exp2()) {
        let (x, y) = (x(tick), y(tick));
        put!(out, r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#e6e9ed"/>"##);
        put!(out, r#"<text x="{x:.1}" y="{}" text-anchor="middle">{tick}</text>"#, BOTTOM + 18.0);
        if tick <= limit {
            put!(out, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e6e9ed"/>"##);
            put!(out, r#"<text x="{}" y="{:.1}" text-anchor="end">{tick}</text>"#, LEFT - 8.0, y + 4.0);
        }
    }
    put!(out, r##"<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#5a6470"/>"##);
    let (across, down) = ((LEFT + RIGHT) / 2.0, (TOP + BOTTOM) / 2.0);
    put!(out, r#"<text x="{across}" y="{}" text-anchor="middle">workers</text>"#, height - 10.0);
    put!(out, r#"<text transform="translate(18 {down}) rotate(-90)" text-anchor="middle">speed-up</text>"#);

    // Each entry is a path, its attributes, a marker, and the words for the legend.
    let bound = |dashes| format!(r##"stroke="#5a6470" stroke-dasharray="{dashes}""##);
    let ceiling = |at: f64| {
        if at <= limit { format!("M{:.1} {:.1}H{RIGHT}", x(at.max(1.0)), y(at)) } else { String::new() }
    };
    let mut lines = vec![
        (format!("M{LEFT} {BOTTOM}L{:.1} {TOP}", x(limit)), bound("none"), "", "work bound".to_owned()),
        (ceiling(stats.parallelism), bound("7 4"), "", format!("span bound, {:.1}", stats.parallelism)),
    ];
    lines.extend(
        stats.exclusive_bound.map(|at| (ceiling(at), bound("2 3"), "", format!("exclusive bound, {at:.1}"))),
    );
    for (curve, (colour, marker)) in curves.iter().zip(LOOKS.iter().cycle()) {
        let point = |&(workers, ns): &(usize, u64)| {
            format!("{:.1} {:.1}", x(workers as f64), y(stats.work_ns as f64 / ns.max(1) as f64))
        };
        let points: Vec<_> = curve.times.iter().map(point).collect();
        let marked =
            curve.times.iter().filter(|(workers, _)| points.len() <= 16 || workers.is_power_of_two());
        let markers: String = marked.map(|time| format!("M{}{marker}", point(time))).collect();
        let look = format!(r#"stroke="{colour}" stroke-width="1.5""#);
        lines.push((format!("M{}{markers}", points.join("L")), look, marker, xml(&curve.name)));
    }
    for (row, (data, look, marker, name)) in lines.iter().enumerate() {
        let (x, y) = (RIGHT - 210.0, BOTTOM - 18.0 * (lines.len() - row) as f64);
        put!(out, r#"<path d="{data}M{x} {y}h28m-14 0{marker}" fill="none" {look}/>"#);
        put!(out, r#"<text x="{}" y="{}">{name}</text>"#, x + 36.0, y + 4.0);
    }
    out + "</svg>\n"
}
