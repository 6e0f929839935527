//! Applies relocations.

use std::hint::select_unpredictable;

use super::pass_on::Rewriter;
use crate::bind::Traits;
use crate::classify::{Flags, Role, View};
use crate::diagnostic::{Errors, Result};
use crate::elf::{Rela, RelocationInfo, Table};
use crate::ids::{Referent, SectionId, SymbolId};
use crate::locate::{Applies, Image};
use crate::mark::is_packed;
use crate::options::Machine;
use crate::relocation::{Action, Fault, Needs, Refusal, Rules, tombstone};

use crate::synthetic::slots::Entry;
use crate::target::{Field, Formula, Howto, Misfit, Routine, Target, TlsModel};

/// Output bytes that are a copy of some range of an input section.
pub struct Window<'b> {
    pub bytes: &'b mut [u8],
    pub input_offset: u64,
    pub address: u64,
}

/// Applies the relocations of one input section.
pub struct Relocator<'r, 'a> {
    image: &'r Image<'r, 'a>,
    rules: Rules,
    view: View<'r, 'a>,
}

/// A relocation's symbol.
struct Symbol {
    referent: Referent,
    address: u64,
    traits: Traits,
}

/// Calls `found` with the address and the value of each pointer in a section that `.rela.dyn` adjusts.
pub fn relative_pointers<T: Target>(
    image: &Image,
    section: SectionId,
    mut found: impl FnMut(u64, u64),
) -> Result<()> {
    let relocator = Relocator::new(image, section);
    let (view, address) = (relocator.view, image.section_address(section));
    let numbering = view.object.numbering();
    for entry in view.relocations()?.iter().map(|entry| entry.get()) {
        let Some(howto @ Howto { formula: Formula::Absolute, .. }) = T::howto(entry.kind()) else { continue };
        let target = match numbering.of(entry.symbol()).map(|number| image.shortcuts[number].get()) {
            Some((address, _, applies)) if relocator.is_plain_pointer::<T>(&entry, applies) => address,
            _ => {
                let symbol = relocator.symbol(&entry).map_err(|fault| relocator.explain(fault, &entry))?;
                if symbol.traits.contains(Traits::DISCARDED)
                    || relocator.decide::<T>(howto, &symbol, &entry) != Action::AddLoadAddress
                {
                    continue;
                }
                symbol.address
            }
        };
        if !is_packed(image.link.options, view, &entry) {
            found(
                address.wrapping_add(view.final_offset(entry.r_offset)),
                target.wrapping_add_signed(entry.r_addend),
            );
        }
    }
    Ok(())
}

impl<'r, 'a> Relocator<'r, 'a> {
    #[inline]
    pub fn new(image: &'r Image<'r, 'a>, section: SectionId) -> Self {
        let view = image.sections.view(&image.resolved, section);
        Self { image, rules: Rules::new(image.link.options), view }
    }

    pub fn machine(&self) -> Machine {
        self.image.resolved.target.machine
    }

    #[inline]
    pub fn apply<T: Target>(&self, relocations: Table<Rela>, window: Window) -> Result<()> {
        match self.view.section.flags.contains(Flags::LOADED) {
            _ if self.image.link.options.is_partial() => match T::DESCRIPTION.format.has_addends {
                true => Ok(()),
                false => Rewriter::new(self.image, self.view).store_addends::<T>(relocations, window),
            },
            true => self.apply_loaded::<T>(relocations, window),
            false => self.apply_unloaded::<T>(relocations, window),
        }
    }

    #[inline]
    fn apply_loaded<T: Target>(&self, relocations: Table<Rela>, mut window: Window) -> Result<()> {
        let (numbering, shortcuts, got) =
            (self.view.object.numbering(), self.image.shortcuts, self.image.got);
        let origin = window.address.wrapping_sub(window.input_offset);
        let mut errors = Errors::default();
        let mut entries = relocations.iter();
        while let Some(entry) = entries.next() {
            let Rela { r_offset, r_addend, .. } = entry.get();
            let (routine, offset) =
                (T::routine(entry.get().kind()), r_offset.wrapping_sub(window.input_offset) as usize);
            if let Some((address, slot, applies)) =
                numbering.of(entry.get().symbol()).map(|number| shortcuts[number].get())
            {
                let stored = if applies.intersects(routine.into()) {
                    let target =
                        select_unpredictable(routine == Routine::SLOT, got + u64::from(slot), address);
                    let distance =
                        target.wrapping_add_signed(r_addend).wrapping_sub(origin.wrapping_add(r_offset));
                    Field::Signed32.store(window.bytes, offset, distance).is_ok()
                } else {
                    self.is_plain_pointer::<T>(&entry.get(), applies)
                        && Field::Word
                            .store(window.bytes, offset, address.wrapping_add_signed(r_addend))
                            .is_ok()
                };
                if stored {
                    continue;
                }
            }
            match self.apply_one::<T>(&entry.get(), &mut window) {
                Ok(false) => {}
                Ok(true) => _ = entries.next(),
                Err(fault) => {
                    errors.0.push(self.explain(fault, &entry.get()));
                    // The scan passed over the call that belongs to such a sequence.
                    if matches!(fault, Fault::Refused(Refusal::UnknownSequence)) {
                        entries.next();
                    }
                }
            }
        }
        errors.into_result()
    }

