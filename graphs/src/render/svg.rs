//! The graph of actors as a picture, without Graphviz.
//!
//! Most actors read most earlier results, and drawing every edge would hide the order. So an edge
//! is drawn only if no longer path implies it; the others appear when the pointer is on their
//! reader. An actor has one result, so the type of its channel is written once, in its box.

use super::layers::{Layout, Point, lay_out};
use super::text::{cargo, counted, duration, put, short_type, verdict, xml};
use crate::record::{Edge, Status};
use crate::{EdgeKind, Record, Stats};
use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use std::cmp::Reverse;

const BOX_HEIGHT: f64 = 38.0;
const LAYER_HEIGHT: f64 = 62.0;
const MARGIN: f64 = 14.0;
const LEGEND: (f64, f64) = (330.0, 40.0);

const PALETTE: [&str; 12] = [
    "#3d77b3", "#e8933a", "#4a9e74", "#9270b8", "#d2b13c", "#4db0c2", "#cf7fa6", "#96755a", "#8fb054",
    "#5b66a8", "#e0a58c", "#7f9aa3",
];

const STYLE: &str = "\
.dag text{font:10px Helvetica,Arial,sans-serif;fill:#5a6470}
.dag .name{font-size:12px;font-weight:bold;fill:#1c232b}
.dag .box{fill:#fff;stroke:#aab2bb}
.dag .critical .box{stroke:#c0392b;stroke-width:1.4}
.dag .failed .box,.dag .panicked .box{fill:#fbdcd9}
.dag .cancelled{opacity:.5}
.dag .block{fill:#eef1f4;stroke:#aab2bb}
.dag .edge{fill:none;stroke:#87919b;marker-end:url(#arrow)}
.dag .edge.critical{stroke:#c0392b;stroke-width:1.4;marker-end:url(#critical-arrow)}
.dag .stream{stroke-dasharray:5 3}
.dag .order{stroke-dasharray:1.5 2.5}
.dag .implied{display:none;stroke:#3d77b3;pointer-events:none}
.dag .actor:hover .implied{display:inline}";

/// Actors with their block counts, channel types and times, and the critical path in red.
pub fn svg(record: &Record) -> String {
    draw(record, &Stats::of(record))
}

/// A colour for each actor. Those with the most work are sure to get different ones.
pub(super) fn colours(stats: &Stats) -> Vec<&'static str> {
    let mut by_work: Vec<_> = (0..stats.phases.len()).collect();
    by_work.sort_by_key(|&actor| Reverse(stats.phases[actor].cost.work_ns));
    let mut colours = vec!["#a9b1ba"; by_work.len()];
    by_work.into_iter().zip(PALETTE).for_each(|(actor, colour)| colours[actor] = colour);
    colours
}

pub(super) fn draw(record: &Record, stats: &Stats) -> String {
    let captions: Vec<_> = (0..record.actors.len()).map(|actor| caption(record, stats, actor)).collect();
    let widths: Vec<_> = captions.iter().map(box_width).collect();
    let drawn = essential_edges(record);
    let layout = lay_out(&widths, &drawn.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>());
    let width = layout.width.max(LEGEND.0);
    let bottom = layout.layers as f64 * LAYER_HEIGHT;
    let (outer_width, outer_height) = (width + 2.0 * MARGIN, bottom + LEGEND.1 + MARGIN);
    let left = (layout.width - width) / 2.0;

    let mut out = String::new();
    let size = format!(r#"width="{outer_width:.0}" height="{outer_height:.0}""#);
    let view = format!("{:.0} -{MARGIN} {outer_width:.0} {outer_height:.0}", left - MARGIN);
    put!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" class="dag" {size} viewBox="{view}">"#);
    put!(out, "<style>{STYLE}</style>");
    put!(out, r##"<rect x="{:.0}" y="-{MARGIN}" {size} fill="#fff"/>"##, left - MARGIN);
    for (id, colour) in [("arrow", "#87919b"), ("critical-arrow", "#c0392b")] {
        let frame = r#"markerUnits="userSpaceOnUse" markerWidth="7" markerHeight="6" refX="6" refY="3""#;
        put!(
            out,
            r#"<marker id="{id}" {frame} orient="auto"><path d="M0 0L7 3L0 6z" fill="{colour}"/></marker>"#
        );
    }

    let path: Vec<_> = record.critical_path().iter().map(|task| task.actor).collect();
    for (edge, waypoints) in drawn.iter().zip(&layout.waypoints) {
        let class = if path.windows(2).any(|pair| pair == [edge.from, edge.to]) { "critical" } else { "" };
        out += &curve(edge, class, &layout, &widths, waypoints);
    }
    for (index, colour) in colours(stats).into_iter().enumerate() {
        let actor = &record.actors[index];
        let critical = if path.contains(&index) { " critical" } else { "" };
        put!(out, r#"<g class="actor {}{critical}" data-actor="{index}">"#, actor.status.name());
        put!(out, "<title>{}</title>", details(record, stats, index));
        for edge in record.edges.iter().filter(|edge| edge.to == index && !drawn.contains(edge)) {
            out += &curve(edge, "implied", &layout, &widths, &[]);
        }
        out += &actor_box(layout.nodes[index], widths[index], colour, &captions[index], actor.block);
        put!(out, "</g>");
    }
    let legend = [
        "Circle: block count. Red: critical path. Dashes: stream. Dots: order.",
        "An edge that a longer path implies shows when you point at its reader.",
    ];
    for (row, text) in legend.iter().enumerate() {
        put!(out, r#"<text x="{left:.1}" y="{}">{text}</text>"#, bottom + 8.0 + 14.0 * row as f64);
    }
    out + "</svg>\n"
}

/// The edges that no longer path implies. Of a cycle, one edge is left out.
fn essential_edges(record: &Record) -> Vec<&Edge> {
    let mut graph = DiGraphMap::<usize, ()>::new();
    let mut edges = Vec::new();
    for edge in &record.edges {
        let (from, to) = (graph.add_node(edge.from), graph.add_node(edge.to));
        if !has_path_connecting(&graph, to, from, None) && graph.add_edge(from, to, ()).is_none() {
            edges.push(edge);
        }
    }
    let leads_to = |via, to| via != to && has_path_connecting(&graph, via, to, None);
    edges.retain(|edge| !graph.neighbors(edge.from).any(|via| leads_to(via, edge.to)));
    edges
}

/// The two lines in an actor's box.
fn caption(record: &Record, stats: &Stats, actor: usize) -> [String; 2] {
    let is_result = |edge: &&Edge| edge.from == actor && matches!(edge.kind, EdgeKind::Read | EdgeKind::Take);
    let mut facts = verdict(&stats.phases[actor]);
    if let Some(edge) = record.edges.iter().find(is_result) {
        facts += &format!(" → {}", short_type(&edge.carries));
    }
    [&record.actors[actor].name, &facts].map(|line| match line.char_indices().nth(36) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.clone(),
    })
}

/// The font is the viewer's, so this is an estimate on the wide side.
fn box_width([name, facts]: &[String; 2]) -> f64 {
    (name.chars().count() as f64 * 7.9).max(facts.chars().count() as f64 * 5.7) + 30.0
}

fn details(record: &Record, stats: &Stats, actor: usize) -> String {
    let phase = &stats.phases[actor];
    let mut lines = vec![format!("{}: {}", phase.name, verdict(phase))];
    if phase.status != Status::Cancelled {
        let (tasks, faults) =
            (counted(phase.cost.tasks as u64, "task"), counted(phase.cost.faults, "page fault"));
        lines.push(format!("{tasks}, CPU {}, {faults}", duration(phase.cost.cpu_ns)));
    }
    for edge in record.edges.iter().filter(|edge| edge.to == actor) {
        let what = if edge.kind == EdgeKind::Order { "order".into() } else { cargo(edge) };
        lines.push(format!("from {}: {what}", record.actors[edge.from].name));
    }
    lines.iter().map(|line| xml(line)).collect::<Vec<_>>().join("\n")
}

fn actor_box(at: Point, width: f64, colour: &str, [name, facts]: &[String; 2], block: usize) -> String {
    let (x, y) = (at.x - width / 2.0, at.layer as f64 * LAYER_HEIGHT);
    let mut out = format!(r#"<g transform="translate({x:.1} {y})">"#);
    put!(out, r#"<rect class="box" width="{width:.1}" height="{BOX_HEIGHT}" rx="4"/>"#);
    put!(out, r#"<rect x="5" y="6" width="5" height="26" rx="1.5" fill="{colour}"/>"#);
    put!(
        out,
        r#"<text class="name" x="16" y="16">{}</text><text x="16" y="30">{}</text>"#,
        xml(name),
        xml(facts)
    );
    put!(out, r#"<circle class="block" cx="{:.1}" cy="2" r="8"/>"#, width - 2.0);
    put!(out, r#"<text x="{:.1}" y="5.5" text-anchor="middle">{block}</text></g>"#, width - 2.0);
    out
}

/// An edge runs straight down through each waypoint's layer, and bends between layers.
fn curve(edge: &Edge, class: &str, layout: &Layout, widths: &[f64], waypoints: &[Point]) -> String {
    let (from, to) = (layout.nodes[edge.from], layout.nodes[edge.to]);
    // An end leans towards where the edge is going, so that the edges of one box do not pile up.
    let lean = |node: Point, width: f64, towards: &Point| {
        node.x + ((towards.x - node.x) * 0.3).clamp(-width / 2.0 + 8.0, width / 2.0 - 16.0)
    };
    let mut x = lean(from, widths[edge.from], waypoints.first().unwrap_or(&to));
    let mut y = from.layer as f64 * LAYER_HEIGHT + BOX_HEIGHT;
    let end = Point { x: lean(to, widths[edge.to], waypoints.last().unwrap_or(&from)), ..to };

    let mut data = format!("M{x:.1} {y}");
    for (index, next) in waypoints.iter().chain([&end]).enumerate() {
        let top = next.layer as f64 * LAYER_HEIGHT;
        let (arrive, leave) =
            if index < waypoints.len() { (top, top + BOX_HEIGHT) } else { (top - 6.0, top) };
        let middle = (y + arrive) / 2.0;
        data += &format!("C{x:.1} {middle} {0:.1} {middle} {0:.1} {arrive}V{leave}", next.x);
        (x, y) = (next.x, leave);
    }
    let (kind, title) = (edge.kind.name(), xml(&cargo(edge)));
    format!("<path class=\"edge {kind} {class}\" d=\"{data}\"><title>{title}</title></path>\n")
}
