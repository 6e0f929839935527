//! Zeroed arrays that live until the link's store is dropped.
//!
//! A link allocates a few hundred megabytes, frees nothing, and pays mostly for page faults. So the arena asks
//! for its pages in bulk before it hands them out, and a large link gets huge pages.
//!
//! A huge page usually costs a tenth as much as 512 small ones. But it costs seven times as much if the kernel
//! has to compact memory for it, or if a virtual machine's host has taken it back. Only trying tells which, so
//! the arena times each one and asks for no more after the first that is slow.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytemuck::Zeroable;
use memmap2::{Advice, MmapOptions, MmapRaw};
use parking_lot::Mutex;
use rustix::time::{ClockId, clock_gettime};

pub const HUGE_PAGE: usize = 2 << 20;
const SLOW_HUGE_PAGE: Duration = Duration::from_millis(2);
/// How many bytes of small pages are asked for at least. No processor's page is larger.
const SMALL_PAGES: usize = 64 << 10;
/// A link that fits in the first block, and has no large array, cannot gain enough to risk a huge page.
const FIRST_BLOCK: usize = 8 << 20;
const LARGE_ARRAY: usize = 768 << 10;
const LATER_BLOCKS: usize = 64 << 20;

/// What a phase unwinds with if the arena cannot grow.
pub const OUT_OF_MEMORY: &str = "out of memory";

#[derive(Default)]
pub struct Arena {
    blocks: Mutex<Blocks>,
    has_huge_pages: AtomicBool,
}

#[derive(Default)]
struct Blocks {
    all: Vec<MmapRaw>,
    /// The addresses in the last block that have not been handed out.
    free: Range<usize>,
    /// Whether the link has outgrown the first, small block.
    is_large: bool,
    handed_out: u64,
}

#[allow(clippy::mut_from_ref, reason = "each call returns memory that no other call has returned")]
impl Arena {
    pub fn zeroed<T: Zeroable>(&self, count: usize) -> &mut [T] {
        let array = self.unbacked(count);
        self.back(array);
        array
    }

    /// An array whose pages arrive one fault at a time, unless the caller [backs](Self::back) them first.
    pub fn unbacked<T: Zeroable>(&self, count: usize) -> &mut [T] {
        // SAFETY: the memory is fresh, zero, aligned and ours alone, and zero is a value of `T`.
        unsafe { std::slice::from_raw_parts_mut(self.allocate::<T>(count), count) }
    }

