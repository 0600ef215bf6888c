//! Everything that a checkout needs besides cargo: `cargo xtask COMMAND`.

mod bench;
mod demo;
mod dist;
mod fuzz;
mod setup;
mod shell;
mod slurm;
mod test;
mod windows;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask COMMAND
  setup   install what building and running need
  demo    set up, then solve a sample part and compare it with the hand calculation
  lint    set up, then check formatting, clippy, ruff and mypy
  test    lint, then run every test that this machine can. With --all, fail if it cannot run some
  test-peers
          run the checks against peers that need a Python or Node.js from conda-forge
  test-windows
          cross-build gusset.exe and test it under Wine, on Linux. A test's name may follow
  slurm   run the tests' one-node Slurm until Enter is pressed
  bench   measure beside the peers: all, or server, linearize, cdb, results, preflight, solve,
          honesty, job, tools, viewer
          solve, honesty and job may be followed by the names of their cases
  fuzz    fuzz the parsers: all, or apdl, cdb, mesh, nodal, paths, results, rst, step
  soak    make 100,000 calls from 8 clients, with faults
  link-order
          list anew the functions that a start runs, for the linker. It needs Linux and valgrind
  dist    package a release into target/dist";

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let chosen: Vec<_> = std::env::args().skip(2).collect();
    match std::env::args().nth(1).as_deref() {
        Some("setup") => setup::for_running(),
        Some("demo") => demo::run(),
        Some("lint") => test::lint(),
        Some("test") => test::run(&chosen),
        Some("test-peers") => test::peers(),
        Some("test-windows") => windows::test(&chosen),
        Some("slurm") => slurm::keep_running(),
        Some("bench") => bench::run(&chosen),
        Some("fuzz") => fuzz::run(&chosen),
        Some("soak") => bench::soak::run(),
        Some("link-order") => bench::link_order::run(),
        Some("dist") => dist::run(),
        Some("registry-entry") => dist::registry_entry(),
        _ => bail!(USAGE),
    }
}
