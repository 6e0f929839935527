//! The policies that give each task a rank and take the lowest: `fifo`, `critical-path`, `replay`.

use super::{FanOutId, Policy, Task};
use crate::ActorGraph;
use crate::record::{Place, Record, longest_paths};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

/// Where ranks come from. Tasks of equal rank go in the order of their arrival.
pub(super) enum Ranking {
    /// All are equal: one queue for all workers, as in gold.
    Arrival,
    /// The more actors in a chain after its own, the sooner.
    ActorsAhead,
    /// The longer the chain of tasks that started with it in an earlier run, the sooner.
    TimeAhead(Arc<Record>),
    /// When it started in an earlier run.
    Start(Arc<Record>),
}

pub(super) struct Ranked {
    ranking: Ranking,
    ranks: HashMap<(usize, Place), u64>,
    /// The ready tasks of each actor, by rank and then by arrival.
    by_actor: Vec<BinaryHeap<Reverse<(u64, u64, Task)>>>,
    arrivals: u64,
}

impl Ranked {
    pub(super) fn new(ranking: Ranking) -> Self {
        Ranked { ranking, ranks: HashMap::new(), by_actor: Vec::new(), arrivals: 0 }
    }

    /// A task that the earlier run did not have ranks with the nearest thing that it did have.
    fn rank(&self, task: Task) -> u64 {
        let known = |place| self.ranks.get(&(task.actor(), place)).copied();
        let own = match task {
            Task::Actor(_) => None,
            Task::Chunk { fan_out: FanOutId { number, .. }, index } => {
                known(Place::Chunk { fan_out: number, index }).or_else(|| known(Place::Segment(number + 1)))
            }
        };
        own.or_else(|| known(Place::Segment(0))).unwrap_or(u64::MAX)
    }
}

impl Policy for Ranked {
    fn prepare(&mut self, graph: &ActorGraph) {
        self.by_actor = vec![BinaryHeap::new(); graph.node_count()];
        self.ranks = match &self.ranking {
            Ranking::Arrival => HashMap::new(),
            Ranking::ActorsAhead => {
                let ahead = longest_paths(graph, |_| 1).into_iter().enumerate();
                ahead.map(|(actor, ahead)| ((actor, Place::Segment(0)), u64::MAX - ahead)).collect()
            }
            Ranking::TimeAhead(record) => {
                let ahead = longest_paths(&record.task_graph(), |task| task.run.wall_ns());
                recorded_ranks(record, graph, ahead.into_iter().map(|ahead| u64::MAX - ahead))
            }
            Ranking::Start(record) => recorded_ranks(
                record,
                graph,
                record.task_graph().node_weights().map(|task| task.run.start_ns),
            ),
        };
    }

    fn push(&mut self, _worker: usize, task: Task) {
        self.arrivals += 1;
        let entry = (self.rank(task), self.arrivals, task);
        self.by_actor[task.actor()].push(Reverse(entry));
    }

    fn pop(&mut self, _worker: usize, within: Option<FanOutId>) -> Option<Task> {
        let tasks = match within {
            Some(fan_out) => &mut self.by_actor[fan_out.actor],
            None => self.by_actor.iter_mut().max_by_key(|tasks| tasks.peek().copied())?,
        };
        tasks.pop().map(|Reverse((_, _, task))| task)
    }
}

/// Carries the ranks of a record's tasks over to the actors of the same names in `graph`.
fn recorded_ranks(
    record: &Record,
    graph: &ActorGraph,
    ranks: impl Iterator<Item = u64>,
) -> HashMap<(usize, Place), u64> {
    let mut unmatched: Vec<_> = graph.node_weights().map(Some).collect();
    let mut claim = |name| unmatched.iter_mut().position(|slot| slot.take_if(|own| *own == name).is_some());
    let actors: Vec<_> = record.actors.iter().map(|actor| claim(&actor.name)).collect();
    let tasks = record.task_graph();
    tasks
        .node_weights()
        .zip(ranks)
        .filter_map(|(task, rank)| Some(((actors[task.actor]?, task.place), rank)))
        .collect()
}
