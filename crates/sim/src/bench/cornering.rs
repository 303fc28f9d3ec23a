//! The tests at full lock: the J-turn and the aisle width.

use std::f64::consts::FRAC_PI_2;

use super::driver::{Cruise, PATIENCE};
use super::outcome::{Grade, Outcome};
use super::rig::Rig;
use super::truck::Control;
use crate::plot::{Chart, Series};
use crate::{Error, SweptPath};

/// The speeds at which the J-turn begins, as shares of the top speed.
const ENTRY_SPEEDS: [f64; 3] = [0.5, 0.7, 0.9];
/// A J-turn is given up after this long, in seconds.
const LONGEST_TURN: f64 = 10.0;
/// The speed of the turn into a rack, in m/s.
const CREEP: f64 = 0.4;
/// The clearance of a working aisle, in metres: 100 mm to each side.
const CLEARANCE: f64 = 0.2;

/// One J-turn.
struct Turn {
    /// The time, the margin in millimetres, and the horizontal acceleration.
    samples: Vec<[f64; 3]>,
    roll: f64,
    has_overturned: bool,
    /// How far it travelled along its first direction, if it turned a right angle.
    advance: Option<f64>,
    path: Option<SweptPath>,
}

impl Turn {
    fn drive(mut rig: Rig, side: f64) -> Result<Self, Error> {
        let (since, from, direction) = (rig.time(), rig.axes().translation.vector, rig.forward());
        let frame = &rig.simulation.model.bodies[rig.truck.frame].name;
        let mut acceleration = rig.simulation.reader(&format!(
            "hypot(lowpass({frame}.ax, 3 Hz), lowpass({frame}.ay, 3 Hz))"
        ))?;
        let (mut samples, mut roll, mut advance) = (Vec::new(), 0.0_f64, None);
        let mut path = SweptPath::new(&rig.simulation.model);
        rig.run(LONGEST_TURN, |rig| {
            let (margin, acceleration) = (rig.margin(), acceleration.sample(&rig.simulation));
            samples.push([rig.time() - since, 1e3 * margin, acceleration]);
            roll = roll.max(rig.lean());
            path.iter_mut().for_each(|it| it.sample(&rig.simulation));
            if advance.is_none() && rig.turned_from(direction).abs() > FRAC_PI_2 {
                advance = Some((rig.axes().translation.vector - from).dot(&direction));
            }
            rig.push(Control::Drive, 1.0);
            rig.push(Control::Steer, side);
            // On two wheels, it may yet go over.
            rig.has_overturned() || (advance.is_some() && margin > 0.0)
        })?;
        let has_overturned = rig.has_overturned();
        Ok(Self {
            samples,
            roll,
            has_overturned,
            advance,
            path,
        })
    }

    fn least_margin(&self) -> f64 {
        self.samples
            .iter()
            .map(|it| it[1])
            .fold(f64::INFINITY, f64::min)
    }
}

pub(super) fn j_turn(mut rig: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    rig.need(Control::Steer)?;
    let top = rig.clone().reach_top_speed()?;
    let (mut margins, mut accelerations) = (Vec::new(), Vec::new());
    let (mut path, mut has_turned) = (None, false);
    outcome.grade = Grade::Passed;
    for speed in ENTRY_SPEEDS.map(|share| share * top) {
        rig.run(PATIENCE, |rig| {
            rig.push(Control::Drive, 1.0);
            rig.speed() >= speed
        })?;
        let [left, right] = [
            Turn::drive(rig.clone(), 1.0)?,
            Turn::drive(rig.clone(), -1.0)?,
        ];
        let danger = |turn: &Turn| (-turn.least_margin(), turn.roll);
        let turn = if danger(&right) > danger(&left) {
            right
        } else {
            left
        };
        let name = format!("From {:.1} km/h", 3.6 * speed);
        let peak = turn.samples.iter().map(|it| it[2]).fold(0.0, f64::max);
        let margin = outcome.add(format!("{name}: least margin"), turn.least_margin(), "mm");
        let roll = outcome.add(
            format!("{name}: greatest roll"),
            turn.roll.to_degrees(),
            "deg",
        );
        outcome.add(format!("{name}: greatest acceleration"), peak, "m/s²");
        if let Some(advance) = turn.advance {
            outcome.add(format!("{name}: advance"), advance, "m");
        }
        outcome.summary = if turn.has_overturned {
            format!("{name} it overturns.")
        } else if turn.least_margin() > 0.0 {
            format!("{name} it keeps a margin of {margin}.")
        } else {
            format!(
                "{name} its margin is used up and it rolls by {roll}, but it does not overturn."
            )
        };
        let curve = |at: usize| Series::line(&name, turn.samples.iter().map(|it| (it[0], it[at])));
        margins.push(curve(1));
        accelerations.push(curve(2));
        has_turned |= turn.advance.is_some() || turn.has_overturned;
        path = turn
            .path
            .map(|path| path.chart(&format!("{name}, seen from above")));
        if turn.has_overturned {
            outcome.grade = Grade::Failed;
            break;
        }
    }
    if !has_turned {
        return Err(
            format!("It does not turn a right angle in {LONGEST_TURN} s at full lock.").into(),
        );
    }
    outcome.charts = vec![
        Chart::fitted("Margin to tipping", ["t (s)", "Margin (mm)"], margins),
        Chart::fitted(
            "Horizontal acceleration",
            ["t (s)", "m/s², below 3 Hz"],
            accelerations,
        ),
    ];
    outcome.charts.extend(path);
    Ok(())
}

pub(super) fn aisle(mut rig: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    /// The steering has this long to reach full lock, in seconds.
    const STEERING: f64 = 3.0;
    rig.need(Control::Steer)?;
    rig.load(1.0)?;
    let mut cruise = Cruise::new(&rig)?;
    let direction = rig.forward();
    let mut path = SweptPath::new(&rig.simulation.model).ok_or("It has no wheels.".to_owned())?;
    let since = rig.time();
    let has_turned = rig.run(PATIENCE, |rig| {
        path.sample(&rig.simulation);
        rig.push(Control::Steer, 1.0);
        if rig.time() > since + STEERING {
            cruise.hold(rig, CREEP);
        }
        rig.turned_from(direction).abs() > FRAC_PI_2
    })?;
    if !has_turned {
        return Err("It does not turn a right angle at full lock."
            .to_owned()
            .into());
    }
    path.record(&rig.simulation);
    outcome.add("Swept width", 1e3 * path.aisle_width(), "mm");
    let width = 1e3 * (path.aisle_width() + CLEARANCE);
    outcome.add("Working aisle", width, "mm");
    outcome.summary = format!("To stack at a right angle it needs an aisle of {width:.0} mm.");
    outcome.charts.push(path.chart("Swept path"));
    Ok(())
}