    /// Whether the relocation stores the address of a symbol about which there is nothing unusual.
    #[inline(always)]
    fn is_plain_pointer<T: Target>(&self, entry: &Rela, applies: Applies) -> bool {
        T::howto(entry.kind()) == Some(Howto { formula: Formula::Absolute, field: Field::Word })
            && applies.intersects(Routine::RELATIVE.into())
            && self.view.section.role != Role::Unwind
    }

    /// Returns whether the next relocation has been dealt with too.
    #[inline(never)]
    fn apply_one<T: Target>(&self, entry: &Rela, window: &mut Window) -> Result<bool, Fault> {
        let howto = T::howto(entry.kind()).ok_or(Fault::UnknownType)?;
        let symbol = self.symbol(entry)?;
        let offset = entry.r_offset.wrapping_sub(window.input_offset) as usize;
        let place = window.address.wrapping_add(offset as u64);
        let store = |bytes: &mut [u8], value: u64| {
            howto.field.store(bytes, offset, value.wrapping_add_signed(entry.r_addend))
        };
        if symbol.traits.contains(Traits::DISCARDED) {
            // The scan has let this pass, so nothing will read it.
            howto.field.store(window.bytes, offset, 0)?;
            return Ok(false);
        }
        let action = self.decide::<T>(howto, &symbol, entry);
        match action {
            Action::Compute => store(window.bytes, self.compute(howto.formula, &symbol, place))?,
            Action::ComputeWith(needs) => {
                store(window.bytes, self.compute_with(howto.formula, needs, &symbol, place)?)?
            }
            Action::AddLoadAddress | Action::LookUp if self.view.section.role == Role::Unwind => {
                return Err(Fault::Refused(Refusal::NotPositionIndependent));
            }
            Action::AddLoadAddress => store(window.bytes, symbol.address)?,
            Action::LookUp if T::DESCRIPTION.format.has_addends => {
                howto.field.store(window.bytes, offset, 0)?
            }
            Action::LookUp => store(window.bytes, 0)?,
            Action::BypassGot => {
                store(window.bytes, symbol.address.wrapping_sub(place))?;
                T::bypass_got(window.bytes, offset).ok_or(Misfit::OutsideSection)?;
            }
            Action::RewriteTls(model) => self.rewrite_tls::<T>(entry, &symbol, model, offset, window)?,
            Action::Refuse(refusal) => return Err(Fault::Refused(refusal)),
        }
        Ok(action.swallows_next(howto.formula))
    }

    #[inline(always)]
    fn decide<T: Target>(&self, howto: Howto, symbol: &Symbol, entry: &Rela) -> Action {
        let is_writable = self.view.section.flags.contains(Flags::WRITABLE);
        self.rules.decide::<T>(howto, symbol.traits, is_writable, entry, || {
            self.view.contents().unwrap_or_default()
        })
    }

    /// Whether the instruction is rewritten to do without the slot that it names.
    pub fn bypasses_got<T: Target>(&self, entry: &Rela) -> bool {
        let action = T::howto(entry.kind())
            .zip(self.symbol(entry).ok())
            .map(|(howto, symbol)| self.decide::<T>(howto, &symbol, entry));
        action == Some(Action::BypassGot)
    }

    /// The symbol as the program sees it.
    #[inline(always)]
    fn symbol(&self, entry: &Rela) -> Result<Symbol, Fault> {
        let mut symbol = self.definition(entry)?;
        if symbol.traits.contains(Traits::INDIRECT)
            && let Some(entry) = self.image.slots.entry(symbol.referent)
        {
            symbol.address = self.image.plt_address(entry.plt);
        }
        Ok(symbol)
    }

    #[inline(always)]
    fn definition(&self, entry: &Rela) -> Result<Symbol, Fault> {
        let (image, object) = (self.image, self.view.object);
        let referent = object.referent(entry.symbol())?;
        let (address, traits) = match referent {
            Referent::Local(SymbolId { index, .. }) => {
                let symbol = object.file.symbol(index)?;
                let home = object.file.home(index, &symbol)?;
                let traits = Traits::of_definition(&symbol, home, image.sections.of(object));
                match image.locate_in(image.placements_of(object), home, &symbol, entry.r_addend)? {
                    // A discarded section can have a place: that of its kept copy.
                    Some(location) => (location.address, traits - Traits::DISCARDED),
                    None => (0, traits | Traits::DISCARDED),
                }
            }
            Referent::Global(name) => {
                let (location, traits) = image.value(name);
                (location.address, traits)
            }
        };
        Ok(Symbol { referent, address, traits })
    }

