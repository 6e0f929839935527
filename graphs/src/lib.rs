//! A task graph that runs: actors, typed channels, block counters and a reachability walk.
//!
//! An *actor* is a plain function. Naming another actor's [`Port`] among its inputs adds an edge
//! to the [`Dag`] and counts one on the actor's *block*; the actor runs when its block is back at
//! zero. Inside an actor, [`Context::for_each`] fans work out as *chunks*. A [`Policy`] decides
//! which ready task a worker takes next, and nothing else depends on timing.
//!
//! ```
//! use sluice_graphs::{Context, Dag, Settings};
//! use std::sync::Arc;
//!
//! fn count(cx: &Context<'_, Vec<&str>>) -> Result<Vec<usize>, String> {
//!     Ok(cx.for_each("lines", cx.iter(), |line| line.split(' ').count()))
//! }
//!
//! fn add(_: &Context<'_, Vec<&str>>, counts: Arc<Vec<usize>>) -> Result<usize, String> {
//!     Ok(counts.iter().sum())
//! }
//!
//! let lines = vec!["open the gate", "let it run"];
//! let mut dag = Dag::new(&lines);
//! let counts = dag.actor("count", (), count);
//! let total = dag.actor("add", &counts, add);
//! assert!(dag.run(&Settings::default()).failures.is_empty());
//! assert_eq!(total.into_value(), Some(6));
//! ```

mod actor;
mod bit_set;
mod block;
mod channel;
mod context;
mod dag;
mod dominators;
mod groups;
mod matrix;
mod outcome;
pub mod policy;
mod pool;
mod reach;
pub mod record;
mod recorder;
pub mod render;
mod run;
mod settings;
mod simulate;
pub mod stats;
mod sync;
mod system;

pub use actor::{Actor, Input, Inputs};
pub use bit_set::AtomicBitSet;
pub use channel::{Port, Sender, Stream, Take, take};
pub use context::Context;
pub use dag::{ActorGraph, Dag, Edge, EdgeKind};
pub use dominators::DominatorTree;
pub use groups::retained_by_groups;
pub use matrix::{MATRIX_NODE_LIMIT, TooLarge, reach_by_matrix};
pub use outcome::{Cause, Failure, Outcome, Results};
pub use policy::{FanOutId, Policy, Schedule, ScheduleError, Task};
pub use reach::{Budget, reach};
pub use record::{Record, Subject};
pub use recorder::exclusive;
pub use settings::{Settings, Tokens};
pub use simulate::{Clock, simulate};
pub use stats::Stats;
pub use system::jobserver_from_env;
