//! What the link says, and the files that it writes beside the output.

use std::path::PathBuf;

use super::{Cautions, Name, NetworkFormat, Reproduction};

#[derive(Clone, Debug, Default)]
pub struct ReportOptions {
    pub no_demangle: bool,
    pub fatal_warnings: bool,
    pub print_gc_sections: bool,
    /// `--no-warn-execstack`.
    pub no_warn_executable_stack: bool,
    /// `--error-limit`; 0 means no limit. If absent, 20.
    pub error_limit: Option<usize>,
    pub dependency_file: Option<PathBuf>,
    pub reproduction: Option<Reproduction>,
    /// `-Map`; `-` is standard output.
    pub map: Option<PathBuf>,
    /// `--cref`.
    pub cross_references: bool,
    /// How often `--trace` was given.
    pub trace: usize,
    /// `-y`.
    pub traced_symbols: Vec<Name>,
    pub warn_common: bool,
    pub cautions: Cautions,
    /// What is wrong with each keyword of `-z` that was passed over.
    pub unknown_keywords: Vec<String>,
    /// `--warn-backrefs`, and the patterns of `--warn-backrefs-exclude`.
    pub warn_backward_references: bool,
    pub allowed_backward_references: Vec<Name>,
    /// `--print-memory-usage`.
    pub memory_usage: bool,
    /// `--why-extract`; `-` is standard output.
    pub why_extract: Option<PathBuf>,
    /// `--write-gc-stats`; `-` is standard output.
    pub collection_statistics: Option<PathBuf>,
    /// `--out-implib`.
    pub import_library: Option<PathBuf>,
    pub liveness: LivenessReports,
}

impl ReportOptions {
    pub(crate) fn error_limit(&self) -> usize {
        match self.error_limit {
            None => 20,
            Some(0) => usize::MAX,
            Some(limit) => limit,
        }
    }
}

/// The reports that read the garbage collector's graph.
#[derive(Clone, Debug, Default)]
pub struct LivenessReports {
    /// `--why-live` patterns.
    pub why_live: Vec<Name>,
    /// `--size-report`; `-` is standard output.
    pub size_report: Option<PathBuf>,
    /// `--dump-gc-graph`.
    pub graph_file: Option<(PathBuf, NetworkFormat)>,
    /// `--gc-graph-around` patterns.
    pub graph_around: Vec<Name>,
    /// `--gc-graph-radius`. If absent, 1.
    pub graph_radius: Option<usize>,
}

impl LivenessReports {
    pub(crate) fn any(&self) -> bool {
        !self.why_live.is_empty() || self.size_report.is_some() || self.graph_file.is_some()
    }
}
