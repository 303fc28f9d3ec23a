//! All that the window knows, in plain Rust. Panels and tools read it, and change it only by
//! emitting a [`Command`].

mod background;
mod selection;
mod start;
#[cfg(test)]
pub mod tests;
mod view;

use std::sync::Arc;
use std::task::Waker;

use bevy::prelude::Resource;
use trunnion_scene::{Document, Edit, Model, Problem};
use trunnion_sim::{self as sim, Check};

use crate::answers::{AnswerCommand, Answers};
use crate::bulk::{Bulk, BulkCommand};
use crate::devices::{Binding, Devices};
use crate::figures::{Figures, Look};
use crate::files::{FileCommand, Files};
use crate::import::{ImportCommand, Imports};
use crate::modelling;
use crate::run::{Lab, LabCommand, Run, RunCommand};
use crate::tools::Grip;
pub use background::{Background, contain_panic};
pub use selection::{SelectCommand, Selection};
pub use start::motion;
pub use view::{Graphics, Handles, Overlay, Showing, Snaps, View, ViewCommand};

/// Everything that a user can ask for.
#[derive(Clone, Debug)]
pub enum Command {
    /// Changes the document. Edits in a row with the same `merge` key are one undo step.
    Edit {
        edit: Edit,
        merge: Option<u64>,
    },
    Undo,
    Redo,
    /// Puts bodies somewhere else: in the document at time zero, and later only in the run.
    Move(Grip),
    /// Draws the scene in the run's present pose, and goes back to time zero.
    KeepPose,
    /// Puts another text in the document's place. It cannot be undone.
    Rewrite(String),
    /// Reads the files of components and meshes again.
    Reload,
    Select(SelectCommand),
    Show(Showing),
    File(FileCommand),
    Import(ImportCommand),
    Run(RunCommand),
    Lab(LabCommand),
    Bulk(BulkCommand),
    Answer(AnswerCommand),
    View(ViewCommand),
    /// Waits for a key or a joystick to bind, or stops waiting.
    Bind(Option<Binding>),
    /// Takes the notice away.
    Dismiss,
}

#[derive(Resource)]
pub struct Editor {
    pub document: Document,
    /// The structure of the mechanism, which follows an edit after a moment.
    pub check: Option<Check>,
    pub run: Run,
    pub lab: Lab,
    pub bulk: Bulk,
    pub answers: Answers,
    /// The bodies of the run's snapshot, as they are drawn.
    pub figures: Figures,
    pub selection: Selection,
    pub view: View,
    pub devices: Devices,
    pub files: Files,
    pub imports: Imports,
    /// Why the last command could not be carried out.
    pub notice: Option<Problem>,
    checking: Background<Check>,
}

impl Editor {
    /// `waker` is woken when other threads have something for [`receive`](Self::receive).
    pub fn new(document: Document, waker: &Waker) -> Self {
        let mut editor = Self {
            document: Document::default(),
            check: None,
            run: Run::new(waker),
            lab: Lab::new(waker),
            bulk: Bulk::new(waker),
            answers: Answers::new(waker),
            figures: Figures::default(),
            selection: Selection::default(),
            view: View::default(),
            devices: Devices::default(),
            files: Files::new(waker),
            imports: Imports::new(waker),
            notice: None,
            checking: Background::new(waker),
        };
        editor.take_up(document);
        editor
    }

    pub fn model(&self) -> &Arc<Model> {
        self.document.model()
    }

