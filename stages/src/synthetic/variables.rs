//! Zeroed variables that the linker makes room for: common symbols, and copies of libraries' variables.

use std::cmp::Reverse;

use super::slots::Entry;
use super::{Anchor, Contribution};
use crate::bind::Symbols;
use crate::classify::Standard;
use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::elf;
use crate::ids::{LibraryId, Map, NameId, Referent};
use crate::mark::Live;
use crate::options::Direction;
use crate::relocation::Needs;
use crate::resolve::{Import, Resolved};

#[derive(Default)]
pub struct Variables {
    /// Each area with its section, size and alignment.
    areas: Vec<(Anchor, Standard, u64, u64)>,
    /// By the common symbol's number. Absent if it is dead.
    pub commons: Vec<Option<Spot>>,
    /// One name for each variable that the loader is to copy.
    pub copies: Vec<(NameId, Spot)>,
    /// By library, address and size there, since a copy moves every name of the variable.
    copy_spots: Map<(LibraryId, u64, u64), Spot>,
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub area: Anchor,
    pub offset: u64,
}

impl Variables {
    pub fn new(
        link: &Link,
        resolved: &Resolved,
        symbols: &Symbols,
        live: &Live,
        entries: &[Entry],
    ) -> Result<Self> {
        let mut variables = Self::default();
        let mut commons: Vec<_> = symbols.commons.iter().enumerate().collect();
        match link.options.layout.sort_commons {
            Some(Direction::Ascending) => commons.sort_by_key(|(_, common)| common.alignment),
            Some(Direction::Descending) => commons.sort_by_key(|(_, common)| Reverse(common.alignment)),
            None => {}
        }
        variables.commons.resize(commons.len(), None);
        for (number, common) in commons {
            let node = symbols.nodes.first_common + number as u32;
            let area = common.place.map(|place| Anchor::Commons(common.destination, place));
            let spot = area
                .filter(|_| live.has_node(node) && !link.options.keeps_commons())
                .map(|area| variables.reserve(area, common.destination, common.size, common.alignment));
            variables.commons[number] = spot;
        }
        let copied = entries.iter().filter(|entry| entry.needs.contains(Needs::COPY));
        let copied: Vec<(NameId, Import)> = copied
            .filter_map(|entry| {
                if let Referent::Global(name) = entry.referent {
                    Some((name, resolved.import(name)?))
                } else {
                    None
                }
            })
            .collect();
        for (name, import) in copied {
            variables.copy(link, resolved, name, import)?;
        }
        Ok(variables)
    }

    fn copy(&mut self, link: &Link, resolved: &Resolved, name: NameId, import: Import) -> Result<()> {
        let (library, symbol) = (resolved.library(import), resolved.imported_symbol(import));
        if self.copy_spots.contains_key(&(import.library, symbol.st_value, symbol.st_size)) {
            return Ok(());
        }
        let refuse = |why: &str| {
            let problem = format!(
                "cannot make a copy relocation for {}: {why}; recompile with -fPIC",
                link.display(resolved.name(name))
            );
            Err(Problem::Conflict(problem).at(resolved.libraries[import.library.index()].path).into())
        };
        if elf::st_visibility(symbol.st_other) == elf::STV_PROTECTED {
            return refuse("it is protected, so the library would go on using its own");
        }
        if library.section_of(&symbol).is_none() || symbol.st_size > elf::MAX_SIZE {
            return refuse("it is not a variable in a section");
        }
        let alignment = library.alignment_of(&symbol);
        let is_constant = library.is_read_only(symbol.st_value) && !link.options.layout.no_relro;
        let section = if is_constant { Standard::RelocatedBss } else { Standard::Bss };
        let spot = self.reserve(Anchor::Copies(section), section, symbol.st_size.max(1), alignment);
        self.copy_spots.insert((import.library, symbol.st_value, symbol.st_size), spot);
        self.copies.push((name, spot));
        Ok(())
    }

    fn reserve(&mut self, area: Anchor, section: Standard, size: u64, alignment: u64) -> Spot {
        let index = self.areas.iter().position(|known| known.0 == area).unwrap_or_else(|| {
            self.areas.push((area, section, 0, 1));
            self.areas.len() - 1
        });
        let (_, _, used, strictest) = &mut self.areas[index];
        let offset = elf::align_up(*used, alignment);
        // Layout refuses an area that has reached the limit.
        (*used, *strictest) = ((offset + size).min(elf::MAX_SIZE), alignment.max(*strictest));
        Spot { area, offset }
    }

    /// Where a library's symbol lives in the executable, if its variable was copied there.
    pub fn copy_of(&self, resolved: &Resolved, import: Import) -> Option<Spot> {
        if self.copy_spots.is_empty() {
            return None;
        }
        let symbol = resolved.imported_symbol(import);
        let is_variable =
            !matches!(elf::st_type(symbol.st_info), elf::STT_TLS | elf::STT_FUNC | elf::STT_GNU_IFUNC);
        self.copy_spots
            .get(&(import.library, symbol.st_value, symbol.st_size))
            .copied()
            .filter(|_| is_variable)
    }

    /// Every symbol that names a copied variable, in the order of the libraries' tables.
    pub fn names_of_copies(&self, resolved: &Resolved) -> Vec<Import> {
        let mut imports = Vec::new();
        for &library in &resolved.needed {
            let mut addresses: Vec<u64> =
                self.copy_spots.keys().filter(|key| key.0 == library).map(|key| key.1).collect();
            addresses.sort_unstable();
            let (Some(&lowest), Some(&highest)) = (addresses.first(), addresses.last()) else { continue };
            let file = &resolved.libraries[library.index()].file;
            let is_copied =
                |address| (lowest..=highest).contains(&address) && addresses.binary_search(&address).is_ok();
            let indexes = (1..file.symbols.len() as u32)
                .filter(|&index| is_copied(file.symbol(index).st_value) && file.is_definition(index));
            imports.extend(
                indexes
                    .map(|index| Import { library, index })
                    .filter(|&import| self.copy_of(resolved, import).is_some()),
            );
        }
        imports
    }

    pub fn contribute(&self, out: &mut Vec<Contribution>) {
        for &(area, section, size, alignment) in &self.areas {
            // Written only if some input has put initialised data in the same section.
            let destination = if let Anchor::Commons(_, place) = area { place } else { section.into() };
            let zeros = Contribution::new(destination, alignment, [size], |_, _, out| {
                out.take(out.remaining()).fill(0);
                Ok(())
            });
            out.push(Contribution { anchor: Some(area), ..zeros });
        }
    }
}
