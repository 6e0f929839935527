//! Parallel reachability over any graph that has petgraph's traits.

use crate::{AtomicBitSet, Context};
use petgraph::visit::{Bfs, IntoNeighbors, NodeIndexable, VisitMap};
use std::collections::VecDeque;

/// How a walk is cut into chunks.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// How many nodes of the frontier one chunk starts with, at most.
    pub frontier: usize,
    /// How many nodes a chunk expands before it hands the rest of its queue back.
    pub nodes: usize,
    /// How many edges it follows before it does so. It finishes the node that it is at.
    pub edges: usize,
}

/// Adds to `seen` every node that `roots` lead to, and calls `visit` once for each, right after
/// its neighbours were read. A node that is already in `seen` is neither visited nor followed, so
/// a second call with more roots continues the first. `visit` also sees the nodes that its chunk
/// will take next, so that it can prefetch their data.
///
/// The walk goes in rounds. Each round fans out over the frontier, and each chunk runs a
/// breadth-first search of its own until its budget is spent. What is left in the queues is the
/// next frontier. A chunk is not held to one level, so a long chain takes few rounds, and it is
/// held to a budget, so one root that reaches everything does not leave the other workers idle.
///
/// Returns the states that `new_state` made, one for each chunk, from that chunk's first node. The
/// set of visited nodes is the same in every run, but which state saw which node is not.
#[allow(clippy::too_many_arguments)]
pub fn reach<S, G, State>(
    cx: &Context<'_, S>,
    label: &str,
    graph: G,
    roots: impl IntoIterator<Item = G::NodeId>,
    seen: &AtomicBitSet,
    budget: Budget,
    new_state: impl Fn(G::NodeId) -> State + Sync,
    visit: impl Fn(&mut State, G::NodeId, &VecDeque<G::NodeId>) + Sync,
) -> Vec<State>
where
    G: IntoNeighbors<NodeId: Send + Sync> + NodeIndexable + Sync,
    State: Send,
{
    let search = |start: &[G::NodeId]| {
        let mut bfs =
            Bfs { stack: start.iter().copied().collect(), discovered: Seen { graph, seen, edges: 0 } };
        let mut state = new_state(start[0]);
        for _ in 0..budget.nodes.max(1) {
            let Some(node) = bfs.next(graph) else { break };
            visit(&mut state, node, &bfs.stack);
            if bfs.discovered.edges >= budget.edges {
                break;
            }
        }
        // Nodes with near indexes have near data, so sorting gives the next chunks locality.
        let mut left = Vec::from(bfs.stack);
        left.sort_unstable_by_key(|&node| graph.to_index(node));
        (state, left)
    };

    let mut frontier: Vec<_> = roots.into_iter().filter(|&root| seen.insert(graph.to_index(root))).collect();
    let mut states = Vec::new();
    while !frontier.is_empty() {
        let searches = cx.for_each(label, frontier.chunks(budget.frontier.max(1)), search);
        frontier.clear();
        for (state, left) in searches {
            states.push(state);
            frontier.extend_from_slice(&left);
        }
    }
    states
}

/// Lets many searches share one visit map. Each node is queued by the search that set its bit.
struct Seen<'a, G> {
    graph: G,
    seen: &'a AtomicBitSet,
    /// How many edges this search has followed.
    edges: usize,
}

impl<G: NodeIndexable> VisitMap<G::NodeId> for Seen<'_, G> {
    #[inline]
    fn visit(&mut self, node: G::NodeId) -> bool {
        self.edges += 1;
        self.seen.insert(self.graph.to_index(node))
    }

    fn is_visited(&self, node: &G::NodeId) -> bool {
        self.seen.contains(self.graph.to_index(*node))
    }

    fn unvisit(&mut self, node: G::NodeId) -> bool {
        self.seen.remove(self.graph.to_index(node))
    }
}
