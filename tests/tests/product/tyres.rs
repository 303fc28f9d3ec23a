//! Tyres: one wheel on a rig, and a whole truck beside the bicycle model.

use std::f64::consts::TAU;

use trunnion_scene::Document;
use trunnion_sim::{Command, Simulation};
use trunnion_tests::*;

const RADIUS: f64 = 0.23;
const WIDTH: f64 = 0.18;
const LOAD: f64 = 1000.0 * G;
const FRICTION: f64 = 0.8;
const SAG: f64 = LOAD / 1e6;
const TYRE: &str = "radial_stiffness: 1e6, damping: 2e4, cornering_stiffness: 6e4,
    slip_stiffness: 1e5, relaxation_length: 0.15";

fn wheel(name: &str, at: [f64; 3], tyre: &str, more: &str) -> String {
    format!(
        r#"(name: "{name}", position: {}, mass: 20, inertia: (xx: 0.3, yy: 0.5, zz: 0.3), {more}, shapes: [
            (geometry: Cylinder(radius: {RADIUS}, length: {WIDTH}), rotation: ("90 deg", 0, 0), material: "stuff", tyre: ({tyre}))])"#,
        tuple(at)
    )
}

/// A wheel under 1000 kg in all, which is guided along X and Z and steered about Z.
struct Rig<'a> {
    speed: f64,
    yaw: f64,
    /// The tread's speed over the hub's, if the wheel is driven.
    spin: Option<f64>,
    is_towed: bool,
    height: f64,
    tyre: &'a str,
    ground: &'a str,
    steering: &'a str,
    more: &'a str,
}

const RIG: Rig = Rig {
    speed: 3.0,
    yaw: 0.0,
    spin: None,
    is_towed: true,
    height: RADIUS - SAG,
    tyre: TYRE,
    ground: FLOOR,
    steering: "0",
    more: "",
};

impl Rig<'_> {
    fn scene(&self) -> String {
        let (speed, (sin, cos), at) = (self.speed, self.yaw.sin_cos(), [0.0, 0.0, self.height]);
        let spin = self.spin.unwrap_or(cos) * speed / (RADIUS - SAG);
        let moving = format!("velocity: ({speed}, 0, 0)");
        let rolling = format!(
            "{moving}, rotation: (0, 0, {}), angular_velocity: {}",
            self.yaw,
            tuple([-spin * sin, spin * cos, 0.0])
        );
        let drive = |is_on: bool, speed: f64| {
            if is_on {
                format!("drive: Speed(target: {speed})")
            } else {
                String::new()
            }
        };
        let bodies = [
            self.ground.to_owned(),
            shapeless_body("sled", at, 1.0, [1.0; 3], &moving),
            shapeless_body("weight", at, 970.0, [50.0; 3], &moving),
            shapeless_body("fork", at, 10.0, [1.0; 3], &moving),
            wheel("wheel", at, self.tyre, &rolling),
        ];
        let joints = [
            joint(
                "rail",
                "Prismatic",
                "world",
                "sled",
                &format!("axis: (1, 0, 0), {}", drive(self.is_towed, speed)),
            ),
            joint("guide", "Prismatic", "sled", "weight", ""),
            joint(
                "steer",
                "Revolute",
                "weight",
                "fork",
                &format!(r#"drive: Position(target: "{}")"#, self.steering),
            ),
            pin(
                "axle",
                "fork",
                "wheel",
                0.0,
                &drive(self.spin.is_some(), spin),
            ),
        ];
        format!(
            "{}, bodies: [{}], joints: [{}], {}",
            stuff(FRICTION),
            bodies.join(","),
            joints.join(","),
            self.more
        )
    }

    #[track_caller]
    fn run<const N: usize>(&self, duration: f64, probes: [&str; N]) -> [Curve; N] {
        run_strictly(&self.scene(), duration, probes)
    }
}

/// A fixed slab with its top at `top`, turned by `yaw`.
fn slab(name: &str, top: [f64; 3], size: [f64; 3], yaw: f64) -> String {
    let center = [top[0], top[1], top[2] - size[2] / 2.0];
    block(
        name,
        center,
        1.0,
        size,
        &format!("fixed: true, rotation: (0, 0, {yaw})"),
    )
}

