//! The service's jobs, and the wording of its pull requests and replies.

mod agenda;
mod commands;
mod conclude;
mod description;
mod discover;
mod head;
mod inventory;
pub mod journal;
mod labels;
pub mod markdown;
mod pause;
mod propose;
mod proving;
mod retire;
mod review;
mod rounds;
mod scan;
mod scan_key;
mod settings_issue;
mod standing;
mod supervise;
mod sweep;
mod talk;
mod upkeep;
mod visit;

#[cfg(any(test, feature = "fuzz"))]
pub use commands::{lines, parse};

use std::collections::{BTreeMap, VecDeque};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use anyhow::Result;
use futures_util::{FutureExt, StreamExt, stream};
use tokio::sync::RwLock;
use tracing::{Instrument, Span};

use supervise::{Panicked, SetAside};

use crate::config::Config;
use crate::finding::{cause, printable};
use crate::forge::{self, Delivery, Event, Forge, Moved, Repository};
use crate::store::{Attempt, Job, Store, StoredRepository};
use crate::upgrade::Upgrader;

pub struct Bot {
    pub config: Config,
    pub store: Store,
    pub forges: BTreeMap<String, Box<dyn Forge>>,
    pub upgrader: Upgrader,
    /// Jobs share it, but for one that is suspected of crashing the process.
    pub company: RwLock<()>,
}

/// One repository, and the means to work on it.
struct Site<'a> {
    bot: &'a Bot,
    forge: &'a dyn Forge,
    stored: StoredRepository,
    repository: Repository,
}

impl Bot {
    /// The delivery as it is to be queued: of a comment only the commands are kept. `None` if there is no work in it.
    pub fn sift(mut delivery: Delivery) -> Option<Delivery> {
        if let Event::Commented(repository, comment) = delivery.event {
            delivery.event = Event::Commented(repository, commands::only_commands(comment)?);
        }
        Some(delivery)
    }

    /// Handles every repository once, without the queue. Returns how many jobs failed.
    pub async fn run_once(self: &Arc<Self>) -> usize {
        let run = async |job: Job| {
            let span = job.span();
            self.run_on_own_thread(&job, Attempt::Unqueued, None).instrument(span).await
        };
        let with_all_that_follows = async |first: Job| {
            let (mut pending, mut failures) = (VecDeque::from([first]), 0);
            while let Some(job) = pending.pop_front() {
                pending.extend(run(job).await.inspect_err(|_| failures += 1).unwrap_or_default());
            }
            failures
        };
        let mut failures = 0;
        for forge in self.forges.keys() {
            let jobs = run(Job::Discover { forge: forge.clone() }).await.inspect_err(|_| failures += 1);
            let chains = stream::iter(jobs.unwrap_or_default()).map(&with_all_that_follows);
            failures += chains
                .buffer_unordered(self.config.server.workers.get())
                .collect::<Vec<usize>>()
                .await
                .iter()
                .sum::<usize>();
        }
        failures
    }

    async fn run_on_own_thread(
        self: &Arc<Self>,
        job: &Job,
        attempt: Attempt,
        bar: Option<SetAside>,
    ) -> Result<Vec<Job>> {
        let (bot, job) = (self.clone(), job.clone());
        on_own_thread(async move || Box::pin(bot.run(job, attempt, bar)).await).await
    }

