//! The records and signals of cylinders, pumps, motors and batteries.

use super::builders::{GROUP, LENGTH, NAME, NUMBER, SHARE, SIZE, field, flag, of, record};
use super::{Bounds, Field, Kind, Quantity, Record, Target};
use crate::Dimension as D;

const fn positive(dimension: D) -> Quantity {
    of(dimension).within(Bounds::Positive)
}

const PRESSURE: Quantity = positive(D::PRESSURE);
const FLOW: Quantity = positive(D::FLOW);
const EFFICIENCY: Quantity = NUMBER.within(Bounds::UpTo(1.0));
const RELIEF_PRESSURE: Field = PRESSURE
    .field("relief_pressure", "The most that the pump builds up.")
    .required("\"180 bar\"");
const SUPPLY: Field = field(
    "battery",
    Kind::Reference(Target::Part),
    "The battery that it draws from. Without one, its supply has no limits.",
);

const CARRIER: Field = field(
    "body",
    Kind::Reference(Target::BodyOrWorld),
    "The body on which it is drawn, if any. It adds no mass.",
);
const PLACE: Field = LENGTH
    .vector("position", "Where it stands, in that body's frame.")
    .or_zeros();

pub(super) const HYDRAULIC: Record = record(
    "Hydraulic",
    "A cylinder with a pump, a relief valve and a load-holding valve.",
    &[
        NUMBER
            .live()
            .field(
                "valve",
                "From -1, retract with the whole flow, to 1, extend.",
            )
            .required("0"),
        SIZE.field("bore", "The piston's diameter.")
            .required("\"63 mm\""),
        LENGTH
            .not_negative()
            .field("rod", "The rod's diameter.")
            .or(0.0),
        flag(
            "single_acting",
            false,
            "Whether it only pushes, and is lowered by its load.",
        ),
        FLOW.field("flow", "What its valve passes when wide open.")
            .required("\"24 L/min\""),
        FLOW.field(
            "lowering_flow",
            "The same while it retracts. As the flow, unless given.",
        ),
        RELIEF_PRESSURE,
        PRESSURE.field(
            "holding_pressure",
            "Where a held load gives way: 1.3 times the relief pressure, unless given.",
        ),
        of(D::PRESSURE)
            .not_negative()
            .field(
                "pressure_drop",
                "What its valve needs to pass its flow, each way.",
            )
            .or(0.0),
        PRESSURE.field(
            "bulk_modulus",
            "Of the oil with its hoses: about 1.4 GPa. The oil is stiff, unless this is given.",
        ),
        of(D::VOLUME)
            .not_negative()
            .field(
                "dead_volume",
                "The oil behind the piston at the end of its stroke, with that in the lines.",
            )
            .or(0.0),
        of(D::FORCE)
            .not_negative()
            .field(
                "seal_friction",
                "The friction of its seals without pressure.",
            )
            .or(0.0),
        NUMBER
            .within(Bounds::Within(0.0, 0.5))
            .field(
                "friction_share",
                "What that friction gains, as a share of the oil's force.",
            )
            .or(0.0),
        field(
            "pump",
            Kind::Reference(Target::Part),
            "The pump that it shares with others. It has one of its own, unless given.",
        ),
    ],
);

pub(super) const PUMP: Record = record(
    "pump",
    "A pump with its motor, which several cylinders share.",
    &[
        NAME,
        GROUP,
        FLOW.field("flow", "The most that it delivers.")
            .required("\"40 L/min\""),
        RELIEF_PRESSURE,
        positive(D::POWER).field(
            "max_power",
            "The most that it draws. It delivers less where the pressure is too high for that.",
        ),
        EFFICIENCY
            .field("efficiency", "Of the pump and its motor together.")
            .or(0.75),
        SUPPLY,
        CARRIER,
        PLACE,
    ],
);

const AT_SPEED: Field = of(D::ANGULAR_SPEED)
    .not_negative()
    .field("speed", "Of the rotor.")
    .required("\"3000 rpm\"");
const AT_TORQUE: Field = of(D::TORQUE)
    .not_negative()
    .field("torque", "On the rotor.")
    .required("\"10 N*m\"");

const CURVE_POINT: Record = record(
    "point",
    "The most torque at one speed.",
    &[AT_SPEED, AT_TORQUE],
);

const MAP_POINT: Record = record(
    "point",
    "The efficiency at one speed and torque.",
    &[
        AT_SPEED,
        AT_TORQUE,
        EFFICIENCY
            .field("efficiency", "From its supply to the joint.")
            .required("0.9"),
    ],
);

