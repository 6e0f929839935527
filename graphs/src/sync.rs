//! The primitives that the pool and the block counter are built from.
//!
//! The model checker compiles those two files against a module of this name made of loom's types.

use std::time::{Duration, Instant};

pub(crate) use parking_lot::{Mutex, MutexGuard};
pub(crate) use std::sync::atomic::{AtomicUsize, Ordering};

/// Waking a sleeping thread takes about this long in a virtual machine, so a shorter wait is
/// better spent spinning.
const SPIN: Duration = Duration::from_micros(60);

/// How long a worker that was refused a token sleeps before it asks again.
const NAP: Duration = Duration::from_millis(1);

/// Threads get the stack that a main thread usually has, since any worker may run any task.
const STACK_BYTES: usize = 8 << 20;

/// Spins until `done` holds or the wait has become long enough to sleep through.
pub(crate) fn spin_until(done: impl Fn() -> bool) {
    if done() {
        return;
    }
    let start = Instant::now();
    while start.elapsed() < SPIN {
        for _ in 0..8 {
            if done() {
                return;
            }
            std::hint::spin_loop();
        }
    }
}

/// Starts a thread that nobody joins. Returns false if the system has none to give.
pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(crate::system::send_elsewhere).is_ok()
}

#[derive(Default)]
pub(crate) struct Condvar(parking_lot::Condvar);

impl Condvar {
    pub(crate) fn wait<'a, T>(&self, mut guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        self.0.wait(&mut guard);
        guard
    }

    /// Like `wait`, but returns soon even if nobody notifies.
    pub(crate) fn nap<'a, T>(&self, mut guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        self.0.wait_for(&mut guard, NAP);
        guard
    }

    pub(crate) fn notify_one(&self) {
        self.0.notify_one();
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
    }
}
