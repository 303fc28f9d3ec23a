//! A fast path: takes each body and joint from the last reading of the scene, if it would be read the same again.
//!
//! Besides its record and its component's pose, such an item depends only on the materials and on constants.
//! The exception is an expression that the run evaluates: it holds the ids of other items, which an edit may shift.

use std::{collections::HashMap, sync::Arc};

use super::{
    Lookup,
    fields::{Fields, Reader},
    instance::{Declared, Instance, Standing},
};
use crate::{
    Body, BodyId, ComponentId, ItemId, Joint, Model, Name, Origin, Shape, Value, expr::Term,
    model::Names,
};

/// A scene's model as it was last read in full.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub model: Model,
    pub(super) records: Records,
}

/// Each body and joint that was read without a diagnostic. Its instance holds its file, so no other
/// record can take its address. A record is thus known unread, which spares several misses of the cache.
type Records = HashMap<Key, Declared>;

/// The address of a record, and the prefix of its instance.
type Key = (usize, String);

fn key(instance: &Instance, record: &Value) -> Option<Key> {
    Some((record.address()?, instance.prefix.clone()))
}

pub(super) trait Reusable: Clone {
    /// An item of the `earlier` model, as it is at this place and among these names.
    fn reuse(item: ItemId, earlier: &Model, place: Origin, names: &Names) -> Option<Self>;
}

impl Reusable for Body {
    fn reuse(item: ItemId, earlier: &Model, place: Origin, _: &Names) -> Option<Self> {
        let ItemId::Body(id) = item else { return None };
        let body = &earlier.bodies[id];
        let is_belt =
            |shape: &Shape| shape.surface_velocity.is_some() || shape.surface_spin.is_some();
        // A body with a track has its tools' shapes too.
        let has_track = earlier.tracks.iter().any(|track| track.body == id);
        (!has_track && !body.shapes.iter().any(is_belt)).then(|| Self {
            place,
            ..body.clone()
        })
    }
}

impl Reusable for Joint {
    fn reuse(item: ItemId, earlier: &Model, place: Origin, names: &Names) -> Option<Self> {
        let ItemId::Joint(id) = item else { return None };
        let joint = &earlier.joints[id];
        if joint.drive.is_some() || joint.brake.is_some() {
            return None;
        }
        let renumbered = |body: BodyId| match names.items.get(&earlier.bodies[body].name)? {
            Some(ItemId::Body(id)) => Some(*id),
            _ => None,
        };
        let base = match joint.base {
            Some(base) => Some(renumbered(base)?),
            None => None,
        };
        Some(Self {
            place,
            base,
            body: renumbered(joint.body)?,
            ..joint.clone()
        })
    }
}

impl Reading {
    /// The declaration of a record that is now at this place, if it has not changed.
    pub(super) fn declared(
        &self,
        instance: &Arc<Instance>,
        (list, index): (&'static str, usize),
        record: &Value,
    ) -> Option<Declared> {
        let earlier = self.records.get(&key(instance, record)?)?;
        (earlier.list == list).then(|| Declared {
            instance: instance.clone(),
            index,
            name: earlier.name.clone(),
            standing: Standing::Unchanged,
            ..*earlier
        })
    }

    pub(super) fn may_hold_elements(&self, declared: &Declared) -> bool {
        declared.standing != Standing::Unchanged
            || self.model.names.elements.contains_key(&declared.name)
    }

    /// The earlier item of this name, if it has the same record in the same frame.
    fn unchanged(&self, declared: &Declared, model: &Model) -> Option<ItemId> {
        let item = self.model.find_item(&declared.name)?;
        let is_placed_alike = |(then, now): (ComponentId, ComponentId)| {
            self.model.components[then].pose == model.components[now].pose
        };
        let (_, place) = self.model.identify(item);
        let components = place.component.zip(declared.instance.component);
        let is_same = declared.standing == Standing::Unchanged;
        (is_same && components.is_none_or(is_placed_alike)).then_some(item)
    }

    /// Whether the materials and the constants are still the same.
    pub(super) fn is_valid_for(&self, model: &Model, names: &Names) -> bool {
        self.model.materials == model.materials && constants(&self.model.names) == constants(names)
    }
}

/// Reads items, and keeps their records for the next reading.
pub(super) struct Reuse<'a> {
    pub earlier: Option<&'a Reading>,
    pub records: Records,
}

impl Reuse<'_> {
    /// A reader that calls `read` only for what has changed.
    pub fn or_read<T: Reusable>(&mut self, mut read: impl Reader<T>) -> impl Reader<T> {
        move |fields: &Fields, declared: &Declared, model: &Model| {
            let Lookup { names, log, .. } = fields.scope.lookup;
            let reports = log.reports();
            let reused = self.earlier.and_then(|earlier| {
                let item = earlier.unchanged(declared, model)?;
                T::reuse(item, &earlier.model, declared.place(), names)
            });
            let item = reused.or_else(|| read(fields, declared, model));
            if log.reports() == reports && declared.standing != Standing::Faulty {
                let key = key(&declared.instance, fields.value);
                self.records.extend(key.map(|key| (key, declared.clone())));
            }
            item
        }
    }
}

fn constants(names: &Names) -> HashMap<&Name, &Term> {
    let terms = names.terms.iter();
    terms
        .filter(|(_, term)| term.constant().is_some())
        .collect()
}
