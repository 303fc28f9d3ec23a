use crate::{HOIST, Harness, STACK, column, last_number};

#[test]
fn check_counts_freedoms_and_passes_a_sound_scene() {
    let done = Harness::new(HOIST).call("check scene.ron --strict");
    assert_eq!(done.status, 0);
    assert!(
        done.out
            .contains("degrees of freedom: 7\nredundant constraints: 0\nno problems found"),
        "{}",
        done.out
    );
}

#[test]
fn check_gives_a_warning_its_line_and_fails_on_it_only_under_strict() {
    let harness = Harness::new(&STACK.replace("(0, 0, 1.5)", "(0, 0, 1.4)"));
    let done = harness.call("check scene.ron");
    assert_eq!(done.status, 0);
    assert!(
        done.out
            .contains("scene.ron:4: warning: heavy: it starts 100 mm inside `light`"),
        "{}",
        done.out
    );
    assert_eq!(harness.call("check scene.ron --strict").status, 2);
}

#[test]
fn lab_writes_a_curve_for_each_combination() {
    let done = Harness::new(STACK).call(
        "lab scene.ron --at 0.1 --method jacobi,Newton --omega 0.1,0.2 --iterations 30 --csv -",
    );
    assert_eq!(done.status, 0);
    let mut curves = column(&done.out, "curve");
    assert_eq!(
        curves.iter().filter(|label| label.contains("0.1")).count(),
        31
    );
    curves.dedup();
    assert_eq!(
        curves,
        [
            "Jacobi omega 0.1 lambda 1",
            "Jacobi omega 0.2 lambda 1",
            "Newton"
        ]
    );
    assert!(last_number(&done.out, "residual") <= 1e-6);
}

#[test]
fn help_has_examples_for_every_subcommand() {
    let harness = Harness::new("");
    for subcommand in ["run", "check", "lab"] {
        let example = format!("  trunnion {subcommand} ");
        assert!(harness.call("--help").out.contains(&example));
        assert!(
            harness
                .call(&format!("{subcommand} --help"))
                .out
                .contains(&example)
        );
    }
}

#[test]
fn misspelt_or_forgotten_subcommand_gets_a_hint() {
    let harness = Harness::new(HOIST);
    for (arguments, hint) in [
        ("chek scene.ron", "`check`?"),
        ("scene.ron --duration 1", "trunnion run"),
    ] {
        let done = harness.call(arguments);
        assert_eq!(done.status, 2);
        assert!(done.err.contains(hint), "{}", done.err);
    }
}

#[test]
fn check_and_run_name_a_joint_beyond_its_limits_and_a_strut_of_no_length() {
    let cylinder = r#"drive: Hydraulic(valve: 0, bore: 0.05, flow: 1e-4, relief_pressure: 1e7)"#;
    for (joint, status, message) in [
        (
            "kind: Revolute, limits: (\"10 deg\", \"90 deg\")",
            0,
            "warning: lift: it starts at 0 deg, outside its limits of 10 deg to 90 deg",
        ),
        (
            &format!("kind: Prismatic, start_position: 2.5, limits: (0, 1.5), {cylinder}"),
            2,
            "error: lift: it starts at 2.5 m, outside",
        ),
        (
            "kind: Strut(base_anchor: (0.1, 0, 0.3)), anchor: (0.1, 0, \"0.1 + 0.2\")",
            0,
            "warning: lift: it has no length",
        ),
    ] {
        let scene = HOIST
            .replace("kind: Prismatic", joint)
            .replace(", drive: Speed(target: \"pace\")", "");
        for command in ["check scene.ron", "run scene.ron --duration 0"] {
            let done = Harness::new(&scene).call(command);
            let said = done.out + &done.err;
            assert!(
                done.status == status && said.contains(&format!("scene.ron:9: {message}")),
                "{command}: {said}"
            );
        }
    }
}

#[test]
fn thousands_of_bodies_in_one_place_are_refused_before_they_collide() {
    let scene = r#"Scene(version: 1, parameters: [(name: "gap", value: 0)], components: [
        (name: "c", file: "builtin:parts/ball.ron", pattern: Linear(count: 3000, step: ("gap", 0, 0))),
    ])"#;
    let harness = Harness::new(scene);
    for command in [
        "check scene.ron",
        "run scene.ron --duration 1",
        "run scene.ron --duration 1 --set gap=1e-6",
    ] {
        let done = harness.call(command);
        assert!(
            done.status == 2 && done.err.contains("in the same place"),
            "{command}: {}",
            done.err
        );
    }
    assert_eq!(
        harness
            .call("run scene.ron --duration 0 --set gap=0.1")
            .status,
        0
    );
}

#[test]
fn modes_lists_a_springs_frequency_and_leaves_out_the_free_ball() {
    let spring = "spring: (stiffness: 200, damping: 4)";
    let scene = HOIST.replace(r#"drive: Speed(target: "pace")"#, spring);
    let harness = Harness::new(&scene.replace("solver: (step: \"0.1 s\")", "gravity: (0, 0, 0)"));
    let table = harness.call("modes scene.ron --csv -").out;
    let lines: Vec<_> = table.lines().collect();
    assert_eq!((lines[0], lines.len()), ("mode,frequency,damping_ratio", 2));
    let right = [1.0, 10.0 / std::f64::consts::TAU, 0.1];
    for (cell, right) in lines[1].split(',').zip(right) {
        assert!(
            (cell.parse::<f64>().unwrap() - right).abs() < 1e-6,
            "{table}"
        );
    }
    assert!(harness.call("modes scene.ron").out.contains("last along Z"));
    assert_eq!(harness.call("modes scene.ron --count 1000").status, 2);
}
