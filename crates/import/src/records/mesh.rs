//! A mesh file as one body or several.

use std::f64::consts::FRAC_PI_2;

use nalgebra::UnitQuaternion;
use trunnion_scene::{Collision, Problem, Source, Value, format_number, name_from};

use super::Import;
use super::write::{self, Fields};
use crate::mesh::{bounds, file_name};
use crate::{MeshFile, Result, Up, Vector};

/// The units that parts are drawn in, and their lengths.
pub const UNITS: [(&str, f64); 5] = [
    ("mm", 1e-3),
    ("cm", 1e-2),
    ("m", 1.0),
    ("in", 0.0254),
    ("ft", 0.3048),
];

/// A part without a unit that is longer than this is taken to be in millimetres. Few parts are
/// over 8 m long, and few under 8 mm.
const LONGEST_IN_METRES: f64 = 8.0;
/// The most bodies that one file is split into.
const BODIES: usize = 200;

/// How a mesh file becomes bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshOptions {
    /// The length of one unit of the file.
    pub unit: f64,
    pub up: Up,
    /// Whether each solid is a body of its own.
    pub split: bool,
    pub fixed: bool,
    pub density: f64,
    pub collision: Collision,
}

impl MeshOptions {
    /// The unit and the up axis that the file states, or else the likeliest.
    pub fn proposed(file: &MeshFile) -> Self {
        let [low, high] = file.bounds();
        let guess = if (high - low).max() > LONGEST_IN_METRES {
            1e-3
        } else {
            1.0
        };
        Self {
            unit: file.unit.unwrap_or(guess),
            up: file.up,
            split: false,
            fixed: false,
            density: 1000.0,
            collision: Collision::Auto,
        }
    }

    /// The part's true lengths, standing upright.
    pub fn size(&self, file: &MeshFile) -> Vector {
        let [low, high] = file.bounds();
        (self.up.upright() * (high - low) * self.unit).abs()
    }
}

impl Up {
    /// The turn that brings this axis to Z.
    pub fn upright(self) -> UnitQuaternion<f64> {
        UnitQuaternion::from_scaled_axis(match self {
            Self::X => -Vector::y() * FRAC_PI_2,
            Self::Y => Vector::x() * FRAC_PI_2,
            Self::Z => Vector::zeros(),
        })
    }
}

impl Import {
    /// A mesh or a STEP file, for the scene at `scene`. A loose part is set down on the floor.
    pub fn mesh(source: &Source, options: &MeshOptions, scene: &Source) -> Result<Self> {
        let file = MeshFile::read(source)?;
        let count = if options.split { file.solids() } else { 1 };
        if count > BODIES {
            let message = format!("its {count} solids are more than the limit of {BODIES} bodies");
            return Err(Problem::error(message).advise("Import it as one body."));
        }
        let [low, _] = bounds(
            file.bounds()
                .map(|corner| options.up.upright() * corner * options.unit),
        );
        let lift = if options.fixed { 0.0 } else { -low.z };
        let name = file_name(source);
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let words = stem.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric());
        let stem = name_from(
            &words
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("_"),
        );
        let stem = if stem == write::FLOOR && !options.fixed {
            stem + "_part"
        } else {
            stem
        };

        let mut import = Self {
            needs_floor: !options.fixed,
            remarks: file.remarks.clone(),
            ..Self::default()
        };
        let material = Fields::named(&stem).with("density", write::number(options.density));
        import.records.push(("materials", material.record()));
        for solid in 1..=count {
            let geometry = Fields::default()
                .text("file", &source.relative_to(scene))
                .with("scale", scale(options.unit))
                .with("solid", (count > 1).then(|| Value::number(solid as f64)))
                .with(
                    "collision",
                    (options.collision != Collision::Auto)
                        .then(|| Value::tag(&format!("{:?}", options.collision))),
                );
            let shape = Fields::default()
                .with("geometry", geometry.tagged("Mesh"))
                .with("rotation", rotation(options.up))
                .text("material", &stem);
            let body = Fields::named(&if count > 1 {
                format!("{stem}_{solid}")
            } else {
                stem.clone()
            })
            .flag("fixed", options.fixed, false)
            .offset("position", &(Vector::z() * lift))
            .with("shapes", Value::list([shape.record()]));
            import.records.push(("bodies", body.record()));
        }
        Ok(import)
    }
}

fn scale(unit: f64) -> Value {
    match UNITS
        .iter()
        .find(|known| (known.1 / unit - 1.0).abs() < 1e-9)
    {
        Some((name, _)) => Value::text(&format!("1 {name}")),
        None => Value::text(&format!("{} m", format_number(unit, 12))),
    }
}

fn rotation(up: Up) -> Option<Value> {
    let zero = || Value::number(0.0);
    match up {
        Up::X => Some(Value::tuple([zero(), Value::text("-90 deg"), zero()])),
        Up::Y => Some(Value::tuple([Value::text("90 deg"), zero(), zero()])),
        Up::Z => None,
    }
}
