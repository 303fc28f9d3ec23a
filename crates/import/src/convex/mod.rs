//! Approximate convex decomposition of a concave part.
//!
//! The piece whose hull deviates most is repeatedly cut in two by a plane. A cut needs no cap: each
//! side's hull is that of its clipped triangles and of the cell's corners that lie in the solid.

mod clipped;
mod disk_cache;
mod hull;
mod inside;

use trunnion_dynamics::shape::{Geometry, GeometryError};

use clipped::{ClippedSolid, Facet};
use disk_cache::Decomposition;
pub use hull::{Plane, extreme_points};
pub use inside::InsideTest;

use crate::mesh::{Solid, Surface, bounds};
use crate::progress::Progress;
use crate::size_limits::MAX_PIECES;
use crate::types::Vector;

/// The default tolerance, as a share of the diagonal of the part's bounding box.
pub const DEFAULT_TOLERANCE: f64 = 2e-3;
/// The round-off of single precision and of short text, as a share of the coordinates.
const ROUND_OFF: f64 = 1e-6;
/// A prismatic solid is cut until it is exact, if this many pieces suffice.
const MAX_EXACT_PIECES: usize = 150;
/// If they do not, it is cut to this share of the tolerance, as such plates are often gears or cams.
const PRISMATIC_TOLERANCE: f64 = 0.1;
/// Once the pieces have used up their budget, they may stand out by this many times the tolerance.
const OVER_BUDGET: f64 = 10.0;
/// A solid with more triangles is decimated to about this many first.
const MAX_FINE_TRIANGLES: usize = 40_000;

/// A part as convex solids.
#[derive(Debug)]
pub struct Pieces {
    /// The corners of each piece.
    pub corners: Vec<Vec<Vector>>,
    /// All the pieces as one collision geometry.
    pub geometry: Geometry,
    /// The largest distance that was found between a point of a piece and the part.
    pub deviation: f64,
    /// The deviation that was allowed. The actual one is larger only if the limit of pieces was reached.
    pub tolerance: f64,
}

impl Pieces {
    /// Beyond `budget` pieces, cuts are made only where the deviation is far over the tolerance.
    pub(crate) fn new(
        solids: Vec<Solid>,
        tolerance: Option<f64>,
        budget: usize,
        progress: &Progress,
    ) -> Result<Self, GeometryError> {
        let [low, high] = bounds(solids.iter().flat_map(|solid| solid.surface.bounds()));
        let epsilon = ROUND_OFF * (high - low).norm().max(low.amax().max(high.amax()) / 4.0);
        let tolerance = tolerance.unwrap_or(DEFAULT_TOLERANCE * (high - low).norm());
        let (corners, deviation) =
            disk_cache::get_or_compute(solids, (tolerance, budget), |solids| {
                decompose(solids, epsilon, tolerance, budget, progress)
            });
        Ok(Self {
            geometry: Geometry::pieces(&corners)?,
            corners,
            deviation,
            tolerance,
        })
    }
}

/// About how far the pieces of a solid stand out at the default tolerance.
pub fn expected_deviation(solid: &Solid) -> f64 {
    let size = solid.surface.size();
    let share = if is_prismatic(&solid.surface, ROUND_OFF * size) {
        PRISMATIC_TOLERANCE
    } else {
        1.0
    };
    share * DEFAULT_TOLERANCE * size
}

/// Always cuts the worst piece among all the solids, so that the limit on pieces is spent where it helps most.
fn decompose(
    solids: Vec<Solid>,
    epsilon: f64,
    tolerance: f64,
    budget: usize,
    progress: &Progress,
) -> Decomposition {
    let mut cutters: Vec<_> = solids
        .into_iter()
        .filter_map(|solid| Cutter::new(solid, epsilon, tolerance))
        .collect();

    let mut first = None;
    let count = |cutters: &[Cutter]| cutters.iter().map(|it| it.open.len()).sum::<usize>();
    while count(&cutters) < MAX_PIECES {
        let enough = if count(&cutters) < budget {
            1.0
        } else {
            OVER_BUDGET
        };
        let open = cutters.iter_mut().map(|cutter| (cutter.excess(), cutter));
        let worst = open.max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((excess, cutter)) = worst.filter(|worst| worst.0 >= enough) else {
            break;
        };
        // The number of pieces is roughly inversely proportional to the deviation.
        progress.advance_to((1.0 / excess - 1.0 / *first.get_or_insert(excess)).max(0.0));
        cutter.cut();
    }

    let (mut corners, mut deviation) = (Vec::new(), 0.0_f64);
    for cutter in cutters {
        let (pieces, worst) = cutter.finish(budget.min(MAX_EXACT_PIECES));
        corners.extend(
            pieces
                .into_iter()
                .filter(|piece| Geometry::hull(piece).is_ok()),
        );
        deviation = deviation.max(worst);
    }
    (corners, deviation)
}

