//! The small machines.

use std::f64::consts::TAU;

use trunnion_tests::*;

use super::{example, read};
use crate::conveying::stick_slip_speed;

#[test]
fn vibrating_track_feeds_its_parts_at_the_stick_slip_speed() {
    let mut scene = example("vibrating_track.ron", &[]);
    let [travel] = record(&mut scene, 0.5, ["travel"]);
    let speed = (travel.last() - travel.at(0.3)) / 0.2;
    assert_close(
        speed,
        stick_slip_speed(0.25e-3, 50.0, 20_f64.to_radians(), 15),
        0.01,
    );
}

#[test]
fn vibrating_track_does_not_jolt_when_its_frequency_jumps() {
    let mut scene = example("vibrating_track.ron", &["frequency=if(t < 0.033, 50, 40)"]);
    let [speed] = record(&mut scene, 0.06, ["abs(shaker.speed)"]);
    assert_close(speed.max(), 0.25e-3 * TAU * 50.0, 0.01);
}

#[test]
fn follower_leaves_the_cam_once_its_spring_cannot_keep_up() {
    // At the top of the lift, m e ω² = preload + 2 k e + m g.
    let limit = ((10.0 + 2.0 * 650.0 * 0.012 + 0.5 * G) / (0.5 * 0.012)).sqrt();
    let jump = |fraction: f64| {
        let mut scene = example(
            "cam_and_follower.ron",
            &[&format!("rate={}", fraction * limit)],
        );
        record(&mut scene, 1.0, ["abs(jump)"])[0].max()
    };
    assert_near(jump(0.95), 0.0, 2e-5);
    assert!(jump(1.1) > 2e-4);
}

#[test]
fn gripper_holds_its_part_until_friction_falls_below_the_weight() {
    let mut scene = example("gripper.ron", &[]);
    let probes = ["part.block.z", "slip", "pad_force", "part.block.roll"];
    let [height, slip, force, roll] = record(&mut scene, 7.0, probes);
    assert_near(height.at(3.0), 0.14, 1e-5);
    let slips = slip.when(|slip| slip > 1e-5);
    assert_close(force.at(slips), 2.0 * G / (2.0 * 0.6), 0.02);
    // The pads press evenly, so it slides out straight.
    roll.between(slips, slips + 0.3).stays_at(0.0, 1e-3);
    assert_near(height.last(), 0.04, 1e-5);
}

#[test]
fn hoist_needs_the_torque_of_its_gears_and_screws() {
    let mut scene = example("differential_hoist.ron", &[]);
    let [torque] = record(&mut scene, 2.0, ["motor_torque"]);
    let weight = read(&scene, "left.weight.mass + left.spindle.mass") * G;
    let each_jack = weight * 0.02 / TAU + 0.05 * 1.5 * TAU;
    assert_close(-torque.last(), 2.0 * each_jack / 2.0, 1e-3);
}

#[test]
fn braking_one_jack_of_the_hoist_doubles_the_speed_of_the_other() {
    let mut scene = example("differential_hoist.ron", &["left_brake=t > 1.5"]);
    let [left, right] = record(&mut scene, 2.5, ["left.weight.vz", "right.weight.vz"]);
    assert_close(right.at(1.4), 1.5 * 0.02, 1e-3);
    assert_close(right.last(), 3.0 * 0.02, 1e-3);
    assert_near(left.last(), 0.0, 1e-6);
}

#[test]
fn gravel_carries_the_tracked_bulldozer_and_its_tracks_slip_as_it_cuts() {
    let small = ["count=1000", "length=4", "width=2.2", "depth=0.25"];
    let mut simulation = example(
        "tracked_bulldozer.ron",
        &[&small[..], &["program=push"]].concat(),
    );
    let [slip, push, height] = record(&mut simulation, 5.0, ["slip", "push", "hull.z"]);
    assert!(slip.at(1.2) < 0.1 && slip.since(1.5).max() > 0.2 && push.max() > 3e3);
    assert!(height.min() > -0.1);
    assert!(
        simulation
            .verdicts()
            .all(|(_, verdict)| verdict == trunnion_sim::Verdict::Passed)
    );
}
