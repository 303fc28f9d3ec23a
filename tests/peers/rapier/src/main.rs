//! Runs a job on Rapier. `../job.py` describes the job and the answer.

use std::error::Error;
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::time::Instant;

use rapier3d_f64::prelude::*;
use serde::Deserialize;

/// The damping of a drive's motor, with which it yields to nothing.
const UNYIELDING: f64 = 1e30;

#[derive(Deserialize)]
struct Job {
    step: f64,
    steps: usize,
    #[cfg(feature = "parallel")]
    threads: usize,
    friction: f64,
    settings: Settings,
    bodies: Vec<Body>,
    joints: Vec<Joint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    substeps: usize,
    /// Of the solver and of its stabilisation, in each substep.
    sweeps: Option<usize>,
    /// The contacts' natural frequency.
    hertz: Option<f64>,
    /// How far ahead contacts are made, as a share of the smallest moving body's size.
    prediction: Option<f64>,
    /// Whether a pair that has hardly moved keeps its contacts.
    recycling: Option<bool>,
}

#[derive(Deserialize)]
struct Body {
    pose: [f64; 7],
    mass: f64,
    moments: [f64; 3],
    shapes: Vec<Solid>,
}

#[derive(Deserialize)]
struct Solid {
    kind: Kind,
    half: [f64; 3],
    pose: [f64; 7],
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Plane,
    Box,
    Sphere,
    Cylinder,
}

#[derive(Deserialize)]
struct Joint {
    slides: bool,
    base: usize,
    body: usize,
    frame: [f64; 7],
    path: Vec<f64>,
}

fn pose([x, y, z, w, i, j, k]: [f64; 7]) -> Pose {
    Pose::from_parts(Vector::new(x, y, z), Rotation::from_xyzw(i, j, k, w))
}

fn new_world(job: &Job) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, 0.0, -9.81);
    let (given, own) = (&job.settings, &mut world.integration_parameters);
    (own.dt, own.num_solver_iterations, own.max_ccd_substeps) = (job.step, given.substeps, 0);
    if let Some(sweeps) = given.sweeps {
        own.num_internal_pgs_iterations = sweeps;
        own.num_internal_stabilization_iterations = sweeps;
    }
    if let Some(hertz) = given.hertz {
        own.contact_softness = SpringCoefficients::new(hertz, 10.0);
        own.static_contact_softness = own.contact_softness;
    }
    if let Some(prediction) = given.prediction {
        own.normalized_prediction_distance = prediction;
    }
    if let Some(recycling) = given.recycling {
        own.contact_recycling = recycling;
    }
    // Its tolerances go with the smallest moving body, but its limit on speed must not.
    let size = |body: &Body| {
        let halves = body.shapes.iter().flat_map(|solid| solid.half);
        halves.reduce(f64::max).filter(|_| body.mass > 0.0)
    };
    own.length_unit = 2.0 * job.bodies.iter().filter_map(size).fold(f64::MAX, f64::min);
    own.normalized_max_linear_velocity /= own.length_unit;
    world
}

fn add_body(world: &mut PhysicsWorld, body: &Body, friction: f64) -> RigidBodyHandle {
    let builder = if body.mass > 0.0 {
        let mass = MassProperties::new(Vector::ZERO, body.mass, body.moments.into());
        RigidBodyBuilder::dynamic().additional_mass_properties(mass)
    } else {
        RigidBodyBuilder::fixed()
    };
    let builder = builder.can_sleep(false).allow_fast_rotation(true);
    let handle = world.insert_body(
        builder
            .gyroscopic_forces_enabled(true)
            .pose(pose(body.pose)),
    );
    for solid in &body.shapes {
        let ([x, y, z], mut place) = (solid.half, pose(solid.pose));
        let shape = match solid.kind {
            Kind::Plane => SharedShape::halfspace(Vector::Z),
            Kind::Box => SharedShape::cuboid(x, y, z),
            Kind::Sphere => SharedShape::ball(x),
            Kind::Cylinder => {
                // Rapier's lie along Y.
                place.rotation *= Rotation::from_rotation_x(FRAC_PI_2);
                SharedShape::cylinder(z, x)
            }
        };
        let collider = ColliderBuilder::new(shape).position(place);
        world.insert_collider(collider.friction(friction).density(0.0), Some(handle));
    }
    handle
}

/// A joint in the world. A drive is a motor that asks for the speed which reaches the next target.
struct Link<'a> {
    path: &'a [f64],
    handle: ImpulseJointHandle,
    axis: JointAxis,
    ends: [(RigidBodyHandle, Pose); 2],
    position: f64,
}

impl<'a> Link<'a> {
    fn new(world: &mut PhysicsWorld, joint: &'a Joint, bodies: &[RigidBodyHandle]) -> Self {
        let (locked, axis) = match joint.slides {
            true => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX),
            false => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX),
        };
        // Rapier's joints work along X.
        let mut frame = pose(joint.frame);
        frame.rotation *= Rotation::from_rotation_y(-FRAC_PI_2);
        let ends = [bodies[joint.base], bodies[joint.body]]
            .map(|body| (body, world.bodies[body].position().inverse() * frame));
        let mut own = GenericJoint::new(locked);
        (own.local_frame1, own.local_frame2, own.contacts_enabled) = (ends[0].1, ends[1].1, false);
        Self {
            path: &joint.path,
            handle: world.insert_impulse_joint(ends[0].0, ends[1].0, own),
            axis,
            ends,
            position: 0.0,
        }
    }

    fn aim(&mut self, world: &mut PhysicsWorld, step: usize) {
        let Some(target) = self.path.get(step) else {
            return;
        };
        let [base, body] = self
            .ends
            .map(|(body, frame)| *world.bodies[body].position() * frame);
        let moved = base.inverse() * body;
        self.position = if self.axis == JointAxis::LinX {
            moved.translation.x
        } else {
            let angle = 2.0 * moved.rotation.x.atan2(moved.rotation.w);
            self.position + (angle - self.position + PI).rem_euclid(TAU) - PI
        };
        let speed = (target - self.position) / world.integration_parameters.dt;
        if let Some(joint) = world.impulse_joints.get_mut(self.handle, false) {
            joint.data.set_motor_velocity(self.axis, speed, UNYIELDING);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let job: Job = serde_json::from_reader(std::io::stdin().lock())?;
    let mut world = new_world(&job);
    #[cfg(feature = "parallel")]
    world.configure_thread_pool(job.threads)?;
    let bodies = job.bodies.iter();
    let bodies: Vec<_> = bodies
        .map(|body| add_body(&mut world, body, job.friction))
        .collect();
    let joints = job.joints.iter();
    let mut links: Vec<_> = joints
        .map(|joint| Link::new(&mut world, joint, &bodies))
        .collect();
    let mut seconds = 0.0;
    for step in 0..job.steps {
        links.iter_mut().for_each(|link| link.aim(&mut world, step));
        let began = Instant::now();
        world.step_with_events(&(), &());
        seconds += began.elapsed().as_secs_f64();
    }
    let motion = |&body: &RigidBodyHandle| {
        let body = &world.bodies[body];
        let ([x, y, z], [i, j, k, w]) = (body.translation().to_array(), body.rotation().to_array());
        ([x, y, z, w, i, j, k], body.linvel().to_array())
    };
    let motions: Vec<_> = bodies.iter().map(motion).collect();
    println!("{}", serde_json::to_string(&(seconds, motions))?);
    Ok(())
}
