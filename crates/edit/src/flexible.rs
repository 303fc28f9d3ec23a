//! Making a body flexible.

use trunnion_scene::{BodyId, Document, Edit, Material, Model, Value};

use crate::materials;

/// The damping ratio of a new beam: that of a bolted steel structure.
const DAMPING_RATIO: f64 = 0.03;

/// The material of a body's first shape, if the scene's own file has its record.
pub fn beam_material(model: &Model, body: BodyId) -> Option<&Material> {
    let id = model.bodies[body].shapes.first()?.material;
    Some(&model.materials[id]).filter(|it| id.index() > 0 && it.place.component.is_none())
}

/// Makes a body of the scene's own file a beam. A first shape without a material becomes steel, and
/// a material without a Young's modulus takes that of the library's most alike.
pub fn make_flexible(document: &Document, id: BodyId) -> Edit {
    let model = document.model();
    let body = &model.bodies[id];
    let mut edits = vec![Edit::Set {
        path: body.place.path.field("flexible"),
        value: Value::record([("damping_ratio", Value::number(DAMPING_RATIO))]),
    }];
    let mut material = body.shapes.first().map(|shape| shape.material);
    if material.is_some_and(|id| id.index() == 0) {
        let steel = materials::STEEL;
        material = (model
            .materials
            .entries()
            .find(|(_, it)| &*it.name == steel.name))
        .map(|(id, _)| id);
        edits.extend(material.is_none().then(|| steel.add()));
        edits.push(Edit::Set {
            path: body.place.path.field("shapes").index(0).field("material"),
            value: Value::text(steel.name),
        });
    }
    if let Some(id) = material.filter(|&id| model.elasticity(id).young_modulus.is_none())
        && let material = &model.materials[id]
        && material.place.component.is_none()
    {
        edits.push(Edit::Set {
            path: material.place.path.field("young_modulus"),
            value: materials::most_alike(&material.name, material.density).young_modulus(),
        });
    }
    Edit::Batch(edits)
}
