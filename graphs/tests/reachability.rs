//! The parallel walk, petgraph's serial walk and the matrix closure must agree.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use sluice_graphs::{
    AtomicBitSet, Budget, Context, Dag, MATRIX_NODE_LIMIT, Schedule, Settings, TooLarge, reach,
    reach_by_matrix,
};

type Graph = DiGraph<(), ()>;

fn in_actor<T: Send + Sync>(seed: u64, body: impl FnOnce(&Context<'_, ()>) -> T + Send) -> T {
    let mut dag = Dag::<(), ()>::new(&());
    let port = dag.actor("walk", (), |cx: &Context<'_, ()>| Ok(body(cx)));
    let schedule = if seed.is_multiple_of(2) { Schedule::Stealing } else { Schedule::Random(seed) };
    let settings = Settings { workers: Some(1 + seed as usize % 5), schedule, ..Default::default() };
    assert_eq!(dag.run(&settings).failures, []);
    port.into_value().unwrap()
}

fn graph(nodes: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let mut graph = Graph::new();
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(edges);
    graph
}

/// Every call of the visitor, sorted.
fn walk(
    seed: u64,
    graph: &Graph,
    roots: &[NodeIndex],
    seen: &AtomicBitSet,
    budget: Budget,
) -> Vec<NodeIndex> {
    let roots = roots.iter().copied();
    let mut visits = in_actor(seed, |cx| {
        reach(cx, "walk", graph, roots, seen, budget, |_| Vec::new(), |all, node, _| all.push(node))
    })
    .concat();
    visits.sort_unstable();
    visits
}

fn matrix(
    seed: u64,
    graph: &Graph,
    roots: &[NodeIndex],
    seen: &AtomicBitSet,
) -> Result<Vec<NodeIndex>, TooLarge> {
    in_actor(seed, |cx| reach_by_matrix(cx, "square", graph, roots.iter().copied(), seen))
}

#[test]
fn all_three_agree_on_random_graphs() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let nodes = random.u32(1..200);
        let edges = random.u32(..3 * nodes);
        let graph = graph(nodes as usize, (0..edges).map(|_| (random.u32(..nodes), random.u32(..nodes))));
        let budget =
            Budget { frontier: random.usize(..6), nodes: random.usize(..20), edges: random.usize(..60) };
        let [by_walk, by_matrix] = [(); 2].map(|()| AtomicBitSet::new(nodes as usize));
        let mut serial = Dfs::empty(&graph);

        // The second set of roots continues the first walk.
        for _ in 0..2 {
            let roots: Vec<NodeIndex> = (0..random.u8(..5)).map(|_| random.u32(..nodes).into()).collect();
            serial.stack.extend(&roots);
            let mut expected: Vec<_> = (&mut serial).iter(&graph).collect();
            expected.sort_unstable();
            assert_eq!(walk(seed, &graph, &roots, &by_walk, budget), expected, "seed {seed}");
            assert_eq!(matrix(seed, &graph, &roots, &by_matrix), Ok(expected), "seed {seed}");
            assert!(by_walk.ones().eq(serial.discovered.ones()) && by_matrix.ones().eq(by_walk.ones()));
        }
    }
}

#[test]
fn a_long_chain_takes_one_chunk_for_each_budget() {
    let chain = graph(10_000, (1..10_000).map(|node| (node - 1, node)));
    let (seen, budget) = (AtomicBitSet::new(10_000), Budget { frontier: 8, nodes: 1000, edges: 1000 });
    let counts =
        in_actor(0, |cx| reach(cx, "walk", &chain, [0.into()], &seen, budget, |_| 0, |n, _, _| *n += 1));
    assert_eq!(counts, [1000; 10]);
    assert_eq!(seen.count_ones(), seen.len());
}

#[test]
fn a_node_that_was_seen_before_is_not_followed() {
    let chain = graph(3, [(0, 1), (1, 2)]);
    let fenced = || Some(AtomicBitSet::new(3)).filter(|seen| seen.insert(1)).unwrap();
    let root = [NodeIndex::new(0)];
    assert_eq!(walk(0, &chain, &root, &fenced(), Budget { frontier: 1, nodes: 1, edges: 1 }), root);
    assert_eq!(matrix(0, &chain, &root, &fenced()).unwrap(), root);
}

#[test]
fn the_matrix_takes_an_empty_graph_and_refuses_a_large_one() {
    assert_eq!(matrix(0, &graph(0, []), &[], &AtomicBitSet::new(0)), Ok(Vec::new()));
    let nodes = MATRIX_NODE_LIMIT + 1;
    assert_eq!(matrix(0, &graph(nodes, []), &[], &AtomicBitSet::new(nodes)), Err(TooLarge { nodes }));
}
