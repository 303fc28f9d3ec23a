//! Oil, valves, seals and shared pumps, against the formulas of fluid power.

use std::f64::consts::{FRAC_PI_4, TAU};

use trunnion_scene::Document;
use trunnion_sim::{Command, Simulation};
use trunnion_tests::*;

const CAP: f64 = FRAC_PI_4 * 0.05 * 0.05;
const ANNULUS: f64 = CAP - FRAC_PI_4 * 0.03 * 0.03;
/// 12 L/min.
const FLOW: f64 = 2e-4;
const MODULUS: f64 = 1.4e9;
const OIL: &str = r#"bulk_modulus: "1.4 GPa", dead_volume: "0.5 L","#;
/// Takes the bounce out of a load on oil.
const DAMPER: &str = "spring: (damping: 2e4),";

fn mass(name: &str, mass: f64) -> String {
    shapeless_body(name, [0.0; 3], mass, [1.0; 3], "")
}

/// An upright cylinder, drawn at 0.6 m of its stroke of 2 m.
fn ram(name: &str, body: &str, drive: &str, more: &str) -> String {
    let more = format!(
        r#"start_position: 0.6, limits: (0, 2), {more}
        drive: Hydraulic(bore: 0.05, rod: 0.03, flow: "12 L/min", relief_pressure: "100 bar", {drive})"#
    );
    joint(name, "Prismatic", "world", body, &more)
}

fn jack(load: f64, drive: &str, more: &str) -> String {
    format!(
        "bodies: [{}], joints: [{}]",
        mass("load", load),
        ram("ram", "load", drive, more)
    )
}

#[test]
fn load_bounces_on_its_column_of_oil_and_keeps_its_energy() {
    let scene = jack(500.0, &format!("valve: 0, single_acting: true, {OIL}"), "");
    let [speed, pressure, error] =
        run_strictly(&scene, 3.0, ["ram.speed", "ram.pressure", "energy.error"]);
    let stiffness = MODULUS * CAP * CAP / (0.6 * CAP + 5e-4);
    assert_close(speed.period(0.0), TAU * (500.0 / stiffness).sqrt(), 3e-3);
    assert_close(pressure.since(2.5).max(), 2.0 * 500.0 * G / CAP, 1e-2);
    error.stays_at(0.0, 1e-2 * (500.0 * G).powi(2) / stiffness);
}

