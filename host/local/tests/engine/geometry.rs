use std::{f64::consts::PI, fs, path::Path, process::Command};

use gusset_model::{Packed, Query, Value, Value::Null};
use nalgebra::Vector3;

use crate::rig::*;

pub fn imported(name: &str) -> Rig {
    let rig = Rig::empty();
    rig.import(fixture(name), false).unwrap();
    rig
}

#[test]
fn the_declared_unit_is_converted() {
    for name in ["beam", "beam_m", "beam_inch"] {
        let rig = imported(&format!("{name}.step"));
        let body = &rig.all("Body")[0];
        assert_eq!(rig.word(body, "Name"), name);
        near(rig.number(body, "Mass"), 0.314, 1e-9);
        near(rig.number(body, "LengthX"), LENGTH, 1e-9);
        near(rig.number(body, "MomentOfInertiaIp3"), 0.314 * (0.04 + 0.0004) / 12.0, 1e-9);
        let normal = list(rig.call(&Value::Entity(2), "NormalAtParam"));
        assert_eq!((number(&normal[0]), rig.bounds(&Value::Entity(2))[3]), (-1.0, 0.0));
    }
}

#[test]
#[ignore = "needs Gmsh 4.15"]
fn curved_faces_have_their_kind_radius_box_and_fine_facets_with_recent_gmsh() {
    let rig = imported("shapes.step");
    let bodies: Vec<_> = rig.all("Body").iter().map(|body| rig.call(body, "GetGeoBody")).collect();
    let kinds = |body: &Value| -> Vec<String> {
        list(rig.get(body, "Faces"))
            .iter()
            .map(|f| rig.word(f, "SurfaceType")[10..].into())
            .collect()
    };
    assert_eq!(kinds(&bodies[0]), ["Sphere"]);
    assert_eq!(kinds(&bodies[1]), ["Cone", "Plane", "Plane"]);
    assert_eq!(kinds(&bodies[2]), ["Torus"]);
    assert_eq!(kinds(&bodies[3]), ["Cylinder", "Plane", "Plane", "Cylinder"]);
    near(rig.number(&bodies[3], "Faces.3.Radius"), 6.0, 1e-9);
    assert_eq!(rig.word(&bodies[3], "Edges.0.CurveType"), "GeoCurveCircle");
    rig.bounds(&bodies[0]).iter().for_each(|side| near(side.abs(), 10.0, 1e-7));
    near(rig.bounds(&bodies[2])[4], 25.0, 3e-3);
    near(rig.bounds(&bodies[3])[1], -8.0 * 5_f64.sqrt() / 3.0, 1e-7);

    let facets = |field| rig.query(Query::Facets { bodies: vec![1] }, field);
    let (Value::Floats(Packed(points)), Value::Ints(Packed(corners))) =
        (facets("points"), facets("triangles"))
    else {
        panic!()
    };
    let polar = corners.chunks(3).map(|triangle| {
        let [a, b, c] =
            [0, 1, 2].map(|i| Vector3::from_row_slice(&points[triangle[i] as usize * 3..][..3]));
        let squares =
            a.norm_squared() + b.norm_squared() + c.norm_squared() + (a + b + c).norm_squared();
        a.dot(&b.cross(&c)) * squares / 120.0
    });
    near(polar.sum(), 0.8 * PI * 1e5, 5e-3);
    rig.call(&Null, "Model.Mesh.GenerateMesh");
}

#[test]
fn a_second_import_adds_bodies_and_bonds_those_that_touch() {
    let rig = imported("rotated_block.step");
    assert!(rig.all("ContactRegion").is_empty());
    let first = rig.at("Faces", 2, 0.0);
    rig.import(fixture("two_blocks.step"), false).unwrap();
    assert_eq!(rig.pick("Faces", |b| b[5] == 0.0 && b[3] == 200.0), first);
    let pairs: Vec<_> =
        rig.all("ContactRegion").iter().map(|c| rig.word(c, "TargetBodies")).collect();
    // The lower block lies inside the frame, so those two are bonded as well.
    assert_eq!(pairs, ["rotated_block 1", "two_blocks 1", "rotated_block 1"]);
}

