//! The one space of names that parts and expressions share.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::*;
use crate::{Dimension, expr::Term};

/// Any named item of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Parameter(ParameterId),
    Input(InputId),
    Material(MaterialId),
    Component(ComponentId),
    Body(BodyId),
    Point(PointId),
    Joint(JointId),
    Coupling(CouplingId),
    Spring(SpringId),
    Force(ForceId),
    Emitter(EmitterId),
    Zone(ZoneId),
    Program(ProgramId),
    Probe(ProbeId),
}

/// What each full name stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Names {
    /// `None` is a name with no item in the model: it is only a term, or its part could not be made.
    pub parts: HashMap<Name, Option<Part>>,
    pub materials: HashMap<Name, MaterialId>,
    /// What parameters, inputs and probes stand for in an expression.
    pub terms: HashMap<Name, Term>,
    /// The dimension of each joint's position, and of each coupling's first joint's.
    pub positions: HashMap<Part, Dimension>,
    /// The inputs that were given a changing value, and so are only names for it.
    pub driven: HashSet<Name>,
}

impl Names {
    /// Whether this names a part that could not be made, whose users need no error of their own.
    pub fn is_broken(&self, name: &str) -> bool {
        self.parts.get(name) == Some(&None) && !self.terms.contains_key(name)
    }
}

impl Model {
    /// The part with this full name. Materials and programs have names of their own, and are not found.
    pub fn find(&self, name: &str) -> Option<Part> {
        *self.names.parts.get(name)?
    }

    /// The body with this full name.
    pub fn find_body(&self, name: &str) -> Option<BodyId> {
        match self.find(name)? {
            Part::Body(id) => Some(id),
            _ => None,
        }
    }

    /// The program with this name.
    pub fn find_program(&self, name: &str) -> Option<ProgramId> {
        self.programs
            .entries()
            .find(|(_, program)| &*program.name == name)
            .map(|(id, _)| id)
    }

    /// The full name of a part of this model, and where it comes from.
    pub fn identify(&self, part: Part) -> (&Name, &Place) {
        macro_rules! among {
            ($($kind:ident in $table:ident),*) => {
                match part {
                    $(Part::$kind(id) => (&self.$table[id].name, &self.$table[id].place),)*
                }
            };
        }
        among!(
            Parameter in parameters, Input in inputs, Material in materials, Component in components,
            Body in bodies, Point in points, Joint in joints, Coupling in couplings,
            Spring in springs, Force in forces, Emitter in emitters, Zone in zones,
            Program in programs, Probe in probes
        )
    }

    /// Whether every name has the same id here as in `other`. Instant after an edit of one part.
    pub fn has_same_parts(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.names, &other.names)
            || (self.names.parts == other.names.parts
                && self.names.materials == other.names.materials)
    }
}
