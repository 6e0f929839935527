//! `--got-plt-syms`: symbols for the entries of the GOT and the PLT, by which a disassembly shows what each is for.

use std::sync::Arc;

use super::slots::Slots;
use super::symbol_table::{Listed, Subject, SymbolTable};
use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::{STT_FUNC, STT_OBJECT, Sym};
use crate::ids::Referent;
use crate::layout::Location;
use crate::locate::{Described, Image};
use crate::relocation::Needs;
use crate::resolve::Resolved;

pub fn name_slots<'a>(
    cx: &Cx<'_, 'a>,
    table: SymbolTable<'a>,
    resolved: Arc<Resolved<'a>>,
    slots: Arc<Slots<'a>>,
) -> Result<SymbolTable<'a>> {
    let mut listed = Vec::new();
    for (number, entry) in (0..).zip(&slots.entries) {
        let name = match entry.referent {
            Referent::Global(name) => resolved.name(name),
            Referent::Local(id) => resolved.object(id.object).file.symbol_name(id.index).unwrap_or_default(),
        };
        for (needs, suffix, subject) in [
            (Needs::SLOTS, b"$got", Subject::GotEntry(number)),
            (Needs::PLT, b"$plt", Subject::PltEntry(number)),
        ] {
            if entry.needs.intersects(needs) {
                listed.push(Listed { name: cx.arena().concat(&[name, suffix]), subject });
            }
        }
    }
    table.with_own_locals(cx, &listed)
}

/// Where a symbol has several words, this is the first.
pub(super) fn describe_got_entry(image: &Image, number: u32) -> Described {
    let size = image.format().word_size();
    let offset = u64::from(image.slots.entries[number as usize].first_word) * size;
    describe(image, Standard::Got, image.got + offset, STT_OBJECT, size)
}

pub(super) fn describe_plt_entry(image: &Image, number: u32) -> Described {
    let (plt, address) = (&image.slots.plt, image.plt_address(image.slots.entries[number as usize].plt));
    describe(image, plt.stubs().0, address, STT_FUNC, plt.shape.entry_size)
}

fn describe(image: &Image, table: Standard, address: u64, st_info: u8, st_size: u64) -> Described {
    let output = image.layout.index_of(table).map_or(Location::NO_OUTPUT, |index| index as u32);
    image.defined_at(Location { address, output }, Sym { st_info, st_size, ..Sym::default() })
}
