//! The Controls panel: a slider for each input with its keys and stick, and the scene's programs.

mod adopt;

use egui::{Align, Button, Label, RichText, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use trunnion_scene::schema::Bounds;
use trunnion_scene::{Dimension, Edit, Input, InputId, Path, Problem, ProgramId};
use trunnion_sim as sim;

use super::{Desk, Panel, add, form, records, signals};
use crate::Command;
use crate::devices::{Binding, Control};
use crate::run::RunCommand;
use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, Entry, Number, Quantity, Rail, icon_button, section_with, weak};

pub const PANEL: Panel = Panel {
    title: "Controls",
    icon: icons::JOYSTICK,
    show,
    ..Panel::USUAL
};

/// A fleet of components has more inputs than anyone can work.
const MOST_INPUTS: usize = 100;

fn show(ui: &mut Ui, desk: &mut Desk) {
    let model = desk.model();
    if heading(ui, desk, "Inputs", "inputs", "Add input") {
        for (id, _) in model.inputs.entries().take(MOST_INPUTS) {
            input(ui, desk, id);
            ui.add_space(5.0);
        }
        if model.inputs.is_empty() {
            ui.label(weak(
                "An input is a value that keys, a stick or a slider set, for a drive to use.",
            ));
        }
    }
    if heading(ui, desk, "Programs", "programs", "Add program") {
        for (id, _) in model.programs.entries().take(MOST_INPUTS) {
            ui.push_id(id, |ui| program(ui, desk, id));
        }
        if model.programs.is_empty() {
            ui.label(weak(
                "A program sets the inputs stage by stage, so that the scene drives itself.",
            ));
        }
    }
    if widgets::section(ui, "Joysticks", true) {
        sticks(ui, desk);
    }
}

fn heading(ui: &mut Ui, desk: &mut Desk, title: &str, list: &'static str, tooltip: &str) -> bool {
    section_with(ui, title, "", true, |ui| {
        if icon_button(ui, icons::PLUS, tooltip).clicked() {
            add::plain(desk, list);
        }
    })
}

/// An input's slider, and under it what it is bound to.
pub fn input(ui: &mut Ui, desk: &mut Desk, id: InputId) {
    let input = &desk.model().inputs[id];
    ui.push_id(&input.name, |ui| {
        let label = widgets::row(ui, &input.label, |ui| slider(ui, desk, input, id));
        signals::plottable(label, desk, &input.name);
        widgets::row(ui, "", |ui| bindings(ui, desk, input));
        for index in (0..input.axes.len()).filter(|_| input.place.component.is_none()) {
            let axis = input.place.path.field("axes").index(index);
            widgets::row(ui, "", |ui| tuning(ui, desk, &axis));
        }
    });
}

fn slider(ui: &mut Ui, desk: &mut Desk, input: &Input, id: InputId) {
    let model = desk.model();
    let is_current = |now: &&sim::Snapshot| {
        now.model
            .inputs
            .get(id)
            .is_some_and(|other| other.name == input.name)
    };
    let value = desk
        .snapshot()
        .filter(is_current)
        .map_or(input.default, |now| now.inputs[id.index()]);
    let text = trunnion_scene::format_number(value, 6);
    let number = Number {
        entry: Entry {
            text: &text,
            ..Entry::named(&input.label)
        },
        dimension: Some(input.dimension),
        bounds: Bounds::Any,
        rail: Some(Rail::Linear(input.range)),
        units: desk.units,
        model,
    };
    let evaluate = |text: &str| {
        let expr = model.compile(text)?;
        let fits = [input.dimension, Dimension::NONE]
            .iter()
            .any(|other| other.matches(expr.dimension()));
        match fits && expr.constant().is_some() {
            true => Ok(expr),
            false => Err(Problem::error(format!(
                "this input takes {} that does not change",
                input.dimension
            ))),
        }
    };
    let value = match number.show(ui, evaluate).map(|change| change.to) {
        Some(Quantity::Written(text)) => evaluate(&text).ok().and_then(|expr| expr.constant()),
        Some(Quantity::Offset(by)) => Some(value + by),
        Some(Quantity::Cleared) => Some(input.default),
        None => None,
    };
    if let Some(value) = value {
        let input = input.name.to_string();
        desk.simulate(sim::Command::SetInput { input, value });
    }
}

fn bindings(ui: &mut Ui, desk: &mut Desk, input: &Input) {
    let within_reach = adopt::is_within_reach(desk, input);
    let binding = |control| Binding {
        input: input.place.path.clone(),
        control,
        index: 0,
    };
    let keys = input.keys.first();
    let axis = input.axes.first().map(|axis| axis.axis.as_str());
    ui.spacing_mut().item_spacing.x = 3.0;
    let unit = (widgets::width_before_buttons(ui, 1) - 6.0) / 4.0;
    let buttons = [
        (
            Control::Key { increase: false },
            keys.and_then(|keys| keys.decrease.as_deref()),
            unit,
        ),
        (
            Control::Key { increase: true },
            keys.and_then(|keys| keys.increase.as_deref()),
            unit,
        ),
        (Control::Axis, axis, 2.0 * unit),
    ];
    for (control, current, width) in buttons {
        let name = format!(
            "{} {}",
            input.label,
            match control {
                Control::Axis => "stick",
                Control::Key { increase: true } | Control::Button { increase: true } => "increase",
                Control::Key { increase: false } | Control::Button { increase: false } =>
                    "decrease",
            }
        );
        let button = |ui: &mut Ui| bind_button(ui, desk, &binding(control), &name, current, width);
        let shown = ui.add_enabled_ui(within_reach, button);
        shown
            .response
            .on_disabled_hover_text("This input is bound in its component's file.");
        if shown.inner {
            let input = adopt::own_record(desk, input);
            listen(
                desk,
                Binding {
                    input,
                    ..binding(control)
                },
            );
        }
    }
    if !within_reach {
        return;
    }
    let more = icon_button(ui, icons::DOTS_THREE, &format!("More for {}", input.label));
    egui::Popup::menu(&more).show(|ui| {
        if ui
            .button("Edit its range, ramp, dead zone and buttons")
            .clicked()
        {
            let record = adopt::own_record(desk, input);
            desk.inspect(
                records::locate(&record)
                    .map_or_else(String::new, |(list, index, _)| format!("{list}:{index}")),
            );
        }
        for (list, count, text) in [
            ("keys", input.keys.len(), "Unbind its keys"),
            ("axes", input.axes.len(), "Unbind its stick"),
        ] {
            if count > 0 && ui.button(text).clicked() {
                let path = adopt::own_record(desk, input).field(list);
                desk.edit(Edit::Unset { path });
            }
        }
    });
}

