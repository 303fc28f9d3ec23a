//! Tyres in a world.

use nalgebra::Translation3;

use super::base::World;
use crate::collision::Collider;
use crate::id::{BodyId, TyreId};
use crate::shape::Geometry;
use crate::tyre::{Tyre, TyreState};

/// A tyre collides as so many cylinders side by side. One would meet a slanting edge at a shoulder
/// only, and hide that its middle is nearly as deep.
const SLICES: u32 = 2;

impl World {
    /// Adds a tyre. It has no effect while its body lacks that shape.
    pub fn add_tyre(&mut self, tyre: Tyre) -> TyreId {
        let id = TyreId(self.state.tyres.insert(tyre));
        self.put_on_tyre(id);
        id
    }

    /// Changes a tyre, or puts it back on a body that has been replaced.
    pub fn replace_tyre(&mut self, id: TyreId, tyre: Tyre) {
        if !self.is_tyre_on(id) || self.state.tyres[id.0] != tyre {
            self.take_off_tyre(id);
            self.state.tyres[id.0] = tyre;
            self.put_on_tyre(id);
        }
    }

    /// Removes a tyre, which leaves a rigid cylinder.
    pub fn remove_tyre(&mut self, id: TyreId) {
        self.take_off_tyre(id);
        self.state.tyres.remove(id.0);
    }

    /// All the tyres of a wheel together, in the last step.
    pub fn tyres_of(&self, wheel: BodyId) -> TyreState {
        self.stepper.tyres.state(wheel.0)
    }

    fn is_tyre_on(&self, id: TyreId) -> bool {
        let Tyre { body, shape, .. } = self.state.tyres[id.0];
        let surface = self.state.bodies[body.index()].surfaces.get(shape);
        surface.is_some_and(|surface| surface.tyre == Some(id.0))
    }

    fn put_on_tyre(&mut self, id: TyreId) {
        let tyre = &mut self.state.tyres[id.0];
        let colliders = self.state.collisions.colliders_of(tyre.body.index());
        let Some(cylinder) = colliders.filter(|it| it.tag as usize == tyre.shape).last() else {
            return;
        };
        // The body may be a copy in another size.
        let scale = cylinder.geometry.bounding_radius() / tyre.radius.hypot(tyre.width / 2.0);
        if (scale - 1.0).abs() > 1e-9 {
            (tyre.radius, tyre.width) = (tyre.radius * scale, tyre.width * scale);
        }
        self.slice_cylinder(id, SLICES, Some(id.0));
    }

    fn take_off_tyre(&mut self, id: TyreId) {
        if self.is_tyre_on(id) {
            self.slice_cylinder(id, 1, None);
        }
    }

    /// Makes a tyre's shape collide as `count` slices, and marks its surface.
    fn slice_cylinder(&mut self, id: TyreId, count: u32, mark: Option<u32>) {
        let Tyre {
            body,
            shape,
            radius,
            width,
            ..
        } = self.state.tyres[id.0];
        let (wheel, thickness) = (
            &mut self.state.bodies[body.index()],
            width / f64::from(count),
        );
        let Ok(geometry) = Geometry::cylinder(radius, thickness) else {
            return;
        };
        wheel.surfaces[shape].tyre = mark;
        let middle = Translation3::from(-wheel.center) * wheel.surfaces[shape].body_from_shape;
        let slices = (0..count).map(|index| Collider {
            geometry: geometry.clone(),
            body_from_shape: middle
                * Translation3::new(0.0, 0.0, (f64::from(index) + 0.5) * thickness - width / 2.0),
            tag: shape as u32,
        });
        let collisions = &mut self.state.collisions;
        let others = collisions
            .colliders_of(body.index())
            .filter(|it| it.tag as usize != shape);
        let colliders: Vec<_> = others.chain(slices).collect();
        collisions.set_body(body.index(), colliders);
        self.wake(body.0);
    }
}
