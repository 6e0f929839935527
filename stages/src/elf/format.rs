//! The sizes and shapes of records in a file.
//!
//! ELF has two classes, whose records have the same fields in two widths, and two kinds of relocation: RELA has its
//! addend in the record, and REL in the bytes that it patches. Phases know only ELF64 records with addends. Readers
//! widen the rest, and a [`Format`] narrows them again as they are written, so that no table is written twice.

use goblin::elf32;

use super::*;
use crate::storage::Arena;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    Elf32,
    #[default]
    Elf64,
}

/// How a target's files are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub class: Class,
    /// RELA rather than REL.
    pub has_addends: bool,
}

/// An ELF64 record that has an ELF32 counterpart. A `u64` stands for an address.
pub trait Wide: Record {
    type Narrow: Record;

    /// Whether its last word is an addend, which REL leaves off.
    const ENDS_WITH_ADDEND: bool = false;

    fn narrow(self) -> Self::Narrow;
    fn widen(narrow: Self::Narrow) -> Self;
}

impl Class {
    /// The class of an ELF file.
    #[inline]
    pub fn of(data: &[u8]) -> Self {
        if data.get(EI_CLASS) == Some(&ELFCLASS32) { Self::Elf32 } else { Self::Elf64 }
    }

    /// The size of an address.
    #[inline]
    pub const fn word_size(self) -> u64 {
        match self {
            Self::Elf32 => 4,
            Self::Elf64 => 8,
        }
    }

    #[inline]
    pub const fn size<R: Wide>(self) -> u64 {
        match self {
            Self::Elf32 => size_of::<R::Narrow>() as u64,
            Self::Elf64 => size_of::<R>() as u64,
        }
    }

    #[inline]
    pub fn read<R: Wide>(self, bytes: &[u8], offset: u64) -> Option<R> {
        match self {
            Self::Elf32 => read(bytes, offset).map(R::widen),
            Self::Elf64 => read(bytes, offset),
        }
    }

    /// As many whole records as `bytes` holds. ELF64 ones stay where they are.
    #[inline]
    pub fn view<'a, R: Wide>(self, bytes: &'a [u8], arena: &'a Arena) -> Table<'a, R> {
        match self {
            Self::Elf32 => {
                let narrow = view::<R::Narrow>(bytes);
                let wide = arena.zeroed(narrow.len() * size_of::<R>());
                let mut out = Cursor::new(wide);
                narrow.iter().for_each(|record| out.put(R::widen(record.get())));
                view(wide)
            }
            Self::Elf64 => view(bytes),
        }
    }
}

impl Format {
    /// The size of an address, which is also the alignment of every table of [`Wide`] records.
    #[inline]
    pub const fn word_size(self) -> u64 {
        self.class.word_size()
    }

    /// The size of a record in the file.
    #[inline]
    pub const fn size<R: Wide>(self) -> u64 {
        self.class.size::<R>() - if R::ENDS_WITH_ADDEND && !self.has_addends { self.word_size() } else { 0 }
    }

    /// Writes a record. Under REL, whoever writes the relocated bytes has to put the addend there.
    #[inline(always)]
    pub fn put<R: Wide>(self, out: &mut Cursor, record: R) {
        match (self.class, R::ENDS_WITH_ADDEND && !self.has_addends) {
            (Class::Elf64, false) => out.put(record),
            (Class::Elf32, false) => out.put(record.narrow()),
            (Class::Elf64, true) => out.put_bytes(&bytes_of(&[record])[..self.size::<R>() as usize]),
            (Class::Elf32, true) => out.put_bytes(&bytes_of(&[record.narrow()])[..self.size::<R>() as usize]),
        }
    }

    /// `e_ident`.
    pub fn identification(self, os_abi: u8) -> [u8; 16] {
        let class = if self.class == Class::Elf32 { ELFCLASS32 } else { ELFCLASS64 };
        let mut bytes = [0; 16];
        bytes[..4].copy_from_slice(ELFMAG);
        bytes[4..8].copy_from_slice(&[class, ELFDATA2LSB, 1, os_abi]);
        bytes
    }
}

macro_rules! same_fields {
    ($($wide:ident in $module:ident: $($field:ident)*;)*) => {$(
        impl Wide for $wide {
            type Narrow = elf32::$module::$wide;

            #[inline]
            fn narrow(self) -> Self::Narrow {
                Self::Narrow { $($field: self.$field as _),* }
            }

            #[inline]
            fn widen(narrow: Self::Narrow) -> Self {
                Self { $($field: narrow.$field as _),* }
            }
        }
    )*};
}

same_fields! {
    Header in header: e_ident e_type e_machine e_version e_entry e_phoff e_shoff e_flags e_ehsize e_phentsize e_phnum
        e_shentsize e_shnum e_shstrndx;
    ProgramHeader in program_header: p_type p_flags p_offset p_vaddr p_paddr p_filesz p_memsz p_align;
    SectionHeader in section_header: sh_name sh_type sh_flags sh_addr sh_offset sh_size sh_link sh_info sh_addralign
        sh_entsize;
    Sym in sym: st_name st_info st_other st_shndx st_value st_size;
    Dyn in dynamic: d_tag d_val;
}

impl Wide for u64 {
    type Narrow = u32;

    #[inline]
    fn narrow(self) -> u32 {
        self as u32
    }

    #[inline]
    fn widen(narrow: u32) -> Self {
        narrow.into()
    }
}

/// ELF32 keeps 24 bits for the symbol and 8 for the type.
impl Wide for Rela {
    type Narrow = elf32::reloc::Rela;

    const ENDS_WITH_ADDEND: bool = true;

    #[inline]
    fn narrow(self) -> Self::Narrow {
        assert!(self.symbol() < 1 << 24, "an ELF32 relocation cannot name more than 2^24 symbols");
        let r_info = (self.symbol() << 8) | self.kind();
        Self::Narrow { r_offset: self.r_offset as u32, r_info, r_addend: self.r_addend as i32 }
    }

    #[inline]
    fn widen(narrow: Self::Narrow) -> Self {
        rela(narrow.r_offset.into(), narrow.r_info & 0xff, narrow.r_info >> 8, narrow.r_addend as u64)
    }
}
