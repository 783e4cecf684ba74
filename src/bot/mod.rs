//! The service: it runs jobs that keep each repository's pull requests in step with the upgrades that are due.
//!
//! Each part uses only those before it: `text` (what is written for people), `repo` (one repository, its clone and its
//! proofs), `planning` (what is due), `pull_request`, `dashboard`, `commands` (in comments) and `jobs`.

mod commands;
mod dashboard;
mod job_log;
mod jobs;
mod planning;
mod pull_request;
mod repo;
mod text;

use std::collections::BTreeMap;

use anyhow::Result;
use tokio::sync::RwLock;

#[cfg(any(test, feature = "fuzz"))]
pub use commands::{COMMANDS, ProviderVersion, command_lines, parse, split};
pub use job_log::JobLogLayer;
pub use planning::{Layout, UpgradeRequest};
#[cfg(any(test, feature = "fuzz"))]
pub use text::{fenced, from_message};

use crate::config::Config;
use crate::finding::cause;
use crate::forge::{Forge, is_refusal};
use crate::store::Store;
use crate::upgrade::Upgrader;

/// What all jobs share.
pub struct Bot {
    pub config: Config,
    pub store: Store,
    pub forges: BTreeMap<String, Box<dyn Forge>>,
    pub upgrader: Upgrader,
    /// Jobs share it, except one that is suspected of crashing the process.
    pub isolation_lock: RwLock<()>,
}

impl Bot {
    /// Says so if the cause is a full disk.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        crate::disk::explain(error, &self.config.server.data_dir)
    }
}

fn log(error: &anyhow::Error) {
    tracing::error!("{}", cause(error));
}

/// For extras, such as a label or a reaction: the forge's refusal is logged, and the job goes on.
fn unless_refused(result: Result<()>) -> Result<()> {
    match result {
        Err(error) if is_refusal(&error) => tracing::warn!("{}", cause(&error)),
        other => other?,
    }
    Ok(())
}
