//! Lines and points for the items that have no shape: force elements, ropes and rods.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_scene::schema::Glyph;
use trunnion_scene::{BodyId, Element, ItemId, Joint, JointId, JointKind, Name};

use super::Snapshot;
use super::solid::{self, Solid};

/// The turns of a drawn spring, and the points in each.
const COILS: u32 = 9;
const POINTS_PER_COIL: u32 = 12;
/// A drawn spring's radius, as a fraction of its length.
const COIL_RADIUS: f64 = 0.06;
/// The segments of a drawn rope.
const SEGMENTS: u8 = 16;

/// How one item looks, in world coordinates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    pub name: Name,
    pub item: ItemId,
    /// A polyline, which may be empty.
    pub line: Vec<Point3<f64>>,
    /// The points to mark with a dot.
    pub points: Vec<Point3<f64>>,
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
    /// If it has any, they show it better than its line and its points do.
    pub solids: Vec<Solid>,
}

const STEEL: [u8; 3] = [214, 220, 228];
const HEMP: [u8; 3] = [222, 190, 130];

impl Snapshot {
    /// A drawing of each force element, and of each joint that is a rope, a rod or a strut.
    pub fn drawings(&self) -> impl Iterator<Item = Drawing> {
        let elements = self.model.elements.iter();
        let joints = self.model.joints.entries();
        (elements.filter_map(|element| self.element_drawing(element)))
            .chain(joints.filter_map(|(id, joint)| self.joint_drawing(id, joint)))
    }

    fn element_drawing(&self, element: &Element) -> Option<Drawing> {
        let anchors = element.anchors();
        let points = anchors
            .iter()
            .map(|anchor| match (anchor.body, anchor.point) {
                (Some(body), None) => self.bodies[body.index()].center_of_mass,
                (body, point) => self.now(body, point.unwrap_or_default()),
            });
        let mut drawing = Drawing {
            name: element.name.clone(),
            item: element.item,
            line: Vec::new(),
            points: points.collect(),
            color: STEEL,
            solids: self.solids(element).unwrap_or_default(),
        };
        if let (Glyph::Coil, &[from, to]) = (element.kind.glyph, &drawing.points[..]) {
            let [first, last] = [0, 1].map(|end| {
                self.as_drawn(anchors[end].body, anchors[end].point.unwrap_or_default())
            });
            let length = element.properties.number("rest_length").unwrap_or_default();
            drawing.line = helix([from, to], COIL_RADIUS * length.max((last - first).norm()));
            drawing.points.clear();
        }
        (!anchors.is_empty() || !drawing.solids.is_empty()).then_some(drawing)
    }

    fn solids(&self, element: &Element) -> Option<Vec<Solid>> {
        let place = || {
            let anchor = *element.anchors().first()?;
            let pose = anchor
                .body
                .map(|id| self.bodies[id.index()].world_from_body);
            Some(pose.unwrap_or_default() * Isometry3::from(anchor.point?))
        };
        Some(match element.kind.glyph {
            Glyph::Motor => {
                let joint = &self.joints[self.model.joint_of(element)?.index()];
                solid::motor(&joint.world_from_joint, &element.properties)
            }
            Glyph::Pump => solid::pump(&place()?, &element.properties),
            Glyph::Battery => solid::battery(&place()?, &element.properties),
            _ => return None,
        })
    }

    fn joint_drawing(&self, id: JointId, joint: &Joint) -> Option<Drawing> {
        let (base_anchor, length, color) = match joint.kind {
            JointKind::Distance { base_anchor, .. } | JointKind::Strut { base_anchor } => {
                (base_anchor, Some(0.0), STEEL)
            }
            JointKind::Rope {
                base_anchor,
                length,
            } => (base_anchor, length, HEMP),
            _ => return None,
        };
        let ends = [(joint.base, base_anchor), (Some(joint.body), joint.anchor)];
        let [from, to] = ends.map(|(body, point)| self.as_drawn(body, point));
        let ends = ends.map(|(body, point)| self.now(body, point));
        // Without limits, a cylinder is taken to be drawn half way out.
        let drawn = (to - from).norm();
        let out = joint
            .limits
            .map_or(drawn / 3.0, |[low, _]| joint.start_position - low);
        let drive = self.model.elements_of(ItemId::Joint(id)).next();
        let cylinder = drive.map(|drive| {
            let closed = (drawn - out).max(0.1 * drawn);
            solid::cylinder(ends, closed, &self.model.elements[drive].properties)
        });
        Some(Drawing {
            solids: cylinder.unwrap_or_default(),
            name: joint.name.clone(),
            item: ItemId::Joint(id),
            line: hanging(ends, length.unwrap_or(drawn)),
            points: ends.into(),
            color,
        })
    }

    fn now(&self, body: Option<BodyId>, point: Vector3<f64>) -> Point3<f64> {
        let pose = body.map(|id| self.bodies[id.index()].world_from_body);
        pose.unwrap_or_default() * Point3::from(point)
    }

    fn as_drawn(&self, body: Option<BodyId>, point: Vector3<f64>) -> Point3<f64> {
        let pose = body.map(|id| self.model.bodies[id].pose);
        pose.unwrap_or_default() * Point3::from(point)
    }
}

/// Coils between two short straight ends.
fn helix([from, to]: [Point3<f64>; 2], radius: f64) -> Vec<Point3<f64>> {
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
fn hanging([from, to]: [Point3<f64>; 2], length: f64) -> Vec<Point3<f64>> {
    let span = (to - from).norm();
    let slack = (length - span).max(0.0);
    let sag = (3.0 * span * slack / 8.0).sqrt().max(slack / 2.0);
    let point = |i| {
        let fraction = f64::from(i) / f64::from(SEGMENTS);
        from.lerp(&to, fraction) - Vector3::z() * 4.0 * sag * fraction * (1.0 - fraction)
    };
    (0..=SEGMENTS).map(point).collect()
}
