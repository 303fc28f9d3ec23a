//! Puts the links where they start, and merges them into bodies.

use nalgebra::{Matrix3, Point3};
use trunnion_dynamics::shape::{self, MassProperties};
use trunnion_scene::{Geometry, Problem};

use super::model::{Joint, Kind, Pose, Robot, Shape};
use super::read::warning;
use crate::{Part, Vector, limits};

/// What a body without mass is given, as a share of the lightest that has one.
const TOKEN_MASS: f64 = 0.01;

/// One link, with the massless ones that are fixed to it.
pub struct Body {
    /// The link that gives it its name and its frame.
    pub link: usize,
    /// Whether it is part of the ground.
    pub fixed: bool,
    /// In its frame.
    pub mass: MassProperties,
    pub shapes: Vec<Shape>,
}

/// The model as it starts.
pub struct Layout {
    /// Of each link, in the world.
    pub poses: Vec<Pose>,
    /// Of each joint.
    pub positions: Vec<f64>,
    /// For each link, its body.
    pub body_of: Vec<usize>,
    pub bodies: Vec<Body>,
}

impl Layout {
    pub fn new(robot: &Robot, remarks: &mut Vec<Problem>) -> Self {
        let positions: Vec<_> = robot
            .joints
            .iter()
            .map(|joint| start(robot, joint, 0))
            .collect();
        let mut poses = vec![Pose::identity(); robot.links.len()];
        for (joint, position) in robot.joints.iter().zip(&positions) {
            let (travel, zero) = (joint.axis * *position, Vector::zeros());
            let motion = if joint.kind == Kind::Prismatic {
                Pose::new(travel, zero)
            } else {
                Pose::new(zero, travel)
            };
            poses[joint.child] = poses[joint.parent] * joint.origin * motion;
        }
        let mut layout = Self {
            poses,
            positions,
            body_of: Vec::new(),
            bodies: Vec::new(),
        };
        layout.merge(robot);
        layout.complete_masses(robot, remarks);
        if layout.is_loose() {
            let lowest = (0..layout.bodies.len())
                .map(|body| layout.lowest(body))
                .fold(f64::INFINITY, f64::min);
            let lift = if lowest.is_finite() { -lowest } else { 0.0 };
            layout
                .poses
                .iter_mut()
                .for_each(|pose| pose.translation.z += lift);
        }
        layout
    }

    fn merge(&mut self, robot: &Robot) {
        let links = &robot.links;
        let is_world = |link: usize| links[link].name == "world";
        let is_massless = |link: usize| links[link].mass.mass == 0.0;
        let mut owners: Vec<_> = (0..links.len()).collect();
        for joint in robot
            .joints
            .iter()
            .filter(|joint| joint.kind == Kind::Fixed)
        {
            let parent = owners[joint.parent];
            if is_massless(joint.child) {
                owners[joint.child] = parent;
            } else if is_massless(parent) && !is_world(parent) {
                // A massless link that carries a real one, such as a footprint, merges into that.
                owners
                    .iter_mut()
                    .filter(|owner| **owner == parent)
                    .for_each(|owner| *owner = joint.child);
            }
        }
        let heads: Vec<_> = (0..links.len())
            .filter(|&link| owners[link] == link)
            .collect();
        self.body_of = owners
            .iter()
            .map(|owner| heads.partition_point(|head| head < owner))
            .collect();
        for (body, &link) in heads.iter().enumerate() {
            let members = (0..links.len()).filter(|&member| self.body_of[member] == body);
            let shapes = members.flat_map(|member| {
                let within = self.poses[link].inv_mul(&self.poses[member]);
                links[member].shapes.iter().map(move |shape| Shape {
                    pose: within * shape.pose,
                    ..shape.clone()
                })
            });
            let is_root = !robot.joints.iter().any(|joint| joint.child == link);
            let is_frame = is_root
                && is_massless(link)
                && robot
                    .joints
                    .iter()
                    .any(|joint| self.body_of[joint.parent] == body);
            self.bodies.push(Body {
                link,
                fixed: is_world(link) || is_frame,
                mass: links[link].mass,
                shapes: shapes.collect(),
            });
        }
    }

