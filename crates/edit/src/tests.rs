use nalgebra::{Point3, UnitQuaternion, Vector3};
use proptest::prelude::*;
use trunnion_scene::{BodyId, DisplayUnits, Document, Edit, Geometry, Path, Value, schema};
use trunnion_sim::mass_properties;

use crate::copies::copies;
use crate::merging::{merge, split};
use crate::motion::Motion;
use crate::spread::spread;
use crate::values;

/// A lopsided, turned arm on a post, with a wheel, a spring to the world and a point.
const RIG: &str = r#"Scene(
    version: 1,
    parameters: [(name: "track", value: "2 m")],
    bodies: [
        (name: "post", fixed: true, shapes: [(geometry: Box(size: (0.1, 0.1, 0.1)))]),
        (name: "arm", position: (1, 0.5, 2), rotation: (0.3, 0.2, 0.5), shapes: [
            (geometry: Extrusion(outline: [(0, 0), (0.4, 0.1), (0.1, 0.3)], depth: 0.1), position: (0.1, 0.2, 0.3), rotation: (0.5, 0.1, 0)),
            (geometry: Cone(radius: 0.1, length: 0.5), position: (0, 0.1, 0), rotation: ("90 deg", 0, 0)),
        ]),
        (name: "wheel", position: (1, "track / 2", 2), mass: 7, shapes: [(geometry: Cylinder(radius: 0.2, length: 0.1), rotation: ("90 deg", 0, 0))]),
    ],
    points: [(name: "valve", body: "wheel", position: (0.1, 0.05, 0))],
    joints: [
        (name: "shoulder", kind: Prismatic, base: "post", body: "arm", anchor: (0.1, 0.2, 0)),
        (name: "axle", kind: Revolute, base: "arm", body: "wheel", anchor: (0, -0.1, 0), axis: (0, 1, 0)),
    ],
    springs: [(name: "strut", base: "world", base_anchor: (0, 1, 3), body: "wheel", anchor: (0, 0.1, 0), stiffness: 100)],
)
"#;

fn body(index: usize) -> Path {
    Path::from("bodies").index(index)
}

fn edited(text: &str, edit: impl FnOnce(&Document) -> Edit) -> Document {
    let mut document = Document::from_text(text);
    document.apply(edit(&document)).unwrap();
    assert_eq!(document.problems(), [], "{}", document.text());
    document
}

fn copied(motion: Motion) -> Document {
    edited(RIG, |rig| {
        copies(rig, &[body(1), body(2)], &[motion]).unwrap().0
    })
}

fn center(document: &Document, index: usize) -> Vector3<f64> {
    let (model, id) = (document.model(), BodyId::new(index));
    let mass = mass_properties(model, id).unwrap();
    mass.transformed(&model.bodies[id].pose).center
}

/// The ends of each spring, in the world.
fn springs(document: &Document) -> Vec<[Vector3<f64>; 2]> {
    let model = document.model();
    let ends = |spring: &trunnion_scene::Spring| {
        let anchor = model.bodies[spring.body].pose * Point3::from(spring.anchor);
        [spring.base_anchor, anchor.coords]
    };
    model.springs.iter().map(ends).collect()
}

#[test]
fn any_mirror_puts_the_mass_and_the_springs_of_a_copy_at_their_images() {
    for normal in [
        Vector3::x(),
        Vector3::y(),
        Vector3::z(),
        Vector3::new(0.48, 0.6, 0.64),
    ] {
        let mirror = Motion::mirror(Point3::new(0.3, -0.2, 0.1), normal);
        let document = copied(mirror);
        for original in [1, 2] {
            let image = mirror.point(center(&document, original));
            assert!(
                (center(&document, original + 2) - image).norm() < 1e-8,
                "{normal}"
            );
        }
        let springs = springs(&document);
        for (end, image) in springs[0].into_iter().zip(springs[1]) {
            assert!((mirror.point(end) - image).norm() < 1e-8);
        }
    }
}

#[test]
fn a_mirrored_wheel_keeps_its_expression_and_rolls_the_same_way() {
    let document = copied(Motion::mirror(Point3::origin(), Vector3::y()));
    let y = document.get(&body(4).field("position").index(1)).unwrap();
    assert_eq!(y.as_text().unwrap(), "-track / 2");
    let model = document.model();
    let joints: Vec<_> = model.joints.iter().map(|joint| &*joint.name).collect();
    assert_eq!(joints, ["shoulder", "axle", "shoulder2", "axle2"]);
    let axle = model.joints.iter().last().unwrap();
    assert_eq!(
        (axle.base, axle.body),
        (Some(BodyId::new(3)), BodyId::new(4))
    );
    assert_eq!((axle.anchor.y, axle.axis.y), (0.1, 1.0));
}

