//! Plan unwind tables: `.eh_frame` and `.eh_frame_hdr`, the sorted index that an unwinder searches.
//!
//! The output has one copy of each distinct CIE, then the FDEs of the live functions, then a terminator.

use std::sync::Arc;

use super::{Contribution, entries_of};
use crate::batches::{Batches, Span, cut};
use crate::classify::{Sections, Standard};
use crate::context::{self, Cx};
use crate::diagnostic::{Problem, Result, all};
use crate::elf::{Cursor, RelocationInfo, SHF_WRITE};
use crate::ids::{Map, Referent, SectionId};
use crate::locate::Image;
use crate::mark::Live;
use crate::options::Options;
use crate::relocate;
use crate::resolve::Resolved;
use crate::target::with_target;
use crate::unwind::{Fde, FrameTable, Record, Unwind};

const FDES_PER_CHUNK: usize = 4096;
const TERMINATOR_SIZE: u64 = 4;
const INDEX_HEADER_SIZE: u64 = 12;
/// Version 1, then the encodings: a PC-relative pointer to `.eh_frame`, an unsigned count, and entries
/// relative to the start of the index. All are 32 bits.
const INDEX_FORMAT: [u8; 4] = [1, 0x1b, 0x03, 0x3b];

pub struct Frames<'a> {
    unwind: Arc<Unwind<'a>>,
    /// The CIEs that are written, each as a table and an index in it.
    cies: Vec<(usize, u32)>,
    cies_size: u64,
    /// Whether the loader writes to the section.
    is_relocated: bool,
    /// By table: where its CIEs start in `cie_offsets`.
    first_cies: Vec<usize>,
    cie_offsets: Vec<u32>,
    pieces: Vec<Piece>,
}

struct Piece {
    spans: Vec<Span>,
    /// From the start of the piece.
    span_offsets: Vec<u64>,
    offset: u64,
    size: u64,
    count: usize,
}

/// The CIEs that one piece's FDEs use, each as a table and an index in it.
#[derive(Default)]
struct UsedCies<'a> {
    /// In order of first use, with that use.
    distinct: Vec<(CieKey<'a>, (usize, u32))>,
    numbers: Map<CieKey<'a>, usize>,
    /// Which of the distinct ones each is.
    uses: Map<(usize, u32), usize>,
}

/// Two CIEs are the same if their bytes are, and they name the same personality routine.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CieKey<'a> {
    bytes: &'a [u8],
    /// The offset, type, symbol and addend of each relocation.
    references: Vec<(u64, u32, Option<Referent>, i64)>,
}

pub fn plan_unwind_tables<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    unwind: Arc<Unwind<'a>>,
    live: Arc<Live<'a>>,
) -> Result<Frames<'a>> {
    let batches = Batches::new(
        unwind.tables.iter().map(|table| (table.fdes.len(), table.fdes.len() + 8)),
        FDES_PER_CHUNK,
    );
    let measured = cx.for_each("measure", batches.iter(), |spans| {
        let mut piece =
            Piece { spans: spans.to_vec(), span_offsets: Vec::new(), offset: 0, size: 0, count: 0 };
        let mut cies = UsedCies::default();
        for span in spans {
            piece.span_offsets.push(piece.size);
            let (table, mut last_cie) = (&unwind.tables[span.list], None);
            for fde in live_fdes(table, span, &sections, &live) {
                (piece.size, piece.count) = (piece.size + u64::from(fde.record.size), piece.count + 1);
                if last_cie.replace(fde.cie) != Some(fde.cie) {
                    cies.add(&resolved, table, (span.list, fde.cie));
                }
            }
        }
        (piece, cies)
    });

    let first_cies = unwind
        .tables
        .iter()
        .scan(0, |next, table| Some(std::mem::replace(next, *next + table.cies.len())))
        .collect();
    let cie_offsets = vec![0; unwind.tables.iter().map(|table| table.cies.len()).sum()];
    let mut frames = Frames {
        unwind: unwind.clone(),
        cies: Vec::new(),
        cies_size: 0,
        is_relocated: !live.demands.frame_pointers.is_empty(),
        first_cies,
        cie_offsets,
        pieces: Vec::new(),
    };
    let mut known = Map::default();
    for (_, cies) in &measured {
        let offsets: Vec<u32> = (cies.distinct.iter())
            .map(|(key, first)| {
                *known.entry(key).or_insert_with(|| {
                    frames.cies.push(*first);
                    frames.cies_size += key.bytes.len() as u64;
                    (frames.cies_size - key.bytes.len() as u64) as u32
                })
            })
            .collect();
        for (&(table, cie), &distinct) in &cies.uses {
            frames.cie_offsets[frames.first_cies[table] + cie as usize] = offsets[distinct];
        }
    }
    let mut size = frames.cies_size;
    for (piece, _) in measured {
        frames.pieces.push(Piece { offset: size, ..piece });
        size += frames.pieces[frames.pieces.len() - 1].size;
    }
    i32::try_from(size).map_err(|_| Problem::Limit(".eh_frame exceeds 2 GiB".into()))?;
    Ok(frames)
}

