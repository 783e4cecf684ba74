//! Chooses the release that a provider moves to.

use anyhow::{Context, Result, bail, ensure};
use chrono::Utc;
use semver::Version;

use super::selection::Selection;
use super::tree::ModuleTree;
use crate::codebase::Series;
use crate::finding::{Builtin, Finding, Outcome, cause};
use crate::registry::Releases;
use crate::upgrade::{ModuleReader, Restrictions, Task, VersionChoice};

pub struct TargetRelease<'a> {
    pub version: Version,
    /// All the provider's releases, if they could be listed.
    pub releases: Option<&'a Releases>,
    /// Whether the goal names it.
    pub is_named: bool,
}

/// Also returns a finding, with its root, where the `listing` is missing or lacks the release.
pub async fn release<'a>(
    selection: &Selection<'_>,
    choice: &VersionChoice,
    listing: &'a Result<Releases>,
    task: &Task<'_>,
    modules: &ModuleReader<'_>,
) -> Result<(Option<TargetRelease<'a>>, Option<(String, Finding)>)> {
    let (provider, releases) = (selection.provider, listing.as_ref().ok());
    let target = |version| TargetRelease { version, releases, is_named: *choice != VersionChoice::Newest };
    let doubt = |outcome: Outcome, message: String, remedy: &str| {
        let tree = selection.in_scope().next().or(selection.trees.first())?;
        let finding = tree.place.clone().finding(Builtin::VersionsUnknown.id(), outcome, message);
        Some((tree.root.dir.to_owned(), finding.with_remedy(remedy)))
    };
    if task.before_bump().is_some() {
        let has_bump = selection.in_scope().any(|tree| tree.was_bumped(provider));
        let trees = selection.in_scope().filter(|tree| !has_bump || tree.was_bumped(provider));
        return Ok((trees.filter_map(|tree| tree.selected(provider, releases)).max().map(target), None));
    }
    let latest = listing.as_ref().map_err(cause).and_then(|releases| {
        newest(releases, |release| !is_banned(selection, release)).map(|_| releases).map_err(|error| cause(&error))
    });
    Ok(match (choice, latest) {
        (VersionChoice::Matching(prefix), latest) => {
            let version = &prefix.version;
            let may_have = |release: &Version| task.options.restrictions.allows_provider(provider, release);
            let matching = releases.iter().flat_map(|it| &it.versions).filter(|release| prefix.matches(release));
            if let Some(release) = matching.clone().rfind(|release| may_have(release)) {
                return Ok((Some(target(release.clone())), None));
            }
            ensure!(matching.count() == 0 && may_have(version), "the settings rule out {provider} {version}");
            if let Some(releases) = releases.filter(|releases| releases.is_complete) {
                bail!("{provider} has no release {version}; its newest is {}", newest(releases, |_| true)?);
            }
            let cause = latest.err().unwrap_or_else(|| "no mirror has it".to_owned());
            let message = format!("The check that {provider} {version} exists was skipped: {cause}.");
            (Some(target(version.clone())), doubt(Outcome::Note, message, "Make sure of the version."))
        }
        (_, Ok(releases)) => match newest_allowed(selection, releases, task, modules).await {
            Some(newest) => (Some(target(within_reach(selection, newest, releases, task, modules).await)), None),
            None => (None, None),
        },
        (_, Err(cause)) => {
            let message = format!("The releases of {provider} could not be listed: {cause}.");
            let remedy =
                "Check the provider's `source` and the registry, or name a version with `--provider` and `--to`.";
            // A pack is itself evidence of a release, which is enough to show what the code will need.
            let known =
                selection.packs.iter().map(|it| it.recommended.as_ref().map_or(&it.since, |(version, _)| version));
            let is_shown = task.options.is_preview && !task.options.restrictions.keeps_majors;
            let known = known.filter(|_| is_shown).rfind(|release| is_allowed(selection, release, task));
            (known.cloned().map(target), doubt(Outcome::Manual, message, remedy))
        }
    })
}

pub fn newest(releases: &Releases, is_acceptable: impl Fn(&Version) -> bool) -> Result<Version> {
    let newest = releases.versions.iter().rfind(|release| release.pre.is_empty() && is_acceptable(release));
    newest.cloned().context("it has no stable release")
}

fn is_banned(selection: &Selection, release: &Version) -> bool {
    selection.trees.iter().any(|tree| tree.constraint.bans(release))
}

/// For the provider and its companions, which move with it.
fn is_allowed(selection: &Selection, release: &Version, task: &Task) -> bool {
    let used = selection.companions.iter().filter(|(_, trees)| !trees.is_empty()).map(|(companion, _)| companion);
    let addresses = used.chain([selection.provider, task.catalog.current_source(selection.provider)]);
    release.pre.is_empty()
        && !is_banned(selection, release)
        && addresses.into_iter().all(|provider| task.options.restrictions.allows_provider(provider, release))
}

/// Within the restrictions. All roots get one release, so those about majors and minors go by the root furthest behind.
async fn newest_allowed(
    selection: &Selection<'_>,
    all: &Releases,
    task: &Task<'_>,
    modules: &ModuleReader<'_>,
) -> Option<Version> {
    let Restrictions { keeps_majors, keeps_minors, min_release_age, .. } = task.options.restrictions;
    let in_use = |tree: &ModuleTree| {
        let selected = || all.versions.iter().rfind(|release| tree.constraint.allows(release)).cloned();
        tree.known_version.clone().or_else(|| tree.constraint.range().high.and_then(|_| selected()))
    };
    let lowest = selection.trees.iter().filter(|tree| task.asked.contains(tree.root.dir)).filter_map(in_use).min();
    for release in all.versions.iter().rev().filter(|release| is_allowed(selection, release, task)) {
        let is_minor = lowest.as_ref().is_some_and(|lowest| Series::of(lowest) == Series::of(release));
        let (is_in_use, is_off) =
            (Some(release) == lowest.as_ref(), if is_minor { keeps_minors } else { keeps_majors });
        if is_off && !is_in_use {
            continue;
        } else if is_in_use || min_release_age.is_zero() {
            return Some(release.clone());
        }
        let published =
            modules.upgrader.registry.published_at(&selection.provider.on(modules.public_host), release).await;
        if published.is_none_or(|time| (Utc::now() - time).to_std().is_ok_and(|age| age >= min_release_age)) {
            return Some(release.clone());
        }
    }
    None
}

/// `newest`, unless remote modules block it in every tree that is behind, and one of those can move to something lower.
async fn within_reach(
    selection: &Selection<'_>,
    newest: Version,
    all: &Releases,
    task: &Task<'_>,
    modules: &ModuleReader<'_>,
) -> Version {
    let in_use = |tree: &ModuleTree| {
        let remote = tree.root.remote_modules().constraint(selection.provider);
        let selected = || all.versions.iter().rfind(|release| tree.was_open_to(release) && remote.allows(release));
        tree.known_version.clone().or_else(|| selected().cloned())
    };
    let trees: Vec<_> = selection.up_to(&newest).map(|tree| (tree.root, in_use(tree))).collect();
    for release in all.versions.range(..=&newest).rev().filter(|it| is_allowed(selection, it, task)) {
        for (root, in_use) in &trees {
            if in_use.as_ref() < Some(release) && modules.can_reach(*root, selection.provider, release).await {
                return release.clone();
            }
        }
    }
    newest
}
