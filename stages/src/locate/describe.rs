//! A symbol's entry in the output's symbol tables, apart from its name.

use super::{Image, Location};
use crate::bind::{Binding, Global, Provided, Traits};
use crate::classify::Standard;
use crate::diagnostic::Result;
use crate::elf::*;
use crate::ids::{NameId, Referent, SymbolId};
use crate::resolve::Import;

#[derive(Default)]
pub struct Described {
    pub entry: Sym,
    /// The section's index if the entry says `SHN_XINDEX`, and otherwise 0.
    pub wide_index: u32,
}

impl Image<'_, '_> {
    #[inline]
    pub fn describe_local(&self, id: SymbolId) -> Result<Described> {
        Ok(self.defined_at(
            self.definition_of(Referent::Local(id))?,
            self.with_final_size(id, self.resolved.symbol(id)),
        ))
    }

    #[inline]
    pub fn describe_global(&self, global: &Global) -> Result<Described> {
        let (mut location, traits) = self.value(global.name);
        let mut symbol = self.with_final_size(global.owner, global.symbol);
        if traits.intersects(Traits::IMPORTED | Traits::UNDEFINED) {
            return Ok(
                match self.resolved.import(global.name).filter(|_| traits.contains(Traits::IMPORTED)) {
                    Some(import) => self.describe_import(import, Some(global.name)),
                    None => undefined(traits, st_type(symbol.st_info), 0),
                },
            );
        }
        if traits.contains(Traits::PROVIDED) {
            symbol = self.provided_symbol(global.name, traits);
            // For rewritten code it stands at the thread pointer, which may lie outside the template.
            if self.symbols.provided[&global.name].value == Provided::TlsModuleBase {
                location.address = self.tls_start;
            }
        } else if traits.contains(Traits::COMMON) {
            symbol.st_size = self.symbols.size_of(&self.resolved, global.name);
            symbol.st_info =
                info(STB_GLOBAL, if traits.contains(Traits::THREAD_LOCAL) { STT_TLS } else { STT_OBJECT });
        }
        if traits.contains(Traits::LOCALIZED) {
            symbol.st_info = info(STB_LOCAL, st_type(symbol.st_info));
        } else {
            symbol.st_other = (symbol.st_other & !3)
                | if traits.contains(Traits::PROTECTED) { STV_PROTECTED } else { STV_DEFAULT };
        }
        Ok(self.defined_at(location, symbol))
    }

    /// A function ends sooner if its code has shrunk.
    #[inline]
    fn with_final_size(&self, id: SymbolId, mut symbol: Sym) -> Sym {
        if !self.edited.is_empty()
            && let object = self.resolved.object(id.object)
            && let Ok(object::Home::Section(section)) = object.file.home(id.index, &symbol)
        {
            symbol.st_size = self.edited.of(object.section(section)).size(symbol.st_value, symbol.st_size);
        }
        symbol
    }

    /// With `-r`, a symbol stays global whatever its visibility, and a common one stays common.
    pub fn describe_for_final_link(&self, global: &Global) -> Result<Described> {
        let (mut described, ours, Binding { node, traits }) =
            (self.describe_global(global)?, global.symbol, global.binding);
        if traits.contains(Traits::COMMON) && self.link.options.keeps_commons() {
            let common = self.symbols.commons[(node - self.symbols.nodes.first_common) as usize];
            let section =
                if common.destination == Standard::LargeBss { SHN_X86_64_LCOMMON } else { SHN_COMMON };
            described.entry =
                Sym { st_value: common.alignment, st_size: common.size, st_shndx: section as u16, ..ours };
        } else if traits.contains(Traits::LOCALIZED) {
            let binding = if traits.contains(Traits::PROVIDED) { STB_GLOBAL } else { st_bind(ours.st_info) };
            described.entry.st_info = info(binding, st_type(described.entry.st_info));
        }
        described.entry.st_other = match st_visibility(ours.st_other) {
            STV_INTERNAL => ours.st_other,
            visibility => ours.st_other - visibility + self.symbols.visibility(global.name),
        };
        Ok(described)
    }

