//! Machines built from an empty scene, by the clicks and keys that the tutorial gives.

use egui::Key;
use trunnion_sim::Simulation;

use super::Window;
use crate::Command;
use crate::files::{FileCommand, NEW_SCENE};

impl Window {
    /// Clicks where a point of the world is seen.
    fn tap(&mut self, point: [f64; 3]) -> &mut Self {
        self.click_at(self.seen(point))
    }

    /// The dock's tabs have no names, so this one is found from the tree's search box.
    fn open_library(&mut self) -> &mut Self {
        self.click_at(self.find("Search").rect().left_top() + egui::vec2(60.0, -24.0))
    }

    fn click_at(&mut self, place: egui::Pos2) -> &mut Self {
        self.0.input_mut().time = Some(self.0.ctx.input(|input| input.time) + 1.0);
        self.0.hover_at(place);
        self.0.drag_at(place);
        self.0.drop_at(place);
        self.rest()
    }

    fn sweep(&mut self, from: egui::Pos2, to: egui::Pos2) -> &mut Self {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from.lerp(to, 0.5));
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.rest()
    }

    fn seen(&self, point: [f64; 3]) -> egui::Pos2 {
        let camera = self.0.state().viewport.camera;
        let place = camera.lens().project(point.into()).unwrap();
        assert!(camera.rect.contains(place), "{point:?} is out of sight");
        place
    }

    fn simulation(&mut self) -> Simulation {
        Simulation::of(&self.editor().document).unwrap()
    }
}

/// A crank of 0.4 m, a coupler of 1.3 m and a rocker of 0.9 m, on pivots 1.2 m apart.
fn four_bar() -> Window {
    let mut window = Window::on(NEW_SCENE);
    let pins = [
        [-0.6, 0.0, 0.5],
        [-0.6, 0.0, 0.9],
        [0.6, 0.0, 1.4],
        [0.6, 0.0, 0.5],
    ];
    window.click("Bars");
    for pin in pins {
        window.tap(pin);
    }
    let boss = |pin: usize, y: f64| [pins[pin][0], y, pins[pin][2]];
    let (crank, rocker, ground) = ([-0.6, -0.02, 0.7], [0.6, -0.02, 0.9], [0.0, -1.0, 0.0]);
    window.click("Joints").click("Revolute");
    window.tap(boss(1, -0.075)).tap(crank);
    window.tap(boss(2, -0.075)).tap(rocker);
    window.tap(boss(3, -0.025)).tap(ground);
    window.tap(boss(0, -0.025)).tap(ground);
    window.click("Drive").click("Speed").enter("Target", "180");
    window
}

#[test]
fn a_four_bar_with_a_motor_takes_under_25_clicks_and_rocks_by_the_law_of_cosines() {
    let mut window = four_bar();
    window.run_for(0.1);
    assert!(window.0.state().clicks < 25, "{}", window.0.state().clicks);

    let (mut simulation, mut swing) = (window.simulation(), [f64::MAX, f64::MIN]);
    while simulation.time() < 2.0 {
        simulation.step().unwrap();
        let angle = simulation.read("bar3_hinge.position").unwrap();
        swing = [swing[0].min(angle), swing[1].max(angle)];
    }
    // The rocker turns back where the crank and the coupler are in line.
    let facing = |reach: f64| ((1.44 + 0.81 - reach * reach) / (2.0 * 1.2 * 0.9)).acos();
    assert!((swing[1] - swing[0] - (facing(1.7) - facing(0.9))).abs() < 1e-3);
}

#[test]
fn dragging_the_crank_of_a_paused_four_bar_keeps_its_loop_closed() {
    let mut window = four_bar();
    window.press(Key::Escape).press(Key::Escape);
    let [from, to] = [[-0.6, -0.02, 0.7], [-0.3, -0.02, 0.5]].map(|point| window.seen(point));
    let posed = window
        .sweep(from, to)
        .editor()
        .run
        .snapshot
        .clone()
        .unwrap();
    assert!(posed.joints.iter().all(|joint| joint.gap < 1e-8));

    window.click("Use this pose as the start");
    let model = window.editor().model().clone();
    let crank = model.joints.iter().last().unwrap();
    assert!((crank.start_position.to_degrees() - 90.0).abs() < 1.0);
    // Where circles of 1.3 m about the crank's pin and of 0.9 m about the rocker's pivot meet.
    let pin = model.bodies[model.find_body("bar3").unwrap()]
        .pose
        .translation;
    assert!((pin.x - 0.75).abs() < 0.01 && (pin.z - 0.5 - 0.8874).abs() < 0.01);
}

#[test]
fn a_saved_selection_is_placed_from_the_library_and_follows_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("parts/linkage.ron");
    let mut window = four_bar();
    window.press(Key::Escape).click("bar");
    for bar in ["bar2", "bar3"] {
        window.click_with(bar, egui::Modifiers::COMMAND);
    }
    window.open_library().click("Save the selection…");
    window
        .editor()
        .perform(Command::File(FileCommand::Choose(file.clone())));
    window.rest().click("Linkage").tap([0.0, -1.0, 0.0]);
    assert_eq!(window.editor().model().joints.len(), 8);
    assert!((window.simulation().read("linkage2.bar.y").unwrap() + 1.0).abs() < 1e-9);

    let faster = std::fs::read_to_string(&file)
        .unwrap()
        .replace("180", "360");
    std::fs::write(&file, faster).unwrap();
    window.0.event(egui::Event::WindowFocused(true));
    let mut simulation = window.rest().simulation();
    simulation.step().unwrap();
    let speed = simulation.read("linkage2.bar_hinge.speed").unwrap();
    assert!((speed - std::f64::consts::TAU).abs() < 1e-3);
}
