//! Predicting a run on any number of workers, from the record of another.
//!
//! The simulator plays the pool's part and drives a real [`Policy`]. It keeps the pool's rules: an
//! actor stays on its worker and takes only its own chunks, a fan-out of one chunk runs inline, and
//! the other workers appear with the first fan-out that is worth a thread. `exclusive` spans queue
//! for one resource, first come first served.
//!
//! Every task takes as long as it did in the record. Shared caches and memory bandwidth, the
//! kernel's other locks, and the cost of scheduling, starting and waking workers are left out.

use crate::pool::CHUNKS_WORTH_A_THREAD;
use crate::record::{BlockChange, Interval, Place, Record, TaskRun};
use crate::{FanOutId, Policy, Schedule, Task};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::num::NonZeroUsize;

/// Which of a task's recorded times is its cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// Includes waiting for the disk, and for the CPU on a busy machine.
    #[default]
    Wall,
    /// Leaves both out.
    Cpu,
}

/// Returns the record that a run with these workers and this schedule is predicted to leave.
pub fn simulate(record: &Record, workers: NonZeroUsize, schedule: &Schedule, clock: Clock) -> Record {
    let mut policy = schedule.policy();
    policy.prepare(&record.actor_graph());
    let mut predicted =
        Record { schedule: format!("{schedule}, simulated"), workers: workers.get(), ..record.clone() };
    predicted.actors.iter_mut().for_each(|actor| actor.block_changes.clear());
    let mut actors = vec![Progress::default(); record.actors.len()];
    record.edges.iter().for_each(|edge| actors[edge.to].block += 1);

    let simulation = Simulation {
        predicted,
        policy,
        clock,
        actors,
        workers: vec![None],
        steps_ending: BinaryHeap::new(),
        queued: 0,
        now: 0,
        resource_free_at: 0,
    };
    simulation.run()
}

struct Simulation {
    /// Starts as a copy of the record. A task's times are overwritten when it starts.
    predicted: Record,
    policy: Box<dyn Policy>,
    clock: Clock,
    actors: Vec<Progress>,
    /// What each started worker is running. An actor that waits for its chunks runs nothing.
    workers: Vec<Option<Running>>,
    /// `(time, worker)`.
    steps_ending: BinaryHeap<Reverse<(u64, usize)>>,
    queued: usize,
    now: u64,
    resource_free_at: u64,
}

#[derive(Clone, Default)]
struct Progress {
    block: usize,
    /// When the actor, or its current fan-out, became ready.
    ready_ns: u64,
    /// The worker that it is on, from its start to its end.
    owner: Option<usize>,
    queued_chunks: usize,
    chunk_block: usize,
}

struct Running {
    actor: usize,
    place: Place,
    steps: VecDeque<Step>,
}

/// A stretch of a task that is all inside, or all outside, an `exclusive` span.
struct Step {
    ns: u64,
    exclusive: bool,
}

impl Simulation {
    fn run(mut self) -> Record {
        for actor in 0..self.actors.len() {
            self.push_if_open(0, actor);
        }
        self.employ_idle_workers(0);
        while let Some(Reverse((time, worker))) = self.steps_ending.pop() {
            self.now = time;
            self.advance(worker);
            self.employ_idle_workers(worker);
        }
        Record { wall_ns: self.now, ..self.predicted }
    }

    /// Offers the queued tasks around, first to the worker that is awake anyway.
    fn employ_idle_workers(&mut self, first: usize) {
        for worker in std::iter::once(first).chain(0..self.workers.len()) {
            while self.queued > 0 && self.is_idle(worker) {
                self.pop(worker, None);
            }
        }
    }

    fn is_idle(&self, worker: usize) -> bool {
        self.workers[worker].is_none() && self.actors.iter().all(|actor| actor.owner != Some(worker))
    }

    fn pop(&mut self, worker: usize, within: Option<FanOutId>) {
        self.queued -= 1;
        match self.policy.pop(worker, within).expect("the policy withheld a ready task") {
            Task::Actor(actor) if self.predicted.actors[actor].segments.is_empty() => {
                self.end_actor(worker, actor)
            }
            Task::Actor(actor) => {
                self.actors[actor].owner = Some(worker);
                self.start(worker, actor, Place::Segment(0));
            }
            Task::Chunk { fan_out, index } => {
                self.actors[fan_out.actor].queued_chunks -= 1;
                self.start(worker, fan_out.actor, Place::Chunk { fan_out: fan_out.number, index });
            }
        }
    }

