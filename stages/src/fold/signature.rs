//! Spells out everything that a section means as one string of bytes, so that comparing sections is interning.
//!
//! The one thing that a signature leaves open is which candidate a relocation refers to. That becomes an edge.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Program;
use super::refine::Edge;
use crate::batches::cut;
use crate::bind::{Binding, Traits};
use crate::classify::View;
use crate::context::{self, Cx};
use crate::diagnostic::{Result, all};
use crate::elf::{self, Parsed, Rela, RelocationInfo, Table};
use crate::ids::{Referent, SectionId};
use crate::merge::Merged;
use crate::resolve::Object;
use crate::storage::Interner;
use crate::target::{Base, Formula, Howto, Target, with_target};
use crate::unwind::{Fde, FrameTable, Record, Unwind};

const SECTIONS_PER_CHUNK: usize = 512;
const TABLES_PER_CHUNK: usize = 16;
/// A record's length and its distance from its CIE, which say where it lies and not what it means.
const RECORD_HEADER_SIZE: usize = 8;

/// What a section is to the relocations that refer to it.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(u32)]
enum Standing {
    #[allow(dead_code, reason = "it is what a zeroed record says")]
    Unique = 0,
    Candidate(u32),
    /// With its number among the merged sections.
    Merged(u32),
}

/// The kinds of thing that a relocation can refer to.
#[derive(Clone, Copy)]
enum Tag {
    /// A symbol that means more than a place, or whose place is not ours to know.
    Symbol,
    Section,
    Candidate,
    Piece,
    PieceBySection,
}

struct Signer<'r, 'a> {
    program: Program<'r, 'a>,
    tables: &'r [FrameTable<'a>],
    /// By table: the FDEs of candidates, sorted by function.
    fdes: Vec<Vec<&'a Fde>>,
    constants: &'r Merged<'a>,
    /// By section.
    standings: &'r [Standing],
    /// By name: the definition's offset in its section.
    values: &'r [AtomicU64],
}

#[derive(Default)]
struct Draft {
    bytes: Vec<u8>,
    edges: Vec<Edge>,
    /// The edge that the next reference to a candidate makes, apart from its target.
    next: Edge,
}

/// For each candidate, the first one that has the same signature. Also returns the edges between candidates.
pub fn compare<'a>(
    cx: &Cx<'_, 'a>,
    program: Program<'_, 'a>,
    unwind: &Unwind<'a>,
    constants: &Merged<'a>,
    candidates: &[SectionId],
) -> Result<(Vec<u32>, Vec<Vec<Edge>>)> {
    let signer = Signer::new(cx, program, unwind, constants, candidates);
    let table = Interner::new(cx.arena(), candidates.len());
    let mut classes = vec![0; candidates.len()];
    let chunks = (0..).step_by(SECTIONS_PER_CHUNK).zip(candidates.chunks(SECTIONS_PER_CHUNK));
    let chunks = chunks.zip(classes.chunks_mut(SECTIONS_PER_CHUNK));
    let edges = all(cx.for_each_with("sign", chunks, Draft::default, |draft, ((first, sections), ids)| {
        draft.bytes.clear();
        let mut sizes = Vec::with_capacity(sections.len());
        for (index, &section) in sections.iter().enumerate() {
            signer.prefetch(&sections[index..]);
            let start = draft.bytes.len();
            draft.next = Edge { source: first + index as u32, ..Edge::default() };
            with_target!(program.resolved.target.machine, T => signer.sign::<T>(program.view(section), draft))?;
            // The table holds no key of 4 GiB. Such a section gets a signature that no other has.
            if u32::try_from(draft.bytes.len() - start).is_err() {
                draft.bytes.splice(start.., section.0.to_le_bytes());
            }
            sizes.push(draft.bytes.len() - start);
        }
        let (mut bytes, mut index) = (cx.arena().copy(&draft.bytes), 0);
        table.intern_all(sizes.into_iter().map(|size| &*cut(&mut bytes, size)), |_, id| {
            table.claim(id, first + index as u32);
            ids[index] = id;
            index += 1;
        });
        Ok(std::mem::take(&mut draft.edges))
    }))?;
    classes
        .iter_mut()
        .for_each(|class| *class = table.claimant(*class).expect("every signature was claimed"));
    Ok((classes, edges))
}

