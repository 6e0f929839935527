//! What to do about a relocation in a loaded section.
//!
//! The scan asks in order to reserve slots and dynamic relocations, and the writer asks again in order to use
//! them. They agree because this is the only place that decides.

mod needs;

pub use needs::{Meaning, Needs};

use crate::bind::Traits;
use crate::classify::{Standard, View};
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Problem};
use crate::elf::compressed::plain_name;
use crate::elf::{Rela, RelocationInfo};
use crate::ids::Referent;
use crate::options::{Interpreter, Options, OutputKind};
use crate::resolve::Resolved;
use crate::target::{Base, Field, Formula, Howto, Misfit, Target, TlsModel};

#[derive(Clone, Copy)]
pub struct Rules {
    is_shared: bool,
    is_position_independent: bool,
    may_relax: bool,
    may_copy: bool,
    may_patch_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The formula's value is known at link time.
    Compute,
    /// The same, once the symbol has been given this.
    ComputeWith(Needs),
    /// A pointer to which the loader adds the load address.
    AddLoadAddress,
    /// The loader looks the name up, and applies the relocation itself.
    LookUp,
    /// The instruction is rewritten to use the symbol's address instead of its slot.
    BypassGot,
    /// The code is rewritten to a cheaper TLS model.
    RewriteTls(TlsModel),
    Refuse(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotPositionIndependent,
    AbsoluteTarget,
    NoCopies,
    NotThreadLocal,
    ThreadLocal,
    ForeignThreadLocal,
    Discarded,
    UnknownSequence,
    Unscanned,
    TextRelocation,
    NotLoaded,
    SlotWithAddend,
    NoLeader,
}

impl Rules {
    pub fn new(options: &Options) -> Self {
        Self {
            is_shared: options.kind == OutputKind::Shared,
            is_position_independent: options.kind.is_position_independent(),
            // A static PIE reaches the code that relocates it through the GOT, which is of no use until then.
            may_relax: !options.no_relax
                || (options.kind == OutputKind::Pie && options.dynamic.interpreter == Interpreter::None),
            may_patch_code: options.dynamic.allow_text_relocations == Some(true),
            may_copy: !options.dynamic.no_copy_relocations,
        }
    }

    /// What the relocation means here. `code` gives the input section's bytes. Few relocations need them, and fetching
    /// them is a cache miss.
    #[inline(always)]
    pub fn howto<'c, T: Target>(
        self,
        relocation: &Rela,
        code: impl Fn() -> &'c [u8],
    ) -> Result<Howto, Fault> {
        let howto = T::howto(relocation.kind()).ok_or(Fault::UnknownType)?;
        Ok(T::refine(howto, relocation, !self.is_position_independent, code))
    }

