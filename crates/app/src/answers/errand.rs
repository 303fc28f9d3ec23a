//! The files that come of a run.

use std::path::{Path, PathBuf};

use trunnion_sim::record::{Recording, Report, Verified};

use super::{Capture, wait_for};
use crate::Editor;
use crate::files::{Dialog, write_file};

#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    OpenDrive,
    SaveDrive,
    /// With a plot of each of these expressions.
    Report(Vec<String>),
    /// Of this part of the window, or else of the viewport.
    Picture(Option<egui::Rect>),
    Video,
}

impl Errand {
    pub fn title(&self) -> &'static str {
        match self {
            Self::OpenDrive => "Open a drive",
            Self::SaveDrive => "Save the drive",
            Self::Report(_) => "Export a report",
            Self::Picture(_) => "Save a picture",
            Self::Video => "Save a video",
        }
    }

    pub fn ending(&self) -> &'static str {
        match self {
            Self::OpenDrive | Self::SaveDrive => Recording::EXTENSION,
            Self::Report(_) => "html",
            Self::Picture(_) => "png",
            Self::Video => "mp4",
        }
    }
}

impl Editor {
    pub(super) fn run_errand(&mut self, errand: Errand, path: PathBuf) {
        match errand {
            Errand::OpenDrive => match Recording::read(&path, &self.document) {
                Ok(drive) => self.run.replay(&self.document, Some(drive)),
                Err(problem) => self.files.dialog = Some(Dialog::Failed(problem)),
            },
            Errand::SaveDrive => {
                let drive = self.run.recording();
                self.answers.write(move || {
                    let drive = wait_for(drive)?;
                    write_file(&path, |file| drive.write(file))
                });
            }
            Errand::Report(expressions) => {
                let (drive, verified) = (self.run.recording(), self.answers.verified.clone());
                self.answers
                    .write(move || report(wait_for(drive)?, &expressions, &verified, &path));
            }
            Errand::Picture(area) => self.answers.capture = Some(Capture::picture(path, area)),
            Errand::Video => self.answers.capture = Some(Capture::video(path, &self.run)),
        }
    }
}

/// Plays the drive once more, so that the report has each curve from its start.
fn report(
    mut drive: Recording,
    expressions: &[String],
    verified: &[Verified],
    path: &Path,
) -> Result<(), String> {
    let mut simulation = drive.log.start().map_err(|_| "the scene cannot be built")?;
    let mut report = Report::new(&simulation, expressions);
    while simulation.steps_in((drive.duration - simulation.time()).max(0.0)) > 0 {
        drive.log.step(&mut simulation)?;
        report.note(&simulation);
    }
    write_file(path, |page| {
        report.write(page, drive.log.scene(), &simulation, verified)
    })
}
