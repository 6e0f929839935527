//! Where a branch goes, on a target that has thunks. The search for those and the writer both ask here.

use super::*;
use crate::elf::read;
use crate::target::{Branch, Route};
use crate::thunks::Key;

impl Relocator<'_, '_> {
    /// The branch at `place`, where it is going, and the thunk that it wants on the way.
    pub fn route<T: Target>(&self, entry: &Rela, place: u64) -> Result<(Branch, Route, Option<Key>), Fault> {
        let symbol = self.symbol(entry)?;
        let (address, is_through_plt) = match self.decide::<T>(self.howto::<T>(entry)?, &symbol, entry) {
            Action::ComputeWith(needs) => (self.compute_with(needs, &symbol)?, true),
            // It will not be a branch any more.
            Action::RewriteTls(_) => return Err(Fault::Refused(Refusal::UnknownSequence)),
            _ => (symbol.address, symbol.traits.contains(Traits::INDIRECT)),
        };
        let branch = Branch {
            kind: entry.kind(),
            place,
            code: [0, 4].map(|offset| read(self.code(), entry.r_offset.wrapping_add(offset)).unwrap_or(0)),
            destination: address.wrapping_add_signed(entry.r_addend),
            callee: symbol.traits,
            is_through_plt,
            features: self.image.notes.abi.features,
        };
        let direct = Route { destination: branch.destination, thunk: None };
        let route = T::DESCRIPTION.thunks.as_ref().map_or(direct, |rules| (rules.route)(&branch));
        let key = route.thunk.map(|form| Key { referent: symbol.referent, addend: entry.r_addend, form });
        Ok((branch, route, key))
    }

    /// Without the thunk that it wants, a branch is found to be out of range.
    pub(super) fn aim<T: Target>(
        &self,
        entry: &Rela,
        howto: Howto,
        offset: usize,
        window: &mut Window,
    ) -> Result<(), Fault> {
        let (branch, route, key) = self.route::<T>(entry, window.address.wrapping_add(offset as u64))?;
        let thunk = key.and_then(|key| self.image.thunks.find(self.image, self.view.id, key));
        Ok(match T::DESCRIPTION.thunks.as_ref().and_then(|rules| rules.aim) {
            Some(aim) => {
                aim(&branch, &route, thunk, window.bytes.get_mut(offset..).ok_or(Misfit::OutsideSection)?)
            }
            None => {
                let patch = Patch { offset, kind: entry.kind(), addend: 0 };
                self.fill::<T>(patch, howto, thunk.unwrap_or(route.destination), window)
            }
        }?)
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
