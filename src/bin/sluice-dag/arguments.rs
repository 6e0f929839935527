//! The command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, Command, value_parser};
use sluice_graphs::{Clock, Schedule};
use std::num::NonZeroUsize;
use std::path::PathBuf;

const FORMATS: &str = ".html, .svg, .dot, .graphml, .json, .trace or .stg";
const MOST_WORKERS: usize = 4096;

pub fn command() -> Command {
    let record = || file("record", "A record from `sluice --dump-dag=FILE.json`").required(true);
    let output = |help: String| file("output", help).short('o').long("output");

    let stats = Command::new("stats")
        .about("Print each phase's cost, and the work, span, parallelism and critical path")
        .arg(record())
        .arg(Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print JSON"));
    let simulate = Command::new("simulate")
        .about("Predict the time on other numbers of workers, under other policies")
        .args([record(), workers(), schedule(), clock()])
        .arg(file("plot", "Write a speed-up plot, as SVG").long("plot"))
        .arg(file("csv", "Write the predictions as CSV").long("csv"))
        .arg(output(format!("Write the predicted run, if there is only one, as {FORMATS}")));
    let render = Command::new("render").about("Write a record in another format").arg(record()).arg(
        output(format!("A file ending in {FORMATS}; may be repeated"))
            .required(true)
            .action(ArgAction::Append),
    );
    let export = Command::new("export")
        .about("Write the tasks in the Standard Task Graph format")
        .args([record(), output("Write here instead of to standard output".into())]);
    let diff = Command::new("diff")
        .about("Compare two records, phase by phase")
        .arg(record().value_name("BEFORE"))
        .arg(file("after", "The record to compare it with").value_name("AFTER").required(true));

    Command::new("sluice-dag")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Study the task graph of a link")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([stats, simulate, render, export, diff])
}

fn file(id: &'static str, help: impl Into<String>) -> Arg {
    Arg::new(id).value_name("FILE").value_parser(value_parser!(PathBuf)).help(help.into())
}

fn workers() -> Arg {
    let help = "Numbers of workers, and ranges of them: 8, or 1,2,4, or 1-64";
    Arg::new("workers")
        .long("workers")
        .value_name("LIST")
        .required(true)
        .value_parser(worker_counts)
        .help(help)
}

fn schedule() -> Arg {
    Arg::new("schedule")
        .long("schedule")
        .value_name("POLICY")
        .action(ArgAction::Append)
        .default_value("stealing")
        .value_parser(str::parse::<Schedule>)
        .help("stealing, fifo, critical-path[:FILE], random:SEED or replay:FILE; may be repeated")
}

fn clock() -> Arg {
    let clock = |name: String| if name == "cpu" { Clock::Cpu } else { Clock::Wall };
    Arg::new("clock")
        .long("clock")
        .value_name("CLOCK")
        .default_value("wall")
        .value_parser(PossibleValuesParser::new(["wall", "cpu"]).map(clock))
        .help("Which recorded time is a task's cost; cpu suits a record from a busy machine")
}

/// Returns the counts in rising order, each once.
fn worker_counts(list: &str) -> Result<Vec<NonZeroUsize>, String> {
    let count = |text: &str| {
        let count = text.parse().ok().filter(|count| (1..=MOST_WORKERS).contains(count));
        count.ok_or_else(|| format!("`{text}` is not a number from 1 to {MOST_WORKERS}"))
    };
    let mut counts = Vec::new();
    for item in list.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let range = count(first)?..=count(last)?;
        if range.is_empty() {
            return Err(format!("the range `{item}` is empty"));
        }
        counts.extend(range.filter_map(NonZeroUsize::new));
    }
    counts.sort_unstable();
    counts.dedup();
    Ok(counts)
}
