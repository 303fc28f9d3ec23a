//! The modeler's window.
//!
//! ```text
//! panels, tools ── Command ──▶ Editor: document ──▶ run ──▶ the simulation's thread
//!       ▲                                            ▲               │
//!       └── overlays, stage ◀── mirror ◀── figures ◀─┴── Snapshot ◀──┘
//! ```
//!
//! Only `window`, `mirror`, `stage` and `answers::capture` are Bevy plugins. The rest is plain Rust and egui, and is
//! tested without a window.

mod answers;
mod bulk;
mod devices;
mod editor;
mod features;
mod figures;
mod files;
mod import;
mod joints;
mod mirror;
mod modelling;
mod overlays;
mod panels;
mod run;
mod shell;
mod stage;
mod theme;
mod tools;
mod viewport;
mod widgets;
mod window;

use std::path::PathBuf;

use trunnion_scene::{Document, Problem, Source};

use editor::{Command, Editor, contain_panic};

/// Why the window could not open, or had to close.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The scene's file cannot be read. One that is only faulty opens, with its problems listed.
    #[error(transparent)]
    Scene(Box<Problem>),
    #[error(
        "there is no display to open a window on. `trunnion run` simulates a scene without one"
    )]
    NoDisplay,
    #[error(
        "there is no graphics adapter with Vulkan, Metal or DirectX 12. Install its driver, or Mesa's \
         software one (mesa-vulkan-drivers). `trunnion run` simulates a scene without any"
    )]
    NoAdapter,
    #[error("the window failed: {0}. `trunnion run` simulates a scene without one")]
    Graphics(String),
}

/// Opens the window on a scene, or else on the forklift, and returns when it closes.
pub fn open(scene: Option<PathBuf>) -> Result<(), Error> {
    let source = scene.map_or(Source::BuiltIn("forklift.ron".into()), Source::from);
    let document = Document::open(source).map_err(|problem| Error::Scene(problem.into()))?;

    // Bevy reports a missing display or adapter by panicking. The user needs no backtrace for that.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let app = contain_panic(|| window::build(document));
    std::panic::set_hook(report_panic);

    let mut app = app.map_err(|cause| match cause {
        _ if cause.contains("event loop") => Error::NoDisplay,
        _ if cause.contains("find a GPU") => Error::NoAdapter,
        _ => Error::Graphics(cause),
    })?;
    match app.run().is_success() {
        true => Ok(()),
        false => Err(Error::Graphics(
            "the graphics driver reported an error".to_owned(),
        )),
    }
}
