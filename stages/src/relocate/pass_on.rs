//! Rewrites relocations for the output, where `mod.rs` applies them.
//!
//! The place moves with its section, and the symbol gets its new index. A symbol that the output does not
//! list is replaced by the symbol of its output section, and the addend makes up the difference.

use super::edited::Editor;
use super::{Relocator, Window};
use crate::bind::Traits;
use crate::classify::{Flags, View};
use crate::diagnostic::{Errors, Result};
use crate::elf::{self, Cursor, Rela, RelocationInfo, Table};
use crate::ids::{Referent, SymbolId};
use crate::locate::{Image, Location};
use crate::relocation::{Fault, Refusal, may_refer_to_discarded, tombstone};
use crate::resolve::Numbering;
use crate::target::{Field, Formula, Misfit, Target};

/// The type that does nothing, on every processor.
const NO_RELOCATION: u32 = 0;

/// Rewrites the relocations of one input section.
pub struct Rewriter<'r, 'a> {
    image: &'r Image<'r, 'a>,
    view: View<'r, 'a>,
    numbering: Numbering<'a>,
}

impl<'r, 'a> Rewriter<'r, 'a> {
    #[inline]
    pub fn new(image: &'r Image<'r, 'a>, view: View<'r, 'a>) -> Self {
        Self { image, view, numbering: view.object.numbering() }
    }

    /// `origin` is the output's offset, or address, for the start of the input section.
    #[inline]
    pub fn write<T: Target>(&self, relocations: Table<Rela>, origin: u64, out: &mut Cursor) -> Result<()> {
        let (size, is_linked) = (self.view.header().sh_size, !self.image.link.options.is_partial());
        let restated;
        let relocations = match T::SHRINKING.filter(|_| is_linked) {
            Some(shrinking) => {
                restated = Editor::new(self.image, self.view).restate_all::<T>(&shrinking, relocations);
                &restated
            }
            None => relocations,
        };
        self.for_each::<T>(relocations, |entry, mut kept| {
            if entry.r_offset > size {
                return Err(Misfit::OutsideSection.into());
            }
            // Tools read the instruction by the relocation's type, so that has to describe the new one.
            if is_linked
                && T::howto(kept.kind()).is_some_and(|howto| howto.formula == Formula::RelaxableSlot)
                && let Some(kind) = Relocator::new(self.image, self.view.id).type_without_slot::<T>(entry)
            {
                kept = elf::rela(0, kind, kept.symbol(), kept.r_addend as u64);
            }
            kept.r_offset = origin.wrapping_add(self.view.final_offset(entry.r_offset));
            T::DESCRIPTION.format.put(out, kept);
            Ok(())
        })
    }

    /// What `-r` does to a section's bytes. In the REL format, the addend of a relocation is in the field that it will
    /// fill. In either format, the address of dead code gets its tombstone now, since no later link will fill it in.
    pub fn update_fields<T: Target>(&self, relocations: Table<Rela>, window: Window) -> Result<()> {
        let has_addends = T::DESCRIPTION.format.has_addends;
        let is_loaded = self.view.section.flags.contains(Flags::LOADED);
        if has_addends && (is_loaded || tombstone(self.image.link.options, self.view) == 0) {
            return Ok(());
        }
        let is_address = |kind| T::howto(kind).is_some_and(|howto| howto.formula == Formula::Absolute);
        self.for_each::<T>(relocations, |entry, kept| {
            let changes = match has_addends {
                true => kept.kind() == NO_RELOCATION && is_address(entry.kind()),
                false => kept.r_addend != entry.r_addend,
            };
            if changes {
                let offset = entry.r_offset.wrapping_sub(window.input_offset) as usize;
                match T::howto(entry.kind()).ok_or(Fault::UnknownType)?.field {
                    Field::Special => {
                        let bytes = window.bytes.get_mut(offset..).ok_or(Misfit::OutsideSection)?;
                        T::encode_addend(entry.kind(), bytes, kept.r_addend)?
                    }
                    field => T::store(entry.kind(), field, window.bytes, offset, kept.r_addend as u64)?,
                }
            }
            Ok(())
        })
    }

    /// Calls `visit` with each relocation and what becomes of its type, symbol and addend.
    #[inline(always)]
    fn for_each<T: Target>(
        &self,
        relocations: Table<Rela>,
        mut visit: impl FnMut(&Rela, Rela) -> Result<(), Fault>,
    ) -> Result<()> {
        let mut errors = Errors::default();
        for entry in relocations.iter().map(|entry| entry.get()) {
            let listed =
                self.numbering.of(entry.symbol()).and_then(|number| self.image.renumbering.get(number));
            let kept = match listed {
                Some((index, offset)) => {
                    Ok(elf::rela(0, entry.kind(), index, offset.wrapping_add_signed(entry.r_addend)))
                }
                None => self.replace_symbol(&entry),
            };
            if let Err(fault) = kept.and_then(|kept| visit(&entry, kept)) {
                errors.0.push(fault.explain(self.image.link, &self.image.resolved, self.view, &entry));
            }
        }
        errors.into_result()
    }

    #[inline(never)]
    fn replace_symbol(&self, entry: &Rela) -> Result<Rela, Fault> {
        if let Some(location) = self.locate(entry)? {
            let (index, offset) = self.image.relative_to_section(location);
            return Ok(elf::rela(0, entry.kind(), index, offset.wrapping_add_signed(entry.r_addend)));
        }
        let is_loaded = self.view.section.flags.contains(Flags::LOADED);
        if is_loaded && entry.kind() != NO_RELOCATION && !may_refer_to_discarded(self.view) {
            return Err(Fault::Refused(Refusal::Discarded));
        }
        // For AArch64, GNU ld takes any other type without a symbol for an undefined reference.
        Ok(elf::rela(0, NO_RELOCATION, 0, tombstone(self.image.link.options, self.view)))
    }

    /// `None` if the symbol's section was not linked.
    fn locate(&self, entry: &Rela) -> Result<Option<Location>, Fault> {
        let (image, object) = (self.image, self.view.object);
        Ok(match object.referent(entry.symbol())? {
            Referent::Local(SymbolId { index, .. }) => {
                let symbol = object.file.symbol(index)?;
                let home = object.file.home(index, &symbol)?;
                image.locate_in(image.placements_of(object), home, &symbol, entry.r_addend)?
            }
            Referent::Global(name) => {
                let (location, traits) = image.value(name);
                (!traits.contains(Traits::DISCARDED)).then_some(location)
            }
        })
    }
}
