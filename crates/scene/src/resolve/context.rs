//! The state of the resolver, and the declaration of names.

use std::{
    collections::{HashSet, hash_map::Entry},
    sync::Arc,
};

use super::{
    Log,
    fields::Reader,
    instance::{Declared, Instance, Standing, record_in},
    reuse::Reading,
};
use crate::{
    Diagnostic, Id, ItemId, Model, Name, Override, Table, Value, file::Files, model::Names,
    name::check_name,
};

pub(super) struct Resolver<'a> {
    pub files: &'a mut Files,
    pub overrides: &'a [Override],
    pub log: &'a Log,
    pub earlier: &'a Reading,
    /// The full names of the items that cannot be built.
    pub left_out: &'a mut HashSet<Name>,
    pub model: Model,
    pub names: Names,
    /// The scene and each placed component, outer before inner.
    pub instances: Vec<Arc<Instance>>,
    /// The number of values in all placed files.
    pub values: usize,
}

impl Resolver<'_> {
    /// The records of one of an instance's lists that have a valid name.
    pub fn named(&self, instance: &Arc<Instance>, list: &'static str) -> Vec<Declared> {
        let scene = instance.scene(&self.names, self.log);
        let check = |index: usize, value: &Value| {
            let reports = self.log.reports();
            let fields = scene.scope.fields(record_in(list), value)?;
            let name = fields.parsed("name", |name| {
                check_name(list, name).map(|()| (instance.prefix.clone() + name).into())
            })?;
            let mut declared = Declared::new(instance, (list, index), name, value);
            if self.log.reports() > reports {
                declared.standing = Standing::Faulty;
            }
            Some(declared)
        };
        let declared = |(index, value)| {
            let unchanged = self.earlier.declared(instance, (list, index), value);
            unchanged.or_else(|| check(index, value))
        };
        scene.list(list).enumerate().filter_map(declared).collect()
    }

    /// Enters a name into the shared namespace. Returns whether its item is to be built.
    pub fn declare(&mut self, declared: &Declared, item: Option<ItemId>) -> bool {
        let Entry::Vacant(entry) = self.names.items.entry(declared.name.clone()) else {
            self.reject_duplicate(declared);
            return false;
        };
        let wanted = !self.left_out.contains(&declared.name);
        entry.insert(item.filter(|_| wanted));
        wanted
    }

    pub fn reject_duplicate(&self, declared: &Declared) {
        let name = &declared.name[declared.instance.prefix.len()..];
        let diagnostic = Diagnostic::error(format!("the name `{name}` is used twice"))
            .with_help("Give each part a name of its own.");
        declared
            .fields(&self.names, self.log)
            .reject::<()>("name", diagnostic);
    }

    /// Declares the records of this list in every instance, numbered in order.
    pub fn declare_all<T>(
        &mut self,
        list: &'static str,
        item: fn(Id<T>) -> ItemId,
    ) -> Vec<Declared> {
        self.declare_each(self.named_in_all(list), 0, item)
    }

    /// The validly named records of this list in every instance.
    pub fn named_in_all(&self, list: &'static str) -> Vec<Declared> {
        let instances = self.instances.iter();
        instances
            .flat_map(|instance| self.named(instance, list))
            .collect()
    }

    pub fn declare_each<T>(
        &mut self,
        mut named: Vec<Declared>,
        mut next: usize,
        item: fn(Id<T>) -> ItemId,
    ) -> Vec<Declared> {
        named.retain(|declared| {
            let made = self.declare(declared, Some(item(Id::new(next))));
            next += usize::from(made);
            made
        });
        named
    }

    pub fn read_all<T: Clone>(
        &mut self,
        declared: &[Declared],
        mut read: impl Reader<T>,
    ) -> Table<T> {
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
