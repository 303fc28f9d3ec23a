//! A problem of one instant, in which only rigid constraints act and nothing moves.

use nalgebra::Vector3;
use trunnion_ccp::{
    self as ccp, Outcome, Problem, Row, SolveError, Solver, Spatial, Term, parts, spatial,
};

use crate::equation::{Equation, JOINT_SLOP};
use crate::joint::{Drive, TREE_GIVE};
use crate::ledger::Work;
use crate::state::State;

#[derive(Clone, Debug, Default)]
pub(super) struct ImpulsiveProblem {
    /// With the bodies at their present velocities.
    pub problem: Problem,
    solver: Solver,
    /// The world's index of each body of the problem.
    members: Vec<u32>,
    /// By the world's index: one more than the body's index in the problem, or zero.
    places: Vec<u32>,
    /// By row: whose it is, and its impulse and its work so far.
    rows: Vec<(Source, f64, f64)>,
    /// The velocities before the last solve.
    before: Vec<Spatial>,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// With the arm from its body's center of mass to its anchor.
    Joint {
        index: u32,
        arm: Vector3<f64>,
        is_drive: bool,
    },
    Coupling(u32),
    /// The inertia of a motor's rotor, which keeps what it is given.
    Rotor,
}

/// What a joint's rows are for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Exact drives keep their speed, and closed limits hold.
    Impact,
    /// Exact drives of speed take up their target.
    Start,
}

impl ImpulsiveProblem {
    pub fn clear(&mut self, bodies: usize) {
        self.places.resize(bodies, 0);
        for body in self.members.drain(..) {
            self.places[body as usize] = 0;
        }
        self.problem.clear();
        self.rows.clear();
    }

    /// Adds a body that impulses move. Any other that a constraint names is immovable.
    pub fn add_body(&mut self, index: u32, state: &State) {
        let (place, body) = (self.place(index, state), &state.bodies[index as usize]);
        self.problem.bodies[place as usize] = body.for_solver(&body.pose, body.velocity);
    }

    /// A body's index in the problem.
    pub fn place(&mut self, index: u32, state: &State) -> u32 {
        if self.places[index as usize] == 0 {
            let velocity = state.bodies[index as usize].velocity;
            self.problem.bodies.push(ccp::Body::immovable(velocity));
            self.members.push(index);
            self.places[index as usize] = self.members.len() as u32;
        }
        self.places[index as usize] - 1
    }

    fn push_row(&mut self, source: Source, row: Row, give: f64, terms: &[Term], state: &State) {
        terms
            .iter()
            .for_each(|term| _ = self.place(term.body, state));
        let local = terms.iter().map(|term| Term {
            body: self.places[term.body as usize] - 1,
            ..*term
        });
        let index = self.problem.push_row(row, local);
        let weight = self.problem.weight(self.problem.terms(index));
        self.problem.rows_mut()[index].compliance = give * weight;
        self.rows.push((source, 0.0, 0.0));
    }

    /// Adds the joints and the couplings that act on a body of which `counts` is true.
    pub fn add_joints(&mut self, state: &State, purpose: Purpose, counts: impl Fn(u32) -> bool) {
        for (index, joint) in state.joints.iter() {
            if !joint.design.bodies().into_iter().any(&counts) {
                continue;
            }
            let link = joint.link(&state.bodies);
            let (arm, first) = (link.middle.arms[1], self.rows.len());
            let source = |is_drive: bool| Source::Joint {
                index,
                arm,
                is_drive,
            };
            joint.for_each_equation(&link, |equation| {
                let row = Row {
                    continues_block: self.rows.len() > first,
                    ..Row::equality(0.0)
                };
                self.push_row(source(false), row, joint.give(), &equation.terms, state);
            });
            let Some(position) = joint.position(&link) else {
                continue;
            };
            if joint.is_driven_exactly() {
                let speed = match joint.drive {
                    Some(Drive::Speed { target, .. }) if purpose == Purpose::Start => target,
                    _ => position.quantity.rate,
                };
                self.push_row(
                    source(true),
                    Row::equality(-speed),
                    joint.give(),
                    &position.terms,
                    state,
                );
            }
            if joint.rotor_inertia() > 0.0 {
                self.push_row(
                    Source::Rotor,
                    Row::equality(0.0),
                    0.0,
                    &position.terms,
                    state,
                );
                self.problem.rows_mut()[self.rows.len() - 1].compliance =
                    1.0 / joint.rotor_inertia();
            }
            for Equation { quantity, terms } in joint.room(&position).into_iter().flatten() {
                if purpose == Purpose::Impact && quantity.value < JOINT_SLOP {
                    self.push_row(source(false), Row::one_sided(0.0), 0.0, &terms, state);
                }
            }
        }
        for (index, coupling) in state.couplings.iter() {
            if coupling.bodies(&state.joints).any(&counts) {
                let shares = coupling.design.terms.iter().filter_map(|(id, factor)| {
                    let joint = &state.joints[id.0];
                    Some(
                        joint
                            .position(&joint.link(&state.bodies))?
                            .affine(*factor, 0.0)
                            .terms,
                    )
                });
                let terms: Vec<_> = shares.flatten().collect();
                self.push_row(
                    Source::Coupling(index),
                    Row::equality(0.0),
                    TREE_GIVE,
                    &terms,
                    state,
                );
            }
        }
    }

