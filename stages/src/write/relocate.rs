//! Applies relocations.

use crate::bind::Traits;
use crate::classify::{Flags, Role, Section, View};
use crate::diagnostic::{Errors, Result};
use crate::elf::{Rela, RelocationInfo, Table};
use crate::ids::{Referent, SectionId, SymbolId};
use crate::layout::Placements;
use crate::locate::Image;
use crate::mark::is_packed;
use crate::options::Machine;
use crate::relocation::{Action, Fault, Needs, Refusal, Rules};
use crate::synthetic::got::Got;
use crate::synthetic::slots::Entry;
use crate::target::{Formula, Howto, Misfit, Target, TlsModel};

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
    /// Those of the section's object.
    sections: &'a [Section],
    placements: Placements<'r>,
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
    for entry in view.relocations()?.iter().map(|entry| entry.get()) {
        let Some(howto @ Howto { formula: Formula::Absolute, .. }) = T::howto(entry.kind()) else { continue };
        let symbol = relocator.symbol(&entry).map_err(|fault| relocator.explain(fault, &entry))?;
        if !symbol.traits.contains(Traits::DISCARDED)
            && relocator.decide::<T>(howto, &symbol, &entry) == Action::AddLoadAddress
            && !is_packed(image.link.options, view, &entry)
        {
            found(
                address.wrapping_add(view.final_offset(entry.r_offset)),
                symbol.address.wrapping_add_signed(entry.r_addend),
            );
        }
    }
    Ok(())
}

impl<'r, 'a> Relocator<'r, 'a> {
    #[inline]
    pub fn new(image: &'r Image<'r, 'a>, section: SectionId) -> Self {
        let view = image.sections.view(&image.resolved, section);
        let (sections, placements) = (image.sections.of(view.object), image.placements_of(view.object));
        Self { image, rules: Rules::new(image.link.options), view, sections, placements }
    }

    pub fn machine(&self) -> Machine {
        self.image.resolved.target.machine
    }

    #[inline]
    pub fn apply<T: Target>(&self, relocations: Table<Rela>, window: Window) -> Result<()> {
        match self.view.section.flags.contains(Flags::LOADED) {
            true => self.apply_loaded::<T>(relocations, window),
            false => self.apply_unloaded::<T>(relocations, window),
        }
    }

    fn apply_loaded<T: Target>(&self, relocations: Table<Rela>, mut window: Window) -> Result<()> {
        let mut errors = Errors::default();
        let mut entries = relocations.iter();
        while let Some(entry) = entries.next() {
            let entry = entry.get();
            match self.apply_one::<T>(&entry, &mut window) {
                Ok(false) => {}
                Ok(true) => _ = entries.next(),
                Err(fault) => errors.0.push(self.explain(fault, &entry)),
            }
        }
        errors.into_result()
    }

    /// Returns whether the next relocation has been dealt with too.
    #[inline(always)]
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
            Action::Compute => store(window.bytes, self.compute(howto.formula, &symbol, place)?)?,
            Action::ComputeWith(needs) => {
                store(window.bytes, self.compute_with(howto.formula, needs, &symbol, place))?
            }
            Action::AddLoadAddress | Action::LookUp if self.view.section.role == Role::Unwind => {
                return Err(Fault::Refused(Refusal::NotPositionIndependent));
            }
            Action::AddLoadAddress => store(window.bytes, symbol.address)?,
            Action::LookUp => howto.field.store(window.bytes, offset, 0)?,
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

    #[inline(always)]
    fn symbol(&self, entry: &Rela) -> Result<Symbol, Fault> {
        let object = self.view.object;
        let referent = object.referent(entry.symbol())?;
        let (mut address, traits) = match referent {
            Referent::Local(SymbolId { index, .. }) => {
                let symbol = object.file.symbol(index)?;
                let home = object.file.home(index, &symbol)?;
                let traits = Traits::of_definition(&symbol, home, self.sections);
                match self.image.locate_in(self.placements, home, &symbol, entry.r_addend)? {
                    Some(location) => (location.address, traits),
                    None => (0, traits | Traits::DISCARDED),
                }
            }
            Referent::Global(name) => {
                let (location, traits) = self.image.value(name);
                (location.address, traits)
            }
        };
        if traits.contains(Traits::INDIRECT)
            && let Some(entry) = self.image.slots.entry(referent)
        {
            address = self.image.plt_address(entry.plt);
        }
        Ok(Symbol { referent, address, traits })
    }

