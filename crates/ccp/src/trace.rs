//! The convergence of one solve, iteration by iteration.

use std::time::Instant;

/// The state after one iteration, over all islands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Iteration {
    /// The largest residual of an island. It has no unit.
    pub residual: f64,
    /// The largest violation of a velocity condition, in m/s or rad/s.
    pub violation: f64,
    /// `‖Δγ‖`, how far the iteration moved the impulses, in N·s.
    pub change: f64,
    /// `½ γᵀNγ + rᵀγ` in joules, which relaxed friction minimises.
    pub objective: f64,
    /// The time spent solving so far, without that spent on the trace.
    pub seconds: f64,
    /// The safeguard halved omega in this iteration.
    pub halved_omega: bool,
}

/// A convergence curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The initial state, then one entry for each iteration of the method.
    pub method: Vec<Iteration>,
    /// Under `Auto`, the Newton steps that polished the sweeps' result.
    pub finish: Vec<Iteration>,
}

impl Trace {
    /// The start and every iteration, in order.
    pub fn iterations(&self) -> impl Iterator<Item = &Iteration> {
        self.method.iter().chain(&self.finish)
    }

    /// Empties the trace and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.method.clear();
        self.finish.clear();
    }

    /// Adds another island's curve. An island that has stopped keeps its last values.
    pub(crate) fn merge(&mut self, other: &Trace) {
        let ends = [&*self, other].map(|trace| trace.method.last().copied().unwrap_or_default());
        merge_phase(&mut self.finish, &other.finish, ends);
        merge_phase(&mut self.method, &other.method, Default::default());
    }
}

/// Merges two curves entry by entry. `before` has the value that stands for each if it is empty.
fn merge_phase(ours: &mut Vec<Iteration>, theirs: &[Iteration], before: [Iteration; 2]) {
    let held = |curve: &[Iteration], before: Iteration| Iteration {
        change: 0.0,
        halved_omega: false,
        ..curve.last().copied().unwrap_or(before)
    };
    let (our_end, their_end) = (held(ours, before[0]), held(theirs, before[1]));
    ours.resize(ours.len().max(theirs.len()), our_end);
    for (index, a) in ours.iter_mut().enumerate() {
        let b = theirs.get(index).unwrap_or(&their_end);
        *a = Iteration {
            residual: a.residual.max(b.residual),
            violation: a.violation.max(b.violation),
            change: a.change.hypot(b.change),
            objective: a.objective + b.objective,
            seconds: a.seconds + b.seconds,
            halved_omega: a.halved_omega || b.halved_omega,
        };
    }
}

/// Writes one island's trace, if one was asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder {
    pub trace: Trace,
    /// When the clock was last restarted; `None` when nothing is recorded.
    resumed: Option<Instant>,
    seconds: f64,
    polishing: bool,
}

impl Recorder {
    pub fn start(&mut self, recording: bool) {
        self.trace.clear();
        self.resumed = recording.then(Instant::now);
        self.seconds = 0.0;
        self.polishing = false;
    }

    pub fn restart(&mut self) {
        self.start(self.resumed.is_some());
    }

    pub fn begin_polish(&mut self) {
        self.polishing = true;
    }

    /// Appends an iteration. `measure` runs only while recording, and its time is not counted.
    #[inline]
    pub fn record(&mut self, measure: impl FnOnce() -> Iteration) {
        let Some(resumed) = self.resumed else { return };
        self.seconds += resumed.elapsed().as_secs_f64();
        let curve = if self.polishing {
            &mut self.trace.finish
        } else {
            &mut self.trace.method
        };
        curve.push(Iteration {
            seconds: self.seconds,
            ..measure()
        });
        self.resumed = Some(Instant::now());
    }
}
