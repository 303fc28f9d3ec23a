//! A joint in a running world: the rows that it adds to each step, and what it keeps of the answer.

use nalgebra::Vector3;
use trunnion_ccp::{Problem, Row, Spatial, parts};

use super::drive::Servo;
use super::{Drive, Joint, JointKind, JointState, Link};
use crate::body::RigidBody;
use crate::rows::{Equation, Impulse, Rows};

/// The compliance of a row in a closed loop, as a share of its weight. It makes redundant rows share
/// a load evenly and carries a linkage through a singular pose; a hundredth of it does neither.
const LOOP_GIVE: f64 = 1e-6;
/// Other rows are never redundant, and get only what keeps the solver's matrices finite.
/// A chain under 100,000 times the weight of a link then stretches by under a micrometre a joint.
pub(super) const TREE_GIVE: f64 = 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct LiveJoint {
    pub design: Joint,
    pub drive: Option<Drive>,
    pub brake: f64,
    /// The rating of an exact drive while it is jammed.
    pub stalled: Option<f64>,
    pub in_loop: bool,
    /// The turn about the axis, counting whole turns.
    pub turn: f64,
    /// The position at the start of the step.
    pub coordinate: Option<Equation>,
    /// The first of its rows. Its equations come first, then the drive.
    pub first_row: usize,
    /// From each centre of mass to its anchor, at the start of the step.
    pub arms: [Vector3<f64>; 2],
    equations: [Impulse; 6],
    pub drive_impulse: Impulse,
    /// The low limit, the high limit, the brake and the spring.
    others: [Impulse; 4],
    servo: Servo,
    acceleration: f64,
    effort: f64,
    pub power: f64,
    work: f64,
    pub force: Vector3<f64>,
    torque: Vector3<f64>,
}

impl LiveJoint {
    pub fn new(design: Joint) -> Self {
        Self {
            design,
            drive: None,
            brake: 0.0,
            stalled: None,
            in_loop: false,
            turn: 0.0,
            coordinate: None,
            first_row: 0,
            arms: [Vector3::zeros(); 2],
            equations: Default::default(),
            drive_impulse: Impulse::default(),
            others: Default::default(),
            servo: Servo::default(),
            acceleration: 0.0,
            effort: 0.0,
            power: 0.0,
            work: 0.0,
            force: Vector3::zeros(),
            torque: Vector3::zeros(),
        }
    }

    pub fn link(&self, bodies: &[RigidBody], step: f64) -> Link {
        Link::new(bodies, self.design.bodies(), &self.design.frames, step)
    }

    pub fn position(&self, link: &Link) -> Option<Equation> {
        Some(
            self.design
                .kind
                .coordinate(link, self.turn)?
                .affine(1.0, self.design.start_position),
        )
    }

    pub fn for_each_equation(&self, link: &Link, keep: impl FnMut(&Equation)) {
        self.design.kind.equations(link, self.turn, keep);
    }

    /// Whether its rows alone settle the body's whole motion, given the base's.
    pub fn prescribes_motion(&self) -> bool {
        let unhindered =
            self.design.limits.is_none() && self.design.spring.is_none() && self.brake == 0.0;
        match self.design.kind {
            JointKind::Fixed => true,
            JointKind::Revolute | JointKind::Prismatic | JointKind::Screw { .. } => {
                unhindered && self.is_driven_exactly()
            }
            _ => false,
        }
    }

    pub fn is_driven_exactly(&self) -> bool {
        self.stalled.is_none() && self.drive.is_some_and(|drive| drive.is_exact())
    }

    fn rating(&self) -> Option<f64> {
        match self.drive? {
            Drive::Flow { efforts, .. } => Some(efforts[usize::from(self.effort > 0.0)].abs()),
            drive => drive.rating().or(self.stalled),
        }
    }

    pub fn is_at_rating(&self) -> bool {
        self.rating()
            .is_some_and(|rating| rating > 0.0 && self.effort.abs() >= rating * (1.0 - 1e-6))
    }

    fn give(&self) -> f64 {
        if self.in_loop { LOOP_GIVE } else { TREE_GIVE }
    }

    /// Adds the rows of a step.
    pub fn push_rows(&mut self, link: &Link, rows: &mut Rows) {
        self.push_equations(link, rows);
        let Some(position) = self.coordinate else {
            return;
        };
        let drive = self
            .drive
            .map(|drive| self.push_drive(drive, &position, rows));
        self.drive_impulse.attach(drive, rows.problem);
        let [low, high] = self.push_limits(&position, rows);
        let grip = self.brake * rows.step;
        let brake = (grip > 0.0)
            .then(|| rows.force(Row::bounded(position.drift, [-grip, grip]), position.terms));
        let spring = self.design.spring.and_then(|spring| {
            rows.spring(
                &position.affine(1.0, -spring.rest_position),
                spring.stiffness,
                spring.damping,
            )
        });
        for (impulse, row) in self.others.iter_mut().zip([low, high, brake, spring]) {
            impulse.attach(row, rows.problem);
        }
    }

    /// Adds the rows that hold the two bodies together, as one block.
    pub fn push_equations(&mut self, link: &Link, rows: &mut Rows) {
        (self.first_row, self.arms, self.coordinate) =
            (rows.next_index(), link.now.arms, self.position(link));
        let (give, first) = (self.give(), self.first_row);
        self.design.kind.equations(link, self.turn, |equation| {
            let index = rows.equality(equation.value, equation.drift, give, equation.terms);
            rows.problem.rows_mut()[index].continues_block = index > first;
            self.equations[index - first].attach(index, rows.problem);
        });
    }

