//! One case on every engine, each at the fastest of its listed settings that holds the checks.
//!
//! A peer is a program in `tests/peers`. It reads a job, and prints the seconds that its steps took
//! and each body's last pose and velocity.

use std::io::Write;
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cases::Case;
use crate::trial::{Check, End, Motion};
use crate::{job, scenes};

pub const COLUMNS: [&str; 7] = [
    "Case",
    "Threads",
    "Engine",
    "ms a step",
    "Times Trunnion's",
    "Settings",
    "Errors",
];

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");
const SETTINGS: &str = include_str!("../../../peers/settings.json");

struct Entry {
    engine: &'static str,
    settings: Value,
    /// The mean seconds of a step.
    pace: f64,
    checks: Vec<Check>,
}

impl Entry {
    fn holds(&self) -> bool {
        self.checks.iter().all(Check::holds)
    }
}

pub struct Contest {
    label: String,
    threads: usize,
    /// The best of each engine, Trunnion's first.
    entries: Vec<Entry>,
}

impl Contest {
    pub fn new(case: Case, size: usize, threads: usize) -> Result<Self, String> {
        let listed = settings()?;
        let (label, mut entries) = (format!("{}:{size}", case.name), Vec::new());
        for engine in ["Trunnion", "Rapier", "MuJoCo", "Chrono", "LIGGGHTS"] {
            let candidates = [&*label, case.name, "any"].map(|key| listed[engine][key].as_array());
            let mut tried = Vec::new();
            for settings in candidates
                .into_iter()
                .flatten()
                .next()
                .into_iter()
                .flatten()
            {
                eprintln!("{label}, threads: {threads}, {engine} {settings}");
                let (pace, checks) = match engine {
                    "Trunnion" => run_own(case, size, threads, settings)?,
                    peer => run_peer(peer, case, size, threads, settings)?,
                };
                tried.push(Entry {
                    engine,
                    settings: settings.clone(),
                    pace,
                    checks,
                });
            }
            tried.sort_by(|a, b| b.holds().cmp(&a.holds()).then(a.pace.total_cmp(&b.pace)));
            entries.extend(tried.into_iter().next());
        }
        Ok(Self {
            label,
            threads,
            entries,
        })
    }

    pub fn holds(&self) -> bool {
        self.entries[0].holds()
    }

    /// The rows under [`COLUMNS`].
    pub fn rows(&self) -> impl Iterator<Item = [String; 7]> {
        self.entries.iter().map(|entry| {
            [
                self.label.clone(),
                self.threads.to_string(),
                entry.engine.to_owned(),
                format!("{:.3}", 1e3 * entry.pace),
                format!("{:.2}", entry.pace / self.entries[0].pace),
                format!("`{}`", entry.settings),
                Check::list(&entry.checks),
            ]
        })
    }
}

/// By engine and case, the settings to try.
pub fn settings() -> Result<Value, String> {
    serde_json::from_str(SETTINGS).map_err(|error| error.to_string())
}

type Outcome = Result<(f64, Vec<Check>), String>;

fn run_own(case: Case, size: usize, threads: usize, settings: &Value) -> Outcome {
    let fields = settings.as_object().into_iter().flatten();
    let settings = fields.map(|(field, value)| {
        let setting = format!("solver.{field}={value}").replace('"', "");
        setting.parse().map_err(|problem| format!("{problem}"))
    });
    let run = scenes::Run::new(
        case,
        size,
        threads,
        &settings.collect::<Result<Vec<_>, _>>()?,
    )?;
    Ok((run.pace(), run.checks))
}

fn run_peer(peer: &str, case: Case, size: usize, threads: usize, settings: &Value) -> Outcome {
    let trial = (case.build)(size);
    let model = trial.scene.open(&[]).model().clone();
    let steps = (trial.duration / model.solver.step).round() as u64;
    let (mut job, starts) = job::describe(&model, steps);
    (job["threads"], job["settings"]) = (threads.into(), settings.clone());
    let (seconds, ends): Answer = ask(program(peer, threads), &job)
        .map_err(|cause| format!("{peer} did not run: {cause}"))?;
    let motion = |((pose, velocity), start): ((_, [f64; 3]), _)| {
        Motion::new(&start, &job::isometry(pose), velocity.into())
    };
    let end = End {
        model,
        bodies: ends.into_iter().zip(starts).map(motion).collect(),
        load: None,
        overlap: f64::NAN,
    };
    Ok((seconds / steps as f64, (trial.checks)(&end)))
}

pub fn program(peer: &str, threads: usize) -> Command {
    if peer != "Rapier" {
        let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
        python
            .arg(format!("{FOLDER}/on_{}.py", peer.to_lowercase()))
            .env("OPENBLAS_NUM_THREADS", "1");
        return python;
    }
    // Rapier gets this processor's own instructions, and threads only where it is to use them.
    let mut cargo = Command::new("cargo");
    cargo
        .args(["run", "--release", "--quiet"])
        .args((threads > 1).then_some("--features=parallel"))
        .current_dir(format!("{FOLDER}/rapier"))
        .env("RUSTFLAGS", "-C target-cpu=native");
    cargo
}

/// The seconds of all steps, and each body's pose and velocity.
type Answer = (f64, Vec<([f64; 7], [f64; 3])>);

pub fn ask<T: DeserializeOwned>(
    mut program: Command,
    job: &Value,
) -> Result<T, Box<dyn std::error::Error>> {
    let mut running = program
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let input = running.stdin.take().ok_or("it has no input")?;
    { input }.write_all(job.to_string().as_bytes())?;
    let output = running.wait_with_output()?;
    if !output.status.success() {
        return Err(output.status.to_string().into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
