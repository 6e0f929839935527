//! Shared libraries: their dynamic symbols, versions and hash table.

use super::*;

#[derive(Default)]
pub struct LibraryFile<'a> {
    pub elf: ElfFile<'a>,
    pub soname: Option<&'a [u8]>,
    /// The libraries that this one depends on.
    pub needed: Vec<&'a [u8]>,
    pub run_path: Option<&'a [u8]>,
    pub auditors: Option<&'a [u8]>,
    pub symbols: Table<'a, Sym>,
    names: &'a [u8],
    versions: Table<'a, u16>,
    /// The name of each version that the library defines, by index.
    version_names: Vec<Option<&'a [u8]>>,
    hash: Option<GnuHash<'a>>,
    lacks_sections: bool,
}

/// `.gnu.hash`: a Bloom filter in front of buckets of consecutive symbols.
struct GnuHash<'a> {
    first_hashed: u32,
    shift: u32,
    filter: Table<'a, u64>,
    buckets: Table<'a, u32>,
    /// The hash of each hashed symbol, with the lowest bit set on the last of a bucket.
    chain: Table<'a, u32>,
}

impl<'a> LibraryFile<'a> {
    pub fn parse(data: &'a [u8], arena: &'a Arena) -> Parsed<Self> {
        let lacks_sections = sectionless::lacks_sections(data);
        let elf =
            if lacks_sections { ElfFile::from_segments(data, arena)? } else { ElfFile::parse(data, arena)? };
        let mut library = Self { elf, lacks_sections, ..Self::default() };
        for header in elf.headers.iter().map(Unaligned::get) {
            match header.sh_type {
                SHT_DYNSYM => {
                    (library.symbols, library.names) =
                        (elf.wide_table(&header, arena)?, elf.linked_strings(&header)?)
                }
                SHT_GNU_VERSYM => library.versions = elf.table(&header)?,
                SHT_GNU_VERDEF => library.read_version_names(&header)?,
                SHT_GNU_HASH => library.hash = GnuHash::parse(elf.contents(&header)?, elf.class),
                SHT_DYNAMIC => library.read_dynamic_section(&header, arena)?,
                _ => {}
            }
        }
        if !library.versions.is_empty() && library.versions.len() != library.symbols.len() {
            return Err(Malformed("the version table does not match the symbol table"));
        }
        Ok(library)
    }

