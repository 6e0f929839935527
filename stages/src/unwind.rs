//! Split unwind tables: cuts each `.eh_frame` into its records.
//!
//! An FDE describes one function, and a CIE holds what several FDEs share. The section as a whole refers to
//! every function of its object, so it must not keep them alive. It is the other way round: a live function
//! keeps its FDE, and through that its exception table and its personality routine.

use std::ops::Range;
use std::sync::Arc;

use sluice_graphs::AtomicBitSet;

use crate::batches::Batches;
use crate::classify::{Sections, View};
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf::object::Home;
use crate::elf::{self, Malformed, Parsed, Rela, RelocationInfo, Table};
use crate::ids::{ObjectId, SectionId};
use crate::lists;
use crate::resolve::Resolved;
use crate::storage::Arena;
use crate::target::{Formula, Target, with_target};

const BYTES_PER_CHUNK: usize = 128 << 10;
/// Where an FDE keeps the address of its function, after its length and its CIE's offset.
const FUNCTION_FIELD: u32 = 8;

pub struct Unwind<'a> {
    /// In input order.
    pub tables: Vec<FrameTable<'a>>,
    /// The sections that appear in some table's `handlers`.
    has_handlers: AtomicBitSet,
}

/// One input `.eh_frame`.
pub struct FrameTable<'a> {
    pub section: SectionId,
    pub object: ObjectId,
    pub data: &'a [u8],
    /// Sorted by offset.
    relocations: Table<'a, Rela>,
    pub cies: &'a [Record],
    pub fdes: &'a [Fde],
    /// Whether it has the record of no length that ends a table, as crtend's does.
    pub is_terminated: bool,
    /// Whether any FDE gives its function as an absolute address, which the loader may have to adjust.
    has_absolute_addresses: bool,
    /// Sorted by function: the FDEs that have an absolute address, or refer to anything else, even through their CIE.
    handlers: &'a [(SectionId, u32)],
}

#[derive(Clone, Copy)]
pub struct Record {
    pub offset: u32,
    pub size: u32,
    first_relocation: u32,
    end_relocation: u32,
}

#[derive(Clone, Copy)]
pub struct Fde {
    pub record: Record,
    /// An index into the table's CIEs.
    pub cie: u32,
    pub function: SectionId,
    /// The function's offset in its section.
    pub start: u32,
}

#[derive(Default)]
struct Scratch {
    cies: Vec<Record>,
    fdes: Vec<Fde>,
    handlers: Vec<(SectionId, u32)>,
    is_terminated: bool,
    has_absolute_addresses: bool,
}

pub fn split_unwind_tables<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
) -> Result<Unwind<'a>> {
    let view = |index: usize| sections.view(&resolved, sections.findings.unwind[index].0);
    let batches = Batches::whole(
        sections.findings.unwind.iter().map(|(_, size)| *size as usize + 512),
        BYTES_PER_CHUNK,
    );
    let has_handlers = AtomicBitSet::new(resolved.section_count);
    let tables = cx.for_each_with("split records", batches.iter(), Scratch::default, |scratch, spans| {
        cx.describe(|| view(spans[0].list).place(None));
        all(spans.iter().map(|span| {
            let table =
                with_target!(resolved.target.machine, T => split::<T>(cx.arena(), view(span.list), scratch))?;
            table.handlers.iter().for_each(|(function, _)| _ = has_handlers.insert(function.index()));
            Ok(table)
        }))
    });
    Ok(Unwind { tables: lists::flatten(cx, all(tables)?), has_handlers })
}

fn split<'a, T: Target>(
    arena: &'a Arena,
    view: View<'_, 'a>,
    scratch: &mut Scratch,
) -> Result<FrameTable<'a>> {
    let (data, mut relocations) = (view.contents()?, view.relocations()?);
    if !relocations.is_sorted_by_key(|relocation| relocation.get().r_offset) {
        let sorted = arena.copy(relocations);
        sorted.sort_by_key(|relocation| relocation.get().r_offset);
        relocations = sorted;
    }
    scratch.read::<T>(view, data, relocations).map_err(|cause| view.object.file.malformed(cause))?;
    scratch.handlers.sort_unstable();
    Ok(FrameTable {
        section: view.id,
        object: view.object.id,
        data,
        relocations,
        cies: arena.copy(&scratch.cies),
        fdes: arena.copy(&scratch.fdes),
        is_terminated: scratch.is_terminated,
        has_absolute_addresses: scratch.has_absolute_addresses,
        handlers: arena.copy(&scratch.handlers),
    })
}

