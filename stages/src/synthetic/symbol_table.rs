//! List symbols: `.symtab` and `.strtab`, which debuggers and profilers read and the loader does not.

use std::sync::Arc;

use super::Contribution;
use super::dynamic_symbols::is_used_externally;
use crate::batches::Span;
use crate::bind::{Global, Nodes, Symbols, Traits};
use crate::classify::{Role, Sections, Standard};
use crate::context::{Cx, Link};
use crate::diagnostic::{Problem, Result, all};
use crate::elf::object::Home;
use crate::elf::{self, Cursor, Sym};
use crate::ids::{ObjectId, SectionId, SymbolId};
use crate::locate::{Described, Image};
use crate::mark::Live;
use crate::options::{Discard, Strip};
use crate::resolve::Resolved;
use crate::storage::prefetch_at;

#[derive(Default)]
pub struct SymbolTable<'a> {
    pieces: Vec<Piece<'a>>,
    local_count: usize,
    class: elf::Class,
}

#[derive(Clone, Copy)]
struct Piece<'a> {
    symbols: &'a [Listed<'a>],
    names_offset: u32,
    names_size: u64,
}

#[derive(Clone, Copy)]
struct Listed<'a> {
    name: &'a [u8],
    subject: Subject<'a>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Null,
    Local(SymbolId),
    Global(&'a Global),
}

pub fn list_symbols<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    live: Arc<Live<'a>>,
) -> Result<SymbolTable<'a>> {
    if cx.options.strip == Strip::All {
        return Ok(SymbolTable::default());
    }
    let lister = Lister {
        link: cx.shared(),
        resolved: &resolved,
        sections: &sections,
        nodes: symbols.nodes,
        live: &live,
    };
    let piece = |listed: &[Listed<'a>]| Piece {
        symbols: cx.arena().copy(listed),
        names_offset: 0,
        names_size: listed.iter().map(|symbol| symbol.name.len() as u64 + 1).sum(),
    };

    let batches = resolved.local_batches.iter().filter(|_| cx.options.discard != Discard::All);
    let locals = all(cx.for_each_with("list locals", batches, Vec::new, |listed, spans| {
        cx.describe(|| resolved.describe(spans[0].list));
        listed.clear();
        for span in spans {
            lister
                .list_locals(span, listed)
                .map_err(|cause| resolved.objects[span.list].file.malformed(cause))?;
        }
        Ok(piece(listed))
    }))?;

    // The table has all of its local symbols first, and hidden ones become local.
    let globals =
        cx.for_each_with("list globals", &symbols.globals, <[Vec<Listed>; 2]>::default, |lists, globals| {
            lists.iter_mut().for_each(Vec::clear);
            for global in globals.iter().filter(|global| lister.wants(global)) {
                let list = &mut lists[usize::from(!global.binding.traits.contains(Traits::LOCALIZED))];
                list.push(Listed { name: resolved.name(global.name), subject: Subject::Global(global) });
            }
            (piece(&lists[0]), piece(&lists[1]))
        });

    let mut pieces = vec![piece(&[Listed { name: b"", subject: Subject::Null }])];
    pieces.extend(locals.into_iter().chain(globals.iter().map(|lists| lists.0)));
    let local_count = pieces.iter().map(|piece| piece.symbols.len()).sum();
    pieces.extend(globals.iter().map(|lists| lists.1));
    let mut size = 0;
    for piece in &mut pieces {
        piece.names_offset = size as u32;
        size += piece.names_size;
    }
    u32::try_from(size).map_err(|_| Problem::Limit("the symbols' names exceed 4 GiB".into()))?;
    Ok(SymbolTable { pieces, local_count, class: resolved.target.format.class })
}

struct Lister<'r, 'a> {
    link: &'r Link<'a>,
    resolved: &'r Resolved<'a>,
    sections: &'r Sections<'a>,
    nodes: Nodes,
    live: &'r Live<'a>,
}

