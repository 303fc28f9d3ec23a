//! `trunnion study`: runs every combination of some values, and writes a row for each.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Args;
use trunnion_sim::study::{self, Journal, Plan, Row};

use crate::failure::{Failure, tell};
use crate::output::{self, Output};
use crate::progress::{bar, interruption};
use crate::scene::Scene;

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
    scene: Scene,
    /// The simulated time of each run: 2, or 500ms
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    duration: String,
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
    /// Run only share I of N, with I from 1 to N
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Run nothing, but join the tables of the shares
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
    /// Write the table to this file, or to standard output for -
    #[arg(long, value_name = "FILE", default_value = "-")]
    csv: PathBuf,
}

impl Study {
    pub fn execute(self) -> Result<(), Failure> {
        let scene = self.scene.open()?;
        let warnings = scene.problems().to_vec();
        let plan = Plan {
            duration: self.duration.clone(),
            vary: self.vary.clone(),
            probes: self.probes.clone(),
            from: self.from.clone(),
            search: self.search.clone(),
            requirement: self.requirement.clone(),
        };
        let study = study::Study::new(scene, plan)?;
        warnings.iter().for_each(tell);
        output::keep_apart(&self.scene.file, &[&Some(self.csv.clone())])?;
        if !self.merge.is_empty() {
            return self.write(
                &study,
                &study.merge(&self.merge).map_err(|problem| vec![problem])?,
            );
        }

        let is_file = self.csv.as_os_str() != "-"
            && self.csv.metadata().map_or(true, |found| found.is_file());
        let unwritable = |cause| output::cannot_write(&self.csv, &cause);
        if self.csv.is_dir() {
            return Err(Failure::bad_input(unwritable(
                std::io::ErrorKind::IsADirectory.into(),
            )));
        }
        let opened = is_file
            .then(|| Journal::open(&self.csv, &study))
            .transpose();
        let (mut journal, known) = opened
            .map_err(|cause| Failure::bad_input(unwritable(cause)))?
            .unzip();
        let rows = self.run(&study, known.unwrap_or_default(), journal.as_mut())?;
        self.write(&study, &rows)?;
        journal
            .map_or(Ok(()), Journal::close)
            .map_err(|cause| Failure::halted(unwritable(cause)))
    }

    /// The rows of this share, of which `rows` holds those that are known already.
    fn run(
        &self,
        study: &study::Study,
        mut rows: BTreeMap<usize, Row>,
        mut journal: Option<&mut Journal>,
    ) -> Result<Vec<Row>, Failure> {
        let (share, shares) = self.shard.unwrap_or((1, 1));
        let own = (share - 1..study.runs()).step_by(shares);
        let due: Vec<_> = own
            .clone()
            .filter(|index| !rows.contains_key(index))
            .collect();
        if due.len() < own.len() {
            tell(format!(
                "resuming: {} of {} runs are done already",
                own.len() - due.len(),
                own.len()
            ));
        }
        let (stop, bar, mut written) = (interruption(), bar("run", due.len() as u64), Ok(()));
        let keep = |row: Row| {
            if let Some(Err(cause)) = journal.as_mut().map(|journal| journal.add(&row)) {
                stop.store(true, Ordering::Relaxed);
                written = Err(Failure::halted(output::cannot_write(&self.csv, &cause)));
            }
            rows.insert(row.index, row);
            bar.iter().for_each(|bar| bar.inc(1));
        };
        let ran = study.run(&due, self.scene.threads.map(usize::from), stop, keep);
        ran.map_err(|cause| Failure::halted(format!("cannot start the threads: {cause}")))?;
        written?;
        let whole = own.map(|index| rows.remove(&index)).collect::<Option<_>>();
        let advice = if journal.is_some() {
            ": give the same command again to go on"
        } else {
            ""
        };
        whole.ok_or_else(|| Failure::Interrupted(format!("interrupted{advice}")))
    }

    fn write(&self, study: &study::Study, rows: &[Row]) -> Result<(), Failure> {
        let mut table = Output::create(&self.csv)?;
        table.write(|sink| study.write(sink, rows))?;
        let failures: Vec<_> = rows.iter().filter_map(Row::failure).collect();
        if let Some(first) = failures.first() {
            tell(format!(
                "warning: {} of {} runs failed. The first: {first}",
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
        .and_then(|(share, shares)| share.parse().ok().zip(shares.parse().ok()));
    numbers
        .filter(|(share, shares)| (1..=*shares).contains(share))
        .ok_or("write I/N with I from 1 to N, as in 2/8")
}
