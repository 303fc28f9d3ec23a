//! The numeric field: it takes units and expressions, drags, and may have a slider.

use egui::{Response, Slider, SliderClamping, Ui, WidgetInfo};
use trunnion_scene::schema::Bounds;
use trunnion_scene::{
    Diagnostic, Dimension, DisplayUnit, DisplayUnits, Expr, Model, format_number,
};

use super::text::explain;
use super::text_box::TextBox;
use crate::theme;
use crate::units::printed;

/// Enough for any measurement, and few enough to hide the rounding of a change of unit.
const DIGITS: usize = 12;
/// The width of the box beside a slider.
const BOX_WIDTH: f32 = 92.0;
/// A box narrower than this shows an expression's value in place of its text.
const ROOM_FOR_EXPRESSIONS: f32 = 120.0;

pub struct NumberBox<'a> {
    /// Its text is the quantity as the file has it: `0.04`, `40 mm`, `reach / 2`, or empty.
    pub entry: TextBox<'a>,
    /// Without one, the text's own units decide.
    pub dimension: Option<Dimension>,
    pub bounds: Bounds,
    pub slider_range: Option<SliderRange>,
    pub units: DisplayUnits,
    /// Supplies the names to complete.
    pub model: &'a Model,
}

/// The ends of a slider, in SI units.
#[derive(Clone, Copy)]
pub enum SliderRange {
    Linear([f64; 2]),
    Logarithmic([f64; 2]),
}

pub struct Change {
    pub to: Quantity,
    /// The same for all the changes of one drag.
    pub gesture: Option<u64>,
}

pub enum Quantity {
    /// Text for the file, with its unit.
    Written(String),
    /// The same expression, and this much more, in SI units.
    Offset(f64),
    /// The box was emptied.
    Cleared,
}

/// The field's text, evaluated.
struct Reading {
    /// In `unit`. There is none for an empty, wrong or live text.
    value: Option<f64>,
    unit: DisplayUnit,
    is_expression: bool,
}

/// A drag of the box, with its lengths in the field's unit.
#[derive(Clone, Copy)]
struct Drag {
    start: f64,
    per_point: f64,
    travel: f64,
    sent: f64,
}

