//! Readers for the binary files that a link takes. They know nothing of linking.
//!
//! Every reader borrows from the file in place and checks a table's bounds once, when it is first viewed.

pub mod archive;
pub mod attributes;
pub mod builder;
pub mod compressed;
mod format;
pub mod library;
pub mod object;
pub mod properties;
mod records;
pub mod relocations;
mod sectionless;

use std::mem::offset_of;
use std::path::Path;

pub use format::{Class, Format, Wide};
pub use goblin::elf64::dynamic::*;
pub use goblin::elf64::header::{
    EI_CLASS, EI_DATA, ELFCLASS32, ELFCLASS64, ELFDATA2LSB, ELFMAG, ELFOSABI_GNU, EM_X86_64, ET_DYN, ET_EXEC,
    ET_REL, Header,
};
pub use goblin::elf64::program_header::*;
pub use goblin::elf64::reloc::Rela;
pub use goblin::elf64::section_header::*;
pub use goblin::elf64::sym::*;
pub use records::{
    Cursor, Record, Table, Unaligned, VersionDefinition, VersionName, VersionNeed, VersionNeedEntry,
};
pub use records::{bytes_of, read, slice, view};

use crate::diagnostic::{Errors, Place, Problem, text};
use crate::storage::Arena;
use crate::target::Description;

// What goblin lacks.
pub const SHT_RELR: u32 = 19;
pub const SHT_ANDROID_RELR: u32 = 0x6fff_ff00;
pub const SHT_GNU_SFRAME: u32 = 0x6fff_fff4;
pub const SHT_RISCV_ATTRIBUTES: u32 = 0x7000_0003;
pub const SHT_ARM_EXIDX: u32 = 0x7000_0001;
pub const SHT_ARM_ATTRIBUTES: u32 = 0x7000_0003;
pub const SHT_CREL: u32 = 0x4000_0014;
pub const SHF_GNU_RETAIN: u32 = 1 << 21;
pub const SHF_GNU_MBIND: u32 = 1 << 24;
/// The type for the first of this many kinds of memory.
pub const PT_GNU_MBIND: u32 = 0x6474_e555;
pub const MEMORY_KINDS: u32 = 4096;
pub const SHF_X86_64_LARGE: u32 = 1 << 28;
pub const SHN_X86_64_LCOMMON: u32 = 0xff02;
pub const GRP_COMDAT: u32 = 1;
pub const DT_RELRSZ: u64 = 35;
pub const DT_RELR: u64 = 36;
pub const DT_RELRENT: u64 = 37;
pub const DT_ANDROID_RELR: u64 = 0x6fff_e000;
pub const DT_ANDROID_RELRSZ: u64 = 0x6fff_e001;
pub const DT_ANDROID_RELRENT: u64 = 0x6fff_e003;
pub const DT_AUXILIARY: u64 = 0x7fff_fffd;
pub const DT_FILTER: u64 = 0x7fff_ffff;
pub const VER_NDX_LOCAL: u16 = 0;
pub const VER_NDX_GLOBAL: u16 = 1;
pub const VERSYM_HIDDEN: u16 = 0x8000;

/// The largest size of a section or a variable, in the input or the output.
pub const MAX_SIZE: u64 = 1 << 40;
/// The most sections, and the most symbols, that a link can have.
pub const MAX_COUNT: usize = 1 << 28;

/// What is wrong with a file. The caller knows which file.
#[derive(Clone, Copy, Debug)]
pub struct Malformed(pub &'static str);

pub const NOT_AN_OBJECT: Malformed = Malformed("file format not recognized");

pub type Parsed<T> = Result<T, Malformed>;

/// Where a file's bytes came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub path: &'a Path,
    pub member: Option<&'a [u8]>,
}

impl<'a> Origin<'a> {
    /// A file that is in no archive.
    pub fn file(path: &'a Path) -> Self {
        Self { path, member: None }
    }

    #[cold]
    pub fn malformed(&self, cause: Malformed) -> Errors {
        Problem::Malformed(cause.0).at(*self).into()
    }
}

