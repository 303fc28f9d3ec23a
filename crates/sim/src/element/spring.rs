//! A spring and damper between two points. The world holds its row and its energy.

use std::any::Any;

use nalgebra::Point3;
use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{BodyId, Element, ItemId, Model};

use super::interface::{FrameAt, located};
use super::{Built, Exerted, ForceElement, Handles};

#[derive(Clone, Debug)]
struct Spring {
    bodies: [Option<BodyId>; 2],
    design: dynamics::Spring,
    handle: Option<dynamics::SpringId>,
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let ItemId::Spring(id) = element.item else {
        return Ok(None);
    };
    Ok(model.springs.get(id).map(|spring| {
        let bodies = [spring.base, Some(spring.body)];
        let anchors = [spring.base_anchor, spring.anchor];
        let [from, to] = [0, 1].map(|end| {
            let pose = bodies[end].map(|id| model.bodies[id].pose);
            pose.unwrap_or_default() * Point3::from(anchors[end])
        });
        let design = dynamics::Spring {
            bodies: [dynamics::BodyId::WORLD; 2],
            anchors,
            stiffness: spring.stiffness,
            damping: spring.damping,
            rest_length: spring.rest_length.unwrap_or((to - from).norm()),
        };
        Box::new(Spring {
            bodies,
            design,
            handle: None,
        }) as _
    }))
}

impl ForceElement for Spring {
    fn attach(&mut self, world: &mut World, handles: &Handles, earlier: Option<&dyn Any>) {
        self.design.bodies = [0, 1]
            .map(|end| world.node_at(handles.body(self.bodies[end]), &self.design.anchors[end]));
        let earlier = earlier.and_then(|earlier| earlier.downcast_ref::<Self>());
        self.handle = earlier.and_then(|earlier| earlier.handle);
        match self.handle {
            None => self.handle = Some(world.add_spring(self.design)),
            Some(_) if earlier.is_some_and(|earlier| earlier.design == self.design) => {}
            Some(handle) => world.replace_spring(handle, self.design),
        }
    }

    fn detach(&self, world: &mut World) {
        if let Some(handle) = self.handle {
            world.remove_spring(handle);
        }
    }

    fn exerted(&self, world: &World, frame: FrameAt) -> Vec<Exerted> {
        let ([base, body], anchors) = (self.bodies, self.design.anchors);
        let [from, to] = [(base, anchors[0]), (body, anchors[1])]
            .map(|(body, anchor)| located(frame, body, &anchor));
        let tension = self
            .handle
            .map_or(0.0, |handle| world.spring(handle).tension);
        let pull = (to - from).try_normalize(0.0).unwrap_or_default() * tension;
        vec![
            Exerted::force(base, from, pull),
            Exerted::force(body, to, -pull),
        ]
    }

    fn signal(&self, world: &World, name: &str) -> Option<f64> {
        let state = world.spring(self.handle?);
        Some(match name {
            "length" => state.length,
            "stretch" => state.length - self.design.rest_length,
            "speed" => state.speed,
            "force" => state.tension,
            "energy" => state.energy,
            _ => return None,
        })
    }
}
