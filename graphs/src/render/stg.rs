//! The graph of tasks in the Standard Task Graph format, which scheduling research exchanges.

use super::text::put;
use crate::Record;
use petgraph::Direction::{Incoming, Outgoing};

/// The number of tasks, then a line for each: its number, its time in microseconds, how many
/// predecessors it has, and their numbers. The format wants one entry and one exit task of no
/// cost, which are not counted, and every task after its predecessors.
pub fn stg(record: &Record) -> String {
    let graph = record.task_graph();
    let order = petgraph::algo::toposort(&graph, None).expect("tasks that ran form no cycle");
    let mut numbers = vec![0; order.len()];
    for (position, node) in order.iter().enumerate() {
        numbers[node.index()] = position + 1;
    }
    let row = |number: usize, micros: u64, mut predecessors: Vec<usize>| {
        if predecessors.is_empty() {
            predecessors.push(0);
        }
        predecessors.sort_unstable();
        let list: String = predecessors.iter().map(|number| format!(" {number}")).collect();
        format!("{number} {micros} {}{list}\n", predecessors.len())
    };

    let mut out = format!("{}\n0 0 0\n", order.len());
    for &node in &order {
        let predecessors = graph.neighbors_directed(node, Incoming).map(|node| numbers[node.index()]);
        out += &row(numbers[node.index()], graph[node].run.wall_ns().div_ceil(1000), predecessors.collect());
    }
    out += &row(order.len() + 1, 0, graph.externals(Outgoing).map(|node| numbers[node.index()]).collect());
    put!(out, "# Processing times are in microseconds.");
    out
}
