//! Imports of faulty, linked and packed files.

use std::{
    f64::consts::{FRAC_PI_4, PI},
    fs,
    io::{Cursor, Read, Write},
    path::Path,
};

use gusset_engine::Control;

use super::{
    Entity, EntityKind, Form, facets,
    file::with_linked_files,
    import::{Imported, import},
    step::writer::{Writer, fixture},
};
use crate::{math::V3, store::Store};

fn import_as(name: &str, file: &[u8], leave_out: &[&str]) -> Result<Imported, String> {
    let folder = tempfile::tempdir().unwrap();
    let (path, store) = (folder.path().join(name), Store::open(folder.path()).unwrap());
    fs::write(&path, file).unwrap();
    let leave_out = Vec::from_iter(leave_out.iter().map(|name| name.to_string()));
    import(&path, false, &leave_out, 1, &store, &Control::default()).map_err(|it| format!("{it:#}"))
}

/// The names of the bodies, or the refusal.
fn names(file: impl AsRef<[u8]>, leave_out: &[&str]) -> Result<Vec<String>, String> {
    let imported = import_as("part.step", file.as_ref(), leave_out)?;
    Ok(imported.bodies.into_iter().map(|body| body.name).collect())
}

#[track_caller]
fn assert_refused(outcome: Result<Vec<String>, String>, cause: &str) {
    assert!(outcome.as_ref().is_err_and(|refusal| refusal.contains(cause)), "{outcome:?}");
}

fn entities(imported: &Imported, kind: EntityKind) -> impl Iterator<Item = &Entity> {
    imported.shapes.iter().flat_map(|shape| &shape.entities).filter(move |it| it.kind == kind)
}

fn volumes(imported: &Imported) -> Vec<String> {
    entities(imported, EntityKind::Body).map(|body| format!("{:.2}", body.measure)).collect()
}

fn part(name: &str) -> String {
    let mut writer = Writer::default();
    writer.product(name, &["rod.step"], &[]);
    writer.file()
}

/// Takes a face from the first solid.
fn opened(file: &str) -> String {
    let (before, faces) = file.split_once("CLOSED_SHELL('',(").unwrap();
    format!("{before}CLOSED_SHELL('',({}", faces.split_once(',').unwrap().1)
}

#[test]
fn a_face_that_cannot_be_drawn_is_meshed_instead() {
    let imported = import_as("a.step", fixture("countersunk_washer.step").as_bytes(), &[]).unwrap();
    assert_eq!(volumes(&imported), ["5934.47"]);
    let cone = entities(&imported, EntityKind::Face).nth(3).unwrap();
    let Form::Cone { half_angle, radii, .. } = cone.form else { panic!("{:?}", cone.form) };
    let errors = [half_angle - FRAC_PI_4, radii[0] - 5.5, radii[1] - 8.5];
    assert!(errors.iter().all(|error| error.abs() < 1e-6), "{errors:?}");
    assert!((cone.measure - PI * 14.0 * 18_f64.sqrt()).abs() < 1e-6);

    let step = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures");
    let fine = facets::fine(&step.join("countersunk_washer.step"), &Control::default()).unwrap();
    let corners = fine.values().flat_map(|facets| facets.corners());
    let volume: f64 = corners.map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum();
    assert!((volume / 5934.47 - 1.0).abs() < 2e-3, "{volume}");
}

#[test]
#[ignore = "needs Gmsh 4.15"]
fn cones_and_tori_have_their_axes_and_radii_with_recent_gmsh() {
    let imported = import_as("a.step", fixture("shapes.step").as_bytes(), &[]).unwrap();
    let forms = Vec::from_iter(entities(&imported, EntityKind::Face).map(|face| face.form));
    let (
        Form::Cone { apex, axis, half_angle, radii },
        Form::Torus { centre, major_radius, minor_radius, .. },
    ) = (forms[1], forms[4])
    else {
        panic!("{forms:?}")
    };
    let errors = [
        (apex - V3::new(40.0, 0.0, 40.0)).norm() + (axis + V3::z()).norm(),
        (half_angle.tan() - 0.25).abs() + (radii[0] - 5.0).abs() + (radii[1] - 10.0).abs(),
        (centre - 100.0 * V3::x()).norm()
            + (major_radius - 20.0).abs()
            + (minor_radius - 5.0).abs(),
        forms[1].normal_at(&V3::new(50.0, 0.0, 0.0)).unwrap().angle(&V3::new(4.0, 0.0, 1.0)),
        forms[4].normal_at(&V3::new(100.0, 23.0, 4.0)).unwrap().angle(&V3::new(0.0, 3.0, 4.0)),
    ];
    assert!(errors.iter().all(|error| *error < 1e-6), "{errors:?}");
}

