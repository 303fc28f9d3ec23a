//! Which parts of an edited model go on from which parts of the earlier one.

use std::collections::HashMap;

use trunnion_scene::{Id, Name, Table};

pub(super) struct Pairing<T> {
    /// For each part, its earlier self.
    earlier: Vec<Option<Id<T>>>,
    /// For each earlier part, whether it goes on.
    kept: Vec<bool>,
}

impl<T> Pairing<T> {
    /// Pairs parts by name, where `is_same` agrees. A part that was only renamed is known by its
    /// place.
    pub fn new(
        earlier: &Table<T>,
        table: &Table<T>,
        name: fn(&T) -> &Name,
        is_same: impl Fn(&T, &T) -> bool,
    ) -> Self {
        let by_name: HashMap<_, _> = earlier
            .entries()
            .map(|(id, part)| (name(part), id))
            .collect();
        let mut pairs: Vec<_> = table
            .iter()
            .map(|part| by_name.get(name(part)).copied())
            .collect();
        let in_place =
            |(index, id): (usize, &Option<Id<T>>)| id.is_none_or(|id| id.index() == index);
        if earlier.len() == table.len() && pairs.iter().enumerate().all(in_place) {
            pairs = earlier.entries().map(|(id, _)| Some(id)).collect();
        }

        let mut kept = vec![false; earlier.len()];
        for (pair, part) in pairs.iter_mut().zip(table.iter()) {
            *pair = pair.filter(|&id| is_same(&earlier[id], part));
            if let Some(id) = pair {
                kept[id.index()] = true;
            }
        }
        Self {
            earlier: pairs,
            kept,
        }
    }

    pub fn earlier(&self, id: Id<T>) -> Option<Id<T>> {
        self.earlier[id.index()]
    }

    /// Whether `new` goes on from `old`, where `None` is the world.
    pub fn continues(&self, old: Option<Id<T>>, new: Option<Id<T>>) -> bool {
        new.map(|new| self.earlier(new)) == old.map(Some)
    }

    /// The entries of a list kept beside the earlier table whose parts are gone.
    pub fn dropped<'a, H>(&self, list: &'a [H]) -> impl Iterator<Item = &'a H> {
        list.iter()
            .zip(&self.kept)
            .filter(|(_, kept)| !**kept)
            .map(|(entry, _)| entry)
    }
}