/// The decomposition of one solid, in progress.
struct Cutter {
    inside: InsideTest,
    open: Vec<ClippedSolid>,
    /// The pieces that no candidate plane divides.
    indivisible: Vec<ClippedSolid>,
    /// The deviation that a piece may have.
    allowed: f64,
    /// How far decimation has moved the surface.
    decimation_error: f64,
    prismatic: bool,
    /// The cuts so far. One that only trims a piece adds no piece, so cuts have a limit of their own.
    cuts: usize,
}

impl Cutter {
    fn new(solid: Solid, epsilon: f64, tolerance: f64) -> Option<Self> {
        let (surface, decimation_error) = decimate(solid.surface);
        let sheet_thickness = (!solid.closed).then_some((tolerance / 2.0).max(4.0 * epsilon));
        let inside = InsideTest::new(&surface, epsilon, sheet_thickness)?;
        let facets = surface
            .faces()
            .filter_map(|face| Facet::new(face, epsilon))
            .collect();
        Some(Self {
            open: vec![ClippedSolid::new(facets, Vec::new(), &inside)?],
            indivisible: Vec::new(),
            allowed: (tolerance - decimation_error)
                .max(tolerance / 2.0)
                .max(decimation_error),
            decimation_error,
            prismatic: solid.closed && is_prismatic(&surface, epsilon),
            inside,
            cuts: 0,
        })
    }

    fn worst(&self) -> Option<usize> {
        let worst = (0..self.open.len())
            .max_by(|&a, &b| self.open[a].deviation.total_cmp(&self.open[b].deviation));
        worst.filter(|&at| self.open[at].deviation > 0.0 && self.cuts < 2 * MAX_PIECES)
    }

    /// The largest deviation that a cut can still reduce, as a multiple of the allowed one.
    fn excess(&self) -> f64 {
        self.worst()
            .map_or(0.0, |at| self.open[at].deviation / self.allowed)
    }

    /// Cuts the worst piece, unless all are exact.
    fn cut(&mut self) -> Option<()> {
        let piece = self.open.swap_remove(self.worst()?);
        self.cuts += 1;
        match piece.split(&self.inside) {
            Some(halves) => self.open.extend(halves.into_iter().flatten()),
            None => self.indivisible.push(piece),
        }
        Some(())
    }

    fn pieces(&self) -> Decomposition {
        let all = || self.open.iter().chain(&self.indivisible);
        let deviation = all().map(|piece| piece.deviation).fold(0.0, f64::max);
        (
            all().map(|piece| piece.hull.vertices.clone()).collect(),
            deviation + self.decimation_error,
        )
    }

    fn finish(mut self, most: usize) -> Decomposition {
        let mut close_enough = None;
        while self.prismatic && self.open.len() <= most {
            if self.excess() < PRISMATIC_TOLERANCE {
                close_enough.get_or_insert_with(|| self.pieces());
            }
            if self.cut().is_none() {
                return self.pieces();
            }
        }
        close_enough.unwrap_or_else(|| self.pieces())
    }
}

/// Whether every face lies along or across one axis, as on a plate, a profile or a stack of them.
fn is_prismatic(surface: &Surface, epsilon: f64) -> bool {
    let areas: Vec<_> = surface
        .faces()
        .map(|[a, b, c]| (b - a).cross(&(c - a)))
        .collect();
    let min_area = 100.0 * epsilon * surface.size();
    let normals: Vec<_> = areas
        .iter()
        .filter_map(|area| area.try_normalize(min_area))
        .collect();
    // Of two faces that are not parallel, either one is an end face or both are side faces.
    let Some(first) = normals.first() else {
        return false;
    };
    let Some(second) = normals.iter().find(|normal| normal.dot(first).abs() < 0.9) else {
        return false;
    };
    [*first, *second, first.cross(second).normalize()]
        .iter()
        .any(|axis| {
            normals
                .iter()
                .all(|normal| normal.dot(axis).abs().min(normal.cross(axis).norm()) < 1e-2)
        })
}

/// Decimates a fine surface by vertex clustering. Also returns how far that moved it.
fn decimate(surface: Surface) -> (Surface, f64) {
    if surface.triangles.len() <= MAX_FINE_TRIANGLES {
        return (surface, 0.0);
    }
    let area: f64 = surface
        .faces()
        .map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0)
        .sum();
    let cell = (3.0 * area / MAX_FINE_TRIANGLES as f64)
        .sqrt()
        .max(ROUND_OFF * surface.size());
    let cells = surface
        .vertices
        .iter()
        .map(|vertex| (vertex / cell).map(f64::floor));
    let coarse = surface.welded_by(&Vec::from_iter(cells));
    let Some(inside) = InsideTest::new(&coarse, 0.0, None) else {
        return (surface, 0.0);
    };
    let samples = surface
        .vertices
        .iter()
        .step_by(surface.vertices.len().div_ceil(MAX_FINE_TRIANGLES));
    let moved = samples
        .map(|vertex| inside.distance(vertex))
        .fold(0.0, f64::max);
    (coarse, moved)
}
