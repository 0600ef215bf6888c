use gusset_sdk::{Engine, acp, parsed, prelude::*};

use crate::tree::names;

#[arguments]
struct Launch {
    /// Seconds to wait for ACP to be ready.
    #[default(60.0)]
    #[schemars(range(min = 0.1, max = 3600))]
    timeout_s: f64,
    /// ansys is Ansys Composite PrepPost. local needs no licence, and has no draping, taper or
    /// drop-offs. The default is ansys, unless the server was started with another.
    engine: Option<Engine>,
}

/// Start ACP, in which composite lay-ups are built. Call this before acp_import_model.
#[tool(offline, idempotent, compact)]
fn acp_launch(args: Launch) -> Result<Json> {
    let is_new = acp::launch(args.engine.map(Engine::name), args.timeout_s)?;
    let mut reply = acp_status()?;
    reply["message"] = if is_new { "ACP was started" } else { "ACP was running already" }.into();
    Ok(reply)
}

/// Say whether ACP is running, and name its open models.
#[tool(offline, read_only)]
fn acp_status() -> Result<Json> {
    let mut status = parsed(acp::status())?;
    if status["running"] == false {
        status["models"] = json!([]);
    } else if status["busy"] == false {
        status["models"] = names(&acp::models()?).into();
    }
    Ok(status)
}

/// Stop ACP. Models that were not saved with acp_save_model are lost.
#[tool(offline, destructive, idempotent)]
fn acp_shutdown() -> Result<Json> {
    Ok(
        json!({ "message": if acp::shutdown()? { "ACP was stopped" } else { "ACP was not running" } }),
    )
}

pub fn engine() -> Result<Json> {
    Ok(parsed(acp::status())?["engine"].take())
}
