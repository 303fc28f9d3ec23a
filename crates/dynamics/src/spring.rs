//! A spring and damper between two points.

use nalgebra::{Isometry3, Vector3};

use crate::BodyId;
use crate::body::RigidBody;
use crate::joint::Link;
use crate::rows::{Impulse, PairRows, Rows};

/// A spring, as it enters a world. No stiffness is too great for the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// The base, then the body; never the same one twice.
    pub bodies: [BodyId; 2],
    /// Its ends, each in its body's frame.
    pub anchors: [Vector3<f64>; 2],
    /// In N/m.
    pub stiffness: f64,
    /// In N·s/m.
    pub damping: f64,
    /// The length at which it exerts nothing.
    pub rest_length: f64,
}

/// A spring now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpringState {
    /// Its ends in the world.
    pub anchors: [Vector3<f64>; 2],
    /// The distance between them.
    pub length: f64,
    /// The rate of the length.
    pub speed: f64,
    /// Its force in the last step, damper included; positive when it pulls.
    pub tension: f64,
    /// The energy that it stores.
    pub energy: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LiveSpring {
    pub design: Spring,
    pub impulse: Impulse,
    pub tension: f64,
}

impl LiveSpring {
    pub fn new(design: Spring) -> Self {
        Self {
            design,
            impulse: Impulse::default(),
            tension: 0.0,
        }
    }

    pub fn link(&self, bodies: &[RigidBody]) -> Link {
        let frames = self.design.anchors.map(Isometry3::from);
        Link::new(bodies, self.design.bodies.map(|body| body.0), &frames, 0.0)
    }

    pub fn push_row(&mut self, bodies: &[RigidBody], rows: &mut Rows) {
        let stretch = self
            .link(bodies)
            .distance()
            .affine(1.0, -self.design.rest_length);
        let row = rows.spring(&stretch, self.design.stiffness, self.design.damping);
        self.impulse.push(row, &stretch.terms, rows);
    }

    pub fn state(&self, bodies: &[RigidBody]) -> SpringState {
        let link = self.link(bodies);
        let length = link.distance();
        SpringState {
            anchors: [0, 1].map(|side| {
                bodies[self.design.bodies[side].index()].position() + link.now.arms[side]
            }),
            length: length.value,
            speed: length.rate,
            tension: self.tension,
            energy: 0.5 * self.design.stiffness * (length.value - self.design.rest_length).powi(2),
        }
    }
}
