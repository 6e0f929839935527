//! Tail merging (`-O2`): a string that is the end of another one needs no bytes of its own.
//!
//! Read backwards, such a string is a prefix of the other. So once the strings are sorted by their reversed
//! bytes, one that is the tail of any is the tail of its successor.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::plan::in_parcels;
use super::{Batch, Pool};
use crate::batches::Batches;
use crate::context::{self, Cx};
use crate::storage::prefetch;

const STRINGS_PER_CHUNK: usize = 8 << 10;
const MAX_BUCKETS: usize = 256;
const SAMPLES_PER_BUCKET: usize = 16;
const KEY_SIZE: u32 = 8;

/// For the strings of one pool, by id: one more than the id of a string that ends with it, or 0.
pub struct Hosts<'a>(&'a [AtomicU32]);

#[derive(Clone, Copy)]
struct Entry {
    /// The last bytes of what is left of the string, the very last one highest.
    key: u64,
    left: u32,
    id: u32,
}

/// Finds the tails among the strings that a pool's batches own, and takes them out of those batches.
pub fn remove<'a>(cx: &Cx<'_, 'a>, pool: &Pool<'a>, batches: &mut [Batch<'a>]) -> Hosts<'a> {
    let hosts = Hosts(context::table(cx, pool.table.id_bound()));
    let limits = bucket_limits(pool, batches);
    let parcels = Batches::whole(batches.iter().map(|batch| batch.owned.len()), STRINGS_PER_CHUNK);
    let parts = cx.for_each("deal strings", parcels.iter(), |spans| {
        let mut buckets = vec![Vec::new(); limits.len() + 1];
        for ids in spans.iter().map(|span| batches[span.list].owned) {
            for (index, &id) in ids.iter().enumerate() {
                if let Some(&later) = ids.get(index + 12) {
                    prefetch(pool.table.key(later).as_ptr_range().end.wrapping_sub(1));
                }
                let entry = Entry::new(pool, id, 0);
                buckets[limits.partition_point(|&limit| limit <= entry.key)].push(entry);
            }
        }
        buckets
    });
    let ends = cx.for_each("sort strings", 0..=limits.len(), |bucket| {
        let mut entries = parts.iter().map(|buckets| &buckets[bucket][..]).collect::<Vec<_>>().concat();
        sort(pool, &mut entries);
        let (first, last) = (entries.first()?.id, entries.last()?.id);
        let adopt = |host, entry: &Entry| if hosts.offer(pool, entry.id, host) { host } else { entry.id };
        entries.iter().rev().skip(1).fold(last, adopt);
        Some((first, last))
    });
    let ends: Vec<_> = ends.into_iter().flatten().collect();
    ends.windows(2).for_each(|pair| _ = hosts.offer(pool, pair[0].1, pair[1].0));

    in_parcels(cx, "drop tails", batches.iter_mut().map(|batch| (batch.owned.len(), batch)), |batch| {
        let whole: Vec<u32> = batch.owned.iter().copied().filter(|&id| hosts.of(id).is_none()).collect();
        batch.size = whole.iter().map(|&id| pool.padded_size(id)).sum();
        batch.owned = cx.arena().copy(&whole);
    });
    hosts
}

/// Keys that cut the strings into buckets of about equal size.
fn bucket_limits(pool: &Pool, batches: &[Batch]) -> Vec<u64> {
    let count: usize = batches.iter().map(|batch| batch.owned.len()).sum();
    let step = STRINGS_PER_CHUNK.max(count / MAX_BUCKETS) / SAMPLES_PER_BUCKET;
    let ids = batches.iter().flat_map(|batch| batch.owned).step_by(step);
    let mut samples: Vec<u64> = ids.map(|&id| Entry::new(pool, id, 0).key).collect();
    samples.sort_unstable();
    samples.into_iter().step_by(SAMPLES_PER_BUCKET).skip(1).collect()
}

/// Sorts by eight bytes at a time, and goes on to the next eight only among strings that tie.
fn sort(pool: &Pool, entries: &mut [Entry]) {
    let rank = |entry: &Entry| (entry.key, entry.left.min(KEY_SIZE + 1));
    let mut unsorted = vec![(entries, KEY_SIZE)];
    while let Some((entries, compared)) = unsorted.pop() {
        entries.sort_unstable_by_key(rank);
        for tied in entries.chunk_by_mut(|a, b| rank(a) == rank(b)).filter(|tied| tied.len() > 1) {
            tied.iter_mut().for_each(|entry| *entry = Entry::new(pool, entry.id, compared));
            unsorted.push((tied, compared.saturating_add(KEY_SIZE)));
        }
    }
}

impl Entry {
    /// The string without its last `compared` bytes.
    #[inline]
    fn new(pool: &Pool, id: u32, compared: u32) -> Self {
        let string = pool.table.key(id);
        let left = &string[..string.len() - compared as usize];
        let key = match left.last_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => left.iter().fold(0, |key, &byte| (key >> 8) | (u64::from(byte) << 56)),
        };
        Self { key, left: left.len() as u32, id }
    }
}

impl Hosts<'_> {
    #[inline]
    fn of(&self, id: u32) -> Option<u32> {
        self.0[id as usize].load(Relaxed).checked_sub(1)
    }

    /// Returns whether one string is the tail of the other. It moves there only if it would stay aligned.
    #[inline]
    fn offer(&self, pool: &Pool, id: u32, host: u32) -> bool {
        let Some(head) = pool.table.key(host).strip_suffix(pool.table.key(id)) else { return false };
        if head.len().trailing_zeros() >= pool.kind.alignment_log2.into() {
            self.0[id as usize].store(host + 1, Relaxed);
        }
        true
    }

    /// Gives the tails their offsets, once the other strings have theirs.
    pub fn place(&self, cx: &Cx, pool: &Pool, offsets: &[AtomicU32]) {
        const IDS_PER_CHUNK: usize = 8 * STRINGS_PER_CHUNK;
        cx.for_each("place tails", (0..self.0.len()).step_by(IDS_PER_CHUNK), |first| {
            for id in first as u32..self.0.len().min(first + IDS_PER_CHUNK) as u32 {
                // Only a string shorter than a key has its host in another bucket, so this chain is short.
                if let Some(host) = std::iter::successors(self.of(id), |&host| self.of(host)).last() {
                    let head = pool.table.key(host).len() - pool.table.key(id).len();
                    offsets[id as usize].store(offsets[host as usize].load(Relaxed) + head as u32, Relaxed);
                }
            }
        });
    }
}
