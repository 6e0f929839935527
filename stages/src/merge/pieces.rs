//! Where the pieces of a mergeable section start, as a bitmap.
//!
//! Each word carries the number of pieces before it, so an offset becomes a piece number with one population
//! count and no search.

use std::ops::Range;

use wide::u8x16;

use crate::classify::MergeKind;
use crate::storage::prefetch_element;

/// The piece starts among 64 bytes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, packed(4))]
pub struct Word {
    starts: u64,
    before: u32,
}

/// Fills in the words for `range` of a section, which starts at a multiple of 64. Returns the number of pieces.
pub fn find_starts(data: &[u8], range: Range<usize>, kind: MergeKind, words: &mut [Word]) -> usize {
    let unit = usize::from(kind.unit);
    if kind.is_strings && unit == 1 {
        // A string starts after each NUL.
        let mut carry = u64::from(range.start == 0 || data[range.start - 1] == 0);
        for (word, block) in words.iter_mut().zip(data[range].chunks(64)) {
            let zeros = zero_bytes(block);
            word.starts = ((zeros << 1) | carry) & (u64::MAX >> (64 - block.len()));
            carry = zeros >> 63;
        }
    } else {
        for offset in (range.start.next_multiple_of(unit)..range.end).step_by(unit) {
            if !kind.is_strings || offset == 0 || is_terminator(&data[offset - unit..offset]) {
                words[(offset - range.start) / 64].starts |= 1 << (offset % 64);
            }
        }
    }
    words.iter_mut().fold(0, |count, word| {
        word.before = count as u32;
        count + { word.starts }.count_ones() as usize
    })
}

#[inline]
fn zero_bytes(block: &[u8]) -> u64 {
    let of_whole = |block: &[u8; 64]| {
        let lanes = block
            .as_chunks::<16>()
            .0
            .iter()
            .map(|lane| u8x16::from_array(*lane).simd_eq(u8x16::ZERO).to_bitmask());
        lanes.rev().fold(0, |mask, lane| (mask << 16) | u64::from(lane))
    };
    block.first_chunk().map_or_else(
        || {
            let mut padded = [1; 64];
            padded[..block.len()].copy_from_slice(block);
            of_whole(&padded)
        },
        of_whole,
    )
}

fn is_terminator(character: &[u8]) -> bool {
    character.iter().all(|&byte| byte == 0)
}

/// The offsets of the piece starts, from the first word.
#[inline]
pub fn starts(words: &[Word]) -> impl Iterator<Item = usize> {
    let (mut next_word, mut bits) = (0, 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            bits = words.get(next_word)?.starts;
            next_word += 1;
        }
        let bit = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some((next_word - 1) * 64 + bit)
    })
}

/// The pieces that start in these words. `data` runs from the first word to the end of the section.
#[inline]
pub fn pieces<'a>(data: &'a [u8], words: &[Word], kind: MergeKind) -> impl Iterator<Item = &'a [u8]> {
    let unit = usize::from(kind.unit);
    let mut starts = starts(words);
    let mut next = starts.next();
    std::iter::from_fn(move || {
        let start = std::mem::replace(&mut next, starts.next())?;
        let end = next.unwrap_or_else(|| match kind.is_strings {
            true => data[start..]
                .chunks(unit)
                .position(is_terminator)
                .map_or(data.len(), |length| start + (length + 1) * unit),
            false => start + unit,
        });
        Some(&data[start..end])
    })
}

/// How many pieces start at or before `offset`.
#[inline]
pub fn count_through(words: &[Word], offset: usize) -> usize {
    let word = words[offset / 64];
    // Debug information uses most strings for the first time in the order that they are stored.
    prefetch_element(words, offset / 64 + 32);
    word.before as usize + (word.starts << (63 - offset % 64)).count_ones() as usize
}
