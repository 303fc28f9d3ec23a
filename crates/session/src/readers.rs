//! The expressions that are read from a run, each compiled once.

use std::collections::HashMap;

use trunnion_scene::{Diagnostic, Expr};
use trunnion_sim::{SignalReader, Simulation};

/// Bounds the memory of a program that formats a new expression for each read.
const MAX_PLAIN_READERS: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) struct Readers {
    /// Those that depend on the present state alone.
    plain: HashMap<String, SignalReader>,
    /// Those with a memory, which sample every step. One has no reader while the scene lacks its parts.
    tracked: Vec<(String, Option<SignalReader>)>,
}

/// Whether the value depends on earlier steps, as that of an integral does.
pub(crate) fn has_memory(expr: &Expr) -> bool {
    expr.integral_count() > 0
}

impl Readers {
    /// Tracks expressions from the present step on.
    pub fn tracking(simulation: &Simulation, expressions: &[String]) -> Self {
        let mut readers = Self {
            plain: HashMap::new(),
            tracked: expressions.iter().map(|it| (it.clone(), None)).collect(),
        };
        readers.follow_edit(simulation);
        readers.sample(simulation);
        readers
    }

    pub fn follow_edit(&mut self, simulation: &Simulation) {
        self.plain.clear();
        for (text, reader) in &mut self.tracked {
            *reader = reader.take().or_else(|| simulation.reader(text).ok());
        }
    }

    /// Takes over what `other` has tracked in a repetition of the same run.
    pub fn adopt(&mut self, other: Self) {
        self.tracked.extend(other.tracked);
    }

    /// Call it after every step.
    pub fn sample(&mut self, simulation: &Simulation) {
        for reader in self.tracked.iter_mut().filter_map(|it| it.1.as_mut()) {
            reader.sample(simulation);
        }
    }

    /// The present value, or `None` for an expression with a memory that is not tracked.
    pub fn read(&mut self, simulation: &Simulation, text: &str) -> Result<Option<f64>, Diagnostic> {
        if let Some(reader) = self.plain.get_mut(text) {
            return Ok(Some(reader.sample(simulation)));
        }
        if let Some((_, Some(reader))) = self.tracked.iter_mut().find(|it| it.0 == text) {
            return Ok(Some(reader.sample(simulation)));
        }
        let in_text = |diagnostic| Diagnostic {
            part: Some(format!("`{text:.200}`")),
            ..diagnostic
        };
        if has_memory(&simulation.model().compile(text).map_err(in_text)?) {
            return Ok(None);
        }
        if self.plain.len() == MAX_PLAIN_READERS {
            self.plain.clear();
        }
        let mut reader = simulation.reader(text)?;
        let value = reader.sample(simulation);
        self.plain.insert(text.to_owned(), reader);
        Ok(Some(value))
    }
}
