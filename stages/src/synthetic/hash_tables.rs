//! `.gnu.hash` and `.hash`: how the loader finds a name in `.dynsym`.

use super::Contribution;
use super::dynamic_symbols::{DynamicSymbols, Entry};
use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::{self, Cursor, Format};
use crate::lists;
use crate::locate::Image;
use crate::options::HashStyle;

const SYMBOLS_PER_BUCKET: usize = 4;
const FILTER_BITS_PER_SYMBOL: usize = 12;
/// Chooses the hash bits for a symbol's second bit in the Bloom filter.
const FILTER_SHIFT: u32 = 26;

pub fn bucket_count(hashed: usize) -> u32 {
    (hashed / SYMBOLS_PER_BUCKET).max(1) as u32
}

fn filter_words(format: Format, hashed: usize) -> usize {
    (hashed * FILTER_BITS_PER_SYMBOL / (8 * format.word_size() as usize)).next_power_of_two()
}

/// `.gnu.hash` has no links: the symbols of a bucket have to be neighbours. Those that are not hashed
/// come first.
pub fn sort_by_bucket<'a>(cx: &Cx, lists: &[&'a [Entry<'a>]], hashed: usize) -> Vec<&'a Entry<'a>> {
    let buckets = bucket_count(hashed);
    lists::sorted(
        cx,
        lists,
        |entry| if entry.is_hashed { 1 + entry.hash % buckets } else { 0 },
        |entry| entry,
    )
}

pub fn contribute(format: Format, symbols: &DynamicSymbols, style: HashStyle, out: &mut Vec<Contribution>) {
    let (count, hashed) = (symbols.entries.len(), symbols.entries.len() - symbols.first_hashed);
    if style.has_gnu() {
        let size = 16
            + format.word_size() as usize * filter_words(format, hashed)
            + 4 * (bucket_count(hashed) as usize + hashed);
        // Only in ELF32 are the filter's words as wide as the others.
        let entry_size = if format.word_size() == 4 { 4 } else { 0 };
        let table = Contribution::new(Standard::GnuHash, format.word_size(), [size as u64], write_gnu);
        out.push(table.with_entry_size(entry_size).linked_to(Standard::DynamicSymbols, 0));
    }
    if style.has_sysv() {
        let table =
            Contribution::new(Standard::Hash, format.word_size(), [4 * (2 + 2 * count as u64)], write_sysv);
        out.push(table.with_entry_size(4).linked_to(Standard::DynamicSymbols, 0));
    }
}

fn write_gnu(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    let first_hashed = image.dynamic.symbols.first_hashed;
    let hashed = &image.dynamic.symbols.hashes[first_hashed..];
    let (format, bits) = (image.format(), 8 * image.format().word_size() as u32);
    let (bucket_count, words) = (bucket_count(hashed.len()), filter_words(format, hashed.len()));
    [bucket_count, first_hashed as u32, words as u32, FILTER_SHIFT]
        .into_iter()
        .for_each(|word| out.put(word));
    let filter = out.take(words * format.word_size() as usize);
    let buckets = out.take(4 * bucket_count as usize).as_chunks_mut::<4>().0;
    filter.fill(0);
    buckets.fill([0; 4]);
    // Going backwards, a symbol ends its chain if it is the first to find its bucket empty.
    let chain = out.take(4 * hashed.len()).as_chunks_mut::<4>().0;
    for (index, (&hash, link)) in hashed.iter().zip(chain).enumerate().rev() {
        let word = (hash >> bits.ilog2()) as usize & (words - 1);
        for bit in [hash, hash >> FILTER_SHIFT].map(|hash| hash & (bits - 1)) {
            filter[(word * bits as usize + bit as usize) / 8] |= 1 << (bit % 8);
        }
        let bucket = &mut buckets[(hash % bucket_count) as usize];
        let later = std::mem::replace(bucket, ((first_hashed + index) as u32).to_le_bytes());
        *link = ((hash & !1) | u32::from(later == [0; 4])).to_le_bytes();
    }
    Ok(())
}

fn write_sysv(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    let entries = &image.dynamic.symbols.entries;
    let count = entries.len() as u32;
    let (mut buckets, mut chain) = (vec![0; entries.len()], vec![0; entries.len()]);
    for (index, entry) in (0..).zip(entries).skip(1) {
        chain[index as usize] =
            std::mem::replace(&mut buckets[(elf::sysv_hash(entry.name) % count) as usize], index);
    }
    [count, count].into_iter().chain(buckets).chain(chain).for_each(|word: u32| out.put(word));
    Ok(())
}
