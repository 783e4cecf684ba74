//! One comment on a person's pull request, if it adds outdated syntax or shifts entries that are tracked by position.

mod positions;

use anyhow::Result;
use itertools::Itertools;

use crate::bot::planning::{Layout, UpgradeRequest};
use crate::bot::repo::{Checkout, Repo, RepoClone, Topic, add_or_edit_comment, edit_comment_if_present};
use crate::bot::text::{findings_list, from_message};
use crate::finding::{Finding, Outcome, without};
use crate::forge::{PullState, Thread};
use crate::id::PullNumber;
use crate::upgrade::Goal;

pub async fn run(repo: &Repo<'_>, number: PullNumber) -> Result<()> {
    let (Some(tracker), true) = (repo.tracker, repo.stored.is_reviewed) else { return Ok(()) };
    let pull = tracker.pull(&repo.on_forge, number).await?;
    let (Some(clone), PullState::Open) = (RepoClone::open(repo).await?, &pull.state) else { return Ok(()) };
    let Some(settings) = &clone.settings().await?.ok().filter(|settings| settings.review) else { return Ok(()) };
    let Some(merge_base) = clone.merge_base_of(&pull).await? else { return Ok(()) };
    let (tip, target) = (clone.branches.tips[&pull.branch], clone.branches.tips[&pull.base]);
    if clone.git.as_marked(&pull.branch, tip)?.is_some() {
        return Ok(());
    }
    let paths = clone.git.changed_paths(merge_base, tip)?;
    let (before, head) = (clone.checkout(merge_base).await?, clone.checkout(tip).await?);
    let known = outdated(repo, Layout::at(&before, settings), &before, &paths).await?;
    let added = without(outdated(repo, Layout::at(&head, settings), &before, &paths).await?, known);
    // The base as it is now, against what merging would make of it: it may have got entries of its own meanwhile.
    let (old, new) = if target != merge_base
        && let Some(tree) = clone.git.merged(target, tip)?
    {
        (clone.checkout(target).await?, clone.checkout(tree).await?)
    } else {
        (before, head)
    };
    let shifts = positions::shifts(&repo.upgrader.catalog, &old.worktree.codebase, Layout::at(&new, settings));
    let mut text = String::new();
    if !shifts.is_empty() {
        let items: String = shifts.iter().map(|shift| format!("- {}\n", from_message(shift))).collect();
        text += &format!(
            "**This change shifts existing entries.** The provider tracks them by position, so applying it gives one entry's \
             settings to another.\n\n{items}\nAdd new entries at the end, and remove only the last.\n\n"
        );
    }
    if !added.is_empty() {
        let rules = added.iter().map(|it| format!("`/regrade migrate {}`", it.rule)).sorted().dedup().join(", ");
        text += "**This change adds deprecated or outdated syntax.**\n\n";
        text += &format!("{}\nTo have regrade rewrite what it can: {rules}.\n", findings_list(&added));
    }
    let thread = Thread::Pull(number);
    match text.is_empty() {
        true => edit_comment_if_present(repo, thread, Topic::Review, "What regrade had found here is gone.").await,
        false => add_or_edit_comment(repo, thread, Topic::Review, &text).await,
    }
}

/// What the rules find in the roots that `paths` touch, on the versions that the code is on.
async fn outdated(repo: &Repo<'_>, layout: Layout<'_>, before: &Checkout, paths: &[String]) -> Result<Vec<Finding>> {
    let (upgrader, settings, providers) = (repo.upgrader, layout.settings, layout.providers());
    let mut requests = vec![UpgradeRequest::migration(settings, &before.worktree.codebase, false)];
    let packs = providers.iter().filter(|provider| !settings.skips(provider)).map(Some).chain([None]);
    requests.extend(packs.map(|provider| UpgradeRequest::new(Goal::Cleanup, settings, provider)));
    let mut findings = Vec::new();
    for request in requests {
        findings.extend(request.run(upgrader, layout, &layout.roots_touched_by(paths)).await?.1);
    }
    findings.retain(|finding| finding.outcome != Outcome::Note && upgrader.catalog.rule(&finding.rule).is_some());
    Ok(findings.into_iter().sorted().dedup().collect())
}
