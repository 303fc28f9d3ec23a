use egui::{Event, Key, Modifiers, RawInput};
use gilrs::{Axis, Button, EventType};
use trunnion_scene::Path;

use super::*;
use crate::editor::tests::{YARD, editor};

fn key(key: Key, pressed: bool) -> Event {
    let modifiers = Modifiers::NONE;
    Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    }
}

/// A frame with these events. Returns those that are left for the panels.
fn frame(editor: &mut Editor, events: &[Event], typing: bool) -> Vec<Event> {
    let mut input = RawInput {
        events: events.to_vec(),
        ..RawInput::default()
    };
    editor.take_keys(&mut input, typing);
    editor.pass(0.1);
    input.events
}

/// Only a button's code can be made without a device. It serves for axes too.
fn code() -> gilrs::ev::Code {
    Button::South.to_nec().unwrap()
}

fn stick(editor: &mut Editor, event: EventType) {
    editor.take_stick_event(0, "Wheel".to_owned(), event);
    editor.pass(0.1);
}

fn speed(editor: &Editor) -> f64 {
    (editor.state_of("cart").velocity.x * 1e4).round() / 1e4
}

fn listen(editor: &mut Editor, control: Control, index: usize) {
    let input = Path::from("inputs").index(0);
    editor.perform(Command::Bind(Some(Binding {
        input,
        control,
        index,
    })));
}

#[test]
fn a_drive_key_starts_the_run_and_is_kept_from_the_panels() {
    let mut editor = editor(YARD);
    let left = frame(&mut editor, &[key(Key::W, true), key(Key::F, true)], false);
    assert_eq!((left, speed(&editor)), (vec![key(Key::F, true)], 1.0));
    frame(&mut editor, &[key(Key::W, false)], false);
    assert_eq!(speed(&editor), 0.0);
}

#[test]
fn a_tap_within_one_frame_drives_for_that_frame() {
    let mut editor = editor(YARD);
    frame(&mut editor, &[key(Key::S, true), key(Key::S, false)], false);
    assert_eq!(speed(&editor), -1.0);
    frame(&mut editor, &[], false);
    assert_eq!(speed(&editor), 0.0);
}

#[test]
fn typing_in_a_field_does_not_drive() {
    let mut editor = editor(YARD);
    let left = frame(&mut editor, &[key(Key::W, true)], true);
    assert!(left.len() == 1 && !editor.run.started);
}

#[test]
fn losing_the_focus_lets_go_of_the_keys() {
    let mut editor = editor(YARD);
    frame(&mut editor, &[key(Key::W, true)], false);
    frame(&mut editor, &[Event::WindowFocused(false)], false);
    assert_eq!(speed(&editor), 0.0);
}

#[test]
fn a_stick_drives_beyond_its_dead_zone_until_it_is_unplugged() {
    let mut editor = editor(YARD);
    stick(&mut editor, EventType::Connected);
    stick(
        &mut editor,
        EventType::AxisChanged(Axis::LeftStickY, 0.05, code()),
    );
    assert!(!editor.run.started);
    stick(
        &mut editor,
        EventType::AxisChanged(Axis::LeftStickY, 0.6, code()),
    );
    assert_eq!(speed(&editor), 0.5);
    stick(&mut editor, EventType::Disconnected);
    assert_eq!((speed(&editor), editor.devices.sticks.len()), (0.0, 0));
}

#[test]
fn moving_an_axis_that_no_gamepad_has_binds_it_in_that_direction() {
    let mut editor = editor(YARD);
    stick(
        &mut editor,
        EventType::AxisChanged(Axis::LeftZ, -1.0, code()),
    );
    listen(&mut editor, Control::Axis, 1);
    // A pedal that trembles at its end is not being moved.
    stick(
        &mut editor,
        EventType::AxisChanged(Axis::LeftZ, -0.98, code()),
    );
    for value in [-0.1, -0.8, -1.0] {
        stick(
            &mut editor,
            EventType::AxisChanged(Axis::Unknown, value, code()),
        );
    }
    editor.perform(Command::Run(RunCommand::Play));
    editor.pass(0.1);
    let bound = &editor.model().inputs.iter().next().unwrap().axes[1];
    assert!(bound.invert && bound.axis.starts_with("Axis"));
    assert_eq!(speed(&editor), 1.0);
}

#[test]
fn pressing_a_key_or_a_button_binds_it() {
    let mut editor = editor(YARD);
    listen(&mut editor, Control::Key { increase: true }, 0);
    frame(
        &mut editor,
        &[key(Key::ArrowUp, true), key(Key::ArrowUp, false)],
        false,
    );
    listen(&mut editor, Control::Button { increase: false }, 0);
    stick(&mut editor, EventType::ButtonPressed(Button::South, code()));
    assert!(!editor.run.started);

    frame(&mut editor, &[key(Key::ArrowUp, true)], false);
    assert_eq!(speed(&editor), 1.0);
    frame(&mut editor, &[key(Key::ArrowUp, false)], false);
    stick(&mut editor, EventType::ButtonPressed(Button::South, code()));
    assert_eq!(speed(&editor), -1.0);
}
