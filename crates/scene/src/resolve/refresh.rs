//! A fast path: resolves only the records that an edit touched, if nothing else can depend on them.

use std::sync::Arc;

use super::{
    Log, body, bulk, element, grains,
    instance::{Declared, Instance},
    joint,
    scope::Scope,
    settings,
};
use crate::{ItemId, Model, Override, Path, Step, file::File, schema::SCENE};

/// The model after the values at `touched` have changed, given one that had no problems.
///
/// `None` means that the whole scene must be resolved: a name, a list or a parameter changed, or
/// there is now a problem.
pub(crate) fn refresh(
    before: &Model,
    file: &Arc<File>,
    overrides: &[Override],
    touched: &[Path],
) -> Option<Model> {
    let (root, log) = (Instance::root(file), Log::default());
    let mut model = before.clone();
    for path in touched {
        match path.steps() {
            [Step::Field(field), ..] if settings::FIELDS.contains(&&**field) => {
                settings::read(&root.scene(&before.names, &log), overrides, &mut model);
            }
            [Step::Field(list), Step::Index(index), ..] => {
                refresh_record(before, &mut model, (&root, &log), list, *index)?;
            }
            _ => return None,
        }
    }
    log.is_empty().then_some(model)
}

/// Reads one record of the scene's own file into `model` again, with its force elements.
fn refresh_record(
    before: &Model,
    model: &mut Model,
    (root, log): (&Arc<Instance>, &Log),
    list: &str,
    index: usize,
) -> Option<()> {
    let list = SCENE.field(list)?;
    let value = root.file.tree.root.field(list.name)?.item(index)?;
    let fields = Scope::new(root, &before.names, log).fields(list.kind.item_record()?, value)?;
    let name = fields.text("name")?.into();
    let declared = Declared::new(root, (list.name, index), name, value);
    let item = before.find_item(&declared.name)?;
    if *before.identify(item).1 != declared.place()
        || joint::position_of(&fields) != before.names.positions.get(&item).copied()
    {
        return None;
    }

    match item {
        ItemId::Point(id) => model
            .points
            .set(id, body::point(&fields, &declared, before)?),
        ItemId::Force(_) => {}
        // Tools follow their track, and cuts need a body that can be cut.
        _ if fields.get("track").is_some()
            || !before.tracks.is_empty()
            || !before.cuts.is_empty() =>
        {
            return None;
        }
        // A sample that becomes fixed, or tied to something, makes its emitter invalid.
        _ if !before.emitters.is_empty() => return None,
        ItemId::Body(id) => {
            let body = body::body(&fields, &declared, before)?;
            (grains::is_clump(&fields, &body) == before.is_clump(id)).then_some(())?;
            model.bodies.set(id, body);
            bulk::store_symmetry(model, id, &fields);
        }
        ItemId::Joint(id) => model
            .joints
            .set(id, joint::joint(&fields, &declared, before)?),
        ItemId::Spring(_) | ItemId::Element(_) => {}
        _ => return None,
    }

    let sites = element::sites(&declared, value);
    let kinds = before.elements_of(item).map(|id| before.elements[id].kind);
    if !kinds.eq(sites.iter().map(|site| site.kind)) {
        return None;
    }
    for (id, site) in before.elements_of(item).zip(&sites) {
        element::store(model, id, element::element(&fields, site, item)?);
    }
    Some(())
}