    /// Gives each body that moves a mass and an inertia, if the file does not.
    fn complete_masses(&mut self, robot: &Robot, remarks: &mut Vec<Problem>) {
        let masses = self
            .bodies
            .iter()
            .map(|body| body.mass.mass)
            .filter(|mass| *mass > 0.0);
        let token = masses
            .reduce(f64::min)
            .map_or(1.0, |lightest| TOKEN_MASS * lightest);
        for body in self.bodies.iter_mut().filter(|body| !body.fixed) {
            let collides = body.shapes.iter().any(|shape| shape.collides);
            let solids = body
                .shapes
                .iter()
                .filter(|shape| shape.collides == collides);
            let filled: MassProperties = solids
                .map(|shape| volume(&shape.geometry).transformed(&shape.pose))
                .sum();
            if body.mass.mass == 0.0 {
                let link = &robot.links[body.link];
                let advice = format!(
                    "It is given {} kg.",
                    trunnion_scene::format_number(token, 3)
                );
                remarks.push(warning(
                    link.line,
                    &link.name,
                    "it moves, but has no mass",
                    &advice,
                ));
                body.mass = MassProperties {
                    mass: token,
                    center: filled.center,
                    inertia: Matrix3::zeros(),
                };
            }
            if body.mass.inertia == Matrix3::zeros() {
                // Without a shape, it is a ball of water.
                let radius = (body.mass.mass / 1000.0 / 4.19).cbrt();
                let spread = if filled.mass > 0.0 {
                    filled.inertia / filled.mass
                } else {
                    Matrix3::identity() * 0.4 * radius * radius
                };
                body.mass.inertia = spread * body.mass.mass;
            }
        }
    }

    /// Whether nothing holds it, so that it needs a floor.
    pub fn is_loose(&self) -> bool {
        !self.bodies.iter().any(|body| body.fixed)
    }

    pub fn pose(&self, body: usize) -> &Pose {
        &self.poses[self.bodies[body].link]
    }

    /// A body's centre of mass in the world.
    pub fn center(&self, body: usize) -> Vector {
        (self.pose(body) * Point3::from(self.bodies[body].mass.center)).coords
    }

    /// The height of the lowest point at which a body collides.
    pub fn lowest(&self, body: usize) -> f64 {
        let solid = self.bodies[body]
            .shapes
            .iter()
            .filter(|shape| shape.collides);
        let bottoms = solid.map(|shape| {
            let pose = self.pose(body) * shape.pose;
            pose.translation.z
                - reach(
                    &shape.geometry,
                    &pose.inverse_transform_vector(&-Vector::z()),
                )
        });
        bottoms.fold(f64::INFINITY, f64::min)
    }
}

/// The joint that this one mimics, if that has a position.
pub fn leader<'a>(robot: &'a Robot, joint: &Joint) -> Option<(usize, &'a Joint)> {
    let mimic = joint.mimic.as_ref().filter(|mimic| {
        joint.has_position() && mimic.leader != joint.name && mimic.multiplier != 0.0
    })?;
    robot
        .joints
        .iter()
        .enumerate()
        .find(|(_, other)| other.name == mimic.leader && other.has_position())
}

/// Zero, or as near to it as the joint's range or its leader allows.
fn start(robot: &Robot, joint: &Joint, depth: usize) -> f64 {
    match joint
        .mimic
        .as_ref()
        .zip(leader(robot, joint))
        .filter(|_| depth < limits::DEPTH)
    {
        Some((mimic, (_, leader))) => {
            mimic.multiplier * start(robot, leader, depth + 1) + mimic.offset
        }
        None => joint
            .range
            .map_or(0.0, |[low, high]| 0.0_f64.clamp(low, high)),
    }
}

/// At a density of 1.
fn volume(geometry: &Geometry) -> MassProperties {
    let solid = match *geometry {
        Geometry::Box { size } => shape::Geometry::cuboid(size),
        Geometry::Sphere { radius } => shape::Geometry::sphere(radius),
        Geometry::Cylinder { radius, length } => shape::Geometry::cylinder(radius, length),
        Geometry::Capsule { radius, length } => shape::Geometry::capsule(radius, length),
        Geometry::Mesh(ref mesh) => {
            return Part::of(mesh).map(|part| part.mass).unwrap_or_default();
        }
        _ => return MassProperties::default(),
    };
    solid
        .map(|solid| solid.mass_properties(1.0))
        .unwrap_or_default()
}

/// How far a geometry reaches along a unit direction.
fn reach(geometry: &Geometry, along: &Vector) -> f64 {
    match *geometry {
        Geometry::Box { size } => size.dot(&along.abs()) / 2.0,
        Geometry::Sphere { radius } => radius,
        Geometry::Cylinder { radius, length } => {
            radius * along.xy().norm() + length / 2.0 * along.z.abs()
        }
        Geometry::Capsule { radius, length } => radius + length / 2.0 * along.z.abs(),
        Geometry::Mesh(ref mesh) => Part::of(mesh).map_or(0.0, |part| {
            part.vertices()
                .map(|at| at.dot(along))
                .fold(f64::MIN, f64::max)
        }),
        _ => 0.0,
    }
}
