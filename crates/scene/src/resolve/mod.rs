//! From a document's tree to a [`Model`], with every problem on the way.
//!
//! Components are expanded first, as their parameters decide what exists. Then every part is
//! declared, so that expressions can name any of them, and only then is each one read.

mod body;
mod bulk;
mod component;
mod control;
pub(crate) mod extend;
mod fields;
mod geometry;
mod joint;
mod log;
mod lookup;
mod order;
mod parameter;
mod probe;
mod quantity;
mod refresh;
mod requirement;
mod scope;
mod settings;
mod vibration;

use std::{
    collections::{HashSet, hash_map::Entry},
    sync::Arc,
};

use self::{component::Instance, fields::Fields, scope::Scope};
pub(crate) use self::{log::Log, lookup::Lookup, refresh::refresh};
use crate::{
    file::{File, Files},
    name::check_name,
    schema::{Record, SCENE},
    *,
};

pub(crate) fn resolve(
    file: &Arc<File>,
    files: &mut Files,
    overrides: &[Override],
) -> (Model, Vec<Problem>) {
    let root = Instance::root(file);
    let log = Log::default();
    let mut left_out = HashSet::new();
    // A part that cannot be made shifts the ids after it, so the rest are read again without it.
    let model = loop {
        let known = left_out.len();
        let (model, names, instances) = Default::default();
        let resolver = Resolver {
            files,
            overrides,
            log: &log,
            left_out: &mut left_out,
            model,
            names,
            instances,
            values: 0,
        };
        let model = resolver.run(&root);
        if left_out.len() == known {
            break model;
        }
    };
    (model, log.finish(overrides))
}

struct Resolver<'a> {
    files: &'a mut Files,
    overrides: &'a [Override],
    log: &'a Log,
    /// The full names of the parts that cannot be made.
    left_out: &'a mut HashSet<Name>,
    model: Model,
    names: Names,
    /// The scene and each placed component, outer before inner.
    instances: Vec<Arc<Instance>>,
    /// The values in all placed files.
    values: usize,
}

/// A named record of some instance's file.
#[derive(Clone)]
struct Declared {
    instance: Arc<Instance>,
    list: &'static str,
    index: usize,
    name: Name,
}

impl Declared {
    fn fields<'a>(&'a self, names: &'a Names, log: &'a Log) -> Fields<'a> {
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

    fn place(&self) -> Place {
        let path = self
            .instance
            .placed_by
            .clone()
            .unwrap_or_else(|| Path::from(self.list).index(self.index));
        Place {
            path,
            component: self.instance.component,
        }
    }
}

/// The record that one of the scene's lists holds.
fn record_in(list: &str) -> &'static Record {
    SCENE
        .field(list)
        .and_then(|field| field.kind.item_record())
        .expect("the resolver names only the scene's lists")
}

/// Reads a declared part, unless it cannot be made.
type Reader<T> = fn(&Fields, &Declared, &Model) -> Option<T>;

impl Resolver<'_> {
    fn run(mut self, root: &Arc<Instance>) -> Model {
        self.expand(root.clone());
        self.materials(root);

        let bodies = self.declare_all("bodies", Part::Body);
        let points = self.declare_all("points", Part::Point);
        let joints = self.declare_all("joints", Part::Joint);
        let couplings = self.declare_all("couplings", Part::Coupling);
        let springs = self.declare_all("springs", Part::Spring);
        let forces = self.declare_all("forces", Part::Force);
        let emitters = self.declare_all("emitters", Part::Emitter);
        let zones = self.declare_all("zones", Part::Zone);
        self.note_poses(&zones);
        self.note_positions(&joints);
        self.model.couplings = self.read_all(&couplings, joint::coupling);
        self.note_coupled_positions();
        self.inputs_and_probes();

        self.model.bodies = self.read_all(&bodies, body::body);
        self.model.points = self.read_all(&points, body::point);
        self.model.joints = self.read_all(&joints, joint::joint);
        self.model.springs = self.read_all(&springs, joint::spring);
        self.model.forces = self.read_all(&forces, joint::force);
        self.model.emitters = self.read_all(&emitters, bulk::emitter);
        self.model.zones = self.read_all(&zones, bulk::zone);
        settings::read(
            &root.scene(&self.names, self.log),
            self.overrides,
            &mut self.model,
        );
        self.programs(root);
        self.requirements(root);
        self.check_overrides(root);
        Model {
            names: Arc::new(self.names),
            ..self.model
        }
    }

    /// The records of one of an instance's lists that have a valid name.
    fn named(&self, instance: &Arc<Instance>, list: &'static str) -> Vec<Declared> {
        let declared = |(index, fields): (usize, Fields)| {
            let name = fields.parsed("name", |name| {
                check_name(list, name).map(|()| (instance.prefix.clone() + name).into())
            })?;
            Some(Declared {
                instance: instance.clone(),
                list,
                index,
                name,
            })
        };
        instance
            .scene(&self.names, self.log)
            .records(list)
            .filter_map(declared)
            .collect()
    }

    /// Enters a name into the shared space. Says whether its part is to be made.
    fn declare(&mut self, declared: &Declared, part: Option<Part>) -> bool {
        let Entry::Vacant(entry) = self.names.parts.entry(declared.name.clone()) else {
            self.reject_duplicate(declared);
            return false;
        };
        let wanted = !self.left_out.contains(&declared.name);
        entry.insert(part.filter(|_| wanted));
        wanted
    }

    fn reject_duplicate(&self, declared: &Declared) {
        let name = &declared.name[declared.instance.prefix.len()..];
        let problem = Problem::error(format!("the name `{name}` is used twice"))
            .advise("Give each part a name of its own.");
        declared
            .fields(&self.names, self.log)
            .reject::<()>("name", problem);
    }

    /// Declares the records of this list in every instance, numbered in order.
    fn declare_all<T>(&mut self, list: &'static str, part: fn(Id<T>) -> Part) -> Vec<Declared> {
        let named: Vec<_> = self
            .instances
            .iter()
            .flat_map(|instance| self.named(instance, list))
            .collect();
        self.declare_each(named, 0, part)
    }

    fn declare_each<T>(
        &mut self,
        mut named: Vec<Declared>,
        mut next: usize,
        part: fn(Id<T>) -> Part,
    ) -> Vec<Declared> {
        named.retain(|declared| {
            let made = self.declare(declared, Some(part(Id::new(next))));
            next += usize::from(made);
            made
        });
        named
    }

    fn read_all<T: Clone>(&mut self, declared: &[Declared], read: Reader<T>) -> Table<T> {
        let mut table = Table::default();
        for declared in declared {
            if let Some(item) = read(
                &declared.fields(&self.names, self.log),
                declared,
                &self.model,
            ) {
                table.push(item);
            } else {
                self.left_out.insert(declared.name.clone());
            }
        }
        table
    }
}
