//! What a run says on standard error when it ends: alerts, the replay's agreement, and requirements.

use trunnion_sim::record::Recording;
use trunnion_sim::{AlertCounts, AlertKind, Simulation, Verdict};

use crate::failure::{Failure, log};

/// Gives the worst alert of each kind, but for jams of parts.
pub fn report_alerts(alerts: &AlertCounts, steps: u64) {
    for (count, alert) in alerts.alerts() {
        if alert.kind == AlertKind::PartsJammed {
            continue;
        }
        let severity = if alert.kind.is_note() {
            "note"
        } else {
            "warning"
        };
        let how_often = |what| format!("{count} of {steps} steps {what}: ");
        // The other checks sample the steps, so their counts say little.
        let preamble = match alert.kind {
            AlertKind::Jammed => how_often("were jammed, and so did not converge. The first"),
            AlertKind::NotConverged => how_often("did not converge. The worst"),
            AlertKind::TooFewSubsteps => how_often("had too few substeps. The first"),
            AlertKind::AtRating => how_often("had a drive at its rating. The first"),
            _ => String::new(),
        };
        log(format!("{severity}: {preamble}{alert}"));
    }
}

/// Warns of each wall map that has missed a load, or has not recorded at all.
pub fn report_walls(simulation: &Simulation) {
    for map in simulation.wall_maps() {
        if let Some(warning) = map.warning() {
            log(format!("warning: {warning}"));
        } else if map.duration() == 0.0 {
            log(format!(
                "note: the run ended before wall map `{}` began to record",
                map.name
            ));
        }
    }
}

/// Notes each emitter without a rate that has not made its count of parts.
pub fn report_fills(simulation: &Simulation) {
    for emitter in simulation.model().emitters.iter() {
        let name = &emitter.name;
        if let (None, Some(count)) = (&emitter.rate, emitter.count)
            && let Ok(made) = simulation.read(&format!("{name}.total"))
            && made < count as f64
        {
            log(format!(
                "note: `{name}` has made {made} of its {count} parts, as its region has had no room for more"
            ));
        }
    }
}

/// Lists the jams of parts, the longest first.
pub fn report_jams(simulation: &Simulation) {
    for jam in simulation.feeder_figures().jams {
        log(format!("note: {jam}"));
    }
}

/// Says whether a recording that was played to its end, on the scene that it was made with, came out alike.
pub fn report_replay(recording: &Recording, simulation: &Simulation) {
    const DIFFERS: &str = "warning: the replay does not end as the recording did.";
    const UNCOMPARED: &str = "note: the replay is not compared with the recording, which has another scene, another end or no hash";
    let digest = recording
        .digest
        .filter(|_| recording.duration == simulation.time());
    let release = recording.other_release().map(|other| {
        let own = env!("CARGO_PKG_VERSION");
        format!("The release differs: it was recorded by Trunnion {other:.40}, and this is {own}.")
    });
    let [recorded, own] = [
        recording.adapter().map(str::to_owned),
        simulation.adapter().map(ToString::to_string),
    ]
    .map(|adapter| adapter.unwrap_or("the processor".to_owned()));
    let device = (recorded != own).then(|| {
        format!("The device differs: it was recorded on {recorded:.200}, and this is {own}. Single grains then take other ways, and only means agree.")
    });
    log(match (digest, release.or(device)) {
        (Some(digest), _) if digest == simulation.digest() => {
            "the replay ends as the recording did, to the bit".to_owned()
        }
        (Some(_), Some(release)) => format!("{DIFFERS} {release}"),
        (Some(_), None) => format!(
            "{DIFFERS} A component, a mesh or the build of Trunnion has changed, or a spreadsheet \
             has rounded the recording's numbers."
        ),
        (None, Some(release)) => format!("{UNCOMPARED}. {release}"),
        (None, None) => UNCOMPARED.to_owned(),
    });
}

/// Fails if a requirement has, and notes those that the run was too short for.
pub fn check_requirements(simulation: &Simulation) -> Result<(), Failure> {
    let mut failures = Vec::new();
    for (requirement, verdict) in simulation.verdicts() {
        let (name, description) = (&requirement.name, &requirement.description);
        match verdict {
            Verdict::Failed(_) => {
                failures.push(format!("requirement `{name}` {verdict}: {description}"))
            }
            Verdict::Open => log(format!(
                "note: the run ended before requirement `{name}` was decided"
            )),
            Verdict::Idle | Verdict::Passed => {}
        }
    }
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Failure::RequirementFailed(failures.join("\n")))
    }
}
