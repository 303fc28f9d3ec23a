//! Whether a step is quicker on several threads than on one.
//!
//! That depends on the scene, and on how long a cache line takes from one core to another, which
//! differs tenfold between processors. Both ways give the same bits, so they are timed in turn.

use std::time::{Duration, Instant};

use crate::parallel;

/// The steps in a row that a trial takes each way. The first moves the data, and is not counted.
const BLOCK: u32 = 4;
/// The steps of a trial.
const TRIAL: u32 = 8 * BLOCK;
/// The least steps between two trials. There are more if a trial would cost over [`MAX_LOSS`] of the time.
const MIN_HOLD: u32 = 256;
const MAX_LOSS: f64 = 0.02;
/// A step this long ends a trial in favour of all threads, as on one it could stall the window.
const LONG_STEP: Duration = Duration::from_millis(5);

/// Chooses between one thread and all, for work that is repeated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sharing {
    /// The steps since a trial began, and those after which the next does.
    steps: u32,
    period: u32,
    /// The times of that trial: shared, and alone.
    times: [Duration; 2],
}

impl Sharing {
    /// Runs one step.
    pub fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        if rayon::current_num_threads() == 1 {
            return work();
        }
        let start = Instant::now();
        let result = parallel::alone_if(self.is_alone(), work);
        self.record(start.elapsed());
        result
    }

    fn is_alone(&self) -> bool {
        match self.steps < TRIAL {
            true => (self.steps / BLOCK) % 2 == 1,
            false => self.times[1] < self.times[0],
        }
    }

    fn record(&mut self, time: Duration) {
        if self.steps < TRIAL && !self.steps.is_multiple_of(BLOCK) {
            self.times[usize::from(self.is_alone())] += time;
        }
        if time > LONG_STEP && (self.steps < TRIAL || self.is_alone()) {
            (self.steps, self.period) = (TRIAL, TRIAL + MIN_HOLD);
            self.times = [Duration::ZERO, time];
            return;
        }
        self.steps += 1;
        if self.steps == TRIAL {
            let [shared, alone] = self.times;
            let loss = shared
                .abs_diff(alone)
                .div_duration_f64(2 * shared.min(alone));
            self.period = TRIAL + MIN_HOLD.max((loss.min(10.0) / MAX_LOSS) as u32 * TRIAL);
        } else if self.steps == self.period {
            *self = Self::default();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::Sharing;

    /// The mean of so many steps in µs, of which each takes the first time if shared, and else the second.
    fn mean(sharing: &mut Sharing, steps: u64, times: [u64; 2]) -> f64 {
        let step = |_| {
            let time = times[usize::from(sharing.is_alone())];
            sharing.record(Duration::from_micros(time));
            time
        };
        (0..steps).map(step).sum::<u64>() as f64 / steps as f64
    }

    #[test]
    fn a_run_takes_little_longer_than_it_would_the_quicker_way() {
        for times in [
            [1000, 1100],
            [1300, 1000],
            [1000, 8000],
            [90, 30],
            [20_000, 35_000],
        ] {
            let least = times[0].min(times[1]) as f64;
            let mean = mean(&mut Sharing::default(), 100_000, times);
            assert!(mean < 1.03 * least, "{times:?}: {mean}");
        }
    }

    #[test]
    fn a_scene_that_grows_is_shared_again() {
        let mut sharing = Sharing::default();
        mean(&mut sharing, 1000, [130, 100]);
        assert!(mean(&mut sharing, 10_000, [1000, 1700]) < 1100.0);
    }
}
