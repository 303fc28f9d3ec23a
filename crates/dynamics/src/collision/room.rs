//! Finding out whether a new body would lie inside another.

use nalgebra::{Isometry3, Vector3};

use super::pair::{Finder, Placement, Scale, Shape};
use crate::shape::{Bounds, Geometry, Tree};
use crate::{Body, World};

/// The shapes in a part of a world at one moment, among which new bodies can be given a place.
#[derive(Debug, Default)]
pub struct Room {
    planes: Vec<Placed>,
    solids: Vec<Placed>,
    tree: Tree,
    finder: Finder,
}

#[derive(Debug)]
struct Placed {
    geometry: Geometry,
    at: Placement,
    center: Vector3<f64>,
}

impl World {
    /// The shapes that reach into the box with this centre and these half lengths.
    pub fn room(&self, center: Vector3<f64>, half: Vector3<f64>) -> Room {
        let (bounds, mut room) = (Bounds::about(center, half), Room::default());
        let shapes = self.collisions.proxies.iter().zip(&self.collisions.balls);
        for (proxy, ball) in shapes.filter(|(_, ball)| ball.status.is_present()) {
            let body = &self.bodies[ball.body as usize];
            if ball.is_plane() {
                let pose = body.pose * proxy.body_from_shape;
                room.planes.push(Placed::new(&proxy.geometry, &pose));
            } else if Bounds::about(body.position(), Vector3::repeat(body.reach)).meets(&bounds) {
                let pose = body.pose * proxy.body_from_shape;
                room.solids.push(Placed::new(&proxy.geometry, &pose));
            }
        }
        room.tree = Tree::new(room.solids.iter().map(Placed::bounds).enumerate());
        room
    }
}

impl Room {
    /// Reserves the space of these bodies, each at its pose, if all of it is free.
    pub fn take<'a>(
        &mut self,
        bodies: impl IntoIterator<Item = (&'a Body, Isometry3<f64>)>,
    ) -> bool {
        let mut wanted = Vec::new();
        for (body, pose) in bodies {
            for shape in &body.shapes {
                let new = Placed::new(&shape.geometry, &(pose * shape.body_from_shape));
                let bounds = new.bounds();
                let near = self.tree.find(|other| other.meets(&bounds));
                let mut others = near.map(|index| &self.solids[index]).chain(&self.planes);
                if others.any(|other| other.overlaps(&new, &mut self.finder)) {
                    return false;
                }
                wanted.push(new);
            }
        }
        for new in wanted {
            self.tree.set(self.solids.len(), &new.bounds());
            self.solids.push(new);
        }
        true
    }
}

impl Placed {
    fn new(geometry: &Geometry, pose: &Isometry3<f64>) -> Self {
        Self {
            geometry: geometry.clone(),
            center: pose.transform_point(&geometry.center.into()).coords,
            at: Placement {
                rotation: pose.rotation.to_rotation_matrix().into_inner(),
                origin: pose.translation.vector,
                travel: Vector3::zeros(),
                spin: Vector3::zeros(),
            },
        }
    }

    fn bounds(&self) -> Bounds {
        Bounds::about(self.center, Vector3::repeat(self.geometry.radius))
    }

    fn shape(&self) -> Shape<'_> {
        Shape {
            geometry: &self.geometry,
            at: &self.at,
        }
    }

    fn overlaps(&self, other: &Self, finder: &mut Finder) -> bool {
        let radii = [self.geometry.radius, other.geometry.radius];
        if (other.center - self.center).norm() >= radii[0] + radii[1] {
            return false;
        }
        let size = radii[0].min(radii[1]);
        let scale = Scale::new(size, &[self.at, other.at], 0.0);
        // A part that is set down exactly on a surface may be inside it by round-off.
        let touches = finder.find(self.shape(), other.shape(), scale);
        touches.iter().any(|touch| touch.gap < -1e-9 * size)
            || self.swallows(other)
            || other.swallows(self)
    }

    /// Whether the other lies within this solid. A hollow one has touches only near its skin.
    fn swallows(&self, other: &Self) -> bool {
        let inner = other.at.origin + other.at.rotation * other.geometry.inner_point();
        let local = self.at.rotation.tr_mul(&(inner - self.at.origin));
        self.geometry.encloses(&local)
    }
}
