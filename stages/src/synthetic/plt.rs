//! `.plt`, `.got.plt` and `.rela.plt`: stubs through which calls reach functions that are found at run time.
//!
//! Each stub jumps through its own slot. The slot of an imported function starts out pointing to code that
//! asks the loader to bind it. The slot of one of our own IFUNCs is filled by running its resolver.

use super::slots::Entry;
use super::{Contribution, entries_of, even_pieces};
use crate::bind::Traits;
use crate::classify::Standard;
use crate::diagnostic::{Problem, Result};
use crate::elf::{self, Cursor, Rela};
use crate::locate::Image;
use crate::relocation::Needs;
use crate::resolve::Resolved;
use crate::target::PltEntry;

/// The address of `.dynamic`, and two words for the loader.
const RESERVED_SLOTS: usize = 3;

pub struct Plt {
    /// Entry numbers. IFUNCs come last, so that their resolvers can call imported functions.
    entries: Vec<u32>,
    lazy_count: usize,
    /// Whether the stubs that calls go to are in `.plt.sec`, apart from those that enter the loader.
    is_marked: bool,
    pub has_slots: bool,
}

impl Plt {
    pub fn new(entries: &mut [Entry], is_marked: bool, is_got_base_used: bool) -> Self {
        let wanted =
            (0..entries.len() as u32).filter(|&number| entries[number as usize].needs.contains(Needs::PLT));
        let (mut list, indirect): (Vec<_>, Vec<_>) =
            wanted.partition(|&number| entries[number as usize].traits.contains(Traits::PREEMPTIBLE));
        let lazy_count = list.len();
        list.extend(indirect);
        (0..).zip(&list).for_each(|(index, &number)| entries[number as usize].plt = index);
        Self { has_slots: is_got_base_used || !list.is_empty(), entries: list, lazy_count, is_marked }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_indirect(&self) -> bool {
        self.entries.len() > self.lazy_count
    }

    /// The section that holds the stubs that calls go to, and their offset in it.
    pub fn stubs(&self, resolved: &Resolved) -> (Standard, u64) {
        match (self.is_marked, self.lazy_count) {
            (true, _) => (Standard::MarkedPlt, 0),
            (false, 0) => (Standard::Plt, 0),
            (false, _) => (Standard::Plt, resolved.target.plt.header_size),
        }
    }

    pub fn contribute(&self, resolved: &Resolved, out: &mut Vec<Contribution>) {
        let (code, format) = (&resolved.target.plt, resolved.target.format);
        let stubs = |section, count, write| {
            Contribution::of_entries(section, 16, code.entry_size, even_pieces(count), write)
        };
        if self.lazy_count > 0 {
            out.push(
                Contribution::new(Standard::Plt, 16, [code.header_size], write_header)
                    .with_entry_size(code.entry_size as usize),
            );
        }
        if self.is_marked {
            out.push(stubs(Standard::Plt, self.lazy_count, write_lazy_stubs as super::WritePiece));
        }
        out.push(stubs(self.stubs(resolved).0, self.entries.len(), write_stubs));
        if self.has_slots {
            out.push(Contribution::records::<u64>(
                format,
                Standard::GotPlt,
                RESERVED_SLOTS + self.entries.len(),
                write_slots,
            ));
        }
        let symbols = if resolved.is_dynamic { Standard::DynamicSymbols } else { Standard::Symbols };
        out.push(
            Contribution::records::<Rela>(
                format,
                Standard::plt_relocations(format),
                self.entries.len(),
                write_relocations,
            )
            .linked_to(symbols, 0),
        );
    }
}

fn entry<'i>(image: &'i Image, index: usize) -> &'i Entry {
    &image.slots.entries[image.slots.plt.entries[index] as usize]
}

/// The function that fills the slot of an IFUNC.
fn resolver(image: &Image, index: usize) -> Result<u64> {
    Ok(image.definition_of(entry(image, index).referent)?.address)
}

fn describe(image: &Image, index: usize) -> PltEntry {
    let plt = &image.slots.plt;
    PltEntry {
        index: index as u32,
        address: image.plt_address(index as u32),
        slot: image.got_base + image.format().word_size() * (RESERVED_SLOTS + index) as u64,
        header: (index < plt.lazy_count).then(|| image.start_of(Standard::Plt)),
        marked: plt.is_marked,
    }
}

/// Where the slot of an imported function points until it is bound.
fn lazy_address(image: &Image, index: usize) -> u64 {
    let code = &image.resolved.target.plt;
    let inside = if image.slots.plt.is_marked { 0 } else { code.lazy_offset };
    image.start_of(Standard::Plt) + code.header_size + index as u64 * code.entry_size + inside
}

fn in_reach(written: Option<()>) -> Result<()> {
    written.ok_or_else(|| Problem::Limit("the PLT is too far from its slots in .got.plt".into()).into())
}

fn write_header(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    in_reach((image.resolved.target.plt.write_header)(out, image.start_of(Standard::Plt), image.got_base))
}

fn write_stubs(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let write = image.resolved.target.plt.write_entry;
    entries_of(piece, image.slots.plt.entries.len())
        .try_for_each(|index| in_reach(write(out, &describe(image, index))))
}

fn write_lazy_stubs(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    entries_of(piece, image.slots.plt.lazy_count).try_for_each(|index| {
        let stub = PltEntry { address: lazy_address(image, index), ..describe(image, index) };
        in_reach((image.resolved.target.plt.write_lazy_stub)(out, &stub))
    })
}

fn write_slots(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let plt = &image.slots.plt;
    for slot in entries_of(piece, RESERVED_SLOTS + plt.entries.len()) {
        image.format().put(
            out,
            match slot.checked_sub(RESERVED_SLOTS) {
                None if slot == 0 => image.start_of(Standard::Dynamic),
                Some(index) if index < plt.lazy_count => lazy_address(image, index),
                Some(index) if !image.format().has_addends => resolver(image, index)?,
                _ => 0,
            },
        );
    }
    Ok(())
}

fn write_relocations(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let (plt, kinds) = (&image.slots.plt, &image.resolved.target.dynamic);
    for index in entries_of(piece, plt.entries.len()) {
        let slot = describe(image, index).slot;
        image.format().put(
            out,
            match index < plt.lazy_count {
                true => {
                    elf::rela(slot, kinds.plt, image.dynamic.symbols.index(entry(image, index).referent), 0)
                }
                false => elf::rela(slot, kinds.indirect, 0, resolver(image, index)?),
            },
        );
    }
    Ok(())
}
