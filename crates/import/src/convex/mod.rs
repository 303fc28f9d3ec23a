//! Cuts a concave part into convex pieces.
//!
//! The piece whose hull stands out most is cut in two by a plane, again and again. A cut needs no
//! lid: each side's hull is that of its triangles and of the cell's corners that lie in the solid.

mod hull;
mod lump;
mod material;
mod store;

use trunnion_dynamics::shape::{Geometry, GeometryError};

pub(crate) use hull::thinned;
use lump::{Facet, Lump};
use material::Material;
use store::Cut;

use crate::mesh::{Solid, Surface, bounds};
use crate::progress::Progress;
use crate::{Vector, limits};

/// The default tolerance, as a share of the diagonal of the part's box.
const TOLERANCE: f64 = 2e-3;
/// The round-off of single precision and of short text, as a share of the coordinates.
const FUZZ: f64 = 1e-6;
/// A prismatic solid is cut until it is exact, if this many pieces suffice.
const EXACT_PIECES: usize = 150;
/// If they do not, it is cut to this share of the tolerance: such plates are often parts that mesh.
const CLOSER: f64 = 0.1;
/// A finer solid is made this coarse first.
const TRIANGLES: usize = 40_000;

/// A part as convex solids.
#[derive(Debug)]
pub struct Pieces {
    /// The corners of each.
    pub corners: Vec<Vec<Vector>>,
    /// All of them, to collide.
    pub geometry: Geometry,
    /// The largest distance that was found between a point of a piece and the part.
    pub deviation: f64,
    /// What was aimed at. The deviation is larger only if the limit of pieces was reached.
    pub tolerance: f64,
}

impl Pieces {
    pub(crate) fn new(
        solids: Vec<Solid>,
        tolerance: Option<f64>,
        progress: &Progress,
    ) -> Result<Self, GeometryError> {
        let [low, high] = bounds(solids.iter().flat_map(|solid| solid.surface.bounds()));
        let fuzz = FUZZ * (high - low).norm().max(low.amax().max(high.amax()) / 4.0);
        let tolerance = tolerance.unwrap_or(TOLERANCE * (high - low).norm());
        let (corners, deviation) = store::remembered(solids, tolerance, |solids| {
            cut_up(solids, fuzz, tolerance, progress)
        });
        Ok(Self {
            geometry: Geometry::pieces(&corners)?,
            corners,
            deviation,
            tolerance,
        })
    }
}

/// Always cuts the worst lump of all the solids, so that the limit of pieces is spent well.
fn cut_up(solids: Vec<Solid>, fuzz: f64, tolerance: f64, progress: &Progress) -> Cut {
    let mut cutters: Vec<_> = solids
        .into_iter()
        .filter_map(|solid| Cutter::new(solid, fuzz, tolerance))
        .collect();

    let mut first = None;
    while cutters
        .iter()
        .map(|cutter| cutter.lumps.len())
        .sum::<usize>()
        < limits::PIECES
    {
        let open = cutters.iter_mut().map(|cutter| (cutter.excess(), cutter));
        let Some((excess @ 1.0.., cutter)) = open.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        // The count of pieces grows about as the deviation shrinks.
        progress.reach((1.0 / excess - 1.0 / *first.get_or_insert(excess)).max(0.0));
        cutter.cut();
    }

    let (mut corners, mut deviation) = (Vec::new(), 0.0_f64);
    for cutter in cutters {
        let (pieces, worst) = cutter.finish();
        corners.extend(
            pieces
                .into_iter()
                .filter(|piece| Geometry::hull(piece).is_ok()),
        );
        deviation = deviation.max(worst);
    }
    (corners, deviation)
}

/// One solid on its way to pieces.
struct Cutter {
    material: Material,
    lumps: Vec<Lump>,
    /// Those that no plane parts.
    whole: Vec<Lump>,
    /// What the lumps may stand out by.
    allowed: f64,
    /// How far coarsening has moved the surface.
    coarseness: f64,
    prismatic: bool,
    /// Cuts that only trim a lump add none, so they are counted too.
    cuts: usize,
}

