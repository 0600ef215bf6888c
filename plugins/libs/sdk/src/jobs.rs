//! Batch solves, on the executor that the operator chose.

pub use gusset_model::jobs::{Request, Solver, Status};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

pub use crate::bindings::gusset::plugin::jobs::{
    has_beside, is_shared, macros_beside, read_beside,
};
use crate::{Result, bindings::gusset::plugin::jobs as host, files::File};

#[derive(Debug, Deserialize)]
pub struct Job {
    pub id: String,
    /// `local`, `slurm` or `mock`.
    pub executor: String,
    pub status: Status,
    /// What it waits for, or why it ended as it did.
    pub reason: Option<String>,
    /// Since its end if it is ready or expired, else since its submission.
    pub age_seconds: f64,
    /// Seconds since 1970.
    pub submitted: f64,
    /// What it was given, which may be fewer than it asked for.
    pub cores: u32,
    pub slurm_id: Option<String>,
    pub meta: Map<String, Json>,
}

impl Job {
    pub fn is_simulated(&self) -> bool {
        self.executor == "mock"
    }

    pub fn log(&self) -> Result<String> {
        Ok(host::log(&self.id)?)
    }

    /// The names and sizes of the files that it has written.
    pub fn outputs(&self) -> Result<Vec<(String, u64)>> {
        Ok(host::outputs(&self.id)?)
    }

    pub fn open(&self, name: &str) -> Result<File> {
        Ok(File { handle: host::open(&self.id, name)?, display: name.into() })
    }

    /// Gives the file's size.
    pub fn copy(&self, name: &str, into: &File) -> Result<u64> {
        Ok(host::copy(&self.id, name, into.handle)?)
    }
}

pub fn submit(deck: &File, request: &Request) -> Result<Job> {
    Ok(serde_json::from_str(&host::submit(deck.handle, &serde_json::to_string(request)?)?)?)
}

/// Records a job that failed before it could be queued.
pub fn reject(request: &Request, log: &str) -> Result<Job> {
    Ok(serde_json::from_str(&host::reject(&serde_json::to_string(request)?, log)?)?)
}

/// Waits for the job's end, but no longer than the call may.
pub fn status(id: &str, wait_s: f64) -> Result<Job> {
    Ok(serde_json::from_str(&host::status(id, wait_s)?)?)
}

pub fn all() -> Result<Vec<Job>> {
    Ok(serde_json::from_str(&host::all()?)?)
}

pub fn cancel(id: &str) -> Result<Job> {
    Ok(serde_json::from_str(&host::cancel(id)?)?)
}

pub fn delete(id: &str) -> Result<()> {
    Ok(host::delete(id)?)
}
