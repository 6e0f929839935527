//! GNU ld's command line, read into typed options.
//!
//! Every option is a row of one table. A link reads its arguments against a static index of that
//! table, because even a small clap command costs more than a small link can spare. clap is built
//! from the same rows when a person is waiting: for help, the man page, completions and suggestions.

mod definitions;
mod error;
mod index;
mod manual;
mod parse;
mod reproduce;
mod response_file;
mod table;
#[cfg(test)]
mod tests;
mod values;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub use clap_complete::Shell;
pub use error::UsageError;
pub use manual::{completions, help, man_page, reference};
use sluice_graphs::{Schedule, Settings};
use sluice_stages::options::Options;

/// Reads a command line, without the program's name. Each `@FILE` is replaced by that file's words.
///
/// ```
/// use sluice::cli::{Request, parse};
///
/// let Request::Link(link) = parse(["-shared", "-ofoo.so", "foo.o"])?.request else { panic!() };
/// assert_eq!(link.output, Some("foo.so".into()));
/// # Ok::<(), sluice::cli::Rejected>(())
/// ```
pub fn parse(arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<Invocation, Rejected> {
    parse::read(arguments.into_iter().map(Into::into))
}

/// A command line that makes sense.
#[derive(Debug)]
pub struct Invocation {
    pub request: Request,
    pub driver: DriverOptions,
}

/// A command line that does not, with the options read before the mistake: they say how to report it.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Rejected {
    pub error: UsageError,
    pub driver: Box<DriverOptions>,
}

#[derive(Debug)]
pub enum Request {
    Link(Box<Options>),
    /// `--run`: a program and its arguments.
    Run(OsString, Vec<OsString>),
    Version(Banner),
    Help,
    ManPage,
    Completions(Shell),
    /// `--print-ld-dir`.
    LdDir,
    /// The answer to a query such as `--print-sysroot`.
    Line(OsString),
}

/// What the command does around a link. Nothing here changes the output.
#[derive(Clone, Debug, Default)]
pub struct DriverOptions {
    /// What to print before linking.
    pub banner: Option<Banner>,
    /// The script that `--verbose` prints after it.
    pub default_script: Option<String>,
    /// One for each processor if absent.
    pub threads: Option<NonZeroUsize>,
    pub schedule: Schedule,
    pub dump_dag: Option<PathBuf>,
    /// Whether the path in `dump_dag` is our choice, which the user has to be told.
    pub print_dag_path: bool,
    pub time_trace: Option<PathBuf>,
    pub stats: bool,
    pub no_fork: bool,
    pub no_warnings: bool,
    pub color: Color,
    pub format: DiagnosticsFormat,
}

impl DriverOptions {
    /// How the link is to be run.
    pub fn settings(&self) -> Settings {
        Settings {
            workers: self.threads.map(NonZeroUsize::get),
            schedule: self.schedule.clone(),
            record: self.dump_dag.is_some() || self.time_trace.is_some() || self.stats,
            tokens: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Banner {
    Version,
    WithEmulations,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagnosticsFormat {
    #[default]
    Text,
    Json,
}
