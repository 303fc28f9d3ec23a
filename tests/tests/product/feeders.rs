//! The vibration drive, curved belts, and the examples of feeders and bulk material.

use std::f64::consts::{PI, TAU};

use trunnion_scene::{Document, EmitterId, Override};
use trunnion_sim::bulk::{ContactRegime, PartId, SnapshotOptions, Thresholds};
use trunnion_sim::{Command, Monitor, Simulation};
use trunnion_tests::*;

use crate::conveying::{FRICTION, stick_slip_speed};

/// A built-in example, with values as for `--set`.
fn example(name: &str, settings: &[&str]) -> Simulation {
    let overrides: Vec<Override> = settings.iter().map(|text| text.parse().unwrap()).collect();
    let document = Document::open_with(format!("builtin:{name}.ron").as_str(), &overrides);
    Simulation::from_document(&document.unwrap()).unwrap()
}

/// The linear feeder with one block, at `times` the amplitude at which that begins to slide.
fn linear_feeder(times: f64, degrees: f64, steps: u32) -> (Simulation, f64) {
    let throw = degrees.to_radians();
    let threshold = FRICTION * G / (throw.cos() + FRICTION * throw.sin()) / (TAU * 50.0).powi(2);
    let settings = [
        "count=1".to_owned(),
        format!("friction={FRICTION}"),
        format!("throw={throw}"),
        format!("amplitude={}", times * threshold),
        format!("solver.step={}", 0.02 / f64::from(steps)),
    ];
    let simulation = example("linear_feeder", &settings.each_ref().map(String::as_str));
    (simulation, times * threshold)
}

fn block_x(simulation: &Simulation) -> f64 {
    let parts = Monitor::default().snapshot(simulation).bulk.parts;
    parts[0].world_from_body.translation.x
}

#[test]
fn linear_feeder_matches_the_stick_slip_reference_over_amplitudes_and_angles() {
    for degrees in [15.0, 25.0, 35.0] {
        for times in [0.95, 1.2, 1.6, 2.2, 3.0, 4.0, 5.5] {
            let (mut simulation, amplitude) = linear_feeder(times, degrees, 500);
            record(&mut simulation, 0.3, []);
            let before = block_x(&simulation);
            record(&mut simulation, 0.04, []);
            let speed = (block_x(&simulation) - before) / 0.04;
            let right = stick_slip_speed(amplitude, 50.0, degrees.to_radians(), 17);
            println!("{degrees} deg, {times} times the threshold: {speed:.4e} for {right:.4e} m/s");
            assert_near(speed, right, 0.03 * right + 1e-7);
        }
    }
}

#[test]
fn followed_part_sticks_slips_and_hops_past_the_thresholds() {
    let throw = 20_f64.to_radians();
    let limits = Thresholds::new(FRICTION, 0.0, throw);
    let (back, hop) = (
        limits.backward.unwrap() / limits.forward,
        1.0 / limits.forward,
    );
    for (times, expected) in [
        (0.9, [false, false, false]),
        (0.97 * back, [true, false, false]),
        (0.9 * hop, [true, true, false]),
        (1.2 * hop, [true, true, true]),
    ] {
        let (mut simulation, _) = linear_feeder(times, 20.0, 200);
        let mut monitor = Monitor::default();
        let (emitter, number) = (EmitterId::new(0), 0);
        monitor.watch_bulk(SnapshotOptions {
            followed: Some(PartId { emitter, number }),
            strobe: Some(0.25),
            ..SnapshotOptions::default()
        });
        (0..3070).for_each(|_| monitor.step(&mut simulation).unwrap());
        let bulk = monitor.snapshot(&simulation).bulk;
        let moments = bulk.cycle.unwrap().moments;
        let slips = |way: f64| {
            moments
                .iter()
                .any(|at| at.grip == ContactRegime::Slip && at.slip * way > 1e-6)
        };
        let hops = moments.iter().any(|at| at.grip == ContactRegime::Hop);
        assert_eq!([slips(1.0), slips(-1.0), hops], expected, "{times}");

        let track = simulation.model().find_body("feeder.track").unwrap();
        let top = bulk.vibrations[0].amplitude * throw.sin();
        assert_close(
            bulk.strobed.unwrap()[track.index()].translation.z,
            top,
            1e-3,
        );
    }
}

