//! Long work, done without the interpreter's lock and open to Ctrl-C.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use trunnion_session::{GoOn, use_this_thread};

use crate::failure::{Result, contained};

/// The time between two looks for a signal. Each must wait for the interpreter's lock.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_THREADS: usize = 1024;

/// The threads that one simulation and its copies step on.
#[derive(Clone)]
pub enum Threads {
    Caller,
    /// A pool, and the process that has its threads.
    Pool(Arc<rayon::ThreadPool>, u32),
}

impl Threads {
    /// `None` is one for each core.
    pub fn new(count: Option<usize>) -> Result<Self> {
        Ok(match checked(count)? {
            1 => Self::Caller,
            count => Self::Pool(Arc::new(pool(count)?), std::process::id()),
        })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Caller => 1,
            Self::Pool(pool, _) => pool.current_num_threads(),
        }
    }

    /// Does `work`, whose argument says when to stop. The signal's exception then replaces its result.
    pub fn run<T: Send>(
        &mut self,
        py: Python,
        work: impl FnOnce(GoOn) -> Result<T> + Send,
    ) -> Result<T> {
        if matches!(self, Self::Pool(_, process) if *process != std::process::id()) {
            // A fork has none of the pool's threads, and cannot even tell them to end.
            let fresh = Self::new(Some(self.count()))?;
            std::mem::forget(std::mem::replace(self, fresh));
        }
        py.detach(|| match self {
            Self::Caller => on_this_thread(work),
            Self::Pool(pool, _) => {
                let (stop, (sender, outcome)) = (&AtomicBool::new(false), mpsc::channel());
                pool.in_place_scope(|scope| {
                    let work = || work(&mut || !stop.load(Ordering::Relaxed));
                    scope.spawn(move |_| _ = sender.send(contained(work)));
                    wait(&outcome, stop)
                })
            }
        })
    }
}

/// Does short work on the caller's thread, with the lock held.
pub fn briefly<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    use_this_thread();
    contained(work)
}

fn on_this_thread<T>(work: impl FnOnce(GoOn) -> Result<T>) -> Result<T> {
    let (mut polled, mut signal) = (Instant::now(), Ok(()));
    let mut go_on = || {
        if polled.elapsed() > POLL_INTERVAL && signal.is_ok() {
            signal = Python::attach(|py| py.check_signals());
            polled = Instant::now();
        }
        signal.is_ok()
    };
    let outcome = briefly(|| work(&mut go_on));
    signal?;
    outcome
}

/// Does work that may not stop at once on threads of its own. A signal sets the flag that `work` is
/// given, and leaves it to end by itself.
pub fn in_background<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (pool, stop) = (pool(checked(threads)?)?, Arc::new(AtomicBool::new(false)));
    let ((sender, outcome), flag) = (mpsc::channel(), stop.clone());
    pool.spawn(move || _ = sender.send(contained(|| work(&flag))));
    py.detach(move || wait(&outcome, &stop))
}

fn wait<T>(outcome: &Receiver<Result<T>>, stop: &AtomicBool) -> Result<T> {
    loop {
        match outcome.recv_timeout(POLL_INTERVAL) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                .inspect_err(|_| stop.store(true, Ordering::Relaxed))?,
            Err(lost) => return Err(lost.to_string().into()),
        }
    }
}

pub fn checked(threads: Option<usize>) -> Result<usize> {
    match threads {
        None => Ok(std::thread::available_parallelism().map_or(1, NonZero::get)),
        Some(count @ 1..=MAX_THREADS) => Ok(count),
        Some(_) => {
            let cause = format!("threads must be from 1 to {MAX_THREADS}, or None for every core");
            Err(PyValueError::new_err(cause).into())
        }
    }
}

fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    Ok(pool.map_err(std::io::Error::other)?)
}
