//! The test bench and the swept path, against hand calculations.

use std::f64::consts::TAU;
use std::sync::atomic::AtomicBool;

use trunnion_scene::{Document, Override};
use trunnion_sim::bench::{Bench, Grade, Outcome, Results, Test, Truck};
use trunnion_sim::{Simulation, SweptPath};
use trunnion_tests::*;

const STACKER: &str = include_str!("../../scenes/stacker.ron");
/// The stacker's mass, and its moments about the front tyres: behind them, and above the floor.
const MASS: f64 = 2006.0;
const BEHIND: f64 = 2000.0 * 0.8 + 2.0 * 1.4 - 0.3 - 0.64;
const ABOVE: f64 = 2000.0 * 0.5 + 4.0 * 0.2;

fn results(scene: Document, tests: &[Test]) -> Results {
    let bench = Bench::new(scene).unwrap();
    bench.run(tests, &AtomicBool::new(false), |_| {}).unwrap()
}

fn outcome(scene: &str, test: Test) -> Outcome {
    let outcome = results(Document::from_text(scene), &[test]).outcomes()[0].clone();
    println!(
        "{} {:#?} {:?}",
        outcome.summary, outcome.figures, outcome.warnings
    );
    outcome
}

fn with_sprung_mast() -> String {
    STACKER.replace("Fixed", "Revolute, spring: (stiffness: 1e6, damping: 4000)")
}

fn figure(outcome: &Outcome, name: &str) -> f64 {
    outcome.figure(name).expect(name)
}

#[test]
fn truck_is_found_by_its_joints_and_keys_whichever_way_it_faces() {
    let truck = Truck::find(Document::from_text(STACKER).model()).unwrap();
    let facts = truck.facts().iter().map(|fact| fact.join(": "));
    let facts = Vec::from_iter(facts).join("\n");
    for right in [
        "Frame: chassis",
        "3, on a wheelbase of 1400 mm",
        "tines, its face 300 mm ahead of the front axle",
        "Input to drive: go",
        "Input to lift: up",
        "Input to tilt: none",
    ] {
        assert!(facts.contains(right), "{right} is not in\n{facts}");
    }
}

#[test]
fn tilt_table_tips_a_truck_where_gravity_leaves_its_wheels() {
    let found = outcome(STACKER, Test::TiltTable);
    for (name, height) in [("Stacking", 2.6), ("Travelling", 0.3)] {
        let right = (BEHIND - 800.0 * 0.8) / (ABOVE + height + 800.0 * (height + 0.5));
        assert_close(
            figure(&found, &format!("{name}, forward: slope")),
            100.0 * right,
            3e-3,
        );
    }
    // From the centre of mass to the line through a front wheel and the rear one.
    let inside = (1.4 - BEHIND / MASS) * 0.5 / 0.5_f64.hypot(1.4);
    let right = 100.0 * inside / ((ABOVE + 0.3) / MASS);
    assert_close(figure(&found, "Unladen, sideways: slope"), right, 3e-3);
    assert_close(
        figure(&found, "Unladen, sideways: required"),
        15.0 + 1.4 * 10.8,
        3e-3,
    );
    assert_eq!((found.grade, &found.warnings[..]), (Grade::Passed, &[][..]));
}

#[test]
fn load_chart_follows_the_lever_rule_and_falls_as_the_mast_gives() {
    let rigid = outcome(STACKER, Test::LoadChart);
    let lever = |height: f64, center: f64| {
        (BEHIND - 0.04 * (ABOVE + height)) / (0.3 + center + 0.04 * (height + center))
    };
    assert_close(
        figure(&rigid, "Forks at 0.3 m, centre 400 mm"),
        lever(0.3, 0.4),
        2e-3,
    );
    assert_close(
        figure(&rigid, "Forks at 2.6 m, centre 1000 mm"),
        lever(2.6, 1.0),
        2e-3,
    );

    let soft = outcome(&with_sprung_mast(), Test::LoadChart);
    // The mast leans until its spring bears the load's moment about its foot.
    let (mut load, mut lean) = (0.0, 0.0);
    for _ in 0..50 {
        let (ahead, above) = (0.5 + 3.1 * lean, 3.1 - 0.5 * lean);
        lean = load * G * (ahead + 0.04 * above) / 1e6;
        load = (BEHIND - 0.04 * ABOVE) / (0.3 + ahead + 0.04 * above);
    }
    assert_close(figure(&soft, "Forks at 2.6 m, centre 500 mm"), load, 3e-3);
}

