//! Closing a mechanism after an edit or a drag, by moving its bodies and not by throwing them.

use nalgebra::Vector3;
use trunnion_ccp::{Problem, Row, Solver, Spatial, Term, parts};

use crate::body::RigidBody;
use crate::joint::Topology;
use crate::rows::Rows;
use crate::{BodyId, SolverSettings, Stabilization, World};

/// Gauss-Newton rounds; a quarter of them turn a part all the way round.
const ROUNDS: usize = 60;
/// The furthest turn in one round, in radians, for which the linear rows are a fair guide.
const LONGEST_TURN: f64 = 0.4;
/// A round that moves nothing further than this, in metres or radians, is the last.
const SETTLED: f64 = 1e-10;
/// How much heavier a body counts that the user has placed, so that the others come to it.
const PLACED: f64 = 1e4;
/// The compliance, as a share of the row's weight, with which a joint keeps its position.
/// It is far softer than the joints, so a loop that cannot keep them all still closes.
const HOLD_GIVE: f64 = 1e-4;

/// What has changed since the last step.
#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    new_structure: bool,
    placed: Vec<BodyId>,
    /// The joints' positions before the first change of design.
    positions: Option<Vec<(u32, f64)>>,
}

impl World {
    pub(super) fn note_new_structure(&mut self) {
        self.pending.new_structure = true;
        self.wake_all();
    }

    pub(super) fn note_moved(&mut self, id: BodyId) {
        self.pending.placed.push(id);
        self.wake_all();
    }

    pub(super) fn before_redesign(&mut self) {
        self.note_new_structure();
        self.pending.positions.get_or_insert_with(|| {
            let positions = self.joints.iter().map(|(index, joint)| {
                Some((index, joint.position(&joint.link(&self.bodies, 0.0))?.value))
            });
            positions.flatten().collect()
        });
    }

    /// Replaces the pairs of bodies that pass through each other though they share no joint.
    pub fn set_apart(&mut self, pairs: impl IntoIterator<Item = [BodyId; 2]>) {
        let pairs: Vec<_> = pairs.into_iter().map(|pair| pair.map(|id| id.0)).collect();
        if pairs != self.apart {
            self.apart = pairs;
            self.note_new_structure();
        }
    }

    pub(super) fn ignored_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.joints
            .values()
            .filter(|joint| !joint.design.collide)
            .map(|joint| joint.design.bodies())
            .chain(self.apart.iter().copied())
    }

    /// Moves the bodies until the joints that edits have opened are closed. Each step begins with this.
    pub fn close_joints(&mut self) {
        let Pending {
            new_structure,
            placed,
            positions,
        } = std::mem::take(&mut self.pending);
        let heft = |id, _: &RigidBody| if placed.contains(&id) { PLACED } else { 1.0 };
        if new_structure {
            self.topology = Topology::new(&self.bodies, &mut self.joints, &self.couplings);
            let pairs: Vec<_> = self.ignored_pairs().collect();
            self.collisions.set_ignored(pairs);
        }
        if let Some(positions) = positions {
            self.settle(heft, |world, rows| {
                for &(index, held) in positions
                    .iter()
                    .filter(|(index, _)| world.joints.contains(*index))
                {
                    if let Some(position) = world.joints[index].coordinate {
                        rows.equality(position.value - held, 0.0, HOLD_GIVE, position.terms);
                    }
                }
            });
        }
        if new_structure || !placed.is_empty() {
            self.settle(heft, |_, _| ());
        }
    }

    /// Brings `point` of a body's frame as near to `target` as the joints, their limits and the
    /// couplings allow. Drives and contacts do not resist, and velocities stay as they are.
    pub fn drag(&mut self, id: BodyId, point: Vector3<f64>, target: Vector3<f64>) {
        self.close_joints();
        self.wake_all();
        // With equal masses, a heavy part follows a light one as readily as the reverse.
        let heft = |_, body: &RigidBody| {
            if body.is_fixed() {
                1.0
            } else {
                1.0 / body.mass
            }
        };
        self.settle(heft, |world, rows| {
            let body = &world.bodies[id.index()];
            let arm = body.arm(&point);
            let miss = body.position() + arm - target;
            // A target out of reach would make full steps swing to and fro, so they shorten with the miss.
            let compliance = 0.01 + miss.norm() / body.reach.max(arm.norm()).max(f64::MIN_POSITIVE);
            for axis in 0..3 {
                rows.force(
                    Row {
                        compliance,
                        ..Row::equality(miss[axis])
                    },
                    [Term::at(id.0, &arm, &Vector3::ith(axis, 1.0))],
                );
            }
        });
        self.settle(heft, |_, _| ());
    }

    /// Repeats the least movement that meets the joints and the rows that `wishes` adds.
    /// `heft` says how many times its mass each body counts.
    fn settle(
        &mut self,
        heft: impl Fn(BodyId, &RigidBody) -> f64,
        wishes: impl Fn(&World, &mut Rows),
    ) {
        let (mut problem, mut solver, mut corrections) =
            (Problem::default(), Solver::default(), Vec::new());
        let settings = SolverSettings {
            warm_start: 0.0,
            tolerance: 1e-9,
            ..SolverSettings::default()
        };
        for _ in 0..ROUNDS {
            problem.clear();
            corrections.clear();
            for (index, body) in (0..).zip(&self.bodies) {
                let (free, heft) = (
                    body.free_motion(&Vector3::zeros(), 0.0),
                    heft(BodyId(index), body),
                );
                problem.bodies.push(trunnion_ccp::Body {
                    inverse_mass: free.inverse_mass / heft,
                    inverse_inertia: free.inverse_inertia / heft,
                    velocity: Spatial::zeros(),
                });
            }
            let mut rows = Rows {
                problem: &mut problem,
                corrections: &mut corrections,
                step: 1.0,
                stabilization: Stabilization::Factor(1.0),
            };
            self.push_geometry(&mut rows);
            wishes(self, &mut rows);
            let is_met =
                |row: &Row| row.bias > -SETTLED && (row.bias < SETTLED || !row.is_equality());
            if problem.rows().iter().all(is_met)
                || solver.solve(&mut problem, &settings, false).is_err()
                || !self.shift(&problem)
            {
                break;
            }
        }
    }

    /// Adds the rows of joints, limits and couplings at the present poses.
    pub(super) fn push_geometry(&mut self, rows: &mut Rows) {
        for joint in self.joints.values_mut() {
            joint.push_equations(&joint.link(&self.bodies, 0.0), rows);
            joint.push_limits(rows);
        }
        for coupling in self.couplings.values_mut() {
            coupling.push_row(&self.joints, rows);
        }
    }

    /// Moves the bodies by a solved problem's velocities. Returns whether another round is due.
    fn shift(&mut self, problem: &Problem) -> bool {
        if problem
            .bodies
            .iter()
            .any(|body| !body.velocity.sum().is_finite())
        {
            return false;
        }
        let turn = problem
            .bodies
            .iter()
            .map(|body| parts(&body.velocity).1.norm())
            .fold(LONGEST_TURN, f64::max);
        for (body, solved) in self.bodies.iter_mut().zip(&problem.bodies) {
            if solved.velocity != Spatial::zeros() {
                body.pose = body.pose_after(&solved.velocity, LONGEST_TURN / turn);
            }
        }
        for joint in self.joints.values_mut() {
            joint.count_turns(&self.bodies, 0.0);
        }
        problem
            .bodies
            .iter()
            .any(|body| body.velocity.amax() > SETTLED)
    }
}
