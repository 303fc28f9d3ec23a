//! Editors for the fields of the scene format, built from its schema.

mod choice;
mod fresh;
mod list;
mod quantity;
mod text;

use egui::{Rect, RichText, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use trunnion_scene::schema::{self, Field, Kind, Preset, Record};
use trunnion_scene::{Edit, Path, Value};

pub use self::fresh::{fresh, fresh_choice, fresh_with};
pub use self::quantity::{edit_for, written};
use super::{Desk, problems};
use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, Rail, label_of};

/// One value of the document, whether it is written or not, and how to present it.
pub struct Property<'a> {
    pub path: Path,
    pub label: String,
    pub help: &'a str,
    pub kind: Kind,
    /// Numbers that stand in while it is left out, where the schema knows none: a computed mass.
    pub hint: &'a [f64],
    pub rail: Option<Rail>,
    preset: Preset,
    value: Option<&'a Value>,
}

impl<'a> Property<'a> {
    /// A field of the record at `parent`.
    pub fn new(desk: &Desk<'a>, parent: &Path, field: &'static Field) -> Self {
        let path = parent.field(field.name);
        Self {
            value: desk.document().get(&path),
            path,
            label: label_of(field.name),
            help: field.help,
            kind: field.kind,
            hint: &[],
            rail: None,
            preset: field.default,
        }
    }

    /// An item of this list or tuple.
    fn item(&self, index: usize, kind: Kind, label: String) -> Self {
        Self {
            path: self.path.index(index),
            value: self.value.and_then(|value| value.item(index)),
            preset: Preset::Required(""),
            hint: self.hint.get(index..=index).unwrap_or_default(),
            label,
            kind,
            ..*self
        }
    }

    /// Shows the label and the editor, and under them whatever is wrong with the value.
    pub fn show(&self, ui: &mut Ui, desk: &mut Desk) {
        ui.scope_builder(
            UiBuilder::new().id(egui::Id::new((desk.panel, &self.path))),
            |ui| {
                match self.kind {
                    Kind::List(item) => list::show(ui, desk, self, item),
                    Kind::Record(record) if self.value.is_some() => {
                        self.row(ui, desk, |_, _| {});
                        nested(ui, |ui| fields(ui, desk, &self.path, record));
                    }
                    _ => self.row(ui, desk, |ui, desk| self.editor(ui, desk)),
                }
                if let Kind::Choice(choices) = self.kind
                    && let Some(chosen) = self
                        .chosen(choices)
                        .filter(|chosen| !chosen.fields.is_empty())
                {
                    nested(ui, |ui| fields(ui, desk, &self.path, chosen));
                }
                self.show_problems(ui, desk);
            },
        );
    }

    /// The editor alone, which fills the rest of a row.
    pub fn editor(&self, ui: &mut Ui, desk: &mut Desk) {
        match self.kind {
            Kind::Quantity(rules) => quantity::single(ui, desk, self, rules),
            Kind::Tuple(count, rules) => quantity::several(ui, desk, self, count, rules),
            Kind::Range(rules) => quantity::several(ui, desk, self, 2, rules),
            Kind::Bool => choice::flag(ui, desk, self),
            Kind::Choice(choices) => choice::alternative(ui, desk, self, choices),
            Kind::Reference(target) => choice::reference(ui, desk, self, target),
            Kind::Name => text::name(ui, desk, self),
            Kind::Text | Kind::File | Kind::Key => match choice::binding_at(&self.path) {
                Some(binding) => choice::control(ui, desk, self, binding),
                None => text::plain(ui, desk, self),
            },
            Kind::Color => text::colour(ui, desk, self),
            Kind::Record(record) => {
                if self.add_button(ui) {
                    let value = self
                        .hinted_record(record)
                        .unwrap_or_else(|| fresh(desk, record));
                    self.set(desk, value);
                }
            }
            Kind::List(item) => _ = ui.vertical(|ui| list::show(ui, desk, self, item)),
        }
    }

