//! Which points bodies stand on.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Rotation3, UnitQuaternion, Vector3};

use super::{Rng, contacts_on, cuboid, least_gap, lying, moving};
use crate::collision::Contact;
use crate::shape::Geometry;
use crate::shape::tests::{angle_iron, as_mesh, outline, tube};

/// Things whose top is the XY plane near the origin.
fn floors() -> [Geometry; 3] {
    let slab = cuboid(8.0, 8.0, 1.0).tessellate().positions;
    let slab = Geometry::hull(
        &slab
            .iter()
            .map(|point| point - Vector3::z() * 0.5)
            .collect::<Vec<_>>(),
    )
    .unwrap();
    [Geometry::plane(), as_mesh(&slab), slab]
}

fn assert_level(found: &[Contact], count: usize) {
    assert_eq!(found.len(), count, "{found:?}");
    assert!(
        found
            .iter()
            .all(|c| c.gap.abs() < 1e-14 && (c.normal - Vector3::z()).norm() < 1e-14),
        "{found:?}"
    );
}

#[test]
fn a_box_stands_on_its_four_corners() {
    for floor in floors() {
        let found = contacts_on(
            &floor,
            &cuboid(0.3, 0.4, 0.2),
            lying(Vector3::new(0.0, 0.0, 0.1), Vector3::z() * 0.4),
        );
        assert_level(&found, 4);
        assert!(
            found
                .iter()
                .all(|contact| (contact.point.norm() - 0.25).abs() < 1e-14)
        );
    }
}

#[test]
fn equal_cubes_stack_on_four_points_and_on_eight_when_turned() {
    let cube = cuboid(1.0, 1.0, 1.0);
    assert_level(
        &contacts_on(
            &cube,
            &cube,
            lying(Vector3::new(1e-9, 0.0, 1.0), Vector3::z() * 1e-7),
        ),
        4,
    );
    assert_level(
        &contacts_on(&cube, &cube, lying(Vector3::z(), Vector3::z() * 0.7)),
        8,
    );
}

#[test]
fn a_wheel_stands_on_two_points_however_far_it_has_turned() {
    let wheels = [Geometry::cylinder(0.2, 0.1).unwrap(), tube(0.15, 0.2, 0.1)];
    for (floor, wheel) in floors()
        .iter()
        .flat_map(|floor| wheels.iter().map(move |wheel| (floor, wheel)))
    {
        for angle in 0..20 {
            let turn = UnitQuaternion::new(Vector3::y() * f64::from(angle))
                * UnitQuaternion::new(Vector3::x() * FRAC_PI_2);
            let found = contacts_on(
                floor,
                wheel,
                moving(
                    Vector3::new(0.0, 0.0, 0.2),
                    turn.scaled_axis(),
                    Vector3::x(),
                ),
            );
            assert_level(&found, 2);
            assert!(
                found
                    .iter()
                    .all(|contact| (contact.point.abs() - Vector3::y() * 0.05).norm() < 1e-14)
            );
        }
    }
}

#[test]
fn a_wheel_on_a_kerb_bears_on_two_points_of_its_edge() {
    let normal = Vector3::new(0.6, 0.0, 0.8);
    let wheel = lying(
        Vector3::new(0.5, 0.0, 0.5) + normal * 0.2,
        Vector3::x() * FRAC_PI_2,
    );
    let found = contacts_on(
        &cuboid(1.0, 1.0, 1.0),
        &Geometry::cylinder(0.2, 0.1).unwrap(),
        wheel,
    );
    assert_eq!(found.len(), 2);
    assert!(
        found
            .iter()
            .all(|contact| contact.gap.abs() < 1e-14 && (contact.normal - normal).norm() < 1e-14)
    );
}

#[test]
fn an_upright_cylinder_has_a_point_on_its_rim_wherever_it_is_pushed() {
    let can = Geometry::cylinder(0.1, 0.4).unwrap();
    for floor in floors().into_iter().take(3) {
        for heading in (0..30).map(f64::from) {
            let push = Vector3::new(heading.cos(), heading.sin(), 0.0);
            let found = contacts_on(
                &floor,
                &can,
                moving(Vector3::z() * 0.2, Vector3::zeros(), push * 0.01),
            );
            let arm = found
                .iter()
                .map(|contact| contact.point.dot(&push))
                .fold(0.0, f64::max);
            assert!(arm > 0.0995 && arm < 0.1 + 1e-14, "{arm}");
        }
    }
}

