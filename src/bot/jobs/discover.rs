//! A rescan: lists a forge's repositories, and queues for each only the jobs that it needs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use chrono::{DateTime, TimeDelta, Utc};
use itertools::Itertools;

use super::catch_up_comments::wanted_hook;
use crate::bot::Bot;
use crate::bot::repo::Repo;
use crate::finding::{cause, printable};
use crate::forge::{Activity, Forge, Repository, Tracker};
use crate::id::RepositoryId;
use crate::store::{Job, ListedRepository};

/// Whatever the forge says of its activity. It is less than the day for which a command is run.
const CATCH_UP_AT_LEAST_EVERY: TimeDelta = TimeDelta::hours(20);
/// Clocks differ, and GitLab moves a thread's date at most once a minute.
const SLACK: TimeDelta = TimeDelta::minutes(5);

pub async fn run(bot: &Bot, name: &str) -> Result<Vec<Job>> {
    let Some(forge) = bot.forges.get(name).map(Box::as_ref) else { return Ok(Vec::new()) };
    let listed = list(bot, name, forge).await?;
    tracing::info!(forge = name, repositories = listed.len(), "listed");
    let quiet = match forge.tracker() {
        Some(tracker) => quiet_ones(tracker, &listed).await,
        None => listed.iter().map(|one| one.id).collect(),
    };
    let hook_key = wanted_hook(&bot.config, name, forge).map(|hook| hook.key);
    let unread = listed.iter().filter(|one| !quiet.contains(&one.id) || hook_key.is_some() && one.hook_key != hook_key);
    let scans = listed.iter().map(|one| match quiet.contains(&one.id) && one.is_settled {
        true => Job::CheckForChanges { repository_id: one.id },
        false => Job::Scan { repository_id: one.id },
    });
    Ok(unread.map(|one| Job::CatchUpComments { repository_id: one.id }).chain(scans).collect())
}

/// Looks for the repository's id in a new listing, which alone says whether regrade still covers it, and through
/// which installation. Returns whether it is now elsewhere, or gone.
pub async fn follow_move(bot: &Bot, repo: &Repo<'_>) -> Result<bool> {
    let has_moved = async || {
        let Some(Repo { on_forge: now, .. }) = Repo::load(bot, repo.id).await? else { return Ok(true) };
        anyhow::Ok(now.name != repo.on_forge.name || now.installation_id != repo.on_forge.installation_id)
    };
    // One listing serves all the jobs of an organisation that was renamed.
    if !has_moved().await? {
        list(bot, &repo.stored.forge, repo.forge).await?;
    }
    has_moved().await
}

async fn list(bot: &Bot, name: &str, forge: &dyn Forge) -> Result<Vec<ListedRepository>> {
    let listing = bot.store.record_listing(name, forge.repositories()).await;
    listing.with_context(|| format!("cannot list the repositories of `{name}`"))
}

/// Those in which nobody has commented, or opened or closed a pull request, since their comments were read.
async fn quiet_ones(tracker: &dyn Tracker, listed: &[ListedRepository]) -> BTreeSet<RepositoryId> {
    let recent = listed.iter().filter(|one| one.comments_read_at > Utc::now() - CATCH_UP_AT_LEAST_EVERY);
    let mut quiet = BTreeSet::new();
    for (owner, owned) in recent.into_group_map_by(|one| one.repository.owner()).into_iter().sorted_by_key(|it| it.0) {
        let repositories: Vec<&Repository> = owned.iter().map(|one| &one.repository).collect();
        let since = owned.iter().map(|one| one.comments_read_at).fold(Utc::now(), DateTime::min) - SLACK;
        match tracker.activity(owner, &repositories, since).await {
            Ok(all) => {
                let mut candidates: BTreeMap<_, _> = owned.iter().map(|one| (&one.repository.id, *one)).collect();
                for activity in &all {
                    if candidates.get(&activity.repository_id).is_some_and(|one| is_news(activity, one)) {
                        candidates.remove(&activity.repository_id);
                    }
                }
                quiet.extend(candidates.values().map(|one| one.id));
            }
            // Each is then asked by itself.
            Err(error) => tracing::debug!("no activity for {}: {}", printable(owner), cause(&error)),
        }
    }
    quiet
}

/// regrade's own pull request is none, for as long as it is open, and has no comment and no box to tick.
fn is_news(activity: &Activity, listed: &ListedRepository) -> bool {
    activity.at >= listed.comments_read_at - SLACK
        && activity.uncommented_open_pull.is_none_or(|number| !listed.open_pulls.contains(&number))
}
