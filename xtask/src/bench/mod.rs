//! Measures the release binary through MCP, beside its peers, and prints Markdown tables.

mod cdb;
mod client;
mod common;
mod honesty;
mod http;
mod linearize;
pub mod link_order;
mod pipeline;
mod preflight;
mod process;
mod results;
mod server;
pub mod soak;
mod solve;
mod standin;
mod tools;
mod viewer;
mod whole_job;

use anyhow::Result;
use common::{REQUIREMENTS, binary, listed, median};

use crate::{setup::python_packages, shell::choose};

/// It is given the names of the cases to run, if it has cases and some were chosen.
type Benchmark = fn(&[String]) -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 10] = [
    ("server", |_| server::run()),
    ("linearize", |_| linearize::run()),
    ("cdb", |_| cdb::run()),
    ("results", |_| results::run()),
    ("preflight", |_| preflight::run()),
    ("solve", solve::run),
    ("honesty", honesty::run),
    ("job", whole_job::run),
    ("tools", |_| tools::run()),
    ("viewer", |_| viewer::run()),
];
const WITH_CASES: [&str; 3] = ["solve", "honesty", "job"];

/// Runs the named benchmarks, or the named cases of one, or all.
pub fn run(words: &[String]) -> Result<()> {
    let names = BENCHMARKS.map(|(name, _)| name);
    let is_case = |word: &String| !names.contains(&&**word);
    let (chosen, cases) = match words {
        [first, rest @ ..] if WITH_CASES.contains(&&**first) && rest.iter().all(is_case) => {
            words.split_at(1)
        }
        _ => (words, &[][..]),
    };
    let chosen = choose(&names, chosen)?;
    if !chosen.iter().all(|name| WITH_CASES.contains(name)) {
        python_packages(REQUIREMENTS)?;
    }
    for (name, benchmark) in BENCHMARKS.into_iter().filter(|(name, _)| chosen.contains(name)) {
        println!("\n## {name}\n");
        benchmark(cases)?;
    }
    Ok(())
}
