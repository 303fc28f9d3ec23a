//! A circle as a closed curve in the (radius, z) plane of some axis, and the search for minima along it.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::{Vector2, Vector3};

use crate::shape::Rect;

/// The cosine and sine of eight even angles.
pub(super) const TURNS: [Vector2<f64>; 8] = {
    const D: f64 = FRAC_1_SQRT_2;
    [
        Vector2::new(1.0, 0.0),
        Vector2::new(D, D),
        Vector2::new(0.0, 1.0),
        Vector2::new(-D, D),
        Vector2::new(-1.0, 0.0),
        Vector2::new(-D, -D),
        Vector2::new(0.0, -1.0),
        Vector2::new(D, -D),
    ]
};
/// The arcs into which a circle is first cut: from each of the turns to halfway, and on to the next.
const ARCS: usize = 16;
/// The cosine and sine of an arc's angle.
const ARC: [f64; 2] = [0.923_879_532_511_286_7, 0.382_683_432_365_089_8];
/// Times that an eighth of a circle is halved to part minima that lie close together, and to resolve a small feature.
const MAX_SPLITS_FOR_ROOTS: u32 = 6;
const MAX_SPLITS: u32 = 20;
/// Newton's method takes about four steps, and bisection this many.
const MAX_STEPS: usize = 50;
/// A Newton step under this angle, in radians, leaves an error of its square.
const CONVERGED: f64 = 1e-7;
/// A sinusoid that is this many times the rest of a function leaves it only one minimum.
const SINUSOIDAL: f64 = 4.0;

/// A circle, with Z for the axis about which it is traced.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub center: Vector3<f64>,
    /// From the centre to the points at angles of 0 and 90°.
    pub spokes: [Vector3<f64>; 2],
    pub radius: f64,
}

/// A point of the curve, with its first and second derivatives by the angle.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The cosine and sine of the angle.
    pub turn: Vector2<f64>,
    pub at: Vector2<f64>,
    pub first: Vector2<f64>,
    pub second: Vector2<f64>,
}

impl Circle {
    /// Holds the whole curve.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let (offset, rise) = (self.center.xy().norm(), self.rise());
        let minor = (self.radius.powi(2) - rise * rise).max(0.0).sqrt();
        let inner = (offset - self.radius).max(minor - offset).max(0.0);
        Rect {
            low: Vector2::new(inner, self.center.z - rise),
            high: Vector2::new(offset + self.radius, self.center.z + rise),
        }
    }

    /// How far it reaches along Z from its centre.
    #[inline(always)]
    fn rise(&self) -> f64 {
        Vector2::new(self.spokes[0].z, self.spokes[1].z).norm()
    }

    #[inline(always)]
    pub fn sample(&self, turn: Vector2<f64>) -> Sample {
        let [u, v] = &self.spokes;
        let (spoke, tangent) = (u * turn.x + v * turn.y, v * turn.x - u * turn.y);
        let point = self.center + spoke;
        let radius = point.xy().norm();
        let inverse = radius.max(1e-14 * self.radius).recip();
        let first = point.xy().dot(&tangent.xy()) * inverse;
        let second = tangent.xy().norm_squared() - point.xy().dot(&spoke.xy()) - first * first;
        Sample {
            turn,
            at: Vector2::new(radius, point.z),
            first: Vector2::new(first, tangent.z),
            second: Vector2::new(second * inverse, -spoke.z),
        }
    }
}

/// A function of the angle whose minima are wanted.
pub(super) struct Objective<F> {
    /// Its first and second derivatives.
    pub slope: F,
    /// Minima outside this rectangle may be left out.
    pub region: Rect,
    /// The longest arc, as a length, over which the function is as smooth as a sinusoid.
    pub scale: f64,
    /// Slopes under this are round-off. A function that is level has no minimum.
    pub level: f64,
}

pub(super) struct Trace {
    circle: Circle,
    rise: f64,
    /// The start of each arc.
    samples: [Sample; ARCS],
}

impl Trace {
    #[inline]
    pub fn new(circle: Circle) -> Self {
        let start = |arc: usize| {
            let turn = TURNS[arc / 2];
            let halfway = turn * ARC[0] + Vector2::new(-turn.y, turn.x) * ARC[1];
            circle.sample(if arc.is_multiple_of(2) { turn } else { halfway })
        };
        Self {
            circle,
            rise: circle.rise(),
            samples: std::array::from_fn(start),
        }
    }

    /// The samples at the eight [`TURNS`].
    pub fn at_turns(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().step_by(2)
    }

    /// Holds an arc of at most 45°.
    #[inline(always)]
    fn bounds(&self, start: &Sample, end: &Sample) -> Rect {
        let (radius, chord) = (self.circle.radius, (end.turn - start.turn).norm_squared());
        let sagitta = 0.13 * chord;
        let Rect { low, high } = Rect::from_points([start.at, end.at]);
        // The chord passes nearer to the axis than its ends.
        let inner = (low.x * low.x - chord * radius * radius / 4.0)
            .max(0.0)
            .sqrt();
        let margin = Vector2::new(radius, self.rise) * sagitta;
        Rect {
            low: Vector2::new(inner, low.y) - margin,
            high: high + margin,
        }
    }

    #[inline]
    pub fn visit_minima<F: Fn(&Sample) -> [f64; 2]>(
        &self,
        objective: &Objective<F>,
        mut visit: impl FnMut(&Sample),
    ) {
        let slopes = self.samples.each_ref().map(&objective.slope);
        for arc in 0..ARCS {
            let next = (arc + 1) % ARCS;
            let (ends, slopes) = (
                [&self.samples[arc], &self.samples[next]],
                [slopes[arc], slopes[next]],
            );
            self.search_arc(ends, slopes, (ARC[1], 1), objective, &mut visit);
        }
    }

