//! Dominators against petgraph's, and retained weights against taking the nodes away and walking again.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, NodeFiltered, Walker};
use sluice_graphs::{Context, Dag, DominatorTree, Settings, retained_by_groups};

type Graph = DiGraph<(), ()>;

fn root() -> NodeIndex {
    NodeIndex::new(0)
}

/// Mostly short edges, which make deep trees, and a few nodes that nothing reaches.
fn random_graph(random: &mut fastrand::Rng) -> (Graph, Vec<u64>) {
    let nodes = random.u32(2..150);
    let mut graph = Graph::from_edges([(nodes - 1, nodes - 1)]);
    for node in 1..nodes {
        graph.extend_with_edges((random.u8(..30) > 0).then(|| (node - 1 - random.u32(..node.min(3)), node)));
    }
    graph.extend_with_edges((0..random.u32(..nodes)).map(|_| (random.u32(..nodes), random.u32(..nodes))));
    (graph, (0..nodes).map(|_| random.u64(..1000)).collect())
}

fn lost_without(graph: &Graph, weights: &[u64], is_gone: impl Fn(usize) -> bool) -> u64 {
    let reached = |is_gone: &dyn Fn(usize) -> bool| {
        let rest = NodeFiltered::from_fn(graph, |node| !is_gone(node.index()));
        let nodes = Dfs::new(&rest, root()).iter(&rest);
        if is_gone(0) { 0 } else { nodes.map(|node| weights[node.index()]).sum::<u64>() }
    };
    reached(&|_| false) - reached(&is_gone)
}

#[test]
fn a_node_retains_what_goes_with_it() {
    for seed in 0..200 {
        let (graph, weights) = random_graph(&mut fastrand::Rng::with_seed(seed));
        let (tree, reference) = (DominatorTree::new(&graph, root()), simple_fast(&graph, root()));
        for (node, retained) in tree.retained(&weights).into_iter().enumerate() {
            let expected = reference.immediate_dominator(NodeIndex::new(node)).map(NodeIndex::index);
            assert_eq!(tree.dominator(node), expected, "seed {seed}, node {node}");
            if node.is_multiple_of(8) {
                assert_eq!(retained, lost_without(&graph, &weights, |other| other == node), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_group_retains_what_goes_with_it() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (graph, weights) = random_graph(&mut random);
        let count = random.usize(..if seed % 2 == 0 { 8 } else { 140 });
        let groups: Vec<u32> = weights.iter().map(|_| random.u32(..count as u32 + 2)).collect();
        let mut dag = Dag::<(), ()>::new(&());
        let port = dag.actor("weigh", (), |cx: &Context<'_, ()>| {
            Ok(retained_by_groups(cx, "walk", (&graph, root()), (&groups, count), &weights))
        });
        assert_eq!(dag.run(&Settings::default()).failures, []);
        let lost = |group| lost_without(&graph, &weights, |node| groups[node] == group);
        assert_eq!(port.into_value(), Some((0..count as u32).map(lost).collect()), "seed {seed}");
    }
}

#[test]
fn a_long_chain_with_a_shared_neighbour_is_neither_deep_nor_slow() {
    const LAST: u32 = 300_000;
    let graph = Graph::from_edges((1..LAST).flat_map(|node| [(node - 1, node), (node, LAST), (node, 1)]));
    let tree = DominatorTree::new(&graph, root());
    assert_eq!(tree.dominator(LAST as usize), Some(1));
    assert_eq!(tree.retained(&vec![1; graph.node_count()])[2], u64::from(LAST) - 2);
}
