//! Electric motors and batteries, against their equations.

use std::f64::consts::TAU;

use trunnion_scene::Document;
use trunnion_sim::{Command, Simulation};
use trunnion_tests::*;

/// A flywheel with a motor, and a battery named `cells` if `battery` gives its fields.
fn flywheel(inertia: f64, motor: &str, battery: &str) -> String {
    format!(
        r#"bodies: [{}], joints: [{}], motors: [(name: "motor", joint: "shaft", {motor})], {}"#,
        shapeless_body("wheel", [0.0; 3], 1.0, [inertia; 3], ""),
        joint("shaft", "Revolute", "world", "wheel", ""),
        cells(battery),
    )
}

fn cells(fields: &str) -> String {
    match fields {
        "" => String::new(),
        _ => format!(r#"batteries: [(name: "cells", voltage: "48 V", {fields})]"#),
    }
}

/// 100 kg on a drum of 0.1 m, behind a gear of 10: 9.81 N·m at the rotor.
fn hoist(motor: &str, battery: &str) -> String {
    format!(
        r#"bodies: [{}], joints: [{}], {},
        motors: [(name: "motor", joint: "rope", radius: 0.1, gear_ratio: 10, max_torque: 20, battery: "cells", {motor})]"#,
        shapeless_body("load", [0.0; 3], 100.0, [1.0; 3], ""),
        joint("rope", "Prismatic", "world", "load", ""),
        cells(battery),
    )
}

#[test]
fn straight_curve_gives_an_exponential_run_up_with_the_rotor_behind_its_gear() {
    let motor = "max_torque: 2, curve: [(speed: 0, torque: 2), (speed: 100, torque: 0)], gear_ratio: -10, rotor_inertia: 0.01";
    let probes = ["shaft.speed", "energy.kinetic", "energy.error"];
    let [speed, kinetic, error] = run_strictly(&flywheel(1.0, motor, ""), 3.0, probes);
    // The time constant is the whole inertia times the free speed over the stall torque: 0.02 × 100 / 2.
    speed.follows(|t| -10.0 * (1.0 - (-t).exp()), 1e-3);
    assert_close(kinetic.last(), speed.last().powi(2), 1e-9);
    error.stays_at(0.0, 1e-6);
}

#[test]
fn steep_curve_on_a_light_shaft_settles_within_the_default_step() {
    let motor = "max_torque: 50, curve: [(speed: 0, torque: 50), (speed: 3, torque: 0)]";
    let scene =
        flywheel(1e-4, motor, "").replace(r#"body: "wheel","#, r#"body: "wheel", brake: 10,"#);
    let [speed] = run_strictly(&scene, 0.5, ["shaft.speed"]);
    speed.since(0.02).stays_at(3.0 * (1.0 - 10.0 / 50.0), 1e-4);
}

#[test]
fn torque_is_constant_up_to_the_base_speed_and_then_the_power() {
    let motor = "max_torque: 10, max_power: 100, max_speed: 30, gear_ratio: 4";
    let [speed, torque] = run_strictly(
        &flywheel(16.0, motor, ""),
        6.0,
        ["motor.speed", "motor.torque"],
    );
    let right = |t: f64| match t < 1.0 {
        true => 10.0 * t,
        false => (100.0 + 200.0 * (t - 1.0)).sqrt().min(30.0),
    };
    speed.follows(right, 2e-3);
    assert_close(torque.at(0.5), 10.0, 1e-9);
    assert_near(torque.last(), 0.0, 1e-6);
}

#[test]
fn hoist_draws_its_work_over_the_efficiency_and_gets_some_back() {
    let motor = r#"speed: "100 * table(t, 0, 0, 1, 1, 4, 1, 6, -1, 9, -1, 10, 0)", efficiency: 0.8, rotor_inertia: 0.01"#;
    let scene = hoist(
        motor,
        r#"capacity: "2 Ah", state_of_charge: 0.5, resistance: "100 mohm""#,
    );
    let probes = [
        "motor.power",
        "cells.current",
        "cells.voltage",
        "energy.drives",
        "energy.error",
    ];
    let [power, current, voltage, drives, error] = run_strictly(&scene, 10.0, probes);
    for (time, drawn) in [(3.0, 100.0 * G / 0.8), (8.0, -100.0 * G * 0.8)] {
        let right = (48.0 - (48.0 * 48.0 - 0.4 * drawn).sqrt()) / 0.2;
        assert_close(power.at(time), drawn, 1e-6);
        assert_close(current.at(time), right, 1e-6);
        assert_close(voltage.at(time), 48.0 - 0.1 * right, 1e-6);
    }
    drives.stays_at(0.0, 1e-6);
    error.stays_at(0.0, 1e-3);
}

#[test]
fn efficiency_is_read_from_the_map_and_a_stalled_motor_keeps_its_loss() {
    let map = "efficiency_map: [
        (speed: 200, torque: 0, efficiency: 0.9), (speed: 50, torque: 0, efficiency: 0.5),
        (speed: 50, torque: 19.62, efficiency: 0.7)]";
    let power = |speed: f64| {
        let scene = hoist(
            &format!("speed: {speed}, copper_loss: 400, {map}"),
            "capacity: 1e6",
        );
        run_strictly(&scene, 1.0, ["motor.power"])[0].last() - 400.0 * (G / 20.0).powi(2)
    };
    assert_close(power(100.0), 100.0 * G / 0.7, 1e-6);
    assert_close(power(0.0), 50.0 * G * (1.0 / 0.6 - 1.0), 1e-6);
}

#[test]
fn battery_runs_down_with_falling_voltage_and_then_gives_nothing() {
    let battery = r#"empty_voltage: "40 V", capacity: "0.05 Ah", load: "20 W""#;
    let scene = flywheel(
        100.0,
        r#"max_torque: 500, max_power: "2 kW", efficiency: 1, battery: "cells""#,
        battery,
    );
    let probes = [
        "cells.state_of_charge",
        "cells.energy",
        "energy.batteries",
        "motor.torque",
    ];
    let [charge, energy, supplied, torque] = run_strictly(&scene, 6.0, probes);
    assert_eq!(
        (charge.first(), charge.last(), torque.last()),
        (1.0, 0.0, 0.0)
    );
    assert_close(energy.last(), 44.0 * 180.0, 2e-3);
    assert_close(supplied.last(), energy.last(), 1e-9);
}

#[test]
fn battery_limits_the_current_of_its_motor() {
    let scene = hoist(
        "speed: 300, efficiency: 0.8",
        r#"capacity: "50 Ah", max_current: "25 A", resistance: 0.1"#,
    );
    let [current, speed] = run_strictly(&scene, 2.0, ["cells.current", "rope.speed"]);
    assert!(current.max() < 25.1);
    assert_close(speed.last(), 0.8 * 25.0 * 45.5 / (100.0 * G), 1e-4);
}

#[test]
fn full_battery_and_motor_without_regeneration_take_nothing_back() {
    for (motor, battery) in [("", ""), ("regeneration: 0", "state_of_charge: 0.5")] {
        let scene = hoist(
            &format!("speed: -50, {motor}"),
            &format!("capacity: 1e5, {battery}"),
        );
        let [drawn, lost, total] = run_strictly(
            &scene,
            2.0,
            ["cells.energy", "energy.electrical", "energy.total"],
        );
        assert!(drawn.min() > -1e-6);
        assert_near(lost.last(), drawn.last() - total.last(), 1e-3);
    }
}

#[test]
fn blow_must_turn_the_rotor_too() {
    let scene = format!(
        r#"gravity: (0, 0, 0), {}, bodies: [{}, {}], joints: [{}],
        motors: [(name: "motor", joint: "rail", throttle: 0, max_torque: 1, radius: 0.1, rotor_inertia: 0.02)]"#,
        bouncy_stuff(0.0, 1.0),
        ball("ball", [-0.5, 0.0, 0.0], 3.0, 0.1, "velocity: (1, 0, 0)"),
        ball("slide", [0.0; 3], 1.0, 0.1, ""),
        joint("rail", "Prismatic", "world", "slide", "axis: (1, 0, 0)"),
    );
    // With its rotor the slide weighs as much as the ball, so they swap their speeds.
    let [ball, slide, error] = run_strictly(&scene, 1.0, ["ball.vx", "slide.vx", "energy.error"]);
    assert_near(ball.last(), 0.0, 1e-4);
    assert_near(slide.last(), 1.0, 1e-4);
    error.stays_at(0.0, 1e-4);
}

#[test]
fn settling_holds_the_load_and_costs_no_charge() {
    let scene = hoist(
        "speed: 50, copper_loss: 500",
        r#"capacity: "1 Ah", load: 100"#,
    );
    let mut simulation = start(&format!("solver: (settle: 1), {scene}"));
    simulation.settle().unwrap();
    assert_near(simulation.read("rope.position").unwrap(), 0.0, 1e-6);
    assert_eq!(simulation.read("cells.state_of_charge").unwrap(), 1.0);
    assert_eq!(simulation.read("motor.energy").unwrap(), 0.0);
}

#[test]
fn an_edit_keeps_the_charge_and_can_take_the_battery_away() {
    let scene = |speed: f64| hoist(&format!("speed: {speed}"), r#"capacity: "0.1 Ah""#);
    let mut simulation = start(&scene(100.0));
    let [before] = record(&mut simulation, 1.0, ["cells.charge"]);
    simulation
        .apply(Command::Replace(model(&scene(0.0))))
        .unwrap();
    assert_close(
        simulation.read("cells.charge").unwrap(),
        before.last(),
        1e-12,
    );
    let alone = hoist("speed: 50", "capacity: 1")
        .replace(r#"battery: "cells","#, "")
        .replace("cells", "other");
    simulation.apply(Command::Replace(model(&alone))).unwrap();
    let [speed] = record(&mut simulation, 0.5, ["rope.speed"]);
    assert_close(speed.last(), 0.5, 1e-6);
}

#[test]
fn electrical_units_leave_parameters_named_like_them_alone() {
    let model = model(r#"parameters: [(name: "A", value: "2 m^2"), (name: "V", value: "3 m^3")]"#);
    for (text, right) in [
        ("1 bar*A", 2e5),
        ("1000 kg/m^3*V", 3000.0),
        ("48 V * 500 Ah / 1 kWh", 24.0),
        ("6 V/A / 3 ohm", 2.0),
        ("60 rpm * 1 A", TAU),
    ] {
        assert_close(
            model.compile(text).unwrap().constant().unwrap(),
            right,
            1e-12,
        );
    }
}

#[test]
fn senseless_values_are_refused_by_name() {
    let sound = flywheel(1.0, "max_torque: 1", "capacity: 1");
    let second = r#"max_torque: 1), (name: "other", joint: "shaft", max_torque: 1"#;
    for (from, to, cause) in [
        ("max_torque: 1", "max_torque: -1", "max_torque"),
        (
            "max_torque: 1",
            "max_torque: 1, efficiency: 90",
            "efficiency",
        ),
        (
            "max_torque: 1",
            "max_torque: 1, radius: 1",
            "takes no `radius`",
        ),
        (
            "max_torque: 1",
            r#"max_torque: 1, battery: "motor""#,
            "there is no battery `motor`",
        ),
        (
            "max_torque: 1",
            "max_torque: 1, curve: [(speed: 1, torque: 1), (speed: 1, torque: 2)]",
            "two points at one speed",
        ),
        ("max_torque: 1", second, "has the motor `motor` already"),
        ("Revolute", "Prismatic", "needs a `radius`"),
        ("Revolute", "Spherical", "no single position"),
        (
            "Revolute",
            "Revolute, drive: Speed(target: 1)",
            "has a drive already",
        ),
        ("capacity: 1", r#"capacity: "2 kWh""#, "a charge"),
        (
            "capacity: 1",
            "capacity: 1, empty_voltage: 50",
            "`empty_voltage` is above",
        ),
    ] {
        let document =
            Document::from_text(&format!("Scene(version: 1, {})", sound.replace(from, to)));
        let message = Simulation::from_document(&document).unwrap_err()[0].to_string();
        assert!(message.contains(cause), "{message}");
    }
}
