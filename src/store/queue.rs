//! Durable jobs. Each compares what should exist with what does, so running one twice is safe.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::{DateTime, Utc};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use graphile_worker::worker_utils::types::CleanupTask;
use graphile_worker::{
    IntoTaskHandlerResult, JobKeyMode, JobSpec, JobSpecBuilder, TaskHandler, WorkerContext, WorkerOptions,
    WorkerRecoveryConfig,
};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::Store;

use crate::forge::Comment;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Job {
    /// Lists a forge's repositories, and queues what each needs of the next three.
    Discover {
        forge: String,
    },
    /// Registers the webhook, and looks for commands that it missed.
    Sweep {
        repository_id: i64,
    },
    /// Queues a scan if anything has changed. It takes no lock.
    Glance {
        repository_id: i64,
    },
    Scan {
        repository_id: i64,
    },
    Review {
        repository_id: i64,
        number: i64,
    },
    /// Takes back the verdict on a pull request that was pushed to. It takes no lock.
    Withdraw {
        repository_id: i64,
        number: i64,
    },
    /// Brings verdicts up to date with new commits and real plans, and sets to merge what may be.
    Conclude {
        repository_id: i64,
    },
    /// Takes back the merges that regrade has asked for, where their rollout is now paused. It takes no lock.
    CancelMerges {
        repository_id: i64,
    },
    /// Checks who gave a command, reacts to it, and answers what needs no work.
    Acknowledge {
        repository_id: i64,
        comment: Comment,
    },
    Obey {
        repository_id: i64,
        comment: Comment,
        /// It has had its first answer, and now takes turns with the scans.
        #[serde(default)]
        is_resumed: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    NotLast,
    Last,
    /// Under `--once`, where no job waits for it.
    Unqueued,
}

/// Answers to people have workers of their own, so that they never wait behind proofs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Lane<const IS_QUICK: bool>(Job);

type Handle = dyn Fn(Job, Attempt) -> BoxFuture<'static, Result<()>> + Send + Sync;

#[derive(Clone)]
struct Handler(Arc<Handle>);

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Handler")
    }
}

impl<const IS_QUICK: bool> TaskHandler for Lane<IS_QUICK> {
    const IDENTIFIER: &'static str = if IS_QUICK { "regrade_quick" } else { "regrade" };

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Some(Handler(handle)) = context.get_ext::<Handler>() else {
            return Err("no handler is installed".to_owned());
        };
        let is_last = context.job().attempts() >= context.job().max_attempts();
        let (kind, span, started) = (self.0.kind(), self.0.span(), Instant::now());
        span.record("id", context.job().id()).record("attempt", context.job().attempts());
        let result = handle(self.0, if is_last { Attempt::Last } else { Attempt::NotLast }).instrument(span).await;
        let outcome = if result.is_ok() { "done" } else { "failed" };
        metrics::histogram!("regrade_job_seconds", "kind" => kind, "outcome" => outcome).record(started.elapsed());
        result.map_err(|error| format!("{error:#}"))
    }
}

impl Job {
    /// The same for every attempt at it.
    pub fn key(&self) -> String {
        self.spec(None).job_key.unwrap_or_default()
    }

    /// Whether it has the workers that never wait behind proofs.
    pub fn is_quick(&self) -> bool {
        matches!(self, Self::Acknowledge { .. } | Self::Withdraw { .. } | Self::CancelMerges { .. })
    }

    fn kind(&self) -> String {
        serde_json::to_value(self).unwrap_or_default()["kind"].as_str().unwrap_or_default().to_owned()
    }

    /// For its lines in the log. The other fields are filled in by whoever learns them.
    pub fn span(&self) -> Span {
        tracing::info_span!("job", kind = %self.kind(), id = Empty, attempt = Empty, repository = Empty)
    }

    pub fn repository_id(&self) -> Option<i64> {
        serde_json::to_value(self).ok()?["repository_id"].as_i64()
    }

    /// The jobs of one queue run one at a time, and at most one with a key waits. A lower priority goes first.
    fn spec(&self, run_at: Option<DateTime<Utc>>) -> JobSpec {
        let (queue, key, priority) = match self {
            Self::Discover { forge } => (format!("forge:{forge}"), "discover".to_owned(), -1),
            Self::Sweep { repository_id: id } => (format!("sweep:{id}"), "sweep".to_owned(), -1),
            Self::Glance { repository_id: id } => (format!("sweep:{id}"), "glance".to_owned(), 0),
            Self::Scan { repository_id: id } => (format!("repository:{id}"), "scan".to_owned(), 0),
            Self::Review { repository_id: id, number } => (format!("repository:{id}"), format!("review:{number}"), 0),
            Self::Withdraw { repository_id: id, number } => (format!("pushes:{id}"), number.to_string(), 0),
            Self::Conclude { repository_id: id } => (format!("repository:{id}"), "conclude".to_owned(), -1),
            Self::CancelMerges { repository_id: id } => (format!("merges:{id}"), "cancel".to_owned(), -2),
            Self::Acknowledge { repository_id: id, comment } => (format!("comments:{id}"), comment.id.to_string(), 0),
            Self::Obey { repository_id: id, comment, is_resumed } => {
                (format!("repository:{id}"), comment.id.to_string(), if *is_resumed { 0 } else { -2 })
            }
        };
        // A person is told of a failure within a minute. For the rest, the periodic rescan takes over.
        let attempts: i16 = if matches!(self, Self::Obey { .. }) { 4 } else { 6 };
        let spec = JobSpecBuilder::new().job_key(format!("{queue}:{key}")).queue_name(queue);
        // A waiting job keeps its place, or rescans in quick succession would never reach the last repositories.
        let job_key_mode = run_at.is_none().then_some(JobKeyMode::PreserveRunAt);
        JobSpec { run_at, job_key_mode, ..spec.priority(priority as i16).max_attempts(attempts).build() }
    }
}

