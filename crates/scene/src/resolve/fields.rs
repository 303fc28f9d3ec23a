//! Reads a record's fields by its schema, reporting what is wrong and falling back on defaults.

use nalgebra::{UnitQuaternion, UnitVector3};

use super::{
    Scope,
    quantity::{expected, repeatable},
};
use crate::{
    expr::{Term, Type},
    schema::{Field, Kind, Preset, Quantity, Record},
    syntax::Form,
    *,
};

/// One record. A method that gives an `Option` gives `None` for a field that is left out or wrong.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub scope: Scope<'a>,
    pub record: &'static Record,
    pub value: &'a Value,
    /// The dimension of the position, within a joint.
    pub position: Option<Dimension>,
    /// Those that replace this record's fields, if it is the solver.
    pub overrides: &'a [Override],
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        let given = self
            .overrides
            .iter()
            .rfind(|given| given.solver_field() == Some(name));
        given
            .map(|given| &given.value)
            .or_else(|| self.value.field(name))
    }

    fn schema(&self, name: &str) -> &'static Field {
        self.record
            .field(name)
            .expect("the resolver reads only fields that the schema has")
    }

    /// The rules for the quantities in a field.
    pub fn rules(&self, name: &str) -> Quantity {
        self.schema(name)
            .kind
            .quantity()
            .expect("the resolver reads numbers only from fields that hold them")
    }

    /// Reports a fault of a field or, if that is left out, of the record.
    pub fn reject<T>(&self, name: &str, problem: Problem) -> Option<T> {
        self.scope
            .report(self.get(name).unwrap_or(self.value), problem);
        None
    }

    fn term_of(&self, name: &str, value: &Value) -> Option<Term> {
        let rules = self.rules(name);
        self.scope.term(
            value,
            rules,
            Type::of(rules.measure.dimension(self.position)),
        )
    }

    fn expr_of(&self, name: &str, value: &Value) -> Option<Expr> {
        Some(
            self.scope
                .check(value, repeatable(self.term_of(name, value)?))?
                .finish(),
        )
    }

    /// The default of a number, or of one of a tuple's.
    pub fn preset(&self, name: &str, at: usize) -> f64 {
        match self.schema(name).default {
            Preset::Number(number) => number,
            Preset::Tuple(numbers) => numbers[at],
            _ => 0.0,
        }
    }

    pub fn maybe_number(&self, name: &str) -> Option<f64> {
        self.term_of(name, self.get(name)?)?.constant()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.maybe_number(name)
            .unwrap_or_else(|| self.preset(name, 0))
    }

    pub fn count(&self, name: &str) -> usize {
        self.number(name).round() as usize
    }

    pub fn expr(&self, name: &str) -> Option<Expr> {
        self.expr_of(name, self.get(name)?)
    }

    pub fn exprs(&self, name: &str) -> [Expr; 3] {
        let items = self
            .get(name)
            .and_then(|value| self.scope.items::<3>(value));
        let written = |at: usize| self.expr_of(name, items?[at]);
        std::array::from_fn(|at| written(at).unwrap_or_else(|| self.preset(name, at).into()))
    }

    /// A tuple within the field `name`.
    pub fn numbers<const N: usize>(&self, name: &str, tuple: &Value) -> Option<[f64; N]> {
        let items = self.scope.items::<N>(tuple)?;
        let written = |at: usize| self.term_of(name, items[at])?.constant();
        Some(std::array::from_fn(|at| {
            written(at).unwrap_or_else(|| self.preset(name, at))
        }))
    }

    pub fn maybe_vector(&self, name: &str) -> Option<Vector> {
        self.numbers(name, self.get(name)?).map(Vector::from)
    }

    pub fn vector(&self, name: &str) -> Vector {
        self.maybe_vector(name)
            .unwrap_or_else(|| Vector::from_fn(|at, _| self.preset(name, at)))
    }

    pub fn direction(&self, name: &str) -> UnitVector3<f64> {
        let vector = self.vector(name);
        let direction =
            (vector.amax() > 0.0).then(|| UnitVector3::new_normalize(vector / vector.amax()));
        direction
            .or_else(|| self.reject(name, Problem::error("a direction cannot be zero")))
            .unwrap_or(Vector::z_axis())
    }

    /// From the fields `position` and `rotation`.
    pub fn pose(&self) -> Pose {
        let rotation = self
            .maybe_vector("rotation")
            .map(|r| UnitQuaternion::from_euler_angles(r.x, r.y, r.z));
        Pose::from_parts(self.vector("position").into(), rotation.unwrap_or_default())
    }

    /// A low and a high end that fit `needed`, and the type that they all share.
    pub fn range(&self, name: &str, mut needed: Type) -> Option<([f64; 2], Type)> {
        let ends = self.scope.items::<2>(self.get(name)?)?.map(|end| {
            let term = self.scope.term(end, self.rules(name), needed)?;
            needed = term.kind;
            term.constant()
        });
        match ends {
            [Some(low), Some(high)] if low > high => {
                self.reject(name, Problem::error("its low end is above its high end"))
            }
            [low, high] => Some(([low?, high?], needed)),
        }
    }

    pub fn maybe_flag(&self, name: &str) -> Option<bool> {
        let value = self.get(name)?;
        let wrong =
            || expected("`true` or `false`", value).suggest(&value.to_string(), ["true", "false"]);
        self.scope.check(value, value.as_bool().ok_or_else(wrong))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.maybe_flag(name)
            .unwrap_or_else(|| self.schema(name).default == Preset::Bool(true))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.parsed(name, |text| Ok(text.to_owned()))
    }

    /// What `parse` makes of a field's text.
    pub fn parsed<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, Problem>,
    ) -> Option<T> {
        let value = self.get(name)?;
        self.scope.check(value, parse(&self.scope.text(value)?))
    }

    /// The record in a field: for a choice, the alternative that is written.
    pub fn child(&self, name: &str) -> Option<Self> {
        let value = self.get(name)?;
        let kind = self.schema(name).kind;
        let record = self.scope.check(
            value,
            kind.record_for(value)
                .ok_or_else(|| unknown_choice(kind, value)),
        )?;
        Some(Self {
            position: self.position,
            ..self.scope.fields(record, value)?
        })
    }

    /// The record in a field, or else its default.
    pub fn child_or_default(&self, name: &str) -> Self {
        self.child(name).unwrap_or_else(|| {
            let field = self.schema(name);
            let record = field
                .kind
                .record_for(&Value::preset(field).unwrap_or(Value::record([])));
            self.scope
                .unchecked(record.unwrap_or(self.record), Value::NOTHING)
        })
    }

    /// The tag of the alternative in a field, or else of its default.
    pub fn tag(&self, name: &str) -> &'static str {
        self.child_or_default(name).record.name
    }

    /// The items of a list.
    pub fn list(&self, name: &str) -> impl ExactSizeIterator<Item = &'a Value> + use<'a> {
        let list = self.get(name).and_then(|value| match value.form() {
            Form::List => Some(value),
            _ => self.reject(name, expected("a list between `[` and `]`", value)),
        });
        list.unwrap_or(Value::NOTHING).items()
    }

    /// The records of a list, each with its index there.
    pub fn records(&self, name: &str) -> impl Iterator<Item = (usize, Self)> + use<'a> {
        let (scope, record) = (self.scope, self.schema(name).kind.item_record());
        self.list(name)
            .enumerate()
            .filter_map(move |(index, item)| Some((index, scope.fields(record?, item)?)))
    }

    /// What `read` makes of each record of a list.
    pub fn each<T>(&self, name: &str, read: impl Fn(&Self) -> Option<T>) -> Vec<T> {
        let mut items: Vec<T> = self
            .records(name)
            .filter_map(|(_, fields)| read(&fields))
            .collect();
        items.shrink_to_fit();
        items
    }
}

fn unknown_choice(kind: Kind, value: &Value) -> Problem {
    let Kind::Choice(choices) = kind else {
        return expected("a record", value);
    };
    let tags: Vec<_> = choices.iter().map(|choice| choice.name).collect();
    let problem = expected(&format!("one of {}", tags.join(", ")), value);
    match value.as_text() {
        Some(text) if tags.contains(&&*text) => problem.advise("Write it without quotes."),
        text => problem.suggest(text.as_deref().or(value.as_tag()).unwrap_or_default(), tags),
    }
}
