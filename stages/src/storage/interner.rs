//! A lock-free table that gives each distinct byte string a small number.
//!
//! Keys are borrowed from the inputs. A slot holds 32 bits of the hash and the id, so a probe rarely looks
//! at a key that does not match. Slots are never emptied, so "this key's window is full of other keys" stays
//! true once it is true, and every thread agrees to look for that key in the next, larger level. That is how
//! the table outgrows a wrong estimate without being rebuilt.
//!
//! Ids depend on timing, and a few are skipped. Nothing that reaches the output may be ordered by id.
#![allow(unsafe_code)]

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use super::{Arena, prefetch};

/// How many keys are in flight at once, so that their cache misses overlap.
const BATCH: usize = 64;
/// How many slots of one level a key may occupy.
const WINDOW: usize = 128;
/// Many keys are repeats, so the entries get their memory in steps, each a step before it is needed.
const ENTRIES_PER_STEP: usize = 4096;
const LEVELS: usize = 28;
const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

pub struct Interner<'a> {
    arena: &'a Arena,
    slots: &'a [AtomicU64],
    entries: &'a [Entry],
    more_slots: [OnceLock<&'a [AtomicU64]>; LEVELS],
    more_entries: [OnceLock<&'a [Entry]>; LEVELS],
    next_id: Isolated,
}

/// Keeps the one word that every thread writes away from the words that every thread reads.
#[repr(align(128))]
struct Isolated(AtomicU32);

#[derive(Zeroable)]
struct Entry {
    start: AtomicPtr<u8>,
    length: AtomicU32,
    tag: AtomicU32,
}

impl<'a> Interner<'a> {
    pub fn new(arena: &'a Arena, expected_keys: usize) -> Self {
        Self::with_slots(arena, expected_keys, |count| arena.zeroed(count))
    }

    /// With room for so many more keys that are [added apart](Self::add_apart), and so need no slots.
    pub fn with_room_apart(arena: &'a Arena, expected_keys: usize, apart: usize) -> Self {
        Self::with_slots(arena, expected_keys + apart, |_| arena.zeroed(slot_count(expected_keys)))
    }

    /// Lets the caller allocate the slots, which it can do in parallel.
    pub fn with_slots(
        arena: &'a Arena,
        expected_keys: usize,
        zeroed: impl FnOnce(usize) -> &'a mut [AtomicU64],
    ) -> Self {
        let keys = expected_keys.max(64);
        let entries = arena.unbacked(keys);
        arena.back(&entries[..keys.min(ENTRIES_PER_STEP)]);
        Self {
            arena,
            slots: zeroed(slot_count(keys)),
            entries,
            more_slots: Default::default(),
            more_entries: Default::default(),
            next_id: Isolated(AtomicU32::new(0)),
        }
    }

    /// One more than the highest id.
    pub fn id_bound(&self) -> usize {
        self.next_id.0.load(Relaxed) as usize
    }

    pub fn intern(&self, key: &'a [u8]) -> u32 {
        self.insert(key, hash(key), &mut (0..0))
    }

    /// Gives a key an id of its own, by which alone it can be found. Ids are taken some at a time, so that threads do not
    /// share cache lines, and `spare_ids` keeps the rest for the next call.
    pub fn add_apart(&self, key: &'a [u8], spare_ids: &mut Range<u32>) -> u32 {
        if spare_ids.start == spare_ids.end {
            *spare_ids = self.reserve(BATCH as u32);
        }
        spare_ids.start += 1;
        self.set_key(spare_ids.start - 1, key);
        spare_ids.start - 1
    }

    /// Interns every key, which must be shorter than 4 GiB, and reports each with its id, in order.
    #[inline]
    pub fn intern_all(&self, mut keys: impl Iterator<Item = &'a [u8]>, mut found: impl FnMut(&'a [u8], u32)) {
        let mut batch: [(&[u8], u64); BATCH] = [(&[], 0); BATCH];
        loop {
            let mut count = 0;
            for (place, key) in batch.iter_mut().zip(&mut keys) {
                *place = (key, hash(key));
                prefetch(window(self.slots, place.1).as_ptr());
                count += 1;
            }
            let missing = self.prefetch_matches(&batch[..count]);
            let mut spare_ids = self.reserve(missing);
            for &(key, hash) in &batch[..count] {
                found(key, self.insert(key, hash, &mut spare_ids));
            }
            if count < BATCH {
                return;
            }
        }
    }

    pub fn find(&self, key: &[u8]) -> Option<u32> {
        let hash = hash(key);
        let later = self.more_slots.iter().map_while(|level| level.get().copied());
        std::iter::once(self.slots)
            .chain(later)
            .flat_map(|level| window(level, hash))
            .map(|slot| slot.load(Acquire))
            .take_while(|&slot| slot != 0)
            .find_map(|slot| candidate(slot, hash).filter(|&id| self.key(id) == key))
    }

    /// The key of an id that this table has returned. Any other id below the bound may be asked about once
    /// no thread is interning.
    #[inline]
    pub fn key(&self, id: u32) -> &'a [u8] {
        let entry = self.entry(id);
        let start = entry.start.load(Relaxed);
        if start.is_null() {
            return &[];
        }
        // SAFETY: `set_key` stored both halves of one `&'a [u8]` before the id was published or given up.
        unsafe { std::slice::from_raw_parts(start, entry.length.load(Relaxed) as usize) }
    }

    /// A word for the caller's use that starts at zero and shares a cache line with the key's address.
    #[inline]
    pub fn tag(&self, id: u32) -> &'a AtomicU32 {
        &self.entry(id).tag
    }

    /// Offers `rank` for the key. Returns whether it is the lowest offered so far.
    #[inline]
    pub fn claim(&self, id: u32, rank: u32) -> bool {
        let tag = self.tag(id);
        tag.load(Relaxed) < !rank && tag.fetch_max(!rank, Relaxed) < !rank
    }

    /// The lowest rank offered for the key.
    #[inline]
    pub fn claimant(&self, id: u32) -> Option<u32> {
        Some(!self.tag(id).load(Relaxed)).filter(|&rank| rank != u32::MAX)
    }

    /// Starts loading what each key will be compared with, and returns how many keys look new.
    #[inline]
    fn prefetch_matches(&self, batch: &[(&[u8], u64)]) -> u32 {
        let mut ids = [0; BATCH];
        let mut count = 0;
        for &(_, hash) in batch {
            let slots = window(self.slots, hash).iter().map(|slot| slot.load(Relaxed));
            if let Some(id) = slots.take_while(|&slot| slot != 0).find_map(|slot| candidate(slot, hash)) {
                prefetch(self.entry(id));
                ids[count] = id;
                count += 1;
            }
        }
        for &id in &ids[..count] {
            let start = self.entry(id).start.load(Relaxed);
            prefetch(start);
            prefetch(start.wrapping_add(64));
        }
        (batch.len() - count) as u32
    }

    #[inline]
    fn insert(&self, key: &'a [u8], hash: u64, spare_ids: &mut Range<u32>) -> u32 {
        let mut level = self.slots;
        for next in &self.more_slots {
            for slot in window(level, hash) {
                let mut seen = slot.load(Acquire);
                if seen == 0 {
                    if spare_ids.start == spare_ids.end {
                        *spare_ids = self.reserve(1);
                    }
                    let id = spare_ids.start;
                    self.set_key(id, key);
                    let value = (hash & !0xffff_ffff) | u64::from(id + 1);
                    match slot.compare_exchange(0, value, Release, Acquire) {
                        Ok(_) => {
                            spare_ids.start += 1;
                            return id;
                        }
                        Err(rival) => seen = rival,
                    }
                }
                if let Some(id) = candidate(seen, hash).filter(|&id| self.key(id) == key) {
                    return id;
                }
            }
            level = next.get_or_init(|| self.arena.zeroed(level.len() * 2));
        }
        unreachable!("the levels hold more keys than there are ids");
    }

    #[inline]
    fn set_key(&self, id: u32, key: &'a [u8]) {
        let entry = self.entry(id);
        entry.start.store(key.as_ptr().cast_mut(), Relaxed);
        entry.length.store(key.len() as u32, Relaxed);
    }

    #[inline]
    fn reserve(&self, count: u32) -> Range<u32> {
        let first = if count == 0 { 0 } else { self.next_id.0.fetch_add(count, Relaxed) };
        let end = first.checked_add(count).expect("a table holds fewer than 2^32 keys");
        let step = end as usize / ENTRIES_PER_STEP;
        if first as usize / ENTRIES_PER_STEP != step || (first == 0 && count > 0) {
            self.entries.chunks(ENTRIES_PER_STEP).nth(step + 1).inspect(|next| self.arena.back(*next));
        }
        first..end
    }

    #[inline]
    fn entry(&self, id: u32) -> &'a Entry {
        self.entries.get(id as usize).unwrap_or_else(|| self.later_entry(id as usize))
    }

    /// Each further segment is as long as all those before it.
    #[cold]
    fn later_entry(&self, id: usize) -> &'a Entry {
        let segment = (id / self.entries.len()).ilog2();
        let length = self.entries.len() << segment;
        &self.more_entries[segment as usize].get_or_init(|| self.arena.unbacked(length))[id - length]
    }
}

