//! Where an assembly puts each of its parts, and the units that they are drawn in.

use std::collections::HashMap;

use nalgebra::Isometry3;

use super::entity::{Entity, Field, File};
use crate::Result;
use crate::format::Walk;

type Pose = Isometry3<f64>;

/// What a representation's numbers stand for.
#[derive(Clone, Copy)]
pub struct Units {
    pub metre: f64,
    pub radian: f64,
}

impl Units {
    /// Millimetres and radians, unless it says otherwise.
    pub fn of(representation: Entity) -> Result<Self> {
        let mut units = Self {
            metre: 1e-3,
            radian: 1.0,
        };
        if let Some(assigned) = representation
            .follow(2)?
            .part("GLOBAL_UNIT_ASSIGNED_CONTEXT")
        {
            for unit in assigned.at(0)?.each(Field::entity)? {
                if unit.part("LENGTH_UNIT").is_some() {
                    units.metre = size(unit, 0)?;
                } else if unit.part("PLANE_ANGLE_UNIT").is_some() {
                    units.radian = size(unit, 0)?;
                }
            }
        }
        Ok(units)
    }
}

/// Of a unit in SI. An inch is given as so many millimetres.
fn size(unit: Entity, depth: usize) -> Result<f64> {
    if let Some(converted) = unit.part("CONVERSION_BASED_UNIT").filter(|_| depth < 4) {
        let measure = converted.at(1)?.entity()?;
        let measure = measure
            .part("MEASURE_WITH_UNIT")
            .or(measure.part(measure.name()))
            .ok_or_else(|| unit.unreadable())?;
        let size = measure.at(0)?.number()? * size(measure.at(1)?.entity()?, depth + 1)?;
        return if size > 0.0 {
            Ok(size)
        } else {
            Err(unit.unreadable())
        };
    }
    match unit
        .part("SI_UNIT")
        .ok_or_else(|| unit.unreadable())?
        .at(0)?
        .word()
    {
        "" => Ok(1.0),
        "KILO" => Ok(1e3),
        "DECI" => Ok(1e-1),
        "CENTI" => Ok(1e-2),
        "MILLI" => Ok(1e-3),
        "MICRO" => Ok(1e-6),
        _ => Err(unit.unreadable()),
    }
}

#[derive(Default)]
pub struct Assembly {
    /// Representations that describe one part, each with the others.
    same: HashMap<u64, Vec<u64>>,
    /// For each representation, those that hold it, and its pose there in metres.
    holders: HashMap<u64, Vec<(u64, Pose)>>,
    walk: Walk,
}

impl Assembly {
    pub fn new(file: &File) -> Result<Self> {
        let (mut assembly, outer) = (Self::default(), outer_representations(file));
        for relation in file.all("REPRESENTATION_RELATIONSHIP") {
            let relation = relation?;
            let Some(ends) = relation
                .part("REPRESENTATION_RELATIONSHIP")
                .or(relation.part(relation.name()))
            else {
                continue;
            };
            let mut ends = [ends.at(2)?.entity()?, ends.at(3)?.entity()?];
            let Some(placed) = relation.part("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")
            else {
                assembly
                    .same
                    .entry(ends[0].id)
                    .or_default()
                    .push(ends[1].id);
                assembly
                    .same
                    .entry(ends[1].id)
                    .or_default()
                    .push(ends[0].id);
                continue;
            };
            let transformation = placed.at(0)?.entity()?;
            let mut frames = [transformation.follow(2)?, transformation.follow(3)?];
            // The part should come first and the assembly second, but some programs swap them.
            if outer.get(&relation.id) == Some(&ends[0].id) {
                ends.reverse();
                frames.reverse();
            }
            assembly.place(ends, frames)?;
        }
        for holder in file.all("SHAPE_REPRESENTATION") {
            let holder = holder?;
            let items = holder
                .at(1)
                .and_then(|items| items.each(Field::entity))
                .unwrap_or_default();
            for item in items
                .into_iter()
                .filter(|item| item.name() == "MAPPED_ITEM")
            {
                let map = item.follow(1)?;
                assembly.place([map.follow(1)?, holder], [map.follow(0)?, item.follow(2)?])?;
            }
        }
        Ok(assembly)
    }

    /// Puts a part into its holder so that a frame of each coincides.
    fn place(&mut self, [part, holder]: [Entity; 2], frames: [Entity; 2]) -> Result<()> {
        let in_metres = |frame: Entity, within: Entity| -> Result<Pose> {
            let mut pose = frame.frame()?;
            pose.translation.vector *= Units::of(within)?.metre;
            Ok(pose)
        };
        let pose = in_metres(frames[1], holder)? * in_metres(frames[0], part)?.inverse();
        self.holders
            .entry(part.id)
            .or_default()
            .push((holder.id, pose));
        Ok(())
    }

    /// One for each copy of a representation in the whole.
    pub fn poses(&mut self, representation: Entity) -> Result<Vec<Pose>> {
        let (mut poses, mut open) = (Vec::new(), vec![(representation.id, Pose::identity(), 0)]);
        while let Some((id, pose, depth)) = open.pop() {
            self.walk.enter(depth)?;
            let names = [id]
                .into_iter()
                .chain(self.same.get(&id).into_iter().flatten().copied());
            let holders: Vec<_> = names
                .filter_map(|id| self.holders.get(&id))
                .flatten()
                .collect();
            if holders.is_empty() {
                poses.push(pose);
            }
            open.extend(
                holders
                    .iter()
                    .rev()
                    .map(|(holder, within)| (*holder, within * pose, depth + 1)),
            );
        }
        Ok(poses)
    }
}

/// For each relation that places a part, the representation of the product that holds the part.
fn outer_representations(file: &File) -> HashMap<u64, u64> {
    let of_product = |link: Result<Entity>| -> Result<_> {
        let link = link?;
        Ok((link.follow(0)?.follow(2)?.id, link.follow(1)?.id))
    };
    let shapes: HashMap<_, _> = file
        .all("SHAPE_DEFINITION_REPRESENTATION")
        .flat_map(of_product)
        .collect();
    let holder = |link: Result<Entity>| -> Result<_> {
        let link = link?;
        Ok((link.follow(0)?.id, link.follow(1)?.follow(2)?.follow(3)?.id))
    };
    let holders = file
        .all("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION")
        .flat_map(holder);
    holders
        .filter_map(|(relation, product)| Some((relation, *shapes.get(&product)?)))
        .collect()
}