#[test]
fn an_open_solid_beside_repeated_parts_is_refused_by_name_or_left_out() {
    let mut writer = Writer::default();
    let cover = writer.product(r"Geh\X\E4use", &["beam.step"], &[]);
    let pin = writer.product("Pin", &["rod.step"], &[]);
    writer.product("Machine", &[], &[&pin, &cover, &pin, &pin]);
    let split = opened(&writer.file());
    let whole = split.replacen("'mechanical')", "'mechanical' #x)", 1);
    // Its edges are paired, but a face has no surface.
    let unread = writer.file().replacen("= PLANE(", "= UNKNOWN(", 1);
    let unread_whole = unread.replacen("'mechanical')", "'mechanical' #x)", 1);
    for file in [split, whole, unread, unread_whole] {
        assert_refused(names(&file, &[]), "the body \"Gehäuse\" is not closed");
        assert_eq!(names(&file, &["Gehäuse"]).unwrap(), ["Pin"; 3]);
    }
}

#[test]
fn any_body_can_be_left_out_and_the_others_keep_their_names() {
    let blocks = fixture("two_blocks.step");
    assert_eq!(names(&blocks, &["part 1"]).unwrap(), ["part 2"]);
    assert_refused(names(&blocks, &["part 3"]), "no body to leave out that is named [\"part 3\"]");
    assert_refused(names(&blocks, &["part 1", "part 2"]), "all of its bodies");
    assert_refused(names(opened(&blocks), &["part 1"]), "\"part #37\" is not closed");
    assert_eq!(names(opened(&blocks), &["part #37"]).unwrap().len(), 1);
}

#[test]
fn a_part_of_only_triangles_is_refused_by_name() {
    let mut writer = Writer::default();
    let [scan, pin] = ["Scan", "Pin"].map(|name| writer.product(name, &["rod.step"], &[]));
    writer.product("Machine", &[], &[&scan, &pin]);
    let file = writer.file().replacen("= MANIFOLD_SOLID_BREP", "= TESSELLATED_SOLID", 1);
    assert_refused(names(&file, &[]), "\"Scan\" has triangles");
    assert_eq!(names(&file, &["Scan"]).unwrap(), ["Pin"]);
}

#[test]
fn a_closed_surface_is_filled_with_a_warning() {
    let solid = fixture("beam.step");
    let surface =
        solid.replace("MANIFOLD_SOLID_BREP('',#16)", "SHELL_BASED_SURFACE_MODEL('',(#16))");
    let imported = import_as("a.step", surface.as_bytes(), &[]).unwrap();
    assert_eq!(volumes(&imported), ["40000.00"]);
    assert!(matches!(&imported.warnings[..], [warning] if warning.contains("was filled")));
}

