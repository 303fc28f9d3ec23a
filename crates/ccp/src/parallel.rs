//! Loops that run on rayon's threads once they are long enough to gain from it.
//!
//! A list is halved recursively into runs, in the same way on any number of threads, so
//! floating-point sums are reproducible. The first half stays on its thread, which keeps each list
//! in one core's cache.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;

use crate::growth;

/// The grain size: the least number of items in a run. A run should take some microseconds, as less
/// does not pay for a thread.
#[derive(Clone, Copy, Debug)]
pub struct Grain(pub usize);

impl Grain {
    /// For items that are only read or copied.
    pub const LIGHT: Self = Self(384);
    /// For items that take tens of nanoseconds, as a body or a contact does.
    pub const MEDIUM: Self = Self(128);
    /// For items that take hundreds, as a joint does.
    pub const HEAVY: Self = Self(32);
}

/// A list that can be split in two.
pub trait Items: Send + Sized {
    /// The number of items.
    fn count(&self) -> usize;
    /// Those before `at`, and the rest.
    fn cut(self, at: usize) -> (Self, Self);
}

impl<T: Send> Items for &mut [T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<T: Sync> Items for &[T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        self.split_at(at)
    }
}

impl Items for Range<usize> {
    fn count(&self) -> usize {
        self.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        (self.start..self.start + at, self.start + at..self.end)
    }
}

/// Two lists of equal length, zipped.
impl<A: Items, B: Items> Items for (A, B) {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let (a, b) = (self.0.cut(at), self.1.cut(at));
        ((a.0, b.0), (a.1, b.1))
    }
}

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and if `is_alone`, keeps its loops on this thread.
pub(crate) fn alone_if<R>(is_alone: bool, work: impl FnOnce() -> R) -> R {
    let before = IS_ALONE.replace(is_alone);
    let result = work();
    IS_ALONE.set(before);
    result
}

/// Whether loops may use several threads.
#[inline]
pub fn is_shared() -> bool {
    !IS_ALONE.get() && rayon::current_num_threads() > 1
}

/// Runs two closures, in parallel if `is_worth_sharing` and the pool has several threads.
pub fn both<A: Send, B: Send>(
    is_worth_sharing: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_sharing && is_shared() {
        rayon::join(first, second)
    } else {
        (first(), second())
    }
}

/// Calls `work` with each run of the items, and merges the results in order.
#[inline]
pub fn fold<I: Items, R: Send>(
    items: I,
    grain: Grain,
    work: impl Fn(I) -> R + Sync,
    merge: impl Fn(R, R) -> R + Sync,
) -> R {
    fn halve<I: Items, R: Send>(
        items: I,
        grain: Grain,
        work: &(impl Fn(I) -> R + Sync),
        merge: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        let half = items.count() / 2;
        if half < grain.0 {
            return work(items);
        }
        let (first, second) = items.cut(half);
        let (first, second) = both(
            true,
            || halve(first, grain, work, merge),
            || halve(second, grain, work, merge),
        );
        merge(first, second)
    }
    halve(items, grain, &work, &merge)
}

/// Calls `work` with each run of the items.
#[inline]
pub fn for_runs<I: Items>(items: I, grain: Grain, work: impl Fn(I) + Sync) {
    fold(items, grain, work, |(), ()| ());
}

/// Calls `work` with each item and its index.
#[inline]
pub fn for_each<T: Send>(items: &mut [T], grain: Grain, work: impl Fn(usize, &mut T) + Sync) {
    for_runs((0..items.len(), items), grain, |(indices, items)| {
        for (index, item) in indices.zip(items) {
            work(index, item);
        }
    });
}

/// Replaces the contents of `out` by `make(0)` to `make(count - 1)`.
#[inline]
pub fn fill<T: Copy + Default + Send>(
    out: &mut Vec<T>,
    count: usize,
    grain: Grain,
    make: impl Fn(usize) -> T + Sync,
) {
    growth::resize(out, count);
    for_each(out, grain, |index, item| *item = make(index));
}

/// Appends `make(0)` to `make(count - 1)` to `out`.
#[inline]
pub(crate) fn extend<T: Send>(
    out: &mut Vec<T>,
    count: usize,
    grain: Grain,
    make: impl Fn(usize) -> T + Sync,
) {
    growth::make_room(out, out.len() + count);
    for_each(
        &mut out.spare_capacity_mut()[..count],
        grain,
        |index, element| {
            element.write(make(index));
        },
    );
    // SAFETY: the `count` elements after the last item have just been initialised.
    unsafe { out.set_len(out.len() + count) };
}

/// Whether any item passes the test.
#[inline]
pub fn any<T: Sync>(items: &[T], grain: Grain, test: impl Fn(&T) -> bool + Sync) -> bool {
    fold(items, grain, |run| run.iter().any(&test), |a, b| a || b)
}

/// A mutable slice that several threads write to at disjoint, scattered indices.
pub(crate) struct SharedSlice<'a, T> {
    start: *mut T,
    count: usize,
    items: PhantomData<&'a mut [T]>,
}

// SAFETY: it hands out only raw pointers, and whoever dereferences one must rule out a data race.
unsafe impl<T: Send> Sync for SharedSlice<'_, T> {}

impl<'a, T> SharedSlice<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self {
            start: items.as_mut_ptr(),
            count: items.len(),
            items: PhantomData,
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// As [`Self::get`], but the pointer is of use only if the index is in range.
    #[inline(always)]
    pub fn get_unchecked(&self, index: u32) -> *mut T {
        self.start.wrapping_add(index as usize)
    }

    /// A pointer to an item. Reading through it requires that no other thread writes the item, and
    /// writing requires that no other thread accesses it.
    #[inline(always)]
    pub fn get(&self, index: u32) -> *mut T {
        assert!((index as usize) < self.count);
        self.start.wrapping_add(index as usize)
    }
}
