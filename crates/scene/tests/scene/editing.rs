use trunnion_scene::*;

use crate::{BALL, GATE, body, path, scene, sound};

fn set(at: &'static str, ron: &str) -> Edit {
    Edit::Set {
        path: path(at),
        value: Value::parse(ron).unwrap(),
    }
}

fn rename(at: &'static str, name: &str) -> Edit {
    Edit::Rename {
        path: path(at),
        name: name.into(),
    }
}

/// Asserts that the edit changes this piece of the gate's text and nothing else.
#[track_caller]
fn assert_edit(edit: Edit, old: &str, new: &str) {
    let mut document = Document::from_text(GATE);
    document.apply(edit).unwrap();
    assert_eq!(document.text(), GATE.replacen(old, new, 1));
}

#[test]
fn one_changed_value_is_one_changed_line() {
    assert_edit(set("materials.0.density", "2700"), "7850", "2700");
    assert_edit(
        set("bodies.1.position", r#"("reach / 2", 1, "900 mm")"#),
        "2\", 0, /*",
        "2\", 1, /*",
    );
    assert_edit(
        set("materials.0.restitution", "0.2"),
        "0.4)",
        "0.4, restitution: 0.2)",
    );
    assert_edit(
        set("bodies.1.mass", "3"),
        "mm\"),\n",
        "mm\"),\n            mass: 3,\n",
    );
    assert_edit(
        set("solver.omega", "0.8"),
        "    inputs",
        "    solver: (omega: 0.8),\n    inputs",
    );
    assert_edit(
        set("gravity.0", "1"),
        "    inputs",
        "    gravity: (1, 0, -9.81),\n    inputs",
    );
    assert_edit(
        Edit::Unset {
            path: path("materials.0.friction"),
        },
        ", friction: 0.4",
        "",
    );
}

#[test]
fn records_come_and_go_in_the_style_of_their_list() {
    let push = |list, name| Edit::Push {
        list: path(list),
        value: Value::record([("name", Value::text(name))]),
    };
    assert_edit(
        push("materials", "oak"),
        "0.4)\n",
        "0.4),\n        (name: \"oak\")\n",
    );
    assert_edit(
        push("programs", "go"),
        "    probes",
        "    programs: [\n        (name: \"go\"),\n    ],\n    probes",
    );
    let floor = "        (name: \"floor\", fixed: true, shapes: [(geometry: Plane)]),\n";
    assert_edit(
        Edit::Remove {
            path: path("bodies.0"),
        },
        floor,
        "",
    );
}

#[test]
fn an_offset_keeps_the_expression_and_the_unit() {
    let offset = |at, by| Edit::Offset { path: path(at), by };
    let twice = |at, first, second| Edit::Batch(vec![offset(at, first), offset(at, second)]);
    assert_edit(offset("bodies.1.position.2", 0.05), "900 mm", "950 mm");
    assert_edit(
        twice("bodies.1.position.1", 0.1, 0.2),
        "2\", 0, /*",
        "2\", 0.3, /*",
    );
    assert_edit(
        twice("bodies.1.position.0", 0.1, -0.3),
        "(\"reach / 2",
        "(\"reach / 2 - 0.2 m",
    );
    assert_edit(twice("bodies.1.position.0", 0.1, -0.1), "", "");
    assert_edit(
        offset("bodies.0.position.2", -1.0),
        "true,",
        "true, position: (0, 0, -1),",
    );
}

#[test]
fn a_drag_is_one_undo_step() {
    let mut document = Document::from_text(GATE);
    for mass in ["1", "2", "3"] {
        document
            .apply_merging(set("bodies.1.mass", mass), 7)
            .unwrap();
    }
    assert!(document.is_dirty() && document.undo());
    assert!(!document.is_dirty() && !document.can_undo() && document.text() == GATE);
    assert!(document.redo());
    assert_eq!(body(document.model(), "arm").mass, Some(3.0));
}

#[test]
fn a_failed_batch_changes_nothing() {
    let mut document = Document::from_text(GATE);
    assert!(
        document
            .apply(Edit::Batch(vec![
                set("bodies.1.mass", "1"),
                set("bodies.9.mass", "1")
            ]))
            .is_err()
    );
    assert!(document.text() == GATE && !document.can_undo());
}

#[test]
fn a_wrong_value_is_kept_and_can_be_mended() {
    let mut document = Document::from_text(&GATE.replace("\"900 mm\"", "900 mm"));
    document
        .apply(set("bodies.1.position.2", "\"900 kg\""))
        .unwrap();
    assert!(document.problems()[0].message.contains("a mass"));
    document.apply(set("bodies.1.position.2", "0.9")).unwrap();
    sound(&document);
}

#[test]
fn renaming_rewrites_every_use() {
    for (at, old, new) in [
        ("bodies.1", "arm", "boom"),
        ("parameters.0", "reach", "span"),
        ("materials.0", "steel", "arm"),
    ] {
        let mut document = Document::from_text(GATE);
        document.apply(rename(at, new)).unwrap();
        assert_eq!(document.text(), GATE.replace(old, new));
    }
    for name in ["floor", "pi", "a b"] {
        assert!(
            Document::from_text(GATE)
                .apply(rename("bodies.1", name))
                .is_err()
        );
    }
}

#[test]
fn a_material_may_have_any_name() {
    let mut document = Document::from_text(&GATE.replace("steel", "1.4301 stainless"));
    sound(&document);
    document.apply(rename("materials.0", "steel")).unwrap();
    assert_eq!(document.text(), GATE);
}

#[test]
fn renaming_follows_patterns_and_never_makes_a_unit() {
    let mut document = Document::from_text(&scene(
        r#"parameters: [(name: "size", value: 2), (name: "long", value: "3 m*size")],
           components: [(name: "b", file: "builtin:parts/ball.ron", pattern: Linear(count: 2, step: (1, 0, 0)))],
           probes: [(name: "z", value: "b_1.ball.z")]"#,
    ));
    document
        .apply(Edit::Batch(vec![
            rename("components.0", "row"),
            rename("parameters.0", "h"),
        ]))
        .unwrap();
    assert_eq!(sound(&document).parameters[Id::new(1)].value, 6.0);
    assert!(document.text().contains("row_1.ball.z"));
}

#[test]
fn dependents_are_the_values_that_use_a_name() {
    let document = Document::from_text(GATE);
    assert_eq!(
        document.dependents(&path("bodies.1")),
        [path("joints.0.body"), path("probes.0.value")]
    );
    assert_eq!(
        document.dependents(&path("parameters.0")),
        [
            path("bodies.1.position.0"),
            path("bodies.1.shapes.0.geometry.size.0"),
            path("joints.0.anchor.0")
        ]
    );
    assert_eq!(document.dependents(&path("bodies.0")), []);
}

#[test]
fn pasted_joints_hold_the_pasted_bodies() {
    let mut document = Document::from_text(GATE);
    let text = document.copy(&[path("joints.0"), path("bodies.1"), path("materials.0")]);
    document.apply(document.paste(&text).unwrap()).unwrap();
    let model = sound(&document);
    let joint = &model.joints[Id::new(1)];
    assert_eq!(
        (&*joint.name, Some(joint.body), model.materials.len()),
        ("pivot2", model.find_body("arm2"), 2)
    );
    assert_eq!(document.free_name("arm"), "arm3");
}

#[test]
fn editing_one_body_leaves_the_others_shared() {
    let bodies: String = (0..1000)
        .map(|n| format!("(name: \"b{n}\", {BALL}),\n"))
        .collect();
    let mut document = Document::from_text(&scene(&format!("bodies: [{bodies}]")));
    let before = sound(&document);
    document.apply(set("bodies.500.mass", "2")).unwrap();
    let after = sound(&document);
    assert_eq!(
        after
            .bodies
            .changed_since(&before.bodies)
            .collect::<Vec<_>>(),
        [Id::new(500)]
    );
    assert!(
        std::ptr::eq(body(&before, "b900"), body(&after, "b900")) && after.has_same_parts(&before)
    );
    document.undo();
    assert!(
        std::ptr::eq(body(&before, "b900"), body(document.model(), "b900"))
            && *document.model() == before
    );
}

#[test]
fn a_list_that_outgrows_its_line_gets_a_line_for_each_record() {
    let mut document = Document::from_text(GATE);
    let shape = "(geometry: Box(size: (0.1, 0.2, 0.3)), position: (0, 0, 1))";
    for _ in 0..3 {
        let (list, value) = (path("bodies.1.shapes"), Value::parse(shape).unwrap());
        document.apply(Edit::Push { list, value }).unwrap();
    }
    let line = format!("\n                {shape},");
    assert!(document.text().contains(&line.repeat(3)));
    while document.undo() {}
    assert_eq!(document.text(), GATE);
}

#[test]
fn parts_that_an_edit_leaves_alone_follow_all_that_they_depend_on() {
    let fields = format!(
        r##"parameters: [(name: "gap", value: "1 m")],
        materials: [(name: "oak"), (name: "ash", color: "#ff0000")],
        components: [(name: "wheel", file: "builtin:parts/wheel.ron", position: (0, 0, 1))],
        bodies: [
            (name: "first", {BALL}),
            (name: "second", {BALL}),
            (name: "spaced", position: ("gap", 0, 0), {BALL}),
            (name: "doubtful", velocity: ("gap * 2", 0, 0), {BALL}),
            (name: "wooden", shapes: [(geometry: Sphere(radius: 1), material: "ash")]),
            (name: "misspelt", colour: "#ff0000", {BALL}),
            (name: "belt", fixed: true, shapes: [(geometry: Plane, surface_velocity: ("wooden.vx", 0, 0))]),
        ],
        joints: [
            (name: "free", kind: Revolute, base: "spaced", body: "wooden", anchor: ("gap", 0, 0)),
            (name: "driven", kind: Revolute, base: "world", body: "spaced", drive: Speed(target: "wooden.wx")),
        ]"##
    );
    let mut document = Document::from_text(&scene(&fields));
    let remove = |at| Edit::Remove { path: path(at) };
    for edit in [
        remove("bodies.0"),
        rename("bodies.0", "other"),
        set("parameters.0.value", r#""2 m""#),
        set("components.0.position.2", "3"),
        remove("materials.0"),
    ] {
        document.apply(edit).unwrap();
        let reopened = Document::from_text(&document.text());
        assert_eq!(document.model(), reopened.model());
        assert_eq!(document.problems(), reopened.problems());
        assert_eq!(document.problems().len(), 2, "{:?}", document.problems());
    }
}
