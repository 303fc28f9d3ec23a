//! Each tool as a user works it: at rest, and while the scene runs.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use nalgebra::{Point3, Vector3};
use trunnion_scene::{Body, Geometry};

use crate::Command;
use crate::editor::SelectCommand;
use crate::run::RunCommand;
use crate::viewport::bench::*;

/// The camera sees the crate's top, and its faces toward −X and −Y.
const SHOP: &str = r#"Scene(
    version: 1,
    bodies: [
        (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
        (name: "crate", fixed: true, position: (0, 0, 0.5), shapes: [(geometry: Box(size: (1, 1, 1)))]),
        (name: "roller", position: (2, -1, 0.5), shapes: [(geometry: Cylinder(radius: 0.3, length: 0.8))]),
    ],
    joints: [(name: "bearing", kind: Revolute, base: "world", body: "roller")],
)
"#;

fn shop() -> Bench {
    bench(SHOP, Point3::new(0.0, 0.0, 0.5))
}

/// Does the work at rest and running. It must leave no problem, and be one undo step.
fn edits(work: impl Fn(&mut Bench)) {
    for running in [false, true] {
        let mut bench = shop();
        if running {
            bench.state_mut().0.apply(Command::Run(RunCommand::Play));
        }
        work(&mut bench);
        let editor = &mut bench.state_mut().0;
        assert!(editor.document.is_dirty() && editor.document.problems().is_empty());
        assert_eq!((editor.run.playing, &editor.run.failure), (running, &None));
        assert_eq!(editor.run.snapshot.as_ref().unwrap().model, *editor.model());
        editor.perform(Command::Undo);
        assert_eq!(editor.document.text(), SHOP);
    }
}

fn body<'a>(bench: &'a Bench, name: &str) -> &'a Body {
    let editor = &bench.state().0;
    let id = editor.model().find_body(name);
    &editor.model().bodies[id.unwrap_or_else(|| panic!("no {name} in {}", editor.document.text()))]
}

#[track_caller]
fn assert_at(bench: &Bench, name: &str, place: [f64; 3]) {
    let found = body(bench, name).pose.translation.vector;
    assert!((found - Vector3::from(place)).norm() < 1e-8, "{found}");
}

fn mass(bench: &Bench, name: &str) -> f64 {
    bench.state().0.state_of(name).mass
}

fn select(bench: &mut Bench, name: &str) {
    let command = SelectCommand::Only(vec![name.to_owned()]);
    bench.state_mut().0.apply(Command::Select(command));
}

fn type_in(bench: &mut Bench, text: &str) {
    bench.event(Event::Text(text.to_owned()));
    bench.run_steps(2);
    key(bench, Key::Enter);
}

fn point_at(bench: &mut Bench, point: [f64; 3]) {
    bench.event(Event::PointerMoved(on_screen(bench, point)));
    bench.run_steps(2);
}

#[test]
fn a_box_from_the_toolbar_stands_on_the_grid_with_its_typed_length() {
    edits(|bench| {
        press(bench, "Add a shape");
        bench.get_by_label_contains("Box").click();
        bench.run_steps(3);
        type_in(bench, "800 mm");
        click(bench, [-1.51, -1.01, 0.0]);
        assert_at(bench, "box", [-1.5, -1.0, 0.25]);
        assert!((mass(bench, "box") - 200.0).abs() < 1e-9);
        assert_eq!(bench.state().0.view.tool, Some("Resize"));
    });
}

#[test]
fn an_attached_cylinder_stands_out_of_the_middle_of_a_face() {
    edits(|bench| {
        take_tool(bench, "Cylinder");
        press(bench, "Attached");
        click(bench, [0.02, -0.5, 0.53]);
        let pose = body(bench, "crate").shapes[1].pose;
        assert!((pose.translation.vector - Vector3::y() * -0.625).norm() < 1e-9);
        assert!((pose * Vector3::z() + Vector3::y()).norm() < 1e-9);
    });
}

#[test]
fn dragging_a_size_handle_or_typing_moves_the_top_and_leaves_the_bottom() {
    let ways: [fn(&mut Bench); 2] = [
        |bench| drag(bench, [0.0, 0.0, 1.0].into(), [0.0, 0.0, 1.41].into()),
        |bench| {
            bench
                .get_by_role_and_label(egui::accesskit::Role::TextInput, "Height")
                .click();
            bench.run_steps(2);
            type_in(bench, "1.4");
        },
    ];
    for way in ways {
        edits(|bench| {
            select(bench, "crate");
            take_tool(bench, "Resize");
            way(bench);
            let (shape, size) = (&body(bench, "crate").shapes[0], Vector3::new(1.0, 1.0, 1.4));
            assert_eq!(
                (&shape.geometry, shape.pose.translation.z),
                (&Geometry::Box { size }, 0.2)
            );
        });
    }
}

