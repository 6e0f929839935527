//! Bind: picks the one definition of each name, and decides who else may see or replace it.
//!
//! Every symbol bids for its name, and the best bid wins: a strong definition, then a common one, then a
//! weak one, then a mere reference, and among equals the first in input order. So each name has exactly one
//! *owner*, even an undefined name, and going through the owners lists the names in a repeatable order.

mod assigned;
mod bids;
mod commons;
mod duplicates;
mod library_needs;
mod provided;
mod scope;
mod traits;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

pub use assigned::Meaning;
use assigned::ScriptSymbols;
use bids::{Bid, Bids, Class, Remark};
pub use commons::Common;
use commons::Commons;
use duplicates::Duplicate;
pub use library_needs::check_libraries;
pub use provided::{Provided, Provision};
use scope::Scopes;
pub use scope::Version;
pub use traits::Traits;

use crate::batches::{Batches, Span};
use crate::classify::{Destination, Sections};
use crate::context::{Cx, Link, Remarks, table};
use crate::diagnostic::{Errors, Problem, Result, all};
use crate::elf::object::Home;
use crate::elf::{self, Sym};
use crate::ids::{Map, NameId, ObjectId, Referent, SymbolId};
use crate::load::Use;
use crate::options::Interpreter;
use crate::resolve::{Import, Object, Resolved};

const SYMBOLS_PER_CHUNK: usize = 2048;

pub struct Symbols<'a> {
    /// By name: a packed [`Binding`].
    bindings: &'a [AtomicU64],
    /// Every name that the linked objects mention, in the order of their owners, cut into chunks.
    pub globals: Vec<&'a [Global]>,
    pub commons: Vec<Common>,
    pub provided: Map<NameId, Provision>,
    pub script: ScriptSymbols,
    /// The versions that the output defines, numbered from 2.
    pub versions: Vec<Version>,
    pub nodes: Nodes,
    /// Whether any global symbol is an IFUNC or unique, which only the GNU ABI defines.
    pub uses_gnu_extensions: bool,
    /// Whether any global symbol is an IFUNC.
    pub has_indirect_functions: bool,
    bids: Bids<'a>,
}

#[derive(Clone, Copy)]
pub struct Global {
    pub name: NameId,
    pub owner: SymbolId,
    /// A copy of the owner, which spares later passes a cache miss each.
    pub symbol: Sym,
    pub binding: Binding,
    /// Its entry in `.gnu.version`, if it is exported.
    pub version: u16,
}

#[derive(Clone, Copy)]
pub struct Binding {
    /// The node of the liveness graph that a reference keeps alive, or [`Nodes::NONE`].
    pub node: u32,
    pub traits: Traits,
}

/// The nodes of the liveness graph: each input section, then each output section that code can enumerate,
/// then each common symbol.
#[derive(Clone, Copy)]
pub struct Nodes {
    pub first_enumeration: u32,
    pub first_common: u32,
    pub count: u32,
}

impl Nodes {
    pub const NONE: u32 = u32::MAX;

    /// A last node without edges, for those who would rather not test for `NONE`.
    pub fn nowhere(&self) -> u32 {
        self.count - 1
    }

    pub fn enumeration(&self, destination: Destination) -> u32 {
        self.first_enumeration + destination.0
    }

    /// The output section that a node enumerates, if it is that kind of node.
    pub fn destination(&self, node: u32) -> Option<Destination> {
        (self.first_enumeration..self.first_common)
            .contains(&node)
            .then(|| Destination(node - self.first_enumeration))
    }
}

impl Binding {
    #[inline]
    pub fn of_definition(
        object: &Object,
        sections: &Sections,
        index: u32,
        symbol: &Sym,
    ) -> elf::Parsed<Self> {
        let home = object.file.home(index, symbol)?;
        let node = if let Home::Section(index) = home { object.section(index).0 } else { Nodes::NONE };
        Ok(Self { node, traits: Traits::of_definition(symbol, home, sections.of(object)) })
    }
}

