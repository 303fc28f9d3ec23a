//! The records that a file of another program becomes.

use std::collections::BTreeMap;

use trunnion_scene::{Collision, Diagnostic, Dimension, Model, Source};
use trunnion_sim::import::{FileFormat, Import, MeshFile, MeshOptions, UNITS, Up};

use crate::arguments::Quantity;

/// The options of `trunnion import`.
pub struct Options {
    pub fixed: bool,
    pub unit: Option<Quantity>,
    pub up: Option<String>,
    pub split: bool,
    pub density: Option<Quantity>,
    pub depth: Option<Quantity>,
    pub collision: Option<String>,
    pub arguments: BTreeMap<String, String>,
}

impl Options {
    /// The records for the scene at `location`.
    pub fn read(self, file: &Source, location: &Source) -> Result<Import, Diagnostic> {
        let quantities = [&self.unit, &self.density, &self.depth].map(Option::is_some);
        let is_for_mesh = quantities.contains(&true)
            || self.split
            || self.up.is_some()
            || self.collision.is_some();
        match FileFormat::from_source(file)? {
            FileFormat::Urdf if is_for_mesh => Err(Diagnostic::error(
                "unit, up, split, density, depth and collision are not for URDF",
            )),
            FileFormat::Urdf => {
                let arguments = Vec::from_iter(self.arguments);
                Import::robot_with_arguments(file, &arguments, self.fixed, location)
            }
            _ if !self.arguments.is_empty() => {
                Err(Diagnostic::error("arguments are only for xacro"))
            }
            _ => self.read_mesh(file, location),
        }
    }

    fn read_mesh(&self, file: &Source, location: &Source) -> Result<Import, Diagnostic> {
        let mesh = MeshFile::read(file)?;
        let proposed = MeshOptions::proposed(&mesh);
        let positive = |given: &Option<Quantity>, name, dimension| {
            let value = given
                .as_ref()
                .map(|it| it.positive(name, &Model::default(), dimension));
            value.transpose()
        };
        let unit = match UNITS
            .iter()
            .find(|it| self.unit.as_ref().is_some_and(|unit| unit.text() == it.0))
        {
            Some(&(_, length)) => Some(length),
            None => positive(&self.unit, "unit", Dimension::LENGTH)?,
        };
        let axes = [("x", Up::X), ("y", Up::Y), ("z", Up::Z)];
        let colliders = [
            ("triangles", Collision::Triangles),
            ("pieces", Collision::Pieces),
            ("hull", Collision::Hull),
        ];
        let options = MeshOptions {
            unit: unit.unwrap_or(proposed.unit),
            up: choose("up", &self.up, axes)?.unwrap_or(proposed.up),
            split: self.split,
            fixed: self.fixed,
            density: positive(&self.density, "density", Dimension::DENSITY)?
                .unwrap_or(proposed.density),
            collision: choose("collision", &self.collision, colliders)?
                .unwrap_or(proposed.collision),
        };
        let mut import = match positive(&self.depth, "depth", Dimension::LENGTH)? {
            Some(depth) => Import::extrusion(file, depth, &options, location)?,
            None => Import::mesh(file, &options, location)?,
        };
        if unit.or(mesh.unit).is_none() {
            let guess = format!(
                "`{file}` states no unit, and is taken to have one of {} m",
                options.unit
            );
            import
                .remarks
                .push(Diagnostic::warning(guess).with_help("Give it with `unit`."));
        }
        Ok(import)
    }
}

fn choose<T: Copy>(
    name: &str,
    given: &Option<String>,
    choices: [(&str, T); 3],
) -> Result<Option<T>, Diagnostic> {
    let [first, second, third] = choices.map(|it| it.0);
    let find = |given: &String| {
        let choice = choices.iter().find(|it| it.0.eq_ignore_ascii_case(given));
        let wrong = || format!("{name} must be {first}, {second} or {third}, not `{given}`");
        choice
            .map(|it| it.1)
            .ok_or_else(|| Diagnostic::error(wrong()))
    };
    given.as_ref().map(find).transpose()
}
