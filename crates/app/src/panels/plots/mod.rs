//! The Plots panel: signals and expressions against time, with a chart for each unit.

mod charts;
mod toolbar;

use egui::{Align, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use trunnion_scene::{DisplayUnit, Edit, Model, Path, Value, schema};

use super::{Desk, Home, Panel, Request, form};
use crate::theme;
use crate::widgets::units::{printed, reading, unit_for};
use crate::widgets::{self, Entry, cell, explain, icon_button, remembered, weak};

pub const PANEL: Panel = Panel {
    title: "Plots",
    icon: icons::CHART_LINE,
    home: Home::Bottom,
    scrolls: false,
    show,
    ..Panel::USUAL
};

const LIST_WIDTH: f32 = 270.0;
/// Further probes are listed, and drawn when they are clicked.
const PROBES_AT_FIRST: usize = 4;
/// The stretches of time that can be shown, in seconds.
const SPANS: [(&str, f64); 5] = [
    ("Last 30 s", 30.0),
    ("Last 10 s", 10.0),
    ("Last 2 s", 2.0),
    ("Last 0.2 s", 0.2),
    ("Whole run", f64::INFINITY),
];

/// What the user has asked to plot, beside the scene's probes.
#[derive(Default)]
pub struct Plotted(Vec<String>);

impl Plotted {
    pub fn add(&mut self, expression: String) {
        self.remove(&expression);
        self.0.insert(0, expression);
    }

    pub fn remove(&mut self, expression: &str) {
        self.0.retain(|other| other != expression);
    }

    /// Drops what another scene cannot show.
    pub fn keep_known(&mut self, model: &Model) {
        self.0
            .retain(|expression| model.compile(expression).is_ok());
    }

    /// The newest first, and then the probes.
    pub fn expressions<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a str> {
        let probes = model.probes.iter().map(|probe| &*probe.name);
        let own = self.0.iter().map(String::as_str);
        own.chain(probes.filter(|probe| !self.0.iter().any(|own| own == probe)))
    }
}

#[derive(Clone, Default)]
struct Choices {
    /// The curves that the user has hidden, or shown where they start hidden.
    toggled: Vec<String>,
    span: usize,
    /// The curve that takes the place of time.
    against: Option<String>,
    statistics: bool,
    /// The times in view, and the charts' place in the window, as of the last frame.
    in_view: [f64; 2],
    area: Option<egui::Rect>,
}

struct Curve<'a> {
    expression: &'a str,
    /// Or why the expression cannot be read.
    unit: Result<DisplayUnit, String>,
    colour: egui::Color32,
    drawn_at_first: bool,
}

impl Curve<'_> {
    fn is_drawn(&self, toggled: &[String]) -> bool {
        self.drawn_at_first != toggled.iter().any(|other| other == self.expression)
    }
}

fn show(ui: &mut Ui, desk: &mut Desk) {
    let model = desk.model();
    let expressions: Vec<_> = desk.plotted.expressions(model).collect();
    // Counted from the oldest, so that a new curve leaves the others' colours alone.
    let own = expressions.len().saturating_sub(model.probes.len());
    let curve = |(index, expression)| Curve {
        expression,
        drawn_at_first: index < own + PROBES_AT_FIRST,
        unit: model
            .compile(expression)
            .map(|expr| unit_for(desk.units, expr.dimension()))
            .map_err(|problem| explain(&problem)),
        colour: theme::curve(if index < own {
            expressions.len() - 1 - index
        } else {
            index - own
        }),
    };
    let curves: Vec<_> = expressions.iter().copied().enumerate().map(curve).collect();
    remembered(ui, "choices", |ui, choices: &mut Choices| {
        widgets::with_sidebar(ui, LIST_WIDTH, |ui| list(ui, desk, &curves, choices));
        charts::show(ui, desk, &curves, choices);
    });
}

fn list(ui: &mut Ui, desk: &mut Desk, curves: &[Curve], choices: &mut Choices) {
    let model = desk.model();
    ui.horizontal(|ui| {
        let entry = Entry {
            shown: Some("Plot an expression…"),
            faint: true,
            width: Some(ui.available_width() - 102.0),
            ..Entry::named("Plot an expression")
        };
        let accept = |text: &str| {
            model
                .compile(text)
                .map(|_| text.to_owned())
                .map_err(|problem| explain(&problem))
        };
        if let (_, Some(expression)) = entry.show(ui, accept, |word| widgets::names(model, word)) {
            desk.request(Request::Plot(expression));
        }
        widgets::drop_down(
            ui,
            "Time shown",
            SPANS[choices.span].0,
            ui.available_width(),
            |ui| {
                for (span, (text, _)) in SPANS.into_iter().enumerate() {
                    ui.selectable_value(&mut choices.span, span, text);
                }
            },
        );
    });
    ui.horizontal(|ui| toolbar::show(ui, desk, curves, choices));
    ui.spacing_mut().item_spacing = vec2(3.0, 0.0);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for curve in curves {
            ui.push_id(curve.expression, |ui| {
                ui.horizontal(|ui| entry(ui, desk, curve, &mut choices.toggled))
            });
            if curve.is_drawn(&choices.toggled) {
                toolbar::remarks(ui, desk, curve, choices);
            }
        }
    });
}

fn entry(ui: &mut Ui, desk: &mut Desk, curve: &Curve, toggled: &mut Vec<String>) {
    let expression = curve.expression;
    let is_hidden = !curve.is_drawn(toggled);
    let value = match (&curve.unit, desk.watch(expression)) {
        (Ok(unit), Some(value)) => weak(format!(
            "{} {}",
            reading(value, unit),
            printed(&unit.symbol)
        )),
        (Ok(_), None) => weak("–"),
        (Err(_), _) => RichText::new("unknown").color(theme::DANGER),
    };
    let name = RichText::new(format!("● {expression}")).color(if is_hidden {
        theme::FAINT
    } else {
        curve.colour
    });
    let name = cell(
        ui,
        widgets::width_before_buttons(ui, 1) - 88.0,
        Align::Min,
        name,
    );
    if name.clicked() {
        toggled.retain(|other| other != expression);
        toggled.extend((is_hidden != curve.drawn_at_first).then(|| expression.to_owned()));
    }
    name.on_hover_text(
        curve
            .unit
            .as_ref()
            .err()
            .map_or("Click to hide or show it", String::as_str),
    );
    cell(ui, 85.0, Align::Max, value);
    if !desk.plotted.0.iter().any(|own| own == expression) {
        if icon_button(
            ui,
            icons::PENCIL_SIMPLE,
            &format!("Edit the probe {expression}"),
        )
        .clicked()
        {
            desk.inspect(expression.to_owned());
        }
        return;
    }
    let remove = icon_button(
        ui,
        icons::DOTS_THREE,
        &format!("Keep or remove {expression}"),
    );
    egui::Popup::menu(&remove).show(|ui| {
        let keep = ui.button("Keep in the scene as a probe").clicked();
        if keep {
            let value = form::fresh_with(
                desk,
                &schema::PROBE,
                vec![("value", Value::text(expression))],
            );
            desk.edit(Edit::Push {
                list: Path::from("probes"),
                value,
            });
        }
        if ui.button("Remove").clicked() || keep {
            desk.request(Request::Unplot(expression.to_owned()));
        }
    });
}
