//! Following, cancelling and deleting jobs.

use gusset_mechanics::{Page, reply::Keys};
use gusset_sdk::{
    jobs::{self, Job},
    prelude::*,
};

pub const LONGEST_WAIT_S: f64 = 120.0;

/// A job, as replies show it.
pub trait Describe {
    fn uri(&self, part: &str) -> String;
    fn status_name(&self) -> String;
    /// What every reply about it has.
    fn brief(&self) -> Json;
    fn overview(&self) -> Json;
    fn whole_meta(&self) -> Result<Json>;
}

impl Describe for Job {
    fn uri(&self, part: &str) -> String {
        format!("ansys://{}/{part}", self.id)
    }

    fn status_name(&self) -> String {
        json!(self.status).as_str().unwrap_or_default().into()
    }

    fn brief(&self) -> Json {
        json!({ "job_id": self.id, "status": self.status })
            .maybe("reason", self.reason.clone())
            .maybe("simulated", self.is_simulated().then_some(true))
    }

    fn overview(&self) -> Json {
        self.brief().and(json!({
            "job_name": self.meta.get("job_name"),
            "age_seconds": self.age_seconds,
            "log_uri": self.uri("log"),
            "results_uri": self.uri("results"),
            "executor": self.executor,
        }))
    }

    fn whole_meta(&self) -> Result<Json> {
        let time =
            jiff::Timestamp::from_second(self.submitted as i64).map_err(|e| e.to_string())?;
        let own = json!({
            "submitted_at": time.to_string(),
            "submitted_ts": self.submitted,
            "executor": self.executor,
            "cores": self.cores,
        });
        Ok((json!({ "job_id": self.id }).and(self.meta.clone().into()).and(own))
            .maybe("slurm_job_id", self.slurm_id.clone())
            .maybe("simulated", self.is_simulated().then_some(true)))
    }
}

#[arguments]
pub struct Id {
    pub job_id: String,
}

impl Id {
    pub fn job(&self) -> Result<Job> {
        jobs::status(&self.job_id, 0.0)
    }
}

#[arguments]
struct Wait {
    job_id: String,
    /// Wait up to this long, at most 120 s, for the job to end.
    #[default]
    wait_s: f64,
}

/// Report a job: pending (queued or running), ready, failed, cancelled, lost, unknown (the queue
/// cannot be asked) or expired.
#[tool(read_only, offline)]
fn job_status(Wait { job_id, wait_s }: Wait) -> Result<Json> {
    let job = jobs::status(&job_id, wait_s.clamp(0.0, LONGEST_WAIT_S))?;
    Ok(job
        .overview()
        .and(json!({ "meta_uri": job.uri("meta") }))
        .maybe("slurm_job_id", job.slurm_id))
}

/// List the jobs, by id, with their status and age.
#[tool(read_only, offline)]
fn list_jobs(page: Page) -> Result<Json> {
    Ok(page.list("result", &jobs::all()?, |job| {
        job.overview().and(json!({ "np": job.meta.get("np"), "product": job.meta.get("product") }))
    }))
}

/// Stop a queued or running job. Its files stay until delete_results.
#[tool(offline, destructive, idempotent)]
fn cancel_job(Id { job_id }: Id) -> Result<Json> {
    let job = jobs::cancel(&job_id)?;
    let stopping = !job.status.is_final();
    Ok(job
        .brief()
        .maybe("note", stopping.then_some("It was told to stop. Follow it with job_status")))
}

/// Delete an ended job with its log and results. Fetch what you need first.
#[tool(offline, destructive)]
fn delete_results(Id { job_id }: Id) -> Result<Json> {
    jobs::delete(&job_id)?;
    Ok(json!({ "deleted": job_id }))
}

/// Check that the job tools answer.
#[tool(read_only, offline, title = "Check the job service")]
fn status() -> Result<&'static str> {
    Ok("online")
}

/// A job's parameters, the files that it reads and its solves.
#[resource(uri = "ansys://{job_id}/meta")]
fn ansys_meta(id: Id) -> Result<String> {
    Ok(format!("{:#}", id.job()?.whole_meta()?))
}
