//! Finds a truck's parts and controls in a scene, where its `bench` record does not name them.

use nalgebra::{Point3, UnitQuaternion, Vector3};
use trunnion_scene::{
    BodyId, Diagnostic, Input, InputId, ItemId, Joint, JointId, JointKind, Model, Pose, Properties,
    format_number,
};

use super::forks;
use crate::mass_properties;
use crate::observe::edges_of;
use crate::vehicle::{Vehicle, is_tether};

/// A slide is part of the mast if the cosine of its angle to the vertical, as drawn, is above this.
const UPRIGHT: f64 = 0.9;
/// Wheels that are nearer than this, in metres, lengthwise are on one axle.
const MIN_WHEELBASE: f64 = 0.01;
/// The names of a body that is a load, and no part of the truck.
const PAYLOAD_NAMES: [&str; 3] = ["weight", "load", "payload"];
/// A truck is rated at about this share of the load that tips it on the level.
const RATED_SHARE: f64 = 0.65;
/// The height of a seat above the floor, in metres, where the scene has none.
const SEAT_HEIGHT: f64 = 1.0;

/// A truck, as the bench understands it.
#[derive(Clone, Debug)]
pub struct Truck {
    pub(super) settings: Properties,
    pub(super) bodies: Vec<BodyId>,
    pub(super) frame: BodyId,
    /// The joints about which its wheels turn.
    pub(super) hubs: Vec<JointId>,
    /// Its axes in the world as it is drawn: X toward the forks, Z up, and the origin on the floor.
    pub(super) axes: Pose,
    pub(super) mast: Option<Mast>,
    pub(super) payload: Option<BodyId>,
    /// A body, and the driver's place in its frame.
    pub(super) seat: (BodyId, Vector3<f64>),
    pub(super) mass: f64,
    pub(super) rated_load: f64,
    /// Whether nothing in the scene tells that load.
    pub(super) is_rating_guessed: bool,
    facts: Vec<[String; 2]>,
}

#[derive(Clone, Debug)]
pub(super) struct Mast {
    pub carriage: BodyId,
    /// The truck's axes at the heel of the forks, in the carriage's frame.
    pub heel: Pose,
    pub slides: Vec<JointId>,
}

/// What a driver works. Each is the name of a field of the `bench` record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Drive,
    Steer,
    Brake,
    Lift,
    Tilt,
}

impl Control {
    pub const ALL: [Self; 5] = [
        Self::Drive,
        Self::Steer,
        Self::Brake,
        Self::Lift,
        Self::Tilt,
    ];

    pub fn name(self) -> &'static str {
        ["drive", "steer", "brake", "lift", "tilt"][self as usize]
    }

    /// The key that the built-in and the imported trucks have for it.
    fn key(self) -> &'static str {
        ["W", "A", "B", "E", "X"][self as usize]
    }
}

