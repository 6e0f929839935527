//! What the libraries that will be loaded with the output ask of it.

use super::ask::{Answers, ask_libraries};
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::{self, Origin};
use crate::ids::{LibraryId, NameId};
use crate::load::Loaded;
use crate::open::Inputs;

#[derive(Default)]
pub struct RunTime<'a> {
    /// By name: whether a library defines or uses it, so that our definition has to be exported.
    pub known: &'a [bool],
    /// The names that a library cannot do without and that no library defines.
    pub wants: Vec<(LibraryId, &'a [u8])>,
    /// All the libraries that will be loaded, if what they want is to be checked and can be.
    pub checked: Vec<LibraryId>,
}

pub fn survey<'a>(
    cx: &Cx<'_, 'a>,
    inputs: &mut Inputs<'a>,
    loaded: &Loaded<'a>,
    needed: &[LibraryId],
    answers: &mut Vec<Answers>,
) -> Result<RunTime<'a>> {
    // A shared library exports all that it can in any case.
    let should_check = cx.options.checks_libraries();
    if needed.is_empty() || (cx.is_shared() && !should_check) {
        return Ok(RunTime::default());
    }
    let closure = inputs.open_dependencies(cx.shared(), needed);
    answers.extend(ask_libraries(cx, &inputs.libraries[answers.len()..], loaded)?);

    let names = &loaded.reader.names;
    let (known, defined): (&mut [bool], &mut [bool]) =
        (cx.arena().zeroed(names.id_bound()), cx.arena().zeroed(names.id_bound()));
    for answers in closure.libraries.iter().map(|library| &answers[library.index()]) {
        for definition in &answers.definitions {
            (known[definition.name.index()], defined[definition.name.index()]) = (true, true);
        }
        answers.references.iter().for_each(|name| known[name.index()] = true);
    }

    let mut wants = Vec::new();
    let checked = if should_check && closure.is_complete { closure.libraries } else { Vec::new() };
    let files = || checked.iter().map(|library| &inputs.libraries[library.index()].file);
    for &id in &checked {
        if let Some(listed) = loaded.library_wants.get(id.index()) {
            wants.extend(
                listed
                    .iter()
                    .filter(|name| !defined[name.index()])
                    .map(|&NameId(name)| (id, names.key(name))),
            );
            continue;
        }
        let library = &inputs.libraries[id.index()];
        for name in library.file.wants() {
            let name = name.map_err(|cause| Origin { path: library.path, member: None }.malformed(cause))?;
            let hash = elf::gnu_hash(name);
            if !files().any(|file| file.may_define(hash) && file.find(name, hash, |_| true).is_some()) {
                wants.push((id, name));
            }
        }
    }
    Ok(RunTime { known, wants, checked })
}