impl<'a> UsedCies<'a> {
    fn add(&mut self, resolved: &Resolved, table: &FrameTable<'a>, cie: (usize, u32)) {
        self.uses.entry(cie).or_insert_with(|| {
            let record = &table.cies[cie.1 as usize];
            let references = table.relocations(record).iter().map(|entry| entry.get()).map(|entry| {
                let referent = resolved.object(table.object).referent(entry.symbol()).ok();
                (entry.r_offset - u64::from(record.offset), entry.kind(), referent, entry.r_addend)
            });
            let key = CieKey { bytes: table.bytes(record), references: references.collect() };
            *self.numbers.entry(key).or_insert_with_key(|key| {
                self.distinct.push((key.clone(), cie));
                self.distinct.len() - 1
            })
        });
    }
}

#[inline]
fn live_fdes<'a>(
    table: &FrameTable<'a>,
    span: &Span,
    sections: &Sections,
    live: &Live,
) -> impl Iterator<Item = &'a Fde> {
    table.fdes[span.items.clone()].iter().filter(|fde| live.has(fde.function, sections.get(fde.function)))
}

impl<'a> Frames<'a> {
    pub fn contribute(&self, options: &Options, out: &mut Vec<Contribution>) {
        if self.unwind.tables.is_empty() {
            return;
        }
        out.push(Contribution {
            flags: u32::from(self.is_relocated) * SHF_WRITE,
            ..Contribution::new(Standard::Frames, 8, [self.cies_size], write_cies)
        });
        out.push(Contribution::new(
            Standard::Frames,
            1,
            self.pieces.iter().map(|piece| piece.size),
            write_fdes,
        ));
        // In an object, it would cut off the records of the objects that are linked after it.
        if !options.is_partial() || self.unwind.tables.iter().any(|table| table.is_terminated) {
            out.push(Contribution::new(Standard::Frames, 1, [TERMINATOR_SIZE], |_, _, out| {
                out.put(0u32);
                Ok(())
            }));
        }
        if options.eh_frame_hdr {
            out.push(Contribution::new(Standard::FrameIndex, 4, [INDEX_HEADER_SIZE], write_index_header));
            out.push(
                Contribution::table::<[i32; 2]>(Standard::FrameIndex, self.count(), write_index)
                    .with_entry_size(0),
            );
        }
    }

    /// For each input `.eh_frame`, where its FDEs start in the output, or would if it had any.
    pub fn table_offsets(&self) -> impl Iterator<Item = (SectionId, u64)> {
        let end = self.pieces.last().map_or(self.cies_size, |piece| piece.offset + piece.size);
        let mut starts = (self.pieces.iter())
            .flat_map(|piece| {
                piece
                    .spans
                    .iter()
                    .zip(&piece.span_offsets)
                    .map(|(span, offset)| (span.list, piece.offset + offset))
            })
            .peekable();
        self.unwind.tables.iter().enumerate().map(move |(number, table)| {
            while starts.next_if(|(earlier, _)| *earlier < number).is_some() {}
            (table.section, starts.peek().map_or(end, |(_, offset)| *offset))
        })
    }

    /// One for the CIEs, and those of the FDEs.
    pub fn piece_count(&self) -> usize {
        1 + self.pieces.len()
    }

    /// The records in one piece, each with its table and its offset in the output.
    pub fn records<'r>(
        &'r self,
        piece: usize,
        sections: &'r Sections,
        live: &'r Live,
    ) -> impl Iterator<Item = (&'r FrameTable<'a>, &'a Record, u64)> {
        let tables = &self.unwind.tables;
        let (cies, spans, start) = match piece.checked_sub(1).map(|piece| &self.pieces[piece]) {
            None => (&self.cies[..], &[][..], 0),
            Some(piece) => (&[][..], &piece.spans[..], piece.offset),
        };
        let cies = cies.iter().map(|&(table, cie)| (&tables[table], &tables[table].cies[cie as usize]));
        let fdes = spans.iter().flat_map(move |span| {
            let table = &tables[span.list];
            live_fdes(table, span, sections, live).map(move |fde| (table, &fde.record))
        });
        cies.chain(fdes).scan(start, |next, (table, record)| {
            Some((table, record, std::mem::replace(next, *next + u64::from(record.size))))
        })
    }

    pub fn count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.count).sum()
    }
}