impl Truck {
    /// The truck of a scene, or why there is none.
    pub fn find(model: &Model) -> Result<Self, Diagnostic> {
        let settings = model.bench.clone();
        let settings = settings.ok_or_else(|| Diagnostic::error("its `bench` has errors"))?;
        let given = |name: &str| settings.body(name).flatten();
        let vehicle = match given("frame") {
            Some(frame) => Vehicle::find_all(model)
                .into_iter()
                .find(|it| it.holds(frame)),
            None => Vehicle::heaviest(model),
        };
        let (vehicle, (chassis, axle)) = vehicle
            .and_then(|vehicle| Some((vehicle.clone(), vehicle.axle(model)?)))
            .ok_or_else(|| {
                Diagnostic::error("the scene has no truck for the bench").with_help(
                    "A truck is tied to nothing fixed, and has round wheels on level revolute joints without limits.",
                )
            })?;
        let (bodies, frame) = (
            vehicle.with_attachments(model),
            given("frame").unwrap_or(chassis),
        );
        let foreign = |field: &&str| given(field).is_some_and(|body| !bodies.contains(&body));
        if let Some(field) = ["carriage", "payload", "seat"].into_iter().find(foreign) {
            let frame = &model.bodies[frame].name;
            return Err(Diagnostic::error(format!(
                "the bench's `{field}` is not joined to `{frame}`"
            )));
        }
        let named = |names: &[&str]| {
            let is_named = |id: &BodyId| names.contains(&short_name(&model.bodies[*id].name));
            bodies
                .iter()
                .copied()
                .filter(|&id| id != frame)
                .find(is_named)
        };
        let payload = given("payload").or_else(|| named(&PAYLOAD_NAMES));
        let wheels = Vec::from_iter(vehicle.wheel_bodies());
        let carriage = given("carriage").or_else(|| {
            let lifted = |id: &BodyId| slides_under(model, *id).len();
            let slid = bodies
                .iter()
                .filter(|&&id| carrier(model, id).is_some_and(|it| is_upright(model, it.1)));
            let bears_wheel = |id: BodyId| {
                wheels
                    .iter()
                    .any(|&wheel| chain(model, wheel).any(|it| it.1.body == id))
            };
            let is_seat = |id: BodyId| Some(id) == given("seat").or_else(|| named(&["seat"]));
            slid.copied()
                .filter(|&id| !bears_wheel(id) && !is_seat(id))
                .max_by_key(lifted)
        });
        let forks = carriage.map_or(Vec::new(), |it| fork_edges(model, it, payload));

        let (mut mass, mut moment) = (0.0, Vector3::zeros());
        for &id in bodies.iter().filter(|&&id| Some(id) != payload) {
            let own = mass_properties(model, id)?.transformed(&model.bodies[id].pose);
            (mass, moment) = (mass + own.mass, moment + own.center * own.mass);
        }
        let treads = wheels.iter().flat_map(|&id| drawn_edges(model, id, true));
        let floor = treads
            .flatten()
            .map(|it| it.z)
            .fold(f64::INFINITY, f64::min);
        let center = (moment / mass).xy().push(floor);
        let rolling = (model.bodies[chassis].pose * axle).cross(&Vector3::z());
        let reach = |point: &Point3<f64>| rolling.dot(&(point.coords - center));
        let tip = forks
            .iter()
            .flatten()
            .map(reach)
            .max_by(|a, b| a.abs().total_cmp(&b.abs()));
        let forward = rolling * tip.unwrap_or(rolling.x).signum();
        let heading = UnitQuaternion::from_euler_angles(0.0, 0.0, forward.y.atan2(forward.x));
        let axes = Pose::from_parts(center.into(), heading);

        let mast = carriage.map(|it| Mast::new(model, it, &forks, &axes, &settings));
        let hubs = wheels
            .iter()
            .filter_map(|&wheel| Some(carrier(model, wheel)?.0));
        let mut truck = Self {
            seat: seat(model, &settings, &bodies, frame, &axes),
            mast: mast.transpose()?,
            hubs: hubs.collect(),
            settings,
            bodies,
            frame,
            axes,
            payload,
            mass,
            rated_load: 0.0,
            is_rating_guessed: false,
            facts: Vec::new(),
        };
        let [rear, front] = truck.axles(model);
        if front - rear < MIN_WHEELBASE {
            let frame = &model.bodies[frame].name;
            let cause = format!("`{frame}` has no wheelbase: all its wheels are on one axle");
            return Err(Diagnostic::error(cause).with_help("Move the wheels to where they belong."));
        }
        let (rating, origin) = (
            truck.rating(model),
            ", guessed: give the true one".to_owned(),
        );
        truck.is_rating_guessed = rating.is_none();
        let (load, origin) = rating.unwrap_or_else(|| (truck.likely_load(model), origin));
        truck.rated_load = load;
        truck.facts = truck.describe(model, &origin);
        Ok(truck)
    }

    /// What was found: each a name and a text.
    pub fn facts(&self) -> &[[String; 2]] {
        &self.facts
    }

    /// A setting that has a default.
    pub(super) fn setting(&self, name: &str) -> f64 {
        self.settings.number(name).unwrap_or_default()
    }

    /// The inputs of a control: the one that is given, or has its name, or else all that have its key.
    pub(super) fn inputs(&self, model: &Model, control: Control) -> Vec<InputId> {
        if let Some(ItemId::Input(id)) =
            (self.settings.text(control.name())).and_then(|name| model.find_item(name))
        {
            return vec![id];
        }
        let (frame, all) = (&model.bodies[self.frame].name, model.inputs.entries());
        // Of two trucks' inputs, this one's are those of its component or of one around it.
        let own = all.filter(|(_, input)| frame.starts_with(prefix(&input.name)));
        let named = own
            .clone()
            .filter(|(_, it)| short_name(&it.name) == control.name());
        let has_key = |input: &Input| {
            let mut keys = input
                .keys
                .iter()
                .flat_map(|it| [&it.increase, &it.decrease]);
            keys.any(|key| key.as_deref() == Some(control.key()))
        };
        match named.max_by_key(|(_, input)| input.name.len()) {
            Some((id, _)) => vec![id],
            None => own.filter(|it| has_key(it.1)).map(|it| it.0).collect(),
        }
    }

