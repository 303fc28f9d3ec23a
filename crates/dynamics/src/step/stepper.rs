//! The outline of a step.

use nalgebra::{Isometry3, Vector3};
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::sharing::Sharing;
use trunnion_ccp::{self as ccp, Approach, Problem, SolveError, Solver, Spatial, Trace};

use super::connectors::Connectors;
use super::contact_forces::ContactForces;
use super::contacts::Contacts;
use super::correct::Corrector;
use super::detection::find_contacts;
use super::elasticity::add_elasticity;
use super::forces::{Forces, spend_loads};
use super::gaps::IslandClass;
use super::impacts::Impacts;
use super::integrate::{average_velocities, integrate};
use super::iterate::Iteration;
use super::jam::{Jams, judge_islands};
use super::prescribed::Prescribed;
use super::report::{StepError, StepReport, Stopwatch, check_finite};
use super::sleep::Sleepers;
use super::substeps::{Limits, Schedule, UNDER_RESOLVED};
use super::tyres::Tyres;
use super::workspace::{Selection, Workspace};
use crate::id::BodyId;
use crate::modes::{Laws, RestProblem};
use crate::settings::{Interval, Scheme};
use crate::state::State;

/// How often the impacts of one instant are resolved, each time with the contacts that the last found.
const MAX_IMPACT_STAGES: usize = 4;

/// The stages of a step, with their working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    pub report: StepReport,
    pub tracing: bool,
    pub tyres: Tyres,
    workspace: Workspace,
    forces: Forces,
    prescribed: Prescribed,
    connectors: Connectors,
    contacts: Contacts,
    contact_forces: ContactForces,
    sleepers: Sleepers,
    impacts: Impacts,
    iteration: Iteration,
    jams: Jams,
    limits: Limits,
    corrector: Corrector,
    sharing: Sharing,
    /// By body: its pose and velocity at the start of a step that changes them more than once.
    saved: Vec<(Isometry3<f64>, Spatial)>,
}

impl Stepper {
    /// Takes one step. If that fails, the bodies are as they were.
    pub fn step(&mut self, state: &mut State) -> Result<(), StepError> {
        let (mut watch, ledger) = (Stopwatch::start(), state.ledger);
        self.begin(state);
        let mut sharing = self.sharing;
        let outcome = sharing.run(|| self.advance(state, &mut watch));
        self.sharing = sharing;
        for (body, (pose, velocity)) in state.bodies.iter_mut().zip(&self.saved) {
            match outcome {
                Ok(()) => body.acceleration = (body.velocity - velocity) / state.settings.step,
                Err(_) => (body.pose, body.velocity, state.ledger) = (*pose, *velocity, ledger),
            }
        }
        if outcome.is_ok() {
            let loads = &self.contact_forces.on_walls.0;
            state.walls.record(loads, state.settings.step);
        }
        spend_loads(state);
        self.report.sort();
        watch.lap(&mut self.report.times.integration);
        outcome
    }

    fn begin(&mut self, state: &mut State) {
        self.report.clear();
        self.saved.clear();
        self.workspace.paused.flags.clear();
        self.workspace.interval = Interval::new(&state.settings);
        self.contact_forces.begin_step(state.bodies.len());
        self.impacts.crowds.begin_step();
        self.sleepers.wake_disturbed(&mut state.bodies);
    }

    /// All islands try the whole step. Those that cannot take it go on in substeps, while the others wait.
    fn advance(&mut self, state: &mut State, watch: &mut Stopwatch) -> Result<(), StepError> {
        let needs_projection = std::mem::take(&mut state.needs_projection);
        if needs_projection && self.workspace.interval.scheme == Scheme::Midpoint {
            self.save(state);
            self.impacts.problem.project_velocities(state)?;
        }
        let mut schedule = Schedule::new(self.workspace.interval, state.settings.max_substeps);
        loop {
            let is_whole = self.workspace.paused.flags.is_empty();
            self.workspace.interval = schedule.interval;
            let impact = self.attempt(state, &schedule, watch)?;
            self.contacts
                .manifolds
                .add_preloads(&mut self.workspace.problem);
            let limit = self.limits.least;
            if schedule.can_shorten() && limit.min(impact) < schedule.interval.length {
                if is_whole {
                    self.save(state);
                    self.limits
                        .pause_the_rest(state, &mut self.workspace, &self.impacts.crowds);
                    self.prescribed.hold_paused_loads(&self.workspace);
                    self.commit(state, Selection::Paused, watch)?;
                }
                schedule.retry(limit, impact);
                continue;
            }
            self.prescribed
                .recover_forces(state, &mut self.workspace, &self.forces);
            self.commit(state, Selection::Active, watch)?;
            if schedule.interval.is_last() {
                self.limits.was_split = !is_whole;
                self.report.substeps = schedule.taken + 1;
                return Ok(());
            }
            schedule.advance(limit);
        }
    }

