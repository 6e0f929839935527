//! A set of small integers that many workers fill at once.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A fixed number of bits that can be set through a shared reference.
///
/// Setting a bit publishes nothing else. The end of the fan-out does that.
#[derive(Debug, Default)]
pub struct AtomicBitSet {
    words: Box<[AtomicU64]>,
    len: usize,
}

impl AtomicBitSet {
    /// Makes `len` clear bits.
    pub fn new(len: usize) -> Self {
        AtomicBitSet { words: (0..len.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(), len }
    }

    /// Makes `len` set bits.
    pub fn full(len: usize) -> Self {
        let word = |first: usize| AtomicU64::new(u64::MAX >> 64usize.saturating_sub(len - first));
        AtomicBitSet { words: (0..len).step_by(64).map(word).collect(), len }
    }

    /// Sets a bit. Of all the callers that set it, exactly one gets true.
    #[inline]
    pub fn insert(&self, index: usize) -> bool {
        // Most edges lead to a node that has been seen. A load leaves the cache line shared among
        // the workers, where a write would take it from them.
        let (word, bit) = self.locate(index);
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }

    /// Clears a bit, and returns whether it was set.
    pub fn remove(&self, index: usize) -> bool {
        let (word, bit) = self.locate(index);
        word.fetch_and(!bit, Relaxed) & bit != 0
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        let (word, bit) = self.locate(index);
        word.load(Relaxed) & bit != 0
    }

    /// The number of bits, set or clear.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bits at all.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> usize {
        self.words.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
    }

    /// The set bits, in rising order.
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(at, word)| ones_of(word.load(Relaxed), at * 64))
    }

    #[inline]
    fn locate(&self, index: usize) -> (&AtomicU64, u64) {
        debug_assert!(index < self.len, "bit {index} of {}", self.len);
        (&self.words[index / 64], 1 << (index % 64))
    }
}

/// The set bits of a word whose lowest bit has the number `first`.
pub(crate) fn ones_of(mut word: u64, first: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(first + bit)
    })
}
