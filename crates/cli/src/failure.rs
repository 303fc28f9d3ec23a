//! The ways in which a command fails, and their exit statuses.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use trunnion_scene::Diagnostic;

#[derive(Debug)]
pub enum Failure {
    /// The simulation could not go on, or its results could not be written.
    Runtime(String),
    BadInput(String),
    RequirementFailed(String),
    Interrupted {
        message: String,
        status: u8,
    },
    /// The reader of standard output has closed it, as `head` does. That is not an error.
    PipeClosed,
}

impl Failure {
    pub fn runtime(cause: impl Display) -> Self {
        Self::Runtime(format!("error: {cause}"))
    }

    pub fn bad_input(cause: impl Display) -> Self {
        Self::BadInput(format!("error: {cause}"))
    }

    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::PipeClosed => return ExitCode::SUCCESS,
            Self::Runtime(message) => (message, 1),
            Self::BadInput(message) => (message, 2),
            Self::RequirementFailed(message) => (message, 3),
            Self::Interrupted { message, status } => (message, status),
        };
        log(message);
        ExitCode::from(status)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::BadInput(diagnostic.to_string())
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let lines: Vec<String> = diagnostics.iter().map(Diagnostic::to_string).collect();
        Self::BadInput(lines.join("\n"))
    }
}

impl From<trunnion_sim::Error> for Failure {
    fn from(error: trunnion_sim::Error) -> Self {
        match error {
            trunnion_sim::Error::Invalid(diagnostics) => diagnostics.into(),
            error => Self::runtime(error),
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn log(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
