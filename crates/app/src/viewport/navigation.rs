//! Moves the camera: by the pointer, on request, and along with a body.

use egui::{PointerButton, Response};
use nalgebra::Point3;
use trunnion_scene::View;
use trunnion_sim::Snapshot;

use super::camera::Camera;
use crate::Editor;

/// How the distance shrinks with each point of scrolling, as an exponent.
const ZOOM_RATE: f64 = 0.003;

/// The farthest point to zoom toward, in distances of the focus. One farther would rush past it.
const DEEPEST: f64 = 1.25;

#[derive(Default)]
pub struct Navigation {
    /// The last request for framing that was served.
    framed: u64,
    /// The body that is followed, and where it was a frame ago.
    followed: Option<(String, Point3<f64>)>,
}

impl Navigation {
    /// Serves a request for framing, and keeps up with the followed body.
    pub fn track(&mut self, camera: &mut Camera, editor: &Editor, snapshot: &Snapshot) {
        let followed = editor.view.follow.as_ref().and_then(|name| {
            let body = &snapshot.bodies[editor.figures.find(name)?];
            Some((name.clone(), body.center_of_mass))
        });
        match (&self.followed, &followed) {
            (Some((old, before)), Some((new, now))) if old == new => camera.focus += now - before,
            (_, Some((_, now))) => camera.focus = *now,
            (_, None) => {}
        }
        self.followed = followed;

        let framing = &editor.view.framing;
        if std::mem::replace(&mut self.framed, framing.serial) == framing.serial {
            return;
        }
        let view = if framing.opening {
            snapshot.model.view
        } else {
            View::default()
        };
        if framing.opening {
            *camera = Camera {
                rect: camera.rect,
                ..Camera::default()
            };
        }
        if let Some(bounds) = editor.figures.bounds(snapshot, &framing.parts) {
            camera.frame(bounds);
        }
        camera.focus = view.target.map_or(camera.focus, Point3::from);
        if let Some(eye) = view.eye {
            camera.stand_at(eye.into());
        }
    }
}

/// A drag orbits, or with Shift or the middle button pans. The wheel zooms toward the pointer.
pub fn steer(camera: &mut Camera, response: &Response, editor: &Editor, snapshot: &Snapshot) {
    let (shift, scroll, pinch) = response.ctx.input(|input| {
        let scroll = input.smooth_scroll_delta().y;
        (input.modifiers.shift, scroll, input.zoom_delta())
    });
    if shift || response.dragged_by(PointerButton::Middle) {
        camera.pan(response.drag_delta());
    } else {
        camera.orbit(response.drag_delta());
    }

    let factor = (-ZOOM_RATE * f64::from(scroll)).exp() / f64::from(pinch);
    if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
        let lens = camera.lens();
        let ray = lens.ray(pointer);
        let hit = editor.figures.pick(snapshot, ray).map(|hit| hit.distance);
        let level = ray.meet_plane(camera.focus, lens.forward());
        // The horizon is no place to zoom toward, and without perspective no depth is better than another.
        let near = hit
            .filter(|_| !camera.orthographic)
            .map(|hit| hit.min(DEEPEST * camera.distance));
        let distance = near.or(level).unwrap_or(camera.distance);
        camera.zoom(factor, ray.at(distance));
    }
}
