//! The buttons in the viewport's corner: tools, camera and overlays.

use egui::{Align2, Button, Rect, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use trunnion_sim::Snapshot;

use super::hud::card;
use crate::editor::{Overlay, Tool, ViewCommand};
use crate::{Command, Editor};

pub fn show(ui: &mut Ui, rect: Rect, editor: &Editor, snapshot: &Snapshot, out: &mut Vec<Command>) {
    let view = &editor.view;
    card(ui, rect, Align2::LEFT_TOP, 3, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut button =
            |ui: &mut Ui, icon: &str, tip: &str, on: bool, command: Option<ViewCommand>| {
                let button = Button::selectable(on, RichText::new(icon).size(16.0));
                let response = ui.add_enabled(command.is_some(), button.min_size(vec2(28.0, 26.0)));
                if response
                    .on_hover_text(tip)
                    .on_disabled_hover_text(tip)
                    .clicked()
                {
                    out.extend(command.map(Command::View));
                }
            };
        ui.horizontal(|ui| {
            for (tool, icon, tip) in [
                (
                    Tool::Move,
                    icon::ARROWS_OUT_CARDINAL,
                    "Move the selection. Hold Ctrl to snap",
                ),
                (
                    Tool::Rotate,
                    icon::ARROW_CLOCKWISE,
                    "Rotate the selection. Hold Ctrl to snap",
                ),
            ] {
                button(
                    ui,
                    icon,
                    tip,
                    view.tool == tool,
                    Some(ViewCommand::Tool(tool)),
                );
            }
            ui.separator();

            let frame = ViewCommand::Frame(editor.selection.names().map(String::from).collect());
            let tip = "Frame the selection, or with none the whole scene";
            button(ui, icon::CORNERS_OUT, tip, false, Some(frame));
            let (tip, follow) = match (&view.follow, body_to_follow(editor, snapshot)) {
                (Some(body), _) => (format!("Stop following {body}"), Some(None)),
                (None, Some(body)) => (format!("Follow {body}"), Some(Some(body))),
                (None, None) => ("Follow a body: nothing here moves".to_owned(), None),
            };
            let following = view.follow.is_some();
            button(
                ui,
                icon::VIDEO_CAMERA,
                &tip,
                following,
                follow.map(ViewCommand::Follow),
            );
            ui.separator();

            for overlay in Overlay::ALL {
                let icon = match overlay {
                    Overlay::Contacts => icon::ARROW_LINE_DOWN,
                    Overlay::JointForces => icon::LINK,
                    Overlay::CentersOfMass => icon::CROSSHAIR,
                    Overlay::CollisionShapes => icon::CUBE_TRANSPARENT,
                };
                let on = view.overlays.contains(&overlay);
                button(
                    ui,
                    icon,
                    overlay.label(),
                    on,
                    Some(ViewCommand::Overlay(overlay, !on)),
                );
            }
        });
    });
}

/// The heaviest moving body of the selection, or else of the scene.
fn body_to_follow(editor: &Editor, snapshot: &Snapshot) -> Option<String> {
    let bodies = snapshot.model.bodies.iter().zip(&snapshot.bodies);
    let moving = bodies.filter(|(body, _)| !body.fixed);
    let rank = |name, mass: f64| (editor.selection.covers(name), mass.to_bits());
    let (body, _) = moving.max_by_key(|(body, state)| rank(&body.name, state.mass))?;
    Some(body.name.to_string())
}