#[test]
fn it_sinks_by_its_stiffness_and_bounces_at_its_frequency_with_no_substep() {
    let rig = Rig {
        speed: 0.0,
        height: RADIUS - SAG / 2.0,
        tyre: "radial_stiffness: 1e6, damping: 0",
        ..RIG
    };
    let [z, energy, substeps] = rig.run(2.0, ["wheel.z", "energy.total", "solver.substeps"]);
    assert_close(
        z.period(RADIUS - SAG),
        TAU * (1000.0 / 1e6_f64).sqrt(),
        5e-3,
    );
    assert_close(RADIUS - z.since(1.0).min(), 1.5 * SAG, 1e-2);
    energy.stays_at(energy.first(), 0.02 * 0.5e6 * (SAG / 2.0).powi(2));
    assert_eq!(substeps.max(), 1.0);
}

#[test]
fn a_dropped_wheel_comes_to_rest_with_its_fall_in_the_ledger() {
    for stiffness in [1e6, 1e10] {
        let tyre = format!("radial_stiffness: {stiffness}, damping: 2e4");
        let rig = Rig {
            speed: 0.0,
            height: RADIUS + 0.1,
            tyre: &tyre,
            ..RIG
        };
        let [deflection, lost] = rig.run(3.0, ["wheel.deflection", "energy.dissipated"]);
        assert_close(deflection.last(), LOAD / stiffness, 1e-3);
        assert_close(lost.last(), LOAD * (0.1 + LOAD / stiffness / 2.0), 5e-3);
    }
}

#[test]
fn its_side_force_starts_with_the_cornering_stiffness_and_ends_at_the_friction() {
    for speed in [0.5, -3.0, 8.0] {
        for (yaw, right) in [(0.01, 6e4 * 0.01), (0.8, FRICTION * LOAD)] {
            let rig = Rig { speed, yaw, ..RIG };
            let [force, contact, angle] = rig.run(
                3.0,
                [
                    "wheel.side_force",
                    "wheel.local_contact_fy",
                    "wheel.slip_angle",
                ],
            );
            force.since(2.5).stays_at(right, 1e-3 * right);
            assert_close(contact.last(), right * speed.signum(), 1e-3);
            assert_close(angle.last(), yaw, 1e-3);
        }
    }
}

#[test]
fn its_side_force_builds_up_over_the_relaxation_length() {
    for speed in [3.0, 8.0] {
        let [force] = Rig {
            speed,
            yaw: 0.01,
            ..RIG
        }
        .run(0.3, ["wheel.side_force"]);
        // A force is the mean over the step before.
        let right = |t: f64| 600.0 * (1.0 - (-speed * (t - 0.0025) / 0.15).exp());
        force.since(0.02).follows(right, 0.03 * 600.0);
    }
}

#[test]
fn its_drive_force_starts_with_the_slip_stiffness_and_ends_at_the_friction() {
    for (slip, right) in [
        (0.005, 500.0),
        (-0.005, -500.0),
        (1.0, FRICTION * LOAD),
        (-1.0, -FRICTION * LOAD),
    ] {
        let rig = Rig {
            spin: Some(1.0 + slip),
            ..RIG
        };
        let [force, ratio, error] = rig.run(
            1.0,
            ["wheel.drive_force", "wheel.slip_ratio", "energy.error"],
        );
        assert_close(force.last(), right, 1e-2);
        assert_close(ratio.last(), slip, 1e-3);
        error.stays_at(0.0, 1.0);
    }
}

#[test]
fn braking_takes_from_the_side_force_and_a_locked_wheel_does_not_steer() {
    let forces = |spin| {
        Rig {
            yaw: 0.3,
            spin: Some(spin),
            ..RIG
        }
        .run(1.0, ["wheel.contact_fx", "wheel.contact_fy"])
    };
    for spin in [0.8, 0.5, 0.0] {
        let [x, y] = forces(spin).map(|force| force.last());
        assert_close(x.hypot(y), FRICTION * LOAD, 1e-3);
    }
    forces(0.0)[1].since(0.5).stays_at(0.0, 1.0);
}

