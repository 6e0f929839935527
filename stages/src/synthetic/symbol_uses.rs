//! Which symbols the output's own relocations and groups name. Those have to be in its symbol table.

use sluice_graphs::AtomicBitSet;

use crate::classify::Sections;
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf::{self, RelocationInfo};
use crate::mark::Live;
use crate::resolve::Resolved;

/// By symbol number.
pub fn find<'a>(
    cx: &Cx,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    live: &Live,
) -> Result<AtomicBitSet> {
    let used = AtomicBitSet::new(resolved.symbol_count);
    all(cx.for_each("find used symbols", sections.batches.iter(), |spans| {
        for span in spans {
            let object = &resolved.objects[span.list];
            let numbering = object.numbering();
            let note = |symbol| _ = numbering.of(symbol).map(|number| used.insert(number));
            let views = span.items.clone().map(|index| sections.view(resolved, object.section(index as u32)));
            for view in views.filter(|view| live.has(view.id, view.section)) {
                view.relocations()?.iter().for_each(|entry| note(entry.get().symbol()));
                if view.header().sh_type == elf::SHT_GROUP {
                    note(view.header().sh_info);
                }
            }
        }
        Ok(())
    }))?;
    Ok(used)
}
