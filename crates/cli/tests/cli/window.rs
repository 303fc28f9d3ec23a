//! The real window, on a display of its own. It needs Xvfb, xdotool and a Vulkan driver.
#![cfg(all(feature = "window", target_os = "linux"))]

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use trunnion_scene::Document;

/// Only a window that hangs ever waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The lines of a process's output, until it ends or patience does.
fn lines(output: impl Read + Send + 'static) -> impl Iterator<Item = String> {
    let (sender, receiver) = mpsc::channel();
    let lines = BufReader::new(output).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.map(|line| sender.send(line)).all(|sent| sent.is_ok()));
    let deadline = Instant::now() + PATIENCE;
    std::iter::from_fn(move || {
        receiver
            .recv_timeout(deadline.checked_duration_since(Instant::now())?)
            .ok()
    })
}

/// A new X server, and the name of its display.
fn x_server() -> (Running, String) {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args("-displayfd 1 -nolisten tcp -screen 0 1440x900x24".split(' '));
    let mut server = Running(
        xvfb.stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is installed"),
    );
    let number = lines(server.0.stdout.take().unwrap()).next();
    (server, format!(":{}", number.expect("Xvfb starts")))
}

/// The program, apart from the user's own display and settings.
fn trunnion(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trunnion"));
    for variable in [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "WAYLAND_SOCKET",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
    ] {
        command.env_remove(variable);
    }
    command.env("HOME", home).env("NO_COLOR", "1");
    command
}

#[test]
fn holding_the_drive_key_drives_the_forklift_forward() {
    let document = Document::open("builtin:forklift.ron").unwrap();
    let model = document.model();
    let truck = &model.bodies[model.view.follow.expect("the camera follows the truck")];
    let drive = model
        .inputs
        .iter()
        .find(|input| input.name.ends_with("drive"))
        .unwrap();
    let key = drive.keys[0].increase.clone().unwrap();
    let key = if key.len() == 1 {
        key.to_lowercase()
    } else {
        key
    };

    let (_server, display) = x_server();
    let home = tempfile::tempdir().unwrap();
    let mut window = trunnion(home.path());
    window
        .env("DISPLAY", &display)
        .env("RUST_LOG", "error,trunnion_app=trace");
    let mut window = Running(window.stderr(Stdio::piped()).spawn().unwrap());
    let mut positions = lines(window.0.stderr.take().unwrap()).filter_map(|line| {
        assert!(
            !line.contains("ERROR") && !line.contains("panicked"),
            "{line}"
        );
        let (_, position) = line.split_once(&format!(" {} is at ", truck.name))?;
        Some(
            position
                .split(' ')
                .map(|x| x.parse().unwrap())
                .collect::<Vec<f64>>(),
        )
    });
    let start = positions.next().expect("the window shows the truck");

    let mut xdotool = Command::new("xdotool");
    xdotool.args("search --sync --onlyvisible --name Trunnion windowfocus --sync".split(' '));
    let pressed = xdotool
        .args(["keydown", "--window", "0", &key])
        .env("DISPLAY", &display)
        .status();
    assert!(pressed.expect("xdotool is installed").success());

    let forward = truck.pose.rotation.to_rotation_matrix();
    let travel = |now: &[f64]| {
        (0..3)
            .map(|i| (now[i] - start[i]) * forward[(i, 0)])
            .sum::<f64>()
    };
    assert!(
        positions.any(|now| travel(&now) > 0.5),
        "the truck did not move"
    );
}

#[test]
fn without_a_display_the_program_points_to_the_run_command() {
    let home = tempfile::tempdir().unwrap();
    let output = trunnion(home.path()).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("no display") && message.contains("trunnion run"),
        "{message}"
    );
    assert!(!message.contains("panicked"), "{message}");
}
