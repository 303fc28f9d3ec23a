//! One step of Anitescu and Tasora's method, stage by stage.

mod contacts;
mod correct;
mod forces;
mod gaps;
mod integrate;
mod jam;
mod joints;
mod manifolds;
mod prescribed;
mod pull;
mod report;
mod rotors;
mod sleep;

use nalgebra::Vector3;
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{Body, Problem, Solver};

pub(crate) use contacts::law_of;
pub(crate) use forces::potential_of_attraction;
pub(crate) use gaps::SLOP;
pub(crate) use pull::LivePull;
pub use pull::Pull;
pub use report::{StageTimes, StepError, StepReport};
pub(crate) use sleep::Rest;

use crate::rows::Correction;
use crate::{BodyId, SolveError, SolverSettings, Trace, World};
use gaps::Company;
use report::Stopwatch;

impl World {
    /// Advances the world by one step.
    pub fn step(&mut self) -> Result<&StepReport, StepError> {
        let mut watch = Stopwatch::start();
        self.report.clear();
        let outcome = self.advance(&mut watch);
        self.spend_loads();
        watch.lap(&mut self.report.times.integration);
        outcome.map(|()| &self.report)
    }

    fn advance(&mut self, watch: &mut Stopwatch) -> Result<(), StepError> {
        self.close_joints();
        self.add_attraction();
        self.build_problem(watch)?;
        self.solve(watch)?;
        if self.relieve_jams() {
            self.build_problem(watch)?;
            self.solve(watch)?;
        }
        self.correct_positions()?;
        watch.lap(&mut self.report.times.stabilization);
        self.store_joint_impulses();
        self.store_contact_impulses();
        self.judge_islands();
        self.integrate();
        self.find_rotors();
        self.fall_asleep();
        Ok(())
    }

    /// It may be called twice in a step, and so changes nothing that it reads.
    fn build_problem(&mut self, watch: &mut Stopwatch) -> Result<(), StepError> {
        self.apply_forces();
        watch.lap(&mut self.report.times.forces);
        self.build_joint_rows();
        self.prescribe_motion();
        check_finite(&self.scratch.problem)?;
        watch.lap(&mut self.report.times.rows);
        self.find_contacts();
        watch.lap(&mut self.report.times.collision);
        self.build_contact_rows();
        self.leave_out_sleepers();
        watch.lap(&mut self.report.times.rows);
        Ok(())
    }

    fn solve(&mut self, watch: &mut Stopwatch) -> Result<(), StepError> {
        let Scratch {
            problem,
            solver,
            tracing,
            ..
        } = &mut self.scratch;
        let solved = solver.solve(problem, &self.settings.solver, *tracing)?;
        (self.report.residual, self.report.iterations) = (solved.residual, solved.iterations);
        check_finite(problem)?;
        self.recover_prescribed_forces();
        watch.lap(&mut self.report.times.solve);
        Ok(())
    }

    /// The problem that the next step would solve, with the drives and loads as they are now.
    pub fn freeze(&self) -> Result<FrozenStep, StepError> {
        let mut world = self.clone();
        world.set_settings(crate::Settings {
            sleep: false,
            ..self.settings
        });
        world.close_joints();
        world.add_attraction();
        world.build_problem(&mut Stopwatch::start())?;
        Ok(FrozenStep(world.scratch.problem))
    }
}

/// No machine moves this fast, in m/s or rad/s, and squaring much more would overflow.
const RUNAWAY: f64 = 1e12;

fn check_finite(problem: &Problem) -> Result<(), StepError> {
    let is_sane = |body: &Body| body.velocity.norm_squared() < RUNAWAY * RUNAWAY;
    if !parallel::any(&problem.bodies, Grain::LIGHT, |body| !is_sane(body)) {
        return Ok(());
    }
    let sane = problem.bodies.iter().take_while(|body| is_sane(body));
    Err(StepError::NotFinite(BodyId(sane.count() as u32)))
}

/// One step's problem, to be solved again and again with other settings.
#[derive(Clone, Debug)]
pub struct FrozenStep(Problem);

impl FrozenStep {
    /// The convergence under `settings`. A `warm_start` of zero starts cold.
    pub fn solve(&self, settings: &SolverSettings) -> Result<Trace, SolveError> {
        let mut solver = Solver::default();
        solver.solve(&mut self.0.clone(), settings, true)?;
        Ok(solver.trace().clone())
    }

    /// The number of contacts and of other rows.
    pub fn size(&self) -> (usize, usize) {
        (self.0.contacts.len(), self.0.rows().len())
    }
}

/// The working memory of the stages, kept so that a steady step allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub problem: Problem,
    pub solver: Solver,
    pub tracing: bool,
    pub energy_in_contacts: f64,
    /// By body: the sum of the contact forces on it in the last step.
    pub contact_forces: Vec<Vector3<f64>>,
    pub loads: forces::Loads,
    /// By body: what the last solve found of its island, and what its contacts need to know of it.
    companies: Vec<Company>,
    outsides: Vec<contacts::Outside>,
    overlaps: gaps::Overlaps,
    corrections: Vec<Correction>,
    joints: joints::Tables,
    prescribed: prescribed::Prescribed,
    manifolds: manifolds::Manifolds,
    correction: correct::Corrector,
    rotors: rotors::Rotors,
    sleepers: sleep::Sleepers,
    /// By body or by island, for whichever stage needs them.
    flags: Vec<bool>,
    /// The force of attraction on each body.
    attraction: Vec<Vector3<f64>>,
}

impl Scratch {
    /// Drops what is known of a body whose place another takes.
    pub fn forget(&mut self, body: BodyId) {
        if let Some(force) = self.contact_forces.get_mut(body.index()) {
            *force = Vector3::zeros();
        }
        if let Some(company) = self.companies.get_mut(body.index()) {
            *company = Company::Small;
        }
    }
}
