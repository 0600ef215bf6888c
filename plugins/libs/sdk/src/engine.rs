//! The choice of engine, as an argument of a tool that launches one.

use schemars::JsonSchema;
use serde::Deserialize;

// A doc comment here would become the description of every such argument.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    Ansys,
    Local,
}

impl Engine {
    /// As the host's `launch` functions take it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ansys => "ansys",
            Self::Local => "local",
        }
    }
}
