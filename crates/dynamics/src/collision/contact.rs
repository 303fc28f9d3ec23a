//! What collision is told of the bodies, and the contacts that it gives back.

use nalgebra::{Isometry3, Vector3};

use crate::shape::Geometry;

/// One shape of a body.
#[derive(Clone, Debug)]
pub struct Collider {
    pub geometry: Geometry,
    /// The body's frame is at its centre of mass.
    pub body_from_shape: Isometry3<f64>,
    /// Identifies the shape in its contacts.
    pub tag: u32,
}

/// Where a body is, and how it would move in this step if nothing held it.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyMotion {
    pub pose: Isometry3<f64>,
    pub velocity: Vector3<f64>,
    pub angular_velocity: Vector3<f64>,
    pub fixed: bool,
    pub asleep: bool,
    /// Whether it waits for others to finish a step. Its contacts stay as they are.
    pub paused: bool,
    /// How far it may move over another shape on recycled contacts, as a share of the smaller one's radius.
    pub recycling: f32,
    /// For a ball that bears on a shape of another kind: the share of the step after which their normal is wanted.
    pub lead: f32,
}

/// What the solver keeps of a contact from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactCache {
    /// On the second body.
    pub force: Vector3<f64>,
    /// The speed at which it is to part in the coming step, after an impact.
    pub rebound: f32,
    /// One more than the place of its history in the step's list, or zero.
    pub history: u32,
    /// The torque against rolling and spinning, on the first contact of a pair.
    pub resistance: Vector3<f32>,
    pub slipping: bool,
}

/// A place where two shapes touch, or may within the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub bodies: [u32; 2],
    pub tags: [u32; 2],
    /// A unit vector from the first body toward the second.
    pub normal: Vector3<f64>,
    /// On the first body's surface, in the world. The second's point is `point + gap * normal`.
    pub point: Vector3<f64>,
    /// Negative where the shapes overlap.
    pub gap: f64,
    /// The bounding radius of the smaller shape.
    pub size: f64,
    pub cache: ContactCache,
}
