//! Bushings, cables and tyres: their records and their signals.

use super::builders::{ANY, GROUP, LENGTH, NAME, NUMBER, SIZE, field, flag, of, record};
use super::joints::{ANCHOR, BASE, MOVED};
use super::{Bounds, Kind, Quantity, Record, Target};
use crate::Dimension as D;

type Signal = (&'static str, D, &'static str);

const fn positive(dimension: D) -> Quantity {
    of(dimension).within(Bounds::Positive)
}

/// An elastic mount between two bodies.
pub const BUSHING: Record = record(
    "bushing",
    "An elastic mount, which is slack as drawn.",
    &[
        NAME,
        GROUP,
        BASE,
        MOVED,
        ANCHOR,
        of(D::STIFFNESS)
            .not_negative()
            .vector(
                "stiffness",
                "Force per travel, along each of the body's axes.",
            )
            .or_zeros(),
        of(D::TORQUE.per(D::ANGLE))
            .not_negative()
            .vector(
                "rotational_stiffness",
                "Torque per angle, about each of them.",
            )
            .or_zeros(),
        of(D::DAMPING)
            .not_negative()
            .vector("damping", "Force per speed, along each of them.")
            .or_zeros(),
        of(D::TORQUE.per(D::ANGULAR_SPEED))
            .not_negative()
            .vector(
                "rotational_damping",
                "Torque per angular speed, about each of them.",
            )
            .or_zeros(),
        flag("collide", false, "Whether the two bodies touch each other."),
    ],
);

const FORCE: &str = "The force that it exerts on its body.";
const TORQUE: &str = "The torque that it exerts on its body, about the anchor.";
const LOCAL_FORCE: &str = "Its force, in its body's axes.";
const LOCAL_TORQUE: &str = "Its torque, in its body's axes.";
const TRAVEL: &str = "How far its body has moved along one of its axes.";
const TURN: &str = "How far its body has turned about one of its axes.";
const ENERGY: Signal = ("energy", D::ENERGY, "The energy that it holds.");

pub(super) const BUSHING_SIGNALS: [Signal; 20] = [
    ("fx", D::FORCE, FORCE),
    ("fy", D::FORCE, FORCE),
    ("fz", D::FORCE, FORCE),
    ("tx", D::TORQUE, TORQUE),
    ("ty", D::TORQUE, TORQUE),
    ("tz", D::TORQUE, TORQUE),
    ("local_fx", D::FORCE, LOCAL_FORCE),
    ("local_fy", D::FORCE, LOCAL_FORCE),
    ("local_fz", D::FORCE, LOCAL_FORCE),
    ("local_tx", D::TORQUE, LOCAL_TORQUE),
    ("local_ty", D::TORQUE, LOCAL_TORQUE),
    ("local_tz", D::TORQUE, LOCAL_TORQUE),
    ("force", D::FORCE, "The size of its force."),
    ("dx", D::LENGTH, TRAVEL),
    ("dy", D::LENGTH, TRAVEL),
    ("dz", D::LENGTH, TRAVEL),
    ("rx", D::ANGLE, TURN),
    ("ry", D::ANGLE, TURN),
    ("rz", D::ANGLE, TURN),
    ENERGY,
];

const GUIDE: Record = record(
    "guide",
    "A point that a cable runs through, or a sheave that it runs round.",
    &[
        field(
            "body",
            Kind::Reference(Target::BodyOrWorld),
            "A body, or \"world\".",
        )
        .required("\"world\""),
        LENGTH
            .vector(
                "position",
                "The point, or the sheave's centre, in the body's frame.",
            )
            .or_zeros(),
        SIZE.field("radius", "Makes it a sheave, with an `axis`."),
        ANY.vector(
            "axis",
            "A sheave's axis in the body's frame. The cable winds anticlockwise about it.",
        ),
    ],
);

/// A cable or a chain over sheaves.
pub const CABLE: Record = record(
    "cable",
    "A rope or a chain over sheaves. It has no mass, stretches, and only pulls.",
    &[
        NAME,
        GROUP,
        positive(D::FORCE)
            .field(
                "stiffness",
                "The force for a strain of 1: Young's modulus times its section.",
            )
            .required("\"1e7 N\""),
        of(D::DAMPING)
            .not_negative()
            .field(
                "damping",
                "Force per speed of stretching, of the whole length.",
            )
            .or(0.0),
        SIZE.field("length", "Below this it is slack. As drawn, unless given."),
        SIZE.field(
            "pitch",
            "It is drawn as a chain with links of this length, if this is given.",
        ),
        field(
            "path",
            Kind::List(&Kind::Record(&GUIDE)),
            "Its two ends, and the points and sheaves between them, in order.",
        )
        .required("[(body: \"world\", position: (0, 0, 2)), (body: \"world\")]"),
    ],
);

pub(super) const CABLE_SIGNALS: [Signal; 6] = [
    ("tension", D::FORCE, "Its pull, damper included."),
    (
        "effort",
        D::FORCE,
        "Its tension with a strut's sign: negative, as it pulls.",
    ),
    ("length", D::LENGTH, "The length of its path."),
    (
        "stretch",
        D::LENGTH,
        "That less its own length. Negative while it is slack.",
    ),
    ("speed", D::SPEED, "The rate at which its path lengthens."),
    ENERGY,
];

/// What makes a cylinder a tyre.
pub const TYRE: Record = record(
    "tyre",
    "Makes a cylinder a tyre. What is left out follows from its size and rated load.",
    &[
        positive(D::MASS).field(
            "rated_load",
            "What it is made to carry. From its size, unless given.",
        ),
        positive(D::STIFFNESS).field("radial_stiffness", "Load per deflection, on flat ground."),
        of(D::DAMPING)
            .not_negative()
            .field("damping", "Load per speed of deflection."),
        positive(D::FORCE.per(D::ANGLE)).field("cornering_stiffness", "Side force per slip angle."),
        positive(D::FORCE).field("slip_stiffness", "The drive force for a slip of 1."),
        SIZE.field(
            "relaxation_length",
            "How far it rolls while a force builds up to 63 %.",
        ),
        NUMBER
            .within(Bounds::Within(0.0, 0.5))
            .field(
                "rolling_resistance",
                "The force against rolling, per load. About 0.02 for a solid tyre.",
            )
            .or(0.0),
    ],
);

pub(super) const TYRE_SIGNALS: [Signal; 5] = [
    (
        "slip_angle",
        D::ANGLE,
        "How far its tyre points to the left of its way.",
    ),
    (
        "slip_ratio",
        D::NONE,
        "Its tread's speed less its hub's, over its hub's.",
    ),
    (
        "side_force",
        D::FORCE,
        "The ground's force on its tyre, to the left of its way.",
    ),
    (
        "drive_force",
        D::FORCE,
        "The ground's force on its tyre, along its way.",
    ),
    ("deflection", D::LENGTH, "How far its tyre is pressed in."),
];
