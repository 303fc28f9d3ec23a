//! Requirements, drives and reports.

use crate::*;

fn with(fields: &str) -> Bench {
    Bench::new(&HOIST.replace("version: 1,", &format!("version: 1, {fields},")))
}

#[test]
fn failed_requirement_gives_status_3_and_whole_files() {
    let bench = with(r#"requirements: [(name: "low", condition: "height < 0.62 m")]"#);
    assert_eq!(bench.call("run scene.ron --duration 1").status, 0);
    let outcome = bench.call("run scene.ron --duration 2 --csv out.csv");
    assert_eq!(outcome.status, 3);
    assert!(
        outcome
            .err
            .contains("`low` failed at t = 1.3 s: height < 0.62 m")
    );
    assert_eq!(last_number(&bench.read("out.csv"), "t"), 2.0);
}

#[test]
fn recorded_run_replays_with_its_overrides() {
    let bench = Bench::new(HOIST);
    bench.call("run scene.ron --duration 2 --set pace=3 --record a.drive --csv a.csv");
    let outcome = bench.call("run scene.ron --replay a.drive --csv -");
    assert_eq!(outcome.out, bench.read("a.csv"));
    assert!(outcome.err.contains("to the bit"));
    assert_eq!(bench.call("run scene.ron --replay scene.ron").status, 2);
    assert_eq!(
        bench
            .call("run scene.ron --replay a.drive --record a.drive")
            .status,
        2
    );
}

#[test]
fn report_is_one_file_in_which_markup_stays_text() {
    let bench = with(
        r#"title: "<script>1</script>",
        requirements: [(name: "low", description: "</td><script>", condition: "height < 9 m")]"#,
    );
    let outcome = bench
        .call("run scene.ron --duration 2 --probe height --probe t<1 --verify --report r.html");
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    let page = bench.read("r.html");
    assert!(!page.contains("<script") && !page.contains("http"));
    for part in [
        "&lt;script&gt;1",
        "t&lt;1",
        "image/png;base64,iVBORw0KGgo",
        "0.5 m/s",
        "maximum 1 m",
        "passed",
        "class=\"band\"",
    ] {
        assert!(page.contains(part), "{part}");
    }
}
