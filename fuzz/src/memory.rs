//! Limits under which an input that asks for a huge output gets an ordinary error, and gets it quickly.

use std::alloc::{GlobalAlloc, Layout, System};

use rustix::process::{Resource, Rlimit, setrlimit};

/// This bounds the link's arena.
const ADDRESS_SPACE: u64 = 1 << 30;
/// This bounds the output, and leaves the rest of the link room to go on.
const LARGEST_ALLOCATION: usize = 32 << 20;

pub fn limit() {
    set_limit(Some(ADDRESS_SPACE));
}

fn set_limit(current: Option<u64>) {
    setrlimit(Resource::As, Rlimit { current, maximum: None }).unwrap();
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: all memory comes from the system's allocator, and goes back to it.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_ALLOCATION {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promise.
        let memory = unsafe { System.alloc(layout) };
        if memory.is_null() {
            // The process is about to abort, and libFuzzer needs memory to save the input.
            set_limit(None);
        }
        memory
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}
