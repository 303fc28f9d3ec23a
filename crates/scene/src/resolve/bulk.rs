//! Emitters, zones, and the symmetry of parts.

use super::tags::ActionTag;
use super::tags::OrientationTag;
use super::tags::RegionTag;
use super::tags::SymmetryTag;
use super::{
    context::Resolver,
    fields::Fields,
    instance::{Declared, with_field},
};
use crate::{
    BodyId, Diagnostic, Dimension, Emitter, ItemId, Model, Name, Orientation, PartKind,
    PartSymmetry, Pose, PoseSignal, Region, TaughtPose, Zone, ZoneAction, ZoneRules,
    expr::{Term, Type, Variable},
    name::check_name,
};

impl Resolver<'_> {
    /// Declares the signals of each zone's poses, such as `exit.flat.share`.
    pub(super) fn declare_poses(&mut self, zones: &[Declared]) {
        let mut terms = Vec::new();
        for (index, zone) in zones.iter().enumerate() {
            let poses = named_poses(&zone.fields(&self.names, self.log));
            for (at, (name, _)) in poses.iter().enumerate() {
                terms.extend(PoseSignal::ALL.iter().map(|info| {
                    let signal = Variable::Pose(index, at as u32, info.signal);
                    (
                        format!("{}.{name}.{}", zone.name, info.name).into(),
                        Term::variable(signal, Type::from_dimension(Some(Dimension::NONE))),
                    )
                }));
            }
        }
        self.names.terms.extend(terms);
    }

    pub(super) fn read_symmetries(&mut self, bodies: &[Declared]) {
        for (index, body) in with_field(bodies, "symmetry") {
            let fields = body.fields(&self.names, self.log);
            store_symmetry(&mut self.model, BodyId::new(index), &fields);
        }
    }
}

pub(super) fn emitter(fields: &Fields, declared: &Declared, model: &Model) -> Option<Emitter> {
    let kinds = fields.each("parts", |kind| {
        kind.parsed("part", |name| {
            let bodies = bodies_of(kind, name, model)?;
            check_loose(&bodies, model)?;
            Ok(PartKind {
                name: format!("{}{name}", declared.instance.prefix).into(),
                bodies,
                share: kind.number("share"),
            })
        })
    });
    if fields.get("parts")?.items().len() == 0 {
        return fields.reject("parts", Diagnostic::error("it has no part to copy"));
    }
    let mut spread = fields.number("spread");
    if spread > 0.0 && kinds.iter().any(|kind| kind.bodies.len() > 1) {
        let diagnostic = Diagnostic::error("a part of several bodies cannot vary in size")
            .with_help("Place its component once for each size, and mix those.");
        spread = fields.reject("spread", diagnostic).unwrap_or(0.0);
    }
    let (pose, rate) = (declared.instance.pose * fields.pose(), fields.expr("rate"));
    let count = fields
        .maybe_number("count")
        .map(|count| count.round() as usize);
    Some(Emitter {
        name: declared.name.clone(),
        place: declared.place(),
        pose,
        count: count.or(rate.is_none().then_some(1)),
        rate,
        velocity: pose * fields.vector("velocity"),
        orientation: match fields.choice("orientation") {
            OrientationTag::Upright => Orientation::Upright,
            OrientationTag::AsDrawn => Orientation::AsDrawn,
            OrientationTag::Random => Orientation::Random,
        },
        spread,
        seed: fields.count("seed") as u64,
        region: region(fields)?,
        kinds: Some(kinds).filter(|kinds| !kinds.is_empty())?,
    })
}

pub(super) fn zone(fields: &Fields, declared: &Declared, model: &Model) -> Option<Zone> {
    let pose = declared.instance.pose * fields.pose();
    zone_in(fields, declared, model, region(fields), pose)
}

/// A zone whose region is given, with the fields that zones and tools share.
pub(super) fn zone_in(
    fields: &Fields,
    declared: &Declared,
    model: &Model,
    region: Option<Region>,
    pose: Pose,
) -> Option<Zone> {
    let part = |fields: &Fields, field| {
        fields.parsed(field, |name| Ok(bodies_of(fields, name, model)?[0]))
    };
    let poses = named_poses(fields).into_iter().map(|(name, pose)| {
        let rotation = pose.vector("rotation");
        TaughtPose {
            name,
            part: part(&pose, "part"),
            zone_from_part: nalgebra::UnitQuaternion::from_euler_angles(
                rotation.x, rotation.y, rotation.z,
            ),
            heading: pose.flag("heading"),
            tolerance: pose.number("tolerance"),
        }
    });
    Some(Zone {
        name: declared.name.clone(),
        place: declared.place(),
        pose,
        only: part(fields, "only"),
        poses: poses.collect(),
        force: fields.get("force").map(|_| Box::new(fields.exprs("force"))),
        window: fields.number("window"),
        action: action(&fields.child_or_default("action")).unwrap_or(ZoneAction::Count),
        region: region?,
    })
}

