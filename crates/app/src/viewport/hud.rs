//! The cards that float over the picture: the scene's keys, the run's state, and the legends.

use egui::{
    Align, Align2, Color32, Frame, Grid, Layout, Margin, Rect, RichText, Sense, Stroke, Ui,
    UiBuilder, Vec2,
};
use egui_phosphor::regular as icon;
use trunnion_scene::Input;
use trunnion_sim::{self as sim, Snapshot};

use crate::overlays::Legend;
use crate::run::RunCommand;
use crate::{Command, Editor, theme};

/// Between a card and the viewport's edge.
const INSET: f32 = 10.0;

/// A plate in a corner or at an edge of the viewport. There is one at each.
pub fn card(
    ui: &mut Ui,
    viewport: Rect,
    corner: Align2,
    margin: i8,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    // Placing it takes its size, which is known from the frame before.
    let id = ui.id().with(("card", corner));
    let size: Vec2 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let room = viewport.shrink(INSET);
    let place = Rect::from_min_size(
        corner.align_size_within_rect(size, room).min.round(),
        room.size(),
    );
    let builder = UiBuilder::new()
        .id_salt(id)
        .max_rect(place)
        .layout(Layout::top_down(Align::Min));
    let mut ui = ui.new_child(builder.sense(Sense::CLICK | Sense::DRAG));
    ui.set_clip_rect(viewport);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let frame = Frame::new()
        .fill(theme::CHROME.gamma_multiply(0.94))
        .corner_radius(6);
    let shown = frame
        .inner_margin(margin)
        .show(&mut ui, contents)
        .response
        .rect;
    if (shown.size() - size).length() > 0.5 {
        ui.data_mut(|data| data.insert_temp(id, shown.size()));
        ui.ctx().request_repaint();
    }
    shown
}

pub fn legends(ui: &mut Ui, viewport: Rect, legends: &[Legend]) {
    if !legends.is_empty() {
        card(ui, viewport, Align2::RIGHT_TOP, 8, |ui| {
            for (i, legend) in legends.iter().enumerate() {
                ui.add_space(if i == 0 { 0.0 } else { 4.0 });
                legend.show(ui);
            }
        });
    }
}

/// Where to begin, in a scene that has nothing to see.
pub fn welcome(ui: &mut Ui, viewport: Rect, editor: &Editor) {
    let is_empty = editor.figures.iter().all(|figure| figure.pieces.is_empty());
    if is_empty && editor.view.tool.is_none() && editor.model().emitters.is_empty() {
        card(ui, viewport, Align2::CENTER_BOTTOM, 9, |ui| {
            ui.label(format!(
                "Begin with {}  a shape or {}  bars from the toolbar, or a part from the Library",
                icon::SHAPES,
                icon::LINE_SEGMENTS
            ));
        });
    }
}

/// The keys of each input, lit while they are held.
pub fn keys(ui: &mut Ui, viewport: Rect, editor: &Editor, snapshot: &Snapshot) {
    let keyed = |input: &&Input| !input.keys.is_empty();
    let inputs: Vec<_> = snapshot.model.inputs.iter().filter(keyed).collect();
    if inputs.is_empty() {
        return;
    }
    card(ui, viewport, Align2::LEFT_BOTTOM, 9, |ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        if !editor.run.started {
            ui.label(RichText::new("Press a key to start").color(theme::ACCENT));
        }
        Grid::new("keys")
            .spacing([10.0, 4.0])
            .min_col_width(0.0)
            .show(ui, |ui| {
                for input in inputs {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 3.0;
                        let pair = &input.keys[0];
                        for key in [&pair.increase, &pair.decrease].into_iter().flatten() {
                            key_cap(ui, key, editor.devices.keys.contains(key.as_str()));
                        }
                    });
                    ui.label(&input.label);
                    ui.end_row();
                }
            });
    });
}

fn key_cap(ui: &mut Ui, key: &str, held: bool) {
    let text = match key {
        "Up" => icon::ARROW_UP,
        "Down" => icon::ARROW_DOWN,
        "Left" => icon::ARROW_LEFT,
        "Right" => icon::ARROW_RIGHT,
        key => key,
    };
    let (fill, ink) = if held {
        (theme::ACCENT, theme::CHROME)
    } else {
        (theme::RAISED, Color32::WHITE)
    };
    let text = ui
        .painter()
        .layout_no_wrap(text.to_owned(), egui::FontId::proportional(11.5), ink);
    let size = Vec2::new((text.size().x + 10.0).max(21.0), 19.0);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect(
        rect,
        4,
        fill,
        Stroke::new(1.0, theme::FAINT),
        egui::StrokeKind::Inside,
    );
    ui.painter()
        .galley(rect.center() - text.size() / 2.0, text, ink);
}

/// Why the run has stopped, or else the stage of the running program.
pub fn status(ui: &mut Ui, viewport: Rect, editor: &Editor, out: &mut Vec<Command>) {
    let run = &editor.run;
    let program = run.snapshot.as_ref().and_then(|snapshot| {
        let state = snapshot.program?;
        Some((
            snapshot.model.programs.iter().nth(state.program)?,
            state.stage,
        ))
    });
    if let Some(failure) = &run.failure {
        card(ui, viewport, Align2::CENTER_CENTER, 14, |ui| {
            ui.set_max_width((viewport.width() - 60.0).clamp(100.0, 420.0));
            let title = if run.started {
                "The run has stopped"
            } else {
                "The scene cannot be built"
            };
            ui.label(RichText::new(format!("{} {title}", icon::WARNING)).color(theme::DANGER));
            ui.add(egui::Label::new(failure).wrap());
            if run.started && ui.button("Reset").clicked() {
                out.push(Command::Run(RunCommand::Reset));
            }
        });
    } else if let Some((program, stage)) = program {
        card(ui, viewport, Align2::CENTER_BOTTOM, 0, |ui| {
            Frame::new()
                .inner_margin(Margin::symmetric(10, 5))
                .show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.weak(format!(
                            "{} {}/{}",
                            program.name,
                            stage + 1,
                            program.stages.len()
                        ));
                        ui.label(program.stages.get(stage).map_or("", |stage| &stage.label));
                        let stop = ui
                            .button(icon::STOP)
                            .on_hover_text("Stop the program, and take over");
                        if stop.clicked() {
                            out.push(Command::Run(RunCommand::Send(sim::Command::StopProgram)));
                        }
                    });
                });
        });
    }
}
