//! Stepping on the thread of the caller.

/// Makes all steps that this thread takes from now on run on it alone. They then pay nothing to
/// enter a pool, and start no thread that would outlive an unloaded library or be lost in a fork.
pub fn use_this_thread() {
    if rayon::current_thread_index().is_none() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
        // A thread cannot leave its pool, so the pool must never end.
        std::mem::forget(pool.use_current_thread().build());
    }
}
