//! What the scan of one relocation cannot tell about the names that are left to the loader.

use std::sync::atomic::Ordering::Relaxed;

use super::Live;
use crate::bind::{Symbols, Traits};
use crate::ids::{NameId, ObjectId, Set};
use crate::load::Use;
use crate::options::{Options, OutputKind};
use crate::relocation::Needs;
use crate::resolve::Resolved;

impl Live<'_> {
    pub(super) fn settle_imports(&mut self, options: &Options, resolved: &Resolved, symbols: &Symbols) {
        if options.kind == OutputKind::Executable
            && resolved.target.customs.nulls_weak_pointers
            && options.dynamic.dynamic_undefined_weak != Some(true)
        {
            self.leave_weak_pointers_null(symbols);
        }
        // A name that an option such as `-u` asks for is imported even if all the code that uses it is dead.
        for mention in resolved.object(ObjectId(0)).mentions {
            if mention.usage() == Use::Reference
                && symbols.binding(mention.name()).traits.contains(Traits::IMPORTED)
            {
                self.needs[mention.name().index()].fetch_or(Needs::NAME.bits(), Relaxed);
            }
        }
    }

    /// Code for a fixed address has null for an undefined weak name. Its data has to agree with it, unless some other
    /// code asks the loader through a slot.
    fn leave_weak_pointers_null(&mut self, symbols: &Symbols) {
        let look_ups = || self.demands.look_ups.iter().flatten();
        let is_null = |name: &NameId| {
            self.needs(*name) == Needs::NAME
                && symbols.binding(*name).traits.contains(Traits::UNDEFINED | Traits::WEAKLY_REFERENCED)
        };
        let mut null: Set<NameId> = look_ups().map(|look_up| look_up.name).filter(is_null).collect();
        if null.is_empty() {
            return;
        }
        // The writer leaves an addend to the loader too.
        let with_addends = look_ups().filter(|look_up| look_up.addend != 0).map(|look_up| look_up.name);
        for name in with_addends.chain(self.demands.frame_pointers.iter().filter_map(|pointer| pointer.name))
        {
            null.remove(&name);
        }
        self.demands
            .look_ups
            .iter_mut()
            .for_each(|list| list.retain(|look_up| !null.contains(&look_up.name)));
        null.iter().for_each(|name| self.needs[name.index()].store(0, Relaxed));
    }
}
