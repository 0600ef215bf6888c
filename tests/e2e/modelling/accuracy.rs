//! Each solved value comes with its error, or says that nothing was checked.

use std::{collections::BTreeSet, fs};

use super::*;
use crate::harness::{StandIn, assert_near};

/// 500 x 500 x 2 mm, fixed all round, under 1000 Pa. Quadratic elements lock on it.
fn sheet(server: &mut Server) {
    add_box(server, "Sheet", "0,500,0,500,0,2");
    server.ok("add_analysis", json!({}));
    server.ok("add_fixed_support", json!({ "box_mm": ",,,,1,1" }));
    server.ok("add_pressure", json!({ "box_mm": ",,,,2,2", "magnitude_pa": 1000 }));
}

/// 0.001265 p a⁴ / D
const SHEET_MM: f64 = 0.5396;

#[track_caller]
fn number(value: &Json) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn report(server: &mut Server) -> String {
    server.ok("generate_report", json!({ "output_path": "r.html", "overwrite": true }));
    fs::read_to_string(server.folder().join("r.html")).unwrap()
}

/// Solves a cantilever, and gives the `accuracy` of every reply that holds a solved value.
fn everywhere(server: &mut Server) -> Vec<(String, Json)> {
    loaded_cantilever(server);
    assert_eq!(server.ok("add_total_deformation", json!({})).get("accuracy"), None);
    assert_eq!(server.ok("list_results", json!({})).get("accuracy"), None);
    let name = json!({ "result_name": "Total Deformation" });
    let line = json!({ "start_mm": "100,9,10", "end_mm": "100,9,0", "chart": false });
    let modal = json!({ "analysis_index": 1 });
    let calls = [
        ("solve_analysis", json!({}), vec![""]),
        ("get_solve_status", json!({}), vec![""]),
        ("add_equivalent_stress", json!({}), vec![""]),
        ("add_reaction_force", json!({}), vec![""]),
        ("add_stress_tool", json!({}), vec![""]),
        ("get_result_values", name.clone(), vec![""]),
        ("list_results", json!({}), vec!["", "/results/0", "/results/2"]),
        ("get_results_summary", json!({}), vec!["/analyses/0", "/analyses/0/results/1"]),
        ("linearize_section", line, vec![""]),
        ("plot_result", json!({ "width": 400 }), vec![""]),
        ("export_results", json!({ "export_format": "txt" }), vec!["", "/exported/0"]),
        ("export_nodal_results", with(name, json!({ "output_path": "n.json" })), vec![""]),
        ("generate_report", json!({ "output_path": "r.txt" }), vec![""]),
        ("add_analysis", json!({ "analysis_type": "modal", "num_modes": 2 }), vec![]),
        ("add_fixed_support", with(modal.clone(), json!({ "box_mm": ROOT })), vec![]),
        ("solve_analysis", modal.clone(), vec![""]),
        ("add_total_deformation_all_modes", modal.clone(), vec![""]),
        ("get_modal_frequencies", modal, vec![""]),
    ];
    let mut found = Vec::new();
    for (tool, arguments, places) in calls {
        let reply = server.ok(tool, arguments);
        for place in places {
            let accuracy = reply.pointer(&format!("{place}/accuracy"));
            let accuracy = accuracy.unwrap_or_else(|| panic!("none in {tool}{place}: {reply}"));
            found.push((format!("{tool}{place}"), accuracy.clone()));
        }
    }
    found
}

