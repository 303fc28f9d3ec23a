//! The braking test.

use super::outcome::{Grade, Outcome};
use super::rig::Rig;
use super::truck::Control;
use crate::Error;
use crate::plot::{Chart, Series};

/// The truck is watched for this long after it stands, in seconds, as it may still be pitching over.
const AFTERMATH: f64 = 1.5;

pub(super) fn braking(mut start: Rig, outcome: &mut Outcome) -> Result<(), Error> {
    start.tilt_back()?;
    let (mut speeds, mut margins, mut sentences) = (Vec::new(), Vec::new(), Vec::new());
    let cases = [("Laden", 1.0), ("Unladen", 0.0)];
    let mut has_passed = true;
    for (name, load) in &cases[usize::from(start.need_forks().is_err())..] {
        let mut rig = start.clone();
        rig.load(*load)?;
        let speed = rig.reach_top_speed()?;
        let (since, from) = (rig.time(), rig.axes().translation.vector);
        let (mut samples, mut pitch) = (Vec::new(), 0.0_f64);
        let mut has_grounded = false;
        let mut sample = |rig: &Rig| {
            samples.push([rig.time() - since, 3.6 * rig.speed(), 1e3 * rig.margin()]);
            pitch = pitch.max(rig.lean());
            has_grounded |= rig.margin() == 0.0 && rig.is_grounded();
            rig.has_overturned()
        };
        let has_stopped = rig.stop(|rig| _ = sample(rig))?;
        let (time, distance) = (
            rig.time() - since,
            (rig.axes().translation.vector - from).xy().norm(),
        );
        let has_overturned = rig.run(AFTERMATH, |rig| sample(rig))?;
        let speed_text = outcome.add(format!("{name}: speed"), 3.6 * speed, "km/h");
        sentences.push(if has_overturned {
            format!("{name}, it pitches over from {speed_text}.")
        } else if has_stopped {
            let distance_text = outcome.add(format!("{name}: distance"), distance, "m");
            outcome.add(format!("{name}: time"), time, "s");
            let deceleration = speed * speed / (2.0 * distance);
            outcome.add(format!("{name}: mean deceleration"), deceleration, "m/s²");
            format!("{name}, it stops from {speed_text} in {distance_text}.")
        } else {
            format!("{name}, it does not stop from {speed_text}.")
        });
        let least = samples.iter().map(|it| it[2]).fold(f64::INFINITY, f64::min);
        outcome.add(format!("{name}: least margin"), least, "mm");
        let pitch = outcome.add(format!("{name}: greatest pitch"), pitch.to_degrees(), "deg");
        if least == 0.0 && !has_overturned {
            let end = if has_grounded {
                ", and it strikes the floor"
            } else {
                ""
            };
            sentences.push(format!("Wheels lift as it pitches by {pitch}{end}."));
        }
        has_passed &= has_stopped && !has_overturned && !has_grounded;
        speeds.push(Series::line(*name, samples.iter().map(|it| (it[0], it[1]))));
        margins.push(Series::line(*name, samples.iter().map(|it| (it[0], it[2]))));
    }
    if !start.has(Control::Brake) {
        sentences.push("It has no brake input, so its drive alone stops it.".to_owned());
    }
    (outcome.grade, outcome.summary) = (Grade::of(has_passed), sentences.join(" "));
    outcome.charts = vec![
        Chart::fitted("Speed", ["t (s)", "Speed (km/h)"], speeds),
        Chart::fitted("Margin to tipping", ["t (s)", "Margin (mm)"], margins),
    ];
    Ok(())
}
