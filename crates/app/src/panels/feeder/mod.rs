//! The Feeder panel: what a zone counts, how the parts lie, one part's cycle, and how they are drawn.

mod cycle;
mod display;
mod flow;
mod poses;

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use trunnion_sim::Snapshot;

use super::{Desk, Home, Panel};
use crate::Command;
use crate::bulk::{BulkCommand, Display};
use crate::widgets::{self, weak};

pub const PANEL: Panel = Panel {
    title: "Feeder",
    icon: icons::FUNNEL,
    home: Home::Bottom,
    scrolls: false,
    count: |editor| {
        let zones = editor.run.snapshot.iter().flat_map(|now| &now.bulk.zones);
        zones.filter(|zone| zone.jammed).count()
    },
    show,
};

type Column = fn(&mut Ui, &mut Desk, &Snapshot, &mut Display);

const COLUMNS: [(&str, Column); 4] = [
    ("Flow", flow::show),
    ("Orientation", poses::show),
    ("One cycle", cycle::show),
    ("Display", display::show),
];
const NARROWEST: f32 = 230.0;

fn show(ui: &mut Ui, desk: &mut Desk) {
    let has_bulk = |now: &&Snapshot| !now.model.emitters.is_empty() || !now.model.zones.is_empty();
    let Some(snapshot) = desk.snapshot().filter(has_bulk) else {
        let text = "Add an emitter to make parts, and a zone to count them. Or open a feeder among the examples.";
        return widgets::placeholder(ui, PANEL.icon, text);
    };
    let mut display = desk.editor.bulk.display;
    let across = ((ui.available_width() / NARROWEST) as usize).clamp(1, COLUMNS.len());
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for row in COLUMNS.chunks(across) {
            ui.spacing_mut().item_spacing.x = 16.0;
            ui.columns(across, |cells| {
                for (ui, (title, show)) in cells.iter_mut().zip(row) {
                    ui.spacing_mut().item_spacing = egui::vec2(6.0, 2.0);
                    ui.label(egui::RichText::new(*title).strong());
                    // A column would justify its text.
                    ui.vertical(|ui| show(ui, desk, snapshot, &mut display));
                }
            });
        }
    });
    if display != desk.editor.bulk.display {
        desk.send(Command::Bulk(BulkCommand::Show(display)));
    }
}

fn fact(ui: &mut Ui, label: &str, value: String) {
    widgets::row(ui, weak(label), |ui| _ = ui.label(value));
}

fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(weak(text)).wrap());
}
