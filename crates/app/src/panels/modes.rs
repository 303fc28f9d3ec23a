//! The Modes panel: natural frequencies, and how flexible bodies are drawn.

use bevy::prelude::App;
use egui::{Align, Rect, Sense, Slider, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use trunnion_scene::format_number;
use trunnion_sim::{Mode, Modes};
use trunnion_ui::theme::{self, ROW_HEIGHT};
use trunnion_ui::widgets::{self, cell, paint_text, sentence_case, text_button, weak};

use crate::analysis::{ModalAnalysis, ModesCommand};
use crate::context::{AddPanel, DockSide, Panel, UiContext};
use crate::playback::{LatestBending, PlaybackCommand};
use crate::view::{STRESS, ViewCommand};

const PANEL: Panel = Panel {
    title: "Modes",
    icon: icons::WAVE_SINE,
    side: DockSide::Bottom,
    scrolls: false,
    ..Panel::DEFAULT
};

const SIDEBAR: f32 = 270.0;
/// Each column's title, width and alignment.
const COLUMNS: [(&str, f32, Align); 5] = [
    ("", 22.0, Align::Min),
    ("Mode", 40.0, Align::Max),
    ("Frequency", 100.0, Align::Max),
    ("Damping", 90.0, Align::Max),
    ("Mostly", 320.0, Align::Min),
];
const COLUMN_GAP: f32 = 16.0;

pub fn plugin(app: &mut App) {
    app.add_panel(PANEL, show);
}

fn show(ui: &mut Ui, cx: &mut UiContext) {
    let analysis = cx.get::<ModalAnalysis>();
    widgets::with_sidebar(ui, SIDEBAR, |ui| controls(ui, cx, analysis));
    match &analysis.found {
        Some(Ok(found)) => table(ui, cx, analysis, found),
        Some(Err(cause)) => {
            _ = widgets::note(ui, icons::X_CIRCLE, &sentence_case(cause), theme::DANGER)
        }
        None if analysis.task.is_busy() => {
            widgets::placeholder(ui, icons::HOURGLASS, "Bringing the scene to rest…");
        }
        None => {
            let text = "Find modes lists the natural frequencies of the scene as it is now. Click one to see it move.";
            widgets::placeholder(ui, PANEL.icon, text);
        }
    }
}

fn controls(ui: &mut Ui, cx: &mut UiContext, analysis: &ModalAnalysis) {
    ui.horizontal(|ui| {
        let can_find = cx.document.can_run() && !analysis.task.is_busy();
        let find = ui.add_enabled_ui(can_find, |ui| text_button(ui, PANEL.icon, "Find modes"));
        let help = "Lets a copy of the run come to rest, and finds how it vibrates there";
        if find.inner.on_hover_text(help).clicked() {
            cx.send(ModesCommand::Find);
        }
        if matches!(analysis.found, Some(Ok(_))) {
            ui.label(weak(format!(
                "from t = {} s",
                format_number(analysis.time, 4)
            )));
        }
    });
    let mut percent = 100.0 * analysis.amplitude;
    let help = "How far a mode moves, as a share of the scene's size";
    if slider(
        ui,
        ("Amplitude", help),
        Slider::new(&mut percent, 1.0..=40.0).suffix(" %"),
    ) {
        cx.send(ModesCommand::Amplitude(percent / 100.0));
    }

    ui.separator();
    let has_beams = !cx.get::<LatestBending>().now.beams.is_empty();
    ui.label(weak(if has_beams {
        "Flexible bodies in the run"
    } else {
        "No body is flexible"
    }));
    ui.add_enabled_ui(has_beams, |ui| {
        let mut factor = cx.playback.magnification;
        let help = "Draws bending so many times as large. The run is not changed";
        if slider(
            ui,
            ("Magnify", help),
            Slider::new(&mut factor, 1.0..=1000.0).suffix(" ×"),
        ) {
            cx.send(PlaybackCommand::Magnify(factor));
        }
        let mut is_colored = cx.view.overlays.contains(STRESS);
        if ui.checkbox(&mut is_colored, "Colour by stress").changed() {
            cx.send(ViewCommand::Overlay(STRESS, is_colored));
        }
    });
}

/// A row with a logarithmic slider of whole numbers. Returns whether it was moved.
fn slider(ui: &mut Ui, (label, help): (&str, &str), slider: Slider) -> bool {
    let mut is_moved = false;
    let name = widgets::row(ui, weak(label), |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(30.0);
        let response = ui.add(slider.logarithmic(true).fixed_decimals(0));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, ui.is_enabled(), label));
        is_moved = response.changed();
    });
    name.on_hover_text(help);
    is_moved
}

fn table(ui: &mut Ui, cx: &mut UiContext, analysis: &ModalAnalysis, found: &Modes) {
    let outdated = "the scene has been edited since these were found".to_owned();
    for warning in found
        .warnings
        .iter()
        .chain(analysis.is_outdated.then_some(&outdated))
    {
        widgets::note(ui, icons::WARNING, &sentence_case(warning), theme::WARNING);
    }
    if found.modes.is_empty() {
        let text = "Nothing vibrates: every motion is either held or free.";
        return widgets::placeholder(ui, PANEL.icon, text);
    }
    ui.spacing_mut().item_spacing = vec2(COLUMN_GAP, 0.0);
    ui.horizontal(|ui| {
        for (title, width, align) in COLUMNS {
            cell(ui, width.min(ui.available_width()), align, weak(title));
        }
    });
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.add_enabled_ui(!analysis.is_outdated, |ui| {
                for (index, mode) in found.modes.iter().enumerate() {
                    let is_shown = analysis.shown == Some(index);
                    if line(ui, index + 1, mode, is_shown) {
                        cx.send(ModesCommand::Show((!is_shown).then_some(index)));
                    }
                }
            });
        });
}

/// Returns whether it was clicked.
fn line(ui: &mut Ui, number: usize, mode: &Mode, is_shown: bool) -> bool {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let name = format!("Show mode {number}");
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_shown, &name));
    if is_shown || response.hovered() {
        let fill = if is_shown {
            theme::SELECTED
        } else {
            theme::HEADER
        };
        ui.painter().rect_filled(rect, theme::ROUNDING, fill);
    }
    let texts = [
        format!(" {}", if is_shown { icons::STOP } else { icons::PLAY }),
        number.to_string(),
        format!("{} Hz", format_number(mode.frequency, 4)),
        format!("{:.2} %", 100.0 * mode.damping_ratio),
        mode.description.clone(),
    ];
    let mut left = rect.left();
    for (text, (_, width, align)) in texts.iter().zip(COLUMNS) {
        let place = Rect::from_x_y_ranges(left..=left + width, rect.y_range());
        paint_text(ui, place, align, text, theme::TEXT);
        left += width + COLUMN_GAP;
    }
    response.clicked()
}
