//! The transport bar: play, pause, step and reset, the time, and how fast it passes.

use egui::{Align, RichText, Ui};
use trunnion_scene::format_number;

use super::{Chrome, actions};
use crate::panels::Desk;
use crate::run::RunCommand;
use crate::theme;
use crate::widgets::{cell, drop_down, weak};

const SPEEDS: [f64; 10] = [0.002, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0];

pub(super) fn show(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    let run = &desk.editor.run;
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.separator();
    actions::UNDO.icon_button(ui, chrome, desk);
    actions::REDO.icon_button(ui, chrome, desk);
    ui.separator();
    let toggle = if run.playing {
        actions::PAUSE
    } else {
        actions::PLAY
    };
    toggle.main_button(ui, chrome, desk);
    actions::STEP.icon_button(ui, chrome, desk);
    actions::RESET.icon_button(ui, chrome, desk);

    // Enough decimals to see a single step pass.
    let decimals = (-desk.model().solver.step.log10()).ceil().clamp(2.0, 6.0) as usize;
    let time = RichText::new(format!("{:.decimals$} s", run.time())).size(14.0);
    let steps = desk.snapshot().map_or(0, |now| now.step);
    cell(ui, 86.0, Align::Max, time).on_hover_text(format!("Simulated time, after {steps} steps"));
    ui.separator();

    let speeds = |ui: &mut Ui| {
        for speed in SPEEDS {
            if ui
                .selectable_label(speed == run.speed, format!("{speed}×"))
                .clicked()
            {
                desk.run(RunCommand::Speed(speed));
            }
        }
    };
    let speed = drop_down(ui, "Speed", format!("{}×", run.speed), 70.0, speeds);
    speed.on_hover_text("Simulated seconds for each second of the clock");
    super::timeline::show(ui, desk);
    let factor = format!("{}× real time", format_number(run.real_time_factor(), 2));
    if run.is_slow_motion() {
        let help =
            "The scene is too heavy for the chosen speed. Its results are the same, only slower.";
        ui.label(RichText::new(format!("Slow motion: {factor}")).color(theme::WARNING))
            .on_hover_text(help);
    } else if run.playing {
        ui.label(weak(factor));
    } else if run.started {
        actions::KEEP_POSE.menu_item(ui, chrome, desk);
    }
}
