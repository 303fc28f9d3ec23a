//! Contacts: finding them, their rows, and what is kept of their impulses.

use nalgebra::Vector3;
use trunnion_ccp::{self as ccp, parts};

use super::gaps;
use crate::body::RigidBody;
use crate::collision::{BodyMotion, Contact};
use crate::material::Materials;
use crate::{Material, Settings, World, parallel};

#[inline]
pub(crate) fn law_of(contact: &Contact, bodies: &[RigidBody], materials: &Materials) -> Material {
    materials.mix([0, 1].map(|side| {
        bodies[contact.bodies[side] as usize].surfaces[contact.tags[side] as usize].material
    }))
}

/// The velocity at the start of the step of the second body's point relative to the first's.
#[inline]
pub(super) fn last_velocity(row: &ccp::Contact, bodies: &[RigidBody]) -> Vector3<f64> {
    let [first, second] = [0, 1].map(|side| {
        let (linear, angular) = parts(&bodies[row.bodies[side] as usize].velocity);
        linear + angular.cross(&row.arms[side])
    });
    second - first
}

#[inline]
fn across(vector: Vector3<f64>, normal: &Vector3<f64>) -> Vector3<f64> {
    vector - normal * vector.dot(normal)
}

#[inline]
fn row_of(
    contact: &Contact,
    bodies: &[RigidBody],
    law: &Material,
    settings: &Settings,
    last_step: f64,
) -> ccp::Contact {
    let Contact {
        normal,
        gap,
        memory,
        ..
    } = *contact;
    let [first, second] = contact.bodies.map(|body| &bodies[body as usize]);
    let mut opening = gaps::opening(contact, bodies, settings);
    if memory.rebound > 0.0 {
        opening = opening.min(-memory.rebound);
    }
    let mut bias = normal * opening;
    for (body, tag, sign) in [
        (first, contact.tags[0], -1.0),
        (second, contact.tags[1], 1.0),
    ] {
        let surface = &body.surfaces[tag as usize];
        let mut belt = surface.velocity;
        if surface.spin != 0.0 {
            let shape = body.frame() * surface.body_from_shape;
            let arm = shape.inverse_transform_point(&contact.point.into());
            belt += surface.body_from_shape * Vector3::new(-arm.y, arm.x, 0.0) * surface.spin;
        }
        if belt != Vector3::zeros() {
            bias += across(body.pose.rotation * belt, &normal) * sign;
        }
    }
    ccp::Contact {
        bodies: contact.bodies,
        arms: [
            contact.point - first.position(),
            contact.point - second.position() + normal * gap,
        ],
        normal,
        bias,
        friction: law
            .static_friction
            .filter(|_| !memory.slipping)
            .unwrap_or(law.friction),
        compliance: 0.0,
        impulse: memory.impulse * (settings.step / last_step),
    }
}

impl World {
    pub(super) fn find_contacts(&mut self) {
        let scratch = &mut self.scratch;
        parallel::fill(&mut scratch.motions, self.bodies.len(), |index| {
            let body = &self.bodies[index];
            let asleep = body.rest.is_asleep();
            let (velocity, angular_velocity) = parts(if asleep {
                &body.velocity
            } else {
                &scratch.problem.bodies[index].velocity
            });
            BodyMotion {
                pose: body.pose,
                velocity,
                angular_velocity,
                fixed: body.is_fixed(),
                asleep,
            }
        });
        // The envelope allows 2 a h² for an unforeseen acceleration a, which the margin adds to.
        let Settings { step, margin, .. } = self.settings;
        let acceleration = self.gravity.norm() + margin / (2.0 * step * step);
        self.collisions.update(&scratch.motions, step, acceleration);
    }

    pub(super) fn build_contact_rows(&mut self) {
        let contacts = self.collisions.contacts();
        parallel::fill(
            &mut self.scratch.problem.contacts,
            contacts.len(),
            |index| {
                let law = law_of(&contacts[index], &self.bodies, &self.materials);
                row_of(
                    &contacts[index],
                    &self.bodies,
                    &law,
                    &self.settings,
                    self.last_step,
                )
            },
        );
        self.elaborate_manifolds();
    }

    pub(super) fn store_contact_impulses(&mut self) {
        let (step, problem, bodies) = (self.settings.step, &self.scratch.problem, &self.bodies);
        // Slower impacts do not rebound, or a resting body would hop on every step's gravity.
        let least_impact = 2.0 * self.gravity.norm() * step;
        let any_bounce = self.materials.any_restitution();
        parallel::for_each(self.collisions.contacts_mut(), |index, contact| {
            let row = &problem.contacts[index];
            let pressing = row.impulse.dot(&row.normal);
            let friction = row.impulse.norm_squared() - pressing * pressing;
            // The rebound acts one step late, when the gap has closed. At once, it would chatter for ever.
            let mut rebound = 0.0;
            if any_bounce && pressing > 0.0 && contact.memory.rebound == 0.0 {
                let (approach, law) = (
                    -last_velocity(row, bodies).dot(&row.normal),
                    law_of(contact, bodies, &self.materials),
                );
                if approach > least_impact && law.stiffness.is_none() {
                    rebound = law.restitution * approach;
                }
            }
            contact.memory.impulse = row.impulse;
            contact.memory.rebound = rebound;
            contact.memory.slipping =
                pressing > 0.0 && friction >= (row.friction * pressing).powi(2) * (1.0 - 1e-5);
        });
        self.store_manifold_impulses();

        for body in &mut self.bodies {
            body.contact_force = Vector3::zeros();
        }
        for (contact, row) in self
            .collisions
            .contacts()
            .iter()
            .zip(&self.scratch.problem.contacts)
        {
            let force = contact.memory.impulse / step;
            self.bodies[contact.bodies[0] as usize].contact_force -= force;
            self.bodies[contact.bodies[1] as usize].contact_force += force;
            self.report.max_penetration = self.report.max_penetration.max(-contact.gap);
            self.report.work -= across(row.bias, &row.normal).dot(&row.impulse);
        }
        self.report.contacts = self.collisions.contacts().len();
    }
}
