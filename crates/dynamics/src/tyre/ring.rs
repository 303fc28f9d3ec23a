//! A tyre's radial give: a rigid ring on springs, which shifts and tilts as little as clears the ground.
//!
//! All its contacts share those springs. So it sinks as far on two slabs or ten triangles as on one
//! plane, its load passes smoothly from the floor to a threshold, and its forces have a potential.

use nalgebra::Vector3;

/// The most updates of a load. Contacts that are nearly alike need many, and then matter little.
const MAX_UPDATES: usize = 64;
/// The share of the greatest depth that may be left unexplained.
const TOLERANCE: f64 = 1e-9;

/// A point at which the ring meets the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RingPoint {
    /// From the ground into the tyre.
    pub normal: Vector3<f64>,
    /// Its lever for tilting the ring: of length one on a shoulder, and zero in the middle of the tread.
    pub lever: Vector3<f64>,
    /// The square root of the ground's own compliance.
    pub ground_give: f64,
    /// How deep the undeformed tyre is in the ground. [`load_ring`] takes off the deflection.
    pub depth: f64,
    pub load: f64,
}

/// How far a unit load at one point moves the other out of the ground. The two shoulders are
/// independent springs of half the `stiffness`, and so are points a quarter turn or more apart.
pub(crate) fn ring_compliance(a: &RingPoint, b: &RingPoint, stiffness: f64) -> f64 {
    let alike = a.normal.dot(&b.normal).max(0.0) * (1.0 + a.lever.dot(&b.lever));
    alike * (stiffness.recip() + a.ground_give * b.ground_give)
}

/// Finds the loads, by relaxing the point that is most amiss until none is.
pub(crate) fn load_ring<T: AsMut<RingPoint>>(points: &mut [T], stiffness: f64) {
    let mut deepest = 0.0_f64;
    for point in points.iter_mut().map(T::as_mut) {
        point.load = 0.0;
        deepest = deepest.max(point.depth);
    }
    for _ in 0..MAX_UPDATES {
        let (mut worst, mut chosen) = (TOLERANCE * deepest, None);
        for (index, point) in points.iter_mut().map(T::as_mut).enumerate() {
            let own = ring_compliance(point, point, stiffness);
            let miss = point.depth.max(-point.load * own);
            if miss.abs() > worst {
                (worst, chosen) = (miss.abs(), Some((index, *point, miss / own)));
            }
        }
        let Some((index, loaded, change)) = chosen else {
            return;
        };
        points[index].as_mut().load = (loaded.load + change).max(0.0);
        for point in points.iter_mut().map(T::as_mut) {
            point.depth -= ring_compliance(point, &loaded, stiffness) * change;
        }
    }
}
