//! Plan dynamic tables: everything that the loader reads, and `.dynamic`, which tells it where that is.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use super::dynamic_relocations::DynamicRelocations;
use super::dynamic_symbols::DynamicSymbols;
use super::slots::Slots;
use super::versions::Versions;
use super::{Contribution, hash_tables};
use crate::bind::Symbols;
use crate::classify::Standard;
use crate::context::{Cx, Link};
use crate::diagnostic::{Problem, Result};
use crate::elf::*;
use crate::gather::Gathered;
use crate::ids::{NameId, Referent, Set};
use crate::locate::Image;
use crate::mark::Live;
use crate::options::{LoaderFlag, Options, OutputKind, Symbolic};
use crate::resolve::Resolved;
use crate::target::Description;

const DT_GNU_FLAGS_1: u64 = 0x6fff_fdf4;
const DF_GNU_1_UNIQUE: u64 = 1;

/// Empty if the output is static.
#[derive(Default)]
pub struct Dynamic<'a> {
    pub symbols: DynamicSymbols<'a>,
    pub versions: Versions<'a>,
    pub relocations: DynamicRelocations,
    pub has_packed_relocations: bool,
    entries: Vec<(u64, Value)>,
}

#[derive(Clone, Copy)]
enum Value {
    Number(u64),
    Address(Standard),
    Inside(Standard, u64),
    Size(Standard),
    Symbol(NameId),
}

pub fn plan_dynamic_tables<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    symbols: Arc<Symbols<'a>>,
    live: Arc<Live<'a>>,
    slots: Arc<Slots<'a>>,
    gathered: Arc<Gathered<'a>>,
) -> Result<Dynamic<'a>> {
    if !resolved.is_dynamic {
        return Ok(Dynamic::default());
    }
    if cx.is_shared() && gathered.has(Standard::PreinitArray) {
        return Err(Problem::Conflict("a shared library cannot have a .preinit_array section".into()).into());
    }
    let mut table = DynamicSymbols::new(cx, &resolved, &symbols, &live, &slots)?;
    let library_names: Vec<u32> =
        resolved.needed.iter().map(|id| table.add_string(resolved.libraries[id.index()].name)).collect();
    let has_packed_relocations = cx.options.dynamic.pack_relative_relocations
        && live.demands.packed.len() + slots.got.relative.len() > 0;
    let mut dynamic = Dynamic {
        versions: Versions::new(cx, &resolved, &symbols, &mut table, &library_names, has_packed_relocations)?,
        relocations: DynamicRelocations::new(cx, &symbols, &live, &slots, &table),
        symbols: table,
        has_packed_relocations,
        entries: library_names.iter().map(|&name| (DT_NEEDED, Value::Number(name.into()))).collect(),
    };
    dynamic.add_names(cx.options, &resolved);
    for (tag, name) in [DT_INIT, DT_FINI].into_iter().zip(cx.options.dynamic.hooks()) {
        dynamic.entries.extend(symbols.defined(&resolved, name).map(|name| (tag, Value::Symbol(name))));
    }
    dynamic.add_tables(cx.options, resolved.target, &slots, &gathered);
    slots
        .plt
        .tags(&resolved, &symbols, &slots.entries)
        .for_each(|(tag, value)| dynamic.add_number(tag, value as usize));
    // The loader adds the load address to this entry where it stands, even if it has no use for it.
    match (slots.plt.ladder_tag(), cx.options.dynamic.is_read_only) {
        (Some((tag, offset)), false) => {
            dynamic.entries.push((tag, Value::Inside(resolved.target.customs.plt, offset)))
        }
        (Some(_), true) if !cx.options.dynamic.bind_now => {
            return Err(
                Problem::Conflict(format!("on {}, -z rodynamic needs -z now", resolved.target.name)).into()
            );
        }
        _ => {}
    }
    dynamic.add_flags(cx, &resolved, live.demands.text_relocation.is_some(), slots.got.uses_static_tls);
    (0..=cx.options.dynamic.spare_tags).for_each(|_| dynamic.add_number(DT_NULL, 0));
    Ok(dynamic)
}

