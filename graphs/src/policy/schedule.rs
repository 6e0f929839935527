//! The policies by name.

use super::Policy;
use super::random::Random;
use super::ranked::{Ranked, Ranking};
use super::stealing::Stealing;
use crate::Record;
use crate::record::LoadError;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

/// A choice of policy. Parsing one that names a file reads that record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// `stealing`: a queue for each worker, actors before chunks, and chunks in index order.
    #[default]
    Stealing,
    /// `fifo`: one queue for all workers.
    Fifo,
    /// `critical-path` or `critical-path:FILE`: the task with the longest chain ahead of it.
    /// Without a record to take costs from, every actor costs the same.
    CriticalPath(Option<Arc<Record>>),
    /// `random:SEED`: any ready task.
    Random(u64),
    /// `replay:FILE`: the ready task that started first in the record, on whichever worker is free.
    Replay(Arc<Record>),
    /// See [`Schedule::custom`].
    Custom(CustomPolicy),
}

impl Schedule {
    /// A policy from outside this crate. `make` is called once for each run or simulation.
    pub fn custom<P: Policy + 'static>(name: &str, make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Schedule::Custom(CustomPolicy { name: name.to_owned(), make: Arc::new(move || Box::new(make())) })
    }

    /// Makes the policy for one run.
    pub fn policy(&self) -> Box<dyn Policy> {
        let ranked = |ranking| Box::new(Ranked::new(ranking));
        match self {
            Schedule::Stealing => Box::new(Stealing::default()),
            Schedule::Fifo => ranked(Ranking::Arrival),
            Schedule::CriticalPath(None) => ranked(Ranking::ActorsAhead),
            Schedule::CriticalPath(Some(record)) => ranked(Ranking::TimeAhead(Arc::clone(record))),
            Schedule::Random(seed) => Box::new(Random::new(*seed)),
            Schedule::Replay(record) => ranked(Ranking::Start(Arc::clone(record))),
            Schedule::Custom(custom) => (custom.make)(),
        }
    }
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let load = |file| Record::load(Path::new(file)).map(Arc::new).map_err(ScheduleError::Record);
        Ok(match text.split_once(':') {
            None if text == "stealing" => Schedule::Stealing,
            None if text == "fifo" => Schedule::Fifo,
            None if text == "critical-path" => Schedule::CriticalPath(None),
            Some(("critical-path", file)) => Schedule::CriticalPath(Some(load(file)?)),
            Some(("random", seed)) if let Ok(seed) = seed.parse() => Schedule::Random(seed),
            Some(("replay", file)) => Schedule::Replay(load(file)?),
            _ => return Err(ScheduleError::Unknown(text.to_owned())),
        })
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Schedule::Stealing => f.write_str("stealing"),
            Schedule::Fifo => f.write_str("fifo"),
            Schedule::CriticalPath(None) => f.write_str("critical-path"),
            Schedule::CriticalPath(Some(_)) => f.write_str("critical-path with costs"),
            Schedule::Random(seed) => write!(f, "random:{seed}"),
            Schedule::Replay(_) => f.write_str("replay"),
            Schedule::Custom(custom) => f.write_str(&custom.name),
        }
    }
}

/// A named maker of policies. It equals only its own clones.
#[derive(Clone)]
pub struct CustomPolicy {
    name: String,
    make: Arc<dyn Fn() -> Box<dyn Policy> + Send + Sync>,
}

impl fmt::Debug for CustomPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl PartialEq for CustomPolicy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.make, &other.make)
    }
}

impl Eq for CustomPolicy {}

/// Why a text does not give a schedule.
#[derive(Debug)]
pub enum ScheduleError {
    Unknown(String),
    Record(LoadError),
}

impl fmt::Display for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = "stealing, fifo, critical-path[:FILE], random:SEED or replay:FILE";
        match self {
            ScheduleError::Unknown(text) => write!(f, "unknown schedule `{text}`: expected {choices}"),
            ScheduleError::Record(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ScheduleError {}
