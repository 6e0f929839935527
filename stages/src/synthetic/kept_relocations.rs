//! The inputs' relocations as part of the output, for `-r` and `--emit-relocs`.
//!
//! An output section with relocations is followed, among the headers, by a `.rela` section of its own. In the
//! file these lie back to back, so layout sees one table, and each output section knows its range of it.

use std::ops::Range;

use super::{Contribution, ENTRIES_PER_PIECE};
use crate::batches::Batches;
use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf::{Cursor, Rela, Table};
use crate::gather::Member;
use crate::layout::{Contents, Output, Source};
use crate::locate::Image;
use crate::target::{Target, with_target};
use crate::write::pass_on::Rewriter;

const SECTIONS_PER_CHUNK: usize = 2048;

#[derive(Default)]
pub struct KeptRelocations<'a> {
    pieces: Vec<Piece<'a>>,
}

/// What one piece of the table is made from.
#[derive(Clone)]
enum Piece<'a> {
    Sections(&'a [Member]),
    /// Some of the relocations of a section that has many.
    Slice(&'a Member, Range<usize>),
    /// A piece of `.eh_frame`.
    Frames(usize),
}

impl<'a> KeptRelocations<'a> {
    /// Gives each of the ordered `outputs` its range of the table. `frames` is the one that has `.eh_frame`.
    pub fn plan(
        cx: &Cx<'_, 'a>,
        contents: &Contents<'a>,
        outputs: &mut [Output<'a>],
        frames: Option<usize>,
    ) -> Result<(Self, Contribution)> {
        let mut sources = Vec::new();
        for (index, output) in outputs.iter().enumerate() {
            sources.extend(output.parts.iter().filter_map(|part| match part.source {
                Source::Inputs(members) => Some((index, Piece::Sections(members))),
                _ => None,
            }));
            if frames == Some(index) {
                sources.extend((0..contents.frames.piece_count()).map(|piece| (index, Piece::Frames(piece))));
            }
        }
        let cost = |(_, piece): &(usize, Piece)| match piece {
            Piece::Sections(members) => members.len(),
            _ => SECTIONS_PER_CHUNK,
        };
        let batches = Batches::whole(sources.iter().map(cost), SECTIONS_PER_CHUNK);
        let counted = cx.for_each("count relocations", batches.iter(), |spans| {
            let mut counted = Vec::with_capacity(spans.len());
            for (output, piece) in spans.iter().map(|span| &sources[span.list]) {
                piece.measure(contents, |piece, count| counted.push((*output, piece, count)))?;
            }
            Ok(counted)
        });

        let entry_size = contents.resolved.target.format.size::<Rela>();
        let (mut pieces, mut sizes, mut end) = (Vec::new(), Vec::new(), 0);
        for (output, piece, count) in all(counted)?.into_iter().flatten() {
            let (range, size) = (&mut outputs[output].relocations, count as u64 * entry_size);
            *range = if range.is_empty() { end } else { range.start }..end + size;
            end += size;
            pieces.push(piece);
            sizes.push(size);
        }
        let alignment = contents.resolved.target.format.word_size();
        Ok((Self { pieces }, Contribution::new(Standard::KeptRelocations, alignment, sizes, write)))
    }
}

impl<'a> Piece<'a> {
    /// Reports the piece, or its parts if it is large, with the number of relocations. An empty one is left out.
    fn measure(&self, contents: &Contents<'a>, mut found: impl FnMut(Self, usize)) -> Result<()> {
        let count_of = |member: &Member| -> Result<usize> {
            Ok(contents.sections.view(&contents.resolved, member.section).relocations()?.len())
        };
        let count = match self {
            Self::Sections(members) => members.iter().map(count_of).sum::<Result<_>>()?,
            Self::Slice(_, range) => range.len(),
            Self::Frames(piece) => {
                let records = contents.frames.records(*piece, &contents.sections, &contents.live);
                records.map(|(table, record, _)| table.relocations(record).len()).sum()
            }
        };
        match self {
            Self::Sections([member]) => (0..count).step_by(ENTRIES_PER_PIECE).for_each(|start| {
                let range = start..count.min(start + ENTRIES_PER_PIECE);
                found(Self::Slice(member, range.clone()), range.len());
            }),
            _ if count > 0 => found(self.clone(), count),
            _ => {}
        }
        Ok(())
    }
}

fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    with_target!(image.resolved.target.machine, T => write_for::<T>(image, piece, out))
}

fn write_for<T: Target>(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let mut write_section = |member: &Member, choose: &dyn Fn(Table<Rela>) -> Table<Rela>| {
        let view = image.sections.view(&image.resolved, member.section);
        let start = image.location(image.layout.placements.of_plain(member.section));
        Rewriter::new(image, view).write::<T>(choose(view.relocations()?), image.value_in_file(start), out)
    };
    match &image.layout.tables.kept_relocations.pieces[piece] {
        Piece::Sections(members) => members.iter().try_for_each(|member| write_section(member, &|all| all)),
        Piece::Slice(member, range) => write_section(member, &|all| &all[range.clone()]),
        Piece::Frames(piece) => {
            let start = image.value_in_file(image.frames_start());
            image.frames.records(*piece, &image.sections, &image.live).try_for_each(
                |(table, record, offset)| {
                    let rewriter = Rewriter::new(image, image.sections.view(&image.resolved, table.section));
                    let origin = (start + offset).wrapping_sub(record.offset.into());
                    rewriter.write::<T>(table.relocations(record), origin, out)
                },
            )
        }
    }
}
