//! Hydraulic cylinders, wheel loads and tipping, against statics.

use std::f64::consts::FRAC_PI_4;
use std::sync::atomic::AtomicBool;

use nalgebra::{Point3, Vector3};
use trunnion_scene::{Document, Override};
use trunnion_sim::study::{Plan, Study};
use trunnion_sim::{Command, Monitor, Simulation, Verdict};
use trunnion_tests::*;

const PISTON: f64 = FRAC_PI_4 * 0.05 * 0.05;

/// The speed and the pressure of an upright cylinder after a second under a mass.
fn jack(mass: f64, valve: f64) -> [f64; 2] {
    let drive = format!(
        r#"drive: Hydraulic(valve: {valve}, bore: "50 mm", rod: "30 mm", flow: "12 L/min",
        relief_pressure: "100 bar", holding_pressure: "150 bar")"#
    );
    let mut simulation = start(&format!(
        "bodies: [{}], joints: [{}, {}]",
        shapeless_body("load", [0.0, 0.0, 9.0], mass, [1.0; 3], ""),
        joint("guide", "Prismatic", "world", "load", ""),
        joint(
            "ram",
            "Strut(base_anchor: (0, 0, 0))",
            "world",
            "load",
            &drive
        ),
    ));
    record(&mut simulation, 1.0, []);
    ["ram.speed", "ram.pressure"].map(|signal| simulation.read(signal).unwrap())
}

#[test]
fn cylinder_moves_at_flow_over_area_with_the_pressure_of_its_load() {
    let [speed, pressure] = jack(1000.0, 0.5);
    assert_close(speed, 1e-4 / PISTON, 1e-4);
    assert_close(pressure, 1000.0 * G / PISTON, 1e-4);
    assert_close(
        jack(1000.0, -1.0)[0],
        -2e-4 / (PISTON - FRAC_PI_4 * 0.03 * 0.03),
        1e-4,
    );
}

#[test]
fn load_above_the_relief_pressure_stands_until_the_holding_pressure() {
    let mass_at = |bar: f64| bar * 1e5 * PISTON / G;
    for valve in [0.0, 1.0] {
        let [speed, pressure] = jack(mass_at(120.0), valve);
        assert_near(speed, 0.0, 1e-5);
        assert_close(pressure, 120e5, 1e-4);
        let [speed, pressure] = jack(mass_at(200.0), valve);
        assert_close(speed, -G / 4.0, 0.01);
        assert_close(pressure, 150e5, 1e-4);
    }
}

fn example(name: &str, settings: &[&str]) -> Document {
    let overrides: Vec<Override> = settings.iter().map(|text| text.parse().unwrap()).collect();
    Document::open_with(format!("builtin:{name}.ron"), &overrides).unwrap()
}

/// The mass and the centre of mass of the bodies whose names start with a prefix.
fn lumped(simulation: &Simulation, prefix: &str) -> (f64, Point3<f64>) {
    let snapshot = Monitor::default().snapshot(simulation);
    let bodies = snapshot.model.bodies.iter().zip(&snapshot.bodies);
    let own = bodies.filter(|(body, _)| body.name.starts_with(prefix));
    let (mass, moment) = own.fold((0.0, Vector3::zeros()), |(mass, moment), (_, state)| {
        (
            mass + state.mass,
            moment + state.center_of_mass.coords * state.mass,
        )
    });
    (mass, (moment / mass).into())
}

#[test]
fn test_load_keeps_its_distance_from_the_forks_at_any_overhang() {
    let rig = example("load_chart", &["rig.truck.overhang=450 mm"]);
    let simulation = Simulation::from_document(&rig).unwrap();
    assert_near(simulation.read("rig.weight.x").unwrap(), 0.45 + 0.5, 1e-9);
    let centre = simulation.read("rig.weight.x - rig.truck.carriage.x");
    assert_near(centre.unwrap(), 0.5, 1e-9);
}

#[test]
fn axle_loads_are_those_of_the_data_sheet() {
    for (load, right) in [
        ("load=1 kg", [1380.0, 1655.0]),
        ("load=1600 kg", [4004.0, 631.0]),
    ] {
        let mut truck = Simulation::from_document(&example("hydraulic_truck", &[load])).unwrap();
        record(&mut truck, 0.1, []);
        for (axle, right) in ["front_load", "rear_load"].into_iter().zip(right) {
            assert_near(truck.read(axle).unwrap() / G, right, 0.01 * 3035.0);
        }
    }
}

#[test]
fn truck_drives_its_lap_and_its_chain_doubles_the_stroke() {
    let mut truck =
        Simulation::from_document(&example("hydraulic_truck", &["program=lap"])).unwrap();
    record(&mut truck, 22.0, []);
    assert!(
        truck
            .verdicts()
            .all(|(_, verdict)| verdict == Verdict::Passed)
    );
    let read = |signal: &str| truck.read(signal).unwrap();
    assert!(read("rig.truck.frame.yaw") > 0.5);
    assert_close(
        read("rig.truck.fork_height"),
        2.0 * read("rig.truck.lift_cylinder.position"),
        1e-3,
    );
    let lifted = 2.0 * (1600.0 + 130.0) + 130.0;
    assert_close(
        read("lift_pressure"),
        lifted * G / (FRAC_PI_4 * 0.055 * 0.055),
        0.01,
    );
}

