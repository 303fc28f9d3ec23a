//! Draws emitted parts without an entity for each. A frame only writes their poses into a table,
//! from which the graphics card places the copies in a few large meshes.

use std::collections::BTreeMap;
use std::time::Instant;

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use trunnion_scene::{Body, BodyId, Geometry};
use trunnion_sim::{Snapshot, bulk::PartState, shape::Tessellation};

use super::{Eye, add_shader, mesh::Builder, paint};
use crate::Editor;
use crate::bulk::{Display, Palette};
use crate::figures::{Figure, Piece};
use crate::window::Phase;

const SHADER: Handle<Shader> = uuid_handle!("3f0c7a52-6a43-4c0e-9d57-1b1d3c0f7e60");
/// The parts in a row of the table, and the bytes of each.
const ROW: usize = 1024;
const BYTES: usize = 48;
/// A batch holds as many copies as give about this many corners of triangles.
const BATCH_CORNERS: usize = 200_000;
/// From these many copies on, a sphere has 180 and then 80 triangles.
const COARSER_FROM: [usize; 2] = [200, 10_000];

pub fn plugin(app: &mut App) {
    let source = include_str!("../../../../assets/shaders/crowd.wgsl");
    add_shader(app, &SHADER, "crowd.wgsl", source);
    app.add_plugins(MaterialPlugin::<CrowdPaint>::default())
        .init_resource::<Crowd>()
        .add_systems(Update, muster.in_set(Phase::Dress));
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct CrowdPaint {
    /// Always none: the section plane leaves out whole parts.
    #[uniform(0)]
    section: Vec4,
    #[texture(1, sample_type = "float", filterable = false, visibility(vertex))]
    table: Handle<Image>,
}

impl Material for CrowdPaint {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        paint::SHADER.into()
    }
}

#[derive(Resource)]
struct Crowd {
    material: Handle<CrowdPaint>,
    table: Handle<Image>,
    /// By the index of their sample.
    squads: BTreeMap<usize, Squad>,
    /// The snapshot, the figures and the settings that were last drawn.
    shown: Option<(u64, u64, Display)>,
}

/// The copies of one sample.
struct Squad {
    mesh: Handle<Mesh>,
    copies: usize,
    /// The figures' revision and the coarseness that the mesh was made for.
    made_for: (u64, usize),
    batches: Vec<Entity>,
}

impl FromWorld for Crowd {
    fn from_world(world: &mut World) -> Self {
        let table = world.add_asset(table(vec![0; ROW * BYTES]));
        Self {
            material: world.add_asset(CrowdPaint {
                section: Vec4::ZERO,
                table: table.clone(),
            }),
            table,
            squads: BTreeMap::new(),
            shown: None,
        }
    }
}

fn table(bytes: Vec<u8>) -> Image {
    let size = Extent3d {
        width: 3 * ROW as u32,
        height: (bytes.len() / (ROW * BYTES)) as u32,
        ..default()
    };
    let (format, usage) = (TextureFormat::Rgba32Float, RenderAssetUsages::RENDER_WORLD);
    Image::new(size, TextureDimension::D2, bytes, format, usage)
}

