//! Scheduling policies: which ready task a worker takes next.
//!
//! A policy has no clock and no threads in it, so the same one drives a real run and a simulation.

mod random;
mod ranked;
mod schedule;
mod stealing;

pub use schedule::{CustomPolicy, Schedule, ScheduleError};

use crate::ActorGraph;

/// A store of ready tasks. Calls never overlap.
pub trait Policy: Send {
    /// Shows the DAG before the first push. An actor's number is its node index.
    fn prepare(&mut self, _graph: &ActorGraph) {}

    /// Adds a task that `worker` has made ready.
    fn push(&mut self, worker: usize, task: Task);

    /// Adds all the chunks of a fan-out that `worker` has opened.
    fn push_chunks(&mut self, worker: usize, fan_out: FanOutId, count: usize) {
        for index in 0..count {
            self.push(worker, Task::Chunk { fan_out, index });
        }
    }

    /// Removes the task that `worker` is to run. A worker that waits for its own fan-out names it
    /// in `within`, and must get one of its chunks.
    ///
    /// This is called only when there is such a task. To withhold it, to return another or to
    /// panic aborts the process.
    fn pop(&mut self, worker: usize, within: Option<FanOutId>) -> Option<Task>;
}

/// What a worker can run. The same work has the same value in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Task {
    /// An actor, numbered in the order of wiring.
    Actor(usize),
    /// One item of a fan-out.
    Chunk { fan_out: FanOutId, index: usize },
}

/// The `number`th fan-out of an actor, counting from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FanOutId {
    pub actor: usize,
    pub number: usize,
}

impl Task {
    /// The actor that this task is, or is a chunk of.
    pub fn actor(self) -> usize {
        match self {
            Task::Actor(actor) => actor,
            Task::Chunk { fan_out, .. } => fan_out.actor,
        }
    }

    /// Whether this task is a valid answer to [`Policy::pop`] with this `within`.
    pub fn is_within(self, within: Option<FanOutId>) -> bool {
        within.is_none_or(|id| matches!(self, Task::Chunk { fan_out, .. } if fan_out == id))
    }
}
