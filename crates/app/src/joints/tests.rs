//! Each tool, worked by clicks and drags. What it makes is then run, and held against physics.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Point3, Vector3};
use trunnion_scene::{Document, JointKind, Part, schema};
use trunnion_sim::Simulation;

use crate::Command;
use crate::run::RunCommand;
use crate::viewport::bench::{Bench, bench, click, drag, press, take_tool};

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

fn shop(more: &str) -> Bench {
    let scene = format!("{}{more})", SHOP.trim_end_matches(')'));
    let mut bench = bench(&scene, [0.0, 0.0, 1.0].into());
    bench.run_steps(2);
    bench
}

fn wield(bench: &mut Bench, tool: &'static str, points: &[[f64; 3]]) {
    take_tool(bench, tool);
    points.iter().for_each(|&point| click(bench, point));
}

fn document(bench: &Bench) -> &Document {
    &bench.state().0.document
}

fn perform(bench: &mut Bench, command: Command) {
    bench.state_mut().0.perform(command);
    bench.run_steps(2);
}

/// The value of an expression after some seconds of a fresh run.
fn after(bench: &Bench, seconds: f64, expression: &str) -> f64 {
    let mut simulation = Simulation::of(document(bench)).unwrap();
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
    let mut bench = shop("");
    let before = document(&bench).text();
    assert_eq!(super::JOINTS.tools.len(), schema::JOINT_KINDS.len());
    for tool in super::JOINTS.tools {
        wield(&mut bench, tool.label, &[ARM, POST]);
        let model = document(&bench).checked_model().unwrap();
        let joint = model.joints.iter().next().expect(tool.label);
        assert_eq!(crate::widgets::label_of(&super::kind_of(joint)), tool.label);
        assert_eq!(
            (Some(joint.body), joint.base),
            (model.find_body("arm"), model.find_body("post"))
        );
        assert_eq!(joint.anchor, Vector3::new(0.0, -0.2, 0.0));
        assert_near(after(&bench, 0.005, "arm.x"), 0.0, 1e-3);
        perform(&mut bench, Command::Undo);
        assert_eq!(document(&bench).text(), before);
    }
}

#[test]
fn an_edge_gives_its_direction_and_the_ground_gives_the_world() {
    let mut bench = shop("");
    wield(&mut bench, "Prismatic", &[[0.1, -0.2, 1.8], GROUND]);
    let joint = document(&bench).model().joints.iter().next().unwrap();
    assert_eq!((joint.kind, joint.base), (JointKind::Prismatic, None));
    assert_eq!(*joint.axis, Vector3::x());
}

