//! Reads a live section's relocations, and notes the slots and dynamic relocations that they will need.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::marks::Marks;
use crate::bind::{Binding, Symbols, Traits};
use crate::classify::{Flags, Role, Sections, View};
use crate::context::Cx;
use crate::elf::{Rela, RelocationInfo, Table};
use crate::ids::{NameId, Referent, SectionId, SymbolId};
use crate::lists;
use crate::options::Options;
use crate::relocation::{Action, Fault, Needs, Refusal, Rules, may_refer_to_discarded};
use crate::resolve::Resolved;
use crate::target::{Formula, Target, TlsModel};
use crate::unwind::Unwind;

/// Data with more relocations than this is scanned in slices. Code is not, because its relocations come in pairs.
const RELOCATIONS_PER_SLICE: usize = 1024;

/// The relocations of a section, or one slice of them.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub section: SectionId,
    slice: Option<u32>,
}

impl Stretch {
    pub fn of<'a>(self, all: Table<'a, Rela>) -> Table<'a, Rela> {
        self.slice.and_then(|slice| all.chunks(RELOCATIONS_PER_SLICE).nth(slice as usize)).unwrap_or(all)
    }
}

/// What a scan found, apart from the needs of global symbols. Once joined, the lists are in input order,
/// except for `look_ups`.
#[derive(Default)]
pub struct Demands {
    pub local_needs: Vec<(SymbolId, Needs)>,
    /// Where pointers need the load address added through `.rela.dyn`, and how many.
    pub relative: Vec<(Stretch, u32)>,
    /// Such pointers that go in `.relr.dyn` instead.
    pub packed: Vec<(SectionId, u64)>,
    pub look_ups: Vec<Vec<LookUp>>,
    pub frame_pointers: Vec<FramePointer>,
    /// What code can reach only in the target's window of data.
    pub in_window: Vec<Referent>,
    /// The same, for symbols whose GOT slots have to be there.
    pub slots_in_window: Vec<Referent>,
    pub uses_got_base: bool,
    pub uses_tls_module: bool,
    /// Whether some call may need a thunk however small the code is.
    pub has_unusual_calls: bool,
    /// The first dynamic relocation in a read-only section.
    pub text_relocation: Option<(SectionId, u64)>,
    /// What is left to scan: the slices of large tables.
    pub(super) postponed: Vec<Stretch>,
    pub(super) missing: Vec<(SectionId, u64, NameId)>,
    pub(super) faults: Vec<(SectionId, Rela, Fault)>,
}

/// A relocation that the loader has to apply, because only it knows the definition.
pub struct LookUp {
    pub name: NameId,
    pub kind: u32,
    pub section: SectionId,
    pub offset: u64,
    pub addend: i64,
}

/// A pointer in an input `.eh_frame` that needs a dynamic relocation.
pub struct FramePointer {
    pub section: SectionId,
    offset: u64,
    /// What the loader looks up. Without it, it adds the load address.
    pub name: Option<NameId>,
}

impl FramePointer {
    pub fn position(&self) -> (SectionId, u64) {
        (self.section, self.offset)
    }
}

pub struct Scanner<'r, 'a> {
    pub options: &'r Options,
    pub rules: Rules,
    pub resolved: &'r Resolved<'a>,
    pub sections: &'r Sections<'a>,
    pub symbols: &'r Symbols<'a>,
    pub unwind: &'r Unwind<'a>,
    pub marks: Marks<'a>,
    pub needs: &'a [AtomicU8],
}

enum Scanned {
    /// If the use is a routine one, others like it need not be looked at.
    Fully,
    /// Each use of this symbol has to be looked at, if only to report it.
    Here,
    /// The next relocation has been dealt with too.
    WithNext,
}

