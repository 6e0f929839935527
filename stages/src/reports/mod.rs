//! Reports: what a user can ask to be told about a link. Each is an actor that exists only on request.

mod dependencies;

use std::path::Path;

pub use dependencies::write_dependencies;

use crate::diagnostic::{Problem, Result};

fn save(path: &Path, text: &[u8]) -> Result<()> {
    Ok(std::fs::write(path, text).map_err(|cause| Problem::io("write", &cause).at(path))?)
}
