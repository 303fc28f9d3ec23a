//! A model as a world: which part of one is which part of the other.

mod body;
mod convert;
mod linkage;
mod pairing;
mod rebuild;

pub use body::{collision, geometry, mass_properties};
pub use convert::solver_settings;
use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{BodyId, CouplingId, JointId, Model, SpringId};

use crate::bulk::Bulk;

/// A world, and the handle in it of each part of a model, in the model's order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    pub world: World,
    pub bulk: Bulk,
    pub vehicles: Vec<crate::vehicle::Vehicle>,
    materials: Vec<dynamics::MaterialId>,
    /// With the mass, which the world does not keep for a fixed body.
    bodies: Vec<(dynamics::BodyId, f64)>,
    joints: Vec<(dynamics::JointId, dynamics::Joint)>,
    springs: Vec<(dynamics::SpringId, dynamics::Spring)>,
    couplings: Vec<dynamics::CouplingId>,
    /// The way back: the model's part for each index of the world's.
    body_of: Vec<Option<BodyId>>,
    joint_of: Vec<Option<JointId>>,
}

impl Machine {
    pub fn body_id(&self, id: BodyId) -> dynamics::BodyId {
        self.bodies[id.index()].0
    }

    pub fn joint_id(&self, id: JointId) -> dynamics::JointId {
        self.joints[id.index()].0
    }

    pub fn body(&self, id: BodyId) -> dynamics::BodyState {
        self.world.body(self.body_id(id))
    }

    pub fn mass(&self, id: BodyId) -> f64 {
        self.bodies[id.index()].1
    }

    pub fn joint(&self, id: JointId) -> dynamics::JointState {
        self.world.joint(self.joint_id(id))
    }

    /// A joint's frame in its body's frame.
    pub fn joint_frame(&self, id: JointId) -> &nalgebra::Isometry3<f64> {
        &self.joints[id.index()].1.frames[1]
    }

    pub fn spring(&self, id: SpringId) -> dynamics::SpringState {
        self.world.spring(self.springs[id.index()].0)
    }

    pub fn rest_length(&self, id: SpringId) -> f64 {
        self.springs[id.index()].1.rest_length
    }

    /// What a coupling exerts on a joint whose factor is one.
    pub fn coupling_force(&self, id: CouplingId) -> f64 {
        self.world.coupling_force(self.couplings[id.index()])
    }

    /// The model's body, unless this is the world itself or was removed.
    pub fn body_of(&self, id: dynamics::BodyId) -> Option<BodyId> {
        *self.body_of.get(id.index())?
    }

    pub fn joint_of(&self, id: dynamics::JointId) -> Option<JointId> {
        *self.joint_of.get(id.index())?
    }

    pub fn body_names(&self, model: &Model, ids: &[dynamics::BodyId]) -> Vec<String> {
        let name = |&id| match self.body_of(id) {
            Some(id) => Some(model.bodies[id].name.to_string()),
            None => self.bulk.name_of(model, id),
        };
        ids.iter().filter_map(name).collect()
    }

    /// A body as it would enter the world, also if it is only a sample.
    pub fn design(&self, model: &Model, id: BodyId) -> Option<dynamics::Body> {
        let solid = body::Solid::new(model, id).ok()?;
        Some(solid.into_body(&model.bodies[id], &self.materials))
    }

    pub fn joint_design(&self, id: JointId) -> &dynamics::Joint {
        &self.joints[id.index()].1
    }

    pub fn spring_design(&self, id: SpringId) -> dynamics::Spring {
        self.springs[id.index()].1
    }

    pub fn joint_names(&self, model: &Model, ids: &[dynamics::JointId]) -> Vec<String> {
        let joints = ids.iter().filter_map(|&id| self.joint_of(id));
        joints.map(|id| model.joints[id].name.to_string()).collect()
    }
}