fn slot_count(keys: usize) -> usize {
    keys + keys / 2 + WINDOW
}

#[inline]
fn hash(key: &[u8]) -> u64 {
    let mut hasher = HASHER.build_hasher();
    hasher.write(key);
    hasher.finish()
}

#[inline]
fn window(level: &[AtomicU64], hash: u64) -> &[AtomicU64] {
    let start = (u64::from(hash as u32) * (level.len() - WINDOW) as u64) >> 32;
    &level[start as usize..][..WINDOW]
}

/// The id in an occupied slot, if its hash bits match.
#[inline]
fn candidate(slot: u64, hash: u64) -> Option<u32> {
    ((slot ^ hash) >> 32 == 0).then(|| slot as u32 - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_ids_when_the_estimate_is_far_too_low() {
        let keys: Vec<String> = (0..20_000).map(|number| format!("name{}", number % 15_000)).collect();
        let arena = Arena::default();
        let table = Interner::new(&arena, 1);
        let intern_everything = || {
            let mut ids = Vec::new();
            table.intern_all(keys.iter().map(|key| key.as_bytes()), |_, id| ids.push(id));
            ids
        };
        let (ours, theirs) = std::thread::scope(|scope| {
            let other = scope.spawn(intern_everything);
            (intern_everything(), other.join().unwrap())
        });
        assert_eq!(ours, theirs);
        for (key, id) in keys.iter().zip(ours) {
            assert_eq!(table.key(id), key.as_bytes());
            assert_eq!(table.find(key.as_bytes()), Some(id));
        }
        assert_eq!(table.find(b"absent"), None);
    }
}
