use trunnion_scene::{Path, Value};

use super::*;
use crate::Command;
use crate::editor::tests::{YARD, editor, set};

#[test]
fn simulated_time_and_state_are_the_same_at_any_frame_rate() {
    let heights = [4, 60, 500].map(|frames| {
        let mut editor = editor(YARD);
        editor.perform(Command::Run(RunCommand::Play));
        editor.pass(0.001);
        (0..frames).for_each(|_| editor.pass(1.0 / f64::from(frames)));
        assert_eq!(editor.run.snapshot.as_ref().unwrap().step, 200);
        assert!(!editor.run.is_slow_motion());
        editor.position_of("ball").z
    });
    assert_eq!(heights, [heights[0]; 3]);
}

#[test]
fn speed_scales_simulated_time_and_a_pause_stops_it() {
    let mut editor = editor(YARD);
    editor.perform(Command::Run(RunCommand::Speed(0.25)));
    editor.perform(Command::Run(RunCommand::Play));
    editor.pass(1.001);
    editor.perform(Command::Run(RunCommand::Pause));
    editor.pass(1.0);
    assert!((editor.run.time() - 0.25).abs() < 1e-12);
    editor.perform(Command::Run(RunCommand::Step));
    assert!((editor.run.time() - 0.255).abs() < 1e-12);
}

#[test]
fn a_worker_that_falls_behind_drops_its_arrears_and_reports_slow_motion() {
    let mut editor = editor(YARD);
    editor.perform(Command::Run(RunCommand::Play));
    // Eight frames' grants arrive before the worker has taken a step.
    (0..8).for_each(|_| editor.run.ask(Request::Advance(10)));
    editor.run.pace.tick(1.0, 0.0);
    editor.settle();
    assert_eq!(editor.run.snapshot.as_ref().unwrap().step, 20);
    assert!(editor.run.is_slow_motion());
}

#[test]
fn history_has_every_step_and_starts_over_on_a_reset() {
    let mut editor = editor(YARD);
    editor.perform(Command::Run(RunCommand::Watch(vec!["ball.vz".to_owned()])));
    editor.perform(Command::Run(RunCommand::Play));
    (0..4).for_each(|_| editor.pass(0.2501));
    let samples = &editor.run.history.series("ball.vz").unwrap().samples;
    assert_eq!(samples.len(), 200);
    assert!(
        samples
            .iter()
            .all(|[time, speed]| (speed + 9.81 * time).abs() < 1e-9)
    );

    editor.perform(Command::Run(RunCommand::Reset));
    let series = editor.run.history.series("ball.vz").unwrap();
    assert_eq!((series.samples.len(), series.now), (0, Some(0.0)));
}

#[test]
fn a_step_that_fails_pauses_the_run_and_says_why() {
    let mut editor = editor(&YARD.replace("drive * 1 m/s", "sqrt(0.1 - t / 1 s) * 1 m/s"));
    editor.perform(Command::Run(RunCommand::Play));
    editor.pass(1.0);
    assert!(!editor.run.playing && editor.run.time() < 0.11);
    assert!(editor.run.failure.as_ref().unwrap().contains("rail"));
}

#[test]
fn changing_omega_while_paused_solves_the_frozen_step_again() {
    let mut editor = editor(YARD);
    editor.perform(set(
        Path::from("solver").field("method"),
        Value::tag("GaussSeidel"),
    ));
    editor.perform(Command::Lab(LabCommand::Trace(true)));
    editor.perform(set(Path::from("solver").field("omega"), Value::number(0.1)));
    let lengths: Vec<_> = editor
        .lab
        .recent
        .iter()
        .map(|curve| curve.points.len())
        .collect();
    assert!(
        matches!(lengths[..], [plain, damped] if plain < damped),
        "{lengths:?}"
    );
    assert_eq!(editor.run.time(), 0.0);
}

#[test]
fn the_lab_compares_solvers_on_one_step() {
    let mut editor = editor(YARD);
    let solver = editor.model().solver;
    let newton = trunnion_scene::Solver {
        method: trunnion_scene::Method::Newton,
        ..solver
    };
    editor.perform(Command::Lab(LabCommand::Compare(vec![solver, newton])));
    assert_eq!(
        editor
            .lab
            .compared
            .iter()
            .filter(|curve| curve.converged)
            .count(),
        2
    );
}
