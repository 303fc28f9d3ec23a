//! The stresses, impacts and wear that wall maps record.

use nalgebra::Vector3;
use trunnion_scene::Document;
use trunnion_sim::walls::{Quantity, WallMap};
use trunnion_sim::{Command, Simulation};
use trunnion_tests::janssen::Bin;
use trunnion_tests::*;

const MAP: &str = r#"wall_maps: [(name: "map", body: "floor")]"#;
/// The default wear coefficient over the default hardness.
const WEAR: f64 = 1e-3 / 2e9;

fn sum_over_faces<T: std::iter::Sum>(map: &WallMap, value: impl Fn(usize) -> T) -> T {
    (0..map.faces().len()).map(value).sum()
}

/// Bouncing, sliding and rolling parts in a box with a cone in it, which turns and shakes.
fn tumbler(more: &str) -> Simulation {
    start(&format!(
        r#"{}, bodies: [
            (name: "floor", center_of_mass: (0.1, 0, 0), shapes: [
                (geometry: Revolution(profile: [(0, -0.02), (0.3, -0.02), (0.3, 0.5), (0.28, 0.5), (0.28, 0.03), (0, 0)]), material: "stuff"),
                (geometry: Cone(radius: 0.08, length: 0.1), position: (0.1, 0, 0.05), material: "stuff"),
            ]), {}, {}, {},
        ], joints: [{}], {more}"#,
        bouncy_stuff(0.3, 0.5),
        ball("a", [0.12, 0.01, 0.3], 1.0, 0.03, ""),
        ball("b", [-0.1, 0.1, 0.2], 2.0, 0.04, "velocity: (-1, 0.5, 0)"),
        block(
            "c",
            [0.0, -0.15, 0.15],
            1.5,
            [0.08, 0.06, 0.04],
            "rotation: (0.3, 0.2, 0)"
        ),
        joint(
            "axle",
            "Revolute",
            "world",
            "floor",
            r#"axis: (0, 0.2, 1), drive: Speed(target: "3 * sin(9 * t)")"#
        ),
    ))
}

#[test]
fn the_faces_forces_sum_to_the_bodys_through_impacts_and_substeps() {
    let mut simulation = tumbler(MAP);
    let probes = [
        "floor.contact_fx",
        "floor.contact_fy",
        "floor.contact_fz",
        "solver.substeps",
    ];
    let [x, y, z, substeps] = record(&mut simulation, 1.5, probes);
    assert!(substeps.max() > 2.0);
    let steps = simulation.steps() as f64;
    let right = Vector3::from([x, y, z].map(|force| force.values().sum::<f64>() / steps));
    let map = &simulation.wall_maps()[0];
    let sum: Vector3<f64> = sum_over_faces(map, |face| map.force(face));
    assert!((sum - right).norm() < 1e-9 * right.norm(), "{sum} {right}");
    assert_close(simulation.read("map.fz").unwrap(), right.z, 1e-9);
    let is_outside = |face| map.center(face).z < -0.01 || map.center(face).xy().norm() > 0.29;
    let outside: f64 = sum_over_faces(map, |face| {
        map.force(face).norm() * f64::from(is_outside(face))
    });
    assert_eq!(outside, 0.0);
}

#[test]
fn a_map_changes_no_motion() {
    let [plain, mapped] = ["", MAP].map(|more| record(&mut tumbler(more), 0.7, ["c.x"])[0].last());
    assert_eq!(plain, mapped);
}

#[test]
fn a_sliding_block_wears_its_track_by_archards_law_at_any_step() {
    for (friction, step) in [(0.4, 0.005), (0.4, 0.001), (0.0, 0.005)] {
        let slider = block(
            "block",
            [0.0, 0.0, 0.01],
            3.0,
            [0.1, 0.1, 0.02],
            "velocity: (2, 0, 0)",
        );
        let mut simulation = start(&format!(
            r#"{}, solver: (step: {step}), bodies: [{FLOOR}, {slider}], wall_maps: [(name: "map", body: "floor", extent: 5)]"#,
            stuff(friction)
        ));
        let probes = [
            "block.x",
            "map.wear_volume",
            "map.normal_force",
            "map.shear_force",
            "map.impact_energy",
        ];
        let [x, wear, normal, shear, impacts] = record(&mut simulation, 1.0, probes);
        assert_close(wear.last(), WEAR * 3.0 * G * x.last(), 1e-3);
        assert_close(normal.last(), 3.0 * G, 1e-6);
        assert_near(shear.at(0.4), friction * 3.0 * G, 1e-3);
        assert_eq!(impacts.last(), 0.0);

        let map = &simulation.wall_maps()[0];
        let worn = |face| map.value(face, Quantity::WearRate) * map.area(face);
        let middle =
            sum_over_faces(map, |face| map.center(face).x * worn(face)) / sum_over_faces(map, worn);
        assert_near(middle, x.last() / 2.0, 0.03);
    }
}

