//! A face laid out flat, without a cut through it, so that it can be filled with triangles.

use std::f64::consts::TAU;

use nalgebra::Vector2;

use super::patch::{Patch, Place};
use crate::mesh::sides;

/// A gap between a boundary's points of this share of a turn is no mere step along an edge.
const GAP: f64 = 0.05;

pub struct Chart {
    /// For each parameter that repeats but that the face does not go round: where to cut it, and its period.
    cuts: [Option<[f64; 2]>; 2],
    layout: Layout,
}

enum Layout {
    /// Each parameter times about the length that it stands for.
    Flat(Place),
    /// A face that goes round is a ring or a disc. One parameter is the angle, and the other, less
    /// `center` and times `outward`, the radius.
    Polar {
        round: usize,
        period: f64,
        center: f64,
        outward: f64,
    },
}

impl Chart {
    /// For loops that have the face on their left. `None` if it goes round in both parameters.
    pub fn new(patch: &Patch, loops: &[Vec<Place>]) -> Option<Self> {
        let pole = |place: &Place| pole_at(patch, place);
        let off_poles = loops.iter().map(|ring| {
            ring.iter()
                .copied()
                .filter(|place| pole(place).is_none())
                .collect()
        });
        let off_poles: Vec<Vec<_>> = off_poles.collect();
        let cuts = [0, 1].map(|axis| Some([cut(patch, &off_poles, axis)?, patch.periods[axis]?]));
        let mut chart = Self {
            cuts,
            layout: Layout::Flat([1.0; 2]),
        };
        let places = || loops.iter().flatten();
        let rounds = [0, 1].map(|axis| patch.periods[axis].filter(|_| cuts[axis].is_none()));
        let (round, period) = match rounds {
            [Some(_), Some(_)] => return None,
            [Some(period), _] => (0, period),
            [_, Some(period)] => (1, period),
            [None, None] => {
                let length = |axis| {
                    places()
                        .map(|&place| patch.slopes(place).column(axis).norm())
                        .fold(0.0, f64::max)
                };
                // Along a straight generator a triangle may be long, so that direction counts for less.
                let weight = |axis: usize| {
                    if axis == 1 && patch.periods[0].is_some() && patch.samples[1].is_empty() {
                        0.2
                    } else {
                        1.0
                    }
                };
                chart.layout = Layout::Flat([0, 1].map(|axis| weight(axis) * length(axis)));
                return Some(chart);
            }
        };
        let across = places().map(|&place| chart.unwrapped(place)[1 - round]);
        let (low, high) = across.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| {
            (low.min(x), high.max(x))
        });
        let steps = off_poles.iter().flat_map(|ring| sides(ring));
        let turns: f64 = steps
            .map(|(from, to)| shortest(to[round] - from[round], Some(period)) / period)
            .sum();
        // A boundary that goes round once in all has a pole on its left.
        let enclosed = match turns.round() {
            1.0 => patch.poles.last(),
            -1.0 => patch.poles.first(),
            _ => None,
        };
        let pole = places()
            .find_map(pole)
            .or(enclosed.copied())
            .filter(|_| round == 0);
        let center = pole.unwrap_or(low - 2.0 * (high - low));
        chart.layout = Layout::Polar {
            round,
            period,
            center,
            outward: (low + high - 2.0 * center).signum(),
        };
        Some(chart)
    }

    fn unwrapped(&self, place: Place) -> Place {
        [0, 1].map(|axis| {
            self.cuts[axis].map_or(place[axis], |[cut, period]| {
                cut + (place[axis] - cut).rem_euclid(period)
            })
        })
    }

    pub fn point(&self, place: Place) -> Vector2<f64> {
        let place = self.unwrapped(place);
        match self.layout {
            Layout::Flat(scale) => Vector2::new(place[0] * scale[0], place[1] * scale[1]),
            Layout::Polar {
                round,
                period,
                center,
                outward,
            } => {
                let (sin, cos) = (TAU * place[round] / period).sin_cos();
                Vector2::new(cos, sin) * (place[1 - round] - center) * outward
            }
        }
    }

    pub fn place(&self, point: &Vector2<f64>) -> Place {
        match self.layout {
            Layout::Flat(scale) => [point.x / scale[0], point.y / scale[1]],
            Layout::Polar {
                round,
                period,
                center,
                outward,
            } => {
                let mut place = [center + point.norm() * outward; 2];
                place[round] = point.y.atan2(point.x) / TAU * period;
                place
            }
        }
    }

    /// Whether a pole is a point of the chart, and not a line.
    pub fn is_polar(&self) -> bool {
        matches!(self.layout, Layout::Polar { .. })
    }
}

/// The pole that a place is at, if any.
pub fn pole_at(patch: &Patch, place: &Place) -> Option<f64> {
    let slopes = || patch.slopes(*place);
    let nearest = patch
        .poles
        .iter()
        .copied()
        .min_by(|a, b| (a - place[1]).abs().total_cmp(&(b - place[1]).abs()));
    nearest.filter(|_| slopes().column(0).norm() < 1e-5 * slopes().column(1).norm())
}

/// A difference in a parameter, the short way round if that repeats.
fn shortest(difference: f64, period: Option<f64>) -> f64 {
    period.map_or(difference, |period| {
        difference - period * (difference / period).round()
    })
}

/// A value of a repeating parameter that the face does not reach, if there is one.
fn cut(patch: &Patch, loops: &[Vec<Place>], axis: usize) -> Option<f64> {
    let period = patch.periods[axis]?;
    let mut values: Vec<_> = loops
        .iter()
        .flatten()
        .map(|place| place[axis].rem_euclid(period))
        .collect();
    values.sort_by(f64::total_cmp);
    values.push(values.first()? + period);
    let mut gaps: Vec<_> = values
        .windows(2)
        .filter(|gap| gap[1] - gap[0] > GAP * period)
        .collect();
    gaps.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
    // A fillet between two circles lies in one of the two gaps. Cut there, its area is negative.
    let area = |cut: f64| -> f64 {
        let strips = loops.iter().flat_map(|ring| sides(ring)).map(|(from, to)| {
            let level = (from[axis] - cut).rem_euclid(period) + (to[axis] - cut).rem_euclid(period);
            level * shortest(to[1 - axis] - from[1 - axis], patch.periods[1 - axis])
        });
        strips.sum::<f64>() * if axis == 0 { 1.0 } else { -1.0 }
    };
    let mut middles = gaps.iter().map(|gap| (gap[0] + gap[1]) / 2.0);
    middles
        .clone()
        .find(|&cut| area(cut) > 0.0)
        .or(middles.next())
}
