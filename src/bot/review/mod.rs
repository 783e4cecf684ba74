//! One comment on a person's pull request, if it adds outdated syntax or shifts entries that are tracked by position.

mod slots;

use std::collections::BTreeSet;

use anyhow::Result;

use super::Site;
use super::agenda::{Layout, migration, request, within_bounds};
use super::description::findings_list;
use super::markdown::from_message;
use super::visit::{Branch, Checkout, Visit};
use crate::config::Settings;
use crate::finding::{Finding, Outcome};
use crate::forge::{PullState, Thread};
use crate::upgrade::{Request, Upgrader};

const SUBJECT: &str = "review";

pub async fn review(site: &Site<'_>, number: i64) -> Result<()> {
    let Some(tracker) = site.forge.tracker().filter(|_| site.stored.is_reviewed) else { return Ok(()) };
    let pull = tracker.pull(&site.repository, number).await?;
    let Some(visit) = Visit::open(site).await?.filter(|_| pull.state == PullState::Open) else { return Ok(()) };
    let Some(settings) = visit.settings().await?.ok().filter(|settings| settings.review) else { return Ok(()) };
    let Some(branch) = visit.branch_of(&pull).await? else { return Ok(()) };
    if visit.git.as_sealed(&pull.branch, branch.head)?.is_some() {
        return Ok(());
    }
    let (upgrader, paths) = (&site.bot.upgrader, visit.git.changed_paths(branch.merge_base, branch.head)?);
    let (before, head) = (visit.checkout(branch.merge_base).await?, visit.checkout(branch.head).await?);
    let known = outdated(upgrader, &settings, &before, &before, &paths).await?;
    let added = without(outdated(upgrader, &settings, &head, &before, &paths).await?, known);
    let mut text = String::new();
    let shifts = shifts(&visit, &settings, &branch, (&before, &head)).await?;
    if !shifts.is_empty() {
        let items: String = shifts.iter().map(|shift| format!("- {}\n", from_message(shift))).collect();
        text += &format!(
            "**This change shifts existing entries.** The provider tracks them by position, so applying it gives one entry's \
             settings to another.\n\n{items}\nAdd new entries at the end, and remove only the last.\n\n"
        );
    }
    if !added.is_empty() {
        let rules: BTreeSet<String> =
            added.iter().map(|finding| format!("`/regrade migrate {}`", finding.rule)).collect();
        text += &format!(
            "**This change adds deprecated or outdated syntax.**\n\n{}\nTo have regrade rewrite what it can: {}.\n",
            findings_list(&added),
            Vec::from_iter(rules).join(", ")
        );
    }
    match text.is_empty() {
        true => site.correct(Thread::Pull(number), SUBJECT, "What regrade had found here is gone.").await,
        false => site.say(Thread::Pull(number), SUBJECT, &text).await,
    }
}

/// What the rules find in the roots that `paths` touch, on the versions that the code is on.
async fn outdated(
    upgrader: &Upgrader,
    settings: &Settings,
    code: &Checkout,
    before: &Checkout,
    paths: &[String],
) -> Result<Vec<Finding>> {
    let layout = Layout { worktree: &code.worktree, settings };
    let mut requests = vec![migration(&upgrader.catalog, settings, None, &before.worktree.codebase)?];
    let providers = layout.providers();
    let packs = providers.iter().filter(|provider| !settings.skips(provider)).map(Some).chain([None]);
    requests.extend(packs.map(|provider| Request { only_cleanup: true, ..request(settings, provider) }));
    let mut findings = Vec::new();
    for request in requests {
        findings.extend(within_bounds(upgrader, layout, &layout.roots_touched_by(paths), &request).await?.1);
    }
    findings.retain(|finding| finding.outcome != Outcome::Note && upgrader.catalog.rule(&finding.rule).is_some());
    findings.sort();
    findings.dedup();
    Ok(findings)
}

/// Lines move and files are renamed, and a message may quote what changed. The closest match is taken first.
fn without(mut found: Vec<Finding>, mut known: Vec<Finding>) -> Vec<Finding> {
    let likenesses: [fn(&Finding, &Finding) -> bool; 3] = [
        |a, b| a.file == b.file && a.message == b.message,
        |a, b| a.message == b.message,
        |a, b| a.file == b.file && a.focus == b.focus,
    ];
    for is_like in likenesses {
        found.retain(|finding| {
            let twin = known.iter().position(|old| old.rule == finding.rule && is_like(old, finding));
            twin.map(|index| known.swap_remove(index)).is_none()
        });
    }
    found
}

/// The base as it is now, against what merging would make of it: it may have got entries of its own meanwhile.
async fn shifts(
    visit: &Visit<'_>,
    settings: &Settings,
    branch: &Branch,
    (before, head): (&Checkout, &Checkout),
) -> Result<BTreeSet<String>> {
    let compare = |old: &Checkout, new: &Checkout| {
        slots::shifts(
            &visit.site.bot.upgrader.catalog,
            &old.worktree.codebase,
            Layout { worktree: &new.worktree, settings },
        )
    };
    let merged =
        if branch.target == branch.merge_base { None } else { visit.git.merged(branch.target, branch.head)? };
    Ok(match merged {
        Some(tree) => compare(&visit.checkout(branch.target).await?, &visit.checkout(tree).await?),
        None => compare(before, head),
    })
}