impl<'r, 'a> Signer<'r, 'a> {
    fn new(
        cx: &Cx<'_, 'a>,
        program: Program<'r, 'a>,
        unwind: &'r Unwind<'a>,
        constants: &'r Merged<'a>,
        candidates: &[SectionId],
    ) -> Self {
        let standings = context::table(cx, program.resolved.section_count);
        for (number, section) in (0..).zip(candidates) {
            standings[section.index()] = Standing::Candidate(number);
        }
        for (section, number) in constants.sections() {
            standings[section.index()] = Standing::Merged(number);
        }
        let values: &[AtomicU64] = context::table(cx, program.resolved.names.id_bound());
        cx.for_each("index values", program.symbols.globals.chunks(8), |chunks| {
            for global in chunks.iter().copied().flatten() {
                values[global.name.index()].store(global.symbol.st_value, Relaxed);
            }
        });
        let fdes = cx.for_each("find unwind records", unwind.tables.chunks(TABLES_PER_CHUNK), |tables| {
            let of_candidates = |table: &FrameTable<'a>| {
                let is_wanted =
                    |fde: &&Fde| matches!(standings[fde.function.index()], Standing::Candidate(_));
                let mut fdes: Vec<&Fde> = table.fdes.iter().filter(is_wanted).collect();
                fdes.sort_by_key(|fde| fde.function);
                fdes
            };
            tables.iter().map(of_candidates).collect::<Vec<_>>()
        });
        let fdes = fdes.into_iter().flatten().collect();
        Self { program, tables: &unwind.tables, fdes, constants, standings, values }
    }

    #[inline]
    fn prefetch(&self, upcoming: &[SectionId]) {
        self.program
            .sections
            .prefetch_contents(self.program.resolved, |distance| upcoming.get(distance).copied());
    }

    /// Every part is preceded by its length, so that different sections cannot spell the same string.
    fn sign<T: Target>(&self, view: View<'_, 'a>, draft: &mut Draft) -> Result<()> {
        let (header, object, destination) = (view.header(), view.object, view.section.destination);
        let malformed = |cause| object.file.malformed(cause);
        let flags = header.sh_flags & !u64::from(elf::SHF_GROUP | elf::SHF_GNU_RETAIN | elf::SHF_LINK_ORDER);
        draft.put([header.sh_size, flags, pair(header.sh_type, destination.output().0)]);
        draft.put_bytes(view.contents()?);
        self.put_relocations::<T>(object, view.relocations()?, 0, draft).map_err(malformed)?;

        // The same instructions can catch different exceptions, or restore different registers.
        for index in self.program.sections.unwind_indexes_of(view.id).map(|index| self.program.view(index)) {
            draft.put_bytes(index.contents()?);
            self.put_relocations::<T>(object, index.relocations()?, 0, draft).map_err(malformed)?;
        }
        let first = self.tables.partition_point(|table| table.object < object.id);
        let tables = self.tables[first..].iter().take_while(|table| table.object == object.id);
        for (table, fdes) in tables.zip(&self.fdes[first..]) {
            let fdes = &fdes[fdes.partition_point(|fde| fde.function < view.id)..];
            for fde in fdes.iter().take_while(|fde| fde.function == view.id) {
                draft.put([fde.start.into()]);
                // An FDE's first relocation only says which function it describes.
                self.put_record::<T>(object, table, &fde.record, 1, draft).map_err(malformed)?;
                self.put_record::<T>(object, table, &table.cies[fde.cie as usize], 0, draft)
                    .map_err(malformed)?;
            }
        }
        Ok(())
    }

    fn put_record<T: Target>(
        &self,
        object: &Object,
        table: &FrameTable,
        record: &Record,
        first_relocation: usize,
        draft: &mut Draft,
    ) -> Parsed<()> {
        // Records are padded with zeros, which as instructions do nothing.
        let bytes = &table.bytes(record)[RECORD_HEADER_SIZE..];
        draft.put_bytes(&bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]);
        let relocations = &table.relocations(record)[first_relocation..];
        self.put_relocations::<T>(object, relocations, record.offset.into(), draft)
    }

    #[inline]
    fn put_relocations<T: Target>(
        &self,
        object: &Object,
        relocations: Table<Rela>,
        base: u64,
        draft: &mut Draft,
    ) -> Parsed<()> {
        draft.put([relocations.len() as u64]);
        for entry in relocations.iter().map(|entry| entry.get()) {
            let (tag, mut number, value) = self.target::<T>(object, &entry)?;
            if let Tag::Candidate = tag {
                draft.edges.push(Edge { target: std::mem::take(&mut number), ..draft.next });
                draft.next.position += 1;
            }
            let addend = if let Tag::PieceBySection = tag { 0 } else { entry.r_addend as u64 };
            let kinds = pair(entry.kind(), number);
            draft.put([entry.r_offset.wrapping_sub(base), kinds, value, addend]);
            draft.bytes.push(tag as u8);
        }
        Ok(())
    }

    /// What a relocation refers to: a kind of thing, which one, and where in it.
    #[inline]
    fn target<T: Target>(&self, object: &Object, entry: &Rela) -> Parsed<(Tag, u32, u64)> {
        let (number, Binding { node, traits }, value, is_section) = match object.referent(entry.symbol())? {
            Referent::Global(name) => {
                (name.0, self.program.symbols.binding(name), self.values[name.index()].load(Relaxed), false)
            }
            Referent::Local(id) => {
                let symbol = object.file.symbol(id.index)?;
                let binding = Binding::of_definition(object, self.program.sections, id.index, &symbol)?;
                let number = if id.index == 0 { u32::MAX } else { object.local_number(id.index) as u32 };
                (number, binding, symbol.st_value, elf::st_type(symbol.st_info) == elf::STT_SECTION)
            }
        };
        // The loader may send two names to different places, however alike our own definitions are.
        let is_only_a_place = !traits.intersects(Traits::UNUSUAL | Traits::PROVIDED)
            && T::howto(entry.kind()).is_some_and(|howto| !depends_on_symbol(howto));
        let place = self.standings.get(node as usize).filter(|_| is_only_a_place).and_then(|standing| {
            Some(match *standing {
                Standing::Unique => (Tag::Section, node, value),
                Standing::Candidate(candidate) => (Tag::Candidate, candidate, value),
                Standing::Merged(section) => {
                    let (tag, addend) =
                        if is_section { (Tag::PieceBySection, entry.r_addend) } else { (Tag::Piece, 0) };
                    let (pool, offset) = self.constants.locate(section, value.wrapping_add_signed(addend))?;
                    (tag, pool as u32, offset)
                }
            })
        });
        Ok(place.unwrap_or((Tag::Symbol, number, 0)))
    }
}

/// Whether two symbols at one place can give different results. Each has a slot of its own, and an outliner may leave
/// the page of a slot in one section and the offset in another.
#[inline]
fn depends_on_symbol(Howto { formula, base, .. }: Howto) -> bool {
    formula == Formula::Size || (formula == Formula::Slot && matches!(base, Base::Page | Base::OwnPage))
}

impl Draft {
    #[inline]
    fn put<const N: usize>(&mut self, words: [u64; N]) {
        self.bytes.extend_from_slice(bytemuck::cast_slice(&words));
    }

    #[inline]
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.put([bytes.len() as u64]);
        self.bytes.extend_from_slice(bytes);
    }
}

#[inline]
fn pair(high: u32, low: u32) -> u64 {
    (u64::from(high) << 32) | u64::from(low)
}
