//! The `sluice` command: everything that prints, exits or starts a process.

mod command;

use std::path::PathBuf;

fn main() {
    let mut arguments = std::env::args_os();
    let called_as = PathBuf::from(arguments.next().unwrap_or_default());
    command::report_panics();
    let succeeded = std::panic::catch_unwind(|| command::main(&called_as, arguments));
    command::exit(succeeded.unwrap_or(false))
}
