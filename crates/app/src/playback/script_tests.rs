//! A script in control of the run.

use std::thread;

use trunnion_session::link::{Call, Client};

use super::commands::PlaybackCommand;
use super::state::Playback;
use crate::harness::{TestApp, YARD};

fn connected() -> (TestApp, Client, tempfile::TempDir) {
    let (mut app, folder) = (TestApp::new(YARD), tempfile::tempdir().unwrap());
    let mut playback = app.world_mut().resource_mut::<Playback>();
    playback.listen(folder.path()).unwrap();
    let client = Client::connect(folder.path()).unwrap();
    app.wait_until(|app| app.playback().playing);
    (app, client, folder)
}

#[test]
fn the_window_takes_just_the_steps_that_a_script_allows_and_pauses_when_it_leaves() {
    let (mut app, mut client, _folder) = connected();
    app.pass(0.1);
    assert_eq!(app.snapshot().step, 0);

    let script = thread::spawn(move || {
        let mut call = |call| client.call(&call, &mut || true).unwrap();
        assert!(call(Call::Read("cart.q".into())).is_err());
        for speed in [1.0, -0.5] {
            call(Call::Set("drive".into(), speed)).unwrap();
            call(Call::Step(10)).unwrap();
            assert!((call(Call::Read("cart.vx".into())).unwrap() - speed).abs() < 1e-6);
        }
    });
    while app.playback().has_script {
        app.pass(0.02);
    }
    script.join().unwrap();
    app.pass(0.1);
    assert_eq!((app.snapshot().step, app.playback().playing), (20, false));

    app.perform(PlaybackCommand::Step);
    assert_eq!(app.snapshot().step, 21);
}

#[test]
fn the_user_can_disconnect_a_script_that_is_waiting() {
    let (mut app, mut client, _folder) = connected();
    let script = thread::spawn(move || client.call(&Call::Step(1000), &mut || true));
    app.perform(PlaybackCommand::DisconnectScript);
    assert!(script.join().unwrap().is_err() && !app.playback().has_script);
}

#[cfg(unix)]
#[test]
fn no_other_user_can_reach_the_socket() {
    use std::os::unix::fs::PermissionsExt;
    let (_app, _client, folder) = connected();
    let mode = folder.path().metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o077, 0);
}
