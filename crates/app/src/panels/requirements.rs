//! The Requirements panel: whether the run meets them, and how far its numbers can be trusted.

use bevy::prelude::App;
use egui::{Align, RichText, Ui};
use egui_phosphor::regular as icons;
use trunnion_edit::records;
use trunnion_scene::Requirement;
use trunnion_sim::Verdict;
use trunnion_sim::record::RefinementResult;
use trunnion_ui::theme;
use trunnion_ui::units::in_unit;
use trunnion_ui::widgets::{self, cell, icon_button, text_button, weak};

use super::add;
use crate::analysis::{Verification, Verify};
use crate::context::{AddPanel, DockSide, Panel, UiContext};
use crate::playback::PlaybackCommand;
use crate::view::PlottedSignals;

const PANEL: Panel = Panel {
    title: "Requirements",
    icon: icons::SEAL_CHECK,
    side: DockSide::Bottom,
    count: |cx| {
        let verdicts = cx.snapshot().into_iter().flat_map(|now| &now.verdicts);
        verdicts.filter(|verdict| verdict.is_failure()).count()
    },
    ..Panel::DEFAULT
};

const NAME_WIDTH: f32 = 190.0;

pub fn plugin(app: &mut App) {
    app.add_panel(PANEL, show);
}

fn show(ui: &mut Ui, cx: &mut UiContext) {
    let (verification, playback) = (cx.get::<Verification>(), cx.playback);
    ui.horizontal(|ui| {
        if text_button(ui, icons::PLUS, "Add requirement").clicked() {
            add::plain(cx, "requirements");
        }
        ui.add_enabled_ui(playback.end > 0.0, |ui| {
            let verify = text_button(ui, icons::SHIELD_CHECK, "Verify")
                .on_disabled_hover_text("Run the scene first");
            if verify
                .on_hover_text(
                    "Runs again at half the step and a tighter tolerance, and compares the plots",
                )
                .clicked()
            {
                let plotted = cx
                    .get::<PlottedSignals>()
                    .expressions(cx.model())
                    .map(str::to_owned);
                cx.send(Verify(plotted.collect()));
            }
        });
        if verification.task.is_busy() {
            ui.label(weak("Verifying…"));
        }
    });
    let judged = cx
        .snapshot()
        .into_iter()
        .flat_map(|now| now.model.requirements.iter().zip(&now.verdicts));
    for (requirement, &verdict) in judged {
        ui.horizontal(|ui| line(ui, cx, requirement, verdict));
    }
    if !verification.results.is_empty() && widgets::section(ui, "At half the step", true) {
        for verified in &verification.results {
            ui.horizontal(|ui| finding(ui, cx, verified));
        }
    } else if cx.model().requirements.is_empty() {
        let text =
            "A requirement is a condition that every run must meet, such as a minimum wheel load.";
        widgets::placeholder(ui, PANEL.icon, text);
    }
}

fn line(ui: &mut Ui, cx: &mut UiContext, requirement: &Requirement, verdict: Verdict) {
    let (icon, color, text) = match verdict {
        Verdict::Passed => (icons::CHECK_CIRCLE, theme::GOOD, "passing".to_owned()),
        Verdict::Failed(_) => (icons::X_CIRCLE, theme::DANGER, verdict.to_string()),
        Verdict::Open => (icons::CLOCK, theme::WEAK, verdict.to_string()),
        Verdict::Idle => (
            icons::MINUS_CIRCLE,
            theme::FAINT,
            "waits for its program".to_owned(),
        ),
    };
    let state = cell(
        ui,
        NAME_WIDTH,
        Align::Min,
        RichText::new(format!("{icon}  {text}")).color(color),
    );
    if let Verdict::Failed(time) = verdict
        && state.on_hover_text("Click to go to that moment").clicked()
    {
        cx.send(PlaybackCommand::Seek(time));
    }
    cell(ui, 120.0, Align::Min, &*requirement.name);
    cell(
        ui,
        widgets::width_before_buttons(ui, 1),
        Align::Min,
        weak(&requirement.description),
    );
    if icon_button(
        ui,
        icons::PENCIL_SIMPLE,
        &format!("Edit the requirement {}", requirement.name),
    )
    .clicked()
        && let Some(key) = records::key_at(cx.document, &requirement.place.path)
    {
        cx.inspect(key);
    }
}

fn finding(ui: &mut Ui, cx: &UiContext, verified: &RefinementResult) {
    let unit = cx
        .model()
        .compile(&verified.expression)
        .unwrap_or_default()
        .display_unit(cx.units);
    let [difference, peak, finer] = [verified.difference, verified.peaks[0], verified.peaks[1]]
        .map(|value| in_unit(value, &unit));
    cell(ui, NAME_WIDTH, Align::Min, &verified.expression);
    cell(
        ui,
        180.0,
        Align::Min,
        weak(format!("differs by up to {difference}")),
    );
    cell(
        ui,
        250.0,
        Align::Min,
        weak(format!("peak {peak}, then {finer}")),
    );
    for doubt in &verified.doubts {
        widgets::note(ui, icons::WARNING, &doubt.to_string(), theme::WARNING);
    }
}
