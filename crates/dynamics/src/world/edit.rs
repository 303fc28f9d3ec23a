//! Adding, replacing and removing parts, before a run or during it.

use nalgebra::Isometry3;
use trunnion_ccp::{parts, spatial};

use crate::body::RigidBody;
use crate::joint::{LiveCoupling, LiveJoint};
use crate::rows::Impulse;
use crate::spring::LiveSpring;
use crate::{
    Body, BodyId, Coupling, CouplingId, Joint, JointId, Material, MaterialId, MaterialPair, Spring,
    SpringId, World,
};

impl World {
    /// An empty world in which this one's materials have the same ids.
    pub fn with_materials_only(&self) -> Self {
        Self {
            materials: self.materials.clone(),
            ..Self::default()
        }
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.list.push(material);
        MaterialId(self.materials.list.len() as u32 - 1)
    }

    /// Changes a material for every shape that has it.
    pub fn replace_material(&mut self, id: MaterialId, material: Material) {
        self.materials.list[id.index()] = material;
        self.wake_all();
    }

    /// Replaces the table of values by pair of materials.
    pub fn set_material_pairs(
        &mut self,
        pairs: impl IntoIterator<Item = ([MaterialId; 2], MaterialPair)>,
    ) {
        self.materials.set_pairs(pairs);
        self.wake_all();
    }

    /// Adds a body.
    pub fn add_body(&mut self, body: &Body) -> BodyId {
        let id = BodyId(self.vacant_bodies.pop().unwrap_or(self.bodies.len() as u32));
        self.install(id, RigidBody::new(body), body);
        id
    }

    /// Gives a body new mass and shapes. Its frame stays where it is and moves on as it did,
    /// whatever pose and velocity `body` has.
    pub fn replace_body(&mut self, id: BodyId, body: &Body) {
        self.before_redesign();
        let (old, mut new) = (&self.bodies[id.index()], RigidBody::new(body));
        let (velocity, spin) = parts(&old.velocity);
        new.set_frame(&old.frame());
        new.set_velocity(spatial(
            velocity + spin.cross(&(new.position() - old.position())),
            spin,
        ));
        self.install(id, new, body);
    }

    fn install(&mut self, id: BodyId, rigid: RigidBody, body: &Body) {
        self.collisions
            .set_body(id.index(), rigid.colliders(&body.shapes));
        self.scratch.forget(id);
        match self.bodies.get_mut(id.index()) {
            Some(slot) => *slot = rigid,
            None => self.bodies.push(rigid),
        }
        if body.mass.is_none() {
            self.wake_all();
        }
    }

    /// Removes a body, with its joints and springs.
    pub fn remove_body(&mut self, id: BodyId) {
        let attached = self
            .joints
            .iter()
            .filter(|(_, joint)| joint.design.bodies().contains(&id.0));
        for joint in attached
            .map(|(index, _)| JointId(index))
            .collect::<Vec<_>>()
        {
            self.remove_joint(joint);
        }
        self.springs
            .retain(|spring| !spring.design.bodies.contains(&id));
        self.pull.take_if(|pull| pull.design.body == id);
        self.collisions.remove_body(id.index());
        self.bodies[id.index()] = RigidBody::new(&Body::fixed(Isometry3::identity(), Vec::new()));
        self.scratch.forget(id);
        self.vacant_bodies.push(id.0);
        self.wake_all();
    }

    /// Adds a joint. If it is open, the next step closes it without throwing anything.
    pub fn add_joint(&mut self, joint: Joint) -> JointId {
        self.note_new_structure();
        JointId(self.joints.insert(LiveJoint::new(joint)))
    }

    /// Changes a joint. Every joint keeps its position, and the mechanism closes around the change.
    pub fn replace_joint(&mut self, id: JointId, joint: Joint) {
        self.before_redesign();
        self.joints[id.0].redesign(joint);
    }

    /// Removes a joint, with its couplings.
    pub fn remove_joint(&mut self, id: JointId) {
        self.note_new_structure();
        self.joints.remove(id.0);
        self.couplings
            .retain(|coupling| coupling.design.terms.iter().all(|(joint, _)| *joint != id));
    }

    /// Adds a spring.
    pub fn add_spring(&mut self, spring: Spring) -> SpringId {
        self.wake_all();
        SpringId(self.springs.insert(LiveSpring::new(spring)))
    }

    /// Changes a spring.
    pub fn replace_spring(&mut self, id: SpringId, spring: Spring) {
        self.wake_all();
        self.springs[id.0].design = spring;
    }

    /// Removes a spring, unless it went with a body.
    pub fn remove_spring(&mut self, id: SpringId) {
        self.wake_all();
        self.springs.remove(id.0);
    }

    /// Adds a coupling.
    pub fn add_coupling(&mut self, coupling: Coupling) -> CouplingId {
        self.note_new_structure();
        CouplingId(self.couplings.insert(LiveCoupling {
            design: coupling,
            impulse: Impulse::default(),
        }))
    }

    /// Removes a coupling, unless it went with a joint.
    pub fn remove_coupling(&mut self, id: CouplingId) {
        self.note_new_structure();
        self.couplings.remove(id.0);
    }
}
