//! What the bench has found of the truck, and the fields that correct it.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::{Path, schema};
use trunnion_ui::theme;
use trunnion_ui::widgets::{self, explain};

use crate::analysis::TestBench;
use crate::context::UiContext;
use crate::forms;

const FORM_WIDTH: f32 = 300.0;

pub(super) fn show(ui: &mut Ui, cx: &mut UiContext, bench: &TestBench) {
    let area = |name| ScrollArea::vertical().id_salt(name).auto_shrink(false);
    ui.push_id("truck", |ui| {
        widgets::with_sidebar(ui, FORM_WIDTH, |ui| {
            let fields = |ui: &mut Ui| forms::fields(ui, cx, &Path::from("bench"), &schema::BENCH);
            area("fields").show(ui, fields);
        });
        area("facts").show(ui, |ui| match &bench.truck {
            Some(Ok(truck)) => {
                widgets::hint(
                    ui,
                    "This is what the bench finds. The fields at the left correct it.",
                );
                ui.spacing_mut().item_spacing.y = 0.0;
                for [name, text] in truck.facts() {
                    widgets::fact(ui, name, text);
                }
            }
            Some(Err(problem)) => {
                _ = widgets::note(ui, icons::WARNING, &explain(problem), theme::WARNING)
            }
            None => widgets::hint(ui, "Looking for the truck…"),
        });
    });
}
