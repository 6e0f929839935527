//! The symbols that lie in each node. The linker works with sections, and its users think in symbols.

use super::Liveness;
use crate::batches::Batches;
use crate::bind::{Symbols, Traits};
use crate::context::Cx;
use crate::elf::object::{Home, is_label};
use crate::elf::{self, Unaligned};
use crate::ids::{ObjectId, Referent};
use crate::resolve::{Object, Resolved};

const SYMBOLS_PER_CHUNK: usize = 8192;

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a [u8],
    pub object: ObjectId,
    pub node: u32,
    pub offset: u64,
    pub size: u64,
}

pub struct Definitions<'a> {
    /// One list for each object, and a last one for the common symbols. Each is sorted by node and offset.
    pub lists: Vec<Vec<Definition<'a>>>,
}

impl<'a> Definitions<'a> {
    pub fn new(cx: &Cx, resolved: &Resolved<'a>, symbols: &Symbols) -> Self {
        let counts = resolved.objects.iter().map(|object| object.file.symbols.len() + 8);
        let lists =
            cx.for_each("list definitions", Batches::whole(counts, SYMBOLS_PER_CHUNK).iter(), |spans| {
                cx.describe(|| resolved.describe(spans[0].list));
                spans
                    .iter()
                    .map(|span| defined_by(&resolved.objects[span.list], resolved, symbols))
                    .collect::<Vec<_>>()
            });
        let globals = symbols.globals.iter().copied().flatten();
        let commons = globals.filter(|global| global.binding.traits.contains(Traits::COMMON)).map(|global| {
            Definition {
                name: resolved.name(global.name),
                object: global.owner.object,
                node: global.binding.node,
                offset: 0,
                size: symbols.size_of(resolved, global.name),
            }
        });
        let mut commons: Vec<_> = commons.take(symbols.commons.len()).collect();
        commons.sort_by_key(|common| common.node);
        Self { lists: lists.into_iter().flatten().chain([commons]).collect() }
    }

    /// In order of offset. Among the names of one offset, the largest symbol comes first.
    pub fn of(&self, liveness: &Liveness, node: u32) -> &[Definition<'a>] {
        let list =
            &self.lists[liveness.section(node).map_or(self.lists.len() - 1, |view| view.object.id.index())];
        let list = &list[list.partition_point(|symbol| symbol.node < node)..];
        &list[..list.partition_point(|symbol| symbol.node == node)]
    }

    /// The symbol whose bytes include this offset. One without a size, as in assembly, reaches to the next.
    pub fn covering(&self, liveness: &Liveness, node: u32, offset: u64) -> Option<&Definition<'a>> {
        let list = self.of(liveness, node);
        let start = list[..list.partition_point(|symbol| symbol.offset <= offset)].last()?.offset;
        let symbol = &list[list.partition_point(|symbol| symbol.offset < start)];
        (symbol.size == 0 || offset - start < symbol.size).then_some(symbol)
    }

    /// The one function or variable that a node holds, as it does under `-ffunction-sections`.
    pub fn filling(&self, liveness: &Liveness, node: u32) -> Option<&Definition<'a>> {
        let mut sized = self.of(liveness, node).iter().filter(|symbol| symbol.size > 0);
        let first = sized.next().filter(|first| first.size >= liveness.size(node) / 2)?;
        sized.all(|alias| alias.offset == first.offset).then_some(first)
    }
}

/// Leaves out the assembler's labels, and the global symbols that lost their name to another object's.
fn defined_by<'a>(object: &Object<'a>, resolved: &Resolved<'a>, symbols: &Symbols) -> Vec<Definition<'a>> {
    let definition = |(index, symbol): (u32, elf::Sym)| {
        let Ok(Home::Section(section)) = object.file.home(index, &symbol) else { return None };
        let node = object.section(section).0;
        let name = match object.referent(index).ok()? {
            Referent::Global(name) => (symbols.binding(name).node == node).then(|| resolved.name(name))?,
            Referent::Local(_) if elf::st_type(symbol.st_info) == elf::STT_SECTION => return None,
            Referent::Local(_) => object.file.symbol_name(index).ok().filter(|name| !is_label(name))?,
        };
        Some(Definition { name, object: object.id, node, offset: symbol.st_value, size: symbol.st_size })
    };
    let mut list: Vec<_> =
        (0..).zip(object.file.symbols.iter().map(Unaligned::get)).filter_map(definition).collect();
    list.sort_by_key(|symbol| (symbol.node, symbol.offset, std::cmp::Reverse(symbol.size)));
    list
}
