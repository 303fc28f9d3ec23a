mod distances;
mod lists;
mod manifolds;
mod revolved;
mod seams;
mod spared;
mod steps;

use nalgebra::{Isometry3, Vector3};

use super::{BodyMotion, Collider, Collisions, Contact};
use crate::shape::Geometry;

const STEP: f64 = 0.005;
/// The time over which a contact can stop a body.
const AHEAD: f64 = 1.5 * STEP;
const GRAVITY: f64 = 9.81;
const DOWNWARD: Vector3<f64> = Vector3::new(0.0, 0.0, -GRAVITY);

/// Seeded numbers, by SplitMix64.
struct Rng(u64);

impl Rng {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * (mixed >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn vector(&mut self, low: f64, high: f64) -> Vector3<f64> {
        Vector3::from_fn(|_, _| self.between(low, high))
    }
}

fn cuboid(x: f64, y: f64, z: f64) -> Geometry {
    Geometry::cuboid(Vector3::new(x, y, z)).unwrap()
}

fn collider(geometry: &Geometry) -> [Collider; 1] {
    [Collider {
        geometry: geometry.clone(),
        body_from_shape: Isometry3::identity(),
        tag: 0,
    }]
}

fn fixed_at(position: Vector3<f64>) -> BodyMotion {
    BodyMotion {
        pose: position.into(),
        fixed: true,
        ..BodyMotion::default()
    }
}

/// A body whose free velocity is `velocity` plus a step's fall.
fn moving(position: Vector3<f64>, turn: Vector3<f64>, velocity: Vector3<f64>) -> BodyMotion {
    let velocity = velocity - Vector3::z() * GRAVITY * STEP;
    BodyMotion {
        pose: Isometry3::new(position, turn),
        velocity,
        ..BodyMotion::default()
    }
}

fn lying(position: Vector3<f64>, turn: Vector3<f64>) -> BodyMotion {
    moving(position, turn, Vector3::zeros())
}

fn contacts(shapes: [&Geometry; 2], bodies: [BodyMotion; 2]) -> Vec<Contact> {
    let mut collisions = Collisions::default();
    collisions.set_body(0, collider(shapes[0]));
    collisions.set_body(1, collider(shapes[1]));
    collisions.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
    collisions.contacts().to_vec()
}

/// The contacts of a body on something fixed at the origin.
fn contacts_on(ground: &Geometry, shape: &Geometry, body: BodyMotion) -> Vec<Contact> {
    contacts([ground, shape], [fixed_at(Vector3::zeros()), body])
}

fn least_gap(contacts: &[Contact]) -> f64 {
    contacts
        .iter()
        .map(|contact| contact.gap)
        .fold(f64::INFINITY, f64::min)
}

/// The most that any contact would have to push back on a body that kept this velocity.
fn jolt(found: &[Contact], velocity: Vector3<f64>) -> f64 {
    let push = |contact: &Contact| -contact.normal.dot(&velocity) - contact.gap.max(0.0) / AHEAD;
    found.iter().map(push).fold(0.0, f64::max)
}
