//! The workers: when they start, take tasks, sleep and wake.
//!
//! One lock guards the policy and the pool's books. A worker takes it once between two tasks, to
//! hand in the last and get the next, and a chunk is a thousand times longer than that. In return
//! a policy is ordinary single-threaded code, and a wake-up cannot be lost: whoever adds work and
//! whoever decides to sleep hold the same lock.
//!
//! Threads are never joined, so that a run does not wait for them to exit. They may outlive the
//! data that tasks borrow; what makes that sound is that no *task* does.

#![allow(unsafe_code)]

use crate::block::Block;
use crate::sync::{self, AtomicUsize, Condvar, Mutex, MutexGuard, Ordering};
use crate::{FanOutId, Policy, Task, Tokens};
use std::sync::Arc;

/// Runs an actor, given as `(worker, actor)`, and returns the actors that its end made ready.
pub(crate) type ActorJob<'a> = &'a (dyn Fn(usize, usize) -> Vec<usize> + Sync + 'a);

/// Runs a chunk, given as `(worker, index)`.
pub(crate) type ChunkJob<'a> = &'a (dyn Fn(usize, usize) + Sync + 'a);

/// A thread costs more than it can save on fewer chunks than this.
pub(crate) const CHUNKS_WORTH_A_THREAD: usize = 4;

/// A fan-out starts this many threads, and each of those as many more, so that no worker spends
/// long on starting others.
const THREADS_STARTED_AT_ONCE: usize = 2;

pub(crate) struct Pool {
    state: Mutex<State>,
    /// Changes, under the lock, whenever an idle worker should look again. Idle workers spin on it.
    news: AtomicUsize,
    /// Idle workers sleep here.
    work_added: Condvar,
    /// Actors sleep here while their last chunks run elsewhere.
    fan_out_ended: Condvar,
    /// For each actor, the chunks of its current fan-out that have not ended.
    chunk_blocks: Vec<Block>,
    tokens: Option<Arc<dyn Tokens>>,
}

struct State {
    policy: Box<dyn Policy>,
    actor_job: Option<ActorJob<'static>>,
    /// For each actor, its current fan-out and how many of the chunks are still in the policy.
    fan_outs: Vec<Option<(ChunkJob<'static>, usize)>>,
    queued_actors: usize,
    queued_chunks: usize,
    running_actors: usize,
    /// Workers that exist, or are being started.
    workers: usize,
    worker_limit: Option<usize>,
    /// Workers that hold a task. All but one of them are paid for with a token.
    busy: usize,
    /// Whether the last request for a token was refused. More threads would then only wait too.
    starved: bool,
}

impl Pool {
    pub(crate) fn new(
        actors: usize,
        policy: Box<dyn Policy>,
        worker_limit: Option<usize>,
        tokens: Option<Arc<dyn Tokens>>,
    ) -> Arc<Pool> {
        let state = State {
            policy,
            actor_job: None,
            fan_outs: vec![None; actors],
            queued_actors: 0,
            queued_chunks: 0,
            running_actors: 0,
            workers: 1,
            worker_limit,
            busy: 0,
            starved: false,
        };
        Arc::new(Pool {
            state: Mutex::new(state),
            news: AtomicUsize::new(0),
            work_added: Condvar::default(),
            fan_out_ended: Condvar::default(),
            chunk_blocks: (0..actors).map(|_| Block::new(0)).collect(),
            tokens,
        })
    }

    /// Runs `roots` and every actor that they make ready, with the calling thread as worker 0.
    /// Returns how many workers there were.
    pub(crate) fn run(&self, roots: &[usize], job: ActorJob<'_>) -> usize {
        let _guard = AbortOnUnwind;
        // SAFETY: only the lifetime changes. `job` is called only by a worker that is counted in
        // `running_actors`. This function does not unwind, and returns only when that count is
        // zero and no actor is queued, after which no call can start.
        let job = unsafe { std::mem::transmute::<ActorJob<'_>, ActorJob<'static>>(job) };
        let mut state = self.state.lock();
        assert!(state.actor_job.replace(job).is_none(), "a pool runs one DAG at a time");
        state.push_actors(0, roots);
        let mut state = self.work(0, state);
        state.actor_job = None;
        state.workers
    }

    /// Runs `count` chunks for the actor on `worker`, and returns when all have ended.
    ///
    /// The worker takes no other work meanwhile: someone else's long task would hold its actor up.
    pub(crate) fn fan_out(self: &Arc<Self>, worker: usize, id: FanOutId, count: usize, job: ChunkJob<'_>) {
        let _guard = AbortOnUnwind;
        // SAFETY: only the lifetime changes. `State::pop` hands `job` out at most `count` times,
        // and each taker counts `block` down after its call. This function does not unwind, and
        // returns only when `block` is back at zero.
        let job = unsafe { std::mem::transmute::<ChunkJob<'_>, ChunkJob<'static>>(job) };
        let block = &self.chunk_blocks[id.actor];

        let mut state = self.state.lock();
        assert!(state.fan_outs[id.actor].replace((job, count)).is_none(), "fan-outs do not nest");
        block.count_up(count);
        state.queued_chunks += count;
        state.policy.push_chunks(worker, id, count);
        let recruits = if count >= CHUNKS_WORTH_A_THREAD { state.recruit(count - 1) } else { 0..0 };
        let mut next = state.pop(worker, Some(id));
        self.announce(state, count.saturating_sub(1));
        self.start_workers(recruits);

        while let Some(Task::Chunk { index, .. }) = next {
            job(worker, index);
            block.count_down();
            next = self.state.lock().pop(worker, Some(id));
        }

        sync::spin_until(|| block.is_open());
        let mut state = self.state.lock();
        while !block.is_open() {
            state = self.fan_out_ended.wait(state);
        }
        state.fan_outs[id.actor] = None;
    }

    /// The life of a worker. Returns when the DAG has ended.
    fn work<'a>(&'a self, worker: usize, mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        loop {
            if state.has_ended() {
                return state;
            } else if state.queued() == 0 {
                state = self.idle(state);
            } else if self.become_busy(&mut state) {
                state = self.run_queued(worker, state);
            } else {
                state = self.work_added.nap(state);
            }
        }
    }

    /// Runs tasks until none is queued, and leaves the worker idle.
    fn run_queued<'a>(&'a self, worker: usize, mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        // Sleepers are notified once the lock is free, or they would wake only to wait for it.
        let mut new_actors = 0;
        let mut ended_fan_out = false;
        while let Some(task) = state.pop(worker, None) {
            let actor_job = state.actor_job.expect("tasks are queued only during a run");
            let chunk_job = state.fan_outs[task.actor()].map(|(job, _)| job);
            // This worker has taken one task itself.
            self.announce(state, std::mem::take(&mut new_actors).max(1) - 1);
            if std::mem::take(&mut ended_fan_out) {
                self.fan_out_ended.notify_all();
            }
            match task {
                Task::Actor(actor) => {
                    let ready = actor_job(worker, actor);
                    state = self.state.lock();
                    state.running_actors -= 1;
                    state.push_actors(worker, &ready);
                    new_actors = ready.len();
                }
                Task::Chunk { fan_out, index } => {
                    chunk_job.expect("`pop` checked the fan-out")(worker, index);
                    state = self.state.lock();
                    ended_fan_out = self.chunk_blocks[fan_out.actor].count_down() == 0;
                }
            }
        }

        // The token goes back before the lock is freed, so none is out when the run is seen to end.
        self.become_idle(&mut state);
        let wake = if state.has_ended() { usize::MAX } else { 0 };
        self.announce(state, wake);
        if ended_fan_out {
            self.fan_out_ended.notify_all();
        }
        self.state.lock()
    }

    /// Waits for news: briefly by spinning, then asleep.
    fn idle<'a>(&'a self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let seen = self.news.load(Ordering::Relaxed);
        let has_news = || self.news.load(Ordering::Relaxed) != seen;
        drop(state);
        sync::spin_until(has_news);
        let state = self.state.lock();
        if has_news() { state } else { self.work_added.wait(state) }
    }

    /// Frees the lock, and tells up to `wanted` idle workers to look again.
    fn announce(&self, state: MutexGuard<'_, State>, wanted: usize) {
        let idle = state.workers - state.busy;
        if wanted == 0 || idle == 0 {
            return;
        }
        self.news.fetch_add(1, Ordering::Relaxed);
        drop(state);
        if wanted >= idle {
            self.work_added.notify_all();
        } else {
            (0..wanted).for_each(|_| self.work_added.notify_one());
        }
    }

    fn become_busy(&self, state: &mut State) -> bool {
        let allowed = state.busy == 0 || self.tokens.as_ref().is_none_or(|tokens| tokens.try_acquire());
        state.busy += usize::from(allowed);
        state.starved = !allowed;
        allowed
    }

    fn become_idle(&self, state: &mut State) {
        state.busy -= 1;
        if let Some(tokens) = &self.tokens
            && state.busy > 0
        {
            tokens.release();
        }
    }

    fn start_workers(self: &Arc<Self>, workers: std::ops::Range<usize>) {
        for worker in workers {
            let pool = Arc::clone(self);
            if !sync::spawn(move || pool.join_in(worker)) {
                // Worker 0 can do everything alone. Do not ask the system again.
                let mut state = self.state.lock();
                state.workers -= 1;
                state.worker_limit = Some(0);
            }
        }
    }

    fn join_in(self: Arc<Self>, worker: usize) {
        let _guard = AbortOnUnwind;
        let mut state = self.state.lock();
        // Find out whether there is a token for this thread before starting others.
        if self.become_busy(&mut state) {
            self.become_idle(&mut state);
        }
        let chunks = state.queued_chunks;
        let recruits = state.recruit(chunks);
        if !recruits.is_empty() {
            drop(state);
            self.start_workers(recruits);
            state = self.state.lock();
        }
        drop(self.work(worker, state));
    }
}

