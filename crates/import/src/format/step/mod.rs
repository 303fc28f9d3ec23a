//! STEP: the solids of a part or an assembly, with their exact surfaces cut into triangles.

mod assembly;
mod chart;
mod curve;
mod entity;
mod face;
mod patch;
mod spline;

use nalgebra::Matrix4;
use trunnion_scene::Problem;

use super::{Contents, within_limit};
use crate::Result;
use crate::mesh::{Surface, weld};
use assembly::{Assembly, Units};
use entity::{ADVICE, Entity, Field, File};

pub fn read(text: &str) -> Result<Contents> {
    let file = File::new(text)?;
    let mut assembly = Assembly::new(&file)?;
    let (mut surface, mut unit) = (Surface::default(), None);
    for representation in file.all("SHAPE_REPRESENTATION") {
        let representation = representation?;
        let Ok(items) = representation.at(1) else {
            continue;
        };
        for item in items.each(Field::entity)? {
            let Some(shells) = shells(item)? else {
                continue;
            };
            let units = Units::of(representation)?;
            let solid = solid(item, &shells, units)?;
            let to_file = Matrix4::new_scaling(1.0 / *unit.get_or_insert(units.metre));
            for pose in assembly.poses(representation)? {
                surface.extend(
                    &solid,
                    &(to_file * pose.to_homogeneous() * Matrix4::new_scaling(units.metre)),
                );
                within_limit(surface.triangles.len())?;
            }
        }
    }
    match surface.triangles.is_empty() {
        true => Err(Problem::error("it has no solid with faces").advise(ADVICE)),
        false => Ok(Contents {
            surface,
            unit,
            up: None,
        }),
    }
}

/// The shells of an item, unless it is only an aid such as a frame or a sketch.
fn shells(item: Entity<'_>) -> Result<Option<Vec<Entity<'_>>>> {
    Ok(Some(match item.name() {
        "MANIFOLD_SOLID_BREP" | "FACETED_BREP" => vec![item.follow(1)?],
        "BREP_WITH_VOIDS" => [vec![item.follow(1)?], item.at(2)?.each(Field::entity)?].concat(),
        "SHELL_BASED_SURFACE_MODEL" => item.at(1)?.each(Field::entity)?,
        name if ["SOLID", "BREP", "SHELL", "SURFACE_MODEL"]
            .iter()
            .any(|word| name.contains(word)) =>
        {
            return Err(item.unreadable());
        }
        _ => return Ok(None),
    }))
}

fn solid(item: Entity, shells: &[Entity], units: Units) -> Result<Surface> {
    let mut solid = Surface::default();
    for &shell in shells {
        let is_oriented = shell.name().starts_with("ORIENTED");
        let is_void = is_oriented && !shell.at(3)?.is_true();
        let shell = if is_oriented { shell.follow(2)? } else { shell };
        for face in shell.at(1)?.each(Field::entity)? {
            let mut triangles = face::triangulate(face, units)?;
            triangles.check().map_err(|_| face.unreadable())?;
            if is_void {
                triangles.turn_inside_out();
            }
            solid.extend(&triangles, &Matrix4::identity());
            within_limit(solid.triangles.len())?;
        }
    }
    let solid = weld(&solid);
    let has_gap = solid
        .edges()
        .chunk_by(|a, b| a[..2] == b[..2])
        .any(|edge| edge.len() % 2 == 1);
    match has_gap && item.name().contains("BREP") {
        true => Err(item.problem("has faces that do not close")),
        false => Ok(solid),
    }
}
