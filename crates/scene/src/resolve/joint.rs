//! Joints, their drives, and couplings.

use nalgebra::UnitVector3;

use super::tags::CouplingTag;
use super::tags::DriveTag;
use super::tags::JointTag;
use super::{context::Resolver, fields::Fields, instance::Declared, vibration};
use crate::{
    BodyId, Coupling, Cylinder, Diagnostic, Dimension, Drive, Id, ItemId, Joint, JointId,
    JointKind, JointSpring, Model, Value, Vector,
    expr::Type,
    schema::{POSITION_FIELDS, joint_position},
};

/// The largest cosine at which two axes count as perpendicular, as they may be typed with three
/// digits.
const MAX_COSINE: f64 = 2e-3;

impl Resolver<'_> {
    /// Records which joints turn and which slide, since that gives their signals a dimension.
    pub(super) fn declare_positions(&mut self, joints: &[Declared]) {
        for (index, declared) in joints.iter().enumerate() {
            let fields = declared.fields(&self.names, self.log);
            match (fields.child("kind").is_some(), position_of(&fields)) {
                (true, position) => self
                    .names
                    .positions
                    .extend(position.map(|position| (ItemId::Joint(Id::new(index)), position))),
                // Its signals cannot be checked without its kind.
                (false, _) => self.names.items.extend([(declared.name.clone(), None)]),
            }
        }
    }

    pub(super) fn declare_coupled_positions(&mut self) {
        for coupling in self.model.couplings.iter() {
            let position = self
                .names
                .positions
                .get(&ItemId::Joint(coupling.terms[0].0))
                .copied();
            self.names
                .positions
                .extend(self.names.items[&coupling.name].zip(position));
        }
    }
}

pub(super) fn position_of(joint: &Fields) -> Option<Dimension> {
    joint_position(joint.get("kind")?.as_tag()?)
}

/// The fields `base` and `body`.
pub(super) fn ends(fields: &Fields) -> Option<(Option<BodyId>, BodyId)> {
    let lookup = fields.scope.lookup;
    let base = fields.parsed("base", |name| lookup.base(name));
    let body = fields.parsed("body", |name| match name {
        "world" => Err(Diagnostic::error("the world can only be the `base`")
            .with_help("Swap `base` and `body`.")),
        _ => lookup.body(name),
    })?;
    if base? == Some(body) {
        return fields.reject("body", Diagnostic::error("it is the same body as `base`"));
    }
    Some((base?, body))
}

/// The field `base_anchor`. Within a component, "the world" is the component's own frame.
fn base_anchor(fields: &Fields, base: Option<BodyId>) -> Vector {
    let anchor = fields.vector("base_anchor");
    if base.is_some() {
        anchor
    } else {
        fields
            .scope
            .instance
            .pose
            .transform_point(&anchor.into())
            .coords
    }
}

pub(super) fn joint(fields: &Fields, declared: &Declared, _: &Model) -> Option<Joint> {
    let fields = &Fields {
        position: position_of(fields),
        ..*fields
    };
    let (ends, axis, kind) = (ends(fields), fields.direction("axis"), fields.child("kind"));
    let base = ends.and_then(|(base, _)| base);
    let axial = match &kind {
        Some(kind) if fields.position.is_none() => without_position(fields, kind.record.name),
        _ => *fields,
    };
    let start_position = axial.number("start_position");
    let joint = Joint {
        name: declared.name.clone(),
        place: declared.place(),
        anchor: fields.vector("anchor"),
        axis,
        start_position,
        limits: axial
            .range("limits", Type::from_dimension(fields.position))
            .map(|(limits, _)| limits),
        drive: axial.child("drive").as_ref().and_then(drive),
        brake: axial.expr("brake"),
        spring: axial.child("spring").map(|spring| JointSpring {
            stiffness: spring.number("stiffness"),
            damping: spring.number("damping"),
            rest_position: spring
                .maybe_number("rest_position")
                .unwrap_or(start_position),
        }),
        collide: fields.flag("collide"),
        kind: joint_kind(&kind?, base, axis)?,
        base,
        body: ends?.1,
    };
    Some(vibration::with_throw(fields, joint))
}

/// Reports the fields that need a single position, and returns the record as if it had no fields.
fn without_position<'a>(fields: &Fields<'a>, kind: &str) -> Fields<'a> {
    for name in POSITION_FIELDS
        .into_iter()
        .filter(|name| fields.get(name).is_some())
    {
        let diagnostic = Diagnostic::error(format!(
            "a {kind} joint has no single position, so it takes no `{name}`"
        ));
        fields.reject::<()>(
            name,
            diagnostic.with_help("Remove it, or use a Revolute or Prismatic joint."),
        );
    }
    Fields {
        value: Value::NOTHING,
        ..*fields
    }
}

