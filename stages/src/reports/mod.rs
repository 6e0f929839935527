//! Reports: what a user can ask to be told about a link. Each is an actor whose result is its text for
//! standard output, if it has any. All but the planted warnings exist only on request.

mod backward_references;
mod cautions;
mod collection;
mod cross_references;
mod dependencies;
mod extractions;
mod import_library;
mod liveness;
mod map;
mod memory;
mod planted;
mod reproduce;
mod trace;
mod wiring;

use std::path::Path;

pub use backward_references::list_backward_references;
use backward_references::warn_of_backward_references;
use cautions::{check_protections, warn_of_keywords};
use collection::write_collection_statistics;
use dependencies::write_dependencies;
use extractions::explain_extractions;
use import_library::write_import_library;
use liveness::explain_liveness;
use map::write_map;
use memory::print_memory_usage;
use planted::show_planted_warnings;
pub use reproduce::write_reproduction;
use trace::{trace_files, trace_members, trace_symbols, warn_of_commons};
pub use wiring::Reports;

use crate::context::Link;
use crate::diagnostic::Result;

/// Saves a report, unless its path is `-`, which stands for standard output.
fn deliver(link: &Link, path: &Path, text: String) -> Result<String> {
    if path.as_os_str() == "-" { Ok(text) } else { save(link, path, &[text]) }
}

/// A report that goes to a file has nothing for standard output.
fn save(link: &Link, path: &Path, parts: &[impl AsRef<[u8]>]) -> Result<String> {
    link.store.save_report(path, parts).map(|()| String::new())
}
