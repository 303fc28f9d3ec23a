//! `trunnion bench`: takes a truck through the tests of its trade.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use trunnion_scene::schema::{BENCH, Kind};
use trunnion_scene::{Document, Edit, Path, Value};
use trunnion_sim::bench::{self, Grade, Results, Test};
use trunnion_sim::study;

use crate::failure::{Failure, log};
use crate::interrupt::Interrupt;
use crate::output::{self, Output};
use crate::progress;
use crate::scene_args::{SceneArgs, in_option};

const EXAMPLES: &str = "\
Examples:
  trunnion bench builtin:electric_truck.ron --report truck.html
  trunnion bench truck.ron --rated-load 1.2t --test tilt-table,load-chart --csv -

The scene's `bench` record names whatever the bench does not find by itself.";

/// Take a lift truck through tests of stability, braking, vibration and energy
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    #[command(flatten)]
    scene: SceneArgs,
    /// The tests to run [default: all]
    #[arg(long = "test", value_name = "NAMES", value_delimiter = ',', value_parser = test_names())]
    tests: Vec<Test>,
    /// The mass of the test load, in place of the scene's: 1500kg
    #[arg(long, value_name = "MASS", allow_hyphen_values = true)]
    rated_load: Option<String>,
    /// Replace any other field of the scene's `bench` record: load_center=600mm, lift=hoist
    #[arg(long = "with", value_name = "FIELD=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// Write a report as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Leave the scene's saved studies out of the report
    #[arg(long, requires = "report")]
    no_studies: bool,
    /// Write every figure to this file, or to standard output for -
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

fn test_names() -> impl TypedValueParser<Value = Test> {
    let find = |name: String| Test::ALL.iter().copied().find(|test| test.name() == name);
    PossibleValuesParser::new(Test::ALL.iter().map(|test| test.name()))
        .try_map(move |name| find(name).ok_or("there is no such test"))
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (field, value) = text.split_once('=').ok_or("write FIELD=VALUE")?;
    let known = BENCH.fields.iter().map(|field| field.name);
    match BENCH.field(field.trim()) {
        Some(field) => Ok((field.name.to_owned(), value.trim().to_owned())),
        None => Err(format!(
            "the fields are {}",
            Vec::from_iter(known).join(", ")
        )),
    }
}

impl Bench {
    pub fn execute(&self) -> Result<(), Failure> {
        self.scene.threads.install(|| self.run())
    }

    fn run(&self) -> Result<(), Failure> {
        let scene = self.open()?;
        let bench = bench::Bench::new(scene.clone())?;
        trunnion_sim::warnings(&scene).iter().for_each(log);
        output::check_paths(
            &scene,
            None,
            [&self.report, &self.csv].into_iter().flatten(),
        )?;
        let open = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
        let (report, csv) = (open(&self.report)?, open(&self.csv)?);
        let is_wanted = |test: &Test| self.tests.is_empty() || self.tests.contains(test);
        let tests = Vec::from_iter(Test::ALL.iter().copied().filter(is_wanted));

        let interrupt = Interrupt::catch();
        let bar = progress::bar("test", tests.len() as u64);
        let results = bench.run(&tests, interrupt.flag(), |_| {
            bar.iter().for_each(|it| it.inc(1))
        });
        drop(bar);
        let studies = match results.is_ok() && report.is_some() && !self.no_studies {
            true => study::run_saved(&scene, self.scene.threads.count(), interrupt.flag()),
            false => Vec::new(),
        };
        if interrupt.is_requested() {
            return Err(interrupt.failure(""));
        }
        let results = results?;
        if let Some(mut report) = report {
            report.write(|page| results.write_report(page, &studies))?;
            report.finish()?;
        }
        if let Some(mut csv) = csv {
            csv.write(|sink| results.write_csv(sink))?;
            csv.finish()?;
        }
        let mut paths = [&self.report, &self.csv].into_iter().flatten();
        match paths.any(|path| path.as_os_str() == "-") {
            true => _ = summarize(&mut io::stderr(), &bench, &results),
            false => Output::print(|sink| summarize(sink, &bench, &results))?,
        }
        judge(&results)
    }

    /// The scene, with the options' fields in its `bench` record.
    fn open(&self) -> Result<Document, Failure> {
        let mut scene = self.scene.open()?;
        scene.checked_model()?;
        let load = self.rated_load.iter().map(|load| ("rated_load", &**load));
        for (field, text) in load.chain(self.settings.iter().map(|it| (&*it.0, &*it.1))) {
            let value = match BENCH.field(field).map(|field| field.kind) {
                Some(Kind::Tuple(..)) => Value::tuple(
                    text.trim_matches(['(', ')'])
                        .split(',')
                        .map(Value::quantity),
                ),
                Some(Kind::Quantity(_)) => Value::quantity(text),
                _ => Value::text(text),
            };
            let path = Path::from("bench").field(field.to_owned());
            scene.apply(Edit::Set { path, value })?;
            if let Some(problem) = scene.problems().iter().find(|it| it.is_error()) {
                return Err(
                    in_option("option", &format!("{field}={text}"), problem.clone()).into(),
                );
            }
        }
        Ok(scene)
    }
}

fn summarize(sink: &mut dyn Write, bench: &bench::Bench, results: &Results) -> io::Result<()> {
    for [name, text] in bench.truck().facts() {
        writeln!(sink, "{name:<19} {text}")?;
    }
    writeln!(sink)?;
    for outcome in results.outcomes() {
        let (title, grade) = (outcome.test.title(), outcome.grade.label());
        writeln!(sink, "{title:<19} {grade:<9} {}", outcome.summary)?;
        for warning in &outcome.warnings {
            writeln!(sink, "{:<19} warning:  {warning}", "")?;
        }
    }
    Ok(())
}

/// Fails if a test has failed, or else if one could not be run.
fn judge(results: &Results) -> Result<(), Failure> {
    let named = |grade| {
        let outcomes = results.outcomes().iter().filter(|it| it.grade == grade);
        Some(Vec::from_iter(outcomes.map(|it| it.test.name())).join(", "))
            .filter(|it| !it.is_empty())
    };
    match (named(Grade::Failed), named(Grade::NotRun)) {
        (Some(failed), _) => Err(Failure::RequirementFailed(format!("failed: {failed}"))),
        (None, Some(left)) => Err(Failure::runtime(format!("not run: {left}"))),
        (None, None) => Ok(()),
    }
}
