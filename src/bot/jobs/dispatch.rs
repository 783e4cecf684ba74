//! Runs one job: on a thread of its own, under its repository's lock if it needs that, and with its log stored.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use anyhow::{Context, Error, Result};
use futures_util::FutureExt;
use tracing::{Instrument, Span};

use super::{
    acknowledge, cancel_merges, catch_up_comments, check_for_changes, discover, review, run_commands, scan,
    update_verdicts, withdraw,
};
use crate::bot::repo::{ProofBatch, Repo};
use crate::bot::{Bot, dashboard, job_log, log};
use crate::finding::{cause, printable};
use crate::forge::Moved;
use crate::store::{Attempt, Job, Store};

#[derive(Debug, thiserror::Error)]
#[error("regrade panicked, which is a bug in it: {0}")]
pub struct Panicked(String);

fn panicked(payload: Box<dyn Any + Send>) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    Panicked(text.unwrap_or("no message").to_owned()).into()
}

/// Returns the jobs that follow from it. With `fail_with`, it does no work, and only records that as its failure.
pub async fn run(bot: &Arc<Bot>, job: &Job, attempt: Attempt, fail_with: Option<Error>) -> Result<Vec<Job>> {
    let (bot, job) = (bot.clone(), job.clone());
    on_own_thread(async move || Box::pin(run_here(&bot, job, attempt, fail_with)).await).await
}

async fn run_here(bot: &Bot, job: Job, attempt: Attempt, fail_with: Option<Error>) -> Result<Vec<Job>> {
    if let Job::Discover { forge } = &job {
        let work = guarded(bot, fail_with, discover::run(bot, forge));
        return job_log::record(&bot.store, &job, work).await.inspect_err(log);
    }
    let (id, is_scan) = (job.repository_id().context("the job has no repository")?, matches!(job, Job::Scan { .. }));
    let needs_lock =
        is_scan || matches!(job, Job::UpdateVerdicts { .. } | Job::Review { .. } | Job::RunCommands { .. });
    let mut lock = match needs_lock {
        true => Some(bot.store.lock_repository(id).await.map_err(|error| bot.explain(error)).inspect_err(log)?),
        false => None,
    };
    let Some(repo) = &Repo::load(bot, id).await.inspect_err(log)? else { return Ok(Vec::new()) };
    let work = async {
        let data_dir = &bot.config.server.data_dir;
        let _caches = match needs_lock {
            true => Some(crate::disk::ensure_room(data_dir).map(|()| crate::cache::hold(data_dir))?.await?),
            false => None,
        };
        let batch = &ProofBatch::new(repo, if is_scan { "scan" } else { "conclude" }, attempt);
        // A job that yielded follows itself.
        let again = |done: Option<()>| if done.is_some() { Vec::new() } else { vec![job.clone()] };
        match &job {
            Job::Discover { .. } => Ok(Vec::new()),
            Job::CatchUpComments { .. } => catch_up_comments::run(repo).await,
            Job::CheckForChanges { .. } => Box::pin(check_for_changes::run(repo)).await,
            Job::CancelMerges { .. } => cancel_merges::run(repo).await.map(|()| Vec::new()),
            Job::Acknowledge { comment, is_doubtful, .. } => acknowledge::run(repo, comment, *is_doubtful).await,
            Job::RunCommands { comment, .. } => Box::pin(run_commands::run(bot, repo, comment, attempt)).await,
            Job::Withdraw { number, .. } => Box::pin(withdraw::run(repo, *number)).await,
            Job::UpdateVerdicts { .. } => batch.run(Box::pin(update_verdicts::run(repo, batch))).await.map(again),
            Job::Review { number, .. } => Box::pin(review::run(repo, *number)).await.map(|()| Vec::new()),
            Job::Scan { .. } => batch.run(Box::pin(scan::run(repo, batch))).await.map(again),
        }
    };
    Span::current().record("repository", tracing::field::display(printable(&repo.on_forge.name)));
    let work = async {
        let result = tokio::select! {
            biased;
            error = Store::loss_of(lock.as_deref_mut()) => return Err(error).inspect_err(log),
            result = guarded(bot, fail_with, work) => result.inspect_err(log),
        };
        if is_scan {
            bot.store.record_check(id, result.as_ref().err().map(cause).as_deref()).await?;
        }
        let recorded = if needs_lock { dashboard::record_state(repo).await } else { Ok(()) };
        result.and_then(|next| recorded.map(|()| next).inspect_err(log))
    };
    let result = job_log::record(&bot.store, &job, work).await;
    if result.as_ref().is_err_and(Error::is::<Moved>) && discover::follow_move(bot, repo).await.inspect_err(log)? {
        return Ok(vec![job]);
    }
    let mut next = result.inspect_err(|_| repo.forge.forget_token(&repo.on_forge))?;
    // A new head is proved, and a merge that the forge refused is asked for again.
    let has_looked = matches!(job, Job::Scan { .. } | Job::CheckForChanges { .. }) && next.is_empty();
    // A rescan scans a repository where a description has changed, which may be a tick whose webhook was lost.
    if has_looked && (bot.store.has_verdicts_to_follow(id).await? || is_scan && bot.store.has_open_tasks(id).await?) {
        next.push(Job::UpdateVerdicts { repository_id: id });
    }
    Ok(next)
}

/// Gives a panic or a full disk as an error that people can act on.
async fn guarded<T>(bot: &Bot, fail_with: Option<Error>, work: impl Future<Output = Result<T>>) -> Result<T> {
    fail_with.map_or(Ok(()), Err)?;
    AssertUnwindSafe(work).catch_unwind().await.map_err(panicked)?.map_err(|error| bot.explain(error))
}

/// Git and parsing block, and must not hold up the threads that answer webhooks.
pub async fn on_own_thread<T: Send + 'static>(work: impl AsyncFnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (_keep_running, cancelled) = tokio::sync::oneshot::channel::<()>();
    let (runtime, span) = (tokio::runtime::Handle::current(), Span::current());
    let work = move || {
        runtime.block_on(async {
            // Once it is cancelled, another process may have the job, so it takes no further step.
            tokio::select! {
                biased;
                _ = cancelled => anyhow::bail!("it was cancelled"),
                result = work().instrument(span) => result,
            }
        })
    };
    tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic().map_or_else(Into::into, panicked))?
}
