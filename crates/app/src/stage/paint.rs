//! Gives each body's entity its meshes. Equal figures share them, and so are drawn instanced.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::asset::uuid_handle;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{Eye, add_shader, mesh::Builder};
use crate::Editor;
use crate::figures::{Figure, Piece};
use crate::mirror::{Body, Highlight};
use crate::window::Phase;

pub const SHADER: Handle<Shader> = uuid_handle!("3f0c7a52-6a43-4c0e-9d57-1b1d3c0f7e02");

pub fn plugin(app: &mut App) {
    add_shader(
        app,
        &SHADER,
        "paint.wgsl",
        include_str!("../../../../assets/shaders/paint.wgsl"),
    );
    let systems = (dress, highlight, cut).chain().in_set(Phase::Dress);
    app.add_plugins(MaterialPlugin::<Paint>::default())
        .init_resource::<Wardrobe>()
        .add_systems(Update, systems);
}

/// The colours are in the meshes, so the whole scene needs two materials: solid and clear.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Paint {
    /// What lies on the positive side of this plane is not drawn.
    #[uniform(0)]
    section: Vec4,
    clear: bool,
}

impl Material for Paint {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.clear {
            true => AlphaMode::Blend,
            false => AlphaMode::Opaque,
        }
    }
}

/// Solid, then clear.
type Meshes = [Option<Handle<Mesh>>; 2];

#[derive(Resource)]
struct Wardrobe {
    materials: [Handle<Paint>; 2],
    /// By the figure's address, which the weak pointer keeps from being used again.
    meshes: HashMap<usize, (Weak<Figure>, Meshes)>,
}

impl FromWorld for Wardrobe {
    fn from_world(world: &mut World) -> Self {
        Self {
            materials: [false, true].map(|clear| {
                world.add_asset(Paint {
                    section: Vec4::ZERO,
                    clear,
                })
            }),
            meshes: HashMap::new(),
        }
    }
}

fn dress(
    mut commands: Commands,
    bodies: Query<(Entity, &Body), Changed<Body>>,
    mut wardrobe: ResMut<Wardrobe>,
    mut assets: ResMut<Assets<Mesh>>,
) {
    if bodies.is_empty() {
        return;
    }
    let Wardrobe { materials, meshes } = &mut *wardrobe;
    meshes.retain(|_, (figure, _)| figure.strong_count() > 0);
    for (entity, Body { figure }) in &bodies {
        let (_, handles) = meshes.entry(Arc::as_ptr(figure).addr()).or_insert_with(|| {
            let handles =
                [false, true].map(|clear| mesh(figure, clear).map(|mesh| assets.add(mesh)));
            (Arc::downgrade(figure), handles)
        });
        let [solid, clear] = [0, 1].map(|i| {
            let material = MeshMaterial3d(materials[i].clone());
            Some((Mesh3d(handles[i].clone()?), material, MeshTag(0)))
        });
        let mut entity = commands.entity(entity);
        entity.despawn_children().insert(Visibility::default());
        match solid {
            Some(solid) => entity.insert(solid),
            None => entity.remove::<Mesh3d>(),
        };
        if let Some(clear) = clear {
            entity.with_child((clear, NotShadowCaster));
        }
    }
}

/// Gives both materials the section plane.
fn cut(
    (editor, wardrobe): (Res<Editor>, Res<Wardrobe>),
    mut paints: ResMut<Assets<Paint>>,
    mut eye: Single<&mut Eye>,
) {
    let plane = editor.bulk.display.section.map_or(Vec4::ZERO, |cut| {
        Vec3::AXES[cut.axis].extend(-cut.at as f32) * cut.side as f32
    });
    for handle in &wardrobe.materials {
        if paints
            .get(handle)
            .is_some_and(|paint| paint.section != plane)
            && let Some(mut paint) = paints.get_mut(handle)
        {
            paint.section = plane;
            eye.set_changed();
        }
    }
}

type Restyled = Or<(Changed<Highlight>, Changed<Body>)>;

fn highlight(
    bodies: Query<(Entity, &Highlight, Option<&Children>), Restyled>,
    mut tags: Query<&mut MeshTag>,
) {
    for (body, &highlight, children) in &bodies {
        for &entity in children.into_iter().flatten().chain([&body]) {
            if let Ok(mut tag) = tags.get_mut(entity) {
                tag.0 = highlight as u32;
            }
        }
    }
}

/// The solid or the clear pieces of a figure, as `paint.wgsl` reads them.
fn mesh(figure: &Figure, clear: bool) -> Option<Mesh> {
    let mut builder = Builder::default();
    let chosen = |piece: &&Piece| piece.color[3] > 0 && (piece.color[3] < u8::MAX) == clear;
    figure
        .pieces
        .iter()
        .filter(chosen)
        .for_each(|piece| builder.add(piece));
    (!builder.indices.is_empty()).then(|| builder.finish())
}
