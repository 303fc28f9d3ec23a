//! Keys and joysticks: they drive the scene's inputs, or are bound to them.

mod binding;
mod keyboard;
mod sticks;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use trunnion_sim as sim;

use crate::run::RunCommand;
use crate::{Command, Editor};
pub use binding::{Binding, Control};
pub use sticks::{Stick, StickFeed};

#[derive(Default)]
pub struct Devices {
    /// The joysticks that are plugged in, by gilrs's number for them.
    pub sticks: BTreeMap<usize, Stick>,
    /// The scene's keys that are down.
    pub keys: BTreeSet<&'static str>,
    /// What the next key, button or axis will be bound to.
    pub listening: Option<Binding>,
    /// Keys that went down and up within one frame. They count as held until the next.
    tapped: BTreeSet<&'static str>,
}

impl Devices {
    pub fn listen(&mut self, binding: Option<Binding>) {
        self.listening = binding;
        for stick in self.sticks.values_mut() {
            stick.resting = stick.axes.clone();
        }
    }
}

impl Editor {
    /// Passes a control's change to the run. One that `drives` starts a run that waits at time zero.
    fn operate(&mut self, command: sim::Command, drives: bool) {
        self.apply(Command::Run(RunCommand::Send(command)));
        if drives && !self.run.started && self.files.dialog.is_none() {
            self.apply(Command::Run(RunCommand::Play));
        }
    }
}