#[test]
fn vibration_makes_no_jump_when_its_knobs_are_turned() {
    let mut simulation = example("parts/linear_track", &[]);
    record(&mut simulation, 1.013, []);
    for (input, value) in [("frequency", 71.0), ("amplitude", 0.4e-3)] {
        let input = input.to_owned();
        simulation
            .apply(Command::SetInput { input, value })
            .unwrap();
    }
    let [speed, stroke] = record(&mut simulation, 0.3, ["abs(drive.speed)", "drive.position"]);
    assert_close(speed.max(), 0.4e-3 * TAU * 71.0, 5e-3);
    assert_close(stroke.since(0.0).period(0.0), 1.0 / 71.0, 1e-2);
}

#[test]
fn bowl_has_its_amplitude_and_throw_at_the_start_of_its_track() {
    let mut simulation = example("parts/bowl", &[]);
    let [rise, way] = record(&mut simulation, 0.2, ["bowl.z", "bowl.yaw * base"]);
    let (sin, cos) = 20_f64.to_radians().sin_cos();
    assert_close(rise.max(), 0.25e-3 * sin, 1e-3);
    assert_close(way.max(), 0.25e-3 * cos, 1e-3);
}

#[test]
fn carton_goes_round_a_curved_belt_and_rests_on_a_stopped_one() {
    let scene = format!(
        r#"{}, bodies: [{}], components: [(name: "bend", file: "builtin:parts/curved_belt.ron",
        parameters: [(name: "angle", value: "180 deg"), (name: "speed", value: "if(t < 3 s, 0.5, 0)")])]"#,
        stuff(0.7),
        block("carton", [0.2, 0.025, 0.05], 1.0, [0.2, 0.2, 0.1], ""),
    );
    let radius = "hypot(carton.x, carton.y - 0.8)";
    let [radius, spin, z] = run(&scene, 3.5, [radius, "carton.wz", "carton.z"]);
    radius.between(0.5, 2.99).stays_at(radius.at(0.5), 1e-4);
    radius.since(3.1).stays_at(radius.last(), 1e-9);
    spin.between(0.5, 2.9).stays_at(0.5 / 0.8, 1e-3);
    z.stays_at(0.05, 1e-6);
    assert_near(spin.last(), 0.0, 1e-6);
}

#[test]
fn palletiser_stacks_its_cartons_in_layers() {
    let mut simulation = example("palletiser", &["count=6"]);
    let [count, height] = record(&mut simulation, 25.0, ["stack.count", "stack.z - pallet.z"]);
    assert_eq!(count.last(), 6.0);
    assert_near(height.last(), 0.05 + (4.0 * 0.1 + 2.0 * 0.3) / 6.0, 1e-3);
}

#[test]
fn bowl_delivers_only_blocks_that_lie_the_right_way() {
    let mut simulation = example("bowl_feeder", &["count=12", "solver.step=0.4ms"]);
    // Each block lies the right way with a chance of about a half, and goes round until it does.
    while simulation.read("delivered").unwrap() < 3.0 {
        assert!(simulation.time() < 90.0);
        record(&mut simulation, 1.0, []);
    }
    let [fraction, blown] = record(
        &mut simulation,
        0.0,
        ["right_share", "sensor.total - sensor.right.total"],
    );
    assert!(blown.last() > 0.0);
    assert_eq!(fraction.last(), 1.0);
}

#[test]
fn intruders_rise_in_the_shaker_with_overlaps_under_two_thousandths() {
    let mut simulation = example("shaker", &["count=250"]);
    let probes = ["intruder_height", "bed_height", "overlap"];
    let [height, bed, overlap] = record(&mut simulation, 10.0, probes);
    assert!(overlap.max() < 0.002, "{}", overlap.max());
    assert!(
        height.last() > 0.7 * bed.last(),
        "{} of {}",
        height.last(),
        bed.last()
    );
}

