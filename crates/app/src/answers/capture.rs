//! Screenshots and videos, cut from the window's own picture.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{PrimaryWindow, RequestRedraw};
use trunnion_scene::Problem;
use trunnion_sim::record::write_png;

use crate::Editor;
use crate::files::write_file;
use crate::run::{Run, RunCommand};
use crate::viewport::Viewport;
use crate::window::Phase;

const FRAME_RATE: u32 = 30;
/// The frames that it takes for a dialog to fade, and for a snapshot to reach the screen.
const FIRST_WAIT: u8 = 12;
const WAIT: u8 = 3;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, shoot.after(Phase::Stage));
}

/// Pictures that are still to be taken.
pub struct Capture {
    path: PathBuf,
    /// The viewport, unless given.
    area: Option<egui::Rect>,
    /// The simulated time between the frames of a video.
    interval: Option<f64>,
    pub taken: u32,
    pub frames: u32,
    phase: Moment,
}

#[derive(PartialEq)]
enum Moment {
    Seeking,
    /// So many frames more.
    Waiting(u8),
    Exposing,
}

impl Capture {
    pub(super) fn picture(path: PathBuf, area: Option<egui::Rect>) -> Self {
        Self {
            path,
            area,
            interval: None,
            taken: 0,
            frames: 1,
            phase: Moment::Waiting(FIRST_WAIT),
        }
    }

    /// Of the whole timeline, at the run's speed.
    pub(super) fn video(path: PathBuf, run: &Run) -> Self {
        let interval = run.speed / f64::from(FRAME_RATE);
        let frames = ((run.end / interval) as u32).saturating_add(1);
        Self {
            interval: Some(interval),
            frames,
            phase: Moment::Seeking,
            ..Self::picture(path, None)
        }
    }

    pub(super) fn cut_short(&mut self) {
        self.frames = self.taken + 1;
    }

    /// Lets a frame pass. Returns whether it is the one to take.
    fn is_due(&mut self, run: &mut Run) -> bool {
        match self.phase {
            Moment::Seeking => {
                run.apply(RunCommand::Seek(
                    f64::from(self.taken) * self.interval.unwrap_or_default(),
                ));
                self.phase = Moment::Waiting(if self.taken == 0 { FIRST_WAIT } else { WAIT });
            }
            Moment::Waiting(_) if run.is_busy() && self.interval.is_some() => {}
            Moment::Waiting(0) => {
                self.phase = Moment::Exposing;
                return true;
            }
            Moment::Waiting(frames) => self.phase = Moment::Waiting(frames - 1),
            Moment::Exposing => {}
        }
        false
    }

    fn keep(&mut self, size: [usize; 2], pixels: &[u8]) -> Result<(), String> {
        let mut path = self.path.clone();
        if self.interval.is_some() {
            // Writing the frame tells of a folder that could not be made.
            _ = fs::create_dir(frames_folder(&path));
            path = frame_file(&path, self.taken);
        }
        (self.taken, self.phase) = (self.taken + 1, Moment::Seeking);
        write_file(&path, |file| write_png(file, size, pixels))
    }
}

fn shoot(
    mut commands: Commands,
    mut editor: ResMut<Editor>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Editor {
        answers,
        run,
        files,
        ..
    } = &mut *editor;
    // A dialog would be in the picture.
    if let (Some(capture), None) = (&mut answers.capture, &files.dialog) {
        redraw.write(RequestRedraw);
        if capture.is_due(run) {
            commands
                .spawn(Screenshot::primary_window())
                .observe(develop);
        }
    }
}

fn develop(
    shot: On<ScreenshotCaptured>,
    mut editor: ResMut<Editor>,
    viewport: Res<Viewport>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let Some(mut capture) = editor.answers.capture.take() else {
        return;
    };
    let area = capture.area.unwrap_or(viewport.camera.rect) * window.scale_factor();
    let whole = shot
        .image
        .clone()
        .try_into_dynamic()
        .map_err(|cause| cause.to_string());
    let kept = whole.and_then(|whole| {
        let [x, y, width, height] =
            [area.left(), area.top(), area.width(), area.height()].map(|pixels| pixels as u32);
        // Video codecs want even sizes.
        let part = whole.crop_imm(x, y, width & !1, height & !1).into_rgb8();
        capture.keep(
            [part.width() as usize, part.height() as usize],
            part.as_raw(),
        )
    });
    match kept {
        Err(cause) => editor.notice = Some(Problem::error(cause)),
        Ok(()) if capture.taken < capture.frames => editor.answers.capture = Some(capture),
        Ok(()) if capture.interval.is_some() => editor
            .answers
            .write(move || encode(&capture.path, capture.taken)),
        Ok(()) => {}
    }
}

fn frames_folder(video: &Path) -> PathBuf {
    let mut name = video.with_extension("").into_os_string();
    name.push("-frames");
    name.into()
}

fn frame_file(video: &Path, frame: u32) -> PathBuf {
    frames_folder(video).join(format!("{frame:06}.png"))
}

/// Makes the video of its frames, which stay if that fails.
fn encode(video: &Path, frames: u32) -> Result<(), String> {
    let folder = frames_folder(video);
    let outcome = std::path::absolute(video).and_then(|video| {
        process::Command::new("ffmpeg")
            .current_dir(&folder)
            .args([
                "-nostdin",
                "-y",
                "-loglevel",
                "error",
                "-framerate",
                &FRAME_RATE.to_string(),
            ])
            .args([
                "-i",
                "%06d.png",
                "-frames:v",
                &frames.to_string(),
                "-pix_fmt",
                "yuv420p",
            ])
            .arg(video)
            .output()
    });
    let cause = match outcome {
        Ok(output) if output.status.success() => {
            (0..frames).for_each(|frame| _ = fs::remove_file(frame_file(video, frame)));
            _ = fs::remove_dir(folder);
            return Ok(());
        }
        Ok(output) => format!(
            "ffmpeg failed ({})",
            String::from_utf8_lossy(&output.stderr).trim()
        ),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            "ffmpeg is not installed".to_owned()
        }
        Err(cause) => format!("ffmpeg could not be started ({cause})"),
    };
    Err(format!(
        "{cause}, so the video is left as {frames} pictures in `{}`",
        folder.display()
    ))
}
