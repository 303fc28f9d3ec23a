//! Two small helpers for lists.

use std::hint::select_unpredictable;

/// Each item of a closed loop with the one that follows it.
pub(crate) fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    (0..ring.len()).map(|i| (ring[i], ring[if i + 1 == ring.len() { 0 } else { i + 1 }]))
}

/// The first of the items with the highest score.
#[inline(always)]
pub(crate) fn highest<T>(
    items: impl IntoIterator<Item = T>,
    score: impl Fn(&T) -> f64,
) -> Option<T> {
    let mut items = items.into_iter();
    let mut best = items.next()?;
    let mut top = score(&best);
    for item in items {
        let score = score(&item);
        best = select_unpredictable(score > top, item, best);
        top = if score > top { score } else { top };
    }
    Some(best)
}