    #[inline(always)]
    pub fn decide<'c, T: Target>(
        self,
        howto: Howto,
        traits: Traits,
        is_writable: bool,
        relocation: &Rela,
        code: impl Fn() -> &'c [u8],
    ) -> Action {
        let action = self.choose::<T>(howto, traits, is_writable, relocation, code);
        let has_slot = matches!(action, Action::ComputeWith(needs) if needs.intersects(Needs::SLOTS));
        if (has_slot || action == Action::BypassGot)
            && howto.base == Base::Zero
            && self.is_position_independent
        {
            Action::Refuse(Refusal::NotPositionIndependent)
        } else if T::SLOTS_HOLD_ADDENDS
            && has_slot
            && howto.field == Field::Special
            && relocation.r_addend != 0
        {
            Action::Refuse(Refusal::SlotWithAddend)
        } else {
            action
        }
    }

    #[inline(always)]
    fn choose<'c, T: Target>(
        self,
        Howto { formula, field, .. }: Howto,
        traits: Traits,
        is_writable: bool,
        relocation: &Rela,
        code: impl Fn() -> &'c [u8],
    ) -> Action {
        let (is_preemptible, is_pointer) = (traits.contains(Traits::PREEMPTIBLE), field == T::POINTER);
        let can_bypass_got = || self.may_relax && T::can_bypass_got(code(), relocation);
        match formula {
            Formula::Size
                if is_preemptible
                    && (self.is_shared
                        || is_writable
                        || self.may_patch_code
                        || traits.contains(Traits::UNDEFINED)) =>
            {
                Action::LookUp
            }
            Formula::None | Formula::Got | Formula::Size => Action::Compute,
            Formula::TlsGeneral
            | Formula::TlsLocal
            | Formula::TlsModuleOffset
            | Formula::TlsInitial
            | Formula::TlsThreadOffset
            | Formula::TlsDescriptor
            | Formula::TlsDescriptorCall => self.decide_tls::<T>(formula, traits, can_bypass_got),
            // A distance inside this module stays what it is, whatever the loader binds the names to.
            Formula::Term if is_preemptible && traits.intersects(Traits::IMPORTED | Traits::UNDEFINED) => {
                self.bring_into_executable(traits)
            }
            Formula::Term => Action::Compute,
            _ if traits.contains(Traits::THREAD_LOCAL) => Action::Refuse(Refusal::ThreadLocal),

            Formula::Call if is_preemptible => Action::ComputeWith(Needs::PLT),
            Formula::Absolute if is_preemptible => self.point_to_preemptible(is_pointer, traits, is_writable),
            Formula::Relative
                if traits.contains(Traits::UNTYPED)
                    && !self.is_shared
                    && T::is_branch(code(), relocation) =>
            {
                self.bring_into_executable(traits - Traits::UNTYPED)
            }
            Formula::Relative if is_preemptible => match self.bring_into_executable(traits) {
                // In an executable only an undefined symbol comes to this, and address 0 may be out of reach.
                Action::Refuse(Refusal::NotPositionIndependent)
                    if (self.is_shared || is_pointer)
                        && T::loader_applies(relocation.kind(), is_writable) =>
                {
                    Action::LookUp
                }
                action => action,
            },

            Formula::Absolute if !self.is_position_independent || traits.contains(Traits::ABSOLUTE) => {
                Action::Compute
            }
            Formula::Absolute if is_pointer => Action::AddLoadAddress,
            Formula::Absolute => Action::Refuse(Refusal::NotPositionIndependent),
            Formula::Relative | Formula::Call => {
                // A use of an undefined weak symbol is guarded, so it does not matter what it comes to. Nor
                // does a call of a function that `--defsym` has stubbed out with a number. If such a name is
                // hidden, the code has declared it part of this module, and the number counts from the load address.
                let is_excused = traits.contains(Traits::PROVIDED)
                    && (formula == Formula::Call || traits.contains(Traits::LOCALIZED));
                if self.is_position_independent
                    && traits & (Traits::ABSOLUTE | Traits::UNDEFINED) == Traits::ABSOLUTE
                    && !is_excused
                {
                    Action::Refuse(Refusal::AbsoluteTarget)
                } else {
                    Action::Compute
                }
            }

            Formula::RelaxableSlot
                if !traits.intersects(Traits::PREEMPTIBLE | Traits::ABSOLUTE | Traits::FAR)
                    && can_bypass_got() =>
            {
                Action::BypassGot
            }
            Formula::Slot | Formula::RelaxableSlot => Action::ComputeWith(Needs::GOT),
        }
    }

    fn point_to_preemptible(self, is_pointer: bool, traits: Traits, is_writable: bool) -> Action {
        match (is_pointer, self.is_position_independent) {
            (true, true) => Action::LookUp,
            (true, false) if is_writable || !(self.may_copy || traits.contains(Traits::UNDEFINED)) => {
                Action::LookUp
            }
            (false, true) => Action::Refuse(Refusal::NotPositionIndependent),
            _ => self.bring_into_executable(traits),
        }
    }

    /// Code that was not compiled for a shared library takes every address to be a link-time constant. An
    /// executable can make that true: a variable moves into it, and a PLT entry stands for a function.
    fn bring_into_executable(self, traits: Traits) -> Action {
        if self.is_shared || (self.is_position_independent && traits.contains(Traits::UNDEFINED)) {
            Action::Refuse(Refusal::NotPositionIndependent)
        } else if traits.contains(Traits::UNDEFINED) {
            Action::Compute
        } else if traits.contains(Traits::UNTYPED) {
            // Only a call shows that it is a function, and that asks for the PLT entry.
            Action::ComputeWith(Needs::CANONICAL)
        } else if traits.contains(Traits::FUNCTION) {
            Action::ComputeWith(Needs::PLT.union(Needs::CANONICAL))
        } else if self.may_copy {
            Action::ComputeWith(Needs::COPY)
        } else {
            Action::Refuse(Refusal::NoCopies)
        }
    }

    /// An executable's variables, and those of the libraries that it starts with, lie at fixed offsets from
    /// the thread pointer. Its accesses are rewritten to use that, where the ABI gives a way to.
    #[inline]
    fn decide_tls<T: Target>(
        self,
        formula: Formula,
        traits: Traits,
        can_bypass_got: impl FnOnce() -> bool,
    ) -> Action {
        let is_preemptible = traits.contains(Traits::PREEMPTIBLE);
        let cheapest = if is_preemptible { TlsModel::InitialExec } else { TlsModel::LocalExec };
        let is_rewritten = !self.is_shared && T::rewrites_tls(formula);
        match formula {
            Formula::TlsLocal if is_rewritten => Action::RewriteTls(TlsModel::LocalExec),
            Formula::TlsLocal => Action::Compute,
            _ if !traits.intersects(Traits::THREAD_LOCAL | Traits::UNDEFINED) => {
                Action::Refuse(Refusal::NotThreadLocal)
            }
            Formula::TlsDescriptor if is_rewritten && T::CHECKS_DESCRIPTORS => {
                Action::RewriteTls(if can_bypass_got() { cheapest } else { TlsModel::InitialExec })
            }
            Formula::TlsGeneral | Formula::TlsDescriptor | Formula::TlsDescriptorCall if is_rewritten => {
                Action::RewriteTls(cheapest)
            }
            Formula::TlsGeneral => Action::ComputeWith(Needs::TLS_GENERAL),
            Formula::TlsDescriptor => Action::ComputeWith(Needs::TLS_DESCRIPTOR),
            Formula::TlsInitial if !self.is_shared && !is_preemptible && can_bypass_got() => {
                Action::RewriteTls(cheapest)
            }
            Formula::TlsInitial => Action::ComputeWith(Needs::TLS_INITIAL),
            Formula::TlsThreadOffset if self.is_shared => Action::Refuse(Refusal::NotPositionIndependent),
            Formula::TlsThreadOffset | Formula::TlsModuleOffset if traits.contains(Traits::IMPORTED) => {
                Action::Refuse(Refusal::ForeignThreadLocal)
            }
            _ => Action::Compute,
        }
    }
}

