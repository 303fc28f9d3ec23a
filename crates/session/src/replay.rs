//! A simulation with its readers and alerts, and the repetition of a journal on it.

use std::sync::Arc;

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use trunnion_scene::{Diagnostic, Id};
use trunnion_sim::{AlertCounts, Command, Error, Simulation, StepFailure};

use crate::Scene;
use crate::journal::{Action, actions};
use crate::readers::Readers;

/// Is asked between steps whether long work should go on.
pub type GoOn<'a> = &'a mut dyn FnMut() -> bool;

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub simulation: Simulation,
    pub readers: Readers,
    pub alerts: AlertCounts,
    /// The index of the scene's version that is running.
    pub version: usize,
}

impl Run {
    pub fn new(start: &Simulation, tracked: &[String]) -> Self {
        let mut alerts = AlertCounts::default();
        alerts.record(start);
        Self {
            simulation: start.clone(),
            readers: Readers::tracking(start, tracked),
            alerts,
            version: 0,
        }
    }

    pub fn step(&mut self) -> Result<(), StepFailure> {
        self.simulation.step()?;
        self.alerts.record(&self.simulation);
        self.readers.sample(&self.simulation);
        Ok(())
    }

    /// Does any action but steps. One that is refused changes nothing.
    pub fn apply(&mut self, action: &Action, scenes: &[Arc<Scene>]) -> Result<(), Error> {
        let misfit = || Diagnostic::error("the action does not fit the scene");
        let command = match *action {
            Action::Steps(_) => return Err(misfit().into()),
            Action::Set(index, value) => {
                let input = self.simulation.model().inputs.get(Id::new(index));
                let input = String::from(&*input.ok_or_else(misfit)?.name);
                Command::SetInput { input, value }
            }
            Action::Move(ref body, position, [w, x, y, z]) => {
                let rotation = UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 0.0);
                let zero = || Diagnostic::error("a quaternion must be finite, and not zero");
                Command::MoveBody {
                    body: body.clone(),
                    world_from_body: Isometry3::from_parts(
                        position.into(),
                        rotation.ok_or_else(zero)?,
                    ),
                }
            }
            Action::StartProgram(ref program) => Command::StartProgram {
                program: program.clone(),
            },
            Action::StopProgram => Command::StopProgram,
            Action::Edit(version) => {
                return self.edit(scenes.get(version).ok_or_else(misfit)?, version);
            }
        };
        Ok(self.simulation.apply(command)?)
    }

    fn edit(&mut self, scene: &Scene, version: usize) -> Result<(), Error> {
        let mut edited = self.simulation.clone();
        let replaced = edited.apply(Command::Replace(scene.document.checked_model()?));
        replaced.map_err(|problems| scene.document.locate_all(problems))?;
        edited.settle()?;
        (self.simulation, self.version) = (edited, version);
        self.readers.follow_edit(&self.simulation);
        Ok(())
    }

    pub fn replay(
        mut self,
        journal: &[u8],
        scenes: &[Arc<Scene>],
        go_on: GoOn,
    ) -> Result<Self, Error> {
        for action in actions(journal) {
            let Action::Steps(count) = action else {
                self.apply(&action, scenes)?;
                continue;
            };
            for _ in 0..count {
                if !go_on() {
                    return Err(Error::Other("the replay was interrupted".into()));
                }
                // A step that fails now failed the first time too, and the run went on.
                _ = self.step();
            }
        }
        Ok(self)
    }
}