fn muster(
    mut commands: Commands,
    (editor, mut crowd): (Res<Editor>, ResMut<Crowd>),
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    mut materials: ResMut<Assets<CrowdPaint>>,
    mut eye: Single<&mut Eye>,
) {
    let (crowd, revision) = (&mut *crowd, editor.figures.revision);
    let now = Some((editor.run.serial, revision, editor.bulk.display));
    let Some(snapshot) = editor.run.snapshot.as_ref() else {
        return;
    };
    if std::mem::replace(&mut crowd.shown, now) == now
        || (snapshot.bulk.parts.is_empty() && crowd.squads.is_empty())
    {
        return;
    }
    let start = Instant::now();
    let mut counts = vec![0_usize; snapshot.bodies.len()];
    for part in &snapshot.bulk.parts {
        counts[part.sample.index()] += 1;
    }
    let made_for = |count| {
        (
            revision,
            COARSER_FROM.partition_point(|&from| from <= count),
        )
    };
    crowd.squads.retain(|&sample, squad| {
        let count = counts.get(sample).copied().unwrap_or(0);
        let is_kept = count > 0 && squad.made_for == made_for(count);
        let needed = count.div_ceil(squad.copies) * usize::from(is_kept);
        for batch in squad.batches.drain(needed.min(squad.batches.len())..) {
            commands.entity(batch).despawn();
        }
        is_kept
    });

    // Each squad has a run of the table, in whole batches. Copies that are left over have no size.
    let (mut places, mut end) = (vec![0; counts.len()], 0);
    let figures = editor.figures.iter().zip(&counts).enumerate();
    for (sample, (figure, &count)) in figures.filter(|(_, (_, count))| **count > 0) {
        let squad = crowd.squads.entry(sample).or_insert_with(|| {
            let body = &snapshot.model.bodies[BodyId::new(sample)];
            let (mesh, copies) = batch(figure, body, made_for(count).1);
            Squad {
                mesh: meshes.add(mesh),
                copies,
                made_for: made_for(count),
                batches: Vec::new(),
            }
        });
        squad.batches.resize_with(count.div_ceil(squad.copies), || {
            let looks = (
                Mesh3d(squad.mesh.clone()),
                MeshMaterial3d(crowd.material.clone()),
            );
            commands
                .spawn((looks, NoFrustumCulling, NotShadowCaster))
                .id()
        });
        places[sample] = end;
        for &batch in &squad.batches {
            commands.entity(batch).insert(MeshTag((end as u32) << 2));
            end += squad.copies;
        }
    }
    // Only a stale index can be refused, and the crowd holds this handle.
    _ = images.insert(&crowd.table, table(write(&editor, snapshot, places, end)));
    // The material must be bound again to the new table.
    if let Some(mut material) = materials.get_mut(&crowd.material) {
        material.table = crowd.table.clone();
    }
    eye.set_changed();
    let (count, time) = (snapshot.bulk.parts.len(), start.elapsed());
    debug!("{count} parts took {time:?}");
}

/// The table, in which each sample's copies start at its place.
fn write(editor: &Editor, snapshot: &Snapshot, mut places: Vec<usize>, end: usize) -> Vec<u8> {
    let mut bytes = vec![0; end.max(1).next_multiple_of(ROW) * BYTES];
    let (records, _) = bytes.as_chunks_mut::<4>();
    let (palette, display) = (Palette::new(editor, snapshot), &editor.bulk.display);
    for part in snapshot
        .bulk
        .parts
        .iter()
        .filter(|part| display.shows(part))
    {
        let place = &mut places[part.sample.index()];
        let record = &mut records[*place * BYTES / 4..][..BYTES / 4];
        *place += 1;
        for (slot, value) in record.iter_mut().zip(numbers(part, palette.tint(part))) {
            *slot = value.to_le_bytes();
        }
    }
    bytes
}

fn numbers(part: &PartState, [red, green, blue, strength]: [f32; 4]) -> [f32; BYTES / 4] {
    let [[x, y, z]] = part.world_from_body.translation.vector.data.0;
    let [[i, j, k, w]] = part.world_from_body.rotation.as_ref().coords.data.0;
    let [x, y, z, scale] = [x as f32, y as f32, z as f32, part.scale as f32];
    let [i, j, k, w] = [i as f32, j as f32, k as f32, w as f32];
    [x, y, z, scale, i, j, k, w, red, green, blue, strength]
}

/// A mesh of many copies of a figure, and their number.
fn batch(figure: &Figure, body: &Body, coarseness: usize) -> (Mesh, usize) {
    let mut builder = Builder::default();
    match (&figure.pieces[..], &body.shapes[..]) {
        ([piece], [shape])
            if coarseness > 0
                && let Geometry::Sphere { radius } = shape.geometry =>
        {
            builder.add(&Piece {
                surface: ball(radius, 3 - coarseness as u32),
                geometry: piece.geometry.clone(),
                features: default(),
                ..*piece
            });
        }
        (pieces, _) => pieces.iter().for_each(|piece| builder.add(piece)),
    }
    let most = [64, 512, 4096][coarseness];
    let copies = (BATCH_CORNERS / builder.indices.len().max(1)).clamp(1, most);
    (builder.repeated(copies), copies)
}

fn ball(radius: f64, subdivisions: u32) -> Tessellation {
    let Ok(mesh) = Sphere::new(1.0).mesh().ico(subdivisions) else {
        return Tessellation::default();
    };
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION);
    let points = points
        .and_then(|points| points.as_float3())
        .unwrap_or_default();
    let normals: Vec<nalgebra::Vector3<f64>> = points
        .iter()
        .map(|point| point.map(f64::from).into())
        .collect();
    let corners = mesh
        .indices()
        .into_iter()
        .flat_map(|indices| indices.iter());
    let corners: Vec<_> = corners.map(|corner| corner as u32).collect();
    Tessellation {
        positions: normals.iter().map(|normal| normal * radius).collect(),
        normals,
        triangles: corners.as_chunks().0.to_vec(),
        edges: Vec::new(),
    }
}
