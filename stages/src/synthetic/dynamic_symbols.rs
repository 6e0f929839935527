//! `.dynsym` and `.dynstr`: the symbols that the loader works with, and all the strings that it needs.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::slots::Slots;
use super::{Contribution, ENTRIES_PER_PIECE, entries_of, hash_tables};
use crate::bind::{Global, Symbols, Traits};
use crate::classify::Standard;
use crate::context::{self, Cx, Link};
use crate::diagnostic::{Problem, Result};
use crate::elf::{self, Cursor, Sym};
use crate::ids::{ObjectId, Referent};
use crate::lists;
use crate::locate::Image;
use crate::mark::Live;
use crate::relocation::Needs;
use crate::resolve::{Import, Resolved};
use crate::storage::{prefetch, prefetch_at};

#[derive(Default)]
pub struct DynamicSymbols<'a> {
    /// The null symbol, those that other modules cannot bind to, and then the rest by `.gnu.hash` bucket.
    pub entries: Vec<&'a Entry<'a>>,
    pub first_hashed: usize,
    /// The hash of each entry, close together.
    pub hashes: Vec<u32>,
    /// The libraries' symbols that entries stand for, in the order of the table.
    pub imports: Vec<Import>,
    /// By name: the index of its entry.
    indexes: &'a [AtomicU32],
    /// For each piece, and for the end: where its names start.
    name_offsets: Vec<u32>,
    /// The strings that are not symbol names, which come last. Each has bytes of its own, because build
    /// tools patch the run path in place.
    other_strings: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a [u8],
    pub hash: u32,
    pub is_hashed: bool,
    pub subject: Subject<'a>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Null,
    Global(&'a Global),
    /// Another name of a copied variable. No object mentions it, but its library does.
    Alias(Import),
    /// The name of a version that the output defines, with its index. Packaging tools list these.
    Version(u16),
}

impl Subject<'_> {
    #[inline]
    pub fn import(self, resolved: &Resolved) -> Option<Import> {
        match self {
            Self::Global(global) if global.binding.traits.contains(Traits::IMPORTED) => {
                resolved.import(global.name)
            }
            Self::Alias(import) => Some(import),
            _ => None,
        }
    }
}

