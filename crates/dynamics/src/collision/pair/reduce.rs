//! Manifold reduction: keeps the few points that span the area on which two shapes bear.

use nalgebra::Vector2;
use trunnion_ccp::tangents;

use super::manifold::{ManifoldPoint, Scale};
use crate::shape::{highest, nearest_on_segment};

/// The cosine of 5°. Points with normals nearer than that bear on one area.
const SAME_AREA: f64 = 0.996;
/// An area's outline may lose corners that stand out by less than this share of its length,
const OUTLINE_TOLERANCE: f64 = 2e-3;
/// and as many more as it takes to come down to this number.
const MAX_CORNERS: usize = 16;

/// A point, projected along its area's normal.
#[derive(Clone, Copy, Debug)]
struct Projected {
    at: Vector2<f64>,
    gap: f64,
    /// Its place in the list of all points.
    index: usize,
}

#[derive(Debug, Default)]
pub(in crate::collision) struct Reducer {
    /// The places of the points that are in no area yet, and of those that are kept.
    left: Vec<usize>,
    kept: Vec<usize>,
    projected: Vec<Projected>,
    outline: Vec<Projected>,
    spare: Vec<ManifoldPoint>,
}

impl Reducer {
    pub fn reduce(&mut self, points: &mut Vec<ManifoldPoint>, scale: &Scale) {
        if points.len() < 2 {
            return;
        }
        self.kept.clear();
        self.left.extend(0..points.len());
        while let Some(&deepest) = highest(&self.left, |&&index| -points[index].gap) {
            let normal = points[deepest].normal;
            let [u, v] = tangents(&normal);
            self.projected.clear();
            self.left.retain(|&index| {
                let ManifoldPoint { point, gap, .. } = points[index];
                let is_elsewhere = points[index].normal.dot(&normal) < SAME_AREA;
                if !is_elsewhere {
                    let at = Vector2::new(u.dot(&point), v.dot(&point));
                    self.projected.push(Projected { at, gap, index });
                }
                is_elsewhere
            });
            self.projected
                .sort_unstable_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.at.y.total_cmp(&b.at.y)));
            self.keep_area(deepest, points, scale);
        }
        self.spare.clear();
        self.spare
            .extend(self.kept.iter().map(|&index| points[index]));
        std::mem::swap(points, &mut self.spare);
        drop_duplicates(points, scale);
    }

    /// Keeps the outline of the points that bear now, of those that are next, and of all.
    fn keep_area(&mut self, deepest: usize, points: &[ManifoldPoint], scale: &Scale) {
        let (first, least, mut outlined) = (self.kept.len(), points[deepest].gap, 0);
        for limit in [
            least + scale.graze,
            least.max(0.0) + scale.envelope / 8.0,
            f64::MAX,
        ] {
            let within = self.projected.iter().filter(|corner| corner.gap <= limit);
            let count = within.clone().count();
            if count > std::mem::replace(&mut outlined, count) {
                convex_outline(within.copied(), &mut self.outline);
                simplify(&mut self.outline, scale);
                for corner in &self.outline {
                    if !self.kept[first..].contains(&corner.index) {
                        self.kept.push(corner.index);
                    }
                }
            }
        }
        let is_higher = |&index: &usize| points[index].gap > least + 1e-2 * scale.graze;
        if self.kept[first..].iter().all(is_higher) {
            self.kept.push(deepest);
        }
    }
}

/// Of points at the same place, keeps the deepest.
pub(super) fn drop_duplicates(points: &mut Vec<ManifoldPoint>, scale: &Scale) {
    for index in (1..points.len()).rev() {
        let contact = points[index];
        let same = |other: &&mut ManifoldPoint| {
            (other.point - contact.point).norm_squared() <= (2.0 * scale.graze).powi(2)
                && other.normal.dot(&contact.normal) >= SAME_AREA
        };
        if let Some(other) = points[..index].iter_mut().find(same) {
            *other = if contact.gap < other.gap {
                contact
            } else {
                *other
            };
            points.remove(index);
        }
    }
}

/// Andrew's monotone chain, over points that are sorted.
fn convex_outline(
    projected: impl DoubleEndedIterator<Item = Projected> + Clone,
    outline: &mut Vec<Projected>,
) {
    fn extend_chain(outline: &mut Vec<Projected>, start: usize, corner: Projected) {
        while let [.., a, b] = outline[start..]
            && (b.at - a.at).perp(&(corner.at - b.at)) <= 0.0
        {
            outline.pop();
        }
        outline.push(corner);
    }
    outline.clear();
    projected
        .clone()
        .for_each(|corner| extend_chain(outline, 0, corner));
    let turning = outline.len().saturating_sub(1);
    projected
        .rev()
        .skip(1)
        .for_each(|corner| extend_chain(outline, turning, corner));
    if outline.len() > 1 {
        outline.pop();
    }
}

/// Repeatedly drops the corner that stands out least. A narrow area keeps its width.
fn simplify(outline: &mut Vec<Projected>, scale: &Scale) {
    let length = outline
        .iter()
        .map(|corner| (corner.at - outline[0].at).norm())
        .fold(0.0, f64::max);
    while outline.len() > 2 {
        let count = outline.len();
        let prominence = |at: usize| {
            let [before, corner, after] = [
                at.checked_sub(1).unwrap_or(count - 1),
                at,
                if at + 1 < count { at + 1 } else { 0 },
            ]
            .map(|i| outline[i].at);
            (
                at,
                (corner - nearest_on_segment(&corner, [before, after])).norm_squared(),
            )
        };
        let allowed = if count > 4 {
            OUTLINE_TOLERANCE * length
        } else {
            0.0
        }
        .max(0.1 * scale.graze);
        match highest((0..count).map(prominence), |least| -least.1) {
            Some((at, squared)) if squared <= allowed * allowed || count > MAX_CORNERS => {
                outline.remove(at)
            }
            _ => return,
        };
    }
}
