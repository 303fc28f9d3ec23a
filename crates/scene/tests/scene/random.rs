//! Properties that hold for any edits and any text.

use proptest::{prelude::*, test_runner::RngSeed};
use trunnion_scene::{schema::Kind, *};

use crate::GATE;

/// Every path at which the schema allows a value, one step beyond what is written.
fn places(document: &Document, path: Path, kind: Kind, found: &mut Vec<Path>) {
    if let Some(value) = document.get(&path) {
        for field in kind
            .record_for(value)
            .map_or(&[][..], |record| record.fields)
        {
            places(document, path.field(field.name), field.kind, found);
        }
        for (index, item) in (0..value.len()).zip(kind.item().into_iter().cycle()) {
            places(document, path.index(index), item, found);
        }
    }
    found.push(path);
}

fn edit(document: &Document, (action, place, number): (u8, usize, i8)) -> Edit {
    let mut paths = Vec::new();
    places(
        document,
        Path::ROOT,
        Kind::Record(&schema::SCENE),
        &mut paths,
    );
    paths.retain(|path| *path != Path::ROOT && (action < 2 || document.get(path).is_some()));
    let Some(path) = paths.get(place % paths.len().max(1)).cloned() else {
        return Edit::Batch(Vec::new());
    };
    let kind = document.slot(&path).unwrap().kind;
    let (by, index) = (
        f64::from(number) / 8.0,
        usize::from(number.unsigned_abs() % 2),
    );
    match action {
        0 => Edit::Set {
            path,
            value: Value::blank(&kind),
        },
        1 => Edit::Insert {
            path: path.index(index),
            value: Value::blank(&kind.item().unwrap_or(kind)),
        },
        2 => Edit::Remove { path },
        3 => Edit::Move { path, to: index },
        4 => Edit::Rename {
            path: path.steps()[..path.steps().len().min(2)].into(),
            name: format!("n{}", number.unsigned_abs()),
        },
        5 => document
            .paste(&document.copy(&[path.steps()[..path.steps().len().min(2)].into()]))
            .unwrap(),
        _ => Edit::Offset { path, by },
    }
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn edits_stay_ron_reopen_the_same_and_undo_to_the_byte(steps in prop::collection::vec((0..9_u8, any::<usize>(), any::<i8>()), 1..25)) {
        let mut document = Document::from_text(GATE);
        for step in steps {
            let (edit, before) = (edit(&document, step), document.text());
            if document.apply_merging(edit, u64::from(step.0)).is_err() {
                prop_assert_eq!(document.text(), before);
            }
            let reopened = Document::from_text(&document.text());
            prop_assert!(ron::from_str::<ron::Value>(&document.text()).is_ok(), "{}", document.text());
            prop_assert_eq!(reopened.problems(), document.problems());
            prop_assert_eq!(reopened.model(), document.model());
        }
        let edited = document.text();
        while document.undo() {
            let reopened = Document::from_text(&document.text());
            prop_assert_eq!((reopened.model(), reopened.problems()), (document.model(), document.problems()));
        }
        prop_assert_eq!(document.text(), GATE);
        while document.redo() {}
        prop_assert_eq!(document.text(), edited);
    }
}

const DAMAGE: [&str; 20] = [
    "", "(", ")", "[", "]", ",", ":", "\"", "\\", "/*", "//", "\n", "r#\"", "é", ".", "-", "1e999",
    " t", "^", "*",
];

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn damaged_text_is_kept_whole(cuts in prop::collection::vec((0..GATE.len(), 0..4_usize, 0..DAMAGE.len()), 1..5)) {
        let mut text = GATE.to_owned();
        for (at, length, damage) in cuts {
            let [from, to] = [at, at + length].map(|end| text.floor_char_boundary(end));
            text.replace_range(from..to, DAMAGE[damage]);
        }
        let document = Document::from_text(&text);
        prop_assert_eq!(document.text(), text);
        // Nothing goes missing without a word.
        prop_assert!(!document.problems().is_empty() || document.model().joints.len() == document.get(&"joints".into()).map_or(0, Value::len));
    }
}
