//! A timeline in Chrome's trace event format, which Perfetto opens.

use crate::Record;
use crate::record::Place;
use serde_json::{Value, json};

/// One track for each worker. An actor is a slice on its worker's track, with its own chunks inside.
pub fn trace(record: &Record) -> String {
    let mut events: Vec<Value> = (0..record.workers).map(name_track).collect();
    for actor in &record.actors {
        let Some(time) = actor.interval() else { continue };
        let details =
            json!({"status": actor.status, "block": actor.block, "peak_rss_bytes": actor.peak_rss_bytes});
        events.push(slice(
            &actor.name,
            "actor",
            actor.segments[0].worker,
            time.start_ns,
            time.end_ns,
            details,
        ));
    }
    for task in record.task_graph().node_weights() {
        let run = task.run;
        let (name, category) = match task.place {
            Place::Segment(_) => ("serial", "segment"),
            Place::Chunk { .. } => (task.label, "chunk"),
        };
        let details = json!({"id": run.id, "input": run.input, "subject": run.subject, "cpu_ns": run.cpu_ns, "faults": run.faults});
        events.push(slice(name, category, run.worker, run.start_ns, run.end_ns, details));
        for span in &run.exclusive {
            events.push(slice("exclusive", "exclusive", run.worker, span.start_ns, span.end_ns, json!({})));
        }
    }
    json!({"displayTimeUnit": "ms", "traceEvents": events}).to_string() + "\n"
}

fn slice(name: &str, category: &str, worker: usize, start_ns: u64, end_ns: u64, details: Value) -> Value {
    let micros = |ns: u64| ns as f64 / 1e3;
    json!({
        "ph": "X", "name": name, "cat": category, "pid": 1, "tid": worker + 1,
        "ts": micros(start_ns), "dur": micros(end_ns - start_ns), "args": details,
    })
}

fn name_track(worker: usize) -> Value {
    let details = json!({"name": format!("worker {worker}")});
    json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": worker + 1, "args": details})
}
