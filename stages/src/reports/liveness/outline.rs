//! The liveness graph written out, for the reports that go over it many times.
//!
//! It has the nodes that take room or lead somewhere, one edge for each pair of them, and a single root.

use petgraph::csr::Csr;

use super::Liveness;
use crate::classify::{Flags, Role, Section};
use crate::context::Cx;
use crate::ids::SectionId;

const VERTICES_PER_CHUNK: usize = 2048;
const ABSENT: u32 = u32::MAX;

/// Its own numbers are called vertices. They do not depend on timing, as those of enumerations do.
pub struct Outline {
    /// The node of each vertex. The root is none of the graph's, and has the node that leads nowhere.
    pub nodes: Vec<u32>,
    vertices: Vec<u32>,
    pub edges: Csr,
}

impl Outline {
    pub const ROOT: u32 = 0;

    pub fn new(cx: &Cx, liveness: &Liveness) -> Self {
        let (sections, all) = (liveness.graph.sections, liveness.symbols.nodes);
        let inputs = (0..all.first_enumeration).filter(|&node| {
            let section = sections.get(SectionId(node));
            is_loaded(section) || section.flags.intersects(Flags::HAS_COMPANIONS | Flags::ROOT)
        });
        let mut enumerations: Vec<_> =
            liveness.graph.enumerable.iter().map(|(destination, _)| *destination).collect();
        enumerations.dedup();
        enumerations.sort_by_key(|&destination| sections.rank(destination));
        let nodes: Vec<u32> = (std::iter::once(all.nowhere()).chain(inputs))
            .chain(enumerations.into_iter().map(|destination| all.enumeration(destination)))
            .chain(all.first_common..all.nowhere())
            .collect();
        let mut vertices = vec![ABSENT; all.count as usize];
        (0..).zip(&nodes).skip(1).for_each(|(vertex, &node)| vertices[node as usize] = vertex);
        let mut outline = Self { nodes, vertices, edges: Csr::new() };

        let lists = cx.for_each("list edges", outline.chunks(), |vertices| {
            let (mut edges, mut targets) = (Vec::new(), Vec::new());
            for from in vertices {
                let node = outline.nodes[from as usize];
                match from {
                    Self::ROOT if !cx.options.gc_sections => targets.extend(1..outline.nodes.len() as u32),
                    Self::ROOT => {
                        targets.extend(liveness.roots.iter().filter_map(|&(to, _)| outline.vertex(to)))
                    }
                    _ => targets.extend(liveness.graph.edges(node).filter_map(|to| outline.vertex(to))),
                }
                targets.sort_unstable();
                targets.dedup();
                edges.extend(targets.drain(..).filter(|&to| to != from).map(|to| (from, to)));
            }
            edges
        });
        outline.edges =
            Csr::from_sorted_edges(&lists.concat()).expect("the edges are sorted, and each is there once");
        (outline.edges.node_count()..outline.nodes.len()).for_each(|_| _ = outline.edges.add_node(()));
        outline
    }

    pub fn vertex(&self, node: u32) -> Option<u32> {
        Some(self.vertices[node as usize]).filter(|&vertex| vertex != ABSENT)
    }

    /// All the vertices, cut up for a fan-out.
    pub fn chunks(&self) -> impl Iterator<Item = std::ops::Range<u32>> {
        let count = self.nodes.len() as u32;
        (0..count)
            .step_by(VERTICES_PER_CHUNK)
            .map(move |first| first..count.min(first + VERTICES_PER_CHUNK as u32))
    }
}

/// Whether a section takes memory if it is live. An `.eh_frame` does so only record by record.
pub fn is_loaded(section: &Section) -> bool {
    matches!(section.role, Role::Plain | Role::Mergeable) && section.flags.contains(Flags::LOADED)
}
