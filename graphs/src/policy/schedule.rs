//! The policies by name.

use super::Policy;
use super::random::Random;
use super::stealing::Stealing;
use std::fmt;
use std::str::FromStr;

/// A choice of policy, as a command line spells it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// `stealing`: a queue for each worker, and chunks in index order.
    #[default]
    Stealing,
    /// `random:SEED`: any ready task.
    Random(u64),
}

impl Schedule {
    /// Makes the policy for one run.
    pub fn policy(&self) -> Box<dyn Policy> {
        match self {
            Schedule::Stealing => Box::new(Stealing::default()),
            Schedule::Random(seed) => Box::new(Random::new(*seed)),
        }
    }
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        match text.split_once(':') {
            None if text == "stealing" => Ok(Schedule::Stealing),
            Some(("random", seed)) if let Ok(seed) = seed.parse() => Ok(Schedule::Random(seed)),
            _ => Err(ScheduleError(text.to_owned())),
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Schedule::Stealing => f.write_str("stealing"),
            Schedule::Random(seed) => write!(f, "random:{seed}"),
        }
    }
}

/// Why a text does not name a schedule.
#[derive(Debug)]
pub struct ScheduleError(String);

impl fmt::Display for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown schedule `{}`: expected stealing or random:SEED", self.0)
    }
}

impl std::error::Error for ScheduleError {}
