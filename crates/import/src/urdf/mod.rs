//! URDF: a tree of links and joints, as bodies, joints, drives and sliders.

mod bodies;
mod drives;
mod link;
mod locate;
mod model;
mod read;

use std::collections::HashSet;

use trunnion_scene::{Geometry, Problem, Source, Value, name_from};

use crate::format::{self, text};
use crate::records::write::{self, Fields, number, vector};
use crate::{Import, Result, Vector};
use bodies::{Body, Layout};
use model::{Joint, Kind, Link, Pose, Robot, Shape};

/// The colour of a shape that only collides.
const UNSEEN: &str = "#00000000";

impl Import {
    /// A URDF model, for the scene at `scene`. If it has no `world` link it is loose and is set down
    /// on the floor, unless it is to be `fixed`.
    pub fn robot(source: &Source, fixed: bool, scene: &Source) -> Result<Self> {
        let in_file = |problem: Problem| Problem {
            file: source.to_string(),
            ..problem
        };
        let (mut robot, mut remarks) =
            read::read(&text::decode(&format::bytes(source)?), source).map_err(in_file)?;
        if fixed {
            bolt_down(&mut robot);
        }
        let layout = Layout::new(&robot, &mut remarks);
        let mut names = Names(HashSet::from([write::FLOOR.to_owned()]));
        let mut writer = Writer {
            links: robot
                .links
                .iter()
                .map(|link| names.fresh(&link.name))
                .collect(),
            joints: robot
                .joints
                .iter()
                .map(|joint| names.fresh(&joint.name))
                .collect(),
            import: Self {
                needs_floor: layout.is_loose(),
                remarks,
                ..Self::default()
            },
            robot: &robot,
            layout: &layout,
            names,
            scene,
        };
        writer.write();
        let mut import = writer.import;
        import.remarks = import.remarks.into_iter().map(in_file).collect();
        import.remarks.sort_by_key(|remark| remark.line);
        Ok(import)
    }
}

/// Fixes the root to a `world` link, if there is none.
fn bolt_down(Robot { links, joints, .. }: &mut Robot) {
    if links.iter().all(|link| link.name != "world") {
        let child = joints.first().map_or(0, |joint| joint.parent);
        let (line, parent) = (links[child].line, links.len());
        links.push(Link {
            name: "world".into(),
            line,
            mass: Default::default(),
            shapes: Vec::new(),
        });
        joints.insert(
            0,
            Joint::fixed("mount".into(), line, [parent, child], Pose::identity()),
        );
    }
}

/// The names that are taken.
struct Names(HashSet<String>);

impl Names {
    fn fresh(&mut self, wanted: &str) -> String {
        let stem = name_from(wanted);
        let mut forms = [stem.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}_{number}")));
        forms
            .find(|name| self.0.insert(name.clone()))
            .unwrap_or_default()
    }
}

struct Writer<'a> {
    robot: &'a Robot,
    layout: &'a Layout,
    scene: &'a Source,
    names: Names,
    /// What each link and joint is called in the scene.
    links: Vec<String>,
    joints: Vec<String>,
    import: Import,
}

