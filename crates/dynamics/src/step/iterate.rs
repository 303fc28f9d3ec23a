//! Newton's method on the midpoint rule.
//!
//! The rows of joints and springs depend on where their bodies go, and so on the solution. They are
//! built from a guess, and again from each solution until that changes them no more. In smooth
//! motion the first guess is mostly good enough.

use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{self as ccp, Approach, Outcome, SolveError};

use super::connectors::Connectors;
use super::workspace::Workspace;
use crate::body::{GeometricStiffness, RigidBody};
use crate::inertia::diagonal_in;
use crate::linearization::Assessment;
use crate::path::Path;
use crate::settings::Scheme;
use crate::state::State;

/// The most solves of an island in one interval. One that needs more takes a shorter interval.
const MAX_PASSES: usize = 8;
/// An error of the rows that spoils the motion. Below it, passes end as soon as they gain little.
pub(super) const SERIOUS_ERROR: f64 = 1e-5;
/// Geometric stiffness that adds less than this share to a mass does not slow the passes down.
const NEGLIGIBLE_STIFFNESS: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct Iteration {
    /// What the last pass says of each joint's place, then of each link of an element.
    pub assessments: Vec<Assessment>,
    /// By body, from the forces of its last solve.
    pub stiffness: Vec<GeometricStiffness>,
    /// By island: the error of its last pass, and of the one before.
    pub errors: Vec<[f64; 2]>,
    /// By island: whether it is in the present pass.
    in_pass: Vec<bool>,
}