impl Symbols<'_> {
    #[inline]
    pub fn binding(&self, name: NameId) -> Binding {
        let packed = self.bindings[name.index()].load(Relaxed);
        Binding { node: !(packed as u32), traits: Traits::from_bits_retain((packed >> 32) as u32) }
    }

    /// The node that an entry of an object's symbol table stands for, or [`Nodes::NONE`].
    #[inline]
    pub fn node_of(&self, object: &Object, symbol: u32) -> elf::Parsed<u32> {
        Ok(match object.referent(symbol)? {
            Referent::Global(name) => self.binding(name).node,
            Referent::Local(_) => match object.file.home(symbol, &object.file.symbol(symbol)?)? {
                Home::Section(section) => object.section(section).0,
                _ => Nodes::NONE,
            },
        })
    }

    /// Whether any linked object has a symbol of this name.
    pub fn is_mentioned(&self, name: NameId) -> bool {
        self.bindings[name.index()].load(Relaxed) != 0
    }

    pub fn is_strongly_referenced(&self, name: NameId) -> bool {
        self.bids.remarks(name).contains(Remark::STRONG_REFERENCE)
    }

    /// The name, if some linked object or the linker defines it.
    pub fn defined(&self, resolved: &Resolved, name: &[u8]) -> Option<NameId> {
        let name = resolved.find(name)?;
        (self.is_mentioned(name)
            && !self.binding(name).traits.intersects(Traits::UNDEFINED | Traits::IMPORTED))
        .then_some(name)
    }

    /// The symbol that won a name which some linked object mentions.
    pub fn owner(&self, name: NameId) -> SymbolId {
        self.bids.winner(name).symbol()
    }

    pub fn size_of(&self, resolved: &Resolved, name: NameId) -> u64 {
        let Binding { node, traits } = self.binding(name);
        match resolved.import(name) {
            Some(import) if traits.contains(Traits::IMPORTED) => resolved.imported_symbol(import).st_size,
            _ if traits.contains(Traits::COMMON) => {
                self.commons[(node - self.nodes.first_common) as usize].size
            }
            _ => resolved.symbol(self.owner(name)).st_size,
        }
    }

    fn set_binding(&self, name: NameId, Binding { node, traits }: Binding) {
        self.bindings[name.index()].store(u64::from(!node) | (u64::from(traits.bits()) << 32), Relaxed);
    }
}

pub fn bind<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    remarks: Remarks,
) -> Result<Symbols<'a>> {
    let (link, resolved, sections) = (cx.shared(), &*resolved, &*sections);
    let counts = resolved.objects.iter().map(|object| (object.mentions.len(), object.mentions.len() + 8));
    let batches = Batches::new(counts, SYMBOLS_PER_CHUNK);
    let (bids, tentative) = bids::collect(cx, resolved, sections, &batches)?;

    let commons = Commons::merge(link, resolved, sections, &bids, tentative)?;
    let first_common = (resolved.section_count + sections.destination_bound()) as u32;
    let nodes = Nodes {
        first_enumeration: resolved.section_count as u32,
        first_common,
        count: first_common + commons.list.len() as u32 + 1,
    };
    let (provided, script) = provided::find(link, resolved, sections, &bids, &commons, nodes)?;
    let mut symbols = Symbols {
        bindings: table(cx, resolved.names.id_bound()),
        globals: Vec::new(),
        commons: Vec::new(),
        provided,
        script,
        versions: Vec::new(),
        nodes,
        uses_gnu_extensions: false,
        has_indirect_functions: false,
        bids,
    };
    let scopes = Scopes::new(link, resolved, &bids)?;

    let binder = Binder {
        link,
        resolved,
        sections,
        bids: &bids,
        commons: &commons,
        scopes: &scopes,
        symbols: &symbols,
        uses_gnu_extensions: AtomicBool::new(false),
        has_indirect_functions: AtomicBool::new(false),
    };
    let globals = cx.for_each_with("settle", batches.iter(), Vec::new, |globals, spans| {
        cx.describe(|| resolved.describe(spans[0].list));
        globals.clear();
        let mut duplicates = Vec::new();
        all(spans.iter().map(|span| binder.settle(span, globals, &mut duplicates)))?;
        Ok((&*link.arena().copy(globals), duplicates))
    });
    let for_libraries = binder.bind_unowned().map_err(|cause| resolved.objects[0].file.malformed(cause))?;
    (symbols.uses_gnu_extensions, symbols.has_indirect_functions) =
        (binder.uses_gnu_extensions.into_inner(), binder.has_indirect_functions.into_inner());
    let mut duplicates = Vec::new();
    for (globals, more) in all(globals)? {
        symbols.globals.push(globals);
        duplicates.extend(more);
    }
    duplicates
        .extend(duplicates::twins(resolved, &bids).filter(|twin| twin.is_real(link, resolved, sections)));
    if !duplicates.is_empty() {
        duplicates::report(link, resolved, sections, duplicates, &remarks)?;
    }
    symbols.globals.push(link.arena().copy(&for_libraries));
    symbols.commons = commons.list;
    scopes.check_named_symbols(link, resolved, &symbols)?;
    symbols.versions = scopes.versions;
    check_required(link, resolved, &symbols)?;
    Ok(symbols)
}

