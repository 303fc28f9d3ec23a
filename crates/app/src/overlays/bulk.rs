//! The regions of emitters and zones, trails, force chains, and the key to the parts' colours.

use egui::{Color32, Stroke};
use nalgebra::{Point3, Vector3};
use trunnion_scene::{Dimension, Name, Pose, Region};
use trunnion_sim::bulk::Grip;

use super::{Legend, largest, legend::Row};
use crate::bulk::{Colouring, Palette, SPEEDS, grip_colour, pose_colour};
use crate::theme;
use crate::viewport::canvas::{Canvas, circle};

const CHAIN: Color32 = Color32::from_rgb(255, 96, 80);
/// The width of the strongest link, in points.
const CHAIN_WIDTH: f32 = 6.0;

pub fn draw(canvas: &Canvas) -> Vec<Legend> {
    let (model, bulk) = (&canvas.snapshot.model, &canvas.editor.bulk);
    for emitter in model.emitters.iter() {
        region(
            canvas,
            &emitter.name,
            &emitter.region,
            &emitter.pose,
            theme::GOOD,
        );
    }
    for zone in model.zones.iter() {
        region(canvas, &zone.name, &zone.region, &zone.pose, theme::ACCENT);
    }
    let is_kept = |point: &Point3<f64>| bulk.display.keeps(&point.coords.into());
    for path in bulk.trails.iter().filter(|_| bulk.display.trails) {
        if path.back().is_some_and(is_kept) {
            let stroke = Stroke::new(1.8, Color32::WHITE);
            canvas.path(path.iter().copied(), stroke);
        }
    }
    let chains = bulk.display.chains.then(|| chains(canvas));
    colours(canvas).into_iter().chain(chains).collect()
}

fn region(canvas: &Canvas, name: &Name, region: &Region, pose: &Pose, colour: Color32) {
    let stroke = match canvas.editor.selection.covers(name) {
        true => Stroke::new(2.0, colour),
        false => Stroke::new(1.0, colour.gamma_multiply(0.35)),
    };
    let half = region.half();
    let at =
        |x: f64, y: f64, z: f64| pose * Point3::from(half.component_mul(&Vector3::new(x, y, z)));
    let mut corners = [
        (1.0, 1.0),
        (-1.0, 1.0),
        (-1.0, -1.0),
        (1.0, -1.0),
        (1.0, 1.0),
    ];
    if let Region::Cylinder {
        radius,
        inner_radius,
        ..
    } = *region
    {
        corners = corners.map(|(x, y)| ((x + y) / 2.0, (y - x) / 2.0));
        for (z, radius) in [-1.0, 1.0]
            .into_iter()
            .flat_map(|z| [(z, radius), (z, inner_radius)])
        {
            canvas.path(circle(at(0.0, 0.0, z), pose * Vector3::z(), radius), stroke);
        }
    } else {
        for z in [-1.0, 1.0] {
            canvas.path(corners.map(|(x, y)| at(x, y, z)), stroke);
        }
    }
    for &(x, y) in &corners[1..] {
        canvas.line([at(x, y, -1.0), at(x, y, 1.0)], stroke);
    }
}

/// The contacts that carry more than the mean, which is where chains show.
fn chains(canvas: &Canvas) -> Legend {
    let (links, display) = (&canvas.snapshot.bulk.chains, &canvas.editor.bulk.display);
    let mean = links.iter().map(|link| link.force).sum::<f64>() / links.len() as f64;
    let strong = links.iter().filter(|link| link.force >= mean);
    let shown = strong.filter(|link| display.keeps(&link.ends[0].coords.into()));
    let (shown, note) = largest(shown, |link| link.force);
    let most = shown.iter().map(|link| link.force).fold(0.0, f64::max);
    for link in shown {
        let share = (link.force / most) as f32;
        let colour = CHAIN.gamma_multiply(0.35 + 0.65 * share.sqrt());
        canvas.line(
            link.ends,
            Stroke::new((CHAIN_WIDTH * share).max(1.0), colour),
        );
    }
    let scale = match links.is_empty() {
        true => Row::Note("No part is pressed".to_owned()),
        false => Row::Arrow {
            heads: 0,
            stroke: Stroke::new(CHAIN_WIDTH, CHAIN),
            text: canvas.quantity(most, Dimension::FORCE),
        },
    };
    Legend {
        title: "Force chains, above the mean",
        rows: [scale].into_iter().chain(note).collect(),
    }
}

fn colours(canvas: &Canvas) -> Option<Legend> {
    let (bulk, model) = (&canvas.editor.bulk, &canvas.snapshot.model);
    let rows = match bulk.display.colouring {
        Colouring::Material => return None,
        Colouring::Speed => {
            let top = canvas.quantity(bulk.top_speed, Dimension::SPEED);
            vec![
                Row::Ramp(SPEEDS, "slow … fast"),
                Row::Note(format!("From 0 to {top}")),
            ]
        }
        Colouring::Kind => {
            let kinds = Palette::kinds(canvas.snapshot).into_iter().enumerate();
            kinds
                .map(|(at, kind)| Row::Swatch(theme::curve(at), kind.name.to_string()))
                .collect()
        }
        Colouring::Orientation => {
            let zone = bulk.display.zone_in(model).map(|id| &model.zones[id]);
            let poses = zone.iter().flat_map(|zone| zone.poses.iter().enumerate());
            let taught = poses.map(|(at, pose)| (Some(at), &*pose.name));
            let all = taught.chain([(None, "no taught pose")]);
            all.map(|(at, name)| Row::Swatch(pose_colour(at), name.to_owned()))
                .collect()
        }
        Colouring::Grip => [
            (Grip::Stick, "sticks"),
            (Grip::Slip, "slips"),
            (Grip::Hop, "hops"),
        ]
        .map(|(grip, name)| Row::Swatch(grip_colour(grip), name.to_owned()))
        .into(),
    };
    Some(Legend {
        title: bulk.display.colouring.label(),
        rows,
    })
}
