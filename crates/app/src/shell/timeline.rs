//! The timeline in the transport bar, and the menu of a run's files.

use egui::{Button, Slider, Ui, WidgetInfo};
use egui_phosphor::regular as icons;

use crate::Command;
use crate::answers::{AnswerCommand, Errand};
use crate::files::{FileCommand, Purpose};
use crate::panels::Desk;
use crate::run::RunCommand;
use crate::widgets::{icon_button, icon_toggle, weak};

/// What the rest of the bar needs: two buttons, the real-time factor and the status light.
const REST_OF_BAR: f32 = 500.0;
const HALF_HANDLE: f32 = 4.0;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let (run, answers) = (&desk.editor.run, &desk.editor.answers);
    let (mut time, end) = (run.time(), run.end);
    ui.spacing_mut().slider_width = (ui.available_width() - REST_OF_BAR).clamp(50.0, 420.0);
    let slider = Slider::new(&mut time, 0.0..=end.max(f64::MIN_POSITIVE))
        .show_value(false)
        .smart_aim(false)
        .trailing_fill(true);
    let slider = ui.add_enabled(end > 0.0, slider);
    slider.widget_info(|| WidgetInfo::slider(end > 0.0, time, "Timeline"));
    if slider.changed() && (slider.is_pointer_button_down_on() || slider.has_focus()) {
        desk.run(RunCommand::Seek(time));
    }
    // A slider misses a click that begins and ends within one slow frame.
    let clicked = ui.input(|input| input.pointer.primary_clicked()) && slider.enabled();
    if let Some(pointer) = slider.hover_pos().filter(|_| clicked) {
        let rail = slider.rect.x_range().shrink(HALF_HANDLE);
        let share = egui::remap_clamp(pointer.x, rail, 0.0..=1.0);
        desk.run(RunCommand::Seek(f64::from(share) * end));
    }
    slider.on_hover_text(format!(
        "Drag to any moment of the {end:.2} s so far. Any input takes over from there."
    ));
    ui.add_enabled_ui(end > 0.0 || run.earlier.is_some(), |ui| {
        if icon_button(
            ui,
            icons::REPEAT,
            "Replay the last drive on the scene as it is now",
        )
        .clicked()
        {
            desk.run(RunCommand::Replay);
        }
    });
    if let Some(on) = run.ghost
        && icon_toggle(ui, icons::GHOST, "Show the earlier run", on).clicked()
    {
        desk.run(RunCommand::Ghost(!on));
    }
    if let Some(capture) = answers
        .capture
        .as_ref()
        .filter(|capture| capture.frames > 1)
    {
        ui.label(weak(format!(
            "Frame {} of {}",
            capture.taken + 1,
            capture.frames
        )));
        if icon_button(ui, icons::STOP, "End the video here").clicked() {
            desk.send(Command::Answer(AnswerCommand::StopCapture));
        }
    } else if answers.is_writing() {
        ui.label(weak("Writing…"));
    }
}

pub(super) fn menu(ui: &mut Ui, desk: &mut Desk) {
    let plotted = desk
        .plotted
        .expressions(desk.model())
        .map(str::to_owned)
        .collect();
    let has_run = desk.editor.run.end > 0.0;
    for (icon, label, errand, is_possible) in [
        (
            icons::STEERING_WHEEL,
            "Open drive…",
            Errand::OpenDrive,
            true,
        ),
        (icons::RECORD, "Save drive…", Errand::SaveDrive, has_run),
        (
            icons::ARTICLE,
            "Export report…",
            Errand::Report(plotted),
            has_run,
        ),
        (
            icons::CAMERA,
            "Save screenshot…",
            Errand::Picture(None),
            true,
        ),
        (icons::FILM_STRIP, "Save video…", Errand::Video, has_run),
    ] {
        let item = ui.add_enabled(is_possible, Button::new(format!("{icon}  {label}")));
        if item.on_disabled_hover_text("Run the scene first").clicked() {
            desk.send(Command::File(FileCommand::Ask(Purpose::Errand(errand))));
        }
    }
}
