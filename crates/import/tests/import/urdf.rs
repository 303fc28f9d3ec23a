use trunnion_import::Import;
use trunnion_scene::{Document, Drive, JointKind};

use super::*;

const SOLID: &str = r#"<inertial><mass value="2"/><inertia ixx="1" iyy="1" izz="1"/></inertial>"#;

/// One element a line, from line 2 on.
pub fn arm() -> String {
    let joint = |name, kind, parent, child, more| {
        format!(
            r#"<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{more}</joint>"#
        )
    };
    let lines = [
        r#"<robot name="arm"><link name="world"/><material name="red"><color rgba="1 0 0 1"/></material>"#.to_owned(),
        format!(r#"<link name="3d base">{SOLID}<visual><geometry><mesh filename="package://other_name/Meshes/cube.stl" scale="2 2 2"/></geometry><material name="red"/></visual></link>"#),
        format!(r#"<link name="arm">{SOLID}<collision><geometry><mesh filename="package://other_name/lost.stl"/></geometry></collision></link>"#),
        r#"<link name="tip"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>"#.to_owned(),
        r#"<link name="finger"><inertial><mass value="5"/><inertia ixx="1" iyy="1" izz="3"/></inertial><collision><geometry><sphere radius="1"/></geometry></collision></link>"#.to_owned(),
        joint("lift", "prismatic", "world", "3d base", r#"<axis xyz="0 0 1"/><limit lower="0.5" upper="1" effort="10" velocity="1"/>"#),
        joint("arm", "revolute", "3d base", "arm", r#"<limit effort="0" velocity="0"/><dynamics damping="3" friction="4"/>"#),
        joint("tool", "fixed", "arm", "tip", r#"<origin xyz="1 0 0" rpy="0.3 1.5707963267948966 0"/><axis xyz="0 0 0"/>"#),
        joint("grip", "continuous", "tip", "finger", r#"<mimic joint="arm" multiplier="-2" offset="0.1"/>"#),
    ];
    format!(
        "<?xml version=\"1.0\"?>\r\n{}\r\n</robot>",
        lines.join("\r\n")
    )
}

pub fn import(sample: &Sample) -> Result<(Document, Vec<Problem>), Problem> {
    let mut scene = Document::default();
    let import = Import::robot(&sample.file, false, &scene.location())?;
    scene.apply(import.edit(&scene)?)?;
    Ok((scene, import.remarks))
}

fn package() -> Sample {
    let sample = Sample::new("urdf/arm.urdf", arm());
    std::fs::create_dir(sample.folder.path().join("meshes")).unwrap();
    std::fs::write(
        sample.folder.path().join("meshes/cube.STL"),
        binary_stl(&cube(0.0, 1.0)),
    )
    .unwrap();
    sample
}

#[test]
fn links_and_joints_become_a_sound_scene() {
    let sample = package();
    let (scene, _) = import(&sample).unwrap();
    assert_eq!(scene.problems(), []);
    let model = scene.model();
    let [base, arm, finger] = model.bodies.iter().collect::<Vec<_>>()[..] else {
        panic!("{}", scene.text())
    };
    assert_eq!((&*base.name, base.pose.translation.z), ("_3d_base", 0.5));
    assert_eq!(
        (
            base.shapes[0].geometry.mesh().unwrap().scale,
            base.shapes[0].color.unwrap().0
        ),
        (Some(2.0), [255, 0, 0, 255])
    );
    assert_eq!(
        (arm.shapes[0].pose.translation.x, model.points.len()),
        (1.0, 1)
    );
    assert_close(finger.inertia.unwrap().m33, 0.4 * 5.0, 1e-9);
    let turned =
        nalgebra::UnitQuaternion::from_euler_angles(0.3 + 0.1, std::f64::consts::FRAC_PI_2, 0.0);
    assert!(
        (finger.pose.rotation.to_rotation_matrix().matrix() - turned.to_rotation_matrix().matrix())
            .norm()
            < 1e-9
    );

    let [lift, turn, grip] = model.joints.iter().collect::<Vec<_>>()[..] else {
        panic!("{}", scene.text())
    };
    assert_eq!(
        (lift.kind, lift.limits, lift.start_position),
        (JointKind::Prismatic, Some([0.5, 1.0]), 0.5)
    );
    assert!(matches!(
        (&lift.drive, &turn.drive, &grip.drive),
        (
            Some(Drive::Position { .. }),
            Some(Drive::Speed { .. }),
            None
        )
    ));
    assert_eq!(
        (
            turn.spring.unwrap().damping,
            turn.brake.as_ref().unwrap().constant()
        ),
        (3.0, Some(4.0))
    );
    assert_eq!((model.inputs.len(), model.couplings.len()), (2, 1));
}

#[test]
fn each_doubt_is_reported_with_its_line() {
    let (_, remarks) = import(&package()).unwrap();
    let doubts = [
        (4, "lost.stl` is missing"),
        (6, "impossible"),
        (7, "rated 10 N, but the weight that it carries needs 88.3 N"),
        (8, "no range"),
        (8, "limit of 0"),
    ];
    assert_eq!(remarks.len(), doubts.len(), "{remarks:?}");
    remarks
        .iter()
        .zip(doubts)
        .for_each(|(remark, (line, words))| assert_says(remark, Some(line), words));
}

#[test]
fn xacro_and_loops_are_refused_with_advice() {
    let macros = "<robot xmlns:xacro=\"http://wiki.ros.org/xacro\">\n<xacro:include filename=\"a\"/></robot>";
    assert_says(
        &import(&Sample::new("a.urdf.xacro", macros)).err().unwrap(),
        Some(2),
        "Expand it with `xacro ",
    );
    let looped = arm().replace(r#"<child link="finger"/>"#, r#"<child link="arm"/>"#);
    assert_says(
        &import(&Sample::new("a.urdf", looped)).err().unwrap(),
        Some(10),
        "two parents",
    );
}

#[test]
fn a_packed_scene_needs_only_its_own_folder() {
    let (sample, elsewhere) = (package(), TempDir::new().unwrap());
    let (mut scene, _) = import(&sample).unwrap();
    scene.save_as(elsewhere.path().join("arm.ron")).unwrap();
    scene.apply(trunnion_import::pack(&scene).unwrap()).unwrap();
    drop(sample);
    assert!(scene.text().contains("\"meshes/cube.STL\""));
    assert_eq!(
        MeshFile::read(&scene.mesh_files()[0].1)
            .unwrap()
            .triangles(),
        12
    );
}
