use std::f64::consts::{PI, TAU};

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_import::{Form, SimpleShape, Simplification};

use super::*;

/// The surface through `rings` closed curves about Z, which `at` gives as (radius, z) by their
/// number and the angle. They run anticlockwise around the section.
fn turned(sides: usize, rings: usize, at: impl Fn(usize, f64) -> [f64; 2]) -> Vec<Triangle> {
    let corner = |side: usize, ring: usize| {
        let angle = TAU * (side % sides) as f64 / sides as f64;
        let [radius, z] = at(ring % rings, angle);
        [radius * angle.cos(), radius * angle.sin(), z]
    };
    let cells = (0..sides).flat_map(|i| (0..rings).map(move |j| (i, j)));
    let quads = cells.map(|(i, j)| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]);
    let quads = quads.map(|quad| quad.map(|(side, ring)| corner(side, ring)));
    quads
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .collect()
}

fn revolved(sides: usize, profile: &[[f64; 2]]) -> Vec<Triangle> {
    turned(sides, profile.len(), |ring, _| profile[ring])
}

/// The radius of a hexagon that is this wide across its flats, with a corner on X.
fn hexagon(width: f64, angle: f64) -> f64 {
    width / 2.0 / (angle.rem_euclid(PI / 3.0) - PI / 6.0).cos()
}

/// How deep a thread with a pitch of 1 is cut, from 0 to 0.6.
fn thread(z: f64, angle: f64) -> f64 {
    (1.6 * ((z - angle / TAU).rem_euclid(1.0) - 0.5).abs() - 0.1).clamp(0.0, 0.6)
}

/// An M6 bolt with 12 mm of thread below Z = 0, and a head 10 mm across its flats and 4 mm tall.
fn bolt() -> Vec<Triangle> {
    turned(48, 101, |ring, angle| match ring {
        0 => [0.0, -12.0],
        98 => [hexagon(10.0, angle), 0.0],
        99 => [hexagon(10.0, angle), 4.0],
        100 => [0.0, 4.0],
        _ => {
            let z = (ring - 1) as f64 / 8.0 - 12.0;
            [3.0 - thread(z, angle), z]
        }
    })
}

/// A pose in which no axis is the file's.
fn askew() -> Isometry3<f64> {
    Isometry3::new(Vector3::new(40.0, -7.0, 13.0), Vector3::new(0.3, -0.7, 1.1))
}

fn simple(triangles: &[Triangle], allowed: Simplification) -> Option<Arc<SimpleShape>> {
    let placed = |corner: [f64; 3]| (askew() * Point3::from(corner)).into();
    let triangles: Vec<_> = triangles
        .iter()
        .map(|corners| corners.map(placed))
        .collect();
    Sample::of(&triangles).part().simple(allowed)
}

/// The distance to a shape's surface from a point of the part as it is drawn here.
fn distance(shape: &SimpleShape, point: [f64; 3]) -> f64 {
    let local = shape.pose.inverse() * askew() * Point3::from(point);
    shape.geometry.distance(&local.coords, 100.0)
}

#[track_caller]
fn assert_at(shape: &SimpleShape, point: [f64; 3], right: f64, tolerance: f64) {
    let found = distance(shape, point);
    assert!(
        (found - right).abs() < tolerance,
        "{found} is not {right} at {point:?}"
    );
}

#[test]
fn a_polygon_of_sixteen_sides_is_a_cylinder_through_its_corners_and_one_of_twelve_is_not() {
    let profile = [[0.0, 0.0], [50.0, 0.0], [50.0, 30.0], [0.0, 30.0]];
    let wheel = simple(&revolved(16, &profile), Simplification::Facets).unwrap();
    assert_eq!((wheel.form, wheel.drops_detail), (Form::Cylinder, false));
    assert_close(
        wheel.geometry.mass_properties(1.0).mass,
        PI * 2500.0 * 30.0,
        1e-5,
    );
    assert_close(wheel.deviation, 50.0 * (1.0 - (PI / 16.0).cos()), 0.02);
    assert!(simple(&revolved(12, &profile), Simplification::Grooves).is_none());
}

#[test]
fn a_wheel_with_a_recessed_web_and_a_bore_keeps_both() {
    #[rustfmt::skip]
    let profile = [
        [5.0, 0.0], [12.0, 0.0], [14.0, 8.0], [38.0, 8.0], [40.0, 0.0], [50.0, 0.0],
        [50.0, 20.0], [40.0, 20.0], [26.0, 12.0], [12.0, 20.0], [5.0, 20.0],
    ];
    let wheel = simple(&revolved(37, &profile), Simplification::Facets).unwrap();
    assert_eq!(wheel.form, Form::Revolution);
    for [radius, z] in profile {
        assert_at(&wheel, [0.6 * radius, -0.8 * radius, z], 0.0, 1e-4);
    }
    assert_at(&wheel, [0.0, 0.0, 10.0], 5.0, 1e-4);
}

#[test]
fn a_faceted_ball_is_a_sphere() {
    let meridian = |ring: usize, _| {
        let (sin, cos) = (PI * ring as f64 / 16.0).sin_cos();
        [if ring == 16 { 0.0 } else { 7.0 * sin }, -7.0 * cos]
    };
    let ball = simple(&turned(32, 17, meridian), Simplification::Facets).unwrap();
    assert_eq!(ball.form, Form::Sphere);
    assert_at(&ball, [0.0; 3], -7.0, 1e-4);
}

