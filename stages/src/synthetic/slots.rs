//! Assign slots: gives each symbol the GOT words, PLT entry and copy that its relocations asked for.

use std::sync::Arc;

use super::emulated_tls;
use super::got::Got;
use super::notes::Notes;
use super::plt::Plt;
use super::variables::Variables;
use crate::bind::{Binding, Global, Symbols, Traits};
use crate::classify::Sections;
use crate::context::{self, Cx, Link};
use crate::diagnostic::{Problem, Result};
use crate::elf;
use crate::ids::{Map, Referent, Set, SymbolId};
use crate::lists;
use crate::mark::Live;
use crate::relocation::Needs;
use crate::resolve::Resolved;

pub struct Slots<'a> {
    /// Globals in the order of their owners, then locals in input order, then the table of emulated TLS. Those whose
    /// slots have to be in the window of data go before the others.
    pub entries: Vec<Entry>,
    /// By name: one more than the index of its entry.
    by_name: &'a [u32],
    by_local: Map<SymbolId, u32>,
    pub got: Got<'a>,
    /// Where that table starts and ends in the GOT.
    pub emulated_tls_bounds: [u64; 2],
    pub plt: Plt,
    pub variables: Variables,
}

/// A symbol that needs something. Each number means something only if the matching need is set.
#[derive(Clone, Copy)]
pub struct Entry {
    pub referent: Referent,
    pub traits: Traits,
    pub needs: Needs,
    /// The first of its consecutive words in the GOT.
    pub first_word: u32,
    pub plt: u32,
}

pub fn assign_slots<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    live: Arc<Live<'a>>,
    notes: Arc<Notes<'a>>,
) -> Result<Slots<'a>> {
    let mut lists = cx.for_each("list needs", symbols.globals.chunks(4), |chunks| {
        let with_needs = |global: &Global| {
            let needs = live.needs(global.name) - Needs::NAME;
            (!needs.is_empty())
                .then(|| Entry::new(Referent::Global(global.name), global.binding.traits, needs))
        };
        chunks.iter().copied().flatten().filter_map(with_needs).collect::<Vec<_>>()
    });

    let mut locals = Vec::new();
    for uses in live.demands.local_needs.chunk_by(|a, b| a.0 == b.0) {
        let (id, object) = (uses[0].0, resolved.object(uses[0].0.object));
        let binding = Binding::of_definition(object, &sections, id.index, &resolved.symbol(id));
        let traits = binding.map_err(|cause| object.file.malformed(cause))?.traits;

        locals.push(Entry::new(Referent::Local(id), traits, uses.iter().map(|(_, needs)| *needs).collect()));
    }
    let table = emulated_tls::list(cx, &resolved, &sections, &symbols, &live);
    let table_length = table.len();
    lists.extend([locals, table]);
    let mut entries = lists::flatten(cx, lists);
    let symbol_count = entries.len() - table_length;
    let of_symbols = &mut entries[..symbol_count];
    if !live.demands.slots_in_window.is_empty() {
        let urgent: Set<_> = live.demands.slots_in_window.iter().collect();
        of_symbols.sort_by_cached_key(|entry| !urgent.contains(&entry.referent));
    }
    let (by_name, mut by_local) = (context::table(cx, resolved.names.id_bound()), Map::default());
    for (number, entry) in (0..).zip(&*of_symbols) {
        match entry.referent {
            Referent::Global(name) => by_name[name.index()] = number + 1,
            Referent::Local(id) => _ = by_local.insert(id, number),
        }
    }

    entries
        .iter()
        .filter(|entry| entry.needs.contains(Needs::CANONICAL) && entry.traits.contains(Traits::IMPORTED))
        .try_for_each(|entry| check_stand_in(cx.shared(), &resolved, entry))?;

    let toc = resolved.target.window.filter(|window| window.is_in_libraries).map(|window| window.symbol);
    let mut bases = toc.into_iter().chain(["_GLOBAL_OFFSET_TABLE_"]);
    let uses_base =
        live.demands.uses_got_base || bases.any(|name| symbols.defined(&resolved, name.as_bytes()).is_some());
    let got = Got::new(cx.shared(), resolved.target, &mut entries, live.demands.uses_tls_module, uses_base);
    let table_start = entries.get(symbol_count).map_or(0, |first| got.offset(first, Needs::GOT));
    Ok(Slots {
        emulated_tls_bounds: [table_start, table_start + table_length as u64 * got.format.word_size()],
        got,
        plt: Plt::new(cx.shared(), &resolved, &mut entries, notes.has_marked_branches, uses_base),
        variables: Variables::new(cx, &resolved, &symbols, &live, &entries)?,
        entries,
        by_name,
        by_local,
    })
}

/// Whether a PLT entry can be the address of a library's symbol.
fn check_stand_in(link: &Link, resolved: &Resolved, entry: &Entry) -> Result<()> {
    let Referent::Global(name) = entry.referent else { return Ok(()) };
    let Some(import) = resolved.import(name) else { return Ok(()) };
    let name = || link.display(resolved.name(name));
    let problem = if !entry.needs.contains(Needs::PLT) {
        format!(
            "{} has no type, so it may be code or data; give it one with .type, or recompile its users with -fPIC",
            name()
        )
    } else if elf::st_visibility(resolved.imported_symbol(import).st_other) == elf::STV_PROTECTED {
        format!("the protected function {} would have two addresses; recompile its users with -fPIC", name())
    } else {
        return Ok(());
    };
    Err(Problem::Conflict(problem).at(resolved.libraries[import.library.index()].path).into())
}

impl Entry {
    pub(super) fn new(referent: Referent, traits: Traits, needs: Needs) -> Self {
        Self { referent, traits, needs, first_word: 0, plt: 0 }
    }
}

impl Slots<'_> {
    #[inline]
    pub fn entry(&self, referent: Referent) -> Option<&Entry> {
        let index = match referent {
            Referent::Global(name) => self.by_name[name.index()].checked_sub(1)?,
            Referent::Local(symbol) => *self.by_local.get(&symbol)?,
        };
        Some(&self.entries[index as usize])
    }
}