    /// Returns the jobs that follow from it. With a `bar`, it only records that as its failure.
    async fn run(&self, job: Job, attempt: Attempt, bar: Option<SetAside>) -> Result<Vec<Job>> {
        let (id, needs_lock) = match job {
            Job::Discover { ref forge } => {
                let work = self.guarded(bar, self.discover(forge));
                return journal::kept(&self.store, &job, work).await.inspect_err(log);
            }
            Job::Sweep { repository_id }
            | Job::Glance { repository_id }
            | Job::CancelMerges { repository_id }
            | Job::Acknowledge { repository_id, .. }
            | Job::Withdraw { repository_id, .. } => (repository_id, false),
            Job::Scan { repository_id }
            | Job::Conclude { repository_id }
            | Job::Review { repository_id, .. }
            | Job::Obey { repository_id, .. } => (repository_id, true),
        };
        let mut lock = if needs_lock {
            Some(self.store.lock_repository(id).await.map_err(|error| self.explain(error)).inspect_err(log)?)
        } else {
            None
        };
        let Some(site) = self.site(id).await.inspect_err(log)? else { return Ok(Vec::new()) };
        let work = async {
            let data_dir = &self.config.server.data_dir;
            let _caches = match needs_lock {
                true => Some(crate::disk::ensure_room(data_dir).map(|()| crate::cache::hold(data_dir))?.await?),
                false => None,
            };
            match &job {
                Job::Discover { .. } => Ok(Vec::new()),
                Job::Sweep { .. } => sweep::sweep(&site).await,
                Job::Glance { .. } => Box::pin(site.glance()).await,
                Job::CancelMerges { .. } => site.cancel_paused_merges().await.map(|()| Vec::new()),
                Job::Acknowledge { comment, .. } => match sweep::as_on_forge(&site, comment).await? {
                    Some(comment) => commands::acknowledge(&site, &comment).await,
                    None => Ok(Vec::new()),
                },
                Job::Obey { comment, .. } => Box::pin(commands::obey(&site, comment, attempt)).await,
                Job::Withdraw { number, .. } => Box::pin(head::after_push(&site, *number)).await,
                Job::Conclude { .. } => rounds::conclude(&site, attempt).await,
                Job::Review { number, .. } => Box::pin(review::review(&site, *number)).await.map(|()| Vec::new()),
                Job::Scan { .. } => rounds::scan(&site, attempt).await,
            }
        };
        Span::current().record("repository", tracing::field::display(printable(&site.repository.name)));
        let work = async {
            let result = tokio::select! {
                biased;
                error = Store::loss_of(lock.as_deref_mut()) => return Err(error).inspect_err(log),
                result = self.guarded(bar, work) => result.inspect_err(log),
            };
            if matches!(job, Job::Scan { .. }) {
                self.store.record_visit(id, result.as_ref().err().map(cause).as_deref()).await?;
            }
            let recorded = if needs_lock { site.record_standing().await } else { Ok(()) };
            result.and_then(|next| recorded.map(|()| next).inspect_err(log))
        };
        let result = journal::kept(&self.store, &job, work).await;
        if result.as_ref().is_err_and(anyhow::Error::is::<Moved>) && self.follow(&site).await.inspect_err(log)? {
            return Ok(vec![job]);
        }
        let mut next = result.inspect_err(|_| site.forge.forget_token(&site.repository))?;
        // A new head is proved, and a merge that the forge refused is asked for again.
        let has_looked = matches!(job, Job::Scan { .. } | Job::Glance { .. }) && next.is_empty();
        if has_looked && self.store.has_verdicts_to_follow(id).await? {
            next.push(Job::Conclude { repository_id: id });
        }
        Ok(next)
    }

    /// Gives a panic or a full disk as an error that people can act on.
    async fn guarded<T>(&self, bar: Option<SetAside>, work: impl Future<Output = Result<T>>) -> Result<T> {
        bar.map_or(Ok(()), Err)?;
        AssertUnwindSafe(work).catch_unwind().await.map_err(Panicked::with)?.map_err(|error| self.explain(error))
    }

    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        crate::disk::explain(error, &self.config.server.data_dir)
    }

    /// `None` for one that is gone, or no longer configured.
    async fn site(&self, id: i64) -> Result<Option<Site<'_>>> {
        Ok(self.store.repositories(Some(id)).await?.pop().and_then(|stored| {
            let (forge, repository) = (self.forges.get(&stored.forge)?.as_ref(), stored.on_forge());
            forge.covers(&repository).then_some(Site { bot: self, forge, stored, repository })
        }))
    }

    fn link_to_run(&self, id: i64) -> Option<String> {
        self.config.server.public(&format!("runs/{id}"))
    }
}

/// Git and parsing block, and must not hold up the threads that answer webhooks.
async fn on_own_thread<T: Send + 'static>(work: impl AsyncFnOnce() -> Result<T> + Send + 'static) -> Result<T> {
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
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| error.try_into_panic().map_or_else(Into::into, Panicked::with))?
}

fn log(error: &anyhow::Error) {
    tracing::error!("{}", cause(error));
}

/// For trimmings, such as a label or a reaction: the forge's refusal is logged, and the job goes on.
fn unless_refused(result: Result<()>) -> Result<()> {
    match result {
        Err(error) if forge::is_refusal(&error) => tracing::warn!("{}", cause(&error)),
        other => other?,
    }
    Ok(())
}
