//! Load steps, coordinate systems, temperature and bolts.

use std::f64::consts::PI;

use gusset_model::{Packed, Query, Value, Value::Null};

use crate::rig::*;

#[test]
fn each_step_has_its_own_loads_and_displacements() {
    for large in [false, true] {
        let rig = Rig::new("beam", 20.0);
        rig.set(&rig.analysis, "AnalysisSettings.LargeDeflection", large);
        let root = rig.clamp();
        let tip = rig.add("RemoteDisplacement", &rig.tip(), "mm", &[]);
        rig.table(&tip, "YComponent", "mm", &[0.0, 0.1, 0.2]);
        for _ in 0..2 {
            let pressure = rig.add("Pressure", &rig.at("Faces", 2, 10.0), "MPa", &[]);
            rig.table(&pressure, "Magnitude", "kPa", &[5.0, 10.0, 0.0]);
        }
        rig.solve();
        let force = |of, step, axis| rig.probe("ForceReaction", of, step, axis);
        near(force(&root, 1.0, "ZAxis"), 40.0, 1e-3);
        near(force(&root, 2.0, "ZAxis"), 80.0, 1e-3);
        assert!(force(&root, 3.0, "ZAxis").abs() < 0.1 && force(&tip, 1.0, "YAxis").abs() < 0.1);
        near(force(&tip, 3.0, "YAxis"), 3.0 * 4.0 * EI * 2e-4 / LENGTH.powi(3), 0.02);
    }
}

#[test]
fn a_setting_goes_to_a_step_that_still_exists() {
    let rig = Rig::empty();
    let analysis = rig.call(&Null, "Model.AddStaticStructuralAnalysis");
    let settings = rig.get(&analysis, "AnalysisSettings");
    for (member, value) in [
        ("NumberOfSteps", 3),
        ("CurrentStepNumber", 3),
        ("NumberOfSteps", 1),
        ("InitialSubsteps", 7),
        ("CurrentStepNumber", 1),
    ] {
        rig.set(&settings, member, value);
    }
    assert_eq!(rig.number(&settings, "InitialSubsteps"), 7.0);
}

#[test]
fn reading_results_saves_nothing_and_pages_follow_a_change() {
    let rig = Rig::new("beam", 20.0);
    rig.clamp();
    rig.add("Force", &rig.tip(), "N", &[("Z", 100.0)]);
    rig.solve();
    let result = rig.along("DirectionalDeformation", "Z", &rig.tip());
    let state = rig.folder.path().join(".model/model.json");
    std::fs::remove_file(&state).unwrap();
    rig.call(&rig.analysis, "Solution.EvaluateAllResults");
    assert!(!state.exists());

    let page = |offset, limit| {
        let query = Query::NodalValues { result: result.clone(), offset, limit };
        let Value::Floats(Packed(values)) = rig.query(query, "values") else { panic!() };
        values
    };
    let bent = page(0, 4);
    assert_eq!([page(0, 2), page(2, 2)].concat(), bent);
    rig.choose(&result, "NormalOrientation", "NormalOrientationType.YAxis");
    rig.call(&rig.analysis, "Solution.EvaluateAllResults");
    assert!(page(2, 1)[0].abs() < 0.01 * bent[2]);
}

