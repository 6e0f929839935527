//! The whole link, as a graph of actors. Each name here is a file or a folder of this crate.

use sluice_graphs::{Dag, Outcome, Settings, take};

use crate::bind::{bind, check_libraries};
use crate::classify::classify;
use crate::commit::commit;
use crate::context::Link;
use crate::debug::{keep_only_debug, rewrite_debug_sections, separate_debug_file};
use crate::diagnostic::{Diagnostic, Errors};
use crate::fold::fold;
use crate::gather::gather;
use crate::layout::lay_out;
use crate::load::load;
use crate::locate::locate;
use crate::lto::{Judgement, Pass, judge};
use crate::mark::mark;
use crate::merge::{merge_constants, merge_debug_strings};
use crate::open::open;
use crate::reports::Reports;
use crate::resolve::resolve;
use crate::synthetic::dynamic::plan_dynamic_tables;
use crate::synthetic::frames::plan_unwind_tables;
use crate::synthetic::notes::combine_notes;
use crate::synthetic::slot_names::name_slots;
use crate::synthetic::slots::assign_slots;
use crate::synthetic::symbol_table::list_symbols;
use crate::unwind::split_unwind_tables;
use crate::write::headers::drop_section_headers;
use crate::write::write;

/// What a run leaves, beside its output file.
pub struct Ran<'r> {
    pub outcome: Outcome<'r, Errors>,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// What the reports have for standard output.
    pub listing: String,
    /// The result of a pass that comes before link-time optimisation.
    pub judgement: Option<Judgement>,
}

#[rustfmt::skip]
pub fn run<'r>(link: &'r Link<'_>, settings: &Settings) -> Ran<'r> {
    let mut dag = Dag::new(link);
    let (remarks, report) = dag.mailbox("report", Vec::new(), Vec::push);
    let (digests, hashes) = dag.mailbox("collect digests", Vec::new(), Vec::push);

    // Which files take part, and what each name means.
    let inputs    = dag.actor("open", (), open);
    let mut asked = Reports::on_inputs(link, &mut dag, &inputs);
    let loaded    = dag.actor("load", &inputs, load);
    let resolved  = dag.actor("resolve", (take(inputs), take(loaded)), resolve);
    let sections  = dag.actor("classify", &resolved, classify);
    let symbols   = dag.actor("bind", (&resolved, &sections, &remarks), bind);

    // If inputs hold IR, the compiler needs these answers before there is any code to link.
    if let Pass::BeforeCompiling(_) = link.pass {
        let judged = dag.actor("judge", (&resolved, &symbols), judge);
        return Ran { outcome: dag.run(settings), remarks: Vec::new(), listing: String::new(), judgement: judged.into_value() };
    }

    // What is live. A section that is folded away keeps its symbols, so they are listed first.
    let unwind    = dag.actor("split unwind tables", (&resolved, &sections), split_unwind_tables);
    let live      = dag.actor("mark", (&resolved, &sections, &symbols, &unwind, &remarks), mark);
    asked.on_liveness(&mut dag, (&resolved, &sections, &symbols), &unwind, &live);
    let constants = dag.actor("merge constants", (&resolved, &sections, &live), merge_constants);
    let listed    = dag.actor("list symbols", (&resolved, &sections, &symbols, &live), list_symbols);
    let live      = match link.options.fold.mode {
        Some(_) => dag.actor("fold", (&resolved, &sections, &symbols, &unwind, &constants, take(live), &remarks), fold),
        None => live,
    };

    // How large everything is.
    let strings   = dag.actor("merge debug strings", (&resolved, &sections), merge_debug_strings);
    let notes     = dag.actor("combine notes", (&resolved, &sections, &remarks), combine_notes);
    let slots     = dag.actor("assign slots", (&resolved, &sections, &symbols, &live, &notes), assign_slots);
    let listed    = match link.options.symbols.name_slots {
        true => dag.actor("name slots", (take(listed), &resolved, &slots), name_slots),
        false => listed,
    };
    let gathered  = dag.actor("gather", (&resolved, &sections, &symbols, &live, &remarks), gather);
    let dynamic   = dag.actor("plan dynamic tables", (&resolved, &symbols, &live, &slots, &gathered), plan_dynamic_tables);
    let frames    = dag.actor("plan unwind tables", (&resolved, &sections, &unwind, &live), plan_unwind_tables);

    // Where it goes.
    let layout    = dag.actor("lay out", (&resolved, &sections, &symbols, &live, &gathered, &constants, &strings,
                                          &notes, &slots, &dynamic, &frames, &listed), lay_out);
    let mut image = dag.actor("locate", (take(layout), &remarks), locate);
    if link.options.debug.gdb_index || link.options.debug.compresses() {
        image     = dag.actor("rewrite debug sections", (take(image), &remarks), rewrite_debug_sections);
    }
    if link.options.debug.separate_file.is_some() {
        image     = dag.actor("separate debug file", (take(image), &digests), separate_debug_file);
    }
    if link.options.debug.is_whole_output {
        image     = dag.actor("keep only debug", take(image), keep_only_debug);
    }
    if link.options.layout.no_section_headers {
        image     = dag.actor("drop section headers", take(image), drop_section_headers);
    }
    let file      = dag.actor("write", (&image, &digests, &remarks), write);
    let done      = dag.actor("commit", (take(file), &image, take(hashes), &report), commit);

    // The libraries' own needs are checked beside the writing, and reported after those of the objects.
    if link.options.checks_libraries() {
        let checked = dag.actor("check libraries", (&resolved, &symbols, &remarks), check_libraries);
        dag.after(&checked, &live);
        dag.after(&done, &checked);
    }

    asked.on_result(&mut dag, (&resolved, &sections, &symbols), &live, &image, &remarks);
    asked.precede(&mut dag, &done);

    let outcome = dag.run(settings);
    if link.store.is_last && outcome.failures.is_empty() {
        std::mem::forget(image);
    }
    Ran { outcome, remarks: report.into_value().unwrap_or_default(), listing: asked.into_listing(), judgement: None }
}
