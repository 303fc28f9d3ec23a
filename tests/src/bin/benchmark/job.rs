//! A scene as the peers get it: JSON, with each body's frame at its centre of mass and along its principal axes.

use nalgebra::{Isometry3, Matrix3, Quaternion, Rotation3, UnitQuaternion, Vector3};
use serde_json::{Value, json};
use trunnion_scene::{
    BodyId, Drive, Expr, Geometry, Joint, JointKind, Model, Shape, Signal, Signals,
};
use trunnion_sim::mass_properties;

/// The job, and the pose in which each body starts.
pub fn describe(model: &Model, steps: u64) -> (Value, Vec<Isometry3<f64>>) {
    let (bodies, starts): (Vec<_>, _) = model
        .bodies
        .entries()
        .map(|(id, _)| body(model, id))
        .unzip();
    let joints: Vec<_> = model
        .joints
        .iter()
        .map(|it| joint(model, it, steps))
        .collect();
    let mut shapes = model.bodies.iter().flat_map(|body| &body.shapes);
    let material = shapes.next().expect("every case has a shape").material;
    let job = json!({
        "step": model.solver.step,
        "steps": steps,
        "friction": model.materials[material].friction,
        "bodies": bodies,
        "joints": joints,
    });
    (job, starts)
}

/// The job of a mechanism that runs by itself, with its velocities and each joint's kind.
pub fn mechanism(model: &Model, steps: u64) -> Value {
    let bodies = model.bodies.entries().map(|(id, drawn)| {
        let (mut record, _) = body(model, id);
        record["velocity"] = drawn.velocity.as_slice().into();
        record["angular_velocity"] = drawn.angular_velocity.as_slice().into();
        record
    });
    let joints = model.joints.iter().map(|drawn| {
        let mut record = joint(model, drawn, steps);
        record["kind"] = format!("{:?}", drawn.kind).into();
        if let JointKind::Universal { second_axis } = drawn.kind {
            let axes = [*drawn.axis, *second_axis, drawn.axis.cross(&second_axis)];
            let turn = UnitQuaternion::from_basis_unchecked(&axes);
            let frame = Isometry3::from_parts(drawn.anchor.into(), turn);
            record["kind"] = "Universal".into();
            record["frame"] = json!(pose(&(model.bodies[drawn.body].pose * frame)));
        }
        record
    });
    json!({
        "step": model.solver.step,
        "steps": steps,
        "bodies": bodies.collect::<Vec<_>>(),
        "joints": joints.collect::<Vec<_>>(),
    })
}

/// A position, then a quaternion with its real part first.
fn pose(pose: &Isometry3<f64>) -> [f64; 7] {
    let (at, turn) = (pose.translation, pose.rotation);
    [at.x, at.y, at.z, turn.w, turn.i, turn.j, turn.k]
}

/// The inverse of [`pose`].
pub fn isometry([x, y, z, w, i, j, k]: [f64; 7]) -> Isometry3<f64> {
    let turn = UnitQuaternion::new_normalize(Quaternion::new(w, i, j, k));
    Isometry3::from_parts([x, y, z].into(), turn)
}

fn body(model: &Model, id: BodyId) -> (Value, Isometry3<f64>) {
    let body = &model.bodies[id];
    let (mass, center, inertia) = match mass_properties(model, id) {
        Ok(given) if !body.fixed => (given.mass, given.center, given.inertia),
        _ => (0.0, Vector3::zeros(), Matrix3::identity()),
    };
    let (mut moments, mut axes) = (inertia.diagonal(), Matrix3::identity());
    if (inertia - Matrix3::from_diagonal(&moments)).amax() > 1e-12 * moments.max() {
        let eigen = inertia.symmetric_eigen();
        (moments, axes) = (eigen.eigenvalues, eigen.eigenvectors);
        axes *= axes.determinant().signum();
    }
    let turn = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(axes));
    let body_from_principal = Isometry3::from_parts(center.into(), turn);
    let shape = |shape: &Shape| {
        let (kind, half) = match shape.geometry {
            Geometry::Plane => ("plane", [0.0; 3]),
            Geometry::Box { size } => ("box", (size / 2.0).into()),
            Geometry::Sphere { radius } => ("sphere", [radius; 3]),
            Geometry::Cylinder { radius, length } => ("cylinder", [radius, radius, length / 2.0]),
            _ => unreachable!("the cases have no other shapes"),
        };
        json!({"kind": kind, "half": half, "pose": pose(&body_from_principal.inv_mul(&shape.pose))})
    };
    let world_from_principal = body.pose * body_from_principal;
    let record = json!({
        "pose": pose(&world_from_principal),
        "mass": mass,
        "moments": moments.as_slice(),
        "shapes": body.shapes.iter().map(shape).collect::<Vec<_>>(),
    });
    (record, world_from_principal)
}

/// The cases' drives depend on the time alone.
struct Clock(f64);

impl Signals for Clock {
    fn time(&self) -> f64 {
        self.0
    }

    fn read(&self, _: Signal) -> f64 {
        f64::NAN
    }
}

/// Its frame is in the world, with Z along the axis. `path` is a drive's position at the end of each step.
fn joint(model: &Model, joint: &Joint, steps: u64) -> Value {
    let step = model.solver.step;
    let targets = |target: &Expr| -> Vec<f64> {
        let times = (1..=steps).map(|index| index as f64 * step);
        times.map(|time| target.eval(&Clock(time), &[])).collect()
    };
    let path = match &joint.drive {
        Some(Drive::Position { target, .. }) => targets(target),
        Some(Drive::Speed { target, .. }) => {
            let advance = |position: &mut f64, speed: f64| {
                *position += speed * step;
                Some(*position)
            };
            targets(target).into_iter().scan(0.0, advance).collect()
        }
        _ => Vec::new(),
    };
    let turn = UnitQuaternion::rotation_between_axis(&Vector3::z_axis(), &joint.axis);
    let frame = Isometry3::from_parts(joint.anchor.into(), turn.unwrap_or_default());
    json!({
        "slides": joint.kind == JointKind::Prismatic,
        "base": joint.base.map(BodyId::index),
        "body": joint.body.index(),
        "frame": pose(&(model.bodies[joint.body].pose * frame)),
        "path": path,
    })
}
