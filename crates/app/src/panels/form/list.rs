//! Editors for lists: of shapes, of a program's stages, of an outline's corners.

use egui::{Frame, Margin, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::schema::{Kind, Record};
use trunnion_scene::{Edit, Value};

use super::{Property, fields, fresh, written};
use crate::panels::{Desk, problems};
use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, icon_button, label_of, remembered, section_with};

/// A long list is shown this many items at a time.
const PAGE: usize = 50;

pub fn show<'a>(ui: &mut Ui, desk: &mut Desk, list: &Property<'a>, kind: &Kind) {
    let count = list.value.map_or(0, Value::len);
    let noun = match kind {
        Kind::Record(record) => record.name,
        _ => "point",
    };
    let add = |ui: &mut Ui| {
        if icon_button(ui, icons::PLUS, &format!("Add {noun}")).clicked() {
            let value = match (
                kind,
                list.value
                    .and_then(|items| items.item(count.checked_sub(1)?)),
            ) {
                (Kind::Record(record), _) => fresh(desk, record),
                (_, Some(last)) => last.clone(),
                (_, None) => Value::blank(kind),
            };
            desk.edit(Edit::Push {
                list: list.path.clone(),
                value,
            });
        }
    };
    if !section_with(ui, &list.label, &count.to_string(), true, add) {
        return;
    }
    remembered(ui, "pages", |ui, more: &mut usize| {
        for index in 0..count.min(PAGE + *more) {
            let item = list.item(index, *kind, format!("{} {}", label_of(noun), index + 1));
            ui.push_id(index, |ui| match kind {
                Kind::Record(record) => card(ui, desk, &item, record, [index, count]),
                _ => line(ui, desk, &item, [index, count]),
            });
        }
        if count > PAGE + *more && ui.button("Show more").clicked() {
            *more += PAGE;
        }
    });
}

/// A record in a frame that folds. In a longer list all start folded.
fn card(ui: &mut Ui, desk: &mut Desk, item: &Property, record: &'static Record, place: [usize; 2]) {
    let frame = Frame::new()
        .stroke((1.0, theme::LINE))
        .corner_radius(theme::ROUNDING);
    frame
        .inner_margin(Margin {
            left: 6,
            right: 4,
            top: 1,
            bottom: 4,
        })
        .show(ui, |ui| {
            let summary = item
                .value
                .map(|value| summary(record, value))
                .unwrap_or_default();
            let buttons = |ui: &mut Ui| buttons(ui, desk, item, place);
            if widgets::fold(ui, &item.label, &summary, place[1] <= 2, None, buttons) {
                fields(ui, desk, &item.path, record);
                item.show_problems(ui, desk);
            } else {
                problems::show_inline(ui, desk, |path| path.starts_with(&item.path));
            }
        });
}

fn line<'a>(ui: &mut Ui, desk: &mut Desk, item: &Property<'a>, place: [usize; 2]) {
    ui.horizontal(|ui| {
        let size = egui::vec2(widgets::width_before_buttons(ui, 3), ROW_HEIGHT);
        ui.allocate_ui(size, |ui| item.editor(ui, desk));
        widgets::at_right(ui, |ui| buttons(ui, desk, item, place));
    });
    item.show_problems(ui, desk);
}

fn buttons(ui: &mut Ui, desk: &mut Desk, item: &Property, [index, count]: [usize; 2]) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let (name, path) = (item.label.to_lowercase(), item.path.clone());
    if icon_button(ui, icons::TRASH, &format!("Remove {name}")).clicked() {
        return desk.edit(Edit::Remove { path });
    }
    let moves = [
        (icons::ARROW_DOWN, "down", index + 1),
        (icons::ARROW_UP, "up", index.wrapping_sub(1)),
    ];
    for (icon, way, to) in moves.into_iter().filter(|_| count > 1) {
        let button = |ui: &mut Ui| icon_button(ui, icon, &format!("Move {name} {way}"));
        if ui.add_enabled_ui(to < count, button).inner.clicked() {
            desk.edit(Edit::Move {
                path: path.clone(),
                to,
            });
        }
    }
}

/// The words that tell a record from its neighbours: its tags and names.
fn summary(record: &Record, value: &Value) -> String {
    let words = record.fields.iter().filter_map(|field| {
        let value = value.field(field.name)?;
        match field.kind {
            Kind::Choice(_) => value.as_tag().map(label_of),
            Kind::Text | Kind::Key | Kind::Reference(_) => Some(written(value)),
            _ => None,
        }
    });
    words.collect::<Vec<_>>().join(", ")
}
