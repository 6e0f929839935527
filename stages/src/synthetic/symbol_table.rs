//! List symbols: `.symtab` and `.strtab`, which debuggers, profilers and linkers read and the loader does not.

use std::sync::Arc;

use sluice_graphs::AtomicBitSet;

use super::dynamic_symbols::{is_requested, is_used_externally};
use super::{Contribution, symbol_edits, symbol_uses};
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
use crate::options::{Discard, Options, Strip};
use crate::resolve::Resolved;
use crate::storage::prefetch_at;

#[derive(Clone, Default)]
pub struct SymbolTable<'a> {
    /// The first stands for the null symbol and for any section symbols, which have no names.
    pieces: Vec<Piece<'a>>,
    local_count: usize,
    class: elf::Class,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub symbols: &'a [Listed<'a>],
    names_offset: u32,
    names_size: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub name: &'a [u8],
    pub subject: Subject<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Local(SymbolId),
    Global(&'a Global),
    /// The mapping symbol with this number.
    Mark(u32),
    /// The slots of the entry with this number.
    GotEntry(u32),
    PltEntry(u32),
}

impl<'a> Piece<'a> {
    pub fn new(link: &Link<'a>, listed: &[Listed<'a>]) -> Self {
        let names_size = listed.iter().map(|symbol| symbol.name.len() as u64 + 1).sum();
        Self { symbols: link.arena().copy(listed), names_offset: 0, names_size }
    }
}

pub fn list_symbols<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    live: Arc<Live<'a>>,
) -> Result<SymbolTable<'a>> {
    let Options { strip, discard, gc_sections, .. } = *cx.options;
    let keeps_relocations = cx.options.keeps_relocations();
    let retained = resolved.directives.retained.as_deref();
    match strip {
        _ if retained.is_some() => {}
        Strip::All if keeps_relocations => {
            return Err(Problem::Conflict(
                "--emit-relocs needs the symbol table, which -s leaves out".into(),
            )
            .into());
        }
        Strip::All => return Ok(SymbolTable::default()),
        _ => {}
    }
    // An assembler keeps a label in a merged section only for a relocation.
    let discard = match discard {
        Discard::MergedLabels if resolved.target.discards_labels && !cx.options.is_partial() => {
            Discard::Labels
        }
        Discard::MergedLabels if keeps_relocations => Discard::Nothing,
        discard => discard,
    };
    let may_miss_used =
        keeps_relocations && (gc_sections || discard != Discard::Nothing || retained.is_some());
    let used = may_miss_used.then(|| symbol_uses::find(cx, &resolved, &sections, &live)).transpose()?;
    let lister = Lister {
        link: cx.shared(),
        resolved: &resolved,
        sections: &sections,
        nodes: symbols.nodes,
        live: &live,
        discard,
        used: used.as_ref(),
    };
    let piece = |listed: &[Listed<'a>]| Piece::new(cx, listed);

    let batches = resolved.local_batches.iter().filter(|_| discard != Discard::All || keeps_relocations);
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

    // The table has all of its local symbols first. Hidden ones become local, but not before the final link.
    let local = if cx.options.is_partial() { Traits::empty() } else { Traits::LOCALIZED };
    let globals =
        cx.for_each_with("list globals", &symbols.globals, <[Vec<Listed>; 2]>::default, |lists, globals| {
            lists.iter_mut().for_each(Vec::clear);
            for global in globals.iter().filter(|global| lister.wants(global)) {
                let list = &mut lists[usize::from(!global.binding.traits.intersects(local))];
                list.push(Listed { name: resolved.name(global.name), subject: Subject::Global(global) });
            }
            (piece(&lists[0]), piece(&lists[1]))
        });

    let mut pieces = vec![Piece { symbols: &[], names_offset: 0, names_size: 1 }];
    pieces.extend(locals);
    let first_hidden = pieces.len();
    pieces.extend(globals.iter().map(|lists| lists.0));
    let first_global = pieces.len();
    pieces.extend(globals.iter().map(|lists| lists.1));
    if let Some(names) = retained {
        symbol_edits::retain(cx, &resolved, names, used.as_ref(), &mut pieces[1..]);
    }
    if cx.options.symbols.number_locals {
        symbol_edits::number_locals(cx, &resolved, &mut pieces[1..first_hidden]);
    }
    let local_count = pieces[..first_global].iter().map(|piece| piece.symbols.len()).sum();
    SymbolTable { pieces, local_count, class: resolved.target.format.class }.with_names_placed()
}

