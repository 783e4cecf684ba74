//! Closes regrade's pull requests that are no longer due, and deletes their branches.

use anyhow::Result;
use git2::Oid;

use crate::bot::planning::declined::covers;
use crate::bot::planning::{DueChanges, TrackedModule};
use crate::bot::repo::{DefaultBranch, Repo, RepoClone, Topic, add_or_edit_comment, own_branches};
use crate::bot::text::from_message;
use crate::codebase::{Module, parent};
use crate::finding::{Outcome, cause, code, code_list};
use crate::forge::Thread;
use crate::store::Release;

const WHY: &str =
    "This is no longer due: the base has it already, a newer upgrade takes its place, or it is now left out.";

pub async fn close_all(repo: &Repo<'_>, clone: &RepoClone<'_>, base: &DefaultBranch, due: &DueChanges) -> Result<()> {
    let kept: Vec<&str> = due.changes.iter().map(|change| change.branch.as_str()).collect();
    repo.store.forget_waiting_runs(repo.id, &kept).await?;
    // Without its branch, a closed pull request cannot be reopened.
    let mut declined = repo.store.declined_runs(repo.id).await?;
    declined
        .retain(|run| base.open_pull(&run.branch).is_none() && due.changes.iter().any(|change| covers(run, change)));
    for (branch, tip) in
        own_branches(&clone.branches).filter(|(name, _)| declined.iter().all(|run| run.branch != **name))
    {
        if !kept.contains(&branch.as_str()) && !due.is_unsure_of(branch) {
            let why = match due.combined_with(branch) {
                Some(whole) => {
                    from_message(&format!("This upgrade now goes with others, on the branch {}.", code(&whole.branch)))
                }
                None => WHY.to_owned(),
            };
            close(repo, clone, base, branch, *tip, &why).await?;
        }
    }
    Ok(())
}

async fn close(
    repo: &Repo<'_>,
    clone: &RepoClone<'_>,
    base: &DefaultBranch,
    branch: &str,
    tip: Oid,
    why: &str,
) -> Result<()> {
    let open = base.open_pull(branch);
    clone.fetch(branch).await?;
    let mut marked = clone.git.as_marked(branch, tip)?;
    if marked.is_none()
        && !base.settings.bot_authors.is_empty()
        && clone.merge_base([branch, &clone.branches.default]).await?.is_some()
        && let Some(commits) = clone.git.commits_on(branch, tip, base.commit)?
        && clone.git.are_bots(&commits.others, clone.committers(&base.settings))?
    {
        marked = Some(commits.marked);
    }
    let Some(marked) = marked else {
        if let Some((pull, _)) = open.zip(repo.store.latest_run(repo.id, branch).await?) {
            let text = format!("{why} It stays open, since the branch has commits that regrade would not make again.");
            add_or_edit_comment(repo, Thread::Pull(pull.number), Topic::Notice, &text).await?;
        }
        return Ok(());
    };
    // A file that does not parse for a while must not make an upgrade look done.
    let problems = || base.worktree.problems.iter().filter(|(_, finding)| finding.outcome == Outcome::Manual);
    if problems().next().is_some() {
        clone.merge_base([branch, &clone.branches.default]).await?;
        let changed = clone.git.changed_paths(marked.parent, tip)?;
        let modules = changed.iter().filter_map(|path| base.worktree.codebase.module(parent(path)));
        let mut related = Module::with_all_callers_of(modules.collect()).into_iter().flat_map(Module::tree);
        if related.any(|module| !module.outline.unreadable.is_empty())
            || problems().any(|(module, _)| changed.iter().any(|path| parent(path) == module))
        {
            return Ok(());
        }
    }
    if let Some((tracker, pull)) = repo.tracker.zip(open) {
        let text = format!("{why} {}", what_is_ignored(repo, branch).await?);
        add_or_edit_comment(repo, Thread::Pull(pull.number), Topic::Notice, &text).await?;
        tracker.close_as_obsolete(&repo.on_forge, pull).await?;
        repo.store.record_closed_pull(repo.id, pull.number).await?;
        tracing::info!("{}: closed as obsolete", pull.url);
    }
    // A branch that is protected, or checked out, does no harm by staying.
    if let Err(error) = clone.git.push(&repo.confirmed_remote().await?, branch, None, Some(tip)) {
        tracing::warn!("{}", cause(&error));
    }
    Ok(())
}

async fn what_is_ignored(repo: &Repo<'_>, branch: &str) -> Result<String> {
    let releases = repo.store.latest_run(repo.id, branch).await?.map(|run| run.edit.0.releases).unwrap_or_default();
    let mut undoings = Vec::new();
    for Release { key, version, .. } in &releases {
        if repo.stored.instructions.ignored.iter().any(|(name, ignore)| name == key && ignore.covers(version)) {
            undoings.push(format!("/regrade unignore {}", TrackedModule::name_in(key).unwrap_or(key)));
        }
    }
    Ok(match undoings.is_empty() {
        true => "Closing it ignores nothing: regrade opens a new one if it is due again.".to_owned(),
        false => from_message(&format!("A comment has regrade ignore it. To undo that: {}.", code_list(undoings))),
    })
}