impl<'a> Lister<'_, 'a> {
    fn list_locals(&self, span: &Span, listed: &mut Vec<Listed<'a>>) -> elf::Parsed<()> {
        let object = &self.resolved.objects[span.list];
        let (file, sections, discard) = (object.file, self.sections.of(object), self.link.options.discard);
        for (index, symbol) in (span.items.start as u32..).zip(&file.symbols[span.items.clone()]) {
            let symbol = symbol.get();
            if elf::st_type(symbol.st_info) == elf::STT_SECTION {
                continue;
            }
            let is_merged = match file.home(index, &symbol)? {
                Home::Absolute => false,
                Home::Section(section)
                    if self.live.has(object.section(section), &sections[section as usize]) =>
                {
                    sections[section as usize].role == Role::Mergeable
                }
                _ => continue,
            };
            let is_label = || {
                file.symbol_names.get(symbol.st_name as usize..).is_some_and(|name| name.starts_with(b".L"))
            };
            if (discard == Discard::Labels || (discard == Discard::MergedLabels && is_merged)) && is_label() {
                continue;
            }
            let name = elf::string_at(file.symbol_names, symbol.st_name)?;
            listed.push(Listed { name, subject: Subject::Local(SymbolId { object: object.id, index }) });
        }
        Ok(())
    }

    #[inline]
    fn wants(&self, global: &Global) -> bool {
        let (node, traits) = (global.binding.node, global.binding.traits);
        if traits.intersects(Traits::UNDEFINED | Traits::IMPORTED) {
            is_used_externally(self.link, self.live, global)
        } else if traits.contains(Traits::PROVIDED) {
            // The command line asks for `_end` and its like only in case a library wants them.
            let is_unasked = global.owner.object == ObjectId(0)
                && (elf::st_bind(global.symbol.st_info), u32::from(global.symbol.st_shndx))
                    == (elf::STB_WEAK, elf::SHN_UNDEF);
            !is_unasked || traits.contains(Traits::EXPORTED)
        } else if node < self.nodes.first_enumeration {
            self.live.has(SectionId(node), self.sections.get(SectionId(node)))
        } else {
            node == Nodes::NONE || self.live.has_node(node)
        }
    }
}

impl SymbolTable<'_> {
    pub fn contribute(&self, out: &mut Vec<Contribution>) {
        out.push(
            Contribution::of_entries(
                Standard::Symbols,
                self.class.word_size(),
                self.class.size::<Sym>(),
                self.counts(),
                write_symbols,
            )
            .linked_to(Standard::Strings, self.local_count),
        );
        out.push(Contribution::new(
            Standard::Strings,
            1,
            self.pieces.iter().map(|piece| piece.names_size),
            write_names,
        ));
    }

    /// `.symtab_shndx`, for an output with more sections than a symbol's own field can number.
    pub fn wide_indexes(&self) -> Contribution {
        Contribution::of_entries(Standard::WideIndexes, 4, 4, self.counts(), write_wide_indexes)
            .linked_to(Standard::Symbols, 0)
    }

    fn counts(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().map(|piece| piece.symbols.len())
    }
}

#[inline]
fn describe(image: &Image, subject: Subject) -> Result<Described> {
    match subject {
        Subject::Null => Ok(Described::default()),
        Subject::Local(symbol) => image.describe_local(symbol),
        Subject::Global(global) => image.describe_global(global),
    }
}

fn write_symbols(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let Piece { symbols, names_offset: mut st_name, .. } = image.symbol_table.pieces[piece];
    let format = image.format();
    for symbol in symbols {
        format.put(out, Sym { st_name, ..describe(image, symbol.subject)?.entry });
        st_name += symbol.name.len() as u32 + 1;
    }
    Ok(())
}

fn write_wide_indexes(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    for symbol in image.symbol_table.pieces[piece].symbols {
        out.put(describe(image, symbol.subject)?.wide_index);
    }
    Ok(())
}

fn write_names(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let symbols = image.symbol_table.pieces[piece].symbols;
    for (index, symbol) in symbols.iter().enumerate() {
        if let Some(later) = symbols.get(index + 12) {
            prefetch_at::<2>(later.name, 0);
        }
        out.put_string(symbol.name);
    }
    Ok(())
}
