//! The soak's clients that have a token of their own, and send calls without waiting.

use std::{thread, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    client::Mcp,
    http::{HttpClient, Sent},
};

/// Leaves most of the machine to the other clients.
const PAUSE: Duration = Duration::from_millis(250);
/// The calls that a model's history holds.
const HISTORY: i64 = 10_000;

/// Makes a model with a full history, so that from now on its memory has no reason to grow.
pub fn prepare(mut mcp: HttpClient) -> Result<HttpClient> {
    mcp.call("launch_mechanical", json!({ "engine": "local" }))?;
    mcp.call("add_box", json!({ "name": "Own", "box_mm": "0,10,0,10,0,10" }))?;
    mcp.call("add_analysis", json!({ "analysis_type": "static" }))?;
    for newtons in 1..=HISTORY {
        mcp.call("add_force", force(newtons))?;
    }
    Ok(mcp)
}

/// Changes a force and reads it back, twice a round. Its `sign` tells this client's model from
/// the other's. Gives the number of rounds.
pub fn run(mut mcp: HttpClient, sign: i64, goes_on: impl Fn() -> bool) -> Result<i64> {
    let mut rounds = 0;
    while goes_on() {
        rounds += 1;
        let mut sent = Vec::new();
        for newtons in [2 * rounds, 2 * rounds + 1].map(|size| sign * size) {
            let change = send(&mut mcp, newtons, "add_force", force(newtons))?;
            let listing = send(&mut mcp, newtons, "list_boundary_conditions", json!({}))?;
            sent.push((newtons, change, listing));
        }
        for (newtons, change, listing) in sent {
            let (changed, listed) = (reply(change)?, reply(listing)?);
            let rows = listed["boundary_conditions"].as_array().map(Vec::as_slice);
            let size = format!("{newtons} [N]");
            ensure!(
                matches!(rows, Some([only]) if only["values"]["XComponent"] == size),
                "out of order, or of another's model: {listed} came after {changed}"
            );
        }
        thread::sleep(PAUSE);
    }
    let confirmed = json!({ "shutdown": true, "confirm": "SHUT DOWN MECHANICAL" });
    mcp.call("disconnect_from_mechanical", confirmed)?;
    Ok(rounds)
}

fn force(newtons: i64) -> Value {
    json!({ "box_mm": "0,0,,,,", "fx_n": newtons, "if_exists": "replace" })
}

fn send(mcp: &mut HttpClient, newtons: i64, tool: &str, arguments: Value) -> Result<Sent> {
    let (id, params) =
        (format!("{tool} {newtons}"), json!({ "name": tool, "arguments": arguments }));
    mcp.send(&json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params }))
}

fn reply(sent: Sent) -> Result<Value> {
    let answer = sent.answer()?;
    let text = answer["result"]["content"][0]["text"].as_str();
    Ok(serde_json::from_str(text.with_context(|| format!("{answer} is no reply"))?)?)
}
