//! Editors for names, texts, files and colours.

use egui::Ui;
use trunnion_scene::{Color, Edit, Value};

use super::{Property, written};
use crate::panels::{Desk, records};
use crate::widgets::{self, Entry, explain, no_names};

pub fn name(ui: &mut Ui, desk: &mut Desk, property: &Property) {
    if let Some((record, _)) = property.path.split_last() {
        records::name_box(ui, desk, &record, &property.label);
    }
}

pub fn plain(ui: &mut Ui, desk: &mut Desk, property: &Property) {
    let text = property.value.map(written).unwrap_or_default();
    let typed = match property.label.as_str() {
        "Description" => widgets::paragraph(ui, &property.label, &text),
        _ => {
            entry(property, &text)
                .show(ui, |typed| Ok(typed.to_owned()), no_names)
                .1
        }
    };
    match typed.as_deref() {
        Some("") => property.unset(desk),
        Some(typed) => property.set(desk, Value::text(typed)),
        None => {}
    }
}

pub fn colour(ui: &mut Ui, desk: &mut Desk, property: &Property) {
    let text = property.value.map(written).unwrap_or_default();
    let current = text.parse().unwrap_or(Color([160, 164, 172, 255]));
    if let Some((colour, gesture)) = widgets::pick_colour(ui, current) {
        let (path, value) = (property.path.clone(), Value::text(&colour.to_string()));
        desk.drag(Edit::Set { path, value }, Some(gesture));
    }
    let accept = |typed: &str| match typed {
        "" => Ok(None),
        _ => typed
            .parse::<Color>()
            .map(Some)
            .map_err(|problem| explain(&problem)),
    };
    match entry(property, &text).show(ui, accept, no_names).1 {
        Some(Some(colour)) => property.set(desk, Value::text(&colour.to_string())),
        Some(None) => property.unset(desk),
        None => {}
    }
}

fn entry<'a>(property: &'a Property, text: &'a str) -> Entry<'a> {
    Entry {
        text,
        shown: text.is_empty().then_some("not set"),
        faint: text.is_empty(),
        ..Entry::named(&property.label)
    }
}
