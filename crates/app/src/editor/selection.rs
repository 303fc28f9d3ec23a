//! The parts that the user has chosen.

use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq)]
pub enum SelectCommand {
    /// Selects these parts and no others. An empty list clears the selection.
    Only(Vec<String>),
    /// Adds a part, or takes it out if it is there.
    Toggle(String),
}

/// A set of parts by their full names, so that it outlives edits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    names: BTreeSet<String>,
    primary: Option<String>,
}

impl Selection {
    pub fn apply(&mut self, command: SelectCommand) {
        match command {
            SelectCommand::Only(names) => {
                self.primary = names.first().cloned();
                self.names = names.into_iter().collect();
            }
            SelectCommand::Toggle(name) if self.names.remove(&name) => {
                self.primary = self.names.last().cloned();
            }
            SelectCommand::Toggle(name) => {
                self.names.insert(name.clone());
                self.primary = Some(name);
            }
        }
    }

    /// The part that the inspector shows.
    pub fn primary(&self) -> Option<&str> {
        self.primary.as_deref()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether a part is selected itself or with an assembly that holds it.
    pub fn covers(&self, name: &str) -> bool {
        let mut assemblies = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        self.contains(name) || assemblies.any(|assembly| self.contains(assembly))
    }
}
