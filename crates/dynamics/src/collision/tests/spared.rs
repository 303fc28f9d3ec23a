//! The searches that are spared, each against the plain one.

use nalgebra::{Isometry3, UnitQuaternion, Vector2, Vector3};

use super::{DOWNWARD, Rng, STEP, collider, contacts, cuboid, fixed_at, least_gap, moving};
use crate::collision::{BodyMotion, Collisions};
use crate::shape::Geometry;

fn outline(points: &[[f64; 2]]) -> Vec<Vector2<f64>> {
    points.iter().map(|&point| point.into()).collect()
}

fn channel() -> Geometry {
    #[rustfmt::skip]
    let section = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.8], [0.8, 0.8], [0.8, 0.2], [0.2, 0.2], [0.2, 0.6], [0.0, 0.6]];
    Geometry::extrusion(&outline(&section), 0.7).unwrap()
}

#[test]
fn shapes_that_were_clear_get_their_contacts_as_soon_as_a_fresh_search_would() {
    let ring = |inner, outer| outline(&[[inner, 0.0], [outer, 0.0], [outer, 0.4], [inner, 0.4]]);
    let shapes = [
        channel(),
        cuboid(1.0, 0.3, 0.2),
        Geometry::cylinder(0.3, 0.9).unwrap(),
        Geometry::revolution(&ring(0.3, 0.5)).unwrap(),
        Geometry::revolution(&ring(1.0, 2.5)).unwrap(),
        Geometry::helix(&ring(1.0, 2.5), 1.0, Vector2::new(0.0, 0.5)).unwrap(),
    ];
    let (mut rng, mut met) = (Rng(3), 0);
    for (a, b) in (0..6)
        .flat_map(|a| (0..4).map(move |b| (a, b)))
        .cycle()
        .take(96)
    {
        let start = rng.vector(-1.0, 1.0).normalize() * 3.0;
        let mut bodies = [Vector3::zeros(), start].map(|at| moving(at, rng.vector(-3.0, 3.0), -at));
        let mut kept = Collisions::default();
        for (index, shape) in [a, b].into_iter().enumerate() {
            kept.set_body(index, collider(&shapes[shape]));
            bodies[index].angular_velocity = rng.vector(-1.0, 1.0);
        }
        for _ in 0..200 {
            kept.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
            let fresh = least_gap(&contacts([&shapes[a], &shapes[b]], bodies));
            let found = least_gap(kept.contacts());
            assert!(
                found == fresh || (found - fresh).abs() < 1e-6,
                "{a} {b}: {found} {fresh}"
            );
            if fresh.is_finite() {
                met += 1;
                break;
            }
            bodies.iter_mut().for_each(|body| advance(body, STEP));
        }
    }
    assert!(met > 60, "{met}");
}

/// Moves a body on for a step.
fn advance(body: &mut BodyMotion, step: f64) {
    body.pose.translation.vector += body.velocity * step;
    body.pose.rotation = UnitQuaternion::new(body.angular_velocity * step) * body.pose.rotation;
}

