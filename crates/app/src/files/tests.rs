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

/// A window that autosaves into this folder.
fn guarded(mut editor: Editor, folder: &Path) -> Editor {
    editor.files.autosave_in(folder, Waker::noop()).unwrap();
    editor.settle();
    editor
}

#[test]
fn changes_that_a_dead_window_left_are_offered_until_they_are_saved_or_discarded() {
    let folder = tempfile::tempdir().unwrap();
    let start = || guarded(editor(NEW_SCENE), folder.path());
    let is_offered = |editor: &Editor| matches!(editor.files.dialog, Some(Dialog::Recover { .. }));
    let first = guarded(changed(), folder.path());
    assert!(!is_offered(&start()), "the first window is still open");
    drop(first);
    answer(&mut start(), [FileCommand::Cancel]);

    let mut recovered = start();
    answer(&mut recovered, [FileCommand::Confirm]);
    assert!(recovered.document.is_dirty());
    assert_eq!(recovered.state_of("crate").mass, 42.0);
    drop(recovered);

    let mut last = start();
    assert!(is_offered(&last));
    answer(&mut last, [FileCommand::Discard]);
    drop(last);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn changes_that_were_undone_or_discarded_leave_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    guarded(changed(), folder.path()).perform(Command::Undo);
    let quit = [FileCommand::Quit, FileCommand::Discard];
    answer(&mut guarded(changed(), folder.path()), quit);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_change_by_another_program_is_noticed_and_overwritten_only_after_a_question() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut editor) = (folder.path().join("yard.ron"), changed());
    answer(
        &mut editor,
        [FileCommand::Save, FileCommand::Choose(file.clone())],
    );
    assert_eq!(editor.files.dialog, None);
    let tamper = |editor: &mut Editor, text: &str| {
        fs::write(&file, text).unwrap();
        let written = SystemTime::UNIX_EPOCH + Duration::from_secs(text.len() as u64);
        let opened = fs::File::options().write(true).open(&file);
        opened.unwrap().set_modified(written).unwrap();
        editor.settle();
        assert_eq!(editor.files.dialog, Some(Dialog::Changed));
    };
    tamper(&mut editor, NEW_SCENE);
    answer(&mut editor, [FileCommand::Cancel, FileCommand::Save]);
    assert_eq!(fs::read_to_string(&file).unwrap(), NEW_SCENE);
    answer(&mut editor, [FileCommand::Confirm]);
    assert_eq!(fs::read_to_string(&file).unwrap(), editor.document.text());

    tamper(&mut editor, YARD);
    answer(&mut editor, [FileCommand::Confirm]);
    assert_eq!(
        (editor.document.text(), editor.files.dialog),
        (YARD.to_owned(), None)
    );
}