#[test]
fn loads_supports_and_results_follow_their_coordinate_system() {
    let rig = Rig::new("beam", 20.0);
    let turned = rig.system([0.0, 0.6, 0.8], [1.0, 0.0, 0.0]);
    let root = rig.clamp();
    rig.set(&rig.add("Force", &rig.tip(), "N", &[("X", 10.0)]), "CoordinateSystem", turned.clone());
    let acceleration = rig.call(&rig.analysis, "AddAcceleration");
    rig.choose(&acceleration, "DefineBy", "LoadDefineBy.Components");
    rig.set(&acceleration, "CoordinateSystem", turned.clone());
    rig.table(&acceleration, "YComponent", "m s^-2", &[100.0]);
    rig.solve();
    near(rig.reaction(&root, "Z"), -8.0, 1e-4);
    near(rig.reaction(&root, "X"), 31.4, 1e-4);
    let about_origin = Value::enumeration("MomentsAtSummationPointType", "OrientationSystem");
    let members = [
        ("BoundaryConditionSelection", root),
        ("Orientation", turned),
        ("Summation", about_origin),
    ];
    near(
        rig.number(&rig.result("MomentReaction", &members), "YAxis"),
        -(0.01 * 8.0 - 0.005 * 6.0),
        1e-3,
    );

    // Lamé's cylinder, with its bore moved as 100 MPa would move it.
    let rig = Rig::new("thick_cylinder", 25.0);
    let round = rig.system([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    rig.choose(&round, "CoordinateSystemType", "CoordinateSystemTypeEnum.Cylindrical");
    let bore = rig.pick("Faces", |b| (b[3] - 100.0).abs() < 1e-6 && b[4] > 99.0);
    let held =
        rig.add("Displacement", &rig.pick("Faces", |_| true), "mm", &[("Y", 0.0), ("Z", 0.0)]);
    let moved = rig.add("Displacement", &bore, "mm", &[("X", 0.095_333)]);
    rig.set(&held, "CoordinateSystem", round.clone());
    rig.set(&moved, "CoordinateSystem", round.clone());
    rig.solve();
    let hoop = rig.along("NormalStress", "Y", &bore);
    rig.set(&hoop, "CoordinateSystem", round);
    rig.solve();
    near(rig.number(&hoop, "Average"), 166.67e6, 0.015);
}

#[test]
fn a_heated_bar_held_at_both_ends_has_e_alpha_t() {
    for (name, kind, start) in [("beam", "Faces", 0.0), ("cylinder_axisymmetric", "Edges", 100.0)] {
        let rig = Rig::new(name, 20.0);
        for (axis, value) in [(0, start), (0, 200.0), (1, 0.0)] {
            rig.add("FrictionlessSupport", &rig.at(kind, axis, value), "", &[]);
        }
        rig.set(&rig.all("Body")[0], "Thickness", mm(5.0));
        rig.add("Displacement", &rig.at("Faces", 2, 0.0), "mm", &[("Z", 0.0)]);
        rig.set(&rig.analysis, "EnvironmentTemperature", Value::quantity(-10.0, "C"));
        rig.add("ThermalCondition", &Value::Selection(vec![1]), "C", &[("Magnitude", 90.0)]);
        rig.solve();
        near(
            rig.number(&rig.along("NormalStress", "X", &Null), "Maximum"),
            -E * 1.2e-5 * 100.0,
            1e-4,
        );
    }
}

#[test]
fn a_bolt_is_tightened_and_then_locked() {
    let rig = Rig::new("rod", 10.0);
    let bolt = rig.add(
        "BoltPretension",
        &rig.pick("Faces", |b| b[3] - b[0] > 1.0),
        "N",
        &[("Preload", 1e4)],
    );
    let root = rig.add("Displacement", &rig.at("Faces", 0, 0.0), "mm", &[("X", 0.0)]);
    let sideways = [("Y", 0.0), ("Z", 0.0), ("RotationX", 0.0)];
    rig.add("RemoteDisplacement", &rig.at("Faces", 0, 0.0), "mm", &sideways);
    assert!(rig.try_solve().is_err(), "a bolt with a free end clamps nothing");
    let end = rig.add("Displacement", &rig.at("Faces", 0, 30.0), "mm", &[]);
    rig.table(&end, "XComponent", "mm", &[0.0, 0.01]);
    rig.try_call(&bolt, "SetDefineBy", &[2.into(), Value::enumeration("BoltLoadDefineBy", "Lock")])
        .unwrap();
    let area = PI * 25e-6;
    let stiffness = E * area / 0.03;
    for large in [false, true] {
        rig.set(&rig.analysis, "AnalysisSettings.LargeDeflection", large);
        rig.solve();
        let probe = |step, member| rig.probe("BoltPretensionProbe", &bolt, step, member);
        near(probe(1.0, "WorkingLoad"), 1e4, 1e-4);
        near(probe(2.0, "Adjustment"), 1e4 / stiffness, 2e-3);
        near(probe(2.0, "WorkingLoad"), 1e4 + stiffness * 1e-5, 2e-3);
        near(rig.reaction(&root, "X"), -probe(2.0, "WorkingLoad"), 1e-4);
        near(
            rig.number(&rig.result("EquivalentStress", &[]), "Maximum"),
            probe(2.0, "WorkingLoad") / area,
            0.01,
        );
    }
}
