//! `trunnion run`: steps a scene without a window, and writes its signals as CSV.

mod frames;
mod player;
mod results;
mod summary;
mod table;

use std::path::PathBuf;

use clap::Args;
use trunnion_scene::{Device, Document};
use trunnion_sim::record::{Log, Recording, RefinementResult, verify};
use trunnion_sim::vtk::Series;
use trunnion_sim::{Simulation, study};

use self::frames::Frames;
use self::player::Player;
use self::results::{Outputs, Results};
use self::table::{Probes, Schedule};
use crate::failure::{Failure, log};
use crate::interrupt::Interrupt;
use crate::output::{self, Output};
use crate::progress;
use crate::scene_args::{SceneArgs, seconds, start};

const EXAMPLES: &str = "\
Examples:
  trunnion run gate.ron --duration 3 --csv gate.csv
  trunnion run gate.ron --duration 3 --every 100ms --probe 'abs(pivot.effort)' --csv -
  trunnion run gate.ron --duration 3 --set reach=2m --set solver.step=1ms --final end.csv
  trunnion run bowl.ron --duration 5 --save-state fill.state
  trunnion run bowl.ron --duration 20 --start fill.state";

/// Run a scene without a window, and write its signals as CSV
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    scene: SceneArgs,
    /// The simulated time to run for: 2, or 500ms
    #[arg(
        long,
        value_name = "TIME",
        allow_hyphen_values = true,
        required_unless_present = "replay"
    )]
    duration: Option<String>,
    /// The time between rows [default: one step]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    every: Option<String>,
    /// An expression for a column [default: the scene's own probes]
    #[arg(long = "probe", value_name = "EXPR", allow_hyphen_values = true)]
    probes: Vec<String>,
    /// Write the time and the probes to this file, or to standard output for -
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write each body's last pose and velocity to this file, or to standard output for -
    #[arg(long = "final", value_name = "FILE")]
    final_state: Option<PathBuf>,
    /// Write the stresses and the wear on each face of the scene's wall maps to this file, or to standard output for -
    #[arg(long, value_name = "FILE")]
    walls: Option<PathBuf>,
    /// Write grains, contacts, bodies and wall maps over time for ParaView, to NAME.pvd and the folder NAME_files
    #[arg(long, value_name = "NAME.pvd")]
    vtk: Option<PathBuf>,
    /// The time between its frames [default: a hundredth of the run]
    #[arg(
        long,
        value_name = "TIME",
        allow_hyphen_values = true,
        requires = "vtk"
    )]
    vtk_every: Option<String>,
    /// Save the last state with all emitted parts, for --start
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// Fail if any step raised a warning, such as a jam or an error in the energy
    #[arg(long)]
    strict: bool,
    /// Play a recording on the scene [default duration: the recording's]
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Save the run as a recording, with its poses
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write a report as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Leave the scene's saved studies out of the report
    #[arg(long, requires = "report")]
    no_studies: bool,
    /// Run again at half the step and a tighter tolerance, and say how far each probe differs
    #[arg(long)]
    verify: bool,
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        self.scene.threads.install(|| self.run())
    }

    fn run(&self) -> Result<(), Failure> {
        let scene = self.scene.open()?;
        let replay = self
            .replay
            .as_ref()
            .map(|file| Recording::read(file, &scene))
            .transpose()?;
        let commands = replay
            .as_ref()
            .map_or_else(|| Log::new(scene.clone()), |replay| replay.log.clone());
        let simulation = start(commands.scene())?;
        if let Some(adapter) = simulation.adapter() {
            log(format!("note: the grains run on {adapter}"));
        } else if simulation.model().device == Device::Gpu {
            log("note: the scene has no loose or emitted spheres, so nothing runs on the GPU");
        }
        let end = match &self.duration {
            Some(text) => seconds(&simulation, "--duration", text)?,
            None => replay.as_ref().map_or(0.0, |replay| replay.duration),
        };
        let steps = simulation.steps_in(end);
        let probes = Probes::new(&simulation, &self.probes)?;
        let schedule = Schedule::new(&simulation, ("--every", self.every.as_deref()), 0.0)?;
        let outputs = self.open_outputs([&scene, commands.scene()], &simulation, end)?;
        let shows_progress = !outputs.csv.as_ref().is_some_and(Output::is_terminal);
        let mut results = Results::new(&simulation, probes, schedule, outputs);
        let mut player = Player::new(commands.clone(), simulation, self.record.is_some())?;
        if player.simulation().came_to_rest() == Some(false) {
            log(
                "warning: the model had not come to rest by time zero. Give `solver.settle` more time.",
            );
        }

        // A recording may change the step on its way, and so ends by the clock.
        let is_over = |now: &Simulation| match replay {
            Some(_) => now.steps_in((end - now.time()).max(0.0)) == 0,
            None => now.steps() == steps,
        };
        let interrupt = Interrupt::catch();
        let bar = shows_progress
            .then(|| progress::bar("step", steps))
            .flatten();
        // A step that fails ends the run as surely as its duration does. An interruption or a failed
        // write only cuts it short.
        let mut stepped = Ok(());
        let mut completed = results.record(player.simulation());
        while completed.is_ok() && !is_over(player.simulation()) {
            stepped = player.step();
            if stepped.is_err() {
                break;
            }
            completed = results.record(player.simulation());
            if interrupt.is_requested() {
                completed =
                    Err(interrupt.failure(format!(" at t = {} s", player.simulation().time())));
            }
            bar.iter().for_each(|bar| bar.inc(1));
        }
        drop(bar);

        let simulation = player.simulation();
        let written = results.write_data(&player, completed.is_ok());
        summary::report_alerts(&results.alerts, simulation.steps());
        summary::report_walls(simulation);
        summary::report_fills(simulation);
        summary::report_jams(simulation);
        let verified = completed
            .and_then(|()| self.verify(&commands, simulation, &results.probes, &interrupt));
        let refinements = verified.as_deref().unwrap_or_default();
        let is_complete = verified.is_ok() || (stepped.is_err() && !interrupt.is_requested());
        if is_complete && self.report.is_some() && !self.no_studies {
            let threads = self.scene.threads.count();
            results.add_sections(study::run_saved(&scene, threads, interrupt.flag()));
        }
        let reported = results.write_report(commands.scene(), simulation, refinements, is_complete);
        written.and(reported).and(stepped).and(verified)?;

        if let Some(replay) = &replay {
            summary::report_replay(replay, simulation);
        }
        if self.output_paths().next().is_none() {
            Output::print(|sink| results.probes.write_last_values(sink))?;
        }
        if self.strict && results.alerts.has_warnings() {
            return Err(Failure::runtime(
                "the run has warnings, and --strict makes that a failure",
            ));
        }
        summary::check_requirements(simulation)
    }

    fn output_paths(&self) -> impl Iterator<Item = &PathBuf> {
        [
            &self.csv,
            &self.final_state,
            &self.save_state,
            &self.record,
            &self.report,
        ]
        .into_iter()
        .chain([&self.walls, &self.vtk])
        .flatten()
    }

    /// `scenes` are the one that was named, and the one that a replay starts from.
    fn open_outputs(
        &self,
        scenes: [&Document; 2],
        simulation: &Simulation,
        duration: f64,
    ) -> Result<Outputs, Failure> {
        for scene in scenes {
            output::check_paths(scene, self.replay.as_ref(), self.output_paths())?;
        }
        if self.walls.is_some() && simulation.wall_maps().is_empty() && self.replay.is_none() {
            return Err(Failure::bad_input(
                "--walls needs a wall map, and the scene has none. \
                 Add one, as in `wall_maps: [(name: \"liner\", body: \"drum\")]`",
            ));
        }
        let frames = self.vtk.as_deref().map(|path| {
            let every = ("--vtk-every", self.vtk_every.as_deref());
            let default = duration / f64::from(Series::DEFAULT_INTERVALS);
            Frames::create(scenes[0], path, Schedule::new(simulation, every, default)?)
        });
        let open = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
        Ok(Outputs {
            frames: frames.transpose()?,
            walls: open(&self.walls)?,
            csv: open(&self.csv)?,
            final_state: open(&self.final_state)?,
            saved_state: open(&self.save_state)?,
            recording: open(&self.record)?,
            report: open(&self.report)?,
        })
    }

    /// Under `--verify`, repeats the run more finely and says how far each probe differs.
    fn verify(
        &self,
        commands: &Log,
        simulation: &Simulation,
        probes: &Probes,
        interrupt: &Interrupt,
    ) -> Result<Vec<RefinementResult>, Failure> {
        if !self.verify {
            return Ok(Vec::new());
        }
        let go_on = |_| !interrupt.is_requested();
        let refinements =
            verify(commands, simulation.time(), &probes.names, go_on).map_err(Failure::runtime)?;
        if interrupt.is_requested() {
            return Err(interrupt.failure(" while verifying"));
        }
        for refinement in &refinements {
            log(format!("{}: {refinement}", refinement.expression));
        }
        Ok(refinements)
    }
}
