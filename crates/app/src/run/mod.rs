//! The simulation as the window knows it: a thread that is granted steps and returns snapshots.

mod history;
mod lab;
mod pace;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::task::Waker;
use std::thread;

use trunnion_scene::{Document, Model};
use trunnion_sim::record::Recording;
use trunnion_sim::{self as sim, Simulation, Snapshot};

pub use history::{History, Series};
pub use lab::{Lab, LabCommand};
use pace::Pace;
use worker::{Report, Request, Worker};

#[derive(Clone, Debug)]
pub enum RunCommand {
    Play,
    Pause,
    /// Pauses, and takes one step.
    Step,
    /// Goes back to time zero.
    Reset,
    /// Pauses, and goes to a time that the run has reached before.
    Seek(f64),
    /// Plays the last drive from time zero, on the scene as it is now.
    Replay,
    /// Shows or hides the run before, during a replay.
    Ghost(bool),
    /// Simulated seconds for each second of the clock.
    Speed(f64),
    /// Sets the whole list of expressions that [`History`] samples.
    Watch(Vec<String>),
    /// Sets what snapshots tell of emitted parts.
    WatchBulk(sim::bulk::Interest),
    /// Reaches the simulation before its next step: an input, a program, a pull.
    Send(sim::Command),
}

pub struct Run {
    pub playing: bool,
    /// Whether the run has left time zero, or the pose in which the scene is drawn.
    pub started: bool,
    pub speed: f64,
    /// The latest state. There is none until a scene has been built.
    pub snapshot: Option<Snapshot>,
    pub history: History,
    /// The latest time that the run has reached.
    pub end: f64,
    /// The last run before this one that took a step, and its curves.
    pub earlier: Option<Arc<Recording>>,
    pub earlier_history: History,
    /// Whether that run is shown beside this one. `None` unless this one is its replay.
    pub ghost: Option<bool>,
    /// Counts the times that the past was changed or dropped.
    pub epoch: u64,
    /// Why the run stopped by itself.
    pub failure: Option<String>,
    /// Counts the snapshots, so that whoever copies them can tell when there is a new one.
    pub serial: u64,
    model: Arc<Model>,
    pace: Pace,
    /// This frame's requests, which reach the worker together.
    outbox: Vec<Request>,
    requests: Sender<Vec<Request>>,
    reports: Mutex<Receiver<Report>>,
    /// Places in the sequence of requests: its end, the last load, and how far the worker has read.
    asked: u64,
    loaded: u64,
    served: u64,
    working: bool,
}

