//! How a DAG is to be run. No setting changes its results.

use crate::Schedule;
use std::fmt::Debug;
use std::sync::Arc;

/// The argument of [`Dag::run`](crate::Dag::run).
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The most workers to use, the calling thread included. `None` means as many as CPU affinity
    /// and cgroup quotas allow.
    pub workers: Option<usize>,
    /// Which ready task a worker takes next.
    pub schedule: Schedule,
    /// Whether to measure every task and return a [`Record`](crate::Record).
    pub record: bool,
    /// Cores that are shared with other processes.
    pub tokens: Option<Arc<dyn Tokens>>,
}

/// Permits to keep a core busy, as a build tool hands them out.
///
/// One worker may always be busy. Each further one needs a token, which goes back as soon as a
/// worker finds nothing to do. All are back when `run` returns.
pub trait Tokens: Debug + Send + Sync {
    /// Takes a token if one is free. Must not block.
    fn try_acquire(&self) -> bool;
    /// Returns a token that `try_acquire` took.
    fn release(&self);
    /// Returns every token and takes no more, because the process is about to die. A signal's handler may call it.
    fn abandon(&self) {}
}
