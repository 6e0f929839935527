//! The sections that the linker makes itself. Each sizes and writes itself in one file.
//!
//! A table is sized before any address is known, and hands layout a [`Contribution`]: the sizes of its
//! pieces, and a function that can write any one of them on its own once the addresses are there.

mod abi;
pub mod dynamic;
pub mod dynamic_relocations;
pub mod dynamic_symbols;
mod emulated_tls;
pub mod frame_pointers;
pub mod frames;
pub mod got;
pub mod groups;
pub mod hash_tables;
pub mod kept_relocations;
pub mod merged;
pub mod notes;
pub mod packed_relocations;
pub mod plt;
pub mod routines;
pub mod section_names;
pub mod section_symbols;
pub mod slot_names;
pub mod slots;
mod symbol_edits;
pub mod symbol_table;
mod symbol_uses;
pub mod unwind_index;
pub mod variables;
pub mod versions;

use std::ops::Range;

use crate::classify::{Destination, Standard};
use crate::diagnostic::Result;
use crate::elf::{Cursor, Format, Wide};
use crate::gather::Attributes;
use crate::locate::Image;

/// Writes the piece with this number, and fills the buffer exactly.
pub type WritePiece = fn(&Image, usize, &mut Cursor) -> Result<()>;

/// How many entries of a table make one piece.
pub const ENTRIES_PER_PIECE: usize = 4096;

pub struct Contribution {
    pub destination: Destination,
    pub alignment: u64,
    pub entry_size: u64,
    /// Section flags beyond those that the destination always has.
    pub flags: u32,
    /// `sh_link` and `sh_info`.
    pub link: Option<Standard>,
    pub info: u32,
    /// Set if something has to find this contribution inside a larger section.
    pub anchor: Option<Anchor>,
    pub first_piece: usize,
    pub piece_sizes: Vec<u64>,
    pub write: WritePiece,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    Pool {
        set: usize,
        pool: usize,
    },
    /// Those that belong in a standard section, and where they go.
    Commons(Standard, Destination),
    Copies(Standard),
    /// The first word of the ToC, which goes before the inputs of its section.
    Toc,
}

impl Contribution {
    pub fn new(
        destination: impl Into<Destination>,
        alignment: u64,
        piece_sizes: impl IntoIterator<Item = u64>,
        write: WritePiece,
    ) -> Self {
        Self {
            destination: destination.into(),
            alignment,
            entry_size: 0,
            flags: 0,
            link: None,
            info: 0,
            anchor: None,
            first_piece: 0,
            piece_sizes: piece_sizes.into_iter().collect(),
            write,
        }
    }

    /// A table of `count` entries of type `T`, whose pieces are those of [`entries_of`].
    pub fn table<T>(section: Standard, count: usize, write: WritePiece) -> Self {
        Self::of_entries(section, align_of::<T>() as u64, size_of::<T>() as u64, even_pieces(count), write)
    }

    /// The same, for records whose size depends on the format.
    pub fn records<R: Wide>(format: Format, section: Standard, count: usize, write: WritePiece) -> Self {
        Self::of_entries(section, format.word_size(), format.size::<R>(), even_pieces(count), write)
    }

    /// A table whose pieces have these numbers of entries.
    pub fn of_entries(
        destination: impl Into<Destination>,
        alignment: u64,
        entry_size: u64,
        counts: impl Iterator<Item = usize>,
        write: WritePiece,
    ) -> Self {
        Self {
            entry_size,
            ..Self::new(destination, alignment, counts.map(|count| count as u64 * entry_size), write)
        }
    }

    /// What it brings to the header of its output section.
    pub fn attributes(&self) -> Attributes {
        let standard = if let Some(Anchor::Commons(standard, _)) = self.anchor {
            Some(standard)
        } else {
            self.destination.standard()
        };
        let (_, kind, flags) = standard.map_or(("", crate::elf::SHT_PROGBITS, 0), Standard::header);
        Attributes { kind, flags: flags | self.flags, entry_size: self.entry_size }
    }

    pub fn with_entry_size(self, size: usize) -> Self {
        Self { entry_size: size as u64, ..self }
    }

    pub fn linked_to(self, section: Standard, info: usize) -> Self {
        Self { link: Some(section), info: info as u32, ..self }
    }
}

/// The entries in one piece of a table that has `count` in all.
pub fn entries_of(piece: usize, count: usize) -> Range<usize> {
    piece * ENTRIES_PER_PIECE..count.min((piece + 1) * ENTRIES_PER_PIECE)
}

/// How many entries each of those pieces has.
fn even_pieces(count: usize) -> impl Iterator<Item = usize> {
    (0..count.div_ceil(ENTRIES_PER_PIECE)).map(move |piece| entries_of(piece, count).len())
}
