//! Live values. A right click on any of them plots it.

use std::fmt::Debug;

use egui::{Align, Response, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::{
    BodySignal, CouplingSignal, Drive, EmitterSignal, EnergySignal, Joint, JointKind, JointSignal,
    Part, PointSignal, SignalInfo, SpringSignal, ZoneSignal,
};

use super::{Desk, Request};
use crate::theme;
use crate::widgets::units::{printed, reading, unit_for};
use crate::widgets::{self, cell, label_of, weak};

const UNIT_WIDTH: f32 = 36.0;

/// Gives a value its tooltip and its menu.
pub fn plottable(response: Response, desk: &mut Desk, expression: &str) {
    response.context_menu(|ui| {
        if ui
            .button(format!("{}  Plot {expression}", icons::CHART_LINE))
            .clicked()
        {
            desk.request(Request::Plot(expression.to_owned()));
        }
        if ui
            .button(format!("{}  Copy its name", icons::COPY))
            .clicked()
        {
            ui.ctx().copy_text(expression.to_owned());
        }
    });
    response.on_hover_text(format!("{expression}\nRight-click to plot it"));
}

/// A section with all that can be read of a part.
pub fn of_part(ui: &mut Ui, desk: &mut Desk, part: Part) {
    let (name, _) = desk.model().identify(part);
    match part {
        Part::Body(_) => table(ui, desk, name, BodySignal::ALL),
        Part::Point(_) => table(ui, desk, name, PointSignal::ALL),
        Part::Joint(id) => table(ui, desk, name, &of_joint(&desk.model().joints[id])),
        Part::Coupling(_) => table(ui, desk, name, CouplingSignal::ALL),
        Part::Spring(_) => table(ui, desk, name, SpringSignal::ALL),
        Part::Emitter(_) => table(ui, desk, name, EmitterSignal::ALL),
        Part::Zone(_) => table(ui, desk, name, ZoneSignal::ALL),
        Part::Input(_) | Part::Probe(_) => {
            row(ui, desk, "Now", "Its present value.", &[name.to_string()])
        }
        Part::Parameter(_)
        | Part::Material(_)
        | Part::Component(_)
        | Part::Force(_)
        | Part::Program(_) => {}
    }
}

/// Without those that say nothing about such a joint.
fn of_joint(joint: &Joint) -> Vec<SignalInfo<JointSignal>> {
    let applies = |info: &SignalInfo<JointSignal>| match info.signal {
        JointSignal::Angle => joint.kind == JointKind::Cylindrical,
        JointSignal::Pressure => matches!(joint.drive, Some(Drive::Hydraulic { .. })),
        JointSignal::Effort | JointSignal::Power | JointSignal::Work => joint.drive.is_some(),
        _ => true,
    };
    JointSignal::ALL.iter().copied().filter(applies).collect()
}

pub fn of_scene(ui: &mut Ui, desk: &mut Desk) {
    if widgets::section(ui, "Energy", true) {
        rows(ui, desk, "energy", EnergySignal::ALL);
    }
}

fn table<S: Debug>(ui: &mut Ui, desk: &mut Desk, owner: &str, signals: &[SignalInfo<S>]) {
    if widgets::section_with(ui, "Live values", "right-click to plot", true, |_| {}) {
        rows(ui, desk, owner, signals);
    }
}

/// A row for each number, and then one for each vector.
fn rows<S: Debug>(ui: &mut Ui, desk: &mut Desk, owner: &str, signals: &[SignalInfo<S>]) {
    let mut groups: Vec<_> = signals.chunk_by(|a, b| a.help == b.help).collect();
    groups.sort_by_key(|group| group.len());
    for group in groups {
        let variant = format!("{:?}", group[0].signal);
        let label = label_of(variant.split('(').next().unwrap_or_default());
        let names: Vec<_> = group
            .iter()
            .map(|signal| format!("{owner}.{}", signal.name))
            .collect();
        row(ui, desk, &label, group[0].help, &names);
    }
}

/// Values that share a unit. Nothing is shown of a signal that the part does not have.
pub fn row(ui: &mut Ui, desk: &mut Desk, label: &str, help: &str, expressions: &[String]) {
    let Some(Ok(first)) = expressions.first().map(|first| desk.model().compile(first)) else {
        return;
    };
    let unit = unit_for(desk.units, first.dimension());
    let values = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() - UNIT_WIDTH) / expressions.len() as f32 - 3.0;
        for expression in expressions {
            let text = desk
                .watch(expression)
                .map_or("–".to_owned(), |value| reading(value, &unit));
            plottable(cell(ui, width, Align::Max, text), desk, expression);
        }
        let symbol = egui::RichText::new(printed(&unit.symbol))
            .small()
            .color(theme::FAINT);
        cell(ui, ui.available_width(), Align::Min, symbol);
    };
    widgets::row(ui, weak(label), values).on_hover_text(format!("{label}\n{help}"));
    ui.add_space(-ui.spacing().item_spacing.y);
}
