use std::f64::consts::PI;

use super::*;

/// In inches. The circle #20 of radius 2 lies at Z = 0, and #21 at Z = 3. The faces #40 and #41 fill
/// them, facing down and up, and #32 and #33 are their bounds as seen from between.
pub fn solid(faces: &str, more: &str) -> String {
    format!(
        "ISO-10303-21;\nHEADER;FILE_NAME('it''s; here',());ENDSEC;\nDATA;\n{more}
#1=CARTESIAN_POINT('',(0.,0.,0.));#2=CARTESIAN_POINT('',(0.,0.,3.));#3=DIRECTION('',(0.,0.,1.));
#4=AXIS2_PLACEMENT_3D('',#1,#3,$);#5=AXIS2_PLACEMENT_3D('',#2,$,$); /* frames; */
#6=CARTESIAN_POINT('',(2.,0.,0.));#7=CARTESIAN_POINT('',(2.,0.,3.));#8=VERTEX_POINT('',#6);#9=VERTEX_POINT('',#7);
#10=CIRCLE('',#4,2.);#11=CIRCLE('',#5,2.);#12=PLANE('',#4);#13=PLANE('',#5);
#20=EDGE_CURVE('',#8,#8,#10,.T.);#21=EDGE_CURVE('',#9,#9,#11,.T.);
#22=ORIENTED_EDGE('',*,*,#20,.T.);#23=ORIENTED_EDGE('',*,*,#21,.T.);#24=EDGE_LOOP('',(#22));#25=EDGE_LOOP('',(#23));
#30=FACE_BOUND('',#24,.F.);#31=FACE_BOUND('',#25,.T.);#32=FACE_BOUND('',#24,.T.);#33=FACE_BOUND('',#25,.F.);
#40=ADVANCED_FACE('',(#30),#12,.F.);#41=ADVANCED_FACE('',(#31),#13,.T.);
#50=CLOSED_SHELL('',({faces}));#51=MANIFOLD_SOLID_BREP('',#50);#52=ADVANCED_BREP_SHAPE_REPRESENTATION('',(#51,#4),#53);
#53=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#54)) REPRESENTATION_CONTEXT('',''));
#54=(CONVERSION_BASED_UNIT('INCH',#55) LENGTH_UNIT() NAMED_UNIT(*));#55=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),#56);
#56=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.));\nENDSEC;\nEND-ISO-10303-21;\n"
    )
}

/// Between the two circles, on the surface #61.
pub fn barrel(surface: &str) -> String {
    solid(
        "#40,#41,#60",
        &format!("#60=ADVANCED_FACE('',(#32,#33),#61,.T.);#61={surface};"),
    )
}

/// Over the lower circle.
fn dome(surface: &str) -> String {
    solid(
        "#40,#60",
        &format!("#60=ADVANCED_FACE('',(#32),#61,.T.);#61={surface};"),
    )
}

#[track_caller]
fn assert_cubic_inches(text: &str, right: f64) {
    let sample = Sample::new("a.step", text);
    assert!(
        sample.part().closed && sample.read().remarks.is_empty(),
        "{:?}",
        sample.read().remarks
    );
    assert_close(sample.volume() / 0.0254_f64.powi(3), right, 5e-3);
}

pub const CYLINDER: &str = "CYLINDRICAL_SURFACE('',#4,2.)";