#[test]
fn ansys_says_that_nothing_was_checked() {
    let standin = StandIn::start(&[]);
    let mut server = Server::attached(&standin);
    let found = everywhere(&mut server);
    let whole = &found[0].1;
    assert_says(&whole["note"], "Nothing was checked");
    assert_says(&whole["note"], "run_study");
    assert_eq!((&whole["checked"], whole.as_object().unwrap().len()), (&json!(false), 2));
    for (place, accuracy) in &found {
        assert!(accuracy == whole || *accuracy == json!({ "checked": false }), "{place}");
    }
    let report = json!(fs::read_to_string(server.folder().join("r.txt")).unwrap());
    assert_says(&report, "Nothing was checked");
    assert_says(&report, "mm (error not checked)");

    // A goal is no error there, and promises nothing.
    let aimed = json!({ "analysis_index": 0, "target_error_percent": 0.01 });
    assert_eq!(server.ok("solve_analysis", aimed)["accuracy"], *whole);
}

#[test]
fn the_local_engine_checks_every_value() {
    let found = everywhere(&mut Server::local());
    for (place, accuracy) in &found {
        assert_eq!(accuracy["checked"], true, "{place}: {accuracy}");
    }
    let frequencies = &found.last().unwrap().1;
    assert!(number(&frequencies["frequency_error_percent"]) <= 2.0, "{frequencies}");
}

#[test]
fn a_goal_that_makes_no_sense_is_refused() {
    both(|server| {
        loaded_cantilever(server);
        server.ok("add_total_deformation", json!({}));
        for (tool, more) in
            [("solve_analysis", json!({})), ("run_study", json!({ "values": [20, 10] }))]
        {
            for percent in [0.0, 0.009, 50.1, -2.0] {
                let goal = json!({ "target_error_percent": percent });
                server.fails(tool, with(goal, more.clone()), "target_error_percent");
            }
            let goal = json!({ "adapt": false, "target_error_percent": 1 });
            server.fails(tool, with(goal, more), "Leave out one");
        }
        assert_eq!(server.ok("get_solve_status", json!({}))["solved"], false);
    });
}

#[test]
fn a_thin_sheet_is_right_unless_it_may_not_adapt() {
    let mut server = Server::local();
    sheet(&mut server);
    let as_meshed = server.ok("solve_analysis", json!({ "adapt": false }))["accuracy"].clone();
    assert_eq!(as_meshed["highest_order"], 2, "{as_meshed}");
    let locked = server.ok("add_total_deformation", json!({}));
    assert!(number(&locked["max_value"]) < 0.9 * SHEET_MM, "{locked}");
    assert_eq!(locked["accuracy"]["checked"], false, "{locked}");

    // The model is the same, and the solution that it has does not meet this goal.
    let adapted = server.ok("solve_analysis", json!({}))["accuracy"].clone();
    assert!(number(&adapted["displacement_error_percent"]) <= 2.0, "{adapted}");
    assert!(number(&adapted["stress_error_percent"]) <= 5.0, "{adapted}");
    assert!(number(&adapted["unknowns"]) > number(&as_meshed["unknowns"]), "{adapted}");
    let deflection = server.ok("add_total_deformation", json!({}));
    assert_near(&deflection["max_value"], SHEET_MM, 3.0);
    assert!(number(&deflection["accuracy"]["error_percent"]) <= 2.0, "{deflection}");
}

#[test]
fn a_target_replaces_the_defaults() {
    let mut server = Server::local();
    loaded_cantilever(&mut server);
    let accuracy =
        server.ok("solve_analysis", json!({ "target_error_percent": 1.5 }))["accuracy"].clone();
    let targets = accuracy["target_percent"].as_object().unwrap();
    assert!(!targets.is_empty() && targets.values().all(|target| *target == 1.5), "{accuracy}");
    for key in ["displacement_error_percent", "stress_error_percent"] {
        assert!(number(&accuracy[key]) <= 1.5, "{accuracy}");
    }
}

#[test]
fn a_target_out_of_reach_fails_the_solve() {
    // Memory runs out before the first estimate, and after it.
    for (megabytes, cause) in [("100", "reached: the solve needs"), ("300", "error is still")] {
        let mut server =
            Server::builder().env("GUSSET_SOLVER_MEMORY_MB", megabytes).start().launched();
        sheet(&mut server);
        let failed = server.fails("solve_analysis", json!({ "target_error_percent": 0.01 }), cause);
        assert_eq!(failed["solved"], false);
        assert_says(&failed["error"], "Use a larger element size");
        assert_eq!(server.ok("add_total_deformation", json!({}))["max_value"], Json::Null);
    }
}

