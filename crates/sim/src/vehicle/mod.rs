//! Wheeled vehicles: found from a model's joints, and judged by where their weight bears.

mod stability;

use std::collections::BTreeMap;

use trunnion_scene::{BodyId, Geometry, Joint, JointKind, Model, Vector};

pub use stability::{Stability, WheelLoad};
pub(crate) use stability::{stabilities, tipping_margin, wheel_load};

/// An axis counts as level while the sine of its slope, as drawn, is below this.
const LEVEL: f64 = 0.7;

/// Bodies that are jointed to each other and to nothing fixed, with at least two wheels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vehicle {
    /// In rising order.
    bodies: Vec<BodyId>,
    wheels: Vec<Wheel>,
}

/// A body other than a box that turns freely about a level axis, and carries no other.
#[derive(Clone, Copy, Debug)]
struct Wheel {
    body: BodyId,
    /// In its own frame.
    hub: Vector,
    /// The swinging axle that carries it, or else itself. All wheels of such an axle are one
    /// corner of the support polygon, as its pivot passes on no moment.
    support: BodyId,
}

impl Vehicle {
    pub fn all_of(model: &Model) -> Vec<Self> {
        let (count, mut carrier) = (model.bodies.len(), BTreeMap::new());
        // Each body's group, as a tree of places. The last place is the world.
        let mut parents: Vec<usize> = (0..=count).collect();
        let place = |body: Option<BodyId>| {
            body.filter(|&id| !model.bodies[id].fixed)
                .map_or(count, BodyId::index)
        };
        let mut carries = vec![false; count + 1];
        for joint in model.joints.iter().filter(|joint| !is_tether(joint)) {
            let [base, body] =
                [joint.base, Some(joint.body)].map(|end| root(&mut parents, place(end)));
            parents[body.min(base)] = body.max(base);
            carries[place(joint.base)] |= joint.kind != JointKind::Fixed;
            carrier.entry(joint.body).or_insert(joint);
        }
        let mut vehicles = BTreeMap::<usize, Self>::new();
        for (&body, joint) in &carrier {
            let mut shapes = model.bodies[body]
                .shapes
                .iter()
                .filter(|shape| shape.collide);
            let is_round = shapes.any(|shape| !matches!(shape.geometry, Geometry::Box { .. }));
            let group = root(&mut parents, body.index());
            if is_round
                && is_hinge(model, joint)
                && joint.limits.is_none()
                && !carries[body.index()]
                && group != count
            {
                let above = |joint: &&Joint| carrier.get(&joint.base?).copied();
                let swings = |joint: &&Joint| {
                    is_hinge(model, joint) && joint.drive.is_none() && joint.spring.is_none()
                };
                // A steering knuckle may lie between a wheel and its axle.
                let axle = std::iter::successors(above(joint), above)
                    .take(2)
                    .find(swings);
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
            if let Some(vehicle) = vehicles.get_mut(&root(&mut parents, index)) {
                vehicle.bodies.push(BodyId::new(index));
            }
        }
        vehicles.into_values().collect()
    }

    fn holds(&self, body: BodyId) -> bool {
        self.bodies.binary_search(&body).is_ok()
    }

    /// Whether this is a wheel of a vehicle on more than three supports, whose loads statics
    /// cannot tell unless they are sprung.
    pub fn has_spare_support(&self, wheel: BodyId) -> bool {
        self.wheels.iter().any(|known| known.body == wheel) && self.supports().len() > 3
    }

    fn supports(&self) -> Vec<BodyId> {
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

fn root(parents: &mut [usize], mut place: usize) -> usize {
    while parents[place] != place {
        parents[place] = parents[parents[place]];
        place = parents[place];
    }
    place
}
