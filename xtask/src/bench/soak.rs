//! Many clients make good and bad calls over HTTP, while the stand-in Mechanical is made to fail.
//! Two more have tokens and local models of their own, and send calls without waiting.
//! It needs Linux, which tells a process's memory and variables.

use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    binary,
    client::{Mcp, gusset},
    http::HttpServer,
    pipeline,
    process::{self, Process},
    standin::StandIn,
};
use crate::{
    setup::in_venv,
    shell::{self, command, files_in},
};

const CALLS: usize = 100_000;
/// The HTTP front keeps each answer for a minute, so that a client can resume a broken stream.
const WARM_UP: Duration = Duration::from_secs(75);
const CLIENTS: usize = 8;
const OWN_TOKENS: [&str; 2] = ["the-token-that-pulls", "the-token-that-pushes"];
/// A call that takes longer counts as a hang.
const PATIENCE: Duration = Duration::from_secs(60);
const FAULT_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Tally {
    calls: AtomicUsize,
    good_but_refused: AtomicUsize,
    /// How the attempts to add a force ended.
    applied: AtomicUsize,
    rolled_back: AtomicUsize,
    unknown: AtomicUsize,
}

pub fn run() -> Result<()> {
    let (folder, temporary) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut standin = StandIn::mechanical()?;
    let mut server = HttpServer::start(
        gusset(&binary()?, folder.path())
            .env("GUSSET_CALL_BUDGET_S", "5")
            .env("GUSSET_HTTP_MORE_TOKENS", OWN_TOKENS.join(","))
            .env("MECHANICAL_MCP_ENABLE_SCRIPT", "1")
            .env("GUSSET_PYTHON", in_venv("python")?)
            .env("TMPDIR", temporary.path()),
    )?;
    let prepare = |token| pipeline::prepare(server.client_with(token, PATIENCE)?);
    let (pulls, pushes) = shell::together(|| prepare(OWN_TOKENS[0]), || prepare(OWN_TOKENS[1]))?;
    let memory = || Process::of(&server.process).mib("VmRSS");
    let mut first = server.client(PATIENCE)?;
    let address = json!({ "port": standin.port, "transport_mode": "insecure" });
    first.call("connect_to_mechanical", address)?;
    first.call("add_box", json!({ "name": "Block", "box_mm": "0,10,0,10,0,10" }))?;
    first.call("add_analysis", json!({ "analysis_type": "static" }))?;

    let (began, tally, mut warm) = (Instant::now(), Tally::default(), None);
    thread::scope(|scope| {
        let call = || {
            let made = Client { mcp: &mut server.client(PATIENCE)?, tally: &tally }.make_calls();
            made.inspect_err(|_| tally.calls.store(CALLS, Relaxed))
        };
        let mut clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(call)).collect();
        let tally = &tally;
        for (client, sign) in [(pulls, 1), (pushes, -1)] {
            clients.push(scope.spawn(move || {
                let goes_on = || tally.calls.load(Relaxed) < CALLS;
                let rounds = pipeline::run(client, sign, goes_on);
                // A failure ends the soak at once.
                tally.calls.fetch_max(CALLS, Relaxed);
                println!("{} rounds of pipelined calls kept their order and their model.", rounds?);
                Ok(())
            }));
        }
        for turn in (0..).take_while(|_| !clients.iter().all(|client| client.is_finished())) {
            standin.command(&fault(turn))?;
            if began.elapsed() >= WARM_UP {
                warm.get_or_insert_with(memory);
            }
            thread::sleep(FAULT_EVERY);
        }
        clients.into_iter().try_for_each(|client| client.join().expect("a client does not panic"))
    })?;
    let (warm, end) = (warm.context("it ended before the warm-up did")?, memory());
    let Tally { calls, good_but_refused, applied, rolled_back, unknown } = tally;
    println!(
        "{calls:?} calls in {:.0} s. {good_but_refused:?} good ones met a fault or a full queue.\n\
         Forces: {applied:?} applied, {rolled_back:?} rolled back, {unknown:?} of unknown outcome.\n\
         Memory: {warm:.1} MiB after warm-up, {end:.1} MiB at the end.",
        began.elapsed().as_secs_f64(),
    );
    let outcomes = [applied, rolled_back, unknown].map(AtomicUsize::into_inner);
    ensure!(!outcomes.contains(&0), "a kind of outcome never came about");
    ensure!(end <= 1.1 * warm, "memory grew by more than 10 %");

    standin.command("resume")?;
    shell::run(&mut command("kill", &[&server.process.id().to_string()]))?;
    ensure!(server.process.wait()?.success(), "the server did not end cleanly");
    check_nothing_is_left(folder.path(), temporary.path())
}

/// Mostly a write fails or is ignored. Twice a minute an answer is held back past the budget.
fn fault(turn: usize) -> String {
    match turn % 120 {
        20 => "hang-after".into(),
        50 => "resume".into(),
        _ if turn.is_multiple_of(2) => format!("fail-write {}", 1 + turn % 7),
        _ => format!("ignore-write {}", 1 + turn % 5),
    }
}

