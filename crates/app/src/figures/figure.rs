//! The look of one body.

use std::sync::OnceLock;

use nalgebra::{Isometry3, Point3};
use trunnion_scene::{self as scene, Body};
use trunnion_sim::shape::{Geometry, Tessellation};

use super::{Bounds, Ray};
use crate::features::Features;

/// For shapes without a colour: floors, other fixed bodies, and moving ones.
const FLOOR: [u8; 4] = [134, 139, 147, 255];
const FIXED: [u8; 4] = [168, 173, 180, 255];
const MOVING: [[u8; 4]; 6] = [
    [92, 146, 204, 255],
    [226, 156, 74, 255],
    [104, 172, 136, 255],
    [204, 106, 96, 255],
    [150, 130, 196, 255],
    [212, 192, 112, 255],
];

/// The opacity of a body that the user sees through.
const CLEAR: u8 = 70;

/// How a body is shown, if not as it is painted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Clear,
    Hidden,
}

/// A body's shapes with their colours settled. Bodies with equal designs share one [`Figure`].
#[derive(Debug)]
pub struct Design<'a>(Vec<(&'a scene::Geometry, Isometry3<f64>, [u8; 4], bool)>);

impl<'a> Design<'a> {
    pub fn of(body: &'a Body, look: Option<Look>) -> Self {
        // By the name, so that a body keeps its colour whatever else is added or removed.
        let number: usize = body.name.bytes().map(usize::from).sum();
        let shapes = body
            .shapes
            .iter()
            .filter(|_| look != Some(Look::Hidden))
            .map(|shape| {
                let unpainted = match (&shape.geometry, body.fixed) {
                    (scene::Geometry::Plane, _) => FLOOR,
                    (_, true) => FIXED,
                    (_, false) => MOVING[number % MOVING.len()],
                };
                let mut color = shape.color.map_or(unpainted, |color| color.0);
                if look == Some(Look::Clear) {
                    color[3] = color[3].min(CLEAR);
                }
                (&shape.geometry, shape.pose, color, shape.collide)
            });
        Self(shapes.collect())
    }

    pub fn build(self) -> Figure {
        let mut figure = Figure::default();
        for (shape, (geometry, body_from_shape, color, collides)) in self.0.into_iter().enumerate()
        {
            match trunnion_sim::geometry(geometry) {
                Ok(geometry) if geometry.is_plane() => figure.planes.push((body_from_shape, color)),
                Ok(geometry) => {
                    let surface = geometry.tessellate();
                    figure.pieces.push(Piece {
                        bounds: Bounds::around(surface.positions.iter().copied().map(Point3::from)),
                        surface,
                        shape,
                        geometry,
                        body_from_shape,
                        color,
                        collides,
                        features: OnceLock::new(),
                    });
                }
                // The Problems panel tells of it.
                Err(_) => {}
            }
        }
        let corners = figure.pieces.iter().flat_map(|piece| {
            let corners = piece.bounds.into_iter().flat_map(|bounds| bounds.corners());
            corners.map(|corner| piece.body_from_shape * corner)
        });
        figure.bounds = Bounds::around(corners);
        figure
    }
}

#[derive(Default)]
pub struct Figure {
    pub pieces: Vec<Piece>,
    /// Each plane's frame in the body's, and its colour.
    pub planes: Vec<(Isometry3<f64>, [u8; 4])>,
    /// Of the pieces, in the body's frame.
    pub bounds: Option<Bounds>,
}

/// A shape of finite size.
pub struct Piece {
    /// Its place among its body's shapes.
    pub shape: usize,
    pub geometry: Geometry,
    pub surface: Tessellation,
    pub body_from_shape: Isometry3<f64>,
    /// sRGB and opacity.
    pub color: [u8; 4],
    pub collides: bool,
    /// In the shape's frame.
    pub bounds: Option<Bounds>,
    pub features: OnceLock<Features>,
}

impl Piece {
    /// They are found when it is first pointed at.
    pub fn features(&self) -> &Features {
        self.features.get_or_init(|| Features::of(&self.surface))
    }
}

impl Figure {
    /// The pieces that a ray in the body's frame meets, each with its distance.
    pub fn hits(&self, ray: Ray) -> impl Iterator<Item = (usize, f64)> {
        let near = self
            .bounds
            .is_some_and(|bounds| ray.passes(bounds.center(), bounds.radius()));
        self.pieces
            .iter()
            .enumerate()
            .take_while(move |_| near)
            .filter_map(move |(index, piece)| {
                let ray = ray.transformed(&piece.body_from_shape.inverse());
                Some((
                    index,
                    piece
                        .geometry
                        .cast_ray(&ray.origin.coords, &ray.direction)?
                        .distance,
                ))
            })
    }
}
