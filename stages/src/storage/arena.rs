//! Zeroed arrays that live until the link's store is dropped.
//!
//! A link allocates a few hundred megabytes, frees nothing, and pays mostly for page faults. So the arena asks
//! for its pages in bulk before it hands them out, and a large link gets huge pages.
//!
//! A huge page usually costs a tenth as much as 512 small ones. But it costs seven times as much if the kernel
//! has to compact memory for it, or if a virtual machine's host has taken it back. Only trying tells which, so
//! the arena times each one and asks for no more after the first that is slow.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::ops::Range;
use std::time::Duration;

use bytemuck::Zeroable;
use memmap2::{Advice, MmapOptions, MmapRaw};
use parking_lot::Mutex;
use rustix::time::{ClockId, clock_gettime};

const HUGE_PAGE: usize = 2 << 20;
const SLOW_HUGE_PAGE: Duration = Duration::from_millis(2);
/// How many bytes of small pages are asked for at least. No processor's page is larger.
const SMALL_PAGES: usize = 64 << 10;
/// A link that fits in the first block, and has no large array, cannot gain enough to risk a huge page.
const FIRST_BLOCK: usize = 8 << 20;
const LARGE_ARRAY: usize = 768 << 10;
const LATER_BLOCKS: usize = 64 << 20;

#[derive(Default)]
pub struct Arena(Mutex<Blocks>);

#[derive(Default)]
struct Blocks {
    all: Vec<MmapRaw>,
    /// The addresses in the last block that have not been handed out.
    free: Range<usize>,
    /// The end of the pages that have been asked for.
    backed: usize,
    has_huge_pages: bool,
    huge_pages_are_slow: bool,
    handed_out: u64,
}

#[allow(clippy::mut_from_ref, reason = "each call returns memory that no other call has returned")]
impl Arena {
    pub fn zeroed<T: Zeroable>(&self, count: usize) -> &mut [T] {
        self.zeroed_for(count, count)
    }

    /// For an array of which only the first `likely` elements may ever be used.
    pub fn zeroed_for<T: Zeroable>(&self, count: usize, likely: usize) -> &mut [T] {
        // SAFETY: the memory is fresh, zero, aligned and ours alone, and zero is a value of `T`.
        unsafe { std::slice::from_raw_parts_mut(self.allocate::<T>(count, likely), count) }
    }

    pub fn copy<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.concat(&[items])
    }

    pub fn concat<T: Copy>(&self, lists: &[&[T]]) -> &mut [T] {
        let count = lists.iter().map(|list| list.len()).sum();
        let start = self.allocate::<T>(count, count);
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

    fn allocate<T>(&self, count: usize, likely: usize) -> *mut T {
        let layout = Layout::array::<T>(count).expect("an array is no larger than the address space");
        if layout.size() == 0 {
            return std::ptr::dangling_mut();
        }
        let mut blocks = self.0.lock();
        let start = blocks.take(layout);
        let wanted = blocks.unbacked(start..start + likely.min(count) * size_of::<T>());
        let is_huge = blocks.has_huge_pages;
        drop(blocks);
        self.back(wanted, is_huge);
        std::ptr::with_exposed_provenance_mut(start)
    }

    fn back(&self, mut pages: Range<usize>, mut is_huge: bool) {
        while is_huge && !pages.is_empty() {
            let before = cpu_time();
            populate(pages.start..pages.start + HUGE_PAGE);
            pages.start += HUGE_PAGE;
            if cpu_time() - before > SLOW_HUGE_PAGE {
                self.0.lock().give_up_huge_pages();
                is_huge = false;
            }
        }
        if !pages.is_empty() {
            populate(pages);
        }
    }
}

impl Blocks {
    fn take(&mut self, layout: Layout) -> usize {
        let is_large = layout.size() >= LARGE_ARRAY;
        let mut start = self.free.start.next_multiple_of(layout.align().max(16));
        if start + layout.size() > self.free.end || (is_large && self.is_small()) {
            self.grow(layout, !is_large && self.all.is_empty());
            start = self.free.start;
        }
        self.free.start = start + layout.size();
        self.handed_out += layout.size() as u64;
        start
    }

    fn is_small(&self) -> bool {
        self.all.last().is_some_and(|block| block.len() < LATER_BLOCKS)
    }

    fn grow(&mut self, layout: Layout, is_small: bool) {
        let size =
            if is_small { FIRST_BLOCK } else { layout.size().max(LATER_BLOCKS).next_multiple_of(HUGE_PAGE) };
        let block = MmapOptions::new().len(size + HUGE_PAGE).map_anon();
        let block = MmapRaw::from(block.unwrap_or_else(|_| handle_alloc_error(layout)));
        // Only advice: the arena works the same where huge pages are switched off.
        self.has_huge_pages = !is_small && !self.huge_pages_are_slow;
        let _ = block.advise(if self.has_huge_pages { Advice::HugePage } else { Advice::NoHugePage });
        let start = block.as_mut_ptr().expose_provenance().next_multiple_of(HUGE_PAGE);
        (self.free, self.backed) = (start..start + size, start);
        self.all.push(block);
    }

    /// The whole pages around `bytes` that nobody has asked for yet. The caller is to do so.
    fn unbacked(&mut self, bytes: Range<usize>) -> Range<usize> {
        let step = if self.has_huge_pages { HUGE_PAGE } else { SMALL_PAGES };
        let start = self.backed.max(bytes.start / step * step);
        self.backed = start.max(bytes.end.next_multiple_of(step));
        start..self.backed
    }

    fn give_up_huge_pages(&mut self) {
        (self.has_huge_pages, self.huge_pages_are_slow) = (false, true);
        self.all.iter().for_each(|block| _ = block.advise(Advice::NoHugePage));
    }
}

/// Before Linux 5.14 this does nothing, and the pages arrive one fault at a time.
fn populate(pages: Range<usize>) {
    let start = std::ptr::with_exposed_provenance_mut(pages.start);
    // SAFETY: the pages are in one of our blocks, and what they hold does not change.
    let _ = unsafe { rustix::mm::madvise(start, pages.len(), rustix::mm::Advice::LinuxPopulateWrite) };
}

/// Unlike the wall clock, this stands still while another program has the processor.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
