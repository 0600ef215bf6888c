//! A whole local solve, beside the time that Gmsh and CalculiX themselves run in it.

use std::{
    env,
    fs::{self, File},
    io::Write,
    process::{self, Command},
    time::Instant,
};

use anyhow::Result;
use gusset_programs::{CALCULIX, GMSH, Program};
use serde_json::json;

use super::{
    binary,
    client::{Client, Mcp, gusset},
};

/// Names the file in which the stopwatch notes milliseconds.
const TIMES: &str = "GUSSET_BENCH_TIMES";
const SOLVERS: [Program; 2] = [GMSH, CALCULIX];
const ELEMENT_SIZES_MM: [f64; 3] = [10.0, 4.0, 2.0];

pub fn run() -> Result<()> {
    let (binary, folder) = (binary()?, tempfile::tempdir()?);
    let times = folder.path().join("times");
    let mut server = gusset(&binary, folder.path());
    server.env(TIMES, &times);
    for solver in SOLVERS {
        let stopwatch = folder.path().join(solver.title).with_extension(env::consts::EXE_EXTENSION);
        fs::copy(env::current_exe()?, &stopwatch)?;
        let real = solver.find().map_err(anyhow::Error::msg)?;
        server.env(solver.variable, stopwatch).env(format!("REAL_{}", solver.title), real);
    }
    let mut client = Client::of(&mut server)?;
    client.call("launch_mechanical", json!({ "engine": "local" }))?;
    client.call("add_box", json!({ "name": "Beam", "box_mm": "0,200,0,20,0,10" }))?;
    client.call("add_analysis", json!({ "analysis_type": "static" }))?;
    client.call("add_fixed_support", json!({ "box_mm": "0,0,,,," }))?;
    client.call("add_force", json!({ "box_mm": "200,200,,,,", "fz_n": -100 }))?;
    client.call("add_equivalent_stress", json!({}))?;
    println!("| Nodes | Gmsh and CalculiX | `solve_analysis` | Added |\n|---|---|---|---|");
    for size in ELEMENT_SIZES_MM {
        client.call("set_mesh_element_size", json!({ "element_size_mm": size }))?;
        File::create(&times)?;
        let (_, whole) = client.call("solve_analysis", json!({}))?;
        let alone =
            fs::read_to_string(&times)?.lines().map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        let nodes = client.call("get_mesh_statistics", json!({}))?.0["nodes"].take();
        let added = 100.0 * (whole / alone - 1.0);
        println!("| {nodes} | {alone:.0} ms | {whole:.0} ms | {added:.1} % |");
    }
    Ok(())
}

/// A copy of this program that is named after a solver runs that solver, notes its time, and exits.
pub fn act_as_stopwatch() -> Result<()> {
    let name = env::current_exe()?.file_stem().unwrap_or_default().display().to_string();
    let Some((times, real)) = env::var_os(TIMES).zip(env::var_os(format!("REAL_{name}"))) else {
        return Ok(());
    };
    let began = Instant::now();
    let status = Command::new(real).args(env::args_os().skip(1)).status()?;
    let ms = began.elapsed().as_secs_f64() * 1e3;
    writeln!(File::options().append(true).create(true).open(times)?, "{ms}")?;
    process::exit(status.code().unwrap_or(1))
}
