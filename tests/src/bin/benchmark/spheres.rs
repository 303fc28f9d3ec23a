//! The cases of spheres in a box.

use trunnion_tests::{G, ball, block};

use crate::trial::{Check, End, Motion, Scene, Trial, largest, neighbors, on_floor, quantile};

/// Equal spheres that fall from a loose lattice into a square box.
#[derive(Clone, Copy)]
struct Spheres {
    count: usize,
    diameter: f64,
    mass: f64,
    friction: f64,
    /// How many start side by side, and the room that each has, in diameters.
    across: usize,
    pitch: f64,
    /// Whether each layer starts in the hollows of the one below, and so at rest.
    is_nested: bool,
}

pub fn pile(count: usize) -> Trial {
    let across = (count as f64 / 16.0).sqrt().ceil() as usize;
    let spheres = Spheres {
        count,
        diameter: 0.026,
        mass: 0.01,
        friction: 0.3,
        across,
        pitch: 1.16,
        is_nested: false,
    };
    spheres.trial(0.002, 2.0)
}

pub fn pack(count: usize) -> Trial {
    let spheres = Spheres {
        count,
        diameter: 3.2,
        mass: 10.0,
        friction: 0.4,
        across: 5,
        pitch: 1.25,
        is_nested: false,
    };
    spheres.trial(0.01, 20.0)
}

pub fn bed(count: usize) -> Trial {
    let spheres = Spheres {
        count,
        diameter: 0.026,
        mass: 0.01,
        friction: 0.3,
        across: (count as f64 / 16.0).sqrt().ceil() as usize + 1,
        pitch: 1.1,
        is_nested: true,
    };
    spheres.trial(0.002, 0.3)
}

impl Spheres {
    fn side(&self) -> f64 {
        let margin = if self.is_nested { 1.0 } else { self.pitch };
        ((self.across - 1) as f64 * self.pitch + margin) * self.diameter
    }

    /// Full layers alternate with layers that are one sphere shorter each way.
    fn nest(&self, index: usize) -> [f64; 3] {
        let (full, short) = (self.across.pow(2), (self.across - 1).pow(2));
        let (pair, cell) = (index / (full + short), index % (full + short));
        let (layer, cell, across) = match cell.checked_sub(full) {
            None => (2 * pair, cell, self.across),
            Some(cell) => (2 * pair + 1, cell, self.across - 1),
        };
        let place = |cell: usize| (cell as f64 - (across - 1) as f64 / 2.0) * self.pitch;
        let rise = (1.0 - self.pitch.powi(2) / 2.0).sqrt();
        [
            place(cell % across),
            place(cell / across),
            0.5 + layer as f64 * rise,
        ]
        .map(|diameters| diameters * self.diameter)
    }

    fn start(&self, index: usize) -> [f64; 3] {
        if self.is_nested {
            return self.nest(index);
        }
        let place = |cell: usize, salt: usize| {
            let center = (cell % self.across) as f64 + 0.5;
            let play = (self.pitch - 1.0) / 2.0 * scatter(2 * index + salt);
            (center * self.pitch + play) * self.diameter - self.side() / 2.0
        };
        let layer = (index / self.across.pow(2)) as f64;
        [
            place(index, 0),
            place(index / self.across, 1),
            (layer + 0.5) * 1.02 * self.diameter,
        ]
    }

    fn trial(self, step: f64, duration: f64) -> Trial {
        let (side, height) = (self.side(), 2.0 * self.start(self.count)[2]);
        let wall = |(index, [x, y]): (usize, [f64; 2])| {
            let at = [x * side, y * side, height / 2.0];
            block(
                &format!("wall_{index}"),
                at,
                1.0,
                [side, side, height],
                "fixed: true",
            )
        };
        let walls = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
            .into_iter()
            .enumerate()
            .map(wall);
        let spheres = (0..self.count).map(|index| {
            ball(
                &format!("sphere_{index}"),
                self.start(index),
                self.mass,
                self.diameter / 2.0,
                "",
            )
        });
        let checks = Box::new(move |end: &End| self.checks(end));
        Trial {
            scene: Scene::with_step(step, &on_floor(self.friction, walls.chain(spheres))),
            duration,
            checks,
        }
    }

    fn checks(&self, end: &End) -> Vec<Check> {
        let spheres = &end.bodies[end.bodies.len() - self.count..];
        let gaps = self.gaps(spheres);
        let speeds = spheres.iter().map(|sphere| sphere.velocity.norm());
        let speed = quantile(speeds.collect(), 0.5);
        let weight = self.count as f64 * self.mass * G;
        let load = end
            .load
            .map(|load| Check("load", (load / weight - 1.0).abs(), 1e-2));
        let mut checks = vec![
            Check("overlap", largest(gaps.iter().map(|gap| -gap)), 2e-3),
            Check("gap", quantile(gaps, 0.5).max(0.0), 2e-3),
            Check("speed", speed / (G * self.diameter).sqrt(), 1e-2),
        ];
        checks.extend(load);
        checks
    }

    /// The gap from each sphere to the nearest other or to the box, in diameters. It is computed
    /// from positions alone.
    fn gaps(&self, spheres: &[Motion]) -> Vec<f64> {
        let gap = |(Motion { center, .. }, near): (&Motion, Vec<&Motion>)| {
            let to_box = center.z.min(self.side() / 2.0 - center.xy().amax());
            let distances = near.iter().map(|other| (other.center - center).norm());
            distances.fold(to_box + self.diameter / 2.0, f64::min) / self.diameter - 1.0
        };
        neighbors(spheres, 1.1 * self.diameter).map(gap).collect()
    }
}

/// A number from −1 to 1 that looks random, and is the same on every run (SplitMix64).
pub fn scatter(index: usize) -> f64 {
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
    let bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = mix(
        mix(bits, 30, 0xbf58_476d_1ce4_e5b9),
        27,
        0x94d0_49bb_1331_11eb,
    );
    bits as i64 as f64 / i64::MAX as f64
}
