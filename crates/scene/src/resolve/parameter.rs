//! Parameters, and the values that they and inputs are given from outside their file.

use std::sync::Arc;

use super::{
    context::Resolver,
    instance::{Declared, Instance},
    scope::Scope,
};
use crate::{
    Diagnostic, ItemId, Override, Parameter, Value,
    expr::{Term, Type},
    schema::SOLVER,
};

impl Resolver<'_> {
    pub(super) fn parameters(&mut self, instance: &Arc<Instance>) {
        let named = self.named(instance, "parameters");
        let declared = self.declare_each(named, self.model.parameters.len(), ItemId::Parameter);
        let mut read = vec![None; declared.len()];
        for at in self.in_order_of_use(&declared) {
            read[at] = self.parameter(&declared[at]);
            if let Some((term, _)) = &read[at] {
                self.names
                    .terms
                    .insert(declared[at].name.clone(), term.clone().named());
            }
        }
        for (declared, read) in declared.iter().zip(read) {
            let (term, range) = read.unwrap_or((Term::number(0.0, Type::NUMBER), None));
            self.model.parameters.push(Parameter {
                name: declared.name.clone(),
                place: declared.place(),
                description: declared
                    .fields(&self.names, self.log)
                    .text("description")
                    .unwrap_or_default(),
                value: term.constant().unwrap_or_default(),
                range,
                dimension: term.kind.dimension,
            });
        }
    }

    /// A parameter's value and range. A value from outside must have the dimension of the file's.
    fn parameter(&self, declared: &Declared) -> Option<(Term, Option<[f64; 2]>)> {
        let fields = declared.fields(&self.names, self.log);
        let rules = fields.rules("value");
        let own = fields
            .scope
            .term(fields.get("value")?, rules, Type::NUMBER)?;
        let (range, kind) = fields.range("range", own.kind).unzip();
        let own = own.clone().fit(kind.unwrap_or(own.kind)).unwrap_or(own);
        let given = self
            .given(declared)
            .and_then(|(scope, value)| scope.term(value, rules, own.kind));
        Some((given.unwrap_or(own), range))
    }

    /// The value that `--set` or the outer file gives a parameter or an input, and where to read it.
    pub(super) fn given<'a>(&'a self, declared: &'a Declared) -> Option<(Scope<'a>, &'a Value)> {
        let instance = &declared.instance;
        if let Some(given) = self.overridden(&declared.name) {
            let scene = Scope::new(&self.instances[0], &self.names, self.log);
            return Some((scene, &given.value));
        }
        // Any file around it may give it a value, and the outermost one counts.
        let given = instance.and_outer().filter_map(|instance| {
            let name = &declared.name[instance.prefix.len()..];
            let mut arguments = instance.arguments(&self.names, self.log);
            arguments.find(|argument| {
                argument
                    .get("name")
                    .and_then(Value::as_text)
                    .is_some_and(|n| n == name)
            })
        });
        let argument = given.last()?;
        Some((argument.scope, argument.get("value")?))
    }

    pub(super) fn overridden(&self, name: &str) -> Option<&Override> {
        self.overrides.iter().rfind(|given| given.name == name)
    }

    /// Whether this is the full name of a parameter or an input.
    pub(super) fn is_settable(&self, name: &str) -> bool {
        match self.names.items.get(name) {
            Some(Some(item)) => matches!(item, ItemId::Parameter(_) | ItemId::Input(_)),
            Some(None) => self.names.driven.contains(name),
            None => false,
        }
    }

    pub(super) fn settable(&self) -> impl Iterator<Item = &str> {
        let names = self.names.items.keys().map(|name| &**name);
        names.filter(|name| self.is_settable(name))
    }

    /// Checks that an override may have this name.
    pub(super) fn check_settable(&self, name: &str) -> Result<(), Diagnostic> {
        let is_known = match name.strip_prefix("solver.") {
            Some(field) => SOLVER.field(field).is_some(),
            None if name == "program" && !self.names.items.contains_key(name) => true,
            None => self.is_settable(name),
        };
        if is_known {
            return Ok(());
        }
        let diagnostic = Diagnostic::error(format!(
            "there is no parameter, input or solver field `{name}`"
        ));
        let diagnostic = match SOLVER.field(name) {
            Some(field) => diagnostic.with_help(format!("Did you mean `solver.{}`?", field.name)),
            None => diagnostic,
        };
        let solver = SOLVER.fields.iter();
        let solver = solver.map(|field| format!("solver.{}", field.name));
        Err(diagnostic.suggest(name, self.settable().map(str::to_owned).chain(solver)))
    }

    /// Reports each override that names nothing that can be set.
    pub(super) fn check_overrides(&self, root: &Arc<Instance>) {
        for given in self.overrides {
            if let Err(diagnostic) = self.check_settable(&given.name) {
                self.log.report(root, &given.value, diagnostic);
            }
        }
    }
}
