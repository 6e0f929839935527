//! The graph of tasks as GraphML, for NetworkX, igraph, Gephi and yEd.

use super::text::{put, xml};
use crate::Record;
use crate::record::Place;

const TEXTS: [&str; 5] = ["task", "actor", "kind", "label", "subject"];
const NUMBERS: [&str; 7] = ["worker", "ready_ns", "start_ns", "end_ns", "cpu_ns", "faults", "exclusive_ns"];

/// A node for every segment and chunk, and an edge to every task that had to wait for it.
pub fn graphml(record: &Record) -> String {
    let mut out = String::new();
    put!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
    put!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#);
    for (keys, kind) in [(&TEXTS[..], "string"), (&NUMBERS[..], "long")] {
        for key in keys {
            put!(out, r#"<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>"#);
        }
    }
    put!(out, r#"<graph edgedefault="directed">"#);
    let graph = record.task_graph();
    for (index, task) in graph.node_weights().enumerate() {
        let run = task.run;
        let kind = if matches!(task.place, Place::Segment(_)) { "segment" } else { "chunk" };
        let subject = run.subject.as_deref().unwrap_or_default();
        let texts = [&run.id, &record.actors[task.actor].name, kind, task.label, subject].map(xml);
        let worker = run.worker as u64;
        let numbers =
            [worker, run.ready_ns, run.start_ns, run.end_ns, run.cpu_ns, run.faults, run.exclusive_ns()];
        let data =
            TEXTS.iter().zip(texts).chain(NUMBERS.iter().zip(numbers.map(|number| number.to_string())));
        let data: String = data.map(|(key, value)| format!(r#"<data key="{key}">{value}</data>"#)).collect();
        put!(out, r#"<node id="t{index}">{data}</node>"#);
    }
    for edge in graph.raw_edges() {
        put!(out, r#"<edge source="t{}" target="t{}"/>"#, edge.source().index(), edge.target().index());
    }
    out + "</graph>\n</graphml>\n"
}
