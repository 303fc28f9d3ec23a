//! A truck in motion on the bench: its steps, its levers and its instruments.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use nalgebra::Vector3;
use trunnion_scene::{InputId, Model, PointSignal, Pose, Signal, Signals};

use super::track::{SETTLING, Track};
use super::truck::{Control, Truck};
use crate::{AlertCounts, AlertKind, Error, Simulation, Stability};

/// A truck that leans further than this, in radians, is overturning.
const OVERTURNED: f64 = 0.5;

/// The first alert of each kind, from a rig and all its clones.
pub(super) type Alerts = Arc<Mutex<BTreeMap<AlertKind, String>>>;

#[derive(Clone)]
pub(super) struct Rig<'a> {
    pub truck: &'a Truck,
    pub simulation: Simulation,
    pub alerts: Alerts,
    /// The inputs of each control, each with the sign that makes it drive forks first, raise the
    /// forks or tilt them back.
    pub levers: [Vec<(InputId, f64)>; 5],
    track: Track,
    checks: AlertCounts,
    stop: &'a AtomicBool,
}

impl<'a> Rig<'a> {
    /// The unladen truck, at rest.
    pub fn new(scene: &Model, truck: &'a Truck, stop: &'a AtomicBool) -> Result<Self, Error> {
        let track = Track::new(scene, truck);
        let lever = |control| truck.inputs(scene, control).into_iter().map(|id| (id, 1.0));
        let mut rig = Self {
            truck,
            simulation: Simulation::new(Arc::new(track.model.clone()))?,
            alerts: Alerts::default(),
            levers: Control::ALL.map(|control| lever(control).collect()),
            track,
            checks: AlertCounts::default(),
            stop,
        };
        rig.simulation.settle()?;
        rig.wait(0.1)?;
        match rig.stability() {
            Some(_) if !rig.has_overturned() => Ok(rig),
            _ => Err("The unladen truck does not stand on its wheels."
                .to_owned()
                .into()),
        }
    }

    /// Calls `act` before each step, until it returns true or the time is over. Returns which.
    pub fn run(
        &mut self,
        time: f64,
        mut act: impl FnMut(&mut Self) -> bool,
    ) -> Result<bool, Error> {
        let mut is_done = false;
        for _ in 0..self.simulation.steps_in(time).max(1) {
            self.check_stop()?;
            is_done = act(self);
            if is_done {
                break;
            }
            self.checks.prepare(&self.simulation);
            self.simulation.step()?;
            self.checks.record(&self.simulation);
        }
        let found = self.checks.alerts().filter(|(_, it)| !it.kind.is_note());
        if let Ok(mut alerts) = self.alerts.lock() {
            for (_, alert) in found {
                alerts
                    .entry(alert.kind)
                    .or_insert_with(|| alert.to_string());
            }
        }
        Ok(is_done)
    }

    pub fn wait(&mut self, time: f64) -> Result<(), Error> {
        self.run(time, |_| false).map(drop)
    }

    fn check_stop(&self) -> Result<(), Error> {
        match self.stop.load(Ordering::Relaxed) {
            true => Err("It was stopped.".to_owned().into()),
            false => Ok(()),
        }
    }

    /// Changes the track or the truck as they move.
    pub fn change(&mut self, change: impl FnOnce(&mut Track, &Truck)) -> Result<(), Error> {
        change(&mut self.track, self.truck);
        Ok(self
            .simulation
            .replace(Arc::new(self.track.model.clone()))?)
    }

    /// The same for a truck that stands, which then comes to rest.
    pub fn settle(&mut self, change: impl FnOnce(&mut Track, &Truck)) -> Result<(), Error> {
        self.check_stop()?;
        self.change(change)?;
        self.checks = AlertCounts::default();
        Ok(self.simulation.come_to_rest(SETTLING)?)
    }

    /// Puts this share of the rated load on the forks, if there are any.
    pub fn load(&mut self, share: f64) -> Result<(), Error> {
        let center = self.truck.setting("load_center");
        self.settle(|track, truck| track.load(truck, share * truck.rated_load, center))
    }

    pub fn has(&self, control: Control) -> bool {
        !self.levers[control as usize].is_empty()
    }

    /// Fails unless the truck has this control.
    pub fn need(&self, control: Control) -> Result<(), Error> {
        let name = control.name();
        let missing =
            || format!("No input makes the truck {name}. Choose one as the bench's `{name}`.");
        Ok(self.has(control).then_some(()).ok_or_else(missing)?)
    }

