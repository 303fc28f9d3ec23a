//! Two frames on two bodies, and the equations from which joints and springs are assembled.

use nalgebra::{Isometry3, Matrix3, UnitQuaternion, Vector3};
use std::f64::consts::TAU;
use trunnion_ccp::{Spatial, Term, parts};

use crate::body::RigidBody;
use crate::equation::{Equation, Quantity};
use crate::path::{Drift, Path};
use crate::settings::Interval;

/// The two frames in the world, at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Frames {
    base: UnitQuaternion<f64>,
    body: UnitQuaternion<f64>,
    /// The base's Z axis.
    pub axis: Vector3<f64>,
    /// From the base's anchor to the body's.
    pub offset: Vector3<f64>,
    /// From each center of mass to its anchor, the base's first.
    pub arms: [Vector3<f64>; 2],
}

impl Frames {
    /// `poses` are those of the centers of mass, and `mounts` the frames about them.
    #[inline(always)]
    fn new([first, second]: [&Isometry3<f64>; 2], mounts: &[Isometry3<f64>; 2]) -> Self {
        let arms = [
            first.rotation * mounts[0].translation.vector,
            second.rotation * mounts[1].translation.vector,
        ];
        let base = first.rotation * mounts[0].rotation;
        Self {
            base,
            body: second.rotation * mounts[1].rotation,
            axis: z_axis(&base),
            offset: (second.translation.vector - first.translation.vector) + (arms[1] - arms[0]),
            arms,
        }
    }

    #[inline(always)]
    fn across_axis(&self, vector: &Vector3<f64>) -> Vector3<f64> {
        vector - self.axis * self.axis.dot(vector)
    }

    /// The part of the offset that lies across the axis.
    #[inline(always)]
    pub fn off_axis(&self) -> Vector3<f64> {
        self.across_axis(&self.offset)
    }

    #[inline(always)]
    pub fn slide(&self) -> f64 {
        self.axis.dot(&self.offset)
    }

    /// The direction of the offset.
    pub fn line(&self) -> Vector3<f64> {
        self.offset.try_normalize(0.0).unwrap_or(self.axis)
    }

    /// The turn about the axis, with as many whole turns as bring it nearest to `guess`.
    pub fn turn(&self, guess: f64) -> f64 {
        let relative = self.base.inverse() * self.body;
        // Whole turns are put right below, so the quicker arctangent of one argument serves.
        let angle = if relative.k == 0.0 {
            0.0
        } else {
            2.0 * (relative.k / relative.w).atan()
        };
        let turns = (guess - angle) / TAU;
        if turns.abs() < 0.5 {
            angle
        } else {
            angle + TAU * turns.round()
        }
    }

    /// The rotation vector that leans the base's axis onto the body's, for small angles.
    #[inline(always)]
    fn lean(&self) -> Vector3<f64> {
        self.axis.cross(&z_axis(&self.body))
    }

    /// The rotation vector from the base's frame to the body's, for small angles.
    fn twist(&self) -> Vector3<f64> {
        let relative = self.body * self.base.inverse();
        relative.imag() * 2.0_f64.copysign(relative.w)
    }

    /// The rotation vector from the base's frame to the body's, in the base's axes, and the matrix
    /// that gives its rate from the relative angular velocity. Of the two ways round, it takes the
    /// one that is the shorter at `start`.
    fn rotation(&self, start: &Self) -> (Vector3<f64>, Matrix3<f64>) {
        let sense = 1.0_f64.copysign((start.base.inverse() * start.body).w);
        let relative = (self.base.inverse() * self.body).into_inner() * sense;
        let sine = relative.imag().norm();
        let half = sine.atan2(relative.w);
        let (scale, weight) = if sine > 1e-4 {
            (
                half / sine,
                (1.0 - half * relative.w / sine) / (4.0 * half * half),
            )
        } else {
            (1.0 + sine * sine / 6.0, 1.0 / 12.0)
        };
        let vector = relative.imag() * (2.0 * scale);
        let cross = vector.cross_matrix();
        let rate = Matrix3::identity() - cross / 2.0 + cross * cross * weight;
        (vector, rate * self.base.inverse().to_rotation_matrix())
    }

    fn cross_arm(&self) -> Vector3<f64> {
        self.body * Vector3::x()
    }
}

#[inline(always)]
fn z_axis(rotation: &UnitQuaternion<f64>) -> Vector3<f64> {
    rotation.to_rotation_matrix().into_inner().column(2).into()
}

/// The frames at one instant, with the body's motion relative to the base.
#[derive(Clone, Copy, Debug)]
pub struct RelativeMotion {
    pub frames: Frames,
    /// The velocity of the body's anchor over the base.
    pub sliding: Vector3<f64>,
    pub turning: Vector3<f64>,
}

