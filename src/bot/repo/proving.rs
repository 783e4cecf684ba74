//! Proves with what the operator grants to each root and workspace, and adds the plans that were reported.

use std::collections::BTreeSet;

use anyhow::Result;
use git2::Oid;

use super::{ProofBatch, Repo, Reuse};
use crate::cache::Key;
use crate::config::{PlanGrant, Settings};
use crate::forge::PullRequest;
use crate::proof::{self, DEFAULT_WORKSPACE, Level, Proof, ProofRequest, Prover, StopReason};

#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    /// The default branch, with or without regrade's own edits.
    Merged,
    Unmerged,
}

/// Calls `prove` once for each grant, so that no scratch copy sees the credentials of two.
pub async fn prove_by_grant(
    repo: &Repo<'_>,
    batch: &ProofBatch,
    code: Code,
    reuse: Reuse,
    requests: &[ProofRequest],
    prove: impl AsyncFn(Prover<'_>, &[ProofRequest]) -> Result<Vec<Proof>>,
) -> Result<Vec<Proof>> {
    let (config, mut proofs) = (&repo.config.proof, Vec::new());
    if !config.runs_terraform() {
        return Ok(proofs);
    }
    let results = batch.results(reuse).await?;
    for grant in config.grants(&repo.stored.forge, &repo.stored.granted_name).into_iter().map(Some).chain([None]) {
        let is_under_it = |request: &&ProofRequest| {
            let granted = grants(repo, &request.module, code);
            grant.map_or(granted.is_empty(), |grant| granted.iter().any(|other| std::ptr::eq(*other, grant)))
        };
        let requests: Vec<ProofRequest> = requests.iter().filter(is_under_it).cloned().collect();
        if !requests.is_empty() {
            let (access, workspace) = &grant.map(|it| (it.access(), it.workspace())).unwrap_or_default();
            let level = if grant.is_some() { Level::Plan } else { config.level };
            let upgrader = repo.upgrader.on_behalf_of(&repo.full_name());
            let prover = upgrader.prover(&results, access, workspace, level);
            proofs.extend(batch.unless_command_waits(Box::pin(prove(prover, &requests))).await?);
        }
    }
    proofs.sort_by(|a, b| (&a.module, &a.workspace).cmp(&(&b.module, &b.workspace)));
    // A proof that ran out of space says nothing about the code, so it fails the job and is shown to no reviewer.
    for text in proofs.iter().flat_map(|proof| proof.errors.iter().map(ToString::to_string).chain(proof.limit())) {
        anyhow::ensure!(!crate::disk::mentions_full_disk(&text), "the proof could not be finished: {text}");
    }
    Ok(proofs)
}

pub fn grants<'a>(repo: &'a Repo, root: &str, code: Code) -> Vec<&'a PlanGrant> {
    let mut grants = repo.config.proof.grants_for_root(&repo.stored.forge, &repo.stored.granted_name, root);
    grants.retain(|grant| code == Code::Merged || grant.pull_requests);
    grants
}

/// `proofs`, with the plans that were reported for `commit`, and those that it needs because of what `pull` showed
/// before. `modules` are all that the commit bears on. It may not exist yet.
pub async fn with_plans(
    repo: &Repo<'_>,
    settings: &Settings,
    proofs: &[Proof],
    modules: &[String],
    commit: Option<Oid>,
    pull: Option<&PullRequest>,
    is_proposed: bool,
) -> Result<Vec<Proof>> {
    let plans = match commit {
        Some(commit) => repo.store.reported_plans(repo.id, &commit.into()).await?,
        None => Vec::new(),
    };
    let mut all = proofs.to_vec();
    // Where proof is switched off, one module's plan must not speak for the others.
    if !proofs.is_empty() || !plans.is_empty() {
        let lacking = modules.iter().filter(|module| proofs.iter().all(|proof| proof.module != **module));
        all.extend(lacking.map(|module| Proof::awaited(module)));
    }
    all.sort_by(|a, b| a.module.cmp(&b.module));
    let seen = repo.store.reported_workspaces(repo.id).await?;
    let known = |root: &str| {
        let mut names = listed_workspaces(repo, settings, root);
        if names.is_empty() {
            names.insert(DEFAULT_WORKSPACE.to_owned());
        }
        // Whichever plan comes in first must not speak for the workspaces that CI is known to plan.
        if settings.workspaces(root).next().is_none() {
            names.extend(seen.iter().filter(|(module, _)| module == root).map(|(_, name)| name.clone()));
        }
        names
    };
    let proofs = proof::with_reported(&all, &plans, known);
    let Some(pull) = pull else { return Ok(proofs) };
    let latest = repo.store.latest_run_on(repo.id, pull.number).await?;
    Ok(proof::with_awaited(proofs, modules, latest.as_ref().map_or(&[], |run| run.evidence()), is_proposed))
}

/// Those that the settings or the operator's grants name for the root.
pub fn listed_workspaces(repo: &Repo, settings: &Settings, root: &str) -> BTreeSet<String> {
    let granted = grants(repo, root, Code::Merged).into_iter().map(|grant| grant.workspace().label().to_owned());
    granted.chain(settings.workspaces(root)).collect()
}

/// Starts a key with whatever of the operator's configuration bears on a run's result.
pub fn config_key(Repo { config, stored, .. }: &Repo) -> Key {
    let grants = config.proof.grants(&stored.forge, &stored.granted_name);
    Key::default()
        .field("level", config.proof.level)
        .field("grants", Vec::from_iter(grants.into_iter().map(PlanGrant::outline)))
        .field("lock_platforms", &config.upgrade.lock_platforms)
        .field("allow", &config.allow)
        .field("download", &config.download)
}

/// What was out of reach for the first proof that met an outage. A job that has one fails, and so is tried again.
pub fn outage(proofs: &[Proof]) -> Option<anyhow::Error> {
    let stop = proofs.iter().find_map(|proof| proof.stopped_by(StopReason::Outage))?;
    Some(anyhow::anyhow!("the proof could not be finished: {}", stop.detail))
}

pub fn modules_of(requests: &[ProofRequest]) -> Vec<String> {
    requests.iter().map(|request| request.module.clone()).collect()
}
