//! Each scene of the `scenes` folder gives the result that its description promises.

mod classics;
mod forklift;
mod machines;

use std::path::Path;

use trunnion_scene::{Document, Override, builtin};
use trunnion_sim::Simulation;

/// An example at time zero, with values replaced as by `--set`.
#[track_caller]
fn example(name: &str, settings: &[&str]) -> Simulation {
    let parse = |text: &&str| text.parse().expect("the setting is sound");
    let overrides: Vec<Override> = settings.iter().map(parse).collect();
    let scenes = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenes");
    let document = Document::open_with(scenes.join(name), &overrides);
    Simulation::of(&document.expect("the file is there")).expect("the scene builds")
}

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