#[test]
fn gears_take_their_ratio_from_the_wheels_and_turn_opposite_ways() {
    let mut bench = shop(r#"forces: [(name: "hand", body: "small", torque: (0, 10, 0))]"#);
    wield(&mut bench, "Revolute", &[SMALL, GROUND, LARGE, GROUND]);
    wield(&mut bench, "Gear", &[SMALL, LARGE]);
    assert_near(
        after(&bench, 0.2, "small_hinge.position / large_hinge.position"),
        -2.0,
        1e-6,
    );
}

#[test]
fn a_rack_moves_by_its_pinions_radius() {
    let mut bench = shop(r#"forces: [(name: "hand", body: "small", torque: (0, 10, 0))]"#);
    wield(&mut bench, "Revolute", &[SMALL, GROUND]);
    wield(&mut bench, "Prismatic", &[[0.1, -0.2, 1.8], GROUND]);
    // The first click is on a slide, which cannot be the pinion.
    wield(&mut bench, "Rack and pinion", &[ARM, SMALL, ARM]);
    assert_near(
        after(&bench, 0.2, "arm_slide.position / small_hinge.position"),
        0.25,
        1e-6,
    );
}

#[test]
fn a_spring_joins_the_two_points_and_a_force_points_where_it_was_aimed() {
    let mut bench = shop("");
    wield(&mut bench, "Spring", &[ARM, POST]);
    let ends = bench.state().0.run.snapshot.as_ref().unwrap().springs[0].ends;
    assert_eq!(ends, [[-1.5, -0.2, 1.0].into(), [0.0, -0.2, 1.6].into()]);
    perform(&mut bench, Command::Undo);

    // The arm weighs 1570 N, and the force is that to one digit.
    wield(&mut bench, "Force", &[ARM, [0.0, -0.2, 2.4]]);
    assert_near(
        after(&bench, 0.005, "arm.vz") / 0.005,
        2000.0 / 160.0 - 9.81,
        1e-6,
    );
}

#[test]
fn a_click_on_a_glyph_selects_its_joint_and_its_limit_drags_in_one_undo_step() {
    let mut bench = shop(&format!("joints: [{HINGE}]"));
    let (before, pivot) = (document(&bench).text(), Point3::new(-0.5, 0.0, 1.6));
    click(&mut bench, pivot.into());
    assert_eq!(bench.state().0.selection.primary(), Some("hinge"));

    take_tool(&mut bench, "Revolute");
    let radius = 46.0 * bench.state().1.camera.lens().point_size(pivot);
    let at = |angle: f64| pivot + Vector3::new(angle.cos(), 0.0, angle.sin()) * radius;
    drag(&mut bench, at(FRAC_PI_2), at(0.8));
    let limits = document(&bench)
        .model()
        .joints
        .iter()
        .next()
        .unwrap()
        .limits;
    assert_near(limits.unwrap()[1], FRAC_PI_2 / 2.0, 1e-9);
    perform(&mut bench, Command::Undo);
    assert_eq!(document(&bench).text(), before);
}

#[test]
fn a_dragged_arm_stops_at_its_limit_and_keeping_the_pose_shifts_neither_limit_nor_spring() {
    let spring =
        r#"(name: "stay", base: "world", base_anchor: (0, 0, 3), body: "arm", stiffness: 100)"#;
    let mut bench = shop(&format!("joints: [{HINGE}], springs: [{spring}]"));
    let before = document(&bench).text();
    drag(&mut bench, ARM.into(), [-0.9, -0.2, 2.3].into());
    let posed = bench.state().0.run.snapshot.clone().unwrap();
    assert_near(posed.joints[0].position, FRAC_PI_2, 1e-6);
    assert_eq!((posed.step, document(&bench).text()), (0, before.clone()));

    perform(&mut bench, Command::KeepPose);
    let (editor, model) = (&bench.state().0, document(&bench).model());
    assert!(!editor.run.started);
    assert!((editor.position_of("arm") - Vector3::new(-0.5, 0.0, 2.1)).norm() < 1e-6);
    let joint = model.joints.iter().next().unwrap();
    assert_near(joint.start_position, FRAC_PI_2, 1e-6);
    assert_eq!(joint.spring.unwrap().rest_position, 0.0);
    assert_eq!(model.springs.iter().next().unwrap().rest_length, Some(1.4));
    assert_near(after(&bench, 0.005, "hinge.position"), FRAC_PI_2, 1e-3);
    perform(&mut bench, Command::Undo);
    assert_eq!(document(&bench).text(), before);
}

#[test]
fn dragging_a_wheel_of_a_free_machine_turns_it_and_leaves_the_machine() {
    let mut bench = shop(r#"joints: [(name: "axle", kind: Revolute, base: "arm", body: "large")]"#);
    drag(&mut bench, LARGE.into(), [1.0, -0.05, 1.2].into());
    let editor = &bench.state().0;
    assert_near(
        editor.run.snapshot.as_ref().unwrap().joints[0].position,
        FRAC_PI_2,
        0.01,
    );
    assert!((editor.position_of("arm") - Vector3::new(0.0, 0.0, 1.6)).norm() < 1e-8);
}

#[test]
fn after_time_zero_a_joint_tool_offers_to_reset_or_to_keep_the_pose() {
    for (answer, has_fallen) in [("Reset", false), ("Keep this pose as the start", true)] {
        let mut bench = shop("");
        perform(&mut bench, Command::Run(RunCommand::Play));
        bench.run_steps(12);
        wield(&mut bench, "Revolute", &[LARGE, GROUND]);
        assert!(!document(&bench).is_dirty());
        press(&mut bench, answer);
        assert_eq!(bench.state().0.position_of("large").z < 0.51, has_fallen);
        click(&mut bench, LARGE);
        click(&mut bench, GROUND);
        assert!(matches!(
            document(&bench).model().find("large_hinge"),
            Some(Part::Joint(_))
        ));
    }
}
