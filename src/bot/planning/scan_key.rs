//! A digest of all that a scan's result depends on, so that an unchanged repository costs one request and no clone.

use anyhow::Result;
use chrono::Utc;

use crate::bot::repo::{Repo, config_key, own_branches};
use crate::cache::Key;
use crate::codebase::Product;
use crate::git::Branches;

/// What others decide: the base, the settings, the rules and the releases.
pub async fn inputs(repo: &Repo<'_>, branches: &Branches, providers: &[String]) -> Result<Key> {
    let commit = branches.default_tip().into();
    let mut key = config_key(repo)
        .field("reported_plans", repo.store.reported_plans(repo.id, &commit).await?)
        .field("applies", Vec::from_iter(repo.store.applies(repo.id).await?.iter().map(|apply| apply.reported_at)))
        .field("commit", commit)
        .field("regrade", env!("CARGO_PKG_VERSION"))
        .field("rules", repo.upgrader.catalog.digest())
        .field("defaults", &repo.config.written_defaults)
        .field("after_rewrite", &repo.config.after_rewrite)
        .field("rollouts", repo.store.rollouts(repo.id).await?);
    for provider in providers {
        let releases = repo.registry().releases(provider).await.ok().map(|releases| releases.versions);
        key = key.field("provider", (provider, releases));
    }
    for product in Product::ALL {
        key = key.field("program", repo.upgrader.program_releases(product).await.ok());
    }
    let calls = repo.store.module_calls(repo.id).await?;
    if !calls.is_empty() {
        let origin = repo.origin().await?;
        for (host, call) in calls {
            key = key.field("module", (&call.source, repo.upgrader.module_releases(&origin, &host, &call).await));
        }
    }
    Ok(key)
}

/// Adds what a scan changes itself, as it is now.
pub async fn with_state(repo: &Repo<'_>, inputs: Key, branches: &Branches) -> Result<Key> {
    let own: Vec<_> = own_branches(branches).map(|(branch, tip)| (branch, tip.to_string())).collect();
    let (open, instructions) = repo.store.open_pulls_and_instructions(repo.id).await?;
    Ok(inputs.field("branches", own).field("open_pulls", open).field("instructions", instructions))
}

/// `is_at_limit` says that the scan held a pull request back for its organisation's limits.
pub fn finish(key: Key, is_at_limit: bool) -> String {
    key.field("is_at_limit", is_at_limit).finish()
}

pub async fn is_scanned(repo: &Repo<'_>, inputs: Key, branches: &Branches) -> Result<bool> {
    let Some(known) = &repo.stored.scan_key else { return Ok(false) };
    if repo.stored.scan_key_expires_at.is_some_and(|moment| moment <= Utc::now()) {
        return Ok(false);
    }
    let key = with_state(repo, inputs, branches).await?;
    Ok(finish(key.clone(), false) == *known
        || finish(key, true) == *known && repo.store.is_organisation_at_limit(&repo.stored, repo.config.limits).await?)
}
