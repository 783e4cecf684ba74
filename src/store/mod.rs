//! Every SQL query, the job queue, and the private Postgres (`cluster`).
//!
//! Each file adds the queries of one subject to [`Store`]. `job` lists the kinds of job, and `queue` runs them. What
//! people see is written by `dashboard`, and read through `tables`.

/// A statement, with the values of `$1`, `$2` and so on.
macro_rules! bind {
    ($text:expr $(, $value:expr)* $(,)?) => { sqlx::query($text)$(.bind($value))* };
}

mod acceptances;
mod attempts;
mod cluster;
mod commands;
mod crashes;
pub(crate) mod dashboard;
mod deliveries;
mod heads;
mod job;
mod pauses;
mod plans;
mod progress;
mod proofs;
mod pulls;
mod queue;
mod releases;
mod repositories;
mod rollouts;
mod runs;
mod sessions;
pub(crate) mod tables;
mod upkeep;
mod written;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use graphile_worker::WorkerUtils;
use sqlx::postgres::{PgArguments, PgConnectOptions, PgConnection, PgPool, PgPoolOptions, PgRow};
use sqlx::{Decode, FromRow, Postgres, Row, Type};

pub use acceptances::Acceptance;
pub use attempts::LogLine;
pub use cluster::Cluster;
pub use commands::{CommandProgress, Ignore, Instructions, RequestedChange};
pub use crashes::RunningJob;
pub use dashboard::{Grade, Need, State};
pub use deliveries::DeliveryWriter;
pub use job::{Attempt, Job};
pub use pauses::GroupPause;
pub use progress::{Apply, Arrival, Arrivals, Mergeable, Progress};
pub use pulls::Limit;
pub use repositories::{ListedRepository, Scan, StoredRepository};
pub use rollouts::{Actor, Rollout, RolloutScope};
pub use runs::{Edit, NewRun, OpenTask, Release, Run, RunText, Task};
pub use sessions::{Scope, Session};
pub use written::DraftState;

/// More than a process ever runs at once.
const MOST_JOBS: u32 = 1024;
/// A pool tests each connection that it gets back. Postgres cannot restart sooner after that than this.
const JUST_TESTED: Duration = Duration::from_millis(100);

type Query<'q> = sqlx::query::Query<'q, Postgres, PgArguments>;

#[derive(Clone)]
pub struct Store {
    pool: PgPool,
    /// For the tables that people see, so that they and the jobs never wait for each other.
    readers: PgPool,
    /// Each holds a repository's lock for as long as a job has it.
    locks: PgPool,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions) -> Result<Self> {
        // A pool would retry until its timeout and then hide the cause.
        connect(&options).await?;
        let pool = || {
            let options = PgPoolOptions::new().acquire_timeout(Duration::from_secs(10)).test_before_acquire(false);
            options.before_acquire(|connection, state| {
                Box::pin(
                    async move { Ok(state.idle_for < JUST_TESTED || sqlx::Connection::ping(connection).await.is_ok()) },
                )
            })
        };
        // Compiling one of their queries, or starting helpers for it, takes longer than running it.
        let readers = pool().max_connections(6).after_connect(|connection, _| {
            let settings = "SET jit = off; SET max_parallel_workers_per_gather = 0; SET work_mem = '16MB'";
            Box::pin(async move { sqlx::Executor::execute(connection, settings).await.map(drop) })
        });
        let locks = pool().max_connections(MOST_JOBS).after_release(|connection, _| {
            let unlock = "SELECT pg_advisory_unlock_all()";
            Box::pin(async move { sqlx::Executor::execute(connection, unlock).await.map(|_| true) })
        });
        let [pool, readers, locks] = [pool(), readers, locks].map(|pool| pool.connect_lazy_with(options.clone()));
        let store = Self { pool, readers, locks };
        sqlx::migrate!().run(&store.pool).await.context("cannot migrate the database")?;
        store.jobs().migrate().await.context("cannot migrate the job queue")?;
        Ok(store)
    }

    /// Whether `open` would work, without changing anything. Returns the server's version.
    pub async fn examine(options: &PgConnectOptions) -> Result<String> {
        let query = sqlx::query_as(
            "SELECT current_setting('server_version'),
                    coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)
                    AND (to_regnamespace('graphile_worker') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE'))",
        );
        let (version, may_create): (String, bool) = query.fetch_one(&mut connect(options).await?).await?;
        ensure!(may_create, "the user may not create tables and schemas in this database");
        Ok(version)
    }

    pub async fn ping(&self) -> Result<()> {
        self.execute(sqlx::query("SELECT 1")).await
    }

    async fn execute(&self, query: Query<'_>) -> Result<()> {
        query.execute(&self.pool).await?;
        Ok(())
    }

    async fn one<T: for<'r> FromRow<'r, PgRow>>(&self, query: Query<'_>) -> Result<T> {
        Ok(T::from_row(&query.fetch_one(&self.pool).await?)?)
    }

    async fn optional<T: for<'r> FromRow<'r, PgRow>>(&self, query: Query<'_>) -> Result<Option<T>> {
        Ok(query.fetch_optional(&self.pool).await?.as_ref().map(T::from_row).transpose()?)
    }

    async fn all<T: for<'r> FromRow<'r, PgRow>>(&self, query: Query<'_>) -> Result<Vec<T>> {
        query.fetch_all(&self.pool).await?.iter().map(|row| Ok(T::from_row(row)?)).collect()
    }

    /// The only column of the only row.
    async fn value<T: for<'r> Decode<'r, Postgres> + Type<Postgres>>(&self, query: Query<'_>) -> Result<T> {
        Ok(query.fetch_one(&self.pool).await?.try_get(0)?)
    }

    async fn values<T: for<'r> Decode<'r, Postgres> + Type<Postgres>>(&self, query: Query<'_>) -> Result<Vec<T>> {
        query.fetch_all(&self.pool).await?.iter().map(|row| Ok(row.try_get(0)?)).collect()
    }

    fn jobs(&self) -> WorkerUtils {
        WorkerUtils::new(self.pool.clone(), "graphile_worker")
    }
}

async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    let place = format!("{}:{}", options.get_host(), options.get_port());
    sqlx::ConnectOptions::connect(options).await.with_context(|| format!("cannot connect to Postgres at {place}"))
}

/// Postgres text cannot hold NUL, which a repository's files can.
fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// Nor can its JSON.
fn storable_json(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string(value)?;
    let parts: Vec<String> = text.split("\\\\").map(|part| part.replace("\\u0000", "\\ufffd")).collect();
    Ok(parts.join("\\\\"))
}
