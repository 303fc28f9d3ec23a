//! `trunnion bench`, and the studies that a scene has saved.

use crate::{Harness, column};

const STACKER: &str = include_str!("../../../../tests/scenes/stacker.ron");
const STUDY: &str = r#"studies: [(name: "ballast", duration: 0, probes: [(value: "chassis.mass")],
    vary: [(variable: "mass", values: "2 t, 3 t")])], bench: ("#;

fn harness() -> Harness {
    let harness = Harness::new("");
    harness.write("truck.ron", STACKER.replace("bench: (", STUDY));
    harness
}

#[test]
fn bench_reports_its_tests_and_the_saved_studies() {
    let harness = harness();
    let done = harness.call("bench truck.ron --test load-chart --report truck.html --csv -");
    assert_eq!(done.status, 0, "{}", done.err);
    assert_eq!(column(&done.out, "test")[0], "load-chart");
    let page = harness.read("truck.html");
    assert!(page.contains("Tipping load") && page.contains("Study: ballast"));
}

#[test]
fn overrated_truck_fails_and_a_wrong_setting_is_refused() {
    let call = |options| harness().call(&format!("bench truck.ron --test load-chart {options}"));
    assert_eq!(call("--rated-load 3t").status, 3);
    for (options, cause) in [("--rated-load 3m", "a mass"), ("--with lift=upp", "`up`")] {
        let refused = call(options);
        assert!(
            refused.status == 2 && refused.err.contains(cause),
            "{}",
            refused.err
        );
    }
}

#[test]
fn saved_study_runs_by_its_name_and_goes_into_the_report_of_a_run() {
    let harness = harness();
    let table = harness.call("study truck.ron --saved ballast --report study.html");
    assert_eq!(column(&table.out, "chassis.mass"), ["2000", "3000"]);
    assert!(harness.read("study.html").contains("<svg"));
    harness.call("run truck.ron --duration 0 --report run.html");
    assert!(harness.read("run.html").contains("Study: ballast"));
}
