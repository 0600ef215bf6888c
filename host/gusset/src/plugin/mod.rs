//! Plugins: what they offer, what they may do, and how they run.

pub mod arguments;
pub mod built_in;
mod cache;
mod code;
mod describe;
pub mod grants;
mod imports;
pub mod manifest;
mod runtime;
mod schema;
mod ticker;

use anyhow::ensure;
pub use code::{Code, Source, read_limited};
pub use describe::describe;
use grants::{Grants, Limits};
pub use imports::{Imports, WIT_VERSION};
use manifest::Manifest;
pub use runtime::Runtime;

const MAX_NAME: usize = 48;

pub struct Plugin {
    pub name: String,
    pub code: Code,
    pub manifest: Manifest,
    pub grants: Grants,
    pub limits: Limits,
}

/// A plugin's name is also that of a crate and of a file.
pub fn check_name(name: &str) -> anyhow::Result<()> {
    ensure!(
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'))
            && name.len() <= MAX_NAME,
        "{name:?} cannot name a plugin. Use at most {MAX_NAME} of a-z, 0-9, _ and -, a letter first"
    );
    Ok(())
}
