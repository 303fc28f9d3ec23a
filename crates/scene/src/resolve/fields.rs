//! Reads a record's fields by its schema, reporting what is wrong and falling back on defaults.

use std::sync::Arc;

use nalgebra::{UnitQuaternion, UnitVector3};

use super::tags::Tag;
use super::{
    Log,
    instance::{Declared, Instance, record_in},
    quantity::{expected, repeatable},
    scope::Scope,
};
use crate::{
    Color, Diagnostic, Dimension, Expr, Model, Override, Pose, Value, Vector,
    diagnostic::DECIMAL_COMMA,
    expr::{Term, Type},
    model::Names,
    schema::{DefaultValue, Field, Kind, Quantity, Record, SCENE},
    syntax::Form,
};

/// The fields of one record. A method that returns an `Option` gives `None` for a field that is
/// absent or invalid.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub scope: Scope<'a>,
    pub record: &'static Record,
    pub value: &'a Value,
    /// Within a joint, the dimension of its position.
    pub position: Option<Dimension>,
    /// The overrides that replace this record's fields, if it is the solver.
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

    /// Reports a diagnostic at a field or, if that is absent, at the record. Always returns `None`.
    pub fn reject<T>(&self, name: &str, diagnostic: Diagnostic) -> Option<T> {
        self.scope
            .report(self.get(name).unwrap_or(self.value), diagnostic);
        None
    }

    fn term_of(&self, name: &str, value: &Value) -> Option<Term> {
        let rules = self.rules(name);
        self.scope.term(
            value,
            rules,
            Type::from_dimension(rules.measure.dimension(self.position)),
        )
    }

    /// A live quantity, for use within another.
    pub fn term(&self, name: &str) -> Option<Term> {
        let value = self.get(name)?;
        self.scope
            .check(value, repeatable(self.term_of(name, value)?))
    }

    fn expr_of(&self, name: &str, value: &Value) -> Option<Expr> {
        Some(
            self.scope
                .check(value, repeatable(self.term_of(name, value)?))?
                .finish(),
        )
    }

    /// The default of a number, or of one of a tuple's.
    pub fn default_number(&self, name: &str, at: usize) -> f64 {
        match self.schema(name).default {
            DefaultValue::Number(number) => number,
            DefaultValue::Tuple(numbers) => numbers[at],
            _ => 0.0,
        }
    }

    pub fn maybe_number(&self, name: &str) -> Option<f64> {
        self.term_of(name, self.get(name)?)?.constant()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.maybe_number(name)
            .unwrap_or_else(|| self.default_number(name, 0))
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
        std::array::from_fn(|at| {
            written(at).unwrap_or_else(|| self.default_number(name, at).into())
        })
    }

    /// The numbers of a tuple that is, or is within, the field `name`.
    pub fn numbers<const N: usize>(&self, name: &str, tuple: &Value) -> Option<[f64; N]> {
        let items = self.scope.items::<N>(tuple)?;
        let written = |at: usize| self.term_of(name, items[at])?.constant();
        Some(std::array::from_fn(|at| {
            written(at).unwrap_or_else(|| self.default_number(name, at))
        }))
    }

    pub fn maybe_vector(&self, name: &str) -> Option<Vector> {
        self.numbers(name, self.get(name)?).map(Vector::from)
    }

    pub fn vector(&self, name: &str) -> Vector {
        self.maybe_vector(name)
            .unwrap_or_else(|| Vector::from_fn(|at, _| self.default_number(name, at)))
    }

    pub fn direction(&self, name: &str) -> UnitVector3<f64> {
        let vector = self.vector(name);
        let direction =
            (vector.amax() > 0.0).then(|| UnitVector3::new_normalize(vector / vector.amax()));
        direction
            .or_else(|| self.reject(name, Diagnostic::error("a direction cannot be zero")))
            .unwrap_or(Vector::z_axis())
    }

    /// The pose that the fields `position` and `rotation` give.
    pub fn pose(&self) -> Pose {
        let rotation = self
            .maybe_vector("rotation")
            .map(|r| UnitQuaternion::from_euler_angles(r.x, r.y, r.z));
        Pose::from_parts(self.vector("position").into(), rotation.unwrap_or_default())
    }

    /// The low and the high end of a range, checked against `needed`, and their common type.
    pub fn range(&self, name: &str, mut needed: Type) -> Option<([f64; 2], Type)> {
        let ends = self.scope.items::<2>(self.get(name)?)?.map(|end| {
            let term = self.scope.term(end, self.rules(name), needed)?;
            needed = term.kind;
            term.constant()
        });
        match ends {
            [Some(low), Some(high)] if low > high => {
                self.reject(name, Diagnostic::error("its low end is above its high end"))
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
            .unwrap_or_else(|| self.schema(name).default == DefaultValue::Bool(true))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.parsed(name, |text| Ok(text.to_owned()))
    }

    /// A field's text, parsed by `parse`.
    pub fn parsed<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, Diagnostic>,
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
                .record_for(&Value::default_of(field).unwrap_or(Value::record([])));
            self.scope
                .unchecked(record.unwrap_or(self.record), Value::NOTHING)
        })
    }

    /// The alternative that this record is.
    pub fn tag<T: Tag>(&self) -> T {
        T::from_name(self.record.name)
    }

    /// The alternative in a field, or else its default.
    pub fn choice<T: Tag>(&self, name: &str) -> T {
        self.child_or_default(name).tag()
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

    /// The results of `read` for each record of a list, without those that fail.
    pub fn each<T>(&self, name: &str, read: impl Fn(&Self) -> Option<T>) -> Vec<T> {
        let mut items: Vec<T> = self
            .records(name)
            .filter_map(|(_, fields)| read(&fields))
            .collect();
        items.shrink_to_fit();
        items
    }
}

