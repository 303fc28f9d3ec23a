//! The library of engineering materials.

use trunnion_scene::{Document, Edit, Path, Value};

use crate::records;

pub struct Material {
    pub name: &'static str,
    /// In kg/m³.
    pub density: f64,
    /// A typical value for dry sliding on steel or on itself.
    pub friction: f64,
    /// A typical Young's modulus, in GPa. That of wood is along the grain.
    stiffness: f64,
    pub color: &'static str,
}

const fn material(
    name: &'static str,
    density: f64,
    friction: f64,
    stiffness: f64,
    color: &'static str,
) -> Material {
    Material {
        name,
        density,
        friction,
        stiffness,
        color,
    }
}

pub(crate) const STEEL: Material = material("steel", 7850.0, 0.4, 210.0, "#8a939e");

const LIBRARY: &[Material] = &[
    STEEL,
    material("stainless_steel", 8000.0, 0.4, 195.0, "#b9c0c7"),
    material("cast_iron", 7200.0, 0.25, 110.0, "#55595f"),
    material("aluminium", 2700.0, 0.45, 70.0, "#ccd2d9"),
    material("titanium", 4430.0, 0.4, 114.0, "#9a948c"),
    material("brass", 8500.0, 0.35, 100.0, "#c9a54a"),
    material("bronze", 8800.0, 0.2, 110.0, "#a9743b"),
    material("copper", 8960.0, 0.36, 120.0, "#c4724a"),
    material("lead", 11340.0, 0.9, 16.0, "#626a78"),
    material("abs_plastic", 1050.0, 0.35, 2.3, "#e2683c"),
    material("nylon", 1140.0, 0.3, 2.8, "#e9e4d4"),
    material("acetal", 1410.0, 0.2, 3.0, "#3f74b8"),
    material("ptfe", 2200.0, 0.05, 0.5, "#f4f4f2"),
    material("polyurethane", 1200.0, 0.8, 0.03, "#d99a2b"),
    material("rubber", 1100.0, 0.9, 0.005, "#2b2c30"),
    material("softwood", 500.0, 0.45, 10.0, "#d2ad74"),
    material("hardwood", 750.0, 0.45, 13.0, "#96673d"),
    material("cardboard", 150.0, 0.45, 0.3, "#b9935f"),
    material("concrete", 2400.0, 0.7, 30.0, "#a3a29b"),
    material("granite", 2700.0, 0.65, 50.0, "#8b807c"),
    material("glass", 2500.0, 0.4, 70.0, "#a9d6e080"),
    material("ice", 917.0, 0.03, 9.0, "#cfe9f7"),
];

/// The library's materials that the scene does not have yet.
pub fn missing(document: &Document) -> impl Iterator<Item = &'static Material> + use<> {
    let present = records::names(document, "materials");
    LIBRARY
        .iter()
        .filter(move |material| !present.iter().any(|name| name == material.name))
}

/// The library's material of this name, or else the one nearest in density.
pub(crate) fn most_alike(name: &str, density: f64) -> &'static Material {
    let miss = |material: &Material| match material.name == name {
        true => -1.0,
        false => (material.density - density).abs(),
    };
    let nearest = LIBRARY.iter().min_by(|a, b| miss(a).total_cmp(&miss(b)));
    nearest.unwrap_or(&STEEL)
}

impl Material {
    pub(crate) fn young_modulus(&self) -> Value {
        Value::text(&format!("{} GPa", self.stiffness))
    }

    pub fn record(&self) -> Value {
        Value::record([
            ("name", Value::text(self.name)),
            ("density", Value::number(self.density)),
            ("friction", Value::number(self.friction)),
            ("young_modulus", self.young_modulus()),
            ("color", Value::text(self.color)),
        ])
    }

    /// Copies it into the scene.
    pub fn add(&self) -> Edit {
        Edit::Push {
            list: Path::from("materials"),
            value: self.record(),
        }
    }
}
