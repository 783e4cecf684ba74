//! The service's jobs, and the wording of its pull requests.

mod description;
mod markdown;
mod propose;
mod scan;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream};
use tracing::Instrument;

use crate::config::Config;
use crate::finding::{cause, printable};
use crate::forge::Forge;
use crate::store::{Job, Store};
use crate::upgrade::Upgrader;

pub use markdown::from_message;

pub struct Bot {
    pub config: Config,
    pub store: Store,
    pub forges: BTreeMap<String, Box<dyn Forge>>,
    pub upgrader: Upgrader,
}

impl Bot {
    pub async fn handle(self: Arc<Self>, job: Job) -> Result<()> {
        match job {
            Job::Scan { repository_id } => self.scan_on_own_thread(repository_id).await,
            Job::Discover { forge } => {
                for repository_id in self.discover(&forge).await? {
                    self.store.enqueue(Job::Scan { repository_id }).await?;
                }
                Ok(())
            }
        }
    }

    /// Handles every repository once, without the queue. Returns how many forges and repositories failed.
    pub async fn run_once(self: &Arc<Self>) -> usize {
        let mut failures = 0;
        for forge in self.forges.keys() {
            let ids = self.discover(forge).await.inspect_err(|_| failures += 1).unwrap_or_default();
            let scans = stream::iter(ids)
                .map(|id| self.clone().scan_on_own_thread(id))
                .buffer_unordered(self.config.server.workers.get());
            failures += scans.filter(|result| std::future::ready(result.is_err())).count().await;
        }
        failures
    }

    /// Repairs missed webhooks, and notices new releases.
    pub async fn rescan_forever(&self) {
        loop {
            let enqueue = async {
                for forge in self.forges.keys() {
                    self.store.enqueue(Job::Discover { forge: forge.clone() }).await?;
                }
                self.store.tidy().await
            };
            _ = enqueue.await.context("cannot queue the rescan").inspect_err(log);
            tokio::time::sleep(self.config.server.rescan_every).await;
        }
    }

    async fn discover(&self, name: &str) -> Result<Vec<i64>> {
        let Some(forge) = self.forges.get(name) else { return Ok(Vec::new()) };
        let mut ids = Vec::new();
        for repository in forge
            .repositories()
            .await
            .with_context(|| format!("cannot list the repositories of `{name}`"))
            .inspect_err(log)?
        {
            ids.push(self.store.add_repository(name, &repository).await.inspect_err(log)?);
        }
        tracing::info!(forge = name, repositories = ids.len(), "listed");
        Ok(ids)
    }

    /// Git and parsing block, and must not hold up the threads that answer webhooks.
    async fn scan_on_own_thread(self: Arc<Self>, id: i64) -> Result<()> {
        let (_keep_running, cancelled) = tokio::sync::oneshot::channel::<()>();
        let runtime = tokio::runtime::Handle::current();
        let job = move || {
            runtime.block_on(async {
                tokio::select! {
                    result = self.visit(id) => result,
                    _ = cancelled => Ok(()),
                }
            })
        };
        tokio::task::spawn_blocking(job).await?
    }

    async fn visit(&self, id: i64) -> Result<()> {
        let _lock = self.store.lock_repository(id).await.inspect_err(log)?;
        let Some(repository) = self.store.repositories(Some(id)).await.inspect_err(log)?.pop() else { return Ok(()) };
        let Some(forge) = self.forges.get(&repository.forge).filter(|forge| forge.covers(&repository.on_forge()))
        else {
            return Ok(());
        };
        let span = tracing::info_span!("scan", repository = %printable(&repository.name));
        let result =
            async { scan::scan(self, forge.as_ref(), &repository).await.inspect_err(log) }.instrument(span).await;
        self.store.record_visit(id, result.as_ref().err().map(cause).as_deref()).await?;
        result
    }
}

fn log(error: &anyhow::Error) {
    tracing::error!("{}", cause(error));
}
