//! Cuts the file into chunks. The cuts depend only on the layout, so the build id does too.

use super::headers;
use super::slices::{Slice, Slices};
use crate::context::Cx;
use crate::diagnostic::{Result, text};
use crate::elf;
use crate::gather::Member;
use crate::layout::{Filler, Output, Source};
use crate::lists;
use crate::locate::Image;
use crate::synthetic::{ENTRIES_PER_PIECE, WritePiece, groups};

pub const CHUNK_SIZE: u64 = 256 << 10;
/// Only a table or a section that cannot be cut makes a larger one.
pub const LARGEST_USUAL_CHUNK: usize = 3 * CHUNK_SIZE as usize;
/// A byte of a table of records takes about this many times as long as a byte of an input section.
const TABLE_COST: u64 = 4;
const OUTPUTS_PER_CHUNK: usize = 2048;
/// A larger gap is left as a hole in the file.
const LARGEST_FILLED_GAP: u64 = 64 << 10;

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

pub fn plan<'a>(cx: &Cx, image: &Image<'_, 'a>, may_slice: bool) -> Result<Vec<Chunk<'a>>> {
    let layout = &image.layout;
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
    let listed = cx.for_each("list sections", layout.outputs.chunks(ENTRIES_PER_PIECE), |outputs| {
        let written: Vec<&Output> = outputs.iter().filter(is_written).collect();
        let large: Vec<&Output> =
            written.iter().copied().filter(|output| may_slice && Slices::may_cut(output)).collect();
        (written, large)
    });
    let (outputs, large): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
    let mut outputs = lists::flatten(cx, outputs);
    // A script can put the file in another order than the headers, and so can compression in a partial link.
    outputs.sort_by_key(|output| output.offset);
    let slices = Slices::cut(cx, image, large.into_iter().flatten())?;

    let blocks = cx.for_each("plan", outputs.chunks(OUTPUTS_PER_CHUNK).enumerate(), |(number, outputs)| {
        let mut chunks = vec![Chunk::at(if number == 0 { 0 } else { outputs[0].offset })];
        if number == 0 && !layout.is_flat() {
            let size = layout.headers_size(layout.segments.len());
            add(&mut chunks, table(0, size, headers::write_file_headers as WritePiece, 0));
        }
        outputs.iter().for_each(|output| add_section(image, output, &slices, &mut chunks));
        chunks
    });
    let mut chunks: Vec<_> = blocks.into_iter().flatten().filter(|chunk| !chunk.pieces.is_empty()).collect();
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
    let mut chunks = vec![Chunk { pieces: vec![nothing(output.offset)], ..Chunk::at(output.offset) }];
    let slices = Slices::cut(cx, image, may_slice.then_some(output))?;
    add_section(image, output, &slices, &mut chunks);
    add(&mut chunks, nothing(output.offset + output.size));
    let mut start = output.offset;
    for chunk in &mut chunks {
        let end = chunk.offset + chunk.size as u64;
        (chunk.offset, chunk.size, start) = (start, (end - start) as usize, end);
    }
    chunks.retain(|chunk| chunk.size > 0);
    Ok(chunks)
}

fn add_section<'a>(image: &Image, output: &Output<'a>, slices: &Slices<'a>, chunks: &mut Vec<Chunk<'a>>) {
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
            Source::Inputs(_) if let Some(group) = groups::input_of(output) => {
                add(chunks, piece(0, part.size, Work::Generated(groups::write, group.index())))
            }
            Source::Inputs([member]) if let Some(slices) = slices.of(member) => {
                for &(slice, size) in slices {
                    add_weighed(chunks, piece(slice.start, size, Work::Slice(slice)), cost(output));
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
            Source::Inputs(members) => {
                add_weighed(chunks, piece(0, part.size, Work::Inputs(members)), cost(output))
            }
            Source::Generated(write, number) => {
                let cost = if output.attributes.entry_size > 1 { TABLE_COST } else { 1 };
                add_weighed(chunks, piece(0, part.size, Work::Generated(write, number)), cost);
            }
        }
    }
}

/// How long a byte of an output section's inputs takes, against a byte of code. Data is often a table of pointers.
pub fn cost(output: &Output) -> u64 {
    if output.has_flag(elf::SHF_WRITE) { TABLE_COST } else { 1 }
}

fn add_weighed<'a>(chunks: &mut Vec<Chunk<'a>>, piece: Piece<'a>, cost: u64) {
    let surcharge = (cost - 1) * piece.size;
    add(chunks, piece);
    chunks.last_mut().expect("the piece is in a chunk").surcharge += surcharge;
}

fn add<'a>(chunks: &mut Vec<Chunk<'a>>, piece: Piece<'a>) {
    let end = chunks.last().map_or(0, |chunk| chunk.offset + chunk.size as u64);
    let gap = piece.offset.checked_sub(end).expect("pieces come in the order of the file");
    let is_adjacent = gap <= LARGEST_FILLED_GAP;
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

impl Chunk<'_> {
    fn at(offset: u64) -> Self {
        Self { offset, size: 0, pieces: Vec::new(), surcharge: 0 }
    }

    pub fn has_slices(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece.work, Work::Slice(_)))
    }

    pub fn describe(&self) -> String {
        format!("{} {:#x}..{:#x}", text(self.pieces[0].name), self.offset, self.offset + self.size as u64)
    }
}
