//! Reports: what a user can ask to be told about a link. Each is an actor that exists only on request,
//! and whose result is its text for standard output, if it has any.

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
pub use extractions::list_extractions;
use import_library::write_import_library;
use liveness::explain_liveness;
use map::write_map;
use memory::print_memory_usage;
pub use planted::show_planted_warnings;
pub use reproduce::write_reproduction;
use trace::{trace_files, trace_members, trace_symbols, warn_of_commons};
pub use wiring::Reports;

use crate::context::Link;
use crate::diagnostic::{Problem, Result};

/// Saves a report, unless its path is `-`, which stands for standard output.
fn deliver(link: &Link, path: &Path, text: String) -> Result<String> {
    if path.as_os_str() == "-" { Ok(text) } else { save(link, path, text.as_bytes()) }
}

/// A report that goes to a file has nothing for standard output.
pub fn save(link: &Link, path: &Path, text: &[u8]) -> Result<String> {
    save_parts(link, path, &[text])
}

fn save_parts(link: &Link, path: &Path, parts: &[impl AsRef<[u8]>]) -> Result<String> {
    path.metadata().map_or(Ok(()), |old| link.store.refuse_input(path, &old))?;
    let parts = parts.iter().map(AsRef::as_ref);
    link.store.outputs.write_parts(path, parts).map_err(|cause| Problem::io("write", &cause).at(path))?;
    Ok(String::new())
}
