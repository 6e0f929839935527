//! Hints that let cache misses overlap. A link reads hundreds of megabytes once each, so it mostly waits.
#![allow(unsafe_code)]

const LINE: usize = 64;

/// Asks the processor to start loading the cache line at `address`.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// The same for `LINES` lines from an offset, which need not be inside `bytes`.
#[inline(always)]
pub fn prefetch_at<const LINES: usize>(bytes: &[u8], offset: u64) {
    (0..LINES)
        .for_each(|line| prefetch(bytes.as_ptr().wrapping_add(offset as usize).wrapping_add(line * LINE)));
}

/// The same for an element, which need not exist.
#[inline(always)]
pub fn prefetch_element<T>(array: &[T], index: usize) {
    prefetch(array.as_ptr().wrapping_add(index));
}
