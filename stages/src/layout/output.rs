//! An output section, and the parts that it is made of.

use std::ops::Range;

use smallvec::SmallVec;

use super::Contents;
use crate::classify::{Destination, Standard};
use crate::diagnostic::{Problem, Result, text};
use crate::elf::{self, align_up};
use crate::gather::{Attributes, Member, Run};
use crate::synthetic::{Contribution, WritePiece};

/// An output section.
#[derive(Clone)]
pub struct Output<'a> {
    pub name: &'a [u8],
    pub destination: Destination,
    pub attributes: Attributes,
    pub alignment: u64,
    pub link: Option<Standard>,
    pub info: u32,
    pub parts: SmallVec<Part<'a>, 1>,
    pub size: u64,
    pub address: u64,
    /// How far from its address it is stored, as in a ROM from which startup code copies it.
    pub load_offset: u64,
    pub offset: u64,
    /// False if it is empty, and exists only to give symbols an address.
    pub has_header: bool,
    /// The index of its header, or else of a neighbour's.
    pub header_index: u32,
    pub name_offset: u32,
    /// Its part of the kept relocations. If there are any, their header follows its own.
    pub relocations: Range<u64>,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// From the start of the output section.
    pub offset: u64,
    pub size: u64,
    pub source: Source<'a>,
    /// Under a script: what goes between its input sections.
    pub filler: Option<Filler<'a>>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Inputs(&'a [Member]),
    Generated(WritePiece, usize),
    /// A script's data, or a gap under a script.
    Filler(Filler<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filler<'a> {
    Repeat(&'a [u8]),
    /// Instructions that do nothing.
    Nops,
}

impl<'a> Output<'a> {
    pub(super) fn new(name: &'a [u8], destination: Destination, attributes: Attributes) -> Self {
        Self {
            name,
            destination,
            attributes,
            alignment: 1,
            link: None,
            info: 0,
            parts: SmallVec::new(),
            size: 0,
            address: 0,
            load_offset: 0,
            offset: 0,
            has_header: false,
            header_index: 0,
            name_offset: 0,
            relocations: 0..0,
        }
    }

    pub fn has_relocations(&self) -> bool {
        self.has_header && !self.relocations.is_empty()
    }

    /// Its own header, and that of its relocations.
    pub fn header_count(&self) -> usize {
        usize::from(self.has_header) + usize::from(self.has_relocations())
    }

    /// The address, size and sections of each run of inputs.
    pub fn runs(&self) -> impl Iterator<Item = (u64, u64, &'a [Member])> {
        self.parts.iter().filter_map(|part| match part.source {
            Source::Inputs(members) => Some((self.address.wrapping_add(part.offset), part.size, members)),
            _ => None,
        })
    }

    /// The kind of memory that its first input asks for, if that is not the ordinary one.
    pub fn memory_kind(&self, contents: &Contents) -> Option<u32> {
        let kinds = Some(&contents.sections.findings.memory_kinds).filter(|kinds| !kinds.is_empty())?;
        let first = self.runs().next()?.2.first()?.section;
        let position = kinds.binary_search_by_key(&first, |&(section, _)| section).ok()?;
        self.is_loaded().then_some(kinds[position].1)
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.attributes.flags & flag != 0
    }

    pub fn is_in_file(&self) -> bool {
        self.attributes.kind != elf::SHT_NOBITS
    }

    pub fn is_loaded(&self) -> bool {
        self.has_header && self.has_flag(elf::SHF_ALLOC)
    }

    /// Only a template for each thread: it takes no room in the image.
    pub fn is_thread_bss(&self) -> bool {
        self.has_flag(elf::SHF_TLS) && !self.is_in_file()
    }

    pub fn is_in_flat_image(&self) -> bool {
        self.is_loaded() && self.is_in_file() && self.size > 0
    }

    /// How much of the address space it takes.
    pub fn room(&self) -> u64 {
        if self.is_thread_bss() { 0 } else { self.size }
    }

    pub fn end(&self) -> u64 {
        self.address.wrapping_add(self.size)
    }

    pub fn load_address(&self) -> u64 {
        self.address.wrapping_add(self.load_offset)
    }

    pub(super) fn add_run(&mut self, run: &Run<'a>) -> Result<()> {
        self.alignment = self.alignment.max(run.extent.alignment());
        let start = run.members[0].start(self.size);
        self.add_part(start, run.extent.end(self.size) - start, Source::Inputs(run.members))
    }

    /// Returns where the contribution starts.
    pub(super) fn add_generated(&mut self, contribution: &Contribution) -> Result<u64> {
        self.alignment = self.alignment.max(contribution.alignment);
        (self.link, self.info) = (contribution.link, contribution.info);
        self.size = align_up(self.size, contribution.alignment);
        let start = self.size;
        for (piece, &size) in
            (contribution.first_piece..).zip(&contribution.piece_sizes).filter(|(_, size)| **size > 0)
        {
            self.add_part(self.size, size, Source::Generated(contribution.write, piece))?;
        }
        Ok(start)
    }

    fn add_part(&mut self, offset: u64, size: u64, source: Source<'a>) -> Result<()> {
        self.parts.push(Part { offset, size, source, filler: None });
        self.size = offset + size;
        if self.size >= elf::MAX_SIZE {
            return Err(
                Problem::Limit(format!("the output section {} exceeds 1 TiB", text(self.name))).into()
            );
        }
        Ok(())
    }
}