impl NumberBox<'_> {
    /// `evaluate` reads a text as if it stood in this field.
    pub fn show(
        self,
        ui: &mut Ui,
        evaluate: impl Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Option<Change> {
        self.show_in(ui, None, evaluate)
    }

    /// The same, with a `unit` in place of the customary one for a text that has none.
    pub fn show_in(
        self,
        ui: &mut Ui,
        unit: Option<DisplayUnit>,
        evaluate: impl Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Option<Change> {
        let reading = self.read(unit, &evaluate);
        let slid = self
            .slider_range
            .and_then(|slider_range| self.slider(ui, slider_range, &reading));
        let narrow = self.entry.width.unwrap_or(ui.available_width()) < ROOM_FOR_EXPRESSIONS;
        let symbol = printed(&reading.unit.symbol);
        let digits = if narrow { 5 } else { 7 };
        let value = reading.value.map(|value| format_number(value, digits));
        let result = value.as_ref().map(|value| format!("= {value} {symbol}"));
        let literal = reading.value.filter(|_| !reading.is_expression);
        let literal = literal.map(|value| reading.spell(value));
        let mut entry = TextBox {
            text: literal.as_deref().unwrap_or(self.entry.text),
            draggable: reading.value.is_some() || reading.is_expression,
            ..self.entry
        };
        if reading.is_expression {
            entry.color = Some(theme::EXPRESSION);
            entry.unit = result.as_deref().unwrap_or(&symbol).trim_end();
        }
        if let Some(value) = value
            .as_deref()
            .filter(|_| narrow || !reading.is_expression)
        {
            (entry.shown, entry.unit) = (Some(value), &symbol);
        }
        let accept = |typed: &str| self.accept(typed, &reading.unit, &evaluate);
        let (mut response, typed) = entry.show(ui, accept, |word| names(self.model, word));
        if reading.is_expression {
            let result = result.as_deref().unwrap_or_default();
            response = response.on_hover_text(format!("{} {result}", self.entry.text));
        }
        let typed = typed.map(|to| Change { to, gesture: None });
        typed
            .or(slid)
            .or_else(|| self.drag(ui, &response, &reading))
    }

    fn read(
        &self,
        unit: Option<DisplayUnit>,
        evaluate: impl Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Reading {
        let text = self.entry.text.trim();
        let expr = evaluate(text).ok();
        let dimension = self.dimension.or(expr.as_ref().map(Expr::dimension));
        let dimension = dimension.unwrap_or_default();
        let written = written_unit(text);
        // The user's choice covers lengths and angles. Tonnes or rpm stay as they were written.
        let is_chosen = [Dimension::LENGTH, Dimension::ANGLE].contains(&dimension);
        let kept = unit_of(self.model, text).filter(|_| !is_chosen);
        let unit = kept
            .or(unit)
            .unwrap_or_else(|| self.units.customary(dimension));
        let value = expr.as_ref().and_then(Expr::constant);
        Reading {
            value: value.map(|value| value / unit.size),
            is_expression: expr.is_some() && written.is_none(),
            unit,
        }
    }

    fn accept(
        &self,
        typed: &str,
        unit: &DisplayUnit,
        evaluate: impl Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Result<Quantity, String> {
        let symbol = &unit.symbol;
        let is_arithmetic = typed
            .chars()
            .all(|c| c.is_ascii_digit() || " .+-*/^()".contains(c));
        let text = match written_unit(typed) {
            _ if typed.is_empty() => return Ok(Quantity::Cleared),
            _ if symbol.is_empty() => typed.to_owned(),
            Some("") => format!("{typed} {symbol}"),
            None if is_arithmetic => format!("({typed}) * 1 {symbol}"),
            _ => typed.to_owned(),
        };
        let expr = evaluate(&text).map_err(|problem| explain(&problem))?;
        match expr.constant() {
            Some(value) if !self.bounds.allow(value) => Err(format!("It must be {}.", self.bounds)),
            _ => Ok(Quantity::Written(text)),
        }
    }

    fn slider(&self, ui: &mut Ui, slider_range: SliderRange, reading: &Reading) -> Option<Change> {
        let (SliderRange::Linear(ends) | SliderRange::Logarithmic(ends)) = slider_range;
        let [low, high] = ends.map(|end| end / reading.unit.size);
        let before = reading.value.unwrap_or(low);
        let mut value = before;
        ui.spacing_mut().slider_width = (ui.available_width() - BOX_WIDTH).max(30.0);
        let slider = Slider::new(&mut value, low..=high)
            .logarithmic(matches!(slider_range, SliderRange::Logarithmic(_)))
            .clamping(SliderClamping::Edits)
            .show_value(false);
        let whole = matches!(self.bounds, Bounds::Whole(..));
        let response = ui.add(if whole { slider.step_by(1.0) } else { slider });
        let name = format!("{} slider", self.entry.name);
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), value, &name));
        let gesture = gesture(ui, &response);
        let to = self.moved(reading, value, value - before);
        to.filter(|_| response.changed())
            .map(|to| Change { to, gesture })
    }

    fn drag(&self, ui: &Ui, response: &Response, reading: &Reading) -> Option<Change> {
        let gesture = gesture(ui, response);
        if !response.dragged() {
            return None;
        }
        let start = reading.value.unwrap_or_default();
        let ongoing = ui.data(|data| data.get_temp(response.id));
        let mut drag = ongoing
            .filter(|_| !response.drag_started())
            .unwrap_or(Drag {
                start,
                per_point: self.per_point(start, &reading.unit),
                travel: 0.0,
                sent: 0.0,
            });
        let fine = ui.input(|input| input.modifiers.shift);
        let step = drag.per_point * if fine { 0.1 } else { 1.0 };
        drag.travel += f64::from(response.drag_delta().x) * step;
        let target = self.clamped(drag.start + (drag.travel / step).round() * step, reading);
        let to = self.moved(reading, target, target - drag.start - drag.sent);
        if to.is_some() {
            drag.sent = target - drag.start;
        }
        ui.data_mut(|data| data.insert_temp(response.id, drag));
        to.map(|to| Change { to, gesture })
    }

    /// The change for each point of a drag: a round number near a hundredth of the value.
    fn per_point(&self, value: f64, unit: &DisplayUnit) -> f64 {
        let decade = |size: f64| 10f64.powf(size.log10().floor());
        let is_position = self.bounds == Bounds::Any;
        let least = match self.dimension {
            _ if matches!(self.bounds, Bounds::Whole(..)) => 1.0,
            Some(Dimension::LENGTH) if is_position => decade(1.5e-3 / unit.size),
            Some(Dimension::ANGLE | Dimension::ANGULAR_SPEED) => decade(0.02 / unit.size),
            _ if value == 0.0 => 0.01,
            _ => 0.0,
        };
        decade(value.abs() / 30.0).max(least)
    }

    fn clamped(&self, value: f64, reading: &Reading) -> f64 {
        let size = reading.unit.size;
        match self.bounds {
            _ if reading.value.is_none() => value,
            Bounds::NotNegative => value.max(0.0),
            Bounds::Within(low, high) => value.clamp(low / size, high / size),
            Bounds::UpTo(high) => value.min(high / size),
            Bounds::Whole(low, high) => value.round().clamp(low as f64, high as f64),
            Bounds::Any | Bounds::Positive | Bounds::NotZero => value,
        }
    }

    /// The change that takes the field to `value`, which is `by` more than it holds. An expression
    /// is offset.
    fn moved(&self, reading: &Reading, value: f64, by: f64) -> Option<Quantity> {
        let is_live = reading.is_expression && reading.value.is_none();
        let allowed = is_live || self.bounds.allow(value * reading.unit.size);
        (allowed && by.abs() > 1e-12 * value.abs()).then(|| match reading.is_expression {
            true => Quantity::Offset(by * reading.unit.size),
            false => Quantity::Written(reading.spell(value)),
        })
    }
}