#[test]
fn the_peak_at_a_fixed_edge_is_named_singular() {
    let mut server = Server::local();
    loaded_cantilever(&mut server);
    let solved = server.ok("solve_analysis", json!({}))["accuracy"].clone();
    assert_eq!(solved["singular"], true, "{solved}");
    assert!(number(&solved["singular_peak"]["at_mm"][0]).abs() < 1e-6, "{solved}");
    assert!(solved["singular_peak"]["cause"].is_string(), "{solved}");
    // M c / I, at the place that the engine names.
    let converged = &solved["converged_peak"];
    let x = number(&converged["at_mm"][0]);
    assert!(x > 0.0 && x < 40.0, "{solved}");
    assert_near(&converged["von_mises_mpa"], 0.3 * (200.0 - x), 10.0);

    let stress = server.ok("add_equivalent_stress", json!({}))["accuracy"].clone();
    assert_eq!(stress["singular"], true, "{stress}");
    assert_near(&stress["converged_value"], number(&converged["von_mises_mpa"]), 1.0);
    let factor = server.ok("add_stress_tool", json!({}))["accuracy"].clone();
    assert_near(&factor["converged_value"], 250.0 / number(&stress["converged_value"]), 1.0);
    assert_ne!(server.ok("add_total_deformation", json!({}))["accuracy"]["singular"], true);
    let listed = server.ok("list_results", json!({}));
    assert_eq!(listed["results"][0]["accuracy"]["converged_value"], stress["converged_value"]);
    assert_eq!(listed["results"][0]["accuracy"].get("note"), None);

    let report = json!(report(&mut server));
    for words in
        ["Estimated error", "Singular peak", "Greatest converged stress", "singular; converged"]
    {
        assert_says(&report, words);
    }
}

/// Their stress dips at the ends of the fixed edge, and is greatest on a free side next to it.
#[test]
fn the_peak_beside_the_fixed_edge_of_a_slender_strip_is_named_singular() {
    let strips = [[420.0, 35.0, 3.0], [300.0, 30.0, 2.0], [2e3, 50.0, 1.0], [1e3, 100.0, 0.5]];
    for [length, width, thickness] in strips {
        let mut server = Server::local();
        add_box(&mut server, "Strip", &format!("0,{length},0,{width},0,{thickness}"));
        server.ok("add_analysis", json!({}));
        server.ok("add_fixed_support", json!({ "box_mm": ROOT }));
        server.ok("add_force", json!({ "box_mm": format!("{length},,,,,"), "fz_n": -0.01 }));
        let solved = server.ok("solve_analysis", json!({}))["accuracy"].clone();
        assert_eq!(solved["singular_peak"]["cause"], "a fixed edge", "{solved}");
        assert_eq!(solved["singular_peak"]["at_mm"][0], 0.0, "{solved}");
        let stress = server.ok("add_equivalent_stress", json!({}))["accuracy"].clone();
        assert_eq!(stress["singular"], true, "{stress}");
        let bending = 6.0 * 0.01 * length / (width * thickness * thickness);
        assert_near(&stress["converged_value"], bending, 10.0);
    }
}

#[test]
fn a_size_study_does_not_take_a_mesh_that_locks_for_a_corner() {
    let mut server = Server::local();
    sheet(&mut server);
    server.ok("add_total_deformation", json!({}));
    let study = server.ok("run_study", json!({ "values": [80, 50, 35], "adapt": false }));
    let locked = &study["results"][0];
    assert_eq!(locked["convergence"]["verdict"], "not_converged", "{locked}");
    assert_says(&locked["convergence"]["note"], "not yet converged");
}

