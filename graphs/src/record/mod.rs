//! The record of a run: plain data, and the schema of its JSON form.
//!
//! An actor is recorded as the *segments* between its fan-outs. Segment `n` precedes every chunk of
//! fan-out `n`, and those all precede segment `n + 1`. Times count from the start of the run.

mod load;
mod tasks;

pub use load::LoadError;
pub(crate) use tasks::longest_paths;
pub use tasks::{Place, TaskGraph, TaskNode};

use crate::EdgeKind;
use serde::{Deserialize, Serialize};

/// The version of the schema. It rises when a field changes its meaning or goes away.
pub const FORMAT: u32 = 1;

/// Every task that ran, and how the tasks depend on one another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub schedule: String,
    /// The workers that were started, the calling thread included.
    pub workers: usize,
    /// The start of the run by the monotonic clock, which puts several processes on one timeline.
    #[serde(default)]
    pub origin_ns: u64,
    pub wall_ns: u64,
    /// In the order of wiring. Other fields refer to an actor by its position here.
    pub actors: Vec<Actor>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    pub name: String,
    pub status: Status,
    /// The count on its block when the run began.
    pub block: usize,
    pub block_changes: Vec<BlockChange>,
    /// The most memory that the process had had resident when the actor ended.
    pub peak_rss_bytes: u64,
    /// One more than there are fan-outs, or none if the actor was cancelled.
    pub segments: Vec<TaskRun>,
    pub fan_outs: Vec<FanOut>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    Failed,
    Panicked,
    #[default]
    Cancelled,
}

/// The end of actor `by` counted a block down to `left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockChange {
    pub time_ns: u64,
    pub by: usize,
    pub left: usize,
}

/// Its block starts at the number of chunks, and falls by one as each ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FanOut {
    pub label: String,
    pub chunks: Vec<TaskRun>,
}

/// A segment or a chunk, as it ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskRun {
    /// `ACTOR/SEGMENT` or `ACTOR/FAN-OUT/INDEX`: the same for the same work in every run.
    pub id: String,
    /// See [`Subject`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    pub worker: usize,
    pub ready_ns: u64,
    pub start_ns: u64,
    pub end_ns: u64,
    /// User and kernel time.
    pub cpu_ns: u64,
    /// Minor and major page faults.
    pub faults: u64,
    /// When it was inside [`exclusive`](crate::exclusive).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclusive: Vec<Interval>,
}

/// What a task says that it works on.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The file that the task's time is charged to.
    pub input: Option<String>,
    /// Which part of that file, or which range of the output.
    pub part: Option<String>,
}

impl From<String> for Subject {
    fn from(part: String) -> Self {
        Subject { input: None, part: Some(part) }
    }
}

impl From<&std::path::Path> for Subject {
    fn from(input: &std::path::Path) -> Self {
        Subject { input: Some(input.display().to_string()), part: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interval {
    pub start_ns: u64,
    pub end_ns: u64,
}

/// Actor `to` waits for actor `from`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    /// The Rust type that the channel carries. Empty if there is no channel.
    pub carries: String,
    pub messages: u64,
}

impl TaskRun {
    pub fn wall_ns(&self) -> u64 {
        self.end_ns - self.start_ns
    }

    pub fn exclusive_ns(&self) -> u64 {
        self.exclusive.iter().map(|span| span.end_ns - span.start_ns).sum()
    }
}

impl Status {
    /// The word that the JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Status::Done => "done",
            Status::Failed => "failed",
            Status::Panicked => "panicked",
            Status::Cancelled => "cancelled",
        }
    }
}

impl Actor {
    /// Its segments, then its chunks.
    pub fn tasks(&self) -> impl Iterator<Item = &TaskRun> + Clone {
        self.segments.iter().chain(self.fan_outs.iter().flat_map(|fan_out| &fan_out.chunks))
    }

    /// From the start of its first segment to the end of its last. `None` if it was cancelled.
    pub fn interval(&self) -> Option<Interval> {
        Some(Interval { start_ns: self.segments.first()?.start_ns, end_ns: self.segments.last()?.end_ns })
    }

    pub(crate) fn name_tasks(&mut self) {
        for (number, segment) in self.segments.iter_mut().enumerate() {
            segment.id = format!("{}/{number}", self.name);
        }
        for (number, fan_out) in self.fan_outs.iter_mut().enumerate() {
            for (index, chunk) in fan_out.chunks.iter_mut().enumerate() {
                chunk.id = format!("{}/{number}/{index}", self.name);
            }
        }
    }
}
