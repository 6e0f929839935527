//! Cuts huge input sections near each multiple of the chunk size, so that the workers can share them.

use super::plan::{CHUNK_SIZE, cost};
use crate::classify::Flags;
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::{self, Rela, Table};
use crate::gather::Member;
use crate::ids::{Map, SectionId};
use crate::layout::Output;
use crate::locate::Image;

const CUTS_PER_CHUNK: usize = 8;
/// A rewritten instruction sequence reaches less far than this from its relocation.
const CODE_MARGIN: u64 = 32;

/// A part of a huge input section, with the relocations that fall in it.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub section: SectionId,
    pub start: u64,
    pub relocations: Table<'a, Rela>,
}

/// For each huge section, its slices and their sizes.
pub struct Slices<'a>(Map<SectionId, Vec<(Slice<'a>, u64)>>);

impl<'a> Slices<'a> {
    pub fn may_cut(output: &Output) -> bool {
        output.size > 2 * step(output)
    }

    /// Looking for the cuts faults in the pages of the relocation tables, so that is shared out too.
    pub fn cut<'o>(
        cx: &Cx,
        image: &Image<'_, 'a>,
        outputs: impl IntoIterator<Item = &'o Output<'o>>,
    ) -> Result<Self> {
        let (mut huge, mut targets) = (Vec::new(), Vec::new());
        for output in outputs {
            let step = step(output);
            for (_, _, members) in output.runs() {
                if let [member @ Member { size, section, .. }] = members
                    && *size > 2 * step
                    && image.edited.of(*section).is_empty()
                    && let view = image.sections.view(&image.resolved, *section)
                    && !view.section.flags.contains(Flags::REVERSED)
                {
                    let (relocations, is_code) = (view.relocations()?, output.has_flag(elf::SHF_EXECINSTR));
                    targets.extend((1..size / step).map(|number| (relocations, number * step, is_code)));
                    huge.push((member, relocations, size / step - 1));
                }
            }
        }
        let cuts = cx.for_each("slice", targets.chunks(CUTS_PER_CHUNK), |targets| {
            let cuts =
                targets.iter().map(|&(relocations, target, is_code)| cut_near(relocations, target, is_code));
            cuts.collect::<Vec<_>>()
        });
        let mut cuts = cuts.into_iter().flatten();
        let sections = huge.into_iter().map(|(&Member { section, size, .. }, relocations, cut_count)| {
            let inner = cuts.by_ref().take(cut_count as usize).flatten();
            let (mut slices, mut start, mut first) = (Vec::new(), 0, 0);
            for (end, count) in inner.filter(|&(end, _)| end < size).chain([(size, relocations.len())]) {
                if end > start && count >= first {
                    slices.push((
                        Slice { section, start, relocations: &relocations[first..count] },
                        end - start,
                    ));
                    (start, first) = (end, count);
                }
            }
            (section, slices)
        });
        Ok(Self(sections.collect()))
    }

    #[inline]
    pub fn of(&self, member: &Member) -> Option<&Vec<(Slice<'a>, u64)>> {
        self.0.get(&member.section)
    }
}

/// How far apart the cuts are.
fn step(output: &Output) -> u64 {
    CHUNK_SIZE / cost(output)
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