impl Action {
    /// Whether the next relocation is the call of `__tls_get_addr` that the rewrite removes.
    #[inline]
    pub fn swallows_next<T: Target>(self, relocation: &Rela) -> bool {
        matches!(self, Self::RewriteTls(_)) && T::swallows_next(relocation.kind())
    }
}

/// Old compilers keep a function's exception table outside its group, and all keep its entries in `.toc` there. Nothing
/// reads those once the group is discarded.
pub fn may_refer_to_discarded(section: View) -> bool {
    let name = section.object.file.elf.section_name_onwards(&section.header());
    matches!(Standard::for_input(name), Some(Standard::ExceptionTables | Standard::Frames))
        || name.starts_with(b".toc\0")
}

/// What debug information gets for the address of dead code. In two kinds of list a pair of zeros is the end.
#[inline]
pub fn tombstone(options: &Options, section: View) -> u64 {
    if !options.debug.tombstones.is_empty()
        && let Some(value) = options.debug.tombstone_for(&plain_name(section.name()))
    {
        return value;
    }
    let name = section.object.file.elf.section_name_onwards(&section.header());
    let name = name.strip_prefix(b".z").or(name.get(1..)).unwrap_or_default();
    u64::from(name.starts_with(b"debug_ranges\0") || name.starts_with(b"debug_loc\0"))
}

