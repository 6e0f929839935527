//! `.rela.dyn`: what the loader has to patch, apart from the PLT's slots.
//!
//! Relocations that only add the load address come first, where `DT_RELACOUNT` lets the loader hurry through
//! them. Those by name are sorted by symbol, because the loader remembers only its last lookup. Those that may run
//! the resolver of one of our IFUNCs come last, because a resolver may use any of the others.

use std::ops::Range;

use super::dynamic_symbols::DynamicSymbols;
use super::slots::Slots;
use super::{Contribution, ENTRIES_PER_PIECE, entries_of, got};
use crate::batches::{Batches, Span};
use crate::bind::{Symbols, Traits};
use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::{self, Cursor, Format, Rela};
use crate::ids::Referent;
use crate::locate::Image;
use crate::mark::Live;
use crate::relocate;
use crate::target::{Target, with_target};

const SYMBOLS_PER_PIECE: u32 = 1024;

#[derive(Default)]
pub struct DynamicRelocations {
    /// Ranges of the scan's list of stretches with relative relocations, each with their number.
    relative: Vec<(Range<usize>, usize)>,
    /// For each batch of the scan's lists, positions in them. They are grouped by a range of symbols, so that each
    /// group can be sorted on its own.
    look_ups: Vec<Vec<Vec<(u32, u32)>>>,
    pub relative_count: usize,
    pub is_empty: bool,
    got_relative_count: usize,
}

impl DynamicRelocations {
    pub fn new(cx: &Cx, bound: &Symbols, live: &Live, slots: &Slots, symbols: &DynamicSymbols) -> Self {
        let mut table = Self::default();
        for (index, &(_, count)) in live.demands.relative.iter().enumerate() {
            match table.relative.last_mut() {
                Some((sections, total)) if *total < ENTRIES_PER_PIECE => {
                    (sections.end, *total) = (index + 1, *total + count as usize)
                }
                _ => table.relative.push((index..index + 1, count as usize)),
            }
        }
        let late = symbols.entries.len().div_ceil(SYMBOLS_PER_PIECE as usize);
        let (lists, groups) = (&live.demands.look_ups, late + usize::from(bound.has_indirect_functions));
        let batches = Batches::whole(lists.iter().map(Vec::len), ENTRIES_PER_PIECE.max(groups * 16));
        table.look_ups = cx.for_each("group look-ups", batches.iter(), |spans| {
            let mut groups = vec![Vec::new(); groups];
            for &Span { list, .. } in spans {
                for (index, look_up) in (0..).zip(&lists[list]) {
                    let is_late = bound.has_indirect_functions
                        && bound.binding(look_up.name).traits.contains(Traits::RUNS_RESOLVER);
                    let group = symbols.index(Referent::Global(look_up.name)) / SYMBOLS_PER_PIECE;
                    groups[if is_late { late } else { group as usize }].push((list as u32, index));
                }
            }
            groups
        });
        table.got_relative_count =
            if cx.options.dynamic.pack_relative_relocations { 0 } else { slots.got.relative.len() };
        table.relative_count =
            table.got_relative_count + table.relative.iter().map(|(_, count)| count).sum::<usize>();
        let by_name = lists.iter().map(Vec::len).sum::<usize>()
            + slots.got.dynamic.len()
            + slots.got.late.len()
            + slots.variables.copies.len();
        table.is_empty = table.relative_count + by_name + live.demands.frame_pointers.len() == 0;
        table
    }

    pub fn contribute(&self, format: Format, slots: &Slots, out: &mut Vec<Contribution>) {
        if self.is_empty {
            return;
        }
        let section = Standard::relocations(format);
        let uneven = |counts: &mut dyn Iterator<Item = usize>, write| {
            Contribution::of_entries(section, format.word_size(), format.size::<Rela>(), counts, write)
        };
        let even = |count, write| Contribution::records::<Rela>(format, section, count, write);
        let groups = 0..self.look_ups.first().map_or(0, Vec::len);
        let parts = [
            uneven(&mut self.relative.iter().map(|(_, count)| *count), write_relative as super::WritePiece),
            even(
                self.got_relative_count,
                (|image, piece, out| write_got(image, image.slots.got.relative, piece, out))
                    as super::WritePiece,
            ),
            even(slots.got.dynamic.len(), |image, piece, out| {
                write_got(image, image.slots.got.dynamic, piece, out)
            }),
            uneven(
                &mut groups.map(|group| self.look_ups.iter().map(|batch| batch[group].len()).sum()),
                write_look_ups,
            ),
            even(slots.got.late.len(), |image, piece, out| {
                write_got(image, image.slots.got.late, piece, out)
            }),
            even(slots.variables.copies.len(), write_copies),
        ];
        out.extend(parts.map(|part| part.linked_to(Standard::DynamicSymbols, 0)));
    }
}

/// Nearly every relocation of these sections is one of those wanted, so reading them again costs no more
/// than reading a list would.
fn write_relative(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let kind = image.resolved.target.dynamic.relative;
    for &(stretch, _) in &image.live.demands.relative[image.dynamic.relocations.relative[piece].0.clone()] {
        with_target!(image.resolved.target.machine, T => {
            let found = |address, value| T::DESCRIPTION.format.put(out, elf::rela(address, kind, 0, value));
            relocate::relative_pointers::<T>(image, stretch, found)
        })?;
    }
    Ok(())
}

fn write_got(image: &Image, words: &[u32], piece: usize, out: &mut Cursor) -> Result<()> {
    for &word in &words[entries_of(piece, words.len())] {
        image.format().put(out, got::relocation(image, word)?);
    }
    Ok(())
}

fn write_look_ups(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let relocations =
        image.dynamic.relocations.look_ups.iter().flat_map(|batch| &batch[piece]).map(|&(list, index)| {
            let look_up = &image.live.demands.look_ups[list as usize][index as usize];
            let address = image.address_in(look_up.section, look_up.offset);
            let symbol = image.dynamic.symbols.index(Referent::Global(look_up.name));
            elf::rela(address, look_up.kind, symbol, look_up.addend as u64)
        });
    let mut relocations: Vec<Rela> = relocations.collect();
    relocations.sort_unstable_by_key(|entry| (entry.r_info, entry.r_offset, entry.r_addend));
    relocations.into_iter().for_each(|entry| image.format().put(out, entry));
    Ok(())
}

fn write_copies(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let copies = &image.slots.variables.copies;
    for &(name, spot) in &copies[entries_of(piece, copies.len())] {
        let symbol = image.dynamic.symbols.index(Referent::Global(name));
        image.format().put(
            out,
            elf::rela(image.locate_spot(spot).address, image.resolved.target.dynamic.copy, symbol, 0),
        );
    }
    Ok(())
}