    /// Solves the present interval, as far as that is not in vain, and finds the longest that each
    /// island allows. Returns the time until the first impact.
    fn attempt(
        &mut self,
        state: &mut State,
        schedule: &Schedule,
        watch: &mut Stopwatch,
    ) -> Result<f64, StepError> {
        let (interval, is_whole) = (schedule.interval, self.workspace.paused.flags.is_empty());
        let (mut impact_stages, mut is_relieved) = (0, false);
        // The contacts of a longer interval serve for a shorter one from the same state.
        let mut has_contacts = schedule.is_retry;
        loop {
            self.build(state, std::mem::take(&mut has_contacts), watch)?;
            self.workspace.solver.find_islands(&self.workspace.problem);
            self.impacts
                .find(state, &mut self.workspace, schedule.shortest());
            if self.impacts.any_due() && impact_stages < MAX_IMPACT_STAGES {
                impact_stages += 1;
                self.save(state);
                self.impacts.resolve(
                    state,
                    &self.workspace,
                    &mut self.contact_forces,
                    &mut self.prescribed,
                )?;
                continue;
            }
            if self.contacts.survey.any_turning {
                add_elasticity(state, &mut self.workspace);
            }
            self.impacts.abandon_due(&self.workspace);
            self.impacts.let_approach(state, &mut self.workspace);
            let impact = self.impacts.first();
            self.limits.reset(state.bodies.len());
            if schedule.can_shorten() && is_whole {
                self.limits.recall(state, &self.workspace);
            } else if schedule.can_shorten() && impact < interval.length {
                return Ok(impact);
            }
            let with_impact = self.impacts.islands().filter(|_| schedule.can_shorten());
            self.limits.defer(&self.workspace, with_impact);

            let approach = match interval.is_last() {
                true => Approach::Full {
                    tracing: self.tracing,
                },
                false => Approach::Quick,
            };
            let wanted = |island: usize| !self.limits.deferred[island];
            self.iteration.solve(
                state,
                &mut self.workspace,
                &self.connectors,
                approach,
                wanted,
            )?;
            watch.lap(&mut self.report.times.solve);
            if !is_relieved
                && self
                    .jams
                    .relieve(state, &mut self.workspace, &self.prescribed)
            {
                is_relieved = true;
                continue;
            }
            let bonds = &self.contacts.manifolds.bonds;
            self.limits
                .measure(state, &self.workspace, &self.iteration, bonds);
            return Ok(impact);
        }
    }

    /// Sets up the problem of the present interval, and finds its contacts unless it has them. It changes nothing that it reads, and so can be repeated.
    fn build(
        &mut self,
        state: &mut State,
        has_contacts: bool,
        watch: &mut Stopwatch,
    ) -> Result<(), StepError> {
        let (workspace, times) = (&mut self.workspace, &mut self.report.times);
        self.forces.apply(state, workspace);
        self.prescribed.apply(state, workspace);
        check_finite(&workspace.problem, |_| true)?;
        watch.lap(&mut times.forces);
        self.connectors.build(state, workspace);
        watch.lap(&mut times.rows);
        if !has_contacts {
            find_contacts(state, workspace, &self.impacts.crowds);
        }
        watch.lap(&mut times.collision);
        self.contacts
            .build(state, workspace, &self.contact_forces.histories);
        self.tyres
            .build(state, workspace, &self.contact_forces.histories);
        self.sleepers
            .leave_out(&mut state.bodies, &mut workspace.problem);
        let bodies = &workspace.problem.bodies;
        parallel::fill(&mut workspace.free, bodies.len(), Grain::LIGHT, |body| {
            bodies[body].velocity
        });
        watch.lap(&mut times.rows);
        Ok(())
    }

    /// Keeps the solution of the selected bodies, and moves them to the end of the interval.
    fn commit(
        &mut self,
        state: &mut State,
        selection: Selection,
        watch: &mut Stopwatch,
    ) -> Result<(), StepError> {
        let (workspace, report) = (&mut self.workspace, &mut self.report);
        let (interval, survey) = (workspace.interval, self.contacts.survey);
        check_finite(&workspace.problem, |body| {
            workspace.paused.selects(selection, &[body])
        })?;
        self.corrector
            .solve(state, workspace, &survey, selection, report)?;
        watch.lap(&mut report.times.stabilization);

        let corrections = self.corrector.velocities();
        average_velocities(workspace);
        let mut work = self.connectors.commit(state, workspace, selection, report);
        judge_islands(state, workspace, selection, &survey, corrections, report);
        work += self
            .contact_forces
            .commit(state, workspace, selection, &survey);
        work += self.contacts.manifolds.commit(
            state,
            workspace,
            selection,
            &mut self.contact_forces.histories,
        );
        work += self
            .tyres
            .commit(state, workspace, selection, &mut self.contact_forces);
        self.contact_forces
            .on_walls
            .commit(state, workspace, selection);
        work += integrate(
            state,
            workspace,
            selection,
            corrections,
            &self.limits.by_body,
        );
        state.ledger.record(&work);
        self.connectors.count_turns(state, interval.length);

        report.max_penetration = report.max_penetration.max(survey.deepest);
        report.contacts = workspace.problem.contacts.len();
        if selection == Selection::Active && UNDER_RESOLVED * self.limits.least < interval.length {
            let bodies = (0..).zip(&self.limits.by_body);
            let short = bodies.filter(|(_, limit)| UNDER_RESOLVED * **limit < interval.length);
            report
                .under_resolved
                .extend(short.map(|(body, _)| BodyId(body)));
        }
        if interval.is_last() {
            self.sleepers
                .fall_asleep(state, workspace, selection, !report.jammed.is_empty());
        }
        watch.lap(&mut report.times.integration);
        Ok(())
    }