#[test]
fn a_size_study_diverges_where_the_engine_names_a_singular_peak() {
    let mut server = Server::local();
    loaded_cantilever(&mut server);
    server.ok("add_equivalent_stress", json!({}));
    let corner = server.ok("run_study", json!({ "values": [20, 14, 10] }))["results"][0].clone();
    assert_eq!(column(&corner["accuracy"], "singular"), json!([true, true, true]), "{corner}");
    assert_eq!(corner["convergence"]["verdict"], "diverges");
    assert!(corner["convergence"]["converged_value"].is_number(), "{corner}");
}

#[test]
fn a_study_puts_back_a_solution_with_its_own_goal() {
    for (own, other) in [
        (json!({}), json!({ "adapt": false })),
        (json!({ "adapt": false }), json!({})),
        (json!({ "target_error_percent": 3 }), json!({})),
    ] {
        let mut server = Server::local();
        loaded_cantilever(&mut server);
        server.ok("add_total_deformation", json!({}));
        server.ok("solve_analysis", own);
        let before = server.ok("list_results", json!({}));
        // Its last point is the model as it was.
        server.ok("run_study", with(json!({ "values": [30, 20] }), other));
        assert_has(&server.ok("list_results", json!({})), before);
    }
}

#[test]
fn only_a_nonlinear_solve_needs_calculix() {
    let mut server = Server::builder().env("GUSSET_CCX", "absent").start().launched();
    loaded_cantilever(&mut server);
    server.ok("solve_analysis", json!({}));
    assert_near(&server.ok("add_total_deformation", json!({}))["max_value"], 0.8, 2.0);
    assert!(!report(&mut server).contains("CalculiX"));
    server.ok("set_nonlinear_settings", json!({ "large_deflection": true }));
    server.fails("solve_analysis", json!({}), "GUSSET_CCX");
}

#[test]
fn calculix_can_cross_check_a_linear_solve() {
    let deflection = |mut server: Server, goal| {
        loaded_cantilever(&mut server);
        assert_eq!(server.ok("solve_analysis", goal)["accuracy"]["checked"], false);
        let log = json!({ "source": "solve_log", "contains": "CalculiX" });
        let by_calculix = server.ok("get_mechanical_logs", log)["matched_lines"] != 0;
        (server.ok("add_total_deformation", json!({}))["max_value"].clone(), by_calculix)
    };
    let other = Server::builder().env("GUSSET_LINEAR_SOLVER", "calculix").start().launched();
    let other = deflection(other, json!({}));
    let own = deflection(Server::local(), json!({ "adapt": false }));
    assert_eq!((own.1, other.1), (false, true));
    assert_near(&own.0, number(&other.0), 0.01);
}

#[test]
fn progress_names_the_stages() {
    let mut server = Server::local();
    sheet(&mut server);
    server.unread.clear();
    server.ok("solve_analysis", json!({}));
    let messages = server.unread.iter().filter_map(|sent| sent["params"]["message"].as_str());
    let stages: BTreeSet<_> = messages.filter_map(|text| Some(text.rsplit_once(" (")?.0)).collect();
    assert!(stages.len() > 1 && stages.iter().any(|stage| stage.contains("order")), "{stages:?}");
}

#[test]
fn a_solve_can_be_cancelled_while_it_adapts() {
    let mut server = Server::local();
    sheet(&mut server);
    server.ok("generate_mesh", json!({}));
    server.unread.clear();
    let call = server.begin("solve_analysis", json!({ "target_error_percent": 0.01 }));
    let stage = |sent: Json| sent["params"]["message"].to_string();
    while !stage(server.notification("notifications/progress")).contains("Solving") {}
    server.ok("cancel_solve", json!({}));
    assert_says(&server.reply(call)["error"], "cancel");
    assert_eq!(server.ok("get_solve_status", json!({}))["solved"], false);
    assert_eq!(server.ok("solve_analysis", json!({}))["solved"], true);
}
