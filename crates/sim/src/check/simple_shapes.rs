//! Says which meshes collide without some of their detail.

use trunnion_import::file_name;
use trunnion_scene::{Diagnostic, ItemId, Mesh, Model, Severity, format_number};

use crate::binding::MeshShapes;

/// A note for each mesh whose simple shape leaves out more than facets. Copies share one.
pub(super) fn notes(model: &Model) -> Vec<Diagnostic> {
    let (chosen, mut known, mut notes) = (MeshShapes::new(model), Vec::<&Mesh>::new(), Vec::new());
    for (id, body) in model.bodies.entries() {
        for shape in &body.shapes {
            if let Some(mesh) = shape.geometry.mesh().filter(|mesh| !known.contains(mesh))
                && let Some(simple) = chosen.simple(id, shape).filter(|it| it.drops_detail)
            {
                known.push(mesh);
                let message = format!(
                    "`{}` collides as {}, up to {} mm from its surface",
                    file_name(&mesh.file),
                    simple.form,
                    format_number(simple.deviation * 1e3, 2)
                );
                let help = "Its mass is that of the mesh. If a thread or a tooth must engage, \
                            give the mesh `collision: Pieces`.";
                let note = model.diagnostic(Severity::Note, ItemId::Body(id), message);
                notes.push(note.with_help(help));
            }
        }
    }
    notes
}