impl RelativeMotion {
    #[inline(always)]
    fn new(frames: Frames, velocities: [&Spatial; 2]) -> Self {
        let ((base, base_spin), (body, body_spin)) = (parts(velocities[0]), parts(velocities[1]));
        let carried = base + base_spin.cross(&(frames.arms[0] + frames.offset));
        Self {
            frames,
            sliding: body + body_spin.cross(&frames.arms[1]) - carried,
            turning: body_spin - base_spin,
        }
    }
}

/// The bodies, with their paths through an interval.
#[derive(Clone, Copy)]
pub(crate) struct Kinematics<'a> {
    pub bodies: &'a [RigidBody],
    pub drifts: &'a [Drift],
    pub paths: &'a [Path],
    pub interval: Interval,
}

impl Kinematics<'_> {
    /// `J v` just before the impulse.
    #[inline(always)]
    pub fn rate_before_impulse(&self, terms: &[Term]) -> f64 {
        let of = |term: &Term| term.jacobian.dot(&self.drifts[term.body as usize].velocity);
        terms.iter().map(of).sum()
    }
}

/// Two frames over an interval. Values are exact at its start and at the guessed end, and the
/// Jacobians are those of the middle, which makes the work of a joint's forces vanish.
pub struct Link {
    pub start: RelativeMotion,
    pub middle: Frames,
    pub end: RelativeMotion,
    /// The base's three axes in the middle.
    axes: [Vector3<f64>; 3],
    bodies: [u32; 2],
    guesses: [Spatial; 2],
    interval: Interval,
}

/// `frames` are in the bodies' own frames, and the result is about their centers of mass.
#[inline(always)]
pub fn mounts(bodies: [&RigidBody; 2], frames: &[Isometry3<f64>; 2]) -> [Isometry3<f64>; 2] {
    let mut mounts = *frames;
    mounts[0].translation.vector -= bodies[0].center;
    mounts[1].translation.vector -= bodies[1].center;
    mounts
}

impl Link {
    /// `frames` are in the bodies' own frames.
    #[inline(always)]
    pub fn new(kinematics: &Kinematics, bodies: [u32; 2], frames: &[Isometry3<f64>; 2]) -> Self {
        let (a, b) = (bodies[0] as usize, bodies[1] as usize);
        let (first, second) = (&kinematics.bodies[a], &kinematics.bodies[b]);
        let (base, body) = (&kinematics.paths[a], &kinematics.paths[b]);
        let mounts = mounts([first, second], frames);
        let start = Frames::new([&first.pose, &second.pose], &mounts);
        let middle = Frames::new([&base.middle, &body.middle], &mounts);
        let end = Frames::new([&base.end, &body.end], &mounts);
        Self {
            start: RelativeMotion::new(start, [&first.velocity, &second.velocity]),
            middle,
            end: RelativeMotion::new(end, [&base.end_velocity, &body.end_velocity]),
            axes: axes(&middle),
            bodies,
            guesses: [base.guess, body.guess],
            interval: kinematics.interval,
        }
    }

    /// At the present instant alone.
    pub fn now(all: &[RigidBody], bodies: [u32; 2], frames: &[Isometry3<f64>; 2]) -> Self {
        let (first, second) = (&all[bodies[0] as usize], &all[bodies[1] as usize]);
        let middle = Frames::new(
            [&first.pose, &second.pose],
            &mounts([first, second], frames),
        );
        let start = RelativeMotion::new(middle, [&first.velocity, &second.velocity]);
        Self {
            start,
            middle,
            end: start,
            axes: axes(&middle),
            bodies,
            guesses: [first.velocity, second.velocity],
            interval: Interval::default(),
        }
    }

    #[inline(always)]
    fn guessed_rate(&self, terms: &[Term; 2]) -> f64 {
        terms[0].jacobian.dot(&self.guesses[0]) + terms[1].jacobian.dot(&self.guesses[1])
    }

    /// From the value and the rate at the start, and those at the end.
    #[inline(always)]
    fn equation(&self, terms: [Term; 2], at_start: [f64; 2], at_end: [f64; 2]) -> Equation {
        let quantity = Quantity::new(at_start, at_end, self.guessed_rate(&terms), &self.interval);
        Equation { quantity, terms }
    }

    #[inline(always)]
    fn scalar(&self, terms: [Term; 2], of: impl Fn(&RelativeMotion) -> [f64; 2]) -> Equation {
        self.equation(terms, of(&self.start), of(&self.end))
    }

    /// Passes on the components of a vector error, given with its rate, along the middle's X and Y
    /// axes, and its Z axis too if `count` is three.
    #[inline(always)]
    fn components(
        &self,
        count: usize,
        terms: impl Fn(&Vector3<f64>) -> [Term; 2],
        of: impl Fn(&RelativeMotion) -> [Vector3<f64>; 2],
        keep: &mut impl FnMut(&Equation),
    ) {
        let (start, end) = (of(&self.start), of(&self.end));
        for axis in &self.axes[..count] {
            let along = |[error, rate]: &[Vector3<f64>; 2]| [error.dot(axis), rate.dot(axis)];
            keep(&self.equation(terms(axis), along(&start), along(&end)));
        }
    }

