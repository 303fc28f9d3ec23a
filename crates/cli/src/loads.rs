//! `trunnion loads`: all loads on one body at chosen instants, for a finite-element analysis.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use trunnion_scene::Document;
use trunnion_sim::import::UNITS;
use trunnion_sim::loads::{FeMesh, LoadCase};
use trunnion_sim::record::{Log, Recording};
use trunnion_sim::{AlertCounts, SignalReader, Simulation, write_row};

use crate::failure::{Failure, log};
use crate::output::{self, Output};
use crate::scene_args::{SceneArgs, in_option, seconds, start};

const EXAMPLES: &str = "\
Examples:
  trunnion loads gate.ron --body arm --at 0.5,2
  trunnion loads gate.ron --body arm --duration 3 --peak pivot.effort --mesh arm.inp --unit mm --calculix loads.inp";

/// Write all loads on one body, in its frame and with its inertia, for a finite-element analysis
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Loads {
    #[command(flatten)]
    scene: SceneArgs,
    /// The body
    #[arg(long, value_name = "NAME")]
    body: String,
    /// The instants, with commas between
    #[arg(
        long,
        value_name = "TIME",
        value_delimiter = ',',
        allow_hyphen_values = true,
        required_unless_present = "peaks"
    )]
    at: Vec<String>,
    /// Also the instants at which this is greatest and least
    #[arg(
        long = "peak",
        value_name = "EXPR",
        allow_hyphen_values = true,
        requires = "duration"
    )]
    peaks: Vec<String>,
    /// The time in which to look for peaks
    #[arg(
        long,
        value_name = "TIME",
        allow_hyphen_values = true,
        requires = "peaks"
    )]
    duration: Option<String>,
    /// Play a recording on the scene
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Write the loads to this file, or to standard output for -
    #[arg(long, value_name = "FILE", default_value = "-")]
    csv: PathBuf,
    /// Write a CalculiX step for each instant, with forces on the nodes of --mesh
    #[arg(long, value_name = "FILE", requires = "mesh")]
    calculix: Option<PathBuf>,
    /// The body's solid mesh for CalculiX, in the body's frame
    #[arg(long, value_name = "FILE", requires = "calculix")]
    mesh: Option<PathBuf>,
    /// The mesh's unit of length
    #[arg(long, default_value = "m", value_parser = UNITS.map(|unit| unit.0), requires = "mesh")]
    unit: String,
}

/// The greatest value so far of an expression times a sign.
struct Peak {
    name: String,
    reader: SignalReader,
    sign: f64,
    found: Option<(f64, u64, LoadCase)>,
}

impl Loads {
    pub fn execute(&self) -> Result<(), Failure> {
        self.scene.threads.install(|| self.run())
    }

    fn run(&self) -> Result<(), Failure> {
        let scene = self.scene.open()?;
        for input in [&self.replay, &self.mesh] {
            output::check_paths(
                &scene,
                input.as_ref(),
                self.calculix.iter().chain([&self.csv]),
            )?;
        }
        let unit = UNITS
            .iter()
            .find(|unit| unit.0 == self.unit)
            .map_or(1.0, |unit| unit.1);
        let mesh = self
            .mesh
            .as_deref()
            .map(|path| FeMesh::read(path, unit))
            .transpose()?;
        let mut table = Output::create(&self.csv)?;
        let deck = self.calculix.as_deref().map(Output::create).transpose()?;
        let cases = self.cases(&scene)?;
        cases
            .iter()
            .filter_map(LoadCase::doubt)
            .for_each(|doubt| log(format!("warning: {doubt}")));
        if let Some((mesh, mut deck)) = mesh.zip(deck) {
            let misfit = cases.first().and_then(|case| mesh.misfit(case));
            misfit
                .iter()
                .for_each(|misfit| log(format!("warning: {misfit}")));
            let mut text = Vec::new();
            cases
                .iter()
                .try_for_each(|case| mesh.write_step(&mut text, case))?;
            deck.write(|sink| sink.write_all(&text))?;
            deck.finish()?;
        }
        table.write(|sink| {
            write_row(sink, LoadCase::HEADINGS, [])?;
            cases.iter().try_for_each(|case| case.write_rows(sink))
        })?;
        table.finish()
    }

    /// In order of time. Time zero stands for the first step, as no forces are known before that.
    fn cases(&self, scene: &Document) -> Result<Vec<LoadCase>, Failure> {
        let replay = self
            .replay
            .as_ref()
            .map(|file| Recording::read(file, scene))
            .transpose()?;
        let mut commands = replay.map_or_else(|| Log::new(scene.clone()), |replay| replay.log);
        let mut simulation = start(commands.scene())?;
        let times = self
            .at
            .iter()
            .map(|text| seconds(&simulation, "--at", text));
        let mut times = times.collect::<Result<Vec<_>, _>>()?;
        let end = self
            .duration
            .as_ref()
            .map(|text| seconds(&simulation, "--duration", text));
        let (mut end, mut peaks) = (end.transpose()?, self.peaks(&simulation)?);
        let (mut cases, mut alerts) = (BTreeMap::new(), AlertCounts::default());
        commands.feed(&mut simulation).map_err(Failure::runtime)?;
        simulation.settle().map_err(Failure::runtime)?;
        alerts.record(&simulation);
        while end.is_some() || !times.is_empty() {
            commands.step(&mut simulation).map_err(Failure::runtime)?;
            alerts.record(&simulation);
            let is_reached =
                |time: &mut f64| simulation.steps_in((*time - simulation.time()).max(0.0)) == 0;
            let is_due = times.extract_if(.., is_reached).count() > 0;
            // The first step also shows a wrong name, before a long run has been spent.
            if is_due || simulation.steps() == 1 {
                let case = simulation.loads_on(&self.body)?;
                cases.extend(is_due.then_some((simulation.steps(), case)));
            }
            for peak in peaks.iter_mut().filter(|_| end.is_some()) {
                let value = peak.sign * peak.reader.sample(&simulation);
                if value
                    > peak
                        .found
                        .as_ref()
                        .map_or(f64::NEG_INFINITY, |found| found.0)
                {
                    peak.found =
                        Some((value, simulation.steps(), simulation.loads_on(&self.body)?));
                }
            }
            end.take_if(is_reached);
        }
        for (_, alert) in alerts.alerts().filter(|(_, alert)| !alert.kind.is_note()) {
            log(format!("warning: {alert}"));
        }
        for Peak {
            name, sign, found, ..
        } in peaks
        {
            let (value, step, case) =
                found.ok_or_else(|| Failure::runtime(format!("{name} is never a number")))?;
            log(format!("{name} is {} at t = {} s", sign * value, case.time));
            cases.insert(step, case);
        }
        Ok(cases.into_values().collect())
    }

    fn peaks(&self, simulation: &Simulation) -> Result<Vec<Peak>, Failure> {
        let mut peaks = Vec::new();
        for text in &self.peaks {
            let reader = simulation
                .reader(text)
                .map_err(|it| in_option("--peak", text, it))?;
            peaks.extend(
                [("greatest", 1.0), ("least", -1.0)].map(|(word, sign)| Peak {
                    name: format!("the {word} `{text}`"),
                    reader: reader.clone(),
                    sign,
                    found: None,
                }),
            );
        }
        Ok(peaks)
    }
}
