//! What each input symbol is called in the relocations that the output keeps: an index in its symbol table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::{Image, Location};
use crate::batches::Span;
use crate::classify::Standard;
use crate::context::{Cx, table};
use crate::diagnostic::{Problem, Result};
use crate::elf;
use crate::elf::object::Home;
use crate::elf::{Class, Sym};
use crate::layout::Layout;
use crate::layout::Placed;
use crate::options::Options;

/// By symbol number. Empty unless relocations are kept.
#[derive(Clone, Copy, Default)]
pub struct Renumbering<'a>(&'a [Entry]);

#[derive(bytemuck::Zeroable)]
struct Entry {
    index: AtomicU32,
    /// An input section's symbol becomes that of its output section, so addends grow by its offset there.
    offset: AtomicU64,
}

impl<'a> Renumbering<'a> {
    pub(super) fn new(cx: &Cx<'_, 'a>, image: &Image<'_, 'a>) -> Self {
        let table = Self(table(cx, image.resolved.symbol_count));
        let section_symbols = image.layout.tables.section_symbols.count();
        image.symbol_table.for_each_index(cx, &image.resolved, section_symbols, |number, index| {
            table.0[number].index.store(index, Relaxed);
        });
        cx.for_each("number section symbols", image.resolved.local_batches.iter(), |spans| {
            spans.iter().for_each(|span| table.add_section_symbols(image, span));
        });
        table
    }

    fn add_section_symbols(self, image: &Image, span: &Span) {
        let object = &image.resolved.objects[span.list];
        for (index, symbol) in (span.items.start as u32..).zip(&object.file.symbols[span.items.clone()]) {
            let symbol = symbol.get();
            if elf::st_type(symbol.st_info) == elf::STT_SECTION
                && let Ok(Home::Section(section)) = object.file.home(index, &symbol)
                && let Placed::At(placement) = image.placements_of(object).get(section as usize)
            {
                let entry = &self.0[object.local_number(index)];
                let (index, offset) =
                    image.relative_to_section(image.location(placement).plus(symbol.st_value));
                entry.index.store(index, Relaxed);
                entry.offset.store(offset, Relaxed);
            }
        }
    }

    /// The index, and what to add to the addend. `None` if the symbol has no one entry in the output.
    #[inline]
    pub fn get(self, number: usize) -> Option<(u32, u64)> {
        let Entry { index, offset } = &self.0[number];
        Some((index.load(Relaxed), offset.load(Relaxed))).filter(|(index, _)| *index != 0)
    }
}

impl Image<'_, '_> {
    /// A location as the index of a section symbol and an offset from it. An absolute one counts from symbol 0.
    pub fn relative_to_section(&self, location: Location) -> (u32, u64) {
        match self.layout.tables.section_symbols.of(location.output) {
            Some((index, output)) => (index, location.address.wrapping_sub(self.addresses[output])),
            None => (0, location.address),
        }
    }

    /// How symbols and relocations give a location: in an object as an offset in its section, and in a
    /// linked file as an address.
    #[inline]
    pub fn value_in_file(&self, location: Location) -> u64 {
        if self.link.options.is_partial() { self.relative_to_section(location).1 } else { location.address }
    }
}

/// An ELF32 relocation has 24 bits for the index of its symbol.
pub(super) fn check_symbol_count(options: &Options, layout: &Layout) -> Result<()> {
    let format = layout.contents.resolved.target.format;
    let tables = [Some(Standard::DynamicSymbols), options.keeps_relocations().then_some(Standard::Symbols)];
    let is_too_long =
        |table| layout.portion(table).is_some_and(|table| table.size / format.size::<Sym>() > 1 << 24);
    if format.class == Class::Elf32 && tables.into_iter().flatten().any(is_too_long) {
        return Err(Problem::Limit(
            "the relocations of a 32-bit output can name at most 2^24 symbols".into(),
        )
        .into());
    }
    Ok(())
}
