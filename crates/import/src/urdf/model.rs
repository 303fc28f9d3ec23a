//! A URDF model, as its file has it.

use nalgebra::Isometry3;
use trunnion_dynamics::shape::MassProperties;
use trunnion_scene::{Color, Geometry};

use crate::Vector;

pub type Pose = Isometry3<f64>;

pub struct Robot {
    pub name: String,
    pub links: Vec<Link>,
    /// Each comes after the one that carries its parent.
    pub joints: Vec<Joint>,
}

pub struct Link {
    pub name: String,
    pub line: usize,
    /// In the link's frame. The inertia is zero if the file's is impossible.
    pub mass: MassProperties,
    pub shapes: Vec<Shape>,
}

#[derive(Clone)]
pub struct Shape {
    pub geometry: Geometry,
    pub pose: Pose,
    pub visible: bool,
    pub collides: bool,
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Fixed,
    /// Also `continuous`, which has no range.
    Revolute,
    Prismatic,
    Planar,
    Spherical,
    Floating,
}

pub struct Joint {
    pub name: String,
    pub line: usize,
    pub kind: Kind,
    pub parent: usize,
    pub child: usize,
    pub origin: Pose,
    /// Of unit length.
    pub axis: Vector,
    pub range: Option<[f64; 2]>,
    pub effort: Option<f64>,
    pub speed: Option<f64>,
    pub damping: f64,
    pub friction: f64,
    pub mimic: Option<Mimic>,
}

/// position = multiplier × the leader's + offset
pub struct Mimic {
    pub leader: String,
    pub multiplier: f64,
    pub offset: f64,
}

impl Joint {
    pub fn fixed(name: String, line: usize, [parent, child]: [usize; 2], origin: Pose) -> Self {
        let (kind, axis) = (Kind::Fixed, Vector::x());
        Self {
            name,
            line,
            kind,
            parent,
            child,
            origin,
            axis,
            range: None,
            effort: None,
            speed: None,
            damping: 0.0,
            friction: 0.0,
            mimic: None,
        }
    }

    pub fn has_position(&self) -> bool {
        matches!(self.kind, Kind::Revolute | Kind::Prismatic)
    }
}