impl Run {
    pub fn new(waker: &Waker) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (publisher, reports) = mpsc::channel();
        let waker = waker.clone();
        thread::spawn(move || Worker::default().serve(&inbox, &publisher, &waker));
        Self {
            playing: false,
            started: false,
            speed: 1.0,
            snapshot: None,
            history: History::default(),
            end: 0.0,
            earlier: None,
            earlier_history: History::default(),
            ghost: None,
            epoch: 0,
            failure: None,
            serial: 0,
            model: Arc::default(),
            pace: Pace::default(),
            outbox: Vec::new(),
            requests,
            reports: Mutex::new(reports),
            asked: 0,
            loaded: 0,
            served: 0,
            working: false,
        }
    }

    pub fn time(&self) -> f64 {
        self.snapshot.as_ref().map_or(0.0, |snapshot| snapshot.time)
    }

    /// Simulated seconds for each second of the clock, as achieved.
    pub fn real_time_factor(&self) -> f64 {
        self.speed * (1.0 - self.pace.shortfall())
    }

    /// Whether the scene is too heavy for the chosen speed.
    pub fn is_slow_motion(&self) -> bool {
        self.playing && self.pace.shortfall() > 0.05
    }

    /// Whether the snapshot is about to change.
    pub fn is_busy(&self) -> bool {
        self.working || self.served < self.asked
    }

    pub fn apply(&mut self, command: RunCommand) {
        match command {
            RunCommand::Play => (self.playing, self.started, self.failure) = (true, true, None),
            RunCommand::Pause => self.pause(),
            RunCommand::Step => {
                self.pause();
                (self.started, self.failure) = (true, None);
                self.ask(Request::Step);
            }
            // These need the document, and so are the editor's.
            RunCommand::Reset | RunCommand::Replay => {}
            RunCommand::Seek(time) => {
                self.pause();
                self.failure = None;
                self.ask(Request::Seek(time));
            }
            RunCommand::Ghost(on) => self.ghost = self.ghost.and(Some(on)),
            RunCommand::Speed(speed) if speed > 0.0 => self.speed = speed.min(1e6),
            RunCommand::Speed(_) => {}
            RunCommand::Watch(expressions) => self.ask(Request::Watch(expressions)),
            RunCommand::WatchBulk(interest) => self.ask(Request::WatchBulk(interest)),
            RunCommand::Send(command) => {
                self.started |= matches!(command, sim::Command::Drag { .. });
                self.ask(Request::Apply(command));
            }
        }
    }

    /// Starts over at time zero, paused.
    pub fn load(&mut self, scene: &Document) {
        self.start_over(scene, Request::Load(scene.clone().into()));
    }

    /// Starts on another document, with which the runs so far have nothing to do.
    pub fn open(&mut self, scene: &Document) {
        self.ask(Request::Forget);
        self.load(scene);
        (self.earlier, self.earlier_history) = Default::default();
    }

    /// Plays this drive, or else the last one, beside its ghost.
    pub fn replay(&mut self, scene: &Document, drive: Option<Recording>) {
        let is_from_file = drive.is_some();
        self.start_over(
            scene,
            Request::Replay(scene.clone().into(), drive.map(Box::new)),
        );
        if is_from_file {
            self.earlier_history = History::default();
        }
        self.ghost = Some(true);
        self.apply(RunCommand::Play);
    }

    fn start_over(&mut self, scene: &Document, request: Request) {
        self.pause();
        (self.started, self.failure, self.ghost) = (false, None, None);
        if std::mem::take(&mut self.end) > 0.0 {
            self.earlier_history = std::mem::take(&mut self.history);
        }
        self.model = scene.model().clone();
        self.epoch += 1;
        self.ask(request);
        self.loaded = self.asked;
    }

    /// Goes on with an edited scene.
    pub fn replace(&mut self, scene: &Document) {
        self.model = scene.model().clone();
        self.ask(Request::Edit(scene.clone().into()));
    }

    /// The run so far, for another thread to wait for.
    pub fn recording(&mut self) -> Mutex<Receiver<Recording>> {
        let (lender, borrower) = mpsc::channel();
        self.ask(Request::Record(lender));
        Mutex::new(borrower)
    }

    /// Lets `seconds` of the clock pass.
    pub fn tick(&mut self, seconds: f64) {
        if self.playing {
            self.pace.tick(seconds, self.speed);
        }
    }

    /// Hands this frame's commands to the worker, and then the steps that are due.
    pub fn flush(&mut self) {
        if let steps @ 1.. = self.pace.grant(self.model.solver.step) {
            self.ask(Request::Advance(steps));
        }
        if !self.outbox.is_empty() {
            // The worker outlives its panics, and ends only when this sender is dropped.
            _ = self.requests.send(std::mem::take(&mut self.outbox));
        }
    }

    /// Takes in what the worker has done. Returns whether there is a new snapshot.
    pub fn receive(&mut self) -> bool {
        let reports = self.reports.get_mut().into_iter();
        let reports: Vec<_> = reports.flat_map(|inbox| inbox.try_iter()).collect();
        let before = self.serial;
        for report in reports {
            (self.served, self.working) = (report.served, report.working);
            if report.served >= self.loaded {
                self.take_in(report);
            }
        }
        self.serial != before
    }

    fn take_in(&mut self, report: Report) {
        self.pace.record(report.taken, report.dropped);
        self.epoch += u64::from(report.end < self.end);
        (self.end, self.earlier) = (report.end, report.earlier);
        if report.caught_up {
            self.pause();
        }
        if report.failure.is_some() {
            self.pause();
            self.failure = report.failure;
        }
        if let Some(mut snapshot) = report.snapshot {
            self.history
                .record(std::mem::take(&mut snapshot.history), self.end);
            let strobed = snapshot.bulk.strobed.iter().flatten();
            for (body, pose) in snapshot.bodies.iter_mut().zip(strobed) {
                body.world_from_body = *pose;
            }
            self.snapshot = Some(snapshot);
            self.serial += 1;
        }
    }

    /// A copy of the simulation, after every command so far, for another thread to wait for.
    fn borrow(&mut self) -> Receiver<Simulation> {
        let (lender, borrower) = mpsc::channel();
        self.ask(Request::Lend(lender));
        borrower
    }

    fn pause(&mut self) {
        self.pace = Pace::default();
        if std::mem::take(&mut self.playing) {
            self.ask(Request::Halt);
        }
    }

    fn ask(&mut self, request: Request) {
        self.outbox.push(request);
        self.asked += 1;
    }
}
