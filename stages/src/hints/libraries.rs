//! Finds the library on the search path that defines a name, so that the message can say `add -lm`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::context::{Cx, Link};
use crate::diagnostic::text;
use crate::elf;
use crate::elf::archive::{ArchiveFile, is_archive};
use crate::elf::library::LibraryFile;
use crate::ids::Set;
use crate::open::search_folders;
use crate::options::Input;
use crate::resolve::Resolved;
use crate::script::{Command, parse_script};
use crate::storage::Store;

const LIBRARIES_PER_CHUNK: usize = 8;
/// The search ends after the first round that leaves no name open.
const LIBRARIES_PER_ROUND: usize = 64;

pub fn find(cx: &Cx, resolved: &Resolved, names: &[&[u8]]) -> Vec<Option<String>> {
    let link = cx.shared();
    let mut notes = vec![None; names.len()];
    if !link.store.has_inputs_on_disk() {
        return notes;
    }
    let is_named = |stem: &[u8]| {
        link.options
            .inputs
            .iter()
            .any(|input| matches!(input, Input::Library(name, _) if name.as_bytes() == stem))
    };
    // Sanitizers define much of the C library, only to watch the calls.
    let mut libraries: Vec<_> = libraries(link, resolved)
        .into_iter()
        .filter(|(stem, _)| !is_named(stem) && !stem.ends_with(b"san"))
        .collect();
    // Of several that have a name, the plainest is the likeliest: `m` before `mvec`.
    libraries.sort_by_key(|(stem, _)| stem.len());
    let store = Store::default();
    for round in libraries.chunks(LIBRARIES_PER_ROUND) {
        let open: Vec<_> = (0..names.len()).filter(|&position| notes[position].is_none()).collect();
        if open.is_empty() {
            break;
        }
        let found = cx.for_each("search libraries", round.chunks(LIBRARIES_PER_CHUNK), |libraries| {
            let mut found = Vec::new();
            for library in libraries {
                for_each_part(&store, resolved, &library.1, true, &mut |defines| {
                    found.extend(
                        open.iter().filter(|&&position| defines(names[position])).map(|&at| (at, library)),
                    );
                });
            }
            found
        });
        for (position, (stem, path)) in found.into_iter().flatten() {
            notes[position]
                .get_or_insert_with(|| format!("{} defines it: add -l{}", path.display(), text(stem)));
        }
    }
    notes
}

/// Each operand that `-l` could take, with the file that it would find.
fn libraries(link: &Link, resolved: &Resolved) -> BTreeMap<Vec<u8>, PathBuf> {
    let is_static = |input: &Input| matches!(input, Input::Library(_, flags) if flags.static_only);
    let suffixes: &[&[u8]] = match resolved.libraries.is_empty() && link.options.inputs.iter().any(is_static)
    {
        true => &[b".a"],
        false => &[b".so", b".a"],
    };
    let (mut found, mut seen) = (BTreeMap::new(), Set::default());
    for folder in search_folders(link, resolved.target).iter().filter_map(|folder| folder.canonicalize().ok())
    {
        let Some(entries) = seen.insert(folder.clone()).then(|| folder.read_dir().ok()).flatten() else {
            continue;
        };
        let files: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
        for (suffix, file) in suffixes.iter().flat_map(|suffix| files.iter().map(move |file| (suffix, file)))
        {
            if let Some(stem) =
                file.as_bytes().strip_prefix(b"lib").and_then(|rest| rest.strip_suffix(*suffix))
            {
                found.entry(stem.to_vec()).or_insert_with(|| folder.join(file));
            }
        }
    }
    found
}

type Defines<'d> = &'d dyn Fn(&[u8]) -> bool;

/// Shows `visit` what a library defines. `libm.so` is a script, so the files that one names count too.
fn for_each_part(
    store: &Store,
    resolved: &Resolved,
    path: &Path,
    follow: bool,
    visit: &mut dyn FnMut(Defines),
) -> Option<()> {
    let data = path.is_file().then(|| store.read(path).ok())??;
    if is_archive(data) {
        let names = ArchiveFile::parse(data).ok()?.index?.names;
        let is_whole =
            |start: usize, end: usize| (start == 0 || names[start - 1] == 0) && names.get(end) == Some(&0);
        visit(&|name| {
            memchr::memmem::find_iter(names, name).any(|start| is_whole(start, start + name.len()))
        });
    } else if elf::file_type(data).is_some() {
        let file =
            elf::is_for(data, resolved.target).then(|| LibraryFile::parse(data, &store.arena).ok())??;
        let is_default = |index| file.version(index) & elf::VERSYM_HIDDEN == 0;
        visit(&|name| file.find(name, elf::gnu_hash(name), is_default).is_some());
    } else if follow {
        for command in parse_script(data).ok()? {
            let (Command::Input(inputs) | Command::Group(inputs)) = command else { continue };
            for input in inputs.iter().filter(|input| !input.is_library) {
                for_each_part(
                    store,
                    resolved,
                    &path.with_file_name(OsStr::from_bytes(&input.name)),
                    false,
                    visit,
                );
            }
        }
    }
    Some(())
}
