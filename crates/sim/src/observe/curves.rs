//! The curves of drawings.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};

/// The turns of a drawn spring, and the points in each.
const COILS: u32 = 9;
const POINTS_PER_COIL: u32 = 12;
/// The segments of a drawn rope.
const SEGMENTS: u8 = 16;

/// Coils between two short straight ends.
pub(super) fn helix([from, to]: [Point3<f64>; 2], radius: f64) -> Vec<Point3<f64>> {
    const POINTS: u32 = POINTS_PER_COIL * COILS;
    let along = (to - from).try_normalize(0.0).unwrap_or(Vector3::z());
    let frame = trunnion_dynamics::Joint::frame(Vector3::zeros(), along, None);
    let coils = (0..=POINTS).map(|i| {
        let fraction = f64::from(i) / f64::from(POINTS);
        let (sin, cos) = (TAU * f64::from(COILS) * fraction).sin_cos();
        let opening = (2.0 * f64::from(COILS) * fraction.min(1.0 - fraction)).min(1.0);
        from.lerp(&to, 0.1 + 0.8 * fraction)
            + frame * Vector3::new(cos, sin, 0.0) * radius * opening
    });
    [from].into_iter().chain(coils).chain([to]).collect()
}

/// A slack rope sags as a parabola, whose length is L = d + 8 s² / 3 d for a span d and a sag s.
pub(super) fn hanging([from, to]: [Point3<f64>; 2], length: f64) -> Vec<Point3<f64>> {
    let span = (to - from).norm();
    let slack = (length - span).max(0.0);
    let sag = (3.0 * span * slack / 8.0).sqrt().max(slack / 2.0);
    let point = |i| {
        let fraction = f64::from(i) / f64::from(SEGMENTS);
        from.lerp(&to, fraction) - Vector3::z() * 4.0 * sag * fraction * (1.0 - fraction)
    };
    (0..=SEGMENTS).map(point).collect()
}