#[test]
fn rolling_resistance_stops_it_at_its_share_of_the_load() {
    let tyre = format!("{TYRE}, rolling_resistance: 0.02");
    let rig = Rig {
        speed: 1.0,
        is_towed: false,
        tyre: &tyre,
        ..RIG
    };
    let [x, lost] = rig.run(7.0, ["wheel.x", "energy.friction"]);
    let energy = (1001.0 + 0.5 / (RADIUS - SAG).powi(2)) / 2.0;
    assert_close(x.last(), energy / (0.02 * LOAD), 5e-3);
    assert_close(lost.last(), energy, 1e-3);
}

#[test]
fn braked_on_a_slope_it_stands_without_creep_up_to_the_friction_angle() {
    for (slope, stands) in [(0.2_f64, true), (0.6, true), (0.75, false)] {
        let tilt = format!("{slope} * smoothstep(0, 1, t)");
        let more = format!(
            r#"solver: (sleep: false), gravity: ("9.81 * sin({tilt})", 0, "-9.81 * cos({tilt})")"#
        );
        let rig = Rig {
            speed: 0.0,
            spin: Some(0.0),
            is_towed: false,
            more: &more,
            ..RIG
        };
        let [x] = rig.run(6.0, ["wheel.x"]);
        if stands {
            // The sled adds 1 kg along the slope.
            x.since(3.0)
                .stays_at((LOAD + G) * slope.sin() * 0.15 / 1e5, 1e-7);
        } else {
            assert!(x.last() > 5.0);
        }
    }
}

#[test]
fn parked_its_patch_resists_steering_and_rolling_it_hardly_does() {
    // The mean distance of a rectangle's points from its middle, by quadrature.
    let length = 2.0 * (SAG * (2.0 * RADIUS - SAG)).sqrt();
    let share = |index: i32| (f64::from(index) + 0.5) / 200.0;
    let distances =
        (0..10_000).map(|cell| (share(cell / 100) * length).hypot(share(cell % 100) * WIDTH));
    let right = FRICTION * LOAD * distances.sum::<f64>() / 1e4;
    let torque = |speed| {
        let [effort] = Rig {
            speed,
            steering: "0.3 * t",
            ..RIG
        }
        .run(if speed > 0.0 { 0.3 } else { 3.0 }, ["steer.effort"]);
        effort.last()
    };
    assert_close(torque(0.0), right, 1e-2);
    assert!(torque(3.0).abs() < 0.05 * right);
}

#[test]
fn a_flush_seam_is_not_felt_at_any_angle() {
    for yaw in [0.0_f64, 0.8, 1.4] {
        let side = |name, way: f64| {
            slab(
                name,
                [1.0 + way * yaw.cos(), way * yaw.sin(), 0.0],
                [20.0, 20.0, 0.5],
                yaw,
            )
        };
        let ground = format!("{}, {}", side("near", -10.0), side("far", 10.0));
        let rig = Rig {
            yaw: 0.02,
            ground: &ground,
            ..RIG
        };
        let [load, side, substeps] = rig.run(
            0.7,
            ["wheel.contact_fz", "wheel.side_force", "solver.substeps"],
        );
        load.since(0.01).stays_at(LOAD, 5e-3 * LOAD);
        side.since(0.25).stays_at(1200.0, 20.0);
        assert_eq!(substeps.max(), 1.0);
    }
}

#[test]
fn it_climbs_a_threshold_with_the_work_of_its_height() {
    for height in [0.005, 0.03] {
        let ground = format!(
            "{FLOOR}, {}",
            slab("step", [1.2, 0.0, height], [2.0, 2.0, height], 0.0)
        );
        let rig = Rig {
            speed: 0.1,
            ground: &ground,
            ..RIG
        };
        let [z, load, work, lost] = rig.run(
            4.0,
            [
                "wheel.z",
                "wheel.contact_fz",
                "rail.work",
                "energy.dissipated",
            ],
        );
        assert_near(z.last(), RADIUS - SAG + height, 1e-6);
        load.since(0.01).stays_at(LOAD, 0.2 * LOAD);
        assert_close(work.last() - lost.last(), LOAD * height, 1e-2);
    }
}

