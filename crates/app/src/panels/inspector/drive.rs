//! Binding a joint's drive or a motor to keys or a stick, where the drive is edited.

use egui::Ui;
use egui_phosphor::regular as icons;
use trunnion_edit::records;
use trunnion_scene::{
    Dimension, Drive, Edit, ElementId, Expr, JointId, Path, Signal, Value, schema,
};
use trunnion_ui::widgets::{self, weak};

use crate::context::UiContext;
use crate::panels::controls;

/// The pairs of keys that new inputs get, in order.
const KEY_PAIRS: [[&str; 2]; 9] = [
    ["W", "S"],
    ["A", "D"],
    ["Up", "Down"],
    ["Right", "Left"],
    ["E", "Q"],
    ["T", "G"],
    ["Y", "H"],
    ["U", "J"],
    ["I", "K"],
];

/// Shows the inputs that move the drive, or offers to make one.
pub fn binding(ui: &mut Ui, cx: &mut UiContext, path: &Path, joint: JointId) {
    let model = cx.model();
    let joint = &model.joints[joint];
    let (field, target) = match &joint.drive {
        Some(Drive::Position { target, .. } | Drive::Speed { target, .. }) => ("target", target),
        Some(Drive::Effort { value }) => ("value", value),
        Some(Drive::Vibration(shake)) => ("amplitude", &shake.amplitude),
        Some(Drive::Hydraulic { valve, .. }) => ("valve", valve),
        None => return,
    };
    let travel = matches!(joint.drive, Some(Drive::Position { .. })).then_some(joint.limits);
    control(
        ui,
        cx,
        &joint.name,
        path.field("drive").field(field),
        target,
        travel,
    );
}

/// The same for a motor's speed, or for its throttle if it has none.
pub fn motor_binding(ui: &mut Ui, cx: &mut UiContext, path: &Path, motor: ElementId) {
    let motor = &cx.model().elements[motor];
    let mut fields = ["speed", "throttle"].into_iter();
    if let Some((field, target)) =
        fields.find_map(|field| Some((field, motor.properties.expr(field)?)))
    {
        control(ui, cx, &motor.name, path.field(field), &target, None);
    }
}

/// A joint's limits, if any. It is `None` for a target that is no position.
type Travel = Option<Option<[f64; 2]>>;

fn control(
    ui: &mut Ui,
    cx: &mut UiContext,
    owner: &str,
    path: Path,
    target: &Expr,
    travel: Travel,
) {
    let mut signals = target.signals();
    signals.dedup();
    for signal in signals {
        if let Signal::Input(input) = signal {
            controls::input(ui, cx, input);
        }
    }
    let Some(value) = target.constant() else {
        return;
    };
    widgets::row(ui, weak("Control"), |ui| {
        let button = widgets::text_button(ui, icons::JOYSTICK, "Bind to keys or a stick");
        if button
            .on_hover_text(
                "Makes an input with a slider and two keys, and drives the joint with it",
            )
            .clicked()
        {
            bind(cx, owner, path, value, travel);
        }
    });
}

/// Adds an input that spans the joint's travel, or the drive's present value both ways.
fn bind(cx: &mut UiContext, owner: &str, target: Path, present: f64, travel: Travel) {
    let dimension = cx
        .document
        .slot(&target)
        .and_then(|slot| slot.dimension)
        .unwrap_or_default();
    let is_position = travel.is_some();
    let typical = match dimension {
        Dimension::ANGLE | Dimension::ANGULAR_SPEED => 90f64.to_radians(),
        Dimension::LENGTH | Dimension::SPEED => 0.5,
        // A valve's opening, or a throttle.
        Dimension::NONE => 1.0,
        _ => 10.0,
    };
    let (rest, range) = match travel.flatten() {
        Some([low, high]) if low < high => (present.clamp(low, high), [low, high]),
        _ if is_position => (present, [present - typical, present + typical]),
        _ if present == 0.0 || dimension == Dimension::NONE => (0.0, [-typical, typical]),
        _ => (0.0, [-present.abs(), present.abs()]),
    };
    let unit = cx.units.customary(dimension);
    let text = |value| Value::text(&unit.format(value, 6));
    let name = records::free_name(cx.document, &format!("{owner}_control"));
    let mut fields = vec![
        ("name", Value::text(&name)),
        ("label", Value::text(&widgets::label_of(owner))),
        ("range", Value::tuple(range.map(text))),
    ];
    fields.extend((rest != 0.0).then(|| ("default", text(rest))));
    if let Some([up, down]) = free_keys(cx) {
        let keys = Value::record([
            ("increase", Value::text(up)),
            ("decrease", Value::text(down)),
        ]);
        fields.push(("keys", Value::list([keys])));
    }
    if is_position {
        fields.extend([("hold", Value::bool(true)), ("ramp", Value::text("2 s"))]);
    }
    let value = cx.defaults().record(&schema::INPUT, fields);
    let add = Edit::Push {
        list: Path::from("inputs"),
        value,
    };
    cx.edit(Edit::Batch(vec![
        add,
        Edit::Set {
            path: target,
            value: Value::text(&name),
        },
    ]));
}

fn free_keys(cx: &UiContext) -> Option<[&'static str; 2]> {
    let pairs = cx.model().inputs.iter().flat_map(|input| &input.keys);
    let taken: Vec<_> = pairs
        .flat_map(|keys| [&keys.increase, &keys.decrease])
        .flatten()
        .collect();
    KEY_PAIRS
        .into_iter()
        .find(|pair| !taken.iter().any(|key| pair.contains(&key.as_str())))
}
