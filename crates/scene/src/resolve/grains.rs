//! Cohesion, and clumps of spheres.

use std::sync::Arc;

use super::{
    context::Resolver,
    fields::Fields,
    instance::{Declared, with_field},
};
use crate::{Body, BodyId, Cohesion, Diagnostic, Geometry, Shape, limits::MAX_CLUMP_SPHERES};

pub(super) fn cohesion(owner: &Fields) -> Option<Cohesion> {
    let fields = owner.child("cohesion")?;
    let [force, range] = ["force", "range"].map(|name| fields.maybe_number(name));
    Some(Cohesion {
        force: force?,
        range: range?,
    })
}

impl Resolver<'_> {
    pub(super) fn read_clumps(&mut self, declared: &[Declared]) {
        let clumps = with_field(declared, "clump").filter_map(|(index, declared)| {
            let (id, fields) = (BodyId::new(index), declared.fields(&self.names, self.log));
            is_clump(&fields, self.model.bodies.get(id)?).then_some(id)
        });
        Arc::make_mut(&mut self.model.grains).clumps = clumps.collect();
    }
}

pub(super) fn is_clump(fields: &Fields, body: &Body) -> bool {
    if !fields.flag("clump") {
        return false;
    }
    let is_sphere = |shape: &Shape| matches!(shape.geometry, Geometry::Sphere { .. });
    let cause = match body.shapes.iter().position(|shape| !is_sphere(shape)) {
        Some(at) => format!("a clump is of spheres, and shape {} is none", at + 1),
        None if body.shapes.len() > MAX_CLUMP_SPHERES => {
            format!("a clump has at most {MAX_CLUMP_SPHERES} spheres")
        }
        None => return true,
    };
    fields
        .reject("clump", Diagnostic::error(cause))
        .unwrap_or(false)
}
