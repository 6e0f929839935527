//! The interface of `src/sync.rs`, made of loom's types.

pub use loom::sync::MutexGuard;
pub use loom::sync::atomic::{AtomicUsize, Ordering};

pub struct Mutex<T>(loom::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Mutex(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap()
    }
}

#[derive(Default)]
pub struct Condvar(loom::sync::Condvar);

impl Condvar {
    pub fn wait<'a, T>(&self, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        self.0.wait(guard).unwrap()
    }

    /// The timeout never comes, which shows that ending a run does not depend on it.
    pub fn nap<'a, T>(&self, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        self.wait(guard)
    }

    pub fn notify_one(&self) {
        self.0.notify_one();
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }
}

/// One look stands for any number, since loom tries it at every moment.
pub fn spin_until(done: impl Fn() -> bool) {
    done();
}

loom::thread_local! {
    /// Makes `spawn` fail on this thread.
    pub static OUT_OF_THREADS: std::cell::Cell<bool> = std::cell::Cell::new(false);
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    let possible = !OUT_OF_THREADS.with(std::cell::Cell::get);
    if possible {
        loom::thread::spawn(work);
    }
    possible
}
