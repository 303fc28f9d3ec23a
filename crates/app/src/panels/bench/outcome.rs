//! The results of the tests: a line for each, or one test's figures and charts.

use egui::{Align, Label, RichText, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icons;
use egui_plot::{Line, Points};
use trunnion_sim::bench::{Grade, Outcome, Test};
use trunnion_sim::plot::Chart;
use trunnion_ui::chart::{chart, legend};
use trunnion_ui::theme;
use trunnion_ui::widgets::{self, cell, weak};

use crate::analysis::TestBench;

const FIGURES_WIDTH: f32 = 330.0;
const VALUE_WIDTH: f32 = 90.0;
const TITLE_WIDTH: f32 = 125.0;
/// A curve with no more points than this shows each as a dot.
const MAX_DOTS: usize = 10;

/// A test's grade, or that it is under way.
pub(super) fn state(bench: &TestBench, test: Test) -> Option<RichText> {
    let Some(outcome) = bench.outcomes.get(&test) else {
        return (bench.is_running() && bench.tests.contains(&test)).then(|| weak("running…"));
    };
    let color = match outcome.grade {
        Grade::Failed => theme::DANGER,
        Grade::NotRun => theme::WARNING,
        Grade::Passed => theme::GOOD,
        _ => theme::WEAK,
    };
    let doubt = if outcome.warnings.is_empty() {
        ""
    } else {
        icons::WARNING
    };
    Some(RichText::new(format!("{doubt} {}", outcome.grade.label())).color(color))
}

/// A sentence for each test that has ended. Returns the one that is clicked.
pub(super) fn summary(ui: &mut Ui, bench: &TestBench) -> Option<Test> {
    if bench.outcomes.is_empty() {
        let text = match bench.is_running() {
            true => "Trying the truck's controls…",
            false => "Run the tests, and their results appear here.",
        };
        widgets::placeholder(ui, icons::TRUCK, text);
    }
    let mut clicked = None;
    let area = ScrollArea::vertical().id_salt("summary").auto_shrink(false);
    area.show(ui, |ui| {
        for outcome in bench.outcomes.values() {
            ui.horizontal(|ui| {
                let title = cell(ui, TITLE_WIDTH, Align::Min, weak(outcome.test.title()));
                let text = ui.add(Label::new(&outcome.summary).wrap().sense(Sense::click()));
                if (title | text)
                    .on_hover_text("Click for its figures and charts")
                    .clicked()
                {
                    clicked = Some(outcome.test);
                }
            });
        }
    });
    clicked
}

pub(super) fn show(ui: &mut Ui, outcome: &Outcome, shown: &mut usize) {
    ui.push_id(outcome.test.name(), |ui| {
        let area = ScrollArea::vertical().auto_shrink(false);
        let figures = |ui: &mut Ui| area.show(ui, |ui| figures(ui, outcome)).inner;
        if outcome.charts.is_empty() {
            return figures(ui);
        }
        widgets::with_sidebar(ui, FIGURES_WIDTH, figures);
        *shown = (*shown).min(outcome.charts.len() - 1);
        ui.horizontal_wrapped(|ui| {
            for (index, chart) in outcome.charts.iter().enumerate() {
                ui.selectable_value(shown, index, &chart.title);
            }
        });
        draw(ui, &outcome.charts[*shown]);
    });
}

fn figures(ui: &mut Ui, outcome: &Outcome) {
    ui.add(Label::new(&outcome.summary).wrap());
    for warning in &outcome.warnings {
        widgets::note(ui, icons::WARNING, warning, theme::WARNING);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for figure in &outcome.figures {
        ui.horizontal(|ui| {
            let width = ui.available_width().min(FIGURES_WIDTH) - VALUE_WIDTH - 16.0;
            cell(ui, width, Align::Min, weak(&figure.name));
            cell(ui, VALUE_WIDTH, Align::Max, figure.to_string());
        });
    }
    ui.add_space(6.0);
    widgets::hint(ui, outcome.test.method());
}

fn draw(ui: &mut Ui, drawn: &Chart) {
    let mut plot = chart(&drawn.title, drawn.x.label(), drawn.y.label()).allow_scroll(false);
    if drawn.series.iter().any(|series| !series.label.is_empty()) {
        plot = plot.legend(legend());
    }
    if drawn.is_plan {
        plot = plot.data_aspect(1.0);
    }
    plot.show(ui, |plot| {
        for (index, series) in drawn.series.iter().enumerate() {
            let color = theme::curve(index);
            for line in series.points.split(|point| point.0.is_nan()) {
                let points = Vec::from_iter(line.iter().map(|&(x, y)| [x, y]));
                if points.len() <= MAX_DOTS && !drawn.is_plan {
                    plot.points(
                        Points::new(&series.label, points.clone())
                            .color(color)
                            .radius(3.5),
                    );
                }
                plot.line(Line::new(&series.label, points).color(color).width(1.5));
            }
        }
    });
}