    /// The symbol that stands for an output section.
    pub fn describe_section(&self, output: u32) -> Described {
        let symbol = Sym { st_info: info(STB_LOCAL, STT_SECTION), ..Sym::default() };
        self.defined_at(Location { address: self.addresses[output as usize], output }, symbol)
    }

    /// A mapping symbol in the linker's own code.
    pub fn describe_mark(&self, index: u32) -> Described {
        self.defined_at(self.thunks.marks[index as usize], Sym::default())
    }

    /// The entry for `.dynsym`. Other modules must see the same address for an IFUNC as this one does.
    pub fn describe_export(&self, global: &Global) -> Result<Described> {
        let mut described = self.describe_global(global)?;
        if let Some((bit, _)) =
            self.resolved.target.variant_calls.filter(|_| global.binding.traits.contains(Traits::PREEMPTIBLE))
        {
            described.entry.st_other |=
                self.symbols.symbol_of(&self.resolved, Referent::Global(global.name)).st_other & bit;
        }
        let is_indirect = global.binding.traits.contains(Traits::INDIRECT);
        let Some(entry) = is_indirect.then(|| self.slots.entry(Referent::Global(global.name))).flatten()
        else {
            return Ok(described);
        };
        let output =
            self.layout.index_of(self.slots.plt.stubs().0).map_or(Location::NO_OUTPUT, |index| index as u32);
        let symbol =
            Sym { st_info: info(st_bind(described.entry.st_info), STT_FUNC), st_size: 0, ..described.entry };
        Ok(self.defined_at(Location { address: self.plt_address(entry.plt), output }, symbol))
    }

    /// A library's symbol, which is ours too if it was copied. `name` is absent if no object mentions it.
    pub fn describe_import(&self, import: Import, name: Option<NameId>) -> Described {
        let theirs = self.resolved.imported_symbol(import);
        if let Some(spot) = self.slots.variables.copy_of(&self.resolved, import) {
            return self.defined_at(self.locate_spot(spot), Sym { st_other: 0, ..theirs });
        }
        let (location, traits) =
            name.map_or((Location::absolute(0), Traits::empty()), |name| self.value(name));
        match st_type(theirs.st_info) {
            // An undefined function with a value tells the loader to use that PLT entry as its address.
            _ if traits.contains(Traits::FUNCTION) => undefined(traits, STT_FUNC, location.address),
            kind => undefined(traits, kind, 0),
        }
    }

    /// An alias has the type of what it stands for.
    fn provided_symbol(&self, name: NameId, traits: Traits) -> Sym {
        let kind = match self.symbols.provided[&name].value {
            _ if traits.contains(Traits::THREAD_LOCAL) => STT_TLS,
            _ if traits.contains(Traits::INDIRECT) => STT_GNU_IFUNC,
            Provided::Assignment { kind, .. } => kind,
            _ => STT_NOTYPE,
        };
        Sym { st_info: info(STB_GLOBAL, kind), st_other: traits.entry_bits() << 5, ..Sym::default() }
    }

    #[inline]
    pub fn defined_at(&self, location: Location, symbol: Sym) -> Described {
        // A thread-local symbol's value is its offset in the template.
        let base = if st_type(symbol.st_info) == STT_TLS { self.tls_start } else { 0 };
        let (st_shndx, wide_index) = match self.layout.tables.homes.get(location.output as usize).copied() {
            None | Some(0) => (SHN_ABS, 0),
            Some(index @ SHN_LORESERVE..) => (SHN_XINDEX, index),
            Some(index) => (index, 0),
        };
        Described {
            entry: Sym {
                st_value: self.value_in_file(location).wrapping_sub(base),
                st_shndx: st_shndx as u16,
                ..symbol
            },
            wide_index,
        }
    }
}

fn undefined(traits: Traits, kind: u8, st_value: u64) -> Described {
    let binding = if traits.contains(Traits::WEAKLY_REFERENCED) { STB_WEAK } else { STB_GLOBAL };
    Described { entry: Sym { st_info: info(binding, kind), st_value, ..Sym::default() }, wide_index: 0 }
}

fn info(binding: u8, kind: u8) -> u8 {
    (binding << 4) | kind
}
