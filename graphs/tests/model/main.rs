//! Model checks of the block counter and of the pool's sleeping and waking.
//!
//! The crate's own source files are compiled here against loom's primitives. loom fails a model if
//! a thread is left asleep, or if a cell is read without a happens-before edge from its write.

#[path = "../../src/block.rs"]
mod block;
#[path = "../../src/pool.rs"]
mod pool;
mod sync;

use block::Block;
use loom::sync::Notify;
use loom::sync::atomic::AtomicUsize;
use pool::{CHUNKS_WORTH_A_THREAD, Pool};
use sluice_graphs::{FanOutId, Policy, Schedule, Task, Tokens};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Explores every interleaving that has at most this many forced switches.
fn check(preemptions: usize, model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    builder.check(model);
}

/// A count in plain memory.
#[derive(Default)]
struct Plain(loom::cell::Cell<usize>);

#[allow(unsafe_code)]
// SAFETY: loom runs one thread at a time, and panics on an access that would be a race.
unsafe impl Sync for Plain {}

impl Plain {
    fn bump(&self) {
        self.0.set(self.0.get() + 1);
    }

    fn get(&self) -> usize {
        self.0.get()
    }
}

fn pool(actors: usize, workers: usize, tokens: Option<Arc<dyn Tokens>>) -> Arc<Pool> {
    Pool::new(actors, Schedule::Stealing.policy(), Some(workers), tokens)
}

/// Fans out, and checks that each chunk has run once by the time the fan-out returns.
fn fan_out(pool: &Arc<Pool>, worker: usize, actor: usize, number: usize, count: usize) {
    let runs: Vec<_> = (0..count).map(|_| Plain::default()).collect();
    pool.fan_out(worker, FanOutId { actor, number }, count, &|_, index| runs[index].bump());
    assert!(runs.iter().all(|runs| runs.get() == 1));
}

#[test]
fn exactly_one_task_opens_a_block_and_sees_the_work_of_all() {
    loom::model(|| {
        let shared = Arc::new((Block::new(3), [(); 3].map(|()| Plain::default()), Plain::default()));
        let end_task = |task: usize| {
            let shared = Arc::clone(&shared);
            loom::thread::spawn(move || {
                let (block, results, openings) = &*shared;
                results[task].bump();
                if block.count_down() == 0 {
                    assert!(results.iter().all(|result| result.get() == 1));
                    openings.bump();
                }
            })
        };
        for thread in [0, 1, 2].map(end_task) {
            thread.join().unwrap();
        }
        assert_eq!(shared.2.get(), 1);
    });
}

#[test]
fn an_owner_wakes_when_its_stolen_chunks_end() {
    for (workers, preemptions) in [(2, 4), (3, 2)] {
        check(preemptions, move || {
            let pool = pool(1, workers, None);
            pool.run(&[0], &|worker, actor| {
                fan_out(&pool, worker, actor, 0, CHUNKS_WORTH_A_THREAD);
                Vec::new()
            });
        });
    }
}

/// Whichever task comes first waits for the second, so the model ends only if two workers come.
struct Meeting {
    arrivals: AtomicUsize,
    second: Notify,
}

impl Meeting {
    fn new() -> Self {
        Meeting { arrivals: AtomicUsize::new(0), second: Notify::new() }
    }

    fn attend(&self) {
        match self.arrivals.fetch_add(1, Relaxed) {
            0 => self.second.wait(),
            _ => self.second.notify(),
        }
    }
}

#[test]
fn a_sleeping_worker_wakes_for_chunks() {
    check(3, || {
        let (pool, meeting) = (pool(1, 2, None), Meeting::new());
        pool.run(&[0], &|worker, actor| {
            fan_out(&pool, worker, actor, 0, CHUNKS_WORTH_A_THREAD);
            pool.fan_out(worker, FanOutId { actor, number: 1 }, 2, &|_, _| meeting.attend());
            Vec::new()
        });
    });
}

#[test]
fn a_diamond_runs_its_sides_at_once_and_its_tip_last() {
    check(3, || {
        let (pool, meeting, tip) = (pool(4, 2, None), Meeting::new(), Block::new(2));
        let runs = [(); 4].map(|()| Plain::default());
        pool.run(&[0], &|worker, actor| {
            runs[actor].bump();
            match actor {
                0 => {
                    fan_out(&pool, worker, actor, 0, CHUNKS_WORTH_A_THREAD);
                    vec![1, 2]
                }
                1 | 2 => {
                    assert_eq!(runs[0].get(), 1);
                    meeting.attend();
                    Vec::from_iter((tip.count_down() == 0).then_some(3))
                }
                _ => {
                    assert_eq!([runs[1].get(), runs[2].get()], [1, 1]);
                    Vec::new()
                }
            }
        });
        assert!(runs.iter().all(|runs| runs.get() == 1));
    });
}

#[test]
fn two_owners_fan_out_at_once() {
    check(3, || {
        let pool = pool(2, 2, None);
        pool.run(&[0, 1], &|worker, actor| {
            fan_out(&pool, worker, actor, 0, [CHUNKS_WORTH_A_THREAD, 2][actor]);
            Vec::new()
        });
    });
}

/// Takes chunks before the actors that were ready earlier.
struct Stack(Vec<Task>);

impl Policy for Stack {
    fn push(&mut self, _worker: usize, task: Task) {
        self.0.push(task);
    }

    fn pop(&mut self, _worker: usize, _within: Option<FanOutId>) -> Option<Task> {
        self.0.pop()
    }
}

#[test]
fn a_thief_wakes_the_owner_before_it_starts_its_next_task() {
    check(3, || {
        let (pool, meeting) = (Pool::new(2, Box::new(Stack(Vec::new())), Some(2), None), Meeting::new());
        pool.run(&[1, 0], &|worker, actor| {
            if actor == 0 {
                fan_out(&pool, worker, actor, 0, CHUNKS_WORTH_A_THREAD);
            }
            meeting.attend();
            Vec::new()
        });
    });
}

#[test]
fn the_caller_does_everything_if_no_thread_can_start() {
    loom::model(|| {
        sync::OUT_OF_THREADS.with(|flag| flag.set(true));
        let pool = pool(1, 8, None);
        let workers = pool.run(&[0], &|worker, actor| {
            (0..2).for_each(|number| fan_out(&pool, worker, actor, number, 10));
            Vec::new()
        });
        assert_eq!(workers, 1);
    });
}

/// The pool calls it only under its lock.
#[derive(Debug)]
struct Jar(std::sync::atomic::AtomicUsize);

impl Tokens for Jar {
    fn try_acquire(&self) -> bool {
        self.0.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
    }

    fn release(&self) {
        self.0.fetch_add(1, Relaxed);
    }
}

#[test]
fn every_token_is_back_when_the_run_returns() {
    for tokens in [0, 1] {
        check(2, move || {
            let jar = Arc::new(Jar(tokens.into()));
            let pool = pool(2, 3, Some(jar.clone()));
            pool.run(&[0, 1], &|worker, actor| {
                if actor == 0 {
                    fan_out(&pool, worker, actor, 0, CHUNKS_WORTH_A_THREAD);
                }
                Vec::new()
            });
            assert_eq!(jar.0.load(Relaxed), tokens);
        });
    }
}
