//! The index's hash table of names. A slot has two offsets into a pool: of the name, and of the list of its units.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{Mention, too_large};
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::storage::Interner;

/// gdb takes a table without slots for no index at all.
const MIN_SLOTS: usize = 64;

#[derive(bytemuck::Zeroable)]
struct Link {
    word: AtomicU32,
    next: AtomicU32,
}

/// The names that one chunk was the first to mention.
#[derive(Default)]
struct Part {
    /// The hash of each, and where its name and its list start in this part.
    symbols: Vec<(u32, usize, usize)>,
    /// Each list is a count and as many words.
    lists: Vec<u32>,
    names: Vec<u8>,
}

/// Returns the table, and the pieces of the pool.
pub fn build<'a>(cx: &Cx<'_, 'a>, mentions: &[&'a [Mention<'a>]]) -> Result<(&'a [u8], Vec<&'a [u8]>)> {
    let count: usize = mentions.iter().map(|mentions| mentions.len()).sum();
    u32::try_from(count + 1).map_err(|_| too_large())?;
    let firsts = mentions
        .iter()
        .scan(1, |next, mentions| Some(std::mem::replace(next, *next + mentions.len() as u32)));
    let chunks: Vec<(u32, &[Mention])> = firsts.zip(mentions.iter().copied()).collect();

    // Mentions are numbered from 1, and a name belongs to its first. Each later one joins a chain from there.
    let names = Interner::new(cx.arena(), count / 2);
    let ids = cx.for_each("intern names", &chunks, |&(first, mentions)| {
        let mut ids = Vec::with_capacity(mentions.len());
        names.intern_all(mentions.iter().map(|&(name, _)| name), |_, id| {
            names.claim(id, first + ids.len() as u32);
            ids.push(id);
        });
        ids
    });
    let links: &[Link] = cx.arena().zeroed(count + 1);
    let owned = cx.for_each("chain mentions", chunks.iter().zip(ids), |(&(first, mentions), ids)| {
        let mut owned = Vec::new();
        for ((number, &(name, word)), id) in (first..).zip(mentions).zip(ids) {
            let (link, owner) = (&links[number as usize], names.claimant(id).unwrap_or(number));
            link.word.store(word, Relaxed);
            match owner == number {
                true => owned.push((number, name)),
                false => link.next.store(links[owner as usize].next.swap(number, Relaxed), Relaxed),
            }
        }
        owned
    });
    let next = |link: &&Link| {
        Some(link.next.load(Relaxed) as usize).filter(|&next| next != 0).map(|next| &links[next])
    };

    let parts = cx.for_each_with("list units", owned, Part::default, |part, owned| {
        let mut words = Vec::new();
        for (number, name) in owned {
            words.clear();
            words.extend(
                std::iter::successors(Some(&links[number as usize]), next)
                    .map(|link| link.word.load(Relaxed)),
            );
            words.sort_unstable();
            words.dedup();
            part.symbols.push((hash(name), part.names.len(), size_of_val(&part.lists[..])));
            part.lists.push(words.len() as u32);
            part.lists.extend(&words);
            part.names.extend_from_slice(name);
            part.names.push(0);
        }
        let lists: &[u8] = bytemuck::cast_slice(cx.arena().copy(&part.lists));
        let kept = (std::mem::take(&mut part.symbols), lists, &*cx.arena().copy(&part.names));
        part.lists.clear();
        part.names.clear();
        kept
    });

    // The lists come first, so no name is at offset 0, and a slot of zeros is free.
    let pool: Vec<&[u8]> = parts.iter().map(|part| part.1).chain(parts.iter().map(|part| part.2)).collect();
    u32::try_from(pool.iter().map(|piece| piece.len()).sum::<usize>()).map_err(|_| too_large())?;
    let distinct: usize = parts.iter().map(|part| part.0.len()).sum();
    let slots: &mut [[u32; 2]] = cx.arena().zeroed((distinct * 4 / 3 + 1).next_power_of_two().max(MIN_SLOTS));
    let (mask, mut lists_start) = (slots.len() - 1, 0);
    let mut names_start: usize = parts.iter().map(|part| part.1.len()).sum();
    for (symbols, lists, names) in &parts {
        for &(hash, name, list) in symbols {
            let (mut index, step) = (hash as usize & mask, (hash.wrapping_mul(17) as usize & mask) | 1);
            while slots[index][0] != 0 {
                index = (index + step) & mask;
            }
            slots[index] = [(names_start + name) as u32, (lists_start + list) as u32];
        }
        (lists_start, names_start) = (lists_start + lists.len(), names_start + names.len());
    }
    Ok((bytemuck::cast_slice(slots), pool))
}

/// For each byte in lower case, gdb computes `hash * 67 + byte - 113`. This takes sixteen of those steps at once.
fn hash(name: &[u8]) -> u32 {
    const POWERS: [u32; 17] = {
        let (mut powers, mut index) = ([1u32; 17], 16);
        while index > 0 {
            index -= 1;
            powers[index] = powers[index + 1].wrapping_mul(67);
        }
        powers
    };
    let value = |byte: &u8| u32::from(byte.to_ascii_lowercase()).wrapping_sub(113);
    let (blocks, rest) = name.as_chunks::<16>();
    let hash = blocks.iter().fold(0u32, |hash, block| {
        let terms = block.iter().zip(&POWERS[1..]).map(|(byte, power)| value(byte).wrapping_mul(*power));
        terms.fold(hash.wrapping_mul(POWERS[0]), u32::wrapping_add)
    });
    rest.iter().fold(hash, |hash, byte| hash.wrapping_mul(67).wrapping_add(value(byte)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hash_is_that_of_one_byte_at_a_time() {
        let name = b"std::Vector<Long, Allocator<Long> >::push_back\xc3\xa9";
        let step =
            |hash: u32, byte: &u8| hash.wrapping_mul(67).wrapping_add(byte.to_ascii_lowercase().into());
        for length in 0..=name.len() {
            let expected = name[..length].iter().fold(0, |hash, byte| step(hash, byte).wrapping_sub(113));
            assert_eq!(super::hash(&name[..length]), expected);
        }
    }
}