/// Imports the shapes of a Gmsh script.
pub fn drawn(script: &str, two_d: bool) -> Rig {
    let rig = Rig::empty();
    let script = format!("SetFactory(\"OpenCASCADE\");\n{script}\nSave \"drawn.step\";\n");
    fs::write(rig.folder.path().join("drawn.geo"), script).unwrap();
    let mut gmsh = Command::new(gusset_programs::GMSH.find().unwrap());
    gmsh.args(["drawn.geo", "-parse_and_exit"]).current_dir(rig.folder.path()).output().unwrap();
    let path = rig.folder.path().join("drawn.step");
    rig.import(Value::Path(path.display().to_string()), two_d).unwrap();
    rig
}

#[test]
fn each_block_on_a_plate_gets_a_bond_that_goes_with_the_import() {
    let blocks = "For i In {0:24}\nBox(i + 2) = {i % 5 * 2, Floor(i / 5) * 2, 1, 1, 1, 1};\nEndFor";
    let rig = drawn(&format!("Box(1) = {{0, 0, 0, 9, 9, 1}};\n{blocks}"), false);
    let regions = rig.all("ContactRegion");
    assert_eq!(regions.len(), 25);
    for (number, region) in (1..).zip(&regions).skip(1) {
        assert_eq!(rig.word(region, "Name"), format!("Contact Region {number}"));
        assert_eq!(rig.word(region, "ContactBodies"), format!("drawn {}", number + 1));
        assert_eq!(rig.word(region, "TargetBodies"), "drawn 1");
    }
    let import = rig.get(&Null, "Model.GeometryImportGroup.Children.0");
    rig.try_call(&Null, "DataModel.Remove", &[import]).unwrap();
    assert!(rig.all("ContactRegion").is_empty() && rig.all("Part").is_empty());
}

#[test]
fn faces_that_only_touch_are_bonded_sheets() {
    let strips = "For i In {1:3}\nRectangle(i) = {i * i, 0, 0, 3, i};\nEndFor";
    let rig = drawn(strips, true);
    let heights = rig.all("Body").into_iter().map(|body| rig.number(&body, "LengthY"));
    assert_eq!(Vec::from_iter(heights.map(|m| (m * 1e3).round())), [1.0, 2.0, 3.0]);
    let [region] = &rig.all("ContactRegion")[..] else { panic!("two of the three touch") };
    assert_eq!(rig.word(region, "TargetBodies"), "drawn 2");
}

