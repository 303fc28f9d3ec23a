//! Random edits, undos and transport commands, against every panel while the scene runs.

use std::time::Duration;

use bevy::prelude::App;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use trunnion_scene::{Document, Edit, Path, Value, builtin};
use trunnion_sim as sim;

use super::{Editor, GATE, Shell, Viewport, theme};
use crate::Command;
use crate::editor::tests::{YARD, editor};
use crate::editor::{Overlay, SelectCommand, ViewCommand};
use crate::panels::PANELS;
use crate::run::RunCommand;

/// Set this to a number of frames for a longer series.
const FRAMES: &str = "TRUNNION_SOAK_FRAMES";
const COMMANDS_A_FRAME: usize = 4;

struct Dice(TestRng);

impl Dice {
    fn pick<T>(&mut self, all: impl IntoIterator<Item = T>) -> Option<T> {
        let mut all = Vec::from_iter(all);
        (!all.is_empty()).then(|| all.swap_remove(self.0.random_range(0..all.len())))
    }

    /// A value at any depth of the document.
    fn path(&mut self, document: &Document) -> Path {
        let mut path = Path::ROOT;
        while let Some(value) = document.get(&path) {
            let fields = value.fields().map(|(name, _)| path.field(name.to_owned()));
            let items = (0..value.len()).map(|index| path.index(index));
            let inner = self.pick(fields).or_else(|| self.pick(items));
            match inner.filter(|_| path.steps().len() < 2 || self.0.random_bool(0.8)) {
                Some(inner) => path = inner,
                None => break,
            }
        }
        path
    }

    fn edit(&mut self, document: &Document) -> Option<Edit> {
        let (path, by) = (self.path(document), self.0.random_range(-0.3..0.3));
        let record = Path::from(path.steps().get(..2)?);
        Some(match self.0.random_range(0..8) {
            0 => Edit::Remove { path },
            1 => Edit::Move {
                path: record,
                to: 0,
            },
            2 => document.paste(&document.copy(&[record])).ok()?,
            3 => Edit::Rename {
                path: record,
                name: document.free_name("part"),
            },
            4 => Edit::Set {
                value: Value::blank(&document.slot(&path)?.kind),
                path,
            },
            _ => Edit::Offset { path, by },
        })
    }

    fn command(&mut self, editor: &Editor) -> Option<Command> {
        let model = editor.model();
        let body = self.pick(model.bodies.iter().map(|body| body.name.to_string()));
        let joint = self.pick(model.joints.iter().map(|joint| joint.name.to_string()));
        let on = self.0.random_bool(0.5);
        Some(match self.0.random_range(0..30) {
            // A scene with errors does not run, so they are not left for long.
            _ if on && editor.document.checked_model().is_err() => Command::Undo,
            0..8 => Command::Edit {
                edit: self.edit(&editor.document)?,
                merge: on.then_some(1),
            },
            8..12 => Command::Undo,
            12 => Command::Redo,
            13 => Command::Select(SelectCommand::Toggle(body?)),
            14 => Command::Select(SelectCommand::Only(vec![joint?])),
            15 => Command::View(ViewCommand::Overlay(self.pick(Overlay::ALL)?, on)),
            16 if on => Command::KeepPose,
            roll => Command::Run(match roll {
                17 if on => RunCommand::Reset,
                18 if on => RunCommand::Replay,
                19 => RunCommand::Step,
                20 => RunCommand::Pause,
                21 => RunCommand::Seek(self.0.random_range(0.0..=editor.run.end)),
                22 => RunCommand::Send(sim::Command::Key {
                    key: "W".into(),
                    pressed: on,
                }),
                _ => RunCommand::Play,
            }),
        })
    }
}

fn soak(text: &str, frames: usize, dice: &mut Dice) {
    let mut app = App::new();
    app.add_plugins((TimePlugin, crate::window::core))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            40,
        )))
        .insert_resource(editor(text));
    let (mut shell, mut viewport, context): (Shell, Viewport, egui::Context) = Default::default();
    theme::install(&context);
    for _ in 0..frames {
        app.update();
        let editor = app.world_mut().resource_mut::<Editor>().into_inner();
        let failure = editor.run.failure.as_deref().unwrap_or_default();
        assert!(!failure.contains("fault in Trunnion"), "{failure}");
        shell
            .chrome
            .settings
            .dock
            .reveal(dice.pick(PANELS).unwrap().title);
        let mut commands = Vec::new();
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                [1366.0, 768.0].into(),
            )),
            ..Default::default()
        };
        let mut shown = context.run_ui(input, |ui| {
            shell.show(ui, editor, &mut viewport, &mut commands)
        });
        shown.textures_delta.clear();
        commands
            .into_iter()
            .for_each(|command| editor.apply(command));
        for _ in 0..COMMANDS_A_FRAME {
            if let Some(command) = dice.command(editor) {
                editor.apply(command);
            }
        }
    }
    let editor = app.world_mut().resource_mut::<Editor>().into_inner();
    while editor.document.can_undo() {
        editor.apply(Command::Undo);
    }
    editor.apply(Command::Run(RunCommand::Reset));
    editor.perform(Command::Run(RunCommand::Step));
    assert_eq!(editor.document.text(), text);
    assert_eq!(editor.run.snapshot.as_ref().map(|now| now.step), Some(1));
}

#[test]
fn random_commands_cause_no_fault_and_all_their_edits_undo() {
    let frames = std::env::var(FRAMES).map_or(60, |frames| frames.parse().unwrap());
    let mut dice = Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let hoist = builtin::text("differential_hoist.ron")
        .unwrap()
        .replace("\"parts/", "\"builtin:parts/");
    let everything = include_str!("../../../../scene/tests/versions/1.ron");
    for text in [GATE, YARD, &hoist, everything] {
        soak(text, frames, &mut dice);
    }
}
