use anyhow::Result;

use super::{Action, Command, CommandContext, decline, optional_name, unknown_rule};
use crate::bot::planning::Layout;
use crate::bot::pull_request::{Head, Needs, Record, auto_merge, prove_head, tasks};
use crate::bot::repo::run_after_rewrite;
use crate::bot::text::{Description, at, findings_list};
use crate::finding::Outcome;
use crate::forge::PullRequest;
use crate::git::with_trailer;
use crate::rewrite::Stage;
use crate::store::RequestedChange;

pub const COMMAND: Command = Command {
    verb: "migrate",
    arguments: "[rule or pack]",
    effect: "On a pull request, adds a commit with the rewrites that its code needs. On an issue, opens a pull request.",
    parse: |input| match optional_name(input.arguments)? {
        Some(name) if input.catalog.named(&name).is_err() => Some(Action::Reply(unknown_rule(input.catalog, &name))),
        rule => Some(Action::run(async move |cx| run(cx, rule).await)),
    },
};

async fn run(cx: &CommandContext<'_>, rule: Option<String>) -> Result<String> {
    if let Some(pull) = &cx.pull {
        return add_commit(cx, pull, rule.as_deref()).await;
    }
    let nothing = "There is nothing to rewrite on the versions in use. `/regrade upgrade` moves those, with the rewrites that it takes.";
    cx.request(RequestedChange::Migrate { rule }, &mut cx.instructions(), nothing).await
}

async fn add_commit(cx: &CommandContext<'_>, pull: &PullRequest, rule: Option<&str>) -> Result<String> {
    let (mut parent, merge_base) = cx.head().await?;
    let (repo, clone, catalog) = (cx.repo, cx.clone, &cx.repo.upgrader.catalog);
    if pull.branch == clone.branches.default {
        return decline("regrade never pushes to the default branch.");
    } else if let Some(tracker) = repo.tracker
        && tracker.outranks_writers_on(&repo.on_forge, &pull.branch).await?
    {
        return decline("This branch is protected, so regrade does not push to it.");
    } else if rule.and_then(|name| catalog.rule(name)).is_some_and(|(_, rule)| rule.stage == Stage::First) {
        return decline(
            "That is a `first` rule: it must be merged and applied by itself, on the old version. Ask for it on an issue.",
        );
    }
    // An earlier attempt may have pushed, and failed only afterwards.
    let (trailer, mut commit) = (format!("\nRegrade-Command: {}.{}", cx.comment.id, cx.index), parent.commit);
    let is_pushed = clone.git.message(commit)?.trim_end().ends_with(&trailer);
    if is_pushed {
        parent.commit = clone.git.only_parent(commit)?.unwrap_or(commit);
    }
    let mut needs = Needs::of(&parent, merge_base, rule).await?;
    run_after_rewrite(repo, parent.settings, &needs.head.worktree, parent.commit, &mut needs.upgrade).await;
    let needs = &needs;
    let upgrade = &needs.upgrade;
    if upgrade.changed_files().is_empty() {
        let nothing = "There is nothing that regrade can rewrite here, on the versions that this branch is on.";
        let left = findings_list(needs.findings.iter().filter(|finding| finding.outcome != Outcome::Rewritten));
        return Ok(format!("{nothing}\n\n{left}"));
    }
    let mut findings = upgrade.findings_in(&upgrade.after);
    let title = rule.map_or("Rewrite the code for its provider versions".to_owned(), |name| format!("Apply {name}"));
    let wording = clone.wording(parent.settings).await?;
    let message = wording.commit_message(&wording.title_in(&title, None, &findings), &[], &findings, catalog);
    let message = with_trailer(&message, trailer.trim_start());
    let layout = Layout::at(&needs.head, parent.settings);
    let mut edit = tasks::edit_of(repo.upgrader, upgrade, &findings, layout, &needs.before.worktree.codebase).await?;
    let earlier = tasks::still_open(&parent, &tasks::edited(layout.worktree, upgrade), &findings).await?;
    edit.open_tasks = tasks::with_ids(edit.tasks.iter().chain(&earlier));
    findings.extend(earlier.into_iter().map(|task| task.finding));
    let prove = async |requests| prove_head::with_migration(&parent, needs, requests, &mut edit.roots).await;
    let proved = upgrade.prove(&findings, prove).await?;
    if !is_pushed {
        auto_merge::cancel(repo, pull.number).await?;
        let prepared = clone.prepare_commit(parent.commit, upgrade, message)?;
        commit = clone.push(&repo.on_forge, &pull.branch, &prepared).await?;
    }
    let head = Head { commit, ..parent };
    let shown = head.with_plans(&proved.proofs, &edit.roots, false).await?;
    let proved = proved.with_plans(shown);
    let (findings, proofs, verdict) = (&findings, &proved.shown, &proved.verdict);
    let release_notes = &repo.upgrader.on_behalf_of(&repo.full_name()).release_notes(upgrade).await;
    let description =
        Description { upgrade, catalog, findings, release_notes, proofs, verdict, basis: &at(commit) }.render();
    let run = head.record(&proved, Record { title, description, diff: upgrade.diff(), edit }).await?;
    Ok(format!("Added `{commit:.7}`.{}", cx.show(head, &run).await?))
}
