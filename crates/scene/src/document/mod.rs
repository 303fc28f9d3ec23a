//! A scene as it is written and edited: the design at time zero, and all that is saved.

mod assembly;
mod clipboard;
mod dependencies;
mod draft;
mod edit;
mod history;
mod inspect;
mod references;
mod relocate;
mod save;
mod slot;
mod state;

pub use self::{dependencies::Dependencies, edit::Edit, slot::Slot, state::Document};
