//! What a target says if a register points into its data, where one instruction reaches anything near enough.

use crate::classify::Standard;
use crate::options::Options;

/// Offsets from the middle of a ToC have to be as aligned as what they lead to.
pub const TOC_ALIGNMENT: u64 = 256;

pub struct Window {
    /// The register's value, which is the middle of the window. [`super::Base::Got`] counts from it.
    pub symbol: &'static str,
    pub size: u64,
    /// Whether each module has its own. If not, the register is the program's, and the loader looks the symbol up.
    pub is_in_libraries: bool,
    /// The output section with which the window starts.
    pub home: Standard,
    /// The places whose input sections may move there.
    pub donors: &'static [Standard],
    /// The place for an input section that the compiler means for the window, by its name.
    pub place_of: fn(&[u8]) -> Option<Standard>,
}

impl Window {
    /// Whether the loader makes the home read-only.
    pub fn is_protected(&self, options: &Options) -> bool {
        self.home < Standard::RelroPadding && !options.layout.no_relro
    }

    /// The home, and then the donors.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = Standard> {
        [self.home].into_iter().chain(self.donors.iter().copied())
    }
}