struct Lister<'r, 'a> {
    link: &'r Link<'a>,
    resolved: &'r Resolved<'a>,
    sections: &'r Sections<'a>,
    nodes: Nodes,
    live: &'r Live<'a>,
    discard: Discard,
    /// The symbols that kept relocations name, unless all are listed in any case.
    used: Option<&'r AtomicBitSet>,
}

impl<'a> Lister<'_, 'a> {
    fn list_locals(&self, span: &Span, listed: &mut Vec<Listed<'a>>) -> elf::Parsed<()> {
        let object = &self.resolved.objects[span.list];
        let (file, sections) = (object.file, self.sections.of(object));
        for (index, symbol) in (span.items.start as u32..).zip(&file.symbols[span.items.clone()]) {
            let symbol = symbol.get();
            if elf::st_type(symbol.st_info) == elf::STT_SECTION {
                continue;
            }
            let is_merged = match file.home(index, &symbol)? {
                Home::Absolute => false,
                // The records of `.eh_frame` have moved, so a mapping symbol among them could point anywhere.
                Home::Section(section)
                    if sections[section as usize].role == Role::Unwind
                        && elf::string_at(file.symbol_names, symbol.st_name)? == b"$d" =>
                {
                    continue;
                }
                // Its contents are not copied.
                Home::Section(section)
                    if sections[section as usize].destination == Standard::UnwindIndex.into() =>
                {
                    continue;
                }
                // Its records move one by one, which could leave a mapping symbol outside the output section.
                Home::Section(section)
                    if sections[section as usize].role == Role::Unwind
                        && file.symbol_names.get(symbol.st_name as usize) == Some(&b'$') =>
                {
                    continue;
                }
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
            let is_discarded = match self.discard {
                Discard::Nothing => false,
                Discard::MergedLabels => is_merged && is_label(),
                Discard::Labels => is_label(),
                Discard::All => true,
            };
            if is_discarded && !self.used.is_some_and(|used| used.contains(object.local_number(index))) {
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
            let is_kept = || match global.owner.object {
                ObjectId(0) => self.link.options.is_partial(),
                _ => self
                    .used
                    .is_none_or(|used| !self.link.options.gc_sections || used.contains(global.name.index())),
            };
            is_used_externally(self.link, self.live, global)
                || is_requested(global)
                || (self.link.options.keeps_relocations() && is_kept())
        } else if traits.contains(Traits::PROVIDED) {
            // The command line asks for `_end` and its like only in case a library wants them, but for
            // `_DYNAMIC` so that it is listed.
            let is_unasked = global.owner.object == ObjectId(0)
                && (elf::st_bind(global.symbol.st_info), u32::from(global.symbol.st_shndx))
                    == (elf::STB_WEAK, elf::SHN_UNDEF);
            !is_unasked || traits.contains(Traits::EXPORTED) || self.resolved.name(global.name) == b"_DYNAMIC"
        } else {
            is_in_output(node, self.nodes, self.sections, self.live)
        }
    }
}

/// Whether the output has what a definition lies in.
#[inline]
pub fn is_in_output(node: u32, nodes: Nodes, sections: &Sections, live: &Live) -> bool {
    if node < nodes.first_enumeration {
        live.has(SectionId(node), sections.get(SectionId(node)))
    } else {
        node == Nodes::NONE || live.has_node(node)
    }
}

impl<'a> SymbolTable<'a> {
    fn with_names_placed(mut self) -> Result<Self> {
        let mut size = 0;
        for piece in &mut self.pieces {
            piece.names_offset = size as u32;
            size += piece.names_size;
        }
        u32::try_from(size).map_err(|_| Problem::Limit("the symbols' names exceed 4 GiB".into()))?;
        Ok(self)
    }

    /// The same table with mapping symbols for the linker's own code, which come before those of any file.
    pub fn with_marks(&self, link: &Link<'a>, names: impl Iterator<Item = &'static str>) -> Result<Self> {
        let marks: Vec<_> = (0..)
            .zip(names)
            .map(|(index, name)| Listed { name: name.as_bytes(), subject: Subject::Mark(index) })
            .collect();
        self.clone().with_own_locals(link, &marks)
    }

    pub(super) fn with_own_locals(mut self, link: &Link<'a>, locals: &[Listed<'a>]) -> Result<Self> {
        if !self.pieces.is_empty() {
            self.pieces.insert(1, Piece::new(link, locals));
            self.local_count += locals.len();
        }
        self.with_names_placed()
    }

    /// `.symtab_shndx` is for an output with more sections than a symbol's own field can number.
    pub fn contributions(&self, section_symbols: usize, with_wide_indexes: bool) -> Vec<Contribution> {
        let Some((_, named)) = self.pieces.split_first() else { return Vec::new() };
        let counts =
            || [1 + section_symbols].into_iter().chain(named.iter().map(|piece| piece.symbols.len()));
        let (word_size, size) = (self.class.word_size(), self.class.size::<Sym>());
        let symbols = Contribution::of_entries(Standard::Symbols, word_size, size, counts(), write_symbols);
        let mut tables = vec![symbols.linked_to(Standard::Strings, 1 + section_symbols + self.local_count)];
        if with_wide_indexes {
            let indexes = Contribution::of_entries(Standard::WideIndexes, 4, 4, counts(), write_wide_indexes);
            tables.push(indexes.linked_to(Standard::Symbols, 0));
        }
        tables.push(Contribution::new(
            Standard::Strings,
            1,
            self.pieces.iter().map(|piece| piece.names_size),
            write_names,
        ));
        tables
    }

    /// Calls `found`, in parallel, with the number of each listed symbol and its index in the table.
    pub fn for_each_index(
        &self,
        cx: &Cx,
        resolved: &Resolved,
        section_symbols: usize,
        found: impl Fn(usize, u32) + Sync,
    ) {
        let pieces = self.pieces.iter().scan(1 + section_symbols as u32, |next, piece| {
            Some((std::mem::replace(next, *next + piece.symbols.len() as u32), piece.symbols))
        });
        cx.for_each("number symbols", pieces, |(first, symbols)| {
            for (index, symbol) in (first..).zip(symbols) {
                match symbol.subject {
                    Subject::Local(id) => found(resolved.object(id.object).local_number(id.index), index),
                    Subject::Global(global) => found(global.name.index(), index),
                    _ => {}
                }
            }
        });
    }
}

