//! Making and working what ties bodies together: joints, springs, forces and couplings.

mod bars;
mod connect;
mod couple;
mod glyph;
pub mod marks;
mod posing;
#[cfg(test)]
mod tests;
mod travel;

use egui_phosphor::regular as icon;
use nalgebra::Vector3;
use trunnion_scene::{Dimension, Edit, Joint, Path, Value, format_number, schema};

use crate::panels::{Desk, records};
use crate::tools::{Menu, Tool, ToolKind};
use crate::widgets::units::unit_for;
use connect::Connect;
use couple::Couple;
pub use {posing::Posing, travel::Limit};

pub const BARS: Menu = Menu {
    icon: icon::LINE_SEGMENTS,
    label: "Bars",
    tools: &[tool(icon::LINE_SEGMENTS, "Bars", || {
        Box::<bars::Bars>::default()
    })],
};

pub const JOINTS: Menu = Menu {
    icon: icon::LINK_SIMPLE,
    label: "Joints",
    tools: &[
        tool(icon::ARROWS_CLOCKWISE, "Revolute", || {
            Connect::joint("Revolute")
        }),
        tool(icon::ARROWS_HORIZONTAL, "Prismatic", || {
            Connect::joint("Prismatic")
        }),
        tool(icon::LOCK_SIMPLE, "Fixed", || Connect::joint("Fixed")),
        tool(icon::SPHERE, "Spherical", || Connect::joint("Spherical")),
        tool(icon::CYLINDER, "Cylindrical", || {
            Connect::joint("Cylindrical")
        }),
        tool(icon::PLUS_CIRCLE, "Universal", || {
            Connect::joint("Universal")
        }),
        tool(icon::PARALLELOGRAM, "Planar", || Connect::joint("Planar")),
        tool(icon::NUT, "Screw", || Connect::joint("Screw")),
        tool(icon::GIT_COMMIT, "Point on line", || {
            Connect::joint("PointOnLine")
        }),
        tool(icon::LINE_SEGMENT, "Distance", || {
            Connect::joint("Distance")
        }),
        tool(icon::SYRINGE, "Strut", || Connect::joint("Strut")),
        tool(icon::LASSO, "Rope", || Connect::joint("Rope")),
    ],
};

pub const LOADS: Menu = Menu {
    icon: icon::GEAR_SIX,
    label: "Springs, forces and couplings",
    tools: &[
        tool(icon::WAVE_TRIANGLE, "Spring", Connect::spring),
        tool(icon::ARROW_FAT_RIGHT, "Force", Connect::force),
        tool(icon::GEAR_SIX, "Gear", || Couple::of("Gear")),
        tool(icon::INFINITY, "Belt", || Couple::of("Belt")),
        tool(icon::GEAR_FINE, "Rack and pinion", || {
            Couple::of("RackAndPinion")
        }),
        tool(icon::EQUALS, "Mimic", || Couple::of("Mimic")),
        tool(icon::GIT_FORK, "Differential", || {
            Couple::of("Differential")
        }),
    ],
};

const fn tool(icon: &'static str, label: &'static str, start: fn() -> Box<dyn Tool>) -> ToolKind {
    ToolKind { icon, label, start }
}

/// The joint's kind as the format spells it.
pub fn kind_of(joint: &Joint) -> String {
    let text = format!("{:?}", joint.kind);
    text.chars().take_while(char::is_ascii_alphabetic).collect()
}

/// The dimension of the joint's position, if it has one.
pub fn position_of(joint: &Joint) -> Option<Dimension> {
    schema::joint_position(&kind_of(joint))
}

/// A direction as it is written: without the dust that turning it has left.
pub fn direction(vector: Vector3<f64>) -> Value {
    let part = |&part: &f64| Value::quantity(&format_number(tidy(part), 9));
    Value::tuple(vector.iter().map(part))
}

/// A quantity as it is written, in the user's units.
pub fn written(desk: &Desk, value: f64, dimension: Dimension) -> Value {
    match tidy(value) {
        0.0 => Value::number(0.0),
        _ => Value::text(&unit_for(desk.units, dimension).format(value, 9)),
    }
}

pub fn written_vector(desk: &Desk, vector: Vector3<f64>, dimension: Dimension) -> Value {
    Value::tuple(vector.iter().map(|&part| written(desk, part, dimension)))
}

fn tidy(value: f64) -> f64 {
    if value.abs() < 1e-7 { 0.0 } else { value }
}

/// Adds a record under a name like `wish`, and selects it.
pub fn add(desk: &mut Desk, list: &'static str, wish: &str, mut fields: Vec<(&str, Value)>) {
    let name = records::free_name(desk, wish);
    fields.insert(0, ("name", Value::text(&name)));
    let (list, value) = (Path::from(list), Value::record(fields));
    desk.edit(Edit::Push { list, value });
    desk.inspect(name);
}
