//! Why is this in my binary? These reports read the graph that the garbage collector walked.

mod definitions;
mod dump;
mod outline;
mod patterns;
mod size;
mod why_live;

use std::path::Path;
use std::sync::Arc;

use definitions::Definitions;
use outline::Outline;

use crate::bind::Symbols;
use crate::classify::{Sections, View};
use crate::context::{Cx, Link};
use crate::diagnostic::{Place, Result, text};
use crate::elf::{Origin, Rela, RelocationInfo};
use crate::ids::{ObjectId, SectionId};
use crate::mark::{Live, Root, SectionGraph, roots};
use crate::resolve::Resolved;
use crate::unwind::Unwind;

/// The graph, with its roots and with names for its nodes.
struct Liveness<'r, 'a> {
    link: &'r Link<'a>,
    resolved: &'r Resolved<'a>,
    symbols: &'r Symbols<'a>,
    live: &'r Live<'a>,
    graph: SectionGraph<'r, 'a>,
    roots: Vec<(u32, Root)>,
    definitions: Definitions<'a>,
}

pub fn explain_liveness<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    unwind: Arc<Unwind<'a>>,
    live: Arc<Live<'a>>,
) -> Result<String> {
    let liveness = Liveness {
        link: cx.shared(),
        resolved: &resolved,
        symbols: &symbols,
        live: &live,
        graph: SectionGraph::new(cx, &resolved, &sections, &symbols, &unwind),
        roots: roots(cx, &resolved, &sections, &symbols, |node, root| (node, root)).collect(),
        definitions: Definitions::new(cx, &resolved, &symbols),
    };
    let asked = &cx.options.report.liveness;
    let mut listing = why_live::explain(cx, &liveness);
    if asked.size_report.is_some() || asked.graph_file.is_some() {
        let outline = Outline::new(cx, &liveness);
        if let Some(path) = &asked.size_report {
            listing += &super::deliver(cx, path, size::report(cx, &liveness, &outline, path))?;
        }
        if let Some((path, format)) = &asked.graph_file {
            super::save(cx, path, &[dump::dump(cx, &liveness, &outline, *format)?])?;
        }
    }
    Ok(listing)
}

impl<'r, 'a> Liveness<'r, 'a> {
    /// The input section that a node stands for, if it is that kind of node.
    fn section(&self, node: u32) -> Option<View<'r, 'a>> {
        (node < self.symbols.nodes.first_enumeration)
            .then(|| self.graph.sections.view(self.resolved, SectionId(node)))
    }

    /// The object that a section or a common symbol comes from.
    fn object(&self, node: u32) -> Option<ObjectId> {
        match self.section(node) {
            Some(view) => Some(view.object.id),
            None => self.definitions.of(self, node).first().map(|common| common.object),
        }
    }

    /// The name of a section, or what takes its place for the other kinds of node.
    fn section_name(&self, node: u32) -> String {
        match (self.section(node), self.symbols.nodes.destination(node)) {
            (Some(view), _) => text(view.name()),
            (None, Some(destination)) => {
                format!("__start_{}", text(self.graph.sections.output_name(destination)))
            }
            (None, None) => "COMMON".into(),
        }
    }

    /// An object's name, for a program to read.
    fn full_name(&self, object: ObjectId) -> String {
        Place::from(self.resolved.object(object).file.origin).to_string()
    }

    /// For a person. Drivers spell the folders of archives at great length, and the name is enough.
    fn file(&self, object: ObjectId) -> Place {
        let origin = self.resolved.object(object).file.origin;
        let archive = origin.member.and(origin.path.file_name());
        Origin { path: archive.map_or(origin.path, Path::new), ..origin }.into()
    }

    /// Such as `libx.a(y.o):(.text.f)`.
    fn place(&self, node: u32) -> Place {
        Place { section: Some(self.section_name(node)), ..self.file(self.object(node).unwrap_or_default()) }
    }

    /// What to call a whole node: the symbol that fills it, or else its section.
    fn name(&self, node: u32) -> String {
        let sole = self.definitions.filling(self, node);
        sole.map_or_else(|| self.section_name(node), |symbol| self.link.display(symbol.name))
    }

    /// The bytes of a section or a common symbol, if they are loaded.
    fn size(&self, node: u32) -> u64 {
        let common = node.checked_sub(self.symbols.nodes.first_common);
        match (self.section(node), common.and_then(|number| self.symbols.commons.get(number as usize))) {
            (Some(view), _) if outline::is_loaded(view.section) => view.header().sh_size,
            (_, common) => common.map_or(0, |common| common.size),
        }
    }

    fn relocation_name(&self, entry: &Rela) -> String {
        (self.resolved.target.relocation_name)(entry.kind())
    }

    /// The words that follow "is".
    fn describe_root(&self, root: Root) -> &'static str {
        match root {
            Root::Requested(name)
                if self.resolved.directives.entry(self.link) == Some(self.resolved.name(name)) =>
            {
                "the entry point"
            }
            Root::Requested(_) => "named by an option or a script",
            Root::Hook(_) => "called by the loader",
            Root::Section => "a section that is always kept",
            Root::Exported(_) => "exported",
        }
    }
}