struct Binder<'r, 'a> {
    link: &'r Link<'a>,
    resolved: &'r Resolved<'a>,
    sections: &'r Sections<'a>,
    bids: &'r Bids<'a>,
    commons: &'r Commons,
    scopes: &'r Scopes<'a>,
    symbols: &'r Symbols<'a>,
    uses_gnu_extensions: AtomicBool,
    has_indirect_functions: AtomicBool,
}

impl Binder<'_, '_> {
    /// Binds the names that the span's symbols own, and lists those that lost to another strong definition.
    fn settle(&self, span: &Span, globals: &mut Vec<Global>, duplicates: &mut Vec<Duplicate>) -> Result<()> {
        let object = &self.resolved.objects[span.list];
        let first = (object.file.first_global + span.items.start) as u32;
        for (index, mention) in (first..).zip(&object.mentions[span.items.clone()]) {
            let (name, symbol) = (mention.name(), SymbolId { object: object.id, index });
            let winner = self.bids.winner(name);
            if winner.symbol() == symbol {
                let global =
                    self.bind_one(object, name, winner).map_err(|cause| object.file.malformed(cause))?;
                self.symbols.set_binding(name, global.binding);
                globals.push(global);
            } else if mention.usage() == Use::Definition {
                let duplicate = Duplicate { name, winner: winner.symbol(), loser: symbol };
                if duplicate.is_real(self.link, self.resolved, self.sections) {
                    duplicates.push(duplicate);
                }
            }
        }
        Ok(())
    }

    /// A name that the linker defines for a library alone has no owner. The null symbol stands in.
    fn bind_unowned(&self) -> elf::Parsed<Vec<Global>> {
        let provided = self.symbols.provided.keys().copied();
        let mut names: Vec<NameId> =
            provided.filter(|&name| self.bids.winner(name).class() == Class::Absent).collect();
        names.sort_unstable_by_key(|&name| self.resolved.name(name));
        let bid = Bid::new(Class::Request, SymbolId { object: ObjectId(0), index: 0 });
        let globals = names.into_iter().map(|name| self.bind_one(&self.resolved.objects[0], name, bid));
        globals
            .inspect(|global| {
                global.iter().for_each(|global| self.symbols.set_binding(global.name, global.binding))
            })
            .collect()
    }