impl<'a> Scanner<'_, 'a> {
    #[inline]
    pub fn scan_section<T: Target>(&self, id: SectionId, demands: &mut Demands) {
        let section = self.sections.get(id);
        if section.role != Role::Plain || !section.flags.contains(Flags::LOADED) {
            return;
        }
        let view = self.sections.view(self.resolved, id);
        match view.object.file.relocations(section.relocations) {
            Ok(relocations) if relocations.len() > RELOCATIONS_PER_SLICE && !view.is_code() => {
                let slices = 0..relocations.len().div_ceil(RELOCATIONS_PER_SLICE) as u32;
                demands.postponed.extend(slices.map(|slice| Stretch { section: id, slice: Some(slice) }));
            }
            Ok(relocations) => self.scan::<T>(view, relocations, demands),
            Err(cause) => demands.faults.push((id, Rela::default(), cause.into())),
        }
        if self.unwind.has_handlers(id) {
            for (frames, relocations) in self.unwind.handlers(section.object, id) {
                self.scan::<T>(self.sections.view(self.resolved, frames), relocations, demands);
            }
        }
    }

    pub fn scan_slices<T: Target>(&self, slices: &[Stretch]) -> Box<Demands> {
        let mut demands = Box::<Demands>::default();
        for &slice in slices {
            let view = self.sections.view(self.resolved, slice.section);
            demands.relative.push((slice, 0));
            self.scan::<T>(view, slice.of(view.relocations().unwrap_or_default()), &mut demands);
            demands.relative.pop_if(|(_, count)| *count == 0);
        }
        demands
    }

    #[inline]
    fn scan<T: Target>(&self, view: View<'_, 'a>, relocations: Table<Rela>, demands: &mut Demands) {
        let numbering = view.object.numbering();
        let mut entries = relocations.iter();
        while let Some(entry) = entries.next() {
            let (symbol, routine) = (entry.get().symbol(), T::routine(entry.get().kind()));
            // Where code shrinks, half of the relocations are only marks.
            if T::SHRINKING.is_some()
                && T::howto(entry.get().kind()).is_some_and(|howto| howto.formula == Formula::None)
            {
                continue;
            }
            let number = numbering.of(symbol);
            if number.is_some_and(|number| self.marks.is_settled(number, routine)) {
                continue;
            }
            match (self.scan_one::<T>(&view, &entry.get(), demands), number) {
                (Ok(Scanned::Fully), Some(number)) if !routine.is_empty() => {
                    self.marks.settle(number, routine)
                }
                (Ok(Scanned::WithNext), _) => _ = entries.next(),
                (Ok(_), _) => {}
                (Err(fault), _) => demands.faults.push((view.id, entry.get(), fault)),
            }
        }
    }

    #[inline(never)]
    fn scan_one<T: Target>(
        &self,
        view: &View<'_, 'a>,
        entry: &Rela,
        demands: &mut Demands,
    ) -> Result<Scanned, Fault> {
        let code = || view.contents().unwrap_or_default();
        let howto = self.rules.howto::<T>(entry, code)?;
        let referent = view.object.referent(entry.symbol())?;
        let traits = match referent {
            Referent::Global(name) => self.symbols.binding(name).traits,
            Referent::Local(SymbolId { index, .. }) => {
                Binding::of_definition(view.object, self.sections, index, &view.object.file.symbol(index)?)?
                    .traits
            }
        };
        if traits.intersects(Traits::MISSING | Traits::DISCARDED | Traits::INDIRECT)
            && (howto.formula == Formula::None
                || !self.note_unusual(*view, entry, howto.formula, referent, traits, demands)?)
        {
            return Ok(Scanned::Here);
        }
        let is_writable = view.section.flags.contains(Flags::WRITABLE);
        let action = self.rules.decide::<T>(howto, traits, is_writable, entry, code);
        demands.uses_got_base |= howto.formula == Formula::Got || howto.base.is_got();
        demands.uses_tls_module |= howto.formula == Formula::TlsLocal && action == Action::Compute;
        demands.has_unusual_calls |= T::DESCRIPTION.thunks.is_some()
            && howto.formula == Formula::Call
            && action == Action::Compute
            && traits.contains(Traits::ABSOLUTE)
            && !traits.is_absent();
        if T::needs_window(entry.kind()) {
            let is_own = matches!(howto.formula, Formula::Relative);
            if is_own { &mut demands.in_window } else { &mut demands.slots_in_window }.push(referent);
        }
        self.note_action(*view, entry, referent, action, demands)?;
        let is_typical = action != Action::LookUp
            && howto.formula != Formula::Term
            && Some(howto) == T::howto(entry.kind());
        Ok(match action.swallows_next::<T>(entry) {
            true => Scanned::WithNext,
            false if traits.contains(Traits::MISSING) || !is_typical => Scanned::Here,
            false => Scanned::Fully,
        })
    }

    /// Returns whether the relocation is still to be processed.
    #[cold]
    fn note_unusual(
        &self,
        view: View,
        entry: &Rela,
        formula: Formula,
        referent: Referent,
        traits: Traits,
        demands: &mut Demands,
    ) -> Result<bool, Fault> {
        if let (true, Referent::Global(name)) = (traits.contains(Traits::MISSING), referent) {
            demands.missing.push((view.id, entry.r_offset, name));
            return Ok(self.options.warns_of_undefined());
        }
        if traits.contains(Traits::DISCARDED) {
            return if may_refer_to_discarded(view) {
                Ok(false)
            } else {
                Err(Fault::Refused(Refusal::Discarded))
            };
        }
        // An IFUNC has one address however it is reached: that of its PLT entry.
        let is_only_called = formula == Formula::Call && !traits.contains(Traits::EXPORTED);
        self.note_needs(
            referent,
            if is_only_called { Needs::PLT } else { Needs::PLT | Needs::CANONICAL },
            demands,
        );
        Ok(true)
    }

    #[inline(always)]
    fn note_action(
        &self,
        view: View,
        entry: &Rela,
        referent: Referent,
        action: Action,
        demands: &mut Demands,
    ) -> Result<(), Fault> {
        match action {
            Action::Compute | Action::BypassGot | Action::RewriteTls(TlsModel::LocalExec) => {}
            Action::ComputeWith(needs) => self.note_needs(referent, needs, demands),
            Action::RewriteTls(TlsModel::InitialExec) => {
                self.note_needs(referent, Needs::TLS_INITIAL, demands)
            }
            Action::Refuse(refusal) => return Err(Fault::Refused(refusal)),
            Action::AddLoadAddress | Action::LookUp => {
                if !view.section.flags.contains(Flags::WRITABLE) {
                    if view.section.role == Role::Unwind {
                        self.note_frame_pointer(view, entry, referent, action, demands);
                        return Ok(());
                    }
                    self.note_text_relocation(view, entry, demands)?;
                }
                let offset = view.final_offset(entry.r_offset);
                match (action, referent, demands.relative.last_mut()) {
                    (Action::LookUp, Referent::Global(name), _) => {
                        self.note_needs(referent, Needs::NAME, demands);
                        demands.look_ups.resize_with(1, Vec::new);
                        demands.look_ups[0].push(LookUp {
                            name,
                            kind: entry.kind(),
                            section: view.id,
                            offset,
                            addend: entry.r_addend,
                        });
                    }
                    _ if super::is_packed(self.options, view, entry) => {
                        demands.packed.push((view.id, offset))
                    }
                    (_, _, Some((stretch, count))) if stretch.section == view.id => *count += 1,
                    _ => demands.relative.push((Stretch { section: view.id, slice: None }, 1)),
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn note_needs(&self, referent: Referent, needs: Needs, demands: &mut Demands) {
        match referent {
            Referent::Local(symbol) => demands.local_needs.push((symbol, needs)),
            Referent::Global(name) => {
                let known = &self.needs[name.index()];
                if known.load(Relaxed) & needs.bits() != needs.bits() {
                    known.fetch_or(needs.bits(), Relaxed);
                }
            }
        }
    }

    #[cold]
    fn note_frame_pointer(
        &self,
        view: View,
        entry: &Rela,
        referent: Referent,
        action: Action,
        demands: &mut Demands,
    ) {
        let name = match (action, referent) {
            (Action::LookUp, Referent::Global(name)) => {
                self.note_needs(referent, Needs::NAME, demands);
                Some(name)
            }
            _ => None,
        };
        demands.frame_pointers.push(FramePointer { section: view.id, offset: entry.r_offset, name });
    }

    #[cold]
    fn note_text_relocation(&self, view: View, entry: &Rela, demands: &mut Demands) -> Result<(), Fault> {
        if self.options.dynamic.allow_text_relocations == Some(false) {
            return Err(Fault::Refused(Refusal::TextRelocation));
        }
        demands.text_relocation =
            demands.text_relocation.into_iter().chain([(view.id, entry.r_offset)]).min();
        Ok(())
    }
}

impl Demands {
    /// Which chunk saw which section depends on timing, so everything is sorted.
    pub(super) fn join(cx: &Cx, parts: Vec<Box<Self>>) -> Self {
        let relative: Vec<_> = parts.iter().map(|part| &part.relative[..]).collect();
        let relative = lists::sorted(cx, &relative, |(stretch, _)| stretch.section, |pair| *pair);
        let mut all = Self { relative, ..Self::default() };
        for part in parts {
            all.local_needs.extend(part.local_needs);
            all.packed.extend(part.packed);
            all.look_ups.extend(part.look_ups);
            all.frame_pointers.extend(part.frame_pointers);
            all.has_unusual_calls |= part.has_unusual_calls;
            all.in_window.extend(part.in_window);
            all.slots_in_window.extend(part.slots_in_window);
            all.uses_got_base |= part.uses_got_base;
            all.uses_tls_module |= part.uses_tls_module;
            all.text_relocation = all.text_relocation.into_iter().chain(part.text_relocation).min();
            all.missing.extend(part.missing);
            all.faults.extend(part.faults);
        }
        all.local_needs.sort_unstable_by_key(|(symbol, _)| *symbol);
        all.missing.sort_by_key(|&(section, offset, _)| (section, offset));
        all.missing.dedup();
        all.frame_pointers.sort_unstable_by_key(FramePointer::position);
        all.faults.sort_by_key(|(section, entry, _)| (*section, entry.r_offset));
        all.faults.dedup_by_key(|(section, entry, _)| (*section, entry.r_offset));
        all
    }
}