    fn read_dynamic_section(&mut self, header: &SectionHeader, arena: &'a Arena) -> Parsed<()> {
        let strings = self.elf.linked_strings(header)?;
        for entry in self.elf.wide_table::<Dyn>(header, arena)?.iter().map(Unaligned::get) {
            match entry.d_tag {
                DT_NULL => break,
                DT_SONAME => self.soname = Some(string_at(strings, entry.d_val as u32)?),
                DT_NEEDED => self.needed.push(string_at(strings, entry.d_val as u32)?),
                DT_RUNPATH | DT_RPATH => self.run_path = Some(string_at(strings, entry.d_val as u32)?),
                DT_AUDIT => self.auditors = Some(string_at(strings, entry.d_val as u32)?),
                DT_FLAGS_1 if entry.d_val & DF_1_PIE != 0 => {
                    return Err(Malformed("this is an executable, not a shared library"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_version_names(&mut self, header: &SectionHeader) -> Parsed<()> {
        const CUT_SHORT: Malformed = Malformed("a version definition is cut short");
        let (bytes, strings) = (self.elf.contents(header)?, self.elf.linked_strings(header)?);
        let mut offset = 0;
        for _ in 0..header.sh_info {
            let definition: VersionDefinition = read(bytes, offset).ok_or(CUT_SHORT)?;
            let name: VersionName = read(bytes, offset + u64::from(definition.names)).ok_or(CUT_SHORT)?;
            set_version_name(&mut self.version_names, definition.index, string_at(strings, name.name)?);
            if definition.next == 0 {
                break;
            }
            offset += u64::from(definition.next);
        }
        Ok(())
    }

    pub fn symbol(&self, index: u32) -> Sym {
        self.symbols[index as usize].get()
    }

    pub fn name(&self, index: u32) -> Parsed<&'a [u8]> {
        string_at(self.names, self.symbol(index).st_name)
    }

    /// The version index of a symbol, with `VERSYM_HIDDEN` set unless it is the default for its name.
    pub fn version(&self, index: u32) -> u16 {
        self.versions.get(index as usize).map_or(VER_NDX_GLOBAL, Unaligned::get)
    }

    /// The name of a defined symbol's version, if it has one.
    pub fn version_name(&self, index: u32) -> Option<&'a [u8]> {
        *self.version_names.get(usize::from(self.version(index) & !VERSYM_HIDDEN))?
    }

    /// The symbols that the library needs from elsewhere. `.gnu.hash` keeps them ahead of the rest.
    pub fn references(&self) -> impl Iterator<Item = u32> {
        let count = self.symbols.len() as u32;
        let end = match &self.hash {
            Some(hash) if !hash.chain.is_empty() => hash.first_hashed.min(count),
            _ => count,
        };
        (1..end).filter(|&index| {
            let symbol = self.symbol(index);
            u32::from(symbol.st_shndx) == SHN_UNDEF && st_bind(symbol.st_info) != STB_LOCAL
        })
    }

    /// The names that it cannot do without, and will take from any module. A reference that names a version is
    /// for the library that defined it, and a weak one asks for nothing.
    pub fn wants(&self) -> impl Iterator<Item = Parsed<&'a [u8]>> {
        let is_wanted = |&index: &u32| {
            self.version(index) <= VER_NDX_GLOBAL && st_bind(self.symbol(index).st_info) != STB_WEAK
        };
        self.references().filter(is_wanted).map(|index| self.name(index))
    }

    /// The names that it cannot do without in a certain version, each with that version.
    pub fn versioned_wants(&self) -> Parsed<Vec<(&'a [u8], &'a [u8])>> {
        let versions = self.read_needed_versions()?;
        let strong = self.references().filter(|&index| st_bind(self.symbol(index).st_info) != STB_WEAK);
        let versioned = strong.filter_map(|index| {
            Some((index, (*versions.get(usize::from(self.version(index) & !VERSYM_HIDDEN))?)?))
        });
        versioned.map(|(index, version)| Ok((self.name(index)?, version))).collect()
    }

    /// The name of each version that the library asks of others, by index.
    fn read_needed_versions(&self) -> Parsed<Vec<Option<&'a [u8]>>> {
        const CUT_SHORT: Malformed = Malformed("a version requirement is cut short");
        let mut names = Vec::new();
        let Some(header) =
            self.elf.headers.iter().map(Unaligned::get).find(|header| header.sh_type == SHT_GNU_VERNEED)
        else {
            return Ok(names);
        };
        let (bytes, strings) = (self.elf.contents(&header)?, self.elf.linked_strings(&header)?);
        // Records could share their entries, but an honest table has no more of them than fit in it.
        let (mut offset, mut room) = (0, bytes.len() / size_of::<VersionNeedEntry>());
        for _ in 0..header.sh_info {
            let need: VersionNeed = read(bytes, offset).ok_or(CUT_SHORT)?;
            room = room.checked_sub(1 + usize::from(need.entry_count)).ok_or(CUT_SHORT)?;
            let mut entry_offset = offset + u64::from(need.entries);
            for _ in 0..need.entry_count {
                let entry: VersionNeedEntry = read(bytes, entry_offset).ok_or(CUT_SHORT)?;
                set_version_name(&mut names, entry.index, string_at(strings, entry.name)?);
                entry_offset += u64::from(entry.next);
            }
            offset += u64::from(need.next);
        }
        Ok(names)
    }

    pub fn definitions(&self) -> impl Iterator<Item = u32> {
        (1..self.symbols.len() as u32).filter(|&index| self.is_definition(index))
    }

    pub fn is_definition(&self, index: u32) -> bool {
        let symbol = self.symbol(index);
        u32::from(symbol.st_shndx) != SHN_UNDEF
            && st_bind(symbol.st_info) != STB_LOCAL
            && matches!(st_visibility(symbol.st_other), STV_DEFAULT | STV_PROTECTED)
            && self.version(index) != VER_NDX_LOCAL
    }

    /// Whether `find` takes constant time.
    pub fn is_hashed(&self) -> bool {
        self.hash.is_some()
    }

    /// A quick test that rules out most names that the library does not define, given their GNU hash.
    #[inline]
    pub fn may_define(&self, hash: u32) -> bool {
        self.hash.as_ref().is_none_or(|table| {
            let word = table.filter[(hash / 64) as usize & (table.filter.len() - 1)].get();
            (word >> (hash % 64)) & (word >> (hash.wrapping_shr(table.shift) % 64)) & 1 != 0
        })
    }

    /// A definition of `name`, whose GNU hash is `hash`, that `accept` agrees to.
    #[inline]
    pub fn find(&self, name: &[u8], hash: u32, accept: impl Fn(u32) -> bool) -> Option<u32> {
        let matches = |&index: &u32| {
            (index as usize) < self.symbols.len()
                && self.is_definition(index)
                && accept(index)
                && self.name(index).is_ok_and(|found| found == name)
        };
        let Some(table) = &self.hash else { return (1..self.symbols.len() as u32).find(matches) };
        let first = table.buckets[hash as usize % table.buckets.len()].get();
        let chain = table.chain.get(first.checked_sub(table.first_hashed)? as usize..)?;
        for (step, link) in (0..).zip(chain.iter().map(Unaligned::get)) {
            let index = first.checked_add(step)?;
            if link | 1 == hash | 1 && matches(&index) {
                return Some(index);
            }
            if link & 1 != 0 {
                break;
            }
        }
        None
    }

    /// Whether a definition takes the place of a common symbol. Only initialised data does.
    pub fn beats_common(&self, index: u32) -> bool {
        let symbol = self.symbol(index);
        st_bind(symbol.st_info) != STB_WEAK
            && !matches!(st_type(symbol.st_info), STT_FUNC | STT_GNU_IFUNC)
            && self
                .section_of(&symbol)
                .is_none_or(|section| section.sh_type != SHT_NOBITS || symbol.st_size == 0)
    }

    /// The header of the section that holds a symbol.
    pub fn section_of(&self, symbol: &Sym) -> Option<SectionHeader> {
        if self.lacks_sections && u32::from(symbol.st_shndx) < SHN_LORESERVE {
            return self.elf.section_around(symbol.st_value);
        }
        self.elf.header(symbol.st_shndx.into()).ok()
    }

    /// A library does not record a variable's alignment, but its address and its section bound it.
    pub fn alignment_of(&self, symbol: &Sym) -> u64 {
        let of_section = self.section_of(symbol).map_or(1, |section| section.sh_addralign.max(1));
        1 << (symbol.st_value | of_section).trailing_zeros().min(32)
    }

    /// Whether the loader makes the memory at `address` read-only.
    pub fn is_read_only(&self, address: u64) -> bool {
        self.elf.segments().any(|segment| {
            (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && segment.p_flags & PF_W == 0))
                && address.wrapping_sub(segment.p_vaddr) < segment.p_memsz
        })
    }
}

fn set_version_name<'a>(names: &mut Vec<Option<&'a [u8]>>, index: u16, name: &'a [u8]) {
    let index = usize::from(index & !VERSYM_HIDDEN);
    if index > VER_NDX_GLOBAL.into() {
        names.resize(names.len().max(index + 1), None);
        names[index] = Some(name);
    }
}

impl<'a> GnuHash<'a> {
    /// A table that cannot be used is as good as none: the symbols can still be read one by one.
    fn parse(bytes: &'a [u8], class: Class) -> Option<Self> {
        let [buckets, first_hashed, words, shift] =
            view::<u32>(bytes).first_chunk()?.map(|field| field.get());
        let (filter, rest) = bytes[16..].split_at_checked(words as usize * class.word_size() as usize)?;
        // The filter only saves time, so one that lets everything through can stand in for a narrow one.
        let filter = if class == Class::Elf64 { filter } else { &[u8::MAX; 8] };
        let (buckets, chain) = rest.split_at_checked(buckets as usize * 4)?;
        let table =
            Self { first_hashed, shift, filter: view(filter), buckets: view(buckets), chain: view(chain) };
        (words.is_power_of_two() && !buckets.is_empty()).then_some(table)
    }
}
