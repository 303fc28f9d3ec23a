//! Flexible bodies, against the closed forms of beam theory.

use std::f64::consts::PI;

use nalgebra::Point3;
use trunnion_scene::Document;
use trunnion_sim::{Command, Monitor, Simulation};
use trunnion_tests::*;

pub const YOUNG: f64 = 210e9;
pub const DENSITY: f64 = 7850.0;
const SHEAR: f64 = YOUNG / 2.6;
pub const STEEL: &str =
    r#"materials: [(name: "stuff", density: 7850, young_modulus: "210 GPa", friction: 0.4)]"#;
pub const WEIGHTLESS: &str = "gravity: (0, 0, 0)";
/// Enough to be still a second after a load has been eased on.
const DAMPED: &str = "damping_ratio: 1";

/// A steel beam named `beam`, with these fields of `flexible` and further fields of the body.
pub fn beam(geometry: &str, flexible: &str, more: &str) -> String {
    format!(
        r#"(name: "beam", flexible: ({flexible}), shapes: [(geometry: {geometry}, material: "stuff")], {more})"#
    )
}

/// A joint named `root` that clamps it at this point.
pub fn clamp(anchor: [f64; 3]) -> String {
    joint(
        "root",
        "Fixed",
        "world",
        "beam",
        &format!("anchor: {}", tuple(anchor)),
    )
}