impl<'a> DynamicSymbols<'a> {
    pub fn new(
        cx: &Cx<'_, 'a>,
        resolved: &Resolved<'a>,
        symbols: &Symbols<'a>,
        live: &Live,
        slots: &Slots,
    ) -> Result<Self> {
        let chosen =
            cx.for_each_with("choose", &symbols.globals, Vec::new, |entries: &mut Vec<Entry>, globals| {
                entries.clear();
                entries.extend(globals.iter().filter_map(|global| choose(cx, resolved, live, slots, global)));
                for index in 0..entries.len() {
                    if let Some(later) = entries.get(index + 12) {
                        prefetch_at::<2>(later.name, 0);
                    }
                    entries[index].hash = elf::gnu_hash(entries[index].name);
                }
                (&*cx.arena().copy(entries), entries.iter().filter(|entry| entry.is_hashed).count())
            });
        let (chosen, hashed): (Vec<_>, Vec<usize>) = chosen.into_iter().unzip();
        let mut aliases: Vec<Entry> = (slots.variables.names_of_copies(resolved).into_iter())
            .filter_map(|import| {
                let name = resolved.library(import).name(import.index).ok()?;
                let is_default = resolved.library(import).version(import.index) & elf::VERSYM_HIDDEN == 0;
                let is_mentioned = resolved
                    .find(name)
                    .is_some_and(|name| symbols.is_mentioned(name) || resolved.import(name) != Some(import));
                (is_default && !is_mentioned).then(|| Entry {
                    name,
                    hash: elf::gnu_hash(name),
                    is_hashed: true,
                    subject: Subject::Alias(import),
                })
            })
            .collect();
        for (index, version) in (elf::VER_NDX_GLOBAL + 1..).zip(&symbols.versions) {
            let name = cx.arena().copy(&version.name);
            if symbols.defined(resolved, name).is_none() {
                aliases.push(Entry {
                    name,
                    hash: elf::gnu_hash(name),
                    is_hashed: true,
                    subject: Subject::Version(index),
                });
            }
        }
        let lists = [
            &[&[Entry { name: b"", hash: 0, is_hashed: false, subject: Subject::Null }][..]],
            &chosen[..],
            &[&*cx.arena().copy(&aliases)],
        ]
        .concat();
        let hashed = hashed.iter().sum::<usize>() + aliases.len();
        let entries = hash_tables::sort_by_bucket(cx, &lists, hashed);

        let indexes: &[AtomicU32] = context::table(cx, resolved.names.id_bound());
        let pieces = cx.for_each(
            "number",
            (0..).step_by(ENTRIES_PER_PIECE).zip(entries.chunks(ENTRIES_PER_PIECE)),
            |(first, entries)| {
                for (index, entry) in (first..).zip(entries) {
                    if let Subject::Global(global) = entry.subject {
                        indexes[global.name.index()].store(index, Relaxed);
                    }
                }
                let imports: Vec<Import> =
                    entries.iter().filter_map(|entry| entry.subject.import(resolved)).collect();
                let hashes: Vec<u32> = entries.iter().map(|entry| entry.hash).collect();
                (entries.iter().map(|entry| entry.name.len() + 1).sum::<usize>(), imports, hashes)
            },
        );
        let (sizes, imports, hashes): (Vec<_>, Vec<_>, Vec<_>) = pieces.into_iter().collect();
        i32::try_from(sizes.iter().sum::<usize>())
            .map_err(|_| Problem::Limit("the dynamic symbols' names exceed 2 GiB".into()))?;
        let mut name_offsets = vec![0];
        sizes
            .into_iter()
            .for_each(|size| name_offsets.push(name_offsets[name_offsets.len() - 1] + size as u32));
        Ok(Self {
            first_hashed: entries.len() - hashed,
            entries,
            hashes: lists::flatten(cx, hashes),
            imports: imports.concat(),
            indexes,
            name_offsets,
            other_strings: Vec::new(),
        })
    }

    /// Where the symbol of a version has its name. `readelf` knows such a symbol by its sharing that string.
    pub fn name_of_version(&self, version: u16, name: &[u8]) -> Option<u32> {
        let hashed = &self.entries[self.first_hashed..];
        let bucket = |hash| hash % hash_tables::bucket_count(hashed.len());
        let ours = bucket(elf::gnu_hash(name));
        let start = self.first_hashed + hashed.partition_point(|entry| bucket(entry.hash) < ours);
        let mut neighbours = self.entries[start..].iter().take_while(|entry| bucket(entry.hash) == ours);
        let index = start
            + neighbours
                .position(|entry| matches!(entry.subject, Subject::Version(other) if other == version))?;
        let earlier = &self.entries[index - index % ENTRIES_PER_PIECE..index];
        Some(
            self.name_offsets[index / ENTRIES_PER_PIECE]
                + earlier.iter().map(|entry| entry.name.len() as u32 + 1).sum::<u32>(),
        )
    }

    /// Adds a string to `.dynstr` and returns its offset.
    pub fn add_string(&mut self, string: &[u8]) -> u32 {
        let offset = self.name_offsets[self.name_offsets.len() - 1] + self.other_strings.len() as u32;
        self.other_strings.extend([string, b"\0"].concat());
        offset
    }

    #[inline]
    pub fn index(&self, referent: Referent) -> u32 {
        if let Referent::Global(name) = referent { self.indexes[name.index()].load(Relaxed) } else { 0 }
    }

