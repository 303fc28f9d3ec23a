//! The world as a whole: laws that every step keeps, hard cases, jams, sleep and edits.

mod allocation;
mod drives;
mod edits;
mod hard;
mod heaps;
mod laws;
mod sleep;

use nalgebra::{Isometry3, Vector3};
use trunnion_dynamics::shape::Geometry;
use trunnion_dynamics::{
    Body, BodyId, Joint, JointId, JointKind, Material, MaterialId, Settings, Shape, World,
};

const G: f64 = 9.81;
const STEP: f64 = 0.005;

fn v(x: f64, y: f64, z: f64) -> Vector3<f64> {
    Vector3::new(x, y, z)
}

/// A world with one material.
struct Bench {
    world: World,
    material: MaterialId,
}

impl Bench {
    fn new() -> Self {
        let mut world = World::default();
        let material = world.add_material(Material::default());
        Self { world, material }
    }

    fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = *self.world.settings();
        change(&mut settings);
        self.world.set_settings(settings);
    }

    fn fixed(&mut self, geometry: Geometry, at: Vector3<f64>) -> BodyId {
        self.world.add_body(&Body::fixed(
            at.into(),
            vec![Shape::new(geometry, self.material)],
        ))
    }

    fn floor(&mut self) -> BodyId {
        self.fixed(Geometry::plane(), Vector3::zeros())
    }

    fn solid(&self, geometry: Geometry, mass: f64, pose: Isometry3<f64>) -> Body {
        let density = mass / geometry.mass_properties(1.0).mass;
        Body::moving(
            pose,
            geometry.mass_properties(density),
            vec![Shape::new(geometry, self.material)],
        )
    }

    fn block(&mut self, size: Vector3<f64>, mass: f64, at: Vector3<f64>) -> BodyId {
        self.world
            .add_body(&self.solid(Geometry::cuboid(size).unwrap(), mass, at.into()))
    }

    fn cube(&mut self, side: f64, mass: f64, at: Vector3<f64>) -> BodyId {
        self.block(Vector3::repeat(side), mass, at)
    }

    fn ball(&mut self, radius: f64, mass: f64, at: Vector3<f64>) -> BodyId {
        self.world
            .add_body(&self.solid(Geometry::sphere(radius).unwrap(), mass, at.into()))
    }

    /// `anchor` and `axis` are in the world.
    fn joint(
        &self,
        kind: JointKind,
        [base, body]: [BodyId; 2],
        anchor: Vector3<f64>,
        axis: Vector3<f64>,
    ) -> Joint {
        let [base_pose, pose] = [base, body].map(|body| self.world.body(body).pose);
        Joint::as_drawn(
            kind,
            (base, &base_pose),
            (body, &pose),
            pose.inv_mul(&Joint::frame(anchor, axis, None)),
        )
    }

    fn join(
        &mut self,
        kind: JointKind,
        bodies: [BodyId; 2],
        anchor: Vector3<f64>,
        axis: Vector3<f64>,
    ) -> JointId {
        self.world.add_joint(self.joint(kind, bodies, anchor, axis))
    }

    fn hinge(&mut self, bodies: [BodyId; 2], anchor: Vector3<f64>) -> JointId {
        self.join(JointKind::Revolute, bodies, anchor, Vector3::y())
    }

    /// A parallelogram of two cranks of 1 m that hang from the origin and from X = 1. Returns the bar between them too.
    fn four_bar(&mut self) -> (BodyId, [JointId; 4]) {
        let [left, right] =
            [0.0, 1.0].map(|x| self.block(v(0.02, 0.02, 1.0), 1.0, v(x, 0.0, -0.5)));
        let bar = self.block(v(1.0, 0.02, 0.02), 1.0, v(0.5, 0.1, -1.0));
        let pins = [
            ([BodyId::WORLD, left], 0.0, 0.0),
            ([BodyId::WORLD, right], 1.0, 0.0),
            ([left, bar], 0.0, -1.0),
            ([right, bar], 1.0, -1.0),
        ];
        (
            bar,
            pins.map(|(bodies, x, z)| self.hinge(bodies, v(x, 0.0, z))),
        )
    }

    fn at(&self, body: BodyId) -> Vector3<f64> {
        self.world.body(body).center_of_mass
    }

    /// Runs for a time, and returns how many steps fell short of the tolerance.
    fn run(&mut self, seconds: f64) -> usize {
        let steps = (seconds / self.world.settings().step).round() as usize;
        (0..steps)
            .filter(|_| !self.world.step().unwrap().unconverged.is_empty())
            .count()
    }
}

#[track_caller]
fn assert_near(value: f64, right: f64, limit: f64) {
    assert!(
        (value - right).abs() <= limit,
        "{value} is not within {limit} of {right}"
    );
}