    /// A formula's value without its addend.
    #[inline(always)]
    fn compute(&self, formula: Formula, symbol: &Symbol, place: u64) -> Result<u64, Fault> {
        let image = self.image;
        Ok(match formula {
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
        })
    }

    /// The same, where the symbol is reached through something that the linker has made for it.
    #[inline]
    fn compute_with(&self, formula: Formula, needs: Needs, symbol: &Symbol, place: u64) -> u64 {
        let image = self.image;
        let address = if needs.intersects(Needs::COPY | Needs::CANONICAL) {
            symbol.address
        } else if needs == Needs::PLT {
            image.plt_address(self.entry(symbol).plt)
        } else {
            image.got + Got::offset(self.entry(symbol), needs)
        };
        match formula {
            Formula::Absolute => address,
            Formula::FromGot | Formula::CallFromGot | Formula::SlotFromGot => {
                address.wrapping_sub(image.got_base)
            }
            _ => address.wrapping_sub(place),
        }
    }

    #[inline]
    fn entry(&self, symbol: &Symbol) -> &Entry {
        self.image.slots.entry(symbol.referent).expect("the scan made the same decision")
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
            ),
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
        // In these lists a pair of zeros is the end, so an entry for dead code gets another mark.
        let name = self.view.object.file.elf.section_name_onwards(&self.view.header());
        let tombstone = u64::from(name.starts_with(b".debug_ranges\0") || name.starts_with(b".debug_loc\0"));
        let (object, mut errors) = (self.view.object, Errors::default());
        for entry in relocations.iter().map(|entry| entry.get()) {
            let mut apply = || {
                let howto = T::howto(entry.kind()).ok_or(Fault::UnknownType)?;
                let referent = object.referent(entry.symbol())?;
                let location = match referent {
                    Referent::Local(SymbolId { index, .. }) => {
                        let symbol = object.file.symbol(index)?;
                        self.image.locate_in(
                            self.placements,
                            object.file.home(index, &symbol)?,
                            &symbol,
                            entry.r_addend,
                        )?
                    }
                    Referent::Global(name) => {
                        let (location, traits) = self.image.value(name);
                        (!traits.contains(Traits::DISCARDED)).then_some(location)
                    }
                };
                let offset = entry.r_offset.wrapping_sub(window.input_offset);
                let value = match (location, howto.formula) {
                    (None, _) => tombstone,
                    (Some(location), Formula::Absolute) => {
                        location.address.wrapping_add_signed(entry.r_addend)
                    }
                    (Some(location), formula) => {
                        let symbol = Symbol { referent, address: location.address, traits: Traits::empty() };
                        self.compute_unloaded(formula, &symbol, window.address.wrapping_add(offset))?
                            .wrapping_add_signed(entry.r_addend)
                    }
                };
                Ok(howto.field.store(window.bytes, offset as usize, value)?)
            };
            if let Err(fault) = apply() {
                errors.0.push(self.explain(fault, &entry));
            }
        }
        errors.into_result()
    }

    #[inline(never)]
    fn compute_unloaded(&self, formula: Formula, symbol: &Symbol, place: u64) -> Result<u64, Fault> {
        use Formula::*;
        match formula {
            None | Absolute | Relative | Call | Got | FromGot | Size | TlsModuleOffset | TlsThreadOffset => {
                self.compute(formula, symbol, place)
            }
            _ => Err(Fault::Refused(Refusal::NotLoaded)),
        }
    }

    #[cold]
    fn explain(&self, fault: Fault, entry: &Rela) -> crate::Diagnostic {
        fault.explain(self.image.link, &self.image.resolved, self.view, entry)
    }
}