    /// The velocity of the body's anchor over the base, along `direction`.
    #[inline(always)]
    fn along(&self, direction: &Vector3<f64>) -> [Term; 2] {
        let Frames { arms, offset, .. } = &self.middle;
        [
            Term::at(self.bodies[0], &(arms[0] + offset), &-direction),
            Term::at(self.bodies[1], &arms[1], direction),
        ]
    }

    #[inline(always)]
    fn about(&self, axis: &Vector3<f64>) -> [Term; 2] {
        [
            Term::about(self.bodies[0], &-axis),
            Term::about(self.bodies[1], axis),
        ]
    }

    /// The anchors coincide: `Ψ = (x_b + r_b) − (x_a + r_a)`.
    pub fn together(&self, keep: &mut impl FnMut(&Equation)) {
        let error = |at: &RelativeMotion| [at.frames.offset, at.sliding];
        self.components(3, |axis| self.along(axis), error, keep);
    }

    /// The body's anchor lies on the base's axis.
    pub fn on_axis(&self, keep: &mut impl FnMut(&Equation)) {
        let error =
            |at: &RelativeMotion| [at.frames.off_axis(), at.frames.across_axis(&at.sliding)];
        self.components(2, |axis| self.along(axis), error, keep);
    }

    /// The two axes are parallel: `Ψ = z_a × z_b`.
    pub fn parallel(&self, keep: &mut impl FnMut(&Equation)) {
        let error = |at: &RelativeMotion| [at.frames.lean(), at.frames.across_axis(&at.turning)];
        self.components(2, |axis| self.about(axis), error, keep);
    }

    /// The two frames have the same attitude.
    pub fn aligned(&self, keep: &mut impl FnMut(&Equation)) {
        let error = |at: &RelativeMotion| [at.frames.twist(), at.turning];
        self.components(3, |axis| self.about(axis), error, keep);
    }

    /// The arms of a universal joint's cross are square: `Ψ = z_a · x_b`.
    pub fn square(&self) -> Equation {
        let normal = self.middle.cross_arm().cross(&self.middle.axis);
        self.scalar(self.about(&normal), |at| {
            let (arm, axis) = (at.frames.cross_arm(), at.frames.axis);
            [axis.dot(&arm), arm.cross(&axis).dot(&at.turning)]
        })
    }

    /// The travel along the axis.
    #[inline(always)]
    pub fn slide(&self) -> Equation {
        self.scalar(self.along(&self.middle.axis), |at| {
            [at.frames.slide(), at.frames.axis.dot(&at.sliding)]
        })
    }

    /// The turn about the axis, counted on from `last`.
    #[inline(always)]
    pub fn turn(&self, last: f64) -> Equation {
        let speed = |at: &RelativeMotion| at.frames.axis.dot(&at.turning);
        let (value, rate, end_rate) = (
            self.start.frames.turn(last),
            speed(&self.start),
            speed(&self.end),
        );
        let guess = value + self.interval.before() * rate + self.interval.after() * end_rate;
        self.equation(
            self.about(&self.middle.axis),
            [value, rate],
            [self.end.frames.turn(guess), end_rate],
        )
    }

    /// The offset along each of the base's axes, which turn with it.
    pub fn offsets(&self) -> [Equation; 3] {
        let [start, end] = [&self.start, &self.end]
            .map(|at| [at.frames.offset, at.sliding].map(|it| at.frames.base.inverse() * it));
        [0, 1, 2].map(|axis| {
            let terms = self.along(&self.axes[axis]);
            self.equation(terms, start.map(|it| it[axis]), end.map(|it| it[axis]))
        })
    }

    /// The components of the rotation vector in the base's axes, for any angle up to half a turn.
    pub fn rotations(&self) -> [Equation; 3] {
        let [start, end] = [&self.start, &self.end].map(|at| {
            let (vector, rate) = at.frames.rotation(&self.start.frames);
            [vector, rate * at.turning]
        });
        let (_, rate) = self.middle.rotation(&self.start.frames);
        [0, 1, 2].map(|axis| {
            let terms = self.about(&rate.row(axis).transpose());
            self.equation(terms, start.map(|it| it[axis]), end.map(|it| it[axis]))
        })
    }

    /// The distance between the anchors.
    pub fn distance(&self) -> Equation {
        self.scalar(self.along(&self.middle.line()), |at| {
            [at.frames.offset.norm(), at.frames.line().dot(&at.sliding)]
        })
    }
}

#[inline(always)]
fn axes(frames: &Frames) -> [Vector3<f64>; 3] {
    let [x, y, z] = frames.base.to_rotation_matrix().into_inner().data.0;
    [x.into(), y.into(), z.into()]
}