/// A weightless beam 2 m long along Z, clamped at its foot, with a point `tip` and a load eased on there.
fn post(geometry: &str, force: [f64; 3], torque: [f64; 3]) -> String {
    let eased = |load: [f64; 3]| {
        load.map(|part| format!(r#""{part} * smoothstep(0, 1, t)""#))
            .join(", ")
    };
    format!(
        r#"{STEEL}, {WEIGHTLESS}, bodies: [{}], joints: [{}],
        points: [(name: "tip", body: "beam", position: (0, 0, 1))],
        forces: [(name: "load", body: "beam", point: (0, 0, 1), force: ({}), torque: ({}))]"#,
        beam(geometry, DAMPED, ""),
        clamp([0.0, 0.0, -1.0]),
        eased(force),
        eased(torque),
    )
}

const BAR: &str = "Box(size: (0.02, 0.05, 2))";
const BAR_BENDING: f64 = YOUNG * 0.05 * 0.02 * 0.02 * 0.02 / 12.0;

#[test]
fn a_tip_load_bends_a_bar_by_p_l_cubed_over_3_e_i_and_the_ledger_holds_its_work() {
    let probes = [
        "tip.x",
        "beam.max_stress",
        "energy.potential",
        "energy.error",
    ];
    let [x, stress, stored, error] =
        run_strictly(&post(BAR, [10.0, 0.0, 0.0], [0.0; 3]), 2.0, probes);
    assert_close(x.last(), 10.0 * 8.0 / (3.0 * BAR_BENDING), 1e-3);
    assert_close(stress.last(), 20.0 / (0.05 * 0.02 * 0.02 / 6.0), 1e-3);
    assert_close(stored.last(), 10.0 * x.last() / 2.0, 1e-3);
    error.stays_at(0.0, 1e-3 * stored.last());
}

#[test]
fn an_end_moment_rolls_a_bar_into_half_a_circle() {
    let moment = PI * BAR_BENDING / 2.0;
    let [x, z] = run(
        &post(BAR, [0.0; 3], [0.0, moment, 0.0]),
        2.5,
        ["tip.x", "tip.z"],
    );
    assert_close(x.last(), 4.0 / PI, 1e-3);
    assert_near(z.last(), -1.0, 2e-3);
}

#[test]
fn a_column_stays_straight_below_eulers_load_and_buckles_above_it() {
    let critical = PI * PI * BAR_BENDING / 16.0;
    let sway = |share: f64| {
        let [x] = run(
            &post(BAR, [0.01, 0.0, -share * critical], [0.0; 3]),
            14.0,
            ["tip.x"],
        );
        x.last()
    };
    assert!(sway(0.98) < 1e-3);
    // The elastica whose tip has turned by 60°, from Timoshenko and Gere.
    assert_close(sway(1.1517), 2.0 * 0.5932, 5e-3);
}

#[test]
fn each_kind_of_section_twists_and_stretches_by_its_own_constants() {
    let triangle =
        "Extrusion(outline: [(0.04, 0), (-0.02, 0.034641016), (-0.02, -0.034641016)], depth: 2)";
    let side = 0.04 * 3.0_f64.sqrt();
    let tube = "Revolution(profile: [(0.02, -1), (0.025, -1), (0.025, 1), (0.02, 1)])";
    let ring = |inner: f64, outer: f64| {
        let polar = PI / 2.0 * (outer.powi(4) - inner.powi(4));
        [PI * (outer * outer - inner * inner), polar, polar / outer]
    };
    let sections = [
        ("Cylinder(radius: 0.02, length: 2)", ring(0.0, 0.02)),
        (tube, ring(0.02, 0.025)),
        // Saint-Venant's results for sides of 2 to 1, and for the equilateral triangle.
        (
            "Box(size: (0.02, 0.04, 2))",
            [8e-4, 0.22868 * 0.04 * 8e-6, 0.24588 * 0.04 * 4e-4],
        ),
        (
            triangle,
            [
                side * 0.03,
                3.0_f64.sqrt() * side.powi(4) / 80.0,
                side.powi(3) / 20.0,
            ],
        ),
    ];
    for (geometry, [area, torsion, modulus]) in sections {
        let probes = ["beam.yaw", "tip.z", "beam.max_stress"];
        let [twist, z, stress] = run(
            &post(geometry, [0.0, 0.0, 100.0], [0.0, 0.0, 50.0]),
            1.5,
            probes,
        );
        assert_close(twist.last(), 50.0 / (SHEAR * torsion), 2e-3);
        assert_close(z.last() - 1.0, 200.0 / (YOUNG * area), 1e-3);
        assert_close(stress.last(), 3.0_f64.sqrt() * 50.0 / modulus, 2e-2);
    }
}

#[test]
fn a_channel_twists_unless_it_is_loaded_through_its_shear_centre() {
    // Thin-wall theory puts that 3 b² / (h + 6 b) behind the web, for flanges b and a web h.
    let (flange, web, half) = (0.05, 0.1, 0.001);
    let twist = |web_at: f64| {
        let upper = [
            (flange, web / 2.0 - half),
            (flange, web / 2.0 + half),
            (-half, web / 2.0 + half),
        ];
        let lower = upper.iter().rev().map(|&(x, y)| (x, -y));
        let inside = [(half, half - web / 2.0), (half, web / 2.0 - half)];
        let corners = upper.iter().copied().chain(lower).chain(inside);
        let outline: Vec<_> = corners.map(|(x, y)| (x + web_at, y)).collect();
        let geometry = format!("Extrusion(outline: {outline:?}, depth: 2)");
        let [twist] = run(
            &post(&geometry, [0.0, 5.0, 0.0], [0.0; 3]),
            2.0,
            ["beam.yaw"],
        );
        twist.last()
    };
    let lever = 3.0 * flange * flange / (web + 6.0 * flange);
    let torsion = (web + 2.0 * flange) * (2.0 * half).powi(3) / 3.0;
    assert_close(twist(0.0), 5.0 * lever / (SHEAR * torsion), 2e-2);
    assert!(twist(lever).abs() < 0.01 * twist(0.0));
}

const FORK: &str = "Box(size: (2, 0.12, 0.045))";
const FORK_BENDING: f64 = YOUNG * 0.12 * 0.045 * 0.045 * 0.045 / 12.0;
const FORK_WEIGHT: f64 = DENSITY * 0.12 * 0.045 * G;

#[test]
fn a_beam_on_two_pins_sags_under_its_weight_wherever_they_are() {
    for overhang in [0.0, 0.31] {
        let half = 1.0 - overhang;
        let roller = format!("anchor: ({half}, 0, 0), axis: (1, 0, 0)");
        let scene = format!(
            "{STEEL}, bodies: [{}], joints: [{}, {}]",
            beam(FORK, DAMPED, ""),
            pin("left", "world", "beam", -half, ""),
            joint("right", "PointOnLine", "world", "beam", &roller),
        );
        let [z, support, mass] = run_strictly(&scene, 1.0, ["beam.z", "left.fz", "beam.mass"]);
        let span = 4.0 * half * half;
        let sag =
            FORK_WEIGHT * span * (5.0 * span - 24.0 * overhang * overhang) / (384.0 * FORK_BENDING);
        assert_close(-z.last(), sag, 1e-2);
        assert_close(support.last(), FORK_WEIGHT, 1e-4);
        assert_close(mass.last() * G, 2.0 * FORK_WEIGHT, 1e-12);
    }
}

#[test]
fn a_box_slides_out_along_a_drooping_fork_and_back_without_catching() {
    let scene = format!(
        r#"{STEEL}, bodies: [{}, {}], joints: [{}],
        forces: [(name: "push", body: "box", point: (0, 0, -0.05),
            force: ("max(min(2e4 * (if(t < 3, 0.5, -0.5) - box.vx), 1500), -1500)", 0, 0))]"#,
        beam(FORK, "damping_ratio: 0.05, frequency: 5", ""),
        block("box", [-0.8, 0.0, 0.0725], 200.0, [0.3, 0.1, 0.1], ""),
        clamp([-1.0, 0.0, 0.0]),
    );
    let [speed, on_fork] = run_strictly(&scene, 5.5, ["box.vx", "contact_fz(beam, box)"]);
    let steady = 0.5 - 0.4 * 200.0 * G / 2e4;
    speed.between(0.5, 2.9).stays_at(steady, 0.02);
    speed.since(3.5).stays_at(-steady, 0.02);
    let load = on_fork.between(0.5, 2.9);
    assert_close(
        load.values().sum::<f64>() / load.samples.len() as f64,
        -200.0 * G,
        1e-2,
    );
}

#[test]
fn the_stress_at_the_heel_counts_a_load_on_any_slice() {
    for (segments, at) in [(1, -0.4), (2, 0.1), (8, 0.3)] {
        let scene = format!(
            "{STEEL}, bodies: [{}, {}], joints: [{}]",
            beam(FORK, &format!("{DAMPED}, segments: {segments}"), ""),
            block("box", [at, 0.0, 0.0725], 200.0, [0.6, 0.1, 0.1], ""),
            clamp([-1.0, 0.0, 0.0]),
        );
        let [stress] = run(&scene, 1.0, ["beam.max_stress"]);
        let moment = 200.0 * G * (1.0 + at) + 2.0 * FORK_WEIGHT;
        // The beam's own weight within half a segment of the clamp is left out.
        let left_out = FORK_WEIGHT / (3.0 * f64::from(segments * segments));
        assert_close(
            stress.last(),
            (moment - left_out) / (0.12 * 0.045 * 0.045 / 6.0),
            5e-3,
        );
    }
}

/// A weightless mast 5 m long along X, with a carriage that has an overhung moment and runs from 1 m to 4 m.
fn mast_with_carriage() -> String {
    let drive = r#"axis: (1, 0, 0), drive: Position(target: "3 * smoothstep(1.5, 5.5, t)")"#;
    format!(
        r#"{STEEL}, {WEIGHTLESS}, bodies: [{}, {}], joints: [{}, {}],
        forces: [(name: "load", body: "carriage", torque: (0, "-5000 * smoothstep(0, 1, t)", 0))]"#,
        beam(
            "Box(size: (5, 0.13, 0.12))",
            "damping_ratio: 0.1",
            "position: (2.5, 0, 0)"
        ),
        shapeless_body("carriage", [1.0, 0.0, 0.0], 100.0, [5.0; 3], ""),
        clamp([-2.5, 0.0, 0.0]),
        joint("lift", "Prismatic", "beam", "carriage", drive),
    )
}

#[test]
fn a_carriage_follows_the_bent_mast_between_its_nodes_too() {
    let bending = YOUNG * 0.13 * 0.12_f64.powi(3) / 12.0;
    let probes = [
        "carriage.x",
        "carriage.z",
        "carriage.pitch",
        "beam.max_stress",
        "energy.error",
        "lift.effort",
    ];
    let [x, z, pitch, stress, error, effort] = run_strictly(&mast_with_carriage(), 6.5, probes);
    z.since(1.5)
        .follows(|t| 5000.0 * x.at(t).powi(2) / (2.0 * bending), 1e-4);
    pitch
        .since(1.5)
        .follows(|t| -5000.0 * x.at(t) / bending, 2e-5);
    let right = 5000.0 / (0.13 * 0.12 * 0.12 / 6.0);
    stress.since(1.5).stays_at(right, 0.03 * right);
    // The moment draws the carriage toward the soft end, by the energy in a metre of bent mast.
    assert_close(effort.last(), -5000.0 * 5000.0 / (2.0 * bending), 2e-2);
    error.stays_at(0.0, 0.05);
}

#[test]
fn a_free_beam_that_spins_and_rings_keeps_its_energy_and_its_course() {
    let motion = "velocity: (1, 0, 0), angular_velocity: (3, 4, 10)";
    let scene = format!("{STEEL}, {WEIGHTLESS}, bodies: [{}]", beam(BAR, "", motion));
    let [energy, speed] = run_strictly(&scene, 2.0, ["energy.total", "beam.vx"]);
    let mass = DENSITY * 0.002;
    let spin = 9.0 * (4.0 + 0.0025) + 16.0 * (4.0 + 0.0004) + 100.0 * 0.0029;
    assert_close(energy.first(), mass / 2.0 + mass * spin / 24.0, 1e-3);
    energy.stays_at(energy.first(), 1e-3 * energy.first());
    speed.stays_at(1.0, 1e-6);
}

#[test]
fn an_undamped_rod_that_falls_on_its_end_gains_no_energy() {
    let place = "position: (0, 0, 0.5), rotation: (0.3, 1.3, 0)";
    let rod = beam("Cylinder(radius: 0.02, length: 2)", "", place);
    let [energy] = run(
        &format!("{STEEL}, bodies: [{FLOOR}, {rod}]"),
        0.6,
        ["energy.total"],
    );
    assert_close(energy.max(), energy.first(), 1e-3);
}

#[test]
fn an_edit_in_a_run_keeps_the_beam_bent_and_the_carriage_on_it() {
    let scene = mast_with_carriage();
    let mut simulation = start(&scene);
    let [before] = record(&mut simulation, 6.5, ["carriage.z"]);
    let finer = scene.replace("damping_ratio: 0.1", "damping_ratio: 0.1, segments: 11");
    simulation.apply(Command::Replace(model(&finer))).unwrap();
    let [after] = record(&mut simulation, 0.5, ["carriage.z"]);
    after.stays_at(before.last(), 0.02 * before.last());

    let rigid = scene.replace("flexible: (damping_ratio: 0.1),", "");
    simulation.apply(Command::Replace(model(&rigid))).unwrap();
    let [x, z] = record(&mut simulation, 0.1, ["carriage.x", "carriage.z"]);
    assert_near(x.last(), 4.0, 1e-6);
    assert_near(z.last(), 0.0, 1e-6);
}

#[test]
fn a_magnified_mast_takes_its_carriage_along() {
    let mut simulation = start(&mast_with_carriage());
    let [z] = record(&mut simulation, 6.5, ["carriage.z"]);
    let (mut snapshot, mut bending) = (
        Monitor::default().snapshot(&simulation),
        simulation.bending(),
    );
    bending.magnify(&mut snapshot, 10.0);
    assert_close(
        snapshot.bodies[1].world_from_body.translation.z,
        10.0 * z.last(),
        1e-2,
    );
    let (mast, foot) = (
        bending.beams.values().next().unwrap(),
        Point3::new(-2.5, 0.0, 0.0),
    );
    assert_near((mast.pose_at(&foot) * foot).coords.norm(), 0.0, 1e-6);
    assert_close(
        mast.stress_at(&Point3::new(-1.0, 0.0, 0.06)),
        mast.max_stress,
        1e-2,
    );
    assert!(mast.stress_at(&Point3::new(2.4, 0.0, 0.0)) < 1e-2 * mast.max_stress);
}

#[test]
fn check_counts_a_beam_as_one_body_that_any_number_of_clamps_may_hold() {
    let second = joint("other", "Fixed", "world", "beam", "anchor: (1, 0, 0)");
    let held = format!(
        "{STEEL}, bodies: [{}], joints: [{}, {second}]",
        beam(FORK, "", ""),
        clamp([-1.0, 0.0, 0.0])
    );
    let free = format!("{STEEL}, bodies: [{}]", beam(FORK, "", ""));
    for (scene, freedoms) in [(held, 0), (free, 6), (mast_with_carriage(), 1)] {
        let report = trunnion_sim::check(&model(&scene));
        assert_eq!(
            (report.freedoms, report.redundant),
            (Some(freedoms), Some(0))
        );
        assert_eq!(report.problems, []);
    }
}

#[test]
fn what_cannot_be_a_beam_is_refused_by_name() {
    let cone = "Revolution(profile: [(0, 0), (0.1, 0), (0, 1)])";
    let cases = [
        (STEEL, beam("Sphere(radius: 0.1)", "", ""), "Sphere"),
        (STEEL, beam(cone, "", ""), "no rectangle"),
        (STEEL, beam(BAR, "", "fixed: true"), "`fixed`"),
        (
            STEEL,
            beam(BAR, "", "center_of_mass: (0, 0, 0.1)"),
            "`center_of_mass`",
        ),
        (STEEL, beam(BAR, "damping_ratio: -0.1", ""), "damping_ratio"),
        (STEEL, beam(BAR, "segments: 1000", ""), "segments"),
        (
            r#"materials: [(name: "stuff")]"#,
            beam(BAR, "", ""),
            "`stuff` has no `young_modulus`",
        ),
    ];
    for (materials, body, cause) in cases {
        let document = Document::from_text(&format!(
            "Scene(version: 1, {materials},\nbodies: [{body}])"
        ));
        let message = Simulation::from_document(&document).unwrap_err()[0].to_string();
        assert!(
            message.contains(":2") && message.contains("beam") && message.contains(cause),
            "{message}"
        );
    }
}
