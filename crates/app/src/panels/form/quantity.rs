//! Editors for numbers, vectors and ranges.

use egui::Ui;
use trunnion_scene::schema::{self, Kind, Preset};
use trunnion_scene::{Dimension, Edit, Path, Value, format_number};

use super::Property;
use crate::panels::Desk;
use crate::theme;
use crate::widgets::{self, Change, Entry, Number, Quantity};

pub fn single(ui: &mut Ui, desk: &mut Desk, property: &Property, rules: schema::Quantity) {
    let Some(change) = number(ui, desk, property, rules, Entry::default()) else {
        return;
    };
    match edit_for(property.path.clone(), change.to) {
        Some(edit) => desk.drag(edit, change.gesture),
        None => property.unset(desk),
    }
}

/// The boxes of a vector or a range, side by side. The one being typed into gets more room.
pub fn several(
    ui: &mut Ui,
    desk: &mut Desk,
    property: &Property,
    count: usize,
    rules: schema::Quantity,
) {
    let hint = match property.preset {
        Preset::Tuple(numbers) => numbers,
        _ => property.hint,
    };
    let is_range = matches!(property.kind, Kind::Range(_));
    if property.value.is_none() && hint.is_empty() {
        if property.add_button(ui) {
            let zeros = Value::tuple((0..count).map(|_| Value::number(0.0)));
            property.set(
                desk,
                if is_range {
                    first_range(desk, property)
                } else {
                    zeros
                },
            );
        }
        return;
    }
    let names = if is_range {
        &["low", "high"][..]
    } else {
        &["X", "Y", "Z"]
    };
    let items: Vec<_> = (names.iter().take(count).enumerate())
        .map(|(index, name)| Property {
            hint: hint.get(index..=index).unwrap_or_default(),
            ..property.item(
                index,
                Kind::Quantity(rules),
                format!("{} {name}", property.label),
            )
        })
        .collect();
    ui.spacing_mut().item_spacing.x = 3.0;
    let typing = |item: &Property| Entry::named(&item.label).has_focus(ui);
    let wide = items.iter().position(typing);
    let share = widgets::share(ui, count);
    for (index, item) in items.iter().enumerate() {
        let width = match wide {
            Some(wide) if wide == index => share * (1.0 + 0.45 * (count - 1) as f32),
            Some(_) => share * 0.55,
            None => share,
        };
        let look = Entry {
            width: Some(width),
            edge: (!is_range).then(|| theme::AXES[index]),
            ..Entry::default()
        };
        let Some(change) = number(ui, desk, item, rules, look) else {
            continue;
        };
        let Some(edit) = edit_for(item.path.clone(), change.to) else {
            continue;
        };
        let whole = property.value.is_none().then(|| Edit::Set {
            path: property.path.clone(),
            value: Value::tuple(hint.iter().copied().map(rounded)),
        });
        desk.drag(
            Edit::Batch(whole.into_iter().chain([edit]).collect()),
            change.gesture,
        );
    }
}

fn number(
    ui: &mut Ui,
    desk: &Desk,
    property: &Property,
    rules: schema::Quantity,
    look: Entry,
) -> Option<Change> {
    let text = match (property.value, property.preset, property.hint) {
        (Some(value), ..) => written(value),
        (None, Preset::Number(number), _) | (None, _, &[number]) => format_number(number, 6),
        _ => String::new(),
    };
    let document = desk.document();
    let number = Number {
        entry: Entry {
            name: &property.label,
            text: &text,
            shown: text.is_empty().then_some("not set"),
            faint: property.value.is_none(),
            ..look
        },
        dimension: dimension(desk, &property.path),
        bounds: rules.bounds,
        rail: property.rail,
        units: desk.units,
        model: desk.model(),
    };
    number.show(ui, |text| document.evaluate(&property.path, text))
}

fn dimension(desk: &Desk, path: &Path) -> Option<Dimension> {
    desk.document().slot(path)?.dimension
}

/// A range to start from: around a parameter's value, or a joint's likely travel.
fn first_range(desk: &Desk, property: &Property) -> Value {
    let value = property.path.split_last().and_then(|(record, _)| {
        let path = record.field("value");
        let expr = desk
            .document()
            .evaluate(&path, &written(desk.document().get(&path)?));
        expr.ok()
            .and_then(|expr| Some((expr.constant()?, expr.dimension())))
    });
    let (ends, dimension) = match (value, dimension(desk, &property.path.index(0))) {
        (Some((0.0, dimension)), _) => ([-1.0, 1.0], dimension),
        (Some((value, dimension)), _) => {
            ([value - value.abs() / 2.0, value + value.abs()], dimension)
        }
        (None, Some(Dimension::ANGLE)) => ([-90.0, 90.0].map(f64::to_radians), Dimension::ANGLE),
        (None, dimension) => ([-0.5, 0.5], dimension.unwrap_or_default()),
    };
    let unit = widgets::units::unit_for(desk.units, dimension);
    Value::tuple(ends.map(|end| Value::quantity(&unit.format(end, 3))))
}

/// The edit that a change of a numeric field means. There is none for an emptied box.
pub fn edit_for(path: Path, quantity: Quantity) -> Option<Edit> {
    match quantity {
        Quantity::Written(text) => Some(Edit::Set {
            path,
            value: Value::quantity(&text),
        }),
        Quantity::Offset(by) => Some(Edit::Offset { path, by }),
        Quantity::Cleared => None,
    }
}

/// A value as the user would type it.
pub fn written(value: &Value) -> String {
    match (value.as_text(), value.as_number()) {
        (Some(text), _) => text.into_owned(),
        (None, Some(number)) => format_number(number, 15),
        (None, None) => value.to_string().trim().to_owned(),
    }
}

/// A computed number, without the digits that nobody would write.
pub fn rounded(number: f64) -> Value {
    Value::quantity(&format_number(number, 6))
}
