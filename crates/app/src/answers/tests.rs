//! The timeline, replays, studies and files, as the editor serves them.

use trunnion_scene::{Path, Value};
use trunnion_sim as sim;

use super::*;
use crate::Command;
use crate::editor::tests::{YARD, editor, set};
use crate::files::{FileCommand, Purpose};
use crate::run::RunCommand;

/// The yard after its cart has been driven for a second.
fn driven() -> Editor {
    let mut editor = editor(YARD);
    let key = sim::Command::Key {
        key: "W".into(),
        pressed: true,
    };
    for command in [
        RunCommand::Watch(vec!["cart.x".into()]),
        RunCommand::Send(key),
        RunCommand::Play,
    ] {
        editor.perform(Command::Run(command));
    }
    editor.pass(1.0);
    editor.perform(Command::Run(RunCommand::Pause));
    editor
}

fn errand(editor: &mut Editor, errand: Errand, path: &std::path::Path) {
    editor.apply(Command::File(FileCommand::Ask(Purpose::Errand(errand))));
    editor.perform(Command::File(FileCommand::Choose(path.into())));
}

#[test]
fn scrubbing_shows_the_past_and_keeps_the_curve_until_the_user_takes_over() {
    let mut editor = driven();
    let samples = |editor: &Editor| editor.run.history.series("cart.x").unwrap().samples.len();
    let whole = samples(&editor);
    editor.perform(Command::Run(RunCommand::Seek(0.6)));
    assert!((editor.position_of("cart").x - 0.6).abs() < 1e-6);
    assert_eq!(samples(&editor), whole);
    editor.perform(Command::Run(RunCommand::Send(sim::Command::StopProgram)));
    assert_eq!((samples(&editor), editor.run.end), (120, 0.6));
}

#[test]
fn replay_on_a_changed_scene_has_the_earlier_run_beside_it() {
    let mut editor = driven();
    let end = editor.run.end;
    editor.perform(Command::Run(RunCommand::Reset));
    let target = Path::from("joints").index(0).field("drive").field("target");
    editor.perform(set(target, Value::text("drive * 2 m/s")));
    editor.perform(Command::Run(RunCommand::Replay));
    editor.pass(2.0);
    assert!(!editor.run.playing && (editor.position_of("cart").x - 2.0 * end).abs() < 1e-6);
    let before = editor
        .run
        .earlier_history
        .series("cart.x")
        .unwrap()
        .at(0.5)
        .unwrap();
    assert!((before - 0.5).abs() < 1e-6);
}

#[test]
fn saved_drive_opens_in_another_window_and_a_report_has_the_bands() {
    let (mut first, folder) = (driven(), tempfile::tempdir().unwrap());
    let [drive, page] = ["a.drive", "a.html"].map(|name| folder.path().join(name));
    errand(&mut first, Errand::SaveDrive, &drive);
    let mut second = editor(YARD);
    errand(&mut second, Errand::OpenDrive, &drive);
    second.pass(2.0);
    assert_eq!(second.position_of("cart"), first.position_of("cart"));
    second.perform(Command::File(FileCommand::Open(drive.into())));
    assert!(
        second.run.playing && second.document.text() == YARD,
        "a dropped drive is no scene"
    );

    first.perform(Command::Answer(AnswerCommand::Verify(vec![
        "ball.z".into(),
    ])));
    errand(&mut first, Errand::Report(vec!["ball.z".into()]), &page);
    assert!(
        std::fs::read_to_string(page)
            .unwrap()
            .contains("At half the step")
    );
}

#[test]
fn run_of_a_study_opens_without_changing_the_document() {
    let mut editor = editor(YARD);
    let plan = Plan {
        duration: "0.1".into(),
        vary: vec!["gap=3m,5m".into()],
        ..Plan::default()
    };
    editor.perform(Command::Answer(AnswerCommand::Study(plan.into())));
    let Some(Ok(survey)) = &editor.answers.survey else {
        panic!("the study was refused")
    };
    let values = survey.study.overrides(&survey.rows[&1]);
    editor.perform(Command::Answer(AnswerCommand::Override(values)));
    assert_eq!(
        (editor.position_of("ball").x, editor.document.text()),
        (5.0, YARD.to_owned())
    );
}
