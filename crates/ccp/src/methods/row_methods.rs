//! Runs the methods that work on an island's scalar rows: sweeps, APGD and Lemke's.

use super::apgd::Apgd;
use super::lemke;
use super::run::Run;
use super::simd::SimdContacts;
use super::sweeps::{StopRule, Sweeps};
use crate::island::elimination::Elimination;
use crate::island::system::{ConstraintBlock, SolverBody, System};
use crate::outcome::{IslandReport, Outcome, SolveError, Solved};
use crate::partition::IslandView;
use crate::settings::{Lanes, Method, Settings};
use crate::solutions::IslandSolutions;
use crate::trace::Recorder;
use crate::warm_start::WarmStart;

/// The number of contacts from which an island is swept with SIMD. With fewer, colours fill too few
/// lanes.
const MIN_SIMD_CONTACTS: usize = 40;

/// The buffers of those methods. They hold the last solution until it is written.
#[derive(Default)]
pub struct RowMethods {
    system: System,
    joints: Elimination,
    simd_contacts: SimdContacts,
    sweeps: Sweeps,
    apgd: Apgd,
}

impl RowMethods {
    pub fn sweep(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        stop_rule: StopRule,
        recorder: &mut Recorder,
    ) -> IslandReport {
        let start = self.load(view, settings, Some(stop_rule));
        let scale = self.scale(&start);
        let depth = match stop_rule {
            StopRule::Stagnated { .. } => self.fit_warm_start(start),
            StopRule::Tolerance => 0.0,
        };
        let mut run = Run::new(&mut self.system, settings, recorder, scale);
        self.sweeps
            .run(&mut run, &mut self.simd_contacts, stop_rule, depth);
        IslandReport::new(
            Outcome::from_residual(run.solved.residual, settings),
            run.solved,
        )
    }

    /// For an island with no solution: a few sweeps from zero, which keep its impulses bounded.
    pub fn sweep_jammed(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        iterations: u32,
    ) -> IslandReport {
        let bounded = Settings {
            friction: settings.friction,
            warm_start: 0.0,
            ..Settings::of(Method::GaussSeidel)
        };
        let swept = self.sweep(
            view,
            &bounded,
            StopRule::Tolerance,
            &mut Recorder::default(),
        );
        IslandReport::new(
            Outcome::Jammed,
            Solved {
                iterations,
                ..swept.solved
            },
        )
    }

    pub fn apgd(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        recorder: &mut Recorder,
    ) -> IslandReport {
        let start = self.load(view, settings, None);
        let scale = self.scale(&start);
        let mut run = Run::new(&mut self.system, settings, recorder, scale);
        self.apgd.solve(&mut run);
        IslandReport::new(
            Outcome::from_residual(run.solved.residual, settings),
            run.solved,
        )
    }

    pub fn lemke(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        recorder: &mut Recorder,
    ) -> Result<IslandReport, SolveError> {
        lemke::check_size(view, settings)?;
        let start = self.load(view, settings, None);
        let scale = self.scale(&start);
        let mut run = Run::new(&mut self.system, settings, recorder, scale);
        let (outcome, solved) = (lemke::solve(&mut run), run.solved);
        Ok(match outcome {
            Outcome::Jammed => self.sweep_jammed(view, settings, solved.iterations),
            _ => IslandReport::new(outcome, solved),
        })
    }

    /// The island's own bodies, each with its free velocity and with its present one.
    fn bodies(&self) -> impl Iterator<Item = (&SolverBody, &SolverBody)> {
        let system = &self.system;
        system.free.iter().zip(&system.solver_bodies).skip(1)
    }

    /// `Σ m v²` of the bodies' centres at the solution, and of what the constraints added to that.
    pub fn motion(&self) -> [f64; 2] {
        let (mut left, mut taken) = (0.0, 0.0);
        for (body, solved) in self.bodies() {
            let mass = 1.0 / body.inverse_mass;
            left += solved.velocity.xyz().norm_squared() * mass;
            taken += (solved.velocity - body.velocity).xyz().norm_squared() * mass;
        }
        [left, taken]
    }

    /// Whether several contacts or joints bear load, and so may share it.
    pub fn shares_load(&self) -> bool {
        let is_loaded = |block: &&ConstraintBlock| {
            self.system.impulses[block.rows()]
                .iter()
                .any(|&it| it != 0.0)
        };
        self.simd_contacts.is_packed() || self.system.blocks.iter().filter(is_loaded).count() > 1
    }

    /// Appends the solution.
    pub fn write(&mut self, view: &IslandView, solutions: &mut IslandSolutions) {
        self.joints.restore(&mut self.system);
        self.simd_contacts.list_impulses(&mut solutions.contacts);
        self.system.write(view, solutions);
    }

    /// Loads the island at its warm start, for sweeps if they have a `stop_rule`.
    fn load(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        stop_rule: Option<StopRule>,
    ) -> WarmStart {
        let Self {
            system,
            joints,
            simd_contacts,
            ..
        } = self;
        system.load_bodies(view);
        joints.clear();
        if matches!(stop_rule, Some(StopRule::Stagnated { .. })) {
            system.load_rows_eliminating_joints(view, joints, settings.warm_start);
        } else {
            system.load_rows(view, joints, settings.warm_start, |_| true);
        }
        let uses_simd = stop_rule.is_some() && view.contacts.len() >= MIN_SIMD_CONTACTS;
        simd_contacts.clear();
        let mut load_contact = |source: u32| {
            let impulse = view.impulse(source) * settings.warm_start;
            system.load_contact(view, joints, source, impulse);
        };
        if uses_simd {
            simd_contacts
                .arrange(view, joints, settings.lanes == Lanes::Scalar)
                .for_each(load_contact);
        } else {
            view.contacts
                .iter()
                .for_each(|&source| load_contact(source));
        }
        if !system.rows.is_empty() {
            system.refresh_velocities();
        }
        let mut start = WarmStart::default();
        if uses_simd && settings.lanes != Lanes::Scalar {
            // SAFETY: `arrange` was given this view above.
            start = unsafe { simd_contacts.pack(view, system, settings) };
        }
        start.unloaded = (start.unloaded).merge(system.measure_unloaded(settings.friction));
        start
    }

    /// Reduces a heap's warm start if it is that of a past blow, and returns its depth.
    fn fit_warm_start(&mut self, mut start: WarmStart) -> f64 {
        self.system.add_rows_to(&mut start);
        if start.diagonal == 0.0 {
            return 0.0;
        }
        let squared_change = self.system.squared_change();
        if let Some(factor) = start.reduction(squared_change) {
            self.system.scale_impulses(factor);
            self.simd_contacts.scale_impulses(factor);
        }
        start.depth(squared_change)
    }

    /// The residual's divisor.
    fn scale(&self, start: &WarmStart) -> f64 {
        start.unloaded.scale(self.system.liveliest)
    }
}
