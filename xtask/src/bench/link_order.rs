//! Writes the linker script that puts the functions of a server's start side by side.
//!
//! Linux maps the neighbours of each page that runs, so scattered functions fill a resting server's memory.

use std::{collections::BTreeSet, env, fs, path::PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::client::{Client, Mcp};
use crate::shell::{cargo, command, executable_of};

const SCRIPT: &str = "host/gusset/link_order.ld";
const HEAD: &str = "/* Written by `cargo xtask link-order`. */\nSECTIONS { .text.start : {\n";
/// The compiler takes whatever runs only once for unlikely.
const TAIL: &str = "*(.text.unlikely.*)\n} } INSERT BEFORE .text;\n";

/// `GUSSET_BENCH_BINARY` may name a release build that has its symbols.
pub fn run() -> Result<()> {
    let binary =
        env::var_os("GUSSET_BENCH_BINARY").map_or_else(with_symbols, |it| Ok(it.into()))?;
    let folder = tempfile::tempdir()?;
    let trace = folder.path().join("trace");
    let mut traced = command("valgrind", &["--quiet", "--tool=callgrind", "--demangle=no"]);
    traced.arg("--compress-strings=no").arg(format!("--callgrind-out-file={}", trace.display()));
    traced.arg(binary).env("MECHANICAL_MCP_ROOTS", folder.path());
    traced.env("MECHANICAL_MCP_STATE_DIR", folder.path().join("state"));
    // The first start fills the cache, which no later one does.
    for _ in 0..2 {
        let mut client = Client::of(&mut traced)?;
        client.request("tools/list", json!({}))?;
        client.call("check_mechanical_status", json!({}))?;
    }
    let trace = fs::read_to_string(trace)?;
    let symbols = trace.lines().filter_map(|line| line.strip_prefix("fn="));
    let names = BTreeSet::from_iter(symbols.filter_map(without_hashes));
    ensure!(!names.is_empty(), "the binary has no symbols");
    // With several patterns in a statement, or a leading wildcard, GNU ld takes many minutes.
    let statements = String::from_iter(names.iter().map(|name| format!("*(.text.{name}*)\n")));
    Ok(fs::write(SCRIPT, [HEAD, &statements, TAIL].concat())?)
}

fn with_symbols() -> Result<PathBuf> {
    crate::setup::for_building()?;
    let strip = "--config=profile.release.package.gusset.strip=false";
    executable_of(&mut cargo(&["build", "--release", "--package=gusset", strip]), "gusset")
}

/// A pattern for a Rust symbol that holds in other builds, in either scheme of mangling.
fn without_hashes(symbol: &str) -> Option<String> {
    if symbol.starts_with("_ZN") {
        return Some(symbol.rsplit_once("17h")?.0.into());
    }
    // Callgrind counts a recursion after an apostrophe.
    let name = symbol.strip_prefix("_R")?.split(['\'', '.']).next()?;
    let mut crates = name.split("Cs");
    let head = crates.next()?;
    let tails = crates.map(|part| format!("Cs*{}", part.trim_start_matches(char::is_alphanumeric)));
    Some(format!("_R{head}{}", String::from_iter(tails)))
}

#[test]
fn a_pattern_leaves_out_what_changes_between_builds() {
    let pattern = |symbol| without_hashes(symbol).unwrap_or_default();
    assert_eq!(pattern("_ZN6gusset3run17h5edd1ff704a933d3E'2"), "_ZN6gusset3run");
    assert_eq!(pattern("_RNvNtCsgEmfK2I1SDS_4core3fmt5write"), "_RNvNtCs*_4core3fmt5write");
    assert_eq!(pattern("malloc"), "");
}
