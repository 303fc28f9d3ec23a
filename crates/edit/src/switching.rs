//! Changes a shape to another kind of the same size.

use nalgebra::{Isometry3, Vector3};
use trunnion_scene::schema::Record;
use trunnion_scene::{DisplayUnits, Document, Edit, Geometry, Path, Shape, Value};
use trunnion_sim::import::{MeshAsset, Simplification};
use trunnion_sim::shape::convex_hull;

use crate::defaults::Defaults;
use crate::rewrite::Rewrite;
use crate::values::{angles, length, lengths, pose_at};

/// A hull is this true to the shape that it replaces, as a share of its size.
const HULL_TOLERANCE: f64 = 5e-3;

/// Changes the `geometry` at this path to another kind that fills the same box, and keeps the
/// expressions of the fields that mean the same in both. A round mesh keeps its axis.
/// `None` if the path is not a shape's geometry, or either kind has no size.
pub fn switch_geometry(
    document: &Document,
    units: DisplayUnits,
    path: &Path,
    to: &'static Record,
) -> Option<Edit> {
    let (record, shape) = shape_at(document, path)?;
    let (frame, corners) = measure(&shape.geometry)?;
    let size = 2.0
        * corners
            .iter()
            .fold(Vector3::zeros(), |half, at| at.sup(&half));
    let (radius, half) = (size.xy().max() / 2.0, size / 2.0);
    let one = |value| length(units, value);
    let points = |points: &[[f64; 2]]| Value::list(points.iter().map(|at| lengths(units, at)));
    let ring = |inner| {
        points(&[
            [inner, -half.z],
            [radius, -half.z],
            [radius, half.z],
            [inner, half.z],
        ])
    };
    let mut fields = match to.name {
        "Box" | "Ellipsoid" => vec![("size", lengths(units, size.as_slice()))],
        "Sphere" => vec![("radius", one(half.max()))],
        "Cylinder" | "Cone" => vec![("radius", one(radius)), ("length", one(size.z))],
        "Capsule" => {
            let shank = (size.z - 2.0 * radius).max(size.z / 10.0);
            vec![("radius", one(radius)), ("length", one(shank))]
        }
        "Hull" => {
            let (corners, _) = convex_hull(&corners, HULL_TOLERANCE * size.norm())?;
            let corners = corners.iter().map(|at| lengths(units, at.as_slice()));
            vec![("points", Value::list(corners))]
        }
        "Extrusion" => {
            let (x, y) = (half.x, half.y);
            let outline = points(&[[-x, -y], [x, -y], [x, y], [-x, y]]);
            vec![("outline", outline), ("depth", one(size.z))]
        }
        "Revolution" => vec![("profile", ring(0.0))],
        "Helix" => vec![("profile", ring(radius / 2.0))],
        _ => return None,
    };
    let old = document.get(path)?;
    // A capsule's length leaves out its ends.
    let has_capsule = to.name == "Capsule" || matches!(shape.geometry, Geometry::Capsule { .. });
    for (name, value) in &mut fields {
        if let Some(kept) = old
            .field(name)
            .filter(|_| !(has_capsule && *name == "length"))
        {
            *value = kept.clone();
        }
    }
    let defaults = Defaults {
        document,
        selected: Vec::new(),
    };
    let keeps_profile = old.field("profile").is_some() && to.field("profile").is_some();
    let mut edits = vec![Edit::Set {
        path: path.clone(),
        value: defaults.choice(to, fields),
    }];
    if !keeps_profile {
        let pose = pose_at(document, &record) * frame;
        let mut rewrite = Rewrite::new(document, record.clone(), record, &mut edits);
        rewrite.field("position").map(|_| pose.translation.vector);
        rewrite
            .field("rotation")
            .map(|old| angles(pose.rotation, old));
    }
    Some(Edit::Batch(edits))
}

/// The shape whose geometry is at a path, with the path of its record.
fn shape_at<'a>(document: &'a Document, path: &Path) -> Option<(Path, &'a Shape)> {
    let bodies = document.model().bodies.iter();
    let mut shapes = (bodies.filter(|body| body.place.component.is_none())).flat_map(|body| {
        let record = |index| body.place.path.field("shapes").index(index);
        (0..).map(record).zip(body.shapes.iter())
    });
    shapes.find(|(record, _)| record.field("geometry") == *path)
}

/// A frame in the middle of a solid, and the solid's corners in that frame.
fn measure(geometry: &Geometry) -> Option<(Isometry3<f64>, Vec<Vector3<f64>>)> {
    let round = (geometry.mesh())
        .and_then(|mesh| MeshAsset::load(mesh).ok()?.simple(Simplification::Wheel));
    let (frame, solid) = match round {
        Some(round) => (round.pose, round.geometry.clone()),
        None => (
            Isometry3::identity(),
            trunnion_sim::geometry(geometry).ok()?,
        ),
    };
    let corners = (!solid.is_plane()).then(|| solid.tessellate().positions)?;
    let low = corners.iter().copied().reduce(|a, b| a.inf(&b))?;
    let center = low.lerp(&corners.iter().fold(low, |a, b| a.sup(b)), 0.5);
    let corners = corners.iter().map(|corner| corner - center);
    Some((frame * Isometry3::from(center), corners.collect()))
}
