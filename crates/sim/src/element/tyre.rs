//! A cylinder that is a tyre. The world holds its rows and its energy.

use std::any::Any;

use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{BodyId, Diagnostic, Element, Geometry, ItemId, Model, Shape, Step};

use super::{Built, ForceElement, Handles};

// The rules of thumb for a solid rubber tyre, from which the values that are left out follow.
/// The rated load over diameter times width, in kg/m².
const RATED_PRESSURE: f64 = 26_500.0;
/// The deflection under the rated load, as a share of the radius.
const RATED_DEFLECTION: f64 = 0.06;
/// Of the rated load as it bounces on the tyre.
const DAMPING_RATIO: f64 = 0.07;
/// The cornering stiffness and the slip stiffness, over the rated load's weight.
const CORNERING_COEFFICIENT: f64 = 5.0;
const SLIP_COEFFICIENT: f64 = 8.0;
/// As a share of the radius. It makes the tyre half as stiff sideways as radially.
const RELAXATION_LENGTH: f64 = 0.6;
/// Ratings are masses under the Earth's gravity, in m/s².
const STANDARD_GRAVITY: f64 = 9.81;

#[derive(Clone, Debug)]
struct Tyre {
    wheel: BodyId,
    design: dynamics::Tyre,
    handle: Option<dynamics::TyreId>,
}

/// The body that has a tyre, and the index of its shape there. `None` for another element.
pub(crate) fn site<'a>(model: &'a Model, element: &Element) -> Option<(BodyId, usize, &'a Shape)> {
    match (
        element.item,
        element.within.steps(),
        element.kind.record.name,
    ) {
        (ItemId::Body(id), &[_, Step::Index(index), _], "tyre") => {
            Some((id, index, model.bodies.get(id)?.shapes.get(index)?))
        }
        _ => None,
    }
}

/// The value that a tyre has for a field of its record, whether that is given or left out.
pub fn tyre_value(model: &Model, element: &Element, field: &str) -> Option<f64> {
    let Geometry::Cylinder { radius, length } = site(model, element)?.2.geometry else {
        return None;
    };
    let value = |field| tyre_value(model, element, field);
    let weight = || Some(value("rated_load")? * STANDARD_GRAVITY);
    element.properties.number(field).or_else(|| {
        Some(match field {
            "rated_load" => RATED_PRESSURE * 2.0 * radius * length,
            "radial_stiffness" => weight()? / (RATED_DEFLECTION * radius),
            "damping" => {
                2.0 * DAMPING_RATIO * (value("radial_stiffness")? * value("rated_load")?).sqrt()
            }
            "cornering_stiffness" => CORNERING_COEFFICIENT * weight()?,
            "slip_stiffness" => SLIP_COEFFICIENT * weight()?,
            "relaxation_length" => RELAXATION_LENGTH * radius,
            _ => return None,
        })
    })
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let Some((wheel, index, shape)) = site(model, element) else {
        return Ok(None);
    };
    let fault = |cause: &str, advice| {
        Err(
            Diagnostic::error(format!("`shapes[{index}]` has a `tyre`, but {cause}"))
                .with_help(advice),
        )
    };
    let Geometry::Cylinder { radius, length } = shape.geometry else {
        return fault(
            "is no cylinder",
            "Add a `Cylinder` of the tread's size for the tyre, and turn `collide` off for this shape.",
        );
    };
    let mut others = model
        .elements_of(element.item)
        .map(|id| model.elements[id].kind);
    if others.any(|kind| kind.record.name == "flexible") {
        return fault(
            "its body is `flexible`",
            "Make the wheel a rigid body of its own.",
        );
    }
    if !shape.collide {
        return fault(
            "does not collide",
            "Turn its `collide` on, or remove the tyre.",
        );
    }
    let value = |field| tyre_value(model, element, field).unwrap_or_default();
    if element
        .properties
        .number("rated_load")
        .is_some_and(|load| load * STANDARD_GRAVITY >= value("radial_stiffness") * radius)
    {
        return fault(
            "its `rated_load` would press it flat to the axle",
            "Check its `radial_stiffness`, and the units of both.",
        );
    }
    let earlier_shapes = &model.bodies[wheel].shapes[..index];
    let design = dynamics::Tyre {
        body: dynamics::BodyId::WORLD,
        shape: earlier_shapes.iter().filter(|shape| shape.collide).count(),
        radius,
        width: length,
        radial_stiffness: value("radial_stiffness"),
        damping: value("damping"),
        cornering_stiffness: value("cornering_stiffness"),
        slip_stiffness: value("slip_stiffness"),
        relaxation_length: value("relaxation_length"),
        rolling_resistance: value("rolling_resistance"),
    };
    Ok(Some(Box::new(Tyre {
        wheel,
        design,
        handle: None,
    })))
}

impl ForceElement for Tyre {
    fn attach(&mut self, world: &mut World, handles: &Handles, earlier: Option<&dyn Any>) {
        self.design.body = handles.body(Some(self.wheel));
        self.handle = earlier.and_then(|earlier| earlier.downcast_ref::<Self>()?.handle);
        match self.handle {
            None => self.handle = Some(world.add_tyre(self.design)),
            Some(handle) => world.replace_tyre(handle, self.design),
        }
    }

    fn detach(&self, world: &mut World) {
        if let Some(handle) = self.handle {
            world.remove_tyre(handle);
        }
    }

    fn signal(&self, world: &World, name: &str) -> Option<f64> {
        let state = world.tyres_of(self.design.body);
        Some(match name {
            "slip_angle" => state.slip_angle,
            "slip_ratio" => state.slip_ratio,
            "side_force" => state.side_force,
            "drive_force" => state.drive_force,
            "deflection" => state.deflection,
            _ => return None,
        })
    }
}
