use base64::Engine;
use trunnion_import::{MeshOptions, Up};

use super::*;

pub fn text_stl() -> String {
    let facet = |corners: &Triangle| {
        let vertices = corners
            .map(|[x, y, z]| format!("vertex {x} {y} {z}\n"))
            .concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!(
        "solid a vertex\n{}endsolid a vertex\n",
        cube(0.0, 2.0).iter().map(facet).collect::<String>()
    )
}

/// An L of area 3 and height 1, whose ends start at a corner that does not see them whole.
pub const OBJ: &str = "# an L\no l\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n\
    v 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 0 0 1\nv 2 0 1\nvn 0 0 1\nf 1 6 5 4 3 2\nf -6//1 -5//1 -4//1 \\\n-3//1 -2//1 -1//1\n\
    f 1/1 2/1 8/1 7/1\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n";

/// A corner of a unit cube, in centimetres, made 2 × 3 × 1 and placed twice.
pub const COLLADA: &str = r##"<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array>0 0 0 1 0 0 0 1 0 0 0 1</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="2"><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/><p>9 0 9 2 9 1 9 0 9 1 9 3</p></triangles>
<polylist><input semantic="VERTEX" offset="0"/><vcount>3 3</vcount><p>1 2 3 2 0 3</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w">
<node id="n"><scale>2 3 1</scale><instance_geometry url="#g"/></node>
<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate><instance_node url="#n"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>"##;

/// A corner of a unit cube, mirrored and made 2 × 3 × 4 by two nodes.
fn gltf(uri: &str) -> (String, Vec<u8>) {
    let corners = [0_f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]
        .map(f32::to_le_bytes)
        .concat();
    let json = r#"{"scenes": [{"nodes": [0]}], "nodes": [{"children": [1], "scale": [-2, 3, 4]}, {"mesh": 0, "translation": [0, 1, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4}, {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 12}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{URI}]}"#;
    (
        json.replace("URI", uri),
        [&corners[..], &[0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]].concat(),
    )
}

pub fn glb() -> Vec<u8> {
    let (json, buffer) = gltf("");
    let length = |count: usize| (count as u32).to_le_bytes();
    let chunks = [
        &length(json.len())[..],
        b"JSON",
        json.as_bytes(),
        &length(buffer.len()),
        b"BIN\0",
        &buffer,
    ]
    .concat();
    [b"glTF", &length(2)[..], &length(chunks.len() + 12), &chunks].concat()
}

pub fn embedded_gltf() -> String {
    gltf(&format!(
        r#""uri": "data:application/octet-stream;base64,{}""#,
        base64::prelude::BASE64_STANDARD.encode(gltf("").1)
    ))
    .0
}

#[test]
fn an_angle_iron_has_its_volume_and_centre_and_is_taken_for_millimetres() {
    let iron = Sample::of(&prism(&ANGLE, [0.0, 200.0]));
    assert_close(iron.volume(), 1900.0 * 200.0, 1e-12);
    assert_close(
        iron.part().mass.center.x,
        (1000.0 * 50.0 + 900.0 * 5.0) / 1900.0,
        1e-12,
    );
    assert_eq!(MeshOptions::proposed(&iron.read()).unit, 1e-3);
    assert_eq!(
        MeshOptions::proposed(&Sample::of(&cube(0.0, 1.2)).read()).unit,
        1.0
    );
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    for (name, text, volume) in [("a.stl", text_stl(), 8.0), ("a.obj", OBJ.to_owned(), 3.0)] {
        let wide: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            text.to_uppercase(),
        ];
        for bytes in forms.map(String::into_bytes).into_iter().chain([wide]) {
            assert_close(Sample::new(name, bytes).volume(), volume, 1e-12);
        }
    }
}

#[test]
fn a_concave_polygon_is_not_covered_by_a_fan() {
    let down = -nalgebra::Vector3::z();
    let hit = |x, y| {
        Sample::new("l.obj", OBJ)
            .part()
            .surface
            .cast_ray(&[x, y, 5.0].into(), &down)
            .is_some()
    };
    assert!(hit(0.5, 1.5) && !hit(1.2, 1.2));
}

#[test]
fn collada_nodes_and_unit_apply() {
    let sample = Sample::new("a.dae", COLLADA);
    assert_close(sample.volume(), 2e-6, 1e-12);
    assert_eq!((sample.read().solids(), sample.read().up), (2, Up::Z));
    assert_close(sample.read().bounds()[1].x, 10.0, 1e-12);
}

#[test]
fn gltf_reads_alike_with_its_buffer_anywhere() {
    let (json, buffer) = gltf(r#""uri": "my%20buffer.bin""#);
    let beside = Sample::new("a.gltf", json);
    std::fs::write(beside.folder.path().join("my buffer.bin"), buffer).unwrap();
    for sample in [
        beside,
        Sample::new("a.glb", glb()),
        Sample::new("a.gltf", embedded_gltf()),
    ] {
        assert_close(sample.volume(), 4.0, 1e-12);
        assert_eq!(
            sample.read().bounds(),
            [[-2.0, 3.0, 0.0].into(), [0.0, 6.0, 4.0].into()] as [nalgebra::Vector3<f64>; 2]
        );
        assert!(sample.read().remarks.is_empty() && sample.read().up == Up::Y);
    }
}

#[test]
fn a_fine_mesh_keeps_its_volume() {
    assert_close(
        Sample::of(&torus(300)).volume(),
        6.0 * std::f64::consts::PI.powi(2),
        2e-4,
    );
}
