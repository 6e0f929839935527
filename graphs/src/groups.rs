//! What a group of nodes retains: the weight that the root would no longer reach without any of them.
//!
//! The dominator tree cannot say, because two members may together guard a node that neither dominates. So
//! each group gets a walk of its own that avoids it. One pass makes many such walks, one in each bit of a word.

use crate::Context;
use crate::bit_set::ones_of;
use petgraph::visit::{IntoNeighbors, NodeIndexable};
use std::collections::VecDeque;

/// Bit *n* stands for the walk that avoids the pass's *n*th group. The last walk avoids nothing.
type Walks = u64;
const GROUPS_PER_PASS: usize = Walks::BITS as usize - 1;

/// Returns a weight for each of `count` groups. `groups` and `weights` go by node index, and a node whose
/// group is `count` or more is in none.
pub fn retained_by_groups<S, G>(
    cx: &Context<'_, S>,
    label: &str,
    (graph, root): (G, G::NodeId),
    (groups, count): (&[u32], usize),
    weights: &[u64],
) -> Vec<u64>
where
    G: IntoNeighbors<NodeId: Sync> + NodeIndexable + Sync,
{
    let passes = cx.for_each(label, (0..count).step_by(GROUPS_PER_PASS), |first| {
        let width = GROUPS_PER_PASS.min(count - first);
        let admitted = |node: usize| match (groups[node] as usize).wrapping_sub(first) {
            walk if walk < width => !(1 << walk),
            _ => Walks::MAX,
        };
        let mut retained = vec![0u64; width];
        for (walks, &weight) in walk(graph, root, admitted).into_iter().zip(weights) {
            if walks != 0 {
                ones_of(!walks, 0).for_each(|group| retained[group] = retained[group].saturating_add(weight));
            }
        }
        retained
    });
    passes.concat()
}

/// For each node, the walks that reach it. A node is looked at again whenever another walk arrives.
fn walk<G>(graph: G, root: G::NodeId, admitted: impl Fn(usize) -> Walks) -> Vec<Walks>
where
    G: IntoNeighbors + NodeIndexable,
{
    let (mut arrived, mut is_queued) = (vec![0; graph.node_bound()], vec![false; graph.node_bound()]);
    arrived[graph.to_index(root)] = Walks::MAX;
    let mut queue = VecDeque::from([root]);
    while let Some(node) = queue.pop_front() {
        let from = graph.to_index(node);
        is_queued[from] = false;
        let leaving = arrived[from] & admitted(from);
        for next in graph.neighbors(node) {
            let to = graph.to_index(next);
            if leaving & !arrived[to] != 0 {
                arrived[to] |= leaving;
                if !std::mem::replace(&mut is_queued[to], true) {
                    queue.push_back(next);
                }
            }
        }
    }
    arrived.into_iter().enumerate().map(|(node, walks)| walks & admitted(node)).collect()
}
