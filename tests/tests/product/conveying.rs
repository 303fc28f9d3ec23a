//! Vibrating tracks and belts, at the default solver settings.

use std::f64::consts::TAU;

use trunnion_tests::*;

const HERTZ: f64 = 60.0;
const THROW: f64 = 0.4;
pub const FRICTION: f64 = 0.3;

/// The mean speed over the last of `cycles` of a point that sticks and slips on a level track,
/// which shakes at the angle `throw`.
pub fn stick_slip_speed(amplitude: f64, hertz: f64, throw: f64, cycles: u32) -> f64 {
    const SLICES: u32 = 20_000;
    let slice = 1.0 / hertz / f64::from(SLICES);
    let (mut slip, mut travel) = (0.0_f64, 0.0);
    for index in 0..cycles * SLICES {
        let phase = TAU * (f64::from(index) + 0.5) / f64::from(SLICES);
        let shake = amplitude * (TAU * hertz).powi(2) * phase.cos();
        let free = slip - shake * throw.cos() * slice;
        let grip = FRICTION * (G + shake * throw.sin()) * slice;
        slip = free - free.clamp(-grip, grip);
        if index >= (cycles - 1) * SLICES {
            travel += slip * slice;
        }
    }
    travel * hertz
}

/// The same from the simulation, where the part must stay on the track.
fn conveying_speed(amplitude: f64, cycles: u32) -> f64 {
    let shake = format!(
        r#"axis: {}, drive: Position(target: "{amplitude} * (1 - cos(2 * pi * {HERTZ} * t))")"#,
        tuple([THROW.cos(), 0.0, THROW.sin()])
    );
    let scene = format!(
        "solver: (step: {}), {}, bodies: [{}, {}], joints: [{}]",
        0.001 / HERTZ,
        stuff(FRICTION),
        block("track", [0.0, 0.0, -0.015], 12.0, [0.5, 0.08, 0.03], ""),
        block("part", [0.0, 0.0, 0.0025], 0.004, [0.015, 0.01, 0.005], ""),
        joint("shaker", "Prismatic", "world", "track", &shake),
    );
    let end = f64::from(cycles) / HERTZ;
    let [x, height] = run(&scene, end, ["part.x", "part.z - track.z"]);
    height.stays_at(height.first(), 1e-6);
    (x.last() - x.at(end - 1.0 / HERTZ)) * HERTZ
}

#[test]
fn vibrating_track_conveys_at_the_stick_slip_speed() {
    assert_close(
        conveying_speed(0.11e-3, 12),
        stick_slip_speed(0.11e-3, HERTZ, THROW, 12),
        1e-2,
    );
}

#[test]
fn vibrating_track_conveys_nothing_below_the_threshold_of_slip() {
    let threshold = FRICTION * G / (THROW.cos() + FRICTION * THROW.sin()) / (TAU * HERTZ).powi(2);
    assert_near(conveying_speed(0.95 * threshold, 3), 0.0, 1e-7);
}

#[test]
fn carton_gains_speed_by_friction_and_crosses_between_belts_without_a_jolt() {
    let (speed, friction) = (0.6, 0.25);
    let belt = |index: i32| {
        format!(
            r#"(name: "belt{index}", fixed: true, position: ("0.8 * {index}", 0, -0.04), shapes: [
                (geometry: Box(size: (0.8, 0.5, 0.08)), surface_velocity: ({speed}, 0, 0), material: "stuff")])"#
        )
    };
    let carton = block("carton", [-0.2, 0.0, 0.075], 3.0, [0.3, 0.25, 0.15], "");
    let scene = format!(
        "{}, bodies: [{}, {carton}]",
        stuff(friction),
        [0, 1, 2].map(belt).join(",")
    );
    let [vx, z] = run(&scene, 3.0, ["carton.vx", "carton.z"]);

    vx.follows(|t| (friction * G * t).min(speed), 1e-4);
    z.stays_at(0.075, 1e-6);
}
