//! Runs one variant in a folder of its own, and explains a failure.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

use crate::case::Variant;
use crate::linker::Linker;
use crate::signature;

/// Seconds after which a case counts as hung.
const TIME_LIMIT: &str = "240";
/// The exit status of `timeout` when the limit is reached.
const TIMED_OUT: i32 = 124;
/// All that a case sees of the caller's environment, beside `SLUICE_*`.
const INHERITED: [&str; 6] = ["PATH", "HOME", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "TMPDIR"];

/// The folder is removed after a pass and kept after a failure.
pub fn run(variant: &Variant, prelude: &Path, linker: &Linker) -> Result<(), String> {
    let name = variant.name().replace(|c: char| !c.is_ascii_alphanumeric() && c != '/', "-");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("e2e").join(&linker.name).join(name);
    let problems = find_problems(variant, prelude, linker, &folder).map_err(|error| error.to_string())?;
    if problems.is_empty() {
        return fs::remove_dir_all(&folder).map_err(|error| error.to_string());
    }
    Err(format!(
        "{}{}\nThe files are in {}/work, and the linker's command lines in links.log beside it.",
        read_text(&folder.join("output.log")),
        problems.join("\n"),
        folder.display()
    ))
}

fn find_problems(
    variant: &Variant,
    prelude: &Path,
    linker: &Linker,
    folder: &Path,
) -> io::Result<Vec<String>> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let (work, bin) = (folder.join("work"), folder.join("bin"));
    fs::create_dir_all(&work)?;
    fs::create_dir(&bin)?;
    symlink(env::current_exe()?, bin.join("ld"))?;

    let log = File::create(folder.join("output.log"))?;
    let inherited = env::vars_os().filter(|(name, _)| {
        name.to_str().is_some_and(|name| INHERITED.contains(&name) || name.starts_with("SLUICE_"))
    });
    let status = Command::new("timeout")
        .args(["--kill-after=5", TIME_LIMIT, "bash"])
        .args([prelude, &variant.script])
        .current_dir(&work)
        .env_clear()
        .envs(inherited)
        .envs(variant.settings.iter().cloned())
        .envs(variant.target.environment())
        .env("LC_ALL", "C")
        .env("SLUICE_TEST_LINKER", &linker.name)
        .env("SLUICE_TEST_BINARY", &linker.program)
        .env("SLUICE_TEST_FOLDER", folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log)
        .status()?;

    let mut problems: Vec<_> = read_text(&folder.join("audit.log")).lines().map(String::from).collect();
    match status.code() {
        Some(0) => {}
        Some(TIMED_OUT) => problems.push(format!("The case did not end within {TIME_LIMIT} seconds.")),
        _ => problems.push(format!("The case ended with {status}.")),
    }
    if linker.is_sluice() {
        let unsigned = signature::unsigned_outputs(&work)?;
        problems.extend(unsigned.iter().map(|path| format!("Sluice did not link {}.", path.display())));
    }
    Ok(problems)
}

/// A log that was never written is empty.
fn read_text(log: &Path) -> String {
    String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned()
}
