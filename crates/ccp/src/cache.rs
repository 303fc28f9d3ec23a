//! Hints to the processor's cache. A large scene waits for its memory more than it computes.

/// How far a walk along a list looks ahead, in bytes.
const LEAD: usize = 3000;

/// Asks for an item that is soon to be read.
#[inline(always)]
pub(crate) fn prefetch<T>(item: Option<&T>) {
    if let Some(item) = item {
        prefetch_at(item);
    }
}

/// Asks for the item a few places after this one in its list. A processor foresees a walk along
/// small items by itself, but not one that skips through items of hundreds of bytes.
#[inline(always)]
pub fn prefetch_after<T>(item: &T) {
    prefetch_at(std::ptr::from_ref(item).wrapping_add(LEAD / size_of::<T>()));
}

#[inline(always)]
fn prefetch_at<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(item.cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
