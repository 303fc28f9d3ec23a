//! Fills a face with triangles whose outer corners are those of its edges.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use nalgebra::Vector2;

use super::assembly::Units;
use super::chart::{Chart, pole_at};
use super::curve::{Curve, STEPS};
use super::entity::{Entity, Field};
use super::patch::{Patch, Place};
use crate::format::polygon;
use crate::mesh::{Surface, sides};
use crate::{Result, Vector};

/// An inner side of a triangle is halved if the surface turns by more than this along it.
const BEND: f64 = 1.8 * TAU / STEPS as f64;
const REFINEMENTS: usize = 10;
/// Refining stops at this many corners.
const CORNERS: usize = 20_000;

pub fn triangulate(face: Entity, units: Units) -> Result<Surface> {
    let agrees = face.at(3)?.is_true();
    let mut loops = face
        .at(1)?
        .each(|bound| boundary(bound.entity()?, agrees, units))?;
    loops.retain(|ring| ring.len() > 2);
    let areas = loops.iter().map(|ring| {
        sides(ring)
            .map(|(a, b)| (a - ring[0]).cross(&(b - ring[0])))
            .sum()
    });
    let largest = areas.max_by(|a: &Vector, b| a.norm().total_cmp(&b.norm()));
    let patch = Patch::new(
        face.follow(2)?,
        units.radian,
        largest.and_then(|area| area.try_normalize(0.0)),
    )?;
    let filled = if loops.is_empty() {
        whole(&patch)
    } else {
        fill(&patch, &loops)
    };
    let mut surface = filled.ok_or_else(|| face.problem("has a boundary that cannot be filled"))?;
    if !agrees {
        surface.turn_inside_out();
    }
    Ok(surface)
}

/// The points of a loop, with the face on their left as seen from the surface's normal.
/// A loop of nothing but seams bounds nothing, and has none.
fn boundary(bound: Entity, agrees: bool, units: Units) -> Result<Vec<Vector>> {
    let ring = bound.follow(1)?;
    let mut points = match ring.name() {
        "VERTEX_LOOP" => Vec::new(),
        "POLY_LOOP" => ring.at(1)?.each(|point| point.entity()?.vector())?,
        "EDGE_LOOP" => {
            let uses = ring.at(1)?.each(Field::entity)?;
            let mut edges = uses
                .iter()
                .map(|used| Ok(used.follow(3)?.id))
                .collect::<Result<Vec<_>>>()?;
            edges.sort_unstable();
            let all_seams = edges.chunk_by(|a, b| a == b).all(|same| same.len() == 2);
            let runs = uses
                .into_iter()
                .filter(|_| !all_seams)
                .map(|used| run(used, units));
            runs.collect::<Result<Vec<_>>>()?.concat()
        }
        _ => return Err(ring.unreadable()),
    };
    if bound.at(2)?.is_true() != agrees {
        points.reverse();
    }
    Ok(points)
}

/// The points of an oriented edge but its last. Both of its faces get the very same ones.
fn run(used: Entity, units: Units) -> Result<Vec<Vector>> {
    let edge = used.follow(3)?;
    let (mut ends, along) = (
        [edge.follow(1)?.vector()?, edge.follow(2)?.vector()?],
        edge.at(4)?.is_true(),
    );
    if !along {
        ends.reverse();
    }
    let mut points = Curve::new(edge.follow(3)?)?.between(ends[0], ends[1], units.metre);
    if along != used.at(4)?.is_true() {
        points.reverse();
    }
    points.pop();
    Ok(points)
}

/// All of a closed surface, such as a ball.
fn whole(patch: &Patch) -> Option<Surface> {
    let [us, vs] = &patch.samples;
    let vertices = us
        .iter()
        .flat_map(|&u| vs.iter().map(move |&v| (patch.at)([u, v])))
        .collect();
    let (rows, columns) = (us.len() as u32, vs.len() as u32);
    let cells = (1..rows).flat_map(|row| (1..columns).map(move |column| row * columns + column));
    let halves = |last: u32| {
        [
            [last - columns - 1, last - 1, last],
            [last - columns - 1, last, last - columns],
        ]
    };
    Some(Surface {
        vertices,
        triangles: cells.flat_map(halves).collect(),
    })
    .filter(|all| !all.triangles.is_empty())
}

/// A corner of the triangles.
struct Corner {
    point: Vector2<f64>,
    position: Vector,
    /// Of unit length, or zero at a pole.
    normal: Vector,
}

