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
//! let linked = sluice::link(job.with_input("greeting", "hello").in_memory().recorded());
//!
//! assert!(linked.succeeded, "{:?}", linked.diagnostics);
//! assert!(linked.outputs[Path::new("greeting.so")].starts_with(b"\x7fELF"));
//! assert!(linked.record.unwrap().actors.iter().any(|actor| actor.name == "resolve"));
//! # Ok::<(), sluice::cli::Rejected>(())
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
//! ```
//!
//! # Limits
//!
//! - A compiler's LTO plugin runs in the calling process, where it may print, start programs and exit. It reads
//!   its inputs from disk, and can serve only one link in each process.
//! - Large inputs are mapped. If another program truncates one during the link, the process gets `SIGBUS`.

pub mod cli;
mod job;

pub use job::Job;
pub use sluice_graphs::{Record, Schedule, Settings};
use sluice_stages::Store;
pub use sluice_stages::options::{self, Options};
pub use sluice_stages::{Bytes, Diagnostic, Files, Linked, Place, Problem, Severity};

/// Links. After a large link, a thread frees the memory while the caller goes on.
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
