//! What every phase can see.

use std::sync::atomic::AtomicBool;

use bytemuck::Zeroable;

use crate::diagnostic::{Diagnostic, Place, text};
use crate::lto::Pass;
use crate::options::{Options, OutputKind};
use crate::storage::{Arena, Store};

const LARGEST_SMALL_TABLE: usize = 256 << 10;
const BYTES_PER_CHUNK: usize = 64 << 10;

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

/// A zeroed array that may be large, such as one with an element for each section. Getting its pages from the
/// kernel can take as long as filling them, so that is shared out too.
pub fn table<'a, T: Zeroable + Sync>(cx: &Cx<'_, 'a>, count: usize) -> &'a mut [T] {
    if count * size_of::<T>() <= LARGEST_SMALL_TABLE {
        return cx.arena().zeroed(count);
    }
    let array = cx.arena().unbacked(count);
    cx.for_each("get pages", array.chunks(BYTES_PER_CHUNK / size_of::<T>()), |part| cx.arena().back(part));
    array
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

/// What a chunk tells the record about itself. A member's time is charged to its archive.
impl From<Place> for sluice_graphs::Subject {
    fn from(Place { file, member, section, .. }: Place) -> Self {
        let part = member.into_iter().chain(section).reduce(|member, section| format!("{member} {section}"));
        Self { part, ..file.as_path().into() }
    }
}
