//! Expressions that are not part of the scene, such as a plot's, and help with typing them.

use super::{Model, Part};
use crate::{
    Expr, PairSignal, Problem, Severity,
    expr::{FUNCTIONS, compile},
    resolve::{Log, Lookup},
};

/// More completions than this are not worth showing.
const COMPLETIONS: usize = 50;

/// A way to finish a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Completion {
    /// The whole name. It ends in `.` or `(` where more must follow.
    pub text: String,
    pub help: &'static str,
}

impl Model {
    /// A body's shape, to put a stand-in there. Copies of the model are not affected.
    pub fn shape_mut(&mut self, body: super::BodyId, index: usize) -> &mut super::Shape {
        &mut self.bodies.get_mut(body).shapes[index]
    }

    /// Compiles an expression that may use everything that a probe can.
    pub fn compile(&self, text: &str) -> Result<Expr, Problem> {
        let term = self.with_lookup(|lookup| compile(text, &lookup));
        term.map(|term| term.finish()).map_err(|problem| Problem {
            severity: Severity::Error,
            ..problem
        })
    }

    /// The first names, signals and functions that start with `prefix`, in any letter case. They go up to the next dot.
    pub fn complete(&self, prefix: &str) -> Vec<Completion> {
        let (owner, start) = prefix.rsplit_once('.').unwrap_or(("", prefix));
        let (stem, start) = (&prefix[..prefix.len() - start.len()], start.to_lowercase());
        let mut found = Vec::new();
        let mut offer = |name: &str, end: &str, help| {
            if !name.contains('.') && name.to_lowercase().starts_with(&start) {
                found.push(Completion {
                    text: format!("{stem}{name}{end}"),
                    help,
                });
            }
        };
        for (name, part) in &self.names.parts {
            let end = if self.names.terms.contains_key(name) {
                ""
            } else {
                "."
            };
            if let Some((name, help)) = name
                .strip_prefix(stem)
                .zip(part.map_or(end.is_empty().then_some("A value."), help))
            {
                offer(name, end, help);
            }
        }
        for (name, help, _) in self
            .with_lookup(|lookup| lookup.signals(owner))
            .unwrap_or_default()
        {
            offer(name, "", help);
        }
        if stem.is_empty() {
            FUNCTIONS
                .iter()
                .for_each(|function| offer(function.name, "(", function.usage));
            PairSignal::ALL
                .iter()
                .for_each(|pair| offer(pair.name, "(", pair.help));
            offer("t", "", "The simulated time.");
            offer("pi", "", "Half a turn.");
            offer("solver", ".", "How the last step was solved.");
            offer("energy", ".", "The energy of the whole scene.");
        }
        found.sort();
        found.truncate(COMPLETIONS);
        found
    }

    pub(crate) fn with_lookup<T>(&self, read: impl FnOnce(Lookup) -> T) -> T {
        read(Lookup {
            names: &self.names,
            prefix: "",
            index: None,
            live: true,
            log: &Log::default(),
        })
    }
}

fn help(part: Part) -> Option<&'static str> {
    Some(match part {
        Part::Parameter(_) => "A parameter.",
        Part::Input(_) => "An input.",
        Part::Probe(_) => "A probe.",
        Part::Component(_) => "A component.",
        Part::Body(_) => "A body.",
        Part::Point(_) => "A point.",
        Part::Joint(_) => "A joint.",
        Part::Coupling(_) => "A coupling.",
        Part::Spring(_) => "A spring.",
        Part::Emitter(_) => "An emitter.",
        Part::Zone(_) => "A zone.",
        Part::Material(_) | Part::Force(_) | Part::Program(_) => return None,
    })
}
