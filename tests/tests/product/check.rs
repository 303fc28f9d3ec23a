//! The faults that show before a scene runs.

use trunnion_scene::{Document, Severity};
use trunnion_sim::{Simulation, check};
use trunnion_tests::*;

fn four_bar(first: &str, second: &str) -> String {
    let bodies = [
        rod("crank", [0.0, 0.0], [0.0, 0.3], 1.0, ""),
        rod("coupler", [0.0, 0.3], [1.0, 0.3], 1.0, ""),
        rod("rocker", [1.0, -0.4], [1.0, 0.3], 1.0, ""),
        rod("flag", [0.0, 0.3], [0.2, 0.3], 1.0, ""),
    ];
    let joints = [
        pin("a", "world", "crank", -0.15, ""),
        joint(
            "b",
            first,
            "crank",
            "coupler",
            "anchor: (-0.5, 0, 0), axis: (0, 1, 0)",
        ),
        joint(
            "c",
            second,
            "rocker",
            "coupler",
            "anchor: (0.5, 0, 0), axis: (0, 1, 0)",
        ),
        pin("d", "world", "rocker", -0.35, ""),
        joint("staff", "Fixed", "crank", "flag", ""),
    ];
    format!(
        "bodies: [{}], joints: [{}]",
        bodies.join(","),
        joints.join(",")
    )
}

#[test]
fn planar_four_bar_has_one_freedom_and_three_constraints_too_many() {
    let found = check(&model(&four_bar("Revolute", "Revolute")));
    assert_eq!((found.freedoms, found.redundant), (Some(1), Some(3)));
    assert!(
        found.problems[0].message.ends_with("`a`, `b`, `c` and `d`"),
        "{}",
        found.problems[0]
    );
}

#[test]
fn four_bar_with_a_ball_and_a_sleeve_is_determinate() {
    let found = check(&model(&four_bar("Spherical", "Cylindrical")));
    assert_eq!(
        (found.freedoms, found.redundant, found.problems),
        (Some(1), Some(0), vec![])
    );
}

#[test]
fn overlap_at_the_start_is_named_with_its_depth_and_touching_is_not() {
    let sunk = block("sunk", [0.0, 0.0, 0.088], 1.0, [0.2; 3], "");
    let touching = block("touching", [1.0, 0.0, 0.1], 1.0, [0.2; 3], "");
    let problems = check(&model(&format!(
        "{}, bodies: [{sunk}, {FLOOR}, {touching}]",
        stuff(0.5)
    )))
    .problems;

    assert_eq!(problems.len(), 1);
    assert!(
        problems[0]
            .to_string()
            .starts_with("warning: sunk: it starts 12 mm inside `floor`"),
        "{}",
        problems[0]
    );
}

fn shaken(target: &str, step: f64) -> Vec<String> {
    let scene = format!(
        "solver: (step: {step}), bodies: [{}], joints: [{}]",
        shapeless_body("table", [0.0; 3], 1.0, [1.0; 3], ""),
        joint(
            "shaker",
            "Prismatic",
            "world",
            "table",
            &format!(r#"drive: Position(target: "{target}")"#)
        ),
    );
    check(&model(&scene))
        .problems
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn step_too_long_for_a_drives_frequency_is_found_even_where_it_would_hide_the_swing() {
    for (target, hertz) in [
        ("sin(2 * pi * 50 * t)", 50),
        ("sin(2 * pi * 200 * t)", 200),
        ("sin(integral(2 * pi * 3000))", 3000),
    ] {
        let problems = shaken(&format!("0.001 * {target}"), 0.005);
        assert!(
            problems[0].contains(&format!("at {hertz} Hz")),
            "{problems:?}"
        );
    }
    assert!(shaken("0.001 * sin(2 * pi * 50 * t)", 0.0002).is_empty());
    assert!(shaken("min(0.3 * t, 0.1)", 0.005).is_empty());
}

#[test]
fn bodies_that_cannot_exist_are_all_refused_each_with_its_line() {
    let document = Document::from_text(
        r#"Scene(version: 1, materials: [(name: "air", density: 0)], bodies: [
            (name: "plate", mass: 1, inertia: (xx: 1, yy: 1, zz: 2)),
            (name: "impossible", mass: 1,
             inertia: (xx: 1, yy: 1, zz: 2.5)),
            (name: "ghost", shapes: [(geometry: Sphere(radius: 1), material: "air")]),
        ])"#,
    );
    let problems = Simulation::from_document(&document).unwrap_err();
    let found: Vec<_> = problems
        .iter()
        .map(|problem| (problem.severity, problem.part.as_deref(), problem.line))
        .collect();
    assert_eq!(
        found,
        [
            (Severity::Error, Some("impossible"), Some(4)),
            (Severity::Error, Some("ghost"), Some(5))
        ]
    );
}