impl From<Origin<'_>> for Place {
    fn from(origin: Origin) -> Self {
        Self { member: origin.member.map(text), ..origin.path.into() }
    }
}

/// Rounds up to a multiple of a power of two.
#[inline]
pub fn align_up(value: u64, alignment: u64) -> u64 {
    value.wrapping_add(alignment - 1) & !(alignment - 1)
}

/// `e_type`, if this is an ELF file.
pub fn file_type(data: &[u8]) -> Option<u16> {
    read(data, offset_of!(Header, e_type) as u64).filter(|_| data.starts_with(ELFMAG))
}

/// Whether an ELF file has the target's word size, byte order and processor.
pub fn is_for(data: &[u8], target: &Description) -> bool {
    read(data, offset_of!(Header, e_machine) as u64) == Some(target.elf_machine)
        && data[EI_CLASS..=EI_DATA] == target.format.identification(0)[EI_CLASS..=EI_DATA]
}

pub fn check_machine(origin: Origin, data: &[u8], target: &Description) -> Result<(), Errors> {
    match read::<u16>(data, offset_of!(Header, e_machine) as u64) {
        None => Err(origin.malformed(Malformed("the ELF header is cut short"))),
        Some(_) if is_for(data, target) => Ok(()),
        Some(machine) => {
            let bits = 8 * Class::of(data).word_size();
            let machine = goblin::elf64::header::machine_to_str(machine);
            Err(Problem::Incompatible(format!("it is for {bits}-bit {machine}, not {}", target.name))
                .at(origin)
                .into())
        }
    }
}

/// The NUL-terminated string at `offset` of a string table.
#[inline]
pub fn string_at(table: &[u8], offset: u32) -> Parsed<&[u8]> {
    let rest = table.get(offset as usize..).unwrap_or_default();
    memchr::memchr(0, rest).map(|end| &rest[..end]).ok_or(Malformed("a name lies outside its string table"))
}

/// The hash function of `.gnu.hash`.
pub fn gnu_hash(name: &[u8]) -> u32 {
    // Four steps of `hash * 33 + byte` at a time, so that the multiplications do not wait for each other.
    let step = |hash: u32, byte: &u8| hash.wrapping_mul(33).wrapping_add(u32::from(*byte));
    let (quads, rest) = name.as_chunks::<4>();
    let hash = quads
        .iter()
        .fold(5381u32, |hash, quad| hash.wrapping_mul(33u32.pow(4)).wrapping_add(quad.iter().fold(0, step)));
    rest.iter().fold(hash, step)
}

/// The hash function of `.hash` and of version names.
pub fn sysv_hash(name: &[u8]) -> u32 {
    name.iter().fold(0u32, |hash, &byte| {
        let hash = (hash << 4).wrapping_add(u32::from(byte));
        (hash ^ ((hash >> 24) & 0xf0)) & 0x0fff_ffff
    })
}

/// The file header and section headers, which objects and shared libraries have in common.
#[derive(Clone, Copy, Default)]
pub struct ElfFile<'a> {
    pub data: &'a [u8],
    pub headers: Table<'a, SectionHeader>,
    section_names: &'a [u8],
    names_index: u32,
    pub class: Class,
}

impl<'a> ElfFile<'a> {
    pub fn parse(data: &'a [u8], arena: &'a Arena) -> Parsed<Self> {
        const TRUNCATED: Malformed = Malformed("the section headers lie outside the file");
        let class = Class::of(data);
        let header: Header = class.read(data, 0).ok_or(Malformed("the ELF header is cut short"))?;
        if header.e_shoff == 0 || u64::from(header.e_shentsize) != class.size::<SectionHeader>() {
            return Err(Malformed("there is no table of section headers"));
        }
        // Numbers too large for the file header move into the first section header.
        let first: SectionHeader = class.read(data, header.e_shoff).ok_or(TRUNCATED)?;
        let count = if header.e_shnum == 0 { first.sh_size } else { header.e_shnum.into() };
        let names =
            if u32::from(header.e_shstrndx) == SHN_XINDEX { first.sh_link } else { header.e_shstrndx.into() };
        let size = count.saturating_mul(class.size::<SectionHeader>());
        let headers = slice(data, header.e_shoff, size).ok_or(TRUNCATED)?;
        if count > MAX_COUNT as u64 {
            return Err(Malformed("it has more than 2^28 sections"));
        }
        let headers = class.view(headers, arena);
        let file = Self { data, headers, section_names: &[], names_index: names, class };
        Ok(Self { section_names: file.contents(&file.header(names)?)?, ..file })
    }

