//! Rigid bodies: how one is described, and how it moves when nothing holds it.

use nalgebra::{Isometry3, Matrix3, Point3, Vector3};
use trunnion_ccp::{self as ccp, Spatial, parts, spatial};

use crate::collision::Collider;
use crate::id::MaterialId;
use crate::inertia::{Inertia, turn};
use crate::shape::{Geometry, MassProperties};

/// A shape that collides.
#[derive(Clone, Debug)]
pub struct Shape {
    /// Its form.
    pub geometry: Geometry,
    /// Its place in the body's frame.
    pub body_from_shape: Isometry3<f64>,
    /// Its surface.
    pub material: MaterialId,
}

impl Shape {
    /// A shape at the body's origin.
    pub fn new(geometry: Geometry, material: MaterialId) -> Self {
        Self {
            geometry,
            body_from_shape: Isometry3::identity(),
            material,
        }
    }
}

/// A body, as it enters a world.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its frame in the world.
    pub pose: Isometry3<f64>,
    /// Of its centre of mass, in world axes.
    pub velocity: Vector3<f64>,
    /// In world axes.
    pub angular_velocity: Vector3<f64>,
    /// In its own frame, with positive mass and moments; `None` for a fixed body.
    pub mass: Option<MassProperties>,
    /// The shapes that collide.
    pub shapes: Vec<Shape>,
    /// In coulombs, for [`Attraction`](crate::Attraction).
    pub charge: f64,
}

impl Body {
    /// A body that never moves.
    pub fn fixed(pose: Isometry3<f64>, shapes: Vec<Shape>) -> Self {
        Self {
            pose,
            velocity: Vector3::zeros(),
            angular_velocity: Vector3::zeros(),
            mass: None,
            shapes,
            charge: 0.0,
        }
    }

    /// A body that starts at rest.
    pub fn moving(pose: Isometry3<f64>, mass: MassProperties, shapes: Vec<Shape>) -> Self {
        Self {
            mass: Some(mass),
            ..Self::fixed(pose, shapes)
        }
    }
}

/// A body now. Vectors are in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    /// Its frame in the world.
    pub pose: Isometry3<f64>,
    /// Where its centre of mass is.
    pub center_of_mass: Vector3<f64>,
    /// Of its centre of mass.
    pub velocity: Vector3<f64>,
    /// In rad/s.
    pub angular_velocity: Vector3<f64>,
    /// Of its centre of mass, over the last step.
    pub acceleration: Vector3<f64>,
    /// Over the last step.
    pub angular_acceleration: Vector3<f64>,
    /// The sum of the contact forces on it in the last step.
    pub contact_force: Vector3<f64>,
    /// Whether it has come to rest and is left out of the solve.
    pub asleep: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub material: MaterialId,
    /// A belt's velocity, in the body's axes.
    pub velocity: Vector3<f64>,
    /// A curved belt's angular speed about the shape's Z.
    pub spin: f64,
    /// The slot of the tyre that it is.
    pub tyre: Option<u32>,
    /// Whether its ends toward −Z and +Z are cuts between the slices of a beam.
    pub cuts: [bool; 2],
    pub body_from_shape: Isometry3<f64>,
}

/// How near a body is to sleep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SleepState {
    /// The first body of the island with which it fell asleep.
    pub group: Option<u32>,
    /// How long it has stood still.
    pub seconds: f64,
    /// Its speed when that time began.
    pub speed: f64,
    pub is_disturbed: bool,
}

impl SleepState {
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.group.is_some()
    }
}

/// How strongly the forces in a body's joints and springs resist its moving aside, as a taut string does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GeometricStiffness {
    /// In N/m.
    pub linear: f64,
    /// In N·m/rad, about each principal axis.
    pub angular: Vector3<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct RigidBody {
    /// The center of mass, with the axes of the body's frame.
    pub pose: Isometry3<f64>,
    pub velocity: Spatial,
    /// The mean over the last step.
    pub acceleration: Spatial,
    /// The acceleration that the last solve gave, from which the next is predicted.
    pub trend: Spatial,
    /// Zero when fixed.
    pub mass: f64,
    pub inertia: Inertia,
    /// The center of mass in the body's frame.
    pub center: Vector3<f64>,
    /// How far the body extends from its center of mass.
    pub reach: f64,
    /// The largest radius of gyration.
    pub gyration: f64,
    /// The thinnest feature of its shapes.
    pub thickness: f64,
    /// Whether turning changes neither its shapes nor its inertia.
    pub is_ball: bool,
    /// The longest step that its motion allowed when it was last solved.
    pub max_step: f64,
    pub charge: f64,
    pub surfaces: Vec<Surface>,
    /// The material of all its surfaces, if they have the same and none has been a belt.
    pub plain_material: Option<MaterialId>,
    /// Applied force and torque for the coming step, and for the last one.
    pub load: Spatial,
    pub last_load: Spatial,
    pub sleep: SleepState,
}