#[test]
fn braking_distance_is_that_of_the_brakes_force() {
    let found = outcome(STACKER, Test::Braking);
    for (name, mass) in [("Laden", MASS + 800.0), ("Unladen", MASS)] {
        let right = 3.0 * 3.0 / (2.0 * 4000.0 / mass);
        assert_close(figure(&found, &format!("{name}: distance")), right, 0.01);
    }
    assert_eq!(found.grade, Grade::Passed);
}

#[test]
fn brakes_that_pitch_a_truck_onto_its_forks_fail() {
    let found = outcome(&STACKER.replace("400 N*m", "4000 N*m"), Test::Braking);
    assert!(found.grade == Grade::Failed && found.summary.contains("strikes the floor"));
}

#[test]
fn j_turn_overturns_a_fast_truck_and_not_a_slow_one() {
    let slow = STACKER.replace("3 m/s", "1.5 m/s");
    assert_eq!(outcome(&slow, Test::JTurn).grade, Grade::Passed);
    let fast = STACKER
        .replace("3 m/s", "8 m/s")
        .replace("-0.8, 0.5", "-0.8, 0.9");
    assert_eq!(outcome(&fast, Test::JTurn).grade, Grade::Failed);
}

#[test]
fn aisle_holds_the_swing_of_the_tail_and_the_reach_of_the_load() {
    // At 45° of lock the truck turns about a point 1.4 m beside the middle of its front axle. The
    // outer corner of its tail swings furthest, and the face of its load ends 1.3 m beyond that point.
    let right = (1.4_f64 + 0.5).hypot(1.6) + 1.3;
    assert_close(
        figure(&outcome(STACKER, Test::Aisle), "Swept width"),
        1e3 * right,
        5e-3,
    );
}

#[test]
fn mast_sways_as_an_inverted_pendulum_on_its_spring() {
    let found = outcome(&with_sprung_mast(), Test::MastSway);
    let inertia = 800.0 * (3.1 * 3.1 + 0.5 * 0.5 + 2.0 / 12.0);
    let stiffness = 1e6 - 800.0 * G * 3.1;
    let omega = f64::sqrt(stiffness / inertia);
    assert_close(figure(&found, "Lengthwise: frequency"), omega / TAU, 0.01);
    let damping = 4000.0 / (2.0 * inertia * omega);
    assert_close(figure(&found, "Lengthwise: damping"), 100.0 * damping, 0.05);
    let amplitude = 2.6 * 800.0 * 0.3 * 3.1 / stiffness;
    assert_close(
        figure(&found, "Lengthwise: amplitude"),
        1e3 * amplitude,
        0.02,
    );
    assert!(found.summary.ends_with("Sideways nothing gives."));
}

#[test]
fn sprung_seat_shakes_less_over_lower_thresholds_in_proportion() {
    let rms = |height: &str| {
        let seat =
            r#"(name: "seat", position: (0, -0.6, 1), mass: 80, inertia: (xx: 4, yy: 4, zz: 4)),"#;
        let guide = r#"(name: "guide", kind: Prismatic, base: "chassis", body: "seat", spring: (stiffness: 8000, damping: 500)),"#;
        let scene = STACKER
            .replace("bodies: [", &format!("bodies: [{seat}"))
            .replace("joints: [", &format!("joints: [{guide}"))
            .replace("friction: 1", "friction: 1, stiffness: 1e6, damping: 8000")
            .replace(
                "bench: (",
                &format!("bench: (threshold_height: \"{height}\", "),
            );
        let found = outcome(&scene, Test::Threshold);
        assert_close(figure(&found, "Mean speed"), 10.0, 0.02);
        figure(&found, "Vertical, Wk, RMS")
    };
    // A wheel also meets a higher strip sooner, so the ratio is a little above that of the heights.
    assert_near(rms("4 mm") / rms("2 mm"), 2.2, 0.25);
}