#[test]
fn a_coin_on_a_coin_bears_on_the_lens_between_their_rims() {
    let coin = Geometry::cylinder(1.0, 0.2).unwrap();
    let found = contacts_on(
        &coin,
        &coin,
        lying(Vector3::new(1.2, 0.0, 0.2), Vector3::zeros()),
    );
    for corner in [[1.0, 0.0], [0.2, 0.0], [0.6, 0.8], [0.6, -0.8]] {
        assert!(found.iter().any(|contact| {
            (contact.point - Vector3::new(corner[0], corner[1], 0.1)).norm() < 1e-14
        }));
    }
    assert_level(&found, found.len());
}

#[test]
fn a_roller_on_a_cam_bears_on_both_ends_of_their_common_line() {
    let [cam, roller] =
        [(1.0, 0.4), (0.25, 1.0)].map(|(r, length)| Geometry::cylinder(r, length).unwrap());
    let found = contacts_on(
        &cam,
        &roller,
        lying(Vector3::new(0.75, 1.0, 0.0), Vector3::z()),
    );
    assert_eq!(found.len(), 2);
    assert!(found.iter().all(
        |c| c.gap.abs() < 1e-14 && (c.point.abs() - Vector3::new(0.6, 0.8, 0.2)).norm() < 1e-14
    ));
}

#[test]
fn a_tilted_ellipsoid_rests_on_its_lowest_point() {
    let (egg, (sin, cos)) = (
        Geometry::ellipsoid(Vector3::new(0.5, 0.2, 0.1)).unwrap(),
        0.4_f64.sin_cos(),
    );
    for floor in floors() {
        let body = lying(
            Vector3::new(1.0, 0.3, (0.5 * sin).hypot(0.1 * cos)),
            Vector3::y() * 0.4,
        );
        assert_level(&contacts_on(&floor, &egg, body), 1);
    }
}

#[test]
fn a_ball_in_the_corner_of_an_angle_iron_touches_both_legs() {
    for iron in [angle_iron(2.0), as_mesh(&angle_iron(2.0))] {
        let found = contacts_on(
            &iron,
            &Geometry::sphere(0.2).unwrap(),
            lying(Vector3::new(0.3, 0.3, 0.0), Vector3::zeros()),
        );
        assert_eq!(found.len(), 2, "{found:?}");
        assert!((found[0].normal + found[1].normal - Vector3::new(1.0, 1.0, 0.0)).norm() < 1e-14);
    }
}

#[test]
fn a_ball_seats_all_round_in_a_funnel_and_a_pin_clears_its_bore() {
    let funnel =
        Geometry::revolution(&outline(&[[0.1, 0.1], [0.2, 0.1], [1.1, 1.0], [1.0, 1.0]])).unwrap();
    let seated = lying(Vector3::z() * 0.3 * 2.0_f64.sqrt(), Vector3::zeros());
    let found = contacts_on(&funnel, &Geometry::sphere(0.3).unwrap(), seated);
    assert!(
        found.len() == 4 && found.iter().all(|contact| contact.gap.abs() < 1e-14),
        "{found:?}"
    );

    let pin = Geometry::cylinder(0.299, 2.0).unwrap();
    let found = contacts_on(
        &tube(0.3, 0.5, 1.0),
        &pin,
        lying(Vector3::zeros(), Vector3::zeros()),
    );
    assert!((least_gap(&found) - 0.001).abs() < 1e-12, "{found:?}");
}

#[test]
fn a_sunk_box_is_pushed_out_the_shortest_way() {
    for floor in floors() {
        let found = contacts_on(
            &floor,
            &cuboid(0.2, 0.2, 0.2),
            lying(Vector3::new(1.0, 0.0, 0.06), Vector3::zeros()),
        );
        assert!(
            found.len() == 4
                && found
                    .iter()
                    .all(|c| (c.gap + 0.04).abs() < 1e-14 && c.normal.z > 0.999)
        );
    }
}