impl State {
    fn queued(&self) -> usize {
        self.queued_actors + self.queued_chunks
    }

    fn has_ended(&self) -> bool {
        self.queued_actors + self.running_actors == 0
    }

    fn push_actors(&mut self, worker: usize, actors: &[usize]) {
        self.queued_actors += actors.len();
        for &actor in actors {
            self.policy.push(worker, Task::Actor(actor));
        }
    }

    /// Asks the policy for a task. A policy is anybody's code, so its answer is checked.
    fn pop(&mut self, worker: usize, within: Option<FanOutId>) -> Option<Task> {
        let queued = match within {
            Some(id) => self.fan_outs[id.actor].map_or(0, |(_, queued)| queued),
            None => self.queued(),
        };
        if queued == 0 {
            return None;
        }
        let task = self.policy.pop(worker, within).expect("the policy withheld a ready task");
        match task {
            Task::Actor(_) if within.is_none() && self.queued_actors > 0 => {
                self.queued_actors -= 1;
                self.running_actors += 1;
            }
            Task::Chunk { fan_out, .. }
                if within.is_none_or(|id| id == fan_out)
                    && let Some((_, queued @ 1..)) = &mut self.fan_outs[fan_out.actor] =>
            {
                *queued -= 1;
                self.queued_chunks -= 1;
            }
            _ => panic!("the policy returned {task:?}, which is not on offer"),
        }
        Some(task)
    }

    /// Numbers the threads to start for `chunks` that want a worker.
    fn recruit(&mut self, chunks: usize) -> std::ops::Range<usize> {
        if self.starved {
            return 0..0;
        }
        // The lookup reads cgroup files, so it is put off until a thread is wanted.
        let limit = *self
            .worker_limit
            .get_or_insert_with(|| std::thread::available_parallelism().map_or(1, usize::from));
        let unserved = chunks.saturating_sub(self.workers - self.busy);
        let first = self.workers;
        self.workers += unserved.min(limit.saturating_sub(first)).min(THREADS_STARTED_AT_ONCE);
        first..self.workers
    }
}

/// Jobs catch their own panics, so one that reaches the pool is a broken policy. Unwinding then
/// would free data that other workers are still using.
struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        if std::thread::panicking() {
            std::process::abort();
        }
    }
}
