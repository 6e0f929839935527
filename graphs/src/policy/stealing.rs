//! The default policy: every worker has its own queue, and an idle one steals.

use super::{FanOutId, Policy, Task};
use std::collections::VecDeque;
use std::ops::Range;

/// Thieves and owners both take from the front. The classic deque gives them opposite ends, but
/// fan-outs put their longest items first, and a file is written fastest from start to end.
#[derive(Default)]
pub(super) struct Stealing {
    queues: Vec<Queue>,
}

#[derive(Default)]
struct Queue {
    actors: VecDeque<usize>,
    /// Runs of chunks, so that a fan-out of any size is pushed in constant time.
    chunks: VecDeque<(FanOutId, Range<usize>)>,
}

impl Policy for Stealing {
    fn push(&mut self, worker: usize, task: Task) {
        match task {
            Task::Actor(actor) => self.queue(worker).actors.push_back(actor),
            Task::Chunk { fan_out, index } => {
                self.queue(worker).chunks.push_back((fan_out, index..index + 1))
            }
        }
    }

    fn push_chunks(&mut self, worker: usize, fan_out: FanOutId, count: usize) {
        if count > 0 {
            self.queue(worker).chunks.push_back((fan_out, 0..count));
        }
    }

    fn pop(&mut self, worker: usize, within: Option<FanOutId>) -> Option<Task> {
        if within.is_some() {
            // A worker has one fan-out open at most, so its own chunks are all of that one.
            return self.queue(worker).pop_chunk();
        }
        // Actors come first: one may open a fan-out of its own, while a chunk has its owner anyway.
        let count = self.queues.len();
        let mut victims = (0..count).map(|step| (worker + step) % count);
        let actor = victims.clone().find_map(|victim| self.queues[victim].actors.pop_front());
        actor.map(Task::Actor).or_else(|| victims.find_map(|victim| self.queues[victim].pop_chunk()))
    }
}

impl Stealing {
    fn queue(&mut self, worker: usize) -> &mut Queue {
        if self.queues.len() <= worker {
            self.queues.resize_with(worker + 1, Queue::default);
        }
        &mut self.queues[worker]
    }
}

impl Queue {
    fn pop_chunk(&mut self) -> Option<Task> {
        let (fan_out, indexes) = self.chunks.front_mut()?;
        let task = Task::Chunk { fan_out: *fan_out, index: indexes.next()? };
        if Range::is_empty(indexes) {
            self.chunks.pop_front();
        }
        Some(task)
    }
}
