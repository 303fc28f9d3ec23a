//! B-spline curves and surfaces, rational or not.

use nalgebra::Vector4;

use super::entity::{Entity, Field};
use crate::{Result, Vector};

const HIGHEST_DEGREE: usize = 30;

/// The knots along one parameter.
pub struct Knots {
    degree: usize,
    values: Vec<f64>,
}

impl Knots {
    fn new(entity: Entity, [degree, repeats, knots]: [Field; 3], points: usize) -> Result<Self> {
        let degree = degree.number()? as usize;
        let pairs = knots
            .each(Field::number)?
            .into_iter()
            .zip(repeats.each(Field::number)?);
        let repeated = pairs.flat_map(|(knot, times)| {
            std::iter::repeat_n(knot, (times as usize).min(HIGHEST_DEGREE + 1))
        });
        let values: Vec<_> = repeated.collect();
        let fits = (1..=HIGHEST_DEGREE).contains(&degree)
            && points > degree
            && values.len() == points + degree + 1;
        match fits && values.is_sorted() && values[degree] < values[points] {
            true => Ok(Self { degree, values }),
            false => Err(entity.problem("has knots that do not fit its points")),
        }
    }

    /// Parameters from the first to the last, a few in each span.
    pub fn samples(&self) -> Vec<f64> {
        let knots = &self.values[self.degree..self.values.len() - self.degree];
        let steps = 2 * self.degree - 1;
        let spans = knots.windows(2).filter(|span| span[0] < span[1]);
        let within = spans.flat_map(|span| {
            (0..steps).map(move |at| span[0] + (span[1] - span[0]) * at as f64 / steps as f64)
        });
        within.chain(knots.last().copied()).collect()
    }

    /// De Boor's algorithm, on points that carry their weight as a fourth coordinate.
    fn blend(&self, t: f64, point: impl Fn(usize) -> Vector4<f64>) -> Vector4<f64> {
        let (degree, knots) = (self.degree, &self.values);
        let last = knots.len() - degree - 1;
        let ends_before = knots.partition_point(|&knot| knot <= t && knot < knots[last]);
        let first = ends_before.clamp(degree + 1, last) - 1 - degree;
        let mut points: Vec<_> = (first..=first + degree).map(point).collect();
        for round in 1..=degree {
            for at in (round..=degree).rev() {
                let (low, high) = (knots[first + at], knots[first + at + degree + 1 - round]);
                points[at] = points[at - 1].lerp(&points[at], (t - low) / (high - low));
            }
        }
        points[degree]
    }
}

/// The parameters of a spline, of its knots and of its weights, however the entity is written.
fn parts<'a>(
    entity: Entity<'a>,
    kind: &str,
    own: usize,
) -> Result<(Vec<Field<'a>>, Option<Field<'a>>)> {
    let part = |name: String| entity.part(&name);
    let knots = part(format!("B_SPLINE_{kind}_WITH_KNOTS")).ok_or_else(|| entity.unreadable())?;
    let from = |field: Field<'a>, start: usize| (start..).map_while(move |at| field.at(at).ok());
    let fields: Vec<_> = match part(format!("B_SPLINE_{kind}")) {
        Some(spline) => from(spline, 0).chain(from(knots, 0)).collect(),
        None => from(knots, 1).collect(),
    };
    let weights = part(format!("RATIONAL_B_SPLINE_{kind}"))
        .map(|rational| rational.at(0))
        .transpose()?;
    match fields.len() >= own {
        true => Ok((fields, weights)),
        false => Err(entity.problem("lacks a parameter")),
    }
}

fn weighted(points: Field, weights: Option<Field>) -> Result<Vec<Vector4<f64>>> {
    let weights = weights
        .map(|weights| weights.each(Field::number))
        .transpose()?
        .unwrap_or_default();
    let points = points.each(|point| point.entity()?.vector())?;
    let weights = weights.into_iter().chain(std::iter::repeat(1.0));
    Ok(points
        .iter()
        .zip(weights)
        .map(|(point, weight)| point.push(1.0) * weight)
        .collect())
}

/// Parameters to sample it at, and its point at any parameter.
pub fn curve(entity: Entity) -> Result<(Vec<f64>, impl Fn(f64) -> Vector + use<>)> {
    let (fields, weights) = parts(entity, "CURVE", 7)?;
    let points = weighted(fields[1], weights)?;
    let knots = Knots::new(entity, [fields[0], fields[5], fields[6]], points.len())?;
    Ok((knots.samples(), move |t| {
        let point = knots.blend(t, |at| points[at]);
        point.xyz() / point.w
    }))
}

/// The knots of each of a surface's two parameters.
type KnotGrid = [Vec<f64>; 2];

/// As [`curve`], with two parameters.
pub fn surface(entity: Entity) -> Result<(KnotGrid, impl Fn([f64; 2]) -> Vector + use<>)> {
    let (fields, weights) = parts(entity, "SURFACE", 11)?;
    let mut index = 0..;
    let rows = fields[2].each(|row| {
        weighted(
            row,
            weights
                .zip(index.next())
                .map(|(all, at)| all.at(at))
                .transpose()?,
        )
    })?;
    let shortest = rows.iter().map(Vec::len).min().unwrap_or(0);
    let down = Knots::new(entity, [fields[0], fields[7], fields[9]], rows.len())?;
    let along = Knots::new(entity, [fields[1], fields[8], fields[10]], shortest)?;
    Ok((
        [down.samples(), along.samples()],
        move |[u, v]: [f64; 2]| {
            let point = down.blend(u, |row| along.blend(v, |at| rows[row][at]));
            point.xyz() / point.w
        },
    ))
}
