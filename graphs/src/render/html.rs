//! The viewer: one HTML file that holds its data, style and script, and so works offline.

use super::{in_script, svg};
use crate::{Record, Stats};
use serde_json::json;

/// The graph of actors, a zoomable timeline, parallelism over time, the critical path and the
/// slowest subjects.
pub fn html(record: &Record) -> String {
    let stats = Stats::of(record);
    let data = json!({"record": record, "stats": stats, "colours": svg::colours(&stats)});
    format!(
        include_str!("viewer/page.html"),
        style = include_str!("viewer/style.css"),
        graph = svg::draw(record, &stats),
        data = in_script(&data.to_string()),
        script = concat!(
            include_str!("viewer/model.js"),
            include_str!("viewer/timeline.js"),
            include_str!("viewer/panels.js"),
        ),
    )
}