    pub fn copy<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.concat(&[items])
    }

    pub fn concat<T: Copy>(&self, lists: &[&[T]]) -> &mut [T] {
        let count = lists.iter().map(|list| list.len()).sum();
        let start = self.allocate::<T>(count);
        self.back(std::ptr::slice_from_raw_parts(start, count));
        // SAFETY: the memory is fresh, aligned and ours alone, and is filled before it is borrowed.
        unsafe {
            lists.iter().fold(start, |next, list| {
                next.copy_from_nonoverlapping(list.as_ptr(), list.len());
                next.add(list.len())
            });
            std::slice::from_raw_parts_mut(start, count)
        }
    }

    /// Asks for the pages that begin inside a part of one of our arrays. So each page is asked for once.
    pub fn back<T>(&self, part: *const [T]) {
        let is_huge = self.has_huge_pages.load(Relaxed);
        let step = if is_huge { HUGE_PAGE } else { SMALL_PAGES };
        let end = part.addr() + part.len() * size_of::<T>();
        let mut pages = part.addr().next_multiple_of(step)..end.next_multiple_of(step);
        while is_huge && !pages.is_empty() && self.has_huge_pages.load(Relaxed) {
            self.populate_huge(pages.start);
            pages.start += HUGE_PAGE;
        }
        if !pages.is_empty() {
            populate(pages);
        }
    }

    /// Asks in the same way for one of the [`huge_pages_in`] a list on the heap.
    pub fn back_on_heap(&self, HugePage(start): HugePage) {
        if self.has_huge_pages.load(Relaxed) {
            advise(start..start + HUGE_PAGE, rustix::mm::Advice::LinuxHugepage);
            self.populate_huge(start);
        } else {
            populate(start..start + HUGE_PAGE);
        }
    }

    fn populate_huge(&self, start: usize) {
        let before = cpu_time();
        populate(start..start + HUGE_PAGE);
        if cpu_time() - before > SLOW_HUGE_PAGE {
            let blocks = self.blocks.lock();
            self.has_huge_pages.store(false, Relaxed);
            blocks.all.iter().for_each(|block| _ = block.advise(Advice::NoHugePage));
        }
    }

    pub fn bytes_used(&self) -> u64 {
        self.blocks.lock().handed_out
    }

    fn allocate<T>(&self, count: usize) -> *mut T {
        let layout = Layout::array::<T>(count).unwrap_or_else(|_| out_of_memory());
        if layout.size() == 0 {
            return std::ptr::dangling_mut();
        }
        let mut blocks = self.blocks.lock();
        let mut start = blocks.free.start.next_multiple_of(layout.align().max(16));
        if start + layout.size() > blocks.free.end || (layout.size() >= LARGE_ARRAY && !blocks.is_large) {
            start = self.grow(&mut blocks, layout);
        }
        blocks.free.start = start + layout.size();
        blocks.handed_out += layout.size() as u64;
        std::ptr::with_exposed_provenance_mut(start)
    }

    /// Adds a block with room for `layout`, and returns its address.
    fn grow(&self, blocks: &mut Blocks, layout: Layout) -> usize {
        if !blocks.is_large && (layout.size() >= LARGE_ARRAY || !blocks.all.is_empty()) {
            blocks.is_large = true;
            self.has_huge_pages.store(true, Relaxed);
        }
        let size = layout.size().max(if blocks.is_large { LATER_BLOCKS } else { FIRST_BLOCK });
        let size = size.next_multiple_of(HUGE_PAGE);
        let block = MmapOptions::new().len(size + HUGE_PAGE).map_anon();
        let block = MmapRaw::from(block.unwrap_or_else(|_| out_of_memory()));
        // Only advice: the arena works the same where huge pages are switched off.
        let _ = block.advise(if self.has_huge_pages.load(Relaxed) {
            Advice::HugePage
        } else {
            Advice::NoHugePage
        });
        let start = block.as_mut_ptr().expose_provenance().next_multiple_of(HUGE_PAGE);
        blocks.free = start..start + size;
        blocks.all.push(block);
        start
    }
}

/// Fails the phase, as a panic would but without a word, and leaves the process alive.
fn out_of_memory() -> ! {
    std::panic::resume_unwind(Box::new(OUT_OF_MEMORY))
}

/// The address of a huge page's worth of memory.
pub struct HugePage(usize);

pub fn huge_pages_in<T>(room: &mut [MaybeUninit<T>]) -> impl Iterator<Item = HugePage> {
    let (start, size) = (room.as_mut_ptr().expose_provenance(), size_of_val(room));
    (start.div_ceil(HUGE_PAGE)..(start + size) / HUGE_PAGE).map(|number| HugePage(number * HUGE_PAGE))
}

/// Before Linux 5.14 this does nothing, and the pages arrive one fault at a time.
fn populate(pages: Range<usize>) {
    advise(pages, rustix::mm::Advice::LinuxPopulateWrite);
}

fn advise(pages: Range<usize>, advice: rustix::mm::Advice) {
    let start = std::ptr::with_exposed_provenance_mut(pages.start);
    // SAFETY: the advice that this file gives changes nothing that any page holds.
    let _ = unsafe { rustix::mm::madvise(start, pages.len(), advice) };
}

/// Unlike the wall clock, this stands still while another program has the processor.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