impl RigidBody {
    pub fn new(body: &Body) -> Self {
        let (mass, center, tensor) = match &body.mass {
            Some(given) => (given.mass, given.center, given.inertia),
            None => (0.0, Vector3::zeros(), Matrix3::zeros()),
        };
        let inertia = Inertia::new(&tensor);
        let offset = |shape: &Shape| (shape.body_from_shape.translation.vector - center).norm();
        let extent = |shape: &Shape| offset(shape) + shape.geometry.bounding_radius();
        let is_ball = |shape: &Shape| {
            shape.geometry.is_sphere() && offset(shape) <= 1e-9 * shape.geometry.bounding_radius()
        };
        let gyration = if mass > 0.0 {
            (inertia.moments.max() / mass).sqrt()
        } else {
            0.0
        };
        let surface = |shape: &Shape| Surface {
            material: shape.material,
            velocity: Vector3::zeros(),
            spin: 0.0,
            tyre: None,
            cuts: [false; 2],
            body_from_shape: shape.body_from_shape,
        };
        let thicknesses = body.shapes.iter().map(|shape| shape.geometry.thickness());
        let mut materials = body.shapes.iter().map(|shape| shape.material);
        let mut rigid = Self {
            plain_material: materials
                .next()
                .filter(|&first| materials.all(|other| other == first)),
            pose: Isometry3::identity(),
            velocity: Spatial::zeros(),
            acceleration: Spatial::zeros(),
            trend: Spatial::zeros(),
            mass,
            inertia,
            center,
            reach: body.shapes.iter().map(extent).fold(gyration, f64::max),
            gyration,
            thickness: thicknesses.fold(f64::INFINITY, f64::min),
            is_ball: inertia.is_isotropic() && body.shapes.iter().all(is_ball),
            max_step: f64::INFINITY,
            charge: body.charge,
            surfaces: body.shapes.iter().map(surface).collect(),
            load: Spatial::zeros(),
            last_load: Spatial::zeros(),
            sleep: SleepState::default(),
        };
        rigid.set_frame(&body.pose);
        rigid.set_velocity(spatial(body.velocity, body.angular_velocity));
        rigid
    }

    /// The shapes, placed about the centre of mass and tagged with their index.
    pub fn colliders<'a>(&self, shapes: &'a [Shape]) -> impl Iterator<Item = Collider> + use<'a> {
        let center = self.center;
        (0..).zip(shapes).map(move |(tag, shape)| {
            let mut body_from_shape = shape.body_from_shape;
            body_from_shape.translation.vector -= center;
            Collider {
                geometry: shape.geometry.clone(),
                body_from_shape,
                tag,
            }
        })
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.mass == 0.0
    }

    #[inline]
    pub fn position(&self) -> Vector3<f64> {
        self.pose.translation.vector
    }

    pub fn frame(&self) -> Isometry3<f64> {
        Isometry3::from_parts(
            (self.position() - self.pose.rotation * self.center).into(),
            self.pose.rotation,
        )
    }

    pub fn set_frame(&mut self, frame: &Isometry3<f64>) {
        self.pose =
            Isometry3::from_parts((frame * Point3::from(self.center)).into(), frame.rotation);
    }

    pub fn set_velocity(&mut self, velocity: Spatial) {
        self.velocity = if self.is_fixed() {
            Spatial::zeros()
        } else {
            velocity
        };
    }

    /// From the centre of mass to a point given in the body's frame, in world axes.
    #[inline]
    pub fn arm(&self, point: &Vector3<f64>) -> Vector3<f64> {
        self.pose.rotation * (point - self.center)
    }

    /// `M v`, if it had this pose.
    #[inline]
    pub fn momentum(&self, pose: &Isometry3<f64>, velocity: &Spatial) -> Spatial {
        let (linear, angular) = parts(velocity);
        spatial(
            linear * self.mass,
            self.inertia.momentum(&pose.rotation, &angular),
        )
    }

    #[inline]
    pub fn kinetic_energy(&self) -> f64 {
        self.momentum(&self.pose, &self.velocity)
            .dot(&self.velocity)
            / 2.0
    }

    /// A speed that no point of the body exceeds at this velocity.
    #[inline]
    pub fn surface_speed(&self, velocity: &Spatial) -> f64 {
        let (linear, angular) = parts(velocity);
        linear.norm() + angular.norm() * self.reach
    }

    /// The body as the solver takes it, if it had this pose and this velocity.
    #[inline(always)]
    pub fn for_solver(&self, pose: &Isometry3<f64>, velocity: Spatial) -> ccp::Body {
        if self.is_fixed() {
            return ccp::Body::immovable(Spatial::zeros());
        }
        ccp::Body {
            inverse_mass: 1.0 / self.mass,
            inverse_inertia: self.inertia.inverse(&pose.rotation),
            velocity,
        }
    }

    /// The pose and the velocity that follow from these after `time` with no force and no torque.
    #[inline(always)]
    pub fn coast(
        &self,
        pose: &Isometry3<f64>,
        velocity: &Spatial,
        time: f64,
    ) -> (Isometry3<f64>, Spatial) {
        if time == 0.0 {
            return (*pose, *velocity);
        }
        let (linear, angular) = parts(velocity);
        let (rotation, angular) = self.inertia.turn_freely(&pose.rotation, &angular, time);
        let position = pose.translation.vector + linear * time;
        (
            Isometry3::from_parts(position.into(), rotation),
            spatial(linear, angular),
        )
    }

    pub fn state(&self, contact_force: Vector3<f64>) -> BodyState {
        let ((velocity, angular_velocity), (acceleration, angular_acceleration)) =
            (parts(&self.velocity), parts(&self.acceleration));
        BodyState {
            pose: self.frame(),
            center_of_mass: self.position(),
            velocity,
            angular_velocity,
            acceleration,
            angular_acceleration,
            contact_force,
            asleep: self.sleep.is_asleep(),
        }
    }
}

/// A pose moved by a translation and a rotation vector, both in world axes.
#[inline(always)]
pub(crate) fn displaced(pose: &Isometry3<f64>, displacement: &Spatial) -> Isometry3<f64> {
    let (linear, angular) = parts(displacement);
    let mut rotation = turn(&angular) * pose.rotation;
    rotation.renormalize_fast();
    Isometry3::from_parts((pose.translation.vector + linear).into(), rotation)
}
