//! Natural frequencies, against closed forms.

use std::f64::consts::{PI, TAU};

use trunnion_tests::*;

use crate::beams::{DENSITY, STEEL, WEIGHTLESS, YOUNG, beam, clamp};

/// Asserts the lowest frequencies in rad/s, each with its damping ratio.
#[track_caller]
fn assert_modes(scene: &str, right: &[(f64, f64)], tolerance: f64) {
    let found = start(scene).modes(right.len()).unwrap();
    assert_eq!(found.warnings, [""; 0]);
    assert_eq!(found.modes.len(), right.len());
    for (mode, &(frequency, ratio)) in found.modes.iter().zip(right) {
        assert_close(TAU * mode.frequency, frequency, tolerance);
        assert_near(mode.damping_ratio, ratio, tolerance * ratio + 1e-6);
    }
}

const WIRE: &str = "Cylinder(radius: 0.005, length: 2)";

/// `√(E I / μ l⁴)` of that wire.
fn wire_rate() -> f64 {
    (YOUNG / DENSITY).sqrt() * 0.0025 / 4.0
}

#[test]
fn a_round_cantilever_has_each_of_its_first_three_modes_twice_however_it_is_damped() {
    for ratio in [0.0, 0.02, 0.7] {
        let wire = beam(WIRE, &format!("damping_ratio: {ratio}"), "");
        let scene = format!(
            "{STEEL}, {WEIGHTLESS}, bodies: [{wire}], joints: [{}]",
            clamp([0.0, 0.0, -1.0])
        );
        let modes =
            [3.5160, 22.034, 61.697].map(|root| [(root * wire_rate(), ratio * root / 3.516); 2]);
        assert_modes(&scene, modes.as_flattened(), 1e-2);
    }
}

#[test]
fn a_free_beam_has_no_modes_for_its_free_motions() {
    let scene = format!("{STEEL}, {WEIGHTLESS}, bodies: [{}]", beam(WIRE, "", ""));
    assert_modes(&scene, &[(22.373 * wire_rate(), 0.0); 2], 1e-2);
}

#[test]
fn a_pinned_beam_is_stiffer_when_taut_and_unstable_beyond_eulers_load() {
    let critical = PI.powi(3) * YOUNG * 0.005_f64.powi(4) / 16.0;
    let scene = |tension: f64| {
        format!(
            r#"{STEEL}, {WEIGHTLESS}, bodies: [{}], joints: [{}, {}],
            forces: [(name: "pull", body: "beam", point: (0, 0, 1), force: (0, 0, {tension}))]"#,
            beam(WIRE, "", ""),
            joint("foot", "Spherical", "world", "beam", "anchor: (0, 0, -1)"),
            joint("head", "PointOnLine", "world", "beam", "anchor: (0, 0, 1)"),
        )
    };
    for share in [3.0_f64, -0.75] {
        let right = PI * PI * wire_rate() * (1.0 + share).sqrt();
        assert_modes(&scene(share * critical), &[(right, 0.0); 2], 2e-3);
    }
    let buckled = start(&scene(-1.1 * critical)).modes(1).unwrap();
    assert!(
        buckled.warnings[0].contains("unstable"),
        "{:?}",
        buckled.warnings
    );
}

#[test]
fn a_double_pendulum_drawn_level_has_the_modes_of_its_hanging_pose() {
    let bob = |name, x| shapeless_body(name, [x, 0.0, 0.0], 1.0, [1e-6; 3], "");
    let scene = format!(
        "bodies: [{}, {}], joints: [{}, {}]",
        bob("upper", 1.0),
        bob("lower", 2.0),
        pin("top", "world", "upper", -1.0, ""),
        pin("knee", "upper", "lower", -1.0, ""),
    );
    let right = [-1.0, 1.0].map(|sign| ((G * (2.0 + sign * 2.0_f64.sqrt())).sqrt(), 0.0));
    assert_modes(&scene, &right, 1e-4);
}

#[test]
fn a_roller_with_a_low_centre_of_mass_rocks_and_a_true_one_is_free() {
    let roller = |center: f64| {
        format!(
            r#"{}, bodies: [{FLOOR}, (name: "roller", position: (0, 0, 0.1), mass: 2, center_of_mass: (0, 0, {center}),
                inertia: (xx: 0.01, yy: 0.01, zz: 0.01),
                shapes: [(geometry: Cylinder(radius: 0.1, length: 0.2), rotation: ("90 deg", 0, 0), material: "stuff")])]"#,
            stuff(0.5)
        )
    };
    let right = (2.0 * G * 0.03 / (0.01 + 2.0 * 0.07 * 0.07)).sqrt();
    assert_modes(&roller(-0.03), &[(right, 0.0)], 1e-4);
    assert!(start(&roller(0.0)).modes(5).unwrap().modes.is_empty());
}