    /// Fails unless the truck has forks.
    pub fn need_forks(&self) -> Result<(), Error> {
        let missing =
            "No forks are found. Choose the body that carries them as the bench's `carriage`.";
        Ok(self.track.heel().map(drop).ok_or(missing.to_owned())?)
    }

    /// Moves a lever for one step toward a deflection from −1 to 1, as fast as its key would.
    /// Returns whether it is there.
    pub fn push(&mut self, control: Control, deflection: f64) -> bool {
        self.move_lever(control, deflection, self.step())
    }

    /// Lets go of a lever at once.
    pub fn release(&mut self, control: Control) {
        self.move_lever(control, 0.0, f64::INFINITY);
    }

    fn move_lever(&mut self, control: Control, deflection: f64, time: f64) -> bool {
        let Simulation { model, inputs, .. } = &mut self.simulation;
        let mut is_there = true;
        for &(id, sign) in &self.levers[control as usize] {
            let (input, now) = (&model.inputs[id], inputs.value(id));
            let end = input.range[usize::from(sign * deflection > 0.0)];
            let goal = input.default + deflection.abs().min(1.0) * (end - input.default);
            let reach = input.rate() * time;
            let is_far = (goal - now).abs() > reach;
            inputs.set(
                model,
                id,
                if is_far {
                    now + reach.copysign(goal - now)
                } else {
                    goal
                },
            );
            is_there &= !is_far;
        }
        is_there
    }

    pub fn step(&self) -> f64 {
        self.simulation.model.solver.step
    }

    pub fn time(&self) -> f64 {
        self.simulation.time()
    }

    /// The truck's axes in the world, as they have moved with its frame.
    pub fn axes(&self) -> Pose {
        let (frame, simulation) = (self.truck.frame, &self.simulation);
        let drawn = simulation.model.bodies[frame].pose;
        simulation.binding.body(frame).pose * drawn.inv_mul(&self.truck.axes)
    }

    /// The level direction of the forks.
    pub fn forward(&self) -> Vector3<f64> {
        (self.axes() * Vector3::x()).xy().normalize().push(0.0)
    }

    pub fn left(&self) -> Vector3<f64> {
        Vector3::z().cross(&self.forward())
    }

    /// The angle by which the truck has turned left since it faced this way.
    pub fn turned_from(&self, direction: Vector3<f64>) -> f64 {
        direction
            .dot(&-self.left())
            .atan2(direction.dot(&self.forward()))
    }

    /// The speed forks first.
    pub fn speed(&self) -> f64 {
        let frame = self.simulation.binding.body(self.truck.frame);
        frame.velocity.dot(&self.forward())
    }

    /// The frame's angle to the vertical.
    pub fn lean(&self) -> f64 {
        (self.axes() * Vector3::z()).angle(&Vector3::z())
    }

    pub fn has_overturned(&self) -> bool {
        self.lean() > OVERTURNED
    }

    /// Whether a part of the truck that is no wheel presses on the floor.
    pub fn is_grounded(&self) -> bool {
        let Simulation { model, binding, .. } = &self.simulation;
        let is_wheel = |id| {
            self.truck
                .hubs
                .iter()
                .any(|&hub| model.joints[hub].body == id)
        };
        let mut loaded = binding
            .world
            .contacts()
            .filter(|it| it.force != Vector3::zeros());
        loaded.any(|contact| {
            let mut bodies = contact.bodies.iter().filter_map(|&it| binding.body_of(it));
            bodies.clone().any(|id| model.bodies[id].fixed) && !bodies.any(is_wheel)
        })
    }

    /// The heel of the forks in the world. Without forks, the truck's origin.
    pub fn heel(&self) -> Vector3<f64> {
        let Some(heel) = self.track.heel() else {
            return self.axes().translation.vector;
        };
        let signals = self.simulation.signals();
        Vector3::from_fn(|axis, _| signals.read(Signal::Point(heel, PointSignal::Position(axis))))
    }

    /// The height of the top of the forks above the floor.
    pub fn fork_height(&self) -> f64 {
        self.heel().z - self.truck.axes.translation.z
    }

    /// The sine of the angle at which the forks point up.
    pub fn fork_pitch(&self) -> f64 {
        self.truck.mast.as_ref().map_or(0.0, |mast| {
            (self.simulation.binding.body(mast.carriage).pose * mast.heel * Vector3::x()).z
        })
    }

    pub fn stability(&self) -> Option<Stability> {
        let mut vehicles = self.simulation.vehicles.iter();
        (vehicles.find(|it| it.holds(self.truck.frame))?).stability(&self.simulation.binding)
    }

    /// The margin to tipping, in metres.
    pub fn margin(&self) -> f64 {
        self.stability().map_or(0.0, |stability| stability.margin)
    }
}
