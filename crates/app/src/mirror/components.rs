//! The components of bodies and joints.

use std::sync::Arc;

use bevy::prelude::*;
use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_sim::{BentBeam, ContactState};

use crate::visuals::BodyVisual;

/// Where a part is in the world. Its `Transform` is a rounded copy for the renderer.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform, MirroredPose)]
pub struct Pose(pub Isometry3<f64>);

/// The pose last exchanged with the simulation. A [`Pose`] that differs was set by another system.
#[derive(Component, Default)]
pub struct MirroredPose(pub Isometry3<f64>);

/// Marks a body whose new pose the simulation may not have yet, so that no snapshot moves it back.
#[derive(Component)]
pub struct Held;

#[derive(Component)]
#[require(Pose, Highlight, Contacts)]
pub struct Body {
    pub visual: Arc<BodyVisual>,
}

/// The shape of a flexible body.
#[derive(Component, PartialEq)]
pub struct Bend(pub BentBeam);

/// The contact forces on a body. Of each pair of opposite forces only one is listed: the one on
/// the moving body, or else on the upper one.
#[derive(Component, Default)]
pub struct Contacts(pub Vec<Contact>);

pub struct Contact {
    pub point: Point3<f64>,
    pub force: Vector3<f64>,
    /// The magnitudes of its parts along the normal and across it.
    pub normal_force: f64,
    pub friction_force: f64,
    /// The fraction of the available friction that is in use: 1 when the contact slips.
    pub slip: f64,
}

impl Contact {
    /// A contact's normal force and friction force.
    pub fn resolve(state: &ContactState) -> [f64; 2] {
        [
            state.force.dot(&state.normal),
            state.force.cross(&state.normal).norm(),
        ]
    }
}

/// What a joint exerts on its body, in the world's axes. Each joint's entity has one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Pose)]
pub struct JointReaction {
    pub force: Vector3<f64>,
    /// About the anchor.
    pub torque: Vector3<f64>,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub enum Highlight {
    #[default]
    None,
    Hovered,
    Selected,
}

/// The entities, in the order of the snapshot's lists.
#[derive(Resource, Default)]
pub struct PartEntities {
    pub bodies: Vec<Entity>,
    pub joints: Vec<Entity>,
}

pub fn transform(pose: &Isometry3<f64>) -> Transform {
    let pose = pose.cast::<f32>();
    let rotation = Quat::from_array(pose.rotation.coords.into());
    Transform::from_translation(Vec3::from_array(pose.translation.vector.into()))
        .with_rotation(rotation)
}
