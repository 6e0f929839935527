//! What a run leaves behind.

use crate::Record;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// The return value of [`Dag::run`](crate::Dag::run). The values themselves are in the ports.
#[must_use = "a run may have failed"]
pub struct Outcome<'env, E> {
    /// The actors that failed, in the order of wiring. Cancelled actors are not listed.
    pub failures: Vec<Failure<E>>,
    /// Present if [`Settings::record`](crate::Settings::record) asked for it, even after a failure.
    pub record: Option<Record>,
    pub results: Results<'env>,
}

/// Keeps every result alive, even one whose port is gone, so that no worker spends time on freeing
/// it. A program that is about to exit can [`forget`](std::mem::forget) this.
#[derive(Default)]
pub struct Results<'env>(Vec<Arc<dyn Send + Sync + 'env>>);

impl<'env> Results<'env> {
    pub(crate) fn keep(&mut self, inbox: Arc<dyn Send + Sync + 'env>) {
        self.0.push(inbox);
    }
}

/// An actor that gave no result through its own fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure<E> {
    /// The actor's name.
    pub actor: String,
    pub cause: Cause<E>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause<E> {
    /// The actor returned this error.
    Error(E),
    /// The actor panicked with this message. Of several chunks that panic, the first by index counts.
    Panic(String),
    /// These actors wait for one another.
    Cycle(Vec<String>),
}

impl<E> Cause<E> {
    pub(crate) fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        Cause::Panic(text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("(no message)").to_owned())
    }
}

impl<E: fmt::Display> fmt::Display for Failure<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Error(error) => write!(f, "{}: {error}", self.actor),
            Cause::Panic(message) => write!(f, "`{}` panicked: {message}", self.actor),
            Cause::Cycle(names) => write!(f, "these actors wait for one another: {}", names.join(", ")),
        }
    }
}