impl Dynamic<'_> {
    fn add_number(&mut self, tag: u64, number: usize) {
        self.entries.push((tag, Value::Number(number as u64)));
    }

    fn add_section(&mut self, section: Standard, address_tag: u64, size_tag: Option<u64>) {
        self.entries.push((address_tag, Value::Address(section)));
        self.entries.extend(size_tag.map(|tag| (tag, Value::Size(section))));
    }

    fn add_names(&mut self, options: &Options, resolved: &Resolved) {
        let dynamic = &options.dynamic;
        // The loader asks only the program for audit libraries, so it answers for the libraries that it needs.
        let inherited = resolved.needed.iter().filter_map(|id| resolved.libraries[id.index()].file.auditors);
        let inherited = inherited
            .flat_map(|list| list.split(|&byte| byte == b':'))
            .map(|name| OsStr::from_bytes(name).into());
        let dependency_auditors: Vec<OsString> =
            dynamic.dependency_auditors.iter().cloned().chain(inherited).collect();
        let lists = [
            (if dynamic.old_tags { DT_RPATH } else { DT_RUNPATH }, join_distinct(&dynamic.run_paths)),
            (DT_AUDIT, join_distinct(&dynamic.auditors)),
            (DT_DEPAUDIT, join_distinct(&dependency_auditors)),
        ];
        let names = (dynamic.soname.iter().map(|name| (DT_SONAME, name.as_bytes())))
            .chain(lists.iter().filter_map(|(tag, list)| Some((*tag, list.as_deref()?))))
            .chain(dynamic.filters.iter().map(|name| (DT_FILTER, name.as_bytes())))
            .chain(dynamic.auxiliaries.iter().map(|name| (DT_AUXILIARY, name.as_bytes())));
        for (tag, name) in names {
            let offset = self.symbols.add_string(name);
            self.add_number(tag, offset as usize);
        }
    }

    fn add_tables(&mut self, options: &Options, target: &Description, slots: &Slots, gathered: &Gathered) {
        let format = target.format;
        let arrays = [
            (Standard::PreinitArray, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ),
            (Standard::InitArray, DT_INIT_ARRAY, DT_INIT_ARRAYSZ),
            (Standard::FiniArray, DT_FINI_ARRAY, DT_FINI_ARRAYSZ),
        ];
        for (array, address, size) in arrays.into_iter().filter(|(array, ..)| gathered.has(*array)) {
            self.add_section(array, address, Some(size));
        }
        if options.dynamic.hash_style.has_sysv() {
            self.add_section(Standard::Hash, DT_HASH, None);
        }
        if options.dynamic.hash_style.has_gnu() {
            self.add_section(Standard::GnuHash, DT_GNU_HASH, None);
        }
        self.add_section(Standard::DynamicStrings, DT_STRTAB, Some(DT_STRSZ));
        self.add_section(Standard::DynamicSymbols, DT_SYMTAB, None);
        self.add_number(DT_SYMENT, format.size::<Sym>() as usize);
        if options.kind != OutputKind::Shared && !options.dynamic.is_read_only {
            self.add_number(DT_DEBUG, 0);
        }
        let [table, size, entry_size, relative_count] = match format.has_addends {
            true => [DT_RELA, DT_RELASZ, DT_RELAENT, DT_RELACOUNT],
            false => [DT_REL, DT_RELSZ, DT_RELENT, DT_RELCOUNT],
        };
        if !slots.plt.is_empty() {
            self.add_section(target.customs.plt_slots, DT_PLTGOT, None);
        }
        if slots.plt.own_relocations > 0 {
            self.add_section(Standard::plt_relocations(format), DT_JMPREL, Some(DT_PLTRELSZ));
            self.add_number(DT_PLTREL, table as usize);
        }
        if !self.relocations.is_empty || slots.plt.has_other_relocations() {
            self.add_section(Standard::relocations(format), table, Some(size));
            self.add_number(entry_size, format.size::<Rela>() as usize);
        }
        if self.relocations.relative_count > 0 {
            self.add_number(relative_count, self.relocations.relative_count);
        }
        if self.has_packed_relocations {
            let [start, size, entry_size] = super::packed_relocations::tags(options);
            self.add_section(Standard::PackedRelocations, start, Some(size));
            self.add_number(entry_size, format.word_size() as usize);
        }
        if !self.versions.is_empty() {
            self.add_section(Standard::Versions, DT_VERSYM, None);
        }
        if self.versions.definition_count > 0 {
            self.add_section(Standard::VersionDefinitions, DT_VERDEF, None);
            self.add_number(DT_VERDEFNUM, self.versions.definition_count);
        }
        if self.versions.need_count > 0 {
            self.add_section(Standard::VersionNeeds, DT_VERNEED, None);
            self.add_number(DT_VERNEEDNUM, self.versions.need_count);
        }
    }

    fn add_flags(
        &mut self,
        link: &Link,
        resolved: &Resolved,
        has_text_relocations: bool,
        uses_static_tls: bool,
    ) {
        let options = link.options;
        // The flag covers every symbol, so it cannot be set if some are to stay replaceable.
        let has_exceptions =
            resolved.directives.dynamic_list.is_some() || !resolved.directives.exports.is_empty();
        let is_symbolic = link.is_shared() && options.symbols.symbolic == Symbolic::All && !has_exceptions;
        let implied = [
            (options.dynamic.bind_now, (DF_BIND_NOW, DF_1_NOW)),
            (options.kind == OutputKind::Pie, (0, DF_1_PIE)),
            (is_symbolic, (DF_SYMBOLIC, 0)),
            (has_text_relocations, (DF_TEXTREL, 0)),
            (uses_static_tls, (DF_STATIC_TLS, 0)),
        ];
        let requested = options.dynamic.flags.iter().map(|flag| match flag {
            LoaderFlag::Global => (0, DF_1_GLOBAL),
            LoaderFlag::GlobalAudit => (0, DF_1_GLOBAUDIT),
            LoaderFlag::Group => (0, DF_1_GROUP),
            LoaderFlag::InitFirst => (0, DF_1_INITFIRST),
            LoaderFlag::Interpose => (0, DF_1_INTERPOSE),
            LoaderFlag::LoadFilters => (0, DF_1_LOADFLTR),
            LoaderFlag::NoDefaultLib => (0, DF_1_NODEFLIB),
            LoaderFlag::NoDelete => (0, DF_1_NODELETE),
            LoaderFlag::NoDlopen => (0, DF_1_NOOPEN),
            LoaderFlag::NoDump => (0, DF_1_NODUMP),
            LoaderFlag::Origin => (DF_ORIGIN, DF_1_ORIGIN),
        });
        let bits = implied.into_iter().filter_map(|(is_set, bits)| is_set.then_some(bits)).chain(requested);
        let (flags, more_flags) = bits.fold((0, 0), |all, bits| (all.0 | bits.0, all.1 | bits.1));
        // Before there was `DT_FLAGS`, each flag had a tag of its own.
        let is_old = options.dynamic.old_tags;
        let tags = [
            (DT_TEXTREL, has_text_relocations),
            (DT_BIND_NOW, is_old && options.dynamic.bind_now),
            (DT_SYMBOLIC, is_old && is_symbolic),
        ];
        tags.into_iter().filter(|(_, is_set)| *is_set).for_each(|(tag, _)| self.add_number(tag, 0));
        let flags = if is_old && !uses_static_tls { 0 } else { flags };
        let gnu_flags = u64::from(options.dynamic.is_unique) * DF_GNU_1_UNIQUE;
        let words = [(DT_FLAGS, flags), (DT_FLAGS_1, more_flags), (DT_GNU_FLAGS_1, gnu_flags)]
            .into_iter()
            .filter(|(_, bits)| *bits != 0);
        self.entries.extend(words.map(|(tag, bits)| (tag, Value::Number(bits))));
    }

    pub fn contribute(&self, options: &Options, slots: &Slots, out: &mut Vec<Contribution>) {
        if self.entries.is_empty() {
            return;
        }
        let format = slots.got.format;
        self.symbols.contribute(format, out);
        hash_tables::contribute(format, &self.symbols, options.dynamic.hash_style, out);
        self.versions.contribute(&self.symbols, out);
        self.relocations.contribute(format, slots, out);
        // The loader writes to `DT_DEBUG`, and some loaders relocate the addresses in place.
        let flags = if options.dynamic.is_read_only { 0 } else { SHF_WRITE };
        let table = Contribution::records::<Dyn>(format, Standard::Dynamic, self.entries.len(), write);
        out.push(Contribution { flags, ..table.linked_to(Standard::DynamicStrings, 0) });
    }
}

/// The loader's form of a list: with colons between the items.
fn join_distinct(items: &[OsString]) -> Option<Vec<u8>> {
    let mut seen = Set::default();
    let distinct: Vec<_> =
        items.iter().map(|item| item.as_bytes()).filter(|item| seen.insert(*item)).collect();
    (!distinct.is_empty()).then(|| distinct.join(&b':'))
}

fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let entries = &image.dynamic.entries;
    for &(d_tag, value) in &entries[super::entries_of(piece, entries.len())] {
        let d_val = match value {
            Value::Number(number) => number,
            Value::Address(section) => image.start_of(section),
            Value::Inside(section, offset) => image.start_of(section) + offset,
            Value::Size(section) => image.layout.portion(section).map_or(0, |portion| portion.size),
            Value::Symbol(name) => image.address_of(Referent::Global(name))?,
        };
        image.format().put(out, Dyn { d_tag, d_val });
    }
    Ok(())
}
