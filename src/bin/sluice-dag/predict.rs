//! The `simulate` subcommand: every schedule on every number of workers.

use crate::{Result, draw, write};
use clap::ArgMatches;
use sluice_graphs::render::{self, Curve};
use sluice_graphs::{Clock, Record, Schedule, Stats, simulate};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Writes the files that were asked for, and returns the table of predictions.
pub fn predict(record: &Record, arguments: &ArgMatches) -> Result<String> {
    let counts: &Vec<NonZeroUsize> = arguments.get_one("workers").expect("clap requires it");
    let schedules: Vec<&Schedule> = arguments.get_many("schedule").expect("it has a default").collect();
    let clock: Clock = *arguments.get_one("clock").expect("it has a default");
    let path = |id| arguments.get_one::<PathBuf>(id);

    if let Some(path) = path("output") {
        let (&[workers], &[schedule]) = (&counts[..], &schedules[..]) else {
            return Err("--output needs one number of workers and one schedule".into());
        };
        draw(&simulate(record, workers, schedule, clock), path)?;
    }

    // The bounds come from a simulated run too, so that they are measured by the same clock.
    let bounds = Stats::of(&simulate(record, NonZeroUsize::MIN, &Schedule::Stealing, clock));
    let curve = |schedule: &Schedule| Curve {
        name: schedule.to_string(),
        times: counts
            .iter()
            .map(|&count| (count.get(), simulate(record, count, schedule, clock).wall_ns))
            .collect(),
    };
    let curves: Vec<_> = schedules.into_iter().map(curve).collect();

    let mut table =
        format!("{:<24} {:>7} {:>11} {:>8} {:>7}\n", "schedule", "workers", "time (ms)", "speed-up", "bound");
    let mut csv = String::from("schedule,workers,time_ns,speed_up,bound\n");
    for Curve { name, times } in &curves {
        for &(workers, ns) in times {
            let speed_up = bounds.work_ns as f64 / ns.max(1) as f64;
            let bound =
                bounds.exclusive_bound.into_iter().fold(bounds.parallelism.min(workers as f64), f64::min);
            table +=
                &format!("{name:<24} {workers:>7} {:>11.3} {speed_up:>8.2} {bound:>7.2}\n", ns as f64 / 1e6);
            csv += &format!("{name},{workers},{ns},{speed_up:.4},{bound:.4}\n");
        }
    }
    if let Some(path) = path("csv") {
        write(path, &csv)?;
    }
    if let Some(path) = path("plot") {
        write(path, &render::speed_up_plot(&bounds, &curves))?;
    }
    Ok(table)
}
