use trunnion_scene::*;

use crate::{assert_near, assert_only, body, folder, load, path, scene, sound};

const PENDULUM: &str = r#"Scene(
    version: 1,
    gravity: (0, 0, 0),
    parameters: [(name: "drop", value: "1 m"), (name: "radius", value: "drop / 10")],
    inputs: [(name: "push")],
    materials: [(name: "steel", density: 7850)],
    bodies: [(name: "bob", position: (0, 0, "-drop"), velocity: (1, 0, 0), shapes: [(geometry: Sphere(radius: "radius"), material: "steel")])],
    joints: [(name: "cord", kind: Rope(base_anchor: (1, 0, 0)), base: "world", body: "bob")],
    forces: [(name: "wind", body: "bob", force: ("push * 2 N", 0, 0))],
    probes: [(name: "height", value: "bob.z")],
)"#;

/// Opens a scene with these fields, beside a pendulum and the given files.
fn open(fields: &str, others: &[(&str, &str)]) -> Document {
    let text = scene(fields);
    let folder = folder(
        &[
            &[("main.ron", &*text), ("parts/pendulum.ron", PENDULUM)],
            others,
        ]
        .concat(),
    );
    Document::open(folder.path().join("main.ron")).unwrap()
}

#[test]
fn a_component_has_its_own_pose_parameters_and_materials() {
    let model = sound(&open(
        r#"parameters: [(name: "drop", value: "4 m")], materials: [(name: "steel", density: 1)],
           components: [(name: "p", file: "parts\\pendulum.ron", position: (5, 0, 0), rotation: (0, 0, "90 deg"),
                         parameters: [(name: "drop", value: "drop / 2")])]"#,
        &[],
    ));
    let bob = body(&model, "p.bob");
    assert_near(bob.pose.translation.vector, [5.0, 0.0, -2.0]);
    assert_near(bob.velocity, [0.0, 1.0, 0.0]);
    assert_eq!(bob.shapes[0].geometry, Geometry::Sphere { radius: 0.2 });
    assert_eq!(model.materials[bob.shapes[0].material].density, 7850.0);
    assert_eq!(bob.place.path, path("components.0"));
    let JointKind::Rope { base_anchor, .. } = model.joints[Id::new(0)].kind else {
        panic!()
    };
    assert_near(base_anchor, [5.0, 1.0, 0.0]);
    assert_eq!(model.gravity[2].constant(), Some(-9.81));
}