impl Reading {
    fn spell(&self, value: f64) -> String {
        self.unit.format(value * self.unit.size, DIGITS)
    }
}

/// The unit of a text that is a number with a unit.
fn unit_of(model: &Model, text: &str) -> Option<DisplayUnit> {
    let symbol = written_unit(text.trim()).filter(|symbol| !symbol.is_empty())?;
    let size = model.compile(&format!("1 {symbol}")).ok()?.constant()?;
    let symbol = symbol.to_owned();
    Some(DisplayUnit { symbol, size })
}

/// An SI value as the text for a [`NumberBox`], in the unit of `example` if that has one.
pub fn written_like(model: &Model, value: f64, example: Option<&str>) -> String {
    match example.and_then(|text| unit_of(model, text)) {
        Some(unit) => unit.format(value, DIGITS),
        None => value.to_string(),
    }
}

/// The unit of a text that is a plain number, which is empty if it has none.
fn written_unit(text: &str) -> Option<&str> {
    let mut ends = (1..=text.len().min(40))
        .rev()
        .filter(|&end| text.is_char_boundary(end));
    let end = ends.find(|&end| text[..end].parse().is_ok_and(f64::is_finite))?;
    let unit = text[end..].trim_start();
    let starts_well =
        unit.is_empty() || unit.starts_with(|c: char| c.is_alphabetic() || "°%".contains(c));
    let is_one_word = !unit.replace("^-", "^").contains([' ', '+', '-', '(']);
    let has_factor =
        |factor: &str| factor.starts_with(|c: char| c.is_ascii_digit()) || factor == "t";
    (starts_well && is_one_word && !unit.split(['*', '/']).skip(1).any(has_factor)).then_some(unit)
}

/// A number that stays the same while `response` is held, and differs the next time.
pub fn gesture(ui: &Ui, response: &Response) -> Option<u64> {
    let id = response.id.with("gesture");
    if response.drag_started() {
        let key = id.with(ui.ctx().cumulative_pass_nr()).value();
        ui.data_mut(|data| data.insert_temp(id, key));
    }
    let held = response.dragged() || response.drag_stopped();
    ui.data(|data| data.get_temp(id)).filter(|_| held)
}

/// The names, signals and functions that start with `word`.
pub fn names(model: &Model, word: &str) -> Vec<String> {
    model
        .complete(word)
        .into_iter()
        .map(|name| name.text)
        .collect()
}
