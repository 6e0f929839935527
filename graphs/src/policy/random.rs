//! A policy that shakes out order bugs: any ready task may be next, even with one worker.

use super::{FanOutId, Policy, Task};

pub(super) struct Random {
    generator: fastrand::Rng,
    /// The ready tasks of each actor: itself, or the chunks of its fan-out.
    by_actor: Vec<Vec<Task>>,
}

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Random { generator: fastrand::Rng::with_seed(seed), by_actor: Vec::new() }
    }
}

impl Policy for Random {
    fn prepare(&mut self, graph: &crate::ActorGraph) {
        self.by_actor = vec![Vec::new(); graph.node_count()];
    }

    fn push(&mut self, _worker: usize, task: Task) {
        self.by_actor[task.actor()].push(task);
    }

    fn pop(&mut self, _worker: usize, within: Option<FanOutId>) -> Option<Task> {
        let tasks = match within {
            Some(fan_out) => &mut self.by_actor[fan_out.actor],
            None => {
                let ready: Vec<_> = self.by_actor.iter_mut().filter(|tasks| !tasks.is_empty()).collect();
                self.generator.choice(ready)?
            }
        };
        let position = self.generator.choice(0..tasks.len())?;
        Some(tasks.swap_remove(position))
    }
}
