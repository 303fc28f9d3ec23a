//! A run as something to come back to: its commands, its poses, and what can be said of it.
//!
//! A [`Log`] is a scene with the commands that reached it, which is all that it takes to make the
//! same run again. A [`Timeline`] keeps one while it runs, and can go back to any moment. A
//! [`Recording`] is the file. [`verify`] and [`Report`] say how far the numbers can be trusted.

mod envelope;
mod file;
mod log;
mod picture;
mod plot;
mod read;
mod report;
mod timeline;
mod track;
mod verify;

pub use envelope::{Envelope, Statistics};
pub use file::Recording;
pub use log::Log;
pub use picture::write_png;
pub use report::Report;
pub use timeline::Timeline;
pub use track::Track;
pub use verify::{Doubt, Verified, verify};

use trunnion_scene::{BodySignal, Expr, JointSignal, Problem, Signal};

/// Whether an expression reads a force or the like, which has no value before the first step.
pub(crate) fn needs_a_step(expr: &Expr) -> bool {
    use {BodySignal as B, JointSignal as J};
    expr.signals().into_iter().any(|signal| {
        !matches!(
            signal,
            Signal::Input(_)
                | Signal::Energy(_)
                | Signal::Body(_, B::Position(_) | B::Rotation(_) | B::Mass)
                | Signal::Body(
                    _,
                    B::Velocity(_) | B::AngularVelocity(_) | B::LocalVelocity(_) | B::Speed
                )
                | Signal::Point(..)
                | Signal::Joint(_, J::Position | J::Speed | J::Angle)
        )
    })
}

/// The errors among these problems, as one line of text.
pub(crate) fn in_words(problems: Vec<Problem>) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error());
    errors.map(Problem::to_string).collect::<Vec<_>>().join(" ")
}
