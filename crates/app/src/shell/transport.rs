//! The transport bar: play, pause, step and reset, the time, and how fast it passes.

use egui::{Align, RichText, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::format_number;
use trunnion_ui::theme;
use trunnion_ui::widgets::{cell, drop_down, weak};

use super::state::Shell;
use super::{actions, timeline};
use crate::context::UiContext;
use crate::playback::PlaybackCommand;

const SPEEDS: [f64; 10] = [0.002, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0];

pub(super) fn show(ui: &mut Ui, shell: &mut Shell, cx: &mut UiContext) {
    let playback = cx.playback;
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.separator();
    actions::UNDO.icon_button(ui, shell, cx);
    actions::REDO.icon_button(ui, shell, cx);
    ui.separator();
    let toggle = if playback.playing {
        actions::PAUSE
    } else {
        actions::PLAY
    };
    toggle.main_button(ui, shell, cx);
    actions::STEP.icon_button(ui, shell, cx);
    actions::RESET.icon_button(ui, shell, cx);

    // Enough decimals to see a single step pass.
    let decimals = (-cx.model().solver.step.log10()).ceil().clamp(2.0, 6.0) as usize;
    let time = RichText::new(format!("{:.decimals$} s", playback.time)).size(14.0);
    let steps = cx.snapshot().map_or(0, |now| now.step);
    cell(ui, 86.0, Align::Max, time).on_hover_text(format!("Simulated time, after {steps} steps"));
    ui.separator();

    let speeds = |ui: &mut Ui| {
        for speed in SPEEDS {
            if ui
                .selectable_label(speed == playback.speed, format!("{speed}×"))
                .clicked()
            {
                cx.send(PlaybackCommand::Speed(speed));
            }
        }
    };
    let speed = drop_down(ui, "Speed", format!("{}×", playback.speed), 70.0, speeds);
    speed.on_hover_text("Simulated seconds for each second of the clock");
    timeline::show(ui, cx);
    if playback.has_script {
        let label = RichText::new(format!("{}  Script", icons::PLUGS_CONNECTED));
        let help = "A script is in control, and each step waits for it. Click to disconnect it.";
        if ui
            .selectable_label(true, label)
            .on_hover_text(help)
            .clicked()
        {
            cx.send(PlaybackCommand::DisconnectScript);
        }
    }
    let factor = format!(
        "{}× real time",
        format_number(playback.real_time_factor(), 2)
    );
    if playback.is_slow_motion() {
        let help =
            "The scene is too heavy for the chosen speed. Its results are the same, only slower.";
        ui.label(RichText::new(format!("Slow motion: {factor}")).color(theme::WARNING))
            .on_hover_text(help);
    } else if playback.playing {
        ui.label(weak(factor));
    } else if playback.started {
        actions::KEEP_POSE.menu_item(ui, shell, cx);
    }
}
