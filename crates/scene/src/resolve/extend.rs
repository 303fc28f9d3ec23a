//! A fast path: resolves only the bodies and joints that were appended to their lists.

use std::sync::Arc;

use super::element::sites;
use super::{
    Log, body,
    instance::{Declared, Instance, record_in},
    joint,
    scope::Scope,
};
use crate::{ItemId, Model, Name, Path, file::File, name::check_name};

const LISTS: [&str; 2] = ["bodies", "joints"];

/// Whether [`extend`] supports the list at this path.
pub(crate) fn takes(path: &Path) -> bool {
    LISTS.iter().any(|&list| *path == Path::from(list))
}

/// The model after records were pushed onto the `grown` lists, given one that had no problems.
///
/// `None` means that the whole scene must be resolved: the ids of components' items or of force
/// elements would shift, or there is now a diagnostic.
pub(crate) fn extend(before: &Model, file: &Arc<File>, grown: &[Path]) -> Option<Model> {
    let (root, log) = (Instance::root(file), Log::default());
    let mut model = before.clone();
    for list in LISTS
        .into_iter()
        .filter(|&list| grown.contains(&list.into()))
    {
        let (known, last) = match list {
            "bodies" => (
                model.bodies.len(),
                model.bodies.iter().last().map(|body| &body.place),
            ),
            _ => (
                model.joints.len(),
                model.joints.iter().last().map(|joint| &joint.place),
            ),
        };
        if last.is_some_and(|place| place.component.is_some())
            || !model.emitters.is_empty()
            || !model.tools.is_empty()
        {
            return None;
        }
        for (index, value) in file.tree.root.field(list)?.items().enumerate().skip(known) {
            let name = Name::from(value.field("name")?.as_text()?);
            check_name(list, &name).ok()?;
            let declared = Declared::new(&root, (list, index), name.clone(), value);
            let fields = Scope::new(&root, &model.names, &log).fields(record_in(list), value)?;
            if !sites(&declared, value).is_empty() || value.field("track").is_some() {
                return None;
            }
            let position = joint::position_of(&fields);
            let item = match list {
                "bodies" => {
                    let body = body::body(&fields, &declared, &model)?;
                    ItemId::Body(model.bodies.push(body))
                }
                _ => {
                    let joint = joint::joint(&fields, &declared, &model)?;
                    ItemId::Joint(model.joints.push(joint))
                }
            };
            let names = Arc::make_mut(&mut model.names);
            names
                .positions
                .extend(position.map(|position| (item, position)));
            if names.items.insert(name, Some(item)).is_some() {
                return None;
            }
        }
    }
    log.is_empty().then_some(model)
}
