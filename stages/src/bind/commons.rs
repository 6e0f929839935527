//! Common symbols. All those of one name become one variable, as large and as aligned as any of them.

use super::bids::{Bids, Class, Remark};
use super::{Binding, Nodes, Traits};
use crate::classify::{Destination, Sections, Standard};
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf::{self, Malformed};
use crate::ids::{LibraryId, Map, NameId, SymbolId};
use crate::resolve::Resolved;

#[derive(Clone, Copy)]
pub struct Common {
    pub size: u64,
    pub alignment: u64,
    pub destination: Standard,
    /// Where a script sends it in place of that. `None` if it is discarded.
    pub place: Option<Destination>,
}

#[derive(Default)]
pub struct Commons {
    pub list: Vec<Common>,
    numbers: Map<NameId, usize>,
}

impl Commons {
    pub fn merge(
        link: &Link,
        resolved: &Resolved,
        sections: &Sections,
        bids: &Bids,
        tentative: Vec<(NameId, SymbolId)>,
    ) -> Result<Self> {
        let (mut commons, mut first_objects) = (Self::default(), Vec::new());
        for (name, id) in
            tentative.into_iter().filter(|(name, _)| bids.winner(*name).class() == Class::Common)
        {
            let symbol = resolved.symbol(id);
            // The value of a common symbol is its alignment.
            let (mut size, mut alignment) = (symbol.st_size, symbol.st_value.max(1));
            if !alignment.is_power_of_two() || alignment > 1 << 32 || size > elf::MAX_SIZE {
                let cause = Malformed("a common symbol's size or alignment is out of range");
                return Err(resolved.object(id.object).file.malformed(cause));
            }
            if !commons.numbers.contains_key(&name)
                && !bids.remarks(name).intersects(Remark::HIDDEN | Remark::PROTECTED)
            {
                for (their_size, their_alignment) in in_libraries(resolved, name, link.is_shared()) {
                    (size, alignment) = (size.max(their_size), alignment.max(their_alignment));
                }
            }
            let destination = match (elf::st_type(symbol.st_info), u32::from(symbol.st_shndx)) {
                (elf::STT_TLS, _) => Standard::ThreadBss,
                (_, elf::SHN_X86_64_LCOMMON) => Standard::LargeBss,
                _ => Standard::Bss,
            };
            let number = *commons.numbers.entry(name).or_insert(commons.list.len());
            match commons.list.get_mut(number) {
                None => {
                    commons.list.push(Common { size, alignment, destination, place: None });
                    first_objects.push(id.object);
                }
                Some(common) => {
                    common.size = common.size.max(size);
                    common.alignment = common.alignment.max(alignment);
                    common.destination = common.destination.min(destination);
                }
            }
        }
        let mut files = Map::default();
        for (common, object) in commons.list.iter_mut().zip(first_objects) {
            common.place = sections.routes.as_ref().map_or(Some(common.destination.into()), |routes| {
                let file = files.entry(object).or_insert_with(|| routes.match_file(resolved.object(object)));
                routes.of_commons(file, common.destination)
            });
        }
        Ok(commons)
    }

    pub fn binding(&self, name: NameId, nodes: Nodes) -> Binding {
        let number = self.numbers[&name];
        let kind = match self.list[number].destination {
            _ if self.list[number].place.is_none() => Traits::DISCARDED,
            Standard::ThreadBss => Traits::THREAD_LOCAL,
            Standard::LargeBss => Traits::FAR,
            _ => Traits::empty(),
        };
        Binding { node: nodes.first_common + number as u32, traits: kind | Traits::COMMON }
    }
}

/// The sizes and alignments of the libraries' variables that ours will stand in for. Only the libraries that will be
/// loaded count. Those that a shared library depends on are not known, so for such an output all do.
fn in_libraries(resolved: &Resolved, name: NameId, is_shared: bool) -> impl Iterator<Item = (u64, u64)> {
    let text = resolved.name(name);
    let hash = elf::gnu_hash(text);
    let is_loaded =
        move |id| is_shared || resolved.needed.contains(&id) || resolved.run_time.indirect.contains(&id);
    let files = (0..)
        .zip(&resolved.libraries)
        .filter(move |&(id, _)| is_loaded(LibraryId(id)))
        .map(|(_, library)| &library.file)
        .filter(move |file| file.is_hashed() && file.may_define(hash));
    let found = files.filter_map(move |file| Some((file, file.find(text, hash, |_| true)?)));
    let imported = resolved.import(name).map(|import| (resolved.library(import), import.index));
    found.chain(imported).filter_map(|(file, index)| {
        let theirs = file.symbol(index);
        let is_variable =
            elf::st_type(theirs.st_info) == elf::STT_OBJECT && elf::st_bind(theirs.st_info) != elf::STB_WEAK;
        is_variable.then(|| (theirs.st_size.min(elf::MAX_SIZE), file.alignment_of(&theirs)))
    })
}
