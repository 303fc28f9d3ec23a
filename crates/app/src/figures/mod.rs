//! The bodies as they are drawn and picked.

mod figure;
mod space;

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::{Arc, Weak};

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_scene::{BodyId, Model, Name, Part};
use trunnion_sim::Snapshot;

use figure::Design;
pub use figure::{Figure, Look, Piece};
pub use space::{Bounds, Ray};

/// A figure for each body of the latest snapshot, in the same order.
#[derive(Default)]
pub struct Figures {
    /// Counts the updates that changed a figure, or the set of parts.
    pub revision: u64,
    model: Arc<Model>,
    figures: Vec<Arc<Figure>>,
    /// In order of name, which keeps a component's bodies together.
    indices: BTreeMap<Name, usize>,
    /// By the text of their designs.
    made: HashMap<String, Weak<Figure>>,
    /// The bodies that have planes.
    grounds: Vec<usize>,
    looks: HashMap<Name, Look>,
}

/// Where a ray meets a body.
pub struct Hit {
    pub body: usize,
    pub distance: f64,
    /// In the body's figure. A plane is none.
    pub piece: Option<usize>,
}

/// The box around a model's bodies, as they are drawn.
pub fn bounds_of(model: &Model) -> Option<Bounds> {
    Bounds::around(model.bodies.iter().flat_map(|body| {
        let bounds = Design::of(body, None).build().bounds.into_iter();
        bounds
            .flat_map(|bounds| bounds.corners())
            .map(|corner| body.pose * corner)
    }))
}

impl Figures {
    /// Makes figures for the bodies that have changed.
    pub fn update(&mut self, snapshot: Option<&Snapshot>) {
        let model = match snapshot {
            Some(snapshot) if !Arc::ptr_eq(&snapshot.model, &self.model) => snapshot.model.clone(),
            None if !self.figures.is_empty() => Arc::default(),
            _ => return,
        };
        let renumbered = !model.has_same_parts(&self.model);
        let earlier = std::mem::replace(&mut self.model, model.clone());
        let changed: Vec<_> = model.bodies.changed_since(&earlier.bodies).collect();
        let dropped = (model.bodies.len()..earlier.bodies.len()).map(BodyId::new);
        for id in changed.iter().copied().chain(dropped) {
            if let Some(body) = earlier.bodies.get(id) {
                self.indices.remove(&body.name);
            }
        }
        let names = changed
            .iter()
            .map(|&id| (model.bodies[id].name.clone(), id.index()));
        self.indices.extend(names);
        self.remake(&changed, renumbered);
    }

    /// Gives a look to each body that is `chosen` by its name and by whether it has a plane.
    pub fn restyle(&mut self, chosen: impl Fn(&str, bool) -> bool, look: Look) {
        let mut changed = Vec::new();
        for (id, body) in self.model.bodies.entries() {
            if chosen(&body.name, self.grounds.contains(&id.index())) {
                self.looks.insert(body.name.clone(), look);
                changed.push(id);
            }
        }
        self.remake(&changed, false);
    }

    pub fn show_all(&mut self) {
        let names = std::mem::take(&mut self.looks).into_keys();
        let changed: Vec<_> = names
            .filter_map(|name| self.model.find_body(&name))
            .collect();
        self.remake(&changed, false);
    }

    pub fn shows_all(&self) -> bool {
        self.looks.is_empty()
    }