#[test]
fn a_cylinder_has_its_volume_however_its_side_is_described() {
    let corners = [
        (2, 0),
        (2, 2),
        (0, 2),
        (-2, 2),
        (-2, 0),
        (-2, -2),
        (0, -2),
        (2, -2),
        (2, 0),
    ]
    .into_iter()
    .zip((100..).step_by(2));
    let points = corners.clone().map(|((x, y), id)| {
        format!(
            "#{id}=CARTESIAN_POINT('',({x}.,{y}.,0.));#{}=CARTESIAN_POINT('',({x}.,{y}.,3.))",
            id + 1
        )
    });
    let rows: Vec<_> = corners
        .map(|(_, id)| format!("(#{id},#{})", id + 1))
        .collect();
    let weights = "(1.,1.),(0.707106781187,0.707106781187),".repeat(4);
    let spline = format!(
        "(BOUNDED_SURFACE() B_SPLINE_SURFACE(2,1,({}),.UNSPECIFIED.,.T.,.F.,.F.) \
         B_SPLINE_SURFACE_WITH_KNOTS((3,2,2,2,3),(2,2),(0.,1.,2.,3.,4.),(0.,1.),.UNSPECIFIED.) RATIONAL_B_SPLINE_SURFACE(({weights}(1.,1.))));{}",
        rows.join(","),
        points.collect::<Vec<_>>().join(";")
    );
    let drawn = "SURFACE_OF_LINEAR_EXTRUSION('',#10,#62);#62=VECTOR('',#3,1.)";
    let turned = "SURFACE_OF_REVOLUTION('',#63,#64);#62=VECTOR('',#3,1.);#63=LINE('',#6,#62);#64=AXIS1_PLACEMENT('',#1,#3)";
    for surface in [CYLINDER, drawn, turned, &spline] {
        assert_cubic_inches(&barrel(surface), 12.0 * PI);
    }
}

#[test]
fn a_cone_a_dome_and_a_barrel_have_their_volumes() {
    let cone = "CONICAL_SURFACE('',#62,2.,0.785398163397);#62=AXIS2_PLACEMENT_3D('',#1,#63,$);#63=DIRECTION('',(0.,0.,-1.))";
    assert_cubic_inches(&dome(cone), 8.0 * PI / 3.0);
    assert_cubic_inches(&dome("SPHERICAL_SURFACE('',#4,2.)"), 16.0 * PI / 3.0);
    let middle = ";#62=AXIS2_PLACEMENT_3D('',#63,$,$);#63=CARTESIAN_POINT('',(0.,0.,1.5))";
    // A slice of a ball holds π h (3a² + 3b² + h²) / 6.
    assert_cubic_inches(
        &barrel(&format!("SPHERICAL_SURFACE('',#62,2.5){middle}")),
        16.5 * PI,
    );
    // By Pappus, a half round of radius r adds π r² / 2 times the path of its centroid.
    let bulge = PI * 1.125 * 2.0 * PI * (2.0 + 2.0 / PI);
    assert_cubic_inches(
        &barrel(&format!("TOROIDAL_SURFACE('',#62,2.,1.5){middle}")),
        12.0 * PI + bulge,
    );
}

#[test]
fn a_whole_ball_needs_no_edge() {
    let ball = "#60=ADVANCED_FACE('',(#62),#61,.T.);#61=SPHERICAL_SURFACE('',#4,2.);#62=FACE_BOUND('',#63,.T.);#63=VERTEX_LOOP('',#8);";
    assert_close(
        Sample::new("a.stp", solid("#60", ball)).volume(),
        32.0 / 3.0 * PI * 0.0254_f64.powi(3),
        5e-3,
    );
}

#[test]
fn an_assembly_places_each_copy() {
    let place = |id, frame| {
        format!(
            ";#{id}=(REPRESENTATION_RELATIONSHIP('','',#52,#70) REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{id}0) \
                 SHAPE_REPRESENTATION_RELATIONSHIP());#{id}0=ITEM_DEFINED_TRANSFORMATION('','',#4,#{frame})"
        )
    };
    let frames = ";#70=SHAPE_REPRESENTATION('',(#4,#71),#53);#71=AXIS2_PLACEMENT_3D('',#72,$,$);#72=CARTESIAN_POINT('',(0.,0.,10.))";
    let file = Sample::new(
        "a.step",
        barrel(&[CYLINDER, frames, &place(80, 4), &place(81, 71)].concat()),
    )
    .read();
    assert_eq!(file.solids(), 2);
    assert_close(file.bounds()[1].z, 13.0, 1e-12);
}

#[test]
fn a_face_that_cannot_be_read_or_is_not_there_fails_the_part() {
    let problem = Sample::new("a.step", barrel("OFFSET_SURFACE('',#12,1.,.F.)")).problem();
    assert_says(
        &problem,
        Some(4),
        "#61, OFFSET_SURFACE, cannot be read. Export the part as a mesh",
    );
    assert_says(
        &Sample::new("a.step", solid("#40,#41", "")).problem(),
        Some(13),
        "do not close",
    );
}
