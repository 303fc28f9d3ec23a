//! The tests of a parked truck: the tilt table and the load chart.

use nalgebra::Vector3;

use super::driver::TRAVEL_HEIGHT;
use super::outcome::{Grade, Outcome};
use super::rig::Rig;
use super::track::{GRAVITY, Track, leaning};
use super::truck::{Control, Truck};
use crate::Error;
use crate::plot::{Chart, Series};

/// A truck has tipped once its margin is below this, in metres.
const TIPPED: f64 = 1e-4;
/// The table turns no further than this, in radians.
const STEEPEST: f64 = 1.1;
/// The load centres of the chart, as multiples of the rated one.
const CENTERS: [f64; 5] = [0.8, 1.0, 1.2, 1.6, 2.0];

fn park_and_lock(track: &mut Track, truck: &Truck) {
    track.park(truck);
    if let Some(mast) = &truck.mast {
        track.lock(truck, &mast.slides);
    }
}

pub(super) fn tilt_table(start: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    start.need_forks()?;
    let top_speed = start.clone().reach_top_speed().unwrap_or_default();
    let (mut low, mut high) = (start.clone(), start);
    high.lift(f64::INFINITY)?;
    let upright = high.clone();
    outcome.add("Fork height for stacking", high.fork_height(), "m");
    high.tilt_back()?;
    low.tilt_back()?;
    // The slopes of ISO 22915-2 for trucks under 5 t.
    let travelling = (0.15 + 0.014 * 3.6 * top_speed).min(0.5);
    let cases = [
        ("Stacking, forward", upright, 1.0, false, 0.04),
        ("Travelling, forward", low.clone(), 1.0, false, 0.18),
        ("Stacking, sideways", high, 1.0, true, 0.06),
        ("Unladen, sideways", low, 0.0, true, travelling),
    ];
    let (mut curves, mut missed) = (Vec::new(), Vec::new());
    for (name, mut rig, load, is_sideways, required) in cases {
        rig.change(park_and_lock)?;
        rig.load(load)?;
        let ways = match is_sideways {
            true => Vec::from([rig.left(), -rig.left()].map(|side| edge_toward(&rig, side))),
            false => vec![rig.forward()],
        };
        let tilts = ways.into_iter().map(|way| tilt(rig.clone(), way));
        let tilts = tilts.collect::<Result<Vec<_>, _>>()?;
        let end = |curve: &Vec<(f64, f64)>| curve.last().map_or(0.0, |last| last.0);
        let curve = tilts.into_iter().min_by(|a, b| end(a).total_cmp(&end(b)));
        let curve = curve.unwrap_or_default();
        let (angle, slope) = (end(&curve), end(&curve).to_radians().tan());
        outcome.add(format!("{name}: tips at"), angle, "deg");
        let slope_text = outcome.add(format!("{name}: slope"), 100.0 * slope, "%");
        let required_text = outcome.add(format!("{name}: required"), 100.0 * required, "%");
        if slope < required {
            missed.push(format!(
                "{name}: it tips at {slope_text}, and needs {required_text}."
            ));
        }
        curves.push(Series::line(name, curve));
    }
    outcome.grade = Grade::of(missed.is_empty());
    outcome.summary = match missed.is_empty() {
        true => "It stands on all four required slopes.".to_owned(),
        false => missed.join(" "),
    };
    let axes = ["Angle of the table (deg)", "Margin to tipping (mm)"];
    outcome
        .charts
        .push(Chart::fitted("Margin to tipping", axes, curves));
    Ok(())
}

/// The outward normal of the longest edge of the support polygon on this side.
fn edge_toward(rig: &Rig, side: Vector3<f64>) -> Vector3<f64> {
    let polygon = rig.stability().map(|it| it.polygon).unwrap_or_default();
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let normals = edges.map(|(from, to)| (to - from).cross(&Vector3::z()));
    let widest = normals.max_by(|a, b| a.dot(&side).total_cmp(&b.dot(&side)));
    widest.and_then(|it| it.try_normalize(0.0)).unwrap_or(side)
}

/// The margin in millimetres against the angle in degrees, until the truck tips. Leaning gravity is
/// the same as leaning the floor. The truck comes to rest at each angle, as a swaying one tips too soon.
fn tilt(mut rig: Rig, downhill: Vector3<f64>) -> Result<Vec<(f64, f64)>, Error> {
    /// The first and the greatest turn between two rests, in radians.
    const TURNS: [f64; 2] = [0.03, 0.15];
    /// The share of the remaining angle, by the last secant, that each turn takes.
    const SHARE: f64 = 0.75;
    /// The last secant reaches over no more than this, in radians.
    const EXTRAPOLATED: f64 = 0.003;
    /// The angle is known well enough once one this much greater has tipped the truck.
    const BRACKET: f64 = 3e-4;
    let mut curve = vec![(0.0, 1e3 * rig.margin())];
    let (mut angle, mut turn, mut tipped) = (0.0_f64, TURNS[0], STEEPEST);
    while rig.margin() >= TIPPED && tipped - angle > BRACKET {
        let (mut trial, next) = (rig.clone(), (angle + turn).min(angle.midpoint(tipped)));
        trial.settle(|track, _| track.set_gravity(leaning(downhill, next)))?;
        if trial.margin() < TIPPED {
            tipped = next;
            continue;
        }
        let [before, left] = [&rig, &trial].map(|rig| distance_to_edge(rig, downhill));
        let rest = left * (next - angle) / (before - left).max(0.0);
        (rig, angle, turn) = (trial, next, (SHARE * rest).min(TURNS[1]));
        curve.push((angle.to_degrees(), 1e3 * rig.margin()));
        if rest < EXTRAPOLATED {
            angle = tipped.min(angle + rest);
            break;
        }
    }
    curve.push((angle.to_degrees(), 0.0));
    Ok(curve)
}

