//! Ends the process without making the caller wait for a teardown.
//!
//! The kernel unmaps a process and closes its files before its parent hears of the exit. After a
//! large link that takes tens of milliseconds. So we start a helper that shares our address space and
//! outlives us: the last user of the memory frees it, and nobody waits for the helper. The link
//! itself stays in the process that the caller started, so signals and the exit status mean what they say.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_long, c_uint, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};

/// Exits at once: no destructors, no exit handlers. Standard output must have been flushed.
pub fn exit(succeeded: bool) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(if succeeded { 0 } else { 1 }) }
}

/// Like [`exit`], but leaves a helper to free our memory and to be the last to close `old_output`.
/// If the helper cannot be started, we do that work ourselves.
pub(super) fn exit_leaving_helper(succeeded: bool, old_output: Option<BorrowedFd<'_>>) -> ! {
    let Ok((reader, _writer)) = std::io::pipe() else { exit(succeeded) };
    let pipe = reader.as_raw_fd();
    let kept =
        Box::leak(Box::new(Kept { pipe, old_output: old_output.map_or(pipe, |file| file.as_raw_fd()) }));
    let stack = Box::leak(Box::<[u128]>::new_uninit_slice(STACK_BYTES / size_of::<u128>()));
    // SAFETY: The stack is 16-byte aligned and grows down from its end. It and `kept` are leaked and
    // never touched again by us. The helper shares our memory and this thread's TLS, but it takes
    // no lock and writes nothing outside its stack except `errno`, which we do not read again.
    unsafe {
        let top = stack.as_mut_ptr_range().end.cast();
        libc::clone(helper, top, libc::CLONE_VM | libc::SIGCHLD, std::ptr::from_mut(kept).cast());
    }
    exit(succeeded)
}

const STACK_BYTES: usize = 64 << 10;

/// The descriptors that the helper does not close. They are equal if there is no old output.
#[derive(Clone, Copy)]
struct Kept {
    pipe: RawFd,
    old_output: RawFd,
}

/// Closes every other descriptor, so that nobody who reads our output waits for the helper. Then it
/// waits for the end of the pipe, which comes when the linker has exited.
extern "C" fn helper(kept: *mut c_void) -> c_int {
    // SAFETY: This is the leaked `Kept` that was given to `clone`.
    let Kept { pipe, old_output } = unsafe { *kept.cast::<Kept>() };
    let (low, high) = (c_long::from(pipe.min(old_output)), c_long::from(pipe.max(old_output)));
    for (first, last) in [(0, low - 1), (low + 1, high - 1), (high + 1, c_long::from(c_uint::MAX))] {
        // SAFETY: The helper has its own copy of the descriptor table, and uses none of these.
        if first <= last && unsafe { libc::syscall(libc::SYS_close_range, first, last, 0 as c_long) } != 0 {
            // Before Linux 5.9. We still hold the pipe's other end, so waiting would never finish.
            return 0;
        }
    }
    let mut byte = 0u8;
    // SAFETY: At most one byte is read into `byte`.
    unsafe { libc::syscall(libc::SYS_read, c_long::from(pipe), &raw mut byte, 1 as c_long) };
    0
}