impl Cutter {
    fn new(solid: Solid, fuzz: f64, tolerance: f64) -> Option<Self> {
        let (surface, coarseness) = coarsened(solid.surface);
        let sheet = (!solid.closed).then_some((tolerance / 2.0).max(4.0 * fuzz));
        let material = Material::new(&surface, fuzz, sheet)?;
        let facets = surface
            .faces()
            .filter_map(|face| Facet::new(face, fuzz))
            .collect();
        Some(Self {
            lumps: vec![Lump::new(facets, Vec::new(), &material)?],
            whole: Vec::new(),
            allowed: (tolerance - coarseness)
                .max(tolerance / 2.0)
                .max(coarseness),
            coarseness,
            prismatic: solid.closed && is_prismatic(&surface, fuzz),
            material,
            cuts: 0,
        })
    }

    fn worst(&self) -> Option<usize> {
        let worst = (0..self.lumps.len())
            .max_by(|&a, &b| self.lumps[a].deviation.total_cmp(&self.lumps[b].deviation));
        worst.filter(|&at| self.lumps[at].deviation > 0.0 && self.cuts < 2 * limits::PIECES)
    }

    /// The largest deviation that can still be mended, over what is allowed.
    fn excess(&self) -> f64 {
        self.worst()
            .map_or(0.0, |at| self.lumps[at].deviation / self.allowed)
    }

    /// Cuts the worst lump, unless all are exact.
    fn cut(&mut self) -> Option<()> {
        let lump = self.lumps.swap_remove(self.worst()?);
        self.cuts += 1;
        match lump.split(&self.material) {
            Some(halves) => self.lumps.extend(halves.into_iter().flatten()),
            None => self.whole.push(lump),
        }
        Some(())
    }

    fn pieces(&self) -> Cut {
        let lumps = || self.lumps.iter().chain(&self.whole);
        let deviation = lumps().map(|lump| lump.deviation).fold(0.0, f64::max);
        (
            lumps().map(|lump| lump.hull.vertices.clone()).collect(),
            deviation + self.coarseness,
        )
    }

    fn finish(mut self) -> Cut {
        let mut close_enough = None;
        while self.prismatic && self.lumps.len() <= EXACT_PIECES {
            if self.excess() < CLOSER {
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
fn is_prismatic(surface: &Surface, fuzz: f64) -> bool {
    let areas: Vec<_> = surface
        .faces()
        .map(|[a, b, c]| (b - a).cross(&(c - a)))
        .collect();
    let least = 100.0 * fuzz * surface.size();
    let normals: Vec<_> = areas
        .iter()
        .filter_map(|area| area.try_normalize(least))
        .collect();
    // Of two faces that are not parallel, one is an end, or else both are sides.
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

/// The surface with one vertex in each cell of a grid, if it is too fine, and how far that moves it.
fn coarsened(surface: Surface) -> (Surface, f64) {
    if surface.triangles.len() <= TRIANGLES {
        return (surface, 0.0);
    }
    let area: f64 = surface
        .faces()
        .map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0)
        .sum();
    let cell = (3.0 * area / TRIANGLES as f64)
        .sqrt()
        .max(FUZZ * surface.size());
    let coarse = surface.merged(surface.triangles.iter().copied(), |_, at| {
        at.map(|x| (x / cell).floor() as i64)
    });
    let Some(material) = Material::new(&coarse, 0.0, None) else {
        return (surface, 0.0);
    };
    let samples = surface
        .vertices
        .iter()
        .step_by(surface.vertices.len().div_ceil(TRIANGLES));
    let moved = samples
        .map(|vertex| material.distance(vertex))
        .fold(0.0, f64::max);
    (coarse, moved)
}
