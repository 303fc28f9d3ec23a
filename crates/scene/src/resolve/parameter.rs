//! Parameters and probes: names for expressions, which may use each other in any order.

use std::{collections::HashMap, sync::Arc};

use super::{Declared, Instance, Resolver, Scope};
use crate::{
    expr::{Term, Token, Type, tokens},
    schema::SOLVER,
    *,
};

impl Resolver<'_> {
    pub(super) fn parameters(&mut self, instance: &Arc<Instance>) {
        let named = self.named(instance, "parameters");
        let declared = self.declare_each(named, self.model.parameters.len(), Part::Parameter);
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
            return Some((Scope::new(instance, &self.names, self.log), &given.value));
        }
        let name = &declared.name[instance.prefix.len()..];
        let mut arguments = instance.arguments(&self.names, self.log);
        let argument = arguments.find(|argument| {
            argument
                .get("name")
                .and_then(Value::as_text)
                .is_some_and(|n| n == name)
        })?;
        Some((argument.scope, argument.get("value")?))
    }

    pub(super) fn overridden(&self, name: &str) -> Option<&Override> {
        self.overrides.iter().rfind(|given| given.name == name)
    }

    /// Reports each override that names nothing that can be set.
    pub(super) fn check_overrides(&self, root: &Arc<Instance>) {
        let settable = |name: &str| match self.names.parts.get(name) {
            Some(Some(part)) => matches!(part, Part::Parameter(_) | Part::Input(_)),
            Some(None) => self.names.driven.contains(name),
            None => name == "program",
        };
        for given in self.overrides {
            if !given
                .solver_field()
                .map_or(settable(&given.name), |field| SOLVER.field(field).is_some())
            {
                let solver = SOLVER
                    .fields
                    .iter()
                    .map(|field| format!("solver.{}", field.name));
                let known = self
                    .names
                    .parts
                    .keys()
                    .filter(|name| settable(name))
                    .map(|name| name.to_string());
                let problem = Problem::error(format!(
                    "there is no parameter, input or solver field `{}`",
                    given.name
                ));
                let problem = match SOLVER.field(&given.name) {
                    Some(field) => problem.advise(format!("Did you mean `solver.{}`?", field.name)),
                    None => problem,
                };
                self.log.report(
                    root,
                    &given.value,
                    problem.suggest(&given.name, known.chain(solver)),
                );
            }
        }
    }

    pub(super) fn probes(&mut self) {
        // Inner ones first, so that outer ones can use them. Only the scene's own are listed.
        for instance in self.instances.clone().iter().rev() {
            let (named, is_root) = (self.named(instance, "probes"), instance.component.is_none());
            let declared: Vec<_> = match is_root {
                true => self.declare_each(named, 0, Part::Probe),
                false => named
                    .into_iter()
                    .filter(|probe| self.declare(probe, None))
                    .collect(),
            };
            for at in self.in_order_of_use(&declared) {
                let fields = declared[at].fields(&self.names, self.log);
                let term = fields.get("value").and_then(|value| {
                    fields
                        .scope
                        .term(value, fields.rules("value"), Type::NUMBER)
                });
                self.names
                    .terms
                    .extend(term.map(|term| (declared[at].name.clone(), term.named())));
            }
            for probe in declared.iter().filter(|_| is_root) {
                let value = self
                    .names
                    .terms
                    .get(&probe.name)
                    .map(Term::finish)
                    .unwrap_or_default();
                self.model.probes.push(Probe {
                    name: probe.name.clone(),
                    place: probe.place(),
                    value,
                });
            }
        }
    }

    /// The records' indices, each after those that it uses. Those that use themselves are reported and left out.
    fn in_order_of_use(&self, declared: &[Declared]) -> Vec<usize> {
        let own_name = |at: usize| &declared[at].name[declared[at].instance.prefix.len()..];
        let indices: HashMap<_, _> = (0..declared.len()).map(|at| (own_name(at), at)).collect();
        let uses = |record: &Declared| -> Vec<usize> {
            let fields = record.fields(&self.names, self.log);
            let ends = fields.get("range").into_iter().flat_map(Value::items);
            let values = ends
                .chain(fields.get("value"))
                .chain(self.overridden(&record.name).map(|given| &given.value));
            let used = |text: &str| -> Vec<usize> {
                let named = |(token, _)| {
                    if let Token::Name(name) = token {
                        indices.get(name).copied()
                    } else {
                        None
                    }
                };
                tokens(text)
                    .unwrap_or_default()
                    .into_iter()
                    .filter_map(named)
                    .collect()
            };
            values
                .filter_map(Value::as_text)
                .flat_map(|text| used(&text))
                .collect()
        };
        let uses: Vec<_> = declared.iter().map(uses).collect();
        let (order, circular) = dependency_order(&uses);
        for (user, used) in circular {
            let cause = format!(
                "it uses `{}`, which in the end uses `{}` itself",
                own_name(used),
                own_name(user)
            );
            declared[user]
                .fields(&self.names, self.log)
                .reject::<()>("value", Problem::error(cause));
        }
        order
    }
}

/// A depth-first order of the items, each after those that it uses, and the uses that close a circle.
fn dependency_order(uses: &[Vec<usize>]) -> (Vec<usize>, Vec<(usize, usize)>) {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; uses.len()];
    let (mut order, mut circular) = (Vec::new(), Vec::new());
    let mut stack: Vec<_> = (0..uses.len()).rev().map(|item| (item, 0)).collect();
    while let Some((item, next)) = stack.pop() {
        if next == 0 && states[item] != State::New {
            continue;
        }
        states[item] = State::Open;
        match uses[item].get(next) {
            Some(&used) if states[used] == State::Open => {
                circular.push((item, used));
                states[item] = State::Done;
            }
            Some(&used) => stack.extend([(item, next + 1), (used, 0)]),
            None => {
                order.push(item);
                states[item] = State::Done;
            }
        }
    }
    (order, circular)
}
