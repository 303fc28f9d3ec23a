//! Recognises spheres, cylinders and solids of revolution, also under a thread, a knurl or flats.

use nalgebra::Isometry3;
use trunnion_dynamics::shape::{Geometry, MassProperties};

use super::axis::balanced_frames;
use super::deviation::{Sample, samples_of_pieces, samples_of_profile};
use super::flats::take_flats;
use super::polyline::{Point, simplified};
use super::profile::{corners, trace, without_ribs};
use super::shape::{Form, SimpleShape, Simplification};
use super::slices::{Silhouette, Slice, slices};
use crate::convex::InsideTest;
use crate::mesh::Surface;
use crate::types::Vector;

// These lengths are shares of the part's radius.
/// The round-off of a file with four digits.
const NOISE: f64 = 2e-4;
/// A mesh is a solid of revolution if all its vertices are this near the profile.
const EXACT: f64 = 1e-3;
/// A simplified profile stays this near the true one.
const PROFILE: f64 = 5e-3;
/// Any feature that is shallower than this may be lost.
const SHALLOW: f64 = 2.5e-2;
/// The deepest groove that is filled. That of a coarse metric thread is 12 % from its flanks, and a cross recess 15 %.
const GROOVE: f64 = 0.2;

/// The facets of a 16-gon are nearly this deep, as a share of its own radius.
const FACET: f64 = 0.02;
/// A profile with no more corners than this is cheap as it is,
const FEW_CORNERS: usize = 16;
/// and one with more than this collides more slowly than triangles or pieces.
const MAX_CORNERS: usize = 100;
/// A mesh with no more triangles than this has no thread or knurl, and is cheap as it is.
const FEW_TRIANGLES: usize = 48;
/// The sine of 15°. A facet of a solid of revolution faces less far around its axis.
const FACET_LEAN: f64 = 0.26;

/// The round shape that deviates least from a mesh, if it has one.
pub fn round(
    surface: &Surface,
    mass: &MassProperties,
    allowed: Simplification,
) -> Option<SimpleShape> {
    let mut best: Option<SimpleShape> = None;
    for frame in balanced_frames(surface, mass) {
        let found = Turned::new(surface, frame, allowed).and_then(|part| part.shape(allowed));
        match found {
            Some(exact) if !exact.drops_detail => return Some(exact),
            Some(shape)
                if best
                    .as_ref()
                    .is_none_or(|it| shape.deviation < it.deviation) =>
            {
                best = Some(shape);
            }
            _ => {}
        }
    }
    best
}

/// A mesh in a frame whose Z axis it may be round about.
struct Turned {
    frame: Isometry3<f64>,
    surface: Surface,
    inside: InsideTest,
    /// The (radius, z) of each vertex.
    section: Vec<Point>,
    radius: f64,
    slices: Vec<Slice>,
}

impl Turned {
    fn new(given: &Surface, frame: Isometry3<f64>, allowed: Simplification) -> Option<Self> {
        let mut surface = Surface::default();
        surface.extend(given, &frame.inverse().to_homogeneous());
        if allowed == Simplification::Facets && !has_only_facets(&surface) {
            return None;
        }
        let section: Vec<_> = (surface.vertices.iter())
            .map(|at| Point::new(at.xy().norm(), at.z))
            .collect();
        let radius = section.iter().map(|at| at.x).fold(0.0, f64::max);
        Some(Self {
            frame,
            inside: InsideTest::new(&surface, 0.0, None)?,
            slices: slices(&surface, NOISE * radius),
            surface,
            section,
            radius,
        })
    }

    fn shape(&self, allowed: Simplification) -> Option<SimpleShape> {
        let border = trace(&self.slices)?;
        let profile = self.corners(&border, 2.0 * NOISE);
        let exact = self.exact(&profile);
        let is_cheap =
            |shape: &SimpleShape| shape.form == Form::Sphere || profile.len() <= FEW_CORNERS;
        match allowed {
            Simplification::Facets => exact,
            Simplification::Wheel => exact.or_else(|| self.wheel(&border)),
            _ if exact.as_ref().is_some_and(is_cheap) => exact,
            _ if self.surface.faces().count() <= FEW_TRIANGLES => exact,
            _ => self.without_grooves().or(exact),
        }
    }

    fn corners(&self, border: &[Point], tolerance: f64) -> Vec<Point> {
        let [tolerance, noise] = [tolerance, NOISE].map(|share| share * self.radius);
        corners(border, tolerance, &self.section, noise)
    }

    fn exact(&self, profile: &[Point]) -> Option<SimpleShape> {
        let (solid, slack) = (Geometry::revolution(profile).ok()?, EXACT * self.radius);
        let mut vertices = self.surface.vertices.iter();
        if vertices.any(|vertex| solid.distance(vertex, slack).abs() > slack) {
            return None;
        }
        let is_over_facet =
            |sample: &Sample, clearance| clearance <= FACET * sample.radius() + slack;
        let shape = (self.sphere()).or_else(|| self.assemble(profile, &[], is_over_facet))?;
        Some(SimpleShape {
            drops_detail: false,
            ..shape
        })
    }

