//! The numeric boxes among a tool's options.

use egui::Ui;
use trunnion_scene::schema::Bounds;
use trunnion_scene::{Dimension, Problem, format_number};

use crate::panels::Desk;
use crate::widgets::{Entry, Number, Quantity};

const BOX_WIDTH: f32 = 74.0;

/// A labelled box for an SI value. It takes units and expressions. Says whether it was changed.
pub fn amount(
    ui: &mut Ui,
    desk: &Desk,
    label: &str,
    value: &mut f64,
    dimension: Dimension,
    bounds: Bounds,
) -> bool {
    let evaluate = |text: &str| {
        let expr = desk.model().compile(text)?;
        let fits = expr.dimension().matches(dimension) || text.parse::<f64>().is_ok();
        match expr.constant() {
            Some(value) if fits && value.is_finite() => Ok(expr),
            _ => Err(Problem::error(format!(
                "it must be a constant such as {}",
                desk.units.format(*value, dimension)
            ))),
        }
    };
    ui.weak(label);
    let number = Number {
        entry: Entry {
            text: &format_number(*value, 12),
            width: Some(BOX_WIDTH),
            ..Entry::named(label)
        },
        dimension: Some(dimension),
        bounds,
        rail: None,
        units: desk.units,
        model: desk.model(),
    };
    let new = number
        .show(ui, evaluate)
        .and_then(|change| match change.to {
            Quantity::Written(text) => evaluate(&text).ok()?.constant(),
            Quantity::Offset(_) | Quantity::Cleared => None,
        });
    new.map(|new| *value = new).is_some()
}

/// As [`amount`], for a length above zero.
pub fn size(ui: &mut Ui, desk: &Desk, label: &str, value: &mut f64) -> bool {
    amount(ui, desk, label, value, Dimension::LENGTH, Bounds::Positive)
}

/// Gives the box with this label the keyboard when a number is typed into no other.
pub fn catch_digits(ui: &Ui, label: &str) {
    let is_digit = |event: &egui::Event| matches!(event, egui::Event::Text(text) if text.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
    if !ui.ctx().text_edit_focused() && ui.input(|input| input.events.iter().any(is_digit)) {
        Entry::named(label).focus(ui);
    }
}
