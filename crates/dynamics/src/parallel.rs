//! Loops that spread over rayon's threads once they are long enough to gain from it.

use rayon::prelude::*;

/// A shorter run of items costs less than handing it to another thread.
const SHARE: usize = 1024;

fn is_worth_sharing(count: usize) -> bool {
    count >= 2 * SHARE && rayon::current_num_threads() > 1
}

/// Calls `work` with each item and its index.
pub fn for_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    if is_worth_sharing(items.len()) {
        items
            .par_iter_mut()
            .with_min_len(SHARE)
            .enumerate()
            .for_each(|(index, item)| work(index, item));
    } else {
        items
            .iter_mut()
            .enumerate()
            .for_each(|(index, item)| work(index, item));
    }
}

/// Replaces the contents of `out` by `make(0)` to `make(count - 1)`.
pub fn fill<T: Send>(out: &mut Vec<T>, count: usize, make: impl Fn(usize) -> T + Sync + Send) {
    if is_worth_sharing(count) {
        (0..count)
            .into_par_iter()
            .with_min_len(SHARE)
            .map(make)
            .collect_into_vec(out);
    } else {
        out.clear();
        out.extend((0..count).map(make));
    }
}
