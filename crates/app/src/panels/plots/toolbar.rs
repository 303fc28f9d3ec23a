//! What can be done with the curves, and what can be said of each.

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use trunnion_sim::record::Statistics;
use trunnion_sim::write_row;

use super::{Choices, Curve};
use crate::answers::{AnswerCommand, Errand};
use crate::files::{FileCommand, Purpose};
use crate::panels::Desk;
use crate::run::{History, Series};
use crate::widgets::units::reading;
use crate::widgets::{self, icon_button, icon_toggle, weak};
use crate::{Command, theme};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, curves: &[Curve], choices: &mut Choices) {
    let editor = desk.editor;
    let current = format!("Against {}", choices.against.as_deref().unwrap_or("time"));
    widgets::drop_down(
        ui,
        "Against",
        current,
        widgets::width_before_buttons(ui, 4),
        |ui| {
            ui.selectable_value(&mut choices.against, None, "time");
            for curve in curves {
                ui.selectable_value(
                    &mut choices.against,
                    Some(curve.expression.to_owned()),
                    curve.expression,
                );
            }
        },
    );
    choices.statistics ^= icon_toggle(
        ui,
        icons::SIGMA,
        "Statistics of the time in view",
        choices.statistics,
    )
    .clicked();
    let drawn = curves
        .iter()
        .filter(|curve| curve.is_drawn(&choices.toggled));
    let ask = |purpose| Command::File(FileCommand::Ask(purpose));
    ui.add_enabled_ui(editor.run.end > 0.0 && choices.area.is_some(), |ui| {
        let tip = "Verify: run again at half the step, and draw the difference";
        if icon_toggle(ui, icons::SHIELD_CHECK, tip, editor.answers.is_verifying()).clicked() {
            let all = curves.iter().map(|curve| curve.expression.to_owned());
            desk.send(Command::Answer(AnswerCommand::Verify(all.collect())));
        }
        if icon_button(ui, icons::FILE_CSV, "Export the curves as CSV").clicked() {
            let text = table(
                &editor.run.history,
                drawn.map(|curve| curve.expression).collect(),
            );
            desk.send(ask(Purpose::Export {
                name: "plots.csv".to_owned(),
                text,
            }));
        }
        if icon_button(ui, icons::IMAGE, "Save the charts as PNG").clicked() {
            desk.send(ask(Purpose::Errand(Errand::Picture(choices.area))));
        }
    });
}

/// The lines under a curve's name.
pub(super) fn remarks(ui: &mut Ui, desk: &Desk, curve: &Curve, choices: &Choices) {
    let series = desk.editor.run.history.series(curve.expression);
    let samples = series.map_or(&[][..], |series| {
        series.between(choices.in_view[0], choices.in_view[1])
    });
    if let (true, Ok(unit), [_, ..]) = (choices.statistics, &curve.unit, samples) {
        let all: Statistics = samples.iter().map(|[_, value]| *value).collect();
        let [min, max, mean, rms] =
            [all.min(), all.max(), all.mean(), all.rms()].map(|value| reading(value, unit));
        ui.label(
            weak(format!(
                "    min {min} · max {max}\n    mean {mean} · RMS {rms}"
            ))
            .small(),
        );
    }
    let verified = desk.editor.answers.verdict_on(curve.expression);
    for doubt in verified.iter().flat_map(|verified| &verified.doubts) {
        ui.label(
            RichText::new(format!("    {} {doubt}", icons::WARNING))
                .small()
                .color(theme::WARNING),
        );
    }
}

/// Every step of the longest curve, in SI units.
fn table(history: &History, expressions: Vec<&str>) -> String {
    let columns: Vec<_> = expressions
        .iter()
        .map(|expression| history.series(expression))
        .collect();
    let longest = columns
        .iter()
        .flatten()
        .max_by_key(|series| series.samples.len());
    let mut text = Vec::new();
    // Writing to memory cannot fail.
    _ = write_row(&mut text, ["t"].iter().chain(&expressions), []);
    for &[time, _] in longest.iter().flat_map(|series| &series.samples) {
        let value = |series: &Option<&Series>| {
            series
                .and_then(|series| series.at(time))
                .unwrap_or(f64::NAN)
        };
        _ = write_row::<&str>(
            &mut text,
            [],
            [time].into_iter().chain(columns.iter().map(value)),
        );
    }
    String::from_utf8_lossy(&text).into_owned()
}