#[test]
fn truck_takes_full_lock_at_full_speed_on_its_wheels() {
    let mut truck = Simulation::from_document(&example("hydraulic_truck", &[])).unwrap();
    for (key, until) in [("W", 8.0), ("A", 12.0)] {
        let (key, pressed) = (key.to_owned(), true);
        truck.apply(Command::Key { key, pressed }).unwrap();
        while truck.time() < until {
            truck.step().unwrap();
            assert!(truck.read("tipping_margin").unwrap() > 0.0);
        }
    }
    assert!(truck.read("rig.truck.frame.wz").unwrap() > 0.5);
}

#[test]
fn tilt_table_agrees_with_the_statics_of_the_support_triangle() {
    for settings in [
        ["sideways=0", "height=3"],
        ["sideways=1", "height=3"],
        ["sideways=1", "height=1"],
    ] {
        let mut table = Simulation::from_document(&example("tilt_table", &settings)).unwrap();
        let read =
            |table: &Simulation, text: &str| table.read(&format!("rig.truck.{text}")).unwrap();
        let (origin, yaw) = (Vector3::new(0.0, 0.0, 0.2), read(&table, "frame.yaw"));
        let in_truck =
            |point: Point3<f64>| nalgebra::Rotation3::new(Vector3::z() * -yaw) * (point - origin);
        // The truck turns about a line through the outer edge of a front tyre. The steer axle stays.
        let edge = Point3::new(0.0, -(0.452 + 0.3 * 0.178), 0.0);
        let (mut mass, center) = lumped(&table, "rig.");
        let mut moment = in_truck(center).coords * mass;
        let mut other = Point3::new(0.0, 1.0, 0.0);
        if yaw > 0.0 {
            other = Point3::new(-1.4, 0.0, 0.19);
            (mass, moment) = (mass - 130.0, moment - other.coords * 130.0);
        }
        let normal = (other - edge).cross(&(moment / mass - edge.coords));
        // It tips once gravity lies in the plane of that line and the centre of mass.
        let downhill = Vector3::new(yaw.cos(), -yaw.sin(), 0.0);
        let right = (normal.z / normal.dot(&downhill)).atan();
        record(&mut table, right.to_degrees() + 3.0, []);
        assert_near(
            table.read("tipping_slope").unwrap().to_degrees(),
            right.to_degrees(),
            0.5,
        );
    }
}

#[test]
fn load_chart_agrees_with_the_lever_rule() {
    let plan = Plan {
        duration: "0.2".into(),
        vary: vec!["height=0m,3m".into(), "centre=500mm,900mm".into()],
        search: Some("load=0.5t:3t".into()),
        ..Plan::default()
    };
    let (study, mut rows) = (
        Study::new(example("load_chart", &[]), plan).unwrap(),
        Vec::new(),
    );
    study
        .run(&[0, 1, 2, 3], Some(2), &AtomicBool::new(false), |row| {
            rows.push(row)
        })
        .unwrap();
    assert_eq!(rows.len(), 4);
    for row in rows {
        let [height, center, load] = [0, 1, 2].map(|column| row.number(column).unwrap());
        let drawn =
            Simulation::from_document(&example("load_chart", &[&format!("height={height}")]))
                .unwrap();
        let (mass, truck) = lumped(&drawn, "rig.truck.");
        // On a slope of 4 %, a lever about the front tyres grows by 4 % of its height.
        let (restoring, tipping) = (
            -truck.x - 0.04 * truck.z,
            0.396 + center + 0.04 * (0.08 + height + center),
        );
        assert_close(load, mass * restoring / tipping, 0.01);
    }
}

#[test]
fn valve_that_is_open_by_a_rounding_error_does_not_drop_its_load() {
    let mut truck =
        Simulation::from_document(&example("load_chart", &["height=0", "load=2.4 t"])).unwrap();
    truck.step().unwrap();
    assert_near(
        truck.read("rig.truck.lift_cylinder.speed").unwrap(),
        0.0,
        1e-4,
    );
}

#[test]
fn margin_of_a_three_wheeler_is_the_distance_to_its_nearest_edge() {
    let wheels = [("a", 1.0, 0.5), ("b", 1.0, -0.5), ("c", -2.0, 0.0)];
    let bodies = wheels
        .map(|(name, x, y)| ball(name, [x, y, 0.1], 1.0, 0.1, ""))
        .join(", ");
    let hubs = wheels
        .map(|(name, ..)| pin(&format!("{name}_hub"), "cart", name, 0.0, ""))
        .join(", ");
    let cart = shapeless_body("cart", [0.8, 0.0, 0.5], 297.0, [9.0; 3], "");
    let mut simulation = start(&format!(
        "{}, bodies: [{FLOOR}, {cart}, {bodies}], joints: [{hubs}]",
        stuff(0.8)
    ));
    record(&mut simulation, 0.1, []);
    let ahead = 1.0 - 0.8 * 297.0 / 300.0;
    assert_near(simulation.read("cart.tipping_margin").unwrap(), ahead, 1e-4);
    assert_close(
        simulation.read("c.wheel_load").unwrap(),
        300.0 * G * ahead / 3.0,
        1e-3,
    );
}
