//! The signals of a flexible body. The binding makes its beam.

use std::any::Any;

use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{BodyId, Element, ItemId, Model};

use super::{Built, ForceElement, Handles};

#[derive(Clone, Debug)]
struct Flexible {
    body: BodyId,
    handle: dynamics::BodyId,
}

pub(super) fn build(_: &Model, element: &Element) -> Built {
    let ItemId::Body(body) = element.item else {
        return Ok(None);
    };
    let handle = dynamics::BodyId::WORLD;
    Ok(Some(Box::new(Flexible { body, handle })))
}

impl ForceElement for Flexible {
    fn attach(&mut self, _: &mut World, handles: &Handles, _: Option<&dyn Any>) {
        self.handle = handles.body(Some(self.body));
    }

    fn signal(&self, world: &World, name: &str) -> Option<f64> {
        (name == "max_stress").then(|| world.max_stress(self.handle))
    }
}
