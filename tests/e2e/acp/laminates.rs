//! `acp_laminate_properties`. The theory's own tests are in gusset-laminate.

use serde_json::json;

use super::support::*;
use crate::harness::assert_near;

const TOOL: &str = "acp_laminate_properties";

/// Kaw, Mechanics of Composite Materials, 2nd edition, examples 4.2 and 4.3.
#[test]
fn a_published_laminate_needs_no_acp() {
    let mut server = server(&[]);
    let arguments = json!({
        "E1": 181e9, "E2": 10.3e9, "G12": 7.17e9, "nu12": 0.28, "thickness": 0.005,
        "angles": "[0/30/-45]", "Nx": 1000, "Ny": 1000,
    });
    let (reply, content) = server.call_for_content(TOOL, arguments);
    assert_near(&reply["A"][1][2], -1.141e8, 0.06);
    assert_near(&reply["B"][0][0], -3.129e6, 0.06);
    assert_near(&reply["D"][0][1], 6.461e3, 0.06);
    assert_near(&reply["mid_plane_strain"][1], 3.492e-6, 0.06);
    assert!(reply["mass_per_area"].is_null() && reply.get("first_ply_failure").is_none());
    assert_eq!(content[0]["mimeType"], "image/png");
    server.fails(TOOL, json!({ "E1": 1, "angles": [0] }), "all of E1, E2");
}

#[test]
fn a_cross_ply_of_a_model_first_fails_across_its_fibres() {
    both(|server| {
        import(server, &plate());
        let reply = on_model(
            server,
            TOOL,
            json!({ "fabric": "ud", "angles": "[0/90]s", "Nx": 100, "picture": false }),
        );
        let share = 1.0 - 0.28 * 0.28 * 10.3 / 181.0;
        let [q11, q22, q12] = [181e3, 10.3e3, 0.28 * 10.3e3].map(|modulus| modulus / share);
        // The laminate is 1 mm thick, so its stiffnesses are those of A.
        let a11: f64 = (q11 + q22) / 2.0;
        let modulus = a11 - q12 * q12 / a11;
        let across = 100.0 / modulus * (q22 - q12 * q12 / a11);
        assert_near(&reply["membrane"]["Ex"], modulus, 1e-9);
        assert_near(&reply["mass_per_area"], 1.6e-9, 1e-9);
        assert_near(&reply["plies"][1]["stress_top"]["s2"], across, 1e-9);
        let failure = &reply["first_ply_failure"];
        assert_near(&failure["max_stress"]["load_factor"], 40.0 / across, 1e-9);
        assert_near(&failure["tsai_wu"]["load_factor"], 40.0 / across, 1.0);
        assert_eq!(
            (&failure["tsai_wu"]["ply"], &failure["tsai_wu"]["mode"]),
            (&json!(2), &json!("transverse tension"))
        );
        assert!(reply["symmetric"] == true && reply["balanced"] == true);
    });
}

#[test]
fn a_laminate_of_millions_of_plies_is_refused_before_it_is_built() {
    let server = &mut launched("local", &[]);
    import(server, &plate());
    let most = json!({ "angles": "[0]2000", "symmetry": "even_symmetry" });
    on_model(
        server,
        "acp_create_stackup",
        with(most.clone(), json!({ "name": "a", "fabrics": "ud" })),
    );
    on_model(
        server,
        "acp_create_sublaminate",
        with(most, json!({ "name": "b", "materials": "a" })),
    );
    fails_on_model(server, TOOL, json!({ "fabric": "b" }), "over 2000 plies");
}
