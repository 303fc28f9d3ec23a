//! The energy cycle.

use trunnion_scene::{JointId, LedgerSignal};

use super::driver::{Cruise, PATIENCE};
use super::outcome::Outcome;
use super::rig::Rig;
use super::truck::Control;
use crate::Error;
use crate::plot::{Chart, Series};

/// The distance between the two stations, and the lift at each, in metres.
const DISTANCE: f64 = 30.0;
const LIFT: f64 = 2.0;
/// The rate at which the driver speeds up and slows down, in m/s².
const ACCELERATION: f64 = 0.6;
/// The time between the points of the charts, in seconds.
const INTERVAL: f64 = 0.1;
const KILOJOULE: f64 = 1e3;

/// Adds up the energy of a cycle.
struct Meter {
    since: f64,
    /// Each joint's work at the last sample.
    works: Vec<f64>,
    /// The work of the drives while they drive, and while they hold back.
    given: f64,
    taken: f64,
    /// What its batteries had given when the cycle began, if it has any.
    discharged: Option<f64>,
    /// The time, the speed, the forks' height, and the energy that has been drawn.
    samples: Vec<[f64; 4]>,
}

impl Meter {
    fn new(rig: &Rig) -> Self {
        Self {
            since: rig.time(),
            works: works(rig).collect(),
            given: 0.0,
            taken: 0.0,
            discharged: batteries(rig, "energy"),
            samples: Vec::new(),
        }
    }

    /// The net energy from its batteries or, without any, the work of its drives.
    fn drawn(&self, rig: &Rig) -> f64 {
        let discharged = batteries(rig, "energy").zip(self.discharged);
        discharged.map_or(self.given, |(now, earlier)| now - earlier)
    }

    fn record(&mut self, rig: &Rig) {
        for (earlier, now) in self.works.iter_mut().zip(works(rig)) {
            let work = now - std::mem::replace(earlier, now);
            self.given += work.max(0.0);
            self.taken -= work.min(0.0);
        }
        let time = rig.time() - self.since;
        if self
            .samples
            .last()
            .is_none_or(|last| time > last[0] + INTERVAL)
        {
            let sample = [
                time,
                rig.speed(),
                rig.fork_height(),
                self.drawn(rig) / KILOJOULE,
            ];
            self.samples.push(sample);
        }
    }
}

fn works<'a>(rig: &'a Rig) -> impl Iterator<Item = f64> + 'a {
    let joints = (0..rig.simulation.model.joints.len()).map(JointId::new);
    joints.map(|id| rig.simulation.binding.joint(id).work)
}

/// The sum of a signal over the scene's batteries.
fn batteries(rig: &Rig, signal: &str) -> Option<f64> {
    let elements = rig.simulation.model.elements.entries();
    let batteries = elements.filter(|(_, element)| element.kind.list == "batteries");
    let values = batteries.filter_map(|(id, _)| rig.simulation.binding.element_signal(id, signal));
    values.reduce(|a, b| a + b)
}

fn ledger(rig: &Rig, signal: LedgerSignal) -> f64 {
    (rig.simulation.ledger).read(&rig.simulation.binding.world, signal)
}

pub(super) fn energy_cycle(mut rig: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    rig.need_forks()?;
    rig.need(Control::Lift)?;
    rig.load(1.0)?;
    let mut cruise = Cruise::new(&rig)?;
    let (allowed, error) = (
        3600.0 / rig.truck.setting("cycles"),
        ledger(&rig, LedgerSignal::Error),
    );
    let mut meter = Meter::new(&rig);
    let lifted = stack(&mut rig, &mut meter)?;
    // The speed of a trapezium that covers the distance in the time that the lifts leave.
    let time = (allowed / 2.0 - (rig.time() - meter.since)).max(0.0);
    let slack = time * time - 4.0 * DISTANCE / ACCELERATION;
    let speed = match slack > 0.0 {
        true => cruise.top.min(ACCELERATION * (time - slack.sqrt()) / 2.0),
        false => cruise.top,
    };
    travel(&mut rig, &mut cruise, speed, &mut meter)?;
    stack(&mut rig, &mut meter)?;
    travel(&mut rig, &mut cruise, -speed, &mut meter)?;
    let end = meter.since + allowed;
    rig.run(allowed, |rig| {
        meter.record(rig);
        rig.time() >= end
    })?;

    let duration = rig.time() - meter.since;
    outcome.add("Lift", lifted, "m");
    let fastest = meter
        .samples
        .iter()
        .map(|it| it[1].abs())
        .fold(0.0, f64::max);
    outcome.add("Greatest speed", 3.6 * fastest, "km/h");
    let cycles = outcome.add("Pace", 3600.0 / duration, "cycles an hour");
    outcome.add(
        "Work of the drives in a cycle",
        meter.given / KILOJOULE,
        "kJ",
    );
    outcome.add("Work that they take back", meter.taken / KILOJOULE, "kJ");
    let drawn = meter.drawn(&rig);
    let power = outcome.add("Consumption", drawn / duration / KILOJOULE, "kWh/h");
    let error = ledger(&rig, LedgerSignal::Error) - error;
    outcome.add("Error of the energy ledger", 100.0 * error / drawn, "%");
    outcome.summary = match meter.discharged {
        Some(_) => format!("At {cycles} it draws {power} from its battery."),
        None => format!(
            "At {cycles} its drives do {power} of work. It has no battery, so that leaves out the losses of motors and pumps."
        ),
    };
    if lifted < 0.98 * LIFT {
        outcome
            .warnings
            .push(format!("It lifts the load by only {lifted:.2} m."));
    }
    let curve =
        |name, at: usize| Series::line(name, meter.samples.iter().map(|it| (it[0], it[at])));
    let motions = [curve("Speed (m/s)", 1), curve("Fork height (m)", 2)];
    outcome.charts = vec![
        Chart::fitted("Energy drawn", ["t (s)", "Energy (kJ)"], [curve("", 3)]),
        Chart::fitted("The cycle", ["t (s)", "m/s, m"], motions),
    ];
    Ok(())
}

/// Lifts the load and lowers it again. Returns by how much.
fn stack(rig: &mut Rig, meter: &mut Meter) -> Result<f64, Error> {
    let low = rig.fork_height();
    rig.lift_watching(low + LIFT, &mut |rig| meter.record(rig))?;
    let lifted = rig.fork_height() - low;
    rig.lift_watching(low, &mut |rig| meter.record(rig))?;
    match rig.has_overturned() {
        true => Err("It overturns with the rated load.".to_owned().into()),
        false => Ok(lifted),
    }
}

/// Travels to the other station, forks first if the speed is positive, and stops there.
fn travel(rig: &mut Rig, cruise: &mut Cruise, speed: f64, meter: &mut Meter) -> Result<(), Error> {
    /// The brake is applied this far, in metres, before the station.
    const ARRIVAL: f64 = 0.05;
    let (since, mut left) = (rig.time(), DISTANCE);
    rig.release(Control::Brake);
    cruise.reset();
    let has_arrived = rig.run(PATIENCE + DISTANCE / speed.abs(), |rig| {
        meter.record(rig);
        left -= rig.speed() * speed.signum() * rig.step();
        let rising = ACCELERATION * (rig.time() - since);
        let falling = (2.0 * ACCELERATION * left.max(0.0)).sqrt();
        cruise.hold(rig, speed.abs().min(rising).min(falling).copysign(speed));
        left < ARRIVAL
    })?;
    match has_arrived && rig.stop(|rig| meter.record(rig))? {
        true => Ok(()),
        false => Err("It does not get from one station to the other."
            .to_owned()
            .into()),
    }
}
