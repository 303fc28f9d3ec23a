//! A joint in a running world: the rows that it adds to each step, and what it keeps of the answer.

use nalgebra::Vector3;
use trunnion_ccp::{Problem, Row, Spatial, parts};

use super::drive::Servo;
use super::{Drive, Joint, JointKind, JointState, Link};
use crate::body::RigidBody;
use crate::rows::{Correction, Draft, Equation, Impulse, PairRows};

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
    /// The turn about the axis, near enough to count whole turns by.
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

    #[inline(always)]
    pub fn link(&self, bodies: &[RigidBody], step: f64) -> Link {
        Link::new(bodies, self.design.bodies(), &self.design.frames, step)
    }

    #[inline(always)]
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

    /// The least and the greatest position.
    fn limits(&self) -> [f64; 2] {
        match (self.design.kind, self.design.limits) {
            (JointKind::Rope { length }, _) => [f64::NEG_INFINITY, length],
            (_, limits) => limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]),
        }
    }

    /// How many rows [`Self::push_rows`] adds.
    pub fn row_count(&self) -> usize {
        let (equations, has_position) = self.design.kind.counts();
        let [low, high] = self.limits().map(f64::is_finite);
        let others = [
            self.drive.is_some(),
            low,
            high,
            self.brake > 0.0,
            self.design.spring.is_some(),
        ];
        equations + others.iter().filter(|&&has| has && has_position).count()
    }

    /// Adds the rows of a step.
    pub fn push_rows(&mut self, link: &Link, rows: &mut impl PairRows) {
        self.push_equations(link, rows);
        let Some(position) = &self.coordinate else {
            return;
        };
        let drive = self
            .drive
            .map(|drive| self.drive_row(drive, position, rows));
        self.drive_impulse.push(drive, &position.terms, rows);
        let grip = self.brake * rows.step();
        let brake = (
            Row::bounded(position.drift, [-grip, grip]),
            Correction::None,
        );
        self.others[2].push((self.brake > 0.0).then_some(brake), &position.terms, rows);
        let spring = self.design.spring.map(|spring| {
            let stretch = position.affine(1.0, -spring.rest_position);
            let idle = (Row::bounded(0.0, [0.0; 2]), Correction::None);
            rows.spring(&stretch, spring.stiffness, spring.damping)
                .unwrap_or(idle)
        });
        self.others[3].push(spring, &position.terms, rows);
        self.push_limits(rows);
    }

    /// Adds the rows that hold the two bodies together, as one block.
    pub fn push_equations(&mut self, link: &Link, rows: &mut impl PairRows) {
        (self.first_row, self.arms, self.coordinate) =
            (rows.next_index(), link.now.arms, self.position(link));
        let (give, first) = (self.give(), self.first_row);
        self.design.kind.equations(link, self.turn, |equation| {
            let compliance = give * rows.weight(equation);
            let mut draft = rows.holding(equation.value, equation.drift, compliance);
            let index = rows.next_index() - first;
            draft.0.continues_block = index > 0;
            self.equations[index].push(Some(draft), &equation.terms, rows);
        });
    }

    /// Adds the rows of its limits, after [`Self::push_equations`].
    pub fn push_limits(&mut self, rows: &mut impl PairRows) {
        let [low, high] = self.limits();
        for (impulse, (sign, offset)) in self.others.iter_mut().zip([(1.0, -low), (-1.0, high)]) {
            impulse.row = None;
            if let Some(position) = self.coordinate.as_ref().filter(|_| offset.is_finite()) {
                let room = position.affine(sign, offset);
                impulse.push(Some(rows.limit(&room)), &room.terms, rows);
            }
        }
    }

    fn drive_row(&self, drive: Drive, position: &Equation, rows: &impl PairRows) -> Draft {
        let (step, mut rating) = (rows.step(), self.rating());
        let force = |bias: f64, efforts: [f64; 2]| {
            let bounds = efforts.map(|effort| effort * step);
            (Row::bounded(bias, bounds), Correction::None)
        };
        let bias = match drive {
            Drive::Effort(effort) => return force(0.0, [effort; 2]),
            Drive::Flow { target, efforts } => return force(position.drift - target, efforts),
            Drive::Speed { target, .. } => -target,
            Drive::Position {
                target, max_speed, ..
            } => {
                let speed = match rating {
                    Some(rating) => {
                        let inertia = 1.0 / rows.weight(position);
                        self.servo
                            .speed(position.value, target, rating, inertia, step)
                    }
                    None => (target - position.value) / step,
                };
                rating = rating.map(|rating| self.servo.allowance(rating));
                let most = max_speed.map_or(f64::INFINITY, |most| most.max(0.0));
                position.drift - speed.clamp(-most, most)
            }
        };
        if let Some(rating) = rating {
            return force(bias, [-rating, rating]);
        }
        let mut draft = rows.holding(0.0, bias, self.give() * rows.weight(position));
        draft.0.continues_block = rows.next_index() > self.first_row;
        draft
    }

    /// Reads the solved step, before the bodies move.
    pub fn store(&mut self, problem: &Problem, step: f64) {
        let mut on_body = Spatial::zeros();
        let mut store = |impulse: &mut Impulse| {
            impulse.store(problem);
            if let Some(row) = impulse.row {
                on_body += problem.terms(row as usize)[1].jacobian * impulse.value;
            }
        };
        self.equations.iter_mut().for_each(&mut store);
        self.others.iter_mut().for_each(&mut store);
        store(&mut self.drive_impulse);
        let (force, torque) = parts(&(on_body / step));
        (self.force, self.torque) = (force, torque - self.arms[1].cross(&force));
        self.effort = self.drive_impulse.value / step;

        let Some(position) = &self.coordinate else {
            return;
        };
        let speed = problem.rate(&position.terms);
        if self.design.kind.turns() {
            self.turn = position.value - self.design.start_position + speed * step;
        }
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

    /// Whether it turns about its axis though that is not its position, which [`Self::store`] follows.
    pub fn turns_aside(&self) -> bool {
        matches!(self.design.kind, JointKind::Cylindrical | JointKind::Planar)
    }

    /// Follows the turn after the bodies have moved for `step` at their velocities.
    pub fn count_turns(&mut self, bodies: &[RigidBody], step: f64) {
        if self.design.kind.turns() || self.turns_aside() {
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
