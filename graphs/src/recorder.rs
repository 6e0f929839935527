//! Measuring a run. Without a recorder no clock is read and nothing is allocated.

use crate::pool::ChunkJob;
use crate::record::{self, BlockChange, FanOut, Interval, Record, Status, Subject, TaskRun};
use crate::system::{PeakMemory, Usage, now_ns};
use crate::{ActorGraph, EdgeKind, FanOutId, Schedule};
use parking_lot::Mutex;
use petgraph::Direction::Incoming;
use petgraph::graph::EdgeIndex;
use petgraph::visit::EdgeRef;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Reading a thread's usage takes two system calls, so a task that follows another this closely starts from its reading.
const BRIEF_GAP_NS: u64 = 5_000;

/// Collects the [`Record`] of one run.
pub struct Recorder {
    memory: PeakMemory,
    origin: u64,
    actors: Vec<Mutex<record::Actor>>,
    /// For each actor, the segment that it is in.
    segments: Vec<Mutex<Option<Stopwatch>>>,
    /// For each edge, the messages sent along it.
    messages: Vec<Arc<AtomicU64>>,
}

impl Recorder {
    pub(crate) fn new(graph: &ActorGraph) -> Self {
        let actor = |node| record::Actor {
            name: String::clone(&graph[node]),
            block: graph.edges_directed(node, Incoming).count(),
            ..Default::default()
        };
        Recorder {
            memory: PeakMemory::new(),
            origin: now_ns(),
            actors: graph.node_indices().map(actor).map(Mutex::new).collect(),
            segments: graph.node_indices().map(|_| Mutex::new(None)).collect(),
            messages: graph.edge_indices().map(|_| Arc::default()).collect(),
        }
    }

    pub(crate) fn start_actor(&self, actor: usize, worker: usize) {
        let ready_ns = self.actors[actor].lock().block_changes.last().map_or(0, |change| change.time_ns);
        *self.segments[actor].lock() = Some(Stopwatch::start(self.origin, worker, ready_ns));
    }

    pub(crate) fn end_actor(&self, actor: usize, status: Status) {
        self.end_segment(actor);
        let mut actor = self.actors[actor].lock();
        actor.status = status;
        actor.peak_rss_bytes = self.memory.bytes();
    }

