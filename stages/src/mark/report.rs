//! Turns what the scan found into messages, in input order.

use std::sync::atomic::Ordering::Relaxed;

use super::Live;
use crate::classify::{Role, Sections};
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity, text};
use crate::hints::{explain_undefined, source_line};
use crate::ids::{Map, NameId, SectionId};
use crate::relocation::{Fault, Refusal};
use crate::resolve::Resolved;

/// How many more uses of an undefined name are listed after the first.
const FURTHER_USES: usize = 3;
/// How many undefined names get details at most. Each one takes a search of all symbols.
const MOST_EXPLAINED: usize = 100;

pub fn report<'a>(
    cx: &Cx,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    live: &Live,
    remarks: &Remarks,
) -> Result<()> {
    let view = |section| sections.view(resolved, section);
    if cx.options.report.print_gc_sections && cx.options.gc_sections {
        for section in (0..resolved.section_count as u32).map(|id| view(SectionId(id))) {
            let is_candidate = !matches!(section.section.role, Role::Ignored | Role::Discarded);
            if is_candidate && !live.has(section.id, section.section) && section.header().sh_size > 0 {
                let problem = Problem::UnusedSection(section.place(None).to_string());
                remarks.send(Diagnostic::from(problem).with_severity(Severity::Note));
            }
        }
    }
    if let (Some((section, offset)), None) =
        (live.demands.text_relocation, cx.options.dynamic.allow_text_relocations)
    {
        let warning = Problem::TextRelocation.at(view(section).place(Some(offset)));
        remarks
            .send(warning.with_note("recompile with -fPIC to avoid them").with_severity(Severity::Warning));
    }

    let undefined = Errors(undefined_symbols(cx, resolved, sections, &live.demands.missing));
    let mut errors = undefined.excuse_if(cx.options.warns_of_undefined(), remarks);
    for (section, entry, fault) in &live.demands.faults {
        let is_excused = cx.options.tolerate_errors && matches!(fault, Fault::Refused(Refusal::Discarded));
        let error = Errors::from(fault.explain(cx, resolved, view(*section), entry));
        errors.0.extend(error.excuse_if(is_excused, remarks).0);
    }
    errors.into_result()
}

/// One message for each name.
fn undefined_symbols<'a>(
    cx: &Cx,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    uses: &[(SectionId, u64, NameId)],
) -> Vec<Diagnostic> {
    let mut by_name: Vec<(NameId, Vec<(SectionId, u64)>)> = Vec::new();
    let mut positions = Map::default();
    for &(section, offset, name) in uses {
        let position = *positions.entry(name).or_insert(by_name.len());
        if position == by_name.len() {
            by_name.push((name, Vec::new()));
        }
        by_name[position].1.push((section, offset));
    }
    by_name.iter().for_each(|(name, _)| resolved.note_undefined(cx, *name));
    // Details take searches. A message that is not shown does without, as does a link that will be tried again.
    let is_tolerated = cx.options.warns_of_undefined();
    let shown = match !cx.reach_back && cx.should_reach_back.load(Relaxed) {
        _ if is_tolerated => usize::MAX,
        true => 0,
        false => cx.options.report.error_limit(),
    };
    let explained = &by_name[..by_name.len().min(shown).min(MOST_EXPLAINED)];
    let names: Vec<_> = explained.iter().map(|(name, _)| resolved.name(*name)).collect();
    let mut hints = match names.is_empty() || is_tolerated {
        true => Vec::new().into_iter(),
        false => explain_undefined(cx, resolved, &names).into_iter(),
    };
    let sources = cx.for_each("find source lines", explained, |(_, uses)| {
        let (first, offset) = (sections.view(resolved, uses[0].0), uses[0].1);
        let function = first.object.file.function_at(first.index(), offset).map(|name| cx.display(name));
        match (function, source_line(resolved, sections, first, offset)) {
            (Some(function), Some(line)) => Some(format!("in function {function}, at {line}")),
            (Some(function), None) => Some(format!("in function {function}")),
            (None, line) => line.map(|line| format!("at {line}")),
        }
    });
    let mut sources = sources.into_iter();
    let place = |&(section, offset): &(SectionId, u64)| sections.view(resolved, section).place(Some(offset));
    let messages = by_name.iter().enumerate().map(|(position, (name, uses))| {
        let name = resolved.name(*name);
        if position >= shown {
            return Problem::UndefinedSymbol(text(name)).into();
        }
        let mut message = Problem::UndefinedSymbol(cx.display(name)).at(place(&uses[0]));
        message.notes.extend(sources.next().flatten());
        message.notes.extend(
            uses[1..].iter().take(FURTHER_USES).map(|other| format!("also referenced by {}", place(other))),
        );
        if let Some(more @ 1..) = uses.len().checked_sub(1 + FURTHER_USES) {
            message.notes.push(format!("and {more} more times"));
        }
        message.notes.extend(hints.next().into_iter().flatten());
        message
    });
    messages.collect()
}
