//! Running a wired DAG: the block counters beside the frozen graph, failure and cancellation.

use crate::block::Block;
use crate::dag::Body;
use crate::pool::Pool;
use crate::record::Status;
use crate::recorder::Recorder;
use crate::{ActorGraph, Cause, Context, Dag, EdgeKind, Failure, Outcome, Settings};
use parking_lot::Mutex;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) fn run<'env, S: Sync, E: Send>(dag: Dag<'env, S, E>, settings: &Settings) -> Outcome<'env, E> {
    let Dag { shared, graph, bodies, results } = dag;
    let recorder = settings.record.then(|| Arc::new(Recorder::new(&graph)));
    let mut failures = cycles(&graph);
    let mut workers = 1;

    if failures.is_empty() {
        let mut policy = settings.schedule.policy();
        policy.prepare(&graph);
        let pool = Pool::new(graph.node_count(), policy, settings.workers, settings.tokens.clone());
        let nodes = graph.node_indices().zip(bodies).map(|(node, body)| Node::new(&graph, node, body));
        let run = Run { shared, graph: &graph, nodes: nodes.collect(), pool: &pool, recorder: &recorder };
        let roots: Vec<_> = graph.externals(Incoming).map(NodeIndex::index).collect();

        workers = pool.run(&roots, &|worker, actor| run.actor(worker, actor));

        for (node, name) in run.nodes.into_iter().zip(graph.node_weights()) {
            failures.extend(node.failure.into_inner().map(|cause| Failure { actor: name.clone(), cause }));
        }
    }
    let record = recorder.map(|recorder| recorder.finish(&graph, &settings.schedule, workers));
    Outcome { failures, record, results }
}

/// One failure for each group of actors that wait for one another.
fn cycles<E>(graph: &ActorGraph) -> Vec<Failure<E>> {
    if petgraph::algo::toposort(graph, None).is_ok() {
        return Vec::new();
    }
    let mut groups = petgraph::algo::kosaraju_scc(graph);
    groups.retain(|group| group.len() > 1 || graph.contains_edge(group[0], group[0]));
    groups.iter_mut().for_each(|group| group.sort());
    groups.sort();
    let failure = |group: Vec<NodeIndex>| Failure {
        actor: graph[group[0]].clone(),
        cause: Cause::Cycle(group.iter().map(|&node| graph[node].clone()).collect()),
    };
    groups.into_iter().map(failure).collect()
}

struct Run<'run, 'env, S, E> {
    shared: &'env S,
    graph: &'run ActorGraph,
    nodes: Vec<Node<'env, S, E>>,
    pool: &'run Arc<Pool>,
    recorder: &'run Option<Arc<Recorder>>,
}

/// What changes about an actor during the run. petgraph cannot be changed concurrently, so this
/// lies beside the graph.
struct Node<'env, S, E> {
    block: Block,
    /// Set before the block is counted down, which publishes it.
    cancelled: AtomicBool,
    body: Mutex<Option<Body<'env, S, E>>>,
    failure: Mutex<Option<Cause<E>>>,
}

impl<'env, S, E> Node<'env, S, E> {
    fn new(graph: &ActorGraph, node: NodeIndex, body: Body<'env, S, E>) -> Self {
        Node {
            block: Block::new(graph.edges_directed(node, Incoming).count()),
            cancelled: AtomicBool::new(false),
            body: Mutex::new(Some(body)),
            failure: Mutex::new(None),
        }
    }
}

impl<S, E> Run<'_, '_, S, E> {
    /// Runs an actor whose block is at zero, and returns those whose blocks it brings to zero.
    ///
    /// A cancelled actor takes its turn like any other and only skips its function. Every block
    /// therefore reaches zero, and a failure cannot leave anything waiting.
    fn actor(&self, worker: usize, actor: usize) -> Vec<usize> {
        let succeeded = !self.nodes[actor].cancelled.load(Ordering::Relaxed) && self.call(worker, actor);

        let mut ready = Vec::new();
        for edge in self.graph.edges(NodeIndex::new(actor)) {
            let waiter = edge.target().index();
            if !succeeded && edge.weight().kind != EdgeKind::Stream {
                self.nodes[waiter].cancelled.store(true, Ordering::Relaxed);
            }
            let count_down = || self.nodes[waiter].block.count_down();
            let left = match self.recorder {
                Some(recorder) => recorder.block_change(waiter, actor, count_down),
                None => count_down(),
            };
            if left == 0 {
                ready.push(waiter);
            }
        }
        ready.sort_unstable();
        ready
    }

    fn call(&self, worker: usize, actor: usize) -> bool {
        let node = &self.nodes[actor];
        let body = node.body.lock().take().expect("the policy returned an actor twice");
        let cx = Context::new(self.shared, Arc::clone(self.pool), self.recorder.clone(), worker, actor);
        if let Some(recorder) = self.recorder {
            recorder.start_actor(actor, worker);
        }
        let (status, failure) = match catch_unwind(AssertUnwindSafe(|| body(&cx))) {
            Ok(Ok(())) => (Status::Done, None),
            Ok(Err(error)) => (Status::Failed, Some(Cause::Error(error))),
            Err(payload) => (Status::Panicked, Some(Cause::from_panic(&*payload))),
        };
        if let Some(recorder) = self.recorder {
            recorder.end_actor(actor, status);
        }
        *node.failure.lock() = failure;
        status == Status::Done
    }
}
