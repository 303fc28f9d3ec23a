//! Lists of items that are cheap to clone and to compare, and their typed indices.

use std::{marker::PhantomData, ops::Index, sync::Arc};

/// The items in one shared chunk. Changing an item copies only its chunk.
const CHUNK: usize = 32;

/// The position of a `T` in its [`Table`]. Ids count up from zero without gaps.
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// The id of the item at `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// The item's position, for indexing lists kept beside the table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

// Derived implementations would require the same traits of `T`.
impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}
impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
impl<T> std::hash::Hash for Id<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
impl<T> std::fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A list indexed by [`Id`]. A clone shares its items with the original.
#[derive(Clone, Debug)]
pub struct Table<T> {
    chunks: Arc<Vec<Arc<Vec<T>>>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            chunks: Arc::default(),
        }
    }
}

impl<T> Table<T> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.chunks
            .last()
            .map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The item, unless the id is from a longer table.
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.chunks.get(id.index() / CHUNK)?.get(id.index() % CHUNK)
    }

    /// The items, in order.
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// The items with their ids, in order.
    pub fn entries(&self) -> impl Iterator<Item = (Id<T>, &T)> + Clone {
        self.iter()
            .enumerate()
            .map(|(index, item)| (Id::new(index), item))
    }
}

impl<T: PartialEq> Table<T> {
    /// The ids of the items that are new or differ from `earlier`. Shared chunks are skipped.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = Id<T>> + 'a {
        let shared = |at: usize, chunk| {
            earlier
                .chunks
                .get(at)
                .is_some_and(|old| Arc::ptr_eq(old, chunk))
        };
        (self.chunks.iter().enumerate())
            .filter(move |&(at, chunk)| !shared(at, chunk))
            .flat_map(|(at, chunk)| (at * CHUNK..).take(chunk.len()).map(Id::new))
            .filter(|&id| self.get(id) != earlier.get(id))
    }
}

impl<T: Clone> Table<T> {
    /// Adds an item at the end. Expressions cannot name one that is added to a resolved model.
    pub fn push(&mut self, item: T) -> Id<T> {
        let id = Id::new(self.len());
        let chunks = Arc::make_mut(&mut self.chunks);
        match chunks.last_mut() {
            Some(last) if last.len() < CHUNK => Arc::make_mut(last).push(item),
            _ => chunks.push(Arc::new(vec![item])),
        }
        id
    }

    /// Replaces an item or, with the id after the last, adds one.
    pub(crate) fn set(&mut self, id: Id<T>, item: T) {
        match self.get(id) {
            Some(_) => *self.get_mut(id) = item,
            None => _ = self.push(item),
        }
    }

    /// An item to change. Clones of the table are not affected.
    pub fn get_mut(&mut self, id: Id<T>) -> &mut T {
        let chunk = &mut Arc::make_mut(&mut self.chunks)[id.index() / CHUNK];
        &mut Arc::make_mut(chunk)[id.index() % CHUNK]
    }
}

impl<T: PartialEq> PartialEq for Table<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.changed_since(other).next().is_none()
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.chunks[id.index() / CHUNK][id.index() % CHUNK]
    }
}
