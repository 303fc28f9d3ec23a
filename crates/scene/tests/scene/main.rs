//! The scene format, tested through the crate's public interface.

mod assemblies;
mod components;
mod docs;
mod editing;
mod expressions;
mod killing;
mod loading;
mod measurements;
mod problems;
mod random;
mod saving;

use std::{fs, sync::Arc};

use tempfile::TempDir;
use trunnion_scene::{Body, Document, Model, Path, Vector};

/// A scene with comments and several styles of layout.
const GATE: &str = r#"// A barrier.
Scene(
    version: 1,
    parameters: [
        (name: "reach", value: "1.2 m", range: ("0.5 m", "3 m")), // to the tip
    ],
    inputs: [(name: "lift", range: (0, "80 deg"), keys: [(increase: "w", decrease: "ArrowDown")])],
    materials: [
        (name: "steel", density: 7850, friction: 0.4)
    ],
    bodies: [
        // What stands still.
        (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
        (
            name: "arm",
            position: ("reach / 2", 0, /* hinge height */ "900 mm"),
            shapes: [(geometry: Box(size: ("reach", "40 mm", "80 mm")), material: "steel")],
        ),
    ],
    joints: [
        (name: "pivot", kind: Revolute, base: "world", body: "arm", // at the post
         anchor: ("-reach / 2", 0, 0), axis: (0, -2, 0), drive: Position(target: "lift", max_effort: "400 N*m")),
    ],
    probes: [(name: "torque", value: "pivot.effort + 0*arm.mass*arm.x")],
)
"#;

/// The fields of a body that make it a ball.
const BALL: &str = "shapes: [(geometry: Sphere(radius: 0.1))]";

fn scene(fields: &str) -> String {
    format!("Scene(version: 1, {fields})")
}

fn messages(document: &Document) -> Vec<String> {
    document
        .problems()
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[track_caller]
fn sound(document: &Document) -> Arc<Model> {
    assert_eq!(messages(document), [""; 0]);
    document.model().clone()
}

#[track_caller]
fn load(fields: &str) -> Arc<Model> {
    sound(&Document::from_text(&scene(fields)))
}

/// Asserts that there is just one problem, and that it says this.
#[track_caller]
fn assert_only(document: &Document, expected: &str) {
    let messages = messages(document);
    assert!(
        messages.len() == 1 && messages[0].contains(expected),
        "{messages:#?} should be only `{expected}`"
    );
}

fn body<'a>(model: &'a Model, name: &str) -> &'a Body {
    &model.bodies[model.find_body(name).expect(name)]
}

#[track_caller]
fn assert_near(found: Vector, expected: [f64; 3]) {
    assert!(
        (found - Vector::from(expected)).norm() < 1e-12,
        "{found:?} should be {expected:?}"
    );
}

/// The path written as `bodies.1.mass`.
fn path(dotted: &'static str) -> Path {
    dotted.split('.').fold(Path::ROOT, |path, step| {
        step.parse()
            .map_or_else(|_| path.field(step), |at| path.index(at))
    })
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    folder
}