    /// Ends the actor's segment, has `run` run a measured `job`, and starts the next segment.
    pub(crate) fn fan_out(
        &self,
        id: FanOutId,
        label: &str,
        count: usize,
        job: ChunkJob<'_>,
        run: impl FnOnce(ChunkJob<'_>),
    ) {
        let (owner, ready_ns) = self.end_segment(id.actor);
        let chunks: Vec<_> = (0..count).map(|_| Mutex::new(TaskRun::default())).collect();
        run(&|worker, index| {
            let stopwatch = Stopwatch::start(self.origin, worker, ready_ns);
            job(worker, index);
            *chunks[index].lock() = stopwatch.stop();
        });
        let chunks: Vec<_> = chunks.into_iter().map(Mutex::into_inner).collect();
        let ready_ns = chunks.iter().map(|chunk| chunk.end_ns).max().unwrap_or(ready_ns);
        self.actors[id.actor].lock().fan_outs.push(FanOut { label: label.to_owned(), chunks });
        *self.segments[id.actor].lock() = Some(Stopwatch::start(self.origin, owner, ready_ns));
    }

    /// Notes that actor `by` counts the block of `waiter` down. The lock keeps the notes in the
    /// order of the changes.
    pub(crate) fn block_change(&self, waiter: usize, by: usize, count_down: impl Fn() -> usize) -> usize {
        let mut waiter = self.actors[waiter].lock();
        let left = count_down();
        waiter.block_changes.push(BlockChange { time_ns: since(self.origin), by, left });
        left
    }

    pub(crate) fn message_counter(&self, edge: EdgeIndex) -> Arc<AtomicU64> {
        Arc::clone(&self.messages[edge.index()])
    }

    pub(crate) fn finish(&self, graph: &ActorGraph, schedule: &Schedule, workers: usize) -> Record {
        let wall_ns = since(self.origin);
        let mut actors: Vec<_> = self.actors.iter().map(|actor| std::mem::take(&mut *actor.lock())).collect();
        actors.iter_mut().for_each(record::Actor::name_tasks);
        let edges = graph.edge_references().map(|edge| record::Edge {
            from: edge.source().index(),
            to: edge.target().index(),
            kind: edge.weight().kind,
            carries: edge.weight().carries.to_string(),
            messages: match edge.weight().kind {
                EdgeKind::Stream => self.messages[edge.id().index()].load(Ordering::Relaxed),
                EdgeKind::Read | EdgeKind::Take => {
                    (actors[edge.source().index()].status == Status::Done).into()
                }
                EdgeKind::Order => 0,
            },
        });
        let edges = edges.collect();
        // A thread that could not be started leaves a gap in the workers' numbers.
        let workers =
            actors.iter().flat_map(record::Actor::tasks).fold(workers, |n, task| n.max(task.worker + 1));
        let (schedule, origin_ns) = (schedule.to_string(), self.origin);
        Record { format: record::FORMAT, schedule, workers, origin_ns, wall_ns, actors, edges }
    }

    /// Returns the segment's worker and its end.
    fn end_segment(&self, actor: usize) -> (usize, u64) {
        let segment = self.segments[actor].lock().take().expect("a running actor is in a segment").stop();
        let ending = (segment.worker, segment.end_ns);
        self.actors[actor].lock().segments.push(segment);
        ending
    }
}

thread_local! {
    /// When the run began, while this thread is in a task that is being measured.
    static ORIGIN: Cell<Option<u64>> = const { Cell::new(None) };
    /// What that task has said about itself.
    static SUBJECT: Cell<Option<Subject>> = const { Cell::new(None) };
    /// When this thread last read its usage, and what that was.
    static LAST_USAGE: Cell<Option<(u64, Usage)>> = const { Cell::new(None) };
    static EXCLUSIVE: RefCell<Vec<Interval>> = const { RefCell::new(Vec::new()) };
}

/// Marks `work` as using the one resource that serves a single task at a time, such as a file
/// whose writes the kernel serialises. It takes no lock: it only tells the simulator, and when the
/// run is not recorded it is a plain call.
#[inline]
pub fn exclusive<R>(work: impl FnOnce() -> R) -> R {
    // The origin is taken away meanwhile, so that a nested call is not counted twice.
    let start = ORIGIN.take().map(|origin| (origin, since(origin)));
    let result = work();
    if let Some((origin, start_ns)) = start {
        EXCLUSIVE.with_borrow_mut(|spans| spans.push(Interval { start_ns, end_ns: since(origin) }));
        ORIGIN.set(Some(origin));
    }
    result
}

pub(crate) fn describe(subject: Subject) {
    SUBJECT.set(Some(subject));
}

/// Measures one task, on the thread that runs it.
struct Stopwatch {
    origin: u64,
    task: TaskRun,
    usage: Usage,
}

impl Stopwatch {
    fn start(origin: u64, worker: usize, ready_ns: u64) -> Self {
        ORIGIN.set(Some(origin));
        let task = TaskRun { worker, ready_ns, start_ns: since(origin), ..Default::default() };
        let recent = LAST_USAGE
            .take()
            .filter(|(then, _)| (origin + task.start_ns).saturating_sub(*then) < BRIEF_GAP_NS);
        Stopwatch { origin, task, usage: recent.map_or_else(Usage::now, |(_, usage)| usage) }
    }

    fn stop(self) -> TaskRun {
        let (usage, end_ns) = (Usage::now(), since(self.origin));
        LAST_USAGE.set(Some((self.origin + end_ns, usage)));
        ORIGIN.set(None);
        let Subject { input, part } = SUBJECT.take().unwrap_or_default();
        TaskRun {
            end_ns,
            cpu_ns: usage.cpu_ns.saturating_sub(self.usage.cpu_ns).min(end_ns - self.task.start_ns),
            faults: usage.faults.saturating_sub(self.usage.faults),
            input,
            subject: part,
            exclusive: EXCLUSIVE.take(),
            ..self.task
        }
    }
}

fn since(origin: u64) -> u64 {
    now_ns() - origin
}
