//! Applies relocations. This is no phase: it serves whoever has addresses, from the search for thunks to the writer.

mod branches;
mod edited;
pub mod pass_on;
mod unloaded;

use std::hint::select_unpredictable;

use crate::bind::Traits;
use crate::classify::{Flags, View};
use crate::diagnostic::{Errors, Result};
use crate::elf::{Rela, RelocationInfo, Table};
use crate::ids::{Referent, SectionId, SymbolId};
use crate::locate::{Applies, Image};
use crate::mark::{Stretch, is_packed};
use crate::options::Machine;
use crate::relocation::{Action, Fault, Needs, Refusal, Rules};
use crate::synthetic::slots::Entry;
use crate::target::{Formula, Howto, Misfit, Patch, Routine, Target};
use pass_on::Rewriter;

/// Output bytes that are a copy of some range of an input section.
pub struct Window<'b> {
    pub bytes: &'b mut [u8],
    pub input_offset: u64,
    pub address: u64,
}

/// Applies the relocations of one input section.
pub struct Relocator<'r, 'a> {
    pub(super) image: &'r Image<'r, 'a>,
    rules: Rules,
    pub(super) view: View<'r, 'a>,
}

/// A relocation's symbol.
pub(super) struct Symbol {
    referent: Referent,
    pub address: u64,
    pub traits: Traits,
}

