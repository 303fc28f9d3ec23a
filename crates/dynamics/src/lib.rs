//! Bodies, joints, collisions and the time step.
//!
//! A [`World`] knows numbers only: names, units and expressions belong to the scene.
//!
//! ```
//! use nalgebra::{Isometry3, Vector3};
//! use trunnion_dynamics::{Body, Material, Shape, World, shape::Geometry};
//!
//! let mut world = World::default();
//! let steel = world.add_material(Material::default());
//! let floor = world.add_body(&Body::fixed(Isometry3::identity(), vec![Shape::new(Geometry::plane(), steel)]));
//! let sphere = Geometry::sphere(0.1)?;
//! let mass = sphere.mass_properties(7850.0);
//! let weight = 9.81 * mass.mass;
//! world.add_body(&Body::moving(Isometry3::translation(0.0, 0.0, 0.1), mass, vec![Shape::new(sphere, steel)]));
//!
//! world.step()?;
//! assert!((world.body(floor).contact_force + Vector3::z() * weight).norm() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod beam;
mod body;
mod collision;
mod element;
mod equation;
mod grains;
mod id;
mod inertia;
mod joint;
mod ledger;
mod linearization;
mod link;
mod material;
mod modes;
mod path;
mod power;
mod route;
mod rows;
mod settings;
pub mod shape;
mod state;
mod step;
mod supplies;
mod tyre;
mod wall;
mod world;

pub use beam::{Beam, BeamSection, Fitting, Profile};
pub use body::{Body, BodyState, Shape};
pub use collision::{OverlapTest, PlacedShape, sort_spatially};
pub use element::{Bushing, BushingState, Cable, CableGuide, CableState};
pub use element::{MouseSpring, Spring, SpringState};
pub use grains::{angle_of_repose, clump_parts, fill_with_spheres, sieve_size};
pub use id::{BatteryId, BodyId, CouplingId, JointId, MaterialId, PumpId, SpringId};
pub use id::{BushingId, CableId, TyreId, WallMapId};
pub use joint::{Coupling, Drive, Joint, JointKind, JointMemory, JointSpring, JointState};
pub use ledger::Ledger;
pub use material::{Cohesion, Material, MaterialPair};
pub use power::{
    Battery, BatteryState, Cylinder, CylinderState, EfficiencyMap, Motor, MotorCommand, MotorState,
    Oil, Pump, PumpState, TorqueCurve,
};
pub use route::{Guide, Route, Turn};
pub use settings::{Attraction, Scheme, Settings, Stabilization};
pub use shape::weld::first_equal_vertices;
pub use step::{FrozenStep, StageTimes, StepError, StepReport};
pub use trunnion_ccp::{
    Friction, Iteration, Method, Settings as SolverSettings, SolveError, Trace,
};
pub use tyre::{Tyre, TyreState};
pub use wall::{FacePlanes, FaceSums, Faces, Locator, TooManyFaces, Triangle, WallMap};
pub use world::{
    ContactMemory, ContactState, Energy, ExternalStep, Jet, JetLoad, Mobility, ModeShape, Outflow,
    Overlap, OverlapQuery, Support, Tracer, TunnelingTest, Vibration, VibrationError, Vibrations,
    World,
};