impl Store {
    pub async fn enqueue(&self, job: Job, not_before: Option<DateTime<Utc>>) -> Result<()> {
        self.add(&mut *self.pool.acquire().await?, job, not_before).await
    }

    pub(super) async fn add(
        &self,
        connection: &mut PgConnection,
        job: Job,
        run_at: Option<DateTime<Utc>>,
    ) -> Result<()> {
        let (mut jobs, spec) = (self.jobs().with_executor(connection), job.spec(run_at));
        match job.is_quick() {
            true => jobs.add_job(Lane::<true>(job), spec).await?,
            false => jobs.add_job(Lane::<false>(job), spec).await?,
        };
        Ok(())
    }

    /// In no particular order.
    pub(super) async fn add_all(&self, connection: &mut PgConnection, jobs: Vec<Job>) -> Result<()> {
        // One statement cannot write a key twice.
        let by_key: BTreeMap<String, (JobSpec, Job)> =
            jobs.into_iter().map(|job| (job.key(), (job.spec(None), job))).collect();
        let of_lane = |is_quick: bool| by_key.values().filter(move |(_, job)| job.is_quick() == is_quick);
        let quick: Vec<_> = of_lane(true).map(|(spec, job)| (Lane::<true>(job.clone()), spec)).collect();
        let slow: Vec<_> = of_lane(false).map(|(spec, job)| (Lane::<false>(job.clone()), spec)).collect();
        let mut queue = self.jobs().with_executor(connection);
        queue.add_jobs(&quick).await?;
        queue.add_jobs(&slow).await?;
        Ok(())
    }

    /// No forge repeats a delivery after a week, and the rescan takes the place of jobs that gave up.
    pub async fn tidy(&self) -> Result<()> {
        self.jobs().cleanup(&[CleanupTask::DeletePermanentlyFailedJobs]).await?;
        sqlx::raw_sql(
            "DELETE FROM deliveries WHERE received_at < now() - interval '8 days';
             DELETE FROM sessions WHERE expires_at < now();
             DELETE FROM shifts WHERE day < current_date - 91;
             DELETE FROM starts WHERE started_at < now() - interval '30 days';
             DELETE FROM attempts WHERE started_at < now() - interval '30 days'
                 AND NOT (status = 'failed' AND key IN (SELECT key FROM starts WHERE is_set_aside));
             DELETE FROM commands WHERE received_at < now() - interval '8 days';
             DELETE FROM plans p WHERE reported_at < now() - interval '30 days'
                 AND NOT EXISTS (SELECT FROM runs r WHERE r.repository_id = p.repository_id AND head_commit = commit);
             DELETE FROM pulls WHERE NOT is_open AND opened_at < now() - interval '1 hour'",
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Runs jobs until `stop`. Those that are cut short then, or by a crash, run again.
    pub async fn work(
        &self,
        workers: usize,
        handle: impl Fn(Job, Attempt) -> BoxFuture<'static, Result<()>> + Send + Sync + 'static,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> Result<()> {
        let (handler, stop) = (Handler(Arc::new(handle)), stop.shared());
        let options = || {
            let recovery = WorkerRecoveryConfig::default()
                .enabled(true)
                .heartbeat_interval(Duration::from_secs(3))
                .sweep_interval(Duration::from_secs(3))
                .sweep_threshold(Duration::from_secs(15))
                .recovery_delay(Duration::from_secs(1));
            WorkerOptions::default()
                .pg_pool(self.pool.clone())
                .concurrency(workers)
                // A job that waited for its queue is found only by polling.
                .poll_interval(Duration::from_millis(300))
                .worker_recovery(recovery)
                .listen_os_shutdown_signals(false)
                .shutdown_signal(stop.clone())
                .shutdown_grace_period(Duration::from_secs(5))
                .shutdown_interrupted_job_retry_delay(Duration::from_secs(1))
                .add_extension(handler.clone())
        };
        let slow = options().define_job::<Lane<false>>().init().await?;
        let quick = options().define_job::<Lane<true>>().init().await?;
        tokio::try_join!(slow.run(), quick.run())?;
        Ok(())
    }
}