fn unknown_choice(kind: Kind, value: &Value) -> Diagnostic {
    let Kind::Choice(choices) = kind else {
        return expected("a record", value);
    };
    let tags: Vec<_> = choices.iter().map(|choice| choice.name).collect();
    let diagnostic = expected(&format!("one of {}", tags.join(", ")), value);
    match value.as_text() {
        Some(text) if tags.contains(&&*text) => diagnostic.with_help("Write it without quotes."),
        text => diagnostic.suggest(text.as_deref().or(value.as_tag()).unwrap_or_default(), tags),
    }
}

impl<'a> Scope<'a> {
    /// The fields of a record, after reporting each that is unknown, duplicated or missing.
    pub fn fields(self, record: &'static Record, value: &'a Value) -> Option<Fields<'a>> {
        let tag_fits = value
            .as_tag()
            .is_none_or(|tag| tag.eq_ignore_ascii_case(record.name));
        if !tag_fits || !matches!(value.form(), Form::Parentheses | Form::Word) {
            let wanted = format!(
                "the fields of a {} between `(` and `)`",
                record.name.to_lowercase()
            );
            self.report(
                value,
                expected(&wanted, value).suggest(value.as_tag().unwrap_or_default(), [record.name]),
            );
            return None;
        }
        let mut written = 0_u64;
        for (at, entry) in value.entries().iter().enumerate() {
            let follows_number = at > 0 && value.item(at - 1).and_then(Value::as_number).is_some();
            match field_index(record, entry.name(), &entry.value, follows_number) {
                Ok(index) if written >> index & 1 == 1 => {
                    self.report(&entry.value, Diagnostic::error("it is given twice"))
                }
                Ok(index) => {
                    written |= 1 << index;
                    if record.fields[index].kind == Kind::Text {
                        self.text(&entry.value);
                    }
                }
                Err(diagnostic) => self.report(&entry.value, diagnostic),
            }
        }
        for (index, field) in record.fields.iter().enumerate() {
            if let (DefaultValue::Required(example), 0) = (field.default, written >> index & 1) {
                let diagnostic =
                    Diagnostic::error(format!("the field `{}` is missing", field.name));
                self.report(
                    value,
                    diagnostic.with_help(format!("Add it, as in `{}: {example}`.", field.name)),
                );
            }
        }
        Some(self.unchecked(record, value))
    }

    pub fn unchecked(self, record: &'static Record, value: &'a Value) -> Fields<'a> {
        Fields {
            scope: self,
            record,
            value,
            position: None,
            overrides: &[],
        }
    }
}

fn field_index(
    record: &Record,
    name: Option<&str>,
    value: &Value,
    follows_number: bool,
) -> Result<usize, Diagnostic> {
    let known = || record.fields.iter().map(|field| field.name);
    let listed = || match record.fields {
        [] => "It has no fields.".to_owned(),
        _ => format!("Its fields are {}.", known().collect::<Vec<_>>().join(", ")),
    };
    let Some(name) = name else {
        let diagnostic = expected("a field, written `name: value`", value);
        return Err(diagnostic.with_help(if follows_number {
            DECIMAL_COMMA.to_owned()
        } else {
            listed()
        }));
    };
    record.position(name).ok_or_else(|| {
        Diagnostic::error(format!("`{}` has no field `{name}`", record.name))
            .with_help(listed())
            .suggest(name, known())
    })
}

impl Instance {
    /// The fields of the file's `Scene`.
    pub fn scene<'a>(self: &'a Arc<Self>, names: &'a Names, log: &'a Log) -> Fields<'a> {
        let value = if self.too_new {
            Value::NOTHING
        } else {
            &self.file.tree.root
        };
        Scope::new(self, names, log).unchecked(&SCENE, value)
    }

    /// The records that give this component's parameters their values, read in the outer file.
    pub fn arguments<'a>(
        &'a self,
        names: &'a Names,
        log: &'a Log,
    ) -> impl Iterator<Item = Fields<'a>> {
        let outer = self
            .origin
            .iter()
            .map(|(declared, index)| numbered(declared.fields(names, log), *index));
        outer
            .flat_map(|fields| fields.records("parameters"))
            .map(|(_, argument)| argument)
    }

    /// The colour that the outer file gives this component.
    pub fn color(&self, names: &Names, log: &Log) -> Option<Color> {
        let (declared, _) = self.origin.as_ref()?;
        declared.fields(names, log).parsed("color", str::parse)
    }
}

/// Reads a declared item. `None` if it cannot be built.
pub(super) trait Reader<T>: FnMut(&Fields, &Declared, &Model) -> Option<T> {}

impl<T, F: FnMut(&Fields, &Declared, &Model) -> Option<T>> Reader<T> for F {}

impl Declared {
    pub fn fields<'a>(&'a self, names: &'a Names, log: &'a Log) -> Fields<'a> {
        let value = self
            .instance
            .file
            .tree
            .root
            .field(self.list)
            .and_then(|list| list.item(self.index));
        Scope::new(&self.instance, names, log)
            .unchecked(record_in(self.list), value.unwrap_or(Value::NOTHING))
    }
}

pub(super) fn numbered(mut fields: Fields, index: Option<usize>) -> Fields {
    fields.scope.lookup.index = index;
    fields
}
