//! Rigid bodies: how one is described, and how it moves when nothing holds it.

use nalgebra::{Isometry3, Matrix3, Point3, UnitQuaternion, Vector3};
use trunnion_ccp::{self as ccp, Spatial, parts, spatial};

use crate::MaterialId;
use crate::collision::Collider;
use crate::rotor::{Rotor, Spin};
use crate::shape::{Geometry, MassProperties};
use crate::step::Rest;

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
    pub body_from_shape: Isometry3<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct RigidBody {
    /// The centre of mass, with the axes of the body's frame.
    pub pose: Isometry3<f64>,
    pub velocity: Spatial,
    pub acceleration: Spatial,
    /// Zero when fixed.
    pub mass: f64,
    moments: Vector3<f64>,
    body_from_principal: Matrix3<f64>,
    /// The centre of mass in the body's frame.
    pub center: Vector3<f64>,
    /// How far the body extends from its centre of mass.
    pub reach: f64,
    pub charge: f64,
    pub surfaces: Vec<Surface>,
    /// The material of all its surfaces, if they have the same and none has been a belt.
    pub plain_material: Option<MaterialId>,
    /// Applied force and torque for the coming step, and for the last one.
    pub load: Spatial,
    pub last_load: Spatial,
    /// The torque per radian with which taut joints resist a turn about each principal axis.
    pub geometric_stiffness: Vector3<f64>,
    pub rest: Rest,
    pub rotor: Option<Rotor>,
}

impl RigidBody {
    pub fn new(body: &Body) -> Self {
        let (mass, center, inertia) = match &body.mass {
            Some(given) => (given.mass, given.center, given.inertia),
            None => (0.0, Vector3::zeros(), Matrix3::zeros()),
        };
        let (moments, body_from_principal) = principal_axes(&inertia);
        let extent = |shape: &Shape| {
            (shape.body_from_shape.translation.vector - center).norm()
                + shape.geometry.bounding_radius()
        };
        let gyration = if mass > 0.0 {
            (moments.max() / mass).sqrt()
        } else {
            0.0
        };
        let surface = |shape: &Shape| Surface {
            material: shape.material,
            velocity: Vector3::zeros(),
            spin: 0.0,
            body_from_shape: shape.body_from_shape,
        };
        let mut materials = body.shapes.iter().map(|shape| shape.material);
        let mut rigid = Self {
            plain_material: materials
                .next()
                .filter(|&first| materials.all(|other| other == first)),
            pose: Isometry3::identity(),
            velocity: Spatial::zeros(),
            acceleration: Spatial::zeros(),
            mass,
            moments,
            body_from_principal,
            center,
            reach: body.shapes.iter().map(extent).fold(gyration, f64::max),
            charge: body.charge,
            surfaces: body.shapes.iter().map(surface).collect(),
            load: Spatial::zeros(),
            last_load: Spatial::zeros(),
            geometric_stiffness: Vector3::zeros(),
            rest: Rest::default(),
            rotor: None,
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

    fn world_from_principal(&self) -> Matrix3<f64> {
        self.pose.rotation.to_rotation_matrix().matrix() * self.body_from_principal
    }

    /// `M v`.
    pub fn momentum(&self, velocity: &Spatial) -> Spatial {
        let (linear, angular) = parts(velocity);
        let axes = self.world_from_principal();
        spatial(
            linear * self.mass,
            axes * axes.tr_mul(&angular).component_mul(&self.moments),
        )
    }

    /// A speed that no point of the body exceeds.
    pub fn surface_speed(&self) -> f64 {
        let (linear, angular) = parts(&self.velocity);
        linear.norm() + angular.norm() * self.reach
    }

    /// The body's mass, and the velocity it would have after a step with no constraints.
    #[inline(always)]
    pub fn free_motion(&self, gravity: &Vector3<f64>, step: f64) -> ccp::Body {
        if self.is_fixed() {
            return ccp::Body::immovable(Spatial::zeros());
        }
        let ((velocity, spin), (force, torque)) = (parts(&self.velocity), parts(&self.load));
        let inverse_mass = 1.0 / self.mass;
        // Taut joints would flip a light link faster than a step can follow; it gets just enough more inertia.
        let moments = self
            .moments
            .sup(&(self.geometric_stiffness * (step * step)));
        let (inverse_inertia, spin) =
            if moments == Vector3::repeat(self.moments.x) && moments == self.moments {
                (
                    Matrix3::from_diagonal_element(1.0 / moments.x),
                    spin + torque * (step / moments.x),
                )
            } else {
                let axes = self.world_from_principal();
                let inverse = moments.map(f64::recip);
                let back = axes.transpose();
                let momentum = precess(&(back * spin), &self.moments, step)
                    .component_mul(&self.moments)
                    + back * torque * step;
                (
                    Matrix3::from_fn(|row, column| axes[(row, column)] * inverse[column]) * back,
                    axes * momentum.component_mul(&inverse),
                )
            };
        let spin = match &self.rotor {
            Some(rotor) => {
                let (own, unbalance) = self.spin_of(rotor, step);
                own + inverse_inertia * (torque + unbalance) * step
            }
            None => spin,
        };
        let velocity = spatial(velocity + (gravity + force * inverse_mass) * step, spin);
        ccp::Body {
            inverse_mass,
            inverse_inertia,
            velocity,
        }
    }

    /// What a pull of `force` newtons at `arm` adds to the geometric stiffness: `|f| (|r| − r_i²/|r|)`.
    pub fn stiffness_of_pull(&self, force: f64, arm: &Vector3<f64>) -> Vector3<f64> {
        let length = arm.norm();
        if length == 0.0 {
            return Vector3::zeros();
        }
        let (local, per_length) = (self.pose.rotation.inverse() * arm, 1.0 / length);
        (self.body_from_principal.transpose() * local)
            .map(|along| force * (length - along * along * per_length))
    }

    /// A rotor's angular velocity after a step with no torque, and the torque of its unbalance.
    #[cold]
    fn spin_of(&self, rotor: &Rotor, step: f64) -> (Vector3<f64>, Vector3<f64>) {
        let (axes, (_, angular)) = (self.world_from_principal(), parts(&self.velocity));
        let inertia = axes * Matrix3::from_diagonal(&self.moments) * axes.transpose();
        let spin = Spin::new(self.pose.rotation * rotor.axis, &angular);
        (
            angular + spin.nutation(&inertia, &rotor.kick, step),
            spin.unbalance(&inertia),
        )
    }

    /// The pose after moving at `velocity` for `step`.
    #[inline(always)]
    pub fn pose_after(&self, velocity: &Spatial, step: f64) -> Isometry3<f64> {
        let (linear, angular) = parts(velocity);
        let mut rotation = match &self.rotor {
            Some(rotor) => self.turn_of(rotor, &(angular * step)),
            None => turn(&(angular * step)),
        } * self.pose.rotation;
        rotation.renormalize_fast();
        Isometry3::from_parts((self.position() + linear * step).into(), rotation)
    }

    #[cold]
    fn turn_of(&self, rotor: &Rotor, vector: &Vector3<f64>) -> UnitQuaternion<f64> {
        let Spin { axis, speed, tilt } = Spin::new(self.pose.rotation * rotor.axis, vector);
        turn(&tilt) * turn(&(axis * speed))
    }

    /// Ends a step: it takes the `solved` velocity, and moves at `moving`, which also takes out overlaps.
    #[inline(always)]
    pub fn advance(&mut self, solved: &Spatial, moving: &Spatial, step: f64) {
        let (pose, mut velocity) = (self.pose_after(moving, step), *solved);
        if let Some(rotor) = self.rotor {
            let (linear, angular) = parts(solved);
            let kick = angular - self.spin_of(&rotor, step).0;
            let Spin { speed, tilt, .. } = Spin::new(self.pose.rotation * rotor.axis, &angular);
            velocity = spatial(linear, tilt + pose.rotation * rotor.axis * speed);
            self.rotor = Some(Rotor { kick, ..rotor });
        }
        self.acceleration = (velocity - self.velocity) * (1.0 / step);
        (self.pose, self.velocity) = (pose, velocity);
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
            asleep: self.rest.is_asleep(),
        }
    }
}

/// The rotation by a rotation vector.
#[inline]
fn turn(vector: &Vector3<f64>) -> UnitQuaternion<f64> {
    let square = vector.norm_squared() / 4.0;
    // Below this half angle of 0.03 rad the series are exact to round-off, and quicker than sine and cosine.
    let (cosine, sine_over_angle) = if square < 1e-3 {
        (
            1.0 - square * (1.0 / 2.0 - square * (1.0 / 24.0 - square * (1.0 / 720.0))),
            1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))),
        )
    } else {
        let half = square.sqrt();
        (half.cos(), half.sin() / half)
    };
    UnitQuaternion::new_unchecked(nalgebra::Quaternion::from_parts(
        cosine,
        vector * (sine_over_angle / 2.0),
    ))
}

