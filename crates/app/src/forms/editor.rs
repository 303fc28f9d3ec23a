//! The editor of any field. Records and lists hold further editors.

use egui::{Frame, Margin, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use trunnion_edit::values::text_of;
use trunnion_scene::schema::{DefaultValue, Field, Kind, Record, TYRE};
use trunnion_scene::{Edit, Element, Model, Path, Step, Value};
use trunnion_ui::theme::{self, ROW_HEIGHT};
use trunnion_ui::widgets::{self, icon_button, label_of, remembered, section_with};

use super::problems::show_problems;
use super::property::Property;
use super::{binding, choice, quantity, text};
use crate::context::UiContext;

/// A long list is shown this many items at a time.
const PAGE: usize = 50;

impl Property<'_> {
    /// Shows the label and the editor, and under them whatever is wrong with the value.
    pub fn show(&self, ui: &mut Ui, cx: &mut UiContext) {
        ui.scope_builder(
            UiBuilder::new().id(egui::Id::new((cx.panel, &self.path))),
            |ui| {
                match self.kind {
                    Kind::List(item) => list(ui, cx, self, item),
                    Kind::Record(record) if self.value.is_some() => {
                        self.row(ui, cx, |_, _| {});
                        nested(ui, |ui| fields(ui, cx, &self.path, record));
                    }
                    _ => self.row(ui, cx, |ui, cx| self.editor(ui, cx)),
                }
                if let Kind::Choice(choices) = self.kind
                    && let Some(chosen) = self
                        .chosen(choices)
                        .filter(|chosen| !chosen.fields.is_empty())
                {
                    nested(ui, |ui| fields(ui, cx, &self.path, chosen));
                }
                self.show_own_problems(ui, cx);
            },
        );
    }

    /// The editor alone, which fills the rest of a row.
    pub fn editor(&self, ui: &mut Ui, cx: &mut UiContext) {
        match self.kind {
            Kind::Quantity(rules) => quantity::single(ui, cx, self, rules),
            Kind::Tuple(count, rules) => quantity::several(ui, cx, self, count, rules),
            Kind::Range(rules) => quantity::several(ui, cx, self, 2, rules),
            Kind::Bool => choice::flag(ui, cx, self),
            Kind::Choice(choices) => choice::alternative(ui, cx, self, choices),
            Kind::Reference(target) => choice::reference(ui, cx, self, target),
            Kind::Name => text::name(ui, cx, self),
            Kind::Text | Kind::File | Kind::Key => match binding::binding_at(&self.path) {
                Some(binding) => binding::control(ui, cx, self, binding),
                None => text::plain(ui, cx, self),
            },
            Kind::Color => text::color(ui, cx, self),
            Kind::Record(record) => {
                if self.add_button(ui) {
                    let value = self
                        .hinted_record(record)
                        .unwrap_or_else(|| cx.defaults().record(record, Vec::new()));
                    self.set(cx, value);
                }
            }
            Kind::List(item) => _ = ui.vertical(|ui| list(ui, cx, self, item)),
        }
    }

    fn row(&self, ui: &mut Ui, cx: &mut UiContext, editor: impl FnOnce(&mut Ui, &mut UiContext)) {
        let label = widgets::row(ui, widgets::weak(&self.label), |ui| editor(ui, cx));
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
        let (icon, action) = match self.default {
            DefaultValue::Absent => (icons::X, "Remove"),
            _ => (icons::ARROW_COUNTER_CLOCKWISE, "Reset"),
        };
        let tooltip = format!("{action} {}", self.label.to_lowercase());
        if widgets::icon_button(&mut margin, icon, &tooltip).clicked() {
            self.unset(cx);
        }
    }

    pub fn show_own_problems(&self, ui: &mut Ui, cx: &UiContext) {
        let is_leaf = !matches!(self.kind, Kind::List(_) | Kind::Record(_) | Kind::Choice(_));
        let is_here = |path: &Path| *path == self.path || (is_leaf && path.starts_with(&self.path));
        show_problems(ui, cx, is_here);
    }
}