#[test]
fn a_sketch_with_a_typed_side_and_depth_has_the_mass_of_its_prism() {
    edits(|bench| {
        take_tool(bench, "Extruded outline");
        click(bench, [-2.0, -2.0, 0.0]);
        point_at(bench, [-1.4, -2.02, 0.0]);
        type_in(bench, "1.23");
        click(bench, [-2.01, -1.0, 0.0]);
        click(bench, [-2.0, -2.0, 0.0]);
        type_in(bench, "0.2");
        assert!((mass(bench, "extrusion") - 123.0).abs() < 1e-6);
        assert_at(bench, "extrusion", [-2.0, -2.0, 0.1]);
    });
}

#[test]
fn a_triangle_revolved_about_its_upright_side_has_the_mass_of_a_cone() {
    edits(|bench| {
        take_tool(bench, "Revolved outline");
        for corner in [[-2.0, -2.0, 0.0], [-1.5, -2.0, 0.0], [-2.0, -2.0, 0.9]] {
            click(bench, corner);
        }
        key(bench, Key::Enter);
        click(bench, [-2.02, -2.0, 0.5]);
        let cone = 1000.0 * std::f64::consts::PI * 0.25 * 0.9 / 3.0;
        assert!((mass(bench, "revolution") - cone).abs() < 1e-6);
    });
}

#[test]
fn an_outline_that_crosses_itself_adds_nothing_and_escape_leaves() {
    let mut bench = shop();
    take_tool(&mut bench, "Extruded outline");
    for [x, y] in [
        [-2.0, -2.0],
        [-1.0, -1.0],
        [-1.0, -2.0],
        [-2.5, -1.0],
        [-2.0, -2.0],
        [-1.0, -3.0],
    ] {
        click(&mut bench, [x, y, 0.0]);
    }
    assert!(!bench.state().0.document.is_dirty() && bench.state().0.view.tool.is_some());
    key(&mut bench, Key::Escape);
    assert_eq!(bench.state().0.view.tool, None);
}

#[test]
fn aligning_a_side_of_the_crate_to_the_rollers_top_lays_it_there() {
    edits(|bench| {
        take_tool(bench, "Align");
        click(bench, [0.1, -0.5, 0.6]);
        click(bench, [2.0, -1.0, 0.9]);
        assert_at(bench, "crate", [2.0, -1.0, 1.4]);
        assert!((body(bench, "crate").pose * Vector3::y() - Vector3::z()).norm() < 1e-8);
    });
}

#[test]
fn a_mirror_in_a_face_brings_the_bearing_along() {
    edits(|bench| {
        take_tool(bench, "Mirror");
        click(bench, [2.0, -1.0, 0.9]);
        click(bench, [-0.5, 0.1, 0.6]);
        assert_at(bench, "roller2", [-3.0, -1.0, 0.5]);
        assert_eq!(bench.state().0.model().joints.len(), 2);
    });
}

#[test]
fn a_linear_pattern_has_the_typed_count_along_the_chosen_axis() {
    edits(|bench| {
        select(bench, "roller");
        take_tool(bench, "Linear pattern");
        type_in(bench, "5");
        press(bench, "Y axis");
        assert_at(bench, "roller5", [2.0, -1.0 + 4.0 * 1.15, 0.5]);
        assert_eq!(bench.state().0.model().joints.len(), 5);
    });
}

#[test]
fn a_circular_pattern_goes_round_a_cylinders_axis() {
    edits(|bench| {
        select(bench, "crate");
        take_tool(bench, "Circular pattern");
        click(bench, [2.0, -1.3, 0.5]);
        assert_at(bench, "crate2", [1.0, -3.0, 0.5]);
        assert_at(bench, "crate3", [4.0, -2.0, 0.5]);
    });
}

#[test]
fn measuring_gives_a_diameter_a_diagonal_and_the_angle_between_faces() {
    let mut bench = shop();
    take_tool(&mut bench, "Measure");
    point_at(&mut bench, [2.0, -1.3, 0.5]);
    bench.get_by_label("Diameter 0.6 m");
    click(&mut bench, [-0.5, -0.5, 1.0]);
    click(&mut bench, [0.5, 0.5, 1.0]);
    bench.get_by_label("Distance 1.414 m");
    click(&mut bench, [0.0, 0.0, 1.0]);
    click(&mut bench, [0.1, -0.5, 0.6]);
    bench.get_by_label("Angle 90°");
}

