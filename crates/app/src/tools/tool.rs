//! How a tool plugs into the viewport: a file with a [`Tool`], and a line in [`MENUS`].

use egui::{Pos2, Ui};
use egui_phosphor::regular as icon;

use super::{align, measure, place, repeat, resize, sketch};
use crate::joints;
use crate::panels::Desk;
use crate::viewport::canvas::Canvas;

/// Takes the viewport's clicks until it is done or Escape is pressed. Drags still turn the camera.
pub trait Tool: Send + Sync {
    /// What the next click does.
    fn hint(&self) -> String;

    /// One frame: draws what a click would give, and acts on a click.
    fn work(&mut self, pointer: Pointer, canvas: &Canvas, desk: &mut Desk) -> Progress;

    /// Whether the pointer is on a handle of the tool's, so that a drag is the tool's too.
    fn holds_pointer(&self) -> bool {
        false
    }

    /// Its settings, in a row under the hint. It is shown after each [`work`](Self::work).
    fn options(&mut self, _ui: &mut Ui, _desk: &mut Desk) {}
}

#[derive(Clone, Copy)]
pub struct Pointer {
    /// Where it is, while that is over the picture.
    pub place: Option<Pos2>,
    pub clicked: bool,
    /// Where a drag began, and where it is now.
    pub drag: Option<[Pos2; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Working,
    /// The viewport goes back to selecting.
    Done,
}

/// A tool as the toolbar offers it.
pub struct ToolKind {
    pub icon: &'static str,
    /// No two are alike: `ViewCommand::Tool` takes it.
    pub label: &'static str,
    pub start: fn() -> Box<dyn Tool>,
}

/// A button of the toolbar. With several tools it opens a list of them.
pub struct Menu {
    pub icon: &'static str,
    pub label: &'static str,
    pub tools: &'static [ToolKind],
}

pub const MENUS: &[Menu] = &[
    Menu::of(&[resize::TOOL]),
    Menu {
        icon: icon::SHAPES,
        label: "Add a shape",
        tools: &[
            place::BOX,
            place::CYLINDER,
            place::SPHERE,
            place::CAPSULE,
            place::CONE,
            sketch::EXTRUDE,
            sketch::REVOLVE,
        ],
    },
    Menu {
        icon: icon::COPY,
        label: "Mirror and patterns",
        tools: &[repeat::MIRROR, repeat::LINEAR, repeat::CIRCULAR],
    },
    joints::BARS,
    joints::JOINTS,
    joints::LOADS,
    Menu::of(&[align::TOOL]),
    Menu::of(&[measure::TOOL]),
];

impl Menu {
    /// The button of one tool.
    const fn of(tools: &'static [ToolKind; 1]) -> Self {
        Self {
            icon: tools[0].icon,
            label: tools[0].label,
            tools,
        }
    }
}

impl ToolKind {
    pub fn labelled(label: &str) -> Option<&'static Self> {
        let mut tools = MENUS
            .iter()
            .flat_map(|menu| menu.tools)
            .chain([&super::PLACE]);
        tools.find(|tool| tool.label == label)
    }
}
