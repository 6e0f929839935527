//! The graph of tasks as GraphML, for NetworkX, igraph, Gephi and yEd.

use super::{Fields, Network, NetworkFormat};
use crate::Record;
use crate::record::Place;

const TASKS: Network = Network {
    format: NetworkFormat::GraphMl,
    node_fields: Fields {
        texts: &["task", "actor", "kind", "label", "input", "subject"],
        numbers: &["worker", "ready_ns", "start_ns", "end_ns", "cpu_ns", "faults", "exclusive_ns"],
    },
    edge_fields: Fields { texts: &[], numbers: &[] },
};

/// A node for every segment and chunk, and an edge to every task that had to wait for it.
pub fn graphml(record: &Record) -> String {
    let (graph, mut nodes, mut edges) = (record.task_graph(), String::new(), String::new());
    for (index, task) in graph.node_weights().enumerate() {
        let run = task.run;
        let kind = if matches!(task.place, Place::Segment(_)) { "segment" } else { "chunk" };
        let [input, subject] = [&run.input, &run.subject].map(|text| text.as_deref().unwrap_or_default());
        let texts = [&run.id, &record.actors[task.actor].name, kind, task.label, input, subject];
        let worker = run.worker as u64;
        let numbers =
            [worker, run.ready_ns, run.start_ns, run.end_ns, run.cpu_ns, run.faults, run.exclusive_ns()];
        TASKS.node(&mut nodes, index, (&texts, &numbers));
    }
    for edge in graph.raw_edges() {
        TASKS.edge(&mut edges, edge.source().index(), edge.target().index(), (&[], &[]));
    }
    TASKS.finish(&[nodes], &[edges])
}
