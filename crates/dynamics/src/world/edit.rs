//! Adding, replacing and removing parts, before a run or during it.

use nalgebra::Isometry3;
use trunnion_ccp::{parts, spatial};

use super::base::World;
use crate::body::{Body, RigidBody};
use crate::element::{LiveSpring, Spring};
use crate::id::{BodyId, CouplingId, JointId, MaterialId, SpringId};
use crate::joint::{Coupling, Joint, LiveCoupling, LiveJoint};
use crate::material::{Material, MaterialPair};

impl World {
    /// An empty world in which this one's materials have the same ids.
    pub fn with_materials_only(&self) -> Self {
        let mut world = Self::default();
        world.state.materials = self.state.materials.clone();
        world
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.state.materials.list.push(material);
        MaterialId(self.state.materials.list.len() as u32 - 1)
    }

    /// Changes a material for every shape that has it.
    pub fn replace_material(&mut self, id: MaterialId, material: Material) {
        self.state.materials.list[id.index()] = material;
        self.wake_all();
    }

    /// Replaces the table of values by pair of materials.
    pub fn set_material_pairs(
        &mut self,
        pairs: impl IntoIterator<Item = ([MaterialId; 2], MaterialPair)>,
    ) {
        self.state.materials.set_pairs(pairs);
        self.wake_all();
    }

    /// Adds a body.
    pub fn add_body(&mut self, body: &Body) -> BodyId {
        let id = BodyId(
            self.vacant_bodies
                .pop()
                .unwrap_or(self.state.bodies.len() as u32),
        );
        self.install(id, RigidBody::new(body), body);
        id
    }

    /// Gives a body new mass and shapes. Its frame stays where it is and moves on as it did,
    /// whatever pose and velocity `body` has.
    pub fn replace_body(&mut self, id: BodyId, body: &Body) {
        self.before_redesign();
        let (old, mut new) = (&self.state.bodies[id.index()], RigidBody::new(body));
        let (velocity, spin) = parts(&old.velocity);
        new.set_frame(&old.frame());
        new.set_velocity(spatial(
            velocity + spin.cross(&(new.position() - old.position())),
            spin,
        ));
        self.install(id, new, body);
    }

    fn install(&mut self, id: BodyId, rigid: RigidBody, body: &Body) {
        self.state
            .collisions
            .set_body(id.index(), rigid.colliders(&body.shapes));
        self.stepper.forget(id);
        match self.state.bodies.get_mut(id.index()) {
            Some(slot) => *slot = rigid,
            None => trunnion_ccp::growth::push(&mut self.state.bodies, rigid),
        }
        if body.mass.is_none() {
            self.wake_all();
        }
    }

    /// Removes a body, with its joints and springs.
    pub fn remove_body(&mut self, id: BodyId) {
        if let Some(beam) = self.state.beams.remove(&id.0) {
            self.mark_new_structure();
            return beam.parts().for_each(|part| self.remove_body(BodyId(part)));
        }
        let attached = self
            .state
            .joints
            .iter()
            .filter(|(_, joint)| joint.design.bodies().contains(&id.0));
        for joint in attached
            .map(|(index, _)| JointId(index))
            .collect::<Vec<_>>()
        {
            self.remove_joint(joint);
        }
        self.state
            .elements
            .retain(|element| !element.bodies().contains(&id.0));
        self.state.tyres.retain(|tyre| tyre.body != id);
        self.mouse
            .take_if(|slot| !self.state.elements.contains(*slot));
        self.pending.new_elements |= self.state.linked.binary_search(&id.0).is_ok();
        self.state.collisions.remove_body(id.index());
        self.state.bodies[id.index()] =
            RigidBody::new(&Body::fixed(Isometry3::identity(), Vec::new()));
        self.stepper.forget(id);
        self.vacant_bodies.push(id.0);
        self.wake_all();
    }

    /// Adds a joint. If it is open, the next step closes it without throwing anything.
    pub fn add_joint(&mut self, joint: Joint) -> JointId {
        self.mark_new_structure();
        JointId(self.state.joints.insert(LiveJoint::new(joint)))
    }

    /// Changes a joint. Every joint keeps its position, and the mechanism closes around the change.
    pub fn replace_joint(&mut self, id: JointId, joint: Joint) {
        self.before_redesign();
        self.state.joints[id.0].redesign(joint);
    }

    /// Removes a joint, with its couplings.
    pub fn remove_joint(&mut self, id: JointId) {
        self.mark_new_structure();
        self.remove_actuator(id);
        self.state.joints.remove(id.0);
        self.state
            .couplings
            .retain(|coupling| coupling.design.terms.iter().all(|(joint, _)| *joint != id));
    }

    /// Adds a spring.
    pub fn add_spring(&mut self, spring: Spring) -> SpringId {
        self.mark_new_elements();
        SpringId(
            self.state
                .elements
                .insert(Box::new(LiveSpring::new(spring))),
        )
    }

    /// Changes a spring.
    pub fn replace_spring(&mut self, id: SpringId, spring: Spring) {
        self.mark_new_elements();
        self.state.element_mut::<LiveSpring>(id.0).redesign(spring);
    }

    /// Removes a spring, unless it went with a body.
    pub fn remove_spring(&mut self, id: SpringId) {
        self.mark_new_elements();
        self.state.elements.remove(id.0);
    }

    pub(super) fn mark_new_elements(&mut self) {
        self.pending.new_elements = true;
        self.wake_all();
    }

    /// Adds a coupling.
    pub fn add_coupling(&mut self, coupling: Coupling) -> CouplingId {
        self.mark_new_structure();
        CouplingId(self.state.couplings.insert(LiveCoupling::new(coupling)))
    }

    /// Removes a coupling, unless it went with a joint.
    pub fn remove_coupling(&mut self, id: CouplingId) {
        self.mark_new_structure();
        self.state.couplings.remove(id.0);
    }
}
