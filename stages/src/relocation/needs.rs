//! What relocations ask the linker to make for a symbol, and the words of the GOT that this takes.

bitflags::bitflags! {
    /// What the linker has to make for a symbol.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Needs: u8 {
        const GOT = 1;
        const PLT = 1 << 1;
        /// The PLT entry is the function's address, in every module.
        const CANONICAL = 1 << 2;
        /// A place in the executable to which the loader copies a library's variable.
        const COPY = 1 << 3;
        const TLS_GENERAL = 1 << 4;
        const TLS_INITIAL = 1 << 5;
        const TLS_DESCRIPTOR = 1 << 6;
        /// Nothing but an entry in `.dynsym`.
        const NAME = 1 << 7;

        const SLOTS = Self::GOT.bits() | Self::TLS_GENERAL.bits() | Self::TLS_INITIAL.bits() | Self::TLS_DESCRIPTOR.bits();
    }
}

/// What a word of the GOT holds.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Zeroable)]
#[repr(u8)]
pub enum Meaning {
    Zero = 0,
    /// The address of `.dynamic`.
    Header,
    Address,
    ThreadOffset,
    Module,
    ModuleOffset,
    Descriptor,
    /// A descriptor's second word. A REL relocation of the first has its addend in whichever is for the argument.
    Argument,
}

/// The words that each need takes, in the order that a symbol's words are laid out.
const WORDS: [(Needs, &[Meaning]); 4] = [
    (Needs::GOT, &[Meaning::Address]),
    (Needs::TLS_INITIAL, &[Meaning::ThreadOffset]),
    (Needs::TLS_GENERAL, &[Meaning::Module, Meaning::ModuleOffset]),
    (Needs::TLS_DESCRIPTOR, &[Meaning::Descriptor, Meaning::Argument]),
];

impl Needs {
    #[inline]
    pub fn words(self) -> impl Iterator<Item = Meaning> {
        WORDS.into_iter().filter(move |(need, _)| self.contains(*need)).flat_map(|(_, words)| words).copied()
    }

    #[inline]
    pub fn word_count(self) -> usize {
        self.words().count()
    }

    /// How many of its words come before those of one need.
    #[inline]
    pub fn words_before(self, need: Self) -> usize {
        let earlier: Self =
            WORDS.into_iter().map(|(other, _)| other).take_while(|other| *other != need).collect();
        (self & earlier).word_count()
    }
}