    /// Searches an arc whose angle has this sine, and which has come of so many splits.
    #[inline(always)]
    fn search_arc<F: Fn(&Sample) -> [f64; 2]>(
        &self,
        ends @ [start, end]: [&Sample; 2],
        at_ends @ [[g0, rate0], [g3, rate3]]: [[f64; 2]; 2],
        (angle, splits): (f64, u32),
        objective: &Objective<F>,
        visit: &mut impl FnMut(&Sample),
    ) {
        // The slope has no more roots than its cubic's Bernstein coefficients change sign.
        let slopes = [
            g0,
            g0 + rate0 * (angle / 3.0),
            g3 - rate3 * (angle / 3.0),
            g3,
        ];
        let [a, b, c, d] = slopes.map(|slope| slope < 0.0);
        let changes = u8::from(a != b) + u8::from(b != c) + u8::from(c != d);
        let is_crowded = changes > 1 && splits < MAX_SPLITS_FOR_ROOTS;
        let is_long = angle * self.circle.radius > objective.scale && splits < MAX_SPLITS;
        if !(is_long | is_crowded | (a & !d))
            || slopes.iter().all(|slope| slope.abs() < objective.level)
            || !self.bounds(start, end).meets(&objective.region)
        {
            return;
        }
        if is_long || is_crowded {
            self.split(ends, at_ends, splits + 1, objective, visit);
        } else {
            // The root of the cubic, by a step of Newton's method from that of its chord.
            let (t, [_, g1, g2, _]) = (g0 / (g0 - g3), slopes);
            let [p, q, r] = [g0 + (g1 - g0) * t, g1 + (g2 - g1) * t, g2 + (g3 - g2) * t];
            let [u, v] = [p + (q - p) * t, q + (r - q) * t];
            let better = t - (u + (v - u) * t) / (3.0 * (v - u));
            let share = if (0.0..=1.0).contains(&better) {
                better
            } else {
                t
            };
            visit(
                &self
                    .circle
                    .refine([start.turn, end.turn], share, &objective.slope),
            );
        }
    }

    #[inline(never)]
    fn split<F: Fn(&Sample) -> [f64; 2]>(
        &self,
        [start, end]: [&Sample; 2],
        [at_start, at_end]: [[f64; 2]; 2],
        splits: u32,
        objective: &Objective<F>,
        visit: &mut impl FnMut(&Sample),
    ) {
        let middle = self.circle.sample((start.turn + end.turn).normalize());
        let (half, at_middle) = (
            (start.turn.perp(&middle.turn), splits),
            (objective.slope)(&middle),
        );
        self.search_arc(
            [start, &middle],
            [at_start, at_middle],
            half,
            objective,
            visit,
        );
        self.search_arc([&middle, end], [at_middle, at_end], half, objective, visit);
    }
}

impl Circle {
    /// Newton's method from a share of the way through a bracket, with bisection where it would leave that.
    #[inline]
    pub fn refine(
        &self,
        mut bracket: [Vector2<f64>; 2],
        share: f64,
        slope: impl Fn(&Sample) -> [f64; 2],
    ) -> Sample {
        let mut turn = bracket[0].lerp(&bracket[1], share).normalize();
        for _ in 0..MAX_STEPS {
            let sample = self.sample(turn);
            let [first, second] = slope(&sample);
            bracket[usize::from(first >= 0.0)] = turn;
            let step = -first / second;
            let next = turn + Vector2::new(-turn.y, turn.x) * step;
            if step.abs() < CONVERGED {
                return Sample {
                    turn: next * (1.0 - step * step / 2.0),
                    at: sample.at + sample.first * step,
                    ..sample
                };
            }
            let is_inside = bracket[0].perp(&next) > 0.0 && next.perp(&bracket[1]) > 0.0;
            turn = if is_inside {
                next
            } else {
                bracket[0] + bracket[1]
            }
            .normalize();
        }
        self.sample(turn)
    }

    /// How a wall with this normal sees the circle.
    #[inline(always)]
    pub fn over(&self, normal: &Vector2<f64>) -> Slant {
        let offset = self.center.xy().norm();
        let radial = if offset > 0.0 {
            self.center.xy() * (normal.x / offset)
        } else {
            Vector2::x() * normal.x
        };
        let uphill = Vector2::from(self.spokes.map(|spoke| spoke.dot(&radial.push(normal.y))));
        let bend = normal.x.abs() * self.radius * self.radius
            / (offset - self.radius).max(f64::MIN_POSITIVE);
        Slant {
            center: Vector2::new(offset, self.center.z),
            uphill,
            swing: uphill.norm(),
            bend,
        }
    }
}

/// A circle's height over a wall: a sinusoid over the tangent plane below its centre, and a rest.
pub(super) struct Slant {
    /// The (radius, z) of the circle's centre.
    pub center: Vector2<f64>,
    /// The sinusoid's cosine and sine terms, and its amplitude.
    uphill: Vector2<f64>,
    pub swing: f64,
    /// A bound on the rest's slope by the angle, and on twice the rest itself.
    pub bend: f64,
}

impl Slant {
    /// Angles between which the height has its only minimum, if the sinusoid rules it.
    pub fn bracket(&self) -> Option<[Vector2<f64>; 2]> {
        (self.swing > SINUSOIDAL * self.bend).then(|| {
            let down = -self.uphill / self.swing;
            let across = Vector2::new(-down.y, down.x);
            [down - across, down + across].map(|turn| turn * FRAC_1_SQRT_2)
        })
    }
}
