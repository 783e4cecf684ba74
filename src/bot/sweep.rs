//! Keeps commands arriving: registers the webhook, and picks up the comments that it missed.

use anyhow::{Context, Result};
use chrono::{SubsecRound, TimeDelta, Utc};
use sha2::{Digest, Sha256};

use super::commands::only_commands;
use super::{Site, unless_refused};
use crate::store::Job;

/// Nobody expects an older command to be obeyed.
const LOOK_BACK: TimeDelta = TimeDelta::days(1);

pub async fn sweep(site: &Site<'_>) -> Result<Vec<Job>> {
    let registered = unless_refused(register_webhook(site).await);
    let Site { forge, stored, repository, .. } = site;
    let Some(tracker) = forge.tracker().filter(|_| !stored.providers.is_empty()) else {
        return registered.map(|()| Vec::new());
    };
    let since = stored.added_at.trunc_subsecs(0).max(Utc::now() - LOOK_BACK);
    let comments = tracker.comments_since(repository, since).await?.into_iter();
    // An edited comment may no longer be its author's words.
    let commands =
        comments.filter(|comment| comment.created_at >= since && !comment.is_edited).filter_map(only_commands);
    let jobs: Vec<Job> = commands.map(|comment| Job::Acknowledge { repository_id: stored.id, comment }).collect();
    // Where the webhook cannot be had, commands depend on this job.
    if jobs.is_empty() { registered.map(|()| jobs) } else { Ok(jobs) }
}

async fn register_webhook(site: &Site<'_>) -> Result<()> {
    let Site { bot, forge, stored, repository } = site;
    let Some((hooks, url)) = forge.hooks().zip(bot.config.server.webhook_url(&stored.forge)) else { return Ok(()) };
    let Some(secret) = hooks.secret() else { return Ok(()) };
    let key = hex::encode(&Sha256::digest(format!("{url} {}", secret.expose()))[..4]);
    if stored.hook_key.as_ref() != Some(&key) {
        hooks.register(repository, &url, secret).await.context("cannot register the webhook")?;
        bot.store.record_hook(stored.id, &key).await?;
    }
    Ok(())
}
