//! Software prefetching, as large scenes are bound by memory latency.

/// The prefetch distance along a list, in bytes.
const LOOKAHEAD_BYTES: usize = 3000;

/// Prefetches an item that is about to be read.
#[inline(always)]
pub(crate) fn prefetch<T>(item: Option<&T>) {
    if let Some(item) = item {
        prefetch_bytes(item, size_of::<T>());
    }
}

/// Prefetches the item a few positions after this one in its list. Hardware prefetchers follow a
/// loop over small items, but not one that strides over items of hundreds of bytes.
#[inline(always)]
pub fn prefetch_after<T>(item: &T) {
    let ahead = std::ptr::from_ref(item).wrapping_add(LOOKAHEAD_BYTES / size_of::<T>());
    prefetch_bytes(ahead, size_of::<T>());
}

/// Prefetches the first `count` bytes of an item, which need not exist.
#[inline(always)]
pub(crate) fn prefetch_bytes<T>(item: *const T, count: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..count).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(item.cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (item, count);
}