#[test]
fn merging_keeps_the_mass_where_it_was_and_splitting_gives_the_shapes_back() {
    let rig = Document::from_text(RIG);
    let mass = |document: &Document, index| {
        mass_properties(document.model(), BodyId::new(index))
            .unwrap()
            .mass
    };
    let merged = edited(RIG, |rig| merge(rig, &[1, 2].map(BodyId::new)).unwrap());
    let whole = mass(&rig, 1) + 7.0;
    let middle = (center(&rig, 1) * mass(&rig, 1) + center(&rig, 2) * 7.0) / whole;
    assert!((mass(&merged, 1) - whole).abs() < 1e-7 && (center(&merged, 1) - middle).norm() < 1e-8);
    assert_eq!(merged.model().joints.len(), 1);
    assert!((springs(&merged)[0][1] - springs(&rig)[0][1]).norm() < 1e-8);

    let parted = edited(&merged.text(), |merged| {
        split(merged, BodyId::new(1), DisplayUnits::default()).0
    });
    let wheel = &parted.model().bodies[BodyId::new(3)];
    assert!(matches!(
        wheel.shapes[0].geometry,
        Geometry::Cylinder { .. }
    ));
    assert!((center(&parted, 3) - center(&rig, 2)).norm() < 1e-8);
    assert!(((1..4).map(|index| mass(&parted, index)).sum::<f64>() - whole).abs() < 1e-6);
}

#[test]
fn merging_is_refused_where_an_expression_would_lose_its_body() {
    let text = RIG.replace(
        "    points:",
        "    probes: [(name: \"h\", value: \"wheel.z\")],\n    points:",
    );
    let refusal = merge(&Document::from_text(&text), &[1, 2].map(BodyId::new));
    assert!(refusal.unwrap_err().message.contains("`wheel`"));
}

#[test]
fn an_edit_spreads_only_to_records_that_have_such_a_value() {
    let set = |path: Path| Edit::Set {
        path,
        value: Value::number(0.3),
    };
    let radius = body(2)
        .field("shapes")
        .index(0)
        .field("geometry")
        .field("radius");
    let edit = Edit::Batch(vec![set(radius), set(body(2).field("mass"))]);
    let document = edited(RIG, |rig| spread(rig, edit, &body(2), &[body(1), body(2)]));
    assert_eq!(document.model().bodies[BodyId::new(1)].mass, Some(0.3));
    assert_eq!(document.text().matches("radius: 0.3").count(), 1);
}

proptest! {
    #[test]
    fn angles_give_their_orientation_back_even_at_quarter_turns(eighths in [-8..8, -8..8, -8..8], near in -3.0..3.0) {
        let [roll, pitch, yaw] = eighths.map(|count| f64::from(count) * std::f64::consts::FRAC_PI_4);
        let orientation = UnitQuaternion::from_euler_angles(roll, pitch, yaw);
        let found = values::angles(orientation, Vector3::repeat(near));
        let again = UnitQuaternion::from_euler_angles(found.x, found.y, found.z);
        prop_assert!((again / orientation).imag().norm() < 1e-9);
    }
}

#[test]
fn a_shape_that_is_switched_to_another_kind_fills_the_same_box() {
    let text = r#"Scene(version: 1, bodies: [(name: "pin", shapes: [
        (geometry: Revolution(profile: [(0, 0.01), (0.003, 0.01), (0.002, 0.03), (0, 0.03)]), rotation: ("90 deg", 0, 0)),
    ])])"#;
    let path = body(0).field("shapes").index(0).field("geometry");
    for kind in [
        "Box",
        "Cylinder",
        "Capsule",
        "Cone",
        "Ellipsoid",
        "Extrusion",
        "Hull",
    ] {
        let to = schema::GEOMETRIES
            .iter()
            .find(|it| it.name == kind)
            .unwrap();
        let document = edited(text, |old| {
            crate::switch_geometry(old, DisplayUnits::default(), &path, to).unwrap()
        });
        let shape = &document.model().bodies[BodyId::new(0)].shapes[0];
        let corners = trunnion_sim::geometry(&shape.geometry)
            .unwrap()
            .tessellate();
        let corners = corners
            .positions
            .iter()
            .map(|&at| (shape.pose * Point3::from(at)).coords);
        let low = corners.clone().reduce(|a, b| a.inf(&b)).unwrap();
        let high = corners.reduce(|a, b| a.sup(&b)).unwrap();
        let errors = [
            low - Vector3::new(-3e-3, -0.03, -3e-3),
            high - Vector3::new(3e-3, -0.01, 3e-3),
        ];
        let allowed = if kind == "Hull" { 2e-4 } else { 1e-9 };
        assert!(
            errors.iter().all(|error| error.amax() < allowed),
            "{}",
            document.text()
        );
    }
}
