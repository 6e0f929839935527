//! Relocations in sections that are not loaded.

use super::*;
use crate::relocation::tombstone;
use crate::target::Field;

impl Relocator<'_, '_> {
    /// Debug information is never loaded, so it needs no slots and no dynamic relocations. It has most of a
    /// large link's relocations, nearly all of them plain offsets and addresses.
    pub(super) fn apply_unloaded<T: Target>(&self, relocations: Table<Rela>, window: Window) -> Result<()> {
        let tombstone = tombstone(self.image.link.options, self.view);
        let (numbering, shortcuts) = (self.view.object.numbering(), self.image.shortcuts);
        let mut errors = Errors::default();
        for entry in relocations {
            let offset = entry.get().r_offset.wrapping_sub(window.input_offset) as usize;
            let by_shortcut = || {
                let (entry, addend) = (entry.get(), entry.get().r_addend);
                let field = T::howto(entry.kind()).filter(|howto| howto.formula == Formula::Absolute)?.field;
                let (address, slot, applies) = shortcuts[numbering.of(entry.symbol())?].get();
                let value = if applies.contains(Applies::MERGED) {
                    self.image.locate_merged(address as usize % 2, slot, addend as u64)?.address
                } else if applies.intersects(Applies::DESCRIBED | Applies::DEAD) {
                    select_unpredictable(
                        applies.contains(Applies::DEAD),
                        tombstone,
                        address.wrapping_add_signed(addend),
                    )
                } else {
                    return None;
                };
                Some((field, value))
            };
            let stored = match by_shortcut() {
                Some((field, value)) if field == T::OFFSET => {
                    T::OFFSET.store(window.bytes, offset, value).is_ok()
                }
                Some((field, value)) if field == T::POINTER => {
                    T::POINTER.store(window.bytes, offset, value).is_ok()
                }
                _ => false,
            };
            let place = window.address.wrapping_add(offset as u64);
            if !stored
                && let Err(fault) =
                    self.apply_one_unloaded::<T>(&entry.get(), window.bytes, offset, place, tombstone)
            {
                errors.0.push(self.explain(fault, &entry.get()));
            }
        }
        errors.into_result()
    }

    #[inline(never)]
    fn apply_one_unloaded<T: Target>(
        &self,
        entry: &Rela,
        bytes: &mut [u8],
        offset: usize,
        place: u64,
        tombstone: u64,
    ) -> Result<(), Fault> {
        use Formula::*;
        let Howto { formula, base, field } = T::howto(entry.kind()).ok_or(Fault::UnknownType)?;
        let symbol = self.definition(entry)?;
        let value = match formula {
            _ if symbol.traits.contains(Traits::DISCARDED) || self.describes_folded_code(entry) => {
                // A number with every bit set is to stay that in a narrower field.
                if field == Field::Unsigned32 { u64::from(tombstone as u32) } else { tombstone }
            }
            None | Absolute | Relative | Call | Got | Size | TlsModuleOffset | TlsThreadOffset => base
                .measure(
                    self.compute::<T>(formula, &symbol).wrapping_add_signed(entry.r_addend),
                    place,
                    self.image.got_base,
                ),
            _ => return Err(Fault::Refused(Refusal::NotLoaded)),
        };
        Ok(T::store(entry.kind(), field, bytes, offset, value)?)
    }

    /// A debugger expects one description of an address, so folded code counts as dead. Its lines stay, so that
    /// a breakpoint can still be set on them.
    fn describes_folded_code(&self, entry: &Rela) -> bool {
        let number = self.view.object.numbering().of(entry.symbol());
        number.is_some_and(|number| self.image.shortcuts[number].get().2.contains(Applies::FOLDED))
            && crate::elf::compressed::plain_name(self.view.name())
                .strip_prefix(b".debug_")
                .is_some_and(|rest| rest != b"line")
    }
}