/// Parallelograms side by side, hung from one pin, and their joints in an order that is no help.
#[test]
fn long_ladder_has_a_freedom_and_three_constraints_too_many_in_each_loop() {
    const LOOPS: usize = 1500;
    let mut bodies = vec![rod("rung0", [0.0, 0.0], [0.0, 1.0], 1.0, "")];
    let mut joints = vec![pin("hanger", "world", "rung0", 0.1, "")];
    for cell in 1..=LOOPS {
        let (x, last, rung) = (cell as f64, cell - 1, format!("rung{cell}"));
        bodies.push(rod(&rung, [x, 0.0], [x, 1.0], 1.0, ""));
        for z in [0.0, 1.0] {
            let rail = format!("rail{cell}_{z}");
            bodies.push(rod(&rail, [x - 1.0, z], [x, z], 1.0, ""));
            joints.push(pin(
                &format!("{rail}a"),
                &format!("rung{last}"),
                &rail,
                -0.5,
                "",
            ));
            joints.push(pin(&format!("{rail}b"), &rung, &rail, 0.5, ""));
        }
    }
    joints.sort_by_cached_key(|joint| joint.bytes().map(usize::from).sum::<usize>() % 7);
    let [bodies, joints] = [bodies, joints].map(|records| records.join(","));
    let found = check(&model(&format!("bodies: [{bodies}], joints: [{joints}]")));

    assert_eq!(found.freedoms, Some(LOOPS + 1));
    assert_eq!(found.redundant, Some(3 * LOOPS));
    // Statics tells the force in the hanger alone.
    let message = &found.problems[0].message;
    let named = message.matches('`').count() / 2;
    assert!(
        message.ends_with(&format!("and {} more", 4 * LOOPS - named)),
        "{message}"
    );
}

#[test]
fn chain_between_two_supports_has_one_more_freedom_when_it_is_taut() {
    const LINKS: usize = 1000;
    for (sag, redundant) in [(1.0, 3), (0.0, 4)] {
        let at = |end: usize| {
            [
                end as f64,
                sag * (2.0 * end as f64 / LINKS as f64 - 1.0).powi(2),
            ]
        };
        let name = |link: usize| format!("link{link}");
        let half = |link: usize| 0.5 * (at(link + 1)[1] - at(link)[1]).hypot(1.0);
        let links = (0..LINKS).map(|link| rod(&name(link), at(link), at(link + 1), 1.0, ""));
        let pins = (0..LINKS).map(|link| {
            let base = link.checked_sub(1).map_or("world".into(), name);
            pin(&format!("pin{link}"), &base, &name(link), -half(link), "")
        });
        let last = pin("last", "world", &name(LINKS - 1), half(LINKS - 1), "");
        let [links, pins] = [links.collect::<Vec<_>>(), pins.collect()].map(|all| all.join(","));
        let found = check(&model(&format!(
            "bodies: [{links}], joints: [{pins}, {last}]"
        )));

        assert_eq!(found.redundant, Some(redundant));
        assert_eq!(found.freedoms, Some(LINKS + redundant - 5));
    }
}
