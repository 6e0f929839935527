//! `.plt`, `.got.plt` and `.rela.plt`: stubs through which calls reach functions that are found at run time.
//!
//! Each stub jumps through its own slot. The slot of an imported function starts out pointing to code that
//! asks the loader to bind it. The slot of one of our own IFUNCs is filled by running its resolver.

use super::slots::Entry;
use super::{Contribution, entries_of, even_pieces};
use crate::bind::{Symbols, Traits};
use crate::classify::Standard;
use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::elf::{self, Cursor, Rela};
use crate::locate::Image;
use crate::relocation::Needs;
use crate::resolve::Resolved;
use crate::target::{self, GotBase, PltEntry, PltStyle, Unbound, WriteCode};

pub struct Plt {
    /// Entry numbers. IFUNCs come last, so that their resolvers can call imported functions.
    entries: Vec<u32>,
    lazy_count: usize,
    /// How many of the entries have their relocations in `.rela.plt`. The others have them at the end of `.rela.dyn`.
    pub own_relocations: usize,
    code: Standard,
    style: PltStyle,
    pub shape: target::Plt,
    pub has_slots: bool,
}

impl Plt {
    pub fn new(
        link: &Link,
        resolved: &Resolved,
        entries: &mut [Entry],
        is_marked: bool,
        is_got_base_used: bool,
    ) -> Self {
        let target = resolved.target;
        let wanted =
            (0..entries.len() as u32).filter(|&number| entries[number as usize].needs.contains(Needs::PLT));
        let (mut list, indirect): (Vec<_>, Vec<_>) =
            wanted.partition(|&number| entries[number as usize].traits.contains(Traits::PREEMPTIBLE));
        let (lazy_count, is_lazy) = (list.len(), resolved.is_dynamic && !link.options.dynamic.bind_now);
        list.extend(indirect);
        (0..).zip(&list).for_each(|(index, &number)| entries[number as usize].plt = index);
        let has_addresses =
            list.iter().any(|&number| entries[number as usize].needs.contains(Needs::CANONICAL));
        let style = PltStyle {
            is_marked,
            is_signed: link.options.layout.signed_plt,
            is_position_independent: link.is_position_independent(),
            has_addresses,
        };
        Self {
            has_slots: (is_got_base_used && target.got_base == GotBase::GotPlt) || !list.is_empty(),
            own_relocations: if target.customs.has_lazy_resolvers || !is_lazy {
                list.len()
            } else {
                lazy_count
            },
            code: target.customs.plt,
            entries: list,
            lazy_count,
            style,
            shape: (target.plt)(style),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_indirect(&self) -> bool {
        self.entries.len() > self.lazy_count
    }

    pub fn has_other_relocations(&self) -> bool {
        self.entries.len() > self.own_relocations
    }

    /// The tag that leads the loader to a ladder, and what to add to the address of the header for it.
    pub fn ladder_tag(&self) -> Option<(u64, u64)> {
        let Unbound::Ladder { tag, .. } = self.shape.unbound else { return None };
        (self.lazy_count > 0).then_some(tag)
    }

    /// The tags by which `.dynamic` tells the loader how to treat the slots.
    pub fn tags(
        &self,
        resolved: &Resolved,
        symbols: &Symbols,
        entries: &[Entry],
    ) -> impl Iterator<Item = (u64, u64)> {
        let mut lazy =
            self.entries[..self.lazy_count].iter().map(|&number| entries[number as usize].referent);
        let variant = resolved.target.variant_calls.filter(|(bit, _)| {
            lazy.any(|referent| symbols.symbol_of(resolved, referent).st_other & bit != 0)
        });
        self.shape.tags.iter().copied().filter(|_| !self.is_empty()).chain(variant.map(|(_, tag)| (tag, 0)))
    }

    /// The section that holds the stubs that calls go to, and their offset in it.
    pub fn stubs(&self) -> (Standard, u64) {
        match (self.shape.unbound, self.lazy_count) {
            (Unbound::Stub(_), _) => (Standard::MarkedPlt, 0),
            (_, 0) => (self.code, 0),
            (Unbound::Ladder { size, .. }, count) => {
                (self.code, elf::align_up(self.shape.header_size + size * count as u64, self.shape.alignment))
            }
            _ => (self.code, self.shape.header_size),
        }
    }

    pub fn contribute(&self, resolved: &Resolved, out: &mut Vec<Contribution>) {
        let (code, format) = (&self.shape, resolved.target.format);
        // A section has an entry size only if its size is a multiple of that.
        let lazy = lazy_stubs(code);
        let sizes = [code.header_size].into_iter().chain(lazy.map(|(_, size)| size));
        let entry_size = if sizes.into_iter().all(|size| size.is_multiple_of(code.entry_size)) {
            code.entry_size
        } else {
            0
        };
        let stubs = |section, size, count, write| Contribution {
            entry_size,
            ..Contribution::of_entries(section, code.alignment, size, even_pieces(count), write)
        };
        if self.lazy_count > 0 {
            out.push(
                Contribution::new(self.code, code.alignment, [code.header_size], write_header)
                    .with_entry_size(entry_size as usize),
            );
        }
        if let Some((_, size)) = lazy {
            out.push(stubs(self.code, size, self.lazy_count, write_lazy_stubs as super::WritePiece));
        }
        out.push(stubs(self.stubs().0, code.entry_size, self.entries.len(), write_stubs));
        if self.has_slots {
            out.push(Contribution::records::<u64>(
                format,
                resolved.target.customs.plt_slots,
                code.reserved_slots + self.entries.len(),
                write_slots,
            ));
        }
        let symbols = if resolved.is_dynamic { Standard::DynamicSymbols } else { Standard::Symbols };
        out.push(
            Contribution::records::<Rela>(
                format,
                Standard::plt_relocations(format),
                self.own_relocations,
                |image, piece, out| {
                    write_relocations(image, entries_of(piece, image.slots.plt.own_relocations), out)
                },
            )
            .linked_to(symbols, 0),
        );
    }

    /// This has to come after the rest of `.rela.dyn`, which a resolver may rely on.
    pub fn contribute_resolvers(&self, resolved: &Resolved, out: &mut Vec<Contribution>) {
        let (format, count) = (resolved.target.format, self.entries.len() - self.own_relocations);
        let table = Contribution::records::<Rela>(
            format,
            Standard::relocations(format),
            count,
            |image, piece, out| {
                let Plt { entries, own_relocations: first, .. } = &image.slots.plt;
                write_relocations(
                    image,
                    entries_of(piece, entries.len() - first).map(|index| first + index),
                    out,
                )
            },
        );
        out.push(table.linked_to(Standard::DynamicSymbols, 0));
    }
}

/// How to write the stubs that only unbound slots lead to, and the size of each.
fn lazy_stubs(shape: &target::Plt) -> Option<(WriteCode, u64)> {
    match shape.unbound {
        Unbound::Stub(write) => Some((write, shape.entry_size)),
        Unbound::Ladder { write, size, .. } => Some((write, size)),
        Unbound::Header | Unbound::InEntry(_) => None,
    }
}

fn entry<'i>(image: &'i Image, index: usize) -> &'i Entry {
    &image.slots.entries[image.slots.plt.entries[index] as usize]
}

