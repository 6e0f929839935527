//! The viewer: one HTML file that holds its data, style and script, and so works offline.

use super::{in_script, svg};
use crate::{Record, Stats};
use serde::Serialize;

#[derive(Serialize)]
struct Data<'a> {
    record: &'a Record,
    stats: &'a Stats,
    colours: Vec<&'static str>,
}

/// The graph of actors, a zoomable timeline, parallelism over time, the critical path and the
/// slowest inputs.
pub fn html(record: &Record) -> String {
    let stats = Stats::of(record);
    let data = Data { record, stats: &stats, colours: svg::colours(&stats) };
    format!(
        include_str!("viewer/page.html"),
        style = include_str!("viewer/style.css"),
        graph = svg::draw(record, &stats),
        data = in_script(&serde_json::to_string(&data).expect("a record is plain data")),
        script = concat!(
            include_str!("viewer/model.js"),
            include_str!("viewer/timeline.js"),
            include_str!("viewer/panels.js"),
        ),
    )
}
