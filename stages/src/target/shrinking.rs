//! What a target says if its linker takes bytes out of code.
//!
//! Its compiler emits the longest form of each sequence, since only the linker knows the distances. Then no distance
//! in code is known before the link, so even the branches inside a function and the lengths in debug information are
//! relocations.

use crate::elf::RelocationInfo;
use crate::elf::{Parsed, Rela, Table};

/// Lists the sites of a section with these contents and relocations, in any order.
type FindSites = fn(&[u8], Table<Rela>, Liberties, &mut Vec<Site>) -> Parsed<()>;

pub struct Shrinking {
    pub find_sites: FindSites,
    /// The shortest form that reaches, of those that are no shorter than the site's floor.
    pub choose: fn(&Site, &Reach) -> Variant,
    /// Makes the instruction of a form out of the site's bytes. The form's relocation then completes it.
    pub rewrite: fn(Variant, &[u8], &mut [u8]),
    /// The type that marks padding. Its addend is the size, and what follows is to be aligned to the next power of two.
    pub padding: u32,
    /// Fills padding with instructions that do nothing.
    pub pad: fn(&mut [u8]),
    /// Whether a type's symbol only labels an instruction, the leader, whose own relocation has the real symbol.
    pub is_follower: fn(u32) -> bool,
    /// The type that a follower of the first type comes to, with the symbol of a leader of the second.
    pub follow: fn(u32, u32) -> Option<u32>,
    /// Whether a type can lead.
    pub is_leader: fn(u32) -> bool,
    /// The type that makes a difference with this [`super::Formula::Term`], if it comes next and has the same place.
    pub subtrahend: fn(u32) -> Option<u32>,
}

/// What the link allows.
#[derive(Clone, Copy)]
pub struct Liberties {
    /// If not, only what the code cannot do without is changed.
    pub may_relax: bool,
    pub is_address_fixed: bool,
    /// Whether a register points into the window of small data.
    pub has_window: bool,
    /// The object's `e_flags`.
    pub flags: u32,
}

/// Instructions that have other forms, or padding.
#[derive(Clone, Copy)]
pub struct Site {
    pub offset: u32,
    /// These three are those of its relocation.
    pub symbol: u32,
    pub addend: i32,
    pub kind: u8,
    /// In the input. For padding, the addend says.
    pub size: u8,
    /// What `find_sites` has to tell `choose`.
    pub allowed: u8,
    /// The least size that it may have.
    pub floor: u8,
    pub variant: Variant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variant {
    /// The target's number for it. 0 is the form of the input.
    pub shape: u8,
    /// The type of the relocation that it needs.
    pub kind: u8,
    pub size: u8,
}

/// Where a site is and what it refers to, in one layout.
pub struct Reach {
    pub place: u64,
    /// What its relocation's formula comes to, with the addend.
    pub value: u64,
    /// Where the register for small data points.
    pub window: u64,
    /// The strictest alignment of any section near there.
    pub window_alignment: u64,
}

impl Site {
    #[inline]
    pub fn as_it_is(&self) -> Variant {
        Variant { shape: 0, kind: self.kind, size: self.size }
    }
}

impl Shrinking {
    /// Whether the next relocation makes a difference of the one before it.
    #[inline]
    pub fn subtracts(&self, entry: &Rela, next: &Rela) -> bool {
        next.r_offset == entry.r_offset && Some(next.kind()) == (self.subtrahend)(entry.kind())
    }
}
