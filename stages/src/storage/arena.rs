//! Zeroed arrays that live until the link's store is dropped.
//!
//! A link allocates a few hundred megabytes, frees nothing, and pays mostly for page faults. Carving arrays
//! out of huge pages makes one fault do the work of 512.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};

use bytemuck::Zeroable;
use memmap2::{Advice, MmapOptions, MmapRaw};
use parking_lot::Mutex;

const HUGE_PAGE: usize = 2 << 20;
/// A link that fits in the first block never pays for clearing a huge page.
const FIRST_BLOCK: usize = 384 << 10;
const LATER_BLOCKS: usize = 64 << 20;

#[derive(Default)]
pub struct Arena(Mutex<Blocks>);

#[derive(Default)]
struct Blocks {
    all: Vec<MmapRaw>,
    /// The offset of the first free byte of the last block.
    used: usize,
    handed_out: u64,
}

#[allow(clippy::mut_from_ref, reason = "each call returns memory that no other call has returned")]
impl Arena {
    pub fn zeroed<T: Zeroable>(&self, count: usize) -> &mut [T] {
        // SAFETY: the memory is fresh, zero, aligned and ours alone, and zero is a value of `T`.
        unsafe { std::slice::from_raw_parts_mut(self.allocate::<T>(count), count) }
    }

    pub fn copy<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.concat(&[items])
    }

    pub fn concat<T: Copy>(&self, lists: &[&[T]]) -> &mut [T] {
        let count = lists.iter().map(|list| list.len()).sum();
        let start = self.allocate::<T>(count);
        // SAFETY: the memory is fresh, aligned and ours alone, and is filled before it is borrowed.
        unsafe {
            lists.iter().fold(start, |next, list| {
                next.copy_from_nonoverlapping(list.as_ptr(), list.len());
                next.add(list.len())
            });
            std::slice::from_raw_parts_mut(start, count)
        }
    }

    pub fn bytes_used(&self) -> u64 {
        self.0.lock().handed_out
    }

    fn allocate<T>(&self, count: usize) -> *mut T {
        let layout = Layout::array::<T>(count).expect("an array is no larger than the address space");
        if layout.size() == 0 {
            return std::ptr::dangling_mut();
        }
        let mut blocks = self.0.lock();
        let mut start = blocks.used.next_multiple_of(layout.align().max(16));
        if blocks.all.last().is_none_or(|block| start + layout.size() > block.len()) {
            start = blocks.grow(layout);
        }
        blocks.used = start + layout.size();
        blocks.handed_out += layout.size() as u64;
        blocks.all[blocks.all.len() - 1].as_mut_ptr().wrapping_add(start).cast()
    }
}

impl Blocks {
    /// Adds a block with room for `layout`, and returns the offset where its usable part starts.
    fn grow(&mut self, layout: Layout) -> usize {
        let small = self.all.is_empty() && layout.size() <= FIRST_BLOCK;
        let size = if small { FIRST_BLOCK } else { layout.size().max(LATER_BLOCKS) + HUGE_PAGE };
        let block = MmapOptions::new().len(size).map_anon().unwrap_or_else(|_| handle_alloc_error(layout));
        let mut start = 0;
        if !small {
            // Only advice: the arena works the same where huge pages are switched off.
            let _ = block.advise(Advice::HugePage);
            start = block.as_ptr().align_offset(HUGE_PAGE);
        }
        self.all.push(block.into());
        start
    }
}
