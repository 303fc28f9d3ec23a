//! Writing the control that the user has just used into the document.

use trunnion_scene::{Edit, Path, Value};

use crate::{Command, Editor};

/// The place in the document that waits for a control.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The input's record.
    pub input: Path,
    pub control: Control,
    /// Which entry of the input's `keys`, `buttons` or `axes`. One past the end adds an entry.
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Key {
        increase: bool,
    },
    Button {
        increase: bool,
    },
    /// The way that the user moves it becomes the way that raises the input.
    Axis,
}

impl Editor {
    /// Ends the listening by binding the control of this name. `fields` are set beside it.
    pub(super) fn bind(&mut self, name: &str, fields: Vec<(&'static str, Value)>) {
        let Some(Binding {
            input,
            control,
            index,
        }) = self.devices.listening.take()
        else {
            return;
        };
        let direction = |increase| if increase { "increase" } else { "decrease" };
        let (list, field) = match control {
            Control::Key { increase } => (input.field("keys"), direction(increase)),
            Control::Button { increase } => (input.field("buttons"), direction(increase)),
            Control::Axis => (input.field("axes"), "axis"),
        };
        let entry = list.index(index);
        let fields = [(field, Value::text(name))].into_iter().chain(fields);
        let edit = if self.document.get(&entry).is_some() {
            // What belonged to the control before, and is not said again, must go.
            let stale = ["device", "invert"]
                .map(|field| entry.field(field))
                .into_iter();
            let unset = stale
                .filter(|path| self.document.get(path).is_some())
                .map(|path| Edit::Unset { path });
            let set = fields.map(|(field, value)| Edit::Set {
                path: entry.field(field),
                value,
            });
            Edit::Batch(unset.chain(set).collect())
        } else {
            Edit::Push {
                list,
                value: Value::record(fields),
            }
        };
        self.apply(Command::Edit { edit, merge: None });
    }
}
