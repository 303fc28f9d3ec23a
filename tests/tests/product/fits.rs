//! Warnings about fits that a mesh's facets or convex pieces spoil.

use std::f64::consts::{PI, TAU};

use tempfile::TempDir;
use trunnion_sim::check;
use trunnion_tests::{run, start};

/// A tapered bush 20 mm long, whose bore has this many flats with their corners on a
/// circle of 10.04 mm. It starts at a height over the foot of a shaft 50 mm tall.
fn bush_and_shaft(folder: &TempDir, flats: u32, shaft: f64, height: f64, options: &str) -> String {
    let profile = [(5.02, 0.0), (15.0, 0.0), (13.0, 20.0), (5.02, 20.0)];
    let corner = |flat: u32, point: usize| {
        let (sin, cos) = (TAU * f64::from(flat % flats) / f64::from(flats)).sin_cos();
        let (radius, z) = profile[point % 4];
        format!("v {} {} {z}\n", radius * cos, radius * sin)
    };
    let face = |(i, j)| {
        [
            corner(i, j),
            corner(i + 1, j),
            corner(i + 1, j + 1),
            corner(i, j + 1),
        ]
        .concat()
    };
    let quads = (0..flats).flat_map(|flat| (0..4).map(move |point| (flat, point)));
    let path = folder.path().join(format!("bush{flats}.obj"));
    std::fs::write(
        &path,
        quads
            .map(|quad| face(quad) + "f -4 -3 -2 -1\n")
            .collect::<String>(),
    )
    .unwrap();
    format!(
        r#"solver: (step: 0.001), bodies: [
            (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
            (name: "shaft", fixed: true, position: (0, 0, 0.025),
             shapes: [(geometry: Cylinder(radius: "{shaft} mm / 2", length: 0.05))]),
            (name: "bush", position: (0, 0, {height}),
             shapes: [(geometry: Mesh(file: {path:?}, scale: "1 mm", {options}))])]"#
    )
}

fn warnings(scene: &str) -> Vec<String> {
    let found = start(scene).spoiled_fits();
    found.into_iter().map(|warning| warning.message).collect()
}

#[test]
fn a_bush_is_warned_of_if_it_cannot_slide_down_its_shaft_and_only_then() {
    let folder = TempDir::new().unwrap();
    let cases = [
        (16, 10.0, "collision: Triangles", Some("facets")),
        (16, 9.8, "collision: Triangles", None),
        (48, 10.0, "collision: Triangles", None),
        (
            48,
            10.0,
            r#"collision: Pieces, tolerance: "0.3 mm""#,
            Some("convex pieces"),
        ),
        (
            48,
            10.0,
            r#"collision: Pieces, tolerance: "0.002 mm""#,
            None,
        ),
        (48, 10.0, "collision: Hull", Some("convex pieces")),
        (48, 9.0, "collision: Pieces", None),
        (16, 10.0, "", None),
    ];
    for (flats, shaft, options, cause) in cases {
        let scene = bush_and_shaft(&folder, flats, shaft, 0.051, options);
        let [height] = run(&scene, 0.03, ["bush.z"]);
        let found = warnings(&scene);
        assert_eq!(
            height.last() > 0.0499,
            cause.is_some(),
            "{flats}, {options}"
        );
        assert_eq!(
            found.len(),
            usize::from(cause.is_some()),
            "{flats}, {options}: {found:?}"
        );
        let names_all = |text: &String| text.contains("`shaft`") && text.contains(cause.unwrap());
        assert!(found.iter().all(names_all), "{found:?}");
    }
}

#[test]
fn the_warning_gives_the_width_across_the_flats_in_place_of_an_overlap() {
    let folder = TempDir::new().unwrap();
    let scene = bush_and_shaft(&folder, 16, 10.0, 0.01, "collision: Triangles");
    let found = check(&trunnion_tests::model(&scene)).problems;
    let across = format!("only {:.3}", 10.04 * (PI / 16.0).cos());
    assert!(
        found.len() == 1 && found[0].message.contains(&across),
        "{found:?}"
    );
}

#[test]
fn a_shaft_that_is_too_wide_as_drawn_is_no_fault_of_the_mesh() {
    let folder = TempDir::new().unwrap();
    assert!(warnings(&bush_and_shaft(&folder, 16, 11.0, 0.051, "")).is_empty());
}

#[test]
fn a_key_that_convex_pieces_wedge_in_a_bore_is_warned_of() {
    let folder = TempDir::new().unwrap();
    let keyed = |options: &str| {
        let scene = bush_and_shaft(&folder, 48, 10.0, 0.01, options);
        scene.replace(
            r#"Cylinder(radius: "10 mm / 2", length: 0.05)"#,
            "Box(size: (0.007, 0.007, 0.05))",
        )
    };
    let found = warnings(&keyed(r#"collision: Pieces, tolerance: "1.5 mm""#));
    assert!(
        found.len() == 1 && found[0].contains("drawn clear of `shaft`"),
        "{found:?}"
    );
    assert!(warnings(&keyed("collision: Triangles")).is_empty());
}
