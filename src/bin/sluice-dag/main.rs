//! `sluice-dag`: tools for the records that `sluice --dump-dag=FILE.json` writes.

mod arguments;
mod predict;

use clap::ArgMatches;
use sluice_graphs::{Record, Stats, render};
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let matches = arguments::command().get_matches();
    let (name, arguments) = matches.subcommand().expect("clap requires a subcommand");
    match run(name, arguments).and_then(|text| print(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("sluice-dag: error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Runs a subcommand and returns what it has to print.
fn run(name: &str, arguments: &ArgMatches) -> Result<String> {
    let path = |id| arguments.get_one::<PathBuf>(id);
    let load = |id| Record::load(path(id).expect("clap requires a record"));
    let record = load("record")?;
    Ok(match name {
        "stats" if arguments.get_flag("json") => serde_json::to_string_pretty(&Stats::of(&record))? + "\n",
        "stats" => render::table(&record) + "\n" + &render::critical_path_table(&record),
        "simulate" => predict::predict(&record, arguments)?,
        "render" => {
            arguments
                .get_many::<PathBuf>("output")
                .into_iter()
                .flatten()
                .try_for_each(|path| draw(&record, path))?;
            String::new()
        }
        "export" => match path("output") {
            Some(path) => write(path, &render::stg(&record)).map(|()| String::new())?,
            None => render::stg(&record),
        },
        "diff" => render::diff(&record, &load("after")?),
        _ => unreachable!("clap knows no other subcommand"),
    })
}

/// Writes a record in the format that the path's extension names.
fn draw(record: &Record, path: &Path) -> Result<()> {
    render::write_file(record, path).map_err(|error| cannot_write(path, &error))
}

fn write(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Box<dyn Error> {
    format!("cannot write {}: {error}", path.display()).into()
}

/// A reader that has seen enough, like `head`, is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
