//! Cables over sheaves: they stretch, go slack, and only pull.

use std::f64::consts::{PI, TAU};

use trunnion_scene::Document;
use trunnion_sim::{Monitor, Simulation};
use trunnion_tests::*;

fn weight(name: &str, at: [f64; 3], mass: f64, more: &str) -> String {
    shapeless_body(name, at, mass, [1.0; 3], more)
}

fn cable(fields: &str, path: &str) -> String {
    format!(r#"cables: [(name: "rope", {fields}, path: [{path}])]"#)
}

/// A load of 100 kg, 2 m under the point from which it hangs.
fn hanging(load: &str, fields: &str) -> String {
    let path = r#"(body: "world", position: (0, 0, 2)), (body: "load")"#;
    format!(
        "bodies: [{}], {}",
        weight("load", [0.0; 3], 100.0, load),
        cable(fields, path)
    )
}

#[test]
fn a_chain_over_a_sheave_on_a_ram_lifts_twice_as_far_and_goes_slack() {
    let stroke =
        r#"drive: Position(target: "0.5 * smoothstep(0, 2, t) - 0.6 * smoothstep(4, 6, t)")"#;
    let scene = format!(
        "{}, bodies: [{FLOOR}, {}, {}], joints: [{}], {}",
        stuff(0.5),
        weight("ram", [0.0, 0.0, 2.1], 10.0, ""),
        block("load", [0.08, 0.0, 0.1], 1000.0, [0.2; 3], ""),
        joint("lift", "Prismatic", "world", "ram", stroke),
        cable(
            "stiffness: 2e7, damping: 5e4",
            r#"(body: "world", position: (-0.08, 0, 0.1)), (body: "ram", radius: 0.08, axis: (0, 1, 0)), (body: "load")"#
        ),
    );
    let [tension, effort, z, stretch, error] = run_strictly(
        &scene,
        7.0,
        [
            "rope.tension",
            "lift.effort",
            "load.z",
            "rope.stretch",
            "energy.error",
        ],
    );
    assert_close(tension.at(3.9), 1000.0 * G, 1e-5);
    assert_close(effort.at(3.9), 2010.0 * G, 1e-5);
    assert_close(1.1 - z.at(3.9), 1000.0 * G * (4.0 + PI * 0.08) / 2e7, 1e-4);
    assert_eq!(tension.last(), 0.0);
    assert_near(stretch.last(), -0.2, 1e-6);
    error.stays_at(0.0, 1.0);
}

#[test]
fn atwoods_machine_accelerates_by_the_difference_of_its_masses() {
    let scene = format!(
        "bodies: [{}, {}], {}",
        weight("light", [-0.1, 0.0, 0.0], 2.0, ""),
        weight("heavy", [0.1, 0.0, 0.0], 3.0, ""),
        cable(
            "stiffness: 1e10",
            r#"(body: "light"), (body: "world", position: (0, 0, 2), radius: 0.1, axis: (0, 1, 0)), (body: "heavy")"#
        ),
    );
    let [z, tension] = run_strictly(&scene, 1.0, ["light.z", "rope.tension"]);
    z.follows(|t| G / 5.0 * t * t / 2.0, 1e-5);
    tension.since(0.2).stays_at(2.0 * 2.0 * 3.0 / 5.0 * G, 1e-4);
}

#[test]
fn a_tackle_of_four_falls_carries_a_quarter_in_each() {
    // The falls are upright, 0.2 m apart.
    let path = r#"(body: "world", position: (-0.3, 0, 2)),
        (body: "load", position: (-0.2, 0, 0), radius: 0.1, axis: (0, -1, 0)),
        (body: "world", position: (0, 0, 2), radius: 0.1, axis: (0, 1, 0)),
        (body: "load", position: (0.2, 0, 0), radius: 0.1, axis: (0, -1, 0)),
        (body: "world", position: (0.3, 0, 2))"#;
    let scene = format!(
        "bodies: [{}], {}",
        weight("load", [0.0; 3], 100.0, ""),
        cable("stiffness: 1e6, damping: 2e3", path)
    );
    let [tension, length] = run_strictly(&scene, 1.0, ["rope.tension", "rope.length"]);
    assert_close(tension.last(), 25.0 * G, 1e-5);
    assert_close(length.first(), 8.0 + 0.3 * PI, 1e-12);
}

#[test]
fn a_load_bounces_at_the_frequency_of_its_stiffness_over_its_length() {
    let scene = hanging("velocity: (0, 0, -0.1)", "stiffness: 1e5, length: 1.98");
    let [speed, energy] = run_strictly(&scene, 3.0, ["load.vz", "energy.total"]);
    assert_close(
        speed.period(0.0),
        TAU * (100.0 * 1.98 / 1e5_f64).sqrt(),
        2e-3,
    );
    energy.stays_at(energy.first(), 0.01);
}

#[test]
fn a_load_that_falls_into_its_slack_gives_the_force_of_the_energy_balance() {
    let (drop, stiffness) = (0.3, 1e5 / 2.3);
    let scene = hanging("", "stiffness: 1e5, length: 2.3");
    let [tension, z] = run_strictly(&scene, 1.0, ["rope.tension", "load.z"]);
    let right = 100.0 * G * (1.0 + (1.0 + 2.0 * drop * stiffness / (100.0 * G)).sqrt());
    assert_close(tension.max(), right, 5e-3);
    assert_eq!(tension.between(0.0, 0.24).max(), 0.0);
    assert_near(z.since(0.4).max(), 0.0, 3e-3);
}

#[test]
fn no_snap_gains_energy_whatever_the_stiffness_and_the_instant() {
    for stiffness in [1e4, 1e6, 1e7, 1e8, 1e12] {
        for length in [2.3, 2.304, 2.308] {
            let scene = hanging(
                "velocity: (1, 0, 0)",
                &format!("stiffness: {stiffness}, length: {length}"),
            );
            let [energy, tension, error] = run_strictly(
                &scene,
                2.0,
                ["energy.total", "rope.tension", "energy.error"],
            );
            assert!(energy.max() < energy.first() + 1.0, "{}", energy.max());
            assert!(tension.min() >= 0.0);
            error.stays_at(0.0, 1.0);
        }
    }
}

#[test]
fn a_cable_lifts_off_a_sheave_that_is_drawn_away() {
    let away = r#"axis: (1, 0, 0), drive: Position(target: "-0.6 * smoothstep(0, 2, t)")"#;
    let path = r#"(body: "world", position: (0, 0, 2)), (body: "idler", radius: 0.1, axis: (0, 1, 0)), (body: "load")"#;
    let scene = format!(
        "bodies: [{}, {}], joints: [{}, {}], {}",
        weight("load", [0.0; 3], 100.0, ""),
        weight("idler", [0.2, 0.0, 1.0], 1.0, ""),
        joint("guide", "Prismatic", "world", "load", ""),
        joint("slide", "Prismatic", "world", "idler", away),
        cable("stiffness: 1e10", path),
    );
    let [z, effort, length] = run_strictly(&scene, 3.0, ["load.z", "slide.effort", "rope.length"]);
    assert_near(z.last(), 2.0 - length.first(), 1e-6);
    assert!(effort.at(0.2) > 100.0);
    assert_near(effort.last(), 0.0, 1e-6);
}

#[test]
fn a_load_that_swings_out_of_its_sheaves_plane_keeps_its_energy_and_spins_no_sheave() {
    let path = r#"(body: "world", position: (-2, 0, 2.1)), (body: "sheave", radius: 0.1, axis: (0, 1, 0)), (body: "load")"#;
    let scene = format!(
        "bodies: [{}, {}], joints: [{}], {}",
        weight("load", [0.1, 0.0, 0.0], 100.0, "velocity: (1, 0.7, 0)"),
        weight("sheave", [0.0, 0.0, 2.0], 1.0, ""),
        pin("axle", "world", "sheave", 0.0, ""),
        cable("stiffness: 1e9", path),
    );
    let [energy, spin] = run_strictly(&scene, 10.0, ["energy.total", "axle.speed"]);
    energy.stays_at(energy.first(), 0.3);
    spin.stays_at(0.0, 1e-6);
}

#[test]
fn it_is_drawn_at_its_length_both_taut_and_slack() {
    for (fields, length) in [
        ("stiffness: 1e6", 4.0 + 0.1 * PI),
        ("stiffness: 1e6, length: 4.4", 4.4),
    ] {
        let path = r#"(body: "world", position: (-2, 0, 0.1)), (body: "world", radius: 0.1, axis: (0, 1, 0)), (body: "load")"#;
        let scene = format!(
            "bodies: [{}], {}",
            weight("load", [-2.0, 0.0, -0.1], 1.0, ""),
            cable(fields, path)
        );
        let snapshot = Monitor::default().snapshot(&start(&scene));
        let line = snapshot.drawings().next().unwrap().line;
        assert_close(
            line.windows(2).map(|ends| (ends[1] - ends[0]).norm()).sum(),
            length,
            2e-3,
        );
    }
}

#[test]
fn a_path_that_makes_no_sense_is_refused_by_name() {
    let (top, load) = (
        r#"(body: "world", position: (0, 0, 2))"#,
        r#"(body: "load")"#,
    );
    let sheave = |fields: &str| format!(r#"{top}, (body: "world", {fields}), {load}"#);
    for (path, cause) in [
        (sheave("radius: 0.1, axis: (0, 1, 0)"), "within the sheave"),
        (
            sheave("position: (0, 0, 1), radius: 0.1, axis: (0, 0, 1)"),
            "within the sheave",
        ),
        (sheave("position: (1, 0, 1), radius: 0.1"), "no `axis`"),
        (
            sheave("position: (1, 0, 1), axis: (0, 1, 0)"),
            "no `radius`",
        ),
        (
            sheave("position: (1, 0, 1), radius: 0.1, axis: (0, 0, 0)"),
            "`axis` of zero",
        ),
        (
            sheave("position: (1, 0, 1), radius: -1, axis: (0, 1, 0)"),
            "radius",
        ),
        (sheave("position: (0, 0, 2)"), "same place"),
        (
            format!(r#"{top}, (body: "load", radius: 0.1, axis: (0, 1, 0))"#),
            "an end",
        ),
        (format!(r#"{top}, (body: "world")"#), "on one body"),
        (load.to_owned(), "from 2 to"),
    ] {
        let (body, cable) = (
            weight("load", [0.0; 3], 1.0, ""),
            cable("stiffness: 1e6", &path),
        );
        let document =
            Document::from_text(&format!("Scene(version: 1, bodies: [{body}], {cable})"));
        let message = Simulation::from_document(&document).unwrap_err()[0].to_string();
        assert!(
            message.contains("rope") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_jack_under_the_trucks_forks_lifts_only_the_carriage() {
    let scene = format!(
        r#"{}, components: [(name: "truck", file: "builtin:parts/four_wheel_truck.ron",
            parameters: [(name: "height", value: "0.3 m"), (name: "brake", value: 1)])],
        bodies: [{FLOOR}, {}], joints: [{}]"#,
        stuff(0.5),
        block("jack", [0.6, 0.0, 0.28], 10.0, [0.2, 0.6, 0.1], ""),
        joint(
            "up",
            "Prismatic",
            "world",
            "jack",
            r#"drive: Position(target: "70 mm * smoothstep(0, 3 s, t)")"#
        ),
    );
    let [jack, chain, front] = run_strictly(
        &scene,
        4.0,
        ["up.effort", "truck.chain.effort", "truck.front_load"],
    );
    assert_close(chain.at(0.3), -130.0 * G, 1e-3);
    assert_close(jack.last(), (130.0 + 10.0) * G, 1e-2);
    assert_eq!(chain.last(), 0.0);
    assert!(front.last() > 10e3);
}