    /// A formula's value without its addend.
    #[inline(always)]
    fn compute(&self, formula: Formula, symbol: &Symbol, place: u64) -> u64 {
        let image = self.image;
        match formula {
            Formula::Relative | Formula::Call => symbol.address.wrapping_sub(place),
            Formula::Got => image.got_base.wrapping_sub(place),
            Formula::FromGot | Formula::CallFromGot => symbol.address.wrapping_sub(image.got_base),
            Formula::Size => self.size_of(symbol.referent),
            Formula::TlsLocal => image.got.wrapping_sub(place),
            // An executable's local-dynamic code has been rewritten to start from the thread pointer.
            Formula::TlsModuleOffset if image.link.is_shared() || !self.is_code() => {
                symbol.address.wrapping_sub(image.tls_start)
            }
            Formula::TlsModuleOffset | Formula::TlsThreadOffset => {
                symbol.address.wrapping_sub(image.thread_pointer)
            }
            _ => symbol.address,
        }
    }

    /// The same, where the symbol is reached through something that the linker has made for it.
    #[inline]
    fn compute_with(
        &self,
        formula: Formula,
        needs: Needs,
        symbol: &Symbol,
        place: u64,
    ) -> Result<u64, Fault> {
        let image = self.image;
        let address = if needs.intersects(Needs::COPY | Needs::CANONICAL) {
            symbol.address
        } else if needs == Needs::PLT {
            image.plt_address(self.entry(symbol)?.plt)
        } else {
            image.got + image.slots.got.offset(self.entry(symbol)?, needs)
        };
        Ok(match formula {
            Formula::Absolute => address,
            Formula::FromGot | Formula::CallFromGot | Formula::SlotFromGot => {
                address.wrapping_sub(image.got_base)
            }
            _ => address.wrapping_sub(place),
        })
    }

    #[inline]
    fn entry(&self, symbol: &Symbol) -> Result<&Entry, Fault> {
        self.image.slots.entry(symbol.referent).ok_or(Fault::Refused(Refusal::Unscanned))
    }

    fn rewrite_tls<T: Target>(
        &self,
        entry: &Rela,
        symbol: &Symbol,
        model: TlsModel,
        offset: usize,
        window: &mut Window,
    ) -> Result<(), Fault> {
        if offset > window.bytes.len() {
            return Err(Misfit::OutsideSection.into());
        }
        let patch = T::rewrite_tls(window.bytes, offset, entry, model)
            .ok_or(Fault::Refused(Refusal::UnknownSequence))?;
        let value = match model {
            TlsModel::LocalExec => symbol.address.wrapping_sub(self.image.thread_pointer),
            TlsModel::InitialExec => self.compute_with(
                Formula::TlsInitial,
                Needs::TLS_INITIAL,
                symbol,
                window.address + patch.offset as u64,
            )?,
        };
        Ok(patch.field.store(window.bytes, patch.offset, value.wrapping_add_signed(patch.addend))?)
    }

    fn is_code(&self) -> bool {
        self.view.header().sh_flags & u64::from(crate::elf::SHF_EXECINSTR) != 0
    }

    #[cold]
    fn size_of(&self, referent: Referent) -> u64 {
        let image = self.image;
        match referent {
            Referent::Local(id) => image.resolved.symbol(id).st_size,
            Referent::Global(name) => image.symbols.size_of(&image.resolved, name),
        }
    }

    /// Debug information is never loaded, so it needs no slots and no dynamic relocations. It has most of a
    /// large link's relocations, nearly all of them plain offsets and addresses.
    fn apply_unloaded<T: Target>(&self, relocations: Table<Rela>, window: Window) -> Result<()> {
        let tombstone = tombstone(self.view);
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
                Some((Field::Unsigned32, value)) => {
                    Field::Unsigned32.store(window.bytes, offset, value).is_ok()
                }
                Some((Field::Word, value)) => Field::Word.store(window.bytes, offset, value).is_ok(),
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
        let Howto { formula, field } = T::howto(entry.kind()).ok_or(Fault::UnknownType)?;
        let symbol = self.definition(entry)?;
        let value = match formula {
            _ if symbol.traits.contains(Traits::DISCARDED) || self.describes_folded_code(entry) => tombstone,
            None | Absolute | Relative | Call | Got | FromGot | Size | TlsModuleOffset | TlsThreadOffset => {
                self.compute(formula, &symbol, place).wrapping_add_signed(entry.r_addend)
            }
            _ => return Err(Fault::Refused(Refusal::NotLoaded)),
        };
        Ok(field.store(bytes, offset, value)?)
    }

    /// A debugger expects one description of an address, so folded code counts as dead. Its lines stay, so that
    /// a breakpoint can still be set on them.
    fn describes_folded_code(&self, entry: &Rela) -> bool {
        let number = self.view.object.numbering().of(entry.symbol());
        number.is_some_and(|number| self.image.shortcuts[number].get().2.contains(Applies::FOLDED))
            && self.view.name().strip_prefix(b".debug_").is_some_and(|rest| rest != b"line")
    }

    #[cold]
    fn explain(&self, fault: Fault, entry: &Rela) -> crate::Diagnostic {
        fault.explain(self.image.link, &self.image.resolved, self.view, entry)
    }
}
