//! The placed copies of files, and the named records in them.

use std::sync::Arc;

use crate::{
    ComponentId, Name, Origin, Path, Pose, Source, Value,
    file::File,
    schema::{Record, SCENE, VERSION},
};

/// The scene's own file, or one placed copy of another.
#[derive(Debug)]
pub(super) struct Instance {
    pub file: Arc<File>,
    /// The file's canonical path, for detecting a file that includes itself.
    pub canonical: Source,
    /// The prefix of its names: `truck.wheel.`, or empty.
    pub prefix: String,
    /// The pose of the frame that its file calls the world.
    pub pose: Pose,
    pub component: Option<ComponentId>,
    /// The record of the scene's own file that places it, directly or not.
    pub placed_by: Option<Path>,
    /// The record that places it, and its number in that record's pattern.
    pub origin: Option<(Declared, Option<usize>)>,
    /// Whether the file is of a newer version of the format, and so cannot be checked.
    pub too_new: bool,
}

impl Instance {
    pub fn root(file: &Arc<File>) -> Arc<Self> {
        Arc::new(Self::new(file, file.location()))
    }

    pub fn new(file: &Arc<File>, canonical: Source) -> Self {
        let version = file.tree.root.field("version").and_then(Value::as_number);
        Self {
            file: file.clone(),
            canonical,
            prefix: String::new(),
            pose: Pose::identity(),
            component: None,
            placed_by: None,
            origin: None,
            too_new: version.is_some_and(|version| version >= f64::from(VERSION + 1)),
        }
    }

    pub fn and_outer(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |inner| Some(&inner.origin.as_ref()?.0.instance))
    }
}

/// A named record of some instance's file.
#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub instance: Arc<Instance>,
    pub list: &'static str,
    pub index: usize,
    pub name: Name,
    /// A bit for each field that the record has, by its place in the schema.
    pub written: u64,
    pub standing: Standing,
}

/// What is known of a record's validity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// Its name or the list of its fields has a diagnostic.
    Faulty,
    Unread,
    /// It is unchanged since the last reading of the scene, which found no fault in it.
    Unchanged,
}

impl Declared {
    pub fn new(
        instance: &Arc<Instance>,
        (list, index): (&'static str, usize),
        name: Name,
        record: &Value,
    ) -> Self {
        let (schema, entries) = (record_in(list), record.entries().iter());
        let bits = entries.filter_map(|entry| bit_of(schema, entry.name()?));
        Self {
            instance: instance.clone(),
            list,
            index,
            name,
            written: bits.fold(0, |all, bit| all | bit),
            standing: Standing::Unread,
        }
    }

    pub fn place(&self) -> Origin {
        let path = self
            .instance
            .placed_by
            .clone()
            .unwrap_or_else(|| Path::from(self.list).index(self.index));
        Origin {
            path,
            component: self.instance.component,
        }
    }
}

/// Those of one list's records that have a field, each with its place among all. The others are not
/// read, as each is a miss of the cache in a large scene.
pub(super) fn with_field<'a>(
    records: &'a [Declared],
    field: &str,
) -> impl Iterator<Item = (usize, &'a Declared)> + use<'a> {
    let bit = records
        .first()
        .and_then(|first| bit_of(record_in(first.list), field));
    let all = records.iter().enumerate();
    all.filter(move |(_, declared)| bit.is_some_and(|bit| declared.written & bit != 0))
}

fn bit_of(schema: &Record, field: &str) -> Option<u64> {
    Some(1 << schema.position(field)?)
}

/// The schema of the records in one of the scene's lists.
pub(super) fn record_in(list: &str) -> &'static Record {
    SCENE
        .field(list)
        .and_then(|field| field.kind.item_record())
        .expect("the resolver names only the scene's lists")
}