#[test]
fn hulls_of_many_sides_stack_on_an_outline_of_their_common_face() {
    let drum =
        Geometry::hull(&Geometry::cylinder(1.0, 1.0).unwrap().tessellate().positions).unwrap();
    let found = contacts_on(
        &drum,
        &drum,
        lying(Vector3::new(0.01, 0.0, 1.0), Vector3::z() * 0.3),
    );
    assert_level(&found, 16);
    for heading in (0..30).map(f64::from) {
        let arm =
            |contact: &Contact| contact.point.x * heading.cos() + contact.point.y * heading.sin();
        assert!(found.iter().map(arm).fold(0.0, f64::max) > 0.93);
    }
}

#[test]
fn a_plate_on_a_large_round_side_has_a_contact_at_each_corner_that_it_may_tip_on_to() {
    let (drum, plate) = (
        Geometry::cylinder(5.0, 2.0).unwrap(),
        cuboid(0.01, 0.2, 0.3),
    );
    let found = contacts_on(&drum, &plate, lying(Vector3::x() * 5.005, Vector3::zeros()));
    let corner_gap = 5.0_f64.hypot(0.1) - 5.0;
    let count = |gap: f64| {
        found
            .iter()
            .filter(|it| (it.gap - gap).abs() < 1e-12)
            .count()
    };
    assert_eq!([count(0.0), count(corner_gap)], [2, 4], "{found:?}");
}

#[test]
fn a_small_hull_on_a_large_round_side_has_the_gap_of_its_lowest_edge() {
    let mut rng = Rng(11);
    // Each with a point of its side and the normal there.
    let sides = [
        (Geometry::cylinder(2.0, 3.0), [2.0, 0.0], [1.0, 0.0]),
        (Geometry::cone(4.0, 3.0), [2.0, 0.0], [0.6, 0.8]),
        (Geometry::cone(12.0, 1.0), [6.0, 0.0], [1.0, 12.0]),
    ];
    let mut on_edges = 0;
    for (round, [r, z], [across, up]) in sides {
        let (round, normal) = (round.unwrap(), Vector3::new(across, 0.0, up).normalize());
        for _ in 0..60 {
            // A slab that lies nearly flat, so that an edge is often lower than any corner.
            let lie = Rotation3::rotation_between(&Vector3::z(), &normal).unwrap()
                * Rotation3::new(rng.vector(-0.02, 0.02));
            let flat = Vector3::new(1.0, 1.0, 0.0);
            let corners: Vec<_> = (0..12)
                .map(|index| {
                    rng.vector(-0.3, 0.3).component_mul(&flat)
                        + Vector3::z() * f64::from(index % 2) * 0.1
                })
                .collect();
            let lowest = |position: Vector3<f64>| {
                let chords = corners
                    .iter()
                    .flat_map(|a| corners.iter().map(move |b| (a, b)));
                let points =
                    chords.flat_map(|(a, b)| (0..200).map(|at| a.lerp(b, f64::from(at) / 200.0)));
                let heights =
                    points.map(|point| round.distance(&(position + lie * point), f64::INFINITY));
                heights.fold(f64::INFINITY, f64::min)
            };
            let start = Vector3::new(r, 0.0, z);
            let position = start + normal * (0.001 - lowest(start));
            let hull = Geometry::hull(&corners).unwrap();
            let found = contacts_on(&round, &hull, lying(position, lie.scaled_axis()));

            let gap = least_gap(&found);
            assert!((-1e-12..1e-6).contains(&(lowest(position) - gap)), "{gap}");
            for contact in &found {
                let on_hull =
                    lie.inverse() * (contact.point + contact.normal * contact.gap - position);
                assert!(round.distance(&contact.point, 1.0).abs() < 1e-12);
                assert!(hull.distance(&on_hull, 1.0).abs() < 1e-9);
                let is_corner = corners
                    .iter()
                    .any(|corner| (corner - on_hull).norm() < 1e-9);
                on_edges += usize::from(contact.gap == gap && !is_corner);
            }
        }
    }
    assert!(on_edges > 40, "{on_edges}");
}
