//! The pre-flight ends on any deck, and asks for nothing outside the job's folder.

#![no_main]

use gusset_apdl::{Folder, check};

const NAMES: [&str; 3] = ["deck.inp", "other", "m.mac"];

/// The input is the files of `NAMES`, parted by form feeds.
struct Files<'a>(Vec<(&'a str, &'a [u8])>);

impl Files<'_> {
    fn get(&self, path: &str) -> Option<&[u8]> {
        assert!(!path.starts_with('/') && !path.split('/').any(|name| name == ".."), "{path}");
        self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
    }
}

impl Folder for Files<'_> {
    fn has(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    fn read(&self, path: &str, offset: u64) -> Result<Vec<u8>, String> {
        let rest = &self.get(path).ok_or("it is gone")?[offset as usize..];
        Ok(rest[..rest.len().min(101)].into())
    }

    fn macros(&self) -> Vec<String> {
        self.0.iter().skip(2).map(|(name, _)| (*name).into()).collect()
    }

    fn shares(&self, _: &str) -> bool {
        false
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files = Files(NAMES.into_iter().zip(input.split(|&byte| byte == b'\x0c')).collect());
    check(&files, NAMES[0], "job");
});
