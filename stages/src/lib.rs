//! The file formats and the phases of the Sluice linker. `pipeline.rs` shows the whole link on one screen.

pub mod demangle;
pub mod options;
pub mod script;

// What the phases are built from.
mod batches;
mod context;
mod diagnostic;
mod elf;
mod ids;
mod relocate;
mod relocation;
mod storage;
mod target;

// The phases, in the order that data flows through them.
mod open;

mod lists;
mod load;

mod resolve;

mod classify;

mod bind;

mod unwind;

mod mark;

mod fold;
mod gather;
mod merge;
mod order;
mod synthetic;

mod layout;

mod locate;
mod shrink;
mod thunks;

mod debug;
mod write;

mod commit;

mod hints;
mod lto;
mod reports;

mod pipeline;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use context::Link;
pub use diagnostic::{Diagnostic, Place, Problem, Severity};
pub use lto::is_in_plugin;
use lto::{Judgement, Pass};
use options::Options;
use sluice_graphs::{Cause, Record, Settings};
pub use storage::{Bytes, Files, Store};

/// What a link has to report.
#[derive(Debug, Default)]
#[must_use = "the link may have failed"]
pub struct Linked {
    /// Notes and warnings, then errors. The same under every schedule.
    pub diagnostics: Vec<Diagnostic>,
    /// What options such as `--trace` and `-M` have for standard output.
    pub listing: String,
    /// Whether none of the diagnostics is an error.
    pub succeeded: bool,
    /// The output and the reports by path, if they were to stay in memory and the link succeeded.
    pub outputs: BTreeMap<PathBuf, Vec<u8>>,
    /// The task graph as it ran, if the settings asked for it.
    pub record: Option<Record>,
}

impl Linked {
    /// For `?`: the first error if the link failed.
    #[expect(clippy::result_large_err, reason = "a link returns only once")]
    pub fn into_result(self) -> Result<Self, Diagnostic> {
        match self.diagnostics.iter().find(|found| found.severity == Severity::Error) {
            Some(error) => Err(error.clone()),
            None => Ok(self),
        }
    }
}

/// Links. The inputs and the working memory stay in `store` until the caller drops it.
pub fn link(options: &Options, store: &Store, settings: &Settings) -> Linked {
    store.prepare(options);
    let partial = options.is_partial().then(|| options.for_partial_link());
    let options = partial.as_ref().unwrap_or(options);
    let mut linked = match &options.lto.plugin {
        Some(plugin) if options.lto.is_eager => lto::link(plugin, options, store, settings),
        _ => link_ordinarily(options, store, settings),
    };
    if let Some(Err(errors)) =
        options.report.reproduction.as_ref().map(|asked| reports::write_reproduction(asked, store))
    {
        linked.diagnostics.extend(errors.0);
        linked.succeeded = false;
    }
    Linked { outputs: if linked.succeeded { store.outputs.take() } else { BTreeMap::new() }, ..linked }
}

fn link_ordinarily(options: &Options, store: &Store, settings: &Settings) -> Linked {
    let mut options = Cow::Borrowed(options);
    loop {
        let (linked, _) = run_pass(&options, store, settings, Pass::Only);
        let amended = classify::with_requested_libraries(&options, &linked.diagnostics)
            .or_else(|| script::with_room_below_text(&options, &linked.diagnostics));
        match amended {
            Some(more) => options = Cow::Owned(more),
            None => return lto::take_over(&options, store, settings, linked),
        }
    }
}

fn run_pass(
    options: &Options,
    store: &Store,
    settings: &Settings,
    pass: Pass,
) -> (Linked, Option<Judgement>) {
    // Whenever GNU ld accepts a link, we take the same archive members. Whether it would accept depends on
    // which references are live, so an archive may satisfy a later reference only after the link has failed.
    let link = Link { options, store, pass, reach_back: false, should_reach_back: AtomicBool::new(false) };
    let first = attempt(&link, settings);
    if first.0.succeeded || !link.should_reach_back.load(Relaxed) {
        return first;
    }
    attempt(&Link { reach_back: true, ..link }, settings)
}

fn attempt(link: &Link, settings: &Settings) -> (Linked, Option<Judgement>) {
    let pipeline::Ran { outcome, remarks: mut diagnostics, listing, judgement } =
        pipeline::run(link, settings);
    // Each kind of remark comes from one phase, which sends them in input order.
    diagnostics.sort_by_key(|remark| (remark.severity, remark.problem.code()));

    let succeeded = outcome.failures.is_empty();
    let mut errors: Vec<Diagnostic> = Vec::new();
    for failure in outcome.failures {
        let internal = |message| Problem::Internal { phase: failure.actor, message }.into();
        match failure.cause {
            Cause::Error(more) => errors.extend(more.0),
            Cause::Panic(message) if message == storage::OUT_OF_MEMORY => {
                errors.push(Problem::OutOfMemory.into())
            }
            Cause::Panic(message) => errors.push(internal(message)),
            Cause::Cycle(names) => errors.push(internal(format!("a cycle through {}", names.join(", ")))),
        }
    }
    errors.dedup();
    let limit = link.options.report.error_limit();
    if let Some(hidden @ 1..) = errors.len().checked_sub(limit) {
        errors.splice(limit.., [Problem::MoreErrors(hidden).into()]);
    }
    diagnostics.extend(errors);
    (Linked { diagnostics, listing, succeeded, outputs: BTreeMap::new(), record: outcome.record }, judgement)
}