#[test]
fn oil_that_is_pumped_in_is_compressed_by_its_pressure() {
    let drive = format!(r#"valve: "if(t < 4 s, 1, 0)", single_acting: true, {OIL}"#);
    let [position, flow, error, supplied] = run_strictly(
        &jack(500.0, &drive, DAMPER),
        6.0,
        [
            "ram.position",
            "ram.flow",
            "energy.error",
            "energy.supplied",
        ],
    );
    let oil = 0.6 * CAP + 5e-4 + 3.9975 * FLOW;
    let volume = oil * (1.0 - 500.0 * G / CAP / MODULUS);
    assert_near(position.last(), (volume - 5e-4) / CAP, 5e-5);
    assert_close(flow.at(3.0), FLOW, 1e-9);
    error.stays_at(0.0, 1e-4 * supplied.last());
}

#[test]
fn relief_valve_limits_the_pressure_at_the_end_of_the_stroke() {
    for oil in ["", OIL] {
        let scene = jack(100.0, &format!("valve: -1, {oil}"), "");
        let [position, rod, cap, signed, loss] = run_strictly(
            &scene,
            6.0,
            [
                "ram.position",
                "ram.rod_pressure",
                "ram.cap_pressure",
                "ram.load_pressure",
                "ram.loss",
            ],
        );
        assert_near(position.last(), 0.0, 1e-4);
        rod.since(5.0).stays_at(100e5, 10.0);
        cap.since(5.0).stays_at(0.0, 10.0);
        assert_close(signed.last(), -100e5, 1e-6);
        assert_close(loss.last(), 100e5 * FLOW, 1e-4);
    }
}

#[test]
fn double_acting_cylinder_holds_back_a_load_that_runs_ahead_of_it() {
    for oil in ["", OIL] {
        let scene = jack(
            1000.0,
            &format!(r#"valve: "if(t < 2 s, 1, -0.5)", {oil}"#),
            DAMPER,
        );
        let [speed, cap, rod] = run_strictly(
            &scene,
            5.0,
            ["ram.speed", "ram.cap_pressure", "ram.rod_pressure"],
        );
        assert_close(speed.last(), -0.5 * FLOW / ANNULUS, 1e-2);
        assert_close(cap.last(), (1000.0 * G + 2e4 * speed.last()) / CAP, 1e-3);
        assert_near(rod.last(), 0.0, 1e3);
    }
}

#[test]
fn single_acting_cylinder_is_lowered_by_its_load_and_never_pulls() {
    for oil in ["", OIL] {
        let drive = format!(r#"valve: -1, single_acting: true, lowering_flow: "18 L/min", {oil}"#);
        let scene = format!(
            "{}, bodies: [{FLOOR}, {}], joints: [{}]",
            stuff(0.5),
            block("load", [0.0, 0.0, 0.5], 200.0, [0.2; 3], ""),
            ram("ram", "load", &drive, "spring: (damping: 5e3),"),
        );
        let [speed, effort, floor] =
            run_strictly(&scene, 4.0, ["ram.speed", "ram.effort", "load.contact_fz"]);
        assert_close(speed.at(2.0), -1.5 * FLOW / CAP, 2e-3);
        assert!(effort.min() >= 0.0);
        assert_close(floor.last(), 200.0 * G, 1e-4);
    }
}

#[test]
fn piston_that_is_lifted_off_its_oil_falls_back_to_where_it_was() {
    for oil in ["", OIL] {
        let scene = jack(
            10.0,
            &format!("valve: 0, single_acting: true, {oil}"),
            "spring: (damping: 200),",
        );
        let hand =
            r#"forces: [(name: "hand", body: "load", force: (0, 0, "if(t < 0.5 s, 200, 0)"))]"#;
        let [position, error] = run_strictly(
            &format!("{scene}, {hand}"),
            5.0,
            ["ram.position", "energy.error"],
        );
        assert!(position.max() > 0.8);
        assert_near(position.last(), 0.6, 1e-4);
        assert_near(error.last(), 0.0, 0.1);
    }
}

#[test]
fn light_load_sinks_with_the_root_of_its_pressure() {
    for (oil, load) in [("", 50.0), (OIL, 50.0), (OIL, 5.0), ("", 1000.0)] {
        let drive = format!(r#"valve: -1, single_acting: true, pressure_drop: "10 bar", {oil}"#);
        let [speed] = run_strictly(&jack(load, &drive, ""), 2.0, ["ram.speed"]);
        let share = (load * G / CAP / 10e5).sqrt().min(1.0);
        assert_close(speed.last(), -share * FLOW / CAP, 1e-3);
    }
}

#[test]
fn seals_raise_the_pressure_going_up_and_lower_it_going_down() {
    let drive = r#"valve: "if(t < 1 s, 1, -1)", single_acting: true, seal_friction: 300, friction_share: "4 %""#;
    let [pressure, friction] = run_strictly(
        &jack(1000.0, drive, ""),
        2.0,
        ["ram.pressure", "energy.friction"],
    );
    let [up, down] = [(1000.0 * G + 300.0) / 0.96, (1000.0 * G - 300.0) / 1.04];
    assert_close(pressure.at(0.9), up / CAP, 1e-5);
    assert_close(pressure.last(), down / CAP, 1e-5);
    assert_close(friction.last(), (up - down) * FLOW / CAP, 2e-2);
}

fn pair(pump: &str, valve: &str) -> String {
    let drive = |valve| {
        format!(r#"valve: {valve}, pump: "pump", pressure_drop: "5 bar", single_acting: true"#)
    };
    format!(
        r#"bodies: [{}, {}], joints: [{}, {}], pumps: [(name: "pump", relief_pressure: "150 bar", efficiency: 0.8, {pump})]"#,
        mass("heavy", 1500.0),
        mass("light", 300.0),
        ram("first", "heavy", &drive("1"), ""),
        ram("second", "light", &drive(valve), ""),
    )
}

#[test]
fn valves_share_the_flow_of_one_pump_at_the_pressure_of_the_greater_load() {
    let probes = [
        "first.flow",
        "second.flow",
        "pump.pressure",
        "pump.power",
        "second.loss",
    ];
    let [first, second, pressure, power, loss] =
        run_strictly(&pair(r#"flow: "12 L/min""#, "0.5"), 1.0, probes);
    assert_close(first.last(), FLOW * 2.0 / 3.0, 1e-5);
    assert_close(second.last(), FLOW / 3.0, 1e-5);
    let needed = 1500.0 * G / CAP + 5e5;
    assert_close(pressure.last(), needed, 1e-5);
    assert_close(power.last(), needed * FLOW / 0.8, 1e-5);
    assert_close(loss.last(), (needed - 300.0 * G / CAP) * FLOW / 3.0, 1e-4);
}

#[test]
fn pump_of_limited_power_delivers_less_to_a_greater_load() {
    for valve in ["0", "1"] {
        let scene = pair(r#"flow: "30 L/min", max_power: "1 kW""#, valve);
        let probes = [
            "first.flow + second.flow",
            "pump.power",
            "energy.supplied - pump.energy",
            "energy.error",
        ];
        let [flow, power, unmetered, error] = run_strictly(&scene, 2.0, probes);
        flow.since(0.2)
            .stays_at(800.0 / (1500.0 * G / CAP + 5e5), 1e-8);
        power.since(0.2).stays_at(1000.0, 0.1);
        unmetered.stays_at(0.0, 1e-6);
        error.stays_at(0.0, 1e-2);
    }
}

#[test]
fn slow_feed_builds_up_pressure_under_a_load_that_rests_on_its_stop() {
    let scene = jack(
        1500.0,
        &format!("valve: 0.005, single_acting: true, {OIL}"),
        DAMPER,
    );
    let [position] = run_strictly(
        &scene.replace("start_position: 0.6", "start_position: 0"),
        6.0,
        ["ram.position"],
    );
    let volume = (5e-4 + 6.0 * 0.005 * FLOW) * (1.0 - 1500.0 * G / CAP / MODULUS);
    assert_close(position.last(), (volume - 5e-4) / CAP, 1e-2);
}

#[test]
fn an_edit_keeps_the_pressure_in_a_cylinder() {
    let scene = |friction: f64| {
        jack(
            1000.0,
            &format!("valve: 0, seal_friction: {friction}, {OIL}"),
            DAMPER,
        )
    };
    let mut simulation = start(&scene(0.0));
    let [before] = record(&mut simulation, 2.0, ["ram.position"]);
    simulation
        .apply(Command::Replace(model(&scene(1.0))))
        .unwrap();
    let [after] = record(&mut simulation, 0.5, ["ram.position"]);
    after.stays_at(before.last(), 1e-7);
}

#[test]
fn senseless_values_are_refused_by_name() {
    let sound = jack(1.0, "valve: 0, bulk_modulus: 1e9", "");
    for (from, to, cause) in [
        ("1e9", "-1", "bulk_modulus"),
        ("1e9", "1.4", "above the holding pressure"),
        ("limits: (0, 2),", "", "needs `limits`"),
        ("valve: 0", "valve: 0, dead_volume: -1", "dead_volume"),
        (
            "valve: 0",
            "valve: 0, pressure_drop: 1e8",
            "below the relief pressure",
        ),
        (
            "valve: 0",
            r#"valve: 0, pump: "load""#,
            "there is no pump `load`",
        ),
    ] {
        let document =
            Document::from_text(&format!("Scene(version: 1, {})", sound.replace(from, to)));
        let message = Simulation::from_document(&document).unwrap_err()[0].to_string();
        assert!(
            message.contains(cause) && message.contains("ram"),
            "{message}"
        );
    }
}
