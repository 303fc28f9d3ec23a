//! Measured data, in files as loggers and spreadsheets save them.

use trunnion_scene::Document;

/// A scene with the measurement `log` of this file, and with these further fields.
fn scene(file: impl AsRef<[u8]>, fields: &str) -> Document {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("log.csv"), file).unwrap();
    let text =
        format!(r#"Scene(version: 1, measurements: [(name: "log", file: "log.csv", {fields})])"#);
    std::fs::write(folder.path().join("scene.ron"), text).unwrap();
    Document::open(folder.path().join("scene.ron")).unwrap()
}

/// Checks that the measurement rises from 1.5 at time zero to 2.5 a second later.
#[track_caller]
fn assert_ramp(file: impl AsRef<[u8]>, fields: &str) {
    let (scene, file) = (scene(&file, fields), String::from_utf8_lossy(file.as_ref()));
    assert_eq!(scene.problems(), [], "{file}");
    let log = scene.model().measurements.iter().next().unwrap();
    for time in [0.0, 0.25, 1.0] {
        assert!((log.at(time).unwrap() - 1.5 - time).abs() < 1e-9, "{file}");
    }
    assert_eq!(log.at(1.01), None);
}

#[test]
fn every_way_to_save_a_table_gives_the_same_numbers() {
    for file in [
        "t,v\n0,1.5\n1,2.5",
        "\u{feff}t;v\r\n0;1,5\r\n\r\n;\r\n1;2,5\r\n",
        "t\tv\r0,0\t1,5\r1,0\t2,5\r",
        "Trial 3, truck 2\nChannel;v\nRate;100\n\nt;x;v;;\ns;m;m/s;;\n0;7;1,5;;\n1;8;2,5;;\nEnd of log\n",
        "sep=;\nTime [ms];V [km/h]\n0;5,4\n1.000,0;9\n",
        "t,v\n[ms],[mm]\n0,\"1,500\"\n1000.0,\"2,500\"\n",
        "\"t\",\"v\"\n\"0\",\"1,5\"\n\"1\",\"2,5\"\n",
        "# made by a logger\n#  t   v\n  0   1.5e0\n# paused\n  1   +2.5\n",
        "time_ms,x,v\n0,1,1.5\n200,2,\n400,3,NaN\n600,,#N/A\n1000,4,2.5\n",
        "clock;v\n30.12.2026 23:59:59,5;1,5\n31.12.2026 00:00:00,5;2,5\n",
        "t|v (mm)\n0|1 500\n1|2'500\n",
    ] {
        assert_ramp(file, r#"column: "v""#);
    }
    assert_ramp(b"t [\xb5s];v\n0;1,5\n1000000;2,5", r#"column: "v""#);
    let wide = "\u{feff}t\tv\n0\t1.5\n1\t2.5"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_ramp(Vec::from_iter(wide), r#"column: "v""#);
}

#[test]
fn fields_say_what_the_file_does_not() {
    assert_ramp("0 7 1.5\n1 8 2.5", r#"column: "3""#);
    assert_ramp("Rate;100\nt;v [mm];v\n0;1500;0\n1;2500;0", r#"column: "2""#);
    assert_ramp(
        "v,stamp\n-3,7000\n-5,8000",
        r#"column: "v", unit: "-0.5 m", time: "stamp", time_unit: "ms", start: 7"#,
    );
    assert_ramp("t,force_l\n0,1.5\n1,2.5", r#"column: "force_l", unit: """#);
}

#[test]
fn a_file_that_is_ambiguous_or_wrong_is_refused_with_the_cause() {
    for (file, cause) in [
        (
            "t;v\n0;1,500\n1;2,500",
            "line 2: the mark in `1,500` could be for decimals or for thousands",
        ),
        ("t;v\n0,5;1\n\n1;2.5", "line 4: `2.5` is not a number"),
        (
            "t,v\r\n0,0,1,5\r\n",
            "line 2: the row has 4 cells, and the header 2",
        ),
        ("t,v\r\n1,1\r\n0,2\r\n", "line 3: the time `0` is before"),
        ("t,v\n0,1\nMean,1", "line 3: `Mean` is not a time"),
        ("t,v,v\n0,1,2", "columns 2 and 3 are both `v`"),
        ("t,speed\n0,1", "The headings are t, speed"),
        ("v,t\n0,1", "also the column of the time"),
        ("t,v [furlong]\n0,1", "the unit `furlong`"),
        ("t [m],v\n0,1", "Give `time_unit`"),
        ("t,v\n0,\n1,", "is empty"),
        ("t,v\n1700000000,1\n1700000001,2", "`start: 1700000000`"),
        ("PK\u{3}\u{4}\0\0", "not text"),
        ("", "no column"),
    ] {
        let scene = scene(file, r#"column: "v""#);
        assert!(
            matches!(scene.problems(), [it] if it.to_string().contains(cause)),
            "{:?}",
            scene.problems()
        );
    }
    let scene = scene("t,x_mm\n0,1", r#"column: "x_mm""#);
    assert!(
        scene.problems()[0]
            .message
            .contains("may or may not be its unit")
    );
}

#[test]
fn a_measurement_has_the_dimension_of_its_unit() {
    let file = "t,v [km/h]\n0,1";
    assert_eq!(
        scene(file, r#"column: "v", compare: "t * 1 m/s^2""#).problems(),
        []
    );
    assert_eq!(
        scene(file, r#"column: "v", compare: "energy.total""#)
            .problems()
            .len(),
        1
    );
}