#[test]
fn silo_empties_at_beverloos_rate() {
    // The flow of one fill scatters by 5 %, so four are averaged.
    let ratios = [1100, 1101, 1102, 1103].map(|count| {
        let count = format!("count={count}");
        let mut simulation = example("silo", &[&count, "diameter=0.7", "opens=1.2"]);
        let [flow, law] = record(&mut simulation, 2.7, ["flow", "beverloo"]);
        flow.last() / law.last()
    });
    assert_close(ratios.iter().sum::<f64>() / 4.0, 1.0, 0.15);
}

#[test]
fn reactor_keeps_its_pebbles_and_its_graphite_column() {
    let mut simulation = example("pebble_bed", &["count=600"]);
    let all = "ring.count + middle.count + fuel_feed.waiting + graphite_feed.waiting";
    let [all, purity, round] = record(&mut simulation, 3.0, [all, "purity", "recirculated"]);
    assert_eq!(all.last(), 600.0);
    assert!(
        round.last() > 200.0 && purity.last() > 0.8,
        "{} {}",
        round.last(),
        purity.last()
    );
}

#[test]
fn load_on_the_box_is_the_weight_of_the_fill_and_then_of_the_slab_too() {
    let mut simulation = example("compaction", &["count=40"]);
    let [load] = record(&mut simulation, 12.0, ["load"]);
    assert_close(load.at(3.9), 40.0 * G, 0.02);
    let late: Vec<_> = load.since(9.0).values().collect();
    assert_close(
        late.iter().sum::<f64>() / late.len() as f64,
        4040.0 * G,
        0.02,
    );
}

#[test]
fn bulldozer_pushes_gravel_on_to_the_patch() {
    let mut simulation = example(
        "bulldozer",
        &["count=20", "drive=if(t > 1 s and t < 6 s, 1, 0)"],
    );
    let [moved] = record(&mut simulation, 6.5, ["patch.count"]);
    assert!(moved.last() >= 15.0, "{}", moved.last());
}

/// Balls of 60 mm fall from up to 8 m into a tube, in steps of 10 ms. Gives their deepest overlap and the force on the floor.
fn pour_into_tube(count: usize, radius: f64, duration: f64) -> [Curve; 2] {
    let mut simulation = start(&format!(
        r#"solver: (step: 0.01, sleep: false),
        materials: [(name: "graphite", density: 1800, friction: 0.3)],
        bodies: [
            (name: "floor", fixed: true, shapes: [(geometry: Plane, material: "graphite")]),
            (name: "tube", fixed: true, shapes: [(
                geometry: Revolution(profile: [({radius}, 0), (0.9, 0), (0.9, 8), ({radius}, 8)]), material: "graphite",
            )]),
            (name: "ball", position: (2, 0, 1), shapes: [(geometry: Sphere(radius: 0.03), material: "graphite")]),
        ],
        emitters: [(
            name: "fill", parts: [(part: "ball")], count: {count},
            region: Cylinder(radius: "{radius} - 0.03", length: 7.9), position: (0, 0, 4),
        )]"#,
    ));
    record(
        &mut simulation,
        duration,
        ["solver.max_penetration", "-floor.contact_fz"],
    )
}

/// Rigid balls at rest do not overlap, however many lie on them. By Janssen's law the floor bears
/// `D / (4 μ K H)` of their weight: a fifth at `K` = 0.4, and more if the wall's friction is not all in use.
#[test]
fn a_bed_of_sixty_layers_comes_to_rest_without_overlap_and_hangs_on_its_wall() {
    let [overlap, floor] = pour_into_tube(2500, 0.2, 4.0);
    assert!(overlap.last() < 0.0015 * 0.06, "{}", overlap.last());
    let weight = 2500.0 * 1800.0 * PI / 6.0 * 0.06_f64.powi(3) * G;
    let share = floor.since(2.5).max() / weight;
    assert!((0.08..0.4).contains(&share), "{share}");
}

/// The fill has landed at 1 s. The balls for which it had no room follow soon after.
#[test]
fn a_bed_that_was_compressed_as_it_landed_is_soon_rid_of_its_overlaps() {
    let [overlap, _] = pour_into_tube(6000, 0.31, 1.25);
    let overlap = overlap.since(1.1).min();
    assert!(overlap < 0.01 * 0.06, "{overlap}");
}
