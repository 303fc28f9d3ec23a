//! The lines that stand for bushings, cables and the contact patches of tyres.

use std::f64::consts::TAU;

use nalgebra::{Point3, Rotation3, Unit, Vector3};
use trunnion_scene::{Element, Geometry};

use super::bending::Bent;
use super::curves::{hanging, helix};
use crate::element::{CablePath, bushing_ends, tyre_site, tyre_value};

/// A drawn bushing's radius, as a share of the side of a cube of water that is as heavy as its body.
const BUSHING_RADIUS: f64 = 0.12;
const WATER_DENSITY: f64 = 1000.0;
/// The segments in a whole turn round a sheave.
const ARC_SEGMENTS: f64 = 48.0;
/// A cable that is longer than its path by less than this share is drawn taut.
const MIN_SLACK: f64 = 1e-6;

impl Bent<'_> {
    /// A short coil along a bushing's stiffest axis, from its place on the base to that on the body.
    pub(super) fn bushing_line(&self, element: &Element) -> Option<Vec<Point3<f64>>> {
        let (bodies, frames) = bushing_ends(&self.model, element)?;
        let radius = BUSHING_RADIUS * (self.bodies[bodies[1]?.index()].mass / WATER_DENSITY).cbrt();
        let stiffness = element.properties.vector("stiffness")?;
        let axis = if stiffness.z < stiffness.max() {
            stiffness.imax()
        } else {
            2
        };
        let ends = [(0, -1.5), (1, 1.5)].map(|(end, along)| {
            let pose = self.pose(bodies[end], frames[end].translation.vector);
            pose * frames[end] * Point3::from(Vector3::ith(axis, along * radius))
        });
        Some(helix(ends, radius))
    }

    /// A cable's spans and arcs, and whether it is slack. Its longest span then sags by all the slack.
    pub(super) fn cable_line(&self, element: &Element) -> Option<(Vec<Point3<f64>>, bool)> {
        let path = CablePath::new(&self.model, element).ok()?;
        let route = path.route(|id, point| self.pose(Some(id), point));
        let length = element
            .properties
            .number("length")
            .unwrap_or(path.drawn_length);
        let slack = Some(length - route.length()).filter(|slack| *slack > MIN_SLACK * length);
        let turns = &route.turns;
        let span = |to: usize| [turns[to - 1].points[1], turns[to].points[0]].map(Point3::from);
        let length_of = |to: usize| (span(to)[1] - span(to)[0]).norm();
        let longest = (1..turns.len()).max_by(|&a, &b| length_of(a).total_cmp(&length_of(b)))?;
        let mut line = Vec::new();
        for (at, turn) in turns.iter().enumerate() {
            if let Some(slack) = slack.filter(|_| at == longest) {
                line.extend(hanging(span(at), length_of(at) + slack));
            }
            let (center, axis) = (turn.guide.center, Unit::new_unchecked(turn.guide.axis));
            let segments = (ARC_SEGMENTS * turn.wrap / TAU).ceil();
            line.extend((0..=segments as u32).map(|index| {
                let angle = turn.wrap * f64::from(index) / segments.max(1.0);
                let spoke = Rotation3::from_axis_angle(&axis, angle) * (turn.points[0] - center);
                Point3::from(center + spoke)
            }));
        }
        Some((line, slack.is_some()))
    }

    /// The outline of a tyre's patch on the ground, if it bears a load.
    pub(super) fn patch_line(&self, element: &Element) -> Option<Vec<Point3<f64>>> {
        let (wheel, _, shape) = tyre_site(&self.model, element)?;
        let Geometry::Cylinder { radius, length } = shape.geometry else {
            return None;
        };
        let pose = self.bodies[wheel.index()].world_from_body * shape.pose;
        let (center, axle) = (pose * Point3::origin(), pose * Vector3::z());
        let pushes = self.contacts.iter().filter_map(|contact| {
            let side = contact
                .bodies
                .iter()
                .position(|&body| body == wheel.index())?;
            let push = contact.normal * contact.force.dot(&contact.normal);
            let is_on_tread = axle.dot(&(contact.point - center)).abs() < 0.55 * length;
            is_on_tread.then_some(if side == 1 { push } else { -push })
        });
        let load: Vector3<f64> = pushes.sum();
        let up = load.try_normalize(0.0)?;
        let forward = axle.cross(&up).try_normalize(0.5)?;
        let stiffness = tyre_value(&self.model, element, "radial_stiffness")?;
        let height = (radius - load.norm() / stiffness).max(0.0);
        let along = forward * (radius * radius - height * height).sqrt();
        let (middle, across) = (center - up * height, up.cross(&forward) * length / 2.0);
        let corners = [
            along + across,
            along - across,
            -along - across,
            across - along,
        ];
        Some(
            corners
                .iter()
                .cycle()
                .take(5)
                .map(|corner| middle + corner)
                .collect(),
        )
    }
}
