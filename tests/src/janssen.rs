//! The pressure on the wall of a round bin, beside Janssen's law.

use std::f64::consts::PI;

use trunnion_sim::walls::Quantity;

use crate::{G, record, start};

/// The diameter of a sphere, and the density of its glass.
const GRAIN: f64 = 0.02;
const DENSITY: f64 = 2500.0;
/// The share of a poured fill that is solid.
const PACKING: f64 = 0.57;
/// The floor sinks so that the wall's friction is in full use, and slowly enough for inertia not to matter.
const SINKING_SPEED: f64 = 0.05;

/// A bin with a piston for a floor. Its sizes are in spheres' diameters.
#[derive(Clone, Copy)]
pub struct Bin {
    pub diameter: f64,
    pub height: f64,
    pub wall_friction: f64,
    /// The time over which the wall is mapped, in seconds.
    pub duration: f64,
}

/// The means over a band of the wall, one diameter of the bin high.
pub struct Band {
    /// Of its middle below the surface, in metres.
    pub depth: f64,
    pub pressure: f64,
    pub shear: f64,
}

pub struct Profile {
    bin: Bin,
    pub bulk_density: f64,
    /// From the top down.
    pub bands: Vec<Band>,
    /// What the wall's faces and the floor carry together, over the weight.
    pub carried: f64,
}

impl Bin {
    /// The mean of so many pours. The force chains of one put a narrow bin's bands off by a tenth.
    pub fn measure(self, pours: u32) -> Profile {
        let all: Vec<_> = (0..pours).map(|seed| self.pour(seed)).collect();
        let mean =
            |of: &dyn Fn(&Profile) -> f64| all.iter().map(of).sum::<f64>() / f64::from(pours);
        let band = |index: usize| Band {
            depth: all[0].bands[index].depth,
            pressure: mean(&|it| it.bands[index].pressure),
            shear: mean(&|it| it.bands[index].shear),
        };
        let bands = all.iter().map(|it| it.bands.len()).min().unwrap_or(0);
        Profile {
            bin: self,
            bulk_density: mean(&|it| it.bulk_density),
            bands: (0..bands).map(band).collect(),
            carried: mean(&|it| it.carried),
        }
    }

    fn pour(self, seed: u32) -> Profile {
        let (radius, height) = (self.diameter * GRAIN / 2.0, self.height * GRAIN);
        let count = (1.5 * PACKING * self.diameter.powi(2) * self.height).round();
        let (top, outer, friction) = (2.5 * height, 1.1 * radius, self.wall_friction);
        let settled = (2.0 * top / G).sqrt() + 0.5;
        let mut simulation = start(&format!(
            r#"solver: (step: "4 ms"),
            materials: [(name: "glass", density: {DENSITY}, friction: 0.5), (name: "wall", friction: {friction})],
            bodies: [
                (name: "bin", fixed: true, shapes: [(material: "wall",
                    geometry: Revolution(profile: [({radius}, -0.2), ({outer}, -0.2), ({outer}, {top}), ({radius}, {top})]))]),
                (name: "floor", position: (0, 0, -0.01), shapes: [(geometry: Cylinder(radius: "0.98 * {radius}", length: 0.02), material: "wall")]),
                (name: "sphere", shapes: [(geometry: Sphere(radius: "{GRAIN} / 2"), material: "glass")]),
            ],
            joints: [(name: "piston", kind: Prismatic, base: "world", body: "floor",
                drive: Speed(target: "-{SINKING_SPEED} * (t > {settled} - 0.3)"))],
            emitters: [(name: "fill", parts: [(part: "sphere")], count: {count}, spread: "10 %", seed: {seed},
                region: Cylinder(radius: {radius}, length: {top}), position: (0, 0, "{top} / 2"))],
            zones: [(name: "all", region: Cylinder(radius: {radius}, length: "2 * {top}"))],
            wall_maps: [(name: "side", body: "bin", face_size: "{GRAIN} / 4", from: {settled}), (name: "base", body: "floor", from: {settled})]"#
        ));
        let probes = ["all.mass", "all.z", "floor.z + 0.01", "side.fz + base.fz"];
        let [mass, center, floor, load] = record(&mut simulation, settled + self.duration, probes);
        let (mass, middle) = (mass.last(), settled + self.duration / 2.0);
        let fill = 2.0 * (center.at(middle) - floor.at(middle));
        let surface = floor.at(middle) + fill;

        let (map, band_height) = (&simulation.wall_maps()[0], 2.0 * radius);
        let band = |index: usize| {
            let depth = (index as f64 + 0.5) * band_height;
            let faces = (0..map.faces().len()).filter(|&face| {
                let at = map.center(face);
                map.normal(face).dot(&at.xy().push(0.0)) < 0.0
                    && (surface - at.z - depth).abs() < band_height / 2.0
            });
            let area: f64 = faces.clone().map(|face| map.area(face)).sum();
            let sum = |force: &dyn Fn(usize) -> f64| faces.clone().map(force).sum::<f64>() / area;
            Band {
                depth,
                pressure: sum(&|face| map.value(face, Quantity::Pressure) * map.area(face)),
                shear: sum(&|face| -map.force(face).z),
            }
        };
        Profile {
            bin: self,
            bulk_density: mass / (PI * radius * radius * fill),
            bands: (0..(fill / band_height) as usize).map(band).collect(),
            carried: -load.last() / (mass * G),
        }
    }
}

impl Profile {
    /// The ratio of horizontal to vertical stress that fits the bands best, to two digits.
    pub fn fitted_ratio(&self) -> f64 {
        let misfit = |ratio: f64| {
            let error = |band: &Band| (band.pressure - self.janssen(band.depth, ratio)).powi(2);
            self.bands.iter().map(error).sum::<f64>()
        };
        let ratios = (1..=200).map(|step| f64::from(step) / 100.0);
        ratios
            .min_by(|a, b| misfit(*a).total_cmp(&misfit(*b)))
            .expect("there are some")
    }

    /// Janssen's pressure at a depth, for this ratio of horizontal to vertical stress.
    pub fn janssen(&self, depth: f64, ratio: f64) -> f64 {
        let length = self.bin.diameter * GRAIN / (4.0 * self.bin.wall_friction);
        self.bulk_density * G * length * (1.0 - (-ratio * depth / length).exp())
    }
}