fn write_cies(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    let start = image.start_of(Standard::Frames);
    for (table, cie, offset) in image.frames.records(0, &image.sections, &image.live) {
        write_record(&relocate::Relocator::new(image, table.section), table, cie, start + offset, out)?;
    }
    Ok(())
}

fn write_fdes(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let (frames, start) = (&image.frames, image.start_of(Standard::Frames));
    let mut offset = frames.pieces[piece].offset;
    for span in &frames.pieces[piece].spans {
        let table = &frames.unwind.tables[span.list];
        let relocator = relocate::Relocator::new(image, table.section);
        for fde in live_fdes(table, span, &image.sections, &image.live) {
            let bytes = write_record(&relocator, table, &fde.record, start + offset, out)?;
            let cie = frames.cie_offsets[frames.first_cies[span.list] + fde.cie as usize];
            bytes[4..8].copy_from_slice(&(offset as u32 + 4 - cie).to_le_bytes());
            offset += bytes.len() as u64;
        }
    }
    Ok(())
}

#[inline]
fn write_record<'b>(
    relocator: &relocate::Relocator,
    table: &FrameTable,
    record: &Record,
    address: u64,
    out: &mut Cursor<'b>,
) -> Result<&'b mut [u8]> {
    let bytes = out.take(record.size as usize);
    bytes.copy_from_slice(table.bytes(record));
    let window = relocate::Window { bytes, input_offset: record.offset.into(), address };
    with_target!(relocator.machine(), T => relocator.apply::<T>(table.relocations(record), window))?;
    Ok(bytes)
}

/// The entries of `.eh_frame_hdr`: each function's address and its FDE's, counted from the start of the index.
pub fn sort_index<'a>(cx: &Cx<'_, 'a>, image: &Image<'_, 'a>) -> Result<&'a [[i32; 2]]> {
    if image.layout.index_of(Standard::FrameIndex).is_none() {
        return Ok(&[]);
    }
    let (frames, start, index) =
        (&image.frames, image.start_of(Standard::Frames), image.start_of(Standard::FrameIndex));
    let mut rest = context::table(cx, frames.count());
    let pieces = frames.pieces.iter().map(|piece| (piece, cut(&mut rest, piece.count)));
    let lists =
        all(cx.for_each("index unwind tables", pieces, |(piece, entries): (_, &'a mut [[i32; 2]])| {
            let mut address = start + piece.offset;
            let fdes = piece.spans.iter().flat_map(|span| {
                live_fdes(&frames.unwind.tables[span.list], span, &image.sections, &image.live)
            });
            for (fde, entry) in fdes.zip(&mut *entries) {
                *entry = [
                    distance(image.address_in(fde.function, fde.start.into()), index)?,
                    distance(address, index)?,
                ];
                address += u64::from(fde.record.size);
            }
            entries.sort();
            Ok(&*entries)
        }))?;

    // The lists' middle entries cut the addresses into ranges, each of which is merged on its own.
    let mut limits: Vec<i64> =
        lists.iter().filter_map(|list| list.get(list.len() / 2)).map(|entry| entry[0].into()).collect();
    limits.sort_unstable();
    let (mut lists, index) = (lists, context::table(cx, frames.count()));
    let mut rest = &mut *index;
    let ranges = limits.into_iter().skip(1).chain([i64::MAX]).map(|limit| {
        let is_below = |entry: &[i32; 2]| i64::from(entry[0]) < limit;
        let reached = lists.iter_mut().filter(|list| list.first().is_some_and(is_below));
        let parts: Vec<_> =
            reached.filter_map(|list| list.split_off(..list.partition_point(is_below))).collect();
        (cut(&mut rest, parts.iter().map(|part| part.len()).sum()), parts)
    });
    cx.for_each("sort unwind index", ranges, |(range, parts): (&mut [[i32; 2]], _)| {
        range.iter_mut().zip(parts.into_iter().flatten()).for_each(|(place, entry)| *place = *entry);
        range.sort();
    });
    Ok(index)
}

#[inline]
fn distance(address: u64, from: u64) -> Result<i32> {
    i32::try_from(address.wrapping_sub(from) as i64)
        .map_err(|_| Problem::Limit("a function is more than 2 GiB from .eh_frame_hdr".into()).into())
}

fn write_index_header(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    out.put_bytes(&INDEX_FORMAT);
    out.put(distance(image.start_of(Standard::Frames), image.start_of(Standard::FrameIndex) + 4)?);
    out.put(image.frame_index.len() as u32);
    Ok(())
}

fn write_index(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    out.put_bytes(bytemuck::cast_slice(&image.frame_index[entries_of(piece, image.frame_index.len())]));
    Ok(())
}
