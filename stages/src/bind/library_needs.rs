//! Check libraries: whether some module defines each name that a shared library cannot do without.

use std::sync::Arc;

use super::{Symbols, Traits};
use crate::batches::Batches;
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, all, text};
use crate::elf::{self, Origin};
use crate::ids::LibraryId;
use crate::resolve::Resolved;

const LIBRARIES_PER_CHUNK: usize = 8;
const NAMES_PER_CHUNK: usize = 512;

pub fn check_libraries(
    cx: &Cx,
    resolved: Arc<Resolved>,
    symbols: Arc<Symbols>,
    remarks: Remarks,
) -> Result<()> {
    let ours = |name: &[u8]| symbols.defined(&resolved, name).map(|name| symbols.binding(name).traits);
    let is_exported = |name: &[u8]| ours(name).is_some_and(|traits| traits.contains(Traits::EXPORTED));
    let explain = |library: LibraryId, name: &[u8], problem: Problem| -> Diagnostic {
        let mut diagnostic = problem.at(resolved.libraries[library.index()].path);
        diagnostic.notes.extend(ours(name).map(|_| "the output defines it, but hidden or local".into()));
        diagnostic.with_note("--allow-shlib-undefined leaves it to the loader")
    };

    let mut errors = Errors::default();
    for &(library, name) in
        resolved.run_time.wants.iter().filter(|(_, name)| !is_exported(name) && !super::is_excused(cx, name))
    {
        let problem = match resolved.find(name) {
            Some(name) => resolved.undefined_symbol(cx, name),
            None => Problem::UndefinedSymbol(cx.display(name)),
        };
        errors.0.push(explain(library, name, problem));
    }

    let checked = &resolved.run_time.checked;
    let wants = all(cx.for_each("list versioned needs", checked.chunks(LIBRARIES_PER_CHUNK), |libraries| {
        all(libraries.iter().map(|&id| {
            let library = &resolved.libraries[id.index()];
            let wants = library.file.versioned_wants();
            Ok((id, wants.map_err(|cause| Origin::file(library.path).malformed(cause))?))
        }))
    }))?;
    let wants: Vec<_> = wants.into_iter().flatten().collect();
    let batches = Batches::new(wants.iter().map(|(_, names)| (names.len(), names.len())), NAMES_PER_CHUNK);
    let unmet = cx.for_each("check versions", batches.iter(), |spans| {
        let mut unmet = Vec::new();
        for span in spans {
            let (id, names) = &wants[span.list];
            for &(name, version) in &names[span.items.clone()] {
                if !is_in_a_library(&resolved, name, version)
                    && !is_exported(name)
                    && !is_exported(&[name, b"@", version].concat())
                {
                    let problem = Problem::UndefinedSymbol(format!("{}@{}", cx.display(name), text(version)));
                    unmet.push(explain(*id, name, problem));
                }
            }
        }
        unmet
    });
    errors.0.extend(unmet.into_iter().flatten());
    errors.excuse_if(cx.options.warns_of_undefined(), &remarks).into_result()
}

/// The loader takes a definition in that version from any library, and also one that has no version.
fn is_in_a_library(resolved: &Resolved, name: &[u8], version: &[u8]) -> bool {
    let hash = elf::gnu_hash(name);
    let files = resolved.run_time.checked.iter().map(|library| &resolved.libraries[library.index()].file);
    files.filter(|file| file.may_define(hash)).any(|file| {
        file.find(name, hash, |index| file.version_name(index).is_none_or(|found| found == version)).is_some()
    })
}
