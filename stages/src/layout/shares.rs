//! Cuts a pass over the runs of the output sections into chunks. A partial link has very many small ones.

use std::ops::Range;

use super::{Output, Source};
use crate::context::Cx;
use crate::gather::Member;
use crate::lists;
use crate::synthetic::ENTRIES_PER_PIECE;

/// Consecutive parts of consecutive output sections.
pub struct Share {
    output: usize,
    first_part: usize,
    part_count: usize,
}

impl Share {
    /// Shares of about so many input sections each, for a range of the outputs.
    pub fn cut(cx: &Cx, outputs: &[Output], range: Range<usize>, sections_each: usize) -> Vec<Self> {
        let blocks = lists::blocks(range, ENTRIES_PER_PIECE);
        let shares =
            cx.for_each("cut shares", blocks, |block| Self::cut_block(outputs, block, sections_each));
        shares.into_iter().flatten().collect()
    }

    fn cut_block(outputs: &[Output], range: Range<usize>, sections_each: usize) -> Vec<Self> {
        let (mut shares, mut filled) = (Vec::<Self>::new(), sections_each);
        for output in range {
            for (first_part, part) in outputs[output].parts.iter().enumerate() {
                if filled >= sections_each {
                    shares.push(Self { output, first_part, part_count: 0 });
                    filled = 0;
                }
                shares.last_mut().expect("one was just started").part_count += 1;
                filled += if let Source::Inputs(members) = part.source { members.len() } else { 0 };
            }
        }
        shares
    }

    /// Each run of inputs, with the index of its output section and its offset there.
    pub fn runs<'a>(&self, outputs: &[Output<'a>]) -> impl Iterator<Item = (usize, u64, &'a [Member])> {
        let parts = (self.output..outputs.len())
            .flat_map(|index| outputs[index].parts.iter().map(move |part| (index, part)));
        parts.skip(self.first_part).take(self.part_count).filter_map(|(index, part)| match part.source {
            Source::Inputs(members) => Some((index, part.offset, members)),
            _ => None,
        })
    }
}
