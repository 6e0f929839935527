//! What the fuzz targets share. See `docs/reliability.md`.
//!
//! An input is a whole link from the end-to-end cases: a command line and the files that it names. A damaged
//! library then still meets the objects that use it. The targets differ in which of those files they damage.

mod bundle;
mod damage;
mod memory;
mod options;
mod process;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

pub use bundle::Bundle;
pub use damage::{Aim, mutate};
pub use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
pub use process::{attempt, prepare};
use sluice::options::BuildId;
use sluice::{Job, Linked, Problem, Severity};

/// Defines a target that damages what `$aim` stands for, and hands the result to `$check`.
#[macro_export]
macro_rules! target {
    ($aim:expr, $check:expr) => {
        $crate::fuzz_target!(init: $crate::prepare(), |data: &[u8]| -> $crate::Corpus {
            let bundle = $crate::Bundle::decode(data).filter(|bundle| $aim.is_in(bundle));
            $crate::attempt(data, || $check(&bundle?).map(drop))
        });
        $crate::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
            $crate::mutate($aim, data, size, room, seed)
        });
    };
}

/// Links in memory. Whatever the inputs, the link ends without a panic, and fails only with a message.
pub fn link(bundle: &Bundle) -> Option<Linked> {
    job(bundle).map(run)
}

/// Also links under another schedule, which must change nothing.
pub fn link_twice(bundle: &Bundle) -> Option<()> {
    let mut job = job(bundle)?;
    let first = run(job.clone());
    let is_repeatable = job.options.build_id != Some(BuildId::Random);
    job.settings.schedule = format!("random:{}", bundle.arguments.len()).parse().unwrap();
    let second = run(job);
    if is_repeatable && ![&first, &second].into_iter().any(lacked_memory) {
        assert_eq!((first.diagnostics, first.listing), (second.diagnostics, second.listing));
        assert!(first.outputs == second.outputs, "the schedule has changed the output");
    }
    Some(())
}

/// Reads the command line, with its response files on disk in the process's own folder.
pub fn read_command_line(bundle: &Bundle) -> Option<()> {
    let files: Vec<_> = bundle.files.iter().filter(|file| bundle.is_response_file(file)).collect();
    let texts = files.iter().flat_map(|file| [&file.name, &file.bytes]).chain([&bundle.arguments]);
    texts.map(Vec::as_slice).all(process::stays_inside).then_some(())?;
    files.iter().for_each(|file| _ = fs::write(file.path(), &file.bytes));
    if let Err(rejected) = sluice::cli::parse(bundle.words().map(OsStr::from_bytes)) {
        assert!(!rejected.to_string().is_empty());
    }
    files.iter().for_each(|file| _ = fs::remove_file(file.path()));
    Some(())
}

fn job(bundle: &Bundle) -> Option<Job> {
    process::stays_inside(&bundle.arguments).then_some(())?;
    let mut job = Job::from_args(bundle.words().map(OsStr::from_bytes)).ok()?.only_these_inputs().in_memory();
    for file in &bundle.files {
        job = job.with_input(file.path(), file.bytes.clone());
    }
    job.options.lto.plugin = None;
    job.settings.workers = Some(1);
    Some(job)
}

fn run(job: Job) -> Linked {
    // Not `sluice::link`, which may leave memory for a thread to free while the next link needs it.
    let linked = sluice_stages::link(&job.options, &sluice_stages::Store::new(job.files), &job.settings);
    let has_error = linked.diagnostics.iter().any(|said| said.severity == Severity::Error);
    assert_eq!(linked.succeeded, !has_error, "{:?}", linked.diagnostics);
    let is_internal = |said: &sluice::Diagnostic| matches!(said.problem, Problem::Internal { .. });
    assert!(!linked.diagnostics.iter().any(is_internal), "{:?}", linked.diagnostics);
    linked
}

fn lacked_memory(linked: &Linked) -> bool {
    linked.diagnostics.iter().any(|said| matches!(said.problem, Problem::OutOfMemory | Problem::Io { .. }))
}
