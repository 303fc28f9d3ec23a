//! The tools that build mechanisms: bars, joints, springs, bushings, forces, cables, tyres and couplings.

mod bars;
mod cable;
mod connect;
mod couple;
mod ends;
mod power;
pub mod record;
#[cfg(test)]
mod tests;
mod tyre;

use bevy::prelude::App;
use egui_phosphor::regular as icons;
use trunnion_edit::elements;
use trunnion_scene::schema::{DefaultValue, ElementKind};
use trunnion_ui::widgets::label_of;

use crate::context::{AddTool, Toolbar};
use crate::forms::list_icon;
use bars::Bars;
use cable::Reeve;
use connect::Connect;
use couple::Couple;
use power::{AddMotor, AddSupply};
use tyre::FitTyre;

const JOINTS: Toolbar = Toolbar::Menu {
    icon: icons::LINK_SIMPLE,
    label: "Joints",
};
const LOADS: Toolbar = Toolbar::Menu {
    icon: icons::GEAR_SIX,
    label: "Springs, forces and couplings",
};

const POWER: Toolbar = Toolbar::Menu {
    icon: icons::LIGHTNING,
    label: "Cylinders, motors and supplies",
};
const SUPPLIES: [(&str, &str); 2] = [("Pump", "pump"), ("Battery", "battery")];

/// The icon, the label, and the kind in the scene format.
type Kind = (&'static str, &'static str, &'static str);

const JOINT_KINDS: [Kind; 12] = [
    (icons::ARROWS_CLOCKWISE, "Revolute", "Revolute"),
    (icons::ARROWS_HORIZONTAL, "Prismatic", "Prismatic"),
    (icons::LOCK_SIMPLE, "Fixed", "Fixed"),
    (icons::SPHERE, "Spherical", "Spherical"),
    (icons::CYLINDER, "Cylindrical", "Cylindrical"),
    (icons::PLUS_CIRCLE, "Universal", "Universal"),
    (icons::PARALLELOGRAM, "Planar", "Planar"),
    (icons::NUT, "Screw", "Screw"),
    (icons::GIT_COMMIT, "Point on line", "PointOnLine"),
    (icons::LINE_SEGMENT, "Distance", "Distance"),
    (icons::SYRINGE, "Strut", "Strut"),
    (icons::LASSO, "Rope", "Rope"),
];

const COUPLING_KINDS: [Kind; 5] = [
    (icons::GEAR_SIX, "Gear", "Gear"),
    (icons::INFINITY, "Belt", "Belt"),
    (icons::GEAR_FINE, "Rack and pinion", "RackAndPinion"),
    (icons::EQUALS, "Mimic", "Mimic"),
    (icons::GIT_FORK, "Differential", "Differential"),
];

pub fn plugin(app: &mut App) {
    app.add_tool(Toolbar::Button, icons::LINE_SEGMENTS, "Bars", Bars::default);
    for (icon, label, kind) in JOINT_KINDS {
        app.add_tool(JOINTS, icon, label, || Connect::joint(kind));
    }
    for kind in elements::kinds().filter(|kind| {
        kind.record
            .field("body")
            .is_some_and(|body| body.default != DefaultValue::Absent)
    }) {
        // A tool is registered once, and lasts as long as the program.
        let label = label_of(kind.record.name).leak();
        app.add_tool(LOADS, list_icon(kind.list), label, || {
            Connect::element(kind)
        });
    }
    app.add_tool(LOADS, list_icon("cables"), "Cable", Reeve::default);
    app.add_tool(LOADS, icons::TIRE, "Tyre", FitTyre::default);
    for (icon, label, kind) in COUPLING_KINDS {
        app.add_tool(LOADS, icon, label, || Couple::new(kind));
    }
    app.add_tool(
        POWER,
        icons::SYRINGE,
        "Hydraulic cylinder",
        Connect::cylinder,
    );
    app.add_tool(POWER, list_icon("motors"), "Motor", AddMotor::default);
    for (label, name) in SUPPLIES {
        let kind = ElementKind::named_by(name).expect("the menu names the format's kinds");
        app.add_tool(POWER, list_icon(kind.list), label, || AddSupply(kind));
    }
}
