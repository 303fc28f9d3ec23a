//! What the schema expects at a path, and trying a text there before it is entered.

use super::Document;
use crate::{
    Dimension, Expr, Path, Problem, Severity, Step, Value,
    expr::Type,
    schema::{Field, Kind, SCENE, joint_position},
};

/// What belongs at a path of a document, whether or not anything is written there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub kind: Kind,
    /// The field at the path or, for an item, the field that holds its list or tuple.
    pub field: &'static Field,
    /// Of the quantities here, where the schema or the joint's kind fixes it.
    pub dimension: Option<Dimension>,
}

pub(super) fn slot(root: &Value, path: &Path) -> Option<Slot> {
    let (mut kind, mut field, mut position) = (Kind::Record(&SCENE), None, None);
    let mut value = root;
    for step in path.steps() {
        kind = match step {
            Step::Field(name) => {
                position = position.or_else(|| joint_position(value.field("kind")?.as_tag()?));
                field.insert(kind.record_for(value)?.field(name)?).kind
            }
            Step::Index(_) => kind.item()?,
        };
        value = value
            .get(std::slice::from_ref(step))
            .unwrap_or(Value::NOTHING);
    }
    let dimension = kind
        .quantity()
        .and_then(|rules| rules.measure.dimension(position));
    Some(Slot {
        kind,
        field: field?,
        dimension,
    })
}

impl Document {
    /// What belongs at a path. `None` for the root, and for a field that the format lacks.
    pub fn slot(&self, path: &Path) -> Option<Slot> {
        slot(&self.file.tree.root, path)
    }

    /// What a quantity would be if this text stood at the path, or why it cannot stand there.
    pub fn evaluate(&self, path: &Path, text: &str) -> Result<Expr, Problem> {
        let found = self
            .slot(path)
            .and_then(|slot| Some((slot.kind.quantity()?, slot.dimension)));
        let (rules, dimension) =
            found.ok_or_else(|| Problem::error(format!("`{path}` does not hold a quantity")))?;
        let in_pattern = path
            .steps()
            .get(..2)
            .and_then(|record| self.file.tree.root.get(record)?.field("pattern"));
        let term = self.model.with_lookup(|mut lookup| {
            lookup.index = in_pattern.map(|_| 0);
            lookup.quantity(
                &Value::text(text),
                rules,
                dimension.map_or(Type::NUMBER, |known| Type::of(Some(known))),
            )
        });
        term.map(|term| term.finish()).map_err(|problem| Problem {
            severity: Severity::Error,
            ..problem
        })
    }
}