#[test]
fn a_slide_onto_a_corner_stops_in_line_with_it() {
    let mut bench = shop();
    select(&mut bench, "roller");
    let center = Point3::new(2.0, -1.0, 0.5);
    let arm = 70.0 * bench.state().1.camera.lens().point_size(center);
    drag(
        &mut bench,
        center + Vector3::x() * arm,
        [-0.5, -0.5, 1.0].into(),
    );
    assert_at(&bench, "roller", [-0.5, -1.0, 0.5]);
}

#[test]
fn a_box_drawn_with_ctrl_selects_what_is_in_it_and_it_moves_as_one() {
    let mut bench = shop();
    bench.event(Event::ModifiersChanged(Modifiers::COMMAND));
    bench.step();
    drag(
        &mut bench,
        [-1.0, 0.5, 1.5].into(),
        [2.0, -2.0, -0.5].into(),
    );
    bench.event(Event::ModifiersChanged(Modifiers::NONE));
    bench.run_steps(2);
    assert!(bench.state().0.selection.names().eq(["crate", "roller"]));
    let handle = Point3::new(0.0, 0.0, 1.1);
    drag(&mut bench, handle, handle + Vector3::z() * 0.7);
    assert_at(&bench, "roller", [2.0, -1.0, 1.2]);
}

#[test]
fn bodies_can_be_cleared_isolated_and_hidden_and_a_hidden_one_cannot_be_clicked() {
    let mut bench = shop();
    let opacities = |bench: &Bench| -> Vec<_> {
        let figures = bench.state().0.figures.iter();
        figures
            .flat_map(|figure| figure.pieces.iter().map(|piece| piece.color[3]))
            .collect()
    };
    for (choice, left) in [
        ("See through", &[70, 255][..]),
        ("Isolate", &[70]),
        ("Show all", &[255, 255]),
        ("Hide H", &[255]),
    ] {
        select(&mut bench, "crate");
        press(&mut bench, "Hide and show");
        bench.get_by_label_contains(choice).click();
        bench.run_steps(3);
        assert_eq!(opacities(&bench), left, "{choice}");
    }
    click(&mut bench, [0.0, 0.0, 1.0]);
    assert_eq!(bench.state().0.selection.primary(), None);
}

#[test]
fn in_an_orthographic_front_view_depth_changes_nothing_and_the_compass_turns_it() {
    let mut bench = shop();
    for choice in ["Front", "Orthographic"] {
        press(&mut bench, "Views");
        press(&mut bench, choice);
    }
    let [near, far] = [-20.0, 20.0].map(|y| on_screen(&bench, [1.0, y, 1.0]));
    assert!(near.distance(far) < 1e-3 && near.x > on_screen(&bench, [0.0; 3]).x);
    click(&mut bench, [2.2, 9.0, 0.25]);
    assert_eq!(bench.state().0.selection.primary(), Some("roller"));
    press(&mut bench, "Look from +Z");
    assert!((bench.state().1.camera.lens().forward() + Vector3::z()).norm() < 1e-9);
}

#[test]
fn a_mirrored_wheel_is_hinged_to_the_same_frame() {
    let scene = SHOP.replace(r#"base: "world""#, r#"base: "crate""#);
    let mut bench = bench(&scene, Point3::new(0.0, 0.0, 0.5));
    select(&mut bench, "roller");
    take_tool(&mut bench, "Mirror");
    press(&mut bench, "XZ plane");
    let model = bench.state().0.model();
    let copy = model.joints.iter().nth(1).unwrap();
    assert_eq!(
        [copy.base, Some(copy.body)],
        ["crate", "roller2"].map(|name| model.find_body(name))
    );
}

#[test]
fn the_tip_of_a_slim_cone_is_picked_from_just_above_it() {
    let scene = SHOP.replace("Cylinder(radius: 0.3", "Cone(radius: 0.2");
    let mut bench = bench(&scene, Point3::new(0.0, 0.0, 0.5));
    take_tool(&mut bench, "Measure");
    click(&mut bench, [2.0, -1.0, 0.91]);
    click(&mut bench, [2.0, -2.0, 0.0]);
    bench.get_by_label("Z -0.9 m");
}