/// Euler's equations over one step by the implicit midpoint rule, in principal axes:
/// `ω − h [I + (h/2)([ω]× I − [Iω]×)]⁻¹ (ω × Iω)`. Either Euler form would drift in energy.
fn precess(spin: &Vector3<f64>, moments: &Vector3<f64>, step: f64) -> Vector3<f64> {
    let ([x, y, z], [a, b, c]) = (spin.data.0[0], moments.data.0[0]);
    let [p, q, r] = [c - b, a - c, b - a].map(|difference| difference * (step / 2.0));
    let rows = [
        Vector3::new(a, p * z, p * y),
        Vector3::new(q * z, b, q * x),
        Vector3::new(r * y, r * x, c),
    ];
    // Cramer's rule, for the right-hand side `h (ω × Iω) / 2`.
    let cofactors = [
        rows[1].cross(&rows[2]),
        rows[2].cross(&rows[0]),
        rows[0].cross(&rows[1]),
    ];
    let determinant = rows[0].dot(&cofactors[0]);
    if determinant == 0.0 {
        return *spin;
    }
    let change =
        cofactors[0] * (p * y * z) + cofactors[1] * (q * z * x) + cofactors[2] * (r * x * y);
    spin - change * (2.0 / determinant)
}

fn principal_axes(inertia: &Matrix3<f64>) -> (Vector3<f64>, Matrix3<f64>) {
    let diagonal = inertia.diagonal();
    let round_off = 1e-14 * diagonal.max();
    if (inertia - Matrix3::from_diagonal(&diagonal)).amax() > round_off {
        let eigen = inertia.symmetric_eigen();
        let mut axes = eigen.eigenvectors;
        axes.set_column(2, &axes.column(0).cross(&axes.column(1)));
        (eigen.eigenvalues, axes)
    } else if diagonal.max() - diagonal.min() <= round_off {
        (Vector3::repeat(diagonal.x), Matrix3::identity())
    } else {
        (diagonal, Matrix3::identity())
    }
}