    fn row(&self, ui: &mut Ui, desk: &mut Desk, editor: impl FnOnce(&mut Ui, &mut Desk)) {
        let label = widgets::row(ui, widgets::weak(&self.label), |ui| editor(ui, desk));
        let line = Rect::from_x_y_ranges(ui.max_rect().x_range(), label.rect.y_range());
        label.on_hover_text(format!("{}\n{}", self.label, self.help));
        if self.value.is_none() || !self.is_optional() {
            return;
        }
        let corner = line.min + vec2(widgets::label_width(ui) - ROW_HEIGHT + 4.0, 0.0);
        let place = Rect::from_min_size(corner, vec2(ROW_HEIGHT, ROW_HEIGHT));
        let mut margin = ui.new_child(UiBuilder::new().max_rect(place));
        margin.set_opacity(if ui.rect_contains_pointer(line) {
            1.0
        } else {
            0.0
        });
        margin.painter().rect_filled(place, 0.0, theme::PANEL);
        let (icon, action) = match self.preset {
            Preset::Absent => (icons::X, "Remove"),
            _ => (icons::ARROW_COUNTER_CLOCKWISE, "Reset"),
        };
        let tooltip = format!("{action} {}", self.label.to_lowercase());
        if widgets::icon_button(&mut margin, icon, &tooltip).clicked() {
            self.unset(desk);
        }
    }

    fn add_button(&self, ui: &mut Ui) -> bool {
        let text = format!("Add {}", self.label.to_lowercase());
        widgets::text_button(ui, icons::PLUS, &text).clicked()
    }

    /// The hint, as the values of a record's fields.
    fn hinted_record(&self, record: &Record) -> Option<Value> {
        let fields = record.fields.iter().zip(self.hint);
        let given = fields.filter(|&(_, &value)| value != 0.0);
        let given = given.map(|(field, &value)| (field.name, quantity::rounded(value)));
        (!self.hint.is_empty()).then(|| Value::record(given))
    }

    pub fn show_problems(&self, ui: &mut Ui, desk: &Desk) {
        let is_leaf = !matches!(self.kind, Kind::List(_) | Kind::Record(_) | Kind::Choice(_));
        let is_here = |path: &Path| *path == self.path || (is_leaf && path.starts_with(&self.path));
        problems::show_inline(ui, desk, is_here);
    }

    fn chosen(&self, choices: &'static [Record]) -> Option<&'static Record> {
        let tag = match (self.value, self.preset) {
            (Some(value), _) => value.as_tag()?,
            (None, Preset::Tag(tag)) => tag,
            (None, _) => return None,
        };
        choices.iter().find(|choice| choice.name == tag)
    }

    fn is_optional(&self) -> bool {
        !matches!(self.preset, Preset::Required(_))
    }

    /// The text of a list or a button, which is faint for a default.
    fn styled(&self, text: impl Into<String>) -> RichText {
        let written = self.value.is_some();
        RichText::new(text).color(if written { theme::TEXT } else { theme::FAINT })
    }

    fn set(&self, desk: &mut Desk, value: Value) {
        let path = self.path.clone();
        desk.edit(Edit::Set { path, value });
    }

    fn unset(&self, desk: &mut Desk) {
        if self.value.is_some() && self.is_optional() {
            let path = self.path.clone();
            desk.edit(Edit::Unset { path });
        }
    }
}

/// Shows every field of the record at `path`.
pub fn fields(ui: &mut Ui, desk: &mut Desk, path: &Path, record: &'static Record) {
    for field in record.fields {
        Property::new(desk, path, field).show(ui, desk);
    }
}

/// The named field of the record at `path`.
pub fn property<'a>(desk: &Desk<'a>, path: &Path, name: &'static str) -> Option<Property<'a>> {
    let field = desk.document().slot(&path.field(name))?.field;
    Some(Property::new(desk, path, field))
}

/// The record that one of the scene's lists holds.
pub fn record_of(list: &Field) -> Option<&'static Record> {
    match list.kind {
        Kind::List(Kind::Record(record)) => Some(record),
        _ => None,
    }
}

/// The scene's lists, each with the record that it holds.
pub fn lists() -> impl Iterator<Item = (&'static str, &'static Record)> {
    let fields = schema::SCENE.fields.iter();
    fields.filter_map(|field| Some((field.name, record_of(field)?)))
}

/// Marks fields as belonging to the row above, and keeps their editors in line with its own.
fn nested(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let rect = ui.scope(contents).response.rect;
    let stroke = egui::Stroke::new(2.0, theme::LINE);
    ui.painter()
        .vline(rect.left() - 3.0, rect.y_range(), stroke);
}
