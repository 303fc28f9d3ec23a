//! The Test bench panel: the tests at the left, and beside them the truck or one test's result.

mod outcome;
mod truck;

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::App;
use egui::{Align, Button, ProgressBar, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use trunnion_sim::bench::{Results, Test};
use trunnion_ui::theme;
use trunnion_ui::widgets::{self, cell, icon_button, text_button};

use crate::analysis::{BenchCommand, TestBench};
use crate::context::{AddPanel, DockSide, Panel, UiContext};
use crate::export::{ExportCommand, ExportKind};
use crate::files::{FileCommand, Purpose};

const PANEL: Panel = Panel {
    title: "Test bench",
    icon: icons::TRUCK,
    side: DockSide::Bottom,
    scrolls: false,
    ..Panel::DEFAULT
};

const LIST_WIDTH: f32 = 266.0;
/// The room between a grade and the page beside the list.
const GUTTER: f32 = 16.0;

pub fn plugin(app: &mut App) {
    app.add_stateful_panel(PANEL, show);
}

#[derive(Default)]
struct Choices {
    left_out: BTreeSet<Test>,
    page: Page,
    /// The index of the chart that is drawn.
    chart: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Truck,
    Summary,
    Test(Test),
}

fn show(ui: &mut Ui, cx: &mut UiContext, choices: &mut Choices) {
    let (bench, model) = (cx.get::<TestBench>(), cx.document.model());
    if !(bench.searched.as_ref()).is_some_and(|searched| Arc::ptr_eq(searched, model)) {
        cx.send(BenchCommand::FindTruck);
    }
    widgets::with_sidebar(ui, LIST_WIDTH, |ui| {
        ui.horizontal(|ui| controls(ui, cx, choices));
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().auto_shrink(false);
        area.show(ui, |ui| list(ui, bench, choices));
    });
    match &bench.results {
        Some(Err(cause)) => _ = widgets::note(ui, icons::WARNING_CIRCLE, cause, theme::DANGER),
        Some(Ok(results)) if choices.page != Page::Truck && results.scene().model() != model => {
            let text = "The scene has changed since these tests.";
            widgets::note(ui, icons::WARNING, text, theme::WARNING);
        }
        _ => {}
    }
    match choices.page {
        Page::Truck => truck::show(ui, cx, bench),
        Page::Summary => {
            if let Some(test) = outcome::summary(ui, bench) {
                choices.page = Page::Test(test);
            }
        }
        Page::Test(test) => match bench.outcomes.get(&test) {
            Some(found) => outcome::show(ui, found, &mut choices.chart),
            None => widgets::placeholder(ui, PANEL.icon, test.method()),
        },
    }
}

fn controls(ui: &mut Ui, cx: &mut UiContext, choices: &mut Choices) {
    let bench = cx.get::<TestBench>();
    if bench.is_running() {
        if text_button(ui, icons::STOP, "Stop").clicked() {
            cx.send(BenchCommand::Stop);
        }
        let (done, all) = (bench.outcomes.len(), bench.tests.len());
        let bar = ProgressBar::new(done as f32 / all as f32).text(format!("{done} of {all}"));
        ui.add(bar.corner_radius(theme::ROUNDING));
        return;
    }
    let is_wanted = |test: &Test| !choices.left_out.contains(test);
    let tests = Vec::from_iter(Test::ALL.iter().copied().filter(is_wanted));
    let can_run = matches!(bench.truck, Some(Ok(_))) && !tests.is_empty();
    let run = ui.add_enabled_ui(can_run, |ui| text_button(ui, icons::PLAY, "Run tests"));
    if run.inner.clicked() {
        cx.send(BenchCommand::Start(tests));
        choices.page = Page::Summary;
    }
    if let Some(Ok(results)) = &bench.results {
        exports(ui, cx, results);
    }
}

fn exports(ui: &mut Ui, cx: &mut UiContext, results: &Results) {
    if text_button(ui, icons::FILE_HTML, "Save report").clicked() {
        cx.send(ExportCommand::Ask(ExportKind::BenchReport));
    }
    if icon_button(ui, icons::FILE_CSV, "Export the figures as CSV").clicked() {
        let mut text = Vec::new();
        // Writing to memory cannot fail.
        _ = results.write_csv(&mut text);
        let (name, text) = ("bench.csv", String::from_utf8_lossy(&text).into_owned());
        cx.send(FileCommand::Ask(Purpose::Export { name, text }));
    }
}

fn list(ui: &mut Ui, bench: &TestBench, choices: &mut Choices) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut choices.page, Page::Truck, "The truck");
        ui.selectable_value(&mut choices.page, Page::Summary, "Summary");
    });
    for &test in Test::ALL {
        ui.horizontal(|ui| {
            let mut is_wanted = !choices.left_out.contains(&test);
            let tick = ui.checkbox(&mut is_wanted, "");
            if tick.on_hover_text("Whether it is run").changed() {
                choices.left_out = &choices.left_out ^ &BTreeSet::from([test]);
            }
            let page = Page::Test(test);
            if ui
                .add(Button::selectable(choices.page == page, test.title()))
                .clicked()
            {
                (choices.page, choices.chart) = (page, 0);
            }
            let state = outcome::state(bench, test).unwrap_or(RichText::new(""));
            cell(ui, ui.available_width() - GUTTER, Align::Max, state);
        });
    }
}