    /// Notes the bodies' states, unless that has been done in this step.
    fn save(&mut self, state: &State) {
        if self.saved.is_empty() {
            let bodies = state.bodies.iter();
            self.saved
                .extend(bodies.map(|body| (body.pose, body.velocity)));
        }
    }

    /// Sets up a whole step in which no body sleeps.
    fn build_awake(&mut self, state: &mut State) -> Result<(), StepError> {
        self.wake_all();
        self.begin(state);
        self.build(state, false, &mut Stopwatch::start())
    }

    /// The problem of a whole step from this state.
    pub fn freeze(mut self, state: &mut State) -> Result<FrozenStep, StepError> {
        self.build_awake(state)?;
        Ok(FrozenStep(self.workspace.problem))
    }

    /// The same problem with what [`World::vibrations`](crate::World::vibrations) needs to know of it.
    pub fn rest_problem(mut self, state: &mut State) -> Result<RestProblem, StepError> {
        self.build_awake(state)?;
        let mut laws = Laws::default();
        for joint in state.joints.values() {
            joint.report_laws(&mut laws);
        }
        for element in state.elements.values() {
            element.report_laws(&mut laws);
        }
        self.contacts.manifolds.report_laws(&mut laws);
        self.tyres
            .report_laws(state, &self.workspace.problem, &mut laws);
        let loads = (0..state.bodies.len()).map(|body| self.forces.on(state, body));
        Ok(RestProblem {
            loads: loads.collect(),
            problem: self.workspace.problem,
            step: state.settings.step,
            laws,
        })
    }

    pub fn wake_all(&mut self) {
        self.sleepers.wakes_all = true;
    }

    /// Drops what is known of a body whose place another takes.
    pub fn forget(&mut self, body: BodyId) {
        if let Some(force) = self.contact_forces.by_body.get_mut(body.index()) {
            *force = Vector3::zeros();
        }
        if let Some(class) = self.workspace.classes.get_mut(body.index()) {
            *class = IslandClass::Small;
        }
        if let Some(stiffness) = self.iteration.stiffness.get_mut(body.index()) {
            *stiffness = Default::default();
        }
    }

    /// Whether a body's island was solved as a heap in the last step, which sets the rules for its gaps in the next.
    pub fn is_in_heap(&self, body: u32) -> bool {
        self.workspace.classes.get(body as usize) == Some(&IslandClass::Heap)
    }

    pub fn put_in_heap(&mut self, body: u32) {
        let classes = &mut self.workspace.classes;
        classes.resize(classes.len().max(body as usize + 1), IslandClass::Small);
        classes[body as usize] = IslandClass::Heap;
    }

    /// The mean of all contact forces on a body in the last step.
    pub fn contact_force(&self, body: BodyId) -> Vector3<f64> {
        self.contact_forces
            .by_body
            .get(body.index())
            .copied()
            .unwrap_or_default()
    }

    /// Adds to that a force of contacts that were solved elsewhere.
    pub fn add_contact_force(&mut self, body: BodyId, force: Vector3<f64>) {
        self.contact_forces.by_body[body.index()] += force;
    }

    /// The mean force in the last step of the contacts of `first` on `second`.
    pub fn contact_force_between(&self, state: &State, first: u32, second: u32) -> Vector3<f64> {
        self.contact_forces
            .between(state, &self.workspace, [first, second])
    }

    /// The energy in soft contacts.
    pub fn contact_energy(&self) -> f64 {
        self.contacts.manifolds.energy()
    }

    /// The last problem, solved.
    pub fn problem(&self) -> &Problem {
        &self.workspace.problem
    }

    /// The convergence of the last step, if it was recorded.
    pub fn trace(&self) -> &Trace {
        self.workspace.solver.trace()
    }
}

/// One step's problem, to be solved again and again with other settings.
#[derive(Clone, Debug)]
pub struct FrozenStep(Problem);

impl FrozenStep {
    /// The convergence under `settings`. A `warm_start` of zero starts cold.
    pub fn solve(&self, settings: &ccp::Settings) -> Result<Trace, SolveError> {
        let mut solver = Solver::default();
        solver.find_islands(&self.0);
        solver.solve_islands(&mut self.0.clone(), settings, Approach::Lab, |_| true)?;
        Ok(solver.trace().clone())
    }

    /// The number of contacts and of other rows.
    pub fn size(&self) -> (usize, usize) {
        (self.0.contacts.len(), self.0.rows().len())
    }
}
