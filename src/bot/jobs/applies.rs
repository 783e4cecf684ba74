//! Plans a scan with what is known to be applied: from the reports of CI, and for a `first` stage from real plans.

use anyhow::Result;
use chrono::Utc;
use itertools::Itertools;

use crate::bot::planning::{DueChanges, Layout, plan};
use crate::bot::repo::{
    Code, DefaultBranch, ProofBatch, Repo, RepoClone, Reuse, grants, listed_workspaces, prove_by_grant, with_plans,
};
use crate::codebase::Module;
use crate::finding::{code, folder};
use crate::proof::{Grade, Level, ProofRequest, Prover};
use crate::store::{Apply, Instructions};

/// Also stores the instructions, as far as they are still needed.
pub async fn plan_with_applies(
    repo: &Repo<'_>,
    clone: &RepoClone<'_>,
    batch: &ProofBatch,
    base: &DefaultBranch,
    applies: &[Apply],
) -> Result<(DueChanges, Instructions)> {
    let (mut instructions, mut may_change) = (repo.stored.instructions.0.clone(), false);
    let mut due = plan(repo, base, &instructions).await;
    instructions.progress.arrivals = due.arrivals.clone();
    let (unconfirmed, applied) = (instructions.clone(), applied_roots(repo, clone, base, applies).await?);
    for by_root in instructions.progress.arrivals.values_mut() {
        for (_, arrivals) in by_root.iter_mut().filter(|(root, _)| applied.contains(&root.as_str())) {
            if let Some(current) = arrivals.last_mut() {
                current.applied_at.get_or_insert_with(Utc::now);
            }
        }
    }
    for (provider, root) in &due.prepared - &instructions.applied {
        if applied.contains(&root.as_str()) || has_nothing_to_apply(repo, batch, base, &root).await? {
            instructions.applied.insert((provider, root));
        } else {
            // An apply changes no commit, so the service must plan again to see it.
            may_change |= !grants(repo, &root, Code::Merged).is_empty() || repo.config.proof.level == Level::Plan;
        }
    }
    if instructions != unconfirmed {
        due = plan(repo, base, &instructions).await;
    }
    due.may_change |= may_change;
    let instructions = due.still_needed(instructions);
    if instructions != *repo.stored.instructions {
        repo.store.record_instructions(repo.id, &instructions).await?;
    }
    // What could not be planned has not been given the apply yet.
    if due.errors.is_empty() {
        for apply in applies.iter().filter(|apply| applied.contains(&apply.module.as_str())) {
            repo.store.record_counted(repo.id, apply).await?;
        }
    }
    Ok((due, instructions))
}

/// The roots whose code, as the default branch has it now, was newly applied in every workspace.
async fn applied_roots<'a>(
    repo: &Repo<'_>,
    clone: &RepoClone<'_>,
    base: &DefaultBranch,
    applies: &'a [Apply],
) -> Result<Vec<&'a str>> {
    let mut roots = Vec::new();
    if applies.iter().all(|apply| apply.is_counted) {
        return Ok(roots);
    }
    let planned = repo.store.reported_workspaces(repo.id).await?;
    for own in applies.chunk_by(|a, b| a.module == b.module).filter(|own| own.iter().any(|it| !it.is_counted)) {
        let root = own[0].module.as_str();
        let mut needed = listed_workspaces(repo, &base.settings, root);
        if base.settings.workspaces(root).next().is_none() {
            needed.extend(planned.iter().filter(|(module, _)| module == root).map(|(_, name)| name.clone()));
            needed.extend(own.iter().map(|apply| apply.workspace.clone()));
        }
        for apply in own.iter().filter(|apply| !apply.is_counted) {
            if is_of_current_code(clone, base, apply).await? {
                needed.remove(&apply.workspace);
            }
        }
        if needed.is_empty() {
            roots.push(root);
        } else {
            let workspaces = needed.iter().map(code).join(", ");
            tracing::info!("no apply of the current code of {} has been reported for {workspaces}", folder(root));
        }
    }
    Ok(roots)
}

/// The commit may be an earlier one, or a pull request's that was applied before it was merged.
async fn is_of_current_code(clone: &RepoClone<'_>, base: &DefaultBranch, apply: &Apply) -> Result<bool> {
    let commit = apply.commit.oid()?;
    if !clone.git.has(commit) {
        // This fetches the history.
        clone.merge_base([&clone.branches.default; 2].map(String::as_str)).await?;
    }
    if !clone.git.has(commit) {
        return Ok(false);
    }
    let changed = clone.git.changed_paths(commit, base.commit)?;
    let mut pins = base.worktree.codebase.module(&apply.module).into_iter().flat_map(Module::version_files);
    Ok(!pins.any(|pin| changed.iter().any(|path| path == pin))
        && Layout::of(base).roots_touched_by(&changed).iter().all(|root| root.dir != apply.module))
}

/// Whether the root has a real plan with no changes in every workspace. That shows the apply of a `first` stage, which
/// changes something. It does not show that of an upgrade, whose plan may have had no changes to begin with.
async fn has_nothing_to_apply(repo: &Repo<'_>, batch: &ProofBatch, base: &DefaultBranch, root: &str) -> Result<bool> {
    let plan = async |prover: Prover<'_>, requests: &[ProofRequest]| match prover.level {
        Level::Plan => prover.prove_without_comparing([(&base.worktree, &base.worktree.codebase); 2], requests).await,
        _ => Ok(Vec::new()),
    };
    let request = ProofRequest { module: root.to_owned(), ..ProofRequest::default() };
    let mut proofs = prove_by_grant(repo, batch, Code::Merged, Reuse::Allowed, &[request], plan).await?;
    // The service may lack what the repository's CI has.
    proofs.retain(|proof| proof.plan.is_some());
    let proofs = with_plans(repo, &base.settings, &proofs, &[root.to_owned()], Some(base.commit), None, false).await?;
    Ok(!proofs.is_empty() && proofs.iter().all(|proof| proof.grade() == Grade::NoChanges))
}
