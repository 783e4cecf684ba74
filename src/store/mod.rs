//! Every SQL query, the job queue, and the private Postgres cluster.

mod cluster;
mod queue;
mod repositories;
mod runs;

use std::time::Duration;

use anyhow::{Context, Result};
use graphile_worker::WorkerUtils;
use sqlx::postgres::{PgConnectOptions, PgPool, PgPoolOptions};

pub use cluster::Cluster;
pub use queue::Job;
pub use repositories::{Scan, StoredRepository};
pub use runs::{NewRun, Run, RunText};

#[derive(Clone)]
pub struct Store {
    pool: PgPool,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions) -> Result<Self> {
        let place = format!("{}:{}", options.get_host(), options.get_port());
        // A pool would retry until its timeout and then hide the cause.
        sqlx::ConnectOptions::connect(&options)
            .await
            .with_context(|| format!("cannot connect to Postgres at {place}"))?;
        let store =
            Self { pool: PgPoolOptions::new().acquire_timeout(Duration::from_secs(10)).connect_lazy_with(options) };
        sqlx::migrate!().run(&store.pool).await.context("cannot migrate the database")?;
        store.jobs().migrate().await.context("cannot migrate the job queue")?;
        Ok(store)
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    fn jobs(&self) -> WorkerUtils {
        WorkerUtils::new(self.pool.clone(), "graphile_worker")
    }
}

/// Postgres text cannot hold NUL, which a repository's files can.
fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
