//! Each tool, operated by clicks and drags. What it makes is then run, and checked against physics.

use std::f64::consts::FRAC_PI_2;

use egui_kittest::kittest::Queryable;
use nalgebra::{Point3, Vector3};
use trunnion_edit::joints::kind_of;
use trunnion_scene::{Document, ItemId, JointKind, schema};
use trunnion_sim::Simulation;
use trunnion_ui::widgets;

use crate::document::DocumentCommand;
use crate::playback::PlaybackCommand;
use crate::selection::Selection;
use crate::view::ViewCamera;
use crate::viewport::harness::{ViewportHarness, click, drag, harness, press, take_tool};

/// A post, an arm and two discs, all facing −Y, where the camera is.
const SHOP: &str = r#"Scene(version: 1, bodies: [
    (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
    (name: "post", fixed: true, position: (-1.5, 0, 1), shapes: [(geometry: Box(size: (0.4, 0.4, 2)))]),
    (name: "arm", position: (0, 0, 1.6), shapes: [(geometry: Box(size: (1, 0.4, 0.4)))]),
    (name: "small", position: (0, 0, 0.6), rotation: ("90 deg", 0, 0), shapes: [(geometry: Cylinder(radius: 0.25, length: 0.1))]),
    (name: "large", position: (1, 0, 0.6), rotation: ("90 deg", 0, 0), shapes: [(geometry: Cylinder(radius: 0.5, length: 0.1))]),
],
)"#;

const ARM: [f64; 3] = [0.25, -0.2, 1.6];
const SMALL: [f64; 3] = [0.12, -0.05, 0.6];
const LARGE: [f64; 3] = [1.3, -0.05, 0.6];
const POST: [f64; 3] = [-1.5, -0.2, 0.8];
const GROUND: [f64; 3] = [0.0, -1.5, 0.0];

/// The arm, hinged at its left end so that a positive turn lifts it.
const HINGE: &str = r#"(name: "hinge", kind: Revolute, base: "world", body: "arm",
    anchor: (-0.5, 0, 0), axis: (0, -1, 0), limits: ("-30 deg", "90 deg"), spring: (stiffness: 10))"#;

fn shop(more: &str) -> ViewportHarness {
    let scene = format!("{}{more})", SHOP.trim_end_matches(')'));
    let mut harness = harness(&scene, [0.0, 0.0, 1.0].into());
    harness.run_steps(2);
    harness
}

fn run_tool(harness: &mut ViewportHarness, tool: &'static str, points: &[[f64; 3]]) {
    take_tool(harness, tool);
    points.iter().for_each(|&point| click(harness, point));
}

fn document(harness: &ViewportHarness) -> &Document {
    harness.state().document()
}

fn perform(
    harness: &mut ViewportHarness,
    command: impl bevy::prelude::Event<Trigger<'static>: Default>,
) {
    harness.state_mut().perform(command);
    harness.run_steps(2);
}

/// The value of an expression after some seconds of a fresh run.
fn after(harness: &ViewportHarness, seconds: f64, expression: &str) -> f64 {
    let mut simulation = Simulation::from_document(document(harness)).unwrap();
    while simulation.time() < seconds - 1e-9 {
        simulation.step().unwrap();
    }
    simulation.read(expression).unwrap()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!(
        (found - wanted).abs() <= tolerance,
        "{found} is not {wanted}"
    );
}

#[test]
fn two_clicks_make_every_kind_of_joint_as_one_undo_step() {
    let mut harness = shop("");
    let before = document(&harness).text();
    assert_eq!(super::JOINT_KINDS.len(), schema::JOINT_KINDS.len());
    for (_, label, _) in super::JOINT_KINDS {
        run_tool(&mut harness, label, &[ARM, POST]);
        let model = document(&harness).checked_model().unwrap();
        let joint = model.joints.iter().next().expect(label);
        assert_eq!(widgets::label_of(&kind_of(joint)), label);
        assert_eq!(
            (Some(joint.body), joint.base),
            (model.find_body("arm"), model.find_body("post"))
        );
        assert_eq!(joint.anchor, Vector3::new(0.0, -0.2, 0.0));
        assert_near(after(&harness, 0.005, "arm.x"), 0.0, 1e-3);
        perform(&mut harness, DocumentCommand::Undo);
        assert_eq!(document(&harness).text(), before);
    }
}