/// Calls `found` with the address and the value of each pointer in a stretch that `.rela.dyn` adjusts.
pub fn relative_pointers<T: Target>(
    image: &Image,
    stretch: Stretch,
    mut found: impl FnMut(u64, u64),
) -> Result<()> {
    let section = stretch.section;
    let relocator = Relocator::new(image, section);
    let (view, address) = (relocator.view, image.section_address(section));
    let numbering = view.object.numbering();
    let edits = T::SHRINKING.map(|_| image.edited.of(section)).unwrap_or_default();
    for entry in stretch.of(view.relocations()?).iter().map(|entry| entry.get()) {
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
                address.wrapping_add(edits.map(view.final_offset(entry.r_offset))),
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
            _ if self.image.link.options.is_partial() => {
                Rewriter::new(self.image, self.view).update_fields::<T>(relocations, window)
            }
            _ if let Some(shrinking) = &T::SHRINKING => {
                self.apply_edited::<T>(shrinking, relocations, window)
            }
            true => self.apply_loaded::<T>(relocations, window),
            false => self.apply_unloaded::<T>(relocations, window),
        }
    }

    #[inline]
    pub(super) fn apply_loaded<T: Target>(&self, relocations: Table<Rela>, mut window: Window) -> Result<()> {
        let (numbering, shortcuts, got) =
            (self.view.object.numbering(), self.image.shortcuts, self.image.got);
        let origin = window.address.wrapping_sub(window.input_offset);
        let mut errors = Errors::default();
        // Kept relocations have to describe the instructions.
        let may_shorten = !self.image.link.options.no_relax && !self.image.link.options.keeps_relocations();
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
                    let place = origin.wrapping_add(r_offset);
                    let stored = self.store_routine::<T>(&entry.get(), window.bytes, offset, target, place);
                    if T::DISPLACEMENT.is_none()
                        && stored
                        && may_shorten
                        && applies.intersects(Routine::RELATIVE.into())
                        && let [.., first, _] = &relocations[..relocations.len() - entries.len()]
                    {
                        T::shorten(
                            window.bytes,
                            offset,
                            [&first.get(), &entry.get()],
                            place,
                            address.wrapping_add_signed(r_addend),
                        );
                    }
                    stored
                } else {
                    self.is_plain_pointer::<T>(&entry.get(), applies)
                        && T::POINTER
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

    /// Returns whether that was all there was to do.
    #[inline(always)]
    fn store_routine<T: Target>(
        &self,
        entry: &Rela,
        bytes: &mut [u8],
        offset: usize,
        target: u64,
        place: u64,
    ) -> bool {
        let value = target.wrapping_add_signed(entry.r_addend);
        if let Some(field) = T::DISPLACEMENT {
            return field.store(bytes, offset, value.wrapping_sub(place)).is_ok();
        }
        T::howto(entry.kind()).is_some_and(|Howto { formula, base, field }| {
            !(T::SLOTS_HOLD_ADDENDS && formula == Formula::Slot && entry.r_addend != 0)
                && !(formula == Formula::Call
                    && T::DESCRIPTION.thunks.as_ref().is_some_and(|rules| rules.aim.is_some()))
                && T::store(entry.kind(), field, bytes, offset, base.measure(value, place, 0)).is_ok()
        })
    }

    /// Whether the relocation stores the address of a symbol about which there is nothing unusual.
    #[inline(always)]
    fn is_plain_pointer<T: Target>(&self, entry: &Rela, applies: Applies) -> bool {
        T::howto(entry.kind())
            .is_some_and(|howto| howto.formula == Formula::Absolute && howto.field == T::POINTER)
            && applies.intersects(Routine::RELATIVE.into())
            && !(T::DESCRIPTION.customs.has_state_bit && entry.r_addend & 1 == 1)
    }

    /// Returns whether the next relocation has been dealt with too.
    #[inline(never)]
    fn apply_one<T: Target>(&self, entry: &Rela, window: &mut Window) -> Result<bool, Fault> {
        let howto = self.howto::<T>(entry)?;
        let symbol = self.symbol(entry)?;
        let offset = entry.r_offset.wrapping_sub(window.input_offset) as usize;
        let clear = |bytes: &mut [u8], value| T::store(entry.kind(), howto.field, bytes, offset, value);
        if symbol.traits.contains(Traits::DISCARDED) {
            // The scan has let this pass, so nothing will read it.
            clear(window.bytes, 0)?;
            return Ok(false);
        }
        // Code that adds 1 to make a Thumb address gets the same if the function has that bit already.
        let is_set_twice = T::DESCRIPTION.customs.has_state_bit
            && howto.formula == Formula::Absolute
            && symbol.traits.contains(Traits::TYPED_FUNCTION)
            && symbol.address & entry.r_addend as u64 & 1 == 1;
        let as_it_is = Patch { offset, kind: entry.kind(), addend: entry.r_addend - i64::from(is_set_twice) };
        let action = self.decide::<T>(howto, &symbol, entry);
        match action {
            Action::Compute | Action::ComputeWith(_)
                if T::DESCRIPTION.thunks.is_some() && howto.is_branch() =>
            {
                self.aim::<T>(entry, howto, offset, window)?
            }
            Action::Compute => {
                self.fill::<T>(as_it_is, howto, self.compute::<T>(howto.formula, &symbol), window)?
            }
            Action::ComputeWith(needs) => {
                self.fill::<T>(as_it_is, howto, self.compute_with(needs, &symbol)?, window)?
            }

            Action::AddLoadAddress => self.fill::<T>(as_it_is, howto, symbol.address, window)?,
            Action::LookUp if T::DESCRIPTION.format.has_addends => clear(window.bytes, 0)?,
            Action::LookUp => clear(window.bytes, entry.r_addend as u64)?,
            Action::BypassGot => {
                let patch = T::bypass_got(window.bytes, offset, entry).ok_or(Misfit::OutsideSection)?;
                self.fill_patch::<T>(patch, &symbol, window)?;
            }
            Action::RewriteTls(_) if offset > window.bytes.len() => return Err(Misfit::OutsideSection.into()),
            Action::RewriteTls(model) => {
                let patch = T::rewrite_tls(window.bytes, offset, entry, model);
                self.fill_patch::<T>(
                    patch.ok_or(Fault::Refused(Refusal::UnknownSequence))?,
                    &symbol,
                    window,
                )?;
            }
            Action::Refuse(refusal) => return Err(Fault::Refused(refusal)),
        }
        Ok(action.swallows_next::<T>(entry))
    }

    /// Stores what a formula comes to, with the addend, as counted from the howto's base.
    #[inline(always)]
    fn fill<T: Target>(
        &self,
        patch: Patch,
        howto: Howto,
        value: u64,
        window: &mut Window,
    ) -> Result<(), Misfit> {
        let place = window.address.wrapping_add(patch.offset as u64);
        let value = howto.base.measure(value.wrapping_add_signed(patch.addend), place, self.image.got_base);
        T::store(patch.kind, howto.field, window.bytes, patch.offset, value)
    }

    /// Applies the relocation that a rewrite has left.
    #[inline(always)]
    fn fill_patch<T: Target>(&self, patch: Patch, symbol: &Symbol, window: &mut Window) -> Result<(), Fault> {
        let howto = T::howto(patch.kind).expect("a rewrite leaves a known type");
        let value = match howto.formula {
            Formula::TlsInitial => self.compute_with(Needs::TLS_INITIAL, symbol)?,
            formula => self.compute::<T>(formula, symbol),
        };
        Ok(self.fill::<T>(patch, howto, value, window)?)
    }

    /// What a relocation's formula comes to with its addend, if the link settles that.
    #[inline(always)]
    pub fn value<T: Target>(&self, entry: &Rela) -> Option<u64> {
        let howto = T::howto(entry.kind())?;
        let routine = match howto.formula {
            Formula::Call => Routine::CALL,
            Formula::Relative => Routine::RELATIVE,
            _ => Routine::empty(),
        };
        let value = match self.shortcut(entry) {
            Some((address, _, applies)) if applies.intersects(routine.into()) => address,
            _ => {
                let symbol =
                    self.symbol(entry).ok().filter(|symbol| !symbol.traits.contains(Traits::DISCARDED))?;
                match self.decide::<T>(howto, &symbol, entry) {
                    Action::Compute => self.compute::<T>(howto.formula, &symbol),
                    Action::ComputeWith(needs) => self.compute_with(needs, &symbol).ok()?,
                    _ => return None,
                }
            }
        };
        Some(value.wrapping_add_signed(entry.r_addend))
    }

    #[inline(always)]
    pub(super) fn shortcut(&self, entry: &Rela) -> Option<(u64, u32, Applies)> {
        self.view.object.numbering().of(entry.symbol()).map(|number| self.image.shortcuts[number].get())
    }

    /// The type that describes the instruction, if it is rewritten to do without the slot that it names.
    pub fn type_without_slot<T: Target>(&self, entry: &Rela) -> Option<u32> {
        const MARGIN: usize = 8;
        let action = self.decide::<T>(self.howto::<T>(entry).ok()?, &self.symbol(entry).ok()?, entry);
        let code = (action == Action::BypassGot).then(|| self.code())?;
        let (start, mut copy) = ((entry.r_offset as usize).saturating_sub(MARGIN), [0; 2 * MARGIN]);
        copy.iter_mut().zip(code.get(start..)?).for_each(|(copy, byte)| *copy = *byte);
        Some(T::bypass_got(&mut copy, entry.r_offset as usize - start, entry)?.kind)
    }

    #[inline(always)]
    fn howto<T: Target>(&self, entry: &Rela) -> Result<Howto, Fault> {
        self.rules.howto::<T>(entry, || self.code())
    }

    #[inline(always)]
    fn decide<T: Target>(&self, howto: Howto, symbol: &Symbol, entry: &Rela) -> Action {
        let is_writable = self.view.section.flags.contains(Flags::WRITABLE);
        self.rules.decide::<T>(howto, symbol.traits, is_writable, entry, || self.code())
    }

    #[inline]
    fn code(&self) -> &'a [u8] {
        self.view.contents().unwrap_or_default()
    }

    /// The address of a relocation's symbol, as the program sees it.
    pub fn address_of(&self, entry: &Rela) -> Result<u64> {
        Ok(self.symbol(entry).map_err(|fault| self.explain(fault, entry))?.address)
    }

    /// The symbol as the program sees it.
    #[inline(always)]
    pub(super) fn symbol(&self, entry: &Rela) -> Result<Symbol, Fault> {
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

    /// What a formula comes to.
    #[inline(always)]
    fn compute<T: Target>(&self, formula: Formula, symbol: &Symbol) -> u64 {
        let image = self.image;
        // An executable's local-dynamic code may have been rewritten to start from the thread pointer.
        let is_rewritten = || {
            T::DESCRIPTION.customs.rebases_local_tls
                && T::rewrites_tls(Formula::TlsLocal)
                && !image.link.is_shared()
                && self.view.is_code()
        };
        match formula {
            Formula::Got => image.got_base,
            Formula::Size => self.size_of(symbol.referent),
            Formula::TlsLocal => image.got + image.slots.got.own_module_offset(),
            Formula::TlsModuleOffset if !is_rewritten() => {
                symbol.address.wrapping_sub(image.tls_start).wrapping_sub(T::DESCRIPTION.tls_module_bias)
            }
            Formula::TlsModuleOffset | Formula::TlsThreadOffset => {
                symbol.address.wrapping_sub(image.thread_pointer)
            }
            _ => symbol.address,
        }
    }

    /// The same, where the symbol is reached through something that the linker has made for it.
    #[inline]
    fn compute_with(&self, needs: Needs, symbol: &Symbol) -> Result<u64, Fault> {
        let image = self.image;
        Ok(if needs.intersects(Needs::COPY | Needs::CANONICAL) {
            symbol.address
        } else if needs == Needs::PLT {
            image.plt_address(self.entry(symbol)?.plt)
        } else {
            image.got + image.slots.got.offset(self.entry(symbol)?, needs)
        })
    }

    #[inline]
    fn entry(&self, symbol: &Symbol) -> Result<&Entry, Fault> {
        self.image.slots.entry(symbol.referent).ok_or(Fault::Refused(Refusal::Unscanned))
    }

    #[cold]
    fn size_of(&self, referent: Referent) -> u64 {
        let image = self.image;
        match referent {
            Referent::Local(id) => image.resolved.symbol(id).st_size,
            Referent::Global(name) => image.symbols.size_of(&image.resolved, name),
        }
    }

    #[cold]
    pub(super) fn explain(&self, fault: Fault, entry: &Rela) -> crate::Diagnostic {
        fault.explain(self.image.link, &self.image.resolved, self.view, entry)
    }
}
