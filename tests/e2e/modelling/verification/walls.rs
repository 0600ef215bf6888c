//! Thin plates and shells, on which quadratic elements lock.

use std::f64::consts::{PI, TAU};

use super::*;

/// A square of steel with four fixed sides, in mm and MPa. The factors are thin-plate theory's.
struct Plate {
    side: f64,
    thickness: f64,
    pressure: f64,
}

const SMALL: Plate = Plate { side: 500.0, thickness: 2.0, pressure: 1e-3 };

impl Plate {
    fn model(&self) -> Server {
        boxes(&[format!("0,{0},0,{0},0,{1}", self.side, self.thickness)])
    }

    fn sides(&self) -> Json {
        json!({ "box_mm": format!(",,,,{0},{0}", self.thickness / 2.0) })
    }

    fn pressed<'a>(&self, server: &'a mut Server, name: &'a str) -> Case<'a> {
        let top = format!(",,,,{0},{0}", self.thickness);
        (Case::new(server, name).add("fixed_support", self.sides()))
            .add("pressure", json!({ "box_mm": top, "magnitude_pa": self.pressure * 1e6 }))
    }

    fn check_mode(&self, name: &str) {
        let speed = (self.rigidity() / (7.85e-9 * self.thickness)).sqrt();
        (Case::free(&mut self.model(), name, 1).add("fixed_support", self.sides()).solve())
            .mode(1, 35.985 / TAU * speed / self.side.powi(2));
    }

    fn rigidity(&self) -> f64 {
        200e3 * self.thickness.powi(3) / (12.0 * 0.91)
    }

    fn sag(&self) -> f64 {
        0.001_265 * self.pressure * self.side.powi(4) / self.rigidity()
    }

    /// Under a bending moment of `factor` p a².
    fn stress(&self, factor: f64) -> f64 {
        6.0 * factor * self.pressure * (self.side / self.thickness).powi(2)
    }
}

#[test]
fn plate_of_1_to_2000() {
    let plate = Plate { side: 2000.0, thickness: 1.0, pressure: 1e-6 };
    plate.pressed(&mut plate.model(), "Plate 2000 × 2000 × 1").solve().sag(plate.sag());
}

#[test]
fn plate_of_1_to_1000() {
    let (plate, name) =
        (Plate { side: 1000.0, thickness: 1.0, pressure: 5e-6 }, "Plate 1000 × 1000 × 1");
    plate.pressed(&mut plate.model(), name).solve().sag(plate.sag());
    plate.check_mode(name);
}

#[test]
fn plate_of_1_to_250() {
    let (server, name) = (&mut SMALL.model(), "Plate 500 × 500 × 2");
    let mut case = SMALL.pressed(server, name).solve().sag(SMALL.sag());
    let centre = case.stress_at([250.0, 250.0, 2.0], [250.0, 250.0, 0.0]);
    case.row("von Mises stress at the centre, MPa", &centre, SMALL.stress(0.0229), STRESS_PERCENT);
    SMALL.check_mode(name);
}

/// At this size, quadratic elements show a peak of 254 MPa.
#[test]
#[ignore = "needs Gmsh 4.15"]
fn a_plate_has_no_false_peak_with_recent_gmsh() {
    let server = &mut SMALL.model();
    size(server, 25.0);
    let stress = SMALL.pressed(server, "Plate").solve().call("add_equivalent_stress", json!({}));
    // At the middle of a side, where the stress along the side is ν times that across it.
    let greatest = SMALL.stress(0.0513) * (1.0 - 0.3 + 0.09f64).sqrt();
    let peak = stress["max_value"].as_f64().unwrap();
    let converged = stress["accuracy"]["converged_value"].as_f64().unwrap_or(peak);
    assert!(converged < greatest * (1.0 + STRESS_PERCENT / 100.0), "{stress}");
    // The fixed edge is singular, but weakly.
    assert!(peak < 2.0 * greatest, "{stress}");
}

#[test]
fn a_size_study_of_a_plate_converges() {
    let server = &mut SMALL.model();
    let mut case = SMALL.pressed(server, "Plate");
    case.call("add_total_deformation", json!({}));
    let study = case.call("run_study", json!({ "values": [100, 70, 50] }))["results"][0].take();
    for value in study["values"].as_array().unwrap() {
        harness::assert_near(value, SMALL.sag(), DISPLACEMENT_PERCENT);
    }
    assert_eq!(study["convergence"]["verdict"], "converged", "{study}");
}

#[test]
fn scordelis_lo_roof() {
    let (foot_m, pound_kg): (f64, f64) = (0.3048, 0.453_592_37);
    let server = &mut solid("roof.step");
    let concrete = json!({
        "youngs_modulus_pa": 4.32e8 * pound_kg * 9.80665 / foot_m.powi(2),
        "poissons_ratio": 0,
        "density_kg_m3": 360.0 * pound_kg / foot_m.powi(3),
    });
    assign(server, "", concrete);
    let mut case = (Case::new(server, "Scordelis–Lo roof").sliding_on("face", &[ROOT, ",,0,0,,"]))
        .add("displacement", json!({ "box_mm": "7620,7620,,,,", "y_mm": 0, "z_mm": 0 }))
        .add("standard_gravity", json!({ "z_component": -1 }))
        .solve();
    let edge = case.centre(edges("0,0,-4900,-4896,,"));
    case.row("free edge along z, mm", &edge, -0.3024 * foot_m * 1e3, DISPLACEMENT_PERCENT);
}

#[test]
fn thin_tube_in_bending() {
    let (length, outer, inner, moment): (f64, f64, f64, f64) = (300.0, 50.5, 49.5, 5e5);
    let inertia = PI / 4.0 * (outer.powi(4) - inner.powi(4));
    let (server, end) = (&mut solid("long_tube.step"), json!({ "box_mm": "300,300,,,," }));
    let mut case = Case::clamped(server, "Thin tube in bending")
        .add("moment", with(end.clone(), json!({ "my_nm": moment / 1e3 })))
        .solve();
    let (tip, bent) = (case.centre(end), -moment * length * length / (2.0 * 200e3 * inertia));
    case.row("tip along z, mm", &tip, bent, DISPLACEMENT_PERCENT);
    let top = case.stress_at([150.0, 0.0, outer], [150.0, 0.0, inner]);
    case.row("von Mises stress at mid-length, MPa", &top, moment * outer / inertia, STRESS_PERCENT);
}
