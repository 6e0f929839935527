//! `--size-report`: own and retained bytes by symbol, by object, and by library or crate.
//!
//! What a thing *retains* is what would go if nothing referred to it any more: its own bytes, and those of
//! everything that is reached only through it. For a section, that is its subtree in the dominator tree.

mod json;
mod text;

use std::cmp::Reverse;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use sluice_graphs::render::in_script;
use sluice_graphs::{DominatorTree, retained_by_groups};

use super::{Liveness, Outline};
use crate::context::Cx;
use crate::elf::Origin;
use crate::ids::{Map, ObjectId};

/// The treemap shows this many of the largest symbols, and lumps the others together.
const SYMBOLS_IN_TREEMAP: usize = 30_000;
const NO_GROUP: u32 = u32::MAX;

struct Sizes<'a> {
    live_bytes: u64,
    libraries: Vec<Group>,
    /// By `ObjectId`, each with the index of its library.
    objects: Vec<(Group, usize)>,
    /// Those that retain the most come first.
    symbols: Vec<Row<'a>>,
}

struct Group {
    name: String,
    own: u64,
    retained: u64,
}

/// A node, or one of several symbols in a node.
struct Row<'a> {
    node: u32,
    /// Absent if the row is for the node.
    symbol: Option<&'a [u8]>,
    own: u64,
    retained: u64,
    /// The position of its dominator's row. Absent if that is the root.
    dominator: Option<u32>,
}

pub fn report(cx: &Cx, liveness: &Liveness, outline: &Outline, path: &Path) -> String {
    let sizes = Sizes::new(cx, liveness, outline);
    match path.extension().map(|extension| extension.to_ascii_lowercase()).unwrap_or_default().as_bytes() {
        b"json" => json::write(cx, liveness, &sizes, usize::MAX),
        b"html" => format!(
            include_str!("treemap.html"),
            style = include_str!("treemap.css"),
            data = in_script(&json::write(cx, liveness, &sizes, SYMBOLS_IN_TREEMAP)),
            script = include_str!("treemap.js"),
        ),
        _ => text::write(liveness, &sizes),
    }
}

impl<'a> Sizes<'a> {
    fn new(cx: &Cx, liveness: &Liveness<'_, 'a>, outline: &Outline) -> Self {
        let (weights, owners) = weigh(cx, liveness, outline);
        let groups = |label, names: Vec<String>, members: &[u32]| {
            let graph = (&outline.edges, Outline::ROOT);
            let retained = retained_by_groups(cx, label, graph, (members, names.len()), &weights);
            let groups =
                names.into_iter().zip(retained).map(|(name, retained)| Group { name, own: 0, retained });
            let mut groups: Vec<Group> = groups.collect();
            for (&member, &weight) in members.iter().zip(&weights).filter(|(member, _)| **member != NO_GROUP)
            {
                groups[member as usize].own += weight;
            }
            groups
        };

        let (resolved, mut libraries, mut numbers) = (liveness.resolved, Vec::new(), Map::default());
        let library_of = resolved.objects.iter().map(|object| {
            *numbers.entry(library_name(object.file.origin)).or_insert_with_key(|name| {
                libraries.push(name.clone());
                libraries.len() - 1
            })
        });
        let library_of: Vec<usize> = library_of.collect();
        let in_library =
            |&object: &u32| library_of.get(object as usize).map_or(NO_GROUP, |&found| found as u32);
        let objects = resolved.objects.iter().map(|object| liveness.full_name(object.id)).collect();
        Self {
            live_bytes: weights.iter().sum(),
            libraries: groups(
                "weigh libraries",
                libraries,
                &owners.iter().map(in_library).collect::<Vec<_>>(),
            ),
            objects: groups("weigh objects", objects, &owners).into_iter().zip(library_of).collect(),
            symbols: rows(liveness, outline, &weights),
        }
    }
}

/// By vertex: its live bytes, and its object. A function's bytes include its unwind record, which goes with it.
fn weigh(cx: &Cx, liveness: &Liveness, outline: &Outline) -> (Vec<u64>, Vec<u32>) {
    let found = cx.for_each("weigh sections", outline.chunks(), |vertices| {
        let nodes = vertices.map(|vertex| outline.nodes[vertex as usize]);
        let owner = |node| liveness.object(node).map_or(NO_GROUP, |ObjectId(id)| id);
        // A larger section fails the link later. Until then, no sum may overflow.
        nodes.map(|node| (liveness.size(node).min(u64::MAX >> 29), owner(node))).collect::<Vec<_>>()
    });
    let (mut weights, owners): (Vec<u64>, Vec<u32>) = found.into_iter().flatten().unzip();
    for fde in liveness.graph.unwind.tables.iter().flat_map(|table| table.fdes) {
        outline
            .vertex(fde.function.0)
            .inspect(|&vertex| weights[vertex as usize] += u64::from(fde.record.size));
    }
    let dead = weights.iter_mut().zip(&outline.nodes).filter(|(_, node)| !liveness.live.has_node(**node));
    dead.for_each(|(weight, _)| *weight = 0);
    (weights, owners)
}

fn rows<'a>(liveness: &Liveness<'_, 'a>, outline: &Outline, weights: &[u64]) -> Vec<Row<'a>> {
    let tree = DominatorTree::new(&outline.edges, Outline::ROOT);
    let retained = tree.retained(weights);
    // Until the rows are sorted, a dominator is a vertex.
    let mut rows = Vec::new();
    for vertex in (1..outline.nodes.len()).filter(|&vertex| retained[vertex] > 0) {
        let node = outline.nodes[vertex];
        // The symbols of one section stay or go together, so none retains anything but itself.
        let (mut own, mut end) = (weights[vertex], 0);
        if liveness.definitions.filling(liveness, node).is_none() {
            for symbol in liveness.definitions.of(liveness, node) {
                let size = symbol.size.min(own);
                if size > 0 && symbol.offset >= end {
                    (own, end) = (own - size, symbol.offset.saturating_add(size));
                    let dominator = Some(vertex as u32);
                    rows.push(Row { node, symbol: Some(symbol.name), own: size, retained: size, dominator });
                }
            }
        }
        let dominator =
            tree.dominator(vertex).map(|found| found as u32).filter(|&found| found != Outline::ROOT);
        rows.push(Row { node, symbol: None, own, retained: retained[vertex], dominator });
    }
    // Among equals a row with less of its own comes first, which puts a section before its only symbol.
    rows.sort_by_key(|row| (Reverse(row.retained), row.own));

    let mut positions = vec![0; outline.nodes.len()];
    for (position, row) in (0..).zip(&rows).filter(|(_, row)| row.symbol.is_none()) {
        outline.vertex(row.node).inspect(|&vertex| positions[vertex as usize] = position);
    }
    rows.iter_mut().for_each(|row| row.dominator = row.dominator.map(|vertex| positions[vertex as usize]));
    rows
}

impl Row<'_> {
    fn name(&self, liveness: &Liveness) -> String {
        self.symbol.map_or_else(|| liveness.name(self.node), |name| liveness.link.display(name))
    }
}

/// An archive's file name, or the name of the crate if rustc made the object.
fn library_name(origin: Origin) -> String {
    let file = origin.path.file_name().unwrap_or_default().to_string_lossy();
    let of_crate = file.strip_suffix(".rlib").map(|stem| stem.strip_prefix("lib").unwrap_or(stem));
    match of_crate.or(file.strip_suffix(".rcgu.o")) {
        Some(stem) => stem.split(['-', '.']).next().unwrap_or_default().into(),
        None if origin.member.is_some() => file.into(),
        None => "(objects)".into(),
    }
}
