//! The Plots panel: signals and expressions against time, with a chart for each unit.

mod charts;
mod curves;
mod measured;
mod toolbar;

use bevy::prelude::App;
use egui::{Align, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use trunnion_scene::{Edit, Path, Value, schema};
use trunnion_ui::theme;
use trunnion_ui::units::{printed, reading};
use trunnion_ui::widgets::{self, TextBox, cell, explain, icon_button, weak};

use crate::context::{AddPanel, DockSide, PLOTS, Panel, UiContext};
use crate::view::{PlottedSignals, ViewCommand};
use curves::{Choices, Curve, SPANS};

const PANEL: Panel = Panel {
    title: PLOTS,
    icon: icons::CHART_LINE,
    side: DockSide::Bottom,
    scrolls: false,
    ..Panel::DEFAULT
};

const LIST_WIDTH: f32 = 270.0;
/// Further probes are listed, and drawn when they are clicked.
const PROBES_AT_FIRST: usize = 4;
pub fn plugin(app: &mut App) {
    app.add_stateful_panel(PANEL, show);
}

fn show(ui: &mut Ui, cx: &mut UiContext, choices: &mut Choices) {
    let model = cx.model();
    let expressions: Vec<_> = cx.get::<PlottedSignals>().expressions(model).collect();
    // Counted from the oldest, so that a new curve leaves the others' colours alone.
    let own = expressions.len().saturating_sub(model.probes.len());
    let curve = |(index, expression)| Curve {
        expression,
        drawn_at_first: index < own + PROBES_AT_FIRST,
        unit: model
            .compile(expression)
            .map(|expr| expr.display_unit(cx.units))
            .map_err(|problem| explain(&problem)),
        color: theme::curve(if index < own {
            expressions.len() - 1 - index
        } else {
            index - own
        }),
    };
    let curves: Vec<_> = expressions.iter().copied().enumerate().map(curve).collect();
    widgets::with_sidebar(ui, LIST_WIDTH, |ui| list(ui, cx, &curves, choices));
    charts::show(ui, cx, &curves, choices);
}

fn list(ui: &mut Ui, cx: &mut UiContext, curves: &[Curve], choices: &mut Choices) {
    let model = cx.model();
    ui.horizontal(|ui| {
        let entry = TextBox {
            shown: Some("Plot an expression…"),
            faint: true,
            width: Some(ui.available_width() - 102.0),
            ..TextBox::named("Plot an expression")
        };
        let accept = |text: &str| {
            model
                .compile(text)
                .map(|_| text.to_owned())
                .map_err(|problem| explain(&problem))
        };
        if let (_, Some(expression)) = entry.show(ui, accept, |word| widgets::names(model, word)) {
            cx.plot(expression);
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
    ui.horizontal(|ui| toolbar::show(ui, cx, curves, choices));
    ui.spacing_mut().item_spacing = vec2(3.0, 0.0);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for curve in curves {
            ui.push_id(curve.expression, |ui| {
                ui.horizontal(|ui| entry(ui, cx, curve, &mut choices.toggled))
            });
            if curve.is_drawn(&choices.toggled) {
                toolbar::remarks(ui, cx, curve, choices);
            }
        }
    });
}

fn entry(ui: &mut Ui, cx: &mut UiContext, curve: &Curve, toggled: &mut Vec<String>) {
    let expression = curve.expression;
    let is_hidden = !curve.is_drawn(toggled);
    let value = match (&curve.unit, cx.watch(expression)) {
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
        curve.color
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
    if !cx
        .get::<PlottedSignals>()
        .0
        .iter()
        .any(|own| own == expression)
    {
        let model = cx.model();
        let is_probe = model.probes.iter().any(|probe| *probe.name == *expression);
        let (record, name) = match measured::behind(model, expression).next() {
            Some(measurement) if !is_probe => ("measurement", &*measurement.name),
            _ => ("probe", expression),
        };
        if icon_button(
            ui,
            icons::PENCIL_SIMPLE,
            &format!("Edit the {record} {name}"),
        )
        .clicked()
        {
            cx.inspect(name.to_owned());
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
            let value = cx
                .defaults()
                .record(&schema::PROBE, vec![("value", Value::text(expression))]);
            cx.edit(Edit::Push {
                list: Path::from("probes"),
                value,
            });
        }
        if ui.button("Remove").clicked() || keep {
            cx.send(ViewCommand::Unplot(expression.to_owned()));
        }
    });
}
