//! Reading a world: states, forces and energy.

use nalgebra::{Vector2, Vector3};
use trunnion_ccp::cache::prefetch_after;
use trunnion_ccp::parallel::{self, Grain};

use super::base::World;
use crate::body::{BodyState, RigidBody, displaced};
use crate::collision::{BodyMotion, Collisions};
use crate::element::{LiveSpring, SpringState};
use crate::id::{BodyId, CouplingId, JointId, SpringId};
use crate::joint::JointState;
use crate::ledger::Ledger;
use crate::step::{SLOP, StepReport, potential_of_attraction, surface_at};

/// A contact of the last step. It may have been only near, and carried nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactState {
    /// The two bodies.
    pub bodies: [BodyId; 2],
    /// On the first body's surface, at the start of the step.
    pub point: Vector3<f64>,
    /// From the first body toward the second.
    pub normal: Vector3<f64>,
    /// At the start of the step; negative for an overlap.
    pub gap: f64,
    /// On the second body.
    pub force: Vector3<f64>,
    /// The share of the available friction in use: 1 when it slips.
    pub friction_used: f64,
    /// The coefficient of friction at rest.
    pub friction: f64,
    /// Whether it gives under its load.
    pub is_soft: bool,
    /// The velocity that belts give the second surface over its body, less that of the first.
    pub belts: Vector3<f64>,
}

/// Two bodies that lie inside each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The two bodies.
    pub bodies: [BodyId; 2],
    /// The greatest depth, in metres.
    pub depth: f64,
}

/// In joules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Energy {
    /// Of translation and rotation.
    pub kinetic: f64,
    /// Of gravity from the origin, of springs and soft contacts, and of attraction.
    pub potential: f64,
}

impl World {
    /// A body now.
    pub fn body(&self, id: BodyId) -> BodyState {
        self.state.bodies[id.index()].state(self.stepper.contact_force(id))
    }

    /// Where a body's centre of mass is. It is quicker to ask for than the whole [`World::body`].
    pub fn center_of_mass(&self, id: BodyId) -> Vector3<f64> {
        self.state.bodies[id.index()].position()
    }

    /// A body as it would be if it kept its velocity for `time`.
    pub fn body_ahead(&self, id: BodyId, time: f64) -> BodyState {
        let (body, mut state) = (&self.state.bodies[id.index()], self.body(id));
        if time != 0.0 {
            let pose = displaced(&body.pose, &(body.velocity * time));
            state.center_of_mass = pose.translation.vector;
            state.pose = pose * nalgebra::Translation3::from(-body.center);
        }
        state
    }

    /// The thinnest feature of a body's shapes, in metres; infinite if it has none.
    pub fn thickness(&self, id: BodyId) -> f64 {
        self.state.bodies[id.index()].thickness
    }

    /// How far a joint has come apart, in metres. It costs less than all of [`World::joint`].
    pub fn joint_gap(&self, id: JointId) -> f64 {
        self.state.joints[id.0].gap(&self.state.bodies)
    }

    /// The work done so far, by cause. Edits change the energy without an entry here.
    pub fn ledger(&self) -> &Ledger {
        &self.state.ledger
    }

    /// The number of places for bodies, those of removed ones included.
    pub fn body_count(&self) -> usize {
        self.state.bodies.len()
    }

    /// A joint now.
    pub fn joint(&self, id: JointId) -> JointState {
        self.state.joints[id.0].state(&self.state.bodies)
    }

    /// A spring now.
    pub fn spring(&self, id: SpringId) -> SpringState {
        self.state
            .element::<LiveSpring>(id.0)
            .state(&self.state.bodies)
    }

    /// A coupling's force in the last step: times a joint's factor, the effort that it exerts on that joint.
    pub fn coupling_force(&self, id: CouplingId) -> f64 {
        self.state.couplings[id.0].force
    }

    /// How the last step went.
    pub fn report(&self) -> &StepReport {
        &self.stepper.report
    }

    /// The contacts of the last step, or of its last substep, but for those of a body edited since.
    pub fn contacts(&self) -> impl Iterator<Item = ContactState> {
        self.state
            .collisions
            .contacts()
            .iter()
            .filter_map(|contact| {
                let has_surface = |side: usize| {
                    (contact.tags[side] as usize)
                        < self.state.bodies[contact.bodies[side] as usize]
                            .surfaces
                            .len()
                };
                let law = (has_surface(0) && has_surface(1)).then(|| self.state.law_of(contact))?;
                let (force, normal) = (contact.cache.force, contact.normal);
                let pressing = force.dot(&normal);
                let pull = law.adhesion + law.cohesion.pull(contact.gap);
                let grip = law.static_friction.unwrap_or(law.friction) * (pressing + pull);
                let used = if grip > 0.0 {
                    (force - normal * pressing).norm() / grip
                } else {
                    0.0
                };
                let belt = |side| surface_at(contact, side, &self.state.bodies, 0.0).1;
                Some(ContactState {
                    bodies: contact.bodies.map(BodyId),
                    point: contact.point,
                    normal,
                    gap: contact.gap,
                    force,
                    friction: law.static_friction.unwrap_or(law.friction),
                    is_soft: law.stiffness.is_some(),
                    belts: belt(1) - belt(0),
                    friction_used: if contact.cache.slipping {
                        1.0
                    } else {
                        used.min(1.0)
                    },
                })
            })
    }

