//! Turns an object's REL, CREL and ELF32 relocation sections into the ELF64 RELA tables that phases read.

use std::borrow::Cow;

use super::compressed::{Compressed, has_older_name};
use super::object::ObjectFile;
use super::*;
use crate::batches::cut;

const OVERLAP: Malformed = Malformed("relocation tables overlap");
const CUT_SHORT: Malformed = Malformed("a relocation table is cut short");

/// Whether an ELF64 object has relocations that are not RELA.
///
/// Reading every header would slow down every link. An assembler uses one format throughout, so its last
/// relocation section tells. Only `ld -r` mixes formats, and it alone has the section names neither first nor last.
#[inline]
pub fn has_other_formats(elf: &ElfFile) -> bool {
    let headers = elf.headers.iter().rev().map(Unaligned::get);
    let mut kinds = headers.filter(is_relocation_table).map(|header| header.sh_type);
    if elf.names_index == 1 || elf.names_index as usize + 1 == elf.headers.len() {
        kinds.next().is_some_and(|kind| kind != SHT_RELA)
    } else {
        kinds.any(|kind| kind != SHT_RELA)
    }
}

/// An excluded table is dropped with its section, and is left as it is.
#[inline]
fn is_relocation_table(header: &SectionHeader) -> bool {
    matches!(header.sh_type, SHT_RELA | SHT_REL | SHT_CREL) && header.sh_flags & u64::from(SHF_EXCLUDE) == 0
}

/// Returns the bytes of the new tables, and changes the headers to give offsets in those.
pub fn widen<'a>(elf: &mut ElfFile<'a>, target: &Description, arena: &'a Arena) -> Parsed<&'a [u8]> {
    let headers = arena.copy(elf.headers);
    let mut entries = Vec::new();
    let mut unread = elf.data.len() as u64;
    for header in headers.iter_mut().filter(|header| is_relocation_table(&header.get())) {
        let (old, first) = (header.get(), entries.len());
        unread = unread.checked_sub(old.sh_size).ok_or(OVERLAP)?;
        if !read_table(elf, &old, &mut entries)? {
            let contents = expanded_contents(elf, &elf.header(old.sh_info)?)?;
            for entry in &mut entries[first..] {
                entry.r_addend = target.read_addend(entry.kind(), &contents, entry.r_offset);
            }
        }
        let size = |count: usize| (count * size_of::<Rela>()) as u64;
        let (sh_offset, sh_size) = (size(first), size(entries.len() - first));
        header.0 = SectionHeader { sh_type: SHT_RELA, sh_offset, sh_size, sh_entsize: size(1), ..old };
    }
    elf.headers = headers;
    Ok(arena.copy(bytes_of(&entries)))
}

/// The index of a loaded section, and its relocations.
pub type Edited<'t> = (u32, &'t mut [Rela]);

/// Lets `change` work on copies of an object's section headers and of the relocations of its loaded sections.
pub fn edit<'a>(
    object: &mut ObjectFile<'a>,
    arena: &'a Arena,
    change: impl FnOnce(&mut [Unaligned<SectionHeader>], &mut [Edited]),
) -> Parsed<()> {
    let is_read = |header: SectionHeader| header.sh_type == SHT_RELA && is_relocation_table(&header);
    let indexes = (0..).zip(object.elf.headers).filter(|(_, header)| is_read(header.get()));
    let tables: Vec<_> =
        indexes.map(|(index, _)| Ok((index, object.relocations(index)?))).collect::<Parsed<_>>()?;
    let count: usize = tables.iter().map(|(_, table)| table.len()).sum();
    if count * size_of::<Rela>() > object.relocation_data.len() {
        return Err(OVERLAP);
    }
    let (headers, mut entries) = (arena.copy(object.elf.headers), Vec::with_capacity(count));
    for (index, table) in &tables {
        headers[*index as usize].0.sh_offset = size_of_val(&entries[..]) as u64;
        entries.extend(table.iter().map(Unaligned::get));
    }
    let (mut rest, mut loaded) = (&mut entries[..], Vec::new());
    for (index, table) in tables {
        let (section, own) = (headers[index as usize].get().sh_info, cut(&mut rest, table.len()));
        if object.elf.header(section).is_ok_and(|header| header.sh_flags & u64::from(SHF_ALLOC) != 0) {
            loaded.push((section, own));
        }
    }
    change(headers, &mut loaded);
    (object.elf.headers, object.relocation_data) = (headers, arena.copy(bytes_of(&entries)));
    Ok(())
}

