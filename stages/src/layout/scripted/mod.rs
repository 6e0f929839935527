//! The layout that a script asks for.
//!
//! The script is walked from top to bottom with a location counter. What it says can depend on what comes
//! later: a symbol, the size of a section, the number of program headers. So the walk is repeated, each time
//! with the values of the one before, until nothing changes. It visits runs and not sections, and is cheap.

mod checks;
mod offsets;
mod orphans;
mod plan;
mod regions;
mod segments;
mod tables;
mod walk;

use plan::Plan;
use walk::Walker;

use super::assignments::Calculator;
use super::{Layout, Output};
use crate::bind::Meaning;
use crate::classify::Routes;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::elf::SHF_TLS;
use crate::script::DataSegment;

const MAX_ROUNDS: usize = 100;
/// From then on the program headers keep their room even if fewer would do, or the two could chase each other.
const ROUNDS_THAT_MAY_SHRINK: usize = 4;

pub fn arrange<'a>(cx: &Cx<'_, 'a>, routes: &Routes<'a>, layout: &mut Layout<'a>) -> Result<()> {
    let contents = layout.contents.clone();
    let (script, symbols) = (&contents.resolved.directives.script, &contents.symbols.script);
    let mut plan = Plan::new(cx, &contents, routes, layout)?;
    let mut calculator = Calculator::new(cx.shared(), script, &symbols.definitions, layout);
    let needs_placements = contents.dynamic.has_packed_relocations
        || symbols.meanings.values().any(|meaning| matches!(meaning, Meaning::InSection(..)));

    let (mut previous, mut segment_count) = (None, 0);
    let mut rounds = 0..MAX_ROUNDS;
    let (segments, usage) = loop {
        let Some(round) = rounds.next() else {
            return Err(Problem::Conflict(
                "the addresses in the script depend on one another, and do not settle".into(),
            )
            .into());
        };
        calculator.headers_size = layout.headers_size(segment_count);
        let usage = walk_once(cx, &plan, &mut calculator, layout);
        calculator.catch_up(layout);
        let segments = segments::plan(cx.shared(), &plan, &mut calculator, layout);
        segment_count = segments.len().max(if round < ROUNDS_THAT_MAY_SHRINK { 0 } else { segment_count });
        offsets::assign(cx.shared(), &segments, layout, &mut Vec::new());

        let evaluator = &calculator.evaluator;
        let state =
            Some((addresses(layout), evaluator.assigned.clone(), evaluator.regions.clone(), segment_count));
        if state == previous {
            break (segments, usage);
        }
        previous = state;
        if needs_placements {
            layout.place_sections(cx);
        }
        if contents.dynamic.has_packed_relocations {
            plan.replace_table(layout.pack_relocations());
        }
    };
    if !needs_placements {
        layout.place_sections(cx);
    }

    calculator.finish(layout);
    // A header may claim only the alignment that its address has.
    for output in layout.outputs.iter_mut().filter(|output| output.address != 0 && !output.has_flag(SHF_TLS))
    {
        output.alignment = output.alignment.min(1 << output.address.trailing_zeros());
    }
    let mut complaints = usage.complaints(layout);
    layout.regions = usage.report();
    // Sections that have run out of their region overlap others, which is no news.
    if complaints.is_empty() && layout.is_sound() {
        checks::check_addresses(cx.shared(), layout, &mut complaints);
    }
    let has_addresses = complaints.is_empty() && layout.is_sound();
    layout.verdict.append(&mut complaints);
    layout.close(cx)?;
    offsets::assign(cx.shared(), &segments, layout, &mut complaints);
    checks::check_headers(layout, &mut complaints);
    layout.verdict.extend(complaints.into_iter().filter(|_| has_addresses));
    Ok(())
}

/// Walks the script, and again if the data segment is better off elsewhere.
fn walk_once<'s, 'a>(
    cx: &Cx<'_, 'a>,
    plan: &Plan<'s, 'a>,
    calculator: &mut Calculator<'s, 'a>,
    layout: &mut Layout<'a>,
) -> regions::Usage<'s> {
    calculator.evaluator.data_segment = DataSegment::new(!cx.options.layout.no_relro);
    let mut usage = Walker::walk(cx.shared(), plan, calculator, layout);
    let tried = calculator.evaluator.data_segment;
    let is_protected = |output: &Output| {
        output.is_loaded() && output.room() > 0 && tried.protected().contains(&output.address)
    };
    if tried.is_in_vain(layout.outputs.iter().any(is_protected)) {
        calculator.evaluator.data_segment = DataSegment::new(false);
        usage = Walker::walk(cx.shared(), plan, calculator, layout);
    }
    let first = calculator.evaluator.data_segment;
    let loaded = layout.outputs.iter().rev().filter(|output| output.is_loaded());
    let Some(start) =
        first.better_start(loaded.map(|output| (output.address, output.room(), output.alignment)))
    else {
        return usage;
    };
    calculator.evaluator.data_segment.chosen_start = Some(start);
    let usage = Walker::walk(cx.shared(), plan, calculator, layout);
    if !calculator.evaluator.data_segment.has_outgrown(&first) {
        return usage;
    }
    calculator.evaluator.data_segment.chosen_start = Some(first.start);
    Walker::walk(cx.shared(), plan, calculator, layout)
}

/// Everything about the sections that a walk can change.
fn addresses(layout: &Layout) -> Vec<u64> {
    let numbers = layout.outputs.iter().flat_map(|output| {
        let whole = [
            output.address,
            output.load_offset,
            output.size,
            output.alignment,
            output.attributes.flags.into(),
        ];
        whole.into_iter().chain(output.parts.iter().map(|part| part.offset))
    });
    numbers.chain([layout.base_address]).collect()
}
