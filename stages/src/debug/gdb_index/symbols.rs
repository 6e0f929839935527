//! The index's hash table of names. A slot has two offsets into a pool: of the name, and of the list of its units.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{Mention, too_large};
use crate::context::{Cx, table};
use crate::diagnostic::Result;
use crate::storage::{Interner, prefetch_element};

const MENTIONS_PER_CHUNK: usize = 2048;
/// gdb takes a table without slots for no index at all.
const MIN_SLOTS: usize = 64;

#[derive(bytemuck::Zeroable)]
struct Link {
    word: AtomicU32,
    next: AtomicU32,
}

/// What the table's offsets count from: first the lists, each a count and as many words, and then the names.
pub struct Pool<'a> {
    pub lists: Vec<&'a [u8]>,
    pub names: Vec<&'a [&'a [u8]]>,
}

/// The names that one chunk was the first to mention.
struct Part<'a> {
    names: &'a [&'a [u8]],
    names_size: usize,
    lists: &'a [u32],
    hashes: Vec<u32>,
}

pub fn build<'a>(cx: &Cx<'_, 'a>, mentions: &[&'a [Mention<'a>]]) -> Result<(&'a [u8], Pool<'a>)> {
    let count: usize = mentions.iter().map(|mentions| mentions.len()).sum();
    u32::try_from(count + 1).map_err(|_| too_large())?;
    let mut next = 1;
    let chunks = mentions.iter().flat_map(|mentions| mentions.chunks(MENTIONS_PER_CHUNK));
    let chunks: Vec<(u32, &[Mention])> = chunks
        .map(|mentions| {
            next += mentions.len() as u32;
            (next - mentions.len() as u32, mentions)
        })
        .collect();

    // Mentions are numbered from 1, and a name belongs to its first. Each later one joins a chain from there.
    let names = Interner::new(cx.arena(), count - count / 4);
    let ids = cx.for_each("intern names", &chunks, |&(first, mentions)| {
        let mut ids = Vec::with_capacity(mentions.len());
        names.intern_all(mentions.iter().map(|&(name, _)| name), |_, id| {
            names.claim(id, first + ids.len() as u32);
            ids.push(id);
        });
        ids
    });
    let links: &[Link] = table(cx, count + 1);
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

    let parts = cx.for_each("list units", owned, |owned| {
        let (mut lists, mut words) = (Vec::new(), Vec::new());
        for &(number, _) in &owned {
            words.clear();
            words.extend(
                std::iter::successors(Some(&links[number as usize]), next)
                    .map(|link| link.word.load(Relaxed)),
            );
            words.sort_unstable();
            words.dedup();
            lists.push(words.len() as u32);
            lists.extend(&words);
        }
        let names: Vec<&[u8]> = owned.into_iter().map(|(_, name)| name).collect();
        Part {
            names: cx.arena().copy(&names),
            names_size: names.iter().map(|name| name.len() + 1).sum(),
            lists: cx.arena().copy(&lists),
            hashes: names.into_iter().map(hash).collect(),
        }
    });
    let lists = parts.iter().map(|part| bytemuck::cast_slice(part.lists)).collect();
    Ok((fill_slots(cx, &parts)?, Pool { lists, names: parts.iter().map(|part| part.names).collect() }))
}

/// Where a name goes depends on those before it, so this is one task.
fn fill_slots<'a>(cx: &Cx<'_, 'a>, parts: &[Part]) -> Result<&'a [u8]> {
    let count: usize = parts.iter().map(|part| part.names.len()).sum();
    let slots: &mut [[u32; 2]] = table(cx, (count * 4 / 3 + 1).next_power_of_two().max(MIN_SLOTS));
    // No name is at offset 0, so a slot of zeros is free.
    let (mut list_offset, mut name_offset) =
        (0, parts.iter().map(|part| size_of_val(part.lists)).sum::<usize>());
    u32::try_from(name_offset + parts.iter().map(|part| part.names_size).sum::<usize>())
        .map_err(|_| too_large())?;
    let mask = slots.len() - 1;
    for &Part { names, mut lists, ref hashes, .. } in parts {
        for (number, (name, &hash)) in names.iter().zip(hashes).enumerate() {
            prefetch_element(slots, hashes.get(number + 8).map_or(0, |&later| later as usize & mask));
            let (mut index, step) = (hash as usize & mask, (hash.wrapping_mul(17) as usize & mask) | 1);
            while slots[index][0] != 0 {
                index = (index + step) & mask;
            }
            slots[index] = [name_offset as u32, list_offset as u32];
            let (list, rest) = lists.split_at(1 + lists[0] as usize);
            (lists, list_offset, name_offset) =
                (rest, list_offset + size_of_val(list), name_offset + name.len() + 1);
        }
    }
    Ok(bytemuck::cast_slice(slots))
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
