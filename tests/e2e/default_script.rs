//! `SLUICE_TEST_SCRIPT=gnu`: every link that has no layout of its own gets the script that GNU ld would use for it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The options by which GNU ld chooses among its scripts, and those that take the next argument.
const CHOOSING: [&str; 7] = ["-shared", "-pie", "-no-pie", "-r", "-N", "-n", "-static"];
const WITH_OPERAND: [&str; 2] = ["-m", "-z"];

pub fn is_asked() -> bool {
    env::var_os("SLUICE_TEST_SCRIPT").is_some_and(|name| name == "gnu")
}

/// The arguments to add to a command line.
pub fn arguments_for(arguments: &[OsString], folder: &Path) -> Vec<OsString> {
    let starts = |argument: &OsString, prefix: &str| argument.as_bytes().starts_with(prefix.as_bytes());
    let has_script = arguments.iter().any(|it| it == "-T" || starts(it, "--script") || it == "--verbose");
    if !is_asked() || has_script || arguments.len() < 2 {
        return Vec::new();
    }
    let is_choosing = |&(index, argument): &(usize, &OsString)| {
        let is_in = |list: &[&str], argument: &OsString| list.iter().any(|known| argument == known);
        is_in(&CHOOSING, argument)
            || starts(argument, "-z")
            || is_in(&WITH_OPERAND, argument)
            || index.checked_sub(1).is_some_and(|previous| is_in(&WITH_OPERAND, &arguments[previous]))
    };
    let choosing = arguments.iter().enumerate().filter(is_choosing).map(|(_, argument)| argument);
    let printed =
        Command::new("ld.bfd").args(choosing).arg("--verbose").output().expect("GNU ld starts").stdout;
    let printed = String::from_utf8_lossy(&printed);
    let Some(script) = printed.split(&"=".repeat(50)).nth(1) else { return Vec::new() };
    let path = folder.join(format!("default-{}.ld", std::process::id()));
    fs::write(&path, script).expect("the case's folder is writable");
    vec!["-T".into(), path.into()]
}
