//! Finding drives and loads that swing too fast for the step.

use trunnion_scene::{Part, Problem, Severity, format_number, limits};

use crate::Simulation;
use crate::control::Formula;
use crate::observe::Readings;

/// Slip reverses only between steps, so a feeder's speed can be 40 % off at 20 steps a cycle.
const FEWEST_STEPS: f64 = 40.0;
/// And 5 % off at this many.
const ADVISED_STEPS: f64 = 100.0;
/// The times, in seconds, from which an expression is sampled: a shaker may start late.
const STARTS: [f64; 3] = [0.0, 2.0, 20.0];
const SAMPLES: usize = 512;
/// Between two samples, in steps. It is irrational, so that no round frequency hides between them.
const SPACING: f64 = std::f64::consts::FRAC_1_PI;

pub(super) fn too_fast_for_the_step(simulation: &Simulation) -> Vec<Problem> {
    let (model, step) = (&*simulation.model, simulation.clock.step);
    let problems = simulation
        .actuators
        .iter()
        .filter_map(|(part, field, formulas)| {
            let timed = formulas.iter().filter(|formula| formula.uses_time());
            let found =
                timed.flat_map(|formula| STARTS.map(|start| frequency(simulation, formula, start)));
            let mut swings = simulation.actuators.swings();
            let own = swings.find(|&(id, _)| part == Some(Part::Joint(id)) && field == "drive");
            let hertz = found.fold(own.map_or(0.0, |(_, swing)| swing.frequency), f64::max);
            let steps = 1.0 / (hertz * step);
            (steps.round() < FEWEST_STEPS).then(|| {
                let advised = format_number(1e3 / (hertz * ADVISED_STEPS), 2);
                let [hertz, steps] = [hertz, steps].map(|number| format_number(number, 2));
                let message = format!(
                    "the step is too long for the {field}: \
                 at {hertz} Hz a cycle has only {steps} steps"
                );
                let problem = match part {
                    Some(part) => Problem::with_part(Severity::Warning, model, part, message),
                    None => Problem {
                        severity: Severity::Warning,
                        ..Problem::error(message)
                    },
                };
                problem.advise(format!("Set `solver.step` to {advised} ms or less."))
            })
        });
    problems.take(limits::PROBLEMS).collect()
}

/// From the spacing of a formula's peaks and troughs, with the scene standing still. Zero if it has
/// none.
fn frequency(simulation: &Simulation, formula: &Formula, start: f64) -> f64 {
    let mut spacing = SPACING * simulation.clock.step;
    let mut hertz = 0.0;
    // Samples that are too sparse show a false frequency, so look closer while turns remain in
    // view.
    for _ in 0..4 {
        let turns = turning_points(simulation, formula.clone(), start, spacing);
        let &[first, _, .., last] = &turns[..] else {
            break;
        };
        let per_sample = (turns.len() - 1) as f64 / 2.0 / (last - first) as f64;
        hertz = per_sample / spacing;
        spacing *= SPACING * SPACING;
    }
    // The samples tell two digits.
    format!("{hertz:.1e}").parse().unwrap_or(hertz)
}

/// The samples at which a formula turns from rising to falling, or back.
fn turning_points(
    simulation: &Simulation,
    mut formula: Formula,
    start: f64,
    spacing: f64,
) -> Vec<usize> {
    let at = |time| Readings {
        time,
        ..simulation.signals()
    };
    let mut last = formula.update(&at(start), start);
    let (mut turns, mut was_rising) = (Vec::new(), None);
    for sample in 1..=SAMPLES {
        let value = formula.update(&at(start + spacing * sample as f64), spacing);
        // Smaller changes are round-off.
        if (value - last).abs() > 1e-12 * value.abs() {
            if was_rising.replace(value > last) == Some(value < last) {
                turns.push(sample);
            }
            last = value;
        }
    }
    turns
}
