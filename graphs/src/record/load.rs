//! Reading a record. It may have been edited, so everything that its users rely on is checked.

use super::{Actor, FORMAT, Record, TaskRun};
use serde::Deserialize;
use std::fmt;
use std::path::Path;

const WORKER_LIMIT: usize = 1 << 16;

/// Every figure, and every sum of them, stays exact as a JavaScript number.
const FIGURE_LIMIT: u128 = 1 << 53;

impl Record {
    /// Reads a JSON record from a file.
    pub fn load(path: &Path) -> Result<Record, LoadError> {
        let text = std::fs::read_to_string(path).map_err(|error| LoadError(error.to_string()));
        let record = text.and_then(|text| Record::from_json(&text));
        record.map_err(|error| LoadError(format!("{}: {error}", path.display())))
    }

    pub fn from_json(text: &str) -> Result<Record, LoadError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }

        let malformed = |error| LoadError(format!("not a task record: {error}"));
        let Header { format } = serde_json::from_str(text).map_err(malformed)?;
        if format != FORMAT {
            return Err(LoadError(format!(
                "the record has format {format}; this version reads format {FORMAT}"
            )));
        }
        let record = serde_json::from_str(text).map_err(malformed)?;
        check(&record).map_err(|problem| LoadError(format!("inconsistent record: {problem}")))?;
        Ok(record)
    }
}

fn check(record: &Record) -> Result<(), String> {
    if !(1..=WORKER_LIMIT).contains(&record.workers) {
        return Err(format!("{} workers", record.workers));
    }
    if record.edges.iter().any(|edge| edge.from.max(edge.to) >= record.actors.len()) {
        return Err("an edge names an actor that does not exist".into());
    }
    for actor in &record.actors {
        if !has_shape(actor) {
            return Err(format!("the segments and fan-outs of `{}` do not alternate", actor.name));
        }
        if let Some(task) = actor.tasks().find(|task| !fits(task, record)) {
            return Err(format!("task `{}` has an impossible time or worker", task.id));
        }
    }
    let figures = record
        .actors
        .iter()
        .flat_map(Actor::tasks)
        .flat_map(|task| [task.wall_ns(), task.cpu_ns, task.faults]);
    if figures.chain([record.wall_ns]).map(u128::from).sum::<u128>() > FIGURE_LIMIT {
        return Err("its figures are too large".into());
    }
    if petgraph::algo::toposort(&record.task_graph(), None).is_err() {
        return Err("its tasks wait for one another".into());
    }
    Ok(())
}

fn has_shape(actor: &Actor) -> bool {
    let cancelled = actor.segments.is_empty() && actor.fan_outs.is_empty();
    (cancelled || actor.segments.len() == actor.fan_outs.len() + 1)
        && actor.segments.is_sorted_by_key(|segment| segment.start_ns)
        && actor.fan_outs.iter().all(|fan_out| !fan_out.chunks.is_empty())
}

fn fits(task: &TaskRun, record: &Record) -> bool {
    let exclusive = task.exclusive.iter().flat_map(|span| [span.start_ns, span.end_ns]);
    let times =
        [task.ready_ns, task.start_ns].into_iter().chain(exclusive).chain([task.end_ns, record.wall_ns]);
    task.worker < record.workers && times.is_sorted()
}

/// Why a text is not a usable record.
#[derive(Debug)]
pub struct LoadError(String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}
