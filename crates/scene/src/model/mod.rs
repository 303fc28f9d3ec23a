//! The resolved scene: flat, with components expanded, constants evaluated and live values compiled.
//!
//! Everything is in SI units and radians. A model is valid even when its document is not: a wrong
//! value gives way to its default, and a part that cannot be made is left out.

mod body;
mod bulk;
mod control;
mod force;
mod joint;
mod names;
mod query;
mod requirement;
mod settings;
mod table;

use std::sync::Arc;

use nalgebra::{Isometry3, Vector3};

pub use self::{
    body::*, bulk::*, control::*, force::*, joint::*, names::*, query::*, requirement::*,
    settings::*, table::*,
};
use crate::{Expr, Path};

/// A vector, or a point in the frame that its field names.
pub type Vector = Vector3<f64>;
/// A position and an orientation.
pub type Pose = Isometry3<f64>;
/// A part's full name, with the components that hold it: `truck.mast`.
pub type Name = Arc<str>;

/// Everything that a simulation is built from. A clone shares its parts with the original.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub title: String,
    pub description: String,
    pub gravity: [Expr; 3],
    pub attraction: Attraction,
    pub solver: Solver,
    pub view: View,
    pub parameters: Table<Parameter>,
    pub inputs: Table<Input>,
    /// The first is the material of shapes that name none. Each placed component brings its own.
    pub materials: Table<Material>,
    pub material_pairs: Table<MaterialPair>,
    pub components: Table<Component>,
    pub bodies: Table<Body>,
    pub points: Table<Point>,
    pub joints: Table<Joint>,
    pub couplings: Table<Coupling>,
    pub springs: Table<Spring>,
    pub forces: Table<Force>,
    pub emitters: Table<Emitter>,
    pub zones: Table<Zone>,
    pub programs: Table<Program>,
    /// The program that runs from time zero.
    pub start_program: Option<ProgramId>,
    /// The scene's own probes. Those of its components can be named in expressions.
    pub probes: Table<Probe>,
    /// The scene's own. Those of its components apply only when they are opened alone.
    pub requirements: Table<Requirement>,
    pub(crate) names: Arc<Names>,
}

/// Where a part comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The part's record in the document or, for a part of a component, the record that places it.
    pub path: Path,
    /// The innermost component that holds the part. Such a part is edited in its own file.
    pub component: Option<ComponentId>,
}

/// One placed copy of another scene file. A pattern gives one for each of its copies.
#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub name: Name,
    pub place: Place,
    pub source: crate::Source,
    /// The frame that its file calls the world.
    pub pose: Pose,
}

pub type BodyId = Id<Body>;
pub type ComponentId = Id<Component>;
pub type CouplingId = Id<Coupling>;
pub type EmitterId = Id<Emitter>;
pub type ForceId = Id<Force>;
pub type InputId = Id<Input>;
pub type JointId = Id<Joint>;
pub type MaterialId = Id<Material>;
pub type ParameterId = Id<Parameter>;
pub type PointId = Id<Point>;
pub type ProbeId = Id<Probe>;
pub type ProgramId = Id<Program>;
pub type SpringId = Id<Spring>;
pub type ZoneId = Id<Zone>;
