//! The size report for reading: the largest few of each kind.

use std::cmp::Reverse;

use sluice_graphs::render::printable;

use super::{Liveness, Row, Sizes};
use crate::ids::ObjectId;

const ROWS: usize = 20;

pub fn write(liveness: &Liveness, sizes: &Sizes) -> String {
    let mut out = format!("{} live bytes\n", sizes.live_bytes);
    if !liveness.link.options.gc_sections {
        out +=
            "Without --gc-sections everything is kept for its own sake, so nothing retains anything else.\n";
    }
    let mut table = |heading: &str, rows: Vec<(u64, u64, String)>| {
        out += &format!("\n{:>10} {:>6} {:>10}  {heading}\n", "retained", "share", "own");
        for (retained, own, name) in rows {
            let share = 100.0 * retained as f64 / sizes.live_bytes as f64;
            out += &format!("{retained:>10} {share:>5.1}% {own:>10}  {}\n", printable(&name));
        }
    };
    let largest = |mut rows: Vec<(u64, u64, String)>| {
        rows.sort_by_key(|&(retained, ..)| Reverse(retained));
        rows.into_iter().take(ROWS).filter(|&(retained, ..)| retained > 0).collect()
    };
    let libraries = sizes.libraries.iter().map(|group| (group.retained, group.own, group.name.clone()));
    table("library or crate", largest(libraries.collect()));
    let objects = (0..).map(ObjectId).zip(&sizes.objects);
    let objects = objects.map(|(id, (group, _))| (group.retained, group.own, liveness.file(id).to_string()));
    table("object", largest(objects.collect()));

    let symbol = |row: &Row| {
        let file = liveness.object(row.node).map(|object| format!(" in {}", liveness.file(object)));
        (row.retained, row.own, row.name(liveness) + &file.unwrap_or_default())
    };
    table("symbol, by retained bytes", sizes.symbols.iter().take(ROWS).map(symbol).collect());
    let mut by_own: Vec<&Row> = sizes.symbols.iter().collect();
    by_own.sort_by_key(|row| Reverse(row.own));
    table("symbol, by own bytes", by_own.into_iter().take(ROWS).map(symbol).collect());
    out
}
