//! What a panel is given: the editor to read, and a place to leave commands.

use trunnion_scene::{DisplayUnits, Document, Edit, Model, Path};
use trunnion_sim::{self as sim, Snapshot};

use super::{INSPECTOR, Plotted};
use crate::editor::{SelectCommand, ViewCommand};
use crate::run::RunCommand;
use crate::{Command, Editor};

/// What a panel can ask of the shell.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Brings the panel with this title to the front.
    Reveal(&'static str),
    Plot(String),
    Unplot(String),
    /// Deletes records, after a question if anything else depends on them.
    Delete(Vec<Path>),
    /// Opens the scene's text at this line.
    Mend(usize),
    /// Shows a title and a message until they are dismissed.
    Complain(&'static str, String),
}

pub struct Desk<'a> {
    pub editor: &'a Editor,
    pub units: DisplayUnits,
    pub plotted: &'a Plotted,
    /// The title of the panel that is being shown.
    pub panel: &'static str,
    pub commands: Vec<Command>,
    pub requests: Vec<Request>,
    /// The expressions whose values are on the screen.
    pub watched: Vec<String>,
    /// Whether convergence curves are on the screen.
    pub tracing: bool,
}

impl<'a> Desk<'a> {
    pub fn new(editor: &'a Editor, units: DisplayUnits, plotted: &'a Plotted) -> Self {
        Self {
            editor,
            units,
            plotted,
            panel: "",
            commands: Vec::new(),
            requests: Vec::new(),
            watched: Vec::new(),
            tracing: false,
        }
    }

    pub fn document(&self) -> &'a Document {
        &self.editor.document
    }

    pub fn model(&self) -> &'a Model {
        self.editor.model()
    }

    pub fn snapshot(&self) -> Option<&'a Snapshot> {
        self.editor.run.snapshot.as_ref()
    }

    /// The keys of the selection, the primary one first.
    pub fn selected(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let selection = &self.editor.selection;
        let others = selection
            .names()
            .filter(|&name| Some(name) != selection.primary());
        selection.primary().into_iter().chain(others)
    }

    /// The present value of an expression. It arrives a frame after it is first asked for.
    pub fn watch(&mut self, expression: &str) -> Option<f64> {
        self.watched.push(expression.to_owned());
        self.editor.run.history.series(expression)?.now
    }

    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn edit(&mut self, edit: Edit) {
        self.drag(edit, None);
    }

    /// An edit that is one undo step with those before it of the same gesture.
    pub fn drag(&mut self, edit: Edit, gesture: Option<u64>) {
        self.send(Command::Edit {
            edit,
            merge: gesture,
        });
    }

    pub fn select(&mut self, keys: impl IntoIterator<Item = String>) {
        self.send(Command::Select(SelectCommand::Only(
            keys.into_iter().collect(),
        )));
    }

    /// Selects a record, and brings the inspector to the front.
    pub fn inspect(&mut self, key: String) {
        self.select([key]);
        self.request(Request::Reveal(INSPECTOR));
    }

    pub fn view(&mut self, command: ViewCommand) {
        self.send(Command::View(command));
    }

    pub fn run(&mut self, command: RunCommand) {
        self.send(Command::Run(command));
    }

    pub fn simulate(&mut self, command: sim::Command) {
        self.run(RunCommand::Send(command));
    }
}
