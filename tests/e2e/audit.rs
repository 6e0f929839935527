//! The `ld` that cases run: it calls the linker under test, then checks what holds for every link.
//!
//! Findings go to `audit.log`, so that a case that expects a link to fail cannot hide them.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use crate::linker::Linker;
use crate::signature;

const THREAD_COUNTS: [u64; 4] = [1, 2, 7, 32];

pub fn stand_in_for_ld() -> ExitCode {
    let mut link = Link {
        linker: Linker::from_environment(),
        arguments: env::args_os().skip(1).collect(),
        folder: env::var_os("SLUICE_TEST_FOLDER").expect("the harness names the case's folder").into(),
    };
    link.arguments.extend(crate::default_script::arguments_for(&link.arguments, &link.folder));
    link.log("links.log", &format!("{:?}", link.command(&link.linker.program)));
    let result = link.command(&link.linker.program).output().expect("the linker starts");
    if link.linker.is_sluice() {
        for finding in link.audit(&result) {
            link.log("audit.log", &format!("Linking {}: {finding}", link.output().display()));
        }
    }
    io::stdout().write_all(&result.stdout).unwrap();
    io::stderr().write_all(&result.stderr).unwrap();
    ExitCode::from(result.status.code().map_or(u8::MAX, |code| code as u8))
}

struct Link {
    linker: Linker,
    arguments: Vec<OsString>,
    folder: PathBuf,
}

impl Link {
    fn audit(&self, result: &Output) -> Vec<String> {
        if !matches!(result.status.code(), Some(0 | 1)) {
            return vec![format!("the linker ended with {}.", result.status)];
        }
        let audits = env::var("SLUICE_TEST_AUDITS").unwrap_or_else(|_| "repeat,lint".into());
        let bytes = self.output_bytes(result);
        let mut findings = Vec::new();
        if bytes.as_deref().is_some_and(signature::is_unsigned_output) {
            findings.push("`.comment` does not name Sluice.".into());
        }
        // In this order, because the reference link overwrites maps and other side files.
        if audits.contains("lint") && bytes.as_ref().is_some_and(|bytes| bytes.starts_with(b"\x7fELF")) {
            findings.extend(self.lint());
        }
        if audits.contains("repeat") {
            findings.extend(self.repeat(result, bytes.as_deref()));
        }
        findings
    }

    /// Neither the output nor the messages may depend on the thread count or the order of tasks.
    fn repeat(&self, first: &Output, first_bytes: Option<&[u8]>) -> Option<String> {
        let mut hasher = DefaultHasher::new();
        (first_bytes, &first.stderr).hash(&mut hasher);
        let seed = hasher.finish() % 1_000_000;
        let threads = THREAD_COUNTS[seed as usize % THREAD_COUNTS.len()];
        let options = [format!("--threads={threads}"), format!("--schedule=random:{seed}")];
        let second =
            Command::new(&self.linker.program).args(&options).args(&self.arguments).output().unwrap();
        let options = options.join(" ");
        if second != *first {
            let messages = String::from_utf8_lossy(&second.stderr);
            Some(format!("with {options} the result is another: {}\n{messages}", second.status))
        } else if self.output_bytes(&second).as_deref() != first_bytes {
            Some(format!("with {options} the output has other bytes."))
        } else {
            None
        }
    }

    /// `eu-elflint` may complain only of what it also finds in GNU ld's output for the same command.
    /// lld is the reference for a command that GNU ld refuses.
    fn lint(&self) -> Vec<String> {
        let mut ours = complaints(&self.output());
        let is_partial = self.arguments.iter().any(|argument| argument == "-r");
        // The file header lies before every section, and the relocations of dead code in an object have no type.
        ours.retain(|line| {
            !line.ends_with("(__ehdr_start): st_value out of bounds")
                && !(is_partial && line.ends_with("relocation type invalid for the file type"))
        });
        if !ours.is_empty() {
            let reference = self.folder.join(format!("reference-{}", std::process::id()));
            let links = |program: &&str| {
                self.command(program).arg("-o").arg(&reference).output().unwrap().status.success()
            };
            if ["ld.bfd", "ld.lld"].iter().any(links) {
                let theirs: BTreeSet<_> = complaints(&reference).iter().map(|line| gist(line)).collect();
                ours.retain(|line| !theirs.contains(&gist(line)));
            }
        }
        ours.iter().take(10).map(|line| format!("eu-elflint: {line}")).collect()
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.args(&self.arguments);
        command
    }

    /// The operand of the last `-o`. Other spellings are left to the check at the end of the case.
    fn output(&self) -> PathBuf {
        let named = self.arguments.windows(2).rfind(|pair| pair[0].as_bytes() == b"-o");
        named.map_or("a.out".into(), |pair| pair[1].clone().into())
    }

    fn output_bytes(&self, result: &Output) -> Option<Vec<u8>> {
        let output = self.output();
        (result.status.success() && output.is_file()).then(|| fs::read(output).unwrap())
    }

    fn log(&self, name: &str, line: &str) {
        let mut log = File::options().create(true).append(true).open(self.folder.join(name)).unwrap();
        log.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

fn complaints(file: &Path) -> Vec<String> {
    let result = Command::new("eu-elflint").args(["--gnu-ld", "--quiet"]).arg(file).output().unwrap();
    String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).lines().map(String::from).collect()
}

/// A complaint without its indexes and addresses, which differ from one layout to another.
fn gist(complaint: &str) -> String {
    // GNU ld keeps the relocations of TLS descriptors with those of the PLT.
    let complaint = complaint.replace(".plt'", ".dyn'");
    let words = complaint.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit())).collect::<Vec<_>>().join(" ")
}
