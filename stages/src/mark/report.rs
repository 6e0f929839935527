//! Turns what the scan found into messages, in input order.

use std::sync::atomic::Ordering::Relaxed;

use super::Live;
use crate::classify::{Role, Sections};
use crate::context::{Link, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity};
use crate::hints::{explain_undefined, source_line};
use crate::ids::{Map, NameId, SectionId};
use crate::relocation::{Fault, Refusal};
use crate::resolve::Resolved;

/// How many more uses of an undefined name are listed after the first.
const FURTHER_USES: usize = 3;
/// How many undefined names get details at most. Each one takes a search of all symbols.
const MOST_EXPLAINED: usize = 100;

pub fn report<'a>(
    link: &Link,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    live: &Live,
    remarks: &Remarks,
) -> Result<()> {
    let view = |section| sections.view(resolved, section);
    if link.options.report.print_gc_sections && link.options.gc_sections {
        for section in (0..resolved.section_count as u32).map(|id| view(SectionId(id))) {
            let is_candidate = !matches!(section.section.role, Role::Ignored | Role::Discarded);
            if is_candidate && !live.has(section.id, section.section) && section.header().sh_size > 0 {
                let problem = Problem::UnusedSection(section.place(None).to_string());
                remarks.send(Diagnostic::from(problem).with_severity(Severity::Note));
            }
        }
    }
    if let (Some((section, offset)), None) =
        (live.demands.text_relocation, link.options.dynamic.allow_text_relocations)
    {
        let warning = Problem::TextRelocation.at(view(section).place(Some(offset)));
        remarks
            .send(warning.with_note("recompile with -fPIC to avoid them").with_severity(Severity::Warning));
    }

    let undefined = Errors(undefined_symbols(link, resolved, sections, &live.demands.missing));
    let mut errors = undefined.excuse_if(link.options.warns_of_undefined(), remarks);
    for (section, entry, fault) in &live.demands.faults {
        let is_excused = link.options.tolerate_errors && matches!(fault, Fault::Refused(Refusal::Discarded));
        let error = Errors::from(fault.explain(link, resolved, view(*section), entry));
        errors.0.extend(error.excuse_if(is_excused, remarks).0);
    }
    errors.into_result()
}

/// One message for each name.
fn undefined_symbols<'a>(
    link: &Link,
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
    let problems: Vec<_> = by_name.iter().map(|(name, _)| resolved.undefined_symbol(link, *name)).collect();
    // Details take searches. A message that is not shown does without, as does a link that will be tried again.
    let will_retry =
        !link.reach_back && link.should_reach_back.load(Relaxed) && !link.options.warns_of_undefined();
    let shown = if will_retry { 0 } else { link.options.report.error_limit().min(MOST_EXPLAINED) };
    let names: Vec<_> = by_name.iter().take(shown).map(|(name, _)| resolved.name(*name)).collect();
    let mut hints = match names.is_empty() || link.options.warns_of_undefined() {
        true => Vec::new().into_iter(),
        false => explain_undefined(link, resolved, &names).into_iter(),
    };
    let messages = by_name.iter().zip(problems).enumerate().map(|(position, ((_, uses), problem))| {
        let place =
            |&(section, offset): &(SectionId, u64)| sections.view(resolved, section).place(Some(offset));
        let mut message = problem.at(place(&uses[0]));
        if position < shown {
            let (first, offset) = (sections.view(resolved, uses[0].0), uses[0].1);
            let function =
                first.object.file.function_at(first.index(), offset).map(|name| link.display(name));
            message.notes.extend(match (function, source_line(resolved, sections, first, offset)) {
                (Some(function), Some(line)) => Some(format!("in function {function}, at {line}")),
                (Some(function), None) => Some(format!("in function {function}")),
                (None, line) => line.map(|line| format!("at {line}")),
            });
        }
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