#[test]
fn a_rolling_ball_wears_nothing_and_a_belt_wears_under_a_held_block() {
    let rolling = ball(
        "ball",
        [0.0, 0.0, 0.1],
        2.0,
        0.1,
        "velocity: (0.1, 0, 0), angular_velocity: (0, 1, 0)",
    );
    let scene = format!("{}, bodies: [{FLOOR}, {rolling}], {MAP}", stuff(0.5));
    let [wear] = run(&scene, 1.0, ["map.wear_volume"]);
    assert!(wear.last() < 1e-6 * WEAR * 2.0 * G * 0.1);

    let belt = FLOOR.replace("Plane,", "Plane, surface_velocity: (1.5, 0, 0),");
    let held = block("block", [0.0, 0.0, 0.05], 2.0, [0.1; 3], "");
    let guide = joint("guide", "Prismatic", "world", "block", "collide: true");
    let scene = format!(
        "{}, bodies: [{belt}, {held}], joints: [{guide}], {MAP}",
        stuff(0.5)
    );
    let [wear] = run(&scene, 1.0, ["map.wear_volume"]);
    assert_close(wear.last(), WEAR * 2.0 * G * 1.5, 1e-3);
}

#[test]
fn a_dropped_ball_brings_its_energy_to_the_face_under_it() {
    let dropped = ball("ball", [0.3, -0.2, 1.05], 2.0, 0.05, "");
    // Two soft materials are springs in series, and the ball falls on until k δ² / 2 = m g (h + δ).
    let sag = 2.0 * G / 5e4;
    for (law, step, fall) in [
        ("restitution: 0", 5e-3, 1.0),
        ("restitution: 0.7", 5e-3, 1.0),
        (
            "stiffness: 1e5",
            2e-4,
            1.0 + sag + (sag * sag + 2.0 * sag).sqrt(),
        ),
    ] {
        let mut simulation = start(&format!(
            r#"materials: [(name: "stuff", {law})], solver: (step: {step}), bodies: [{FLOOR}, {dropped}], {MAP}"#
        ));
        let [energy] = record(&mut simulation, 0.7, ["map.impact_energy"]);
        assert_close(energy.last(), 2.0 * G * fall, 1e-3);
        let map = &simulation.wall_maps()[0];
        let struck =
            (0..map.faces().len()).filter(|&face| map.value(face, Quantity::ImpactPower) > 0.0);
        let places: Vec<_> = struck.map(|face| map.center(face)).collect();
        assert_eq!(places.len(), 1, "{law}");
        assert!((places[0] - Vector3::new(0.3, -0.2, 0.0)).norm() < 0.07);
    }
}

#[test]
fn a_map_records_between_its_times_while_all_sleeps_and_not_while_the_scene_settles() {
    let resting = block("block", [0.0, 0.0, 0.3], 2.0, [0.1; 3], "");
    for (times, duration) in [("", 2.0), ("from: 1, to: 1.5", 0.5)] {
        let scene = format!(
            r#"{}, solver: (settle: 2), bodies: [{FLOOR}, {resting}], wall_maps: [(name: "map", body: "floor", {times})]"#,
            stuff(0.5)
        );
        let [time, force, impacts] =
            run(&scene, 2.0, ["map.duration", "map.fz", "map.impact_energy"]);
        assert_close(time.last(), duration, 1e-9);
        assert_close(force.last(), -2.0 * G, 1e-4);
        assert_eq!(impacts.last(), 0.0);
    }
}

#[test]
fn a_bent_beam_has_its_load_where_that_lies_on_it() {
    let mut simulation = start(&format!(
        r#"materials: [(name: "stuff", friction: 1, young_modulus: 2e9)], solver: (settle: 5),
        bodies: [(name: "floor", flexible: (), shapes: [(geometry: Box(size: (1, 0.1, 0.03)), material: "stuff")]), {}],
        joints: [{}], wall_maps: [(name: "map", body: "floor")]"#,
        block("block", [0.3, 0.0, 0.025], 2.0, [0.05, 0.05, 0.02], ""),
        joint("clamp", "Fixed", "world", "floor", "anchor: (-0.5, 0, 0)"),
    ));
    let [height] = record(&mut simulation, 0.1, ["block.z"]);
    assert!(height.last() < 0.015, "it sags by over 10 mm");
    let map = &simulation.wall_maps()[0];
    let moment: Vector3<f64> = sum_over_faces(map, |face| map.center(face) * -map.force(face).z);
    assert!(
        (moment / (2.0 * G) - Vector3::new(0.3, 0.0, 0.015)).norm() < 0.01,
        "{moment}"
    );
}

