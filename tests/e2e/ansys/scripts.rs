//! Users' own scripts, and the ways in which the stand-in is as awkward as Mechanical.

use gusset_engine::{Control, Fault};
use gusset_model::Value::{self, Null};

use super::support::{call, connected, get, run};
use crate::harness::{StandIn, fixture};

fn name_part(standin: &mut StandIn) {
    standin.command(&format!("script part = r'{}'", fixture("beam.step").display()));
}

#[test]
fn scripts_share_globals_and_give_their_prints_and_last_value() {
    let (_standin, mechanical) = connected(&[]);
    let script = |text| mechanical.run_script(text, &Control::default());
    let first = script("print(u'Träger 𝜎')\r\nwidth = 4.0").unwrap();
    assert_eq!((&*first.value, &*first.output), ("", "Träger 𝜎\n"));
    assert_eq!(script("width * 2").unwrap().value, "8");
    let Err(Fault::Refused(error)) = script("print('so far')\nheight") else { panic!() };
    assert!(error.contains("'height' is not defined") && error.contains("so far"), "{error}");
    assert!(matches!(script("def broken(:"), Err(Fault::Refused(_))));
    assert!(script("print('x' * 2000000)").unwrap().output.ends_with("1000000 characters)"));
    // Half a surrogate pair, which no reply can carry.
    assert_eq!(script("print(u'a\\ud83db')").unwrap().output, "a\u{fffd}b\n");
}

#[test]
fn a_script_cannot_break_the_bridge_by_reusing_names() {
    let (_standin, mechanical) = connected(&[]);
    mechanical.run_script("Quantity = Ansys = json = sys = None", &Control::default()).unwrap();
    let outcome = run(&mechanical, &[get(Value::quantity(2.0, "mm"), "")]).unwrap();
    assert_eq!(outcome.values, [Value::quantity(2.0, "mm")]);
}

#[test]
fn an_older_release_may_end_a_script_on_an_object() {
    let (_standin, mechanical) = connected(&["--release", "251"]);
    assert_eq!(mechanical.run_script("Model", &Control::default()).unwrap().value, "");
}

#[test]
fn a_number_that_is_not_finite_fails_only_its_operation() {
    let (mut standin, mechanical) = connected(&[]);
    standin.command("script type(Model).Ratio = float('nan')");
    let outcome = run(&mechanical, &[get(Null, "Model.Name"), get(Null, "Model.Ratio")]).unwrap();
    assert_eq!(outcome.values.len(), 1);
    assert!(outcome.failure.unwrap().message.contains("not a finite number"));
}

#[test]
#[ignore = "needs Python 2.7"]
fn an_ordinary_python2_script_solves_a_cantilever_and_meets_mechanicals_quirks() {
    let (mut standin, mechanical) = connected(&["--units", "BIN", "--geometry-unit", "in"]);
    name_part(&mut standin);
    let solved = mechanical.run_script(include_str!("cantilever.py"), &Control::default()).unwrap();
    assert_eq!(solved.output, "unsolved 0.0\nTrue\n");
    // F L³ / 3 E I, for 200 × 20 × 10 mm of steel.
    let tip: f64 = solved.value.parse().unwrap();
    assert!((tip / 0.8 - 1.0).abs() < 0.02, "{tip}");

    for (line, answer) in [
        ("deformation.Maximum.Unit", "in"),
        ("round((faces[-1].Centroid[0] - faces[0].Centroid[0]) * 25.4, 6)", "200"),
        ("isinstance(Model.Mesh.Nodes, int) or isinstance(Model.Analyses, list)", "False"),
        ("Model.Connections is None", "True"),
        ("Model.Mesh.ElementSize = Quantity(-1, 'mm'); Model.Mesh.ElementSize.Value > 0", "True"),
        ("p = analysis.AddPressure(); p.Location = scope(body.GetGeoBody()); p.Location", ""),
        ("p.ObjectState", "UnderDefined"),
        ("analysis.Solve(True); analysis.Solution.Status", "SolveRequired"),
        ("e = Model.AddExplicitDynamicsAnalysis(); e.AnalysisType", "ExplicitDynamics"),
        ("e.AnalysisSettings.GetType().Name", "DataModelObject"),
        ("o = e.AddPressure().Magnitude.Output; o.DiscreteValues = [Quantity(2, 'psi')]", ""),
        ("' '.join(map(str, o.DiscreteValues))", "0 [psi] 2 [psi]"),
        ("root.Name = u'Träger'; str(root.Name)", "error: UnicodeEncodeError"),
        (
            "analysis.AddDisplacement().XComponent.Output.SetDiscreteValue(0, Quantity(1, 'mm'))",
            "error: SystemError: Object reference",
        ),
    ] {
        let got = standin.command(&format!("script {line}"));
        assert!(got == answer || !answer.is_empty() && got.starts_with(answer), "{line}: {got}");
    }

    standin.command("script ExtAPI.SelectionManager.NewSelection(scope(faces[0]))");
    let add = call(Null, "Model.Analyses[0].AddFixedSupport", &[]);
    let outcome = run(&mechanical, &[add, get(Value::Result(0), "Location")]).unwrap();
    assert_eq!(outcome.values[1], Null, "it took the window's selection");
}
