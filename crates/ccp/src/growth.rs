//! Lists that grow by an eighth and not by doubling, as those of a large scene are most of the
//! program's memory.

/// The size of a list from which the memory that it leaves behind is worth a system call.
const LARGE_BYTES: usize = 1 << 20;

/// Makes sure that a list has the capacity for `count` items.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, count: usize) {
    if count > list.capacity() {
        grow(list, count);
    }
}

#[cold]
fn grow<T>(list: &mut Vec<T>, count: usize) {
    list.reserve_exact(count + count / 8 + 8 - list.len());
    if count * size_of::<T>() > LARGE_BYTES {
        release_free_memory();
    }
}

/// No list that has grown fits where it was, and glibc would keep those gaps resident. In a large
/// pour they are a quarter of the memory or more.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no precondition, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Shortens a list to `count` items, or adds default ones.
#[inline]
pub fn resize<T: Clone + Default>(list: &mut Vec<T>, count: usize) {
    make_room(list, count);
    list.resize(count, T::default());
}

/// Appends an item.
#[inline]
pub fn push<T>(list: &mut Vec<T>, item: T) {
    make_room(list, list.len() + 1);
    list.push(item);
}
