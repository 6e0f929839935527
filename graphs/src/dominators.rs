//! The dominator tree: for each node, the last node that every path from the root to it passes through.
//!
//! This is Lengauer and Tarjan's method, with path compression alone. petgraph has the iterative one, which
//! is quadratic on a long chain whose nodes share a neighbour; the tests use that as the reference.

use petgraph::visit::{IntoNeighbors, NodeIndexable};

const NONE: u32 = u32::MAX;

/// Nodes are known by their indexes.
pub struct DominatorTree {
    /// The nodes that the root reaches, in depth-first order. A node comes after its dominators.
    order: Vec<u32>,
    dominators: Vec<u32>,
}

impl DominatorTree {
    pub fn new<G: IntoNeighbors + NodeIndexable>(graph: G, root: G::NodeId) -> Self {
        let mut search = Search::new(graph, root);
        let found = search.dominators();
        let mut dominators = vec![NONE; graph.node_bound()];
        for (&node, dominator) in search.order.iter().zip(found).skip(1) {
            dominators[node as usize] = search.order[dominator as usize];
        }
        DominatorTree { order: search.order, dominators }
    }

    /// The immediate dominator. The root has none, nor has a node that the root does not reach.
    pub fn dominator(&self, node: usize) -> Option<usize> {
        Some(self.dominators[node]).filter(|&found| found != NONE).map(|found| found as usize)
    }

    /// For each node, the weight that the root would no longer reach without it: that of its subtree.
    pub fn retained(&self, weights: &[u64]) -> Vec<u64> {
        let mut retained = vec![0u64; weights.len()];
        for node in self.order.iter().rev().map(|&node| node as usize) {
            retained[node] = retained[node].saturating_add(weights[node]);
            if let Some(dominator) = self.dominator(node) {
                retained[dominator] = retained[dominator].saturating_add(retained[node]);
            }
        }
        retained
    }
}

/// A depth-first search. Apart from the values of `order`, it knows a node by its position there.
struct Search {
    order: Vec<u32>,
    parents: Vec<u32>,
    predecessors: Lists,
}

impl Search {
    fn new<G: IntoNeighbors + NodeIndexable>(graph: G, root: G::NodeId) -> Self {
        let mut positions = vec![NONE; graph.node_bound()];
        positions[graph.to_index(root)] = 0;
        let (mut order, mut parents) = (vec![graph.to_index(root) as u32], vec![0]);
        let mut predecessors = Lists::new(graph.node_bound());
        let mut stack = vec![(0, graph.neighbors(root))];
        while let Some((from, neighbors)) = stack.last_mut() {
            let (from, Some(to)) = (*from, neighbors.next()) else {
                stack.pop();
                continue;
            };
            let position = &mut positions[graph.to_index(to)];
            if *position == NONE {
                *position = order.len() as u32;
                order.push(graph.to_index(to) as u32);
                parents.push(from);
                stack.push((*position, graph.neighbors(to)));
            }
            predecessors.push(*position, from);
        }
        Search { order, parents, predecessors }
    }

    /// A node's *semidominator* is the earliest node with a path to it through later nodes only. It is the
    /// dominator, unless a node between the two in the search tree has a still earlier semidominator: then
    /// the node shares the dominator of the one with the earliest.
    fn dominators(&mut self) -> Vec<u32> {
        let count = self.order.len();
        let mut forest = Forest::new(count);
        let mut waiting = Lists::new(count);
        let mut dominators = vec![0; count];
        for node in (1..count).rev() {
            while let Some(from) = self.predecessors.pop(node as u32) {
                let best = forest.best_above(from);
                forest.semidominators[node] = forest.semidominators[node].min(forest.semidominators[best]);
            }
            waiting.push(forest.semidominators[node], node as u32);
            let parent = self.parents[node];
            forest.ancestors[node] = parent;
            while let Some(below) = waiting.pop(parent) {
                let best = forest.best_above(below);
                dominators[below as usize] =
                    if forest.semidominators[best] < parent { best as u32 } else { parent };
            }
        }
        for node in 1..count {
            if dominators[node] != forest.semidominators[node] {
                dominators[node] = dominators[dominators[node] as usize];
            }
        }
        dominators
    }
}

/// The part of the search tree that has been dealt with.
struct Forest {
    semidominators: Vec<u32>,
    ancestors: Vec<u32>,
    /// Of the nodes from this one up to its ancestor, which is left out: that with the earliest semidominator.
    best: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    fn new(count: usize) -> Self {
        let own: Vec<u32> = (0..count as u32).collect();
        Forest { semidominators: own.clone(), ancestors: vec![NONE; count], best: own, path: Vec::new() }
    }

    /// Makes the top of the node's tree its ancestor, and returns its `best`.
    fn best_above(&mut self, node: u32) -> usize {
        let mut at = node as usize;
        while self.ancestors.get(self.ancestors[at] as usize).is_some_and(|&next| next != NONE) {
            self.path.push(at);
            at = self.ancestors[at] as usize;
        }
        while let Some(below) = self.path.pop() {
            let rank = |node: usize| self.semidominators[self.best[node] as usize];
            if rank(at) < rank(below) {
                self.best[below] = self.best[at];
            }
            self.ancestors[below] = self.ancestors[at];
            at = below;
        }
        self.best[at] as usize
    }
}

/// A stack of numbers for each node, all linked through one array.
struct Lists {
    heads: Vec<u32>,
    /// A value, and the link to the next.
    cells: Vec<(u32, u32)>,
}

impl Lists {
    fn new(count: usize) -> Self {
        Lists { heads: vec![NONE; count], cells: Vec::new() }
    }

    fn push(&mut self, list: u32, value: u32) {
        let next = std::mem::replace(&mut self.heads[list as usize], self.cells.len() as u32);
        self.cells.push((value, next));
    }

    fn pop(&mut self, list: u32) -> Option<u32> {
        let head = &mut self.heads[list as usize];
        let (value, next) = *self.cells.get(*head as usize)?;
        *head = next;
        Some(value)
    }
}
