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
