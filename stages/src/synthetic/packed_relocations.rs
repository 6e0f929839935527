//! `.relr.dyn`: the pointers that need the load address added, as addresses followed by bitmaps.
//!
//! The table's size depends on the distances between the pointers, and addresses depend on its size. Encoding
//! each output section on its own breaks the circle, because distances inside one are already final.

use super::{Contribution, entries_of};
use crate::classify::Standard;
use crate::elf;
use crate::elf::Format;
use crate::layout::Placement;
use crate::options::Options;

#[derive(Default)]
pub struct PackedRelocations(Vec<Word>);

#[derive(Clone, Copy)]
enum Word {
    Address(Placement),
    Bitmap(u64),
}

impl PackedRelocations {
    pub fn new(format: Format, mut pointers: Vec<Placement>) -> Self {
        let word = format.word_size();
        // Each bitmap spends its lowest bit on saying that it is one.
        let span = (8 * word - 1) * word;
        pointers.sort();
        pointers.dedup();
        let mut words = Vec::new();
        let mut rest = &pointers[..];
        while let Some((&first, later)) = rest.split_first() {
            words.push(Word::Address(first));
            rest = later;
            for base in (0..).map(|bitmap| first.offset() + word + bitmap * span) {
                let is_covered = |pointer: &&Placement| {
                    pointer.output() == first.output() && pointer.offset() - base < span
                };
                let (covered, later) = rest.split_at(rest.iter().take_while(is_covered).count());
                if covered.is_empty() {
                    break;
                }
                words.push(Word::Bitmap(
                    covered.iter().fold(1, |bits, pointer| bits | (2 << ((pointer.offset() - base) / word))),
                ));
                rest = later;
            }
        }
        Self(words)
    }

    /// Where offsets inside sections depend on addresses after all, a table that never shrinks has to settle.
    pub fn pad_to(&mut self, earlier: &Self) {
        self.0.resize(self.0.len().max(earlier.0.len()), Word::Bitmap(1));
    }

    pub fn contribution(&self, format: Format) -> Contribution {
        Contribution::records::<u64>(
            format,
            Standard::PackedRelocations,
            self.0.len(),
            |image, piece, out| {
                let words = &image.layout.packed.0;
                for word in &words[entries_of(piece, words.len())] {
                    image.format().put(
                        out,
                        match *word {
                            Word::Address(placement) => image.address(placement),
                            Word::Bitmap(bits) => bits,
                        },
                    );
                }
                Ok(())
            },
        )
    }
}

/// The dynamic tags for the table's address, its size, and the size of an entry.
pub fn tags(options: &Options) -> [u64; 3] {
    match options.dynamic.has_android_tags {
        true => [elf::DT_ANDROID_RELR, elf::DT_ANDROID_RELRSZ, elf::DT_ANDROID_RELRENT],
        false => [elf::DT_RELR, elf::DT_RELRSZ, elf::DT_RELRENT],
    }
}
