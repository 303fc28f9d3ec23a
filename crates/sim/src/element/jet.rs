//! A jet of air.

use std::any::Any;

use nalgebra::{Isometry3, Vector3};
use trunnion_dynamics::{self as dynamics, JetLoad, Outflow, World};
use trunnion_scene::schema::JET;
use trunnion_scene::{BodyId, Diagnostic, Element, Expr, Model};

use super::interface::{FrameAt, Inputs};
use super::{Built, Exerted, ForceElement, Handles};

/// The reach in diameters, unless it is given. There the air has 3 % of its first speed.
const REACH: f64 = 200.0;

/// Where a jet's nozzle is, and its form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nozzle {
    /// `None` is the world.
    pub body: Option<BodyId>,
    /// It blows along its Z axis.
    pub body_from_nozzle: Isometry3<f64>,
    pub jet: dynamics::Jet,
}

impl Nozzle {
    /// `None` for an element of another kind, and for a jet with invalid values.
    pub fn new(element: &Element) -> Option<Self> {
        let given = Some(&element.properties).filter(|it| it.tag == JET.name)?;
        let body = given.body("body").flatten();
        let direction = given.vector("direction")?.try_normalize(0.0)?;
        let frame = dynamics::Joint::frame(given.vector("position")?, direction, None);
        let diameter = given.number("diameter")?;
        Some(Self {
            body,
            body_from_nozzle: body.map_or(element.frame * frame, |_| frame),
            jet: dynamics::Jet {
                diameter,
                spread: given.number("spread")?,
                reach: given.number("reach").unwrap_or(REACH * diameter),
            },
        })
    }
}

#[derive(Clone, Debug)]
struct AirJet {
    nozzle: Nozzle,
    discharge_coefficient: f64,
    /// The pressure and the valve.
    inputs: [Expr; 2],
    carrier: dynamics::BodyId,
    /// The handle of each of the model's bodies.
    bodies: Vec<dynamics::BodyId>,
    /// The steps in which it has blown.
    steps: u32,
    air_used: f64,
    /// These are of the last step. The loads end with the recoil.
    outflow: Outflow,
    loads: Vec<JetLoad>,
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let given = &element.properties;
    if given.vector("direction") == Some(Vector3::zeros()) {
        return Err(Diagnostic::error("its `direction` cannot be zero"));
    }
    let jet = || {
        Some(AirJet {
            nozzle: Nozzle::new(element)?,
            discharge_coefficient: given.number("discharge_coefficient")?,
            inputs: [given.expr("pressure")?, given.expr("valve")?],
            carrier: dynamics::BodyId::WORLD,
            bodies: vec![dynamics::BodyId::WORLD; model.bodies.len()],
            steps: 0,
            air_used: 0.0,
            outflow: Outflow::default(),
            loads: Vec::new(),
        })
    };
    Ok(jet().map(|jet| Box::new(jet) as _))
}

impl ForceElement for AirJet {
    fn attach(&mut self, world: &mut World, handles: &Handles, earlier: Option<&dyn Any>) {
        let mouth = self.nozzle.body_from_nozzle.translation.vector;
        self.carrier = world.node_at(handles.body(self.nozzle.body), &mouth);
        for (index, handle) in self.bodies.iter_mut().enumerate() {
            *handle = handles.body(Some(BodyId::new(index)));
        }
        if let Some(earlier) = earlier.and_then(|earlier| earlier.downcast_ref::<Self>()) {
            (self.steps, self.air_used) = (earlier.steps, earlier.air_used);
        }
    }

    fn inputs(&self) -> Option<Inputs> {
        Some(Inputs {
            noun: "pressure or valve",
            exprs: self.inputs.to_vec(),
            // It is shut while the model settles.
            speeds: 2,
        })
    }

    fn apply(&mut self, world: &mut World, inputs: &[f64]) {
        let opening = self.discharge_coefficient * inputs[1].clamp(0.0, 1.0);
        self.outflow = self.nozzle.jet.outflow(inputs[0].max(0.0), opening);
        self.loads.clear();
        let Outflow { thrust, flow } = self.outflow;
        if thrust == 0.0 {
            return;
        }
        let nozzle = world.body(self.carrier).pose * self.nozzle.body_from_nozzle;
        world.jet_loads(
            &self.nozzle.jet,
            &nozzle,
            thrust,
            self.steps,
            &mut self.loads,
        );
        self.loads.push(JetLoad {
            body: self.carrier,
            point: nozzle.translation.vector,
            force: nozzle * Vector3::z() * -thrust,
        });
        for load in &self.loads {
            let arm = load.point - world.center_of_mass(load.body);
            world.add_load(load.body, load.force, None, arm.cross(&load.force));
        }
        self.steps = self.steps.wrapping_add(1);
        self.air_used += flow * world.settings().step;
    }

    fn signal(&self, _: &World, name: &str) -> Option<f64> {
        Some(match name {
            "thrust" => self.outflow.thrust,
            "force" => {
                let on_others = self.loads.iter().filter(|it| it.body != self.carrier);
                on_others.map(|it| it.force).sum::<Vector3<f64>>().norm()
            }
            "air_flow" => self.outflow.flow,
            "air_used" => self.air_used,
            _ => return None,
        })
    }

    fn exerted(&self, _: &World, _: FrameAt) -> Vec<Exerted> {
        let on_body = |load: &JetLoad| {
            let index = self.bodies.iter().position(|&it| it == load.body);
            let body = index
                .map(BodyId::new)
                .or_else(|| self.nozzle.body.filter(|_| load.body == self.carrier))?;
            Some(Exerted::force(Some(body), load.point, load.force))
        };
        self.loads.iter().filter_map(on_body).collect()
    }
}