pub(super) const MOTOR: Record = record(
    "motor",
    "An electric motor with a gear, which moves a joint that has no drive.",
    &[
        NAME,
        GROUP,
        field(
            "joint",
            Kind::Reference(Target::Joint),
            "The joint that it moves.",
        )
        .required("\"\""),
        of(D::ANGULAR_SPEED).live().field(
            "speed",
            "The speed at which it holds its rotor. Without one, the throttle sets its torque.",
        ),
        NUMBER
            .live()
            .field(
                "throttle",
                "The share of its torque that it gives, from -1 to 1, or may use to hold a speed.",
            )
            .or(1.0),
        positive(D::TORQUE)
            .field("max_torque", "The most torque on its rotor.")
            .required("\"10 N*m\""),
        positive(D::POWER).field(
            "max_power",
            "The most power at its shaft, which limits the torque at speed.",
        ),
        positive(D::ANGULAR_SPEED).field("max_speed", "The fastest that it drives its rotor."),
        field(
            "curve",
            Kind::List(&Kind::Record(&CURVE_POINT)),
            "Its torque-speed curve, with straight lines between the points. It drives no faster than the last.",
        ),
        NUMBER
            .within(Bounds::NotZero)
            .field(
                "gear_ratio",
                "Turns of the rotor for one of the joint, or of the pinion.",
            )
            .or(1.0),
        SIZE.field(
            "radius",
            "For a joint that slides: the radius of the pinion or the drum.",
        ),
        of(D::INERTIA)
            .not_negative()
            .field("rotor_inertia", "Of all that turns at the rotor's speed.")
            .or(0.0),
        EFFICIENCY
            .field(
                "efficiency",
                "From its supply to the joint, unless it has a map.",
            )
            .or(0.9),
        field(
            "efficiency_map",
            Kind::List(&Kind::Record(&MAP_POINT)),
            "Its efficiency at some torques, for each of some speeds.",
        ),
        of(D::POWER)
            .not_negative()
            .field(
                "copper_loss",
                "A further loss at its greatest torque, which goes with the torque squared.",
            )
            .or(0.0),
        SHARE
            .field(
                "regeneration",
                "The share of what it generates in braking that goes back to its supply.",
            )
            .or(1.0),
        SUPPLY,
    ],
);

pub(super) const BATTERY: Record = record(
    "battery",
    "A battery, from which motors and pumps draw.",
    &[
        NAME,
        GROUP,
        positive(D::VOLTAGE)
            .field("voltage", "Without a current, when it is full.")
            .required("\"48 V\""),
        positive(D::VOLTAGE).field(
            "empty_voltage",
            "The same when it is empty. As when full, unless given.",
        ),
        positive(D::CHARGE)
            .field("capacity", "The charge that it holds when full.")
            .required("\"100 Ah\""),
        of(D::RESISTANCE)
            .not_negative()
            .field("resistance", "Within it.")
            .or(0.0),
        positive(D::CURRENT).field("max_current", "The most that it gives."),
        SHARE
            .field("state_of_charge", "How full it is at the start.")
            .or(1.0),
        of(D::POWER)
            .live()
            .not_negative()
            .field("load", "What lamps, controls and other consumers draw.")
            .or(0.0),
        CARRIER,
        PLACE,
    ],
);

/// A signal's name, its dimension and its help.
pub(super) type Signals<const N: usize> = [(&'static str, D, &'static str); N];

pub(super) const HYDRAULIC_SIGNALS: Signals<5> = [
    (
        "flow",
        D::FLOW,
        "The flow of oil into its cylinder. Negative while it retracts.",
    ),
    (
        "cap_pressure",
        D::PRESSURE,
        "The pressure on the side of the piston that pushes.",
    ),
    (
        "rod_pressure",
        D::PRESSURE,
        "The pressure on the side that pulls.",
    ),
    (
        "load_pressure",
        D::PRESSURE,
        "The oil's force over the area of the loaded side. Negative when it pulls.",
    ),
    ("loss", D::POWER, "The power lost in its valves and seals."),
];

pub(super) const PUMP_SIGNALS: Signals<5> = [
    ("pressure", D::PRESSURE, "At its outlet."),
    (
        "flow",
        D::FLOW,
        "What it delivers, over a relief valve too.",
    ),
    ("power", D::POWER, "What it draws."),
    ("loss", D::POWER, "What of that does not reach the oil."),
    ("energy", D::ENERGY, "All that it has drawn."),
];

pub(super) const MOTOR_SIGNALS: Signals<7> = [
    ("speed", D::ANGULAR_SPEED, "Of its rotor."),
    ("torque", D::TORQUE, "On its rotor."),
    (
        "power",
        D::POWER,
        "What it draws. Negative while it regenerates.",
    ),
    ("shaft_power", D::POWER, "Its torque times its speed."),
    (
        "efficiency",
        D::NONE,
        "The power that comes out over that which goes in.",
    ),
    ("loss", D::POWER, "The difference of the two."),
    (
        "energy",
        D::ENERGY,
        "All that it has drawn, less what it has given back.",
    ),
];

pub(super) const BATTERY_SIGNALS: Signals<8> = [
    ("voltage", D::VOLTAGE, "At its terminals."),
    (
        "current",
        D::CURRENT,
        "What it gives. Negative while it is charged.",
    ),
    ("power", D::POWER, "Its voltage times its current."),
    ("loss", D::POWER, "The power lost in its resistance."),
    ("charge", D::CHARGE, "What it holds."),
    ("state_of_charge", D::NONE, "That over its capacity."),
    (
        "energy",
        D::ENERGY,
        "All that has left its terminals, less what came back.",
    ),
    ("regenerated", D::ENERGY, "All that came back."),
];
