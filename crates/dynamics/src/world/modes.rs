//! The natural vibrations of a world at rest.

use std::f64::consts::TAU;

use nalgebra::{DVector, Vector3};
use trunnion_ccp::Spatial;

use super::base::World;
use crate::body::displaced;
use crate::id::BodyId;
use crate::modes::{LinearModel, RestProblem, lowest_modes};
use crate::settings::Stabilization;
use crate::step::StepError;

/// One natural vibration.
#[derive(Clone, Debug, PartialEq)]
pub struct Vibration {
    /// In hertz, as it would be without its damping.
    pub frequency: f64,
    /// The fraction of critical damping.
    pub damping_ratio: f64,
    /// How the bodies move in it.
    pub shape: ModeShape,
}

/// A small motion of all bodies, in which the point that moves most moves about a metre.
#[derive(Clone, Debug, PartialEq)]
pub struct ModeShape(Vec<Spatial>);

/// What [`World::vibrations`] finds.
#[derive(Clone, Debug, PartialEq)]
pub struct Vibrations {
    /// In rising order, without the free motions.
    pub modes: Vec<Vibration>,
    /// The ways in which the pose would topple or buckle.
    pub unstable: Vec<ModeShape>,
}

/// Why a world's vibrations were not found.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VibrationError {
    /// A load was not finite.
    #[error(transparent)]
    Step(#[from] StepError),
    /// The eigenvalues did not converge.
    #[error("the search for the natural frequencies does not converge")]
    Unconverged,
}

impl World {
    /// The lowest `count` vibrations about the present pose, in which the last step must have left
    /// the world at rest. `act` sets a world's loads and drives, which may depend on its state.
    ///
    /// The time goes with the cube of the number of moving bodies.
    pub fn vibrations(
        &self,
        count: usize,
        mut act: impl FnMut(&mut World),
    ) -> Result<Vibrations, VibrationError> {
        let mut rest = self.clone();
        rest.close_joints();
        // This chooses Euler's scheme, whose rows are those of the present instant.
        rest.state.settings.stabilization = Stabilization::Factor(1.0);
        let mut moved = |shifts: &[Spatial], velocities: &[Spatial]| -> Result<RestProblem, _> {
            let mut world = rest.clone();
            let motions = shifts.iter().zip(velocities);
            for (body, (shift, velocity)) in world.state.bodies.iter_mut().zip(motions) {
                body.pose = displaced(&body.pose, shift);
                body.set_velocity(*velocity);
            }
            act(&mut world);
            world.stepper.rest_problem(&mut world.state)
        };
        let still = vec![Spatial::zeros(); self.state.bodies.len()];
        let model = LinearModel::new(&rest.state.bodies, &moved(&still, &still)?, moved)?;
        let (modes, unstable) = lowest_modes(&model.stiffness, &model.damping, count)
            .ok_or(VibrationError::Unconverged)?;
        let shape = |amounts: &DVector<f64>| {
            let motions = model.motion(amounts);
            let bodies = self.state.bodies.iter().zip(&motions);
            let moving = bodies.filter(|(body, _)| !body.is_fixed());
            let sizes = moving.map(|(body, motion)| body.surface_speed(motion));
            let largest = sizes.fold(0.0, f64::max);
            ModeShape(motions.iter().map(|motion| motion / largest).collect())
        };
        let modes = modes.iter().map(|mode| Vibration {
            frequency: mode.frequency / TAU,
            damping_ratio: mode.damping_ratio,
            shape: shape(&mode.shape),
        });
        Ok(Vibrations {
            modes: modes.collect(),
            unstable: unstable.iter().map(shape).collect(),
        })
    }

    /// Moves the bodies by so many metres of a shape, for showing it.
    pub fn displace(&mut self, shape: &ModeShape, amount: f64) {
        for (body, motion) in self.state.bodies.iter_mut().zip(&shape.0) {
            body.pose = displaced(&body.pose, &(motion * amount));
        }
    }

    /// How much of a shape's kinetic energy a body has: along each of the world's axes, and about each.
    pub fn energy_in_shape(&self, shape: &ModeShape, id: BodyId) -> [Vector3<f64>; 2] {
        let of = |part: BodyId| {
            let (body, motion) = (&self.state.bodies[part.index()], &shape.0[part.index()]);
            body.momentum(&body.pose, motion).component_mul(motion) / 2.0
        };
        trunnion_ccp::parts(&self.parts_of(id).map(of).sum()).into()
    }
}
