//! `acp_inspect_cdb` through MCP, beside the C++ reader of mapdl-archive on the same file.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{
    binary,
    client::{Client, Mcp, gusset},
};
use crate::{
    setup::{in_venv, python_packages},
    shell::{self, command},
};

/// Of nodes, and of elements.
const COUNT: usize = 500_000;
const ROUNDS: usize = 7;
/// Times the reading alone, without Python's start, its imports or a VTK grid.
const BASELINE: &str = "\
import sys, time
from mapdl_archive import Archive
start = time.perf_counter()
archive = Archive(sys.argv[1], parse_vtk=False)
print([1e3 * (time.perf_counter() - start), archive.n_node, archive.n_elem])";

pub fn run() -> Result<()> {
    let (binary, folder) = (binary()?, tempfile::tempdir()?);
    python_packages("tests/requirements")?;
    let [small, large] = ["small.cdb", "large.cdb"].map(|name| folder.path().join(name));
    write_mesh(&small, 8)?;
    write_mesh(&large, COUNT)?;
    let mut client = Client::of(gusset(&binary, folder.path()).args(["--toolsets", "acp"]))?;
    // Loads the plugin, as the baseline's time leaves out its imports.
    client.call("acp_inspect_cdb", json!({ "path": small }))?;

    let (mut theirs, mut ours) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        let printed = shell::output(command(in_venv("python")?, &["-c", BASELINE]).arg(&large))?;
        let (time, nodes, elements): (f64, Value, Value) = serde_json::from_str(&printed)?;
        let (reply, own_time) = client.call("acp_inspect_cdb", json!({ "path": large }))?;
        let counts = [&nodes, &elements, &reply["nodes"], &reply["elements"]];
        ensure!(counts.iter().all(|count| **count == COUNT), "the counts are {counts:?}");
        (theirs, ours) = (theirs.min(time), ours.min(own_time));
    }
    println!("| Nodes and elements | mapdl-archive | acp_inspect_cdb |\n|---|---|---|");
    println!(
        "| {COUNT} each | {theirs:.0} ms | {ours:.0} ms ({:.1} times as fast) |",
        theirs / ours
    );
    Ok(())
}

/// Bricks on a bent grid of 100 by 100 nodes a layer, in the formats that MAPDL writes. The last
/// bricks wrap around to the first nodes, so that the two counts are equal.
fn write_mesh(path: &Path, count: usize) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "/PREP7\nET,1,185\nNBLOCK,6,SOLID,{count},{count}\n(3i9,6e21.13e3)")?;
    for row in 0..count {
        let [i, j, k] = [row % 100, row / 100 % 100, row / 10_000].map(|index| index as f64 + 1.0);
        let (sin, cos) = (i / 37.0).sin_cos();
        write!(file, "{:9}{:9}{:9}", row + 1, 0, 0)?;
        for value in [(1.0 + k / 300.0) * cos, (1.0 + k / 300.0) * sin, j / 70.0] {
            let power = value.abs().log10().floor();
            write!(file, "{:16.13}E{:+04}", value / 10_f64.powf(power), power as i32)?;
        }
        writeln!(file)?;
    }
    writeln!(file, "N,R5.3,LOC,       -1,\nEBLOCK,19,SOLID,{count},{count}\n(19i10)")?;
    for row in 0..count {
        let nodes =
            [0, 1, 101, 100, 10_000, 10_001, 10_101, 10_100].map(|step| (row + step) % count + 1);
        write_element(&mut file, row + 1, row / 10_000 + 1, &nodes)?;
    }
    writeln!(file, "        -1\nFINISH")?;
    Ok(file.flush()?)
}

fn write_element(file: &mut impl Write, id: usize, section: usize, nodes: &[usize]) -> Result<()> {
    for field in [1, 1, 1, section, 0, 0, 0, 0, nodes.len(), 0, id].iter().chain(nodes) {
        write!(file, "{field:10}")?;
    }
    Ok(writeln!(file)?)
}

/// A flat shell of about `count` nodes, 1 mm apart and 20 to a row.
pub fn write_shell(path: &Path, count: usize) -> Result<()> {
    const ROW: usize = 20;
    let count = count / ROW * ROW;
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "/UNITS,MPA\n/PREP7\nET,1,181\nNBLOCK,6,SOLID\n(3i9,6f20.6)")?;
    for node in 0..count {
        let [x, y, z] = [node % ROW, node / ROW, 0].map(|mm| mm as f64);
        writeln!(file, "{:9}{:9}{:9}{x:20.6}{y:20.6}{z:20.6}", node + 1, 0, 0)?;
    }
    writeln!(file, "N,R5.3,LOC,       -1,\nEBLOCK,19,SOLID\n(19i10)")?;
    for first in (1..count - ROW).filter(|first| first % ROW != 0) {
        let nodes = [0, 1, ROW + 1, ROW].map(|step| first + step);
        write_element(&mut file, first, 1, &nodes)?;
    }
    writeln!(file, "        -1\nFINISH")?;
    Ok(file.flush()?)
}
