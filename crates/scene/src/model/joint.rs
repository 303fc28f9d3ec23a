//! Joints, their drives, and couplings between them.

use nalgebra::UnitVector3;

use super::{BodyId, JointId, Name, Place, Vector};
use crate::Expr;

/// Ties `body` to `base`, wherever its anchor and axis lie as the scene is drawn.
///
/// Only the kinds with one position have limits, a drive, a brake or a spring: `Revolute` and
/// `Screw` turn; `Prismatic`, `Cylindrical` and `PointOnLine` slide.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub name: Name,
    pub place: Place,
    pub kind: JointKind,
    /// `None` is the world.
    pub base: Option<BodyId>,
    pub body: BodyId,
    /// In `body`'s frame.
    pub anchor: Vector,
    /// In `body`'s frame.
    pub axis: UnitVector3<f64>,
    /// The joint's position as drawn.
    pub start_position: f64,
    /// Low, then high.
    pub limits: Option<[f64; 2]>,
    pub drive: Option<Drive>,
    /// The largest force or torque of friction in the joint.
    pub brake: Option<Expr>,
    pub spring: Option<JointSpring>,
    /// Whether the two bodies touch each other.
    pub collide: bool,
}

/// The motion that a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    Fixed,
    Revolute,
    Prismatic,
    Spherical,
    Cylindrical,
    /// Turns about `axis`, which stays with the base, and about `second_axis`, which stays with the
    /// body. Both are given in `body`'s frame as drawn, and are square to each other.
    Universal {
        second_axis: UnitVector3<f64>,
    },
    /// Slides in the plane square to the axis, and turns about the axis.
    Planar,
    /// Advances along the axis by `pitch` for each whole turn. Its position is the turn.
    Screw {
        pitch: f64,
    },
    /// Keeps the anchor at `length` from `base_anchor`, which is in `base`'s frame. `None` is as drawn.
    Distance {
        base_anchor: Vector,
        length: Option<f64>,
    },
    /// As `Distance`, but it only pulls.
    Rope {
        base_anchor: Vector,
        length: Option<f64>,
    },
    /// Leaves all free. Its position grows with the distance of the anchor from `base_anchor`.
    Strut {
        base_anchor: Vector,
    },
    /// The anchor slides along the axis, which stays with the base. The body turns freely.
    PointOnLine,
}

/// What moves a joint.
#[derive(Clone, Debug, PartialEq)]
pub enum Drive {
    Position {
        target: Expr,
        max_effort: Option<Expr>,
        max_speed: Option<Expr>,
    },
    Speed {
        target: Expr,
        max_effort: Option<Expr>,
    },
    Effort {
        value: Expr,
    },
    Hydraulic {
        /// From −1, retract with the whole flow, to 1, extend.
        valve: Expr,
        cylinder: Cylinder,
    },
    Vibration(Vibration),
}

/// A drive that shakes its joint about the start position. The joint's axis or pitch has the throw.
#[derive(Clone, Debug, PartialEq)]
pub struct Vibration {
    /// In cycles per second.
    pub frequency: Expr,
    /// Half the stroke, as a length along the throw.
    pub amplitude: Expr,
    /// The angle at which the stroke rises.
    pub throw: f64,
    /// For a joint that turns, where `amplitude` and `throw` hold.
    pub radius: Option<f64>,
    /// The joint's position for each metre of stroke.
    pub gain: f64,
}

/// A double-acting hydraulic cylinder with its pump and valves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    /// Of the piston: on the rod's side, which pulls, then on the side that pushes.
    pub areas: [f64; 2],
    pub flow: f64,
    pub relief_pressure: f64,
    /// At least the relief pressure.
    pub holding_pressure: f64,
}

/// A spring and damper along or about a joint's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointSpring {
    pub stiffness: f64,
    pub damping: f64,
    pub rest_position: f64,
}

/// Gears, a belt or the like, as a linear relation: Σ factor · (position − position as drawn) = 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Coupling {
    pub name: Name,
    pub place: Place,
    /// Two or three different joints, each with its factor.
    pub terms: Vec<(JointId, f64)>,
}
