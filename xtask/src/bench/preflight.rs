//! The pre-flight through MCP, beside `mock-gkn-hpc` on the same decks.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{
    binary,
    client::{Client, Mcp, gusset},
    process::Process,
};
use crate::{setup::job_mock, shell::command};

const ROUNDS: usize = 3;
const LINES: u32 = 1_000_000;
const LOOP: &str = "n=0\n*do,i,1,100000\nn=n+i*2\n*enddo\n/input,absent_%i%,inp\nsolve\n";

pub fn run() -> Result<()> {
    let (binary, mock, folder) = (binary()?, job_mock()?, tempfile::tempdir()?);
    let folder = folder.path();
    write_mesh(&folder.join("mesh.inp"))?;
    fs::write(folder.join("loop.inp"), LOOP)?;
    fs::write(folder.join("small.inp"), "solve\n")?;

    let mut ours = gusset(&binary, folder);
    ours.args(["--toolsets", "jobs", "--executor", "mock"]);
    let mut theirs = command(mock, &[]);
    theirs
        .env("MOCK_GKN_HPC_RUNS_DIR", folder.join("runs"))
        .env("FASTMCP_CHECK_FOR_UPDATES", "off");
    theirs.env("FASTMCP_SHOW_SERVER_BANNER", "false").env("FASTMCP_LOG_LEVEL", "ERROR");

    println!(
        "| Deck | mock-gkn-hpc | Gusset | Its memory | Gusset's memory |\n|---|---|---|---|---|"
    );
    for (title, name, missing) in [
        ("1,000,000 lines", "mesh.inp", format!("line {LINES}). File absent.inp")),
        ("100,000 turns", "loop.inp", "line 5). File absent_100000.inp".into()),
    ] {
        let mut best =
            [(f64::INFINITY, f64::NAN, Value::Null), (f64::INFINITY, f64::NAN, Value::Null)];
        for _ in 0..ROUNDS {
            for (server, best) in [&mut theirs, &mut ours].into_iter().zip(&mut best) {
                let mut client = Client::of(server)?;
                // Leaves each server's loading out of the time.
                client
                    .call("submit_ansys_run", json!({ "input_file": folder.join("small.inp") }))?;
                let (reply, time) =
                    client.call("submit_ansys_run", json!({ "input_file": folder.join(name) }))?;
                *best = (best.0.min(time), Process::of(&client.server).mib("VmHWM"), reply);
            }
        }
        let [(slow, large, other), (fast, small, own)] = best;
        ensure!(
            own["errors"].as_str().is_some_and(|errors| errors.contains(&missing)),
            "not found: {own}"
        );
        let verdict = if other["status"] == "failed" { "finds" } else { "misses" };
        println!(
            "| {title} | {slow:.0} ms, {verdict} the file | {fast:.0} ms ({:.0} times as fast), finds it | {large:.0} MiB | {small:.0} MiB |",
            slow / fast
        );
    }
    Ok(())
}

/// Half nodes and half 20-node elements, as Mechanical writes them. The last line reads a file.
fn write_mesh(path: &Path) -> Result<()> {
    let (mut deck, each) = (BufWriter::new(File::create(path)?), (LINES - 8) / 2);
    writeln!(deck, "/prep7\nnblock,3\n(1i9,3e20.9e3)")?;
    for node in 1..=each {
        let [x, y, z] = [1, 3, 7].map(|step| f64::from(node * step % 1000) / 100.0);
        writeln!(deck, "{node:9}{x:15.9}E+000{y:15.9}E+000{z:15.9}E+000")?;
    }
    writeln!(deck, "-1\neblock,21,compact\n(21i9)")?;
    for element in 1..=each {
        (0..21).try_for_each(|corner| write!(deck, "{:9}", (element + corner - 1) % each + 1))?;
        writeln!(deck)?;
    }
    writeln!(deck, "-1\n/input,absent,inp")?;
    Ok(deck.flush()?)
}
