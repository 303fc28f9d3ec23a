//! Each shape weighs what its volume says, and rests where its outline says.

use std::f64::consts::PI;

use trunnion_tests::*;

const ANGLE_IRON: &str = "Extrusion(outline: [(0, 0), (0.4, 0), (0.4, 0.1), (0.1, 0.1), (0.1, 0.3), (0, 0.3)], depth: 0.2)";
const CUP: &str =
    "Revolution(profile: [(0, 0), (0.2, 0), (0.2, 0.3), (0.15, 0.3), (0.15, 0.05), (0, 0.05)])";

#[test]
fn every_shape_weighs_its_volume_and_rests_on_its_lowest_point() {
    for (geometry, volume, height) in [
        (
            "Capsule(radius: 0.1, length: 0.3), rotation: (\"90 deg\", 0, 0)",
            PI * 0.01 * (0.3 + 0.4 / 3.0),
            0.1,
        ),
        ("Cone(radius: 0.2, length: 0.3)", PI * 0.04 * 0.1, 0.15),
        ("Ellipsoid(size: (0.6, 0.4, 0.2))", PI * 0.008, 0.1),
        (ANGLE_IRON, 0.06 * 0.2, 0.1),
        (CUP, PI * (0.04 * 0.3 - 0.0225 * 0.25), 0.0),
    ] {
        let scene = format!(
            r#"materials: [(name: "stuff", density: 2500)], bodies: [{FLOOR},
                (name: "part", position: (0, 0, {}), shapes: [(geometry: {geometry}, material: "stuff")])]"#,
            height + 0.02
        );
        let [mass, z, load] = run(&scene, 1.0, ["part.mass", "part.z", "part.contact_fz"]);
        assert_close(mass.last(), 2500.0 * volume, 1e-9);
        assert_near(z.last(), height, 1e-5);
        assert_close(load.last(), 2500.0 * volume * G, 1e-4);
    }
}

#[test]
fn ball_falls_to_the_bottom_of_a_revolved_cup() {
    let cup = solid("cup", [0.0; 3], 1.0, CUP, "fixed: true");
    let ball = ball("ball", [0.03, 0.0, 0.5], 0.1, 0.04, "");
    let [z] = run(
        &format!("{}, bodies: [{cup}, {ball}]", stuff(0.5)),
        1.0,
        ["ball.z"],
    );
    assert_near(z.last(), 0.09, 1e-5);
}

#[test]
fn ball_lands_in_the_corner_of_an_extruded_angle() {
    let iron = solid(
        "iron",
        [0.0; 3],
        1.0,
        ANGLE_IRON,
        r#"fixed: true, rotation: ("90 deg", 0, 0)"#,
    );
    let ball = ball("ball", [0.2, 0.0, 0.5], 0.1, 0.04, "");
    let [z] = run(
        &format!("{}, bodies: [{iron}, {ball}]", stuff(0.5)),
        1.0,
        ["ball.z"],
    );
    assert_near(z.last(), 0.14, 1e-5);
}

#[test]
fn upright_cylinder_tips_at_the_same_slope_in_every_direction() {
    let falls = |slope: f64, heading: f64| {
        let gravity = tuple([G * slope * heading.cos(), G * slope * heading.sin(), -G]);
        let can = solid(
            "can",
            [0.0, 0.0, 0.2],
            1.0,
            "Cylinder(radius: 0.05, length: 0.4)",
            "",
        );
        let [z] = run(
            &format!(
                "gravity: {gravity}, {}, bodies: [{FLOOR}, {can}]",
                stuff(1.0)
            ),
            1.5,
            ["can.z"],
        );
        z.min() < 0.19
    };
    for heading in [0.0, 0.3, PI / 4.0, 2.0] {
        assert!(
            !falls(0.98 * 0.25, heading),
            "it falls too soon toward {heading}"
        );
        assert!(
            falls(1.02 * 0.25, heading),
            "it stands too long toward {heading}"
        );
    }
}

#[test]
fn given_mass_scales_the_inertia_of_the_shapes() {
    let brick = block(
        "brick",
        [0.0; 3],
        6.0,
        [0.1, 0.2, 0.3],
        "angular_velocity: (0, 0, 2)",
    );
    let kinetic = start(&format!("{}, bodies: [{brick}]", stuff(0.5)))
        .read("energy.kinetic")
        .unwrap();
    assert_close(kinetic, 6.0 * (0.01 + 0.04) / 12.0 * 2.0, 1e-12);
}