#[test]
fn on_a_belt_it_slips_as_on_a_floor() {
    let belt = r#"(name: "belt", fixed: true, shapes: [(geometry: Plane, material: "stuff", surface_velocity: (-3, 0, 0))])"#;
    let rig = Rig {
        speed: 0.0,
        yaw: 0.01,
        ground: belt,
        ..RIG
    };
    let [force, supplied, error] =
        rig.run(1.0, ["wheel.side_force", "energy.belts", "energy.error"]);
    assert_close(force.last(), 600.0, 1e-2);
    error.stays_at(0.0, 1e-2 * supplied.last());
}

#[test]
fn on_a_drum_it_slips_as_on_a_floor() {
    let drum = solid(
        "drum",
        [0.0, 0.0, -1.0],
        1e9,
        "Cylinder(radius: 1, length: 1)",
        r#"rotation: ("90 deg", 0, 0), angular_velocity: (0, -3, 0)"#,
    );
    let rig = Rig {
        speed: 0.0,
        yaw: 0.01,
        ground: &drum,
        ..RIG
    };
    let bearing = joint("bearing", "Revolute", "world", "drum", "");
    let scene = rig
        .scene()
        .replace("joints: [", &format!("joints: [{bearing},"));
    let [force, angle] = run_strictly(&scene, 1.0, ["wheel.side_force", "wheel.slip_angle"]);
    assert_close(force.last(), 600.0, 1e-2);
    assert_close(angle.last(), 0.01, 1e-2);
}

#[test]
fn pushed_against_a_chock_it_comes_to_rest_however_stiff_it_is() {
    for stiffness in [3e7, 1e9] {
        let ground = format!(
            "{FLOOR}, {}",
            slab("chock", [0.614, 0.0, 0.03], [1.0, 1.0, 0.03], 0.0)
        );
        let rig = Rig {
            speed: 0.0,
            is_towed: false,
            height: RADIUS,
            tyre: &format!("radial_stiffness: {stiffness}"),
            ground: &ground,
            more: r#"forces: [(name: "push", body: "sled", force: (1000, 0, 0))]"#,
            ..RIG
        };
        let [push] = rig.run(8.0, ["wheel.contact_fx"]);
        push.since(7.0).stays_at(-1000.0, 2.0);
    }
}

#[test]
fn a_tyre_can_be_changed_and_taken_off_while_it_runs() {
    let scene = |tyre| {
        Rig {
            speed: 0.0,
            tyre,
            ..RIG
        }
        .scene()
    };
    let mut simulation = start(&scene(TYRE));
    let rigid = scene("").replace(", tyre: ()", "");
    for (edited, sag) in [
        (scene("radial_stiffness: 5e5, damping: 2e4"), 2.0 * SAG),
        (rigid, 0.0),
    ] {
        record(&mut simulation, 1.0, []);
        simulation.apply(Command::Replace(model(&edited))).unwrap();
        let [z] = record(&mut simulation, 2.0, ["wheel.z"]);
        assert_near(z.last(), RADIUS - sag, 1e-5);
    }
}

#[test]
fn what_is_left_out_follows_from_the_rated_load() {
    let rig = Rig {
        yaw: 0.01,
        tyre: "rated_load: 1000",
        ..RIG
    };
    let [deflection, force] = rig.run(3.0, ["wheel.deflection", "wheel.side_force"]);
    assert_close(deflection.last(), 0.06 * RADIUS, 1e-2);
    assert_close(force.last(), 5.0 * LOAD * 0.01, 1e-2);
}