fn check_nothing_is_left(folder: &Path, temporary: &Path) -> Result<()> {
    let orphans = process::with_variable(&format!("TMPDIR={}", temporary.display()))?;
    ensure!(orphans.is_empty(), "processes are left: {orphans:?}");
    let mut files = files_in(folder)?;
    files.retain(|path| !path.ends_with("journal.py") && !path.ends_with("mechanical_port.json"));
    files.extend(fs::read_dir(temporary)?.flatten().map(|entry| entry.path()));
    ensure!(files.is_empty(), "files are left: {files:?}");
    println!("No process and no temporary file is left.");
    Ok(())
}

struct Client<'a> {
    mcp: &'a mut dyn Mcp,
    tally: &'a Tally,
}

impl Client<'_> {
    fn make_calls(&mut self) -> Result<()> {
        static TURN: AtomicUsize = AtomicUsize::new(1);
        while self.tally.calls.load(Relaxed) < CALLS {
            let turn = TURN.fetch_add(1, Relaxed);
            if turn.is_multiple_of(100) {
                self.add_force_and_count_it(turn)?;
                continue;
            }
            let (tool, arguments, is_bad) = pick(turn);
            let reply = self.call(tool, arguments)?;
            ensure!(!is_bad || reply["ok"] == false, "{tool} took bad input: {reply}");
            self.tally
                .good_but_refused
                .fetch_add((!is_bad && reply["ok"] == false).into(), Relaxed);
        }
        Ok(())
    }

    /// The model must hold the force as often as the reply says. Its size tells it from the others.
    fn add_force_and_count_it(&mut self, newtons: usize) -> Result<()> {
        let force = json!({ "box_mm": "0,0,,,,", "fx_n": newtons, "if_exists": "add" });
        let reply = self.call("add_force", force)?;
        let mut found = self.forces_of(newtons)?;
        let Tally { applied, rolled_back, unknown, good_but_refused, .. } = self.tally;
        let (outcome, allowed) = if reply["ok"] == true {
            (applied, 1..=1)
        } else if reply["outcome_unknown"] == true || !reply["left_changed"].is_null() {
            (unknown, 0..=1)
        } else {
            (if reply["rolled_back"] == true { rolled_back } else { good_but_refused }, 0..=0)
        };
        outcome.fetch_add(1, Relaxed);
        ensure!(allowed.contains(&found.len()), "the model holds {found:?} after {reply}");
        // A fault can strike the deletion too, and the model must not grow.
        while let Some(id) = found.pop() {
            if self.call("delete_object", json!({ "object_id": id }))?["ok"] == false {
                found = self.forces_of(newtons)?;
            }
        }
        Ok(())
    }

    fn forces_of(&mut self, newtons: usize) -> Result<Vec<Value>> {
        let began = Instant::now();
        loop {
            let reply = self.call("list_boundary_conditions", json!({ "limit": 1000 }))?;
            if let Some(rows) = reply["boundary_conditions"].as_array() {
                let size = format!("{newtons} [N]");
                let wanted = rows.iter().filter(|row| row["values"]["XComponent"] == size);
                return Ok(wanted.map(|row| row["object_id"].clone()).collect());
            }
            ensure!(began.elapsed() < PATIENCE, "the session did not come back: {reply}");
            thread::sleep(FAULT_EVERY);
        }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        let number = self.tally.calls.fetch_add(1, Relaxed);
        if number.is_multiple_of(CALLS / 10) {
            eprintln!("{number} calls made");
        }
        let (reply, _) = self.mcp.try_call(tool, arguments)?;
        let error = reply["error"].as_str().unwrap_or_default();
        ensure!(
            !error.contains("internal error") && !error.contains("panicked"),
            "{tool}: {reply}"
        );
        Ok(reply)
    }
}

/// A tool, its arguments, and whether it must be refused.
fn pick(turn: usize) -> (&'static str, Value, bool) {
    match (turn % 2000, turn % 100) {
        (1, _) => {
            ("export_journal", json!({ "output_path": "journal.py", "overwrite": true }), false)
        }
        (101, _) => ("screenshot", json!({}), false),
        (201, _) => ("run_python_code", json!({ "code": "print(1)" }), false),
        (301, _) => ("run_python_code", json!({ "code": "import os; os._exit(1)" }), true),
        (_, 2) => ("list_geometry", json!({}), false),
        (_, 3) => ("get_solve_status", json!({}), false),
        (_, 4) => ("check_mechanical_connection", json!({}), false),
        (_, 5) => ("add_force", json!({ "box_mm": "99,99,,,,", "fx_n": 1 }), true),
        (_, 6) => ("check_mechanical_status", json!({}), false),
        (_, 7..20) => ("add_pressure", json!({ "magnitude_pa": "NaN" }), true),
        (_, 20..32) => ("import_geometry", json!({ "path": "../outside.step" }), true),
        (_, 32..40) => ("find_objects", json!({ "limit": 0 }), true),
        (_, 40..52) => ("linearize_path", json!({ "nodal_file": "absent.json" }), true),
        _ => ("get_guidelines_for", json!({ "content": "meshing" }), false),
    }
}
