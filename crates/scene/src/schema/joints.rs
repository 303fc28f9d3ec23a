//! The records of joints and couplings.

use super::{
    Bounds, DefaultValue, Field, Kind, Measure, Quantity, Record, Target,
    builders::{ANY, GROUP, LENGTH, NAME, NUMBER, SIZE, field, flag, measured, of, record},
    power::HYDRAULIC,
};
use crate::Dimension as D;

pub(super) const BASE: Field = field(
    "base",
    Kind::Reference(Target::BodyOrWorld),
    "A body, or \"world\".",
)
.required("\"world\"");
pub(super) const MOVED: Field = field(
    "body",
    Kind::Reference(Target::Body),
    "The body that it acts on.",
)
.required("\"\"");
pub(super) const ANCHOR: Field = LENGTH.vector("anchor", "In the body's frame.").or_zeros();
pub(super) const BASE_ANCHOR: Field = LENGTH
    .vector("base_anchor", "In the base's frame.")
    .or_zeros();
const POSITION: Quantity = measured(Measure::Position);
const RATING: Quantity = measured(Measure::Effort).live().not_negative();

/// A joint between two bodies.
pub const JOINT: Record = record(
    "joint",
    "Ties a body to a base, leaving some motion free.",
    &[
        NAME,
        GROUP,
        field(
            "kind",
            Kind::Choice(JOINT_KINDS),
            "The motion that it leaves free.",
        )
        .required("Revolute"),
        BASE,
        MOVED,
        ANCHOR,
        ANY.vector("axis", "A direction in the body's frame.")
            .with_default(DefaultValue::Tuple(&[0.0, 0.0, 1.0])),
        POSITION
            .field("start_position", "Its position as drawn.")
            .or(0.0),
        field(
            "limits",
            Kind::Range(POSITION),
            "Its lowest and highest position.",
        ),
        field("drive", Kind::Choice(DRIVES), "What moves it."),
        RATING.field("brake", "The largest force or torque of friction in it."),
        field(
            "spring",
            Kind::Record(&JOINT_SPRING),
            "A spring and damper on its position.",
        ),
        flag("collide", false, "Whether the two bodies touch each other."),
    ],
);

/// The fields of a joint that only the kinds with a [`joint_position`] accept.
pub const POSITION_FIELDS: [&str; 5] = ["start_position", "limits", "drive", "brake", "spring"];

/// The dimension of the position of a joint with this tag, if it has one position.
pub fn joint_position(kind: &str) -> Option<D> {
    match kind {
        "Revolute" | "Screw" => Some(D::ANGLE),
        "Prismatic" | "Cylindrical" | "PointOnLine" | "Strut" => Some(D::LENGTH),
        _ => None,
    }
}

const TETHER: &[Field] = &[BASE_ANCHOR, SIZE.field("length", "As drawn, unless given.")];

/// The kinds of joint.
pub const JOINT_KINDS: &[Record] = &[
    record("Fixed", "Leaves nothing free.", &[]),
    record("Revolute", "Turns about the axis.", &[]),
    record("Prismatic", "Slides along the axis.", &[]),
    record("Spherical", "Turns freely about the anchor.", &[]),
    record(
        "Cylindrical",
        "Slides along the axis and turns about it. Its position is the slide.",
        &[],
    ),
    record(
        "Universal",
        "Turns about the axis and about a second one.",
        &[ANY
            .vector(
                "second_axis",
                "Perpendicular to the axis, in the body's frame.",
            )
            .with_default(DefaultValue::Tuple(&[1.0, 0.0, 0.0]))],
    ),
    record(
        "Planar",
        "Slides in the plane perpendicular to the axis, and turns about the axis.",
        &[],
    ),
    record(
        "Screw",
        "Advances as it turns. Its position is the turn.",
        &[LENGTH
            .within(Bounds::NotZero)
            .field("pitch", "The advance per turn. Negative for a left hand.")
            .required("0.01")],
    ),
    record("Distance", "Keeps two points at one distance.", TETHER),
    record("Rope", "Keeps two points within a distance.", TETHER),
    record(
        "Strut",
        "Lengthens between two pins, as a hydraulic cylinder does.",
        &[BASE_ANCHOR],
    ),
    record(
        "PointOnLine",
        "Keeps the anchor on the axis, and turns freely.",
        &[],
    ),
];