    #[inline]
    pub fn header(&self, index: u32) -> Parsed<SectionHeader> {
        self.headers
            .get(index as usize)
            .map(Unaligned::get)
            .ok_or(Malformed("a section index is out of range"))
    }

    /// `e_flags`.
    pub fn flags(&self) -> u32 {
        self.class.read::<Header>(self.data, 0).map_or(0, |header| header.e_flags)
    }

    /// The bytes of a section; none if it takes no room in the file.
    #[inline]
    pub fn contents(&self, header: &SectionHeader) -> Parsed<&'a [u8]> {
        Self::contents_in(self.data, header)
    }

    #[inline]
    pub fn contents_in(data: &'a [u8], header: &SectionHeader) -> Parsed<&'a [u8]> {
        if header.sh_type == SHT_NOBITS {
            return Ok(&[]);
        }
        slice(data, header.sh_offset, header.sh_size).ok_or(Malformed("a section lies outside the file"))
    }

    #[inline]
    pub fn table<T: Record>(&self, header: &SectionHeader) -> Parsed<Table<'a, T>> {
        whole_records(self.contents(header)?, size_of::<T>() as u64).map(view)
    }

    /// A table whose records depend on the file's class.
    #[inline]
    pub fn wide_table<R: Wide>(&self, header: &SectionHeader, arena: &'a Arena) -> Parsed<Table<'a, R>> {
        Ok(self.class.view(whole_records(self.contents(header)?, self.class.size::<R>())?, arena))
    }

    /// The string table that a section's `sh_link` names.
    pub fn linked_strings(&self, header: &SectionHeader) -> Parsed<&'a [u8]> {
        self.contents(&self.header(header.sh_link)?)
    }

    pub fn section_name(&self, header: &SectionHeader) -> Parsed<&'a [u8]> {
        string_at(self.section_names, header.sh_name)
    }

    /// The string table from a section's name onwards, for tests on a prefix of a long name.
    #[inline]
    pub fn section_name_onwards(&self, header: &SectionHeader) -> &'a [u8] {
        self.section_names.get(header.sh_name as usize..).unwrap_or_default()
    }
}

#[inline]
fn whole_records(bytes: &[u8], size: u64) -> Parsed<&[u8]> {
    if !(bytes.len() as u64).is_multiple_of(size) {
        return Err(Malformed("a table ends in the middle of an entry"));
    }
    Ok(bytes)
}

#[inline]
pub fn rela(address: u64, kind: u32, symbol: u32, addend: u64) -> Rela {
    Rela { r_offset: address, r_info: (u64::from(symbol) << 32) | u64::from(kind), r_addend: addend as i64 }
}

/// The two halves of a relocation's `r_info`.
pub trait RelocationInfo {
    fn symbol(&self) -> u32;
    fn kind(&self) -> u32;
    fn set_kind(&mut self, kind: u32);
}

impl RelocationInfo for Rela {
    #[inline]
    fn symbol(&self) -> u32 {
        (self.r_info >> 32) as u32
    }

    #[inline]
    fn kind(&self) -> u32 {
        self.r_info as u32
    }

    #[inline]
    fn set_kind(&mut self, kind: u32) {
        self.r_info = rela(0, kind, self.symbol(), 0).r_info;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_match_those_in_glibc() {
        assert_eq!(gnu_hash(b""), 0x0000_1505);
        assert_eq!(gnu_hash(b"printf"), 0x156b_2bb8);
        assert_eq!(sysv_hash(b"GLIBC_2.2.5"), 0x0969_1a75);
    }
}
