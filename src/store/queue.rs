//! Durable jobs. Each compares what should exist with what does, so running one twice is safe.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::BoxFuture;
use graphile_worker::worker_utils::types::CleanupTask;
use graphile_worker::{
    IntoTaskHandlerResult, JobSpec, JobSpecBuilder, TaskHandler, WorkerContext, WorkerOptions, WorkerRecoveryConfig,
};
use serde::{Deserialize, Serialize};

use super::Store;
use super::repositories::upsert;
use crate::forge::{Delivery, Event};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Job {
    /// Lists a forge's repositories, and queues a scan of each.
    Discover {
        forge: String,
    },
    Scan {
        repository_id: i64,
    },
}

#[derive(Clone)]
struct Handler(Arc<dyn Fn(Job) -> BoxFuture<'static, Result<()>> + Send + Sync>);

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Handler")
    }
}

impl TaskHandler for Job {
    const IDENTIFIER: &'static str = "regrade";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Some(Handler(handle)) = context.get_ext::<Handler>() else {
            return Err("no handler is installed".to_owned());
        };
        handle(self).await.map_err(|error| format!("{error:#}"))
    }
}

impl Job {
    /// Jobs with one key run one at a time, and at most one of them waits.
    fn spec(&self) -> JobSpec {
        let key = match self {
            Self::Discover { forge } => format!("forge:{forge}"),
            Self::Scan { repository_id } => format!("repository:{repository_id}"),
        };
        // The periodic rescan takes over from there.
        JobSpecBuilder::new().queue_name(key.clone()).job_key(key).max_attempts(6).build()
    }
}

impl Store {
    pub async fn enqueue(&self, job: Job) -> Result<()> {
        self.jobs().add_job(job.clone(), job.spec()).await?;
        Ok(())
    }

    /// Records a delivery and queues its work in one transaction. Returns false for one that was seen before.
    pub async fn accept_delivery(&self, forge: &str, delivery: &Delivery) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        let record = sqlx::query("INSERT INTO deliveries (forge, id) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        if record.bind(forge).bind(&delivery.id).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let job = match &delivery.event {
            Event::Push(repository) => Job::Scan { repository_id: upsert(&mut transaction, forge, repository).await? },
            Event::RepositoriesChanged => Job::Discover { forge: forge.to_owned() },
        };
        self.jobs().with_executor(&mut transaction).add_job(job.clone(), job.spec()).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// No forge repeats a delivery after a week, and the rescan takes the place of jobs that gave up.
    pub async fn tidy(&self) -> Result<()> {
        self.jobs().cleanup(&[CleanupTask::DeletePermanentlyFailedJobs]).await?;
        sqlx::query("DELETE FROM deliveries WHERE received_at < now() - interval '8 days'").execute(&self.pool).await?;
        Ok(())
    }

    /// Runs jobs until `stop`. Those that are cut short then, or by a crash, run again.
    pub async fn work(
        &self,
        workers: usize,
        handle: impl Fn(Job) -> BoxFuture<'static, Result<()>> + Send + Sync + 'static,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> Result<()> {
        let recovery = WorkerRecoveryConfig::default()
            .enabled(true)
            .heartbeat_interval(Duration::from_secs(3))
            .sweep_interval(Duration::from_secs(3))
            .sweep_threshold(Duration::from_secs(15))
            .recovery_delay(Duration::from_secs(1));
        let options = WorkerOptions::default()
            .pg_pool(self.pool.clone())
            .concurrency(workers)
            .worker_recovery(recovery)
            .listen_os_shutdown_signals(false)
            .shutdown_signal(stop)
            .shutdown_grace_period(Duration::from_secs(5))
            .shutdown_interrupted_job_retry_delay(Duration::from_secs(1))
            .add_extension(Handler(Arc::new(handle)))
            .define_job::<Job>();
        Ok(options.init().await?.run().await?)
    }
}
