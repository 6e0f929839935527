//! Which reports join the graph, and what each of them reads.

use sluice_graphs::{Dag, Port, Stream};

use super::*;
use crate::bind::Symbols;
use crate::classify::Sections;
use crate::diagnostic::{Diagnostic, Errors};
use crate::fold::list_folded;
use crate::locate::Image;
use crate::mark::Live;
use crate::open::Inputs;
use crate::resolve::Resolved;
use crate::unwind::Unwind;

type Graph<'r, 'a> = Dag<'r, Link<'a>, Errors>;

/// The results that say what the link is made of.
pub type Parts<'p, 'a> = (&'p Port<Resolved<'a>>, &'p Port<Sections<'a>>, &'p Port<Symbols<'a>>);

/// A later phase takes over the inputs and the live set, so the reports that read those are added before it.
pub struct Reports<'r, 'a> {
    link: &'r Link<'a>,
    actors: Vec<Port<String>>,
}

#[rustfmt::skip]
impl<'r, 'a> Reports<'r, 'a> {
    pub fn on_inputs(link: &'r Link<'a>, dag: &mut Graph<'r, 'a>, inputs: &Port<Inputs<'a>>) -> Self {
        let (asked, mut reports) = (&link.options.report, Self { link, actors: Vec::new() });
        reports.add(asked.dependency_file.is_some(), || dag.actor("write dependencies", inputs, write_dependencies));
        reports.add(asked.trace > 0, || dag.actor("trace files", inputs, trace_files));
        reports
    }

    pub fn on_liveness(
        &mut self, dag: &mut Graph<'r, 'a>, (resolved, sections, symbols): Parts<'_, 'a>,
        unwind: &Port<Unwind<'a>>, live: &Port<Live<'a>>,
    ) {
        self.add(self.link.options.report.liveness.any(),
            || dag.actor("explain liveness", (resolved, sections, symbols, unwind, live), explain_liveness));
    }

    pub fn on_result(
        &mut self, dag: &mut Graph<'r, 'a>, (resolved, sections, symbols): Parts<'_, 'a>,
        live: &Port<Live<'a>>, image: &Port<Image<'r, 'a>>, remarks: &Stream<Diagnostic>,
    ) {
        let (link, asked) = (self.link, &self.link.options.report);
        self.actors.push(dag.actor("show planted warnings", (resolved, sections, remarks), show_planted_warnings));
        self.add(asked.trace > 1, || dag.actor("trace members", resolved, trace_members));
        self.add(asked.why_extract.is_some(), || dag.actor("explain extractions", resolved, explain_extractions));
        self.add(!asked.traced_symbols.is_empty(), || dag.actor("trace symbols", (resolved, remarks), trace_symbols));
        self.add(asked.warn_backward_references && link.reach_back,
            || dag.actor("warn of backward references", (resolved, symbols, remarks), warn_of_backward_references));
        self.add(asked.warn_common, || dag.actor("warn of commons", (resolved, remarks), warn_of_commons));
        self.add(asked.map.is_some() || asked.cross_references, || dag.actor("write map", image, write_map));
        self.add(link.options.fold.print, || dag.actor("list folded", (resolved, sections, live), list_folded));
        self.add(asked.collection_statistics.is_some(),
            || dag.actor("count collected code", (resolved, sections, live), write_collection_statistics));
        self.add(asked.import_library.is_some(), || dag.actor("write import library", image, write_import_library));
        self.add(asked.memory_usage, || dag.actor("print memory usage", image, print_memory_usage));
        self.add(asked.cautions.any(), || dag.actor("check protections", (image, remarks), check_protections));
        self.add(!asked.unknown_keywords.is_empty(), || dag.actor("warn of keywords", remarks, warn_of_keywords));
    }

    /// If a report cannot be written, there is no output either.
    pub fn precede(&self, dag: &mut Graph<'r, 'a>, commit: &Port<()>) {
        self.actors.iter().for_each(|report| dag.after(commit, report));
    }

    /// What they have for standard output, after the run.
    pub fn into_listing(self) -> String {
        self.actors.into_iter().filter_map(Port::into_value).collect()
    }

    fn add(&mut self, is_asked: bool, actor: impl FnOnce() -> Port<String>) {
        self.actors.extend(is_asked.then(actor));
    }
}