    #[inline]
    fn bind_one(&self, object: &Object, name: NameId, winner: Bid) -> elf::Parsed<Global> {
        let (owner, mut remarks) = (winner.symbol(), self.bids.remarks(name));
        let mut symbol = object.file.symbols[owner.index as usize].get();
        let is_restricted = remarks.intersects(Remark::HIDDEN | Remark::PROTECTED);
        let mut binding = match winner.class() {
            _ if remarks.contains(Remark::PROVIDED) => self.symbols.provided[&name].binding,
            Class::Strong | Class::Weak => {
                Binding::of_definition(object, self.sections, owner.index, &symbol)?
            }
            Class::Common => self.commons.binding(name, self.symbols.nodes),
            _ => {
                let mut traits = match self.resolved.import(name).filter(|_| !is_restricted) {
                    Some(import) => self.import_traits(import),
                    None => {
                        remarks.set(
                            Remark::STRONG_REFERENCE,
                            remarks.contains(Remark::STRONG_REFERENCE)
                                && !self.link.options.symbols.weaken_undefined,
                        );
                        self.undefined_traits(name, &symbol, remarks)
                    }
                };
                traits.set(Traits::WEAKLY_REFERENCED, !remarks.contains(Remark::STRONG_REFERENCE));
                traits.set(Traits::VERSIONED, remarks.contains(Remark::VERSIONED));
                return Ok(Global {
                    name,
                    owner,
                    symbol,
                    binding: Binding { node: Nodes::NONE, traits },
                    version: 0,
                });
            }
        };
        if elf::st_bind(symbol.st_info) == elf::STB_GNU_UNIQUE && self.link.options.symbols.no_unique {
            symbol.st_info = (elf::STB_GLOBAL << 4) | elf::st_type(symbol.st_info);
        }
        if elf::st_type(symbol.st_info) == elf::STT_GNU_IFUNC
            || elf::st_bind(symbol.st_info) == elf::STB_GNU_UNIQUE
        {
            self.uses_gnu_extensions.store(true, Relaxed);
            self.has_indirect_functions.fetch_or(binding.traits.contains(Traits::INDIRECT), Relaxed);
        }
        let version = self.scopes.decide(self.resolved, name, &symbol, remarks, &mut binding.traits);
        Ok(Global { name, owner, symbol, binding, version })
    }

    fn import_traits(&self, import: Import) -> Traits {
        let symbol = self.resolved.imported_symbol(import);
        let is_in_code = || {
            let section = self.resolved.library(import).section_of(&symbol);
            section.is_some_and(|section| section.sh_flags & u64::from(elf::SHF_EXECINSTR) != 0)
        };
        let kind = match elf::st_type(symbol.st_info) {
            elf::STT_FUNC | elf::STT_GNU_IFUNC => Traits::FUNCTION,
            elf::STT_NOTYPE if is_in_code() => Traits::FUNCTION | Traits::UNTYPED,
            elf::STT_TLS => Traits::THREAD_LOCAL,
            _ => Traits::empty(),
        };
        kind | Traits::IMPORTED | Traits::PREEMPTIBLE
    }

    /// An undefined name is left to the loader if there is one and it could help. Otherwise it is zero.
    fn undefined_traits(&self, name: NameId, symbol: &Sym, remarks: Remark) -> Traits {
        let (options, is_weak) = (self.link.options, !remarks.contains(Remark::STRONG_REFERENCE));
        let may_be_external = !remarks.intersects(Remark::HIDDEN | Remark::PROTECTED | Remark::VERSIONED);
        let is_allowed = may_be_external
            && (options.symbols.allow_undefined.unwrap_or(self.link.is_shared())
                || is_excused(self.link, self.resolved.name(name)));
        let has_loader = self.resolved.is_dynamic && options.dynamic.interpreter != Interpreter::None;
        let is_dynamic = may_be_external
            && (self.link.is_shared()
                || (has_loader && (!is_weak || options.dynamic.dynamic_undefined_weak != Some(false))));
        let mut traits = Traits::UNDEFINED | if is_dynamic { Traits::PREEMPTIBLE } else { Traits::ABSOLUTE };
        traits.set(Traits::MISSING, !is_weak && !is_allowed);
        traits.set(Traits::THREAD_LOCAL, elf::st_type(symbol.st_info) == elf::STT_TLS);
        traits
    }
}

fn is_excused(link: &Link, name: &[u8]) -> bool {
    link.options.symbols.excused.iter().any(|excused| excused == name)
}

/// Names that must be defined although no relocation uses them.
fn check_required(link: &Link, resolved: &Resolved, symbols: &Symbols) -> Result<()> {
    let mut errors = Errors::default();
    let undefined = |name: &[u8]| match resolved.find(name) {
        Some(name) => resolved.undefined_symbol(link, name),
        None => Problem::UndefinedSymbol(link.display(name)),
    };
    for name in &link.options.symbols.require_defined {
        let key = &name[..memchr::memmem::find(name, b"@@").unwrap_or(name.len())];
        if resolved.find(key).is_none_or(|key| symbols.binding(key).traits.contains(Traits::UNDEFINED)) {
            let origin = resolved.object(ObjectId(0)).file.origin;
            errors.0.push(undefined(key).at(origin).with_note("required by --require-defined"));
        }
    }
    errors.into_result()
}
