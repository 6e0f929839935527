//! Cuts the file into chunks. The cuts depend only on the layout, so the build id does too.

use super::headers;
use crate::classify::Flags;
use crate::context::Cx;
use crate::diagnostic::{Result, text};
use crate::elf::{self, Rela, Table};
use crate::gather::Member;
use crate::ids::SectionId;
use crate::layout::{Filler, Output, Source};
use crate::locate::Image;
use crate::synthetic::WritePiece;

const CHUNK_SIZE: u64 = 256 << 10;
/// Only a table or a section that cannot be cut makes a larger one.
pub const LARGEST_USUAL_CHUNK: usize = 3 * CHUNK_SIZE as usize;
/// A byte of a table of records takes about this many times as long as a byte of an input section.
const TABLE_COST: u64 = 4;
const CUTS_PER_CHUNK: usize = 16;
/// A larger gap is left as a hole in the file.
const LARGEST_FILLED_GAP: u64 = 64 << 10;
/// A rewritten instruction sequence reaches less far than this from its relocation.
const CODE_MARGIN: u64 = 32;

pub struct Chunk<'a> {
    pub offset: u64,
    pub size: usize,
    pub pieces: Vec<Piece<'a>>,
    /// How many more bytes of plain sections would take as long to produce.
    surcharge: u64,
}

pub struct Piece<'a> {
    pub offset: u64,
    pub size: u64,
    pub address: u64,
    /// Whether the gaps before it and inside it hold no-ops, rather than zeros.
    pub has_nops: bool,
    pub is_code: bool,
    pub work: Work<'a>,
    name: &'a [u8],
}

pub enum Work<'a> {
    Inputs(&'a [Member]),
    /// With a script's filler between them.
    SpacedInputs(&'a [Member], Filler<'a>),
    Filler(Filler<'a>),
    Slice(Slice<'a>),
    Generated(WritePiece, usize),
}

/// A part of a huge input section, with the relocations that fall in it.
pub struct Slice<'a> {
    pub section: SectionId,
    pub start: u64,
    pub relocations: Table<'a, Rela>,
}

pub fn plan<'a>(cx: &Cx, image: &Image<'_, 'a>, may_slice: bool) -> Result<Vec<Chunk<'a>>> {
    let layout = &image.layout;
    let mut chunks = Vec::new();
    let table = |offset, size, write, number| Piece {
        offset,
        size,
        address: 0,
        has_nops: false,
        is_code: false,
        work: Work::Generated(write, number),
        name: b"headers",
    };
    let is_written =
        |output: &&Output| if layout.is_flat() { output.is_in_flat_image() } else { output.is_in_file() };
    let mut outputs: Vec<&Output> = layout.outputs.iter().filter(is_written).collect();
    outputs.sort_by_key(|output| output.offset);
    if !layout.is_flat() {
        let size = layout.headers_size(layout.segments.len());
        add(&mut chunks, table(0, size, headers::write_file_headers as WritePiece, 0));
    }
    outputs.into_iter().try_for_each(|output| add_section(cx, image, output, may_slice, &mut chunks))?;
    let mut offset = layout.section_headers_offset;
    for (number, size) in headers::section_header_pieces(image).enumerate().filter(|_| !layout.is_flat()) {
        add(&mut chunks, table(offset, size, headers::write_section_headers, number));
        offset += size;
    }
    Ok(chunks)
}

/// Chunks that follow one another without a gap, from the start of one output section to its end.
pub fn plan_section<'a>(
    cx: &Cx,
    image: &Image<'_, 'a>,
    output: &Output<'a>,
    may_slice: bool,
) -> Result<Vec<Chunk<'a>>> {
    let nothing = |offset| Piece {
        offset,
        size: 0,
        address: 0,
        has_nops: false,
        is_code: false,
        work: Work::Inputs(&[]),
        name: output.name,
    };
    let mut chunks =
        vec![Chunk { offset: output.offset, size: 0, pieces: vec![nothing(output.offset)], surcharge: 0 }];
    add_section(cx, image, output, may_slice, &mut chunks)?;
    add(&mut chunks, nothing(output.offset + output.size));
    let mut start = output.offset;
    for chunk in &mut chunks {
        let end = chunk.offset + chunk.size as u64;
        (chunk.offset, chunk.size, start) = (start, (end - start) as usize, end);
    }
    chunks.retain(|chunk| chunk.size > 0);
    Ok(chunks)
}

