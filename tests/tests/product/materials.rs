//! Rebound, softness, resistance to rolling, adhesion, and pairs of materials.

use trunnion_tests::*;

/// A 2 kg ball of radius 0.1 m at `height` above a floor of the same material.
fn ball_of(material: &str, height: f64, more: &str) -> String {
    let ball = ball("ball", [0.0, 0.0, 0.1 + height], 2.0, 0.1, more);
    format!(r#"materials: [(name: "stuff", {material})], bodies: [{FLOOR}, {ball}]"#)
}

#[test]
fn ball_rebounds_to_the_square_of_its_restitution_and_comes_to_rest() {
    let (restitution, drop) = (0.7, 0.6);
    let fall = (2.0 * drop / G).sqrt();
    let rest = fall * (1.0 + restitution) / (1.0 - restitution);
    for step in [0.001, 0.005] {
        let scene = format!(
            "solver: (step: {step}), {}",
            ball_of(&format!("restitution: {restitution}"), drop, "")
        );
        let [height] = run(&scene, rest + 1.0, ["ball.z - 0.1"]);
        assert_close(
            height.since(fall + 2.0 * step).max(),
            restitution * restitution * drop,
            12.0 * step,
        );
        height.since(rest + 0.7).stays_at(0.0, 1e-6);
    }
}

#[test]
fn ball_that_passes_near_a_bouncy_floor_does_not_bounce() {
    let scene = format!(
        "gravity: (0, 0, 0), {}",
        ball_of("restitution: 1", 0.0005, "velocity: (5, 0, 0)")
    );
    let [vz] = run(&scene, 0.2, ["ball.vz"]);
    vz.stays_at(0.0, 1e-12);
}

#[test]
fn elastic_balls_of_equal_mass_exchange_their_velocities() {
    let scene = format!(
        r#"gravity: (0, 0, 0), materials: [(name: "stuff", restitution: 1)], bodies: [{}, {}]"#,
        ball("cue", [0.0; 3], 0.2, 0.03, "velocity: (1.5, 0, 0)"),
        ball("object", [0.31, 0.0, 0.0], 0.2, 0.03, ""),
    );
    let [cue, object] = run(&scene, 0.4, ["cue.vx", "object.vx"]);
    assert_near(cue.last(), 0.0, 1e-5);
    assert_near(object.last(), 1.5, 1e-5);
}

#[test]
fn soft_materials_give_way_as_two_springs_in_series() {
    let [z] = run(
        &ball_of("stiffness: 2e4, damping: 400", 0.0, ""),
        2.0,
        ["ball.z"],
    );
    assert_close(0.1 - z.last(), 2.0 * G / 1e4, 1e-3);
}

#[test]
fn rolling_resistance_slows_a_ball_evenly_and_stops_it() {
    let rolling = "velocity: (1, 0, 0), angular_velocity: (0, 10, 0)";
    let [vx] = run(
        &ball_of("rolling_resistance: 0.005", 0.0, rolling),
        3.5,
        ["ball.vx"],
    );
    let slowing = 5.0 / 7.0 * 0.005 / 0.1 * G;
    vx.follows(|t| (1.0 - slowing * t).max(0.0), 5e-3);
}

#[test]
fn spinning_resistance_slows_a_top_evenly_and_stops_it() {
    let [wz] = run(
        &ball_of(
            "spinning_resistance: 0.002",
            0.0,
            "angular_velocity: (0, 0, 6)",
        ),
        1.5,
        ["ball.wz"],
    );
    let slowing = 0.002 * G / (0.4 * 0.1 * 0.1);
    wz.follows(|t| (6.0 - slowing * t).max(0.0), 0.03);
}

#[test]
fn adhesion_holds_a_ball_to_the_ceiling_up_to_its_strength() {
    let hung = |strength: f64| {
        let scene = format!(
            "gravity: (0, 0, {G}), {}",
            ball_of(&format!("adhesion: {strength}"), 0.0, "")
        );
        let [height] = run(&scene, 1.0, ["ball.z - 0.1"]);
        height.last()
    };
    assert_near(hung(1.05 * 2.0 * G), 0.0, 1e-6);
    assert!(hung(0.9 * 2.0 * G) > 1.0);
}

fn slowing_of_ice_on_rubber(pairs: &str) -> f64 {
    let scene = format!(
        r#"materials: [(name: "stuff", friction: 0.9), (name: "ice", friction: 0.1)], material_pairs: [{pairs}],
        bodies: [{FLOOR}, (name: "puck", position: (0, 0, 0.01), velocity: (3, 0, 0),
                           shapes: [(geometry: Box(size: (0.1, 0.1, 0.02)), material: "ice")])]"#
    );
    let [ax] = run(&scene, 0.2, ["puck.ax"]);
    -ax.last() / G
}

#[test]
fn materials_meet_with_the_lower_friction_unless_their_pair_is_listed() {
    assert_close(slowing_of_ice_on_rubber(""), 0.1, 1e-5);
    assert_close(
        slowing_of_ice_on_rubber(r#"(first: "ice", second: "stuff", friction: 0.35)"#),
        0.35,
        1e-5,
    );
}
