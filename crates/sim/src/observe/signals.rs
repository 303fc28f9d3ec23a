//! The value of every signal.

use nalgebra::Point3;
use trunnion_scene::{
    BodyId, BodySignal, EnergySignal, JointId, JointSignal, Model, PairSignal, PointId,
    PointSignal, Signal, Signals, SolverSignal, SpringId, SpringSignal,
};

use crate::control::{Inputs, hydraulics};
use crate::machine::Machine;
use crate::vehicle;

/// What expressions see.
#[derive(Clone, Copy)]
pub(crate) struct Readings<'a> {
    pub model: &'a Model,
    pub machine: &'a Machine,
    pub inputs: &'a Inputs,
    pub stage_began: Option<f64>,
    /// For what acts on the world, this is the end of the coming step.
    pub time: f64,
}

impl Signals for Readings<'_> {
    fn time(&self) -> f64 {
        self.time
    }

    fn read(&self, signal: Signal) -> f64 {
        let machine = self.machine;
        match signal {
            Signal::Input(id) => self.inputs.value(id),
            Signal::Body(id, signal) => self.body(id, signal),
            Signal::Point(id, signal) => self.point(id, signal),
            Signal::Joint(id, signal) => self.joint(id, signal),
            Signal::Spring(id, signal) => self.spring(id, signal),
            Signal::Emitter(id, signal) => machine.bulk.of_emitter(self.model, id, signal),
            Signal::Zone(id, signal) => machine.bulk.of_zone(self.model, id, signal),
            Signal::Pose(id, pose, signal) => machine.bulk.of_pose(id, pose as usize, signal),
            Signal::Coupling(id, _) => {
                machine.coupling_force(id) * self.model.couplings[id].terms[0].1
            }
            Signal::Between(body, other, signal) => {
                let force = machine
                    .world
                    .contact_force_between(machine.body_id(body), machine.body_id(other));
                match signal {
                    PairSignal::Force(axis) => force[axis],
                    PairSignal::Magnitude => force.norm(),
                }
            }
            Signal::Solver(signal) => self.solver(signal),
            Signal::Energy(signal) => {
                let energy = machine.world.energy();
                match signal {
                    EnergySignal::Kinetic => energy.kinetic,
                    EnergySignal::Potential => energy.potential,
                    EnergySignal::Total => energy.kinetic + energy.potential,
                }
            }
            Signal::StageTime => self.stage_began.map_or(0.0, |began| self.time - began),
        }
    }
}

impl Readings<'_> {
    fn body(&self, id: BodyId, signal: BodySignal) -> f64 {
        let body = self.machine.body(id);
        let local = |vector| body.pose.inverse_transform_vector(vector);
        match signal {
            BodySignal::Position(axis) => body.pose.translation.vector[axis],
            BodySignal::Rotation(axis) => <[f64; 3]>::from(body.pose.rotation.euler_angles())[axis],
            BodySignal::Velocity(axis) => body.velocity[axis],
            BodySignal::AngularVelocity(axis) => body.angular_velocity[axis],
            BodySignal::Acceleration(axis) => body.acceleration[axis],
            BodySignal::AngularAcceleration(axis) => body.angular_acceleration[axis],
            BodySignal::ContactForce(axis) => body.contact_force[axis],
            BodySignal::LocalVelocity(axis) => local(&body.velocity)[axis],
            BodySignal::LocalContactForce(axis) => local(&body.contact_force)[axis],
            BodySignal::Speed => body.velocity.norm(),
            BodySignal::Mass => self.machine.mass(id),
            BodySignal::WheelLoad => vehicle::wheel_load(self.machine, id),
            BodySignal::TippingMargin => vehicle::tipping_margin(self.machine, id),
        }
    }

    fn point(&self, id: PointId, signal: PointSignal) -> f64 {
        let point = &self.model.points[id];
        let body = self.machine.body(point.body);
        let position = (body.pose * Point3::from(point.position)).coords;
        let (arm, spin) = (position - body.center_of_mass, body.angular_velocity);
        let velocity = body.velocity + spin.cross(&arm);
        match signal {
            PointSignal::Position(axis) => position[axis],
            PointSignal::Velocity(axis) => velocity[axis],
            PointSignal::Acceleration(axis) => {
                (body.acceleration
                    + body.angular_acceleration.cross(&arm)
                    + spin.cross(&spin.cross(&arm)))[axis]
            }
            PointSignal::Speed => velocity.norm(),
        }
    }

    fn joint(&self, id: JointId, signal: JointSignal) -> f64 {
        let joint = self.machine.joint(id);
        let local = |vector| {
            self.machine
                .body(self.model.joints[id].body)
                .pose
                .inverse_transform_vector(vector)
        };
        match signal {
            JointSignal::Force(axis) => joint.force[axis],
            JointSignal::Torque(axis) => joint.torque[axis],
            JointSignal::LocalForce(axis) => local(&joint.force)[axis],
            JointSignal::LocalTorque(axis) => local(&joint.torque)[axis],
            JointSignal::Position => joint.position,
            JointSignal::Speed => joint.speed,
            JointSignal::Acceleration => joint.acceleration,
            JointSignal::Angle => joint.angle,
            JointSignal::Effort => joint.effort,
            JointSignal::Power => joint.power,
            JointSignal::Work => joint.work,
            JointSignal::Pressure => hydraulics::pressure(&self.model.joints[id], joint.effort),
            JointSignal::Gap => joint.gap,
        }
    }

    fn spring(&self, id: SpringId, signal: SpringSignal) -> f64 {
        let spring = self.machine.spring(id);
        match signal {
            SpringSignal::Length => spring.length,
            SpringSignal::Stretch => spring.length - self.machine.rest_length(id),
            SpringSignal::Speed => spring.speed,
            SpringSignal::Force => spring.tension,
            SpringSignal::Energy => spring.energy,
        }
    }

    fn solver(&self, signal: SolverSignal) -> f64 {
        let report = self.machine.world.report();
        match signal {
            SolverSignal::Residual => report.residual,
            SolverSignal::Iterations => report.iterations.into(),
            SolverSignal::Contacts => report.contacts as f64,
            SolverSignal::MaxPenetration => report.max_penetration,
            SolverSignal::Complementarity => self.machine.world.complementarity_error(),
            SolverSignal::StepMs => report.times.total().as_secs_f64() * 1e3,
        }
    }
}
