//! Work that turns a run into an answer, off the main thread: verifying, studies and files.

pub mod capture;
mod errand;
mod study;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::task::Waker;

use trunnion_scene::{Override, Problem};
use trunnion_sim::record::{Recording, Verified, verify};
use trunnion_sim::study::Plan;

use self::capture::Capture;
pub use self::errand::Errand;
pub use self::study::Survey;
use crate::Editor;
use crate::editor::Background;

#[derive(Clone, Debug)]
pub enum AnswerCommand {
    /// Plays the run again more finely, and compares these expressions.
    Verify(Vec<String>),
    /// Starts a study, or goes on with the one that was stopped if nothing has changed.
    Study(Box<Plan>),
    StopStudy,
    /// Starts over with these values in place of the scene's.
    Override(Vec<Override>),
    StopCapture,
}

pub struct Answers {
    /// Of the present run, as far as it had got.
    pub verified: Vec<Verified>,
    /// The last study, or why it was refused.
    pub survey: Option<Result<Survey, Vec<Problem>>>,
    pub capture: Option<Capture>,
    verifying: Background<Result<Vec<Verified>, String>>,
    stop_verifying: Stop,
    /// The run's epoch for which `verified` holds.
    epoch: u64,
    /// One for each file that is being written.
    writing: Vec<Background<Result<(), String>>>,
    waker: Waker,
}

/// Tells a job to end, at the latest when it is dropped.
#[derive(Default)]
struct Stop(Arc<AtomicBool>);

impl Drop for Stop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Answers {
    pub fn new(waker: &Waker) -> Self {
        Self {
            verified: Vec::new(),
            survey: None,
            capture: None,
            verifying: Background::new(waker),
            stop_verifying: Stop::default(),
            epoch: 0,
            writing: Vec::new(),
            waker: waker.clone(),
        }
    }

    pub fn is_verifying(&self) -> bool {
        self.verifying.is_busy()
    }

    pub fn is_writing(&self) -> bool {
        !self.writing.is_empty()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.is_verifying()
            || self.is_writing()
            || self.survey.iter().flatten().any(Survey::is_running)
    }

    pub fn verdict_on(&self, expression: &str) -> Option<&Verified> {
        self.verified
            .iter()
            .find(|found| found.expression == expression)
    }

    /// Drops what belongs to the document. Files are still written to their end.
    pub fn clear(&mut self) {
        (self.survey, self.capture) = (None, None);
    }

    fn forget_verification(&mut self) {
        self.verifying.cancel();
        (self.verified, self.stop_verifying) = Default::default();
    }

    fn write(&mut self, job: impl FnOnce() -> Result<(), String> + Send + Sync + 'static) {
        let mut writer = Background::new(&self.waker);
        writer.start(job);
        self.writing.push(writer);
    }
}

impl Editor {
    pub(crate) fn answer(&mut self, command: AnswerCommand) {
        let answers = &mut self.answers;
        match command {
            AnswerCommand::Verify(expressions) => {
                answers.forget_verification();
                let (drive, stop) = (self.run.recording(), answers.stop_verifying.0.clone());
                answers.epoch = self.run.epoch;
                answers.verifying.start(move || {
                    let drive = wait_for(drive)?;
                    verify(&drive.log, drive.duration, &expressions, |_| {
                        !stop.load(Ordering::Relaxed)
                    })
                });
            }
            AnswerCommand::Study(plan) => {
                let earlier = answers.survey.take().and_then(Result::ok);
                answers.survey = Some(Survey::start(
                    &self.document,
                    *plan,
                    earlier,
                    &answers.waker,
                ));
            }
            AnswerCommand::StopStudy => answers.survey.iter_mut().flatten().for_each(Survey::stop),
            AnswerCommand::Override(values) => {
                self.document.set_overrides(&values);
                self.run.load(&self.document);
            }
            AnswerCommand::StopCapture => answers.capture.iter_mut().for_each(Capture::cut_short),
        }
    }

    pub(crate) fn receive_answers(&mut self) {
        if let Some((errand, path)) = self.files.errand.take() {
            self.run_errand(errand, path);
        }
        let (answers, mut failure) = (&mut self.answers, None);
        if answers.epoch != self.run.epoch {
            answers.forget_verification();
        }
        match answers.verifying.poll().map(Result::flatten) {
            Some(Ok(verified)) => answers.verified = verified,
            Some(Err(cause)) => failure = Some(format!("the run could not be verified: {cause}")),
            None => {}
        }
        answers.writing.retain_mut(|writer| {
            if let Some(Err(cause)) = writer.poll().map(Result::flatten) {
                failure = Some(cause);
            }
            writer.is_busy()
        });
        answers
            .survey
            .iter_mut()
            .flatten()
            .for_each(Survey::receive);
        if let Some(cause) = failure {
            self.notice = Some(Problem::error(cause));
        }
    }
}

fn wait_for(drive: Mutex<Receiver<Recording>>) -> Result<Recording, String> {
    let drive = drive.into_inner().ok().and_then(|inbox| inbox.recv().ok());
    drive.ok_or_else(|| "there is no run".to_owned())
}
