//! Runs the test bench on other threads, and collects its outcomes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use trunnion_scene::{Diagnostic, Model};
use trunnion_sim::bench::{Bench, Outcome, Results, Test, Truck};
use trunnion_sim::{Error, ThreadPool};

use crate::document::{DocumentOpened, OpenDocument};
use crate::schedule::{AppSet, RedrawWaker};
use crate::task::{StopOnDrop, Task};

pub fn plugin(app: &mut App) {
    app.init_resource::<TestBench>()
        .add_observer(execute)
        .add_observer(|_: On<DocumentOpened>, mut bench: ResMut<TestBench>| bench.clear())
        .add_systems(PreUpdate, receive.in_set(AppSet::Receive));
}

#[derive(Event, Clone, Debug)]
pub enum BenchCommand {
    /// Looks for the truck of the open scene.
    FindTruck,
    Start(Vec<Test>),
    Stop,
}

#[derive(Resource, FromWorld)]
pub struct TestBench {
    /// The model in which the truck was last looked for, and what was found.
    pub searched: Option<Arc<Model>>,
    pub truck: Option<Result<Truck, Diagnostic>>,
    /// The tests of the last run, and the outcomes of those that have ended.
    pub tests: Vec<Test>,
    pub outcomes: BTreeMap<Test, Outcome>,
    /// The whole of the last run, or why it failed.
    pub results: Option<Result<Arc<Results>, String>>,
    inbox: Arc<Mutex<Vec<Outcome>>>,
    search: Task<Result<Truck, Diagnostic>>,
    run: Task<Result<Results, Error>>,
    stop: StopOnDrop,
}

impl TestBench {
    pub fn is_running(&self) -> bool {
        self.run.is_busy()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.run.is_busy() || self.search.is_busy()
    }

    fn stop(&mut self) {
        self.run.cancel();
        (self.inbox, self.stop) = default();
    }

    fn clear(&mut self) {
        self.stop();
        (self.tests, self.outcomes, self.results) = default();
    }
}

fn execute(
    command: On<BenchCommand>,
    (document, waker): (Res<OpenDocument>, Res<RedrawWaker>),
    mut bench: ResMut<TestBench>,
) {
    match command.event().clone() {
        BenchCommand::FindTruck => {
            let model = bench.searched.insert(document.model().clone()).clone();
            bench.search.start(move || Truck::find(&model));
        }
        BenchCommand::Start(tests) => {
            bench.clear();
            bench.tests.clone_from(&tests);
            let (scene, waker) = ((**document).clone(), waker.clone());
            let (inbox, stop) = (bench.inbox.clone(), bench.stop.0.clone());
            let done = move |outcome: &Outcome| {
                _ = inbox.lock().map(|mut inbox| inbox.push(outcome.clone()));
                waker.wake_by_ref();
            };
            // In a pool of its own, so that the scene can be run meanwhile.
            let work = move || Bench::new(scene)?.run(&tests, &stop, done);
            bench.run.start(move || ThreadPool::new(None)?.run(work));
        }
        BenchCommand::Stop => bench.stop(),
    }
}

fn receive(mut bench: ResMut<TestBench>) {
    if let Some(found) = bench.search.poll() {
        bench.truck = Some(found.map_err(Diagnostic::error).flatten());
    }
    if let Some(ended) = bench.run.poll() {
        let results = ended.and_then(|results| results.map_err(|error| error.to_string()));
        bench.results = Some(results.map(Arc::new));
    }
    let ended = bench.inbox.lock().map(|mut it| std::mem::take(&mut *it));
    let ended = ended.unwrap_or_default().into_iter();
    bench.outcomes.extend(ended.map(|it| (it.test, it)));
}
