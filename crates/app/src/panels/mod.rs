//! The docked panels. Each is a function that reads a [`Desk`] and leaves commands on it.
//!
//! To add one, write its file and list it in [`PANELS`].

pub mod add;
pub mod bodies;
mod controls;
mod desk;
mod feeder;
mod forces;
pub mod form;
mod inspector;
pub mod library;
mod materials;
mod parameters;
mod plots;
mod problems;
pub mod records;
mod requirements;
mod signals;
mod solver;
mod study;
mod tree;

use egui::Ui;
use egui_phosphor::regular as icons;

pub use self::desk::{Desk, Request};
pub use self::plots::Plotted;
use crate::Editor;

pub struct Panel {
    pub title: &'static str,
    pub icon: &'static str,
    pub home: Home,
    /// Whether the dock scrolls it. Otherwise it fits itself to the room that it has.
    pub scrolls: bool,
    /// A number to show on its tab, unless it is zero.
    pub count: fn(&Editor) -> usize,
    pub show: fn(&mut Ui, &mut Desk),
}

/// The side of the viewport at which a panel starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Left,
    Right,
    Bottom,
}

pub const PANELS: &[Panel] = &[
    tree::PANEL,
    library::PANEL,
    inspector::PANEL,
    controls::PANEL,
    parameters::PANEL,
    solver::settings::PANEL,
    plots::PANEL,
    solver::convergence::PANEL,
    solver::lab::PANEL,
    forces::PANEL,
    feeder::PANEL,
    requirements::PANEL,
    study::PANEL,
    problems::PANEL,
];

pub const INSPECTOR: &str = inspector::PANEL.title;
pub const PLOTS: &str = plots::PANEL.title;
pub const PROBLEMS: &str = problems::PANEL.title;
pub const CONVERGENCE: &str = solver::convergence::PANEL.title;

impl Panel {
    /// What a panel is, but for what it says of itself.
    const USUAL: Self = Self {
        title: "",
        icon: icons::SQUARE,
        home: Home::Right,
        scrolls: true,
        count: |_| 0,
        show: |_, _| {},
    };
}