#[test]
fn an_edge_gives_its_direction_and_the_ground_gives_the_world() {
    let mut harness = shop("");
    run_tool(&mut harness, "Prismatic", &[[0.1, -0.2, 1.8], GROUND]);
    let joint = document(&harness).model().joints.iter().next().unwrap();
    assert_eq!((joint.kind, joint.base), (JointKind::Prismatic, None));
    assert_eq!(*joint.axis, Vector3::x());
}

#[test]
fn gears_take_their_ratio_from_the_wheels_and_turn_opposite_ways() {
    let mut harness = shop(r#"forces: [(name: "hand", body: "small", torque: (0, 10, 0))]"#);
    run_tool(&mut harness, "Revolute", &[SMALL, GROUND, LARGE, GROUND]);
    run_tool(&mut harness, "Gear", &[SMALL, LARGE]);
    assert_near(
        after(&harness, 0.2, "small_hinge.position / large_hinge.position"),
        -2.0,
        1e-6,
    );
}

#[test]
fn a_rack_moves_by_its_pinions_radius() {
    let mut harness = shop(r#"forces: [(name: "hand", body: "small", torque: (0, 10, 0))]"#);
    run_tool(&mut harness, "Revolute", &[SMALL, GROUND]);
    run_tool(&mut harness, "Prismatic", &[[0.1, -0.2, 1.8], GROUND]);
    // The first click is on a slide, which cannot be the pinion.
    run_tool(&mut harness, "Rack and pinion", &[ARM, SMALL, ARM]);
    assert_near(
        after(&harness, 0.2, "arm_slide.position / small_hinge.position"),
        0.25,
        1e-6,
    );
}

#[test]
fn a_spring_joins_the_two_points_and_a_force_points_where_it_was_aimed() {
    let mut harness = shop("");
    run_tool(&mut harness, "Spring", &[ARM, POST]);
    let ends = harness.state().snapshot().springs[0].ends;
    assert_eq!(ends, [[-1.5, -0.2, 1.0].into(), [0.0, -0.2, 1.6].into()]);
    perform(&mut harness, DocumentCommand::Undo);

    // The arm weighs 1570 N, and the force is that to one digit.
    run_tool(&mut harness, "Force", &[ARM, [0.0, -0.2, 2.4]]);
    assert_near(
        after(&harness, 0.005, "arm.vz") / 0.005,
        2000.0 / 160.0 - 9.81,
        1e-6,
    );
}

#[test]
fn a_bushing_holds_its_body_where_it_was_clicked() {
    let mut harness = shop("");
    run_tool(&mut harness, "Bushing", &[ARM, POST]);
    assert_near(
        after(&harness, 3.0, "arm_bushing.fz / arm.mass"),
        9.81,
        1e-2,
    );
    assert_near(after(&harness, 3.0, "arm.z"), 1.597, 2e-3);
}

#[test]
fn a_cable_winds_round_the_sheave_that_was_clicked() {
    let mut harness = shop("");
    run_tool(&mut harness, "Cable", &[POST, LARGE, ARM]);
    let model = document(&harness).checked_model().unwrap();
    let cable = model.elements.iter().next().unwrap();
    let sheave = cable.properties.records("path").nth(1).unwrap();
    assert_eq!(sheave.number("radius"), Some(0.5));
    // It comes from the left, and passes under the sheave and up its far side.
    let large = &model.bodies[model.find_body("large").unwrap()];
    assert_near((large.pose * sheave.vector("axis").unwrap()).y, -1.0, 1e-9);
    assert!(after(&harness, 0.005, "cable.length") > 4.5);
}

#[test]
fn a_tyre_goes_on_a_cylinder_and_any_other_wheel_gets_one_and_keeps_its_mass() {
    let mut harness = shop(
        r#"joints: [(name: "pin", kind: Revolute, base: "world", body: "arm", axis: (1, 0, 0))]"#,
    );
    let mass = after(&harness, 0.0, "arm.mass");
    run_tool(&mut harness, "Tyre", &[SMALL, ARM]);
    let model = document(&harness).checked_model().unwrap();
    let shapes = |name| model.bodies[model.find_body(name).unwrap()].shapes.len();
    assert_eq!(
        (model.elements.len(), shapes("small"), shapes("arm")),
        (2, 1, 2)
    );
    assert_near(after(&harness, 0.0, "arm.mass"), mass, 1e-6);
    assert!(after(&harness, 3.0, "small.deflection") > 1e-5);
}

#[test]
fn a_click_on_a_glyph_selects_its_joint_and_its_limit_drags_in_one_undo_step() {
    let mut harness = shop(&format!("joints: [{HINGE}]"));
    let (before, pivot) = (document(&harness).text(), Point3::new(-0.5, 0.0, 1.6));
    click(&mut harness, pivot.into());
    assert_eq!(harness.state().get::<Selection>().primary(), Some("hinge"));

    take_tool(&mut harness, "Revolute");
    let radius = 46.0 * harness.state().get::<ViewCamera>().lens().point_size(pivot);
    let at = |angle: f64| pivot + Vector3::new(angle.cos(), 0.0, angle.sin()) * radius;
    drag(&mut harness, at(FRAC_PI_2), at(0.8));
    let limits = document(&harness)
        .model()
        .joints
        .iter()
        .next()
        .unwrap()
        .limits;
    assert_near(limits.unwrap()[1], FRAC_PI_2 / 2.0, 1e-9);
    perform(&mut harness, DocumentCommand::Undo);
    assert_eq!(document(&harness).text(), before);
}

#[test]
fn a_dragged_arm_stops_at_its_limit_and_keeping_the_pose_shifts_neither_limit_nor_spring() {
    let spring =
        r#"(name: "stay", base: "world", base_anchor: (0, 0, 3), body: "arm", stiffness: 100)"#;
    let mut harness = shop(&format!("joints: [{HINGE}], springs: [{spring}]"));
    let before = document(&harness).text();
    drag(&mut harness, ARM.into(), [-0.9, -0.2, 2.3].into());
    let posed = harness.state().snapshot().clone();
    assert_near(posed.joints[0].position, FRAC_PI_2, 1e-6);
    assert_eq!((posed.step, document(&harness).text()), (0, before.clone()));

    perform(&mut harness, PlaybackCommand::KeepPose);
    let (app, model) = (harness.state(), document(&harness).model());
    assert!(!app.playback().started);
    assert!((app.position_of("arm") - Vector3::new(-0.5, 0.0, 2.1)).norm() < 1e-6);
    let joint = model.joints.iter().next().unwrap();
    assert_near(joint.start_position, FRAC_PI_2, 1e-6);
    assert_eq!(joint.spring.unwrap().rest_position, 0.0);
    assert_eq!(model.springs.iter().next().unwrap().rest_length, Some(1.4));
    assert_near(after(&harness, 0.005, "hinge.position"), FRAC_PI_2, 1e-3);
    perform(&mut harness, DocumentCommand::Undo);
    assert_eq!(document(&harness).text(), before);
}

#[test]
fn dragging_a_wheel_of_a_free_machine_turns_it_and_leaves_the_machine() {
    let mut harness =
        shop(r#"joints: [(name: "axle", kind: Revolute, base: "arm", body: "large")]"#);
    drag(&mut harness, LARGE.into(), [1.0, -0.05, 1.2].into());
    let app = harness.state();
    assert_near(app.snapshot().joints[0].position, FRAC_PI_2, 0.01);
    assert!((app.position_of("arm") - Vector3::new(0.0, 0.0, 1.6)).norm() < 1e-8);
}

#[test]
fn after_time_zero_a_joint_tool_offers_to_reset_or_to_keep_the_pose() {
    for (answer, has_fallen) in [("Reset", false), ("Keep this pose as the start", true)] {
        let mut harness = shop("");
        perform(&mut harness, PlaybackCommand::Play);
        harness.run_steps(12);
        run_tool(&mut harness, "Revolute", &[LARGE, GROUND]);
        assert!(!document(&harness).is_dirty());
        press(&mut harness, answer);
        assert_eq!(harness.state().position_of("large").z < 0.51, has_fallen);
        click(&mut harness, LARGE);
        click(&mut harness, GROUND);
        assert!(matches!(
            document(&harness).model().find_item("large_hinge"),
            Some(ItemId::Joint(_))
        ));
    }
}

#[test]
fn with_ctrl_a_strut_joins_the_very_points_that_were_clicked() {
    let mut harness = shop("");
    harness.event(egui::Event::ModifiersChanged(egui::Modifiers::COMMAND));
    run_tool(&mut harness, "Strut", &[ARM, POST]);
    let joint = document(&harness).model().joints.iter().next().unwrap();
    let JointKind::Strut { base_anchor } = joint.kind else {
        panic!("{joint:?}")
    };
    assert!((joint.anchor - Vector3::new(0.25, -0.2, 0.0)).norm() < 2e-3);
    assert!((base_anchor - Vector3::new(0.0, -0.2, -0.2)).norm() < 2e-3);
}

#[test]
fn a_bar_takes_a_typed_angle_and_length() {
    let mut harness = shop("");
    run_tool(&mut harness, "Bars", &[[2.0, 0.0, 2.0]]);
    for (label, text) in [("Angle", "30"), ("Length", "0.8")] {
        harness
            .get_by_role_and_label(egui::accesskit::Role::TextInput, label)
            .click();
        harness.run_steps(2);
        harness.event(egui::Event::Text(text.to_owned()));
        harness.run_steps(2);
        crate::viewport::harness::key(&mut harness, egui::Key::Enter);
    }
    let model = document(&harness).model();
    let bar = &model.bodies[model.find_body("bar").unwrap()];
    let span = bar.pose * bar.shapes[2].pose.translation.vector;
    assert_near(span.z, 0.4, 1e-6);
    assert_near(span.norm(), 0.8, 1e-6);
}

#[test]
fn motor_turns_its_joint_and_draws_from_a_battery_that_is_placed_later() {
    let axle = r#"joints: [(name: "axle", kind: Revolute, base: "world", body: "small")]"#;
    let mut harness = shop(axle);
    run_tool(&mut harness, "Motor", &[SMALL]);
    // Before the loose arm falls onto it.
    let speed = after(&harness, 0.25, "axle.speed");
    assert!((speed - FRAC_PI_2).abs() < 1e-6, "{speed}");
    run_tool(&mut harness, "Battery", &[GROUND]);
    assert!(after(&harness, 0.25, "battery.energy") > 0.0);
}

#[test]
fn cylinder_holds_its_part_and_is_connected_to_a_pump_that_is_placed_later() {
    let mut harness = shop(&format!("joints: [{HINGE}]"));
    run_tool(&mut harness, "Hydraulic cylinder", &[ARM, POST]);
    assert!(after(&harness, 0.5, "hinge.position").abs() < 1e-4);
    run_tool(&mut harness, "Pump", &[GROUND]);
    assert!(document(&harness).text().contains(r#"pump: "pump""#));
    assert!(after(&harness, 0.5, "arm_cylinder.cap_pressure") > 0.0);
}
