//! A shaded picture of a scene, drawn without a graphics card.

use std::io::{self, Write};

use nalgebra::{Isometry3, Point3, Vector2, Vector3};
use trunnion_scene::Geometry;

use crate::{Simulation, geometry};

/// It is shown at half this size, which smooths its edges.
const SIZE: [usize; 2] = [1600, 1000];
/// The share of the picture that the scene spans.
const FILL: f64 = 0.92;
const PLAIN: [u8; 3] = [150, 160, 175];

struct Facet {
    /// In the camera's frame, which looks along −Z.
    corners: [Vector3<f64>; 3],
    color: [u8; 3],
}

/// Writes rows of red, green and blue bytes, the top one first, as a PNG file.
pub fn write_png(
    sink: &mut dyn Write,
    [width, height]: [usize; 2],
    pixels: &[u8],
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

/// The present state as a PNG file: a parallel projection, from the side of the scene's `view`.
pub(super) fn draw(simulation: &Simulation) -> io::Result<Vec<u8>> {
    let facets = facets(simulation);
    let corners = || {
        facets
            .iter()
            .flat_map(|facet| facet.corners)
            .map(|corner| corner.xy())
    };
    let low = corners().reduce(|a, b| a.inf(&b)).unwrap_or_default();
    let high = corners().reduce(|a, b| a.sup(&b)).unwrap_or_default();
    let size = Vector2::from(SIZE.map(|pixels| pixels as f64));
    let scale = FILL * size.component_div(&(high - low)).min();
    let on_screen = |corner: Vector3<f64>| {
        let offset = (corner.xy() - (low + high) / 2.0) * scale;
        size / 2.0 + Vector2::new(offset.x, -offset.y)
    };

    let mut pixels = vec![[u8::MAX; 3]; SIZE[0] * SIZE[1]];
    let mut depths = vec![f64::NEG_INFINITY; pixels.len()];
    for facet in &facets {
        let [a, b, c] = facet.corners.map(on_screen);
        let (area, from, to) = ((b - a).perp(&(c - a)), a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        let span = |axis: usize| from[axis] as usize..(to[axis].ceil() as usize).min(SIZE[axis]);
        for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
            let (px, py) = (x as f64 + 0.5, y as f64 + 0.5);
            let share = |p: &Vector2<f64>, q: &Vector2<f64>| {
                ((p.x - px) * (q.y - py) - (p.y - py) * (q.x - px)) / area
            };
            let shares = [share(&b, &c), share(&c, &a), share(&a, &b)];
            let depth = (0..3).map(|at| shares[at] * facet.corners[at].z).sum();
            let at = y * SIZE[0] + x;
            if shares.iter().all(|&share| share >= 0.0) && depth > depths[at] {
                (depths[at], pixels[at]) = (depth, facet.color);
            }
        }
    }
    let mut file = Vec::new();
    write_png(&mut file, SIZE, pixels.as_flattened())?;
    Ok(file)
}

fn facets(Simulation { model, machine, .. }: &Simulation) -> Vec<Facet> {
    let toward_eye = model
        .view
        .eye
        .map(|eye| eye - model.view.target.unwrap_or_default());
    let eye = toward_eye
        .filter(|eye| eye.xy().norm() > 0.0)
        .unwrap_or(Vector3::new(1.0, -1.6, 0.9));
    let camera_from_world = Isometry3::look_at_rh(&eye.into(), &Point3::origin(), &Vector3::z());
    let light = Vector3::new(-0.3, 0.7, 0.65).normalize();
    let mut facets = Vec::new();
    for (id, body) in model.bodies.entries() {
        for shape in body
            .shapes
            .iter()
            .filter(|shape| shape.geometry != Geometry::Plane)
        {
            let Ok(mesh) = geometry(&shape.geometry).map(|solid| solid.tessellate()) else {
                continue;
            };
            let camera_from_shape = camera_from_world * machine.body(id).pose * shape.pose;
            let paint = shape
                .color
                .map_or(PLAIN, |color| [0, 1, 2].map(|channel| color.0[channel]));
            facets.extend(mesh.triangles.iter().map(|triangle| {
                let corner = |at: u32| {
                    (camera_from_shape * Point3::from(mesh.positions[at as usize])).coords
                };
                let corners = triangle.map(corner);
                let normal = (corners[1] - corners[0])
                    .cross(&(corners[2] - corners[0]))
                    .normalize();
                let lit = 0.55 + 0.55 * (normal.dot(&light) * normal.z.signum()).max(0.0);
                Facet {
                    corners,
                    color: paint.map(|channel| (f64::from(channel) * lit) as u8),
                }
            }));
        }
    }
    facets
}
