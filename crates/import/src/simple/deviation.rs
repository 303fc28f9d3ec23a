//! How far a simple shape stands out from its mesh, and whether it fills only grooves.

use std::f64::consts::TAU;

use trunnion_dynamics::shape::Geometry;

use super::polyline::Point;
use crate::convex::InsideTest;
use crate::mesh::sides;
use crate::types::Vector;

/// The circles along a profile that are measured, and the points on each.
const CIRCLES: f64 = 160.0;
const SPOKES: u32 = 41;
/// The steps along each side of a piece's triangles.
const STEPS: u32 = 5;
/// A hollow is a groove if a ball of this share of the part's radius
const BALL: f64 = 0.5;
/// sinks into it by less than this share of its depth.
const SINKING: f64 = 0.4;
/// The sine of the slope, 12°, up to which a face is flat.
const FLAT: f64 = 0.2;

/// A point of the simple shape's surface.
pub struct Sample {
    point: Vector,
    normal: Vector,
    /// Whether it is on a shaft, in a bore or on a chamfer, where a thread may run out.
    is_on_wall: bool,
}

pub fn samples_of_profile(profile: &[Point]) -> Vec<Sample> {
    let walls = sides(profile).filter(|(a, b)| a.x + b.x > 0.0 && a != b);
    let length: f64 = walls.clone().map(|(a, b)| (b - a).norm()).sum();
    let (mut samples, mut phase) = (Vec::new(), 0.0);
    for (start, end) in walls {
        let along = (end - start).normalize();
        let circles = (CIRCLES * (end - start).norm() / length).ceil();
        for circle in 0..circles as u32 {
            let at = start.lerp(&end, (f64::from(circle) + 0.5) / circles);
            // Steps of the golden ratio keep the points of neighbouring circles out of line.
            phase += 0.618;
            samples.extend((0..SPOKES).map(|spoke| {
                let (sin, cos) = (TAU * (f64::from(spoke) + phase) / f64::from(SPOKES)).sin_cos();
                Sample {
                    point: Vector::new(at.x * cos, at.x * sin, at.y),
                    normal: Vector::new(along.y * cos, along.y * sin, -along.x),
                    is_on_wall: along.y.abs() > FLAT,
                }
            }));
        }
    }
    samples
}

pub fn samples_of_pieces(pieces: &Geometry) -> Vec<Sample> {
    let (surface, mut samples) = (pieces.tessellate(), Vec::new());
    for triangle in &surface.triangles {
        let [a, b, c] = triangle.map(|corner| surface.positions[corner as usize]);
        let normal = (b - a).cross(&(c - a)).normalize();
        for (i, j) in (0..STEPS).flat_map(|i| (0..STEPS - i).map(move |j| (i, j))) {
            let [u, v] = [i, j].map(|step| (f64::from(step) + 1.0 / 3.0) / f64::from(STEPS));
            samples.push(Sample {
                point: a + (b - a) * u + (c - a) * v,
                normal,
                is_on_wall: false,
            });
        }
    }
    samples
}

impl Sample {
    /// Its distance from the axis.
    pub fn radius(&self) -> f64 {
        self.point.xy().norm()
    }

    /// Whether another part of the shape lies on it, to within `slack`.
    pub fn is_buried(&self, shape: &Geometry, slack: f64) -> bool {
        shape.distance(&(self.point + self.normal * slack), slack) < 0.0
    }

    /// Its distance from the mesh. It has no sign, as the mouth of an open sheet seems to be inside it.
    pub fn clearance(&self, mesh: &InsideTest) -> f64 {
        mesh.distance(&self.point)
    }

    /// Whether it lies over a groove, at this clearance, and not over a hole or a wide recess.
    pub fn is_over_groove(&self, mesh: &InsideTest, clearance: f64, radius: f64) -> bool {
        if self.is_on_wall {
            return true;
        }
        let ball = BALL * radius;
        let sinking = mesh.distance(&(self.point + self.normal * ball)) - ball;
        // The rays start away from the bore, past which they could slip between uneven crests.
        let outward = self.point.xy().normalize().push(0.0);
        let below = self.point + (outward - self.normal) * (clearance / 2.0);
        let is_hole = [Vector::z(), -Vector::z()]
            .iter()
            .all(|along| !mesh.is_hit(&below, along))
            && mesh.is_hit(&below, &outward);
        sinking < SINKING * clearance && !is_hole
    }
}
