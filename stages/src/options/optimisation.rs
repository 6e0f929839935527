//! What makes the output smaller or faster: collecting, folding and ordering sections.

use std::path::{Path, PathBuf};

use super::Name;
use crate::diagnostic::Place;

/// How `--gc-sections` finds the live sections. The result is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GcAlgorithm {
    #[default]
    Walk,
    /// Squares the adjacency matrix until it stops changing. For small links only.
    Matrix,
}

/// Identical code folding.
#[derive(Clone, Debug, Default)]
pub struct FoldOptions {
    /// `--icf`.
    pub mode: Option<Folding>,
    pub keep_unique: Vec<Name>,
    /// `--ignore-data-address-equality`.
    pub ignore_data_addresses: bool,
    /// `--print-icf-sections`.
    pub print: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// Only what the program cannot tell apart.
    Safe,
    /// Also functions whose addresses it compares.
    All,
}

/// The order of the input sections within their output sections.
#[derive(Clone, Debug, Default)]
pub struct OrderOptions {
    /// `--symbol-ordering-file`.
    pub symbol_list: Option<PathBuf>,
    /// `--section-ordering-file`.
    pub section_list: Option<PathBuf>,
    /// The same from a plugin: files, each with the index of a section.
    pub from_plugin: Vec<(Place, u32)>,
    /// `--call-graph-ordering-file`.
    pub call_graph: Option<PathBuf>,
    /// `--[no-]call-graph-profile-sort`. If absent, only when there is such a file.
    pub sort_by_calls: Option<bool>,
    /// `--print-symbol-order`.
    pub symbol_order_report: Option<PathBuf>,
    pub shuffles: Vec<Shuffle>,
    /// `--reorder-data`.
    pub reorder_data: bool,
    /// `--no-warn-symbol-ordering`.
    pub is_quiet: bool,
}

impl OrderOptions {
    pub(crate) fn is_asked(&self) -> bool {
        self.files().next().is_some()
            || self.follows_call_graph()
            || !self.shuffles.is_empty()
            || !self.from_plugin.is_empty()
    }

    pub(crate) fn follows_call_graph(&self) -> bool {
        self.sort_by_calls.unwrap_or(self.call_graph.is_some())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.symbol_list, &self.section_list, &self.call_graph].into_iter().flat_map(Option::as_deref)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle {
    /// The names of the input sections that trade places.
    pub pattern: Name,
    pub permutation: Permutation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permutation {
    Reversed,
    Seeded(u64),
    /// Different in every link.
    Random,
}
