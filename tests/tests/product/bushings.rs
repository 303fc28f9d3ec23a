//! Bushings: springs and dampers along and about three axes.

use std::f64::consts::{PI, TAU};

use trunnion_scene::Document;
use trunnion_tests::*;

/// A body of 50 kg on a bushing to the world.
fn mounted(body: &str, bushing: &str, more: &str) -> String {
    format!(
        r#"bodies: [{}], bushings: [(name: "mount", base: "world", body: "cab", {bushing})], {more}"#,
        shapeless_body("cab", [0.0; 3], 50.0, [1.0; 3], body)
    )
}

const RUBBER: &str = "stiffness: (2e4, 3e4, 5e4), rotational_stiffness: (200, 300, 400),
    damping: (1500, 1500, 1500), rotational_damping: (20, 20, 20)";

#[test]
fn each_axis_gives_by_its_own_stiffness_and_turns_with_the_body_as_drawn() {
    let push =
        r#"forces: [(name: "push", body: "cab", force: (100, -200, 0), torque: (0.2, 0, 0))]"#;
    let scene = mounted(r#"rotation: (0, 0, "90 deg")"#, RUBBER, push);
    let [x, y, z, dx, ry, fz, local_fx] = run_strictly(
        &scene,
        3.0,
        [
            "cab.x",
            "cab.y",
            "cab.z",
            "mount.dx",
            "mount.ry",
            "mount.fz",
            "mount.local_fx",
        ],
    );
    assert_close(x.last(), 100.0 / 3e4, 1e-5);
    assert_close(y.last(), -200.0 / 2e4, 1e-5);
    assert_close(z.last(), -50.0 * G / 5e4, 1e-5);
    assert_close(dx.last(), y.last(), 1e-9);
    assert_close(ry.last(), -0.2 / 300.0, 1e-4);
    assert_close(fz.last(), 50.0 * G, 1e-6);
    assert_close(local_fx.last(), 200.0, 2e-3);
}

#[test]
fn a_torque_turns_it_in_proportion_far_beyond_small_angles() {
    let twist =
        r#"forces: [(name: "twist", body: "cab", torque: (0, 0, "800 * smoothstep(0, 1, t)"))]"#;
    let [yaw, torque] = run_strictly(&mounted("", RUBBER, twist), 3.0, ["cab.yaw", "mount.tz"]);
    assert_close(yaw.last(), 2.0, 1e-5);
    assert_close(torque.last(), -800.0, 1e-5);
}

#[test]
fn a_load_beside_the_anchor_is_a_moment_about_it() {
    let bushing = "anchor: (-0.4, 0, 0), stiffness: (1e12, 1e12, 1e12), rotational_stiffness: (1e12, 1e12, 1e12)";
    let [moment, z, substeps] = run_strictly(
        &mounted("", bushing, ""),
        0.5,
        ["mount.ty", "cab.z", "solver.substeps"],
    );
    assert_close(moment.last(), -0.4 * 50.0 * G, 1e-5);
    z.stays_at(0.0, 1e-8);
    assert_eq!(substeps.max(), 1.0);
}

#[test]
fn it_swings_at_its_frequency_and_its_damper_takes_the_energy() {
    let (stiffness, ratio) = (5e4_f64, 0.05);
    let (omega, damping) = (
        (stiffness / 50.0).sqrt(),
        2.0 * ratio * (stiffness * 50.0).sqrt(),
    );
    let bushing = format!("stiffness: (0, 0, {stiffness}), damping: (0, 0, {damping})");
    let scene = mounted("velocity: (0, 0, 1)", &bushing, "gravity: (0, 0, 0)");
    let [z, lost, error] = run_strictly(&scene, 4.0, ["cab.z", "energy.dampers", "energy.error"]);
    let damped = omega * (1.0 - ratio * ratio).sqrt();
    assert_close(z.between(0.0, 1.0).period(0.0), TAU / damped, 3e-3);
    let first_peak = (-ratio * omega * (PI / 2.0 - ratio.asin()) / damped).exp() / omega;
    assert_close(z.max(), first_peak, 5e-3);
    assert_close(lost.last(), 25.0, 2e-3);
    error.stays_at(0.0, 0.05);
}

#[test]
fn two_bodies_that_tumble_on_a_bushing_keep_their_energy_and_momentum() {
    let scene = format!(
        r#"gravity: (0, 0, 0), bodies: [{}, {}], bushings: [(name: "mount", base: "a", body: "b",
            anchor: (-0.2, 0.1, 0), stiffness: (300, 500, 900), rotational_stiffness: (10, 20, 35))]"#,
        shapeless_body("a", [0.0; 3], 2.0, [0.2; 3], "angular_velocity: (3, -4, 5)"),
        shapeless_body(
            "b",
            [0.5, 0.0, 0.0],
            1.0,
            [0.1; 3],
            "angular_velocity: (-5, 0, 2)"
        ),
    );
    let momentum =
        "0.2 * a.wz + 0.1 * b.wz + 2 * (a.x * a.vy - a.y * a.vx) + b.x * b.vy - b.y * b.vx";
    let [energy, momentum, turn] =
        run_strictly(&scene, 5.0, ["energy.total", momentum, "mount.rx"]);
    assert!(turn.max() > 0.3);
    // The step damps a vibration by 2e-5 of critical, and the quickest has some 100 rad/s.
    assert!(energy.min() > (1.0 - 2.0 * 2e-5 * 100.0 * 5.0) * energy.first());
    assert!(energy.max() < 1.001 * energy.first());
    momentum.stays_at(momentum.first(), 1e-3 * momentum.first());
}

#[test]
fn its_bodies_pass_through_each_other_unless_they_are_to_collide() {
    for (collide, sag) in [(false, 10.0 * G / 1e4), (true, 0.0)] {
        let scene = format!(
            r#"{}, bodies: [{FLOOR}, {}], bushings: [(name: "mount", base: "floor", body: "cab",
                stiffness: (1e4, 1e4, 1e4), damping: (500, 500, 500), collide: {collide})]"#,
            stuff(0.5),
            block("cab", [0.0, 0.0, 0.1], 10.0, [0.2; 3], ""),
        );
        let [z] = run_strictly(&scene, 2.0, ["cab.z"]);
        assert_near(0.1 - z.last(), sag, 1e-6);
    }
}

#[test]
fn a_negative_stiffness_is_refused_by_name() {
    let scene = mounted("", "stiffness: (1, -1, 1)", "");
    let document = Document::from_text(&format!("Scene(version: 1, {scene})"));
    let message = document.problems()[0].to_string();
    assert!(
        message.contains("mount") && message.contains("stiffness"),
        "{message}"
    );
}
