//! Merging and splitting the selected bodies.

use trunnion_scene::BodyId;

use super::{Desk, Request};
use crate::modelling;
use crate::widgets::explain;

/// The selected bodies that are written in this document, the primary one first.
fn selected<'a>(desk: &Desk<'a>) -> impl Iterator<Item = BodyId> + use<'a> {
    let model = desk.model();
    let bodies = desk.selected().filter_map(|name| model.find_body(name));
    bodies.filter(|&body| model.bodies[body].place.component.is_none())
}

pub fn can_merge(desk: &Desk) -> bool {
    selected(desk).nth(1).is_some()
}

pub fn merge(desk: &mut Desk) {
    let bodies: Vec<_> = selected(desk).collect();
    match modelling::merge(desk.document(), &bodies) {
        Ok(edit) => {
            let model = desk.model();
            desk.edit(edit);
            desk.select(
                bodies
                    .first()
                    .map(|&body| model.bodies[body].name.to_string()),
            );
        }
        Err(problem) => desk.request(Request::Complain("Nothing was merged", explain(&problem))),
    }
}

fn to_split(desk: &Desk) -> Option<BodyId> {
    selected(desk)
        .next()
        .filter(|&body| desk.model().bodies[body].shapes.len() > 1)
}

pub fn can_split(desk: &Desk) -> bool {
    to_split(desk).is_some()
}

pub fn split(desk: &mut Desk) {
    if let Some(body) = to_split(desk) {
        let (edit, names) = modelling::split(desk.document(), body, desk.units);
        let first = desk.model().bodies[body].name.to_string();
        desk.edit(edit);
        desk.select([first].into_iter().chain(names));
    }
}
