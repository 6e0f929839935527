//! A record as one flat graph of segments and chunks, and the longest paths through it.

use super::{Record, TaskRun};
use crate::{ActorGraph, Edge};
use petgraph::graph::{DiGraph, NodeIndex};

/// Every task that ran. An edge points to a task that had to wait.
pub type TaskGraph<'a> = DiGraph<TaskNode<'a>, ()>;

#[derive(Clone, Copy, Debug)]
pub struct TaskNode<'a> {
    pub actor: usize,
    pub place: Place,
    /// The label of a chunk's fan-out, or the name of a segment's actor.
    pub label: &'a str,
    pub run: &'a TaskRun,
}

/// Where a task lies within its actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Segment(usize),
    Chunk { fan_out: usize, index: usize },
}

impl Record {
    /// The graph of actors, as the policy saw it.
    pub fn actor_graph(&self) -> ActorGraph {
        let mut graph = ActorGraph::default();
        for actor in &self.actors {
            graph.add_node(actor.name.clone());
        }
        for edge in &self.edges {
            let weight = Edge { kind: edge.kind, carries: edge.carries.clone().into() };
            graph.add_edge(NodeIndex::new(edge.from), NodeIndex::new(edge.to), weight);
        }
        graph
    }

    /// Spells out the edges between tasks, which the record's nesting only implies.
    pub fn task_graph(&self) -> TaskGraph<'_> {
        let mut graph = TaskGraph::default();
        let mut first_and_last = Vec::new();
        for (actor, recorded) in self.actors.iter().enumerate() {
            let segment =
                |(number, run)| TaskNode { actor, place: Place::Segment(number), label: &recorded.name, run };
            let segments: Vec<_> =
                recorded.segments.iter().enumerate().map(|s| graph.add_node(segment(s))).collect();
            for (number, fan_out) in recorded.fan_outs.iter().enumerate() {
                for (index, run) in fan_out.chunks.iter().enumerate() {
                    let place = Place::Chunk { fan_out: number, index };
                    let chunk = graph.add_node(TaskNode { actor, place, label: &fan_out.label, run });
                    graph.add_edge(segments[number], chunk, ());
                    graph.add_edge(chunk, segments[number + 1], ());
                }
            }
            first_and_last.push(segments.first().copied().zip(segments.last().copied()));
        }
        for edge in &self.edges {
            if let (Some((_, last)), Some((first, _))) = (first_and_last[edge.from], first_and_last[edge.to])
            {
                graph.update_edge(last, first, ());
            }
        }
        graph
    }

    /// The chain of tasks whose times add up to the most. No number of workers can beat that sum.
    pub fn critical_path(&self) -> Vec<TaskNode<'_>> {
        let graph = self.task_graph();
        let ahead = longest_paths(&graph, |task| task.run.wall_ns());
        let first = graph.externals(petgraph::Incoming).max_by_key(|node| ahead[node.index()]);
        let next = |&node: &NodeIndex| graph.neighbors(node).max_by_key(|node| ahead[node.index()]);
        std::iter::successors(first, next).map(|node| graph[node]).collect()
    }
}

/// For each node of an acyclic graph, the cost of the longest path that starts with it.
pub(crate) fn longest_paths<N, E>(graph: &DiGraph<N, E>, cost: impl Fn(&N) -> u64) -> Vec<u64> {
    let mut ahead = vec![0; graph.node_count()];
    for node in petgraph::algo::toposort(graph, None).unwrap_or_default().into_iter().rev() {
        let after = graph.neighbors(node).map(|next| ahead[next.index()]).max();
        ahead[node.index()] = cost(&graph[node]) + after.unwrap_or(0);
    }
    ahead
}
