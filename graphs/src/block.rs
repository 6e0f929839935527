//! The block counter: how many tasks a waiter still waits for.

use crate::sync::{AtomicUsize, Ordering};

/// Counts up when a task is created and down when it ends. At zero the waiter may run, and it
/// sees everything that those tasks wrote.
pub(crate) struct Block(AtomicUsize);

impl Block {
    pub(crate) fn new(count: usize) -> Self {
        Block(AtomicUsize::new(count))
    }

    /// Counts tasks that no worker can have seen yet.
    pub(crate) fn count_up(&self, tasks: usize) {
        self.0.fetch_add(tasks, Ordering::Relaxed);
    }

    /// Counts one task as ended and returns how many are left. Exactly one caller sees zero.
    pub(crate) fn count_down(&self) -> usize {
        self.0.fetch_sub(1, Ordering::AcqRel) - 1
    }

    pub(crate) fn is_open(&self) -> bool {
        self.0.load(Ordering::Acquire) == 0
    }
}
