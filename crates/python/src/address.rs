//! The value of a scene that a text such as `crate.shapes[0].geometry.size` names.

use trunnion_scene::schema::{Kind, Record, SCENE};
use trunnion_scene::{Diagnostic, Document, Path, Value};

/// A field follows a dot, and an item is given by its index in brackets or by its name after a dot.
/// The list of a named record may be left out.
pub fn resolve(scene: &Document, address: &str) -> Result<(Path, Kind), Diagnostic> {
    let (mut path, mut kind) = (Path::ROOT, Kind::Record(&SCENE));
    for part in address.split_inclusive(['.', '[']) {
        let word = part.trim_end_matches(['.', '[']);
        let next = match (word.strip_suffix(']'), kind) {
            (Some(index), _) => item(scene, &path, kind, index),
            (None, Kind::List(_)) => named(scene, [path], word),
            (None, _) if path == Path::ROOT && SCENE.field(word).is_none() => named(
                scene,
                SCENE.fields.iter().map(|list| list.name.into()),
                word,
            ),
            (None, _) => {
                let blank = Value::blank(&kind);
                let record = kind.record_for(scene.get(&path).unwrap_or(&blank));
                let no_record = || Diagnostic::error(format!("`{path}` has no fields"));
                field(record.ok_or_else(no_record)?, word).map(|it| path.field(it.name))
            }
        };
        path = next?;
        let unknown = || Diagnostic::error(format!("there is nothing at `{path}`"));
        kind = scene.slot(&path).ok_or_else(unknown)?.kind;
    }
    Ok((path, kind))
}

pub fn field(
    record: &Record,
    name: &str,
) -> Result<&'static trunnion_scene::schema::Field, Diagnostic> {
    record.field(name).ok_or_else(|| {
        let known = record.fields.iter().map(|field| field.name);
        Diagnostic::error(format!("`{}` has no field `{name}`", record.name)).suggest(name, known)
    })
}

/// A negative index counts from the end.
fn item(scene: &Document, list: &Path, kind: Kind, index: &str) -> Result<Path, Diagnostic> {
    let length = match kind {
        Kind::Tuple(length, _) => length,
        Kind::Range(_) => 2,
        _ => scene.get(list).map_or(0, Value::len),
    } as i64;
    let found = index
        .parse()
        .ok()
        .filter(|at| (-length..length).contains(at));
    let missing = || {
        Diagnostic::error(format!(
            "`{list}` has {length} items, and so no item {index}"
        ))
    };
    Ok(list.index(found.ok_or_else(missing)?.rem_euclid(length) as usize))
}

/// The one record of this name in these lists.
fn named(
    scene: &Document,
    lists: impl IntoIterator<Item = Path>,
    name: &str,
) -> Result<Path, Diagnostic> {
    let mut records = Vec::new();
    for list in lists {
        let items = scene
            .get(&list)
            .into_iter()
            .flat_map(Value::items)
            .enumerate();
        records.extend(
            items.filter_map(|(at, it)| Some((it.field("name")?.as_text()?, list.index(at)))),
        );
    }
    let found: Vec<_> = records.iter().filter(|it| it.0 == name).collect();
    match found[..] {
        [(_, path)] => Ok(path.clone()),
        [] => Err(
            Diagnostic::error(format!("there is no record named `{name}`"))
                .suggest(name, records.iter().map(|it| &it.0)),
        ),
        [(_, first), (_, second), ..] => {
            let both = format!("both `{first}` and `{second}` are named `{name}`");
            Err(Diagnostic::error(both).with_help("Name its list too, as in `materials.wood`."))
        }
    }
}
