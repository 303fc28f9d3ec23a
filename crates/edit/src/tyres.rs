//! Putting a tyre on a wheel, whatever its shapes.

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_scene::{
    Body, BodyId, Diagnostic, DisplayUnits, Document, Edit, Geometry, JointKind, Model, Shape,
    Value,
};

use crate::merging::give_mass;
use crate::space::facing;
use crate::values::{length, pose};

/// A cylinder is the wheel's tread if its radius is at least this share of the whole wheel's.
const TREAD_SHARE: f64 = 0.98;
/// The cosine above which a cylinder lies along the axle.
const ALONG_AXLE: f64 = 0.9999;
/// What a new tyre starts with: that of solid rubber on concrete.
const ROLLING_RESISTANCE: f64 = 0.02;
/// A cylinder that is added for a tyre is not seen, as the wheel's own shapes show it.
const CLEAR: &str = "#00000000";

/// The cylinder about its axle that just holds a wheel's colliding shapes, in the wheel's frame.
#[derive(Clone, Copy, Debug)]
pub struct Tread {
    pub center: Point3<f64>,
    pub axis: Vector3<f64>,
    pub radius: f64,
    pub width: f64,
}

fn cylinder_radius(shape: &Shape) -> Option<f64> {
    match shape.geometry {
        Geometry::Cylinder { radius, .. } if shape.collide => Some(radius),
        _ => None,
    }
}

impl Tread {
    /// The axle is that of the wheel's revolute joint, or else of its largest cylinder.
    pub fn of(model: &Model, wheel: BodyId) -> Result<Self, Diagnostic> {
        let body = &model.bodies[wheel];
        let fault = |cause: &str| Diagnostic::error(format!("`{}` {cause}", body.name));
        if body.place.component.is_some() {
            return Err(fault(
                "is part of a component, so it is edited in that file",
            ));
        }
        let mut joints = model.joints.iter();
        let hinge = joints.find(|joint| joint.body == wheel && joint.kind == JointKind::Revolute);
        let cylinders = body
            .shapes
            .iter()
            .filter_map(|it| Some((cylinder_radius(it)?, it.pose)));
        let largest = cylinders.max_by(|a, b| a.0.total_cmp(&b.0));
        let (hub, axis) = (hinge.map(|joint| (joint.anchor, *joint.axis)))
            .or(largest.map(|(_, pose)| (pose.translation.vector, pose * Vector3::z())))
            .ok_or_else(|| fault("needs a revolute joint or a cylinder, for its axle"))?;
        let (mut radius, mut ends) = (0.0_f64, [f64::INFINITY, f64::NEG_INFINITY]);
        for shape in body.shapes.iter().filter(|shape| shape.collide) {
            let solid = trunnion_sim::geometry(&shape.geometry).map_err(Diagnostic::error)?;
            for position in solid.tessellate().positions {
                let arm = (shape.pose * Point3::from(position)).coords - hub;
                radius = radius.max(arm.cross(&axis).norm());
                ends = [ends[0].min(arm.dot(&axis)), ends[1].max(arm.dot(&axis))];
            }
        }
        if radius == 0.0 || ends[1] <= ends[0] {
            return Err(fault("has no shape that collides"));
        }
        Ok(Self {
            center: (hub + axis * (ends[0] + ends[1]) / 2.0).into(),
            axis,
            radius,
            width: ends[1] - ends[0],
        })
    }

    /// The indices of the body's cylinders that are this tread.
    fn cylinders(&self, body: &Body) -> Vec<usize> {
        let is_tread = |&index: &usize| {
            let shape = &body.shapes[index];
            cylinder_radius(shape).is_some_and(|radius| radius >= TREAD_SHARE * self.radius)
                && (shape.pose * Vector3::z()).dot(&self.axis).abs() > ALONG_AXLE
        };
        (0..body.shapes.len()).filter(is_tread).collect()
    }

    /// Gives the wheel a tyre. If its tread is no cylinder, one is added that collides in place of
    /// its other shapes, and the wheel keeps its mass.
    pub fn fit_tyre(
        &self,
        document: &Document,
        wheel: BodyId,
        units: DisplayUnits,
    ) -> Result<Edit, Diagnostic> {
        let body = &document.model().bodies[wheel];
        let (shapes, cylinders) = (body.place.path.field("shapes"), self.cylinders(body));
        let tyre = Value::record([("rolling_resistance", Value::number(ROLLING_RESISTANCE))]);
        if !cylinders.is_empty() {
            let paths = cylinders
                .into_iter()
                .map(|index| shapes.index(index).field("tyre"));
            let bare = paths.filter(|path| document.get(path).is_none());
            let value = || tyre.clone();
            return Ok(Edit::Batch(
                bare.map(|path| Edit::Set {
                    path,
                    value: value(),
                })
                .collect(),
            ));
        }
        let mass = trunnion_sim::mass_properties(document.model(), wheel)?;
        let mut edits = Vec::from(give_mass(&body.place.path, mass));
        let colliding = || (0..body.shapes.len()).filter(|&index| body.shapes[index].collide);
        edits.extend(colliding().map(|index| Edit::Set {
            path: shapes.index(index).field("collide"),
            value: Value::bool(false),
        }));
        let size = [("radius", self.radius), ("length", self.width)];
        let geometry = Value::tagged(
            "Cylinder",
            size.map(|(name, size)| (name, length(units, size))),
        );
        let mut fields = vec![("geometry", geometry)];
        fields.extend(pose(
            units,
            &Isometry3::from_parts(self.center.into(), facing(self.axis)),
        ));
        let material =
            colliding().find_map(|index| document.get(&shapes.index(index).field("material")));
        fields.extend(material.map(|name| ("material", name.clone())));
        fields.extend([("color", Value::text(CLEAR)), ("tyre", tyre)]);
        edits.push(Edit::Push {
            list: shapes,
            value: Value::record(fields),
        });
        Ok(Edit::Batch(edits))
    }
}
