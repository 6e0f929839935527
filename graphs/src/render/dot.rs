//! The graph of actors, for Graphviz.

use super::text::{cargo, counted, duration, put, quoted, verdict};
use crate::record::Status;
use crate::{EdgeKind, Record, Stats};

/// Actors with their block counts and times, and channels with their types. Actors on the critical
/// path have a heavy outline.
pub fn dot(record: &Record) -> String {
    let stats = Stats::of(record);
    let mut out = String::from("digraph actors {\n");
    put!(
        out,
        r##"  node [shape=box, style="rounded,filled", fillcolor="#f4f6f8", fontname=Helvetica, fontsize=11];"##
    );
    put!(out, r##"  edge [color="#66707a", fontname=Helvetica, fontsize=9];"##);
    for (index, (actor, phase)) in record.actors.iter().zip(&stats.phases).enumerate() {
        let (name, block, time) = (quoted(&actor.name), actor.block, verdict(phase));
        let (tasks, cpu) = (counted(phase.cost.tasks as u64, "task"), duration(phase.cost.cpu_ns));
        let look = match actor.status {
            Status::Done if phase.critical_ns > 0 => ", penwidth=2",
            Status::Done => "",
            Status::Failed | Status::Panicked => r##", fillcolor="#fbdcd9""##,
            Status::Cancelled => r#", style="rounded,dashed""#,
        };
        put!(out, r#"  a{index} [label="{name}\nblock {block}, {time}\n{tasks}, CPU {cpu}"{look}];"#);
    }
    for edge in &record.edges {
        let style = match edge.kind {
            EdgeKind::Read => "solid",
            EdgeKind::Take => "bold",
            EdgeKind::Stream => "dashed",
            EdgeKind::Order => "dotted",
        };
        put!(out, r#"  a{} -> a{} [label="{}", style={style}];"#, edge.from, edge.to, quoted(&cargo(edge)));
    }
    out + "}\n"
}