/// What is wrong with a relocation.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    UnknownType,
    Malformed(crate::elf::Malformed),
    Refused(Refusal),
    Misfit(Misfit),
}

impl From<crate::elf::Malformed> for Fault {
    fn from(cause: crate::elf::Malformed) -> Self {
        Self::Malformed(cause)
    }
}

impl From<Misfit> for Fault {
    fn from(misfit: Misfit) -> Self {
        Self::Misfit(misfit)
    }
}

impl Fault {
    #[cold]
    pub fn explain(self, link: &Link, resolved: &Resolved, section: View, entry: &Rela) -> Diagnostic {
        let relocation = (resolved.target.relocation_name)(entry.kind());
        let symbol = link.display(match section.object.referent(entry.symbol()) {
            Ok(Referent::Global(name)) => resolved.name(name),
            _ => section.object.file.symbol_name(entry.symbol()).unwrap_or_default(),
        });
        let problem = match self {
            Self::UnknownType => Problem::UnknownRelocation(entry.kind()),
            Self::Malformed(cause) => Problem::Malformed(cause.0),
            Self::Misfit(Misfit::OutsideSection) => {
                Problem::Malformed("a relocation lies outside its section")
            }
            Self::Misfit(Misfit::Overflow { value, min, max }) => {
                Problem::RelocationOverflow { relocation, symbol, value, min, max }
            }
            Self::Misfit(Misfit::Misaligned { alignment }) => Problem::BadRelocation {
                relocation,
                symbol,
                reason: format!("needs an address that is a multiple of {alignment}"),
            },
            Self::Misfit(Misfit::Unfit(reason)) => {
                Problem::BadRelocation { relocation, symbol, reason: reason.into() }
            }
            Self::Refused(refusal) => {
                Problem::BadRelocation { relocation, symbol, reason: refusal.reason(link).into() }
            }
        };
        problem.at(section.place(Some(entry.r_offset)))
    }
}

impl Refusal {
    fn reason(self, link: &Link) -> &'static str {
        match self {
            Self::NotPositionIndependent if link.is_shared() => {
                "cannot be used in a shared library; recompile with -fPIC"
            }
            Self::NotPositionIndependent => {
                "cannot be used in a position-independent executable; recompile with -fPIC or -fPIE, or link with -no-pie"
            }
            Self::AbsoluteTarget => "cannot reach an absolute symbol from position-independent code",
            Self::NoCopies => "needs a copy relocation, which -z nocopyreloc forbids; recompile with -fPIC",
            Self::NotThreadLocal => "is a TLS relocation, but the symbol is not thread-local",
            Self::ThreadLocal => "is not a TLS relocation, but the symbol is thread-local",
            Self::ForeignThreadLocal => "cannot reach a shared library's TLS variable; recompile with -fPIC",
            Self::NotLoaded => "cannot be used in a section that is not loaded",
            Self::SlotWithAddend => {
                "needs a GOT entry for an address inside the symbol, which Sluice does not make"
            }
            Self::NoLeader => "labels no instruction of this section that has the upper part of an address",
            Self::Unscanned => "needs a GOT or PLT entry, which it cannot have there",
            Self::Discarded => "refers to a discarded section",
            Self::UnknownSequence => "is not in a TLS code sequence of the ABI, so it cannot be rewritten",
            Self::TextRelocation => {
                "needs a text relocation in a read-only section; recompile with -fPIC, or link with -z notext"
            }
        }
    }
}
