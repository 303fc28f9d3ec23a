//! The speed of a part on a level vibrating track: that of a point mass, and that of the simulation.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::{G, block, joint, run, stuff, tuple};

/// A track that starts from rest, and moves by `amplitude (1 − cos Ωt)`.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub hertz: f64,
    pub amplitude: f64,
    /// The angle between the shaking and the track.
    pub throw: f64,
    pub friction: f64,
}

impl Track {
    /// The track whose upward acceleration peaks at `number` times gravity. Above 1, a part hops.
    pub fn with_throw_number(number: f64, hertz: f64, throw: f64, friction: f64) -> Self {
        Self {
            hertz,
            amplitude: number * G / throw.sin() / (TAU * hertz).powi(2),
            throw,
            friction,
        }
    }

    /// The mean speed over these cycles of a point that sticks, slips, and lands without a rebound.
    pub fn point_speed(&self, cycles: Range<u32>) -> f64 {
        const SLICES: u32 = 20_000;
        let slice = 1.0 / self.hertz / f64::from(SLICES);
        let (sin, cos) = self.throw.sin_cos();
        let (mut gap, mut rise, mut slip, mut travel) = (0.0_f64, 0.0, 0.0_f64, 0.0);
        for index in 0..cycles.end * SLICES {
            let phase = TAU * (f64::from(index) + 0.5) / f64::from(SLICES);
            let shake = self.amplitude * (TAU * self.hertz).powi(2) * phase.cos();
            rise -= (G + shake * sin) * slice;
            let support = (-gap / slice - rise).max(0.0);
            rise += support;
            gap += rise * slice;
            slip -= shake * cos * slice;
            slip -= slip.clamp(-self.friction * support, self.friction * support);
            if index >= cycles.start * SLICES {
                travel += slip * slice;
            }
        }
        travel * self.hertz / cycles.len() as f64
    }

    /// The axis and the drive of the prismatic joint that carries it.
    pub fn drive(&self) -> String {
        format!(
            r#"axis: {}, drive: Position(target: "{} * (1 - cos(2 * pi * {} * t))")"#,
            tuple([self.throw.cos(), 0.0, self.throw.sin()]),
            self.amplitude,
            self.hertz,
        )
    }

    /// The mean speed over these cycles of a flat block, simulated with so many steps a cycle.
    pub fn block_speed(&self, cycles: Range<u32>, steps: u32) -> f64 {
        let scene = format!(
            "solver: (step: {}), {}, bodies: [{}, {}], joints: [{}]",
            1.0 / self.hertz / f64::from(steps),
            stuff(self.friction),
            block("track", [0.0, 0.0, -0.015], 12.0, [1.0, 0.08, 0.03], ""),
            block("part", [0.0, 0.0, 0.002], 0.004, [0.015, 0.01, 0.004], ""),
            joint("shaker", "Prismatic", "world", "track", &self.drive()),
        );
        let [from, to] = [cycles.start, cycles.end].map(|cycle| f64::from(cycle) / self.hertz);
        let [x] = run(&scene, to, ["part.x"]);
        (x.last() - x.at(from)) / (to - from)
    }
}
