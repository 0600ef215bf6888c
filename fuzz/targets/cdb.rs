//! An archive reads the same whole and in chunks, and its pieces are all of it.

#![no_main]

use std::borrow::Cow;

use gusset_cdb::{Archive, Detail, admitted};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let counts = |archive: &Archive| {
        let members: Vec<_> = archive.components.iter().map(|part| part.size()).collect();
        (archive.elements.clone(), members)
    };
    let whole = Archive::parse(source);
    let mut chunks = source.chunks(37).map(|chunk| Ok(Cow::Borrowed(chunk)));
    let chunked = Archive::read(&mut chunks, Detail::Counts);
    assert_eq!(whole.as_ref().map(counts), chunked.as_ref().map(counts));
    if let Ok(archive) = whole {
        let pieces: Vec<_> = archive.pieces(source).into_iter().map(|(_, piece)| piece).collect();
        assert_eq!(pieces.concat(), source);
        assert!(archive.points.iter().flatten().all(|value| value.is_finite()));
        for (row, element) in archive.elements.iter().enumerate() {
            assert_eq!(archive.row(row).element, *element);
        }
    }
    admitted(source).ok();
});