#[test]
fn a_load_beyond_a_planes_square_counts_in_the_totals_and_is_reported() {
    let far = block("block", [3.0, 0.0, 0.05], 2.0, [0.1; 3], "");
    let map = MAP.replace(")]", ", extent: 1)]");
    let mut simulation = start(&format!("{}, bodies: [{FLOOR}, {far}], {map}", stuff(0.5)));
    let [force, pressure] = record(&mut simulation, 0.1, ["map.fz", "map.max_pressure"]);
    assert_close(force.last(), -2.0 * G, 1e-6);
    assert_eq!(pressure.last(), 0.0);
    assert!(
        simulation.wall_maps()[0]
            .warning()
            .unwrap()
            .starts_with("100 %")
    );
}

#[test]
fn an_edit_keeps_the_sums_unless_it_changes_the_faces() {
    let resting = block("block", [0.0, 0.0, 0.05], 2.0, [0.1; 3], "");
    let scene = |more: &str| {
        let map = MAP.replace(")]", &format!(", extent: 1, {more})]"));
        model(&format!(
            "{}, bodies: [{FLOOR}, {resting}], {map}",
            stuff(0.5)
        ))
    };
    let mut simulation = Simulation::new(scene("")).unwrap();
    for (edit, duration) in [("hardness: 1e9", 0.1), ("face_size: 0.1", 0.0), ("", 0.0)] {
        record(&mut simulation, 0.1, []);
        simulation.apply(Command::Replace(scene(edit))).unwrap();
        assert_near(simulation.read("map.duration").unwrap(), duration, 1e-9);
    }
}

#[test]
fn a_map_that_makes_no_sense_is_refused_by_name() {
    for (maps, cause) in [
        (
            r#"(name: "map", body: "floor", face_size: 1e-7)"#,
            "more than 1000000 faces",
        ),
        (
            r#"(name: "map", body: "floor", from: 2, to: 1)"#,
            "not after",
        ),
        (
            r#"(name: "one", body: "floor"), (name: "map", body: "floor")"#,
            "has a map already",
        ),
        (r#"(name: "map", body: "bare")"#, "no shape"),
    ] {
        let text = format!(
            r#"Scene(version: 1, {}, bodies: [{FLOOR}, (name: "bare", fixed: true)], wall_maps: [{maps}])"#,
            stuff(0.5)
        );
        let problems = Simulation::from_document(&Document::from_text(&text)).unwrap_err();
        let said = problems[0].to_string();
        assert!(said.contains(cause) && said.contains("map"), "{said}");
    }
}

#[test]
fn a_silos_wall_follows_janssen() {
    let bin = Bin {
        diameter: 6.0,
        height: 32.0,
        wall_friction: 0.2,
        duration: 2.0,
    };
    let profile = bin.measure(3);
    assert_close(profile.carried, 1.0, 0.01);
    let ratio = profile.fitted_ratio();
    assert!((0.4..1.1).contains(&ratio), "{ratio}");
    assert_eq!(profile.bands.len(), 5);
    for band in &profile.bands[1..] {
        assert_close(band.pressure, profile.janssen(band.depth, ratio), 0.15);
        assert_close(band.shear / band.pressure, 0.2, 0.1);
    }
    // Deep down the pressure no longer depends on that ratio.
    let deep = profile.bands[2..].iter().map(|band| band.pressure);
    assert_close(
        deep.sum::<f64>() / 3.0,
        profile.janssen(f64::INFINITY, 1.0),
        0.12,
    );
}

#[test]
fn blending_keeps_the_load_and_takes_none_round_an_edge() {
    let plate = FLOOR.replace("Plane", "Box(size: (1, 1, 0.2))");
    let resting = ball("ball", [0.499, 0.1, 0.15], 2.0, 0.05, "");
    let mut simulation = start(&format!(
        "{}, bodies: [{plate}, {resting}], {MAP}",
        stuff(0.5)
    ));
    record(&mut simulation, 0.1, []);
    let map = &simulation.wall_maps()[0];
    let values = map.corner_values(Quantity::Pressure, true);
    let load = |face: usize| values[face].iter().sum::<f64>() / 3.0 * map.area(face);
    assert_close(sum_over_faces(map, load), 2.0 * G, 1e-6);
    let loaded: Vec<_> = (0..values.len()).filter(|&face| load(face) > 0.0).collect();
    assert!(loaded.len() > 3 && loaded.iter().all(|&face| map.normal(face).z > 0.99));
}
