//! Turns what the scan found into messages, in input order.

use super::Live;
use crate::classify::{Role, Sections};
use crate::context::{Link, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity};
use crate::ids::{Map, NameId, SectionId};
use crate::resolve::Resolved;

/// How many more uses of an undefined name are listed after the first.
const FURTHER_USES: usize = 3;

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

    let mut errors = Errors(undefined_symbols(link, resolved, sections, &live.demands.missing));
    if link.options.symbols.warn_unresolved {
        errors.0.drain(..).for_each(|error| remarks.send(error.with_severity(Severity::Warning)));
    }
    errors.0.extend(
        live.demands
            .faults
            .iter()
            .map(|(section, entry, fault)| fault.explain(link, resolved, view(*section), entry)),
    );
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
    let messages = by_name.into_iter().enumerate().map(|(position, (name, uses))| {
        let place =
            |&(section, offset): &(SectionId, u64)| sections.view(resolved, section).place(Some(offset));
        let mut message = resolved.undefined_symbol(link, name).at(place(&uses[0]));
        // Finding the function takes a search, which a message that is not shown can do without.
        if position < link.options.report.error_limit() {
            let first = sections.view(resolved, uses[0].0);
            let function = first.object.file.function_at(first.index(), uses[0].1);
            message.notes.extend(function.map(|function| format!("in function {}", link.display(function))));
        }
        message.notes.extend(
            uses[1..].iter().take(FURTHER_USES).map(|other| format!("also referenced by {}", place(other))),
        );
        if let Some(more @ 1..) = uses.len().checked_sub(1 + FURTHER_USES) {
            message.notes.push(format!("and {more} more times"));
        }
        message
    });
    messages.collect()
}
