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
    /// By name: as what libraries define or use it. Our definition has to be exported if it is of such a kind.
    pub known: &'a [Kinds],
    /// The names that a library cannot do without and that no library defines.
    pub wants: Vec<(LibraryId, &'a [u8])>,
    /// All the libraries that will be loaded, if what they want is to be checked and can be.
    pub checked: Vec<LibraryId>,
    /// The libraries that will be loaded only because others depend on them, in the loader's order.
    pub indirect: Vec<LibraryId>,
}

/// A program's variable `times` or `y1` has nothing to do with the C library's function of that name. If it were
/// exported, other libraries would call it.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Kinds(u8);

bitflags::bitflags! {
    impl Kinds: u8 {
        const FUNCTION = 1;
        const VARIABLE = 1 << 1;
        const THREAD_LOCAL = 1 << 2;
    }
}

impl Kinds {
    #[inline]
    pub fn of(symbol_type: u8) -> Self {
        match symbol_type {
            elf::STT_FUNC | elf::STT_GNU_IFUNC => Self::FUNCTION,
            elf::STT_OBJECT | elf::STT_COMMON => Self::VARIABLE,
            elf::STT_TLS => Self::THREAD_LOCAL,
            _ => Self::all(),
        }
    }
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
    let (known, defined): (&mut [Kinds], &mut [bool]) =
        (cx.arena().zeroed(names.id_bound()), cx.arena().zeroed(names.id_bound()));
    for library in &closure.libraries {
        let (answers, file) = (&answers[library.index()], &inputs.libraries[library.index()].file);
        let kinds = |index| Kinds::of(elf::st_type(file.symbol(index).st_info));
        for definition in &answers.definitions {
            known[definition.name.index()] |= kinds(definition.index);
            defined[definition.name.index()] = true;
        }
        for &(name, index) in &answers.references {
            // A reference without a version is not meant for any particular library.
            let has_version = file.version(index) & !elf::VERSYM_HIDDEN > elf::VER_NDX_GLOBAL;
            known[name.index()] |= if has_version { kinds(index) } else { Kinds::all() };
        }
    }

    let (mut wants, indirect) = (Vec::new(), closure.libraries[needed.len()..].to_vec());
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
            let name = name.map_err(|cause| Origin::file(library.path).malformed(cause))?;
            let hash = elf::gnu_hash(name);
            if !files().any(|file| file.may_define(hash) && file.find(name, hash, |_| true).is_some()) {
                wants.push((id, name));
            }
        }
    }
    Ok(RunTime { known, wants, checked, indirect })
}