    pub fn push_limits(&self, position: &Equation, rows: &mut Rows) -> [Option<usize>; 2] {
        let [low, high] = match self.design.kind {
            JointKind::Rope { length } => [f64::NEG_INFINITY, length],
            _ => self
                .design
                .limits
                .unwrap_or([f64::NEG_INFINITY, f64::INFINITY]),
        };
        [(1.0, -low), (-1.0, high)].map(|(sign, offset)| {
            offset
                .is_finite()
                .then(|| rows.limit(&position.affine(sign, offset)))
        })
    }

    fn push_drive(&self, drive: Drive, position: &Equation, rows: &mut Rows) -> usize {
        let (step, mut rating) = (rows.step, self.rating());
        let bias = match drive {
            Drive::Effort(effort) => {
                return rows.force(Row::bounded(0.0, [effort * step; 2]), position.terms);
            }
            Drive::Flow { target, efforts } => {
                let bounds = efforts.map(|effort| effort * step);
                return rows.force(
                    Row::bounded(position.drift - target, bounds),
                    position.terms,
                );
            }
            Drive::Speed { target, .. } => -target,
            Drive::Position {
                target, max_speed, ..
            } => {
                let speed = match rating {
                    Some(rating) => self.servo.speed(
                        position.value,
                        target,
                        rating,
                        1.0 / rows.problem.weight(&position.terms),
                        step,
                    ),
                    None => (target - position.value) / step,
                };
                rating = rating.map(|rating| self.servo.allowance(rating));
                let most = max_speed.map_or(f64::INFINITY, |most| most.max(0.0));
                position.drift - speed.clamp(-most, most)
            }
        };
        if let Some(rating) = rating {
            return rows.force(
                Row::bounded(bias, [-rating * step, rating * step]),
                position.terms,
            );
        }
        let index = rows.equality(0.0, bias, self.give(), position.terms);
        rows.problem.rows_mut()[index].continues_block = index > self.first_row;
        index
    }

    /// Reads the solved step, before the bodies move.
    pub fn store(&mut self, problem: &Problem, step: f64) {
        let mut on_body = Spatial::zeros();
        for impulse in self
            .equations
            .iter_mut()
            .chain(&mut self.others)
            .chain([&mut self.drive_impulse])
        {
            impulse.store(problem);
            if let Some(row) = impulse.row {
                on_body += problem.terms(row as usize)[1].jacobian * impulse.value;
            }
        }
        let (force, torque) = parts(&(on_body / step));
        (self.force, self.torque) = (force, torque - self.arms[1].cross(&force));
        self.effort = self.drive_impulse.value / step;

        let Some(position) = self.coordinate else {
            return;
        };
        let speed = problem.rate(&position.terms);
        self.acceleration = (speed - position.rate) / step;
        self.power = self.effort * (position.rate + speed) / 2.0;
        self.work += self.power * step;
        let mut on_target = true;
        match (self.drive, self.rating()) {
            (Some(Drive::Position { target, .. }), Some(rating)) => {
                self.servo
                    .observe(target, rating, self.effort, self.acceleration, step);
                on_target =
                    (position.value + (speed + position.drift) * step - target).abs() < 1e-6;
            }
            _ => self.servo = Servo::default(),
        }
        if on_target && !self.is_at_rating() {
            self.stalled = None;
        }
    }

    /// Follows the turn after the bodies have moved for `step` at their velocities.
    pub fn count_turns(&mut self, bodies: &[RigidBody], step: f64) {
        if self.design.kind.turns()
            || self.design.kind == JointKind::Cylindrical
            || self.design.kind == JointKind::Planar
        {
            let frames = self.link(bodies, 0.0).now;
            let [base, body] = self
                .design
                .bodies()
                .map(|body| parts(&bodies[body as usize].velocity).1);
            self.turn = frames.turn(self.turn + step * frames.axis.dot(&(body - base)));
        }
    }

    /// The energy in its spring.
    pub fn stored_energy(&self, bodies: &[RigidBody]) -> f64 {
        self.design.spring.map_or(0.0, |spring| {
            let position = self
                .position(&self.link(bodies, 0.0))
                .map_or(spring.rest_position, |position| position.value);
            0.5 * spring.stiffness * (position - spring.rest_position).powi(2)
        })
    }

    pub fn state(&self, bodies: &[RigidBody]) -> JointState {
        let link = self.link(bodies, 0.0);
        let position = self.position(&link);
        JointState {
            anchors: [0, 1].map(|side| {
                bodies[self.design.bodies()[side] as usize].position() + link.now.arms[side]
            }),
            axis: link.now.axis,
            position: position.map_or(0.0, |position| position.value),
            speed: position.map_or(0.0, |position| position.rate),
            angle: link.now.turn(self.turn),
            travel: link.now.slide(),
            acceleration: self.acceleration,
            effort: self.effort,
            power: self.power,
            work: self.work,
            force: self.force,
            torque: self.torque,
            gap: self.design.kind.gap(&link, self.turn),
        }
    }

    /// Takes a new design, and keeps the drive, the count of turns and the work done.
    pub fn redesign(&mut self, design: Joint) {
        let Self {
            drive,
            brake,
            work,
            turn,
            ..
        } = *self;
        let turn = turn
            + if design.kind.turns() {
                self.design.start_position - design.start_position
            } else {
                0.0
            };
        *self = Self {
            drive,
            brake,
            work,
            turn,
            ..Self::new(design)
        };
    }
}
