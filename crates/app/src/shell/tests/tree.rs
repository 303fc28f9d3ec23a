//! The model tree.

use egui::{Key, Modifiers};

use super::{GATE, Window};
use crate::selection::{SelectCommand, Selection};

fn selected(window: &mut Window) -> Vec<String> {
    window
        .app()
        .get::<Selection>()
        .names()
        .map(str::to_owned)
        .collect()
}

pub fn many_bodies(count: usize) -> String {
    let body = |index| {
        format!(
            "(name: \"ball_{index}\", fixed: true, position: ({index}, 0, 0), shapes: [(geometry: Sphere(radius: 0.1))]),\n"
        )
    };
    format!(
        "Scene(version: 1, bodies: [{}])",
        (0..count).map(body).collect::<String>()
    )
}

#[test]
fn only_the_rows_on_the_screen_exist_and_a_search_finds_the_others() {
    let mut window = Window::on(&many_bodies(10_000));
    assert!(window.shows("ball_0") && !window.shows("ball_40"));
    window.click("Search").write("L_9876").click("ball_9876");
    assert_eq!(selected(&mut window), ["ball_9876"]);
}

#[test]
fn a_part_selected_elsewhere_is_scrolled_into_view() {
    let mut window = Window::on(&many_bodies(500));
    window.app().apply(SelectCommand::Toggle("ball_400".into()));
    assert!(window.rest().shows("ball_401"));
}

#[test]
fn shift_selects_a_range_and_control_takes_one_out() {
    let mut window = Window::on(GATE);
    window
        .click("floor")
        .click_with("crate", Modifiers::SHIFT)
        .click_with("arm", Modifiers::COMMAND);
    assert_eq!(selected(&mut window), ["crate", "floor"]);
}

#[test]
fn renaming_rewrites_every_use_and_keeps_the_selection() {
    let mut window = Window::on(GATE);
    window
        .click("arm")
        .press(Key::F2)
        .write("boom")
        .press(Key::Enter);
    assert_eq!(window.text(), GATE.replace("\"arm", "\"boom"));
    assert_eq!(selected(&mut window), ["boom"]);
}

#[test]
fn a_name_that_is_taken_is_refused() {
    let mut window = Window::on(GATE);
    window.click("arm").enter("Name", "crate");
    assert_eq!(window.text(), GATE);
}

#[test]
fn deleting_says_what_depends_on_the_part_and_can_take_that_too() {
    let mut window = Window::on(GATE);
    window.click("arm").press(Key::Delete);
    assert!(window.shows("Delete arm?") && window.shows("  pivot") && window.shows("  height"));
    assert_eq!(window.text(), GATE);
    window.click("Delete with its dependents");
    assert!(!window.text().contains("arm"), "{}", window.text());
    assert_eq!(window.app().document().problems(), []);
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.text(), GATE);
}

#[test]
fn a_part_that_nothing_uses_is_deleted_at_once() {
    let mut window = Window::on(GATE);
    window.click("crate").press(Key::Delete);
    assert!(!window.text().contains("crate") && !window.shows("crate"));
}

#[test]
fn parts_are_put_into_a_group_that_is_named_in_place() {
    let mut window = Window::on(GATE);
    window
        .click("arm")
        .click_with("pivot", Modifiers::COMMAND)
        .find("pivot")
        .click_secondary();
    window
        .rest()
        .click("Group")
        .click("New group")
        .write("Gate")
        .press(Key::Enter);
    assert_eq!(window.text().matches(r#"group: "Gate""#).count(), 2);
    window.click("floor").click("Gate");
    assert_eq!(selected(&mut window), ["arm", "pivot"]);
}

#[test]
fn a_duplicate_is_selected_in_place_of_its_original() {
    let mut window = Window::on(GATE);
    window.click("crate").press_with(Modifiers::COMMAND, Key::D);
    let copy = selected(&mut window).remove(0);
    assert!(copy != "crate" && window.app().document().model().find_body(&copy).is_some());
}

#[test]
fn a_part_of_a_component_leads_to_the_components_parameters() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gate.ron");
    std::fs::write(&file, GATE).unwrap();
    let mut window = Window::on(&format!(
        "Scene(version: 1, components: [(name: \"east\", file: {file:?})])"
    ));
    window.click("Search").write("arm").click("arm");
    assert!(window.shows("9 kg"));
    window
        .click("Go to east")
        .enter("Reach", "2400")
        .assert_holds(r#"(name: "reach", value: "2400 mm")"#);
    window.enter("Reach", "2 t").assert_holds(r#""2400 mm""#);
    assert!(window.shows("where a length (m) is needed"));
    assert!(window.press(Key::Escape).click("arm").shows("18 kg"));
}

#[test]
fn ctrl_v_pastes_what_was_copied_here_or_in_another_window() {
    let mut window = Window::on(&many_bodies(1));
    window
        .click("ball_0")
        .press_with(Modifiers::COMMAND, Key::C);
    window.press_with(Modifiers::COMMAND, Key::V);
    assert_eq!(window.app().document().model().bodies.iter().count(), 2);

    // The window's integration sends the system's clipboard as text, right after the key.
    let key = egui::Event::Key {
        key: Key::V,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    let text = egui::Event::Text(many_bodies(1).replace("ball_0", "guest"));
    window.0.input_mut().events.extend([key, text]);
    window.rest().assert_holds("guest");
}