    fn sphere(&self) -> Option<SimpleShape> {
        let [low, high] = self.surface.bounds();
        let center = Vector::z() * f64::midpoint(low.z, high.z);
        let radius = (self.surface.vertices.first()? - center).norm();
        let is_on = |vertex: &Vector| ((vertex - center).norm() - radius).abs() < EXACT * radius;
        let deviation = radius - self.inside.distance(&center);
        let is_sphere =
            self.surface.vertices.iter().all(is_on) && deviation < 2.0 * SHALLOW * radius;
        is_sphere.then_some(SimpleShape {
            geometry: Geometry::sphere(radius).ok()?,
            pose: self.frame * Isometry3::from(center),
            form: Form::Sphere,
            radius,
            deviation,
            drops_detail: false,
        })
    }

    fn wheel(&self, border: &[Point]) -> Option<SimpleShape> {
        let is_round = Silhouette::of(&self.slices).is_round();
        is_round.then(|| self.assemble(&self.corners(border, PROFILE), &[], |_, _| true))?
    }

    fn without_grooves(&self) -> Option<SimpleShape> {
        let [noise, fine, shallow, groove] =
            [NOISE, PROFILE, SHALLOW, GROOVE].map(|share| share * self.radius);
        let mut slices = self.slices.clone();
        let pieces = take_flats(&mut slices, &self.surface.vertices, shallow, noise)?;
        let profile = without_ribs(self.corners(&trace(&slices)?, PROFILE), groove, fine);
        self.assemble(
            &simplified(&profile, noise),
            &pieces,
            |sample, clearance| {
                clearance <= shallow
                    || (clearance <= groove
                        && sample.is_over_groove(&self.inside, clearance, self.radius))
            },
        )
    }

    /// The shape of a profile and pieces, unless it stands out from the mesh where it may not.
    fn assemble(
        &self,
        profile: &[Point],
        pieces: &[Vec<Vector>],
        may_stand_out: impl Fn(&Sample, f64) -> bool,
    ) -> Option<SimpleShape> {
        if profile.len() > MAX_CORNERS {
            return None;
        }
        let mut samples = samples_of_profile(profile);
        let mut geometry = Geometry::revolution(profile).ok()?;
        let (mut form, mut pose) = (Form::Revolution, self.frame);
        if !pieces.is_empty() {
            let flats = Geometry::pieces(pieces).ok()?;
            samples.extend(samples_of_pieces(&flats));
            (geometry, form) = (geometry.union(flats), Form::RevolutionWithFlats);
        }
        let range = 2.0 * SHALLOW * self.radius;
        let outside = |vertex| geometry.distance(vertex, range);
        let mut deviation = self
            .surface
            .vertices
            .iter()
            .map(outside)
            .fold(0.0, f64::max);
        if deviation > range {
            return None;
        }
        let is_bare = |sample: &&Sample| !sample.is_buried(&geometry, EXACT * self.radius);
        for sample in samples.iter().filter(is_bare) {
            let clearance = sample.clearance(&self.inside);
            may_stand_out(sample, clearance).then_some(())?;
            deviation = deviation.max(clearance);
        }
        if let Some([radius, low, high]) = as_cylinder(profile).filter(|_| pieces.is_empty()) {
            (geometry, form) = (Geometry::cylinder(radius, high - low).ok()?, Form::Cylinder);
            pose *= Isometry3::translation(0.0, 0.0, f64::midpoint(low, high));
        }
        Some(SimpleShape {
            geometry,
            pose,
            form,
            radius: self.radius,
            deviation,
            drops_detail: true,
        })
    }
}

/// Whether nearly all the surface faces toward or away from the axis, or along it.
fn has_only_facets(surface: &Surface) -> bool {
    let (mut leaning, mut all) = (0.0, 0.0);
    for [a, b, c] in surface.faces() {
        let (area, arm) = ((b - a).cross(&(c - a)), (a + b + c).xy());
        all += area.norm();
        if arm.perp(&area.xy()).abs() > FACET_LEAN * arm.norm() * area.norm() {
            leaning += area.norm();
        }
    }
    leaning < EXACT * all
}

/// The radius and the two heights of a profile that is a rectangle on the axis.
fn as_cylinder(profile: &[Point]) -> Option<[f64; 3]> {
    let low = profile.iter().copied().reduce(|a, b| a.inf(&b))?;
    let high = profile.iter().copied().reduce(|a, b| a.sup(&b))?;
    let is_corner = |at: &Point| [0.0, high.x].contains(&at.x) && [low.y, high.y].contains(&at.y);
    (profile.len() == 4 && profile.iter().all(is_corner)).then_some([high.x, low.y, high.y])
}
