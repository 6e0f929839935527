//! The state of a name part of the way along the command line.

use crate::load::{Mention, Use};

bitflags::bitflags! {
    /// What has been seen of a name. Only a common symbol makes anyone clear a bit.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Seen: u16 {
        /// A reference that is not weak, from an object, a library or the command line.
        const REFERENCE = 1;
        const WEAK_DEFINITION = 1 << 2;
        const DEFINITION = 1 << 3;
        const COMMON = 1 << 4;
        const LIBRARY_DEFINITION = 1 << 5;
        /// The library's definition is one that replaces a common symbol.
        const LIBRARY_DATA = 1 << 6;
        /// A visibility that rules out a library's definition.
        const RESTRICTED = 1 << 7;
        // Whose reference it was matters only to `--as-needed`.
        const FROM_OBJECT = 1 << 8;
        const FROM_LIBRARY = 1 << 9;
        const WEAK_REFERENCE = 1 << 10;
        /// A common symbol has been seen, whether or not it still holds the name.
        const EVER_COMMON = 1 << 11;
    }
}

impl Seen {
    #[inline]
    pub fn of(mention: Mention) -> Self {
        // A table, because the uses alternate at random.
        const BY_MANNER: [Seen; Mention::MANNERS] = {
            let (mut table, mut manner) = ([Seen::empty(); Mention::MANNERS], 0);
            while manner < table.len() {
                let mention = Mention::in_manner(manner);
                let usage = match mention.usage() {
                    Use::WeakReference => Seen::WEAK_REFERENCE,
                    Use::Reference => Seen::REFERENCE.union(Seen::FROM_OBJECT),
                    Use::WeakDefinition => Seen::WEAK_DEFINITION,
                    Use::Definition => Seen::DEFINITION,
                    Use::Common => Seen::COMMON.union(Seen::EVER_COMMON),
                };
                table[manner] = if mention.is_restricted() { usage.union(Seen::RESTRICTED) } else { usage };
                manner += 1;
            }
            table
        };
        BY_MANNER[mention.manner()]
    }

    /// Adds mentions to the states of their names. It stops after one that involves a common symbol, and leaves
    /// that to the caller. `has_grown` is set if any puts its name on the list of undefined names.
    #[inline]
    pub fn add_until_common(
        states: &mut [Self],
        mentions: &mut std::slice::Iter<Mention>,
        has_grown: &mut bool,
    ) -> Option<Mention> {
        mentions.copied().find(|&mention| {
            let (state, more) = (&mut states[mention.name().index()], Self::of(mention));
            if !*has_grown {
                *has_grown = state.is_listed_by(more);
            }
            let is_common = (*state | more).contains(Self::EVER_COMMON);
            if !is_common {
                *state |= more;
            }
            is_common
        })
    }

    /// Whether seeing `more` puts the name on GNU ld's list of undefined names. A common symbol goes on it only
    /// as the very first mention.
    #[inline]
    pub fn is_listed_by(self, more: Self) -> bool {
        let is_new_want = !self.is_open() & (self | more).is_open() & !more.contains(Self::COMMON);
        is_new_want | (self.is_empty() & more.contains(Self::COMMON))
    }

    pub const fn is_defined(self) -> bool {
        self.intersects(Self::DEFINITION.union(Self::WEAK_DEFINITION))
            || self.has_from_library(Self::LIBRARY_DEFINITION)
    }

    pub const fn has_from_library(self, bit: Self) -> bool {
        self.contains(bit) && !self.contains(Self::RESTRICTED)
    }

    pub const fn is_undefined(self) -> bool {
        self.contains(Self::REFERENCE) && !self.contains(Self::COMMON) && !self.is_defined()
    }

    /// Whether objects use the name only weakly, and nothing defines it.
    pub fn is_weakly_wanted(self) -> bool {
        self.contains(Self::WEAK_REFERENCE)
            && !self.intersects(Self::FROM_OBJECT | Self::COMMON | Self::RESTRICTED)
            && !self.is_defined()
    }

    pub const fn is_common(self) -> bool {
        self.contains(Self::COMMON) && !self.contains(Self::DEFINITION)
    }

    /// Whether an archive member that defines the name is worth a look.
    #[inline]
    pub fn is_open(self) -> bool {
        const OPEN: [bool; 256] = {
            let (mut table, mut bits) = ([false; 256], 0);
            while bits < table.len() {
                let seen = Seen::from_bits_retain(bits as u16);
                table[bits] = seen.is_undefined() || seen.is_common();
                bits += 1;
            }
            table
        };
        OPEN[usize::from(self.bits() as u8)]
    }
}
