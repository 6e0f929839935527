//! Shared libraries without section headers, as `-z nosectionheader` and `sstrip` leave them.
//!
//! The loader finds the tables through `PT_DYNAMIC`. This does too, and describes each as a section would have.

use super::*;

const UNREADABLE: Malformed = Malformed("it has no section headers, and its dynamic tables cannot be read");

pub(super) fn lacks_sections(data: &[u8]) -> bool {
    Class::of(data).read::<Header>(data, 0).is_some_and(|header| header.e_shoff == 0)
}

impl<'a> ElfFile<'a> {
    pub(super) fn from_segments(data: &'a [u8], arena: &'a Arena) -> Parsed<Self> {
        let file = Self { data, class: Class::of(data), ..Self::default() };
        let headers: Vec<_> =
            file.describe_tables(arena).ok_or(UNREADABLE)?.into_iter().map(Unaligned).collect();
        Ok(Self { headers: arena.copy(&headers), ..file })
    }

    pub(super) fn segments(&self) -> impl Iterator<Item = ProgramHeader> {
        let Self { data, class, .. } = *self;
        let header: Header = class.read(data, 0).unwrap_or_default();
        let offset = move |index: u64| header.e_phoff.saturating_add(index * class.size::<ProgramHeader>());
        (0..header.e_phnum.into()).map_while(move |index| class.read(data, offset(index)))
    }

    /// What a section that held this address would look like.
    pub(super) fn section_around(&self, address: u64) -> Option<SectionHeader> {
        let segment = self.segment_at(address)?;
        Some(SectionHeader {
            sh_type: if address - segment.p_vaddr < segment.p_filesz { SHT_PROGBITS } else { SHT_NOBITS },
            sh_flags: (SHF_ALLOC | (u32::from(segment.p_flags & PF_X != 0) * SHF_EXECINSTR)).into(),
            sh_addralign: segment.p_align,
            ..SectionHeader::default()
        })
    }

    fn segment_at(&self, address: u64) -> Option<ProgramHeader> {
        self.segments().find(|segment| {
            segment.p_type == PT_LOAD
                && address.checked_sub(segment.p_vaddr).is_some_and(|at| at < segment.p_memsz)
        })
    }

    fn describe_tables(&self, arena: &'a Arena) -> Option<Vec<SectionHeader>> {
        const STRINGS: u32 = 1;
        let section = |sh_type, sh_offset, sh_size| SectionHeader {
            sh_type,
            sh_offset,
            sh_size,
            sh_link: STRINGS,
            ..SectionHeader::default()
        };
        let segment = self.segments().find(|segment| segment.p_type == PT_DYNAMIC)?;
        let dynamic = section(SHT_DYNAMIC, segment.p_offset, segment.p_filesz);
        let entries = self.wide_table::<Dyn>(&dynamic, arena).ok()?;
        let value = |tag| {
            let mut entries = entries.iter().map(Unaligned::get).take_while(|entry| entry.d_tag != DT_NULL);
            entries.find(|entry| entry.d_tag == tag).map(|entry| entry.d_val)
        };
        // Few tables have a tag for their size. The others can reach no further than their segment.
        let table = |kind, tag| {
            let address = value(tag)?;
            let segment = self.segment_at(address)?;
            let skipped = address - segment.p_vaddr;
            Some(section(
                kind,
                segment.p_offset.checked_add(skipped)?,
                segment.p_filesz.checked_sub(skipped)?,
            ))
        };
        let gnu_hash = table(SHT_GNU_HASH, DT_GNU_HASH);
        let count = match table(SHT_HASH, DT_HASH) {
            Some(hash) => read::<u32>(self.contents(&hash).ok()?, 4)?.into(),
            None => count_symbols(self.contents(&gnu_hash?).ok()?, self.class)?,
        };
        let sized = |sh_size| move |header| SectionHeader { sh_size, ..header };
        let counted =
            |kind, tag, count| Some(SectionHeader { sh_info: value(count)? as u32, ..table(kind, tag)? });
        let mut headers = vec![
            SectionHeader::default(),
            table(SHT_STRTAB, DT_STRTAB).map(sized(value(DT_STRSZ)?))?,
            table(SHT_DYNSYM, DT_SYMTAB).map(sized(count * self.class.size::<Sym>()))?,
            dynamic,
        ];
        headers.extend(gnu_hash);
        headers.extend(table(SHT_GNU_VERSYM, DT_VERSYM).map(sized(2 * count)));
        headers.extend(counted(SHT_GNU_VERDEF, DT_VERDEF, DT_VERDEFNUM));
        headers.extend(counted(SHT_GNU_VERNEED, DT_VERNEED, DT_VERNEEDNUM));
        Some(headers)
    }
}

/// `.gnu.hash` does not give the number of symbols, but the last one ends the chain that starts last.
fn count_symbols(table: &[u8], class: Class) -> Option<u64> {
    let [buckets, first_hashed, words] = view::<u32>(table).first_chunk()?.map(|field| field.get() as usize);
    let rest = view::<u32>(table.get(16 + words * class.word_size() as usize..)?);
    let (buckets, chain) = rest.split_at_checked(buckets)?;
    let last_start = buckets.iter().map(|bucket| bucket.get() as usize).max().unwrap_or(0);
    if last_start == 0 {
        return Some(first_hashed as u64);
    }
    let length =
        chain.get(last_start.checked_sub(first_hashed)?..)?.iter().position(|link| link.get() & 1 != 0)?;
    Some((last_start + length + 1) as u64)
}
