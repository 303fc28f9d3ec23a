//! What may change from one step to the next: settings, drives, loads and the user's hand.

use nalgebra::{Isometry3, Vector3};
use trunnion_ccp::spatial;

use crate::step::LivePull;
use crate::{Attraction, BodyId, Drive, JointId, Pull, Settings, Trace, World};

impl World {
    /// How the world steps.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes how the world steps.
    pub fn set_settings(&mut self, settings: Settings) {
        if std::mem::replace(&mut self.settings, settings) != settings {
            self.wake_all();
        }
    }

    /// Whether steps record their convergence, for [`World::trace`]. It changes no result.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.scratch.tracing = tracing;
    }

    /// The convergence of the last step, if it was recorded.
    pub fn trace(&self) -> &Trace {
        self.scratch.solver.trace()
    }

    /// In m/s².
    pub fn gravity(&self) -> Vector3<f64> {
        self.gravity
    }

    /// Changes gravity.
    pub fn set_gravity(&mut self, gravity: Vector3<f64>) {
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.wake_all();
        }
    }

    /// Changes the forces between all bodies.
    pub fn set_attraction(&mut self, attraction: Attraction) {
        self.attraction = attraction;
    }

    /// Sets what moves a joint from now on. A joint without a position ignores it.
    pub fn set_drive(&mut self, id: JointId, drive: Option<Drive>) {
        let joint = &mut self.joints[id.0];
        if std::mem::replace(&mut joint.drive, drive) != drive {
            joint
                .stalled
                .take_if(|_| !drive.is_some_and(|drive| drive.is_exact()));
            joint
                .design
                .bodies()
                .into_iter()
                .for_each(|body| self.wake(body));
        }
    }

    /// Sets the largest force or torque of friction in a joint.
    pub fn set_brake(&mut self, id: JointId, brake: f64) {
        let (joint, brake) = (&mut self.joints[id.0], brake.max(0.0));
        if std::mem::replace(&mut joint.brake, brake) != brake {
            joint
                .design
                .bodies()
                .into_iter()
                .for_each(|body| self.wake(body));
        }
    }

    /// Makes a body's shape, by its index, a belt. The velocity is in the shape's axes.
    pub fn set_surface_velocity(&mut self, id: BodyId, shape: usize, velocity: Vector3<f64>) {
        let body = &mut self.bodies[id.index()];
        body.plain_material = None;
        let surface = &mut body.surfaces[shape];
        let velocity = surface.body_from_shape * velocity;
        if std::mem::replace(&mut surface.velocity, velocity) != velocity {
            self.wake_all();
        }
    }

    /// Makes a body's shape a curved belt or a turntable, whose surface turns about the shape's Z.
    pub fn set_surface_spin(&mut self, id: BodyId, shape: usize, spin: f64) {
        let body = &mut self.bodies[id.index()];
        body.plain_material = None;
        let surface = &mut body.surfaces[shape];
        if std::mem::replace(&mut surface.spin, spin) != spin {
            self.wake_all();
        }
    }

    /// Applies a force and a torque, in world axes, during the next step only.
    /// The force acts at `point` of the body's frame, or else at its centre of mass.
    pub fn add_load(
        &mut self,
        id: BodyId,
        force: Vector3<f64>,
        point: Option<Vector3<f64>>,
        torque: Vector3<f64>,
    ) {
        let body = &mut self.bodies[id.index()];
        let arm = point.map_or(Vector3::zeros(), |point| body.arm(&point));
        body.load += spatial(force, torque + arm.cross(&force));
        self.scratch.loads.now = true;
    }

    /// Starts, moves or ends a pull with the mouse.
    pub fn set_pull(&mut self, pull: Option<Pull>) {
        let old = std::mem::replace(&mut self.pull, pull.map(LivePull::new));
        for pull in old.map(|old| old.design).into_iter().chain(pull) {
            self.wake(pull.body.0);
        }
    }

    /// Puts a body's frame elsewhere. What is joined to it follows at the next step or [`World::close_joints`].
    pub fn set_pose(&mut self, id: BodyId, pose: &Isometry3<f64>) {
        self.bodies[id.index()].set_frame(pose);
        self.note_moved(id);
    }

    /// Sets the velocity of a body's centre of mass and its angular velocity, in world axes.
    pub fn set_velocity(
        &mut self,
        id: BodyId,
        velocity: Vector3<f64>,
        angular_velocity: Vector3<f64>,
    ) {
        self.bodies[id.index()].set_velocity(spatial(velocity, angular_velocity));
        self.wake(id.0);
    }
}
