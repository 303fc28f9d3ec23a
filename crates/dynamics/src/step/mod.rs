//! One step. `stepper` has its outline, and each other file one stage.

mod cohesion;
mod connectors;
mod contact_forces;
mod contact_history;
mod contacts;
mod correct;
mod crowds;
mod detection;
mod elasticity;
mod forces;
mod gaps;
mod impacts;
mod impulsive;
mod integrate;
mod iterate;
mod jam;
mod manifolds;
mod prescribed;
mod report;
mod sleep;
mod stepper;
mod substeps;
mod tyres;
mod wall_loads;
mod workspace;

pub(crate) use contacts::surface_at;
pub(crate) use forces::potential_of_attraction;
pub(crate) use gaps::SLOP;
pub use report::{StageTimes, StepError, StepReport};
pub use stepper::FrozenStep;
pub(crate) use stepper::Stepper;
