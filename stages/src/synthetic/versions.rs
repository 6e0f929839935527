//! `.gnu.version`, `.gnu.version_d` and `.gnu.version_r`: the version of each dynamic symbol, the versions
//! that the output defines, and those that it needs from libraries. The last two share one numbering.

use super::dynamic_symbols::{DynamicSymbols, Subject};
use super::{Contribution, entries_of};
use crate::bind::{Symbols, Traits};
use crate::classify::Standard;
use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::elf::{self, Cursor, VersionDefinition, VersionName, VersionNeed, VersionNeedEntry};
use crate::ids::{LibraryId, Map};
use crate::locate::Image;
use crate::resolve::Resolved;

const BASE_FLAG: u16 = 1;
/// A glibc too old to know `DT_RELR` would ignore it. Needing this version makes it refuse instead.
const RELR_VERSION: &[u8] = b"GLIBC_ABI_DT_RELR";

#[derive(Default)]
pub struct Versions<'a> {
    definitions: Vec<u8>,
    pub definition_count: usize,
    needs: Vec<u8>,
    pub need_count: usize,
    indexes: Map<(LibraryId, &'a [u8]), u16>,
}

impl<'a> Versions<'a> {
    /// `library_names` are the offsets in `.dynstr` of the needed libraries' names.
    pub fn new(
        link: &Link,
        resolved: &Resolved<'a>,
        symbols: &Symbols,
        table: &mut DynamicSymbols,
        library_names: &[u32],
        has_packed_relocations: bool,
    ) -> Result<Self> {
        let mut versions = Self::default();
        if !symbols.versions.is_empty() {
            versions.define(table, link.options.module_name(), &[], false);
            for (index, version) in symbols.versions.iter().enumerate() {
                versions.define(table, &version.name, &version.parents, index + 1 == symbols.versions.len());
            }
        }

        let mut wanted: Vec<Vec<&[u8]>> = vec![Vec::new(); resolved.libraries.len()];
        for import in table.imports.iter().copied() {
            let list = &mut wanted[import.library.index()];
            list.extend(
                resolved.library(import).version_name(import.index).filter(|name| !list.contains(name)),
            );
        }
        for (library, list) in resolved.libraries.iter().zip(&mut wanted).filter(|_| has_packed_relocations) {
            if library.name.starts_with(b"libc.so.") && list.iter().any(|name| name.starts_with(b"GLIBC_2."))
            {
                list.push(RELR_VERSION);
            }
        }
        if versions.definition_count + wanted.iter().map(Vec::len).sum::<usize>() + 2
            > elf::VERSYM_HIDDEN.into()
        {
            return Err(Problem::Limit("more than 32767 symbol versions".into()).into());
        }
        let needed = resolved
            .needed
            .iter()
            .zip(library_names)
            .filter(|(library, _)| !wanted[library.index()].is_empty());
        let count = needed.clone().count();
        for (&library, &file) in needed {
            versions.need(table, library, file, &wanted[library.index()], versions.need_count + 1 == count);
        }
        Ok(versions)
    }

    fn define(&mut self, table: &mut DynamicSymbols, name: &[u8], parents: &[Vec<u8>], is_last: bool) {
        self.definition_count += 1;
        let size = size_of::<VersionDefinition>() + (1 + parents.len()) * size_of::<VersionName>();
        let mut out = extend(&mut self.definitions, size);
        out.put(VersionDefinition {
            revision: 1,
            flags: if self.definition_count == 1 { BASE_FLAG } else { 0 },
            index: self.definition_count as u16,
            name_count: 1 + parents.len() as u16,
            hash: elf::sysv_hash(name),
            names: size_of::<VersionDefinition>() as u32,
            next: if is_last { 0 } else { size as u32 },
        });
        let own = table
            .name_of_version(self.definition_count as u16, name)
            .unwrap_or_else(|| table.add_string(name));
        for name in [own].into_iter().chain(parents.iter().map(|parent| table.add_string(parent))) {
            out.put(VersionName { name, next: link_to_next::<VersionName>(&out) });
        }
    }

    fn need(
        &mut self,
        table: &mut DynamicSymbols,
        library: LibraryId,
        file: u32,
        names: &[&'a [u8]],
        is_last: bool,
    ) {
        self.need_count += 1;
        let size = size_of::<VersionNeed>() + size_of::<VersionNeedEntry>() * names.len();
        let mut out = extend(&mut self.needs, size);
        let (entries, next) = (size_of::<VersionNeed>() as u32, if is_last { 0 } else { size as u32 });
        out.put(VersionNeed { revision: 1, entry_count: names.len() as u16, file, entries, next });
        for &name in names {
            let index = (self.definition_count.max(1) + 1 + self.indexes.len()) as u16;
            self.indexes.insert((library, name), index);
            let next = link_to_next::<VersionNeedEntry>(&out);
            out.put(VersionNeedEntry {
                hash: elf::sysv_hash(name),
                flags: 0,
                index,
                name: table.add_string(name),
                next,
            });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.definition_count + self.need_count == 0
    }

    pub fn contribute(&self, symbols: &DynamicSymbols, out: &mut Vec<Contribution>) {
        if !self.is_empty() {
            out.push(
                Contribution::table::<u16>(Standard::Versions, symbols.entries.len(), write_indexes)
                    .linked_to(Standard::DynamicSymbols, 0),
            );
        }
        if self.definition_count > 0 {
            let section = Contribution::new(
                Standard::VersionDefinitions,
                4,
                [self.definitions.len() as u64],
                |image, _, out| {
                    out.put_bytes(&image.dynamic.versions.definitions);
                    Ok(())
                },
            );
            out.push(section.linked_to(Standard::DynamicStrings, self.definition_count));
        }
        if self.need_count > 0 {
            let section =
                Contribution::new(Standard::VersionNeeds, 4, [self.needs.len() as u64], |image, _, out| {
                    out.put_bytes(&image.dynamic.versions.needs);
                    Ok(())
                });
            out.push(section.linked_to(Standard::DynamicStrings, self.need_count));
        }
    }
}

fn extend(bytes: &mut Vec<u8>, size: usize) -> Cursor<'_> {
    let start = bytes.len();
    bytes.resize(start + size, 0);
    Cursor::new(&mut bytes[start..])
}

/// The distance from the entry about to be written to the next, or 0 if it fills the cursor.
fn link_to_next<T>(out: &Cursor) -> u32 {
    if out.remaining() > size_of::<T>() { size_of::<T>() as u32 } else { 0 }
}

fn write_indexes(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let entries = &image.dynamic.symbols.entries;
    for entry in &entries[entries_of(piece, entries.len())] {
        // Versions are asked only of the libraries that the output names.
        let needed = entry.subject.import(&image.resolved).and_then(|import| {
            let version = image.resolved.library(import).version_name(import.index)?;
            image.dynamic.versions.indexes.get(&(import.library, version))
        });
        out.put(match (needed, entry.subject) {
            (Some(&index), _) => index,
            (None, Subject::Version(index)) => index,
            (None, Subject::Null) => elf::VER_NDX_LOCAL,
            (None, Subject::Global(global)) if global.binding.traits.contains(Traits::EXPORTED) => {
                global.version
            }
            (None, _) => elf::VER_NDX_GLOBAL,
        });
    }
    Ok(())
}