    /// Solves from no impulses. Returns whether there is a solution; if not, nothing has changed.
    pub fn solve(&mut self, settings: &ccp::Settings) -> Result<bool, SolveError> {
        self.before.clear();
        self.before
            .extend(self.problem.bodies.iter().map(|body| body.velocity));
        for (index, (source, ..)) in self.rows.iter().enumerate() {
            if matches!(source, Source::Rotor) {
                let rate = self.problem.rate(self.problem.terms(index));
                self.problem.rows_mut()[index].bias = -rate;
            }
        }
        let cold = ccp::Settings {
            warm_start: 0.0,
            ..*settings
        };
        let solved = self.solver.solve(&mut self.problem, &cold, false)?;
        let is_sound = solved.residual.is_finite()
            && self
                .solver
                .islands()
                .all(|island| island.outcome != Outcome::Jammed);
        if !is_sound {
            self.undo();
        }
        Ok(is_sound)
    }

    /// Goes back to the velocities before the last solve.
    pub fn undo(&mut self) {
        for (body, before) in self.problem.bodies.iter_mut().zip(&self.before) {
            body.velocity = *before;
        }
    }

    /// The mean of a body's velocities before and after the last solve.
    pub fn mean_velocity(&self, body: u32) -> Spatial {
        (self.before[body as usize] + self.problem.bodies[body as usize].velocity) / 2.0
    }

    /// Adds the rows' impulses of the last solve, and their work, to those so far.
    pub fn keep(&mut self) {
        for (index, row) in self.problem.rows().iter().enumerate() {
            let terms = self.problem.terms(index).iter();
            let rate: f64 = terms
                .map(|term| term.jacobian.dot(&self.mean_velocity(term.body)))
                .sum();
            self.rows[index].1 += row.impulse;
            self.rows[index].2 += row.impulse * rate;
        }
    }

    /// Gives the world's bodies their new velocities, and its joints their impulses. `on_immovable`
    /// is told of each impulse on a body that was not moved.
    pub fn finish(
        &self,
        state: &mut State,
        work: &mut Work,
        mut on_immovable: impl FnMut(u32, Spatial),
    ) {
        for (&index, body) in self.members.iter().zip(&self.problem.bodies) {
            state.bodies[index as usize].velocity = body.velocity;
        }
        for (row, &(source, impulse, done)) in self.rows.iter().enumerate() {
            let terms = self.problem.terms(row);
            for term in terms
                .iter()
                .filter(|term| !self.problem.bodies[term.body as usize].is_movable())
            {
                on_immovable(self.members[term.body as usize], term.jacobian * impulse);
            }
            match source {
                Source::Joint {
                    index,
                    arm,
                    is_drive,
                } => {
                    let (force, torque) = parts(&(terms[1].jacobian * impulse));
                    let on_body = spatial(force, torque - arm.cross(&force));
                    if is_drive {
                        state.joints[index].record_impact(on_body, impulse, done);
                    } else {
                        state.joints[index].record_impact(on_body, 0.0, 0.0);
                        work.impacts -= done;
                    }
                }
                Source::Coupling(index) => {
                    state.couplings[index].impact_impulse += impulse;
                    work.impacts -= done;
                }
                Source::Rotor => {}
            }
        }
    }

    /// Changes the velocities by the least that makes them fit the joints, as at the start of a run.
    pub fn project_velocities(&mut self, state: &mut State) -> Result<(), SolveError> {
        self.clear(state.bodies.len());
        for &body in &state.linked {
            self.add_body(body, state);
        }
        self.add_joints(state, Purpose::Start, |_| true);
        if self.solve(&state.settings.solver)? {
            let mut work = Work::default();
            self.keep();
            self.finish(state, &mut work, |_, _| ());
            state.ledger.record(&work);
        }
        Ok(())
    }
}
