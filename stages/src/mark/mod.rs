//! Mark: finds the live sections, and scans their relocations for what the linker has to make.
//!
//! Without `--gc-sections` every section is live and only the scan remains. With it, a section is scanned
//! when the walk reaches it, so a name that only dead code uses needs no slot and no definition.
#![allow(
    clippy::vec_box,
    reason = "a chunk's findings are large, and one thread collects a thousand of them"
)]

mod graph;
mod imports;
mod marks;
mod report;
mod roots;
mod scan;

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

pub use graph::{SectionGraph, Via};
pub use roots::{Root, roots};
use scan::Scanner;
pub use scan::{Demands, FramePointer, Stretch};
use sluice_graphs::{AtomicBitSet, Budget, reach, reach_by_matrix};

use crate::batches::Batches;
use crate::bind::{Nodes, Symbols};
use crate::classify::{Flags, Role, Section, Sections, View};
use crate::context::{Cx, Remarks, table};
use crate::diagnostic::{Problem, Result};
use crate::elf::Rela;
use crate::ids::{NameId, ObjectId, SectionId};
use crate::options::{GcAlgorithm, Options};
use crate::relocation::{Needs, Rules};
use crate::resolve::Resolved;
use crate::target::{Target, with_target};
use crate::unwind::Unwind;

const BUDGET: Budget = Budget { frontier: 96, nodes: 480, edges: 4000 };
const SLICES_PER_CHUNK: usize = 4;
const INPUT_BYTES_PER_CHUNK: usize = 640 << 10;

#[derive(Default)]
pub struct Live<'a> {
    /// The nodes that the walk reached, less the folded ones. Absent if that is all of them.
    reached: Option<AtomicBitSet>,
    /// By name.
    needs: &'a [AtomicU8],
    pub demands: Demands,
    /// Sorted pairs of a section that was folded away, and the one that stands in for it.
    pub folded: Vec<(SectionId, SectionId)>,
}

impl Live<'_> {
    /// Whether a section is part of the output.
    #[inline]
    pub fn has(&self, id: SectionId, section: &Section) -> bool {
        !matches!(section.role, Role::Ignored | Role::Discarded)
            && (!section.flags.contains(Flags::COLLECTABLE) || self.has_node(id.0))
    }

    #[inline]
    pub fn has_node(&self, node: u32) -> bool {
        self.reached.as_ref().is_none_or(|reached| reached.contains(node as usize))
    }

    #[inline]
    pub fn needs(&self, name: NameId) -> Needs {
        Needs::from_bits_retain(self.needs[name.index()].load(Relaxed))
    }

    /// Takes the first section of each pair out of the output, with its dynamic relocations.
    pub fn fold(&mut self, pairs: Vec<(SectionId, SectionId)>, nodes: Nodes) {
        let reached = self.reached.get_or_insert_with(|| AtomicBitSet::full(nodes.count as usize));
        pairs.iter().for_each(|(section, _)| _ = reached.remove(section.index()));
        let Demands { relative, packed, look_ups, .. } = &mut self.demands;
        relative.retain(|(stretch, _)| reached.contains(stretch.section.index()));
        packed.retain(|(section, _)| reached.contains(section.index()));
        look_ups.iter_mut().for_each(|list| list.retain(|look_up| reached.contains(look_up.section.index())));
        self.folded = pairs;
    }
}

