//! Bringing a model to rest before time zero.

use nalgebra::Vector3;

use super::Actuators;
use crate::{Simulation, Stopped};

/// A model is at rest once its mass moves slower than this, in m/s, and gains no more in a second,
const STILL: f64 = 1e-5;
/// for this many steps on end.
const STILL_STEPS: u32 = 10;

impl Simulation {
    /// Lets the model come to rest, if its `settle` setting asks for that. The first step does
    /// this by itself; call it sooner to read the settled state.
    ///
    /// The clock stands still and so do motors and belts. All motion is taken away whenever the
    /// kinetic energy has peaked, which is where the potential energy is least.
    pub fn settle(&mut self) -> Result<(), Stopped> {
        let steps = self.steps_in(self.model.solver.settle);
        if self.steps() > 0 || self.settled.is_some() || steps == 0 {
            return Ok(());
        }
        let model = self.model.clone();
        let moving = || model.bodies.entries().filter(|(_, body)| !body.fixed);
        let mass: f64 = moving().map(|(id, _)| self.machine.mass(id)).sum();
        let faint = mass * (STILL * self.clock.step.min(1.0)).powi(2) / 2.0;
        let still = mass * STILL * STILL / 2.0;
        let mut machine = self.machine.clone();
        let (mut before, mut quiet) = (f64::INFINITY, 0);
        for _ in 0..steps {
            let mut kinetic = machine.world.energy().kinetic;
            let gain = (kinetic.sqrt() - before.sqrt()).max(0.0).powi(2);
            quiet = if kinetic <= still && gain <= faint {
                quiet + 1
            } else {
                0
            };
            if quiet > STILL_STEPS {
                break;
            }
            if kinetic < before && kinetic > still {
                for (id, _) in moving() {
                    let body = machine.body_id(id);
                    machine
                        .world
                        .set_velocity(body, Vector3::zeros(), Vector3::zeros());
                }
                kinetic = 0.0;
            }
            before = kinetic;
            let signals = crate::observe::Readings {
                machine: &machine,
                ..self.signals()
            };
            Actuators::at_rest(&model, &signals).act(&model, &mut machine);
            machine.world.step().map_err(|error| self.explain(&error))?;
        }
        for (id, body) in moving() {
            let handle = machine.body_id(id);
            machine
                .world
                .set_velocity(handle, body.velocity, body.angular_velocity);
        }
        self.actuators = self.actuators.carried_over(&model, &mut machine);
        (self.machine, self.settled) = (machine, Some(quiet > STILL_STEPS));
        self.interventions += 1;
        Ok(())
    }

    /// Whether the model came to rest in the time allowed, once it has been left to settle.
    pub fn came_to_rest(&self) -> Option<bool> {
        self.settled
    }
}
