//! The simple shapes and convex pieces that meshes collide as, and how far they deviate from the mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::{App, Local};
use egui::ecolor::Hsva;
use egui::{Color32, Stroke};
use egui_phosphor::regular as icons;
use nalgebra::Isometry3;
use trunnion_scene::{BodyId, Collision, Dimension, Model, Shape};
use trunnion_sim::MeshShapes;
use trunnion_sim::import::{Form, MeshAsset, Pieces, SimpleShape, file_name};
use trunnion_sim::shape::{Geometry, Tessellation};

use crate::context::{AddOverlay, LegendRow, OverlayPainter, Toggle};

/// More triangles would be unreadable, and slow.
const MAX_TRIANGLES: usize = 30_000;
const MAX_ROWS: usize = 6;
const SIMPLE: Color32 = Color32::from_rgb(255, 70, 200);

pub fn plugin(app: &mut App) {
    let (icon, label) = (icons::PUZZLE_PIECE, "Collision shapes of meshes");
    app.add_overlay(Some(Toggle { icon, label }), draw);
}

fn draw(painter: &OverlayPainter, mut outlines: Local<Outlines>) -> Vec<LegendRow> {
    outlines.draw(painter)
}

/// The collision shapes of one model's meshes, kept from frame to frame.
#[derive(Default)]
struct Outlines {
    model: Arc<Model>,
    /// Each such shape: its body, its pose there, and its outline's key.
    shapes: Vec<(usize, Isometry3<f64>, usize)>,
    /// By the address of the source.
    outlines: BTreeMap<usize, Outline>,
}

/// What a mesh collides as.
enum Source {
    Simple(Arc<SimpleShape>),
    Pieces(Arc<Pieces>),
}

struct Outline {
    name: String,
    source: Source,
    surfaces: Vec<(Tessellation, Color32)>,
}

impl Outlines {
    fn draw(&mut self, painter: &OverlayPainter) -> Vec<LegendRow> {
        if !Arc::ptr_eq(&self.model, &painter.snapshot.model) {
            self.follow(painter.snapshot.model.clone());
        }
        let mut triangles = 0;
        for (body, pose, key) in &self.shapes {
            let pose = painter.snapshot.bodies[*body].world_from_body * pose;
            for (surface, color) in &self.outlines[key].surfaces {
                triangles += surface.triangles.len();
                if triangles <= MAX_TRIANGLES {
                    painter.outline(surface, &pose, Stroke::new(1.2, *color));
                }
            }
        }

        let mut rows: Vec<_> = (self.outlines.values())
            .map(|outline| (outline.source.fit(), &outline.name))
            .collect();
        rows.sort_by(|a, b| b.0.1.total_cmp(&a.0.1).then(a.1.cmp(b.1)));
        let notes = rows
            .iter()
            .take(MAX_ROWS)
            .map(|&((form, deviation), name)| {
                let fit = match deviation {
                    0.0 => "exact".to_owned(),
                    most => format!("within {}", painter.quantity(most, Dimension::LENGTH)),
                };
                format!("{name}: {form}, {fit}")
            });
        let none = (rows.is_empty()).then(|| "No mesh has a simple shape or pieces".to_owned());
        notes.chain(none).map(LegendRow::Note).collect()
    }

    /// The run has made this model's shapes, so they come from the cache.
    fn follow(&mut self, model: Arc<Model>) {
        let mut before = std::mem::take(&mut self.outlines);
        self.shapes.clear();
        let chosen = MeshShapes::new(&model);
        for (id, body) in model.bodies.entries() {
            for shape in body.shapes.iter().filter(|shape| shape.collide) {
                let source = Source::of(&model, &chosen, id, shape);
                let Some((mesh, source)) = shape.geometry.mesh().zip(source) else {
                    continue;
                };
                let (key, pose) = match &source {
                    Source::Simple(simple) => {
                        (Arc::as_ptr(simple).addr(), shape.pose * simple.pose)
                    }
                    Source::Pieces(pieces) => (Arc::as_ptr(pieces).addr(), shape.pose),
                };
                let make = || Outline {
                    name: file_name(&mesh.file),
                    surfaces: source.surfaces(),
                    source,
                };
                let known = || before.remove(&key).unwrap_or_else(make);
                self.outlines.entry(key).or_insert_with(known);
                self.shapes.push((id.index(), pose, key));
            }
        }
        self.model = model.clone();
    }
}

impl Source {
    fn of(model: &Model, chosen: &MeshShapes, body: BodyId, shape: &Shape) -> Option<Self> {
        let mesh = shape.geometry.mesh()?;
        chosen.simple(body, shape).map(Self::Simple).or_else(|| {
            (trunnion_sim::collision(model, body, mesh) == Collision::Pieces).then_some(())?;
            let pieces = MeshAsset::load(mesh).and_then(|part| part.pieces(mesh.tolerance));
            pieces.ok().map(Self::Pieces)
        })
    }

    /// Its form and its deviation.
    fn fit(&self) -> (Form, f64) {
        match self {
            Self::Simple(simple) => (simple.form, simple.deviation),
            Self::Pieces(pieces) => (Form::Pieces(pieces.corners.len()), pieces.deviation),
        }
    }

    fn surfaces(&self) -> Vec<(Tessellation, Color32)> {
        match self {
            Self::Simple(simple) => vec![(simple.geometry.tessellate(), SIMPLE)],
            Self::Pieces(pieces) => {
                let hulls = pieces
                    .corners
                    .iter()
                    .flat_map(|corners| Geometry::hull(corners));
                // Steps of the golden ratio keep the hues of neighbours apart.
                let color =
                    |index: u16| Hsva::new((f32::from(index) * 0.618).fract(), 0.8, 1.0, 1.0);
                let colors = (0..).map(|index| color(index).into());
                hulls.map(|hull| hull.tessellate()).zip(colors).collect()
            }
        }
    }
}
