//! Solving the current model as a job.

use serde_json::{Value as Json, json};

use super::{ended, start, with_jobs};
use crate::harness::{Server, StandIn, assert_near};

pub fn cantilever(server: &mut Server) {
    server.ok("add_box", json!({ "name": "Beam", "box_mm": "0,200,0,20,0,10" }));
    server.ok("set_mesh_element_size", json!({ "element_size_mm": 12 }));
    server.ok("add_analysis", json!({ "analysis_type": "static" }));
    server.ok("add_fixed_support", json!({ "box_mm": "-1,1,,,," }));
    server.ok("add_force", json!({ "box_mm": "199,201,,,,", "fz_n": -100 }));
    server.ok("add_total_deformation", json!({}));
    server.ok("add_equivalent_stress", json!({}));
}

/// The largest deflection and stress.
pub fn peaks(server: &mut Server) -> Vec<Json> {
    let reply = server.ok("list_results", json!({}));
    reply["results"].as_array().unwrap().iter().map(|result| result["max_value"].clone()).collect()
}

pub fn assert_as_solved_directly(server: &mut Server) {
    let mut direct = Server::local();
    cantilever(&mut direct);
    direct.ok("solve_analysis", json!({}));
    let (wanted, found) = (peaks(&mut direct), peaks(server));
    // F L³ / 3 E I
    assert_near(&wanted[0], 0.8, 2.0);
    assert_eq!(found.len(), 2);
    for (found, wanted) in found.iter().zip(wanted) {
        assert_near(found, wanted.as_f64().unwrap(), 1e-3);
    }
}

#[test]
fn gives_the_numbers_of_a_direct_solve_on_both_engines() {
    let standin = StandIn::start(&[]);
    for mut server in [start(&[]).launched(), start(&[]).attached_to(&standin)] {
        cantilever(&mut server);
        let reply = server.ok("submit_analysis", json!({ "np": 1 }));
        assert_eq!((&reply["status"], &reply["loaded"]), (&json!("ready"), &json!(true)));
        assert_as_solved_directly(&mut server);
    }
}

#[test]
fn results_load_only_into_the_model_that_they_came_from() {
    let mut server = start(&[]).launched();
    cantilever(&mut server);
    let job = json!({ "job_id": server.ok("submit_analysis", json!({ "np": 1, "wait": false }))["job_id"] });
    assert_eq!(ended(&mut server, &job)["status"], "ready");
    let force =
        |newtons| json!({ "box_mm": "199,201,,,,", "fz_n": newtons, "if_exists": "replace" });
    server.ok("add_force", force(-101));
    server.fails("load_job_results", job.clone(), "the model has changed");
    assert_eq!(server.ok("get_solve_status", json!({}))["solved"], false);
    server.ok("add_force", force(-100));
    assert_eq!(server.ok("load_job_results", job)["loaded"], true);
}

#[test]
fn undo_reaches_past_a_refused_load_but_not_past_loaded_results() {
    let mut server = start(&[]).launched();
    cantilever(&mut server);
    let job = json!({ "job_id": server.ok("submit_analysis", json!({ "np": 1, "wait": false }))["job_id"] });
    assert_eq!(ended(&mut server, &job)["status"], "ready");
    server.ok("add_force", json!({ "box_mm": ",,,,9.9,", "fy_n": 5 }));
    server.fails("load_job_results", job.clone(), "the model has changed");
    assert_eq!(server.ok("undo", json!({}))["undone"], json!(["add_force"]));
    assert_eq!(server.ok("load_job_results", job)["loaded"], true);
    server.fails("undo", json!({}), "load_job_results cannot be undone");
}

#[test]
fn a_simulated_job_loads_nothing() {
    let mut server = with_jobs(Server::builder(), &["--executor", "mock"]).start().launched();
    cantilever(&mut server);
    let reply = server.ok("submit_analysis", json!({}));
    assert_eq!((&reply["simulated"], &reply["loaded"]), (&json!(true), &json!(false)));
    server.fails("load_job_results", json!({ "job_id": reply["job_id"] }), "only simulated");
}