    /// Those of the document, then those of the mechanism.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let checked = self.check.iter().flat_map(|check| &check.problems);
        self.document.problems().iter().chain(checked)
    }

    pub fn apply(&mut self, command: Command) {
        self.carry_out(command);
        self.guard_files();
    }

    fn guard_files(&mut self) {
        self.notice = self.files.guard(&self.document).or(self.notice.take());
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Edit { edit, merge } => self.change(|document| match merge {
                Some(key) => document.apply_merging(edit, key),
                None => document.apply(edit),
            }),
            Command::Undo => self.travel(Document::undo),
            Command::Redo => self.travel(Document::redo),
            Command::Move(grip) => self.put(grip),
            Command::KeepPose => self.notice = self.keep_pose().err(),
            Command::Rewrite(text) => self.take_up(self.document.with_text(&text)),
            Command::Reload => {
                let before = self.model().clone();
                self.document.reload_components();
                self.follow(&before);
            }
            Command::Select(command) => self.selection.apply(command),
            Command::Show(showing) => self.show(showing),
            Command::File(command) => {
                if let Some(command) = self.files.divert(&command) {
                    return self.import(command);
                }
                let before = self.model().clone();
                match self.files.apply(command, &mut self.document) {
                    Some(document) => self.take_up(document),
                    None => self.follow(&before),
                }
            }
            Command::Import(command) => self.import(command),
            Command::Run(RunCommand::Play | RunCommand::Step | RunCommand::Replay)
                if self.has_errors() =>
            {
                let problem = Problem::error("the scene has errors, so it cannot run");
                self.notice = Some(problem.advise("The Problems panel lists them."));
            }
            Command::Run(RunCommand::Reset) => self.run.load(&self.document),
            Command::Run(RunCommand::Replay) => self.run.replay(&self.document, None),
            Command::Answer(command) => self.answer(command),
            Command::Run(command) => self.run.apply(command),
            Command::Lab(command) => self.lab.apply(command, &mut self.run),
            Command::Bulk(command) => {
                self.bulk
                    .apply(command, self.document.model(), &mut self.run)
            }
            Command::View(command) => self.view.apply(command),
            Command::Bind(binding) => self.devices.listen(binding),
            Command::Dismiss => self.notice = None,
        }
    }

    /// Takes in what the other threads have done. A frame begins with it, and ends with
    /// [`Run::flush`].
    pub fn receive(&mut self) {
        if self.run.receive() {
            self.lab.follow(&mut self.run);
        }
        self.figures.update(self.run.snapshot.as_ref());
        self.lab.receive();
        self.receive_imports();
        self.bulk.receive(&mut self.run);
        self.receive_answers();
        if let Some(command) = self.files.receive() {
            self.apply(Command::File(command));
        }
        self.guard_files();
        if let Some(check) = self.checking.poll() {
            self.check = check.ok().map(|mut check| {
                let problems = check.problems.into_iter();
                check.problems = problems
                    .map(|problem| self.document.locate(problem))
                    .collect();
                check
            });
        }
    }

    fn show(&mut self, showing: Showing) {
        let selection = &self.selection;
        let selected = |name: &str, _| selection.covers(name);
        match showing {
            Showing::Hide => {
                self.figures.restyle(selected, Look::Hidden);
                self.selection = Selection::default();
            }
            Showing::SeeThrough => self.figures.restyle(selected, Look::Clear),
            Showing::Isolate => {
                let others = |name: &str, is_ground: bool| !is_ground && !selection.covers(name);
                self.figures.restyle(others, Look::Hidden);
            }
            Showing::All => self.figures.show_all(),
        }
    }

    fn has_errors(&self) -> bool {
        self.document.problems().iter().any(Problem::is_error)
            || self.imports.missing().next().is_some()
    }

    /// Begins work on another document.
    fn take_up(&mut self, document: Document) {
        self.document = document;
        let model = self.model().clone();
        (self.check, self.notice, self.run.snapshot) = (None, None, None);
        self.selection = Selection::default();
        self.figures.show_all();
        self.devices.listen(None);
        self.view.open(&model);
        self.bulk.open();
        self.lab.apply(LabCommand::Clear, &mut self.run);
        self.answers.clear();
        self.run.open(&self.document);
        self.checking.cancel();
        self.start_check();
    }

    fn travel(&mut self, through_history: fn(&mut Document) -> bool) {
        self.change(|document| {
            through_history(document);
            Ok(())
        });
    }

    fn change(&mut self, change: impl FnOnce(&mut Document) -> Result<(), Problem>) {
        let before = self.model().clone();
        self.notice = change(&mut self.document).err();
        self.follow(&before);
    }

    /// The one way from the document to the run.
    fn follow(&mut self, before: &Arc<Model>) {
        if Arc::ptr_eq(before, self.model()) {
            return;
        }
        // The values of a study's run would hide the edit.
        if !self.document.overrides().is_empty() {
            self.document.set_overrides(&[]);
        }
        if !self.run.started {
            self.run.load(&self.document);
        } else if !self.has_errors() {
            // A run keeps its last good scene, rather than lose a part to a slip of the hand.
            self.run.replace(&self.document);
        }
        self.start_check();
    }

    fn keep_pose(&mut self) -> Result<(), Problem> {
        let Some(now) = &self.run.snapshot else {
            return Ok(());
        };
        let (edit, left) = start::keep(&self.document, now)?;
        self.document.apply(edit)?;
        self.run.load(&self.document);
        self.start_check();
        left.first().map_or(Ok(()), |component| {
            let cause = format!("the pose is kept, but for the joints inside `{component}`");
            Err(Problem::error(cause).advise("Those are drawn in the component's own file."))
        })
    }

    fn start_check(&mut self) {
        let model = self.model().clone();
        self.checking.start(move || sim::check(&model));
    }

    fn put(&mut self, Grip { gesture, poses }: Grip) {
        if self.run.started {
            for (body, world_from_body) in poses {
                let command = sim::Command::MoveBody {
                    body,
                    world_from_body,
                };
                self.run.apply(RunCommand::Send(command));
            }
        } else if let Some(edit) = modelling::moves(&self.document, &poses) {
            self.change(|document| document.apply_merging(edit, gesture));
        }
    }
}