#[test]
fn a_tyre_that_makes_no_sense_is_refused_by_name() {
    let cylinder = "Cylinder(radius: 0.2, length: 0.1)";
    for (shape, cause) in [
        ("Sphere(radius: 0.2), tyre: ()".to_owned(), "no cylinder"),
        (
            format!("{cylinder}, collide: false, tyre: ()"),
            "does not collide",
        ),
        (
            format!("{cylinder}, tyre: (radial_stiffness: -1)"),
            "radial_stiffness",
        ),
        (
            format!("{cylinder}, tyre: (relaxation_length: 0)"),
            "relaxation_length",
        ),
        (
            format!("{cylinder}, tyre: (rated_load: 2000, radial_stiffness: 1000)"),
            "flat",
        ),
    ] {
        let scene =
            format!(r#"Scene(version: 1, bodies: [(name: "hub", shapes: [(geometry: {shape})])])"#);
        let message =
            Simulation::from_document(&Document::from_text(&scene)).unwrap_err()[0].to_string();
        assert!(
            message.contains("hub") && message.contains(cause),
            "{message}"
        );
    }
}

const WHEELBASE: f64 = 1.5;
const MASS: f64 = 3000.0;

/// A truck whose rear wheels steer to turn it left, with its centre of mass `behind` the front axle.
fn truck(behind: f64, speed: f64, lock: f64) -> String {
    let (moving, height) = (
        format!("velocity: ({speed}, 0, 0)"),
        RADIUS - MASS * G / 4e6,
    );
    let rolling = format!("{moving}, angular_velocity: (0, {}, 0)", speed / height);
    // The wheels and knuckles weigh 50 kg in front and 50 kg behind.
    let center = (MASS * behind - 50.0 * WHEELBASE) / (MASS - 100.0);
    let frame = shapeless_body(
        "frame",
        [-center, 0.0, 0.6],
        MASS - 100.0,
        [600.0, 1500.0, 1500.0],
        &moving,
    );
    let (mut bodies, mut joints) = (vec![FLOOR.to_owned(), frame], Vec::new());
    for (index, (x, y)) in [
        (0.0, 0.45),
        (0.0, -0.45),
        (-WHEELBASE, 0.45),
        (-WHEELBASE, -0.45),
    ]
    .into_iter()
    .enumerate()
    {
        let [knuckle, name, kingpin, hub] =
            ["knuckle", "wheel", "kingpin", "hub"].map(|noun| format!("{noun}{index}"));
        // Ackermann's rule.
        let angle = (x * lock / (WHEELBASE - y * lock)).atan();
        let steering = format!(r#"drive: Position(target: "{angle} * smoothstep(0, 1, t)")"#);
        bodies.push(shapeless_body(
            &knuckle,
            [x, y, height],
            5.0,
            [0.1; 3],
            &moving,
        ));
        bodies.push(wheel(&name, [x, y, height], TYRE, &rolling));
        joints.push(joint(&kingpin, "Revolute", "frame", &knuckle, &steering));
        joints.push(pin(&hub, &knuckle, &name, 0.0, ""));
    }
    format!(
        r#"{}, bodies: [{}], joints: [{}],
        forces: [(name: "drive", body: "frame", axes: Body, force: ("1e4 * ({speed} - frame.local_vx)", 0, 0))]"#,
        stuff(FRICTION),
        bodies.join(","),
        joints.join(",")
    )
}

#[test]
fn a_trucks_understeer_is_that_of_the_bicycle_model() {
    let (lock, axle_stiffness) = (0.05, 2.0 * 6e4);
    // Laden it understeers, and unladen it oversteers.
    for behind in [0.4, 0.95] {
        let gradient = MASS * (WHEELBASE - 2.0 * behind) / (WHEELBASE * axle_stiffness);
        let [slow, fast] = [1.5, 5.0].map(|speed| {
            let [yaw_rate, forward, substeps] = run_strictly(
                &truck(behind, speed, lock),
                5.0,
                ["frame.wz", "frame.local_vx", "solver.substeps"],
            );
            let (yaw_rate, speed) = (yaw_rate.last(), forward.last());
            let right = speed * lock / (WHEELBASE + gradient * speed * speed);
            println!("{behind} m, {speed} m/s: {yaw_rate} rad/s for {right}");
            assert_close(yaw_rate, right, 1e-2);
            assert_eq!(substeps.max(), 1.0);
            // δ / curvature = L + K V²
            (lock * speed / yaw_rate, speed * speed)
        });
        let found = (fast.0 - slow.0) / (fast.1 - slow.1);
        println!("gradient {found} for {gradient}");
        assert_close(found, gradient, 2e-2);
    }
}
