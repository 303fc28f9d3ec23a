//! A force and a torque that expressions apply to a body.

use std::any::Any;

use nalgebra::Vector3;
use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{Axes, Element, Force, ItemId, Model};

use super::interface::{FrameAt, Inputs, located};
use super::{Built, Exerted, ForceElement, Handles};

#[derive(Clone, Debug)]
struct AppliedForce {
    design: Force,
    body: dynamics::BodyId,
    /// The force and the torque of the last step, in world axes.
    applied: [Vector3<f64>; 2],
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let ItemId::Force(id) = element.item else {
        return Ok(None);
    };
    let (body, applied) = (dynamics::BodyId::WORLD, Default::default());
    let design = model.forces.get(id).cloned();
    Ok(design.map(|design| {
        Box::new(AppliedForce {
            design,
            body,
            applied,
        }) as _
    }))
}

impl ForceElement for AppliedForce {
    fn attach(&mut self, world: &mut World, handles: &Handles, _: Option<&dyn Any>) {
        let body = handles.body(Some(self.design.body));
        let point = self.design.point.get_or_insert(world.center_of(body));
        self.body = world.node_at(body, point);
    }

    fn inputs(&self) -> Option<Inputs> {
        Some(Inputs {
            noun: "force or torque",
            exprs: [&self.design.force[..], &self.design.torque].concat(),
            speeds: 0,
        })
    }

    fn apply(&mut self, world: &mut World, inputs: &[f64]) {
        let rotation = match self.design.axes {
            Axes::World(rotation) => rotation,
            Axes::Body => {
                world
                    .body_ahead(self.body, world.time_to_impulse())
                    .pose
                    .rotation
            }
        };
        let [force, torque] =
            [&inputs[..3], &inputs[3..]].map(|axes| rotation * Vector3::from_row_slice(axes));
        world.add_load(self.body, force, self.design.point, torque);
        self.applied = [force, torque];
    }

    fn exerted(&self, _: &World, frame: FrameAt) -> Vec<Exerted> {
        let (body, point) = (
            Some(self.design.body),
            self.design.point.unwrap_or_default(),
        );
        let ([force, torque], point) = (self.applied, located(frame, body, &point));
        vec![Exerted {
            body,
            point,
            force,
            torque,
        }]
    }
}
