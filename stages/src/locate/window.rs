//! The register that points into the data, if the target has one.

use super::Image;
use crate::bind::{Provided, Traits};
use crate::target::Window;

impl Image<'_, '_> {
    /// The register's value. An object or a script may have defined its symbol.
    pub(super) fn window_base(&self, window: &Window) -> u64 {
        self.defined_base(window).unwrap_or_else(|| self.layout.locate_provided(Provided::Window).address)
    }

    fn defined_base(&self, window: &Window) -> Option<u64> {
        let (location, traits) = self.value(self.symbols.defined(&self.resolved, window.symbol.as_bytes())?);
        (!traits.intersects(Traits::DISCARDED | Traits::PREEMPTIBLE)).then_some(location.address)
    }

    /// Whether code may be rewritten to use the register. If nothing names the symbol, then nothing sets the register.
    pub fn may_use_window(&self) -> bool {
        let is_set = |window: &Window| {
            (window.is_in_libraries || !self.link.is_position_independent())
                && self.defined_base(window).is_some()
        };
        !self.link.options.no_relax_gp
            && !self.notes.abi.forgoes_window
            && self.resolved.target.window.is_some_and(is_set)
    }

    /// The strictest alignment of the sections that the window touches.
    pub fn window_alignment(&self) -> u64 {
        let half = self.resolved.target.window.map_or(0, |window| window.size / 2);
        let (start, end) = (self.got_base.saturating_sub(half), self.got_base.saturating_add(half));
        let near = self
            .layout
            .outputs
            .iter()
            .filter(|output| output.is_loaded() && output.address <= end && output.end() >= start);
        near.map(|output| output.alignment).max().unwrap_or(1)
    }
}
