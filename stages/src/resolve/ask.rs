//! Asks each shared library which of our names it knows.
//!
//! A library can export a hundred thousand names to a program that uses ten. So its symbols never enter our
//! table: whichever side is smaller is looked up in the other.

use std::ops::Range;

use crate::batches::Batches;
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf::library::LibraryFile;
use crate::elf::{self, Origin, Parsed};
use crate::ids::NameId;
use crate::load::{Loaded, Versioned};
use crate::open::Library;
use crate::storage::Interner;

const LOOKUPS_PER_CHUNK: usize = 1024;
/// A probe that the Bloom filter turns away is this much cheaper than hashing a name and looking it up.
const PROBES_PER_LOOKUP: usize = 4;

#[derive(Default)]
pub struct Answers {
    pub definitions: Vec<Definition>,
    /// Our names that the library refers to, with the index of its symbol.
    pub references: Vec<(NameId, u32)>,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub name: NameId,
    pub index: u32,
}

impl Answers {
    pub fn definition_count(&self) -> usize {
        self.definitions.len()
    }
}

pub fn ask_libraries<'a>(
    cx: &Cx<'_, 'a>,
    libraries: &[Library<'a>],
    loaded: &Loaded<'a>,
) -> Result<Vec<Answers>> {
    let names = &loaded.reader.names;
    let probe_cost = names.id_bound() / PROBES_PER_LOOKUP;
    let should_probe = |file: &LibraryFile| file.is_hashed() && probe_cost < file.symbols.len();
    // Hashing our names is only worth it if enough lookups are saved.
    let saved = libraries.iter().filter(|library| should_probe(&library.file));
    let probing =
        saved.map(|library| library.file.symbols.len() - probe_cost).sum::<usize>() > names.id_bound() / 2;
    let hashes: Vec<u32> = match probing {
        true => (0..names.id_bound() as u32).map(|id| elf::gnu_hash(names.key(id))).collect(),
        false => Vec::new(),
    };
    let versioned = if libraries.is_empty() { Vec::new() } else { loaded.versioned_references() };

    let hashes_for = |file: &LibraryFile| (probing && should_probe(file)).then_some(&hashes[..]);
    let costs = libraries.iter().map(|Library { file, .. }| match hashes_for(file) {
        Some(hashes) => (hashes.len().max(1), probe_cost + 64),
        None => (file.symbols.len().max(1), file.symbols.len() + 64),
    });
    let batches = Batches::new(costs, LOOKUPS_PER_CHUNK);
    let parts = cx.for_each("ask libraries", batches.iter(), |spans| {
        cx.describe(|| libraries[spans[0].list].path);
        all(spans.iter().map(|span| {
            let Library { file, path, .. } = &libraries[span.list];
            let answers = ask(file, names, hashes_for(file), &span.items, &versioned);
            Ok((span.list, answers.map_err(|cause| Origin::file(path).malformed(cause))?))
        }))
    });
    let mut answers: Vec<Answers> = libraries.iter().map(|_| Answers::default()).collect();
    for (library, part) in all(parts)?.into_iter().flatten() {
        answers[library].definitions.extend(part.definitions);
        answers[library].references.extend(part.references);
    }
    Ok(answers)
}

/// Answers for `part` of our names if they come with hashes, and otherwise for that part of the library's symbols.
fn ask(
    file: &LibraryFile,
    names: &Interner,
    hashes: Option<&[u32]>,
    part: &Range<usize>,
    versioned: &[(NameId, Versioned)],
) -> Parsed<Answers> {
    // A plain name means the default version.
    let is_default = |index| file.version(index) & elf::VERSYM_HIDDEN == 0;
    let (mut definitions, mut references) = (Vec::new(), Vec::new());
    if let Some(hashes) = hashes {
        let asked = (part.start as u32..).zip(hashes.get(part.clone()).unwrap_or_default());
        for (id, &hash) in asked.filter(|(_, hash)| file.may_define(**hash)) {
            let found = file.find(names.key(id), hash, is_default);
            definitions.extend(found.map(|index| Definition { name: NameId(id), index }));
        }
    } else {
        let indexes = part.start.max(1) as u32..part.end as u32;
        for index in indexes.filter(|&index| file.is_definition(index) && is_default(index)) {
            definitions
                .extend(names.find(file.name(index)?).map(|id| Definition { name: NameId(id), index }));
        }
    }
    if part.start == 0 {
        ask_for_versions(file, versioned, &mut definitions);
        for index in file.references() {
            references.extend(names.find(file.name(index)?).map(|id| (NameId(id), index)));
        }
    }
    Ok(Answers { definitions, references })
}

/// Answers for our names of the form `foo@V`, which are sorted by `foo` and then `V`.
fn ask_for_versions(
    file: &LibraryFile,
    versioned: &[(NameId, Versioned)],
    definitions: &mut Vec<Definition>,
) {
    if versioned.is_empty() || (file.is_hashed() && versioned.len() < file.symbols.len()) {
        for &(name, Versioned { base, version, .. }) in versioned {
            // `foo@` asks for the definition that has no version.
            let has_version = |index| file.version_name(index).unwrap_or_default() == version;
            let found = file.find(base, elf::gnu_hash(base), has_version);
            definitions.extend(found.map(|index| Definition { name, index }));
        }
        return;
    }
    for index in file.definitions() {
        let (Some(version), Ok(base)) = (file.version_name(index), file.name(index)) else { continue };
        let found =
            versioned.binary_search_by_key(&(base, version), |(_, symbol)| (symbol.base, symbol.version));
        definitions.extend(found.map(|found| Definition { name: versioned[found].0, index }));
    }
}