#[test]
fn components_nest_and_outer_parts_reach_inner_ones() {
    let clock = scene(r#"components: [(name: "p", file: "pendulum.ron", position: (0, 1, 0))]"#);
    let model = sound(&open(
        r#"components: [(name: "clock", file: "parts/clock.ron", position: (2, 0, 0))],
           springs: [(name: "s", base: "world", body: "clock.p.bob", stiffness: 1, rest_length: "clock.p.drop")],
           probes: [(name: "height", value: "clock.p.height")]"#,
        &[("parts/clock.ron", &clock)],
    ));
    let bob = model.find_body("clock.p.bob").unwrap();
    assert_near(model.bodies[bob].pose.translation.vector, [2.0, 1.0, -1.0]);
    assert_eq!(
        (
            model.springs[Id::new(0)].body,
            model.springs[Id::new(0)].rest_length
        ),
        (bob, Some(1.0))
    );
    assert_eq!(
        model
            .probes
            .iter()
            .flat_map(|probe| probe.value.signals())
            .collect::<Vec<_>>(),
        [Signal::Body(bob, BodySignal::Position(2))]
    );
}

#[test]
fn an_outer_expression_can_drive_an_inner_input() {
    let component =
        r#"(name: "p", file: "parts/pendulum.ron", parameters: [(name: "push", value: "sin(t)")])"#;
    let model = sound(&open(&format!("components: [{component}]"), &[]));
    assert!(model.inputs.is_empty() && model.forces[Id::new(0)].force[0].uses_time());
}

#[test]
fn patterns_number_and_place_their_copies() {
    let place = |pattern: &str, copy: &str| {
        let model = load(&format!(
            r#"components: [(name: "b", file: "builtin:parts/ball.ron", position: (2, 0, "index / 100"), pattern: {pattern})]"#
        ));
        (
            model.bodies.len(),
            body(&model, copy).pose.translation.vector,
        )
    };
    let cases = [
        (
            "Linear(count: 3, step: (0, 1, 0))",
            "b_2.ball",
            3,
            [2.0, 2.0, 0.02],
        ),
        (
            "Circular(count: 4, center: (1, 0, 0))",
            "b_1.ball",
            4,
            [1.0, 1.0, 0.01],
        ),
        (
            "Grid(count: (2, 3, 2), step: (1, 10, 100))",
            "b_9.ball",
            12,
            [3.0, 10.0, 100.09],
        ),
    ];
    for (pattern, copy, count, position) in cases {
        assert_eq!(place(pattern, copy).0, count);
        assert_near(place(pattern, copy).1, position);
    }
}

#[test]
fn a_fault_in_a_component_is_listed_once_in_its_own_file() {
    let fields = r#"components: [(name: "p", file: "bad.ron", pattern: Linear(count: 50, step: (1, 0, 0)))]"#;
    let document = open(fields, &[("bad.ron", &PENDULUM.replace("7850", "-1"))]);
    assert_only(&document, "bad.ron:6: error: p_0.steel: density: it is -1");
    assert_eq!(document.problems()[0].path, Some(path("components.0")));
}

#[test]
fn wrong_files_and_parameters_are_named() {
    let user = r#"probes: [(name: "z", value: "p.bob.z")]"#;
    let placing = |fields| {
        open(
            &format!(r#"components: [(name: "p", {fields})], {user}"#),
            &[],
        )
    };
    assert_only(
        &placing(r#"file: "parts/Pendulum.RON""#),
        "Did you mean `pendulum.ron`?",
    );
    assert_only(
        &placing(r#"file: "builtin:parts/bal.ron""#),
        "Did you mean `builtin:parts/ball.ron`?",
    );
    assert_only(
        &placing(r#"file: "parts/pendulum.ron", parameters: [(name: "dorp", value: 1)]"#),
        "`drop`",
    );
    assert_only(
        &placing(r#"file: "parts/pendulum.ron", parameters: [(name: "drop", value: "1 s")]"#),
        "a length",
    );
    let on_a_probe = r#"components: [(name: "p", file: "parts/pendulum.ron")], points: [(name: "tip", body: "p.height")]"#;
    assert_only(&open(on_a_probe, &[]), "there is no body `p.height`");
}

#[test]
fn a_file_that_includes_itself_is_an_error() {
    let placing = |file| format!(r#"components: [(name: "c", file: "{file}")]"#);
    assert_only(&open(&placing("parts/../main.ron"), &[]), "includes itself");
    assert_only(
        &open(
            &placing("other.ron"),
            &[("other.ron", &scene(&placing("main.ron")))],
        ),
        "includes itself",
    );
}

#[test]
fn patterns_past_the_limit_are_refused_without_being_built() {
    let row = |file| {
        format!(
            r#"components: [(name: "c", file: "{file}", pattern: Linear(count: 1000, step: (1, 0, 0)))]"#
        )
    };
    let (plane, line) = (
        scene(&row("line.ron")),
        scene(&row("builtin:parts/ball.ron")),
    );
    let document = open(
        &row("plane.ron"),
        &[("plane.ron", &plane), ("line.ron", &line)],
    );
    assert_only(&document, "limit of 500000 placed components");
    assert!(document.model().components.is_empty());
}

/// Two pendulums, a parameter and two probes, with values replaced as by `--set`.
fn pair_with(settings: &[&str]) -> Document {
    let text = scene(
        r#"parameters: [(name: "drop", value: "4 m")],
           components: [(name: "p", file: "pendulum.ron"), (name: "q", file: "pendulum.ron")],
           probes: [(name: "is_low", value: "p.height < -1 m"), (name: "effort", value: "2 * p.push")]"#,
    );
    let folder = folder(&[("main.ron", &text), ("pendulum.ron", PENDULUM)]);
    let overrides: Vec<Override> = settings.iter().map(|text| text.parse().unwrap()).collect();
    Document::open_with(folder.path().join("main.ron"), &overrides).unwrap()
}

#[test]
fn an_override_uses_the_names_of_the_whole_scene() {
    let model = sound(&pair_with(&["p.drop=drop / 2", "p.radius=p.drop / 4"]));
    let bob = body(&model, "p.bob");
    assert_near(bob.pose.translation.vector, [0.0, 0.0, -2.0]);
    assert_eq!(bob.shapes[0].geometry, Geometry::Sphere { radius: 0.5 });

    let height = Signal::Body(model.find_body("p.bob").unwrap(), BodySignal::Position(2));
    for settings in [
        &["p.push=p.bob.z < 3"][..],
        &["p.push=is_low"],
        &["p.push=q.push", "q.push=is_low"],
    ] {
        let push = sound(&pair_with(settings)).compile("p.push").unwrap();
        assert_eq!(push.signals(), [height], "{settings:?}");
    }
}

#[test]
fn an_input_cannot_be_set_to_what_depends_on_it() {
    for setting in ["p.push=1 - p.push", "p.push=effort"] {
        assert_only(&pair_with(&[setting]), "in turn uses");
    }
}

#[test]
fn a_components_color_repaints_its_first_material_in_that_copy_alone() {
    let model = crate::load(
        r##"components: [(name: "red", file: "builtin:parts/pallet.ron", color: "#f00"),
                         (name: "plain", file: "builtin:parts/pallet.ron")]"##,
    );
    let colours = |name| {
        let shapes = &model.bodies[model.find_body(name).unwrap()].shapes;
        [0, 3].map(|board_then_block| shapes[board_then_block].color.unwrap().to_string())
    };
    assert_eq!(colours("red.pallet"), ["#ff0000", "#a98350"]);
    assert_eq!(colours("plain.pallet"), ["#d2ae76", "#a98350"]);
}

#[test]
fn pattern_with_no_step_is_named_unless_its_index_places_the_copies() {
    let placed = |fields: &str| {
        format!(r#"components: [(name: "c", file: "builtin:parts/ball.ron", {fields})]"#)
    };
    for pattern in [
        "Linear(count: 2, step: (0, 0, 0))",
        "Grid(count: (2, 2, 1), step: (1, 0, 1))",
        "Circular(count: 2, step: 0)",
    ] {
        assert_only(
            &Document::from_text(&scene(&placed(&format!("pattern: {pattern}")))),
            "`step` is zero",
        );
    }
    load(&placed("pattern: Grid(count: (2, 2, 1), step: (1, 1, 0))"));
    load(&placed(
        r#"position: ("index", 0, 0), pattern: Linear(count: 2, step: (0, 0, 0))"#,
    ));
}

#[test]
fn outermost_value_reaches_a_nested_parameter() {
    let scene = |name: &str| {
        Document::from_text(&format!(
            r#"Scene(version: 1, parameters: [(name: "size", value: "0.4 m")], components: [(
                name: "rig", file: "builtin:parts/laden_truck.ron", parameters: [(name: "{name}", value: "size")],
            )])"#
        ))
    };
    let given = scene("truck.left.diameter");
    let value = |name| sound(&given).compile(name).unwrap().constant();
    assert_eq!(value("rig.truck.left.diameter"), Some(0.4));
    assert_eq!(value("rig.truck.right.diameter"), Some(0.457));
    let problem = scene("truck.left.diametre").problems()[0].to_string();
    assert!(problem.contains("`truck.left.diameter`"), "{problem}");
}

#[test]
fn own_copy_of_a_component_takes_its_place_until_undone() {
    let text =
        r#"Scene(version: 1, components: [(name: "truck", file: "builtin:parts/forklift.ron")])"#;
    let folder = folder(&[("yard.ron", text)]);
    let mut document = Document::open(folder.path().join("yard.ron")).unwrap();
    let (record, bodies) = (
        Path::from("components").index(0),
        sound(&document).bodies.len(),
    );
    assert!(
        document
            .copy_component(&record, folder.path().join("yard.ron"))
            .is_err()
    );
    document
        .copy_component(&record, folder.path().join("mine.ron"))
        .unwrap();
    assert!(document.text().contains(r#"file: "mine.ron""#));
    assert_eq!(sound(&document).bodies.len(), bodies);
    document.undo();
    assert_eq!(document.text(), text);
}
