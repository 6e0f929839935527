//! `--run`: becomes a command, in an environment that makes its compilers link with Sluice.
//!
//! Nothing is preloaded, and `RUSTFLAGS`, `LDFLAGS` and cargo's configuration stay as the user set
//! them, so a build does not start over because it is run this way.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{Failure, ld_dir};

/// What `execvp` searches if `PATH` is not set.
const DEFAULT_PATH: &str = "/bin:/usr/bin";

/// Returns only if the command could not be started.
pub(super) fn run(program: OsString, arguments: Vec<OsString>) -> Failure {
    let folder = match ld_dir::ensure() {
        Ok(folder) => folder,
        Err(failure) => return failure,
    };
    if !ld_dir::is_listable(&folder) {
        return Failure::UnlistablePath(folder);
    }
    let forced = folder.join(ld_dir::FORCED);
    let folder = folder.as_os_str();
    let inherited = |variable| std::env::var_os(variable).filter(|value| !value.is_empty());
    let path = inherited("PATH").unwrap_or_else(|| DEFAULT_PATH.into());

    let cause = Command::new(&program)
        .args(arguments)
        // For makefiles and scripts that call `ld` themselves.
        .env("PATH", in_front(&[folder], Some(path)))
        // gcc finds `real-ld` here, whatever `-fuse-ld` says, and so does the gcc that rustc calls.
        .env("COMPILER_PATH", in_front(&[forced.as_os_str(), folder], inherited("COMPILER_PATH")))
        .env("CCC_OVERRIDE_OPTIONS", clang_edits(folder, inherited("CCC_OVERRIDE_OPTIONS")))
        .exec();
    Failure::Run { program, cause }
}

fn in_front(folders: &[&OsStr], list: Option<OsString>) -> OsString {
    [folders, list.as_deref().as_slice()].concat().join(OsStr::new(":"))
}

/// clang searches `-B` folders before `COMPILER_PATH`, and rustc gives it one that holds lld. But
/// clang also edits its own arguments as this variable says: `#` keeps it quiet, `^` inserts at the
/// front. Unlike `--ld-path`, `-B` draws no warning from a clang that only compiles.
fn clang_edits(folder: &OsStr, inherited: Option<OsString>) -> OsString {
    let mut edits = inherited.unwrap_or_else(|| "#".into());
    edits.push(" ^-B");
    edits.push(folder);
    edits
}
