//! The buttons in the viewport's corner, and under them what the tool in hand has to say.

use egui::{
    Align2, Button, Popup, PopupCloseBehavior, Response, RichText, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icon;
use trunnion_sim::Snapshot;

use super::{camera::Camera, canvas::Canvas, hud::card, menus};
use crate::editor::{Handles, Overlay, ViewCommand};
use crate::panels::Desk;
use crate::tools::{MENUS, Tools};
use crate::{Editor, theme};

/// Gives the place that it takes.
pub fn show(
    ui: &mut Ui,
    canvas: &Canvas,
    camera: &mut Camera,
    tools: &mut Tools,
    desk: &mut Desk,
) -> egui::Rect {
    card(ui, camera.rect, Align2::LEFT_TOP, 3, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            handles(ui, desk);
            ui.separator();
            tool_menus(ui, desk);
            let snaps = button(ui, icon::MAGNET, "Snapping", desk.editor.view.snaps.on);
            let stays = PopupCloseBehavior::CloseOnClickOutside;
            Popup::menu(&snaps)
                .close_behavior(stays)
                .show(|ui| menus::snaps(ui, canvas.steps.length, desk));
            ui.separator();
            let views = button(ui, icon::PERSPECTIVE, "Views", camera.orthographic);
            Popup::menu(&views).show(|ui| menus::views(ui, camera));
            framing(ui, canvas.snapshot, desk);
            let showing = button(
                ui,
                icon::EYE,
                "Hide and show",
                !desk.editor.figures.shows_all(),
            );
            Popup::menu(&showing).show(|ui| menus::showing(ui, desk));
            ui.separator();
            overlays(ui, desk);
        });
        if let Some((kind, tool)) = &mut tools.active {
            egui::Frame::new().inner_margin(5).show(ui, |ui| {
                ui.spacing_mut().interact_size.y = 18.0;
                ui.horizontal(|ui| {
                    ui.colored_label(theme::ACCENT, kind.label);
                    ui.label(tool.hint());
                    ui.weak("Esc leaves");
                });
                ui.spacing_mut().interact_size.y = theme::ROW_HEIGHT;
                ui.push_id(kind.label, |ui| ui.horizontal(|ui| tool.options(ui, desk)));
            });
        }
    })
}

fn button(ui: &mut Ui, icon: &str, tip: &str, on: bool) -> Response {
    let button = Button::selectable(on, RichText::new(icon).size(16.0));
    let response = ui.add(button.min_size(vec2(28.0, 26.0)));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), tip));
    response.on_hover_text(tip).on_disabled_hover_text(tip)
}

fn handles(ui: &mut Ui, desk: &mut Desk) {
    let view = &desk.editor.view;
    for (handles, icon, tip) in [
        (Handles::Move, icon::ARROWS_OUT_CARDINAL, "Select and move"),
        (Handles::Rotate, icon::ARROW_CLOCKWISE, "Select and rotate"),
    ] {
        let on = view.tool.is_none() && view.handles == handles;
        if button(ui, icon, tip, on).clicked() {
            desk.view(ViewCommand::Handles(handles));
        }
    }
}

fn tool_menus(ui: &mut Ui, desk: &mut Desk) {
    let active = desk.editor.view.tool;
    for menu in MENUS {
        let on = menu.tools.iter().any(|tool| active == Some(tool.label));
        let response = button(ui, menu.icon, menu.label, on);
        if let [only] = menu.tools {
            if response.clicked() {
                desk.view(ViewCommand::Tool((!on).then_some(only.label)));
            }
            continue;
        }
        Popup::menu(&response).show(|ui| {
            for tool in menu.tools {
                if ui.button((tool.icon, tool.label)).clicked() {
                    desk.view(ViewCommand::Tool(Some(tool.label)));
                }
            }
        });
    }
}

fn framing(ui: &mut Ui, snapshot: &Snapshot, desk: &mut Desk) {
    let tip = "Frame the selection, or with none the whole scene";
    if button(ui, icon::CORNERS_OUT, tip, false).clicked() {
        desk.view(ViewCommand::Frame(
            desk.selected().map(String::from).collect(),
        ));
    }
    let following = desk.editor.view.follow.as_ref();
    let tip = following.map_or(
        "Follow the selection, or the heaviest body".into(),
        |body| format!("Stop following {body}"),
    );
    if button(ui, icon::VIDEO_CAMERA, &tip, following.is_some()).clicked() {
        let body = body_to_follow(desk.editor, snapshot).filter(|_| following.is_none());
        desk.view(ViewCommand::Follow(body));
    }
}

fn overlays(ui: &mut Ui, desk: &mut Desk) {
    for overlay in Overlay::ALL {
        let icon = match overlay {
            Overlay::Contacts => icon::ARROW_LINE_DOWN,
            Overlay::JointForces => icon::LINK,
            Overlay::CentersOfMass => icon::CROSSHAIR,
            Overlay::CollisionShapes => icon::CUBE_TRANSPARENT,
            Overlay::Pieces => icon::PUZZLE_PIECE,
            Overlay::Stability => icon::TRIANGLE,
        };
        let on = desk.editor.view.overlays.contains(&overlay);
        if button(ui, icon, overlay.label(), on).clicked() {
            desk.view(ViewCommand::Overlay(overlay, !on));
        }
    }
}

/// The heaviest moving body of the selection, or else of the scene.
fn body_to_follow(editor: &Editor, snapshot: &Snapshot) -> Option<String> {
    let bodies = snapshot.model.bodies.iter().zip(&snapshot.bodies);
    let moving = bodies.filter(|(body, _)| !body.fixed);
    let rank = |name, mass: f64| (editor.selection.covers(name), mass.to_bits());
    let (body, _) = moving.max_by_key(|(body, state)| rank(&body.name, state.mass))?;
    Some(body.name.to_string())
}
