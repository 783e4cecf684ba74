//! A rescan: lists a forge's repositories, and gives each no more than the look that it needs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use chrono::{DateTime, TimeDelta, Utc};

use super::sweep::wanted_hook;
use super::{Bot, Site};
use crate::finding::{cause, printable};
use crate::forge::{Activity, Forge, Repository, Tracker};
use crate::store::{Job, Listed};

/// Whatever the forge says of its activity. It is less than the day for which a command is obeyed.
const SWEEP_AT_LEAST_EVERY: TimeDelta = TimeDelta::hours(20);
/// Clocks differ, and GitLab moves a thread's date at most once a minute.
const SLACK: TimeDelta = TimeDelta::minutes(5);

impl Bot {
    pub(super) async fn discover(&self, name: &str) -> Result<Vec<Job>> {
        let Some(forge) = self.forges.get(name) else { return Ok(Vec::new()) };
        let listed = self.list(name, forge.as_ref()).await?;
        tracing::info!(forge = name, repositories = listed.len(), "listed");
        let quiet = match forge.tracker() {
            Some(tracker) => quiet_ones(tracker, &listed).await,
            None => listed.iter().map(|one| one.id).collect(),
        };
        let hook_key = wanted_hook(self, name).map(|hook| hook.key);
        let lacks_hook = |one: &Listed| hook_key.is_some() && one.hook_key != hook_key;
        let sweeps = listed.iter().filter(|one| !quiet.contains(&one.id) || lacks_hook(one));
        let scans = listed.iter().map(|one| match quiet.contains(&one.id) && one.is_settled {
            true => Job::Glance { repository_id: one.id },
            false => Job::Scan { repository_id: one.id },
        });
        Ok(sweeps.map(|one| Job::Sweep { repository_id: one.id }).chain(scans).collect())
    }

    /// Looks for the repository's id in a new listing, which alone says whether regrade still covers it, and through
    /// which installation. Returns whether it is now elsewhere, or gone.
    pub(super) async fn follow(&self, site: &Site<'_>) -> Result<bool> {
        let has_moved = async || {
            let Some(Site { repository, .. }) = self.site(site.stored.id).await? else { return Ok(true) };
            anyhow::Ok(
                repository.name != site.repository.name
                    || repository.installation_id != site.repository.installation_id,
            )
        };
        // One listing serves all the jobs of an organisation that was renamed.
        if !has_moved().await? {
            self.list(&site.stored.forge, site.forge).await?;
        }
        has_moved().await
    }

    async fn list(&self, name: &str, forge: &dyn Forge) -> Result<Vec<Listed>> {
        let listing = self.store.record_listing(name, forge.repositories()).await;
        listing.with_context(|| format!("cannot list the repositories of `{name}`"))
    }
}

/// Those in which nobody has commented, or opened or closed a pull request, since their last sweep.
async fn quiet_ones(tracker: &dyn Tracker, listed: &[Listed]) -> BTreeSet<i64> {
    let mut by_owner: BTreeMap<&str, Vec<&Listed>> = BTreeMap::new();
    for one in listed.iter().filter(|one| one.swept_at > Utc::now() - SWEEP_AT_LEAST_EVERY) {
        by_owner.entry(one.repository.owner()).or_default().push(one);
    }
    let mut quiet = BTreeSet::new();
    for (owner, owned) in by_owner {
        let repositories: Vec<&Repository> = owned.iter().map(|one| &one.repository).collect();
        let since = owned.iter().map(|one| one.swept_at).fold(Utc::now(), DateTime::min) - SLACK;
        match tracker.activity(owner, &repositories, since).await {
            Ok(all) => {
                let mut candidates: BTreeMap<&str, &Listed> =
                    owned.iter().map(|one| (one.repository.id.as_str(), *one)).collect();
                for activity in &all {
                    if candidates.get(activity.repository_id.as_str()).is_some_and(|one| is_news(activity, one)) {
                        candidates.remove(activity.repository_id.as_str());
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

/// regrade's own pull request is none, for as long as it is open and has no comment.
fn is_news(activity: &Activity, listed: &Listed) -> bool {
    activity.at >= listed.swept_at - SLACK
        && activity.uncommented_open_pull.is_none_or(|number| !listed.open_pulls.contains(&number))
}
