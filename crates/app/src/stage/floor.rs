//! Draws the scene's planes, and where none of them is a floor, a grid at height zero.

use bevy::asset::uuid_handle;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use nalgebra::{Isometry3, Translation3, Vector3};

use super::{add_shader, backdrop};
use crate::Editor;
use crate::mirror::transform;
use crate::viewport::Viewport;
use crate::window::Phase;

const SHADER: Handle<Shader> = uuid_handle!("3f0c7a52-6a43-4c0e-9d57-1b1d3c0f7e03");

/// A plane that is steeper than 45° is a wall. It is only ruled, as it would hide the scene.
const LEAST_UPRIGHT: f64 = std::f64::consts::FRAC_1_SQRT_2;

pub fn plugin(app: &mut App) {
    add_shader(
        app,
        &SHADER,
        "floor.wgsl",
        include_str!("../../../../assets/shaders/floor.wgsl"),
    );
    app.add_plugins(MaterialPlugin::<Ruled>::default())
        .add_systems(Update, (lay, spread).chain().in_set(Phase::Dress));
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Ruled {
    #[uniform(0)]
    backdrop: LinearRgba,
    solid: bool,
}

impl Material for Ruled {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.solid {
            true => AlphaMode::Opaque,
            false => AlphaMode::Blend,
        }
    }

    fn enable_shadows() -> bool {
        false
    }
}

/// A plane, and its colour if it is drawn solid.
#[derive(Component, Clone, PartialEq)]
struct Sheet(Isometry3<f64>, Option<[u8; 4]>);

/// Lays the sheets anew whenever the planes have changed.
fn lay(
    mut commands: Commands,
    editor: Res<Editor>,
    old: Query<Entity, With<Sheet>>,
    mut laid: Local<Vec<Sheet>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Ruled>>,
) {
    let planes = editor
        .run
        .snapshot
        .iter()
        .flat_map(|snapshot| editor.figures.planes(snapshot));
    let mut sheets: Vec<_> = planes
        .map(|(_, pose, color)| {
            Sheet(
                pose,
                ((pose * Vector3::z()).z > LEAST_UPRIGHT).then_some(color),
            )
        })
        .collect();
    if sheets.iter().all(|sheet| sheet.1.is_none()) {
        sheets.push(Sheet(Isometry3::identity(), None));
    }
    if *laid == sheets {
        return;
    }
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    let square = meshes.add(Plane3d::new(Vec3::Z, Vec2::splat(0.5)));
    for sheet in &sheets {
        let material = materials.add(Ruled {
            backdrop: backdrop().into(),
            solid: sheet.1.is_some(),
        });
        let tag = MeshTag(u32::from_le_bytes(sheet.1.unwrap_or_default()));
        commands.spawn((
            sheet.clone(),
            Mesh3d(square.clone()),
            MeshMaterial3d(material),
            tag,
        ));
    }
    *laid = sheets;
}

/// Centres each sheet under the camera's focus, and makes it reach the horizon.
fn spread(viewport: Res<Viewport>, mut sheets: Query<(&Sheet, &mut Transform)>) {
    let camera = &viewport.camera;
    for (Sheet(plane, _), mut placed) in &mut sheets {
        let focus = plane.inverse() * camera.focus;
        // A hair below the plane, so that paint on the floor wins.
        let center = Translation3::new(focus.x, focus.y, -1e-5 * camera.distance);
        let scale = Vec3::splat(camera.floor_size() as f32);
        placed.set_if_neq(transform(&(plane * center)).with_scale(scale));
    }
}
