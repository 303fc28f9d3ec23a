//! The tool for tyres: one click on a wheel.

use egui::Stroke;
use trunnion_edit::Tread;
use trunnion_edit::space::circle;
use trunnion_scene::{BodyId, Diagnostic, Dimension, Model};
use trunnion_ui::theme;

use crate::context::{OverlayPainter, Pointer, Progress, Tool, UiContext};

#[derive(Default)]
pub struct FitTyre {
    /// The body under the pointer and its tread, which is kept as a mesh's takes long to measure.
    hovered: Option<(BodyId, Result<Tread, Diagnostic>)>,
}

impl FitTyre {
    fn tread(&mut self, model: &Model, wheel: BodyId) -> &Result<Tread, Diagnostic> {
        self.hovered.take_if(|(body, _)| *body != wheel);
        &self
            .hovered
            .get_or_insert_with(|| (wheel, Tread::of(model, wheel)))
            .1
    }
}

impl Tool for FitTyre {
    fn hint(&self) -> String {
        "Click each wheel".to_owned()
    }

    fn update(
        &mut self,
        pointer: Pointer,
        painter: &OverlayPainter,
        cx: &mut UiContext,
    ) -> Progress {
        let model = cx.model();
        let hovered = pointer.place.and_then(|place| {
            let pick = painter.pick(place)?;
            let wheel = model.find_body(pick.body_name(painter)?)?;
            (!model.bodies[wheel].fixed).then_some((place, wheel, pick.body?))
        });
        self.hovered
            .take_if(|_| hovered.is_none() || pointer.clicked);
        let Some((place, wheel, shown)) = hovered else {
            return Progress::Working;
        };
        let tread = match self.tread(model, wheel) {
            Ok(tread) => *tread,
            Err(fault) => {
                painter.label(place, fault.message.replace('`', ""));
                return Progress::Working;
            }
        };
        let pose = painter.snapshot.bodies[shown].world_from_body;
        for side in [-0.5, 0.5] {
            let center = pose * (tread.center + tread.axis * side * tread.width);
            painter.path(
                circle(center, pose * tread.axis, tread.radius),
                Stroke::new(2.5, theme::ACCENT),
            );
        }
        let name = model.bodies[wheel].name.to_string();
        let [diameter, width] =
            [2.0 * tread.radius, tread.width].map(|size| painter.quantity(size, Dimension::LENGTH));
        painter.label(place, format!("Tyre on {name}: {diameter} by {width}"));
        if pointer.clicked
            && let Ok(edit) = tread.fit_tyre(cx.document, wheel, cx.units)
        {
            cx.edit(edit);
            cx.inspect(name);
        }
        Progress::Working
    }
}