#[test]
fn a_mass_on_a_spring_has_its_damping_ratio_below_at_and_above_critical() {
    for ratio in [0.3, 1.0, 4.0] {
        let damping = 20.0 * ratio;
        let laws = [
            format!("spring: (stiffness: 100, damping: {damping})"),
            format!(r#"drive: Effort(value: "-100 * guide.position - {damping} * guide.speed")"#),
        ];
        for law in laws {
            let scene = format!(
                "bodies: [{}], joints: [{}]",
                shapeless_body("mass", [0.0; 3], 1.0, [1.0; 3], ""),
                joint("guide", "Prismatic", "world", "mass", &law),
            );
            assert_modes(&scene, &[(10.0, ratio)], 1e-5);
        }
    }
}

#[test]
fn a_stiff_damper_ties_two_masses_into_one() {
    let scene = format!(
        "{WEIGHTLESS}, bodies: [{}, {}], joints: [{}, {}]",
        shapeless_body("first", [0.0; 3], 1.0, [1.0; 3], ""),
        shapeless_body("second", [0.0; 3], 3.0, [1.0; 3], ""),
        joint(
            "spring",
            "Prismatic",
            "world",
            "first",
            "spring: (stiffness: 100)"
        ),
        joint(
            "damper",
            "Prismatic",
            "first",
            "second",
            "spring: (stiffness: 0, damping: 1e4)"
        ),
    );
    // The damper slips under the second mass's inertia: ζ = m₂² ω / 2 c (m₁ + m₂).
    assert_modes(&scene, &[(5.0, 45.0 / 8e4)], 1e-3);
}

#[test]
fn a_block_bounces_on_a_soft_floor() {
    let scene = format!(
        r#"materials: [(name: "stuff", stiffness: 2e5)], bodies: [{FLOOR}, {}], joints: [{}]"#,
        block("block", [0.0, 0.0, 0.05], 10.0, [0.1; 3], ""),
        joint("guide", "Prismatic", "world", "block", ""),
    );
    assert_modes(&scene, &[(100.0, 0.0)], 1e-4);
}

#[test]
fn a_load_sways_more_slowly_the_higher_the_run_has_lifted_it() {
    let light = r#"materials: [(name: "stuff", density: 1, young_modulus: "210 GPa")]"#;
    let lift = r#"drive: Position(target: "integral(if(t < 2, 1.65, 0))")"#;
    let mut simulation = start(&format!(
        "{light}, {WEIGHTLESS}, bodies: [{}, {}], joints: [{}, {}]",
        beam("Box(size: (0.05, 0.1, 5))", "", "position: (0, 0, 2.5)"),
        shapeless_body("load", [0.0, 0.0, 1.0], 1000.0, [0.01; 3], ""),
        clamp([0.0, 0.0, -2.5]),
        joint("lift", "Prismatic", "beam", "load", lift),
    ));
    for height in [1.0_f64, 4.3] {
        let stiffness = 3.0 * YOUNG * 0.1 * 0.05_f64.powi(3) / 12.0 / height.powi(3);
        let sway = &simulation.modes(1).unwrap().modes[0];
        assert_close(TAU * sway.frequency, (stiffness / 1000.0).sqrt(), 2e-3);
        assert_eq!(sway.description, "load along X");
        record(&mut simulation, 2.5, []);
    }
}

#[test]
fn a_load_bounces_on_its_oil_whatever_the_seals_hold() {
    let ram = "start_position: 1.2, limits: (0, 1.5), drive: Hydraulic(valve: 0, bore: 0.055, flow: 4e-4,
        relief_pressure: 3e7, single_acting: true, bulk_modulus: 1.4e9, dead_volume: 1e-3, seal_friction: 200)";
    let scene = format!(
        "bodies: [{}], joints: [{}]",
        shapeless_body("load", [0.0; 3], 2000.0, [100.0; 3], ""),
        joint("lift", "Prismatic", "world", "load", ram),
    );
    let area = PI * 0.055 * 0.055 / 4.0;
    let stiffness = 1.4e9 * area * area / (1.2 * area + 1e-3);
    assert_modes(&scene, &[((stiffness / 2000.0).sqrt(), 0.0)], 1e-2);
}

#[test]
fn an_idle_motor_adds_the_inertia_of_its_rotor() {
    let scene = format!(
        r#"bodies: [{}], joints: [{}],
        motors: [(name: "motor", joint: "shaft", throttle: 0, max_torque: 10, gear_ratio: 10, rotor_inertia: 0.03)]"#,
        shapeless_body("disc", [0.0; 3], 1.0, [1.0; 3], ""),
        joint(
            "shaft",
            "Revolute",
            "world",
            "disc",
            "spring: (stiffness: 100)"
        ),
    );
    assert_modes(&scene, &[(5.0, 0.0)], 1e-6);
}

#[test]
fn a_cab_has_a_mode_for_each_axis_of_its_bushing() {
    let scene = format!(
        r#"bodies: [{}], bushings: [(name: "mount", base: "world", body: "cab", stiffness: (2e4, 8e4, 18e4),
            rotational_stiffness: (25, 100, 225), damping: (0, 0, 600))]"#,
        shapeless_body("cab", [0.0; 3], 50.0, [1.0; 3], ""),
    );
    let right =
        [5.0, 10.0, 15.0, 20.0, 40.0, 60.0].map(|it| (it, if it == 60.0 { 0.1 } else { 0.0 }));
    assert_modes(&scene, &right, 1e-3);
}

#[test]
fn a_load_on_a_cable_swings_and_bounces() {
    let scene = format!(
        r#"bodies: [{}], cables: [(name: "rope", stiffness: 2e6, damping: 200,
            path: [(body: "world", position: (0, 0, 2)), (body: "load")])]"#,
        shapeless_body("load", [0.0; 3], 100.0, [1.0; 3], ""),
    );
    let swing = ((G / (2.0 + 100.0 * G / 1e6)).sqrt(), 0.0);
    assert_modes(&scene, &[swing, swing, (100.0, 0.01)], 1e-4);
}

#[test]
fn a_wheel_bounces_on_its_tyre() {
    let scene = format!(
        r#"bodies: [(name: "floor", fixed: true, shapes: [(geometry: Plane)]),
            (name: "wheel", position: (0, 0, 0.23), mass: 400, shapes: [(geometry: Cylinder(radius: 0.23, length: 0.18),
                rotation: ("90 deg", 0, 0), tyre: (radial_stiffness: 1e6, damping: 2e3))])], joints: [{}]"#,
        joint("guide", "Prismatic", "world", "wheel", ""),
    );
    assert_modes(&scene, &[(50.0, 0.05)], 1e-4);
}
