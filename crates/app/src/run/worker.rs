//! The thread that owns the simulation.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::task::Waker;
use std::time::{Duration, Instant};

use trunnion_scene::{Model, Problem};
use trunnion_sim::bulk::Interest;
use trunnion_sim::{Command, Monitor, Simulation, Snapshot, Workers};

use crate::editor::contain_panic;
use crate::import::with_stand_ins;

/// Stepping pauses this often to publish a snapshot and read requests: once a frame at 60 Hz.
const SLICE: Duration = Duration::from_millis(16);

pub enum Request {
    /// Starts over at time zero.
    Load(Arc<Model>),
    Apply(Command),
    /// Grants the steps of one frame. Arrears beyond as many again are dropped: slow motion.
    Advance(u64),
    /// Grants one step more.
    Step,
    /// Takes back the steps that are still due.
    Halt,
    Watch(Vec<String>),
    WatchBulk(Interest),
    Trace(bool),
    /// Asks for a copy of the simulation.
    Lend(Sender<Simulation>),
}

/// What has happened since the previous report.
#[derive(Default)]
pub struct Report {
    /// How many requests the worker has read in all.
    pub served: u64,
    /// Whether any steps are still due.
    pub working: bool,
    pub snapshot: Option<Snapshot>,
    pub taken: u64,
    pub dropped: u64,
    pub failure: Option<String>,
}

#[derive(Default)]
pub struct Worker {
    simulation: Option<Simulation>,
    monitor: Monitor,
    /// What the monitor of each new run is told.
    watched: Vec<String>,
    tracing: bool,
    interest: Interest,
    due: u64,
    served: u64,
    report: Report,
}

impl Worker {
    /// Serves requests until their sender is dropped.
    pub fn serve(
        mut self,
        requests: &Receiver<Vec<Request>>,
        reports: &Sender<Report>,
        waker: &Waker,
    ) {
        let pool = Workers::new(None).ok();
        loop {
            let mut batch = Vec::new();
            if self.due == 0 {
                let Ok(first) = requests.recv() else { return };
                batch = first;
            }
            batch.extend(requests.try_iter().flatten());
            let turn = || self.turn(batch);
            let report = match &pool {
                Some(pool) => pool.run(turn),
                None => turn(),
            };
            if reports.send(report).is_err() {
                return;
            }
            waker.wake_by_ref();
        }
    }

    fn turn(&mut self, batch: Vec<Request>) -> Report {
        self.served += batch.len() as u64;
        // A drag at time zero loads a scene on every frame, and only the last is worth building.
        let last_load = batch
            .iter()
            .rposition(|request| matches!(request, Request::Load(_)));
        for (i, request) in batch.into_iter().enumerate() {
            if matches!(request, Request::Load(_)) && Some(i) != last_load {
                continue;
            }
            self.guard(|worker| worker.read(request));
        }
        self.guard(Self::step);
        self.guard(|worker| {
            let simulation = worker.simulation.as_ref();
            worker.report.snapshot = simulation.map(|sim| worker.monitor.snapshot(sim));
            Ok(())
        });
        Report {
            served: self.served,
            working: self.due > 0,
            ..std::mem::take(&mut self.report)
        }
    }

    /// Stops the run when `work` fails. After a panic the state cannot be trusted, and is dropped.
    fn guard(&mut self, work: impl FnOnce(&mut Self) -> Result<(), String>) {
        let outcome = contain_panic(|| work(self)).unwrap_or_else(|fault| {
            self.simulation = None;
            Err(format!(
                "The simulation met a fault in Trunnion itself: {fault}. The scene is unharmed; reset to run it again."
            ))
        });
        if let Err(failure) = outcome {
            self.due = 0;
            self.report.failure = Some(failure);
        }
    }

    fn read(&mut self, request: Request) -> Result<(), String> {
        match (request, &mut self.simulation) {
            (Request::Load(model), _) => {
                (self.simulation, self.due) = (None, 0);
                (self.report, self.monitor) = Default::default();
                self.monitor.watch(&self.watched);
                self.monitor.trace(self.tracing);
                self.monitor.watch_bulk(self.interest);
                self.simulation = Some(Simulation::new(with_stand_ins(model)).map_err(describe)?);
            }
            (Request::Apply(command), Some(sim)) => sim.apply(command).map_err(describe)?,
            (Request::Advance(steps), _) => {
                self.report.dropped += self.due.saturating_sub(steps);
                self.due = self.due.min(steps) + steps;
            }
            (Request::Step, _) => self.due += 1,
            (Request::Halt, _) => self.due = 0,
            (Request::Watch(expressions), _) => {
                self.monitor.watch(&expressions);
                self.watched = expressions;
            }
            (Request::WatchBulk(interest), _) => {
                self.monitor.watch_bulk(interest);
                self.interest = interest;
            }
            (Request::Trace(on), _) => {
                self.monitor.trace(on);
                self.tracing = on;
            }
            (Request::Lend(borrower), Some(sim)) => _ = borrower.send(sim.clone()),
            (Request::Apply(_) | Request::Lend(_), None) => {}
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), String> {
        let Some(simulation) = &mut self.simulation else {
            self.due = 0;
            return Ok(());
        };
        let start = Instant::now();
        while self.due > 0 && start.elapsed() < SLICE {
            let stepped = self.monitor.step(simulation);
            stepped.map_err(|stopped| stopped.to_string())?;
            self.due -= 1;
            self.report.taken += 1;
        }
        Ok(())
    }
}

fn describe(problems: Vec<Problem>) -> String {
    let lines: Vec<_> = problems.iter().map(Problem::to_string).collect();
    lines.join("\n")
}

#[test]
fn a_panic_in_the_engine_ends_the_run_and_the_worker_serves_the_next() {
    let scene = trunnion_scene::Document::from_text(crate::editor::tests::YARD);
    let load = || Request::Load(scene.model().clone());
    let mut worker = Worker::default();
    worker.turn(vec![load()]);
    worker.guard(|_| panic!("a row is missing"));
    let report = worker.turn(vec![Request::Step]);
    assert!(report.failure.unwrap().contains("a row is missing") && !report.working);
    let report = worker.turn(vec![load(), Request::Step]);
    assert_eq!(report.snapshot.unwrap().step, 1);
}