#[test]
fn a_name_keeps_its_letters_however_it_is_spelled() {
    let file = part("Gehäuse Ø20 €");
    assert_eq!(names(&file, &[]).unwrap(), ["Gehäuse Ø20 €"]);
    assert_eq!(names(encoding_rs::WINDOWS_1252.encode(&file).0, &[]).unwrap(), ["Gehäuse Ø20 €"]);
    let escaped = part(r"Geh\X\E4use \S\X20 \X2\20AC\X0\");
    assert_eq!(names(escaped, &[]).unwrap(), ["Gehäuse Ø20 €"]);
}

fn gzipped(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_packed_file_is_read_up_to_the_limit() {
    let beam = fixture("beam.step");
    let zipped = |entries: &[&str]| {
        let mut packer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for entry in entries {
            packer.start_file(*entry, zip::write::SimpleFileOptions::default()).unwrap();
            packer.write_all(beam.as_bytes()).unwrap();
        }
        packer.finish().unwrap().into_inner()
    };
    let packed = gzipped(beam.as_bytes());
    for (name, file) in [("beam.stp.gz", &packed), ("beam.stpZ", &zipped(&["a.stp"]))] {
        let imported = import_as(name, file, &[]).unwrap();
        assert_eq!(imported.bodies[0].name, "beam");
        assert_eq!(volumes(&imported), ["40000.00"]);
    }
    assert_refused(names(zipped(&["a.stp", "b.stp"]), &[]), "not of one file");
    assert_refused(names(&packed[..packed.len() / 2], &[]), "cannot be read to its end");
    assert_refused(names(gzipped(&[b' '; 1 << 20]).repeat(501), &[]), "over 500 MB");
}

/// Joins the first file with the others, and gives the paths that were asked for.
fn joined(assembly: &str, files: &[(&str, &str)]) -> (Result<Vec<u8>, String>, Vec<String>) {
    let mut asked = Vec::new();
    let outcome = with_linked_files(&mut assembly.as_bytes(), &mut |path| {
        asked.push(path.to_owned());
        let (_, file) = files.iter().find(|file| file.0 == path)?;
        Some(Box::new(Cursor::new(file.to_string())) as Box<dyn Read>)
    });
    let outcome = outcome.map(|joined| joined.unwrap_or_else(|| assembly.into()));
    (outcome.map_err(|error| format!("{error:#}")), asked)
}

fn assembly(links: &[&str]) -> String {
    let mut writer = Writer::default();
    let parts = Vec::from_iter(links.iter().map(|path| writer.linked("Linked", path)));
    writer.product("Assembly", &[], &Vec::from_iter(&parts));
    writer.file()
}

#[test]
fn linked_parts_are_joined_or_refused_by_name() {
    let [stack, only, spacer] =
        ["stack", "links_only", "spacer"].map(|it| fixture(&format!("linked_assembly/{it}.step")));
    for (file, expected) in [(&stack, &["3216.99", "3166.73"][..]), (&only, &["3166.73"])] {
        let whole = joined(file, &[("spacer.step", &spacer)]).0.unwrap();
        assert_eq!(volumes(&import_as("a.step", &whole, &[]).unwrap()), expected);
        let alone = joined(file, &[]).0.unwrap();
        assert_refused(names(alone, &[]), "\"spacer\" lies in the file \"spacer.step\"");
    }
    assert_eq!(names(&stack, &["spacer"]).unwrap(), ["base"]);
}

#[test]
fn a_linked_part_has_its_own_unit_and_the_place_of_its_link() {
    let placed = |is_linked: bool| {
        let mut writer = Writer::default();
        let bar = match is_linked {
            true => writer.linked("Bar", "bar.step"),
            false => writer.product("Bar", &["beam.step"], &[]),
        };
        // Places depend on the number of records.
        writer.records.resize(40, "APPLICATION_CONTEXT('')".into());
        writer.product("Frame", &[], &[&bar, &bar]);
        let file = joined(&writer.file(), &[("bar.step", &fixture("beam_inch.step"))]).0.unwrap();
        let imported = import_as("a.step", &file, &[]).unwrap();
        assert_eq!(Vec::from_iter(imported.bodies.iter().map(|it| &it.name)), ["Bar"; 2]);
        assert_eq!(volumes(&imported), ["40000.00"; 2]);
        Vec::from_iter(entities(&imported, EntityKind::Body).map(|body| body.centroid))
    };
    let (linked, inside) = (placed(true), placed(false));
    assert!((linked[1] - linked[0]).norm() > 1.0);
    assert!(
        linked.iter().zip(&inside).all(|(a, b)| (a - b).norm() < 1e-6),
        "{linked:?} {inside:?}"
    );
}

#[test]
fn links_are_followed_from_the_folder_of_their_file() {
    let top =
        assembly(&[r"sub\hinge.STP", r"C:\Users\cad\pin.step", "/home/cad/pin.step", "a.pdf"]);
    let hinge = assembly(&[r"..\pin.step", "gone/leaf.step"]);
    let (pin, leaf) = (part("Pin"), part("Leaf"));
    let files = [("sub/hinge.STP", &*hinge), ("pin.step", &pin), ("sub/leaf.step", &leaf)];
    let (file, asked) = joined(&top, &files);
    assert_eq!(asked, ["sub/hinge.STP", "pin.step", "sub/gone/leaf.step", "sub/leaf.step"]);
    let file = file.unwrap();
    assert_refused(names(&file, &[]), "lies in the file \"a.pdf\"");
    assert_eq!(names(&file, &["Linked"]).unwrap(), ["Pin", "Leaf", "Pin", "Pin"]);

    let (a, b) = (assembly(&["b.step"]), assembly(&["./a.step"]));
    let refusal = joined(&a, &[("a.step", &a), ("b.step", &b)]).0.unwrap_err();
    assert!(refusal.contains("in a circle"), "{refusal}");
    let refusal = joined(&a, &[("b.step", "solid")]).0.unwrap_err();
    assert!(refusal.contains("links to \"b.step\": it is not STEP"), "{refusal}");
}

#[test]
fn gmsh_is_never_handed_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.step");
    fs::write(&other, part("Other")).unwrap();
    let mut writer = Writer::default();
    let (pin, linked) = (
        writer.product("Pin", &["rod.step"], &[]),
        writer.linked("Linked", other.to_str().unwrap()),
    );
    writer.product("Machine", &[], &[&pin, &linked]);
    assert_eq!(names(writer.file(), &["Linked"]).unwrap(), ["Pin"]);
    for keyword in ["APDCRF", "Applied_Document_Reference", "APDCRF /* */ "] {
        let file = writer.file().replace("APPLIED_DOCUMENT_REFERENCE", keyword);
        assert_refused(names(file, &[]), "links to other files");
    }
}
