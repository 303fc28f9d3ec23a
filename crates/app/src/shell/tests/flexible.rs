//! Flexible bodies and their modes.

use std::f64::consts::TAU;

use super::{GATE, Window};
use crate::analysis::ModalAnalysis;
use crate::playback::{LatestBending, PlaybackCommand};

/// A window in which the gate's oak arm is clamped, and has been made flexible by its switch.
fn with_a_flexible_arm() -> Window {
    let mut window = Window::on(&GATE.replace("Revolute", "Fixed"));
    window.click("arm").click("Flexible");
    window
}

#[test]
fn one_switch_makes_an_arm_droop_and_magnify_shows_that_larger() {
    let mut window = with_a_flexible_arm();
    window.assert_holds(r#"young_modulus: "13 GPa""#);
    let app = window.run_for(1.5).app();
    // Half way along a cantilever, its weight sags it by 17 q l⁴ / 384 E I.
    let right = 17.0 * 7.5 * 9.81 * 1.2_f64.powi(4) / (384.0 * 13e9 * 1e-4 / 12.0);
    assert!(((0.9 - app.position_of("arm").z) / right - 1.0).abs() < 0.03);
    app.perform(PlaybackCommand::Magnify(100.0));
    assert!(((0.9 - app.position_of("arm").z) / right - 100.0).abs() < 3.0);
    let bending = window.click("Flexible").app().get::<LatestBending>();
    assert!(bending.now.beams.is_empty());
}

#[test]
fn a_mode_moves_the_scene_until_it_is_clicked_again() {
    let mut window = with_a_flexible_arm();
    window.reveal("Modes").click("Find modes").rest();
    let Some(Ok(found)) = &window.app().get::<ModalAnalysis>().found else {
        panic!("no modes were found");
    };
    let right = 3.516 * (13e9_f64 / 750.0 * 0.01 / 12.0).sqrt() / 1.44 / TAU;
    assert!((found.modes[0].frequency / right - 1.0).abs() < 0.01);
    let drawn = window.app().position_of("arm");
    window.click("Show mode 1").app().pass(0.25);
    assert!((window.rest().app().position_of("arm") - drawn).norm() > 0.01);
    window.click("Show mode 1").rest();
    assert_eq!(window.app().position_of("arm"), drawn);
}