fn fill(patch: &Patch, loops: &[Vec<Vector>]) -> Option<Surface> {
    let places: Vec<Vec<_>> = loops
        .iter()
        .map(|ring| ring.iter().map(|&point| patch.locate(point)).collect())
        .collect();
    let chart = Chart::new(patch, &places)?;
    let corner = |place: Place, position: Vector| {
        let normal = patch
            .normal(place)
            .try_normalize(0.0)
            .filter(|_| pole_at(patch, &place).is_none());
        Corner {
            point: chart.point(place),
            position,
            normal: normal.unwrap_or_default(),
        }
    };
    let (mut corners, mut rings) = (Vec::new(), Vec::new());
    for (places, positions) in places.iter().zip(loops) {
        let first = corners.len();
        for (at, (&place, &position)) in places.iter().zip(positions).enumerate() {
            // Laid flat, a pole is a line from the edge that arrives to the one that leaves.
            let beside =
                [at + places.len() - 1, at + 1].map(|other| places[other % places.len()][0]);
            match pole_at(patch, &place).filter(|_| !chart.is_polar()) {
                Some(pole) => corners.extend(beside.map(|u| corner([u, pole], position))),
                None => corners.push(corner(place, position)),
            }
        }
        rings.push(
            (first..corners.len())
                .map(|at| (corners[at].point, at as u32))
                .collect(),
        );
    }
    let rim = corners.len();
    corners.extend(seeds(patch, &chart).map(|place| corner(place, (patch.at)(place))));

    let mut triangles = Vec::new();
    for _ in 0..REFINEMENTS {
        triangles = polygon::fill(
            &rings,
            (rim..corners.len()).map(|at| (corners[at].point, at as u32)),
        )?;
        let middles = bent_sides(&triangles, &corners);
        if middles.is_empty() || corners.len() > CORNERS {
            break;
        }
        let places = middles.iter().map(|middle| chart.place(middle));
        corners.extend(places.map(|place| corner(place, (patch.at)(place))));
    }

    let mut surface = Surface {
        vertices: corners.iter().map(|corner| corner.position).collect(),
        triangles,
    };
    let facing = surface.triangles.iter().map(|triangle| {
        let [a, b, c] = surface.corners(triangle);
        (b - a).cross(&(c - a)).dot(
            &triangle
                .iter()
                .map(|&at| corners[at as usize].normal)
                .sum::<Vector>(),
        )
    });
    if facing.sum::<f64>() < 0.0 {
        surface.turn_inside_out();
    }
    Some(surface).filter(|surface| !surface.triangles.is_empty())
}

/// Places within the face that its boundary does not hint at: a pole, or the bumps of a spline.
fn seeds(patch: &Patch, chart: &Chart) -> impl Iterator<Item = Place> {
    let [us, vs] = patch.samples.each_ref().map(|all| {
        let middles = all
            .windows(2)
            .filter(|_| patch.is_free_form)
            .map(|span| (span[0] + span[1]) / 2.0);
        middles
            .step_by(all.len().div_ceil(12).max(1))
            .collect::<Vec<_>>()
    });
    let grid: Vec<_> = us
        .iter()
        .flat_map(|&u| vs.iter().map(move |&v| [u, v]))
        .collect();
    let poles = patch.poles.iter().map(|&pole| [0.0, pole]);
    poles
        .filter(|&pole| chart.is_polar() && chart.point(pole) == Vector2::zeros())
        .chain(grid)
}

/// The middles, on the chart, of the inner sides that cut across too much of a bend.
fn bent_sides(triangles: &[[u32; 3]], corners: &[Corner]) -> Vec<Vector2<f64>> {
    let mut uses = BTreeMap::new();
    for (from, to) in triangles.iter().flat_map(|triangle| sides(triangle)) {
        *uses.entry([from.min(to), from.max(to)]).or_insert(0) += 1;
    }
    let inner = uses
        .into_iter()
        .filter(|(_, count)| *count == 2)
        .map(|(ends, _)| ends.map(|at| &corners[at as usize]));
    let bent = inner.filter(|[from, to]| {
        let chord = to.position - from.position;
        // Beside a pole, which has no normal, the chord's own slope tells.
        let slopes = [from, to].map(|end| end.normal.dot(&chord).abs() / chord.norm());
        from.normal.angle(&to.normal) > BEND || slopes.iter().any(|&slope| slope > BEND)
    });
    bent.map(|[from, to]| (from.point + to.point) / 2.0)
        .collect()
}
