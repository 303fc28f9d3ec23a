//! Stands a simple shape on the ground or on a face.

use egui::Ui;
use egui_phosphor::regular as icon;
use nalgebra::{Translation3, Vector3};
use trunnion_scene::schema::Bounds;
use trunnion_scene::{Dimension, Geometry};

use super::solid::{Role, Solid};
use super::{Mark, Pointer, Progress, Tool, ToolKind, boxes, resize};
use crate::editor::ViewCommand;
use crate::panels::Desk;
use crate::theme;
use crate::viewport::canvas::Canvas;

pub const BOX: ToolKind = ToolKind {
    icon: icon::CUBE,
    label: "Box",
    start: || {
        Place::start(|size| Geometry::Box {
            size: Vector3::repeat(size),
        })
    },
};
pub const CYLINDER: ToolKind = ToolKind {
    icon: icon::CYLINDER,
    label: "Cylinder",
    start: || {
        Place::start(|size| Geometry::Cylinder {
            radius: size / 2.0,
            length: size / 2.0,
        })
    },
};
pub const SPHERE: ToolKind = ToolKind {
    icon: icon::SPHERE,
    label: "Sphere",
    start: || Place::start(|size| Geometry::Sphere { radius: size / 2.0 }),
};
pub const CAPSULE: ToolKind = ToolKind {
    icon: icon::PILL,
    label: "Capsule",
    start: || {
        Place::start(|size| Geometry::Capsule {
            radius: size / 4.0,
            length: size,
        })
    },
};
pub const CONE: ToolKind = ToolKind {
    icon: icon::TRAFFIC_CONE,
    label: "Cone",
    start: || {
        Place::start(|size| Geometry::Cone {
            radius: size / 2.0,
            length: size,
        })
    },
};

struct Place {
    of_size: fn(f64) -> Geometry,
    /// Its first size suits the zoom, and so waits for the first frame.
    geometry: Option<Geometry>,
    /// Between the shape and what it stands on.
    gap: f64,
    role: Role,
}

impl Place {
    fn start(of_size: fn(f64) -> Geometry) -> Box<dyn Tool> {
        Box::new(Self {
            of_size,
            geometry: None,
            gap: 0.0,
            role: Role::default(),
        })
    }
}

impl Tool for Place {
    fn hint(&self) -> String {
        "Click the ground or a face to stand it there. With Shift, place more".to_owned()
    }

    fn work(&mut self, pointer: Pointer, canvas: &Canvas, desk: &mut Desk) -> Progress {
        let geometry = (self.geometry).get_or_insert_with(|| (self.of_size)(canvas.steps.handy));
        let pick = pointer.place.and_then(|place| canvas.pick(place));
        let Some((pick, place)) = pick.zip(pointer.place) else {
            return Progress::Working;
        };
        let height = match *geometry {
            Geometry::Box { size } => size.z,
            Geometry::Sphere { radius } => 2.0 * radius,
            Geometry::Capsule { radius, length } => length + 2.0 * radius,
            Geometry::Cylinder { length, .. } | Geometry::Cone { length, .. } => length,
            _ => 0.0,
        };
        let seat = canvas.seat(&pick);
        let solid = Solid {
            geometry: geometry.clone(),
            pose: seat * Translation3::new(0.0, 0.0, self.gap + height / 2.0),
            support: &Mark::new(pick, canvas),
        };
        canvas.dot(seat.translation.vector.into(), 4.0, theme::ACCENT);
        let is_sound = solid.preview(canvas).is_ok();
        canvas.coordinates(place, seat.translation.vector);
        if is_sound && pointer.clicked {
            solid.add(self.role, canvas, desk);
            if !canvas.painter.ctx().input(|input| input.modifiers.shift) {
                desk.view(ViewCommand::Tool(Some(resize::TOOL.label)));
            }
        }
        Progress::Working
    }

    fn options(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let sizes = match &mut self.geometry {
            Some(Geometry::Box { size }) => ["Length", "Width", "Height"]
                .into_iter()
                .zip(size.iter_mut())
                .collect(),
            Some(Geometry::Sphere { radius }) => vec![("Radius", radius)],
            Some(
                Geometry::Cylinder { radius, length }
                | Geometry::Capsule { radius, length }
                | Geometry::Cone { radius, length },
            ) => vec![("Radius", radius), ("Length", length)],
            _ => Vec::new(),
        };
        if let Some((first, _)) = sizes.first() {
            boxes::catch_digits(ui, first);
        }
        for (label, size) in sizes {
            boxes::size(ui, desk, label, size);
        }
        boxes::amount(
            ui,
            desk,
            "Gap",
            &mut self.gap,
            Dimension::LENGTH,
            Bounds::Any,
        );
        self.role.choose(ui);
    }
}