/// The function that fills the slot of an IFUNC.
fn resolver(image: &Image, index: usize) -> Result<u64> {
    Ok(image.definition_of(entry(image, index).referent)?.address)
}

fn slot_address(image: &Image, index: usize) -> u64 {
    image.start_of(image.resolved.target.customs.plt_slots)
        + image.format().word_size() * (image.slots.plt.shape.reserved_slots + index) as u64
}

/// Where the slot of an imported function points until it is bound.
fn lazy_address(image: &Image, index: usize) -> u64 {
    let shape = &image.slots.plt.shape;
    let header = image.start_of(image.slots.plt.code);
    let entry = header
        + shape.header_size
        + index as u64 * lazy_stubs(shape).map_or(shape.entry_size, |(_, size)| size);
    match shape.unbound {
        Unbound::Header => header,
        Unbound::InEntry(offset) => entry + offset,
        Unbound::Stub(_) | Unbound::Ladder { .. } => entry,
    }
}

/// Fills `room`, which is at `address`, with code for the entry with this index.
fn write_code(image: &Image, write: WriteCode, index: usize, address: u64, room: &mut [u8]) -> Result<()> {
    let plt = &image.slots.plt;
    let entry = PltEntry {
        style: plt.style,
        index: index as u32,
        address,
        slots: image.start_of(image.resolved.target.customs.plt_slots),
        got_base: image.got_base,
        slot: slot_address(image, index),
        header: (index < plt.lazy_count).then(|| image.start_of(plt.code)),
        is_address: entry(image, index).needs.contains(Needs::CANONICAL),
    };
    image.resolved.target.pad_code(room);
    write(&mut Cursor::new(room), &entry)
        .ok_or_else(|| Problem::Limit("the PLT is too far from its slots".into()).into())
}

fn write_header(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    write_code(
        image,
        image.slots.plt.shape.write_header,
        0,
        image.start_of(image.slots.plt.code),
        out.take(out.remaining()),
    )
}

fn write_stubs(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let Plt { entries, shape, .. } = &image.slots.plt;
    entries_of(piece, entries.len()).try_for_each(|index| {
        write_code(
            image,
            shape.write_entry,
            index,
            image.plt_address(index as u32),
            out.take(shape.entry_size as usize),
        )
    })
}

fn write_lazy_stubs(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let Plt { lazy_count, shape, .. } = &image.slots.plt;
    let Some((write, size)) = lazy_stubs(shape) else { return Ok(()) };
    entries_of(piece, *lazy_count).try_for_each(|index| {
        write_code(image, write, index, lazy_address(image, index), out.take(size as usize))
    })
}

fn write_slots(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let plt = &image.slots.plt;
    for slot in entries_of(piece, plt.shape.reserved_slots + plt.entries.len()) {
        image.format().put(
            out,
            match slot.checked_sub(plt.shape.reserved_slots) {
                None if slot == 0 => image.start_of(Standard::Dynamic),
                Some(index) if index < plt.lazy_count => lazy_address(image, index),
                Some(index) if !image.format().has_addends => resolver(image, index)?,
                _ => 0,
            },
        );
    }
    Ok(())
}

fn write_relocations(image: &Image, indexes: impl Iterator<Item = usize>, out: &mut Cursor) -> Result<()> {
    let (plt, kinds) = (&image.slots.plt, &image.resolved.target.dynamic);
    for index in indexes {
        let slot = slot_address(image, index);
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
