//! What later phases need to know about a symbol, without going back to its definition.

use super::Symbols;
use crate::classify::{Flags, Role, Section};
use crate::elf::object::Home;
use crate::elf::{self, Sym};
use crate::ids::Referent;
use crate::resolve::Resolved;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Traits(u32);

bitflags::bitflags! {
    impl Traits: u32 {
        /// The loader decides which definition is meant.
        const PREEMPTIBLE = 1;
        /// Defined by a shared library.
        const IMPORTED = 1 << 1;
        /// Defined by no input.
        const UNDEFINED = 1 << 2;
        /// Undefined, and a live reference to it is an error.
        const MISSING = 1 << 3;
        /// Its value does not move with the load address.
        const ABSOLUTE = 1 << 4;
        const THREAD_LOCAL = 1 << 5;
        /// An IFUNC that this module resolves for itself.
        const INDIRECT = 1 << 6;
        /// Imported, and code rather than data.
        const FUNCTION = 1 << 7;
        /// May lie beyond the reach of a 32-bit displacement.
        const FAR = 1 << 8;
        /// Defined in a section that is not linked.
        const DISCARDED = 1 << 9;
        /// Every reference to it is weak.
        const WEAKLY_REFERENCED = 1 << 10;
        /// Defined here and visible to other modules.
        const EXPORTED = 1 << 11;
        /// Global in its object, but local in the output.
        const LOCALIZED = 1 << 12;
        const PROTECTED = 1 << 13;
        const COMMON = 1 << 14;
        /// Defined by the linker.
        const PROVIDED = 1 << 15;
        /// Its name may end in `@VERSION`.
        const VERSIONED = 1 << 16;
        /// Defined as a function, and not as a mere label.
        const TYPED_FUNCTION = 1 << 17;
        /// A preemptible IFUNC of this module. The loader may run its resolver when it looks the name up.
        const RUNS_RESOLVER = 1 << 24;
        /// An imported `FUNCTION` that is a mere label in code, and so may be a constant after all.
        const UNTYPED = 1 << 25;
        /// The top three bits of its definition's `st_other`, which mean what the target says.
        const ENTRY = 7 << 29;

        /// How a function has to be called.
        const OF_CALLEES = Self::TYPED_FUNCTION.bits() | Self::ENTRY.bits();

        /// What a symbol that a script sets to another takes over from it.
        const OF_ALIASES = Self::THREAD_LOCAL.bits() | Self::INDIRECT.bits() | Self::FAR.bits();

        /// Without any of these, a symbol is just an address in this module.
        const UNUSUAL = Self::PREEMPTIBLE.bits() | Self::MISSING.bits() | Self::ABSOLUTE.bits()
            | Self::THREAD_LOCAL.bits() | Self::INDIRECT.bits() | Self::DISCARDED.bits();
    }
}

impl Traits {
    /// Whether the symbol is weak and has no definition.
    pub fn is_absent(self) -> bool {
        self.contains(Self::UNDEFINED | Self::WEAKLY_REFERENCED)
    }

    /// The value of `ENTRY`.
    pub fn entry_bits(self) -> u8 {
        (self.0 >> Self::ENTRY.0.trailing_zeros()) as u8
    }

    /// The traits that follow from a definition alone. They are all that a local symbol has.
    #[inline]
    pub fn of_definition(symbol: &Sym, home: Home, sections: &[Section]) -> Self {
        let when = |condition: bool, traits: Self| Self(u32::from(condition) * traits.0);
        let callee = when(elf::st_type(symbol.st_info) == elf::STT_FUNC, Self::TYPED_FUNCTION)
            | (Self(u32::from(symbol.st_other) << 24) & Self::ENTRY);
        let Home::Section(index) = home else { return Self::ABSOLUTE | callee };
        let section = &sections[index as usize];
        callee
            | when(section.flags.contains(Flags::THREAD_LOCAL), Self::THREAD_LOCAL)
            | when(section.flags.contains(Flags::FAR), Self::FAR)
            | when(matches!(section.role, Role::Ignored | Role::Discarded), Self::DISCARDED)
            | when(elf::st_type(symbol.st_info) == elf::STT_GNU_IFUNC, Self::INDIRECT)
    }
}

impl Symbols<'_> {
    /// The entry that speaks for a symbol: its definition, in an object or a library, or else a reference.
    pub fn symbol_of(&self, resolved: &Resolved, referent: Referent) -> Sym {
        let name = match referent {
            Referent::Local(id) => return resolved.symbol(id),
            Referent::Global(name) => name,
        };
        match resolved.import(name).filter(|_| self.binding(name).traits.contains(Traits::IMPORTED)) {
            Some(import) => resolved.imported_symbol(import),
            None => resolved.symbol(self.bids.winner(name).symbol()),
        }
    }
}
