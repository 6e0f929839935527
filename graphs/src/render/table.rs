//! Tables for a terminal.

use super::text::{counted, duration, printable, put};
use crate::record::{Place, Status};
use crate::stats::{Cost, Phase};
use crate::{Record, Stats};

/// Time, CPU, page faults and memory for each actor and each of its fan-outs, then the totals.
pub fn table(record: &Record) -> String {
    let stats = Stats::of(record);
    let head = ["phase (ms)", "start", "wall", "cpu", "serial", "longest", "tasks", "faults", "peak MiB"];
    let mut rows = vec![head.map(String::from)];
    let row = |name, start, cost: &Cost, serial, memory| {
        let [wall, cpu, longest] = [cost.wall_ns, cost.cpu_ns, cost.longest_task_ns].map(millis);
        [name, start, wall, cpu, serial, longest, cost.tasks.to_string(), cost.faults.to_string(), memory]
    };
    let mebibytes = |bytes: u64| format!("{:.1}", bytes as f64 / f64::from(1 << 20));
    for phase in &stats.phases {
        let name = match phase.status {
            Status::Done => phase.name.clone(),
            status => format!("{} ({})", phase.name, status.name()),
        };
        let (start, serial) = (millis(phase.start_ns), millis(phase.serial_ns));
        rows.push(row(name, start, &phase.cost, serial, mebibytes(phase.peak_rss_bytes)));
        for group in &phase.fan_outs {
            let rounds = if group.rounds > 1 { format!(" ({} rounds)", group.rounds) } else { String::new() };
            rows.push(row(
                format!("  {}{rounds}", group.label),
                String::new(),
                &group.cost,
                String::new(),
                String::new(),
            ));
        }
    }
    let most = |figure: fn(&Phase) -> u64| stats.phases.iter().map(figure).max().unwrap_or(0);
    let Stats { tasks, wall_ns, work_ns, cpu_ns, faults, .. } = stats;
    let total =
        Cost { tasks, wall_ns, work_ns, cpu_ns, faults, longest_task_ns: most(|p| p.cost.longest_task_ns) };
    let peak = mebibytes(most(|phase| phase.peak_rss_bytes));
    rows.push(row("total".into(), String::new(), &total, millis(stats.serial_ns), peak));
    aligned(&rows) + "\n" + &summary(record, &stats) + &slowest_inputs(&stats)
}

fn slowest_inputs(stats: &Stats) -> String {
    let mut rows = vec![["slowest inputs", "ms", "tasks", "faults"].map(String::from)];
    rows.extend(stats.slowest_inputs.iter().map(|input| {
        [input.name.clone(), millis(input.work_ns), input.tasks.to_string(), input.faults.to_string()]
    }));
    if rows.len() > 1 { format!("\n{}", aligned(&rows)) } else { String::new() }
}

fn summary(record: &Record, stats: &Stats) -> String {
    let share = |ns: u64| {
        format!("{} ({:.1}% of work)", duration(ns), 100.0 * ns as f64 / stats.work_ns.max(1) as f64)
    };
    let mut out = String::new();
    put!(out, "schedule     {} on {}", printable(&record.schedule), counted(stats.workers as u64, "worker"));
    put!(out, "work         {}", duration(stats.work_ns));
    put!(out, "span         {}", duration(stats.span_ns));
    put!(out, "parallelism  {:.1}", stats.parallelism);
    if let Some(bound) = stats.exclusive_bound {
        put!(out, "exclusive    {}, which bounds the speed-up at {bound:.1}", share(stats.exclusive_ns));
    }
    put!(out, "serial       {}", share(stats.serial_ns));
    put!(out, "overhead     {}", share(stats.overhead_ns));
    put!(out, "idle         {}", duration(stats.idle_ns));
    out
}

/// The tasks that make up the critical path, in order. Those under 1% of it share one row.
pub fn critical_path_table(record: &Record) -> String {
    let path = record.critical_path();
    let span: u64 = path.iter().map(|task| task.run.wall_ns()).sum();
    let (long, short): (Vec<_>, Vec<_>) = path.into_iter().partition(|task| task.run.wall_ns() * 100 >= span);
    let row = |name, ns: u64| [name, millis(ns), format!("{:.1}%", 100.0 * ns as f64 / span.max(1) as f64)];
    let mut rows = vec![["critical path", "ms", "share"].map(String::from)];
    for task in long {
        let what = if matches!(task.place, Place::Segment(_)) { "serial" } else { task.label };
        let file = task.run.input.as_deref().and_then(|path| path.rsplit('/').next());
        let subject: String =
            file.into_iter().chain(task.run.subject.as_deref()).map(|text| format!(", {text}")).collect();
        rows.push(row(format!("{} ({what}{subject})", task.run.id), task.run.wall_ns()));
    }
    if !short.is_empty() {
        rows.push(row(
            counted(short.len() as u64, "shorter task"),
            short.iter().map(|task| task.run.wall_ns()).sum(),
        ));
    }
    aligned(&rows)
}

/// Two runs side by side, with actors matched by name.
pub fn diff(before: &Record, after: &Record) -> String {
    let (before, after) = (Stats::of(before), Stats::of(after));
    let head = ["phase (ms)", "wall", "→", "change", "cpu", "→", "change", "faults", "→"];
    let mut rows = vec![head.map(String::from)];
    let figures = |phase: &Phase| [phase.cost.wall_ns, phase.cost.cpu_ns, phase.cost.faults];
    let mut unmatched: Vec<_> = after.phases.iter().collect();
    for old in &before.phases {
        let new = unmatched.iter().position(|new| new.name == old.name).map(|at| unmatched.remove(at));
        rows.push(comparison(&old.name, Some(figures(old)), new.map(figures)));
    }
    rows.extend(unmatched.into_iter().map(|new| comparison(&new.name, None, Some(figures(new)))));
    let totals = |stats: &Stats| Some([stats.wall_ns, stats.cpu_ns, stats.faults]);
    rows.push(comparison("total", totals(&before), totals(&after)));
    aligned(&rows)
}

/// Each side is wall time, CPU time and faults.
fn comparison(name: &str, old: Option<[u64; 3]>, new: Option<[u64; 3]>) -> [String; 9] {
    let cells = |column: usize, show: fn(u64) -> String| {
        let (old, new) = (old.map(|figures| figures[column]), new.map(|figures| figures[column]));
        let change = match (old, new) {
            (Some(old @ 1..), Some(new)) => format!("{:+.1}%", 100.0 * (new as f64 / old as f64 - 1.0)),
            _ => "-".into(),
        };
        [old.map_or("-".into(), show), new.map_or("-".into(), show), change]
    };
    let ([a, b, c], [d, e, f], [g, h, _]) = (cells(0, millis), cells(1, millis), cells(2, |n| n.to_string()));
    [name.to_owned(), a, b, c, d, e, f, g, h]
}

fn millis(ns: u64) -> String {
    format!("{:.3}", ns as f64 / 1e6)
}

/// The first column is flush left and the others flush right.
fn aligned<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| width(column).min(120));
    let mut out = String::new();
    for row in rows {
        let mut line = format!("{:<1$}", printable(&row[0]), widths[0]);
        for (cell, width) in row.iter().zip(widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        put!(out, "{}", line.trim_end());
    }
    out
}
