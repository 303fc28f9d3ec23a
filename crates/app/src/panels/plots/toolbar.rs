//! The buttons above the list of curves, and each curve's statistics and warnings.

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use trunnion_sim::record::Statistics;
use trunnion_sim::write_row;
use trunnion_ui::theme;
use trunnion_ui::units::reading;
use trunnion_ui::widgets::{self, icon_button, icon_toggle, weak};

use super::curves::{Against, Choices, Curve};
use super::measured;
use crate::analysis::{Verification, Verify};
use crate::context::UiContext;
use crate::export::{ExportCommand, ExportKind};
use crate::files::{FileCommand, Purpose};
use crate::playback::{History, Series};

pub(super) fn show(ui: &mut Ui, cx: &mut UiContext, curves: &[Curve], choices: &mut Choices) {
    let current = format!("Against {}", choices.against.label());
    widgets::drop_down(
        ui,
        "Against",
        current,
        widgets::width_before_buttons(ui, 4),
        |ui| {
            ui.selectable_value(&mut choices.against, Against::Time, "time");
            ui.selectable_value(
                &mut choices.against,
                Against::Frequency,
                "frequency: the spectrum",
            );
            for curve in curves {
                ui.selectable_value(
                    &mut choices.against,
                    Against::Curve(curve.expression.to_owned()),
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

    ui.add_enabled_ui(cx.playback.end > 0.0 && choices.area.is_some(), |ui| {
        let tip = "Verify: run again at half the step, and draw the difference";
        if icon_toggle(
            ui,
            icons::SHIELD_CHECK,
            tip,
            cx.get::<Verification>().task.is_busy(),
        )
        .clicked()
        {
            let all = curves.iter().map(|curve| curve.expression.to_owned());
            cx.send(Verify(all.collect()));
        }
        if icon_button(ui, icons::FILE_CSV, "Export the curves as CSV").clicked() {
            let text = table(
                &cx.playback.history,
                drawn.map(|curve| curve.expression).collect(),
            );
            cx.send(FileCommand::Ask(Purpose::Export {
                name: "plots.csv",
                text,
            }));
        }
        if icon_button(ui, icons::IMAGE, "Save the charts as PNG").clicked() {
            cx.send(ExportCommand::Ask(ExportKind::Picture(choices.area)));
        }
    });
}

/// The lines under a curve's name.
pub(super) fn remarks(ui: &mut Ui, cx: &UiContext, curve: &Curve, choices: &Choices) {
    let series = cx.playback.history.series(curve.expression);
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
    measured::remarks(ui, cx.model(), curve, samples);
    let verified = cx.get::<Verification>().result_of(curve.expression);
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
