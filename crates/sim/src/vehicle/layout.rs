//! Finds the vehicles of a model, and their wheels, from its joints.

use std::collections::BTreeMap;

use disjoint::DisjointSet;
use trunnion_scene::{BodyId, Geometry, Joint, JointKind, Model, Vector};

use crate::binding::{mass_properties, mounts};

/// An axis counts as level while the sine of its slope, as drawn, is below this.
const LEVEL: f64 = 0.7;

/// Bodies that are jointed to each other and to nothing fixed, with at least two wheels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vehicle {
    /// Its bodies, sorted by id.
    bodies: Vec<BodyId>,
    pub(super) wheels: Vec<Wheel>,
}

/// A body other than a box that turns freely about a level axis, and carries no other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wheel {
    pub(super) body: BodyId,
    /// The centre of its hub, in its own frame.
    pub(super) hub: Vector,
    /// The pivoting axle that carries it, or else the wheel itself. All wheels of such an axle form
    /// one corner of the support polygon, since its pivot transmits no moment.
    pub(super) support: BodyId,
}

impl Vehicle {
    pub fn find_all(model: &Model) -> Vec<Self> {
        let (count, mut carrier) = (model.bodies.len(), BTreeMap::new());
        // The index after the last body stands for the world.
        let mut groups = DisjointSet::with_len(count + 1);
        let place = |body: Option<BodyId>| {
            body.filter(|&id| !model.bodies[id].fixed)
                .map_or(count, BodyId::index)
        };
        let mut carries = vec![false; count + 1];
        for joint in model.joints.iter().filter(|joint| !is_tether(joint)) {
            groups.join(place(joint.base), place(Some(joint.body)));
            carries[place(joint.base)] |= joint.kind != JointKind::Fixed;
            carrier.entry(joint.body).or_insert(joint);
        }
        for (base, body, _) in mounts(model) {
            groups.join(place(base), place(Some(body)));
        }
        let mut vehicles = BTreeMap::<usize, Self>::new();
        for (&body, joint) in &carrier {
            let mut shapes = model.bodies[body]
                .shapes
                .iter()
                .filter(|shape| shape.collide);
            let is_round = shapes.any(|shape| !matches!(shape.geometry, Geometry::Box { .. }));
            let group = groups.root_of(body.index());
            if is_round
                && is_hinge(model, joint)
                && joint.limits.is_none()
                && !carries[body.index()]
                && group != groups.root_of(count)
            {
                let above = |joint: &&Joint| carrier.get(&joint.base?).copied();
                let vibrations = |joint: &&Joint| {
                    is_hinge(model, joint) && joint.drive.is_none() && joint.spring.is_none()
                };
                // A steering knuckle may lie between a wheel and its axle.
                let axle = std::iter::successors(above(joint), above)
                    .take(2)
                    .find(vibrations);
                let support = axle.map_or(body, |pivot| pivot.body);
                vehicles.entry(group).or_default().wheels.push(Wheel {
                    body,
                    hub: joint.anchor,
                    support,
                });
            }
        }
        vehicles.retain(|_, vehicle| vehicle.wheels.len() > 1);
        for index in 0..count {
            if let Some(vehicle) = vehicles.get_mut(&groups.root_of(index)) {
                vehicle.bodies.push(BodyId::new(index));
            }
        }
        let mut vehicles: Vec<_> = vehicles.into_values().collect();
        vehicles.sort_by_key(|vehicle| vehicle.bodies.last().copied());
        vehicles
    }

    pub fn heaviest(model: &Model) -> Option<Self> {
        let mass = |it: &Self| it.bodies.iter().map(|&id| mass_of(model, id)).sum::<f64>();
        let vehicles = Self::find_all(model).into_iter();
        vehicles.max_by(|a, b| mass(a).total_cmp(&mass(b)))
    }

    pub fn wheel_bodies(&self) -> impl Iterator<Item = BodyId> {
        self.wheels.iter().map(|wheel| wheel.body)
    }

    /// Its chassis, which is the heaviest body that carries a wheel, directly or not. And the axis of
    /// the wheel with the heaviest base, which is not steered, in that body's frame as drawn.
    pub fn axle(&self, model: &Model) -> Option<(BodyId, Vector)> {
        let carrier = |body| {
            model
                .joints
                .iter()
                .find(|it| it.body == body && !is_tether(it))
        };
        let by_mass = |a: &BodyId, b: &BodyId| mass_of(model, *a).total_cmp(&mass_of(model, *b));
        let hubs = self.wheel_bodies().filter_map(|wheel| {
            let hub = carrier(wheel)?;
            Some((hub.base?, hub))
        });
        let (base, hub) = hubs.max_by(|a, b| by_mass(&a.0, &b.0))?;
        let above = std::iter::successors(Some(base), |&body| carrier(body)?.base);
        let chassis = above.take(self.bodies.len()).max_by(by_mass)?;
        let axis = model.bodies[hub.body].pose * *hub.axis;
        Some((
            chassis,
            model.bodies[chassis].pose.inverse_transform_vector(&axis),
        ))
    }

    /// Its bodies, and the moving ones that hang on them by struts, ropes or force elements.
    pub fn with_attachments(&self, model: &Model) -> Vec<BodyId> {
        let mut groups = DisjointSet::with_len(model.bodies.len());
        let joints = model.joints.iter().map(|it| vec![it.base, Some(it.body)]);
        for ends in joints.chain(model.elements.iter().map(|it| it.bodies())) {
            let moving = ends
                .into_iter()
                .flatten()
                .filter(|&id| !model.bodies[id].fixed);
            for pair in Vec::from_iter(moving).windows(2) {
                groups.join(pair[0].index(), pair[1].index());
            }
        }
        let is_attached = |id: &BodyId| groups.is_joined(id.index(), self.bodies[0].index());
        (0..model.bodies.len())
            .map(BodyId::new)
            .filter(is_attached)
            .collect()
    }

    pub fn holds(&self, body: BodyId) -> bool {
        self.bodies.binary_search(&body).is_ok()
    }

    /// Whether this is a wheel of a vehicle on more than three supports, whose loads statics
    /// cannot tell unless they are sprung.
    pub fn has_spare_support(&self, wheel: BodyId) -> bool {
        self.wheels.iter().any(|known| known.body == wheel) && self.supports().len() > 3
    }

    pub(super) fn supports(&self) -> Vec<BodyId> {
        let mut supports: Vec<_> = self.wheels.iter().map(|wheel| wheel.support).collect();
        supports.sort();
        supports.dedup();
        supports
    }
}

fn mass_of(model: &Model, body: BodyId) -> f64 {
    mass_properties(model, body).map_or(0.0, |it| it.mass)
}

pub(crate) fn is_tether(joint: &Joint) -> bool {
    matches!(
        joint.kind,
        JointKind::Distance { .. } | JointKind::Rope { .. } | JointKind::Strut { .. }
    )
}

fn is_hinge(model: &Model, joint: &Joint) -> bool {
    joint.kind == JointKind::Revolute
        && (model.bodies[joint.body].pose * joint.axis).z.abs() < LEVEL
}
