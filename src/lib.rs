//! Sluice, an ELF linker, as a library.
//!
//! [`link`] takes typed [`Options`], or a [`Job`] made from ld's command line. It never prints, forks or exits:
//! everything that it has to say is in the [`Linked`] that it returns. Any number of links can run at once.
//!
//! This turns a few bytes into a shared library, without touching the disk:
//!
//! ```
//! use sluice::Job;
//! use std::path::Path;
//!
//! let job = Job::from_args(["-shared", "-b", "binary", "greeting", "-o", "greeting.so"])?;
//! let linked = sluice::link(job.with_input("greeting", "hello").in_memory()).into_result()?;
//!
//! assert!(linked.outputs[Path::new("greeting.so")].starts_with(b"\x7fELF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Diagnostics are values:
//!
//! ```
//! use sluice::options::{Input, InputFlags};
//! use sluice::{Options, Problem};
//!
//! let mut options = Options::default();
//! options.inputs.push(Input::Library("missing".into(), InputFlags::default()));
//!
//! let linked = sluice::link(options);
//! assert!(!linked.succeeded);
//! assert_eq!(linked.diagnostics[0].problem, Problem::NotFound("-lmissing".into()));
//! assert!(linked.diagnostics[0].to_string().starts_with("cannot find -lmissing"));
//! ```
//!
//! # Limits
//!
//! The library installs no signal handler, allocator or panic hook, since those are the program's to choose. So:
//!
//! - Large inputs are mapped. If another program truncates one during the link, the process gets `SIGBUS`.
//! - If the link's own arrays cannot be had, it fails with [`Problem::OutOfMemory`]. If the heap runs out, the
//!   process aborts.
//! - A bug in a phase fails the link with [`Problem::Internal`], after the panic hook has seen it.
//! - A compiler's LTO plugin runs in the calling process, where it may print, start programs and exit. It serves
//!   only one link in each process, and only inputs on disk. Anything else is [`Problem::Unsupported`].

pub mod cli;
mod job;

pub use job::Job;
/// The task graph's engine, with what draws, measures and simulates a [`Record`].
pub use sluice_graphs as graphs;
pub use sluice_graphs::{Record, Schedule, Settings};
use sluice_stages::Store;
pub use sluice_stages::options::{self, Options};
pub use sluice_stages::{Bytes, Diagnostic, Files, Linked, Place, Problem, Severity};

/// Links, on the calling thread and on as many more as the work and the [`Settings`] call for.
///
/// A failed link leaves any previous output as it was. After a large link, a thread frees the memory while the
/// caller goes on.
pub fn link(job: impl Into<Job>) -> Linked {
    let Job { options, settings, files } = job.into();
    let store = Store::new(files);
    let linked = sluice_stages::link(&options, &store, &settings);
    if store.is_slow_to_drop() {
        // Without a thread, the store is dropped here.
        let _ = std::thread::Builder::new().spawn(move || drop(store));
    }
    linked
}

/// The manual's examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod manual {}