/// Appends the entries of a table of any format, and returns whether it has addends.
pub fn read_table(elf: &ElfFile, header: &SectionHeader, entries: &mut Vec<Rela>) -> Parsed<bool> {
    match header.sh_type {
        SHT_CREL => read_compact(elf.contents(header)?, elf.class, entries),
        _ => read_records(elf, header, entries),
    }
}

fn read_records(elf: &ElfFile, header: &SectionHeader, entries: &mut Vec<Rela>) -> Parsed<bool> {
    let format = Format { class: elf.class, has_addends: header.sh_type == SHT_RELA };
    let records = elf.contents(header)?.chunks_exact(format.size::<Rela>() as usize);
    if !records.remainder().is_empty() {
        return Err(CUT_SHORT);
    }
    entries.extend(records.filter_map(|record| {
        let mut padded = [0; size_of::<Rela>()];
        padded[..record.len()].copy_from_slice(record);
        elf.class.read::<Rela>(&padded, 0)
    }));
    Ok(format.has_addends)
}

/// CREL gives each relocation as its differences from the one before, in LEB128. The first number holds the step
/// in the offset, above one bit for each other field that changes. Returns whether the table has addends.
fn read_compact(bytes: &[u8], class: Class, entries: &mut Vec<Rela>) -> Parsed<bool> {
    let mut numbers = Leb128(bytes);
    let header = numbers.unsigned()?;
    let (count, has_addends, shift) = (header >> 3, header & 4 != 0, header & 3);
    let flag_bits = 2 + u32::from(has_addends);
    let (mut offset, mut fields) = (0u64, [0i64; 3]);
    for _ in 0..count {
        let step = numbers.unsigned()?;
        offset = offset.wrapping_add((step >> flag_bits << shift) as u64);
        for (bit, field) in (0..flag_bits).zip(&mut fields) {
            if step & (1 << bit) != 0 {
                *field = field.wrapping_add(numbers.signed()?);
            }
        }
        let [symbol, kind, addend] = fields;
        entries.push(match class {
            Class::Elf32 => rela((offset as u32).into(), kind as u32, symbol as u32, addend as i32 as u64),
            Class::Elf64 => rela(offset, kind as u32, symbol as u32, addend as u64),
        });
    }
    Ok(has_addends)
}

/// A step backwards wraps around, so with its flags a number can have 67 bits.
struct Leb128<'b>(&'b [u8]);

impl Leb128<'_> {
    #[inline]
    fn unsigned(&mut self) -> Parsed<u128> {
        let last = self.0.iter().take(10).position(|byte| byte & 0x80 == 0).ok_or(CUT_SHORT)?;
        let (number, rest) = self.0.split_at(last + 1);
        self.0 = rest;
        Ok(number.iter().rfold(0, |value, byte| (value << 7) | u128::from(byte & 0x7f)))
    }

    #[inline]
    fn signed(&mut self) -> Parsed<i64> {
        let before = self.0.len();
        let value = self.unsigned()?;
        let unused = 128 - 7 * (before - self.0.len());
        Ok(((value << unused) as i128 >> unused) as i64)
    }
}

/// Relocations apply to a compressed section's real bytes, so that is where its addends are.
fn expanded_contents<'a>(elf: &ElfFile<'a>, header: &SectionHeader) -> Parsed<Cow<'a, [u8]>> {
    let bytes = elf.contents(header)?;
    if header.sh_flags & u64::from(SHF_COMPRESSED) == 0 && !has_older_name(elf.section_name_onwards(header)) {
        return Ok(bytes.into());
    }
    // Damage is reported if the section is linked.
    let Ok(compressed) = Compressed::parse(bytes, elf.class) else { return Ok(Cow::default()) };
    let mut expanded = vec![0; compressed.size as usize];
    _ = compressed.expand_into(&mut expanded);
    Ok(expanded.into())
}
