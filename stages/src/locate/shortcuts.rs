//! What the commonest relocations need to know about each symbol, local or global, worked out once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::{Image, Location};
use crate::batches::Span;
use crate::bind::Traits;
use crate::elf::object::Home;
use crate::elf::{self, Sym};
use crate::ids::{NameId, Referent};
use crate::layout::{Placed, Placements};
use crate::relocation::Needs;

use crate::target::Routine;

#[derive(bytemuck::Zeroable)]
pub struct Shortcut {
    /// Where a call goes. If `RELATIVE` applies, that is also the symbol's address.
    address: AtomicU64,
    /// The offset of its word in the GOT, or for `MERGED` the section's number among the merged ones.
    slot: AtomicU32,
    applies: AtomicU32,
}

bitflags::bitflags! {
    /// The uses for which a shortcut holds the whole answer. The low bits are those of [`Routine`].
    #[derive(Clone, Copy)]
    pub struct Applies: u32 {
        /// The address is the one that debug information wants.
        const DESCRIBED = 1 << 8;
        /// The symbol was not linked.
        const DEAD = 1 << 9;
        /// The start of a merged section, whose set of pools is in the address.
        const MERGED = 1 << 10;
        /// In place of `DESCRIBED`: the symbol's code was folded into another copy.
        const FOLDED = 1 << 11;
        const _ = !0;
    }
}

impl Shortcut {
    #[inline(always)]
    pub fn get(&self) -> (u64, u32, Applies) {
        (
            self.address.load(Relaxed),
            self.slot.load(Relaxed),
            Applies::from_bits_retain(self.applies.load(Relaxed)),
        )
    }

    #[inline]
    fn set(&self, address: u64, slot: u32, applies: Applies) {
        self.address.store(address, Relaxed);
        self.slot.store(slot, Relaxed);
        self.applies.store(applies.bits(), Relaxed);
    }
}

impl From<Routine> for Applies {
    #[inline(always)]
    fn from(routine: Routine) -> Self {
        Self::from_bits_retain(routine.bits().into())
    }
}

#[inline]
fn plain(location: Option<Location>, traits: Traits) -> (u64, Applies) {
    match location {
        None => (0, Applies::DEAD),
        Some(location) if traits.intersects(Traits::UNUSUAL) => (location.address, Applies::DESCRIBED),
        Some(location) => (location.address, Applies::DESCRIBED | (Routine::CALL | Routine::RELATIVE).into()),
    }
}

impl Image<'_, '_> {
    #[inline]
    pub(super) fn add_global_shortcut(&self, name: NameId, location: Option<Location>, traits: Traits) {
        let ((mut address, mut applies), mut slot) = (plain(location, traits), 0);
        if let Some(entry) = self.slots.entry(Referent::Global(name)).filter(|_| location.is_some()) {
            if entry.needs.contains(Needs::PLT) {
                (address, applies) = (self.plt_address(entry.plt), Routine::CALL.into());
            }
            if let (true, Ok(offset)) =
                (entry.needs.contains(Needs::GOT), self.slots.got.offset(entry, Needs::GOT).try_into())
            {
                (slot, applies) = (offset, applies | Routine::SLOT.into());
            }
        }
        self.shortcuts[name.index()].set(address, slot, applies);
    }

    pub(super) fn add_local_shortcuts(&self, span: &Span) {
        let object = &self.resolved.objects[span.list];
        let (placements, sections) = (self.placements_of(object), self.sections.of(object));
        let shortcuts = &self.shortcuts[object.local_number(span.items.start as u32)..];
        for ((index, symbol), shortcut) in
            (span.items.start as u32..).zip(&object.file.symbols[span.items.clone()]).zip(shortcuts)
        {
            let symbol = symbol.get();
            // A malformed symbol gets no shortcut, and is reported if anything uses it.
            let Ok(home) = object.file.home(index, &symbol) else { continue };
            if let Some(placed) = scattered_section(placements, home, &symbol) {
                if let (Placed::Merged { set, section }, 0) = (placed, symbol.st_value) {
                    shortcut.set(set as u64, section, Applies::MERGED);
                }
            } else if let Ok(location) = self.locate_in(placements, home, &symbol, 0) {
                let (address, applies) = plain(location, Traits::of_definition(&symbol, home, sections));
                shortcut.set(address, 0, applies);
            }
        }
        if !self.live.folded.is_empty() {
            self.note_folded_locals(span, shortcuts);
        }
    }

    /// Debug information finds its code through local symbols.
    fn note_folded_locals(&self, span: &Span, shortcuts: &[Shortcut]) {
        let object = &self.resolved.objects[span.list];
        for (index, shortcut) in span.items.clone().zip(shortcuts) {
            let (address, slot, applies) = shortcut.get();
            if applies.contains(Applies::DESCRIBED)
                && let Ok(Home::Section(section)) =
                    object.file.home(index as u32, &object.file.symbols[index].get())
                && let view = self.sections.view(&self.resolved, object.section(section))
                && !self.live.has(view.id, view.section)
                && view.header().sh_flags & u64::from(elf::SHF_EXECINSTR) != 0
            {
                shortcut.set(address, slot, (applies - Applies::DESCRIBED) | Applies::FOLDED);
            }
        }
    }
}

/// The section symbol of a merged or shrunk section has no one address: it depends on each relocation's addend.
#[inline]
fn scattered_section(placements: Placements, home: Home, symbol: &Sym) -> Option<Placed> {
    let Home::Section(index) = home else { return None };
    Some(placements.get(index as usize)).filter(|placed| {
        matches!(placed, Placed::Merged { .. } | Placed::Shrunk(..))
            && elf::st_type(symbol.st_info) == elf::STT_SECTION
    })
}