#[test]
fn a_bolt_keeps_its_flats_and_gets_a_shank_as_thick_as_its_crests() {
    assert!(simple(&bolt(), Simplification::Facets).is_none());
    let bolt = simple(&bolt(), Simplification::Grooves).unwrap();
    assert_eq!(
        (bolt.form, bolt.drops_detail),
        (Form::RevolutionWithFlats, true)
    );
    assert!((0.2..0.6).contains(&bolt.deviation), "{}", bolt.deviation);
    assert_at(&bolt, [0.0, 6.0, 2.0], 1.0, 1e-3);
    assert_at(&bolt, [7.0, 0.0, 2.0], 7.0 - hexagon(10.0, 0.0), 1e-3);
    for z in [-9.0, -6.3, -3.6] {
        assert_at(&bolt, [4.0, 0.0, z], 1.0, 0.02);
    }
}

#[test]
fn a_nut_keeps_its_flats_and_a_round_bore_within_its_crests() {
    let nut = turned(48, 43, |ring, angle| match ring {
        0 | 1 => [hexagon(10.0, angle), 5.0 * ring as f64],
        _ => {
            let z = 5.0 - (ring - 2) as f64 / 8.0;
            [2.45 + thread(z, angle), z]
        }
    });
    let nut = simple(&nut, Simplification::Grooves).unwrap();
    assert_eq!(nut.form, Form::RevolutionWithFlats);
    assert_at(&nut, [0.0, 6.0, 2.0], 1.0, 1e-3);
    for angle in [0.0_f64, 0.4, 1.3, 2.9] {
        assert_at(
            &nut,
            [2.0 * angle.cos(), 2.0 * angle.sin(), 2.5],
            0.45,
            0.02,
        );
    }
}

#[test]
fn a_knurled_cap_keeps_its_cavity() {
    let cap = turned(120, 6, |ring, angle| {
        let knurl = 14.7 + 0.3 * (60.0 * angle).cos();
        [
            [0.0, 0.0],
            [knurl, 0.0],
            [knurl, 12.0],
            [13.0, 12.0],
            [13.0, 1.0],
            [0.0, 1.0],
        ][ring]
    });
    let cap = simple(&cap, Simplification::Grooves).unwrap();
    assert_eq!(cap.form, Form::Revolution);
    assert_at(&cap, [0.0, 0.0, 6.0], 5.0, 1e-3);
    assert_at(&cap, [11.0, 12.0, 6.0], 265.0_f64.sqrt() - 15.0, 1e-3);
}

#[test]
fn a_cup_that_is_drawn_as_one_sheet_is_not_filled() {
    let closed = revolved(32, &[[0.0, 0.0], [20.0, 0.0], [25.0, 30.0], [0.0, 30.0]]);
    let is_lid = |triangle: &Triangle| triangle.iter().all(|corner| corner[2] == 30.0);
    let cup: Vec<_> = closed.into_iter().filter(|it| !is_lid(it)).collect();
    for allowed in [Simplification::Facets, Simplification::Grooves] {
        assert!(Sample::of(&cup).part().simple(allowed).is_none());
    }
}

#[test]
fn a_keyway_is_no_groove_to_be_filled() {
    let hub = turned(96, 4, |ring, angle| {
        let bore = if angle < 0.5 { 12.5 } else { 10.0 };
        [[bore, 0.0], [30.0, 0.0], [30.0, 10.0], [bore, 10.0]][ring]
    });
    assert!(simple(&hub, Simplification::Grooves).is_none());
}

#[test]
fn a_row_of_ribs_is_filled_and_a_single_groove_is_not() {
    let pin = |grooves: usize| {
        let groove = |at: f64| [[5.0, at], [4.5, at + 0.1], [4.5, at + 0.5], [5.0, at + 0.6]];
        let middle = (0..grooves).flat_map(|number| groove(5.0 + number as f64));
        let ends = [[5.0, 20.0], [0.0, 20.0], [0.0, 0.0], [5.0, 0.0]];
        let profile: Vec<_> = middle.chain(ends).collect();
        simple(&revolved(24, &profile), Simplification::Grooves).unwrap()
    };
    assert_eq!(
        (pin(10).form, pin(1).form),
        (Form::Cylinder, Form::Revolution)
    );
}

#[test]
fn an_emitted_angle_iron_is_an_extrusion() {
    let iron = simple(&prism(&ANGLE, [0.0, 200.0]), Simplification::Detail).unwrap();
    assert_eq!((iron.form, iron.deviation), (Form::Extrusion, 0.0));
    assert_at(&iron, [30.0, 50.0, 100.0], 20.0, 1e-3);
}

#[test]
fn convex_pieces_leave_the_bore_of_a_straight_bush_open() {
    let bush = revolved(96, &[[5.02, 0.0], [15.0, 0.0], [15.0, 20.0], [5.02, 20.0]]);
    let pieces = Sample::of(&bush).part().pieces(None).unwrap();
    let clear = pieces
        .geometry
        .distance(&Vector3::new(0.0, 0.0, 10.0), 100.0);
    assert!(
        clear > 5.0 - 1.1 * pieces.tolerance,
        "{clear} of {}",
        pieces.corners.len()
    );
}

#[test]
fn a_plain_polyhedron_keeps_its_corners() {
    for sides in [3, 4, 6] {
        let pyramid = revolved(sides, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.4]]);
        assert!(
            simple(&pyramid, Simplification::Grooves).is_none(),
            "{sides}"
        );
    }
}
