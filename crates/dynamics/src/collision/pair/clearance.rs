//! A lower bound on the distance between two shapes, which spares their search until they have moved that far.

use nalgebra::Vector3;
use parry3d_f64::query::gjk::{CsoPoint, VoronoiSimplex};

use super::manifold::Scale;
use super::solid::Shape;
use crate::shape::{Convex, Kind, Polyhedron, from_glam, to_glam};

/// The distance beyond the envelope that is worth proving, as a share of the smaller shape's radius.
const RANGE: f64 = 0.3;
/// A bound that has this share of the true distance is not worth improving.
const CLOSE_ENOUGH: f64 = 0.7;
const MAX_ITERATIONS: usize = 8;
/// A shape that is this many times as large as another may hold it, so its hull tells nothing.
pub(super) const CONTAINER: f64 = 3.0;

/// The shapes are at least this far apart. Zero if they are near, or as quick to search as to bound.
pub(in crate::collision) fn clearance(shapes: [Shape; 2], scale: &Scale) -> f64 {
    let is_swapped = shapes[0].geometry.radius > shapes[1].geometry.radius;
    let [small, large] = [is_swapped, !is_swapped].map(|side| shapes[usize::from(side)]);
    // `inward` is the way into the larger shape, in its frame, from the smaller one's centre.
    let from_small = |support: &dyn Fn(&Vector3<f64>) -> Vector3<f64>, inward: Vector3<f64>| {
        distance_bound(large.at.rotation * inward, scale, |along| {
            let theirs = support(&large.at.local_direction(&-along));
            let own = small.geometry.support(&small.at.local_direction(along));
            large.at.point(&theirs) - small.at.point(&own)
        })
    };
    let center = large
        .at
        .local_point(&small.at.point(&small.geometry.center));
    let from_convex = |convex: &Convex| {
        from_small(
            &|along| convex.support(along),
            -convex.nearest(&center).normal,
        )
    };
    let may_hold = large.geometry.radius > CONTAINER * small.geometry.radius;
    match (&small.geometry.kind, &large.geometry.kind) {
        (_, Kind::Plane)
        | (Kind::Convex(Convex::Sphere(_)), Kind::Convex(_))
        | (Kind::Convex(_), Kind::Convex(Convex::Sphere(_)))
        | (
            Kind::Convex(Convex::Polyhedron(Polyhedron::Box(_))),
            Kind::Convex(Convex::Polyhedron(Polyhedron::Box(_))),
        ) => 0.0,
        (_, Kind::Revolution(solid)) if may_hold && solid.is_hollow => {
            large.geometry.distance(&center, f64::INFINITY) - small.geometry.radius
        }
        (_, Kind::Compound(..) | Kind::Mesh(_)) if may_hold => {
            let mut least = scale.envelope + RANGE * scale.size;
            let around = small.bounds_in(large.at).widened(least);
            let is_near = std::cell::Cell::new(false);
            large.geometry.visit_parts(
                |bounds| !is_near.get() && bounds.meets(&around),
                |part| {
                    least = least.min(from_convex(part.convex));
                    is_near.set(least <= scale.envelope);
                },
            );
            least
        }
        (_, Kind::Convex(convex)) => from_convex(convex),
        _ => from_small(
            &|along| large.geometry.support(along),
            large.geometry.center - center,
        ),
    }
}

/// The first iterations of GJK. `offset` gives the shortest way from one solid to the other as
/// measured along a unit direction, and so each result bounds their distance from below.
fn distance_bound(
    toward: Vector3<f64>,
    scale: &Scale,
    offset: impl Fn(&Vector3<f64>) -> Vector3<f64>,
) -> f64 {
    let mut along = toward.try_normalize(0.0).unwrap_or_else(Vector3::z);
    let (mut simplex, mut lower, mut upper) = (VoronoiSimplex::new(), 0.0_f64, f64::MAX);
    for iteration in 0..MAX_ITERATIONS {
        let found = offset(&along);
        lower = lower.max(found.dot(&along));
        let spare = lower - scale.envelope;
        if spare > (RANGE * scale.size).min(CLOSE_ENOUGH * (upper - scale.envelope)) {
            break;
        }
        // parry's tolerances are absolute.
        let point = CsoPoint::single_point(to_glam(found / scale.size));
        if iteration == 0 {
            simplex.reset(point);
        } else if !simplex.add_point(point) {
            break;
        }
        let nearest = from_glam(simplex.project_origin_and_reduce()) * scale.size;
        upper = nearest.norm();
        if upper <= scale.envelope || simplex.dimension() == 3 {
            break;
        }
        along = nearest / upper;
    }
    lower
}
