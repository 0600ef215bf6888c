//! A STEP file is left whole, refused, or split into pieces that each read as one piece.

#![no_main]
#![allow(dead_code, reason = "the engine's private modules are taken whole")]

#[path = "../../host/local/src/geometry/step/mod.rs"]
mod step;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(Some(split)) = step::Split::of(file, 3) else { return };
    split.contents().take(8).for_each(drop);
    for piece in split.pieces().take(8) {
        if let Ok(Some(again)) = step::Split::of(&piece, 3) {
            assert_eq!(again.pieces().count(), 1);
        }
    }
});
