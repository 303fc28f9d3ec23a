//! The curves of edges, and the points along them.

use std::f64::consts::TAU;

use nalgebra::Point3;

use super::entity::Entity;
use super::spline;
use crate::{Result, Vector};

/// In a whole turn of a curve or a surface.
pub const STEPS: usize = 72;
/// Curves that only stand for another, and what is within them, at most.
const WRAPPINGS: usize = 8;

pub struct Curve {
    pub at: Box<dyn Fn(f64) -> Vector>,
    /// Rising parameters that cover it, so close that it bends little between them.
    pub samples: Vec<f64>,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Line,
    Conic,
    Spline,
}

/// Parameters once round a circle, with both ends.
pub fn turn() -> Vec<f64> {
    (0..=STEPS)
        .map(|step| TAU * step as f64 / STEPS as f64)
        .collect()
}

/// In a whole circle of this diameter in metres, whose area is then at most 0.3 % short. A larger
/// one has more, so that its chords clear those of a hole that touches it from within.
fn steps(diameter: f64) -> f64 {
    let steps = STEPS as f64 * (diameter / 0.03).powf(0.2);
    4.0 * (steps.clamp(48.0, 144.0) / 4.0).round()
}

impl Curve {
    pub fn new(mut entity: Entity) -> Result<Self> {
        let wrappers = [
            "SURFACE_CURVE",
            "SEAM_CURVE",
            "INTERSECTION_CURVE",
            "TRIMMED_CURVE",
        ];
        for _ in 0..WRAPPINGS {
            if wrappers.contains(&entity.name()) {
                entity = entity.follow(1)?;
            }
        }
        let (form, samples, at): (_, _, Box<dyn Fn(f64) -> Vector>) = match entity.name() {
            "LINE" => {
                let (start, along) = (
                    entity.follow(1)?.vector()?,
                    entity.follow(2)?.follow(1)?.vector()?,
                );
                (
                    Form::Line,
                    vec![0.0, 1.0],
                    Box::new(move |t| start + along * t),
                )
            }
            name @ ("CIRCLE" | "ELLIPSE") => {
                let (frame, a) = (entity.follow(1)?.frame()?, entity.at(2)?.number()?);
                let b = if name == "CIRCLE" {
                    a
                } else {
                    entity.at(3)?.number()?
                };
                (
                    Form::Conic,
                    turn(),
                    Box::new(move |t| (frame * Point3::new(a * t.cos(), b * t.sin(), 0.0)).coords),
                )
            }
            _ => {
                let (samples, at) = spline::curve(entity)?;
                (Form::Spline, refined(samples, &at), Box::new(at))
            }
        };
        Ok(Self { at, samples, form })
    }

    fn domain(&self) -> [f64; 2] {
        [self.samples[0], self.samples[self.samples.len() - 1]]
    }

    /// The parameter of its point that is nearest to this one.
    fn locate(&self, point: &Vector) -> f64 {
        let distance = |t: f64| ((self.at)(t) - point).norm();
        let within = |span: &[f64]| {
            let (mut low, mut high) = (span[0], span[1]);
            for _ in 0..40 {
                let third = (high - low) / 3.0;
                match distance(low + third) < distance(high - third) {
                    true => high -= third,
                    false => low += third,
                }
            }
            (low + high) / 2.0
        };
        // A span can hold the point only if that is about as near to its ends as they are to each other.
        let detour = |span: &[f64]| {
            distance(span[0]) + distance(span[1]) - ((self.at)(span[0]) - (self.at)(span[1])).norm()
        };
        let mut spans: Vec<_> = self
            .samples
            .windows(2)
            .map(|span| (detour(span), span))
            .collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let found = spans.iter().take(3).map(|(_, span)| within(span));
        found
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
            .unwrap_or_default()
    }

    /// The points from `start` to `end` the way the curve runs, with both.
    pub fn between(&self, start: Vector, end: Vector, metre: f64) -> Vec<Vector> {
        if self.form == Form::Line {
            return vec![start, end];
        }
        let [first, last] = self.domain();
        let (from, mut to, period) = (self.locate(&start), self.locate(&end), last - first);
        let size = ((self.at)(first) - (self.at)(first + period / 2.0)).norm();
        let is_closed = ((self.at)(first) - (self.at)(last)).norm() < 1e-5 * size;
        if is_closed && to < from + 1e-6 * period {
            to += period;
        }
        let (low, high) = (from.min(to), from.max(to));
        let laps = self
            .samples
            .iter()
            .copied()
            .chain(self.samples[1..].iter().map(|t| t + period));
        let mut stops: Vec<_> = laps.filter(|t| (low..high).contains(t)).collect();
        if self.form == Form::Conic {
            // Even steps, so that the two rims of a hole have their corners in line.
            let count = ((high - low) / period * steps(size * metre) - 1e-3)
                .ceil()
                .max(2.0);
            stops = (1..count as usize)
                .map(|step| low + (high - low) * step as f64 / count)
                .collect();
        }
        stops.retain(|t| (t - low).min(high - t) > 1e-3 * (high - low) / self.samples.len() as f64);
        if to < from {
            stops.reverse();
        }
        let inner = stops
            .iter()
            .map(|&t| (self.at)(if t > last { t - period } else { t }));
        [start].into_iter().chain(inner).chain([end]).collect()
    }
}

/// The samples, with more wherever the curve bends by over a step between two.
fn refined(mut samples: Vec<f64>, at: impl Fn(f64) -> Vector) -> Vec<f64> {
    for _ in 0..5 {
        let bends = |span: &&[f64]| {
            let [from, middle, to] = [span[0], (span[0] + span[1]) / 2.0, span[1]].map(&at);
            (middle - from).angle(&(to - middle)) > TAU / STEPS as f64 / 2.0
        };
        let middles: Vec<_> = samples
            .windows(2)
            .filter(bends)
            .map(|span| (span[0] + span[1]) / 2.0)
            .collect();
        samples.extend(middles);
        samples.sort_by(f64::total_cmp);
    }
    samples
}
