//! Bringing emitters, zones and the parts that are under way from one model to the next.

use std::mem::take;
use std::sync::Arc;

use trunnion_scene::{BodyId, Emitter, EmitterId, Model, Name, PartKind};

use super::mould::{Form, Mould};
use super::{Seen, Ticket, emit::Source, random::Random};
use crate::machine::Machine;

/// A spread of sizes has this many, so that parts can share their shapes.
const SIZES: usize = 32;

impl Machine {
    /// Parts take on the changes of their samples, and go when their emitter or their kind does.
    pub(crate) fn rebuild_bulk(&mut self, earlier: &Model, model: &Model) {
        let emitters = successors(
            earlier.emitters.iter().map(|emitter| &emitter.name),
            model.emitters.iter().map(|emitter| &emitter.name),
        );
        let mut sources = vec![Source::default(); model.emitters.len()];
        let mut befores = vec![None; sources.len()];
        let old_sources = take(&mut self.bulk.sources).into_iter();
        for ((source, before), at) in old_sources.zip(earlier.emitters.iter()).zip(&emitters) {
            if let Some(at) = *at {
                (sources[at], befores[at]) = (source, Some(before));
            }
        }
        for ((source, emitter), before) in
            sources.iter_mut().zip(model.emitters.iter()).zip(befores)
        {
            if before.is_none_or(|before| before.seed != emitter.seed) {
                source.random = Random::new(emitter.seed, emitter.name.as_bytes());
            }
            let old_moulds = take(&mut source.moulds);
            for kind in &emitter.kinds {
                let kept = before
                    .filter(|it| it.spread == emitter.spread)
                    .and_then(|it| {
                        let same = |old: &PartKind| is_same_part((earlier, old), (model, kind));
                        it.kinds.iter().position(same)
                    });
                source.moulds.push(match kept {
                    Some(at) => old_moulds[at].clone(),
                    None => self.moulds(model, emitter, kind).unwrap_or_default().into(),
                });
            }
        }

        let moulds: Vec<_> = sources.iter().map(|source| source.moulds.clone()).collect();
        let renew = |ticket: Ticket| {
            let emitter = EmitterId::new(emitters[ticket.emitter.index()]?);
            let (old, new) = (&earlier.emitters[ticket.emitter], &model.emitters[emitter]);
            let was = &old.kinds[ticket.kind];
            let kind = new.kinds.iter().position(|kind| {
                (kind.name == was.name || kind.bodies == was.bodies)
                    && kind.bodies.len() == was.bodies.len()
            })?;
            let size = ticket
                .size
                .min(moulds[emitter.index()][kind].len().checked_sub(1)?);
            Some(Ticket {
                emitter,
                kind,
                size,
                ..ticket
            })
        };
        for source in &mut sources {
            source.held = source.held.and_then(renew);
            source.returned = source.returned.drain(..).filter_map(renew).collect();
        }
        self.bulk.sources = sources;
        for index in 0..self.bulk.parts.len() {
            let Some(part) = &mut self.bulk.parts[index] else {
                continue;
            };
            let Some(ticket) = renew(part.ticket) else {
                self.bulk.remove(&mut self.world, index);
                continue;
            };
            let mould = &moulds[ticket.emitter.index()][ticket.kind][ticket.size];
            if !Arc::ptr_eq(&mould.form, &part.seen.form) {
                for (handle, body) in part.handles().zip(&mould.bodies) {
                    self.world.replace_body(handle, body);
                }
            }
            part.seen.form = mould.form.clone();
            part.seen.body = model.emitters[ticket.emitter].kinds[ticket.kind].bodies[0];
            part.ticket = ticket;
        }
        self.rebuild_sensors(earlier, model);
    }

    fn moulds(&self, model: &Model, emitter: &Emitter, kind: &PartKind) -> Option<Vec<Mould>> {
        let mould = Mould::new(self, model, &kind.bodies)?;
        if emitter.spread == 0.0 {
            return Some(vec![mould]);
        }
        let scale = |size| 1.0 + emitter.spread * ((2 * size + 1) as f64 / SIZES as f64 - 1.0);
        (0..SIZES).map(|size| mould.scaled(scale(size))).collect()
    }

    fn rebuild_sensors(&mut self, earlier: &Model, model: &Model) {
        let zones = successors(
            earlier.zones.iter().map(|zone| &zone.name),
            model.zones.iter().map(|zone| &zone.name),
        );
        let mut sensors = vec![super::Sensor::default(); model.zones.len()];
        let old_sensors = take(&mut self.bulk.sensors).into_iter();
        for ((sensor, before), at) in old_sensors.zip(earlier.zones.iter()).zip(zones) {
            // Shares mean nothing across a change of poses, so the zone then counts anew.
            let at =
                at.filter(|&at| model.zones[trunnion_scene::Id::new(at)].poses == before.poses);
            if let Some(at) = at {
                sensors[at] = sensor;
                sensors[at].empty();
            }
        }
        for (sensor, zone) in sensors.iter_mut().zip(model.zones.iter()) {
            sensor.by_pose.resize(zone.poses.len(), 0);
        }
        self.bulk.sensors = sensors;
        self.bulk.loose = match model.zones.is_empty() {
            true => Vec::new(),
            false => self.loose_bodies(model),
        };
    }

    fn loose_bodies(&self, model: &Model) -> Vec<Seen> {
        let mut is_loose: Vec<_> = model.bodies.iter().map(|body| !body.fixed).collect();
        for joint in model.joints.iter() {
            for end in joint.base.into_iter().chain([joint.body]) {
                is_loose[end.index()] = false;
            }
        }
        let ids = model.bodies.entries().map(|(id, _)| id);
        let seen = |body: BodyId| {
            Some(Seen {
                handle: self.body_id(body),
                body,
                form: Arc::new(Form::new(&[self.design(model, body)?])),
            })
        };
        ids.filter(|&id| is_loose[id.index()] && !model.is_sample(id))
            .filter_map(seen)
            .collect()
    }
}

/// For each earlier name, its place among the new ones. One that was renamed is known by its place.
fn successors<'a>(
    earlier: impl Iterator<Item = &'a Name>,
    names: impl Iterator<Item = &'a Name>,
) -> Vec<Option<usize>> {
    let (earlier, names): (Vec<_>, Vec<_>) = (earlier.collect(), names.collect());
    let successor = |(at, old): (usize, &&Name)| {
        let is_renamed = earlier.len() == names.len() && !earlier.contains(&names[at]);
        let found = names.iter().position(|name| name == old);
        found.or(is_renamed.then_some(at))
    };
    earlier.iter().enumerate().map(successor).collect()
}

/// Whether a mould that was made for the first serves for the second.
fn is_same_part((earlier, old): (&Model, &PartKind), (model, new): (&Model, &PartKind)) -> bool {
    let is_same = |(&old, &new): (&BodyId, &BodyId)| {
        let density = |model: &Model, id| model.materials[id].density;
        let mut materials = model.bodies[new].shapes.iter().map(|shape| shape.material);
        earlier.bodies[old] == model.bodies[new]
            && materials.all(|id| density(earlier, id) == density(model, id))
    };
    let has_same_ties = || earlier.joints == model.joints && earlier.springs == model.springs;
    old.bodies.len() == new.bodies.len()
        && old.bodies.iter().zip(&new.bodies).all(is_same)
        && (new.bodies.len() == 1 || has_same_ties())
}
