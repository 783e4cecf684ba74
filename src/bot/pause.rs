//! Keeps to the pause of a rollout. It is read afresh before each push, opening and merge.

use anyhow::{Result, ensure};
use futures_util::FutureExt;

use super::Site;
use crate::finding::cause;
use crate::forge::{User, is_refusal, writing_only_if};
use crate::store::GroupPause;

/// Stops a change on its way to the forge, and is no failure: it waits.
#[derive(Debug, thiserror::Error)]
#[error("the rollout is paused")]
pub struct Paused;

impl Site<'_> {
    /// Whether the rollout of any of the providers is.
    pub(super) async fn is_paused(&self, providers: &[String]) -> Result<bool> {
        let (store, id) = (&self.bot.store, self.stored.id);
        for provider in providers {
            for pause in store.unapplied_pauses(id, provider).await? {
                store.apply_pause(id, provider, &pause, self.is_covered_by(&pause).await?).await?;
            }
            if store.is_paused(id, provider).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A person's pause reaches only as far as their write access.
    async fn is_covered_by(&self, pause: &GroupPause) -> Result<bool> {
        let (Some(id), Some(login)) = (pause.user_id, pause.login.clone()) else { return Ok(true) };
        let Some(tracker) = self.forge.tracker() else { return Ok(false) };
        match tracker.may_write(&self.repository, &User { id, login }).await {
            Err(error) if is_refusal(&error) => {
                tracing::warn!("a person's pause does not apply, since their access is unknown: {}", cause(&error));
                Ok(false)
            }
            answer => answer,
        }
    }

    /// Fails with [`Paused`] in place of the first write of `work` that a pause comes before.
    pub(super) async fn while_unpaused<T>(
        &self,
        providers: &[String],
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        ensure!(!self.is_paused(providers).await?, Paused);
        let (store, id, providers) = (self.bot.store.clone(), self.stored.id, providers.to_vec());
        let condition = move || {
            let (store, providers) = (store.clone(), providers.clone());
            async move {
                for provider in &providers {
                    ensure!(!store.is_paused(id, provider).await?, Paused);
                }
                Ok(())
            }
            .boxed()
        };
        writing_only_if(condition, work).await
    }

    /// Lets `merge` set the pull request to merge, unless its rollout is paused.
    pub(super) async fn unless_paused(&self, number: i64, merge: impl Future<Output = Result<()>>) -> Result<()> {
        let (store, id) = (&self.bot.store, self.stored.id);
        let providers = store.providers_of_pull(id, number).await?;
        match self.while_unpaused(&providers, merge).await {
            Err(error) if error.is::<Paused>() => self.cancel_merge(number).await,
            // The pause came while the request was on its way, and found nothing on the forge to take back yet.
            _ if self.is_paused(&providers).await? => {
                store.record_merging(id, number, true).await?;
                self.cancel_merge(number).await
            }
            asked => asked,
        }
    }

    pub(super) async fn cancel_paused_merges(&self) -> Result<()> {
        let (store, id) = (&self.bot.store, self.stored.id);
        let mut result = Ok(());
        for number in store.merging_pulls(id).await? {
            if self.is_paused(&store.providers_of_pull(id, number).await?).await? {
                tracing::info!("taking back the merge of pull request {number}, since its rollout is paused");
                result = result.and(self.cancel_merge(number).await);
            }
        }
        result
    }
}
