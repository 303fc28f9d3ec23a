use std::fs;

use trunnion_scene::Value;

use super::*;
use crate::editor::tests::{YARD, body, editor, set};
use crate::{Command, Editor};

fn changed() -> Editor {
    let mut editor = editor(YARD);
    editor.perform(set(body(1).field("mass"), Value::number(42.0)));
    editor
}

fn answer(editor: &mut Editor, commands: impl IntoIterator<Item = FileCommand>) {
    commands
        .into_iter()
        .for_each(|command| editor.perform(Command::File(command)));
}

#[test]
fn nothing_drops_unsaved_changes_without_asking() {
    let example = Source::BuiltIn("forklift.ron".into());
    for command in [
        FileCommand::New,
        FileCommand::Open(example),
        FileCommand::Quit,
    ] {
        let mut editor = changed();
        answer(&mut editor, [command]);
        assert_eq!(editor.files.dialog, Some(Dialog::Unsaved));
        answer(&mut editor, [FileCommand::Cancel]);
        assert!(editor.document.is_dirty() && !editor.files.quitting);
    }
}

#[test]
fn saving_on_the_way_out_asks_for_a_path_and_then_quits() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = changed();
    let path = FileCommand::Choose(folder.path().join("yard"));
    answer(&mut editor, [FileCommand::Quit, FileCommand::Confirm, path]);
    assert!(editor.files.quitting);

    let mut editor = changed();
    let saved = FileCommand::Open(folder.path().join("yard.ron").into());
    answer(&mut editor, [FileCommand::New, FileCommand::Discard, saved]);
    assert_eq!(editor.state_of("crate").mass, 42.0);
}

#[test]
fn a_save_that_fails_asks_again_and_does_not_quit() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let mut editor = changed();
    let path = FileCommand::Choose(folder.path().join("file/yard.ron"));
    answer(&mut editor, [FileCommand::Quit, FileCommand::Confirm, path]);
    assert!(matches!(
        editor.files.dialog,
        Some(Dialog::Path { error: Some(_), .. })
    ));
    assert!(editor.document.is_dirty() && !editor.files.quitting);
}

#[test]
fn a_cancelled_quit_does_not_come_back_with_the_next_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = changed();
    let path = FileCommand::Choose(folder.path().join("yard.ron"));
    answer(
        &mut editor,
        [
            FileCommand::Quit,
            FileCommand::Cancel,
            FileCommand::Save,
            path,
        ],
    );
    assert!(!editor.document.is_dirty() && !editor.files.quitting);
}

#[test]
fn a_typed_path_replaces_a_file_only_after_a_question() {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    let mut editor = editor(YARD);
    let export = Purpose::Export {
        name: "curves.csv".into(),
        text: "1,2".into(),
    };
    answer(
        &mut editor,
        [
            FileCommand::Ask(export),
            FileCommand::Choose(file.path().into()),
        ],
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "");
    answer(&mut editor, [FileCommand::Confirm]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "1,2");
}

#[test]
fn a_file_that_cannot_be_read_leaves_the_scene_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = changed();
    let missing = FileCommand::Open(folder.path().join("missing.ron").into());
    answer(&mut editor, [missing, FileCommand::Discard]);
    assert!(matches!(editor.files.dialog, Some(Dialog::Failed(_))));
    assert_eq!(editor.state_of("crate").mass, 42.0);
}
