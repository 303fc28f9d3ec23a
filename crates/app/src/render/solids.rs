//! Draws the solids of cylinders, motors and the like, which belong to no one body.

use std::collections::HashMap;

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use trunnion_sim::shape::Geometry;
use trunnion_sim::{Drawing, Solid};

use super::bodies::MeshCache;
use super::camera::SceneCamera;
use super::mesh::MeshBuilder;
use crate::mirror::transform;
use crate::playback::{LatestBending, LatestSnapshot};
use crate::schedule::AppSet;
use crate::visuals::ShapeVisual;

/// Each is an entity, and more would slow the window down.
const MAX_SOLIDS: usize = 5_000;

pub fn plugin(app: &mut App) {
    let update = update.run_if(resource_changed::<LatestSnapshot>);
    app.add_systems(Update, update.in_set(AppSet::BuildMeshes));
}

#[derive(Default)]
struct Shown {
    solids: Vec<Solid>,
    /// One for each solid.
    entities: Vec<Entity>,
    /// A box or a cylinder of size one, for each colour.
    meshes: HashMap<(bool, [u8; 3]), Handle<Mesh>>,
}

fn update(
    mut commands: Commands,
    (latest, bending, cache): (Res<LatestSnapshot>, Res<LatestBending>, Res<MeshCache>),
    mut assets: ResMut<Assets<Mesh>>,
    mut eye: Single<&mut SceneCamera>,
    mut shown: Local<Shown>,
) {
    let drawings = latest
        .0
        .iter()
        .flat_map(|snapshot| snapshot.drawings_on(&bending.now));
    let solids = drawings.flat_map(|drawing: Drawing| drawing.solids);
    let solids: Vec<_> = solids
        .filter(|solid| solid.size.min() > 0.0)
        .take(MAX_SOLIDS)
        .collect();
    if solids == shown.solids {
        return;
    }
    let Shown {
        entities, meshes, ..
    } = &mut *shown;
    for entity in entities.drain(solids.len().min(entities.len())..) {
        commands.entity(entity).despawn();
    }
    entities.resize_with(solids.len(), || {
        commands.spawn((cache.opaque(), MeshTag(0))).id()
    });
    for (solid, &entity) in solids.iter().zip(&*entities) {
        let mesh = meshes.entry((solid.is_round, solid.color));
        let mesh = mesh.or_insert_with(|| assets.add(unit_mesh(solid)));
        let scale = Vec3::from(solid.size.data.0[0].map(|length| length as f32));
        let place = transform(&solid.pose).with_scale(scale);
        commands
            .entity(entity)
            .insert((Mesh3d(mesh.clone()), place));
    }
    shown.solids = solids;
    eye.set_changed();
}

fn unit_mesh(solid: &Solid) -> Mesh {
    let geometry = match solid.is_round {
        true => Geometry::cylinder(0.5, 1.0),
        false => Geometry::cuboid(nalgebra::Vector3::repeat(1.0)),
    };
    let geometry = geometry.expect("its lengths are positive");
    let [red, green, blue] = solid.color;
    let mut builder = MeshBuilder::default();
    builder.add(&ShapeVisual {
        index: 0,
        surface: geometry.tessellate(),
        geometry,
        body_from_shape: Default::default(),
        color: [red, green, blue, u8::MAX],
        collides: false,
        bounds: None,
        features: Default::default(),
    });
    builder.finish()
}