fn add_section<'a>(
    cx: &Cx,
    image: &Image<'_, 'a>,
    output: &Output<'a>,
    may_slice: bool,
    chunks: &mut Vec<Chunk<'a>>,
) -> Result<()> {
    // Execution runs through the gaps in `.init` and `.fini`.
    let is_code = output.has_flag(elf::SHF_EXECINSTR);
    for part in output.parts.iter().filter(|part| part.size > 0) {
        let has_nops = is_code && part.filler.is_none();
        let piece = |start: u64, size, work| {
            let (offset, address) =
                (output.offset + part.offset + start, output.address + part.offset + start);
            Piece { offset, size, address, has_nops, is_code, work, name: output.name }
        };
        match part.source {
            Source::Inputs([member])
                if may_slice
                    && member.size > 2 * CHUNK_SIZE
                    && image.edited.of(member.section).is_empty()
                    && !image.sections.get(member.section).flags.contains(Flags::REVERSED) =>
            {
                for (slice, size) in slices(cx, image, member, is_code)? {
                    add(chunks, piece(slice.start, size, Work::Slice(slice)));
                }
            }
            Source::Inputs(members)
                if let Some(filler) = part.filler.filter(|&filler| filler != Filler::Repeat(&[0])) =>
            {
                add(chunks, piece(0, part.size, Work::SpacedInputs(members, filler)))
            }
            Source::Filler(filler) => {
                let step =
                    CHUNK_SIZE.next_multiple_of(super::filler::period(image.resolved.target, filler) as u64);
                for start in (0..part.size).step_by(step as usize) {
                    add(chunks, piece(start, step.min(part.size - start), Work::Filler(filler)));
                }
            }
            Source::Inputs(members) => add(chunks, piece(0, part.size, Work::Inputs(members))),
            Source::Generated(write, number) => {
                add(chunks, piece(0, part.size, Work::Generated(write, number)));
                if let Some(chunk) = chunks.last_mut().filter(|_| output.attributes.entry_size > 1) {
                    chunk.surcharge += (TABLE_COST - 1) * part.size;
                }
            }
        }
    }
    Ok(())
}

fn add<'a>(chunks: &mut Vec<Chunk<'a>>, piece: Piece<'a>) {
    let end = chunks.last().map_or(0, |chunk| chunk.offset + chunk.size as u64);
    let is_adjacent = piece.offset - end <= LARGEST_FILLED_GAP;
    let piece_end = piece.offset + piece.size;
    match chunks.last_mut() {
        Some(chunk)
            if is_adjacent
                && chunk.size as u64 + chunk.surcharge < CHUNK_SIZE
                && piece_end - chunk.offset <= 2 * CHUNK_SIZE =>
        {
            chunk.size = (piece_end - chunk.offset) as usize;
            chunk.pieces.push(piece);
        }
        _ => {
            let offset = if is_adjacent { end } else { piece.offset };
            chunks.push(Chunk {
                offset,
                size: (piece_end - offset) as usize,
                pieces: vec![piece],
                surcharge: 0,
            });
        }
    }
}

/// Cuts a huge section near each multiple of the chunk size. Looking for the cuts faults in the pages of the
/// relocation table, so that is shared out too.
fn slices<'a>(
    cx: &Cx,
    image: &Image<'_, 'a>,
    member: &Member,
    is_code: bool,
) -> Result<Vec<(Slice<'a>, u64)>> {
    let relocations = image.sections.view(&image.resolved, member.section).relocations()?;
    let targets: Vec<u64> = (1..member.size / CHUNK_SIZE).map(|number| number * CHUNK_SIZE).collect();
    let cuts = cx.for_each("slice", targets.chunks(CUTS_PER_CHUNK), |targets| {
        targets.iter().filter_map(|&target| cut_near(relocations, target, is_code)).collect::<Vec<_>>()
    });
    let (mut slices, mut start, mut first) = (Vec::new(), 0, 0);
    for (end, count) in cuts
        .into_iter()
        .flatten()
        .filter(|&(end, _)| end < member.size)
        .chain([(member.size, relocations.len())])
    {
        if end > start && count >= first {
            slices.push((
                Slice { section: member.section, start, relocations: &relocations[first..count] },
                end - start,
            ));
            (start, first) = (end, count);
        }
    }
    Ok(slices)
}

/// An offset across which lies no field and no instruction that may be rewritten, and the number of
/// relocations before it.
fn cut_near(relocations: Table<Rela>, target: u64, is_code: bool) -> Option<(u64, usize)> {
    let offset = |index: usize| relocations.get(index).map(|entry| entry.get().r_offset);
    let (before, after) = if is_code { (CODE_MARGIN, CODE_MARGIN) } else { (size_of::<u64>() as u64, 0) };
    for count in relocations.partition_point(|entry| entry.get().r_offset < target)..=relocations.len() {
        let clear =
            count.checked_sub(1).and_then(offset).map_or(0, |last| last.saturating_add(before)).max(target);
        match offset(count) {
            _ if clear >= target + CHUNK_SIZE => break,
            // In data, one field ends where the next begins at the latest.
            Some(next) if !is_code => return Some((clear.min(next), count)),
            Some(next) if next < clear + after => {}
            _ => return Some((clear, count)),
        }
    }
    None
}

impl Chunk<'_> {
    pub fn has_slices(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece.work, Work::Slice(_)))
    }

    pub fn describe(&self) -> String {
        format!("{} {:#x}..{:#x}", text(self.pieces[0].name), self.offset, self.offset + self.size as u64)
    }
}