    /// The rated load, and where that figure is from.
    fn rating(&self, model: &Model) -> Option<(f64, String)> {
        if let Some(given) = self.settings.number("rated_load") {
            return Some((given, String::new()));
        }
        let parameter = format!("{}rated_load", prefix(&model.bodies[self.frame].name));
        if let Some(ItemId::Parameter(id)) = model.find_item(&parameter) {
            return Some((model.parameters[id].value, format!(", from {parameter}")));
        }
        let (id, origin) = (self.payload?, &model.bodies[self.payload?].name);
        Some((
            mass_properties(model, id).ok()?.mass,
            format!(", the mass of {origin}"),
        ))
    }

    /// A rated load that suits its mass and its overhang, to two digits.
    fn likely_load(&self, model: &Model) -> f64 {
        let (front, heel) = (self.axles(model)[1], self.heel(model).unwrap_or_default());
        let arm = heel.x + self.setting("load_center") - front;
        // The origin lies under the centre of mass. A load within the wheels tips nothing.
        let load = self.mass * (RATED_SHARE * front / arm.max(0.0)).clamp(0.0, 0.5);
        format!("{load:.1e}").parse().unwrap_or(load)
    }

    /// The X of the rearmost and of the foremost hub.
    fn axles(&self, model: &Model) -> [f64; 2] {
        let places = self.hubs.iter().map(|&id| {
            let hub = &model.joints[id];
            (self.axes.inv_mul(&model.bodies[hub.body].pose) * Point3::from(hub.anchor)).x
        });
        [f64::min, f64::max].map(|pick| places.clone().reduce(pick).unwrap_or_default())
    }

    /// The heel of the forks as it is drawn, in the truck's axes.
    fn heel(&self, model: &Model) -> Option<Vector3<f64>> {
        let mast = self.mast.as_ref()?;
        let world_from_heel = model.bodies[mast.carriage].pose * mast.heel;
        Some(self.axes.inv_mul(&world_from_heel).translation.vector)
    }

    fn describe(&self, model: &Model, rating: &str) -> Vec<[String; 2]> {
        let name = |id: BodyId| &model.bodies[id].name;
        let mm = |length: f64| format!("{} mm", (length * 1e3).round() + 0.0);
        let [rear, front] = self.axles(model);
        let forks = self
            .mast
            .as_ref()
            .zip(self.heel(model))
            .map(|(mast, heel)| {
                let side = if heel.x < front { "behind" } else { "ahead of" };
                let (distance, carriage) = (mm((heel.x - front).abs()), name(mast.carriage));
                format!("{carriage}, its face {distance} {side} the front axle")
            });
        let seat = model.bodies[self.seat.0].pose * Point3::from(self.seat.1);
        let (load, center) = (
            format_number(self.rated_load, 4),
            self.setting("load_center"),
        );
        let mut facts = vec![
            ("Frame", name(self.frame).to_string()),
            (
                "Mass",
                format!("{} kg, unladen", format_number(self.mass, 4)),
            ),
            (
                "Wheels",
                format!(
                    "{}, on a wheelbase of {}",
                    self.hubs.len(),
                    mm(front - rear)
                ),
            ),
            ("Forks", forks.unwrap_or("not found".to_owned())),
            ("Rated load", format!("{load} kg at {}{rating}", mm(center))),
            (
                "Seat",
                format!(
                    "on {}, {} high",
                    name(self.seat.0),
                    mm(seat.z - self.axes.translation.z)
                ),
            ),
        ];
        facts.extend(self.payload.map(|id| ("Taken off", name(id).to_string())));
        let inputs = Control::ALL.map(|control| {
            let names = self.inputs(model, control).into_iter();
            let names = Vec::from_iter(names.map(|id| &*model.inputs[id].name)).join(", ");
            let names = if names.is_empty() { "none" } else { &names };
            [format!("Input to {}", control.name()), names.to_owned()]
        });
        let facts = facts
            .into_iter()
            .map(|(name, text)| [name.to_owned(), text]);
        facts.chain(inputs).collect()
    }
}

