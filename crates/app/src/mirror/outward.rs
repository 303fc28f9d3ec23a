//! From the latest snapshot and the selection to the entities.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use trunnion_scene::{BodyId, ItemId, Model};

use super::components::{
    Bend, Body, Contact, Contacts, Held, Highlight, JointReaction, MirroredPose, PartEntities,
    Pose, transform,
};
use crate::playback::{LatestBending, LatestSnapshot};
use crate::selection::{Hovered, Selection};
use crate::visuals::BodyVisuals;

/// After an edit, spawns, changes and despawns only the entities that it touched.
pub fn reconcile(
    mut commands: Commands,
    (latest, visuals): (Res<LatestSnapshot>, Res<BodyVisuals>),
    mut entities: ResMut<PartEntities>,
    bodies: Query<&Body>,
    mut mirrored: Local<Arc<Model>>,
) {
    let model = latest.0.as_ref().map(|snapshot| snapshot.model.clone());
    let earlier = std::mem::replace(&mut *mirrored, model.unwrap_or_default());
    let mut old_bodies: Vec<_> = entities.bodies.drain(..).map(Some).collect();
    let mut old_joints: Vec<_> = entities.joints.drain(..).map(Some).collect();

    for (record, visual) in mirrored.bodies.iter().zip(visuals.iter()) {
        let body = || Body {
            visual: visual.clone(),
        };
        let is_current =
            |entity| (bodies.get(entity)).is_ok_and(|old| Arc::ptr_eq(&old.visual, visual));
        let old = earlier.find_body(&record.name);
        let entity = match old.and_then(|old| old_bodies[old.index()].take()) {
            Some(entity) if is_current(entity) => entity,
            Some(entity) => commands.entity(entity).insert(body()).id(),
            None => commands
                .spawn((Name::new(record.name.to_string()), body()))
                .id(),
        };
        entities.bodies.push(entity);
    }
    for record in mirrored.joints.iter() {
        let old = match earlier.find_item(&record.name) {
            Some(ItemId::Joint(old)) => old_joints[old.index()].take(),
            _ => None,
        };
        let spawn = || {
            commands
                .spawn((Name::new(record.name.to_string()), JointReaction::default()))
                .id()
        };
        entities.joints.push(old.unwrap_or_else(spawn));
    }
    for entity in old_bodies.into_iter().chain(old_joints).flatten() {
        commands.entity(entity).despawn();
    }
}

pub fn write_poses(
    (latest, entities): (Res<LatestSnapshot>, Res<PartEntities>),
    mut poses: Query<(&mut Pose, &mut MirroredPose), Without<Held>>,
    mut released: RemovedComponents<Held>,
) {
    let is_stale = released.read().count() > 0 || latest.is_changed();
    let Some(snapshot) = latest.0.as_ref().filter(|_| is_stale) else {
        return;
    };
    let bodies = snapshot.bodies.iter().map(|body| body.world_from_body);
    let joints = snapshot.joints.iter().map(|joint| joint.world_from_joint);
    let entities = entities.bodies.iter().chain(&entities.joints);
    for (&entity, new) in entities.zip(bodies.chain(joints)) {
        // A pose that another system has just set is on its way inward.
        if let Ok((mut pose, mut mirrored)) = poses.get_mut(entity)
            && pose.0 == mirrored.0
        {
            pose.set_if_neq(Pose(new));
            mirrored.0 = new;
        }
    }
}

pub fn write_bends(
    (bending, entities): (Res<LatestBending>, Res<PartEntities>),
    mut bent: Query<(Entity, &mut Bend, &mut Body)>,
    mut commands: Commands,
) {
    let beams = bending.now.beams.iter();
    let mut beams: HashMap<_, _> = beams
        .map(|(id, beam)| (entities.bodies[id.index()], Bend(beam.clone())))
        .collect();
    for (entity, mut bend, mut body) in &mut bent {
        match beams.remove(&entity) {
            Some(new) => _ = bend.set_if_neq(new),
            None => {
                commands.entity(entity).remove::<Bend>();
                // It is to get its rigid meshes again.
                body.set_changed();
            }
        }
    }
    for (entity, bend) in beams {
        commands.entity(entity).insert(bend);
    }
}

pub fn write_forces(
    (latest, entities): (Res<LatestSnapshot>, Res<PartEntities>),
    mut reactions: Query<&mut JointReaction>,
    mut contacts: Query<&mut Contacts>,
) {
    let Some(snapshot) = &latest.0 else { return };
    for (&entity, joint) in entities.joints.iter().zip(&snapshot.joints) {
        if let Ok(mut reaction) = reactions.get_mut(entity) {
            let (force, torque) = (joint.force, joint.torque);
            reaction.set_if_neq(JointReaction { force, torque });
        }
    }
    for mut contacts in contacts.iter_mut().filter(|old| !old.0.is_empty()) {
        contacts.0.clear();
    }
    for contact in &snapshot.contacts {
        let [first, second] = contact.bodies;
        let is_fixed = |body| snapshot.model.bodies[BodyId::new(body)].fixed;
        let (body, force) = match is_fixed(second) || (!is_fixed(first) && contact.force.z < 0.0) {
            true => (first, -contact.force),
            false => (second, contact.force),
        };
        if let Ok(mut contacts) = contacts.get_mut(entities.bodies[body]) {
            let [normal_force, friction_force] = Contact::resolve(contact);
            let (point, slip) = (contact.point, contact.slip);
            contacts.0.push(Contact {
                point,
                force,
                normal_force,
                friction_force,
                slip,
            });
        }
    }
}

pub fn highlight(
    (selection, hovered): (Res<Selection>, Res<Hovered>),
    (visuals, entities): (Res<BodyVisuals>, Res<PartEntities>),
    mut highlights: Query<&mut Highlight>,
    mut lit: Local<Vec<Entity>>,
) {
    if !(selection.is_changed() || hovered.is_changed() || entities.is_changed()) {
        return;
    }
    let mut changes: HashMap<_, _> = lit.drain(..).map(|body| (body, Highlight::None)).collect();
    let hovered = hovered
        .0
        .iter()
        .map(|name| (name.as_str(), Highlight::Hovered));
    let selected = selection.names().map(|name| (name, Highlight::Selected));
    for (name, highlight) in hovered.chain(selected) {
        for body in visuals.within(name).map(|i| entities.bodies[i]) {
            changes.insert(body, highlight);
            lit.push(body);
        }
    }
    for (body, new) in changes {
        if let Ok(mut highlight) = highlights.get_mut(body) {
            highlight.set_if_neq(new);
        }
    }
}

pub fn write_transforms(mut parts: Query<(&Name, &Pose, &mut Transform), Changed<Pose>>) {
    for (name, pose, mut placed) in &mut parts {
        *placed = transform(&pose.0);
        let Vec3 { x, y, z } = placed.translation;
        trace!("{name} is at {x} {y} {z}");
    }
}
