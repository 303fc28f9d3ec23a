use nalgebra::{Point3, Vector3};

use super::*;
use crate::Command;
use crate::editor::tests::editor;

const TRAY: &str = r#"Scene(version: 1,
    bodies: [(name: "brick", position: (5, 0, 0), shapes: [(geometry: Box(size: (0.4, 0.2, 0.1)))])],
    emitters: [(name: "tip", parts: [(part: "brick")], region: Box(size: (0, 0, 0)), position: (0, 0, 1), orientation: AsDrawn)],
    zones: [(name: "eye", region: Box(size: (1, 1, 1)), poses: [(name: "flat")])],
)"#;

#[test]
fn ray_picks_an_emitted_part_unless_the_section_has_cut_it_away() {
    let mut editor = editor(TRAY);
    editor.settle();
    let distance = |editor: &crate::Editor| {
        let (origin, direction) = (Point3::new(0.1, 0.0, 3.0), -Vector3::z());
        let snapshot = editor.run.snapshot.as_ref()?;
        Some(
            editor
                .bulk
                .pick(&editor.figures, snapshot, Ray { origin, direction })?
                .1,
        )
    };
    assert!((distance(&editor).unwrap() - 1.95).abs() < 1e-9);
    editor.bulk.display.section = Some(Section {
        axis: 2,
        at: 0.5,
        side: 1.0,
    });
    assert_eq!(distance(&editor), None);
}

#[test]
fn colouring_by_orientation_makes_the_run_sort_every_part() {
    let mut editor = editor(TRAY);
    editor.settle();
    let pose = |editor: &crate::Editor| editor.run.snapshot.as_ref().unwrap().bulk.parts[0].pose;
    assert_eq!(pose(&editor), None);
    let display = Display {
        colouring: Colouring::Orientation,
        ..Display::default()
    };
    editor.apply(Command::Bulk(BulkCommand::Show(display)));
    editor.settle();
    assert_eq!(pose(&editor), Some(0));
}
