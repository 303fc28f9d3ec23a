//! A study that runs beside the window.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex};
use std::task::Waker;

use trunnion_scene::{Document, Problem};
use trunnion_sim::study::{Plan, Row, Study};

use super::Stop;

pub struct Survey {
    pub study: Arc<Study>,
    /// Those that are done, by their place in the study.
    pub rows: BTreeMap<usize, Row>,
    running: Option<(Mutex<Receiver<Row>>, Stop)>,
}

impl Survey {
    /// Keeps the rows of `earlier` if that is the same study.
    pub(super) fn start(
        scene: &Document,
        plan: Plan,
        earlier: Option<Self>,
        waker: &Waker,
    ) -> Result<Self, Vec<Problem>> {
        let mut scene = scene.clone();
        scene.set_overrides(&[]);
        let study = Arc::new(Study::new(scene, plan)?);
        let earlier = earlier.filter(|earlier| earlier.study.fingerprint() == study.fingerprint());
        let rows = earlier.map(|earlier| earlier.rows).unwrap_or_default();
        let due: Vec<_> = (0..study.runs())
            .filter(|index| !rows.contains_key(index))
            .collect();
        let ((sender, inbox), stop) = (mpsc::channel(), Stop::default());
        let (work, flag, waker) = (study.clone(), stop.0.clone(), waker.clone());
        std::thread::spawn(move || {
            // Without threads no row comes, and the panel shows the study as stopped.
            _ = work.run(&due, None, &flag, |row| {
                _ = sender.send(row);
                waker.wake_by_ref();
            });
            drop(sender);
            waker.wake();
        });
        Ok(Self {
            study,
            rows,
            running: Some((Mutex::new(inbox), stop)),
        })
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn stop(&mut self) {
        self.running = None;
    }

    pub(super) fn receive(&mut self) {
        while let Some(Ok(inbox)) = self.running.as_mut().map(|(inbox, _)| inbox.get_mut()) {
            match inbox.try_recv() {
                Ok(row) => _ = self.rows.insert(row.index, row),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.stop(),
            }
        }
    }
}
