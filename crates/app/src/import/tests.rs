use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use trunnion_scene::{BodyId, Geometry};

use super::*;
use crate::editor::tests::{YARD, editor};
use crate::files::{FileCommand, Purpose};
use crate::run::RunCommand;

/// A corner cut from a cube, whose volume is a sixth of the cube's.
fn write_corner(path: &Path, side: u32) {
    let text = format!(
        "v 0 0 0\nv {side} 0 0\nv 0 {side} 0\nv 0 0 {side}\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
    );
    fs::write(path, text).unwrap();
    let written = SystemTime::UNIX_EPOCH + Duration::from_secs(side.into());
    fs::File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(written)
        .unwrap();
}

/// The yard, with `corner.obj` of this folder dropped on it.
fn yard_with_corner(folder: &Path) -> Editor {
    let (mut editor, file) = (editor(YARD), folder.join("corner.obj"));
    write_corner(&file, 60);
    editor.perform(Command::File(FileCommand::Open(Source::Disk(file))));
    editor.perform(Command::Import(ImportCommand::Confirm));
    editor
}

const CORNER: BodyId = BodyId::new(4);

fn shown(editor: &Editor) -> &trunnion_scene::Model {
    &editor.run.snapshot.as_ref().unwrap().model
}

fn grams(editor: &Editor) -> f64 {
    (trunnion_sim::mass_properties(shown(editor), CORNER)
        .unwrap()
        .mass
        * 1e3)
        .round()
}

fn wait_for_reload(editor: &mut Editor) {
    let before = editor.model().clone();
    while std::sync::Arc::ptr_eq(&before, editor.model()) {
        std::thread::sleep(Duration::from_millis(20));
        editor.settle();
    }
    editor.settle();
}

#[test]
fn a_dropped_mesh_becomes_a_body_in_one_undo_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = yard_with_corner(folder.path());
    assert_eq!(
        (grams(&editor), editor.selection.primary()),
        (36.0, Some("corner"))
    );
    editor.perform(Command::Undo);
    assert_eq!(editor.document.text(), YARD);
}

#[test]
fn the_camera_turns_to_an_imported_body_only_once_it_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, file) = (editor(YARD), folder.path().join("corner - (rev. 2).obj"));
    write_corner(&file, 60);
    editor.perform(Command::Import(ImportCommand::Begin(file)));
    editor.apply(Command::Import(ImportCommand::Confirm));
    assert!(editor.view.framing.parts.is_empty());
    editor.settle();
    assert_eq!(editor.view.framing.parts, ["corner_rev_2"]);
}

#[test]
fn a_mesh_that_changes_on_disk_reloads() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = yard_with_corner(folder.path());
    write_corner(&folder.path().join("corner.obj"), 120);
    wait_for_reload(&mut editor);
    assert_eq!(grams(&editor), 288.0);
}

#[test]
fn a_missing_mesh_has_a_stand_in_until_it_is_located() {
    let folder = tempfile::tempdir().unwrap();
    let (mut editor, moved) = (
        yard_with_corner(folder.path()),
        folder.path().join("moved.obj"),
    );
    fs::rename(folder.path().join("corner.obj"), &moved).unwrap();
    wait_for_reload(&mut editor);
    assert!(matches!(
        shown(&editor).bodies[CORNER].shapes[0].geometry,
        Geometry::Box { .. }
    ));
    editor.perform(Command::Run(RunCommand::Play));
    assert!(!editor.run.playing);

    let missing = editor.imports.missing().next().unwrap().clone();
    editor.perform(Command::File(FileCommand::Ask(Purpose::Locate(missing))));
    editor.perform(Command::File(FileCommand::Choose(moved)));
    assert_eq!(
        (grams(&editor), editor.imports.missing().count()),
        (36.0, 0)
    );
}
