//! The equations from which joints and springs are assembled.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use std::f64::consts::TAU;
use trunnion_ccp::{Spatial, Term};

use crate::body::RigidBody;
use crate::rows::Equation;

/// A joint's two frames in the world, at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Frames {
    base: UnitQuaternion<f64>,
    body: UnitQuaternion<f64>,
    /// The base's Z axis.
    pub axis: Vector3<f64>,
    /// From the base's anchor to the body's.
    pub offset: Vector3<f64>,
    /// From each centre of mass to its anchor, the base's first.
    pub arms: [Vector3<f64>; 2],
}

impl Frames {
    /// `poses` are those of the centres of mass, and `mounts` the frames about them.
    fn new(poses: [Isometry3<f64>; 2], mounts: &[Isometry3<f64>; 2]) -> Self {
        let arms = [0, 1].map(|side| poses[side].rotation * mounts[side].translation.vector);
        let [base, body] = [0, 1].map(|side| poses[side].rotation * mounts[side].rotation);
        let offset =
            (poses[1].translation.vector - poses[0].translation.vector) + (arms[1] - arms[0]);
        Self {
            base,
            body,
            axis: base * Vector3::z(),
            offset,
            arms,
        }
    }

    /// The part of the offset that lies across the axis.
    pub fn off_axis(&self) -> Vector3<f64> {
        self.offset - self.axis * self.slide()
    }

    pub fn slide(&self) -> f64 {
        self.axis.dot(&self.offset)
    }

    /// The turn about the axis, with as many whole turns as bring it nearest to `guess`.
    pub fn turn(&self, guess: f64) -> f64 {
        let relative = self.base.inverse() * self.body;
        let angle = 2.0 * relative.k.atan2(relative.w);
        angle + TAU * ((guess - angle) / TAU).round()
    }

    /// The rotation vector that leans the base's axis onto the body's, for small angles.
    fn lean(&self) -> Vector3<f64> {
        self.axis.cross(&(self.body * Vector3::z()))
    }

    /// The rotation vector from the base's frame to the body's, for small angles.
    fn twist(&self) -> Vector3<f64> {
        let relative = self.body * self.base.inverse();
        relative.imag() * 2.0_f64.copysign(relative.w)
    }

    fn cross_arm(&self) -> Vector3<f64> {
        self.body * Vector3::x()
    }
}

/// Two bodies' frames now, and where their present velocities would take them in one step.
pub struct Link {
    pub now: Frames,
    ahead: Frames,
    bodies: [u32; 2],
    velocities: [Spatial; 2],
    step: f64,
}

impl Link {
    /// `frames` are in the bodies' own frames. A `step` of zero looks at the present alone.
    pub fn new(
        all: &[RigidBody],
        bodies: [u32; 2],
        frames: &[Isometry3<f64>; 2],
        step: f64,
    ) -> Self {
        let both = bodies.map(|body| &all[body as usize]);
        let mounts = [0, 1].map(|side| {
            Isometry3::from_parts(
                (frames[side].translation.vector - both[side].center).into(),
                frames[side].rotation,
            )
        });
        let now = Frames::new(both.map(|body| body.pose), &mounts);
        let ahead = if step > 0.0 {
            Frames::new(
                both.map(|body| body.pose_after(&body.velocity, step)),
                &mounts,
            )
        } else {
            now
        };
        Self {
            now,
            ahead,
            bodies,
            velocities: both.map(|body| body.velocity),
            step,
        }
    }

    fn rate(&self, terms: &[Term; 2]) -> f64 {
        terms[0].jacobian.dot(&self.velocities[0]) + terms[1].jacobian.dot(&self.velocities[1])
    }

    fn equation(&self, terms: [Term; 2], [value, ahead]: [f64; 2]) -> Equation {
        let rate = self.rate(&terms);
        let drift = if self.step > 0.0 {
            (ahead - value) / self.step - rate
        } else {
            0.0
        };
        Equation {
            value,
            rate,
            drift,
            terms,
        }
    }

    fn both<T>(&self, of: impl Fn(&Frames) -> T) -> [T; 2] {
        [of(&self.now), of(&self.ahead)]
    }

    /// The velocity of the body's anchor over the base, along `direction`.
    fn along(&self, direction: &Vector3<f64>) -> [Term; 2] {
        [
            Term::at(
                self.bodies[0],
                &(self.now.arms[0] + self.now.offset),
                &-direction,
            ),
            Term::at(self.bodies[1], &self.now.arms[1], direction),
        ]
    }

    fn about(&self, axis: &Vector3<f64>) -> [Term; 2] {
        [
            Term::about(self.bodies[0], &-axis),
            Term::about(self.bodies[1], axis),
        ]
    }

    /// The base's first `N` axes. An error ahead is measured along these present axes too,
    /// which keeps the rows right when the base turns far within a step.
    fn axes<const N: usize>(&self) -> [Vector3<f64>; N] {
        let matrix = self.now.base.to_rotation_matrix().into_inner();
        std::array::from_fn(|index| matrix.column(index).into())
    }

    fn shifts<const N: usize>(&self, errors: [Vector3<f64>; 2]) -> [Equation; N] {
        self.axes()
            .map(|axis| self.equation(self.along(&axis), errors.map(|error| error.dot(&axis))))
    }

    fn turns<const N: usize>(&self, errors: [Vector3<f64>; 2]) -> [Equation; N] {
        self.axes()
            .map(|axis| self.equation(self.about(&axis), errors.map(|error| error.dot(&axis))))
    }

    /// The anchors coincide: `Ψ = (x_b + r_b) − (x_a + r_a)`.
    pub fn together(&self) -> [Equation; 3] {
        self.shifts(self.both(|frames| frames.offset))
    }

    /// The body's anchor lies on the base's axis.
    pub fn on_axis(&self) -> [Equation; 2] {
        self.shifts(self.both(Frames::off_axis))
    }

    /// The two axes are parallel: `Ψ = z_a × z_b`.
    pub fn parallel(&self) -> [Equation; 2] {
        self.turns(self.both(Frames::lean))
    }

    /// The two frames have the same attitude.
    pub fn aligned(&self) -> [Equation; 3] {
        self.turns(self.both(Frames::twist))
    }

    /// The arms of a universal joint's cross are square: `Ψ = z_a · x_b`.
    pub fn square(&self) -> Equation {
        let values = self.both(|frames| frames.axis.dot(&frames.cross_arm()));
        self.equation(
            self.about(&self.now.cross_arm().cross(&self.now.axis)),
            values,
        )
    }

    /// The travel along the axis.
    pub fn slide(&self) -> Equation {
        self.equation(self.along(&self.now.axis), self.both(Frames::slide))
    }

    /// The turn about the axis, counted on from `last`.
    pub fn turn(&self, last: f64) -> Equation {
        let terms = self.about(&self.now.axis);
        let now = self.now.turn(last);
        self.equation(
            terms,
            [now, self.ahead.turn(now + self.step * self.rate(&terms))],
        )
    }

    /// The distance between the anchors.
    pub fn distance(&self) -> Equation {
        let direction = self.now.offset.try_normalize(0.0).unwrap_or(self.now.axis);
        self.equation(
            self.along(&direction),
            self.both(|frames| frames.offset.norm()),
        )
    }
}
