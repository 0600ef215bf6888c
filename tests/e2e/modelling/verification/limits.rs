//! Models at the limits of the adaptive solve: each is right, or refused with its cause.

use std::f64::consts::TAU;

use super::*;

/// 2000 times as long as it is thick.
const STRIP: [&str; 1] = ["0,2000,0,100,0,1"];

/// Of the strip as a beam, from the square of a mode's wave number times its length.
fn strip_hz(factor: f64) -> f64 {
    factor / TAU * (200e3_f64 / 12.0 / 7.85e-9).sqrt() / 2000.0_f64.powi(2)
}

#[test]
fn a_very_thin_strip_has_the_modes_of_a_beam() {
    let server = &mut boxes(&STRIP);
    Case::modal(server, "Strip 2000 × 100 × 1").solve().mode(1, strip_hz(3.516));
    let mut free =
        Case::free(server, "Strip 2000 × 100 × 1, free", 7).solve().mode(7, strip_hz(22.373));
    assert_eq!(free.frequencies()[5], 0.0);
}

#[test]
fn a_remote_point_alone_holds_a_very_thin_strip() {
    let held = json!({
        "box_mm": ROOT, "x_mm": 0, "y_mm": 0, "z_mm": 0, "rot_x_deg": 0, "rot_y_deg": 0, "rot_z_deg": 0,
    });
    (Case::new(&mut boxes(&STRIP), "Strip on a remote point").add("remote_displacement", held))
        .add("force", json!({ "box_mm": "2000,2000,,,,", "fz_n": 0.001 }))
        .solve()
        .sag(0.001 * 2000.0_f64.powi(3) / (3.0 * 200e3 * 100.0 / 12.0));
}

fn plate_under_large_deflection<'a>(
    server: &'a mut Server,
    name: &'a str,
    pascals: f64,
) -> Case<'a> {
    let mut case = Case::new(server, name).add("fixed_support", json!({ "box_mm": ",,,,0.5,0.5" }));
    case.call("set_nonlinear_settings", json!({ "large_deflection": true }));
    case.add("pressure", json!({ "box_mm": ",,,,1,1", "magnitude_pa": pascals }))
}

/// The load is so small that plate theory holds.
#[test]
#[ignore = "needs Gmsh 4.15"]
fn a_mesh_that_locks_is_refined_for_calculix_or_refused_with_recent_gmsh() {
    let (name, theory) =
        ("Plate 200 × 200 × 1, large deflection", 0.001_265e-4 * 1.6e9 * 10.92 / 200e3);
    (plate_under_large_deflection(&mut boxes(&["0,200,0,200,0,1"]), name, 100.0).solve()).expect(
        "deflection",
        "total_deformation",
        json!({}),
        theory,
        5.0,
    );
    let server = &mut boxes(&["0,1000,0,1000,0,1"]);
    plate_under_large_deflection(server, "Too thin", 5.0);
    server.fails("solve_analysis", json!({}), "solved at order 2, which is still");
}

#[test]
fn a_block_on_its_corners_sinks_without_limit() {
    let server = &mut boxes(&["0,100,0,100,0,100"]);
    size(server, 25.0);
    (Case::new(server, "On corners").add("fixed_support", vertex(",,,,0,0")))
        .add("standard_gravity", json!({ "z_component": -1 }));
    server.fails("solve_analysis", json!({}), "support that acts on a vertex");
}

#[test]
fn the_displacement_under_a_point_load_is_singular() {
    let server = &mut boxes(&["0,100,0,50,0,50"]);
    size(server, 20.0);
    let load = with(vertex("100,100,0,0,0,0"), json!({ "fz_n": 100 }));
    let moved = Case::clamped(server, "Point load")
        .add("force", load)
        .solve()
        .call("add_total_deformation", json!({}));
    let accuracy = &moved["accuracy"];
    assert_eq!(accuracy["singular"], true, "{moved}");
    assert_eq!(accuracy["singular_peak"]["cause"], "a load on an edge or a vertex");
    assert!(accuracy["converged_value"].as_f64() < moved["max_value"].as_f64());
}