/// Shows every field of the record at `path`.
pub fn fields(ui: &mut Ui, cx: &mut UiContext, path: &Path, record: &'static Record) {
    for field in record.fields {
        let derived = derived(cx.model(), path, field);
        Property {
            hint: derived.as_slice(),
            ..Property::new(cx, path, field)
        }
        .show(ui, cx);
    }
}

/// The value that a tyre at `path` takes for a field that is left out.
fn derived(model: &Model, path: &Path, field: &Field) -> Option<f64> {
    let is_here = |element: &&Element| {
        path.steps().strip_prefix(element.place.path.steps()) == Some(element.within.steps())
    };
    let is_tyre = path.steps().last() == Some(&Step::Field(TYRE.name.into()));
    let element = is_tyre.then(|| model.elements.iter().find(is_here))??;
    trunnion_sim::tyre_value(model, element, field.name)
}

/// Marks fields as belonging to the row above, and keeps their editors in line with its own.
pub fn nested(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let rect = ui.scope(contents).response.rect;
    let stroke = egui::Stroke::new(2.0, theme::LINE);
    ui.painter()
        .vline(rect.left() - 3.0, rect.y_range(), stroke);
}

fn list<'a>(ui: &mut Ui, cx: &mut UiContext, list: &Property<'a>, kind: &Kind) {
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
                (Kind::Record(record), _) => cx.defaults().record(record, Vec::new()),
                (_, Some(last)) => last.clone(),
                (_, None) => Value::blank(kind),
            };
            cx.edit(Edit::Push {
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
                Kind::Record(record) => card(ui, cx, &item, record, [index, count]),
                _ => line(ui, cx, &item, [index, count]),
            });
        }
        if count > PAGE + *more && ui.button("Show more").clicked() {
            *more += PAGE;
        }
    });
}

/// A record in a frame that folds. In a longer list all start folded.
fn card(
    ui: &mut Ui,
    cx: &mut UiContext,
    item: &Property,
    record: &'static Record,
    place: [usize; 2],
) {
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
            let buttons = |ui: &mut Ui| buttons(ui, cx, item, place);
            if widgets::fold(ui, &item.label, &summary, place[1] <= 2, None, buttons) {
                fields(ui, cx, &item.path, record);
                item.show_own_problems(ui, cx);
            } else {
                show_problems(ui, cx, |path| path.starts_with(&item.path));
            }
        });
}

fn line<'a>(ui: &mut Ui, cx: &mut UiContext, item: &Property<'a>, place: [usize; 2]) {
    ui.horizontal(|ui| {
        let size = vec2(widgets::width_before_buttons(ui, 3), ROW_HEIGHT);
        ui.allocate_ui(size, |ui| item.editor(ui, cx));
        widgets::at_right(ui, |ui| buttons(ui, cx, item, place));
    });
    item.show_own_problems(ui, cx);
}

fn buttons(ui: &mut Ui, cx: &mut UiContext, item: &Property, [index, count]: [usize; 2]) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let (name, path) = (item.label.to_lowercase(), item.path.clone());
    if icon_button(ui, icons::TRASH, &format!("Remove {name}")).clicked() {
        return cx.edit(Edit::Remove { path });
    }
    let moves = [
        (icons::ARROW_DOWN, "down", index + 1),
        (icons::ARROW_UP, "up", index.wrapping_sub(1)),
    ];
    for (icon, way, to) in moves.into_iter().filter(|_| count > 1) {
        let button = |ui: &mut Ui| icon_button(ui, icon, &format!("Move {name} {way}"));
        if ui.add_enabled_ui(to < count, button).inner.clicked() {
            cx.edit(Edit::Move {
                path: path.clone(),
                to,
            });
        }
    }
}

/// A record's tags and names, which tell it from the others in its list.
fn summary(record: &Record, value: &Value) -> String {
    let words = record.fields.iter().filter_map(|field| {
        let value = value.field(field.name)?;
        match field.kind {
            Kind::Choice(_) => value.as_tag().map(label_of),
            Kind::Text | Kind::Key | Kind::Reference(_) => Some(text_of(value)),
            _ => None,
        }
    });
    words.collect::<Vec<_>>().join(", ")
}
