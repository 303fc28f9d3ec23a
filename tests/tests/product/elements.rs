//! What every kind of force element gets from its entry in the schema.

use std::f64::consts::FRAC_PI_4;

use nalgebra::Point3;
use trunnion_scene::schema::{ELEMENTS, ElementKind, Kind, SCENE, Target};
use trunnion_scene::{Document, Edit, ItemId, Path, Value};
use trunnion_sim::{Command, Monitor, Simulation};
use trunnion_tests::*;

/// A scene with a sliding block, and an element of this kind on it with the schema's starting values.
fn scene_with(kind: &ElementKind) -> Document {
    let mut document = Document::from_text(&format!(
        "Scene(version: 1, {}, bodies: [{}], joints: [{}])",
        r#"materials: [(name: "stuff", young_modulus: 1e9)]"#,
        solid(
            "block",
            [0.0, 0.0, 1.0],
            1.0,
            "Cylinder(radius: 0.02, length: 0.4)",
            ""
        ),
        joint("guide", "Prismatic", "world", "block", ""),
    ));
    let (mut path, mut within) = (Path::from(kind.list), SCENE.field(kind.list).unwrap().kind);
    let value = Value::new_record(kind.record);
    for &field in kind.within {
        if let Some(record) = within.item_record() {
            (path, within) = (path.index(0), Kind::Record(record));
        }
        let record = within.record_for(document.get(&path).unwrap()).unwrap();
        (path, within) = (path.field(field), record.field(field).unwrap().kind);
    }
    let mut edits = vec![match within {
        Kind::List(_) => {
            path = path.index(0);
            Edit::Insert {
                path: path.clone(),
                value,
            }
        }
        _ => Edit::Set {
            path: path.clone(),
            value,
        },
    }];
    let bodies = kind
        .record
        .fields
        .iter()
        .filter(|field| field.kind == Kind::Reference(Target::Body));
    edits.extend(bodies.map(|field| Edit::Set {
        path: path.field(field.name),
        value: Value::text("block"),
    }));
    if kind.record.field("joint").is_some() {
        let on_guide = [
            ("joint", Value::text("guide")),
            ("radius", Value::number(0.05)),
        ];
        edits.extend(on_guide.map(|(field, value)| Edit::Set {
            path: path.field(field),
            value,
        }));
    }
    if kind.record.field("path").is_some() {
        edits.push(Edit::Set {
            path: path.field("path").index(1).field("body"),
            value: Value::text("block"),
        });
    }
    document.apply(Edit::Batch(edits)).unwrap();
    document
}

#[test]
fn every_kind_of_element_is_simulated_and_gives_each_of_its_signals() {
    for kind in ELEMENTS {
        let mut simulation = Simulation::from_document(&scene_with(kind)).unwrap();
        record(&mut simulation, 0.1, []);
        let model = simulation.model();
        let element = model.elements.iter().find(|it| it.kind == kind).unwrap();
        for signal in kind.signals {
            let name = format!("{}.{}", element.name, signal.name);
            assert!(simulation.read(&name).unwrap().is_finite(), "{name}");
            assert_eq!(model.complete(&name)[0].text, name);
        }
    }
}

#[test]
fn every_kind_of_element_can_be_added_to_a_run_and_leaves_no_force_when_removed() {
    for kind in ELEMENTS {
        let mut document = scene_with(kind);
        let with = document.model().clone();
        assert!(document.undo());
        let mut simulation = Simulation::from_document(&document).unwrap();
        for model in [with, document.model().clone()] {
            record(&mut simulation, 0.1, []);
            simulation.apply(Command::Replace(model)).unwrap();
        }
        let [acceleration] = record(&mut simulation, 0.1, ["block.az"]);
        assert_near(acceleration.last(), -G, 1e-6);
    }
}

#[test]
fn an_edit_of_an_element_gives_the_model_that_reading_the_whole_text_gives() {
    for kind in ELEMENTS {
        let mut document = scene_with(kind);
        let element = document.model().elements.iter().next().unwrap();
        let steps = [element.place.path.steps(), element.within.steps()].concat();
        for field in kind
            .record
            .fields
            .iter()
            .filter(|field| field.kind.quantity().is_some())
        {
            let path = Path::from(&steps[..]).field(field.name);
            let path = field.kind.item().map_or(path.clone(), |_| path.index(0));
            // A field without a value takes no offset.
            _ = document.apply(Edit::Offset { path, by: 1e-3 });
            assert_eq!(
                document.model(),
                Document::from_text(&document.text()).model()
            );
        }
    }
}

#[test]
fn a_cylinder_takes_the_flow_that_its_valve_passes() {
    for valve in [0.5, -1.0] {
        let drive = format!(
            r#"drive: Hydraulic(valve: {valve}, bore: 0.05, rod: 0.03, flow: "12 L/min", relief_pressure: "100 bar")"#
        );
        let scene = format!(
            "bodies: [{}], joints: [{}]",
            shapeless_body("load", [0.0; 3], 100.0, [1.0; 3], ""),
            joint("ram", "Prismatic", "world", "load", &drive),
        );
        let [flow, pressure] = run(&scene, 0.5, ["ram.flow", "ram.pressure"]);
        assert_close(flow.last(), valve * 12e-3 / 60.0, 1e-4);
        assert_close(pressure.last(), 100.0 * G / (FRAC_PI_4 * 0.05 * 0.05), 1e-4);
    }
}

#[test]
fn a_spring_is_drawn_between_its_anchors_and_a_slack_rope_at_its_length() {
    let mut simulation = start(&format!(
        r#"gravity: (0, 0, 0), bodies: [{}], joints: [{}],
        springs: [(name: "coil", base: "world", body: "bob", anchor: (0, 1, 0), stiffness: 0)]"#,
        shapeless_body("bob", [2.0, 0.0, 0.0], 1.0, [1.0; 3], "velocity: (1, 0, 0)"),
        joint("rope", "Rope(length: 3.1)", "world", "bob", ""),
    ));
    record(&mut simulation, 1.0, []);
    let snapshot = Monitor::default().snapshot(&simulation);
    let [coil, rope] = &snapshot.drawings().collect::<Vec<_>>()[..] else {
        panic!("each has one drawing");
    };
    assert!(matches!(
        (coil.item, rope.item),
        (ItemId::Spring(_), ItemId::Joint(_))
    ));
    assert_eq!(coil.line[0], Point3::origin());
    assert_near(
        (coil.line.last().unwrap() - Point3::new(3.0, 1.0, 0.0)).norm(),
        0.0,
        1e-9,
    );
    let length = rope.line.windows(2).map(|ends| (ends[1] - ends[0]).norm());
    assert_close(length.sum(), 3.1, 2e-3);
}