#[test]
fn recycled_contacts_have_the_gap_of_a_fresh_search_however_both_shapes_move() {
    let shapes = [
        cuboid(3.0, 2.0, 1.0),
        cuboid(1.0, 0.6, 0.4),
        Geometry::cylinder(0.3, 0.9).unwrap(),
        Geometry::sphere(0.4).unwrap(),
    ];
    let (mut rng, mut recycled) = (Rng(5), 0);
    for (case, [a, b]) in [[0, 1], [1, 0], [0, 2], [2, 1], [3, 0], [2, 2]]
        .repeat(10)
        .into_iter()
        .enumerate()
    {
        let (pair, away) = ([&shapes[a], &shapes[b]], rng.vector(-1.0, 1.0).normalize());
        let mut bodies = [Vector3::zeros(), away * 3.0].map(|at| BodyMotion {
            pose: Isometry3::new(at, rng.vector(-3.0, 3.0)),
            recycling: 0.01,
            ..BodyMotion::default()
        });
        while least_gap(&contacts(pair, bodies)) > 0.003 {
            bodies[1].pose.translation.vector -= away * 0.002;
        }
        // Both are carried along far more quickly than they move over each other.
        let (velocity, spin) = (rng.vector(-1.0, 1.0), rng.vector(-1.0, 1.0));
        let own = [rng.vector(-0.02, 0.02), rng.vector(-0.04, 0.04)];
        let mut kept = Collisions::default();
        (0..2).for_each(|index| kept.set_body(index, collider(pair[index])));
        for step in 0..12 {
            for body in &mut bodies {
                body.velocity = velocity + spin.cross(&body.pose.translation.vector);
                body.angular_velocity = spin;
            }
            bodies[1].velocity += own[0];
            bodies[1].angular_velocity += own[1];
            // In every other case one of them waits through some updates, as in a split step.
            bodies[0].paused = case % 2 == 1 && step % 3 > 0;
            kept.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
            if !bodies[0].paused {
                let (found, fresh) = (
                    least_gap(kept.contacts()),
                    least_gap(&contacts(pair, bodies)),
                );
                assert!(
                    (found - fresh).abs() < 1e-4,
                    "{case}, {step}: {found} {fresh}"
                );
                recycled += usize::from((found - fresh).abs() > 1e-12);
            }
            bodies.iter_mut().for_each(|body| advance(body, STEP));
        }
    }
    assert!(recycled > 100, "{recycled}");
}

#[test]
fn boxes_have_the_gap_of_hulls_with_the_same_corners() {
    let (mut rng, boxes) = (Rng(6), [cuboid(1.0, 0.6, 0.4), cuboid(0.3, 0.9, 0.5)]);
    let hulls = boxes
        .each_ref()
        .map(|it| Geometry::hull(&it.tessellate().positions).unwrap());
    for _ in 0..200 {
        let (away, turn) = (rng.vector(-1.0, 1.0).normalize(), rng.vector(-3.0, 3.0));
        let gap = |shapes: &[Geometry; 2], distance: f64| {
            let body = BodyMotion {
                pose: Isometry3::new(away * distance, turn),
                ..BodyMotion::default()
            };
            least_gap(&contacts(
                shapes.each_ref(),
                [fixed_at(Vector3::zeros()), body],
            ))
        };
        let mut distances = (0..1000).map(|step| 1.2 - 0.004 * f64::from(step));
        let touching = distances.find(|&it| gap(&hulls, it) < 0.0).unwrap();
        for distance in [touching, touching - 0.05] {
            let [quick, plain] = [&boxes, &hulls].map(|shapes| gap(shapes, distance));
            assert!((quick - plain).abs() < 1e-4, "{quick} {plain}");
        }
    }
}

#[test]
fn parts_touch_at_the_same_gap_whether_or_not_their_hulls_are_tried_first() {
    let (quick, mut rng) = (channel(), Rng(4));
    assert!(quick.hull.is_some());
    let mut plain = quick.clone();
    plain.hull = None;
    for _ in 0..100 {
        let (away, turn) = (rng.vector(-1.0, 1.0).normalize(), rng.vector(-3.0, 3.0));
        let gap = |shape: &Geometry, distance: f64| {
            let mut body = moving(away * distance, turn, Vector3::zeros());
            body.velocity = Vector3::zeros();
            least_gap(&contacts(
                [shape, shape],
                [fixed_at(Vector3::zeros()), body],
            ))
        };
        let mut distances = (0..1000).map(|step| 3.0 - 0.003 * f64::from(step));
        let touching = distances
            .find(|&distance| gap(&plain, distance) < 0.003)
            .unwrap();
        let [plain, quick] = [&plain, &quick].map(|shape| gap(shape, touching));
        assert!((plain - quick).abs() < 1e-3, "{plain} {quick}");
    }
}
