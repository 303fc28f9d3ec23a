//! Checks that a value has the form that the schema asks for, and reports it if not.

use std::{borrow::Cow, sync::Arc};

use super::{Fields, Instance, Log, Lookup, quantity::expected};
use crate::{
    expr::{Term, Type},
    problem::{DECIMAL_COMMA, excerpt},
    schema::{Kind, Preset, Quantity, Record},
    syntax::Form,
    *,
};

/// Where values are read: in which copy of which file, and with which names.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub instance: &'a Arc<Instance>,
    pub lookup: Lookup<'a>,
}

impl<'a> Scope<'a> {
    pub fn new(instance: &'a Arc<Instance>, names: &'a Names, log: &'a Log) -> Self {
        Self {
            instance,
            lookup: Lookup {
                names,
                prefix: &instance.prefix,
                index: None,
                live: false,
                log,
            },
        }
    }

    /// The result, or nothing after its problem is reported as a fault of `value`.
    pub fn check<T>(&self, value: &Value, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(value, problem)).ok()
    }

    pub fn report(&self, value: &Value, problem: Problem) {
        self.lookup.log.report(self.instance, value, problem);
    }

    /// The value as a record, after reporting each field that is unknown, doubled or missing.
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
                    self.report(&entry.value, Problem::error("it is given twice"))
                }
                Ok(index) => {
                    written |= 1 << index;
                    if record.fields[index].kind == Kind::Text {
                        self.text(&entry.value);
                    }
                }
                Err(problem) => self.report(&entry.value, problem),
            }
        }
        for (index, field) in record.fields.iter().enumerate() {
            if let (Preset::Required(example), 0) = (field.default, written >> index & 1) {
                let problem = Problem::error(format!("the field `{}` is missing", field.name));
                self.report(
                    value,
                    problem.advise(format!("Add it, as in `{}: {example}`.", field.name)),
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

    pub fn text<'v>(&self, value: &'v Value) -> Option<Cow<'v, str>> {
        self.check(
            value,
            value
                .as_text()
                .ok_or_else(|| expected("text between double quotes", value)),
        )
    }

    pub fn term(&self, value: &Value, rules: Quantity, needed: Type) -> Option<Term> {
        let term = self.check(value, self.lookup.quantity(value, rules, needed))?;
        if let Some(unit) = term.kind.assumed.map(crate::Dimension::unit) {
            let message = format!("a bare number in it is taken to be in {unit}");
            let problem = Problem::warning(message).advise("If that is meant, write the unit.");
            self.report(value, problem);
        }
        Some(term)
    }

    /// The items of a tuple, if it has as many as it should.
    pub fn items<'v, const N: usize>(&self, value: &'v Value) -> Option<[&'v Value; N]> {
        let is_tuple = value.form() == Form::Parentheses
            && value.as_tag().is_none()
            && value.fields().next().is_none();
        let doubtful = is_tuple && value.has_decimal_comma();
        if !is_tuple || value.len() != N {
            let problem = expected(&format!("{N} quantities between `(` and `)`"), value);
            self.report(
                value,
                if is_tuple && value.len() > N {
                    problem.advise(DECIMAL_COMMA)
                } else {
                    problem
                },
            );
            return None;
        } else if doubtful {
            let problem = Problem::error(format!(
                "`{}` is read as {N} numbers",
                excerpt(&value.to_string())
            ));
            self.report(
                value,
                Problem {
                    severity: Severity::Warning,
                    ..problem.advise(DECIMAL_COMMA)
                },
            );
        }
        Some(std::array::from_fn(|at| &value.entries()[at].value))
    }
}

fn field_index(
    record: &Record,
    name: Option<&str>,
    value: &Value,
    follows_number: bool,
) -> Result<usize, Problem> {
    let known = || record.fields.iter().map(|field| field.name);
    let listed = || match record.fields {
        [] => "It has no fields.".to_owned(),
        _ => format!("Its fields are {}.", known().collect::<Vec<_>>().join(", ")),
    };
    let Some(name) = name else {
        let problem = expected("a field, written `name: value`", value);
        return Err(problem.advise(if follows_number {
            DECIMAL_COMMA.to_owned()
        } else {
            listed()
        }));
    };
    known().position(|known| known == name).ok_or_else(|| {
        Problem::error(format!("`{}` has no field `{name}`", record.name))
            .advise(listed())
            .suggest(name, known())
    })
}
