//! The choice of method, and its parameters.

use fearless_simd::Level;

/// The factor by which a warm start must beat the tolerance for its iterations to be skipped.
pub(crate) const SKIP_MARGIN: f64 = 1e3;

/// What a solve is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// The solve that the user watches.
    Full {
        /// Whether to record the convergence for [`Solver::trace`](crate::Solver::trace). It changes no result.
        tracing: bool,
    },
    /// A traced solve that compares settings. `Auto` always sweeps before Newton's method.
    Lab,
    /// A further solve within a step. `Auto` sweeps only where it must, and does not try to settle
    /// a heap. The trace is left unchanged.
    Quick,
    /// The same, where only the velocities are wanted, and not how redundant constraints share a load.
    Velocities,
}

impl Approach {
    /// Whether it is neither of the two quick ones.
    pub(crate) fn is_full(self) -> bool {
        matches!(self, Self::Full { .. } | Self::Lab)
    }
}

/// The algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// Newton's method for each island that can afford it, and sweeps for a heap.
    #[default]
    Auto,
    /// Projected sweeps in which each impulse acts at once.
    GaussSeidel,
    /// Projected sweeps in which the impulses act when the sweep ends.
    Jacobi,
    /// Nesterov's accelerated projected gradient descent.
    Apgd,
    /// Semismooth Newton steps within a proximal-point loop.
    Newton,
    /// Pivoting, with each friction cone replaced by a pyramid.
    Lemke,
}

/// The law of friction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Friction {
    /// Coulomb's law.
    #[default]
    Exact,
    /// Anitescu's convex relaxation, under which a sliding body rides on a thin layer.
    Relaxed,
}

/// The use of SIMD lanes for the sweeps of a large island and for Newton's method. The choice
/// exists for tests and benchmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// Four or eight at a time, with the best instructions that the processor has.
    #[default]
    Best,
    /// Four at a time, with the instructions that every processor of its family has. The result is
    /// bit-identical to `Best`.
    Baseline,
    /// As `Baseline`, but sweeps take one contact at a time, as they do in a small island.
    Scalar,
}

impl Lanes {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Best => Level::new(),
            Self::Baseline | Self::Scalar => Level::baseline(),
        }
    }
}

/// Buffers whose type depends on the instruction set, made on first use.
pub(crate) struct ByLanes<T>([Option<T>; 2]);

impl<T> Default for ByLanes<T> {
    fn default() -> Self {
        Self([None, None])
    }
}

impl<T> ByLanes<T> {
    pub fn get(&mut self, lanes: Lanes, new: impl FnOnce(Level) -> T) -> &mut T {
        self.0[usize::from(lanes == Lanes::Best)].get_or_insert_with(|| new(lanes.level()))
    }
}

/// How to solve. Start from [`Settings::of`], as the defaults depend on the method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The algorithm.
    pub method: Method,
    /// The law of friction. Lemke's is always exact.
    pub friction: Friction,
    /// The limit on the method's sweeps, steps or pivots. Under `Auto`, on the sweeps before Newton's method.
    pub iterations: u32,
    /// Under `Auto`, the limit on a heap's sweeps, which usually stagnate within a few.
    pub calming_iterations: u32,
    /// The residual at which an island stops. Zero runs every iteration.
    pub tolerance: f64,
    /// The sweeps' relaxation factor `ω`, which scales the step length.
    pub omega: f64,
    /// The sweeps' smoothing `λ`, in (0, 1]: the weight of the new impulse against the old.
    pub lambda: f64,
    /// The fraction of the given impulses to start from.
    pub warm_start: f64,
    /// Sweep forward and back in turn.
    pub symmetric: bool,
    /// Halve omega and repeat a sweep that made things worse.
    pub safeguard: bool,
    /// Carry conjugate-gradient momentum from sweep to sweep.
    pub momentum: bool,
    /// The edges of Lemke's friction pyramid.
    pub pyramid_edges: u32,
    /// The use of SIMD lanes.
    pub lanes: Lanes,
}

impl Settings {
    /// The default tolerance. One a hundred times larger lets a heavy block sink into a light one.
    pub const TOLERANCE: f64 = 1e-6;

    /// The defaults of a method.
    pub fn of(method: Method) -> Self {
        Self {
            method,
            friction: Friction::Exact,
            iterations: match method {
                Method::Auto => 20,
                Method::GaussSeidel => 40,
                Method::Jacobi | Method::Apgd | Method::Newton => 200,
                Method::Lemke => 10_000,
            },
            calming_iterations: 200,
            tolerance: Self::TOLERANCE,
            omega: if method == Method::Jacobi { 0.2 } else { 1.0 },
            lambda: 1.0,
            warm_start: 1.0,
            symmetric: false,
            safeguard: false,
            momentum: method == Method::Auto,
            pyramid_edges: 8,
            lanes: Lanes::Best,
        }
    }

    /// The same settings with this many iterations at most, for an island of any size.
    pub fn with_iterations(self, iterations: u32) -> Self {
        Self {
            iterations,
            calming_iterations: iterations,
            ..self
        }
    }

    /// Whether any setting of the sweeps differs from the default. `Auto` then sweeps before
    /// Newton's method in any case, so that the setting shows in the trace.
    pub(crate) fn tunes_sweeps(&self) -> bool {
        let of_sweeps = |settings: &Self| {
            let switches = [settings.symmetric, settings.safeguard, settings.momentum];
            (
                settings.omega,
                settings.lambda,
                settings.iterations,
                switches,
            )
        };
        of_sweeps(self) != of_sweeps(&Self::default()) || self.tolerance == 0.0
    }

    /// Whether contacts that the warm start has open are left out until they close. Under relaxed
    /// friction an open contact can bear load.
    pub(crate) fn predicts_active_set(&self) -> bool {
        self.method == Method::Auto && self.friction == Friction::Exact && self.warm_start > 0.0
    }

    /// Whether a warm start needs no iteration. It must be far within the tolerance, as impulses
    /// that are never corrected let bodies drift within it and never come to rest.
    pub(crate) fn starts_done(&self, residual: f64) -> bool {
        self.stops_at(SKIP_MARGIN * residual)
    }

    /// Whether a residual counts as converged. A tolerance of zero is replaced by the default one.
    pub(crate) fn accepts(&self, residual: f64) -> bool {
        residual
            <= if self.tolerance > 0.0 {
                self.tolerance
            } else {
                Self::TOLERANCE
            }
    }

    /// Whether an island may stop at this residual.
    pub(crate) fn stops_at(&self, residual: f64) -> bool {
        self.tolerance > 0.0 && residual <= self.tolerance
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(Method::Auto)
    }
}