impl Writer<'_> {
    fn write(&mut self) {
        let (robot, layout) = (self.robot, self.layout);
        for body in layout.bodies.iter().filter(|body| !is_ground(body)) {
            self.import.records.push(("bodies", self.body(body)));
        }
        for (link, &body) in layout.body_of.iter().enumerate() {
            let body = &layout.bodies[body];
            if body.link != link && !is_ground(body) {
                let position = layout.poses[body.link]
                    .inv_mul(&layout.poses[link])
                    .translation
                    .vector;
                let point = self
                    .named(&self.links[link])
                    .text("body", &self.links[body.link])
                    .offset("position", &position);
                self.import.records.push(("points", point.record()));
            }
        }
        let vehicle = self.vehicle();
        for (index, joint) in robot.joints.iter().enumerate() {
            if joint.kind != Kind::Floating
                && layout.body_of[joint.parent] != layout.body_of[joint.child]
            {
                self.joint(index, joint, vehicle.as_ref());
            }
        }
    }

    fn named(&self, name: &str) -> Fields {
        Fields::named(name).text("group", &self.robot.name)
    }

    fn body(&self, body: &Body) -> Value {
        let mut fields = self
            .named(&self.links[body.link])
            .flag("fixed", body.fixed, false)
            .pose(&self.layout.poses[body.link]);
        if !body.fixed {
            let tensor = body.mass.inertia;
            let entries = [
                ("xx", 0, 0),
                ("yy", 1, 1),
                ("zz", 2, 2),
                ("xy", 0, 1),
                ("xz", 0, 2),
                ("yz", 1, 2),
            ];
            let entries = entries.into_iter().filter(|&(_, row, column)| {
                row == column || tensor[(row, column)].abs() > 1e-12 * tensor.amax()
            });
            fields = fields
                .with("mass", number(body.mass.mass))
                .with("center_of_mass", vector(&body.mass.center))
                .with(
                    "inertia",
                    Value::record(
                        entries.map(|(name, row, column)| (name, number(tensor[(row, column)]))),
                    ),
                );
        }
        let shapes = Value::list(body.shapes.iter().map(|shape| self.shape(shape)));
        // As in ROS: links are drawn to overlap, and are not meant to touch each other.
        fields
            .flag("self_collide", false, true)
            .with("shapes", Some(shapes).filter(|shapes| !shapes.is_empty()))
            .record()
    }

    fn shape(&self, shape: &Shape) -> Value {
        let round = |radius: f64| Fields::default().with("radius", number(radius));
        let geometry = match shape.geometry {
            Geometry::Box { size } => Fields::default().with("size", vector(&size)).tagged("Box"),
            Geometry::Sphere { radius } => round(radius).tagged("Sphere"),
            Geometry::Cylinder { radius, length } => round(radius)
                .with("length", number(length))
                .tagged("Cylinder"),
            Geometry::Capsule { radius, length } => round(radius)
                .with("length", number(length))
                .tagged("Capsule"),
            Geometry::Mesh(ref mesh) => Fields::default()
                .text("file", &mesh.file.relative_to(self.scene))
                .with("scale", mesh.scale.map(number))
                .with(
                    "stretch",
                    (mesh.stretch != Vector::repeat(1.0)).then(|| vector(&mesh.stretch)),
                )
                .tagged("Mesh"),
            _ => Value::tag("Plane"),
        };
        let color = if shape.visible {
            shape.color.map(|color| color.to_string())
        } else {
            Some(UNSEEN.into())
        };
        let fields = Fields::default()
            .with("geometry", geometry)
            .pose(&shape.pose);
        fields
            .with("color", color.map(|color| Value::text(&color)))
            .flag("collide", shape.collides, true)
            .record()
    }

    fn joint(&mut self, index: usize, joint: &Joint, vehicle: Option<&drives::Vehicle>) {
        let (layout, name) = (self.layout, self.joints[index].clone());
        let [base, body] =
            [joint.parent, joint.child].map(|link| &layout.bodies[layout.body_of[link]]);
        let frame = layout.poses[body.link].inv_mul(&layout.poses[joint.child]);
        let has_axis = joint.has_position() || joint.kind == Kind::Planar;
        let mut fields = (self.named(&name))
            .with("kind", Value::tag(&format!("{:?}", joint.kind)))
            .text(
                "base",
                if is_ground(base) {
                    "world"
                } else {
                    &self.links[base.link]
                },
            )
            .text("body", &self.links[body.link])
            .offset("anchor", &frame.translation.vector)
            .with("axis", has_axis.then(|| vector(&(frame * joint.axis))));
        if joint.has_position() {
            let start = layout.positions[index];
            let range = joint
                .range
                .map(|[low, high]| [low.min(start), high.max(start)]);
            let damper = || {
                Fields::default()
                    .with("damping", number(joint.damping))
                    .record()
            };
            fields = fields
                .with("start_position", (start != 0.0).then(|| number(start)))
                .with("limits", range.map(|range| Value::tuple(range.map(number))))
                .with(
                    "brake",
                    (joint.friction > 0.0).then(|| number(joint.friction)),
                )
                .with("spring", (joint.damping > 0.0).then(damper));
            if !self.mimic(joint, &name) {
                fields = fields.with("drive", self.drive(joint, &name, start, vehicle));
            }
        }
        self.import.records.push(("joints", fields.record()));
    }

    /// Couples a joint to its leader, if it has one.
    fn mimic(&mut self, joint: &Joint, name: &str) -> bool {
        let Some(mimic) = &joint.mimic else {
            return false;
        };
        let Some((leader, _)) = bodies::leader(self.robot, joint) else {
            let message = format!(
                "it cannot mimic `{}`: that needs another joint that turns or slides",
                mimic.leader
            );
            self.import.remarks.push(read::warning(
                joint.line,
                &joint.name,
                &message,
                "It gets a drive of its own.",
            ));
            return false;
        };
        let kind = Fields::default()
            .text("leader", &self.joints[leader])
            .text("follower", name)
            .with("multiplier", number(mimic.multiplier));
        let name = self.names.fresh(&format!("{name}_mimic"));
        self.import.records.push((
            "couplings",
            self.named(&name)
                .with("kind", kind.tagged("Mimic"))
                .record(),
        ));
        true
    }
}

/// Whether a body is nothing but the world.
fn is_ground(body: &Body) -> bool {
    body.fixed && body.shapes.is_empty()
}
