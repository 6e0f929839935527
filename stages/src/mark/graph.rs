//! The liveness graph: sections are its nodes and relocations its edges.
//!
//! It is never built. The edges of a node are read from the object's own tables when they are asked for.

use std::collections::VecDeque;

use petgraph::visit::{GraphBase, GraphRef, IntoNeighbors, NodeIndexable};

use super::marks::Marks;
use crate::bind::Nodes;
use crate::classify::{Destination, Flags, Role, Sections};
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

pub struct Neighbors<'a> {
    marks: Marks<'a>,
    numbering: Numbering<'a>,
    relocations: std::slice::Iter<'a, Unaligned<Rela>>,
    /// The rarer kinds of edge.
    others: Vec<u32>,
}

impl<'a> IntoNeighbors for SectionGraph<'_, 'a> {
    type Neighbors = Neighbors<'a>;

    #[inline(always)]
    fn neighbors(self, node: u32) -> Neighbors<'a> {
        let Self { marks, nodes, .. } = self;
        if node >= nodes.first_enumeration {
            let others = successors(self.enumerable, node, |&(destination, section)| {
                (nodes.enumeration(destination), section)
            });
            let numbering = self.resolved.objects[0].numbering();
            return Neighbors { marks, numbering, relocations: [].iter(), others: others.collect() };
        }
        let view = self.sections.view(self.resolved, SectionId(node));
        let numbering = view.object.numbering();
        let (mut relocations, mut others) = ([].iter(), Vec::new());
        if view.section.flags.contains(Flags::HAS_COMPANIONS) {
            others.extend(successors(&self.sections.companions, node, |&(first, second)| (first.0, second)));
        }
        // Debug information describes code, and is no reason to keep it.
        if view.section.role == Role::Plain && view.section.flags.intersects(Flags::LOADED | Flags::ROOT) {
            // The scan reports a table that cannot be read, and a symbol that does not exist.
            relocations = view.object.file.relocations(view.section.relocations).unwrap_or_default().iter();
            if self.unwind.has_handlers(view.id) {
                let handlers =
                    self.unwind.handlers(view.object.id, view.id).flat_map(|(_, relocations)| relocations);
                others.extend(handlers.filter_map(|entry| marks.node(numbering, entry.get().symbol())));
            }
        }
        Neighbors { marks, numbering, relocations, others }
    }
}

impl Iterator for Neighbors<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        for entry in &mut self.relocations {
            if let Some(node) = self.marks.node(self.numbering, entry.get().symbol()) {
                return Some(node);
            }
        }
        self.others.pop()
    }
}

impl SectionGraph<'_, '_> {
    /// Reaching a node's edges takes three cache misses in a row. Each is started some nodes ahead.
    #[inline]
    pub fn prefetch(&self, upcoming: &VecDeque<u32>) {
        let ahead = |distance| {
            upcoming.get(distance).copied().filter(|&node| node < self.nodes.first_enumeration).map(SectionId)
        };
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
