//! Reports: what a user can ask to be told about a link. Each is an actor that exists only on request,
//! and whose result is its text for standard output, if it has any.

mod backward_references;
mod cautions;
mod dependencies;
mod extractions;
mod liveness;
mod map;
mod memory;
mod planted;
mod reproduce;
mod trace;

use std::path::Path;

pub use backward_references::warn_of_backward_references;
pub use cautions::{check_protections, warn_of_keywords};
pub use dependencies::write_dependencies;
pub use extractions::{explain_extractions, list_extractions};
pub use liveness::explain_liveness;
pub use map::write_map;
pub use memory::print_memory_usage;
pub use planted::show_planted_warnings;
pub use reproduce::write_reproduction;
pub use trace::{trace_files, trace_members, trace_symbols, warn_of_commons};

use crate::context::Link;
use crate::diagnostic::{Problem, Result};

/// Saves a report, unless its path is `-`, which stands for standard output.
fn deliver(link: &Link, path: &Path, text: String) -> Result<String> {
    if path.as_os_str() == "-" { Ok(text) } else { save(link, path, text.as_bytes()) }
}

/// A report that goes to a file has nothing for standard output.
pub fn save(link: &Link, path: &Path, text: &[u8]) -> Result<String> {
    path.metadata().map_or(Ok(()), |old| link.store.refuse_input(path, &old))?;
    link.store.outputs.write(path, text).map_err(|cause| Problem::io("write", &cause).at(path))?;
    Ok(String::new())
}
