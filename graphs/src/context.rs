//! What an actor can do besides compute: read the shared state, and fan work out as chunks.

use crate::pool::{ChunkJob, Pool};
use crate::recorder::{self, Recorder};
use crate::{FanOutId, Subject};
use parking_lot::Mutex;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// The first argument of every actor. It dereferences to the state that the DAG shares.
pub struct Context<'env, S> {
    shared: &'env S,
    seat: Seat,
}

impl<'env, S> Context<'env, S> {
    /// Calls `work` on every item, each as a chunk that any worker may take, and returns the
    /// results in the order of the items.
    ///
    /// An item should be 50 to 500 microseconds of work, and how the work is split should not
    /// depend on the number of workers. Under the default policy chunks start in order, so long
    /// items belong first. If chunks panic, all the others still run, and then the first panic by
    /// index continues here. A fan-out inside a chunk is a plain loop.
    pub fn for_each<I, R>(&self, label: &str, items: I, work: impl Fn(I::Item) -> R + Sync) -> Vec<R>
    where
        I: IntoIterator<Item: Send>,
        R: Send,
    {
        self.fan_out(label, items, |_, item| work(item))
    }

    /// Like [`for_each`](Self::for_each), with a scratch value that `make` creates at most once
    /// for each worker. A chunk finds it as the worker's previous chunk left it.
    pub fn for_each_with<I, Scratch, R>(
        &self,
        label: &str,
        items: I,
        make: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, I::Item) -> R + Sync,
    ) -> Vec<R>
    where
        I: IntoIterator<Item: Send>,
        Scratch: Send,
        R: Send,
    {
        let shelf = Mutex::new(Vec::<(usize, Scratch)>::new());
        self.fan_out(label, items, |worker, item| {
            let kept = shelf.lock().extract_if(.., |(owner, _)| *owner == worker).next();
            let mut scratch = kept.map_or_else(&make, |(_, scratch)| scratch);
            let result = work(&mut scratch, item);
            shelf.lock().push((worker, scratch));
            result
        })
    }

    /// Says what the calling chunk works on: which file, which range. `subject` is called only
    /// when the run is recorded.
    pub fn describe<T: Into<Subject>>(&self, subject: impl FnOnce() -> T) {
        if self.seat.recorder.is_some() {
            recorder::describe(subject().into());
        }
    }

    /// The shared state, for as long as results may borrow from it.
    pub fn shared(&self) -> &'env S {
        self.shared
    }

    pub(crate) fn new(
        shared: &'env S,
        pool: Arc<Pool>,
        recorder: Option<Arc<Recorder>>,
        worker: usize,
        actor: usize,
    ) -> Self {
        let (fan_outs, fanned_out) = (AtomicUsize::new(0), AtomicBool::new(false));
        Context { shared, seat: Seat { pool, recorder, worker, actor, fan_outs, fanned_out } }
    }

    pub(crate) fn recorder(&self) -> Option<&Recorder> {
        self.seat.recorder.as_deref()
    }

    fn fan_out<I, R>(&self, label: &str, items: I, work: impl Fn(usize, I::Item) -> R + Sync) -> Vec<R>
    where
        I: IntoIterator<Item: Send>,
        R: Send,
    {
        let slots: Vec<_> = items.into_iter().map(|item| Mutex::new(Slot::Waiting(item))).collect();
        self.seat.run_chunks(label, slots.len(), &|worker, index| {
            let mut slot = slots[index].lock();
            let Slot::Waiting(item) = std::mem::replace(&mut *slot, Slot::Running) else {
                panic!("the policy returned a chunk twice");
            };
            *slot = Slot::Ended(catch_unwind(AssertUnwindSafe(|| work(worker, item))));
        });
        let result = |slot: Mutex<_>| match slot.into_inner() {
            Slot::Ended(result) => result.unwrap_or_else(|panic| resume_unwind(panic)),
            Slot::Waiting(_) | Slot::Running => unreachable!("a fan-out ends after its chunks"),
        };
        slots.into_iter().map(result).collect()
    }
}

impl<S> Deref for Context<'_, S> {
    type Target = S;

    fn deref(&self) -> &S {
        self.shared
    }
}

/// Where a chunk finds its item and leaves its result.
enum Slot<Item, R> {
    Waiting(Item),
    Running,
    Ended(std::thread::Result<R>),
}

/// A running actor's place in the pool. It is not generic, so it is compiled once.
struct Seat {
    pool: Arc<Pool>,
    recorder: Option<Arc<Recorder>>,
    worker: usize,
    actor: usize,
    fan_outs: AtomicUsize,
    fanned_out: AtomicBool,
}

impl Seat {
    fn run_chunks(&self, label: &str, count: usize, job: ChunkJob<'_>) {
        if count == 0 || self.fanned_out.swap(true, Ordering::Acquire) {
            return (0..count).for_each(|index| job(self.worker, index));
        }
        let id = FanOutId { actor: self.actor, number: self.fan_outs.fetch_add(1, Ordering::Relaxed) };
        let run = |job: ChunkJob<'_>| match count {
            1 => job(self.worker, 0),
            _ => self.pool.fan_out(self.worker, id, count, job),
        };
        match &self.recorder {
            Some(recorder) => recorder.fan_out(id, label, count, job, run),
            None => run(job),
        }
        self.fanned_out.store(false, Ordering::Release);
    }
}
