//! `trunnion study`.

use crate::*;

const GRID: &str = "study scene.ron --duration 2 --vary pace=1m/s:3m/s:3 --vary solver.step=100ms,0.05 --probe height";

fn numbers(table: &str, heading: &str) -> Vec<f64> {
    let rounded = |cell: &String| (cell.parse::<f64>().unwrap() * 1e3).round() / 1e3;
    column(table, heading).iter().map(rounded).collect()
}

#[test]
fn study_has_a_row_for_every_combination() {
    let table = Bench::new(HOIST).call(&format!("{GRID} --probe max(-height) --probe mean(lift.speed) --probe min(lift.effort) --probe max(t,5)")).out;
    assert!(table.starts_with("pace,solver.step,height,max(-height),"));
    assert_eq!(numbers(&table, "solver.step"), [0.1, 0.05].repeat(3));
    assert_eq!(numbers(&table, "height"), [2.0, 2.0, 4.0, 4.0, 6.0, 6.0]);
    assert_eq!(numbers(&table, "mean(lift.speed)"), numbers(&table, "pace"));
    for (heading, right) in [
        ("max(-height)", 0.0),
        ("min(lift.effort)", 19.62),
        ("max(t,5)", 5.0),
    ] {
        assert_eq!(numbers(&table, heading), [right; 6]);
    }
}

#[test]
fn failed_run_is_a_row_with_its_reason_and_a_formula_stays_text() {
    let outcome =
        Bench::new(HOIST).call("study scene.ron --duration 1 --vary solver.method=Auto,=1+1");
    assert_eq!(outcome.status, 0);
    assert_eq!(column(&outcome.out, "solver.method"), ["Auto", "'=1+1"]);
    assert_eq!(column(&outcome.out, "height")[1], "");
    let reasons = column(&outcome.out, "failure");
    assert!(reasons[0].is_empty() && reasons[1].contains("GaussSeidel"));
}

#[test]
fn what_is_wrong_for_every_run_is_refused() {
    let bench = Bench::new(HOIST);
    for option in [
        "--vary pase=1",
        "--vary pace=1kg:2kg:3",
        "--vary pace=1:2:0",
        "--vary pace=1,,2",
        "--vary pace=1:2:9999 --vary solver.step=1:2:9999",
        "--shard 0/2",
        "--shard 3/2",
        "--probe max(hight)",
        "--search pace=1:2",
        "--csv scene.ron",
    ] {
        assert_eq!(
            bench
                .call(&format!("study scene.ron --duration 1 {option}"))
                .status,
            2,
            "{option}"
        );
    }
}

#[test]
fn shares_merge_into_the_whole_table() {
    let bench = Bench::new(HOIST);
    for share in 1..=4 {
        bench.call(&format!("{GRID} --shard {share}/4 --csv {share}.csv"));
    }
    assert_eq!(
        bench
            .call(&format!("{GRID} --merge 3.csv 1.csv 4.csv 2.csv"))
            .out,
        bench.call(GRID).out
    );
    assert!(
        bench
            .call(&format!("{GRID} --merge 1.csv 2.csv 4.csv"))
            .err
            .contains("run 3")
    );
}

#[test]
fn search_finds_where_a_requirement_starts_to_fail() {
    let bench = Bench::new(&HOIST.replace(
        "version: 1,",
        r#"version: 1, requirements: [(name: "low", condition: "height < 3 m")],"#,
    ));
    let table = bench
        .call("study scene.ron --duration 2 --search pace=2:1")
        .out;
    assert_eq!(numbers(&table, "pace"), [1.5]);
    assert!(
        bench
            .call("study scene.ron --duration 2 --search pace=0:1")
            .out
            .contains("either end")
    );
}

#[test]
fn killed_study_resumes_to_the_same_table() {
    let bench = Bench::new(HOIST);
    // The first run is short, and the second long enough to be killed in.
    let study = "study scene.ron --duration pace*(1s^2/m) --vary pace=1,5000,2 --threads 1";
    let mut child = bench
        .command(&format!("{study} --csv out.csv"))
        .spawn()
        .unwrap();
    let journal = bench.0.path().join("out.csv.journal");
    while std::fs::read_to_string(&journal)
        .unwrap_or_default()
        .matches('\n')
        .count()
        < 2
    {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    std::fs::write(&journal, bench.read("out.csv.journal") + "2,2,0.12").unwrap();
    assert!(
        bench
            .call(&format!("{study} --csv out.csv"))
            .err
            .contains("of 3 runs are done")
    );
    assert_eq!(bench.read("out.csv"), bench.call(study).out);
    assert!(!journal.exists());
}