pub fn mark<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    unwind: Arc<Unwind<'a>>,
    remarks: Remarks,
) -> Result<Live<'a>> {
    // A partial link applies no relocations, so it has nothing to scan for.
    if cx.options.is_partial() && !cx.options.gc_sections {
        return Ok(Live { needs: table(cx, resolved.names.id_bound()), ..Live::default() });
    }
    if cx.options.is_partial()
        && resolved.object(ObjectId(0)).mentions.is_empty()
        && !cx.options.symbols.keep_visible
    {
        return Err(
            Problem::Conflict("--gc-sections with -r needs a root: name one with -e or -u".into()).into()
        );
    }
    let graph = SectionGraph::new(cx, &resolved, &sections, &symbols, &unwind);
    let scanner = Scanner {
        options: cx.options,
        rules: Rules::new(cx.options),
        resolved: &resolved,
        sections: &sections,
        symbols: &symbols,
        unwind: &unwind,
        marks: graph.marks,
        needs: cx.arena().zeroed(resolved.names.id_bound()),
    };
    let reached = cx.options.gc_sections.then(|| AtomicBitSet::new(symbols.nodes.count as usize));
    let demands = with_target!(resolved.target.machine, T => {
        let mut demands = match &reached {
            Some(reached) => walk::<T>(cx, &scanner, graph, reached)?,
            None => scan_everything::<T>(cx, &scanner),
        };
        let slices: Vec<_> = demands.iter().flat_map(|demands| &demands.postponed).copied().collect();
        let more = cx.for_each("scan large tables", slices.chunks(SLICES_PER_CHUNK), |slices| {
            scanner.scan_slices::<T>(slices)
        });
        demands.extend(more);
        demands
    });
    let mut live =
        Live { reached, needs: scanner.needs, demands: Demands::join(cx, demands), folded: Vec::new() };
    live.settle_imports(cx.options, &resolved, &symbols);
    report::report(cx, &resolved, &sections, &live, &remarks)?;
    Ok(live)
}

fn walk<T: Target>(
    cx: &Cx,
    scanner: &Scanner,
    graph: SectionGraph,
    reached: &AtomicBitSet,
) -> Result<Vec<Box<Demands>>> {
    let roots = roots(cx, scanner.resolved, scanner.sections, scanner.symbols, |node, _| node);
    let scanned_nodes = if cx.options.is_partial() { 0 } else { graph.nodes.first_enumeration };
    let scan = |demands: &mut Box<Demands>, node| {
        if node < scanned_nodes {
            scanner.scan_section::<T>(SectionId(node), demands);
        }
    };
    if cx.options.gc_algorithm == GcAlgorithm::Matrix {
        let nodes = reach_by_matrix(cx, "square", graph, roots, reached)
            .map_err(|limit| Problem::Limit(format!("{limit}; use --gc-algorithm=walk")))?;
        let mut demands = Box::default();
        nodes.into_iter().for_each(|node| scan(&mut demands, node));
        return Ok(vec![demands]);
    }
    let begin = |first: u32| {
        if first < graph.nodes.first_enumeration {
            cx.describe(|| graph.sections.view(graph.resolved, SectionId(first)).place(None));
        }
        Box::default()
    };
    Ok(reach(cx, "walk", graph, roots, reached, BUDGET, begin, |demands, node, upcoming| {
        graph.prefetch(|distance| upcoming.get(distance).copied());
        scan(demands, node);
    }))
}

fn scan_everything<T: Target>(cx: &Cx, scanner: &Scanner) -> Vec<Box<Demands>> {
    let objects = &scanner.resolved.objects;
    let costs = objects.iter().map(|object| (object.file.elf.headers.len(), object.file.elf.data.len()));
    cx.for_each("scan", Batches::new(costs, INPUT_BYTES_PER_CHUNK).iter(), |spans| {
        cx.describe(|| scanner.resolved.describe(spans[0].list));
        let mut demands = Box::<Demands>::default();
        for span in spans {
            let object = &objects[span.list];
            let sections = scanner.sections.of(object);
            for index in span.items.clone() {
                if let (Some(near), Some(far)) = (sections.get(index + 12), sections.get(index + 32)) {
                    far.prefetch_relocation_header(object);
                    near.prefetch_relocations(object);
                }
                scanner.scan_section::<T>(object.section(index as u32), &mut demands);
            }
        }
        demands
    })
}

/// Whether a pointer that needs the load address added goes in `.relr.dyn`, which can hold only aligned ones.
/// One in code may lose its alignment if the code shrinks.
#[inline]
pub fn is_packed(options: &Options, view: View, entry: &Rela) -> bool {
    options.dynamic.pack_relative_relocations
        && !view.is_code()
        && 1 << view.section.alignment_log2 >= view.word_size()
        && view.final_offset(entry.r_offset).is_multiple_of(view.word_size())
}
