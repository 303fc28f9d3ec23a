//! Springs, applied forces, and attraction between bodies.

use nalgebra::UnitQuaternion;

use super::{BodyId, Name, Place, Vector};
use crate::Expr;

/// A spring and damper between two points.
#[derive(Clone, Debug, PartialEq)]
pub struct Spring {
    pub name: Name,
    pub place: Place,
    /// `None` is the world.
    pub base: Option<BodyId>,
    /// In `base`'s frame.
    pub base_anchor: Vector,
    pub body: BodyId,
    /// In `body`'s frame.
    pub anchor: Vector,
    pub stiffness: f64,
    pub damping: f64,
    /// `None` is as drawn.
    pub rest_length: Option<f64>,
}

/// A force and a torque on a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Force {
    pub name: Name,
    pub place: Place,
    pub body: BodyId,
    /// Where the force acts, in the body's frame. `None` is the centre of mass.
    pub point: Option<Vector>,
    pub force: [Expr; 3],
    pub torque: [Expr; 3],
    pub axes: Axes,
}

/// The axes in which a force and its torque are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axes {
    /// Axes that stand still. The rotation takes them to the world's: a component may be turned.
    World(UnitQuaternion<f64>),
    /// Axes that turn with the body.
    Body,
}

/// Forces between every two bodies. A constant of zero turns its force off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attraction {
    /// G in the pull G m₁ m₂ / r².
    pub gravitation: f64,
    /// k in the push k q₁ q₂ / r².
    pub coulomb: f64,
}