    fn remake(&mut self, bodies: &[BodyId], mut changed: bool) {
        // The old figures live to the end, so that a body that has only moved up the list finds its own.
        let mut replaced = Vec::new();
        let count = self.model.bodies.len();
        self.figures
            .resize(count.max(self.figures.len()), Arc::default());
        for &id in bodies {
            let body = &self.model.bodies[id];
            let design = Design::of(body, self.looks.get(&body.name).copied());
            let made = self.made.entry(format!("{design:?}")).or_default();
            let figure = made.upgrade().unwrap_or_else(|| Arc::new(design.build()));
            *made = Arc::downgrade(&figure);
            changed |= !Arc::ptr_eq(&figure, &self.figures[id.index()]);
            replaced.push(std::mem::replace(&mut self.figures[id.index()], figure));
        }
        self.figures.truncate(count);
        if changed {
            self.revision += 1;
            self.made.retain(|_, figure| figure.strong_count() > 0);
            self.grounds = (0..count)
                .filter(|&i| !self.figures[i].planes.is_empty())
                .collect();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Figure>> {
        self.figures.iter()
    }

    pub fn of(&self, body: usize) -> &Figure {
        &self.figures[body]
    }

    /// A body's place in the snapshot.
    pub fn find(&self, body: &str) -> Option<usize> {
        self.indices.get(body).copied()
    }

    /// The body of this name, or the bodies of the component of this name.
    pub fn within(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        // `/` is the character after `.`.
        let (first, end) = (format!("{name}."), format!("{name}/"));
        let inside = self
            .indices
            .range::<str, _>((Bound::Included(&*first), Bound::Excluded(&*end)));
        self.find(name)
            .into_iter()
            .chain(inside.map(|(_, &body)| body))
    }

    /// Each plane with its body, its frame in the world, and its colour.
    pub fn planes(
        &self,
        snapshot: &Snapshot,
    ) -> impl Iterator<Item = (usize, Isometry3<f64>, [u8; 4])> {
        self.grounds.iter().flat_map(move |&body| {
            let planes = self.figures[body].planes.iter();
            planes.map(move |(pose, color)| {
                (body, snapshot.bodies[body].world_from_body * pose, *color)
            })
        })
    }

    /// The first thing that a ray meets. What is seen through glass comes before the glass.
    pub fn pick(&self, snapshot: &Snapshot, ray: Ray) -> Option<Hit> {
        self.pick_among(snapshot, ray, |_| true)
    }

    /// As [`pick`](Self::pick), but passes through the solids of bodies that are not `wanted`.
    pub fn pick_among(
        &self,
        snapshot: &Snapshot,
        ray: Ray,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<Hit> {
        let bodies = self.figures.iter().zip(&snapshot.bodies).enumerate();
        let bodies = bodies.filter(|&(body, _)| wanted(body));
        let pieces = bodies.flat_map(|(body, (figure, state))| {
            let hits = figure.hits(ray.transformed(&state.world_from_body.inverse()));
            hits.map(move |(piece, distance)| {
                (
                    figure.pieces[piece].color[3] < u8::MAX,
                    Hit {
                        body,
                        distance,
                        piece: Some(piece),
                    },
                )
            })
        });
        let planes = self.planes(snapshot).filter_map(|(body, pose, _)| {
            let distance = ray.meet_plane(pose * Point3::origin(), pose * Vector3::z())?;
            Some(Hit {
                body,
                distance,
                piece: None,
            })
        });
        let nearest =
            pieces.min_by(|a, b| a.0.cmp(&b.0).then(a.1.distance.total_cmp(&b.1.distance)));
        nearest
            .map(|(_, hit)| hit)
            .or_else(|| planes.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }

    /// The box around these parts, or around all if none of them has a size.
    pub fn bounds(&self, snapshot: &Snapshot, parts: &[String]) -> Option<Bounds> {
        let corners = |body: usize| {
            let corners = self.figures[body]
                .bounds
                .into_iter()
                .flat_map(|bounds| bounds.corners());
            corners.map(move |corner| snapshot.bodies[body].world_from_body * corner)
        };
        let bodies = parts.iter().flat_map(|name| {
            let carried = match self.model.find(name) {
                Some(Part::Joint(id)) => Some(self.model.joints[id].body.index()),
                Some(Part::Spring(id)) => Some(self.model.springs[id].body.index()),
                _ => None,
            };
            self.within(name).chain(carried)
        });
        Bounds::around(bodies.flat_map(corners))
            .or_else(|| Bounds::around((0..self.figures.len()).flat_map(corners)))
    }
}