fn joint_kind(kind: &Fields, base: Option<BodyId>, axis: UnitVector3<f64>) -> Option<JointKind> {
    Some(match kind.tag() {
        JointTag::Fixed => JointKind::Fixed,
        JointTag::Revolute => JointKind::Revolute,
        JointTag::Prismatic => JointKind::Prismatic,
        JointTag::Spherical => JointKind::Spherical,
        JointTag::Cylindrical => JointKind::Cylindrical,
        JointTag::Planar => JointKind::Planar,
        JointTag::PointOnLine => JointKind::PointOnLine,
        JointTag::Screw => JointKind::Screw {
            pitch: kind.maybe_number("pitch")?,
        },
        JointTag::Distance => JointKind::Distance {
            base_anchor: base_anchor(kind, base),
            length: kind.maybe_number("length"),
        },
        JointTag::Strut => JointKind::Strut {
            base_anchor: base_anchor(kind, base),
        },
        JointTag::Rope => JointKind::Rope {
            base_anchor: base_anchor(kind, base),
            length: kind.maybe_number("length"),
        },
        JointTag::Universal => {
            let second = kind.direction("second_axis");
            if second.dot(&axis).abs() > MAX_COSINE {
                return kind.reject(
                    "second_axis",
                    Diagnostic::error("the second axis must be perpendicular to `axis`"),
                );
            }
            JointKind::Universal {
                second_axis: UnitVector3::new_normalize(*second - *axis * second.dot(&axis)),
            }
        }
    })
}

fn drive(fields: &Fields) -> Option<Drive> {
    let expr = |name| fields.expr(name);
    Some(match fields.tag() {
        DriveTag::Position => Drive::Position {
            max_effort: expr("max_effort"),
            max_speed: expr("max_speed"),
            target: expr("target")?,
        },
        DriveTag::Speed => Drive::Speed {
            max_effort: expr("max_effort"),
            target: expr("target")?,
        },
        DriveTag::Vibration => Drive::Vibration(vibration::read(fields)?),
        DriveTag::Hydraulic => Drive::Hydraulic {
            cylinder: cylinder(fields)?,
            valve: expr("valve")?,
        },
        DriveTag::Effort => Drive::Effort {
            value: expr("value")?,
        },
    })
}

fn cylinder(fields: &Fields) -> Option<Cylinder> {
    /// The usual setting of a load-holding valve, as a multiple of the relief pressure.
    const HOLDING: f64 = 1.3;
    let (bore, rod) = (fields.maybe_number("bore")?, fields.number("rod"));
    let relief_pressure = fields.maybe_number("relief_pressure")?;
    let holding_pressure = fields
        .maybe_number("holding_pressure")
        .unwrap_or(HOLDING * relief_pressure);
    let refuse = |field, cause| fields.reject(field, Diagnostic::error(cause));
    if fields.position != Some(Dimension::LENGTH) {
        return refuse(
            "bore",
            "a hydraulic cylinder needs a joint that slides, such as a Strut",
        );
    } else if rod >= bore {
        return refuse("rod", "the rod must be thinner than the bore");
    } else if holding_pressure < relief_pressure {
        return refuse("holding_pressure", "it cannot be below the relief pressure");
    } else if fields.number("pressure_drop") >= relief_pressure {
        return refuse("pressure_drop", "it must be below the relief pressure");
    } else if fields
        .maybe_number("bulk_modulus")
        .is_some_and(|it| it <= holding_pressure)
    {
        return refuse(
            "bulk_modulus",
            "it must be above the holding pressure, as oil's 1.4 GPa is",
        );
    }
    Some(Cylinder {
        areas: [rod, 0.0].map(|rod| std::f64::consts::FRAC_PI_4 * (bore * bore - rod * rod)),
        flow: fields.maybe_number("flow")?,
        relief_pressure,
        holding_pressure,
    })
}

pub(super) fn coupling(fields: &Fields, declared: &Declared, _: &Model) -> Option<Coupling> {
    const TURNS: Option<Dimension> = Some(Dimension::ANGLE);
    let kind = fields.child("kind")?;
    let term = |field, needed, factor: f64| Some((coupled_joint(&kind, field, needed)?, factor));
    let terms = match kind.tag() {
        CouplingTag::Gear => vec![
            term("first", TURNS, 1.0),
            term("second", TURNS, kind.number("ratio")),
        ],
        CouplingTag::Belt => vec![
            term("first", TURNS, 1.0),
            term("second", TURNS, -kind.number("ratio")),
        ],
        CouplingTag::RackAndPinion => vec![
            term("pinion", TURNS, -kind.number("radius")),
            term("rack", Some(Dimension::LENGTH), 1.0),
        ],
        CouplingTag::Mimic => vec![
            term("leader", None, -kind.number("multiplier")),
            term("follower", None, 1.0),
        ],
        CouplingTag::Differential => {
            let half = -kind.number("ratio") / 2.0;
            vec![
                term("input", TURNS, 1.0),
                term("left", TURNS, half),
                term("right", TURNS, half),
            ]
        }
    };
    let terms: Vec<_> = terms.into_iter().collect::<Option<_>>()?;
    if (1..terms.len()).any(|at| terms[..at].iter().any(|earlier| earlier.0 == terms[at].0)) {
        return fields.reject("kind", Diagnostic::error("it names one joint twice"));
    }
    Some(Coupling {
        name: declared.name.clone(),
        place: declared.place(),
        terms,
    })
}

/// The joint that a field names, if its position has the dimension needed.
fn coupled_joint(fields: &Fields, field: &str, needed: Option<Dimension>) -> Option<JointId> {
    let lookup = fields.scope.lookup;
    fields.parsed(field, |name| {
        let id = lookup.item(name, "joint", |item| {
            if let ItemId::Joint(id) = item {
                Some(id)
            } else {
                None
            }
        })?;
        match (lookup.names.positions.get(&ItemId::Joint(id)), needed) {
            (None, _) => Err(Diagnostic::error(format!(
                "the joint `{name}` has no single position"
            ))),
            (Some(&found), Some(needed)) if found != needed => Err(Diagnostic::error(format!(
                "the position of `{name}` is {found}, where {needed} is needed"
            ))),
            _ => Ok(id),
        }
    })
}
