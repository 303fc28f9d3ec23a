//! Finds the vehicles of a model, and their wheels, from its joints.

use std::collections::BTreeMap;

use disjoint::DisjointSet;
use trunnion_scene::{BodyId, Geometry, Joint, JointKind, Model, Vector};

use crate::binding::mounts;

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

    pub(super) fn holds(&self, body: BodyId) -> bool {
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

fn is_tether(joint: &Joint) -> bool {
    matches!(
        joint.kind,
        JointKind::Distance { .. } | JointKind::Rope { .. } | JointKind::Strut { .. }
    )
}

fn is_hinge(model: &Model, joint: &Joint) -> bool {
    joint.kind == JointKind::Revolute
        && (model.bodies[joint.body].pose * joint.axis).z.abs() < LEVEL
}
