//! Where each input section went, in eight bytes.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Contents, Output, Share};
use crate::context::{self, Cx};
use crate::elf::MAX_SIZE;
use crate::ids::SectionId;
use crate::resolve::Object;

const SECTIONS_PER_CHUNK: usize = 8 << 10;
const OFFSET_BITS: u32 = MAX_SIZE.ilog2();
/// Set unless the section was copied as it is.
const UNUSUAL: u64 = 1 << 63;
const MERGED: u64 = UNUSUAL;
const SHRUNK: u64 = UNUSUAL | (1 << 62);

/// An output section and an offset in it. The order is that of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement(u64);

#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub address: u64,
    /// The index of the output section, or [`Location::NO_OUTPUT`].
    pub output: u32,
}

impl Location {
    pub const NO_OUTPUT: u32 = u32::MAX;

    #[inline]
    pub fn absolute(address: u64) -> Self {
        Self { address, output: Self::NO_OUTPUT }
    }

    #[inline]
    pub fn plus(self, offset: u64) -> Self {
        Self { address: self.address.wrapping_add(offset), ..self }
    }
}

pub enum Placed {
    Nowhere,
    At(Placement),
    /// With bytes taken out, so that its edits say where an offset went.
    Shrunk(Placement, SectionId),
    /// Scattered: which set of pools it joined, and its number there.
    Merged {
        set: usize,
        section: u32,
    },
}

/// By section.
#[derive(Clone, Copy)]
pub struct Placements<'a> {
    table: &'a [AtomicU64],
    first: u32,
}

impl Placement {
    pub const MAX_OUTPUTS: usize = ((SHRUNK - UNUSUAL) >> OFFSET_BITS) as usize - 2;

    #[inline]
    pub fn new(output: u32, offset: u64) -> Self {
        Self((u64::from(output + 1) << OFFSET_BITS) | offset)
    }

    #[inline]
    pub fn output(self) -> usize {
        (self.0 >> OFFSET_BITS) as usize - 1
    }

    #[inline]
    pub fn offset(self) -> u64 {
        self.0 % MAX_SIZE
    }

    pub fn plus(self, offset: u64) -> Self {
        Self::new(self.output() as u32, self.offset().wrapping_add(offset) % MAX_SIZE)
    }
}

impl<'a> Placements<'a> {
    pub(super) fn new(cx: &Cx<'_, 'a>, contents: &Contents) -> Self {
        Self { table: context::table(cx, contents.resolved.section_count), first: 0 }
    }

    /// `frames` is the start of `.eh_frame`.
    pub(super) fn fill(self, cx: &Cx, contents: &Contents, outputs: &[Output], frames: Placement) {
        let table = self.table;
        cx.for_each("place", Share::cut(cx, outputs, 0..outputs.len(), SECTIONS_PER_CHUNK), |share| {
            for (output, mut offset, members) in share.runs(outputs) {
                // A script can put an output section at an address that is less aligned than its inputs.
                let address = outputs[output].address;
                for member in members {
                    offset = member.start(address.wrapping_add(offset)).wrapping_sub(address);
                    table[member.section.index()].store(Placement::new(output as u32, offset).0, Relaxed);
                    offset += member.size;
                }
            }
        });
        for section in contents.edited.shrunk() {
            table[section.index()].store(table[section.index()].load(Relaxed) | SHRUNK, Relaxed);
        }
        for (set, merged) in (0u64..).zip(&contents.merged) {
            for (section, number) in merged.sections() {
                table[section.index()].store(MERGED | (set << 32) | u64::from(number), Relaxed);
            }
        }
        // A label in `.eh_frame` marks where its object's records begin: crtbegin registers all from its own on.
        // One that comes before every FDE stands for the whole table, with the CIEs that lead it.
        let first = contents.frames.table_offsets().next().map(|(_, offset)| offset);
        for (section, offset) in contents.frames.table_offsets() {
            let offset = if first == Some(offset) { 0 } else { offset };
            table[section.index()].store(frames.plus(offset).0, Relaxed);
        }
        for (discarded, kept) in contents.sections.twins.iter().chain(&contents.live.folded) {
            table[discarded.index()].store(table[kept.index()].load(Relaxed), Relaxed);
        }
    }

    /// The placements of one object's sections, to be asked by section index.
    #[inline]
    pub fn of_object(self, object: &Object) -> Self {
        Self {
            table: &self.table[object.first_section as usize..][..object.file.elf.headers.len()],
            first: object.first_section,
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> Placed {
        match self.table[index].load(Relaxed) {
            0 => Placed::Nowhere,
            bits @ ..UNUSUAL => Placed::At(Placement(bits)),
            bits @ SHRUNK.. => Placed::Shrunk(Placement(bits - SHRUNK), SectionId(self.first + index as u32)),
            bits => Placed::Merged { set: (bits >> 32) as usize & 1, section: bits as u32 },
        }
    }

    /// The placement of a section that is known to stay in one piece.
    #[inline]
    pub fn of_plain(self, section: SectionId) -> Placement {
        if let Placed::At(placement) | Placed::Shrunk(placement, _) = self.get(section.index()) {
            placement
        } else {
            Placement::new(0, 0)
        }
    }
}