impl Scratch {
    fn read<T: Target>(&mut self, view: View, data: &[u8], relocations: Table<Rela>) -> Parsed<()> {
        const CUT_SHORT: Malformed = Malformed("a record in .eh_frame is cut short");
        self.cies.clear();
        self.fdes.clear();
        self.handlers.clear();
        (self.is_terminated, self.has_absolute_addresses) = (false, false);
        if u32::try_from(data.len().max(relocations.len())).is_err() {
            return Err(Malformed(".eh_frame is larger than 4 GiB"));
        }
        let (mut offset, mut next_relocation) = (0, 0);
        while offset < data.len() as u64 {
            let length = u64::from(elf::read::<u32>(data, offset).ok_or(CUT_SHORT)?);
            let bytes = elf::slice(data, offset, 4 + length).ok_or(CUT_SHORT)?;
            let (start, first) = (offset as u32, next_relocation);
            offset += 4 + length;
            next_relocation +=
                relocations[first..].iter().take_while(|entry| entry.get().r_offset < offset).count();
            // A record of no length ends the table. The output gets one of its own.
            if length == 0 {
                self.is_terminated = true;
                continue;
            }
            let size = bytes.len() as u32;
            let record = Record {
                offset: start,
                size,
                first_relocation: first as u32,
                end_relocation: next_relocation as u32,
            };
            match elf::read::<u32>(bytes, 4).ok_or(CUT_SHORT)? {
                0 => self.cies.push(record),
                distance => {
                    let cie =
                        self.cies.binary_search_by_key(&(start + 4).wrapping_sub(distance), |cie| cie.offset);
                    let cie = cie.map_err(|_| Malformed("an FDE in .eh_frame has no CIE"))?;
                    self.add_fde::<T>(view, record, cie, bytes, &relocations[record.relocations()])?;
                }
            }
        }
        Ok(())
    }

    fn add_fde<T: Target>(
        &mut self,
        view: View,
        record: Record,
        cie: usize,
        bytes: &[u8],
        relocations: Table<Rela>,
    ) -> Parsed<()> {
        // `ld -r` leaves FDEs behind whose function it has discarded.
        let Some(first) = relocations.first().map(elf::Unaligned::get) else { return Ok(()) };
        if first.r_offset != u64::from(record.offset + FUNCTION_FIELD) {
            return Ok(());
        }
        let symbol = view.object.file.symbol(first.symbol())?;
        let Home::Section(section) = view.object.file.home(first.symbol(), &symbol)? else { return Ok(()) };

        // An FDE that covers no bytes can share its address with a real one, and hide it from the search.
        let howto = T::howto(first.kind())
            .filter(|howto| matches!(howto.formula, Formula::Absolute | Formula::Relative));
        let width =
            howto.ok_or(Malformed("an FDE in .eh_frame does not give its function's address"))?.field.size();
        let length_field = u64::from(FUNCTION_FIELD) + width;
        let is_relocated = relocations
            .get(1)
            .is_some_and(|next| next.get().r_offset == u64::from(record.offset) + length_field);
        if !is_relocated
            && elf::slice(bytes, length_field, width)
                .is_some_and(|length| length.iter().all(|&byte| byte == 0))
        {
            return Ok(());
        }

        let function = view.object.section(section);
        let start = u32::try_from(symbol.st_value.wrapping_add_signed(first.r_addend))
            .map_err(|_| Malformed("an FDE in .eh_frame starts outside its function's section"))?;
        let is_absolute = howto.is_some_and(|howto| howto.formula == Formula::Absolute);
        self.has_absolute_addresses |= is_absolute;
        if is_absolute || relocations.len() > 1 || !self.cies[cie].relocations().is_empty() {
            self.handlers.push((function, self.fdes.len() as u32));
        }
        self.fdes.push(Fde { record, cie: cie as u32, function, start });
        Ok(())
    }
}

impl Record {
    fn relocations(&self) -> Range<usize> {
        self.first_relocation as usize..self.end_relocation as usize
    }
}

impl<'a> FrameTable<'a> {
    #[inline]
    pub fn bytes(&self, record: &Record) -> &'a [u8] {
        &self.data[record.offset as usize..][..record.size as usize]
    }

    #[inline]
    pub fn relocations(&self, record: &Record) -> Table<'a, Rela> {
        &self.relocations[record.relocations()]
    }
}

impl<'a> Unwind<'a> {
    #[inline]
    pub fn has_handlers(&self, function: SectionId) -> bool {
        self.has_handlers.contains(function.index())
    }

    /// The relocations by which a section's unwind records refer to other things, with their `.eh_frame`.
    pub fn handlers(
        &self,
        object: ObjectId,
        function: SectionId,
    ) -> impl Iterator<Item = (SectionId, Table<'a, Rela>)> {
        let tables = &self.tables[self.tables.partition_point(|table| table.object < object)..];
        tables.iter().take_while(move |table| table.object == object).flat_map(move |table| {
            let handlers = &table.handlers[table.handlers.partition_point(|(other, _)| *other < function)..];
            handlers.iter().take_while(move |(other, _)| *other == function).flat_map(|&(_, index)| {
                let fde = &table.fdes[index as usize];
                let first = usize::from(!table.has_absolute_addresses);
                let lists = [
                    &table.relocations(&fde.record)[first..],
                    table.relocations(&table.cies[fde.cie as usize]),
                ];
                lists.map(|relocations| (table.section, relocations))
            })
        })
    }
}