#[test]
fn a_file_is_read_however_it_was_saved_or_refused_by_cause() {
    let Value::Path(beam) = fixture("beam.step") else { panic!() };
    let text = fs::read_to_string(beam).unwrap();
    let rig = Rig::empty();
    let import = |text: &str| {
        let path = rig.folder.path().join("pièce '1'.STP");
        fs::write(&path, text).unwrap();
        rig.import(Value::Path(path.display().to_string()), false)
    };
    assert!(import("solid x").unwrap_err().contains("not STEP"));
    assert!(import(&text[..5000]).unwrap_err().contains("cut short"));
    assert!(import("ISO-10303-21;\nnonsense\nEND-ISO-10303-21;").unwrap_err().contains("Export"));
    assert!(rig.import(fixture("le1.step"), false).unwrap_err().contains("no solid"));
    assert!(rig.import(fixture("beam.step"), true).unwrap_err().contains("as 3D"));
    assert!(rig.all("Body").is_empty());
    assert_eq!(rig.word(&Null, "ExtAPI.Application.Messages.0.Severity"), "Error");
    import(&format!("\u{feff}\r\n{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(rig.word(&rig.all("Body")[0], "Name"), "pièce '1'");
    near(rig.number(&rig.all("Body")[0], "Mass"), 0.314, 1e-9);
}

#[test]
fn a_solid_that_is_not_closed_is_named_and_never_dropped() {
    let Value::Path(blocks) = fixture("two_blocks.step") else { panic!() };
    let text = fs::read_to_string(blocks).unwrap().replace("Open CASCADE STEP translator", "Block");
    let (before, faces) = text.split_once("CLOSED_SHELL('',(").unwrap();
    let rig = Rig::empty();
    let path = rig.folder.path().join("open.step");
    fs::write(&path, format!("{before}CLOSED_SHELL('',({}", faces.split_once(',').unwrap().1))
        .unwrap();
    let refusal = rig.import(Value::Path(path.display().to_string()), false).unwrap_err();
    assert!(refusal.contains(" 1.1\" is not closed"), "{refusal}");
    assert!(rig.all("Body").is_empty());
}

#[test]
fn sizings_refine_their_scope_and_suppressed_bodies_get_no_mesh() {
    let rig = Rig::new("split_beam", 20.0);
    let nodes = || {
        rig.call(&Null, "Model.Mesh.GenerateMesh");
        rig.number(&Null, "Model.Mesh.Nodes")
    };
    let coarse = nodes();
    let sizing = rig.call(&Null, "Model.Mesh.AddSizing");
    let ends = ["Faces", "Edges", "Vertices"].map(|kind| (rig.at(kind, 0, 0.0), 2.0));
    for (scope, size) in ends.into_iter().chain([(Value::Selection(vec![1]), 5.0)]) {
        rig.set(&sizing, "Location", scope);
        rig.set(&sizing, "ElementSize", mm(size));
        assert_eq!(rig.word(&Null, "Model.Mesh.ObjectState"), "Obsolete");
        assert!(nodes() > 1.2 * coarse);
    }
    let whole_body = nodes();
    rig.choose(&sizing, "Type", "SizingType.SphereOfInfluence");
    rig.set(&sizing, "SphereCenter", rig.get(&Null, "Model.CoordinateSystems.Children.0"));
    rig.set(&sizing, "SphereRadius", mm(15.0));
    assert!((1.2 * coarse..0.8 * whole_body).contains(&nodes()));
    rig.set(&rig.all("Body")[0], "Suppressed", true);
    near(nodes(), coarse / 2.0, 0.1);
    rig.set(&Null, "Model.Mesh.ElementSize", mm(0.01));
    assert!(rig.try_call(&Null, "Model.Mesh.GenerateMesh", &[]).unwrap_err().contains("limit"));
}

#[test]
fn many_bodies_are_each_imported_bonded_and_meshed_once() {
    let row = |cubes: u32| {
        drawn(
            &format!("For i In {{1 : {cubes}}}\nBox(i) = {{9 * i, 0, 0, 9, 9, 9}};\nEndFor"),
            false,
        )
    };
    let elements = |rig: &Rig| {
        rig.set(&Null, "Model.Mesh.ElementSize", mm(20.0));
        rig.call(&Null, "Model.Mesh.GenerateMesh");
        rig.number(&Null, "Model.Mesh.Elements")
    };
    let (split, whole, of_one) = (row(130), Rig::empty(), elements(&row(1)));
    // A record that cannot be read keeps the file from being split.
    let text = fs::read_to_string(split.folder.path().join("drawn.step")).unwrap();
    let path = whole.folder.path().join("drawn.step");
    fs::write(&path, text.replacen("'mechanical')", "'mechanical' #x)", 1)).unwrap();
    whole.import(Value::Path(path.display().to_string()), false).unwrap();
    for (rig, files) in [(split, 3), (whole, 1)] {
        let stored = fs::read_dir(rig.folder.path().join(".model")).unwrap().flatten();
        let steps = stored.filter(|file| file.file_name().to_string_lossy().starts_with("step"));
        assert_eq!(steps.count(), files);
        for (number, body) in (1..).zip(rig.all("Body")) {
            assert_eq!(rig.word(&body, "Name"), format!("drawn {number}"));
            near(rig.number(&body, "CentroidX"), 0.009 * f64::from(number) + 0.0045, 1e-9);
        }
        assert_eq!(rig.all("ContactRegion").len(), 129);
        assert_eq!(elements(&rig), 130.0 * of_one);
        let import = rig.get(&Null, "Model.GeometryImportGroup.Children.0");
        rig.try_call(&Null, "DataModel.Remove", &[import]).unwrap();
        assert!(rig.all("ContactRegion").is_empty() && rig.all("Part").is_empty());
    }
}

#[test]
#[ignore = "needs the public corpus in ../shared"]
fn files_of_the_corpus_import() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/step");
    for (name, bodies) in [("square_and_solid.stp", 1), ("TutorialBoard.stp", 222)] {
        let rig = Rig::empty();
        rig.import(Value::Path(corpus.join(name).display().to_string()), false).unwrap();
        assert_eq!(rig.all("Body").len(), bodies);
        if bodies == 1 {
            assert!(
                rig.word(&Null, "ExtAPI.Application.Messages.0.DisplayString").contains("surface")
            );
        } else {
            assert!(rig.all("ContactRegion").len() > 200);
        }
    }
}
