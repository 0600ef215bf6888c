//! Default meshes are coarse, and follow the size that is set.

use std::{fs, path::Path};

use gusset_model::{Value, Value::Null};

use crate::{
    geometry::{drawn, imported},
    rig::*,
};

fn nodes(rig: &Rig) -> f64 {
    rig.call(&Null, "Model.Mesh.GenerateMesh");
    rig.number(&Null, "Model.Mesh.Nodes")
}

/// From finer than the default, which is a twentieth of the diagonal, to four times as coarse. Gives
/// the fraction of the default's nodes that is then left.
fn assert_larger_sizes_give_fewer_nodes(rig: &Rig, name: &str) -> f64 {
    let body = rig.call(&rig.all("Body")[0], "GetGeoBody");
    let sides = rig.bounds(&body);
    let diagonal = (0..3).map(|axis| (sides[axis + 3] - sides[axis]).powi(2)).sum::<f64>().sqrt();
    let counts = [25.0, 20.0, 14.0, 10.0, 5.0].map(|along| {
        rig.set(&Null, "Model.Mesh.ElementSize", mm(diagonal / along));
        nodes(rig)
    });
    assert!(counts.is_sorted_by(|a, b| a > b), "{name}: {counts:?}");
    counts[4] / counts[1]
}

#[test]
fn tips_fillets_and_thin_walls_take_few_nodes() {
    let tank = "Cylinder(1) = {0, 0, 0, 0, 2000, 0, 1005};\nCylinder(2) = {0, 0, 0, 0, 2000, 0, 1000};\n\
        BooleanDifference{Volume{1}; Delete;}{Volume{2}; Delete;}";
    for (rig, most) in [
        (imported("pointed_cone.step"), 10_000.0),
        (imported("rounded_block.step"), 30_000.0),
        (imported("thin_tube.step"), 15_000.0),
        (drawn(tank, false), 25_000.0),
    ] {
        let (name, nodes) = (rig.word(&rig.all("Body")[0], "Name"), nodes(&rig));
        assert!(nodes < most, "{name} has {nodes} nodes");
    }
}

#[test]
fn a_larger_size_gives_a_smaller_mesh() {
    for name in ["countersunk_washer", "pointed_cone", "rounded_block", "plate_with_hole"] {
        let left = assert_larger_sizes_give_fewer_nodes(&imported(&format!("{name}.step")), name);
        assert!(left < 0.5, "{name} keeps {left} of its nodes");
    }
}

/// Its least frequency is that of a thin ring's oval, √7.2 t c / (2π √12 r²) with c = √(E / ρ).
#[test]
fn a_thin_ring_keeps_its_shape() {
    let ring = "Cylinder(1) = {0, 0, 0, 0, 0, 5, 100.25};\nCylinder(2) = {0, 0, 0, 0, 0, 5, 99.75};\n\
        BooleanDifference{Volume{1}; Delete;}{Volume{2}; Delete;}";
    let rig = drawn(ring, false).modal(7);
    rig.set(&Null, "Model.Mesh.ElementSize", mm(100.0));
    rig.solve();
    let oval = (7.2 * E / 7850.0 / 12.0).sqrt() * 0.0005 / 0.01 / std::f64::consts::TAU;
    near(rig.frequency(7), oval, 0.02);
}

fn of_corpus(name: &str) -> Rig {
    let rig = Rig::empty();
    rig.import(Value::Path(corpus().join(name).display().to_string()), false).unwrap();
    rig
}

fn corpus() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/cad")
}

#[test]
#[ignore = "needs the public corpus in ../shared, and Gmsh 4.15"]
fn each_part_of_the_corpus_takes_few_nodes_with_recent_gmsh() {
    let names = fs::read_dir(corpus()).unwrap().map(|file| file.unwrap().file_name());
    let mut counts =
        Vec::from_iter(names.map(|name| (nodes(&of_corpus(name.to_str().unwrap())), name)));
    counts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, most) = (counts[counts.len() / 2].0, counts[counts.len() - 1].0);
    assert!(median < 30_000.0 && most < 70_000.0, "{counts:?}");
}

#[test]
#[ignore = "needs the public corpus in ../shared"]
fn a_larger_size_gives_a_smaller_mesh_of_corpus_parts() {
    for name in [
        "koch_Leader_Base.STEP",
        "low_cost_robot_gripper_moving_part.step",
        "so101_Handle_SO101.step",
    ] {
        assert_larger_sizes_give_fewer_nodes(&of_corpus(name), name);
    }
}

#[test]
#[ignore = "needs the public corpus in ../shared, and Gmsh 4.15"]
fn free_parts_of_the_corpus_have_six_rigid_modes_with_recent_gmsh() {
    // Gmsh's first mesh of the last one has an element with no volume.
    for name in [
        "koch_Follower_Base.STEP",
        "low_cost_robot_gripper_moving_part.step",
        "so101_Base_SO101.step",
    ] {
        let rig = of_corpus(name).modal(8);
        rig.solve();
        assert!(rig.frequency(6) == 0.0 && rig.frequency(7) > 100.0, "{name}");
    }
}

/// Fixed on its largest face, under its weight.
fn weighed(name: &str) -> Rig {
    let mut rig = of_corpus(name);
    rig.analysis = rig.call(&Null, "Model.AddStaticStructuralAnalysis");
    let faces = list(rig.get(&rig.call(&rig.all("Body")[0], "GetGeoBody"), "Faces"));
    let area = |face: &Value| rig.number(face, "Area");
    let largest = faces.into_iter().reduce(|a, b| if area(&b) > 1.001 * area(&a) { b } else { a });
    let Some(Value::Entity(id)) = largest else { panic!("{name} has no face") };
    rig.add("FixedSupport", &Value::Selection(vec![id]), "", &[]);
    let load = rig.call(&rig.analysis, "AddAcceleration");
    rig.choose(&load, "DefineBy", "LoadDefineBy.Components");
    for (axis, times) in [("X", 3.0), ("Y", 4.0), ("Z", 5.0)] {
        let value = vec![Value::quantity(times * GRAVITY, "m sec^-1 sec^-1")];
        rig.set(&load, &format!("{axis}Component.Output.DiscreteValues"), value);
    }
    rig
}

/// Faces that almost meet leave it a fin under a micrometre thick, whose stress never settles. The
/// displacement is our own, which refining that fin further does not change.
#[test]
#[ignore = "needs the public corpus in ../shared"]
fn a_sliver_in_a_corpus_part_neither_stops_nor_slows_the_solve() {
    let rig = weighed("so101_Wrist_Roll_SO101.step");
    rig.solve();
    near(rig.number(&rig.result("TotalDeformation", &[]), "Maximum"), 1.3207e-8, 0.02);
    let log = rig.word(&rig.analysis, "Solution.SolutionInformation.Text");
    let count = |part: &str| part.strip_suffix(" iterations")?.parse::<u32>().ok();
    let iterations = Vec::from_iter(log.split(", ").filter_map(count));
    assert!(
        (2..=5).contains(&iterations.len()) && iterations[1..].iter().all(|it| *it < 40),
        "{log}"
    );
}
