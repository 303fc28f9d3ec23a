//! The Requirements panel: whether the run meets them, and how far its numbers can be trusted.

use egui::{Align, RichText, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::Requirement;
use trunnion_sim::Verdict;
use trunnion_sim::record::Verified;

use super::{Desk, Home, Panel, add, records};
use crate::answers::AnswerCommand;
use crate::run::RunCommand;
use crate::widgets::units::quantity;
use crate::widgets::{self, cell, icon_button, text_button, weak};
use crate::{Command, theme};

pub const PANEL: Panel = Panel {
    title: "Requirements",
    icon: icons::SEAL_CHECK,
    home: Home::Bottom,
    count: |editor| {
        let verdicts = editor.run.snapshot.iter().flat_map(|now| &now.verdicts);
        verdicts.filter(|verdict| verdict.is_failure()).count()
    },
    show,
    ..Panel::USUAL
};

const NAME_WIDTH: f32 = 190.0;

fn show(ui: &mut Ui, desk: &mut Desk) {
    let (answers, run) = (&desk.editor.answers, &desk.editor.run);
    ui.horizontal(|ui| {
        if text_button(ui, icons::PLUS, "Add requirement").clicked() {
            add::plain(desk, "requirements");
        }
        ui.add_enabled_ui(run.end > 0.0, |ui| {
            let verify = text_button(ui, icons::SHIELD_CHECK, "Verify")
                .on_disabled_hover_text("Run the scene first");
            if verify
                .on_hover_text(
                    "Runs again at half the step and a tighter tolerance, and compares the plots",
                )
                .clicked()
            {
                let plotted = desk.plotted.expressions(desk.model()).map(str::to_owned);
                desk.send(Command::Answer(AnswerCommand::Verify(plotted.collect())));
            }
        });
        if answers.is_verifying() {
            ui.label(weak("Verifying…"));
        }
    });
    let judged = desk
        .snapshot()
        .into_iter()
        .flat_map(|now| now.model.requirements.iter().zip(&now.verdicts));
    for (requirement, &verdict) in judged {
        ui.horizontal(|ui| line(ui, desk, requirement, verdict));
    }
    if !answers.verified.is_empty() && widgets::section(ui, "At half the step", true) {
        for verified in &answers.verified {
            ui.horizontal(|ui| finding(ui, desk, verified));
        }
    } else if desk.model().requirements.is_empty() {
        let text =
            "A requirement is a condition that every run must meet, such as a least wheel load.";
        widgets::placeholder(ui, PANEL.icon, text);
    }
}

fn line(ui: &mut Ui, desk: &mut Desk, requirement: &Requirement, verdict: Verdict) {
    let (icon, colour, text) = match verdict {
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
        RichText::new(format!("{icon}  {text}")).color(colour),
    );
    if let Verdict::Failed(time) = verdict
        && state.on_hover_text("Click to go to that moment").clicked()
    {
        desk.run(RunCommand::Seek(time));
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
        && let Some(key) = records::key_at(desk.document(), &requirement.place.path)
    {
        desk.inspect(key);
    }
}

fn finding(ui: &mut Ui, desk: &Desk, verified: &Verified) {
    let dimension = desk
        .model()
        .compile(&verified.expression)
        .unwrap_or_default()
        .dimension();
    let [difference, peak, finer] = [verified.difference, verified.peaks[0], verified.peaks[1]]
        .map(|value| quantity(desk.units, value, dimension));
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
