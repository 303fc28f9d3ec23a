//! The floor that a vehicle has swept, and the aisle that holds it.

use bevy::prelude::*;
use egui::Stroke;
use egui_phosphor::regular as icons;
use trunnion_scene::Dimension;
use trunnion_sim::SweptPath;
use trunnion_ui::theme;

use crate::context::{AddOverlay, LegendRow, OverlayPainter, Toggle};
use crate::playback::LatestSnapshot;
use crate::schedule::AppSet;
use crate::view::ViewSettings;

const TOGGLE: Toggle = Toggle {
    icon: icons::PATH,
    label: "Swept path",
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Swept>()
        .add_systems(Update, follow.in_set(AppSet::Follow))
        .add_overlay(Some(TOGGLE), draw);
}

/// The path since the overlay was switched on.
#[derive(Resource, Default)]
struct Swept(Option<SweptPath>);

fn follow(latest: Res<LatestSnapshot>, view: Res<ViewSettings>, mut swept: ResMut<Swept>) {
    let snapshot = (latest.0.as_ref()).filter(|_| view.overlays.contains(TOGGLE.label));
    swept.0 = snapshot.and_then(|snapshot| {
        let earlier = swept.0.take().filter(|path| path.is_of(&snapshot.model));
        let mut path = earlier.or_else(|| SweptPath::new(&snapshot.model))?;
        path.follow(snapshot);
        Some(path)
    });
}

fn draw(painter: &OverlayPainter, swept: Res<Swept>) -> Vec<LegendRow> {
    let Some((path, [near, far])) = swept
        .0
        .as_ref()
        .and_then(|it| Some((it, it.aisle_sides()?)))
    else {
        return vec![LegendRow::Note("The scene has no vehicle".to_owned())];
    };
    let footprint = theme::curve(0);
    for outline in path.footprints() {
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            painter.line([*from, *to], Stroke::new(1.0, footprint));
        }
    }
    for side in [near, far] {
        painter.line(side, Stroke::new(2.0, theme::WARNING));
    }
    let width = painter.quantity((path.aisle_width() * 1e3).round() / 1e3, Dimension::LENGTH);
    painter.line([near[1], far[1]], Stroke::new(1.0, theme::WARNING));
    for end in [near[1], far[1]] {
        painter.dot(end, 3.0, theme::WARNING);
    }
    if let Some(at) = painter.lens.project(near[1].lerp(&far[1], 0.5)) {
        painter.label(at, width.clone());
    }
    vec![
        LegendRow::Swatch(footprint, "footprints, with the load".to_owned()),
        LegendRow::Swatch(theme::WARNING, format!("aisle: {width}, without clearance")),
    ]
}
