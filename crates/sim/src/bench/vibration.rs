//! The tests that shake a truck: thresholds under its seat, and the sway of its mast.

use std::f64::consts::PI;

use nalgebra::{UnitQuaternion, Vector3};
use trunnion_scene::{Geometry, Pose};

use super::driver::{Cruise, PATIENCE};
use super::outcome::Outcome;
use super::rig::Rig;
use super::track::{GRAVITY, SEAT};
use crate::Error;
use crate::plot::{Chart, Series, spectrum};
use crate::record::Statistics;

/// The length of the track, and how far along it the strips lie, in metres.
const TRACK: f64 = 25.0;
const STRIPS: [f64; 2] = [5.0, 15.0];
/// The width of a strip, and its length across the track, in metres.
const STRIP: [f64; 2] = [0.15, 20.0];
/// The share of the rated load that is carried over them.
const LOAD: f64 = 0.6;
/// The upper end of the band of ISO 2631-1, in hertz.
const BAND: f64 = 80.0;

/// The deceleration that bends the mast, in m/s².
const DECELERATION: f64 = 0.3;
/// The time for which the sway is recorded, in seconds.
const SWAYING: f64 = 8.0;
/// A mast that gives by less than this, in metres, is rigid.
const RIGID: f64 = 2e-5;
/// A sway has died away at this share of its first amplitude.
const FADED: f64 = 0.1;

pub(super) fn threshold(mut rig: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    rig.load(LOAD)?;
    let mut cruise = Cruise::new(&rig)?;
    let speed = rig.truck.setting("threshold_speed").min(cruise.top);
    // The track starts once the speed has been right for two seconds.
    let mut unsteady = rig.time();
    rig.run(PATIENCE, |rig| {
        cruise.hold(rig, speed);
        if (rig.speed() / speed - 1.0).abs() > 0.02 {
            unsteady = rig.time();
        }
        rig.time() > unsteady + 2.0
    })?;
    let (since, from, forward) = (rig.time(), rig.axes().translation.vector, rig.forward());
    let (floor, height) = (
        rig.truck.axes.translation.z,
        rig.truck.setting("threshold_height"),
    );
    let heading = UnitQuaternion::from_euler_angles(0.0, 0.0, forward.y.atan2(forward.x));
    // A strip reaches deep into the floor, so that no wheel is pressed through it.
    let size = Vector3::new(STRIP[0], STRIP[1], 1.0);
    let strip = |along| {
        (
            Geometry::Box { size },
            Pose::translation(along, 0.0, height - 0.5),
        )
    };
    let pose = Pose::from_parts(from.xy().push(floor).into(), heading);
    rig.change(|track, _| track.add_fixed("bench.thresholds", pose, STRIPS.map(strip).into()))?;

    let along = format!("({}) * {SEAT}.ax + ({}) * {SEAT}.ay", forward.x, forward.y);
    let mut vertical = rig.simulation.reader(&format!("wk({SEAT}.az)"))?;
    let mut lengthwise = rig.simulation.reader(&format!("wd({along})"))?;
    let (mut ups, mut alongs) = (Vec::new(), Statistics::default());
    let has_crossed = rig.run(3.0 * TRACK / speed, |rig| {
        ups.push([rig.time() - since, vertical.sample(&rig.simulation)]);
        alongs.add(lengthwise.sample(&rig.simulation));
        cruise.hold(rig, speed);
        (rig.axes().translation.vector - from).dot(&forward) > TRACK
    })?;
    if !has_crossed {
        return Err("It does not get over the thresholds.".to_owned().into());
    }
    let all: Statistics = ups.iter().map(|it| it[1]).collect();
    let speed = outcome.add("Mean speed", 3.6 * TRACK / (rig.time() - since), "km/h");
    outcome.add("Height of the thresholds", 1e3 * height, "mm");
    let rms = outcome.add("Vertical, Wk, RMS", all.rms(), "m/s²");
    outcome.add("Vertical, Wk, peak", all.max().max(-all.min()), "m/s²");
    outcome.add("Lengthwise, Wd, RMS", alongs.rms(), "m/s²");
    outcome.summary = format!("At {speed} the seat's weighted vertical acceleration is {rms}.");
    if !rig.simulation.binding.world.contacts().any(|it| it.is_soft) {
        let warning =
            "Its wheels are rigid, so these are the figures of steel wheels. Give them tyres.";
        outcome.warnings.push(warning.to_owned());
    }
    let curve = |points: Vec<[f64; 2]>| [Series::line("", points.into_iter().map(Into::into))];
    let mut lines = spectrum(&ups);
    lines.retain(|[frequency, _]| *frequency <= BAND);
    outcome.charts = vec![
        Chart::fitted(
            "Vertical acceleration of the seat",
            ["t (s)", "m/s², Wk"],
            curve(ups),
        ),
        Chart::fitted(
            "Its spectrum",
            ["Frequency (Hz)", "Amplitude (m/s²)"],
            curve(lines),
        ),
    ];
    Ok(())
}

