//! Measures the release binary through MCP, beside its peers, and prints Markdown tables.

mod cdb;
mod client;
mod http;
mod linearize;
mod preflight;
mod process;
mod server;
pub mod soak;
pub mod solve;
mod standin;
mod tools;

use std::{env, path::PathBuf};

use anyhow::Result;

use crate::{
    setup::python_packages,
    shell::{choose, release_binary},
};

type Benchmark = fn() -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 6] = [
    ("server", server::run),
    ("linearize", linearize::run),
    ("cdb", cdb::run),
    ("preflight", preflight::run),
    ("solve", solve::run),
    ("tools", tools::run),
];

/// Runs the named benchmarks, or all.
pub fn run(chosen: &[String]) -> Result<()> {
    let chosen = choose(&BENCHMARKS.map(|(name, _)| name), chosen)?;
    python_packages("xtask/requirements")?;
    for (name, benchmark) in BENCHMARKS.into_iter().filter(|(name, _)| chosen.contains(name)) {
        println!("\n## {name}\n");
        benchmark()?;
    }
    Ok(())
}

/// `GUSSET_BENCH_BINARY` names one that is already built.
fn binary() -> Result<PathBuf> {
    env::var_os("GUSSET_BENCH_BINARY").map_or_else(release_binary, |path| Ok(path.into()))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
