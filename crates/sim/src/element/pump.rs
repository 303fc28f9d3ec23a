//! A pump that several cylinders share.

use std::any::Any;

use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{Element, ElementId, Model};

use super::battery::Battery;
use super::interface::named_element;
use super::{Built, ForceElement, Handles};

#[derive(Clone, Debug)]
pub(super) struct Pump {
    design: dynamics::Pump,
    battery: Option<ElementId>,
    pub handle: Option<dynamics::PumpId>,
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let number = |name| element.properties.number(name);
    let design = || {
        Some(dynamics::Pump {
            flow: number("flow").filter(|flow| *flow > 0.0)?,
            relief_pressure: number("relief_pressure")?,
            max_power: number("max_power").unwrap_or(f64::INFINITY),
            efficiency: number("efficiency")?,
            battery: None,
        })
    };
    Ok(design().map(|design| {
        Box::new(Pump {
            design,
            battery: named_element(model, element, "battery"),
            handle: None,
        }) as _
    }))
}

impl ForceElement for Pump {
    fn attach(&mut self, world: &mut World, handles: &Handles, earlier: Option<&dyn Any>) {
        self.design.battery = handles
            .element::<Battery>(self.battery)
            .and_then(|it| it.handle);
        self.handle = earlier.and_then(|earlier| earlier.downcast_ref::<Self>()?.handle);
        match self.handle {
            None => self.handle = Some(world.add_pump(self.design)),
            Some(handle) => world.replace_pump(handle, self.design),
        }
    }

    fn detach(&self, world: &mut World) {
        if let Some(handle) = self.handle {
            world.remove_pump(handle);
        }
    }

    fn signal(&self, world: &World, name: &str) -> Option<f64> {
        let state = world.pump(self.handle?);
        Some(match name {
            "pressure" => state.pressure,
            "flow" => state.flow,
            "power" => state.power,
            "loss" => state.power - state.pressure * state.flow,
            "energy" => state.energy,
            _ => return None,
        })
    }
}
