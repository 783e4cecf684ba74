//! Keeps each pull request's verdict in step with its head and that commit's real plans, and sets it to merge where
//! they allow.

use anyhow::{Context, Result};
use chrono::Utc;

use crate::bot::planning::Layout;
use crate::bot::pull_request::{Head, Needs, Record, auto_merge, prove_head, withdraw};
use crate::bot::repo::{
    BranchName, ProofBatch, Repo, RepoClone, Reuse, Yielded, has_label, outage, own_branches, write_status,
};
use crate::bot::{dashboard, job_log};
use crate::finding::printable;
use crate::forge::{Moved, PullRequest, Status, StatusState};
use crate::proof::{Proof, Verdict};
use crate::store::Run;
use crate::upgrade::Proved;

const NOT_OURS: &str = "regrade did not make this pull request and has not checked it, so it does not hold it up.";

pub async fn run(repo: &Repo<'_>, batch: &ProofBatch) -> Result<()> {
    let Some(clone) = &RepoClone::open(repo).await? else { return Ok(()) };
    let mut pulls = Vec::new();
    let branches: Vec<(&str, Option<&PullRequest>)> = if let Some(tracker) = repo.tracker {
        pulls.extend(tracker.open_pulls(&repo.on_forge).await?);
        pulls.iter().filter(|pull| !pull.is_from_fork).map(|pull| (pull.branch.as_str(), Some(pull))).collect()
    } else {
        own_branches(&clone.branches).map(|(branch, _)| (branch.as_str(), None)).collect()
    };
    repo.store.forget_heads_except(repo.id, &branches.iter().map(|(branch, _)| *branch).collect::<Vec<_>>()).await?;
    let Ok(settings) = &clone.settings().await? else { return let_others_pass(repo, &pulls).await };
    repo.store.record_auto_merge(repo.id, settings.has_any_auto_merge()).await?;
    // Proofs take minutes, so all else goes first.
    let (mut result, mut unproved) = (Ok(()), Vec::new());
    for (branch, pull) in branches {
        let Some(commit) = clone.branches.tips.get(branch).copied() else { continue };
        let head = Head { repo, clone, batch, settings, branch, commit, pull };
        match update(&head).await {
            Ok(Update::Done) => {}
            Ok(Update::NeedsProof) => unproved.push(head),
            Err(error) => result = result.and(Err(error.context(printable(branch)))),
        }
    }
    result = result.and(let_others_pass(repo, &pulls).await);
    for head in unproved {
        dashboard::record_state(repo).await?;
        match Box::pin(prove_and_show(&head)).await {
            Err(error) if error.is::<Yielded>() || error.is::<Moved>() => return Err(error),
            proved => result = result.and(proved.with_context(|| printable(head.branch))),
        }
    }
    result
}

enum Update {
    Done,
    NeedsProof,
}

async fn update(head: &Head<'_>) -> Result<Update> {
    let run = head.run().await?;
    if head.is_regrades() {
        head.clone.fetch(head.branch).await?;
        if head.clone.git.as_marked(head.branch, head.commit)?.is_some() {
            return update_own_commit(head, run).await.map(|()| Update::Done);
        }
    }
    let is_followed = head.is_followed().await?;
    let is_proved = |run: &Run| run.proofs.iter().all(|proof| proof.is_final() && !proof.is_awaited());
    match run {
        Some(run) if !is_followed || is_proved(&run) => _ = head.show(&run, false).await?,
        _ if is_followed => {
            withdraw(head.repo, head.branch, head.commit, head.pull).await?;
            return Ok(Update::NeedsProof);
        }
        _ => show_reported_plans(head).await?,
    }
    Ok(Update::Done)
}

/// Only regrade's own commit is set to merge: a plan does not show all that somebody else's may hold.
async fn update_own_commit(head: &Head<'_>, run: Option<Run>) -> Result<()> {
    // A scan proves it, or was cut short while it published and will go on.
    let Some(run) = run.filter(|run| run.pull_number == head.pull.map(|pull| pull.number)) else {
        let Some(pull) = head.pull else { return Ok(()) };
        return auto_merge::cancel(head.repo, pull.number).await;
    };
    let (verdict, is_draft) = head.show(&run, false).await?;
    let may_merge = verdict.is_harmless() && !is_draft && !run.modules.is_empty();
    match head.pull.zip(head.merge_policy().await?) {
        Some((pull, policy)) if may_merge && policy.schedule.includes(Utc::now()) => {
            auto_merge::request_unless_paused(head.repo, pull.number, head.commit).await
        }
        _ => Ok(()),
    }
}

async fn prove_and_show(head: &Head<'_>) -> Result<()> {
    job_log::set_branch(head.branch);
    let merge_base = head.clone.merge_base([head.branch, head.base()]).await?;
    let needs = Needs::of(head, merge_base.context("it shares no history with its base")?, None).await?;
    let run = prove_head::as_it_is(head, &needs, Reuse::Allowed).await?;
    head.show(&run, true).await?;
    outage(&run.proofs).map_or(Ok(()), Err)
}

/// A person's commit that regrade was not asked to prove gets a run once it has a plan.
async fn show_reported_plans(head: &Head<'_>) -> Result<()> {
    let Head { repo, clone, settings, branch, commit, pull, .. } = *head;
    let plans = repo.store.reported_plans(repo.id, &commit.into()).await?;
    if plans.is_empty() {
        if pull.is_some_and(has_label) {
            withdraw(repo, branch, commit, pull).await?;
        }
        return Ok(());
    }
    let Some(merge_base) = clone.merge_base([branch, head.base()]).await? else { return Ok(()) };
    let checkout = clone.checkout(commit).await?;
    let mut roots = Layout::at(&checkout, settings).roots_touched_by(&clone.git.changed_paths(merge_base, commit)?);
    roots.retain(|root| root.is_root() || plans.iter().any(|plan| plan.module == root.dir));
    if roots.is_empty() {
        return Ok(());
    }
    let modules: Vec<String> = roots.iter().map(|root| root.dir.to_owned()).collect();
    let proofs: Vec<Proof> = modules.iter().map(|dir| Proof::awaited(dir)).collect();
    let shown = head.with_plans(&proofs, &modules, false).await?;
    let record = Record { title: format!("Plans of {}", printable(branch)), ..Record::default() };
    let run = head.record(&Proved { verdict: Verdict::new(&shown, 0, 0), proofs, shown }, record).await?;
    head.show(&run, true).await.map(drop)
}

/// With `auto_merge`, the branch's protection should require regrade's status, and so every pull request needs one.
async fn let_others_pass(repo: &Repo<'_>, open: &[PullRequest]) -> Result<()> {
    if !repo.store.has_auto_merge(repo.id).await? {
        return Ok(());
    }
    // A status belongs to a commit, and anybody can open a second pull request with the head of one of regrade's.
    let mut judged = Vec::new();
    for pull in open.iter().filter(|pull| !pull.is_from_fork) {
        if BranchName::is_regrades(&pull.branch) || repo.store.followed_head(repo.id, &pull.branch).await?.is_some() {
            judged.push(&pull.head);
        }
    }
    for PullRequest { branch, head, .. } in open.iter().filter(|pull| !judged.contains(&&pull.head)) {
        let (state, description) = (StatusState::Success, NOT_OURS.to_owned());
        write_status(repo, Status { commit: head, branch, state, description, link: None }).await?;
    }
    Ok(())
}
