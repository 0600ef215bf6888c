//! A nodal file that is accepted holds the numbers that serde_json reads, and can be indexed.

#![no_main]

use gusset_nodal::{Store, read, write_store};
use serde_json::{Value, from_value};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let Ok(file) = read(&text, 1000) else { return };
    if let Ok(mut json) = serde_json::from_slice::<Value>(text) {
        let points: Vec<[f64; 3]> = from_value(json["xyz_mm"].take()).unwrap();
        let values: Vec<f64> = from_value(json["values"].take()).unwrap();
        let expected = points.as_flattened().iter().chain(&values);
        let found = file.mesh.points.as_flattened().iter().chain(&file.values);
        assert_eq!(values.len(), file.values.len());
        for (a, b) in expected.zip(found) {
            assert!(a == b || a.to_bits().abs_diff(b.to_bits()) <= 1, "{a:e} read as {b:e}");
        }
    }
    let mut indexed = Vec::new();
    if write_store(&mut indexed, file).is_ok() {
        let store = Store::open(Box::new(indexed)).unwrap();
        for page in 0..store.node_pages().count() {
            store.nodes(page).unwrap();
        }
    }
});
