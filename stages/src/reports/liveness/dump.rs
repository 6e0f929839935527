//! `--dump-gc-graph`: the liveness graph for other tools, whole or around some symbols.

use sluice_graphs::render::{Fields, Network, NetworkFormat};

use super::patterns::Patterns;
use super::{Liveness, Outline};
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::ids::Map;
use crate::mark::Via;

const NODE_FIELDS: Fields = Fields { texts: &["label", "section", "file"], numbers: &["bytes", "live"] };
const EDGE_FIELDS: Fields = Fields { texts: &["label"], numbers: &[] };

pub fn dump(cx: &Cx, liveness: &Liveness, outline: &Outline, format: NetworkFormat) -> Result<String> {
    let is_shown = choose(cx, liveness, outline)?;
    let network = Network { format, node_fields: NODE_FIELDS, edge_fields: EDGE_FIELDS };
    let texts = cx.for_each("write graph", outline.chunks(), |vertices| {
        let (mut nodes, mut edges) = (String::new(), String::new());
        for from in vertices.filter(|&vertex| is_shown[vertex as usize]) {
            write_node(liveness, outline, &network, from, &mut nodes);
            let labels = label_edges(liveness, outline, from);
            for &to in outline.edges.neighbors_slice(from).iter().filter(|&&to| is_shown[to as usize]) {
                let label = labels.get(&to).map_or("kept without --gc-sections", String::as_str);
                network.edge(&mut edges, from as usize, to as usize, (&[label], &[]));
            }
        }
        (nodes, edges)
    });
    let (nodes, edges): (Vec<_>, Vec<_>) = texts.into_iter().unzip();
    Ok(network.finish(&nodes, &edges))
}

fn write_node(liveness: &Liveness, outline: &Outline, network: &Network, vertex: u32, out: &mut String) {
    if vertex == Outline::ROOT {
        return network.node(out, 0, (&["(roots)", "", ""], &[0, 1]));
    }
    let node = outline.nodes[vertex as usize];
    let (section, is_live) = (liveness.section_name(node), liveness.live.has_node(node));
    let file = liveness.object(node).map(|object| liveness.full_name(object)).unwrap_or_default();
    let mut label = liveness.name(node);
    // A picture shows only the label, and many sections are called `.text`.
    if network.format == NetworkFormat::Dot {
        if let Some(object) = liveness.object(node).filter(|_| label == section) {
            label += &format!(" of {}", liveness.file(object));
        }
        label += if is_live { "" } else { " (dead)" };
    }
    network.node(out, vertex as usize, (&[&label, &section, &file], &[liveness.size(node), is_live.into()]));
}

/// The first reason for each edge from a vertex.
fn label_edges(liveness: &Liveness, outline: &Outline, from: u32) -> Map<u32, String> {
    let mut labels = Map::default();
    let mut add = |to, label: &dyn Fn() -> String| {
        outline.vertex(to).map(|to| _ = labels.entry(to).or_insert_with(label))
    };
    let node = outline.nodes[from as usize];
    if from == Outline::ROOT {
        liveness.roots.iter().for_each(|&(to, root)| _ = add(to, &|| liveness.describe_root(root).into()));
    }
    for (to, via) in liveness.graph.edges(node) {
        add(to, &|| match via {
            Via::Relocation(section, entry) if section.0 == node => liveness.relocation_name(&entry),
            Via::Relocation(..) => "unwinding".into(),
            Via::Companion => "companion".into(),
            Via::Enumeration => "enumeration".into(),
        });
    }
    labels
}

/// By vertex. A neighbourhood is what leads to the symbols within the radius, and what they lead to.
fn choose(cx: &Cx, liveness: &Liveness, outline: &Outline) -> Result<Vec<bool>> {
    let (asked, count) = (&cx.options.report.liveness, outline.nodes.len());
    if asked.graph_around.is_empty() {
        return Ok(vec![true; count]);
    }
    let centre = Patterns::new(&asked.graph_around).find(cx, liveness);
    let centre: Vec<u32> = centre.iter().filter_map(|symbol| outline.vertex(symbol.node)).collect();
    if centre.is_empty() {
        return Err(Problem::NotFound("a linked symbol that matches --gc-graph-around".into()).into());
    }
    let mut users = vec![Vec::new(); count];
    for from in 0..count as u32 {
        outline.edges.neighbors_slice(from).iter().for_each(|&to| users[to as usize].push(from));
    }
    let radius = asked.graph_radius.unwrap_or(1);
    let above = spread(&centre, radius, count, |vertex| &users[vertex as usize]);
    let below = spread(&centre, radius, count, |vertex| outline.edges.neighbors_slice(vertex));
    Ok(above.into_iter().zip(below).map(|(above, below)| above || below).collect())
}

fn spread<'r>(centre: &[u32], radius: usize, count: usize, next: impl Fn(u32) -> &'r [u32]) -> Vec<bool> {
    let (mut is_near, mut ring) = (vec![false; count], centre.to_vec());
    for _ in 0..=radius {
        ring.retain(|&vertex| !std::mem::replace(&mut is_near[vertex as usize], true));
        if ring.is_empty() {
            break;
        }
        ring = ring.into_iter().flat_map(&next).copied().collect();
    }
    is_near
}
