//! The viewport without a window, and a user's hand on it, for the tests of tools.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Ui};
use egui_kittest::{Harness, kittest::Queryable};
use nalgebra::Point3;
use trunnion_scene::DisplayUnits;

use super::Viewport;
use crate::editor::ViewCommand;
use crate::editor::tests::editor;
use crate::panels::{Desk, Plotted};
use crate::{Command, Editor};

pub type Bench = Harness<'static, (Editor, Viewport)>;

/// Looks at a point of a scene from 8 m, where lengths snap to 50 mm. Each frame lasts 50 ms.
pub fn bench(scene: &str, focus: Point3<f64>) -> Bench {
    let show = |ui: &mut Ui, (editor, viewport): &mut (Editor, Viewport)| {
        let plotted = Plotted::default();
        let mut desk = Desk::new(editor, DisplayUnits::default(), &plotted);
        viewport.show(ui, &mut desk);
        let mut commands = desk.commands;
        commands.extend(viewport.tools.grip.clone().map(Command::Move));
        for command in commands {
            editor.apply(command);
        }
        editor.pass(0.05);
    };
    let mut bench = Harness::new_ui_state(show, (editor(scene), Viewport::default()));
    let camera = &mut bench.state_mut().1.camera;
    (camera.focus, camera.distance) = (focus, 8.0);
    bench
}

pub fn on_screen(bench: &Bench, point: impl Into<Point3<f64>>) -> Pos2 {
    bench.state().1.camera.lens().project(point.into()).unwrap()
}

pub fn button(bench: &mut Bench, pos: Pos2, pressed: bool) {
    let button = PointerButton::Primary;
    let modifiers = bench.ctx.input(|input| input.modifiers);
    bench.event(Event::PointerMoved(pos));
    bench.event(Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    });
    bench.step();
}

/// Holds the pointer at `to` for a second before letting go. From a point to itself it is a click.
pub fn drag(bench: &mut Bench, from: Point3<f64>, to: Point3<f64>) {
    let [from, to] = [from, to].map(|point| on_screen(bench, point));
    button(bench, from, true);
    if from != to {
        bench.event(Event::PointerMoved(to));
        bench.run_steps(20);
    }
    button(bench, to, false);
}

pub fn click(bench: &mut Bench, point: [f64; 3]) {
    drag(bench, point.into(), point.into());
    bench.run_steps(2);
}

pub fn take_tool(bench: &mut Bench, label: &'static str) {
    let command = Command::View(ViewCommand::Tool(Some(label)));
    bench.state_mut().0.apply(command);
    bench.run_steps(2);
}

/// Clicks the widget with this label.
pub fn press(bench: &mut Bench, label: &str) {
    bench.get_by_label(label).click();
    bench.run_steps(3);
}

pub fn key(bench: &mut Bench, key: Key) {
    bench.key_press_modifiers(Modifiers::NONE, key);
    bench.run_steps(3);
}