impl Iteration {
    /// Solves the islands that `wanted` picks.
    pub fn solve(
        &mut self,
        state: &mut State,
        workspace: &mut Workspace,
        connectors: &Connectors,
        mut approach: Approach,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<(), SolveError> {
        let (count, settings) = (workspace.solver.islands().len(), state.settings.solver);
        let is_midpoint = workspace.interval.scheme == Scheme::Midpoint;
        self.in_pass.clear();
        self.in_pass.extend((0..count).map(wanted));
        self.errors.clear();
        self.errors.resize(count, [0.0, f64::INFINITY]);
        self.stiffness.resize(
            if state.linked.is_empty() {
                0
            } else {
                state.bodies.len()
            },
            Default::default(),
        );
        for pass in 1..=MAX_PASSES {
            self.stiffen(state, workspace);
            let in_pass = |island: usize| self.in_pass[island];
            workspace
                .solver
                .solve_islands(&mut workspace.problem, &settings, approach, in_pass)?;
            self.assess(state, workspace, pass == 1);
            if !is_midpoint || pass == MAX_PASSES || !self.choose_islands(workspace) {
                break;
            }
            self.improve_guesses(state, workspace);
            connectors.rebuild(state, workspace, &self.in_pass);
            approach = Approach::Quick;
        }
        Ok(())
    }

    fn is_in_pass(&self, workspace: &Workspace, bodies: &[u32]) -> bool {
        workspace
            .island_of(bodies)
            .is_some_and(|island| self.in_pass[island])
    }

    /// Gives Newton's matrix the geometric stiffness: `(M + ¼ h² K)(v − guess) = M (v_free − guess) + D γ`.
    /// At the solution `v` is the guess, so that changes how fast it is found, and not what it is.
    ///
    /// Euler's scheme takes one pass, from the velocity at the start. It adds only what keeps a taut
    /// link from flipping, which is nothing unless the substeps have run out.
    fn stiffen(&self, state: &State, workspace: &mut Workspace) {
        let is_midpoint = workspace.interval.scheme == Scheme::Midpoint;
        let (share, spared) = if is_midpoint {
            (0.25, NEGLIGIBLE_STIFFNESS)
        } else {
            (1.0, 1.0)
        };
        let weight = share * workspace.interval.length.powi(2);
        for &index in &state.linked {
            let (body, stiffness) = (
                &state.bodies[index as usize],
                &self.stiffness[index as usize],
            );
            if *stiffness == GeometricStiffness::default() {
                continue;
            }
            let added = |stiffness: f64, mass: f64| (weight * stiffness - spared * mass).max(0.0);
            let more_mass = added(stiffness.linear, body.mass);
            let more_moments = stiffness.angular.zip_map(&body.inertia.moments, added);
            if more_mass + more_moments.sum() == 0.0 || !self.is_in_pass(workspace, &[index]) {
                continue;
            }
            let index = index as usize;
            let pose = &workspace.drifts[index].pose;
            let guess = if is_midpoint {
                workspace.paths[index].guess
            } else {
                body.velocity
            };
            let axes = body.inertia.world_from_principal(&pose.rotation);
            let mut stiffened = ccp::Body {
                inverse_mass: 1.0 / (body.mass + more_mass),
                inverse_inertia: diagonal_in(
                    &axes,
                    &(body.inertia.moments + more_moments).map(f64::recip),
                ),
                velocity: guess,
            };
            stiffened.velocity +=
                stiffened.response(&body.momentum(pose, &(workspace.free[index] - guess)));
            workspace.problem.bodies[index] = stiffened;
        }
    }

    /// Asks each joint and element how well its rows held, and sums up by island and by body.
    fn assess(&mut self, state: &State, workspace: &Workspace, is_first: bool) {
        let (kinematics, problem) = (workspace.kinematics(&state.bodies), &workspace.problem);
        let joints = state.joints.places();
        let mut assessments = std::mem::take(&mut self.assessments);
        assessments.resize(joints.len(), Assessment::default());
        // One without an island is prescribed, or asleep.
        let is_solved = |bodies: &[u32]| match workspace.island_of(bodies) {
            Some(island) => self.in_pass[island],
            None => is_first && !workspace.paused.any_of(bodies),
        };
        parallel::for_each(
            &mut assessments,
            Grain::HEAVY,
            |index, assessment| match &joints[index] {
                Some(joint) if is_solved(&joint.design.bodies()) => {
                    *assessment = joint.assess(&kinematics, problem)
                }
                _ if is_first => *assessment = Assessment::default(),
                _ => {}
            },
        );
        for element in state.elements.values() {
            if !workspace.paused.any_of(element.bodies()) {
                element.assess(&kinematics, problem, &mut |assessment| {
                    assessments.push(assessment)
                });
            }
        }

        for &body in &state.linked {
            if self.is_in_pass(workspace, &[body]) {
                self.stiffness[body as usize] = GeometricStiffness::default();
            }
        }
        for (errors, _) in self
            .errors
            .iter_mut()
            .zip(&self.in_pass)
            .filter(|(_, in_pass)| **in_pass)
        {
            *errors = [0.0, if is_first { f64::INFINITY } else { errors[0] }];
        }
        for assessment in &assessments {
            let island = workspace.island_of(&assessment.bodies);
            if let Some(island) = island.filter(|&island| self.in_pass[island]) {
                self.errors[island][0] = self.errors[island][0].max(assessment.error);
                for (&body, more) in assessment.bodies.iter().zip(&assessment.stiffness) {
                    self.stiffness[body as usize].linear += more.linear;
                    self.stiffness[body as usize].angular += more.angular;
                }
            }
        }
        self.assessments = assessments;
    }

    /// Keeps the islands that another pass would improve. Returns whether there are any.
    fn choose_islands(&mut self, workspace: &Workspace) -> bool {
        let islands = workspace.solver.islands().zip(&self.errors);
        for (in_pass, (island, &[error, earlier])) in self.in_pass.iter_mut().zip(islands) {
            let is_converging = error > 0.0 && error < 0.5 * earlier && !island.is_heap;
            let is_hopeless = island.outcome == Outcome::Jammed || !error.is_finite();
            *in_pass &= (is_converging || error > SERIOUS_ERROR) && !is_hopeless;
        }
        self.in_pass.contains(&true)
    }

    /// Makes the solution the next guess, and puts the bodies back to their free velocities.
    fn improve_guesses(&self, state: &State, workspace: &mut Workspace) {
        let Workspace {
            solver,
            problem,
            paths,
            drifts,
            free,
            interval,
            ..
        } = workspace;
        let islands = solver
            .islands()
            .zip(&self.in_pass)
            .filter(|(_, in_pass)| **in_pass);
        for index in islands
            .flat_map(|(island, _)| island.bodies)
            .map(|&body| body as usize)
        {
            let (body, drift): (&RigidBody, _) = (&state.bodies[index], &drifts[index]);
            if state.linked.binary_search(&(index as u32)).is_ok() {
                paths[index] = Path::new(body, drift, problem.bodies[index].velocity, interval);
            }
            problem.bodies[index] = body.for_solver(&drift.pose, free[index]);
        }
    }
}
