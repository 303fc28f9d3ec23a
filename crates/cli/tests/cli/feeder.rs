//! A feeder's figures in `run` and `study`, and the pictures of `drop`.

use crate::Harness;

/// A belt that carries a carton at 0.5 m/s through a zone, and against a bar.
const LINE: &str = r#"Scene(version: 1,
    bodies: [
        (name: "belt", fixed: true, position: (0, 0, -0.05), shapes: [(geometry: Box(size: (4, 1, 0.1)), surface_velocity: (0.5, 0, 0))]),
        (name: "bar", fixed: true, position: (1.05, 0, 0.05), shapes: [(geometry: Box(size: (0.1, 1, 0.08)))]),
        (name: "carton", position: (0, 0, 0.05), shapes: [(geometry: Box(size: (0.2, 0.2, 0.1)))]),
    ],
    zones: [(name: "eye", region: Box(size: (0.2, 1, 1)), position: (0.4, 0, 0), travel: (1, 0, 0))],
)"#;

#[test]
fn run_names_a_jam_with_its_place_and_is_still_a_success() {
    let harness = Harness::new(LINE);
    let done = harness.call("run scene.ron --duration 4 --strict --report run.html");
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(
        done.err
            .starts_with("note: 1 part jammed at `bar`, at (900, 0, 50) mm"),
        "{}",
        done.err
    );
    let page = harness.read("run.html");
    assert!(page.contains("<h2>Jams</h2>") && page.contains("<td>0 of 1"));
}

#[test]
fn run_notes_a_fill_that_has_found_no_room_for_all_its_parts() {
    // Without gravity the first ball stays where it is, and a region of no size holds only one.
    let harness = Harness::new(
        r#"Scene(version: 1, gravity: (0, 0, 0), parameters: [(name: "count", value: 3)],
            bodies: [(name: "ball", shapes: [(geometry: Sphere(radius: 0.1))])],
            emitters: [(name: "fill", parts: [(part: "ball")], count: "count", region: Box(size: (0, 0, 0)))])"#,
    );
    let short = harness.call("run scene.ron --duration 0.1 --strict");
    assert_eq!(short.status, 0, "{}", short.err);
    assert!(short.err.contains("note: `fill` has made 1 of its 3 parts"));
    let whole = harness.call("run scene.ron --duration 0.1 --set count=1");
    assert!(!whole.err.contains("note"), "{}", whole.err);
}

#[test]
fn study_has_the_speed_of_a_zone_that_is_empty_at_its_end() {
    let probes =
        "--probe eye.count --probe round(1000*eye.speed) --probe eye.yield --probe jams.total";
    let done = Harness::new(LINE).call(&format!("study scene.ron --duration 4 {probes} --csv -"));
    assert!(
        done.out.contains("0,500,1,1") && done.out.contains("jammed at `bar`"),
        "{}{}",
        done.out,
        done.err
    );
}

#[test]
fn drop_writes_a_picture_of_each_pose() {
    let harness = Harness::new(LINE);
    let done = harness.call("drop scene.ron --part carton --drops 40 --report poses.html");
    assert_eq!(done.out.lines().count(), 3, "{}{}", done.out, done.err);
    assert_eq!(harness.read("poses.html").matches("<img").count(), 2);
}
