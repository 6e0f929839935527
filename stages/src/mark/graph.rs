//! The liveness graph: sections are its nodes and relocations its edges.
//!
//! It is never built. The edges of a node are read from the object's own tables when they are asked for.

use petgraph::visit::{GraphBase, GraphRef, IntoNeighbors, NodeIndexable};

use crate::bind::{Nodes, Symbols};
use crate::classify::{Destination, Flags, Role, Sections};
use crate::elf::object::Home;
use crate::elf::{Rela, RelocationInfo, Unaligned};
use crate::ids::{Referent, SectionId};
use crate::resolve::{Object, Resolved};
use crate::unwind::Unwind;

#[derive(Clone, Copy)]
pub struct SectionGraph<'r, 'a> {
    pub resolved: &'r Resolved<'a>,
    pub sections: &'r Sections<'a>,
    pub symbols: &'r Symbols<'a>,
    pub unwind: &'r Unwind<'a>,
    /// Sorted by destination.
    pub enumerable: &'r [(Destination, SectionId)],
}

pub struct Neighbors<'r, 'a> {
    symbols: &'r Symbols<'a>,
    object: &'r Object<'a>,
    relocations: std::slice::Iter<'a, Unaligned<Rela>>,
    /// The rarer kinds of edge.
    others: Vec<u32>,
}

impl<'r, 'a> IntoNeighbors for SectionGraph<'r, 'a> {
    type Neighbors = Neighbors<'r, 'a>;

    #[inline]
    fn neighbors(self, node: u32) -> Self::Neighbors {
        let (symbols, nodes) = (self.symbols, self.symbols.nodes);
        if node >= nodes.first_enumeration {
            let others = successors(self.enumerable, node, |&(destination, section)| {
                (nodes.enumeration(destination), section)
            });
            return Neighbors {
                symbols,
                object: &self.resolved.objects[0],
                relocations: [].iter(),
                others: others.collect(),
            };
        }
        let view = self.sections.view(self.resolved, SectionId(node));
        let mut neighbors =
            Neighbors { symbols, object: view.object, relocations: [].iter(), others: Vec::new() };
        if view.section.flags.contains(Flags::HAS_COMPANIONS) {
            neighbors
                .others
                .extend(successors(&self.sections.companions, node, |&(first, second)| (first.0, second)));
        }
        // Debug information describes code, and is no reason to keep it.
        if view.section.role == Role::Plain && view.section.flags.contains(Flags::LOADED) {
            // The scan reports a table that cannot be read.
            neighbors.relocations =
                view.object.file.relocations(view.section.relocations).unwrap_or_default().iter();
            if self.unwind.has_handlers(view.id) {
                let handlers =
                    self.unwind.handlers(view.object.id, view.id).flat_map(|(_, relocations)| relocations);
                neighbors.others.extend(handlers.filter_map(|entry| target(symbols, view.object, entry)));
            }
        }
        neighbors
    }
}

impl Iterator for Neighbors<'_, '_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        self.relocations
            .find_map(|entry| target(self.symbols, self.object, entry))
            .or_else(|| self.others.pop())
    }
}

#[inline(always)]
fn target(symbols: &Symbols, object: &Object, entry: &Unaligned<Rela>) -> Option<u32> {
    let index = entry.get().symbol();
    match object.referent(index).ok()? {
        Referent::Global(name) => Some(symbols.binding(name).node).filter(|&node| node != Nodes::NONE),
        Referent::Local(_) => match object.file.home(index, &object.file.symbol(index).ok()?) {
            Ok(Home::Section(section)) => Some(object.section(section).0),
            _ => None,
        },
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
        self.symbols.nodes.count as usize
    }

    #[inline]
    fn to_index(&self, node: u32) -> usize {
        node as usize
    }

    fn from_index(&self, index: usize) -> u32 {
        index as u32
    }
}
