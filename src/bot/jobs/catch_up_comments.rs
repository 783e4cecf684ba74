//! Keeps commands arriving: registers the webhook, and picks up the comments that it missed.

use anyhow::{Context, Result};
use chrono::{SubsecRound, TimeDelta, Utc};

use crate::bot::commands::only_commands;
use crate::bot::repo::Repo;
use crate::bot::unless_refused;
use crate::cache::short_digest;
use crate::config::{Config, Secret};
use crate::forge::{Forge, Hooks};
use crate::store::Job;

/// Nobody expects an older command to be run.
const LOOK_BACK: TimeDelta = TimeDelta::days(1);

pub struct Hook<'a> {
    hooks: &'a dyn Hooks,
    url: String,
    secret: &'a Secret,
    /// Changes with the URL or the secret.
    pub key: String,
}

pub async fn run(repo: &Repo<'_>) -> Result<Vec<Job>> {
    let (stored, started, mut jobs) = (&repo.stored, Utc::now(), Vec::new());
    let registered = unless_refused(register_webhook(repo).await);
    if let Some(tracker) = repo.tracker
        && (stored.scanned_commit.is_none()
            || !stored.providers.is_empty()
            || !repo.store.module_calls(repo.id).await?.is_empty())
    {
        let since = stored.added_at.trunc_subsecs(0).max(Utc::now() - LOOK_BACK);
        let comments = tracker.comments_since(&repo.on_forge, since).await?.into_iter();
        // An edited comment may no longer be its author's words.
        let commands = comments.filter(|it| it.created_at >= since && !it.is_edited).filter_map(only_commands);
        jobs.extend(commands.map(|comment| Job::Acknowledge { repository_id: repo.id, comment }));
    }
    repo.store.record_comments_read(repo.id, started).await?;
    // Where the webhook cannot be had, commands depend on this job.
    if jobs.is_empty() { registered.map(|()| jobs) } else { Ok(jobs) }
}

/// `None` where regrade registers no webhook.
pub fn wanted_hook<'a>(config: &Config, forge_name: &str, forge: &'a dyn Forge) -> Option<Hook<'a>> {
    let hooks = forge.hooks()?;
    let (url, secret) = (config.server.webhook_url(forge_name)?, hooks.secret()?);
    let key = short_digest(format!("{url} {}", secret.expose()), 4);
    Some(Hook { hooks, url, secret, key })
}

async fn register_webhook(repo: &Repo<'_>) -> Result<()> {
    let hook = wanted_hook(repo.config, &repo.stored.forge, repo.forge);
    let Some(hook) = hook.filter(|hook| repo.stored.hook_key.as_ref() != Some(&hook.key)) else { return Ok(()) };
    hook.hooks.register(&repo.on_forge, &hook.url, hook.secret).await.context("cannot register the webhook")?;
    repo.store.record_hook(repo.id, &hook.key).await
}
