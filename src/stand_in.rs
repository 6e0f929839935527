//! Stands in for `sluice_stages::link` and its types. To connect the real ones, delete this file and
//! change `use stand_in as stages` in `lib.rs` to `use sluice_stages as stages`.
#![allow(missing_docs)]
use sluice_graphs::{Record, Settings};
use sluice_stages::options::Options;
#[derive(Default)]
pub struct Store(());
impl Store {
    pub fn teardown_bytes(&self) -> u64 {
        0
    }
    pub fn replaced_output(&self) -> Option<std::os::fd::BorrowedFd<'_>> {
        None
    }
}
pub struct Linked {
    pub diagnostics: Vec<Diagnostic>,
    pub succeeded: bool,
    pub record: Option<Record>,
}
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Option<Place>,
    pub problem: Problem,
    pub notes: Vec<String>,
}
#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Note,
    Warning,
    Error,
}
#[derive(Debug, thiserror::Error)]
#[error("{file:?}")]
pub struct Place {
    pub file: std::path::PathBuf,
    pub member: Option<String>,
    pub section: Option<String>,
    pub offset: Option<u64>,
    pub position: Option<(usize, usize)>,
}
#[derive(Debug, thiserror::Error)]
#[error("the phases are not connected")]
pub struct Problem;
impl Problem {
    pub fn code(&self) -> &'static str {
        "unconnected"
    }
}
pub fn link(_: &Options, _: &Store, _: &Settings) -> Linked {
    let diagnostics =
        vec![Diagnostic { severity: Severity::Error, place: None, problem: Problem, notes: vec![] }];
    Linked { diagnostics, succeeded: false, record: None }
}
