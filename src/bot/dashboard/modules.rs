//! For each remote module in each root module: its release, its target, and the branch that moves it.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::inventory::within;
use crate::bot::planning::{DueChanges, Layout, TrackedModule, is_held_back, restrictions};
use crate::bot::repo::{DefaultBranch, Repo};
use crate::codebase::{Call, Module, Series};
use crate::finding::{Builtin, Finding, Outcome};
use crate::store::dashboard::Usage;
use crate::store::{Instructions, State};
use crate::upgrade::{ModuleReader, RemoteCall};

pub async fn survey(
    repo: &Repo<'_>,
    base: &DefaultBranch,
    due: &DueChanges,
    instructions: &Instructions,
    roots: &[Module<'_>],
) -> Vec<(Usage, Option<String>)> {
    let (layout, mut usages) = (Layout::of(base), Vec::new());
    if !base.settings.modules {
        return usages;
    }
    let reader = repo.upgrader.module_reader(&base.worktree).within(&restrictions(&base.settings, instructions, None));
    // A module's own pull request counts before a provider's.
    let (mut moves, mut findings) = (BTreeMap::new(), BTreeMap::new());
    let (own, others): (Vec<_>, Vec<_>) = due.changes.iter().partition(|change| change.provider.is_none());
    for change in own.into_iter().chain(others) {
        for (call, to) in change.upgrade.moved_calls() {
            moves.entry(call.key()).or_insert((to, &change.branch));
            findings.entry(&change.branch).or_insert_with(|| change.upgrade.findings_in(&change.upgrade.before));
        }
    }
    let modules = TrackedModule::all(layout, &repo.upgrader.catalog);
    for root in roots {
        let mut seen = BTreeSet::new();
        for call in modules.iter().flat_map(|module| module.calls_under(*root, layout)) {
            let (Some(version), true) = (&call.module.version, seen.insert(call.site.call())) else { continue };
            let newest = reader.later_releases(&call.site.call(), call.module).await.pop().map(|(newest, _)| newest);
            let moved = moves.get(&call.key());
            let (state, cause) = match (moved, &newest) {
                (Some((_, branch)), _) => with_a_change(&within(*root, &findings[*branch])),
                (None, Some(newest)) if Series::of(newest) > Series::of(version) => {
                    without_a_change(call, version, &reader, &within(*root, &due.findings)).await
                }
                _ => (State::Current, None),
            };
            let usage = Usage {
                dir: root.dir.to_owned(),
                provider: shown(&call.site.call()),
                version: Some(version.to_string()),
                series: None,
                target: Some(moved.map(|(to, _)| to).or(newest.as_ref()).unwrap_or(version).to_string()),
                state,
                causes: cause.map(str::to_owned).into_iter().collect(),
                run_id: None,
            };
            usages.push((usage, moved.map(|(_, branch)| (*branch).clone())));
        }
    }
    usages
}

fn with_a_change(findings: &[&Finding]) -> (State, Option<&'static str>) {
    match findings.iter().map(|finding| finding.outcome).min() {
        Some(Outcome::Manual) => (State::Manual, Some("Its pull request leaves some code to a person")),
        Some(Outcome::Review) => (State::Review, Some("Its pull request has an edit to check")),
        _ => (State::Ready, None),
    }
}

/// For a call that is not on the newest major.
async fn without_a_change(
    call: RemoteCall<'_>,
    version: &Version,
    reader: &ModuleReader<'_>,
    findings: &[&Finding],
) -> (State, Option<&'static str>) {
    let (allowed, place) = (call.only_allowed(call.later_releases(reader).await, reader), call.site.place());
    let is_its_obstacle = |it: &&Finding| {
        it.rule == Builtin::OutdatedModule.id() && !it.is_edit() && it.file == place.file && it.line == place.line
    };
    let (state, cause) = if !call.can_be_rewritten() {
        (State::Ignored, "A call in JSON or in Terraform 0.11 stays in its major version")
    } else if allowed.keys().all(|series| *series == Series::of(version)) {
        (State::Ignored, "The settings or a comment rule out the newer releases")
    } else if findings.iter().any(is_its_obstacle) {
        (State::Waiting, "The newer releases need other providers or a later Terraform, or cannot be read")
    } else if findings.iter().any(|finding| is_held_back(finding)) {
        (State::Manual, "Its root module is held back")
    } else {
        (State::Waiting, "The release is younger than `min_release_age`, or could not be fetched")
    };
    (state, Some(cause))
}

pub fn shown(call: &Call) -> String {
    format!("{} {}", without_login(&call.source), call.version).trim_end().to_owned()
}

/// People do write tokens into a module's URL, and keys into its query.
fn without_login(source: &str) -> String {
    let (address, query) = source.split_once('?').unwrap_or((source, ""));
    let reference = query.split('&').find(|pair| pair.starts_with("ref=")).map(|pair| format!("?{pair}"));
    let address = match address.split_once("://") {
        Some((scheme, rest)) => format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest)),
        None => address.to_owned(),
    };
    address + &reference.unwrap_or_default()
}

#[test]
fn a_modules_source_is_shown_without_credentials() {
    for (source, shown) in [
        ("git::https://me:p@ss@git.invalid/a.git//b?sshkey=abc&ref=v1", "git::https://git.invalid/a.git//b?ref=v1"),
        ("s3::https://s3.invalid/a.zip?aws_access_key_secret=abc", "s3::https://s3.invalid/a.zip"),
        ("git@git.invalid:acme/a.git", "git@git.invalid:acme/a.git"),
    ] {
        assert_eq!(without_login(source), shown);
    }
}
