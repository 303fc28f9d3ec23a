//! Bodies, their shapes and their materials.

use std::time::SystemTime;

use nalgebra::{Matrix3, Vector2};

use super::{Id, Name, Origin, Pose, Vector};
use crate::{Color, Expr, Source};

/// A rigid body. One that moves has shapes, or else both `mass` and `inertia`.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub name: Name,
    pub place: Origin,
    pub fixed: bool,
    /// The body's frame in the world, as drawn.
    pub pose: Pose,
    /// The initial velocity of the centre of mass, in world axes.
    pub velocity: Vector,
    /// The initial angular velocity, in world axes.
    pub angular_velocity: Vector,
    pub shapes: Vec<Shape>,
    /// Replaces the shapes' mass, and scales their inertia to match.
    pub mass: Option<f64>,
    /// Replaces the shapes' centre of mass. In the body's frame.
    pub center_of_mass: Option<Vector>,
    /// Replaces the shapes' inertia tensor. It is about the centre of mass, in the body's axes, and
    /// positive definite.
    pub inertia: Option<Matrix3<f64>>,
    /// The electric charge in coulombs, for [`Attraction`](super::Attraction).
    pub charge: f64,
    /// Whether it collides with the bodies that a chain of joints connects it to.
    pub self_collide: bool,
}

/// A solid that is part of a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub geometry: Geometry,
    /// The shape's pose in the body's frame.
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
    /// A half-space, solid below its XY plane. Only fixed bodies have one.
    Plane,
    Box {
        size: Vector,
    },
    Sphere {
        radius: f64,
    },
    /// A cylinder along Z.
    Cylinder {
        radius: f64,
        length: f64,
    },
    /// A capsule along Z. `length` is the distance between the centres of its two caps.
    Capsule {
        radius: f64,
        length: f64,
    },
    /// A cone with its base at Z = −length/2 and its tip at Z = length/2.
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
    /// A profile as for `Revolution`, swept from the X axis. In each turn it moves outward and
    /// upward by `advance`.
    Helix {
        profile: Vec<Vector2<f64>>,
        turns: f64,
        advance: Vector2<f64>,
    },
    Mesh(Box<Mesh>),
}

impl Geometry {
    /// The mesh, if this is one.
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
    /// How far convex pieces may protrude from the surface. `None` chooses from the part's size.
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

/// The collision shape of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collision {
    /// A simple shape if it has one. Or else triangles on a fixed or driven body, and convex pieces on any other.
    Auto,
    Triangles,
    Pieces,
    Hull,
}

/// What a shape is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: Name,
    pub place: Origin,
    pub density: f64,
    pub friction: f64,
    /// The friction that must be overcome to start sliding, where it is higher than `friction`.
    pub static_friction: Option<f64>,
    pub restitution: f64,
    /// The stiffness of each contact, in N/m. `None` is rigid.
    pub stiffness: Option<f64>,
    /// The damping of each contact, in N·s/m.
    pub damping: f64,
    /// The torque against rolling per unit of normal force, in metres.
    pub rolling_resistance: f64,
    /// The torque against spinning about the normal per unit of normal force, in metres.
    pub spinning_resistance: f64,
    /// The tensile force that each contact can carry, in newtons.
    pub adhesion: f64,
    pub color: Option<Color>,
}

/// How a material deforms in a flexible body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elasticity {
    /// In pascals. A flexible body's material needs one.
    pub young_modulus: Option<f64>,
    pub poisson_ratio: f64,
}

/// The contact properties of two given materials. `None` combines the materials' own.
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
    pub place: Origin,
    pub body: BodyId,
    /// The position in the body's frame.
    pub position: Vector,
}

pub type BodyId = Id<Body>;
pub type MaterialId = Id<Material>;
pub type PointId = Id<Point>;