pub(super) fn mast_sway(mut rig: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    rig.need_forks()?;
    rig.lift(f64::INFINITY)?;
    let unladen = rig.heel();
    outcome.add("Fork height", rig.fork_height(), "m");
    rig.change(|track, truck| track.park(truck))?;
    rig.load(1.0)?;
    let (rest, sag) = (rig.heel(), rig.heel() - unladen);
    if -sag.z > 0.1 * rig.fork_height() && rig.margin() > 0.0 {
        return Err("Its lift does not hold the rated load.".to_owned().into());
    }
    outcome.add(
        "The load moves the heel forward by",
        1e3 * sag.dot(&rig.forward()),
        "mm",
    );
    outcome.add("The load moves the heel down by", -1e3 * sag.z, "mm");
    let (mut curves, mut sentences) = (Vec::new(), Vec::new());
    for (name, direction) in [("Lengthwise", rig.forward()), ("Sideways", rig.left())] {
        let (mut rig, level) = (rig.clone(), Vector3::z() * -GRAVITY);
        rig.settle(|track, _| track.set_gravity(level + direction * DECELERATION))?;
        if rig.margin() <= 0.0 {
            return Err("It tips with the rated load at full height."
                .to_owned()
                .into());
        }
        let offset = |rig: &Rig| (rig.heel() - rest).dot(&direction);
        let amplitude = offset(&rig);
        let amplitude_text = outcome.add(format!("{name}: amplitude"), 1e3 * amplitude, "mm");
        if amplitude < RIGID {
            sentences.push(format!("{name} nothing gives."));
            continue;
        }
        rig.change(|track, _| track.set_gravity(level))?;
        let (since, mut samples) = (rig.time(), Vec::new());
        rig.run(SWAYING, |rig| {
            samples.push((rig.time() - since, 1e3 * offset(rig)));
            false
        })?;
        sentences.push(match decay(&samples) {
            Some([frequency, damping_ratio]) => {
                let frequency = outcome.add(format!("{name}: frequency"), frequency, "Hz");
                outcome.add(format!("{name}: damping"), 100.0 * damping_ratio, "%");
                format!("{name} it sways by {amplitude_text} at {frequency}.")
            }
            None => format!("{name} it gives by {amplitude_text}, and returns without swaying."),
        });
        curves.push(Series::line(name, samples));
    }
    outcome.summary = sentences.join(" ");
    let chart = |curves| Chart::fitted("Sway of the forks", ["t (s)", "Offset (mm)"], curves);
    outcome
        .charts
        .extend((!curves.is_empty()).then(|| chart(curves)));
    Ok(())
}

/// The frequency and the damping ratio of a free vibration that starts at a peak, by the
/// logarithmic decrement of its half cycles. `None` if it never swings back.
fn decay(samples: &[(f64, f64)]) -> Option<[f64; 2]> {
    let late = &samples[samples.len() / 2..];
    let middle = late.iter().map(|it| it.1).sum::<f64>() / late.len() as f64;
    let first = samples.first()?.1 - middle;
    // The peak of each half cycle. A new one begins once the other side is well reached.
    let mut peaks = vec![(0.0, first)];
    for (time, offset) in samples.iter().map(|&(time, value)| (time, value - middle)) {
        let last = peaks.last_mut()?;
        if offset / last.1 > 1.0 {
            *last = (time, offset);
        } else if offset * last.1 < 0.0 && offset.abs() > FADED * first.abs() {
            peaks.push((time, offset));
        }
    }
    // The recording may have ended before the last half cycle's peak.
    peaks.pop_if(|last| Some(last.0) == samples.last().map(|it| it.0));
    let [start, second, ..] = peaks[..] else {
        return None;
    };
    let (last, halves) = (peaks[peaks.len() - 1], (peaks.len() - 1) as f64);
    // Swings from peak to peak do not depend on where the middle lies.
    let decrement = match peaks[..] {
        [_, .., before, last] => {
            ((start.1 - second.1) / (before.1 - last.1)).abs().ln() / (halves - 1.0)
        }
        _ => (start.1 / last.1).abs().ln(),
    };
    Some([
        halves / (2.0 * (last.0 - start.0)),
        decrement / decrement.hypot(PI),
    ])
}