#[test]
fn energy_cycle_costs_two_lifts_and_two_starts() {
    let found = outcome(STACKER, Test::EnergyCycle);
    let speed = figure(&found, "Greatest speed") / 3.6;
    let right = 2.0 * 801.0 * G * 2.0 + (MASS + 800.0) * speed * speed;
    assert_close(
        figure(&found, "Work of the drives in a cycle"),
        right / 1e3,
        0.02,
    );
    assert_close(figure(&found, "Pace"), 60.0, 0.02);
    assert_close(figure(&found, "Consumption"), right * 60.0 / 3.6e6, 0.03);
    assert_near(figure(&found, "Error of the energy ledger"), 0.0, 1.0);
}

#[test]
fn test_that_lacks_its_control_says_which_and_the_page_keeps_text_as_text() {
    let scene = STACKER
        .replace(r#", keys: [(increase: "A", decrease: "D")]"#, "")
        .replace("version: 1,", r#"version: 1, title: "<b>","#);
    let found = results(Document::from_text(&scene), &[Test::JTurn, Test::Braking]);
    assert_eq!(found.outcomes()[0].grade, Grade::NotRun);
    let mut page = Vec::new();
    found.write_report(&mut page, &[]).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert!(page.contains("bench's `steer`") && page.contains("<svg") && !page.contains("<b>"));
}

#[test]
fn scene_without_a_truck_is_refused() {
    let refused = Bench::new(Document::open("builtin:skidding_ball.ron").unwrap());
    assert!(refused.unwrap_err().to_string().contains("no truck"));
}

#[test]
fn tilt_table_on_soft_tyres_stops_as_the_uphill_wheel_lifts() {
    let soft = r#"friction: 1, stiffness: "1500 N/mm", damping: "4000 N*s/m","#;
    let table = Document::open("builtin:tilt_table.ron").unwrap();
    let mut table = table.with_text(&table.text().replace("friction: 1,", soft));
    table.set_overrides(&[
        Override::new("sideways", "1"),
        Override::new("solver.settle", "4"),
    ]);
    let mut simulation = Simulation::from_document(&table).unwrap();
    let uphill = "min(rig.truck.left.wheel.wheel_load, rig.truck.right.wheel.wheel_load)";
    let [slope, load] = record(&mut simulation, 14.0, ["tipping_slope", uphill]);
    let lifted = load.since(1.0).when(|load| load < 100.0);
    assert_near(
        slope.last().to_degrees(),
        slope.at(lifted).to_degrees(),
        0.15,
    );
    assert_near(slope.last().to_degrees(), 11.1, 0.2);
}

#[test]
fn swept_path_counts_a_loose_load_but_no_crate_on_the_floor() {
    let more = r#"bodies: [
        (name: "plank", position: (0, 0.9, 0.11), mass: 20, shapes: [(geometry: Box(size: (3, 0.4, 0.02)))]),
        (name: "crate", position: (9, 0, 0.5), shapes: [(geometry: Box(size: (1, 1, 1)))]),"#;
    let scene = Document::from_text(&STACKER.replace("bodies: [", more));
    let mut simulation = Simulation::from_document(&scene).unwrap();
    let mut path = SweptPath::new(simulation.model()).unwrap();
    path.record(&simulation);
    assert_close(path.aisle_width(), 1.4, 5e-3);
    record(&mut simulation, 0.1, []);
    path.record(&simulation);
    assert_close(path.aisle_width(), 3.0, 1e-3);
}
