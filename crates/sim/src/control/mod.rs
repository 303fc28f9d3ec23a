//! What moves a machine: time, commands, inputs, programs, and the expressions that read them.

mod actuators;
mod clock;
mod command;
mod formula;
pub(crate) mod hydraulics;
mod inputs;
mod program;
mod settle;
mod swing;

pub(crate) use actuators::Actuators;
pub(crate) use clock::Clock;
pub use command::Command;
pub(crate) use formula::Formula;
pub(crate) use inputs::Inputs;
pub(crate) use program::Script;
pub(crate) use swing::Swing;