    /// The contact force that `other` exerted on `body` in the last step.
    pub fn contact_force_between(&self, body: BodyId, other: BodyId) -> Vector3<f64> {
        let on = |part: BodyId| {
            let from =
                |other: BodyId| (self.stepper).contact_force_between(&self.state, other.0, part.0);
            self.parts_of(other).map(from).sum::<Vector3<f64>>()
        };
        self.parts_of(body).map(on).sum()
    }

    /// How far the last step was from exact complementarity, `max |γ_n u_n|` over the rigid contacts,
    /// in joules. Relaxed friction leaves it above zero wherever something slides.
    pub fn complementarity_error(&self) -> f64 {
        let problem = self.stepper.problem();
        let is_solved = |bodies: [u32; 2]| {
            bodies
                .iter()
                .any(|&body| problem.bodies[body as usize].is_movable())
        };
        let rigid = problem
            .contacts
            .iter()
            .filter(|contact| contact.compliance == 0.0 && is_solved(contact.bodies));
        let errors = rigid.map(|contact| {
            let velocity = contact.relative_velocity(&problem.bodies) + contact.bias;
            (contact.impulse.dot(&contact.normal) * velocity.dot(&contact.normal)).abs()
        });
        errors.fold(0.0, f64::max)
    }

    /// The energy now.
    pub fn energy(&self) -> Energy {
        let actuated = self.state.supplies.actuated.iter();
        let rotors =
            actuated.map(|&joint| self.state.joints[joint].rotor_energy(&self.state.bodies));
        let gravity = self.state.gravity;
        let sum = |bodies: &[RigidBody]| {
            let of = |body: &RigidBody| {
                prefetch_after(body);
                Vector2::new(
                    body.kinetic_energy(),
                    -body.mass * gravity.dot(&body.position()),
                )
            };
            bodies.iter().map(of).sum::<Vector2<f64>>()
        };
        let of_bodies = parallel::fold(&self.state.bodies[..], Grain::LIGHT, sum, |a, b| a + b);
        let kinetic = of_bodies.x + rotors.sum::<f64>() + self.external.kinetic_energy;
        let height = of_bodies.y - gravity.dot(&self.external.moment);
        let elements = self.state.elements.values();
        let elements: f64 = elements
            .map(|element| element.energy(&self.state.bodies))
            .sum();
        let joints: f64 = self
            .state
            .joints
            .values()
            .map(|joint| joint.stored_energy(&self.state.bodies))
            .sum();
        let stored =
            elements + joints + self.stepper.contact_energy() + self.stepper.tyres.energy();
        Energy {
            kinetic,
            potential: height
                + stored
                + self.state.ledger.cohesion
                + potential_of_attraction(&self.state.bodies, self.state.attraction),
        }
    }

    /// The contacts at the present poses, whatever the last step found.
    pub(super) fn collisions_now(&self) -> Collisions {
        let mut collisions = self.state.collisions.clone();
        collisions.set_filter(self.collision_filter());
        let still = Vector3::zeros();
        let motion = |body: usize| BodyMotion {
            pose: self.state.bodies[body].pose,
            velocity: still,
            angular_velocity: still,
            fixed: self.state.bodies[body].is_fixed(),
            ..BodyMotion::default()
        };
        collisions.update(motion, self.state.settings.step, &Vector3::zeros(), 0.0);
        collisions
    }

    /// The pairs of rigid bodies that overlap at the present poses, deepest first.
    pub fn overlaps(&self) -> Vec<Overlap> {
        self.overlaps_with(false)
    }

    /// The same, with or without the pairs whose contact is soft.
    pub fn overlaps_with(&self, soft: bool) -> Vec<Overlap> {
        let collisions = self.collisions_now();
        let deep = collisions.contacts().iter().filter(|contact| {
            contact.gap < -SLOP * contact.size
                && (soft || self.state.law_of(contact).stiffness.is_none())
        });
        let mut overlaps: Vec<_> = deep
            .map(|contact| {
                let [a, b] = contact.bodies.map(BodyId);
                Overlap {
                    bodies: [a.min(b), a.max(b)],
                    depth: -contact.gap,
                }
            })
            .collect();
        overlaps.sort_by(|a, b| a.bodies.cmp(&b.bodies).then(b.depth.total_cmp(&a.depth)));
        overlaps.dedup_by_key(|overlap| overlap.bodies);
        overlaps.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        overlaps
    }
}
