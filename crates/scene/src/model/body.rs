//! Bodies, their shapes and their materials.

use std::time::SystemTime;

use nalgebra::{Matrix3, Vector2};

use super::{BodyId, MaterialId, Name, Place, Pose, Vector};
use crate::{Color, Expr, Source};

/// A rigid body. One that moves has shapes, or else both `mass` and `inertia`.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub name: Name,
    pub place: Place,
    pub fixed: bool,
    /// The body's frame in the world, as drawn.
    pub pose: Pose,
    /// Of the centre of mass, in world axes.
    pub velocity: Vector,
    /// In world axes.
    pub angular_velocity: Vector,
    pub shapes: Vec<Shape>,
    /// Replaces the shapes' mass, and scales their inertia to match.
    pub mass: Option<f64>,
    /// In the body's frame.
    pub center_of_mass: Option<Vector>,
    /// About the centre of mass, in the body's axes. Positive definite.
    pub inertia: Option<Matrix3<f64>>,
    /// In coulombs, for [`Attraction`](super::Attraction).
    pub charge: f64,
    /// Whether it touches the bodies that a chain of joints ties it to.
    pub self_collide: bool,
}

/// A solid that is part of a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub geometry: Geometry,
    /// In the body's frame.
    pub pose: Pose,
    pub material: MaterialId,
    pub collide: bool,
    /// A belt's velocity, in the shape's frame.
    pub surface_velocity: Option<Box<[Expr; 3]>>,
    /// A curved belt's angular speed about the shape's Z.
    pub surface_spin: Option<Box<Expr>>,
    /// The shape's own colour, or else its material's.
    pub color: Option<Color>,
}

/// The form of a shape. All sizes are positive, and are full lengths.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// Solid below its XY plane. Only on fixed bodies.
    Plane,
    Box {
        size: Vector,
    },
    Sphere {
        radius: f64,
    },
    /// Along Z.
    Cylinder {
        radius: f64,
        length: f64,
    },
    /// Along Z. `length` is the distance between the centres of its two caps.
    Capsule {
        radius: f64,
        length: f64,
    },
    /// With its base at Z = −length/2 and its tip at Z = length/2.
    Cone {
        radius: f64,
        length: f64,
    },
    Ellipsoid {
        size: Vector,
    },
    /// The convex hull of points that do not lie in one plane.
    Hull {
        points: Vec<Vector>,
    },
    /// A simple anticlockwise polygon in XY, from Z = −depth/2 to depth/2.
    Extrusion {
        outline: Vec<Vector2<f64>>,
        depth: f64,
    },
    /// A simple anticlockwise polygon of (radius ≥ 0, z), turned once about Z.
    Revolution {
        profile: Vec<Vector2<f64>>,
    },
    /// Such a polygon, swept from the X axis. In each turn it moves by `advance`, outward and upward.
    Helix {
        profile: Vec<Vector2<f64>>,
        turns: f64,
        advance: Vector2<f64>,
    },
    Mesh(Box<Mesh>),
}

impl Geometry {
    /// Its record, if it is a mesh.
    pub fn mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            _ => None,
        }
    }
}

/// Triangles from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub file: Source,
    /// When the file was last written, so that a changed file makes a changed shape.
    pub modified: Option<SystemTime>,
    /// The length of one unit of the file. `None` is the unit that the file states, or else 1.
    pub scale: Option<f64>,
    /// A further factor along each axis. A negative one mirrors.
    pub stretch: Vector,
    /// One of the file's solids, counted from 1. `None` is all of them.
    pub solid: Option<usize>,
    pub collision: Collision,
    /// How far convex pieces may stand out from the surface. `None` suits the part's size.
    pub tolerance: Option<f64>,
}

impl Mesh {
    /// The whole file, with every default.
    pub fn new(file: Source) -> Self {
        Self {
            modified: file.modified(),
            file,
            scale: None,
            stretch: Vector::repeat(1.0),
            solid: None,
            collision: Collision::Auto,
            tolerance: None,
        }
    }
}

/// What a mesh collides as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collision {
    /// Triangles on a fixed or driven body, and pieces on a loose one.
    Auto,
    Triangles,
    Pieces,
    Hull,
}

/// What a shape is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: Name,
    pub place: Place,
    pub density: f64,
    pub friction: f64,
    /// The friction that must be overcome to start sliding, where it is higher than `friction`.
    pub static_friction: Option<f64>,
    pub restitution: f64,
    /// Of each contact, in N/m. Without it the material is rigid.
    pub stiffness: Option<f64>,
    /// Of each contact, in N·s/m.
    pub damping: f64,
    /// The torque against rolling for each newton of normal force: a length.
    pub rolling_resistance: f64,
    /// The torque against spinning about the normal for each newton of normal force: a length.
    pub spinning_resistance: f64,
    /// The pull that each contact holds, in newtons.
    pub adhesion: f64,
    pub color: Option<Color>,
}

/// How two given materials meet. What is left out follows the usual rule.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialPair {
    pub materials: [MaterialId; 2],
    pub friction: Option<f64>,
    pub static_friction: Option<f64>,
    pub restitution: Option<f64>,
}

/// A named point that moves with a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub name: Name,
    pub place: Place,
    pub body: BodyId,
    /// In the body's frame.
    pub position: Vector,
}
