//! Carries out a command line.

mod exit;
mod last_words;
mod ld_dir;
mod link;
mod log;
mod report;
mod run;
mod version;

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub use exit::exit;
use report::Reporter;
pub use report::report_panics;
use sluice::cli::{self, Invocation, Request};

/// Returns whether the command succeeded. It has reported any failure.
pub fn main(called_as: &Path, arguments: impl Iterator<Item = OsString>) -> bool {
    let Invocation { request, driver } = match cli::parse(arguments) {
        Ok(invocation) => invocation,
        Err(rejected) => {
            Reporter::new(&rejected.driver).usage_error(&rejected.error);
            return false;
        }
    };
    let name = called_as.file_name().unwrap_or_default().to_string_lossy();
    let introduction =
        |banner| version::text(&name, banner) + &version::script(driver.default_script.as_deref());
    let outcome = match request {
        Request::Link(options) => {
            let banner = driver.banner.map(introduction).unwrap_or_default();
            print(banner.as_bytes()).map(|()| link::link(&options, driver.clone()))
        }
        Request::Run(program, arguments) => Err(run::run(program, arguments)),
        Request::Version(banner) => print(introduction(banner).as_bytes()),
        Request::Help => print(cli::help(&name).as_bytes()),
        Request::ManPage => print(&cli::man_page()),
        Request::Completions(shell) => print(&cli::completions(shell)),
        Request::Line(text) if text.is_empty() => Ok(()),
        Request::Line(text) => print(&[text.as_bytes(), b"\n"].concat()),
        Request::LdDir => {
            ld_dir::ensure().and_then(|folder| print(&[folder.as_os_str().as_bytes(), b"\n"].concat()))
        }
    };
    outcome.map_err(|failure| Reporter::new(&driver).failure(&failure)).is_ok()
}

/// What can go wrong outside the link itself.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("cannot write to standard output: {0}")]
    Print(io::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot find the path of this program: {0}")]
    OwnPath(io::Error),
    #[error("cannot make the ld folder in {}: {cause}", path.display())]
    LdDir { path: PathBuf, cause: io::Error },
    #[error("--run cannot use {}, as it has a space or a colon; set XDG_CACHE_HOME to a path without", .0.display())]
    UnlistablePath(PathBuf),
    #[error("cannot run {}: {cause}", program.display())]
    Run { program: OsString, cause: io::Error },
    #[error("SLUICE_LOG: {0}")]
    LogFilter(tracing_subscriber::filter::ParseError),
}

fn print(text: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text).and_then(|()| out.flush()) {
        // The reader has what it wanted: `ld --help | grep -q ...`.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Failure::Print),
    }
}
