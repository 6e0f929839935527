//! Fixed-size records, read and written in place at any alignment.
//!
//! Archive members are only 2-byte aligned, so a table inside one cannot be borrowed as `&[Sym]`.
#![allow(unsafe_code)]

use goblin::elf32;

use super::{Dyn, Header, ProgramHeader, Rela, SectionHeader, Sym};

#[cfg(target_endian = "big")]
compile_error!("records are read in the host's byte order, which must be little-endian");

/// # Safety
/// The type has no padding, and every bit pattern is a value of it.
pub unsafe trait Record: Copy {}

macro_rules! records {
    ($($record:ty),*) => {$(
        // SAFETY: each is an integer, or a `repr(C)` struct of integers laid out without gaps.
        unsafe impl Record for $record {}
    )*};
}

records!(u8, u16, u32, i32, u64, Header, SectionHeader, ProgramHeader, Sym, Rela, Dyn);
records!(elf32::header::Header, elf32::section_header::SectionHeader, elf32::program_header::ProgramHeader);
records!(elf32::sym::Sym, elf32::reloc::Rela, elf32::dynamic::Dyn);
records!(VersionDefinition, VersionName, VersionNeed, VersionNeedEntry);

#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);

impl<T: Copy> Unaligned<T> {
    #[inline]
    pub fn get(&self) -> T {
        self.0
    }
}

pub type Table<'a, T> = &'a [Unaligned<T>];

/// As many whole records as `bytes` holds.
#[inline]
pub fn view<T: Record>(bytes: &[u8]) -> Table<'_, T> {
    // SAFETY: `Unaligned` has alignment 1, any bytes are a `Record`, and the count fits in `bytes`.
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / size_of::<T>()) }
}

#[inline]
pub fn bytes_of<T: Record>(records: &[T]) -> &[u8] {
    // SAFETY: a `Record` has no padding, so all of its bytes are initialised.
    unsafe { std::slice::from_raw_parts(records.as_ptr().cast(), size_of_val(records)) }
}

#[inline]
pub fn slice(bytes: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    bytes.get(offset as usize..)?.get(..size as usize)
}

#[inline]
pub fn read<T: Record>(bytes: &[u8], offset: u64) -> Option<T> {
    slice(bytes, offset, size_of::<T>() as u64).map(|bytes| view(bytes)[0].get())
}

/// Fills a buffer from the front. Writing past the end panics: it means that a table was sized wrongly.
pub struct Cursor<'b>(&'b mut [u8]);

impl<'b> Cursor<'b> {
    pub fn new(buffer: &'b mut [u8]) -> Self {
        Self(buffer)
    }

    #[inline]
    pub fn put<T: Record>(&mut self, record: T) {
        self.put_bytes(bytes_of(&[record]));
    }

    #[inline]
    pub fn put_bytes(&mut self, bytes: &[u8]) {
        self.take(bytes.len()).copy_from_slice(bytes);
    }

    #[inline]
    pub fn put_string(&mut self, string: &[u8]) {
        self.put_bytes(string);
        self.put(0u8);
    }

    /// The next `size` bytes, for the caller to fill.
    #[inline]
    pub fn take(&mut self, size: usize) -> &'b mut [u8] {
        self.0.split_off_mut(..size).expect("a table outgrew the room that layout reserved")
    }

    pub fn remaining(&self) -> usize {
        self.0.len()
    }
}

/// `Elf_Verdef`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VersionDefinition {
    pub revision: u16,
    pub flags: u16,
    pub index: u16,
    pub name_count: u16,
    pub hash: u32,
    pub names: u32,
    pub next: u32,
}

/// `Elf_Verdaux`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VersionName {
    pub name: u32,
    pub next: u32,
}

/// `Elf_Verneed`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VersionNeed {
    pub revision: u16,
    pub entry_count: u16,
    pub file: u32,
    pub entries: u32,
    pub next: u32,
}

/// `Elf_Vernaux`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VersionNeedEntry {
    pub hash: u32,
    pub flags: u16,
    pub index: u16,
    pub name: u32,
    pub next: u32,
}
