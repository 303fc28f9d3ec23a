//! Emitters, which make parts while a scene runs, and zones, which sense them.

use std::f64::consts::PI;

use nalgebra::UnitQuaternion;

use super::{BodyId, EmitterId, Model, Name, Place, Pose, Vector};
use crate::Expr;

/// A space about the origin of a frame. Its sizes may be zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Box {
        size: Vector,
    },
    /// Along Z, less a core of `inner_radius`.
    Cylinder {
        radius: f64,
        inner_radius: f64,
        length: f64,
    },
}

impl Region {
    /// The half lengths of a box that holds it.
    pub fn half(&self) -> Vector {
        match *self {
            Self::Box { size } => size / 2.0,
            Self::Cylinder { radius, length, .. } => Vector::new(radius, radius, length / 2.0),
        }
    }

    pub fn volume(&self) -> f64 {
        match *self {
            Self::Box { size } => size.product(),
            Self::Cylinder {
                radius,
                inner_radius,
                length,
            } => PI * (radius * radius - inner_radius * inner_radius) * length,
        }
    }
}

/// A source of parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    pub name: Name,
    pub place: Place,
    /// One or more.
    pub kinds: Vec<PartKind>,
    /// Where the centre of a new part may lie.
    pub region: Region,
    pub pose: Pose,
    /// In parts per second. `None` is as fast as there is room.
    pub rate: Option<Expr>,
    /// The parts that it makes in all. `None` is no end.
    pub count: Option<usize>,
    /// In world axes.
    pub velocity: Vector,
    pub orientation: Orientation,
    /// Sizes vary evenly by this share each way.
    pub spread: f64,
    pub seed: u64,
}

/// One kind of part in an emitter's mix.
#[derive(Clone, Debug, PartialEq)]
pub struct PartKind {
    /// Of the body or the component.
    pub name: Name,
    /// The samples that are copied. The first stands for the whole part.
    pub bodies: Vec<BodyId>,
    pub share: f64,
}

/// How a new part is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    Random,
    /// As drawn, and then at random about the emitter's Z.
    Upright,
    AsDrawn,
}

/// A region that senses emitted parts, and drawn bodies that are loose.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub name: Name,
    pub place: Place,
    pub region: Region,
    pub pose: Pose,
    /// The one body that it sees, with its copies.
    pub only: Option<BodyId>,
    /// A part is in the first that it fits.
    pub poses: Vec<TaughtPose>,
    pub action: ZoneAction,
    /// On each part within, in the zone's axes.
    pub force: Option<Box<[Expr; 3]>>,
    /// The seconds over which its rates are averaged.
    pub window: f64,
}

/// A way in which a part lies.
#[derive(Clone, Debug, PartialEq)]
pub struct TaughtPose {
    pub name: Name,
    /// The one body that it is for, with its copies.
    pub part: Option<BodyId>,
    pub zone_from_part: UnitQuaternion<f64>,
    /// Whether a turn about the zone's Z makes another pose.
    pub heading: bool,
    /// The angle by which a part may be turned from it.
    pub tolerance: f64,
}

/// What becomes of an emitted part that enters a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZoneAction {
    Count,
    Remove,
    Return(EmitterId),
}

impl Model {
    /// Whether an emitter copies this body, which then stands still and touches nothing.
    pub fn is_sample(&self, body: BodyId) -> bool {
        let mut kinds = self.emitters.iter().flat_map(|emitter| &emitter.kinds);
        kinds.any(|kind| kind.bodies.contains(&body))
    }
}
