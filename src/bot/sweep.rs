//! Keeps commands arriving: registers the webhook, checks the comments that it brings, and picks up those that it missed.

use anyhow::{Context, Result};
use chrono::{SubsecRound, TimeDelta, Utc};
use sha2::{Digest, Sha256};

use super::commands::only_commands;
use super::{Bot, Site, unless_refused};
use crate::config::Secret;
use crate::forge::{Comment, Hooks, Tracker, is_refusal};
use crate::store::Job;

/// Nobody expects an older command to be obeyed.
const LOOK_BACK: TimeDelta = TimeDelta::days(1);
/// Less than the time for which regrade remembers that it has obeyed a command.
const OLDEST_DELIVERED: TimeDelta = TimeDelta::days(7);

pub struct Hook<'a> {
    hooks: &'a dyn Hooks,
    url: String,
    secret: &'a Secret,
    /// Changes with the URL or the secret.
    pub key: String,
}

pub async fn sweep(site: &Site<'_>) -> Result<Vec<Job>> {
    let (Site { bot, forge, stored, .. }, started) = (site, Utc::now());
    let registered = unless_refused(register_webhook(site).await);
    let may_use_providers = stored.scanned_commit.is_none() || !stored.providers.is_empty();
    let jobs = match forge.tracker().filter(|_| may_use_providers) {
        Some(tracker) => missed_commands(site, tracker).await?,
        None => Vec::new(),
    };
    bot.store.record_sweep(stored.id, started).await?;
    // Where the webhook cannot be had, commands depend on this job.
    if jobs.is_empty() { registered.map(|()| jobs) } else { Ok(jobs) }
}

async fn missed_commands(site: &Site<'_>, tracker: &dyn Tracker) -> Result<Vec<Job>> {
    let Site { stored, repository, .. } = site;
    let since = stored.added_at.trunc_subsecs(0).max(Utc::now() - LOOK_BACK);
    let comments = tracker.comments_since(repository, since).await?.into_iter();
    // An edited comment may no longer be its author's words.
    let commands =
        comments.filter(|comment| comment.created_at >= since && !comment.is_edited).filter_map(only_commands);
    Ok(commands.map(|comment| Job::Acknowledge { repository_id: stored.id, comment }).collect())
}

/// The comment as the forge has it, if that gives the same commands and is still to be answered. One secret serves
/// every repository's webhook, and their administrators can get at it, so a delivery does not prove who said what.
pub async fn as_on_forge(site: &Site<'_>, delivered: &Comment) -> Result<Option<Comment>> {
    let Site { bot, forge, stored, repository } = site;
    let Some(tracker) = forge.tracker() else { return Ok(None) };
    if bot.store.receipt(stored.id, delivered.id).await?.is_answered {
        return Ok(None);
    }
    forge.confirm(repository).await?;
    let comments = match tracker.comments(repository, delivered.thread).await {
        Err(error) if is_refusal(&error) => Vec::new(),
        comments => comments?,
    };
    let found = comments.into_iter().find(|comment| comment.id == delivered.id).and_then(only_commands);
    match found {
        Some(comment) if comment.body == delivered.body && comment.created_at > Utc::now() - OLDEST_DELIVERED => {
            Ok(Some(comment))
        }
        _ => {
            tracing::warn!("comment {} is not obeyed: the forge has no such recent comment", delivered.id);
            Ok(None)
        }
    }
}

/// `None` where regrade registers no webhook.
pub fn wanted_hook<'a>(bot: &'a Bot, forge: &str) -> Option<Hook<'a>> {
    let hooks = bot.forges.get(forge)?.hooks()?;
    let (url, secret) = (bot.config.server.webhook_url(forge)?, hooks.secret()?);
    let key = hex::encode(&Sha256::digest(format!("{url} {}", secret.expose()))[..4]);
    Some(Hook { hooks, url, secret, key })
}

async fn register_webhook(site: &Site<'_>) -> Result<()> {
    let Site { bot, stored, repository, .. } = site;
    if let Some(hook) = wanted_hook(bot, &stored.forge).filter(|hook| stored.hook_key.as_ref() != Some(&hook.key)) {
        hook.hooks.register(repository, &hook.url, hook.secret).await.context("cannot register the webhook")?;
        bot.store.record_hook(stored.id, &hook.key).await?;
    }
    Ok(())
}
