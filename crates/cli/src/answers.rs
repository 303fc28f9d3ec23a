//! What `run` says beyond its table: verdicts, a verification, a report and a recording.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Args;
use trunnion_scene::Document;
use trunnion_sim::record::{Log, Recording, Report, Timeline, verify};
use trunnion_sim::{Simulation, Verdict};

use crate::failure::{Failure, tell};
use crate::output::Output;
use crate::progress::interruption;

#[derive(Args)]
pub struct Options {
    /// Play a recorded drive on the scene [default duration: the drive's]
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Save the run as a drive, with its poses
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write a report as one HTML file
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Run again at half the step and a tighter tolerance, and say how far each probe differs
    #[arg(long)]
    verify: bool,
}

/// A run, which keeps its poses only if it is to be saved.
pub enum Player {
    Plain(Box<(Log, Simulation)>),
    Recorded(Box<Timeline>, Output),
}

impl Options {
    pub fn drive(&self, scene: &Document) -> Result<Option<Recording>, Failure> {
        let drive = self
            .replay
            .as_ref()
            .map(|file| Recording::read(file, scene));
        Ok(drive.transpose().map_err(|problem| vec![problem])?)
    }

    /// Verifies the run and writes its report, as far as that was asked for.
    pub fn conclude(
        &self,
        log: &Log,
        simulation: &Simulation,
        probes: &[String],
        report: Option<(Report, Output)>,
    ) -> Result<(), Failure> {
        let mut verified = Vec::new();
        if self.verify {
            let go_on = |_| !interruption().load(Ordering::Relaxed);
            verified = verify(log, simulation.time(), probes, go_on).map_err(Failure::halted)?;
            if !go_on(0.0) {
                return Err(Failure::Interrupted(
                    "interrupted while verifying".to_owned(),
                ));
            }
        }
        verified
            .iter()
            .for_each(|found| tell(format!("{}: {found}", found.expression)));
        report.map_or(Ok(()), |(report, mut page)| {
            page.write(|sink| report.write(sink, log.scene(), simulation, &verified))?;
            page.finish()
        })
    }
}

impl Player {
    /// At time zero, and settled. `simulation` is the start of the log's scene.
    pub fn new(
        mut log: Log,
        mut simulation: Simulation,
        file: Option<Output>,
    ) -> Result<Self, Failure> {
        let Some(file) = file else {
            log.feed(&mut simulation).map_err(Failure::halted)?;
            simulation.settle().map_err(Failure::halted)?;
            return Ok(Self::Plain(Box::new((log, simulation))));
        };
        let mut timeline = Timeline::new(log, Timeline::BUDGET)?;
        timeline.settle().map_err(Failure::halted)?;
        Ok(Self::Recorded(Box::new(timeline), file))
    }

    pub fn simulation(&self) -> &Simulation {
        match self {
            Self::Plain(run) => &run.1,
            Self::Recorded(timeline, _) => timeline.simulation(),
        }
    }

    pub fn step(&mut self) -> Result<(), Failure> {
        /// A snapshot after this many steps keeps the monitor's samples from piling up.
        const DRAIN: u64 = 1000;
        match self {
            Self::Plain(run) => run.0.step(&mut run.1),
            Self::Recorded(timeline, _) => {
                if timeline.simulation().steps().is_multiple_of(DRAIN) {
                    timeline.snapshot();
                }
                timeline.step()
            }
        }
        .map_err(Failure::halted)
    }

    /// Saves the recording, if there is one, and gives the last state.
    pub fn finish(self) -> (Simulation, Result<(), Failure>) {
        match self {
            Self::Plain(run) => (run.1, Ok(())),
            Self::Recorded(timeline, mut file) => {
                let written = file.write(|sink| timeline.recording().write(sink));
                (
                    timeline.simulation().clone(),
                    written.and_then(|()| file.finish()),
                )
            }
        }
    }
}

/// Says whether a drive that was played to its end, on the scene that it was made with, came out alike.
pub fn compare(drive: &Recording, simulation: &Simulation) {
    match drive.digest.filter(|_| drive.duration == simulation.time()) {
        Some(digest) if digest == simulation.digest() => {
            tell("the replay ends as the recording did, to the bit")
        }
        Some(_) => tell(
            "warning: the replay does not end as the recording did. A component or the release of Trunnion has changed.",
        ),
        None => tell(
            "note: the replay is not compared with the recording, which has another scene, another end or no hash",
        ),
    }
}

/// Fails if a requirement has, and warns of those that the run was too short for.
pub fn judge(simulation: &Simulation) -> Result<(), Failure> {
    let mut failures = Vec::new();
    for (requirement, verdict) in simulation.verdicts() {
        let (name, words) = (&requirement.name, &requirement.description);
        match verdict {
            Verdict::Failed(_) => failures.push(format!("requirement `{name}` {verdict}: {words}")),
            Verdict::Open => tell(format!(
                "note: the run ended before requirement `{name}` was decided"
            )),
            Verdict::Idle | Verdict::Passed => {}
        }
    }
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Failure::Unmet(failures.join("\n")))
    }
}
