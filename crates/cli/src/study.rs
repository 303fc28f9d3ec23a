//! `trunnion study`: runs every combination of some values, and writes a row for each.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Args;
use trunnion_scene::{Diagnostic, Document};
use trunnion_sim::study::{self, Journal, Plan, Row};

use crate::failure::{Failure, log};
use crate::interrupt::Interrupt;
use crate::output::{self, Output};
use crate::progress;
use crate::scene_args::{SceneArgs, in_option};

const EXAMPLES: &str = "\
Examples:
  trunnion study gate.ron --duration 3 --vary reach=1m,1.5m,2m --probe 'max(pivot.effort)' --csv gate.csv
  trunnion study builtin:load_chart.ron --duration 0.5 --vary height=0m:3m:4 --search load=0.5t:4t

A study that was interrupted goes on from FILE.journal when it is given again.";

/// Run every combination of some values, and write a row for each
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Study {
    #[command(flatten)]
    scene: SceneArgs,
    /// The simulated time of each run: 2, or 500ms
    #[arg(
        long,
        value_name = "TIME",
        allow_hyphen_values = true,
        required_unless_present = "saved"
    )]
    duration: Option<String>,
    /// Run the study that the scene has saved under this name
    #[arg(long, value_name = "NAME", conflicts_with_all = ["duration", "vary", "probes", "from", "search"])]
    saved: Option<String>,
    /// The values of a parameter, an input or a solver field: NAME=a,b,c or NAME=from:to:count
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<String>,
    /// A column: an expression's last value, or its max(…), min(…), mean(…) or rms(…) over time
    /// [default: the scene's own probes]
    #[arg(long = "probe", value_name = "EXPR", allow_hyphen_values = true)]
    probes: Vec<String>,
    /// Leave the time before this out of max, min, mean and rms
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// For each combination, find the value at which a requirement starts to fail
    #[arg(long, value_name = "NAME=FROM:TO")]
    search: Option<String>,
    /// The requirement that the search looks at [default: all]
    #[arg(long, value_name = "NAME", requires = "search")]
    requirement: Option<String>,
    /// Run only shard I of N, with I from 1 to N
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Run nothing, but join the tables of the shards
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
    /// Run nothing, but check the options, and print the number of runs and the study's fingerprint
    #[arg(long, conflicts_with = "merge")]
    dry_run: bool,
    /// Write the table to this file, or to standard output for -
    #[arg(long, value_name = "FILE", default_value = "-")]
    csv: PathBuf,
    /// Write the table and its charts as one HTML file
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    report: Option<PathBuf>,
}

impl Study {
    pub fn execute(self) -> Result<(), Failure> {
        let scene = self.scene.open()?;
        let study = study::Study::new(scene.clone(), self.plan(&scene)?)?;
        trunnion_sim::warnings(&scene).iter().for_each(log);
        output::check_paths(&scene, None, self.report.iter().chain([&self.csv]))?;
        let table = Output::create(&self.csv)?;
        let report = self.report.as_deref().map(Output::create).transpose()?;
        if !self.merge.is_empty() {
            let (rows, warnings) = study.merge_with_warnings(&self.merge)?;
            warnings.iter().for_each(log);
            return self.write(&study, &rows, table, report);
        }

        if self.dry_run {
            let (runs, fingerprint) = (study.runs(), study.fingerprint());
            return Output::print(|sink| writeln!(sink, "{runs} runs of study {fingerprint:016x}"));
        }
        let unwritable = |cause| output::cannot_write(&self.csv, &cause);
        let opened = table.is_file().then(|| Journal::open(&self.csv, &study));
        let (mut journal, done) = opened
            .transpose()
            .map_err(|cause| Failure::bad_input(unwritable(cause)))?
            .unzip();
        if let Some(other) = journal.as_ref().and_then(Journal::set_aside) {
            log(format!(
                "note: starting afresh, as the options, the scene or a file that it reads have changed. \
                 The earlier rows are kept in {}",
                other.display()
            ));
        }
        let rows = self.run(&study, done.unwrap_or_default(), journal.as_mut())?;
        self.write(&study, &rows, table, report)?;
        journal
            .map_or(Ok(()), Journal::close)
            .map_err(|cause| Failure::runtime(unwritable(cause)))
    }

    fn plan(&self, scene: &Document) -> Result<Plan, Diagnostic> {
        let Some(name) = &self.saved else {
            return Ok(Plan {
                duration: self.duration.clone().unwrap_or_default(),
                vary: self.vary.clone(),
                probes: self.probes.clone(),
                from: self.from.clone(),
                search: self.search.clone(),
                requirement: self.requirement.clone(),
            });
        };
        let saved = scene.model().studies.iter();
        let found = saved.clone().find(|saved| *saved.name == **name);
        found.map(Plan::from).ok_or_else(|| {
            let problem = Diagnostic::error("the scene has no such study");
            in_option(
                "--saved",
                name,
                problem.suggest(name, saved.map(|it| &it.name)),
            )
        })
    }

    /// The rows of this shard, of which `rows` holds those that are done already.
    fn run(
        &self,
        study: &study::Study,
        mut rows: BTreeMap<usize, Row>,
        mut journal: Option<&mut Journal>,
    ) -> Result<Vec<Row>, Failure> {
        let (shard, shards) = self.shard.unwrap_or((1, 1));
        let own = (shard - 1..study.runs()).step_by(shards);
        let due: Vec<_> = own
            .clone()
            .filter(|index| !rows.contains_key(index))
            .collect();
        if due.len() < own.len() {
            log(format!(
                "resuming: {} of {} runs are done already",
                own.len() - due.len(),
                own.len()
            ));
        }
        let interrupt = Interrupt::catch();
        let bar = progress::bar("run", due.len() as u64);
        let mut written = Ok(());
        let keep = |row: Row| {
            if let Some(Err(cause)) = journal.as_mut().map(|journal| journal.add(&row)) {
                interrupt.flag().store(true, Ordering::Relaxed);
                written = Err(Failure::runtime(output::cannot_write(&self.csv, &cause)));
            }
            rows.insert(row.index, row);
            bar.iter().for_each(|bar| bar.inc(1));
        };
        study
            .run(&due, self.scene.threads.count(), interrupt.flag(), keep)
            .map_err(Failure::runtime)?;
        written?;
        let help = if journal.is_some() {
            ": give the same command again to go on"
        } else {
            ""
        };
        let all = own.map(|index| rows.remove(&index)).collect::<Option<_>>();
        all.ok_or_else(|| interrupt.failure(help))
    }

    fn write(
        &self,
        study: &study::Study,
        rows: &[Row],
        mut table: Output,
        report: Option<Output>,
    ) -> Result<(), Failure> {
        if let Some(mut report) = report {
            report.write(|page| {
                study
                    .write_report(page, rows)
                    .map_err(std::io::Error::other)
            })?;
            report.finish()?;
        }
        table.write(|sink| match self.shard {
            Some(_) => study.write_shard(sink, rows),
            None => study.write(sink, rows),
        })?;
        let failures: Vec<_> = rows.iter().filter_map(Row::failure).collect();
        if let Some(first) = failures.first() {
            log(format!(
                "warning: {} of {} runs failed or cannot be trusted. The first: {first}",
                failures.len(),
                rows.len()
            ));
        }
        table.finish()
    }
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(shard, shards)| shard.parse().ok().zip(shards.parse().ok()));
    numbers
        .filter(|(shard, shards)| (1..=*shards).contains(shard))
        .ok_or("write I/N with I from 1 to N, as in 2/8")
}
