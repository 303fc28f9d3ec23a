//! The timeline, replays, recordings and reports.

use trunnion_scene::{Path, Value};
use trunnion_sim as sim;

use super::{ExportCommand, ExportKind, OpenRecording};
use crate::analysis::Verify;
use crate::files::FileCommand;
use crate::harness::{TestApp, YARD, set};
use crate::playback::PlaybackCommand;

/// The yard after its cart has been driven for a second.
fn driven() -> TestApp {
    let mut app = TestApp::new(YARD);
    let key = sim::Command::Key {
        key: "W".into(),
        pressed: true,
    };
    for command in [
        PlaybackCommand::Watch(vec!["cart.x".into()]),
        PlaybackCommand::Send(key),
        PlaybackCommand::Play,
    ] {
        app.perform(command);
    }
    app.pass(1.0);
    app.perform(PlaybackCommand::Pause);
    app
}

fn export(app: &mut TestApp, kind: ExportKind, path: &std::path::Path) {
    app.apply(ExportCommand::Ask(kind));
    app.perform(FileCommand::Choose(path.into()));
}

#[test]
fn scrubbing_shows_the_past_and_keeps_the_curve_until_the_user_takes_over() {
    let mut app = driven();
    let samples = |app: &TestApp| {
        app.playback()
            .history
            .series("cart.x")
            .unwrap()
            .samples
            .len()
    };
    let whole = samples(&app);
    app.perform(PlaybackCommand::Seek(0.6));
    assert!((app.position_of("cart").x - 0.6).abs() < 1e-6);
    assert_eq!(samples(&app), whole);
    app.perform(PlaybackCommand::Send(sim::Command::StopProgram));
    assert_eq!((samples(&app), app.playback().end), (120, 0.6));
}

#[test]
fn replay_on_a_changed_scene_has_the_earlier_run_beside_it() {
    let mut app = driven();
    let end = app.playback().end;
    app.perform(PlaybackCommand::Reset);
    let target = Path::from("joints").index(0).field("drive").field("target");
    app.perform(set(target, Value::text("drive * 2 m/s")));
    app.perform(PlaybackCommand::Replay);
    app.pass(2.0);
    assert!(!app.playback().playing && (app.position_of("cart").x - 2.0 * end).abs() < 1e-6);
    let before = app
        .playback()
        .earlier_history
        .series("cart.x")
        .unwrap()
        .at(0.5)
        .unwrap();
    assert!((before - 0.5).abs() < 1e-6);
}

#[test]
fn a_saved_recording_opens_in_another_window_and_a_report_has_the_bands() {
    let (mut first, folder) = (driven(), tempfile::tempdir().unwrap());
    let [recording, page] = ["a.drive", "a.html"].map(|name| folder.path().join(name));
    export(&mut first, ExportKind::Recording, &recording);
    let mut second = TestApp::new(YARD);
    second.apply(OpenRecording(None));
    second.perform(FileCommand::Choose(recording.clone()));
    second.pass(2.0);
    assert_eq!(second.position_of("cart"), first.position_of("cart"));
    second.perform(FileCommand::Open(recording.into()));
    assert!(
        second.playback().playing && second.document().text() == YARD,
        "a dropped recording is no scene"
    );

    first.perform(Verify(vec!["ball.z".into()]));
    export(&mut first, ExportKind::Report(vec!["ball.z".into()]), &page);
    assert!(
        std::fs::read_to_string(page)
            .unwrap()
            .contains("At half the step")
    );
}

#[test]
fn a_report_gives_a_pressure_in_bar() {
    let (mut app, folder) = (driven(), tempfile::tempdir().unwrap());
    let (page, pressure) = (
        folder.path().join("a.html"),
        "crate.mass * 2 N / 1 kg / 1 cm^2",
    );
    export(&mut app, ExportKind::Report(vec![pressure.into()]), &page);
    assert!(
        std::fs::read_to_string(page)
            .unwrap()
            .contains("maximum 200 bar")
    );
}

#[test]
fn an_fmu_is_an_archive_that_holds_even_an_unsaved_scene() {
    let (mut app, folder) = (TestApp::new(YARD), tempfile::tempdir().unwrap());
    let path = folder.path().join("yard.fmu");
    export(
        &mut app,
        ExportKind::Fmu(trunnion_fmu::Version::Fmi2),
        &path,
    );
    let archive = std::fs::read(path).unwrap();
    let name = b"resources/0/untitled.ron";
    assert!(archive.starts_with(b"PK") && archive.windows(name.len()).rev().any(|it| it == name));
}