/// How far the support polygon reaches beyond the centre of pressure in a direction.
fn distance_to_edge(rig: &Rig, direction: Vector3<f64>) -> f64 {
    rig.stability().map_or(0.0, |it| {
        let corners = it
            .polygon
            .iter()
            .map(|corner| corner - it.center_of_pressure);
        corners.map(|arm| arm.dot(&direction)).fold(0.0, f64::max)
    })
}

pub(super) fn load_chart(mut rig: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    rig.need_forks()?;
    let (rated, rated_center) = (rig.truck.rated_load, rig.truck.setting("load_center"));
    let mut rigs = vec![rig.clone()];
    if rig.has(Control::Lift) {
        let mut middle = rig.clone();
        rig.lift(f64::INFINITY)?;
        middle.lift(rig.fork_height().midpoint(TRAVEL_HEIGHT))?;
        rigs.extend([middle, rig]);
    }
    let (mut curves, mut least) = (Vec::new(), None);
    for mut rig in rigs {
        let (height, slope) = (rig.fork_height(), rig.truck.setting("slope").atan());
        let gravity = leaning(rig.forward(), slope);
        rig.settle(|track, truck| {
            park_and_lock(track, truck);
            track.set_gravity(gravity);
        })?;
        let mut points = Vec::new();
        for center in CENTERS.map(|share| share * rated_center) {
            let Some(load) = tipping_load(rig.clone(), center, slope)? else {
                continue;
            };
            let name = format!("Forks at {height:.1} m, centre {:.0} mm", 1e3 * center);
            outcome.add(name, load, "kg");
            points.push((1e3 * center, load));
            if center == rated_center {
                least = Some(least.map_or(load, |least| load.min(least)));
            }
        }
        curves.push(Series::line(format!("Forks at {height:.1} m"), points));
    }
    outcome.grade = Grade::of(least.is_none_or(|least| least > rated));
    outcome.summary = match least {
        Some(least) => {
            outcome.add("Least tipping load at the rated centre", least, "kg");
            let ratio = least / rated;
            format!("At the rated centre {least:.0} kg tips it, {ratio:.2} times the rated load.")
        }
        None => "No load at the rated centre tips it, as that lies within the wheels.".to_owned(),
    };
    curves.push(Series::line("Rated load", [(1e3 * rated_center, rated)]));
    let axes = ["Load centre (mm)", "Load (kg)"];
    outcome
        .charts
        .push(Chart::fitted("Tipping load", axes, curves));
    Ok(())
}

/// The load that tips a truck forward, if any does. It is approached from below by secants of the
/// restoring moment, so the truck gives as it would under that load, and never falls over.
fn tipping_load(mut rig: Rig, center: f64, slope: f64) -> Result<Option<f64>, Error> {
    /// The share of the remaining load that each trial adds.
    const SHARE: f64 = 0.85;
    /// The last secant reaches over no more than this share of the load.
    const EXTRAPOLATED: f64 = 0.03;
    /// A load with a shorter lever than this, in metres, would crush the truck before it tipped it.
    const SHORTEST_ARM: f64 = 0.05;
    const MAX_TRIALS: usize = 16;
    let forward = rig.forward();
    // In kilogram metres.
    let moment = |rig: &Rig| {
        let wheels = rig.stability().into_iter().flat_map(|it| it.wheels);
        distance_to_edge(rig, forward) * wheels.map(|it| it.load).sum::<f64>() / GRAVITY
    };
    let Some(pressure) = rig.stability().map(|it| it.center_of_pressure.coords) else {
        return Ok(Some(0.0));
    };
    let ahead = (rig.heel() - pressure).dot(&forward) + center - distance_to_edge(&rig, forward);
    let mut arm = ahead * slope.cos() + (rig.fork_height() + center) * slope.sin();
    let (mut load, mut share) = (0.0, SHARE);
    for _ in 0..MAX_TRIALS {
        let rest = moment(&rig) / arm;
        if arm < SHORTEST_ARM {
            return Ok(None);
        } else if rest <= EXTRAPOLATED * load || rig.margin() < TIPPED {
            return Ok(Some(load + rest));
        }
        let mut trial = rig.clone();
        trial.settle(|track, truck| track.load(truck, load + share * rest, center))?;
        if trial.margin() < TIPPED {
            share /= 2.0;
        } else {
            arm = (moment(&rig) - moment(&trial)) / (share * rest);
            (rig, load) = (trial, load + share * rest);
        }
    }
    // Something has given way before the moment was used up. It stood under this load.
    Ok(Some(load))
}
