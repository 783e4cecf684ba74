//! What becomes of a job from the queue: it is done, tried again, put off, or set aside.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use chrono::Utc;
use sha2::{Digest, Sha256};

use super::{Bot, Site, commands, on_own_thread};
use crate::finding::cause;
use crate::git::{Branches, TooLarge};
use crate::store::{Attempt, Job, Start};
use crate::worktree::TooManyModules;
use crate::{disk, forge};

/// A crash takes every job of the process with it. Only running by itself shows which one is to blame.
const ALONE_AFTER_CRASHES: i32 = 2;
const MAX_CRASHES: i32 = 5;
/// How long a worker rests after it found a disk full.
const DISK_PAUSE: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
#[error("regrade panicked, which is a bug in it: {0}")]
pub struct Panicked(String);

#[derive(Debug, thiserror::Error)]
#[error(
    "the job is set aside, since it crashed {MAX_CRASHES} times: regrade panicked or was killed, perhaps for lack of \
     memory. It runs again after a new commit, a new release of regrade, a command, or a retry on the dashboard"
)]
pub struct SetAside;

impl Panicked {
    pub fn with(payload: Box<dyn Any + Send>) -> anyhow::Error {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Self(text.unwrap_or("no message").to_owned()).into()
    }
}

impl Bot {
    pub async fn handle(self: Arc<Self>, job: Job, attempt: Attempt) -> Result<()> {
        let in_company = if job.is_quick() { None } else { Some(self.company.read().await) };
        let mut start = self.store.start(&job).await.map_err(|error| self.explain(error)).inspect_err(super::log)?;
        if start.is_set_aside || start.crashes >= ALONE_AFTER_CRASHES {
            let basis = self.basis(&job).await?;
            start.move_to(&basis, ALONE_AFTER_CRASHES).await?;
            if start.is_set_aside {
                return start.set_running(false).await;
            } else if start.crashes >= MAX_CRASHES {
                // It fails where people look for failures.
                return match self.run_on_own_thread(&job, attempt, Some(SetAside)).await {
                    Err(error) if error.is::<SetAside>() => self.give_up(&job, start, &basis, &error).await,
                    other => other.and(start.finish().await),
                };
            }
        }
        if start.crashes < ALONE_AFTER_CRASHES {
            return self.attempt(job, attempt, start).await;
        }
        start.set_running(false).await?;
        drop(in_company);
        let _alone = self.company.write().await;
        tracing::warn!("the job was cut short by {} crashes, so it runs by itself", start.crashes);
        start.set_running(true).await?;
        self.attempt(job, attempt, start).await
    }

    async fn attempt(self: &Arc<Self>, job: Job, attempt: Attempt, mut start: Start) -> Result<()> {
        let error = match self.run_on_own_thread(&job, attempt, None).await {
            Ok(next) => {
                if let (Job::Obey { repository_id, .. }, false) = (&job, next.is_empty()) {
                    self.store.revive_jobs(*repository_id).await?;
                }
                for job in next {
                    self.store.enqueue(job, None).await?;
                }
                return start.finish().await;
            }
            Err(error) => error,
        };
        // Queueing it anew costs none of its attempts.
        let again_at = if error.is::<Panicked>() {
            start.crash();
            Utc::now()
        } else if error.is::<TooLarge>() || error.is::<TooManyModules>() {
            return self.give_up(&job, start, &self.basis(&job).await?, &error).await;
        } else if error.is::<disk::Full>() {
            start.set_running(false).await?;
            tokio::time::sleep(DISK_PAUSE).await;
            Utc::now()
        } else {
            start.set_running(false).await?;
            forge::limited_until(&error).ok_or(error)?
        };
        self.store.enqueue(job, Some(again_at)).await
    }

    /// A command is not kept for later: whoever gave it is told.
    async fn give_up(&self, job: &Job, start: Start, basis: &str, reason: &anyhow::Error) -> Result<()> {
        let Job::Obey { repository_id, comment, .. } = job else { return start.set_aside(basis).await };
        if let Some(site) = self.site(*repository_id).await? {
            let reason =
                if reason.is::<SetAside>() { format!("it crashed {MAX_CRASHES} times") } else { cause(reason) };
            commands::give_up(&site, comment, &reason).await?;
        }
        start.finish().await
    }

    /// A digest of what may change the fate of a job that was set aside.
    async fn basis(self: &Arc<Self>, job: &Job) -> Result<String> {
        let (bot, job) = (self.clone(), job.clone());
        let subject = on_own_thread(async move || match job.repository_id() {
            Some(id) if let Some(site) = bot.site(id).await? => site.subject_of(&job).await,
            _ => Ok(None),
        });
        let subject = subject.await.or_else(|error| if error.is::<Panicked>() { Ok(None) } else { Err(error) })?;
        let (rules, limit) = (self.upgrader.catalog.digest(), self.config.limits.repository_size.as_u64());
        Ok(hex::encode(Sha256::digest(format!("{} {rules} {limit} {subject:?}", env!("CARGO_PKG_VERSION")))))
    }
}

impl Site<'_> {
    /// The commit that the job would work on.
    async fn subject_of(&self, job: &Job) -> Result<Option<String>> {
        Ok(match (job, self.forge.tracker()) {
            (Job::Review { number, .. }, Some(tracker)) => Some(tracker.pull(&self.repository, *number).await?.head),
            (Job::Scan { .. }, _) => {
                let branches = Branches::of(&self.forge.remote(&self.repository).await?).await?;
                branches.map(|branches| branches.default_tip().to_string())
            }
            _ => self.stored.scanned_commit.clone(),
        })
    }
}
