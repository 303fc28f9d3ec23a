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
    /// The base's X and Y axes.
    across: [Vector3<f64>; 2],
    /// The base's Z axis.
    pub axis: Vector3<f64>,
    /// From the base's anchor to the body's.
    pub offset: Vector3<f64>,
    /// From each centre of mass to its anchor, the base's first.
    pub arms: [Vector3<f64>; 2],
}

impl Frames {
    /// `poses` are those of the centres of mass, and `mounts` the frames about them.
    #[inline(always)]
    fn new(poses: [Isometry3<f64>; 2], mounts: &[Isometry3<f64>; 2]) -> Self {
        let ([first, second], [on_first, on_second]) = (&poses, mounts);
        let arms = [
            first.rotation * on_first.translation.vector,
            second.rotation * on_second.translation.vector,
        ];
        let (base, body) = (
            first.rotation * on_first.rotation,
            second.rotation * on_second.rotation,
        );
        let [x, y, z] = base.to_rotation_matrix().into_inner().data.0;
        let offset =
            (poses[1].translation.vector - poses[0].translation.vector) + (arms[1] - arms[0]);
        Self {
            base,
            body,
            across: [x.into(), y.into()],
            axis: z.into(),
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
        let body_axes = self.body.to_rotation_matrix().into_inner();
        self.axis.cross(&body_axes.column(2))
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
    per_step: f64,
}

impl Link {
    /// `frames` are in the bodies' own frames. A `step` of zero looks at the present alone.
    pub fn new(
        all: &[RigidBody],
        bodies: [u32; 2],
        frames: &[Isometry3<f64>; 2],
        step: f64,
    ) -> Self {
        let [first, second] = [&all[bodies[0] as usize], &all[bodies[1] as usize]];
        let mut mounts = *frames;
        mounts[0].translation.vector -= first.center;
        mounts[1].translation.vector -= second.center;
        let now = Frames::new([first.pose, second.pose], &mounts);
        let (ahead, per_step) = if step > 0.0 {
            let poses = [
                first.pose_after(&first.velocity, step),
                second.pose_after(&second.velocity, step),
            ];
            (Frames::new(poses, &mounts), 1.0 / step)
        } else {
            (now, 0.0)
        };
        Self {
            now,
            ahead,
            bodies,
            velocities: [first.velocity, second.velocity],
            step,
            per_step,
        }
    }

    #[inline(always)]
    fn rate(&self, terms: &[Term; 2]) -> f64 {
        terms[0].jacobian.dot(&self.velocities[0]) + terms[1].jacobian.dot(&self.velocities[1])
    }

    #[inline(always)]
    fn equation(&self, terms: [Term; 2], [value, ahead]: [f64; 2]) -> Equation {
        let rate = self.rate(&terms);
        let drift = if self.step > 0.0 {
            (ahead - value) * self.per_step - rate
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

    #[inline(always)]
    fn both<T>(&self, of: impl Fn(&Frames) -> T) -> [T; 2] {
        [of(&self.now), of(&self.ahead)]
    }

    /// The velocity of the body's anchor over the base, along `direction`.
    #[inline(always)]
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

    #[inline(always)]
    fn about(&self, axis: &Vector3<f64>) -> [Term; 2] {
        [
            Term::about(self.bodies[0], &-axis),
            Term::about(self.bodies[1], axis),
        ]
    }

    /// The anchors' error along an axis. An error ahead is measured along the present axis too,
    /// which keeps the rows right when the base turns far within a step.
    #[inline(always)]
    fn shift(&self, [now, ahead]: &[Vector3<f64>; 2], axis: &Vector3<f64>) -> Equation {
        self.equation(self.along(axis), [now.dot(axis), ahead.dot(axis)])
    }

    /// The same for an error of attitude.
    #[inline(always)]
    fn tilt(&self, [now, ahead]: &[Vector3<f64>; 2], axis: &Vector3<f64>) -> Equation {
        self.equation(self.about(axis), [now.dot(axis), ahead.dot(axis)])
    }

    /// The anchors coincide: `Ψ = (x_b + r_b) − (x_a + r_a)`.
    pub fn together(&self) -> [Equation; 3] {
        let (errors, [x, y], z) = (
            self.both(|frames| frames.offset),
            &self.now.across,
            &self.now.axis,
        );
        [
            self.shift(&errors, x),
            self.shift(&errors, y),
            self.shift(&errors, z),
        ]
    }

    /// The body's anchor lies on the base's axis.
    pub fn on_axis(&self) -> [Equation; 2] {
        let (errors, [x, y]) = (self.both(Frames::off_axis), &self.now.across);
        [self.shift(&errors, x), self.shift(&errors, y)]
    }

    /// The two axes are parallel: `Ψ = z_a × z_b`.
    pub fn parallel(&self) -> [Equation; 2] {
        let (errors, [x, y]) = (self.both(Frames::lean), &self.now.across);
        [self.tilt(&errors, x), self.tilt(&errors, y)]
    }

    /// The two frames have the same attitude.
    pub fn aligned(&self) -> [Equation; 3] {
        let (errors, [x, y], z) = (self.both(Frames::twist), &self.now.across, &self.now.axis);
        [
            self.tilt(&errors, x),
            self.tilt(&errors, y),
            self.tilt(&errors, z),
        ]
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
