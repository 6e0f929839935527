//! The inputs' relocations as part of the output, for `-r` and `--emit-relocs`.
//!
//! An output section with relocations is followed, among the headers, by a `.rela` section of its own. In the
//! file these lie back to back, so layout sees one table, and each output section knows its range of it.

use std::ops::Range;

use super::{Contribution, ENTRIES_PER_PIECE};
use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf::{Cursor, Rela, Table};
use crate::gather::Member;
use crate::layout::{Contents, Output, Share};
use crate::locate::Image;
use crate::relocate::pass_on::Rewriter;
use crate::target::{Target, with_target};

const SECTIONS_PER_CHUNK: usize = 2048;

#[derive(Default)]
pub struct KeptRelocations<'a> {
    /// By piece of the table.
    pieces: Vec<Vec<Source<'a>>>,
}

/// Where some of the table's entries come from.
#[derive(Clone)]
enum Source<'a> {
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
        let (all_outputs, after_frames) = (&*outputs, frames.map_or(0, |index| index + 1));
        let runs =
            |range| Share::cut(cx, all_outputs, range, SECTIONS_PER_CHUNK).into_iter().map(Portion::Runs);
        let of_frames = frames.into_iter().flat_map(|output| {
            (0..contents.frames.piece_count()).map(move |piece| Portion::Frames { output, piece })
        });
        let portions = runs(0..after_frames).chain(of_frames).chain(runs(after_frames..outputs.len()));
        let counted = cx.for_each("count relocations", portions, |portion| {
            let mut counted = Counted::default();
            match portion {
                Portion::Frames { output, piece } => counted.add(contents, output, Source::Frames(piece))?,
                Portion::Runs(share) => (share.runs(all_outputs)).try_for_each(|(output, _, members)| {
                    counted.add(contents, output, Source::Sections(members))
                })?,
            }
            Ok(counted)
        });

        let entry_size = contents.resolved.target.format.size::<Rela>();
        let (mut pieces, mut sizes, mut end) = (Vec::new(), Vec::new(), 0);
        for counted in all(counted)? {
            for (output, count) in counted.by_output {
                let (range, size) = (&mut outputs[output].relocations, count as u64 * entry_size);
                *range = if range.is_empty() { end } else { range.start }..end + size;
                end += size;
            }
            for (sources, count) in counted.pieces {
                pieces.push(sources);
                sizes.push(count as u64 * entry_size);
            }
        }
        let alignment = contents.resolved.target.format.word_size();
        Ok((Self { pieces }, Contribution::new(Standard::KeptRelocations, alignment, sizes, write)))
    }
}

/// What one chunk counts.
enum Portion {
    Runs(Share),
    Frames { output: usize, piece: usize },
}

/// Two lists with numbers of relocations, in the order of the table.
#[derive(Default)]
struct Counted<'a> {
    by_output: Vec<(usize, usize)>,
    pieces: Vec<(Vec<Source<'a>>, usize)>,
}

impl<'a> Counted<'a> {
    fn add(&mut self, contents: &Contents<'a>, output: usize, source: Source<'a>) -> Result<()> {
        source.measure(contents, |source, count| {
            self.by_output.push((output, count));
            match self.pieces.last_mut() {
                Some((sources, total)) if *total + count <= ENTRIES_PER_PIECE => {
                    sources.push(source);
                    *total += count;
                }
                _ => self.pieces.push((vec![source], count)),
            }
        })
    }
}

impl<'a> Source<'a> {
    /// Reports the source, or its parts if it is large, with the number of relocations. An empty one is left out.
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
    let mut sources = image.layout.tables.kept_relocations.pieces[piece].iter();
    with_target!(image.resolved.target.machine, T => sources.try_for_each(|source| write_from::<T>(image, source, out)))
}

fn write_from<T: Target>(image: &Image, source: &Source, out: &mut Cursor) -> Result<()> {
    let mut write_section = |member: &Member, choose: &dyn Fn(Table<Rela>) -> Table<Rela>| {
        let view = image.sections.view(&image.resolved, member.section);
        let start = image.location(image.layout.placements.of_plain(member.section));
        Rewriter::new(image, view).write::<T>(choose(view.relocations()?), image.value_in_file(start), out)
    };
    match source {
        Source::Sections(members) => members.iter().try_for_each(|member| write_section(member, &|all| all)),
        Source::Slice(member, range) => write_section(member, &|all| &all[range.clone()]),
        Source::Frames(piece) => {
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
