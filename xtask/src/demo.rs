//! Solves `examples/strap.json`, and prints its results beside the hand calculation.
//! The last line is the peak stress with the solver's estimate of its error.

use std::f64::consts::PI;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use crate::{setup, shell};

// The strap, in mm, N and MPa.
const LENGTH: f64 = 300.0;
const WIDTH: f64 = 60.0;
const THICKNESS: f64 = 6.0;
const HOLE: f64 = 18.0;
const FORCE: f64 = 12_000.0;
const MODULUS: f64 = 200_000.0;

pub fn run() -> Result<()> {
    setup::for_building()?;
    let build =
        || shell::executable_of(&mut shell::cargo(&["build", "--package=gusset"]), "gusset");
    // An installation mostly waits for the network.
    let (binary, ()) = shell::together(build, setup::for_running)?;
    let mut gusset = shell::command(binary, &["run", "examples/strap.json"]);
    gusset.env("MECHANICAL_MCP_REDACT", "0");
    let output = shell::output(gusset.env("MECHANICAL_MCP_ROOTS", std::env::current_dir()?))?;
    let replies: Vec<Json> = output.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let solved = |kind: &str, key: &str| {
        let reply = replies.iter().find(|reply| reply["type"] == kind);
        let value = reply.and_then(|reply| reply.pointer(&format!("/{key}"))?.as_f64());
        value.with_context(|| format!("no {kind} was solved with its {key}"))
    };
    let stress = solved("EquivalentStress", "max_value")?;
    // Each ends with the difference that it may show, in percent.
    let rows = [
        ("Deflection, mm", solved("TotalDeformation", "max_value")?, extension(), 3.0),
        ("Peak stress, MPa", stress, peak_stress(), 5.0),
        ("Reaction, N", solved("ForceReaction", "total_n")?, FORCE, 0.1),
    ];
    println!(
        "\nA steel strap, {LENGTH} x {WIDTH} x {THICKNESS} mm with an {HOLE} mm hole, under {FORCE} N\n"
    );
    println!("{:18}{:>12}{:>12}{:>12}", "", "Gusset", "By hand", "Difference");
    for (title, value, by_hand, tolerance) in rows {
        let percent = 100.0 * (value / by_hand - 1.0);
        let decimals = (3.0 - by_hand.log10().floor()).max(0.0) as usize;
        println!("{title:18}{value:>12.decimals$}{by_hand:>12.decimals$}{percent:>+10.2} %");
        ensure!(percent.abs() <= tolerance, "that is more than {tolerance} %");
    }
    let report = replies.last().and_then(|reply| reply["report_path"].as_str());
    println!("\nThe report is in {}", report.context("no report was written")?);
    let error = solved("EquivalentStress", "accuracy/error_percent")?;
    println!("\nThe peak stress is {stress:.1} MPa, with an estimated error of {error:.1} %");
    Ok(())
}

/// A plain bar's, plus the energy that a small hole adds in a wide plate.
fn extension() -> f64 {
    let strain = FORCE / (WIDTH * THICKNESS * MODULUS);
    strain * (LENGTH + 3.0 * PI * (HOLE / 2.0).powi(2) / WIDTH)
}

/// Heywood's factor on the net section.
fn peak_stress() -> f64 {
    let factor = 2.0 + (1.0 - HOLE / WIDTH).powi(3);
    factor * FORCE / ((WIDTH - HOLE) * THICKNESS)
}
