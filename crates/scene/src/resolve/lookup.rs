//! What a name means, from within the scene or one of its components.

use std::borrow::Cow;

use super::Log;
use crate::{
    expr::{Term, Type, Vocabulary},
    schema::Measure,
    *,
};

#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub names: &'a Names,
    /// Of the component whose names these are: `truck.`, or empty.
    pub prefix: &'a str,
    /// The number of the pattern's copy that is being placed.
    pub index: Option<usize>,
    /// Whether time, inputs and signals may be used.
    pub live: bool,
    pub log: &'a Log,
}

/// A signal's name after the dot, its help, and what it stands for.
pub(crate) type NamedSignal = (&'static str, &'static str, Term);

impl<'a> Lookup<'a> {
    /// The name as the whole scene knows it.
    pub fn full<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.prefix.is_empty() {
            name.into()
        } else {
            format!("{}{name}", self.prefix).into()
        }
    }

    /// The part of this name that `select` accepts. `noun` says what that is.
    pub fn part<T>(
        &self,
        name: &str,
        noun: &str,
        select: impl Fn(Part) -> Option<T>,
    ) -> Result<T, Problem> {
        let accepted = |part: &Option<Part>| part.and_then(&select);
        self.names
            .parts
            .get(&*self.full(name))
            .and_then(accepted)
            .ok_or_else(|| {
                let known = self
                    .names
                    .parts
                    .iter()
                    .filter(|(_, part)| accepted(part).is_some());
                self.unknown(
                    name,
                    format!("there is no {noun} `{name}`"),
                    known.map(|(name, _)| name),
                    &[],
                )
            })
    }

    pub fn material(&self, name: &str) -> Result<MaterialId, Problem> {
        let found = self.names.materials.get(&*self.full(name)).copied();
        found.ok_or_else(|| {
            self.unknown(
                name,
                format!("there is no material `{name}`"),
                self.names.materials.keys(),
                &[],
            )
        })
    }

    /// A body, or `None` for the world.
    pub fn base(&self, name: &str) -> Result<Option<BodyId>, Problem> {
        match name {
            "world" => Ok(None),
            _ => self
                .body(name)
                .map(Some)
                .map_err(|problem| problem.suggest(name, ["world"])),
        }
    }

    /// The problem with a name that was not found: a mere echo if its part has errors of its own.
    fn unknown(
        &self,
        name: &str,
        cause: String,
        known: impl Iterator<Item = &'a Name>,
        more: &[&'a str],
    ) -> Problem {
        let full = self.full(name);
        let mut owners = full
            .match_indices('.')
            .map(|(dot, _)| &full[..dot])
            .chain([&*full]);
        if owners.any(|owner| self.names.is_broken(owner)) {
            echo(name)
        } else if self.log.may_suggest() {
            let near = known.filter_map(|name| name.strip_prefix(self.prefix));
            Problem::error(cause).suggest(name, near.chain(more.iter().copied()))
        } else {
            Problem::error(cause)
        }
    }

    /// The signals that can follow `owner` and a dot, if it is anything that has some.
    pub fn signals(&self, owner: &str) -> Option<Vec<NamedSignal>> {
        let part = self.names.parts.get(&*self.full(owner)).copied().flatten();
        let position = part.and_then(|part| self.names.positions.get(&part).copied());
        fn list<S: Copy>(
            all: &[SignalInfo<S>],
            position: Option<Dimension>,
            signal: impl Fn(S) -> Signal,
        ) -> Vec<NamedSignal> {
            let offered = all
                .iter()
                .filter(|info| position.is_some() || matches!(info.measure, Measure::Fixed(_)));
            let term = |info: &SignalInfo<S>| {
                Term::signal(
                    signal(info.signal),
                    Type::of(info.measure.dimension(position)),
                )
            };
            offered
                .map(|info| (info.name, info.help, term(info)))
                .collect()
        }
        Some(match (part, owner) {
            (Some(Part::Body(id)), _) => {
                list(BodySignal::ALL, None, |signal| Signal::Body(id, signal))
            }
            (Some(Part::Point(id)), _) => {
                list(PointSignal::ALL, None, |signal| Signal::Point(id, signal))
            }
            (Some(Part::Joint(id)), _) => list(JointSignal::ALL, position, |signal| {
                Signal::Joint(id, signal)
            }),
            (Some(Part::Coupling(id)), _) => list(CouplingSignal::ALL, position, |signal| {
                Signal::Coupling(id, signal)
            }),
            (Some(Part::Spring(id)), _) => {
                list(SpringSignal::ALL, None, |signal| Signal::Spring(id, signal))
            }
            (Some(Part::Emitter(id)), _) => list(EmitterSignal::ALL, None, |signal| {
                Signal::Emitter(id, signal)
            }),
            (Some(Part::Zone(id)), _) => {
                list(ZoneSignal::ALL, None, |signal| Signal::Zone(id, signal))
            }
            (None, "solver") => list(SolverSignal::ALL, None, Signal::Solver),
            (None, "energy") => list(EnergySignal::ALL, None, Signal::Energy),
            (None, "stage") => {
                let time = Term::signal(Signal::StageTime, Type::TIME);
                vec![("time", "The time since the program began its stage.", time)]
            }
            _ => return None,
        })
    }

    fn signal(&self, name: &str) -> Result<Term, Problem> {
        let (owner, written) = name.rsplit_once('.').unwrap_or((name, ""));
        let Some(signals) = self.signals(owner) else {
            let known = self.names.parts.keys();
            let is_component = matches!(
                self.names.parts.get(&*self.full(owner)),
                Some(Some(Part::Component(_)))
            );
            let name = if is_component { name } else { owner };
            return Err(self.unknown(
                name,
                format!("there is no value `{name}`"),
                known,
                &["t", "pi", "solver", "energy"],
            ));
        };
        let names = || signals.iter().map(|signal| signal.0);
        signals
            .iter()
            .find(|signal| signal.0 == written)
            .map(|signal| signal.2.clone())
            .ok_or_else(|| {
                let cause = match written {
                    "" => format!("`{owner}` needs a dot and a signal after it"),
                    _ => format!("`{owner}` has no signal `{written}`"),
                };
                let listed = format!(
                    "Its signals are {}.",
                    names().collect::<Vec<_>>().join(", ")
                );
                Problem::error(cause)
                    .advise(listed)
                    .suggest(written, names())
            })
    }

    fn meaning(&self, name: &str) -> Result<Term, Problem> {
        let full = self.full(name);
        match (name, self.index) {
            ("t", _) => Ok(Term::time()),
            ("index", Some(index)) => Ok(Term::number(index as f64, Type::NUMBER)),
            _ => match (self.names.terms.get(&*full), self.names.parts.get(&*full)) {
                (Some(term), _) => Ok(term.clone()),
                (None, Some(Some(Part::Parameter(_)))) => Err(echo(name)),
                (None, Some(Some(Part::Probe(_)))) if self.live => Err(echo(name)),
                (None, Some(Some(_))) if self.signals(name).is_some() => {
                    self.signal(&format!("{name}."))
                }
                _ => self.signal(name),
            },
        }
    }
}

impl Vocabulary for Lookup<'_> {
    fn term(&self, name: &str) -> Result<Term, Problem> {
        const CONSTANT: &str = "This field is constant, so it can use parameters only.";
        match self.meaning(name) {
            Ok(term) if !self.live && term.constant().is_none() => Err(Problem::error(format!(
                "`{name}` changes while the scene runs"
            ))
            .advise(CONSTANT)),
            Err(problem) if !self.live && problem.advice.is_none() => Err(problem.advise(CONSTANT)),
            other => other,
        }
    }

    fn body(&self, name: &str) -> Result<BodyId, Problem> {
        self.part(name, "body", |part| {
            if let Part::Body(id) = part {
                Some(id)
            } else {
                None
            }
        })
    }
}

fn echo(name: &str) -> Problem {
    Problem {
        severity: Severity::Note,
        ..Problem::error(format!("`{name}` has errors of its own"))
    }
}
