use crate::*;

#[test]
fn check_counts_freedoms_and_passes_a_sound_scene() {
    let done = Bench::new(HOIST).call("check scene.ron --strict");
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
    let bench = Bench::new(&STACK.replace("(0, 0, 1.5)", "(0, 0, 1.4)"));
    let done = bench.call("check scene.ron");
    assert_eq!(done.status, 0);
    assert!(
        done.out
            .contains("scene.ron:4: warning: heavy: it starts 100 mm inside `light`"),
        "{}",
        done.out
    );
    assert_eq!(bench.call("check scene.ron --strict").status, 2);
}

#[test]
fn lab_writes_a_curve_for_each_combination() {
    let done = Bench::new(STACK).call(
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
    let bench = Bench::new("");
    for subcommand in ["run", "check", "lab"] {
        let example = format!("  trunnion {subcommand} ");
        assert!(bench.call("--help").out.contains(&example));
        assert!(
            bench
                .call(&format!("{subcommand} --help"))
                .out
                .contains(&example)
        );
    }
}

#[test]
fn misspelt_or_forgotten_subcommand_gets_a_hint() {
    let bench = Bench::new(HOIST);
    for (arguments, hint) in [
        ("chek scene.ron", "`check`?"),
        ("scene.ron --duration 1", "trunnion run"),
    ] {
        let done = bench.call(arguments);
        assert_eq!(done.status, 2);
        assert!(done.err.contains(hint), "{}", done.err);
    }
}
