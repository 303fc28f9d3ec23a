//! A body's loads at one instant.

use std::io::{self, Write};

use nalgebra::Vector3;
use trunnion_scene::format_number;

use crate::table::Shortest;
use crate::write_row;

/// A remainder above this share of the other loads is worth a warning.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadKind {
    Joint,
    Coupling,
    Contact,
    /// A force element, by the name of its record: `spring`, `cable`.
    Element(&'static str),
    Gravity,
    Inertia,
    /// What holds a fixed body.
    Support,
    /// What the others lack to sum to zero.
    Remainder,
}

impl LoadKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Joint => "joint",
            Self::Coupling => "coupling",
            Self::Contact => "contact",
            Self::Element(record) => record,
            Self::Gravity => "gravity",
            Self::Inertia => "inertia",
            Self::Support => "support",
            Self::Remainder => "remainder",
        }
    }

    /// Whether it acts throughout the body, and not at its point.
    pub(super) fn is_distributed(self) -> bool {
        matches!(
            self,
            Self::Gravity | Self::Inertia | Self::Support | Self::Remainder
        )
    }
}

/// A force at a point, and a torque about that. All three are in the body's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// That of the joint or the element, or of the other body of a contact.
    pub name: String,
    pub kind: LoadKind,
    pub point: Vector3<f64>,
    pub force: Vector3<f64>,
    pub torque: Vector3<f64>,
}

impl Load {
    pub fn torque_about(&self, point: &Vector3<f64>) -> Vector3<f64> {
        self.torque + (self.point - point).cross(&self.force)
    }
}

/// The means over one step of all loads on a body. They sum to zero.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadCase {
    /// The end of the step.
    pub time: f64,
    pub loads: Vec<Load>,
    /// The body's angular velocity, in its own axes.
    pub(super) spin: Vector3<f64>,
    pub(super) mass: f64,
    /// Its radius of gyration, which makes torques comparable with forces.
    pub(super) radius: f64,
}

impl LoadCase {
    /// The columns of its rows.
    pub const HEADINGS: [&str; 12] = [
        "t", "name", "kind", "x", "y", "z", "fx", "fy", "fz", "tx", "ty", "tz",
    ];

    /// Writes a row of CSV for each load.
    pub fn write_rows(&self, sink: &mut dyn Write) -> io::Result<()> {
        let time = Shortest(self.time).to_string();
        self.loads.iter().try_for_each(|load| {
            let numbers = [load.point, load.force, load.torque].map(<[f64; 3]>::from);
            write_row(
                sink,
                [&*time, &load.name, load.kind.label()],
                numbers.into_iter().flatten(),
            )
        })
    }

    /// A warning, if much of the balance comes from no load that is listed.
    pub fn doubt(&self) -> Option<String> {
        let remainder = self
            .loads
            .iter()
            .find(|load| load.kind == LoadKind::Remainder)?;
        let size = |load: &Load| {
            load.force.norm() + load.torque_about(&remainder.point).norm() / self.radius
        };
        let share = size(remainder) / self.loads.iter().map(size).fold(0.0, f64::max);
        (share > TOLERANCE).then(|| {
            format!(
                "at t = {} s the row `remainder` is {} % of the largest load. It holds what has no row of \
                 its own, such as attraction or rolling resistance, and the error of a step in which the loads changed much",
                self.time,
                format_number(100.0 * share, 2)
            )
        })
    }
}
