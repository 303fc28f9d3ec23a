//! Each body and joint is an entity. These systems keep the entities and the simulation alike:
//! snapshots flow outward, and only the user's own moves flow inward.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use nalgebra::Isometry3;

use crate::editor::Selection;
use crate::figures::Figure;
use crate::tools::Grip;
use crate::viewport::Viewport;
use crate::window::Phase;
use crate::{Command, Editor};

pub fn plugin(app: &mut App) {
    let inward = (hold, carry_moves_inward).chain().in_set(Phase::Command);
    let outward = (reconcile, carry_poses_outward, highlight, place);
    app.init_resource::<Parts>()
        .add_systems(Update, (inward, outward.chain().in_set(Phase::Mirror)));
}

/// Where a part is in the world. Its `Transform` is a rounded copy for the renderer.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct Pose(pub Isometry3<f64>);

#[derive(Component)]
#[require(Pose, Highlight)]
pub struct Body {
    pub figure: Arc<Figure>,
}

#[derive(Component)]
#[require(Pose)]
pub struct Joint;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub enum Highlight {
    #[default]
    None,
    Hovered,
    Selected,
}

/// The user holds this body, in the drag of that number. It is drawn at the hand at once, without
/// waiting for the simulation, and no snapshot takes it away.
#[derive(Component)]
struct Held(u64);

/// The entities, in the order of the snapshot's lists.
#[derive(Resource, Default)]
struct Parts {
    bodies: Vec<Entity>,
    joints: Vec<Entity>,
    /// Of the figures that they were made for.
    revision: u64,
}

fn hold(
    mut commands: Commands,
    (editor, viewport, parts): (Res<Editor>, Res<Viewport>, Res<Parts>),
    held: Query<Entity, With<Held>>,
    mut poses: Query<&mut Pose>,
) {
    let Some(grip) = &viewport.tools.grip else {
        // Until the run has caught up, its snapshot would put the body back for a moment.
        if editor.run.playing || !editor.run.is_busy() {
            held.iter()
                .for_each(|body| _ = commands.entity(body).remove::<Held>());
        }
        return;
    };
    for (name, target) in &grip.poses {
        if let Some(&body) = editor.figures.find(name).and_then(|i| parts.bodies.get(i))
            && let Ok(mut pose) = poses.get_mut(body)
        {
            pose.set_if_neq(Pose(*target));
            commands.entity(body).insert(Held(grip.gesture));
        }
    }
}

fn carry_moves_inward(
    mut editor: ResMut<Editor>,
    moved: Query<(&Name, &Pose, &Held), Changed<Pose>>,
) {
    if let Some((_, _, &Held(gesture))) = moved.iter().next() {
        let poses = moved
            .iter()
            .map(|(name, pose, _)| (name.to_string(), pose.0));
        let poses = poses.collect();
        editor.apply(Command::Move(Grip { gesture, poses }));
    }
}

/// After an edit, spawns, changes and despawns only the entities that it touched.
fn reconcile(
    mut commands: Commands,
    editor: Res<Editor>,
    mut parts: ResMut<Parts>,
    bodies: Query<(Entity, &Name, &Body)>,
    joints: Query<(Entity, &Name), With<Joint>>,
) {
    if std::mem::replace(&mut parts.revision, editor.figures.revision) == editor.figures.revision {
        return;
    }
    let model = editor.run.snapshot.as_ref().map(|snapshot| &snapshot.model);
    let mut old_bodies: HashMap<_, _> = bodies
        .iter()
        .map(|(entity, name, body)| (name.as_str(), (entity, body)))
        .collect();
    let mut old_joints: HashMap<_, _> = joints
        .iter()
        .map(|(entity, name)| (name.as_str(), entity))
        .collect();

    parts.bodies.clear();
    for (record, figure) in model
        .iter()
        .flat_map(|model| model.bodies.iter())
        .zip(editor.figures.iter())
    {
        let body = Body {
            figure: figure.clone(),
        };
        parts.bodies.push(match old_bodies.remove(&*record.name) {
            Some((entity, old)) if Arc::ptr_eq(&old.figure, figure) => entity,
            Some((entity, _)) => commands.entity(entity).insert(body).id(),
            None => commands
                .spawn((Name::new(record.name.to_string()), body))
                .id(),
        });
    }
    parts.joints.clear();
    for record in model.iter().flat_map(|model| model.joints.iter()) {
        let spawn = || {
            commands
                .spawn((Name::new(record.name.to_string()), Joint))
                .id()
        };
        parts
            .joints
            .push(old_joints.remove(&*record.name).unwrap_or_else(spawn));
    }
    let gone = old_bodies.into_values().map(|(entity, _)| entity);
    for entity in gone.chain(old_joints.into_values()) {
        commands.entity(entity).despawn();
    }
}

fn carry_poses_outward(
    editor: Res<Editor>,
    parts: Res<Parts>,
    mut poses: Query<&mut Pose, Without<Held>>,
    mut released: RemovedComponents<Held>,
    mut serial: Local<u64>,
) {
    let fresh = std::mem::replace(&mut *serial, editor.run.serial) != editor.run.serial;
    let released = released.read().count() > 0;
    let Some(snapshot) = editor.run.snapshot.as_ref().filter(|_| fresh || released) else {
        return;
    };
    let bodies = snapshot.bodies.iter().map(|body| body.world_from_body);
    let joints = snapshot.joints.iter().map(|joint| joint.world_from_joint);
    for (&entity, new) in parts
        .bodies
        .iter()
        .chain(&parts.joints)
        .zip(bodies.chain(joints))
    {
        if let Ok(mut pose) = poses.get_mut(entity) {
            pose.set_if_neq(Pose(new));
        }
    }
}

/// What the highlights were last made from.
#[derive(Default, PartialEq)]
struct Shown {
    selection: Selection,
    hovered: Option<String>,
    revision: u64,
}

fn highlight(
    (editor, viewport, parts): (Res<Editor>, Res<Viewport>, Res<Parts>),
    mut highlights: Query<&mut Highlight>,
    mut shown: Local<Shown>,
    mut lit: Local<Vec<Entity>>,
) {
    let now = Shown {
        selection: editor.selection.clone(),
        hovered: viewport.tools.hovered.clone(),
        revision: parts.revision,
    };
    if *shown == now {
        return;
    }
    let mut changes: HashMap<_, _> = lit.drain(..).map(|body| (body, Highlight::None)).collect();
    let hovered = now
        .hovered
        .iter()
        .map(|name| (name.as_str(), Highlight::Hovered));
    for (name, highlight) in hovered.chain(
        now.selection
            .names()
            .map(|name| (name, Highlight::Selected)),
    ) {
        for body in editor.figures.within(name).map(|i| parts.bodies[i]) {
            changes.insert(body, highlight);
            lit.push(body);
        }
    }
    for (body, new) in changes {
        if let Ok(mut highlight) = highlights.get_mut(body) {
            highlight.set_if_neq(new);
        }
    }
    *shown = now;
}

fn place(mut parts: Query<(&Name, &Pose, &mut Transform), Changed<Pose>>) {
    for (name, pose, mut placed) in &mut parts {
        *placed = transform(&pose.0);
        let Vec3 { x, y, z } = placed.translation;
        trace!("{name} is at {x} {y} {z}");
    }
}

pub fn transform(pose: &Isometry3<f64>) -> Transform {
    let pose = pose.cast::<f32>();
    let rotation = Quat::from_array(pose.rotation.coords.into());
    Transform::from_translation(Vec3::from_array(pose.translation.vector.into()))
        .with_rotation(rotation)
}
