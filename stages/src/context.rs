//! What every phase can see.

use std::sync::atomic::AtomicBool;

use crate::diagnostic::{Diagnostic, text};
use crate::lto::Pass;
use crate::options::{Options, OutputKind};
use crate::storage::{Arena, Store};

/// The first argument of every phase: the engine's fan-out, and a [`Link`] to dereference to.
pub type Cx<'run, 'a> = sluice_graphs::Context<'run, Link<'a>>;

/// Where a phase sends warnings and notes. It sends them from its own code, in input order.
pub type Remarks = sluice_graphs::Sender<Diagnostic>;

pub struct Link<'a> {
    pub options: &'a Options,
    pub store: &'a Store,
    pub pass: Pass<'a>,
    /// Whether an archive may satisfy a reference that comes after it.
    pub reach_back: bool,
    /// Set if the link failed for want of a name that reaching back would find.
    pub should_reach_back: AtomicBool,
}

impl<'a> Link<'a> {
    pub fn arena(&self) -> &'a Arena {
        &self.store.arena
    }

    pub fn is_shared(&self) -> bool {
        self.options.kind == OutputKind::Shared
    }

    pub fn is_position_independent(&self) -> bool {
        self.options.kind.is_position_independent()
    }

    /// A symbol's name, for a message.
    pub fn display(&self, name: &[u8]) -> String {
        if self.options.report.no_demangle { text(name) } else { crate::demangle::demangle(name) }
    }
}
