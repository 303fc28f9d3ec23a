//! The Convergence panel: how the iterations of a step close in, and how well the steps have ended.

use egui::Ui;
use egui_phosphor::regular as icons;
use egui_plot::{HLine, Line, LineStyle, PlotUi, Points};

use super::settings::setting;
use super::{Axes, Cost, MOST_POINTS, Measure, warm_start_box};
use crate::panels::{Desk, Home, Panel};
use crate::theme;
use crate::widgets::chart::{decades, log_chart, thinned};
use crate::widgets::units::counted;
use crate::widgets::{self, remembered, weak};

pub const PANEL: Panel = Panel {
    title: "Convergence",
    icon: icons::CHART_LINE_DOWN,
    home: Home::Bottom,
    scrolls: false,
    show,
    ..Panel::USUAL
};

/// The residual against time covers this many steps.
const RECENT_STEPS: usize = 4000;

fn show(ui: &mut Ui, desk: &mut Desk) {
    desk.tracing = true;
    remembered(ui, "measure", |ui, measure: &mut Measure| {
        widgets::with_sidebar(ui, 280.0, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| sidebar(ui, desk, measure));
        });
        ui.columns_const(|[left, right]| {
            iterations(left, desk, *measure);
            history(right, desk);
        });
    });
}

fn sidebar(ui: &mut Ui, desk: &mut Desk, measure: &mut Measure) {
    widgets::row(ui, weak("Show"), |ui| {
        let choices = [Measure::Residual, Measure::Violation, Measure::Change];
        widgets::choose(ui, "Show", measure, &choices, Measure::label);
    });
    for name in ["omega", "lambda", "iterations"] {
        setting(ui, desk, name);
    }
    widgets::row(ui, weak("While paused"), |ui| warm_start_box(ui, desk));
    let lab = &desk.editor.lab;
    if let Some(error) = &lab.error {
        widgets::note(ui, icons::WARNING, error, theme::WARNING);
    } else if let Some(curve) = lab.recent.back() {
        let count = curve.points.last().map_or(0, |point| point.iteration);
        let count = counted(count, "iteration", "iterations");
        match curve.converged {
            true => widgets::note(
                ui,
                icons::CHECK_CIRCLE,
                &format!("Converged in {count}"),
                theme::GOOD,
            ),
            false => widgets::note(
                ui,
                icons::WARNING,
                &format!("Not converged after {count}"),
                theme::WARNING,
            ),
        };
    }
    if !desk.editor.run.playing {
        ui.label(weak(
            "The next step is frozen. Move a slider to solve it again.",
        ));
    }
}

fn iterations(ui: &mut Ui, desk: &Desk, measure: Measure) {
    let axes = Axes(Cost::Iterations, measure);
    let recent = &desk.editor.lab.recent;
    let plot = log_chart(measure.label(), Cost::Iterations.label(), measure.label());
    plot.include_x(0.0)
        .include_x(10.0)
        .include_y(0.0)
        .show(ui, |plot| {
            for (age, curve) in recent.iter().rev().enumerate().skip(1).rev() {
                let faded = theme::ACCENT.gamma_multiply(0.5 * 0.72f32.powi(age as i32 - 1));
                plot.line(axes.line(&curve.label, curve, faded).width(1.0));
            }
            if let Some(curve) = recent.back() {
                plot.line(axes.line(&curve.label, curve, theme::ACCENT).width(2.0));
                let end = curve.points.last().and_then(|point| axes.place(point));
                plot.points(
                    Points::new(&curve.label, Vec::from_iter(end))
                        .radius(3.0)
                        .color(theme::ACCENT),
                );
                axes.mark(plot, curve, theme::GOOD);
            }
            if measure == Measure::Residual {
                tolerance(plot, desk);
            }
        });
}

fn history(ui: &mut Ui, desk: &Desk) {
    let samples = &desk.editor.run.history.residual.samples;
    let recent = thinned(
        &samples[samples.len().saturating_sub(RECENT_STEPS)..],
        MOST_POINTS,
    );
    let points = recent
        .into_iter()
        .map(|[time, residual]| [time, decades(residual)]);
    let plot = log_chart(
        "residual against time",
        "time (s)",
        "Residual after each step",
    );
    plot.include_y(0.0)
        .include_x(desk.editor.run.time().max(1.0))
        .show(ui, |plot| {
            plot.line(
                Line::new("Residual", points.collect::<Vec<_>>())
                    .color(theme::ACCENT)
                    .width(1.0),
            );
            tolerance(plot, desk);
        });
}

fn tolerance(plot: &mut PlotUi, desk: &Desk) {
    let tolerance = desk.model().solver.tolerance;
    if tolerance > 0.0 {
        let line = HLine::new("Tolerance", decades(tolerance));
        plot.hline(line.color(theme::FAINT).style(LineStyle::dashed_loose()));
    }
}
