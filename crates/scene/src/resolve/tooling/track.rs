//! A body's track, and references to it.

use std::f64::consts::TAU;

use crate::resolve::{
    context::Resolver,
    cut::check_cuttable,
    fields::Fields,
    instance::{Declared, with_field},
    tags::PathTag,
};
use crate::{BodyId, Diagnostic, ItemId, Model, Spiral, Track, TrackId};

impl Resolver<'_> {
    pub(in crate::resolve) fn read_tracks(&mut self, bodies: &[Declared]) {
        for (index, body) in with_field(bodies, "track") {
            let fields = body.fields(&self.names, self.log);
            let read = || track(&fields.child("track")?, BodyId::new(index));
            if let Some(track) = self.log.if_valid(read) {
                self.model.tracks.push(track);
            }
        }
    }
}

fn track(fields: &Fields, body: BodyId) -> Option<Track> {
    let (path, width) = (fields.child("path")?, fields.number("width"));
    let spiral = matches!(path.tag(), PathTag::Spiral).then(|| Spiral {
        radius: path.number("radius"),
        turns: path.number("turns"),
        pitch: path.number("pitch"),
        widening: path.number("widening"),
    });
    if spiral.is_some_and(|spiral| spiral.radius < width) {
        return fields.reject(
            "width",
            Diagnostic::error("it is more than the spiral's radius"),
        );
    }
    Some(Track {
        body,
        pose: fields.pose(),
        length: spiral.map_or_else(|| path.number("length"), |it| it.distance(TAU * it.turns)),
        spiral,
        width,
        wall: fields.number("wall"),
        thickness: fields.number("thickness"),
        bank: fields.number("bank"),
    })
}

/// The track that a tool's field `track` names: that of a body, or the only one of a component.
pub(super) fn named(fields: &Fields, model: &Model) -> Option<TrackId> {
    let lookup = fields.scope.lookup;
    fields.parsed("track", |name| {
        let is_part = |item| matches!(item, ItemId::Body(_) | ItemId::Component(_)).then_some(());
        lookup.item(name, "body or component", is_part)?;
        let mut tracks = model.tracks_of(&lookup.full(name)).into_iter();
        match (tracks.next(), tracks.next()) {
            (Some(id), None) => check_cuttable(fields, model.tracks[id].body, model).map(|()| id),
            (None, _) => Err(Diagnostic::error(format!("`{name}` has no track"))
                .with_help("Name a bowl or a linear track, or give the body a `track`.")),
            _ => Err(Diagnostic::error(format!("`{name}` has several tracks"))
                .with_help("Name the body that has the one you mean.")),
        }
    })
}
