//! The liveness graph: sections are its nodes and relocations its edges.
//!
//! It is never built. The edges of a node are read from the object's own tables when they are asked for.

use petgraph::visit::{GraphBase, GraphRef, IntoNeighbors, NodeIndexable};

use super::marks::Marks;
use crate::bind::{Nodes, Symbols};
use crate::classify::{Destination, Flags, Role, Sections};
use crate::context::Cx;
use crate::elf::{Rela, RelocationInfo, Unaligned};
use crate::ids::SectionId;
use crate::resolve::{Numbering, Resolved};
use crate::unwind::Unwind;

#[derive(Clone, Copy)]
pub struct SectionGraph<'r, 'a> {
    pub resolved: &'r Resolved<'a>,
    pub sections: &'r Sections<'a>,
    pub unwind: &'r Unwind<'a>,
    pub marks: Marks<'a>,
    pub nodes: Nodes,
    /// Sorted by destination.
    pub enumerable: &'r [(Destination, SectionId)],
}

/// Why one node keeps another.
#[derive(Clone, Copy)]
pub enum Via {
    /// A relocation of this section: the node itself, or the `.eh_frame` that has its unwind record.
    Relocation(SectionId, Rela),
    /// They are in one group, or the second describes the first.
    Companion,
    /// The first stands for `__start_X` and `__stop_X`, and the second is a section `X`.
    Enumeration,
}

/// What an iterator keeps of an edge. The walk wants only its end, and pays for no more.
pub trait Edge {
    fn new(to: u32, via: Via) -> Self;
}

impl Edge for u32 {
    #[inline(always)]
    fn new(to: u32, _: Via) -> Self {
        to
    }
}

impl Edge for (u32, Via) {
    fn new(to: u32, via: Via) -> Self {
        (to, via)
    }
}

pub struct Edges<'a, E> {
    marks: Marks<'a>,
    numbering: Numbering<'a>,
    from: SectionId,
    relocations: std::slice::Iter<'a, Unaligned<Rela>>,
    /// The rarer kinds of edge.
    others: Vec<E>,
}

impl<E: Edge> Iterator for Edges<'_, E> {
    type Item = E;

    #[inline(always)]
    fn next(&mut self) -> Option<E> {
        for entry in &mut self.relocations {
            if let Some(node) = self.marks.node(self.numbering, entry.get().symbol()) {
                return Some(E::new(node, Via::Relocation(self.from, entry.get())));
            }
        }
        self.others.pop()
    }
}

impl<'a> IntoNeighbors for SectionGraph<'_, 'a> {
    type Neighbors = Edges<'a, u32>;

    #[inline(always)]
    fn neighbors(self, node: u32) -> Self::Neighbors {
        self.edges(node)
    }
}

impl<'r, 'a> SectionGraph<'r, 'a> {
    pub fn new(
        cx: &Cx<'_, 'a>,
        resolved: &'r Resolved<'a>,
        sections: &'r Sections<'a>,
        symbols: &Symbols,
        unwind: &'r Unwind<'a>,
    ) -> Self {
        let enumerable =
            cx.arena().copy(if cx.options.gc_sections { &sections.findings.enumerable } else { &[] });
        enumerable.sort_by_key(|(destination, _)| destination.0);
        let marks = Marks::new(cx, resolved, sections, symbols);
        Self { resolved, sections, unwind, marks, nodes: symbols.nodes, enumerable }
    }

    #[inline(always)]
    pub fn edges<E: Edge>(self, node: u32) -> Edges<'a, E> {
        let (Self { marks, nodes, .. }, from) = (self, SectionId(node));
        if node >= nodes.first_enumeration {
            let members = successors(self.enumerable, node, |&(destination, section)| {
                (nodes.enumeration(destination), section)
            });
            let others = members.map(|to| E::new(to, Via::Enumeration)).collect();
            let numbering = self.resolved.objects[0].numbering();
            return Edges { marks, numbering, from, relocations: [].iter(), others };
        }
        let view = self.sections.view(self.resolved, from);
        let numbering = view.object.numbering();
        let (mut relocations, mut others) = ([].iter(), Vec::new());
        if view.section.flags.contains(Flags::HAS_COMPANIONS) {
            let companions =
                successors(&self.sections.companions, node, |&(first, second)| (first.0, second));
            others.extend(companions.map(|to| E::new(to, Via::Companion)));
        }
        // Debug information describes code, and is no reason to keep it.
        if view.section.role == Role::Plain && view.section.flags.intersects(Flags::LOADED | Flags::ROOT) {
            // The scan reports a table that cannot be read, and a symbol that does not exist.
            relocations = view.object.file.relocations(view.section.relocations).unwrap_or_default().iter();
            if self.unwind.has_handlers(view.id) {
                for (frames, entries) in self.unwind.handlers(view.object.id, view.id) {
                    others.extend(entries.iter().map(Unaligned::get).filter_map(|entry| {
                        Some(E::new(marks.node(numbering, entry.symbol())?, Via::Relocation(frames, entry)))
                    }));
                }
            }
        }
        Edges { marks, numbering, from, relocations, others }
    }

    /// Reaching a node's edges takes three cache misses in a row. Each is started some nodes ahead.
    #[inline]
    pub fn prefetch(&self, upcoming: impl Fn(usize) -> Option<u32>) {
        let ahead =
            |distance| upcoming(distance).filter(|&node| node < self.nodes.first_enumeration).map(SectionId);
        if let Some(section) = ahead(11) {
            self.sections.prefetch(section);
        }
        if let Some(view) = ahead(7).map(|section| self.sections.view(self.resolved, section)) {
            view.section.prefetch_relocation_header(view.object);
        }
        if let Some(view) = ahead(3).map(|section| self.sections.view(self.resolved, section)) {
            view.section.prefetch_relocations(view.object);
        }
    }
}

/// The edges from `node` in a list that is sorted by their source.
fn successors<E>(edges: &[E], node: u32, ends: impl Fn(&E) -> (u32, SectionId)) -> impl Iterator<Item = u32> {
    let edges = &edges[edges.partition_point(|edge| ends(edge).0 < node)..];
    edges.iter().map(ends).take_while(move |(source, _)| *source == node).map(|(_, section)| section.0)
}

impl GraphBase for SectionGraph<'_, '_> {
    type NodeId = u32;
    type EdgeId = (u32, u32);
}

impl GraphRef for SectionGraph<'_, '_> {}

impl NodeIndexable for SectionGraph<'_, '_> {
    fn node_bound(&self) -> usize {
        self.nodes.count as usize
    }

    #[inline]
    fn to_index(&self, node: u32) -> usize {
        node as usize
    }

    fn from_index(&self, index: usize) -> u32 {
        index as u32
    }
}