    pub fn contribute(&self, format: elf::Format, out: &mut Vec<Contribution>) {
        out.push(
            Contribution::records::<Sym>(format, Standard::DynamicSymbols, self.entries.len(), write_symbols)
                .linked_to(Standard::DynamicStrings, 1),
        );
        let sizes = self.name_offsets.windows(2).map(|pair| u64::from(pair[1] - pair[0]));
        out.push(Contribution::new(Standard::DynamicStrings, 1, sizes, write_names));
        out.push(Contribution::new(
            Standard::DynamicStrings,
            1,
            [self.other_strings.len() as u64],
            |image, _, out| {
                out.put_bytes(&image.dynamic.symbols.other_strings);
                Ok(())
            },
        ));
    }
}

#[inline]
fn choose<'a>(
    cx: &Cx,
    resolved: &Resolved<'a>,
    live: &Live,
    slots: &Slots,
    global: &'a Global,
) -> Option<Entry<'a>> {
    let traits = global.binding.traits;
    let is_hashed = if traits.contains(Traits::EXPORTED) {
        true
    } else if traits.contains(Traits::PREEMPTIBLE) {
        // A canonical PLT entry and a copy are definitions, as far as other modules can tell.
        let import = resolved.import(global.name).filter(|_| traits.contains(Traits::IMPORTED));
        let is_copied = import.is_some_and(|import| slots.variables.copy_of(resolved, import).is_some());
        if !is_copied && !is_used_externally(cx, live, global) {
            return None;
        }
        is_copied || live.needs(global.name).contains(Needs::CANONICAL)
    } else {
        return None;
    };
    let mut name = resolved.name(global.name);
    if traits.contains(Traits::VERSIONED) {
        name = name.split(|&byte| byte == b'@').next().unwrap_or(name);
    }
    Some(Entry { name, hash: 0, is_hashed, subject: Subject::Global(global) })
}

/// Whether a name that no object defines is worth listing. Without garbage collection, a mention is enough.
pub fn is_used_externally(link: &Link, live: &Live, global: &Global) -> bool {
    let is_mentioned = match global.owner.object {
        ObjectId(0) => is_requested(global) && global.binding.traits.contains(Traits::IMPORTED),
        _ => !link.options.gc_sections,
    };
    !live.needs(global.name).is_empty() || (is_mentioned && !global.binding.traits.contains(Traits::MISSING))
}

/// Whether only an option such as `-u` refers to the name.
pub fn is_requested(global: &Global) -> bool {
    global.owner.object == ObjectId(0) && elf::st_bind(global.symbol.st_info) == elf::STB_GLOBAL
}

fn write_symbols(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let table = &image.dynamic.symbols;
    let mut st_name = table.name_offsets[piece];
    let entries = &table.entries[entries_of(piece, table.entries.len())];
    for (index, entry) in entries.iter().enumerate() {
        // The table is in order of hash, so each step from an entry to its address misses the cache.
        let global_at = |steps| match entries.get::<usize>(index + steps)?.subject {
            Subject::Global(global) => Some(global),
            _ => None,
        };
        entries.get(index + 24).inspect(|later| prefetch::<Entry>(**later));
        global_at(16).inspect(|later| prefetch::<Global>(*later));
        global_at(8).inspect(|later| image.prefetch_value(later.name));
        let symbol = match entry.subject {
            Subject::Null => Sym::default(),
            Subject::Version(_) => Sym {
                st_info: (elf::STB_GLOBAL << 4) | elf::STT_OBJECT,
                st_shndx: elf::SHN_ABS as u16,
                ..Sym::default()
            },
            Subject::Global(global) => image.describe_export(global)?.entry,
            Subject::Alias(import) => image.describe_import(import, None).entry,
        };
        image.format().put(out, Sym { st_name, ..symbol });
        st_name += entry.name.len() as u32 + 1;
    }
    Ok(())
}

fn write_names(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let entries = &image.dynamic.symbols.entries;
    let entries = &entries[entries_of(piece, entries.len())];
    for (index, entry) in entries.iter().enumerate() {
        entries.get(index + 20).inspect(|later| prefetch::<Entry>(**later));
        entries.get(index + 10).inspect(|later| prefetch_at::<2>(later.name, 0));
        out.put_string(entry.name);
    }
    Ok(())
}
