//! Sluice, an ELF linker, as a library.
//!
//! [`link`] takes typed [`Options`], which [`cli::parse`] can make from ld's command line. It never
//! prints, forks or exits: everything it has to say is in the [`Linked`] that it returns.
//!
//! ```
//! use sluice::options::{Input, InputFlags};
//! use sluice::{Options, Settings, Severity};
//!
//! let mut options = Options::default();
//! options.inputs.push(Input::File("missing.o".into(), InputFlags::default()));
//!
//! let linked = sluice::link(&options, &Settings::default());
//! assert!(!linked.succeeded);
//! assert_eq!(linked.diagnostics[0].severity, Severity::Error);
//! ```

pub mod cli;

pub use sluice_graphs::{Record, Schedule, Settings};
pub use sluice_stages::options::{self, Options};
pub use sluice_stages::{Diagnostic, Linked, Place, Problem, Severity, Store};

/// Links, and frees everything that the link used.
pub fn link(options: &Options, settings: &Settings) -> Linked {
    link_in(&Store::default(), options, settings)
}

/// Like [`link`], but the mapped inputs and the memory of the link stay in `store`, so that the
/// caller chooses when to pay for freeing them.
pub fn link_in(store: &Store, options: &Options, settings: &Settings) -> Linked {
    sluice_stages::link(options, store, settings)
}
