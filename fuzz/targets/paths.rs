//! A file's path resolves to plain names, and a member's path to identifiers.

#![no_main]
#![allow(dead_code, reason = "the host's private modules are taken whole")]

#[path = "../../host/engine/src/path.rs"]
mod member;
#[path = "../../host/gusset/src/sandbox/rules.rs"]
mod rules;

libfuzzer_sys::fuzz_target!(|path: &str| {
    for (anchor, separator, windows) in [("/", "/", false), ("C:", "\\", true)] {
        let [base, home] = ["work", "home"].map(|name| [anchor.to_owned(), name.to_owned()]);
        let Ok(full) = rules::absolute(path, &base, &home, windows) else { continue };
        for name in &full[1..] {
            assert!(!name.is_empty() && !name.ends_with(['.', ' ']), "{name:?}");
            assert!(!name.contains(['/', '\\', ':', '\0']), "{name:?}");
        }
        let again = [full[0].trim_end_matches('/'), &full[1..].join(separator)].join(separator);
        // With its base, a path can pass the limit of length.
        if path.len() < 4000 {
            assert_eq!(rules::absolute(&again, &base, &home, windows), Ok(full));
        }
    }
    for segment in member::parse_path(path).unwrap_or_default() {
        if let member::Segment::Member(name, _) = segment {
            assert!(name.starts_with(|c: char| c.is_ascii_alphabetic()));
            assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        }
    }
});