/// Calls `put` with each entry of a piece.
#[inline]
fn describe_piece(image: &Image, piece: usize, mut put: impl FnMut(Described)) -> Result<()> {
    if piece == 0 {
        put(Described::default());
        image
            .layout
            .tables
            .section_symbols
            .outputs
            .iter()
            .for_each(|&output| put(image.describe_section(output)));
    }
    let Piece { symbols, names_offset: mut st_name, .. } = image.symbol_table.pieces[piece];
    for (index, symbol) in symbols.iter().enumerate() {
        if let Some(Listed { subject: Subject::Global(later), .. }) = symbols.get(index + 12) {
            image.prefetch_value(later.name);
        }
        let described = match symbol.subject {
            Subject::Local(symbol) => image.describe_local(symbol)?,
            Subject::Global(global) if image.link.options.is_partial() => {
                image.describe_for_final_link(global)?
            }
            Subject::Global(global) => image.describe_global(global)?,
            Subject::Mark(index) => image.describe_mark(index),
            Subject::GotEntry(number) => super::slot_names::describe_got_entry(image, number),
            Subject::PltEntry(number) => super::slot_names::describe_plt_entry(image, number),
        };
        put(Described { entry: Sym { st_name, ..described.entry }, ..described });
        st_name += symbol.name.len() as u32 + 1;
    }
    Ok(())
}

fn write_symbols(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let format = image.format();
    describe_piece(image, piece, |described| format.put(out, described.entry))
}

fn write_wide_indexes(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    describe_piece(image, piece, |described| out.put(described.wide_index))
}

fn write_names(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    if piece == 0 {
        out.put_string(b"");
    }
    let symbols = image.symbol_table.pieces[piece].symbols;
    for (index, symbol) in symbols.iter().enumerate() {
        if let Some(later) = symbols.get(index + 12) {
            prefetch_at::<2>(later.name, 0);
        }
        out.put_string(symbol.name);
    }
    Ok(())
}