const MAX_EFFORT: Field = RATING.field(
    "max_effort",
    "Its rating. Without one it always reaches its target.",
);

pub(crate) const DRIVES: &[Record] = &[
    record(
        "Position",
        "Moves the joint to a position.",
        &[
            POSITION
                .live()
                .field("target", "The position to be at.")
                .required("0"),
            MAX_EFFORT,
            measured(Measure::Speed)
                .live()
                .not_negative()
                .field("max_speed", "The fastest that it moves."),
        ],
    ),
    record(
        "Speed",
        "Moves the joint at a speed.",
        &[
            measured(Measure::Speed)
                .live()
                .field("target", "The speed to move at.")
                .required("0"),
            MAX_EFFORT,
        ],
    ),
    record(
        "Effort",
        "Pushes or turns the joint.",
        &[measured(Measure::Effort)
            .live()
            .field("value", "The force or torque on the body.")
            .required("0")],
    ),
    record(
        "Vibration",
        "Shakes the joint. Its phase runs on smoothly when the frequency changes.",
        &[
            of(D::FREQUENCY)
                .live()
                .not_negative()
                .field("frequency", "Cycles per second.")
                .required("\"50 Hz\""),
            LENGTH
                .live()
                .not_negative()
                .field("amplitude", "Half the stroke, along the throw.")
                .required("\"0.2 mm\""),
            of(D::ANGLE)
                .within(Bounds::Within(-1.57, 1.57))
                .field("throw", "The angle at which the stroke rises.")
                .or(0.0),
            SIZE.field(
                "radius",
                "For a joint that turns: where amplitude and throw hold.",
            ),
        ],
    ),
    HYDRAULIC,
];

const JOINT_SPRING: Record = record(
    "joint spring",
    "A spring and damper on a joint's position.",
    &[
        measured(Measure::Stiffness)
            .not_negative()
            .field("stiffness", "Effort per position.")
            .or(0.0),
        measured(Measure::Damping)
            .not_negative()
            .field("damping", "Effort per speed.")
            .or(0.0),
        POSITION.field(
            "rest_position",
            "Where it is slack. As drawn, unless given.",
        ),
    ],
);

/// A relation between the positions of joints.
pub const COUPLING: Record = record(
    "coupling",
    "Makes joints move together.",
    &[
        NAME,
        GROUP,
        field(
            "kind",
            Kind::Choice(COUPLING_KINDS),
            "How they move together.",
        )
        .required("Gear(first: \"\", second: \"\")"),
    ],
);

const fn joint(name: &'static str, help: &'static str) -> Field {
    field(name, Kind::Reference(Target::Joint), help).required("\"\"")
}

const FIRST: Field = joint("first", "A joint that turns.");
const SECOND: Field = joint("second", "Another joint that turns.");
const RATIO: Field = NUMBER
    .within(Bounds::NotZero)
    .field("ratio", "Turns of the driving joint for one of the driven.")
    .or(1.0);

/// The kinds of coupling.
pub const COUPLING_KINDS: &[Record] = &[
    record(
        "Gear",
        "Two wheels in mesh, which turn opposite ways.",
        &[FIRST, SECOND, RATIO],
    ),
    record(
        "Belt",
        "Two pulleys, which turn the same way.",
        &[FIRST, SECOND, RATIO],
    ),
    record(
        "RackAndPinion",
        "A wheel that moves a slide.",
        &[
            joint("pinion", "The joint that turns."),
            joint("rack", "The joint that slides."),
            LENGTH
                .within(Bounds::NotZero)
                .field("radius", "The slide per radian. Negative reverses it.")
                .required("0.05"),
        ],
    ),
    record(
        "Mimic",
        "One joint that follows another.",
        &[
            joint("leader", "The joint to follow."),
            joint("follower", "The joint that follows."),
            ANY.field(
                "multiplier",
                "The follower's travel for each unit of the leader's.",
            )
            .or(1.0),
        ],
    ),
    record(
        "Differential",
        "An input that turns with the mean of two outputs.",
        &[
            joint("input", "The driving joint."),
            joint("left", "One driven joint."),
            joint("right", "The other driven joint."),
            RATIO,
        ],
    ),
];