impl Mast {
    fn new(
        model: &Model,
        carriage: BodyId,
        forks: &[[Point3<f64>; 2]],
        axes: &Pose,
        settings: &Properties,
    ) -> Result<Self, Diagnostic> {
        let (body, local) = (&model.bodies[carriage], axes.inverse());
        let forks = Vec::from_iter(forks.iter().map(|ends| ends.map(|end| local * end)));
        let given = settings
            .vector("heel")
            .map(|it| body.pose * Point3::from(it));
        let heel = given
            .or_else(|| Some(axes * forks::heel(&forks)?))
            .ok_or_else(|| {
                Diagnostic::error(format!("no forks are found on `{}`", body.name))
                    .with_help("Give the bench their `heel`, or another `carriage`.")
            })?;
        Ok(Self {
            carriage,
            heel: body
                .pose
                .inv_mul(&Pose::from_parts(heel.into(), axes.rotation)),
            slides: slides_under(model, carriage),
        })
    }
}

/// The driver's place: as given, or at a point or a body named `seat`, or else on the frame.
fn seat(
    model: &Model,
    settings: &Properties,
    bodies: &[BodyId],
    frame: BodyId,
    axes: &Pose,
) -> (BodyId, Vector3<f64>) {
    let mut points = model.points.iter().filter(|it| bodies.contains(&it.body));
    let point = points.find(|point| short_name(&point.name) == "seat");
    let mut bodies = bodies.iter().copied();
    let named = bodies.find(|&id| short_name(&model.bodies[id].name) == "seat");
    let body = settings.body("seat").flatten().or(point.map(|it| it.body));
    let body = body.or(named).unwrap_or(frame);
    let above = axes * Point3::new(0.0, 0.0, SEAT_HEIGHT);
    let usual = match point.filter(|point| point.body == body) {
        Some(point) => point.position,
        None if body == frame => {
            model.bodies[frame]
                .pose
                .inverse_transform_point(&above)
                .coords
        }
        None => mass_properties(model, body).unwrap_or_default().center,
    };
    (body, settings.vector("seat_position").unwrap_or(usual))
}

/// The joint by which a body is carried.
fn carrier(model: &Model, body: BodyId) -> Option<(JointId, &Joint)> {
    let mut joints = model.joints.entries();
    joints.find(|(_, joint)| joint.body == body && !is_tether(joint))
}

/// The joints from a body down to the chassis.
fn chain(model: &Model, body: BodyId) -> impl Iterator<Item = (JointId, &Joint)> {
    let below = |(_, joint): &(JointId, &Joint)| carrier(model, joint.base?);
    std::iter::successors(carrier(model, body), below).take(model.joints.len())
}

fn is_upright(model: &Model, joint: &Joint) -> bool {
    let axis = model.bodies[joint.body].pose * joint.axis;
    joint.kind == JointKind::Prismatic && axis.z.abs() > UPRIGHT
}

fn slides_under(model: &Model, body: BodyId) -> Vec<JointId> {
    let slides = chain(model, body).filter(|(_, joint)| is_upright(model, joint));
    slides.map(|(id, _)| id).collect()
}

/// The edges of a carriage and of all that it carries but a load, in the world.
fn fork_edges(model: &Model, carriage: BodyId, payload: Option<BodyId>) -> Vec<[Point3<f64>; 2]> {
    let is_on = |id| id == carriage || chain(model, id).any(|it| it.1.base == Some(carriage));
    let bodies = model.bodies.entries().map(|(id, _)| id);
    let carried = bodies.filter(|&id| Some(id) != payload && is_on(id));
    carried
        .flat_map(|id| drawn_edges(model, id, false))
        .collect()
}

/// The edges of a body's shapes in the world, or only those of the shapes that collide.
fn drawn_edges(model: &Model, id: BodyId, only_colliding: bool) -> Vec<[Point3<f64>; 2]> {
    let mut body = model.bodies[id].clone();
    body.shapes.retain(|shape| shape.collide || !only_colliding);
    edges_of(&body)
        .map(|ends| ends.map(|end| body.pose * end))
        .collect()
}

/// `mast` for `truck.mast`.
fn short_name(name: &str) -> &str {
    &name[prefix(name).len()..]
}

/// `truck.` for `truck.mast`.
fn prefix(name: &str) -> &str {
    &name[..name.rfind('.').map_or(0, |dot| dot + 1)]
}