    fn start(&mut self, worker: usize, actor: usize, place: Place) {
        let (now, clock, ready_ns) = (self.now, self.clock, self.actors[actor].ready_ns);
        let task = self.task(actor, place);
        let steps = steps(task, clock);
        (task.worker, task.ready_ns, task.start_ns) = (worker, ready_ns, now);
        task.exclusive.clear();
        self.workers[worker] = Some(Running { actor, place, steps });
        self.advance(worker);
    }

    /// Begins the next step of a worker's task, or ends the task.
    fn advance(&mut self, worker: usize) {
        let Running { actor, place, steps } = self.workers[worker].as_mut().expect("the worker has a task");
        let (actor, place) = (*actor, *place);
        let Some(step) = steps.pop_front() else {
            self.workers[worker] = None;
            self.task(actor, place).end_ns = self.now;
            return match place {
                Place::Segment(number) => self.end_segment(worker, FanOutId { actor, number }),
                Place::Chunk { fan_out, .. } => self.end_chunk(worker, FanOutId { actor, number: fan_out }),
            };
        };
        let start_ns = if step.exclusive { self.now.max(self.resource_free_at) } else { self.now };
        let end_ns = start_ns + step.ns;
        if step.exclusive {
            self.resource_free_at = end_ns;
            self.task(actor, place).exclusive.push(Interval { start_ns, end_ns });
        }
        self.steps_ending.push(Reverse((end_ns, worker)));
    }

    fn end_segment(&mut self, worker: usize, next: FanOutId) {
        let Some(fan_out) = self.predicted.actors[next.actor].fan_outs.get(next.number) else {
            return self.end_actor(worker, next.actor);
        };
        let count = fan_out.chunks.len();
        let progress = &mut self.actors[next.actor];
        (progress.chunk_block, progress.ready_ns) = (count, self.now);
        if count == 1 {
            return self.start(worker, next.actor, Place::Chunk { fan_out: next.number, index: 0 });
        }
        progress.queued_chunks = count;
        self.queued += count;
        self.policy.push_chunks(worker, next, count);
        if count >= CHUNKS_WORTH_A_THREAD {
            self.workers.resize_with(self.predicted.workers, || None);
        }
        self.pop(worker, Some(next));
    }

    fn end_chunk(&mut self, worker: usize, fan_out: FanOutId) {
        let progress = &mut self.actors[fan_out.actor];
        let owner = progress.owner.expect("an actor outlasts its chunks");
        progress.chunk_block -= 1;
        if progress.chunk_block == 0 {
            progress.ready_ns = self.now;
            self.start(owner, fan_out.actor, Place::Segment(fan_out.number + 1));
        } else if worker == owner && progress.queued_chunks > 0 {
            self.pop(worker, Some(fan_out));
        }
    }

    fn end_actor(&mut self, worker: usize, actor: usize) {
        self.actors[actor].owner = None;
        let edges = self.predicted.edges.iter().filter(|edge| edge.from == actor);
        let mut waiters: Vec<_> = edges.map(|edge| edge.to).collect();
        waiters.sort_unstable();
        for waiter in waiters {
            self.actors[waiter].block -= 1;
            let change = BlockChange { time_ns: self.now, by: actor, left: self.actors[waiter].block };
            self.predicted.actors[waiter].block_changes.push(change);
            self.push_if_open(worker, waiter);
        }
    }

    fn push_if_open(&mut self, worker: usize, actor: usize) {
        if self.actors[actor].block == 0 {
            self.actors[actor].ready_ns = self.now;
            self.queued += 1;
            self.policy.push(worker, Task::Actor(actor));
        }
    }

    fn task(&mut self, actor: usize, place: Place) -> &mut TaskRun {
        let actor = &mut self.predicted.actors[actor];
        match place {
            Place::Segment(number) => &mut actor.segments[number],
            Place::Chunk { fan_out, index } => &mut actor.fan_outs[fan_out].chunks[index],
        }
    }
}

/// Cuts a recorded task at the ends of its `exclusive` spans. There is always at least one step.
fn steps(task: &TaskRun, clock: Clock) -> VecDeque<Step> {
    let scale = match clock {
        Clock::Wall => 1.0,
        Clock::Cpu => task.cpu_ns as f64 / task.wall_ns().max(1) as f64,
    };
    let cuts = task.exclusive.iter().flat_map(|span| [(span.start_ns, false), (span.end_ns, true)]);
    let mut previous = task.start_ns;
    let step = |(cut, exclusive): (u64, bool)| {
        let ns = cut - std::mem::replace(&mut previous, cut);
        Step { ns: (ns as f64 * scale).round() as u64, exclusive }
    };
    cuts.chain([(task.end_ns, false)]).map(step).collect()
}
