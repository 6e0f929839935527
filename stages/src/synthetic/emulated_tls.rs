//! The table of a module's emulated thread-local variables, for a garbage collector.
//!
//! Under emulated TLS each variable has a control object, `__emutls_v.NAME`, through which libgcc allocates
//! an instance for each thread. Nothing at run time can list those objects, but the linker sees them all. If
//! a module refers to `__start_emutls_vars` or `__stop_emutls_vars`, it gets a pointer to each that is live.
//!
//! The pointers are the last words of the GOT, which already knows how to relocate and protect an address.

use super::slots::Entry;
use crate::bind::{Provided, Symbols, Traits};
use crate::classify::Sections;
use crate::context::Cx;
use crate::elf::object::Home;
use crate::ids::{Referent, SymbolId};
use crate::mark::Live;
use crate::relocation::Needs;
use crate::resolve::Resolved;

const PREFIX: &[u8] = b"__emutls_v.";

/// The entries of the table, in input order and each once. Empty if nothing refers to it.
pub fn list(cx: &Cx, resolved: &Resolved, sections: &Sections, symbols: &Symbols, live: &Live) -> Vec<Entry> {
    if !symbols.provided.values().any(|provision| matches!(provision.value, Provided::EmulatedTls { .. })) {
        return Vec::new();
    }
    let locals = cx.for_each("find local control objects", resolved.local_batches.iter(), |spans| {
        let mut found = Vec::new();
        for span in spans {
            let object = &resolved.objects[span.list];
            for index in span.items.start as u32..span.items.end as u32 {
                let id = SymbolId { object: object.id, index };
                let symbol = resolved.symbol(id);
                if object
                    .file
                    .symbol_names
                    .get(symbol.st_name as usize..)
                    .is_some_and(|name| name.starts_with(PREFIX))
                    && let Ok(Home::Section(section)) = object.file.home(index, &symbol)
                    && live.has(object.section(section), sections.get(object.section(section)))
                {
                    found.push(((object.section(section).0, symbol.st_value), Referent::Local(id)));
                }
            }
        }
        found
    });
    let globals = cx.for_each("find global control objects", &symbols.globals, |globals| {
        let named = globals.iter().filter(|global| resolved.name(global.name).starts_with(PREFIX));
        let placed = named.filter_map(|global| {
            let (node, traits) = (global.binding.node, global.binding.traits);
            let place = match resolved.import(global.name) {
                // After a copy relocation the library, too, uses the copy.
                Some(import) if live.needs(global.name).contains(Needs::COPY) => {
                    (symbols.nodes.count + import.library.0, resolved.imported_symbol(import).st_value)
                }
                _ if node >= symbols.nodes.count
                    || traits.intersects(Traits::DISCARDED | Traits::PROVIDED) =>
                {
                    return None;
                }
                _ => live.has_node(node).then_some((node, global.symbol.st_value))?,
            };
            Some((place, Referent::Global(global.name)))
        });
        placed.collect::<Vec<_>>()
    });

    let mut found = [locals.concat(), globals.concat()].concat();
    found.sort_by_key(|(place, _)| *place);
    found.dedup_by_key(|(place, _)| *place);
    // Without the traits of its symbol, a word points to this module's definition even if another can replace it.
    found.into_iter().map(|(_, referent)| Entry::new(referent, Traits::empty(), Needs::GOT)).collect()
}
