//! `linearize_path` through MCP, beside numpy and scipy on the same files.
//!
//! `GUSSET_BENCH_BASELINE` names another script with the commands of `baseline.py`.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    binary,
    client::{Client, Mcp, gusset},
    process::Process,
};
use crate::{
    setup::in_venv,
    shell::{self, command},
};

/// Nodes along each side of the cube.
const SIDES: [u32; 2] = [60, 100];
const ROUNDS: usize = 5;
/// Where the lines cross the cube, as x and y. The first is also the baseline's.
const LINES: [&str; 6] = ["50,50", "20,30", "71,14", "35,85", "88,62", "9,57"];

/// The least of each figure over the rounds.
#[derive(Default)]
struct Best([Option<f64>; 5]);

pub fn run() -> Result<()> {
    let binary = binary()?;
    let script = env::var_os("GUSSET_BENCH_BASELINE")
        .map_or("xtask/src/bench/baseline.py".into(), PathBuf::from);
    let baseline = |action: &str, file: &Path, rest: &[&str]| {
        shell::output(
            command(in_venv("python")?, &[]).arg(&script).arg(action).arg(file).args(rest),
        )
    };
    let folder = tempfile::tempdir()?;
    let small = folder.path().join("small.json");
    baseline("make", &small, &["4"])?;

    println!(
        "| Nodes | Baseline | First line | Further line | Baseline's memory | Gusset's memory |"
    );
    println!("|---|---|---|---|---|---|");
    for side in SIDES {
        let (file, mut best) = (folder.path().join("cube.json"), Best::default());
        baseline("make", &file, &[&side.to_string()])?;
        for _ in 0..ROUNDS {
            let theirs: Value =
                serde_json::from_str(&baseline("run", &file, &["50,50,0", "50,50,100"])?)?;
            let mut client = Client::of(&mut gusset(&binary, folder.path()))?;
            // Loads the plugin, as the baseline's time leaves out its imports.
            line(&mut client, &small, LINES[0])?;
            let mut times = Vec::new();
            for place in LINES {
                let (reply, milliseconds) = line(&mut client, &file, place)?;
                for key in ["membrane", "bending"] {
                    let [ours, theirs] = [&reply, &theirs].map(|result| result[key].as_f64());
                    let difference =
                        ours.zip(theirs).map(|(a, b)| (a - b).abs()).context("no result")?;
                    ensure!(difference < 0.02, "{key} is {ours:?}, and the baseline's {theirs:?}");
                }
                times.push(milliseconds);
            }
            let (first, slowest_further) = (times[0], times[1..].iter().copied().reduce(f64::max));
            let [time, memory] = ["in_process_ms", "peak_rss_mib"].map(|key| theirs[key].as_f64());
            best.take([
                time,
                Some(first),
                slowest_further,
                memory,
                Some(Process::of(&client.server).mib("VmHWM")),
            ]);
        }
        println!("| {} | {} |", side.pow(3), best.cells().join(" | "));
    }
    Ok(())
}

fn line(client: &mut Client, file: &Path, place: &str) -> Result<(Value, f64)> {
    let (start, end) = (format!("{place},0"), format!("{place},100"));
    client.call(
        "linearize_path",
        json!({ "nodal_file": file, "start_mm": start, "end_mm": end, "samples": 200 }),
    )
}

impl Best {
    fn take(&mut self, round: [Option<f64>; 5]) {
        for (best, new) in self.0.iter_mut().zip(round) {
            *best = best.iter().copied().chain(new).reduce(f64::min);
        }
    }

    fn cells(&self) -> [String; 5] {
        let [time, first, further, memory, ours] = self.0.map(|figure| figure.unwrap_or(f64::NAN));
        [
            format!("{time:.0} ms"),
            format!("{first:.0} ms ({:.1} times as fast)", time / first),
            format!("{further:.1} ms ({:.0} times)", time / further),
            format!("{memory:.0} MiB"),
            format!("{ours:.0} MiB ({:.0} %)", 100.0 * ours / memory),
        ]
    }
}
