//! Where a branch goes, on a target that has thunks. The search for those and the writer both ask here.

use super::*;
use crate::target::{Branch, Route};
use crate::thunks::Key;

impl Relocator<'_, '_> {
    /// Where a branch at `place` is going, and the thunk that it wants on the way.
    pub fn route<T: Target>(&self, entry: &Rela, place: u64) -> Result<(Route, Option<Key>), Fault> {
        let symbol = self.symbol(entry)?;
        let (address, is_absent) = match self.decide::<T>(self.howto::<T>(entry)?, &symbol, entry) {
            Action::ComputeWith(needs) => (self.compute_with(needs, &symbol)?, false),
            _ => (symbol.address, symbol.traits.is_absent()),
        };
        let destination = address.wrapping_add_signed(entry.r_addend);
        let route = (T::DESCRIPTION.thunks.as_ref()).map_or(Route { destination, thunk: None }, |rules| {
            (rules.route)(&Branch { kind: entry.kind(), place, destination, is_absent })
        });
        let key = route.thunk.map(|form| Key { referent: symbol.referent, addend: entry.r_addend, form });
        Ok((route, key))
    }

    /// Without the thunk that it wants, a branch is found to be out of range.
    pub(super) fn next_hop<T: Target>(&self, entry: &Rela, place: u64) -> Result<u64, Fault> {
        let (route, key) = self.route::<T>(entry, place)?;
        Ok(key
            .and_then(|key| self.image.thunks.find(self.image, self.view.id, key))
            .unwrap_or(route.destination))
    }

    /// Whether a call will be applied without asking for its route. This tries it on a copy.
    #[inline]
    pub fn is_routine_call<T: Target>(&self, entry: &Rela, place: u64) -> bool {
        let code = self.code().get(entry.r_offset as usize..).and_then(<[u8]>::first_chunk::<4>);
        self.shortcut(entry).zip(code.copied()).is_some_and(|((address, _, applies), mut copy)| {
            applies.intersects(T::routine(entry.kind()).into())
                && self.store_routine::<T>(entry, &mut copy, 0, address, place)
        })
    }
}