pub(super) fn zone_rules(fields: &Fields, _: &Declared, _: &Model) -> Option<ZoneRules> {
    let poses = named_poses(fields);
    let marked = (0..poses.len()).filter(|&at| poses[at].1.flag("wanted"));
    let mut wanted: Vec<_> = marked.collect();
    if wanted.is_empty() && !poses.is_empty() {
        wanted.push(0);
    }
    Some(ZoneRules {
        travel: fields.get("travel").map(|_| fields.direction("travel")),
        queue: fields.flag("queue"),
        warm_up: fields.maybe_number("warm_up"),
        wanted,
        bend: None,
    })
}

/// Reads the field `symmetry` of a body into the model.
pub(super) fn store_symmetry(model: &mut Model, id: BodyId, body: &Fields) {
    let Some(fields) = body.child("symmetry") else {
        model.symmetries.remove(&id);
        return;
    };
    let axial = |sides| PartSymmetry::Axial {
        axis: fields.get("axis").map(|_| fields.direction("axis")),
        sides,
        reversible: fields.flag("reversible"),
    };
    let symmetry = match fields.tag() {
        SymmetryTag::Found => PartSymmetry::Found {
            tolerance: fields.maybe_number("tolerance"),
        },
        SymmetryTag::Round => axial(None),
        SymmetryTag::Sides => axial(Some(fields.count("count").max(1))),
        SymmetryTag::Asymmetric => PartSymmetry::Asymmetric,
    };
    model.symmetries.insert(id, symmetry);
}

fn action(fields: &Fields) -> Option<ZoneAction> {
    let as_emitter = |part| match part {
        ItemId::Emitter(id) => Some(ZoneAction::Return(id)),
        _ => None,
    };
    match fields.tag() {
        ActionTag::Remove => Some(ZoneAction::Remove),
        ActionTag::Return => fields.parsed("emitter", |name| {
            fields.scope.lookup.item(name, "emitter", as_emitter)
        }),
        ActionTag::Count => Some(ZoneAction::Count),
    }
}

fn named_poses<'a>(zone: &Fields<'a>) -> Vec<(Name, Fields<'a>)> {
    let mut poses: Vec<(Name, Fields)> = Vec::new();
    for (_, pose) in zone.records("poses") {
        let name = pose.parsed("name", |name| {
            check_name("poses", name)?;
            match poses.iter().any(|(known, _)| &**known == name) {
                true => Err(Diagnostic::error(format!(
                    "the name `{name}` is used twice"
                ))),
                false => Ok(Name::from(name)),
            }
        });
        poses.extend(name.map(|name| (name, pose)));
    }
    poses
}

fn region(owner: &Fields) -> Option<Region> {
    let fields = owner.child("region")?;
    match fields.tag() {
        RegionTag::Box => Some(Region::Box {
            size: fields.vector("size"),
        }),
        RegionTag::Cylinder => cylinder_region(&fields),
    }
}

fn cylinder_region(fields: &Fields) -> Option<Region> {
    let [radius, inner_radius, length] =
        ["radius", "inner_radius", "length"].map(|name| fields.number(name));
    if inner_radius > radius {
        return fields.reject(
            "inner_radius",
            Diagnostic::error("it is larger than `radius`"),
        );
    }
    Some(Region::Cylinder {
        radius,
        inner_radius,
        length,
    })
}

/// The body of this name, or those of the component. There is at least one.
fn bodies_of(fields: &Fields, name: &str, model: &Model) -> Result<Vec<BodyId>, Diagnostic> {
    let select = |part| match part {
        ItemId::Body(id) => Some(vec![id]),
        ItemId::Component(id) => {
            let prefix = format!("{}.", model.components[id].name);
            let all = model.bodies.entries();
            let own = all.filter(|(_, body)| body.name.starts_with(&prefix));
            Some(own.map(|(id, _)| id).collect())
        }
        _ => None,
    };
    let lookup = fields.scope.lookup;
    let part = lookup.item(name, "body or component", |part| {
        matches!(part, ItemId::Body(_) | ItemId::Component(_)).then_some(part)
    })?;
    select(part)
        .filter(|bodies| !bodies.is_empty())
        .ok_or_else(|| Diagnostic::error(format!("`{name}` has no body")))
}

/// Checks that a part can be copied: it may have joints and springs within it, but none to anything
/// else.
fn check_loose(bodies: &[BodyId], model: &Model) -> Result<(), Diagnostic> {
    if let Some(&id) = bodies.iter().find(|&&id| model.bodies[id].fixed) {
        let name = &model.bodies[id].name;
        return Err(Diagnostic::error(format!(
            "`{name}` is fixed, so its copies could not move"
        )));
    }
    let is_own = |end: &Option<BodyId>| end.is_some_and(|id| bodies.contains(&id));
    let joints = model
        .joints
        .iter()
        .map(|it| (&it.name, vec![it.base, Some(it.body)]));
    let elements = model.elements.iter().map(|it| (&it.name, it.bodies()));
    let mut ties = joints.chain(elements);
    match ties.find(|(_, ends)| ends.iter().any(is_own) && !ends.iter().all(is_own)) {
        Some((name, _)) => Err(Diagnostic::error(format!(
            "`{name}` ties this part to something else"
        ))
        .with_help("An emitter copies loose parts only.")),
        None => Ok(()),
    }
}
