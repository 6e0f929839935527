//! The bytes that a script puts between input sections.

use crate::gather::Member;
use crate::layout::Filler;
use crate::target::Description;

/// A pattern starts anew in each gap.
pub fn fill(target: &Description, filler: Filler, bytes: &mut [u8]) {
    match filler {
        Filler::Repeat(&[byte]) => bytes.fill(byte),
        Filler::Repeat(pattern) => {
            bytes.chunks_mut(pattern.len()).for_each(|chunk| chunk.copy_from_slice(&pattern[..chunk.len()]))
        }
        Filler::Nops => {
            for chunk in bytes.chunks_mut(period(target, filler)) {
                match target.nops.iter().find(|nop| nop.len() == chunk.len()) {
                    Some(nop) => chunk.copy_from_slice(nop),
                    None => chunk.fill(0),
                }
            }
        }
    }
}

/// The size after which a filler repeats itself.
pub fn period(target: &Description, filler: Filler) -> usize {
    match filler {
        Filler::Repeat(pattern) => pattern.len(),
        Filler::Nops => target.nops.last().map_or(1, |longest| longest.len()),
    }
}

/// Fills the gaps between the members of a run that starts at `address`.
pub fn fill_gaps(target: &Description, filler: Filler, members: &[Member], address: u64, bytes: &mut [u8]) {
    let mut end = 0;
    for member in members {
        let start = (member.start(address + end as u64) - address) as usize;
        fill(target, filler, &mut bytes[end..start]);
        end = start + member.size as usize;
    }
}
