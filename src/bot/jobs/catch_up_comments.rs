//! Keeps commands arriving: registers the webhook, and picks up the comments that it missed.

use anyhow::{Context, Result};
use chrono::{SubsecRound, TimeDelta, Utc};

use super::acknowledge::OLDEST_ANSWERED;
use crate::bot::commands::only_commands;
use crate::bot::repo::Repo;
use crate::bot::unless_refused;
use crate::cache::short_digest;
use crate::config::{Config, Secret};
use crate::forge::{Forge, Hooks};
use crate::store::Job;

/// Nobody expects an older command to be run.
const OLDEST_OBEYED: TimeDelta = TimeDelta::days(1);
/// Raise it when a webhook is to bring more events, so that each is registered again.
const EVENTS_VERSION: u32 = 2;

pub struct Hook<'a> {
    hooks: &'a dyn Hooks,
    url: String,
    secret: &'a Secret,
    /// Changes with the URL, the secret or the events.
    pub key: String,
}

pub async fn run(repo: &Repo<'_>) -> Result<Vec<Job>> {
    let (stored, started, mut jobs) = (&repo.stored, Utc::now(), Vec::new());
    let registered = unless_refused(register_webhook(repo).await);
    if let Some(tracker) = repo.tracker
        && (stored.scanned_commit.is_none()
            || stored.comments_read_at < stored.added_at
            || !stored.providers.is_empty()
            || !repo.store.module_calls(repo.id).await?.is_empty())
    {
        let since = stored.comments_read_at.clamp(started - OLDEST_ANSWERED, started - OLDEST_OBEYED).trunc_subsecs(0);
        let mut comments = tracker.comments_since(&repo.on_forge, since).await?;
        comments.retain(|comment| comment.created_at >= since);
        comments.sort_by_key(|comment| comment.created_at);
        for comment in comments.into_iter().filter_map(only_commands) {
            // An edited comment may no longer be its author's words.
            let is_doubtful = comment.is_edited || comment.created_at < started - OLDEST_OBEYED;
            jobs.push(Job::Acknowledge { repository_id: repo.id, comment, is_doubtful });
        }
    }
    repo.store.record_comments_read(repo.id, started).await?;
    // Where the webhook cannot be had, commands depend on this job.
    if jobs.is_empty() { registered.map(|()| jobs) } else { Ok(jobs) }
}

/// `None` where regrade registers no webhook.
pub fn wanted_hook<'a>(config: &Config, forge_name: &str, forge: &'a dyn Forge) -> Option<Hook<'a>> {
    let hooks = forge.hooks()?;
    let (url, secret) = (config.server.webhook_url(forge_name)?, hooks.secret()?);
    let key = short_digest(format!("{url} {} {EVENTS_VERSION}", secret.expose()), 4);
    Some(Hook { hooks, url, secret, key })
}

async fn register_webhook(repo: &Repo<'_>) -> Result<()> {
    let hook = wanted_hook(repo.config, &repo.stored.forge, repo.forge);
    let Some(hook) = hook.filter(|hook| repo.stored.hook_key.as_ref() != Some(&hook.key)) else { return Ok(()) };
    hook.hooks.register(&repo.on_forge, &hook.url, hook.secret).await.context("cannot register the webhook")?;
    repo.store.record_hook(repo.id, &hook.key).await
}
