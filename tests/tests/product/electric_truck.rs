//! The truck in which everything gives, against statics and the energy that its work must take.

use std::f64::consts::FRAC_PI_4;

use trunnion_sim::{Monitor, Simulation, Verdict};
use trunnion_tests::*;

const LOAD: f64 = 1600.0;

fn settled(settings: &[&str]) -> Simulation {
    let mut truck = example("electric_truck.ron", settings);
    record(&mut truck, 0.05, []);
    truck
}

#[test]
fn at_rest_its_tyres_chains_oil_and_forks_carry_what_statics_gives() {
    let truck = settled(&[]);
    let read = |signal: &str| truck.read(signal).unwrap();
    assert_close(
        read("truck.front_load + truck.rear_load"),
        (3035.0 + LOAD) * G,
        1e-3,
    );
    assert_close(
        read("truck.rear_load"),
        (1655.0 - LOAD * 0.896 / 1.4) * G,
        0.05,
    );
    let hanging = (LOAD + 130.0) * G;
    assert_close(read("truck.chain_tension"), hanging, 1e-2);
    // The seals hold up to 3 % either way.
    let pistons = 2.0 * FRAC_PI_4 * 0.04 * 0.04;
    assert_close(
        read("truck.lift_pressure"),
        (2.0 * hanging + 130.0 * G) / pistons,
        0.03,
    );
    let moment = (LOAD / 2.0 * 0.5 + 35.0 * 0.575) * G;
    assert_close(
        read("truck.left_fork.max_stress"),
        moment / (0.1 * 0.04 * 0.04 / 6.0),
        0.03,
    );
}

#[test]
fn its_cylinders_and_chains_are_drawn_as_solids_of_their_length() {
    let snapshot = Monitor::default().snapshot(&example("electric_truck.ron", &[]));
    let solids = |name: &str| {
        let drawing = snapshot.drawings().find(|it| &*it.name == name);
        drawing.unwrap().solids
    };
    // Up from the mast, half round the sheave, and down to the carriage.
    let chain = (1.945 - 0.65 * 1.87) + 0.06 * std::f64::consts::PI + (2.245 - 0.49);
    assert_eq!(
        solids("truck.left_chain").len(),
        (chain / 0.025).ceil() as usize
    );
    let cylinder = solids("truck.left_lift");
    assert_near(cylinder[0].size.z + cylinder[2].size.z, 1.945, 1e-9);
}

#[test]
fn its_ledger_closes_over_a_cycle_which_takes_more_than_lifting_and_rolling_must() {
    let mut truck = example("electric_truck.ron", &["program=cycle"]);
    let probes = [
        "energy.error",
        "energy.batteries",
        "truck.battery.regenerated",
        "truck.pump.energy",
        "truck.motor.energy",
        "integral(truck.frame.speed)",
    ];
    let ([error, supplied, regenerated, pump, motor, way], alerts) =
        record_with_alerts(&mut truck, 48.0, probes);
    assert!(alerts.is_empty(), "{alerts:?}");
    assert!(
        truck
            .verdicts()
            .all(|(_, verdict)| verdict == Verdict::Passed)
    );
    error.stays_at(0.0, 0.01 * supplied.last());
    assert!(regenerated.last() > 0.0);
    // The pump's efficiency is 0.72, and its valves and seals take a further tenth.
    let lifting = 2.0 * 1.75 * (LOAD + 130.0 + 130.0 / 2.0) * G;
    assert_close(pump.last(), 1.1 * lifting / 0.72, 0.05);
    assert!(motor.last() > 0.02 * (3035.0 + LOAD) * G * way.last());
}
