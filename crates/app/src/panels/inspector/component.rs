//! The parameters of a placed component.

use egui::Ui;
use trunnion_scene::schema::Bounds;
use trunnion_scene::{Dimension, Edit, Part, Path, Problem, Value};

use crate::panels::form::{edit_for, written};
use crate::panels::{Desk, problems, records};
use crate::widgets::{self, Entry, Number, Rail, label_of, weak};

/// A row for each parameter of the component's file. Those that `record` leaves alone are faint.
pub fn parameters(ui: &mut Ui, desk: &mut Desk, record: &Path, title: &str, open: bool) {
    let model = desk.model();
    let mut settings = records::component_settings(model, record).peekable();
    if settings.peek().is_none() || !widgets::section(ui, title, open) {
        return;
    }
    for (name, part) in settings {
        if let Part::Parameter(id) = part {
            ui.push_id((record, name), |ui| {
                row(ui, desk, record, name, &model.parameters[id])
            });
        }
    }
}

fn row(
    ui: &mut Ui,
    desk: &mut Desk,
    record: &Path,
    name: &str,
    parameter: &trunnion_scene::Parameter,
) {
    let document = desk.document();
    let list = record.field("parameters");
    let count = document.get(&list).map_or(0, Value::len);
    let given = records::argument(document, record, name);
    let path = list.index(given.unwrap_or(count)).field("value");
    let text = document
        .get(&path)
        .map_or_else(|| parameter.value.to_string(), written);
    let label = label_of(name);
    let number = Number {
        entry: Entry {
            text: &text,
            faint: given.is_none(),
            ..Entry::named(&label)
        },
        dimension: Some(parameter.dimension),
        bounds: Bounds::Any,
        rail: parameter.range.map(Rail::Linear),
        units: desk.units,
        model: desk.model(),
    };
    // The record's own slot takes any dimension. Only the component knows the right one.
    let evaluate = |text: &str| {
        let expr = document.evaluate(&path, text)?;
        let [found, needed] = [expr.dimension(), parameter.dimension];
        if found.matches(needed) || [found, needed].contains(&Dimension::NONE) {
            return Ok(expr);
        }
        Err(Problem::error(format!(
            "this is {found}, where {needed} is needed"
        )))
    };
    let mut change = None;
    let editor = |ui: &mut Ui| change = number.show(ui, evaluate);
    widgets::row(ui, weak(&label), editor)
        .on_hover_text(format!("{name}\n{}", parameter.description).trim_end());
    problems::show_inline(ui, desk, |at| *at == path);
    let Some(change) = change else { return };
    let edit = match (edit_for(path, change.to), given) {
        (Some(Edit::Set { value, .. }), None) => {
            let value = Value::record([("name", Value::text(name)), ("value", value)]);
            Edit::Push { list, value }
        }
        (Some(edit), _) => edit,
        (None, Some(index)) => Edit::Remove {
            path: list.index(index),
        },
        (None, None) => return,
    };
    desk.drag(edit, change.gesture);
}
