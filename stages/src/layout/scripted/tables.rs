//! Routes the linker's own tables. To a script they are input sections, with the names that GNU ld gives its own.

use super::plan::Entry;
use crate::classify::{Destination, Routed, Routes, Standard};
use crate::diagnostic::{Diagnostic, Problem};
use crate::ids::Map;
use crate::layout::Contents;
use crate::options::Options;
use crate::synthetic::{Anchor, Contribution};

/// A table that no rule takes is filed under its own destination, as an orphan.
pub fn route<'s, 'a>(
    options: &Options,
    contents: &Contents<'a>,
    routes: &Routes<'a>,
    entries: &mut Map<Destination, Vec<Entry<'s, 'a>>>,
    verdict: &mut Vec<Diagnostic>,
) {
    let objects = &contents.resolved.objects;
    let first_file = routes.match_file(objects.get(1).unwrap_or(&objects[0]));
    let mut tables = contents.contributions(options);
    tables.retain(|table| !table.piece_sizes.is_empty());
    if contents.dynamic.has_packed_relocations {
        tables.push(
            crate::synthetic::packed_relocations::PackedRelocations::default()
                .contribution(contents.resolved.target.format),
        );
    }
    // Without a script the linker's own go last, so that copies of variables follow `.bss`.
    let mut reported = None;
    for mut table in tables {
        let is_routed = matches!(table.anchor, Some(Anchor::Pool { .. } | Anchor::Commons(..)));
        let Some(standard) = table.destination.standard().filter(|_| !is_routed) else {
            entries.entry(table.destination).or_default().push(Entry::Table(table));
            continue;
        };
        let names = names(standard, contents.resolved.is_dynamic);
        let routed = match (standard, contents.sections.findings.unwind.first()) {
            (Standard::Frames, Some(&(first, _))) => routes.of(first),
            _ => routes.of_other(&first_file, &names, table.attributes().flags),
        };
        let is_new = reported.replace(standard) != Some(standard);
        let destination = match routed {
            // The linker's signature must not change what is loaded.
            Routed::To { outlet, .. } if standard == Standard::Comment && outlet.name != b".comment" => {
                table.destination
            }
            Routed::To { destination, .. } => destination,
            // Arm's start-up files have an `.eh_frame` without records, which scripts for firmware count on being collected.
            // Its terminator could land between `__exidx_start = .` and the index.
            Routed::Orphan
                if standard == Standard::Frames
                    && options.gc_sections
                    && contents.resolved.target.customs.has_unwind_index
                    && contents.frames.count() == 0 =>
            {
                (table.piece_sizes, table.alignment) = (vec![0], 1);
                table.destination
            }
            Routed::Orphan => {
                let is_notable = is_new && !matches!(standard, Standard::Comment | Standard::StackNote);
                verdict
                    .extend(super::orphans::complaint(options, names[0].as_bytes()).filter(|_| is_notable));
                table.destination
            }
            Routed::Discarded => {
                if is_new && is_indispensable(contents, &table) {
                    verdict.push(
                        Problem::Conflict(format!("the script discards {}, which the code uses", names[0]))
                            .into(),
                    );
                }
                // An object that does not say that its stack is plain would get an executable one.
                if standard != Standard::StackNote {
                    continue;
                }
                table.destination
            }
        };
        let list = entries.entry(destination).or_default();
        list.insert(if table.anchor == Some(Anchor::Toc) { 0 } else { list.len() }, Entry::Table(table));
    }
}

/// The names by which a script may know a table, the most exact first.
fn names(table: Standard, is_dynamic: bool) -> Vec<&'static str> {
    let own = table.header().0;
    match own {
        ".rela.dyn" => vec![own, ".rela.got", ".rela.data", ".rela.text"],
        ".rel.dyn" => vec![own, ".rel.got", ".rel.data", ".rel.text"],
        ".rela.plt" if !is_dynamic => vec![".rela.iplt", own],
        ".rel.plt" if !is_dynamic => vec![".rel.iplt", own],
        ".plt" if !is_dynamic => vec![".iplt", own],
        ".bss" => vec![".dynbss", own],
        ".bss.rel.ro" => vec![".data.rel.ro", own],
        _ => vec![own],
    }
}

fn is_indispensable(contents: &Contents, table: &Contribution) -> bool {
    match table.destination.standard() {
        Some(Standard::GotPlt | Standard::LinkageSlots) => !contents.slots.plt.is_empty(),
        Some(
            Standard::Got | Standard::Plt | Standard::MarkedPlt | Standard::Linkage | Standard::Routines,
        ) => true,
        _ => table.anchor.is_some(),
    }
}
