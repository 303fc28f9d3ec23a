use egui::vec2;
use egui_kittest::kittest::Queryable;
use nalgebra::{Point3, Vector3};

use super::bench::{Bench, drag};
use super::*;
use crate::Command;
use crate::editor::tests::YARD;
use crate::editor::{Handles, Overlay, ViewCommand};
use crate::figures::Bounds;
use crate::run::RunCommand;

const CRATE: Point3<f64> = Point3::new(0.0, 0.0, 0.5);

fn bench() -> Bench {
    super::bench::bench(YARD, CRATE)
}

/// A length that is `points` long on the screen, at the crate.
fn length(bench: &Bench, points: f64) -> f64 {
    points * bench.state().1.camera.lens().point_size(CRATE)
}

#[test]
fn a_click_selects_a_body_and_one_on_the_floor_selects_nothing() {
    let mut bench = bench();
    drag(&mut bench, CRATE, CRATE);
    assert_eq!(bench.state().0.selection.primary(), Some("crate"));
    bench.run_steps(4);
    let floor = Point3::new(1.5, -1.5, 0.0);
    drag(&mut bench, floor, floor);
    assert_eq!(bench.state().0.selection.primary(), None);
}

#[test]
fn dragging_an_arrow_slides_the_body_along_it_and_leaves_the_camera() {
    let mut bench = bench();
    drag(&mut bench, CRATE, CRATE);
    let (camera, handle) = (
        bench.state().1.camera,
        CRATE + Vector3::x() * length(&bench, 70.0),
    );
    drag(&mut bench, handle, handle + Vector3::x() * 1.25);
    let (editor, viewport) = bench.state();
    assert!((editor.position_of("crate") - Vector3::new(1.25, 0.0, 0.5)).norm() < 1e-9);
    assert!(editor.document.is_dirty() && viewport.camera == camera);
}

#[test]
fn dragging_a_ring_turns_the_body_about_its_axis() {
    let mut bench = bench();
    bench
        .state_mut()
        .0
        .apply(Command::View(ViewCommand::Handles(Handles::Rotate)));
    drag(&mut bench, CRATE, CRATE);
    let radius = length(&bench, 78.0);
    let on_ring = |degrees: f64| {
        CRATE + Vector3::new(degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0) * radius
    };
    drag(&mut bench, on_ring(-45.0), on_ring(-15.0));
    let turn = bench
        .state()
        .0
        .state_of("crate")
        .world_from_body
        .rotation
        .scaled_axis();
    assert!(
        (turn - Vector3::z() * 30_f64.to_radians()).norm() < 1e-6,
        "{turn}"
    );
}

#[test]
fn dragging_a_body_while_it_runs_pulls_it_and_edits_nothing() {
    let mut bench = bench();
    bench.state_mut().0.apply(Command::Run(RunCommand::Play));
    drag(&mut bench, CRATE, CRATE + Vector3::z() * 1.5);
    let editor = &bench.state().0;
    assert!(editor.position_of("crate").z > 1.0 && !editor.document.is_dirty());
    bench.run_steps(60);
    assert!(bench.state().0.position_of("crate").z < 0.9);
}

#[test]
fn the_contact_legend_gives_the_scale_of_the_crates_weight() {
    let mut bench = bench();
    let editor = &mut bench.state_mut().0;
    editor.apply(Command::Run(RunCommand::Play));
    Overlay::ALL
        .into_iter()
        .for_each(|overlay| editor.apply(Command::View(ViewCommand::Overlay(overlay, true))));
    bench.run_steps(3);
    // Each corner carries a quarter of 9810 N.
    assert!(bench.query_by_label("2000 N").is_some());
}

#[test]
fn a_ray_through_a_points_image_passes_through_the_point() {
    let (lens, point) = (Camera::default().lens(), Point3::new(0.7, -0.4, 1.1));
    assert!(lens.ray(lens.project(point).unwrap()).passes(point, 1e-5));
}

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_panning_takes_the_focus_along() {
    let (mut camera, point) = (Camera::default(), Point3::new(0.7, -0.4, 1.1));
    let before = camera.lens().project(point).unwrap();
    camera.zoom(0.4, point);
    assert!(camera.lens().project(point).unwrap().distance(before) < 0.01);

    let (focus, drag) = (camera.focus, vec2(30.0, -20.0));
    camera.pan(drag);
    assert!(
        camera
            .lens()
            .project(focus)
            .unwrap()
            .distance(camera.rect.center() + drag)
            < 0.01
    );
}

#[test]
fn framing_fills_the_picture_with_the_whole_box() {
    let mut camera = Camera::default();
    let bounds =
        Bounds::around([Point3::new(100.0, 0.0, 0.0), Point3::new(130.0, 2.0, 1.0)]).unwrap();
    camera.frame(bounds);
    let places = bounds
        .corners()
        .map(|corner| camera.lens().project(corner).unwrap());
    assert!(places.iter().all(|place| camera.rect.contains(*place)));
    assert!(
        !places
            .iter()
            .all(|place| camera.rect.shrink(60.0).contains(*place))
    );
}

#[test]
fn a_notch_of_the_wheel_toward_the_far_floor_does_not_rush_past_the_crate() {
    let mut bench = bench();
    bench.run_steps(2);
    let before = length(&bench, 1.0);
    bench.hover_at(super::bench::on_screen(&bench, [12.0, 12.0, 0.0]));
    bench.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: vec2(0.0, 1.0),
        phase: egui::TouchPhase::Move,
        modifiers: egui::Modifiers::NONE,
    });
    bench.run_steps(5);
    let growth = before / length(&bench, 1.0);
    assert!((1.1..1.2).contains(&growth), "{growth}");
}

#[test]
fn a_legend_lies_below_the_tool_in_hand() {
    let mut bench = bench();
    let outlines = ViewCommand::Overlay(Overlay::CollisionShapes, true);
    bench.state_mut().0.apply(Command::View(outlines));
    super::bench::take_tool(&mut bench, "Box");
    let [tool, legend] = ["Attached", "moving"].map(|label| bench.get_by_label(label).rect());
    assert!(legend.top() > tool.bottom());
}
