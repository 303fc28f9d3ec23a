//! The editor as a whole, and what the other modules' tests share.

use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use nalgebra::{Isometry3, Vector3};
use trunnion_scene::{Path, Value};

use super::*;

/// A crate on the floor, a ball in the air, and a cart on a rail that an input drives.
pub const YARD: &str = r#"Scene(
    version: 1,
    parameters: [(name: "gap", value: "2 m")],
    inputs: [(name: "drive", ramp: 0, keys: [(increase: "W", decrease: "S")], axes: [(axis: "LeftStickY", dead_zone: 0.2)])],
    bodies: [
        (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
        (name: "crate", position: (0, 0, 0.5), shapes: [(geometry: Box(size: (1, 1, 1)))]),
        (name: "ball", position: ("gap", 0, 100), shapes: [(geometry: Sphere(radius: 0.1))]),
        (name: "cart", position: (0, 3, 1), shapes: [(geometry: Box(size: (1, 0.5, 0.2)))]),
    ],
    joints: [
        (name: "rail", kind: Prismatic, base: "world", body: "cart", axis: (1, 0, 0), drive: Speed(target: "drive * 1 m/s")),
    ],
)
"#;

/// An editor on this scene, with its first snapshot in.
pub fn editor(text: &str) -> Editor {
    let mut editor = Editor::new(Document::from_text(text), Waker::noop());
    editor.settle();
    editor
}

impl Editor {
    /// Waits until no other thread has work left.
    pub fn settle(&mut self) {
        loop {
            self.run.flush();
            self.receive();
            if !(self.run.is_busy()
                || self.answers.is_busy()
                || self.lab.is_busy()
                || self.checking.is_busy()
                || self.imports.is_busy())
            {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn perform(&mut self, command: Command) {
        self.apply(command);
        self.settle();
    }

    /// One frame that lasts this long, on a machine that keeps up.
    pub fn pass(&mut self, seconds: f64) {
        self.run.tick(seconds);
        self.settle();
    }

    pub fn state_of(&self, body: &str) -> &sim::BodyState {
        &self.run.snapshot.as_ref().unwrap().bodies[self.figures.find(body).unwrap()]
    }

    pub fn position_of(&self, body: &str) -> Vector3<f64> {
        self.state_of(body).world_from_body.translation.vector
    }
}

pub fn set(path: Path, value: Value) -> Command {
    let edit = Edit::Set { path, value };
    Command::Edit { edit, merge: None }
}

pub fn body(index: usize) -> Path {
    Path::from("bodies").index(index)
}

fn moved(body: &str, pose: Isometry3<f64>) -> Command {
    let poses = vec![(body.to_owned(), pose)];
    Command::Move(Grip { gesture: 1, poses })
}

#[test]
fn a_move_at_time_zero_adds_to_the_expression_and_is_one_undo_step() {
    let mut editor = editor(YARD);
    for x in [2.1, 2.3, 2.5] {
        editor.perform(moved("ball", Isometry3::translation(x, 0.0, 100.0)));
    }
    assert!((editor.position_of("ball").x - 2.5).abs() < 1e-9);
    let written = editor.document.get(&body(2).field("position").index(0));
    assert!(written.unwrap().as_text().unwrap().starts_with("gap + "));

    editor.perform(Command::Undo);
    assert_eq!(editor.document.text(), YARD);
    assert_eq!(editor.position_of("ball").x, 2.0);
}

#[test]
fn a_turn_about_one_axis_changes_one_angle_even_past_a_quarter_turn() {
    for angle in [0.3, FRAC_PI_2, 2.5] {
        let mut editor = editor(YARD);
        let pose = Isometry3::new(Vector3::z() * 0.5, Vector3::y() * angle);
        editor.perform(moved("crate", pose));
        assert!(
            editor
                .state_of("crate")
                .world_from_body
                .rotation
                .angle_to(&pose.rotation)
                < 1e-6
        );
        let written = editor.document.get(&body(1).field("rotation").index(0));
        assert_eq!(written.unwrap().as_number(), Some(0.0), "{angle}");
    }
}

#[test]
fn a_move_after_time_zero_changes_only_the_run() {
    let mut editor = editor(YARD);
    editor.perform(Command::Run(RunCommand::Step));
    editor.perform(moved("ball", Isometry3::translation(7.0, 0.0, 3.0)));
    assert_eq!(editor.position_of("ball").x, 7.0);
    assert!(!editor.document.is_dirty());

    editor.perform(Command::Run(RunCommand::Reset));
    assert_eq!(editor.position_of("ball").x, 2.0);
}

#[test]
fn an_edit_reaches_the_run_and_everything_keeps_moving() {
    let mut editor = editor(YARD);
    editor.perform(Command::Run(RunCommand::Play));
    editor.pass(0.5001);
    editor.perform(set(body(2).field("mass"), Value::number(3.0)));
    editor.pass(0.5);
    assert_eq!(editor.state_of("ball").mass, 3.0);
    assert!((editor.state_of("ball").velocity.z + 9.81).abs() < 1e-9);
}

#[test]
fn a_wrong_value_leaves_the_run_with_its_last_good_scene_and_bars_a_new_one() {
    let mut editor = editor(YARD);
    editor.perform(set(body(2).field("mass"), Value::number(3.0)));
    editor.perform(Command::Run(RunCommand::Step));
    editor.perform(set(body(2).field("mass"), Value::text("3 m")));
    assert_eq!(editor.state_of("ball").mass, 3.0);

    editor.perform(Command::Run(RunCommand::Reset));
    editor.perform(Command::Run(RunCommand::Play));
    assert!(!editor.run.playing && editor.notice.is_some());
}

#[test]
fn selecting_a_component_covers_its_parts_and_no_namesake() {
    let mut selection = Selection::default();
    selection.apply(SelectCommand::Toggle("truck".to_owned()));
    assert!(selection.covers("truck.mast.fork") && !selection.covers("truck_2.mast"));
    selection.apply(SelectCommand::Toggle("truck".to_owned()));
    assert_eq!(selection, Selection::default());
}

#[test]
fn a_panic_in_the_background_becomes_its_message() {
    let mut background = Background::<()>::new(Waker::noop());
    background.start(|| panic!("row {} is missing", 3));
    let result = std::iter::repeat_with(|| background.poll())
        .flatten()
        .next();
    assert_eq!(result, Some(Err("row 3 is missing".to_owned())));
}