fn tuning(ui: &mut Ui, desk: &mut Desk, axis: &Path) {
    for (name, width) in [("dead_zone", 52.0), ("invert", ROW_HEIGHT)] {
        if let Some(property) = form::property(desk, axis, name) {
            ui.label(weak(&property.label)).on_hover_text(property.help);
            ui.push_id(&property.path, |ui| {
                ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| property.editor(ui, desk))
            });
        }
    }
}

/// Shows a key, a button or an axis. Returns whether it was clicked, to [`listen`] for another.
pub fn bind_button(
    ui: &mut Ui,
    desk: &Desk,
    binding: &Binding,
    name: &str,
    current: Option<&str>,
    width: f32,
) -> bool {
    let waiting = desk.editor.devices.listening.as_ref() == Some(binding);
    let (icon, prompt, action) = match binding.control {
        Control::Key { .. } => (icons::KEYBOARD, "Press…", "press a key"),
        Control::Button { .. } => (icons::GAME_CONTROLLER, "Press…", "press a button"),
        Control::Axis => (
            icons::JOYSTICK,
            "Move it…",
            "move a stick the way that raises the input",
        ),
    };
    let text = match current {
        _ if waiting => RichText::new(prompt),
        Some(control) => RichText::new(control),
        None => RichText::new(format!("{icon} +")).color(theme::FAINT),
    };
    let button = Button::new(text.size(11.5)).selected(waiting).truncate();
    let response = ui.add_sized(vec2(width, ROW_HEIGHT), button);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));
    response
        .on_hover_text(format!("{name}: click, then {action}. Escape cancels."))
        .clicked()
}

/// Waits for a control to bind, or stops waiting for this one.
pub fn listen(desk: &mut Desk, binding: Binding) {
    let waiting = desk.editor.devices.listening.as_ref() == Some(&binding);
    desk.send(Command::Bind((!waiting).then_some(binding)));
}

fn program(ui: &mut Ui, desk: &mut Desk, id: ProgramId) {
    let program = &desk.model().programs[id];
    let running = desk.snapshot().and_then(|now| {
        let state = now.program?;
        let is_it = now.model.programs.get(ProgramId::new(state.program))?.name == program.name;
        is_it.then_some((state.stage, now.time - state.since))
    });
    ui.horizontal(|ui| {
        let (icon, action) = if running.is_some() {
            (icons::STOP, "Stop")
        } else {
            (icons::PLAY, "Start")
        };
        let button = widgets::icon_toggle(
            ui,
            icon,
            &format!("{action} {}", program.name),
            running.is_some(),
        );
        if button.clicked() && running.is_some() {
            desk.simulate(sim::Command::StopProgram);
        } else if button.clicked() {
            desk.simulate(sim::Command::StartProgram {
                program: program.name.to_string(),
            });
            desk.run(RunCommand::Play);
        }
        widgets::cell(
            ui,
            widgets::width_before_buttons(ui, 1),
            Align::Min,
            widgets::label_of(&program.name),
        );
        if icon_button(ui, icons::PENCIL_SIMPLE, &format!("Edit {}", program.name)).clicked()
            && let Some(key) = records::key_at(desk.document(), &program.place.path)
        {
            desk.inspect(key);
        }
    });
    if let Some((stage, seconds)) = running {
        let label = program.stages.get(stage).map_or("", |stage| &stage.label);
        let count = program.stages.len();
        ui.add(egui::ProgressBar::new((stage as f32 + 0.5) / count as f32).desired_height(4.0));
        ui.add(
            Label::new(format!(
                "Stage {} of {count}, {seconds:.1} s   {label}",
                stage + 1
            ))
            .truncate(),
        );
    } else if !program.description.is_empty() {
        ui.label(weak(&program.description));
    }
}

fn sticks(ui: &mut Ui, desk: &Desk) {
    let sticks = &desk.editor.devices.sticks;
    if sticks.is_empty() {
        ui.label(weak("None is plugged in. One can be added at any time."));
    }
    for stick in sticks.values() {
        let moved = stick.axes.iter().filter(|(_, value)| value.abs() > 0.1);
        let moved = moved.map(|(axis, value)| format!("{axis} {value:+.2}"));
        let in_use: Vec<_> = moved.chain(stick.buttons.iter().cloned()).collect();
        ui.label(format!("{}  {}", icons::GAME_CONTROLLER, stick.name));
        ui.add(Label::new(weak(in_use.join("   "))).truncate());
    }
}
