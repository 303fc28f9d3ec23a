//! The searches that are spared, each against the plain one.

use nalgebra::{UnitQuaternion, Vector2, Vector3};

use super::{DOWNWARD, Rng, STEP, collider, contacts, cuboid, fixed_at, least_gap, moving};
use crate::collision::Collisions;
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
            for body in &mut bodies {
                body.pose.translation.vector += body.velocity * STEP;
                body.pose.rotation =
                    UnitQuaternion::new(body.angular_velocity * STEP) * body.pose.rotation;
            }
        }
    }
    assert!(met > 60, "{met}");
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
