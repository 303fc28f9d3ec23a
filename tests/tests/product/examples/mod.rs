//! Each scene of the `scenes` folder gives the result that its description promises.

mod classics;
mod forklift;
mod machines;

use trunnion_scene::builtin;
use trunnion_sim::Simulation;
use trunnion_tests::example;

/// The present value of an expression.
#[track_caller]
fn read(simulation: &Simulation, expression: &str) -> f64 {
    simulation
        .read(expression)
        .expect("the expression is sound")
}

#[test]
fn check_finds_no_problem_in_any_example_or_part() {
    for name in builtin::examples().chain(builtin::parts()) {
        let problems = trunnion_sim::check(example(name, &[]).model()).problems;
        assert!(problems.is_empty(), "{name}: {problems:?}");
    }
}

#[test]
fn the_small_examples_meet_their_own_requirements() {
    for (name, duration) in [
        ("skidding_ball.ron", 1.0),
        ("gripper.ron", 3.0),
        ("geneva_drive.ron", 4.0),
        ("palletiser.ron", 15.0),
    ] {
        let mut simulation = example(name, &[]);
        trunnion_tests::record(&mut simulation, duration, []);
        let verdicts: Vec<_> = simulation.verdicts().map(|(_, verdict)| verdict).collect();
        assert_eq!(verdicts, [trunnion_sim::Verdict::Passed], "{name}");
    }
}
