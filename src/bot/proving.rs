//! Proves with what the operator grants to each root and workspace, and adds the plans that were reported.

use std::collections::BTreeSet;

use anyhow::Result;
use git2::Oid;

use super::Site;
use super::rounds::{Reuse, Round};
use super::visit::Base;
use crate::config::{PlanGrant, Settings};
use crate::forge::PullRequest;
use crate::proof::{Claim, DEFAULT_WORKSPACE, Grade, Level, Proof, Prover, StopReason, with_awaited, with_reported};

#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    /// The default branch, with or without regrade's own edits.
    Merged,
    Unmerged,
}

impl Site<'_> {
    /// Calls `prove` once for each grant, so that no scratch copy sees the credentials of two.
    pub async fn prove(
        &self,
        code: Code,
        reuse: Reuse,
        claims: &[Claim],
        prove: impl AsyncFn(Prover<'_>, &[Claim]) -> Result<Vec<Proof>>,
    ) -> Result<Vec<Proof>> {
        let (config, mut proofs) = (&self.bot.config.proof, Vec::new());
        if !config.runs_terraform() {
            return Ok(proofs);
        }
        let round = Round::current()?;
        let results = round.clone().results(reuse).await?;
        for grant in config.grants(&self.stored.forge, &self.stored.granted_name).into_iter().map(Some).chain([None]) {
            let is_under_it = |claim: &&Claim| {
                let granted = self.grants(&claim.module, code);
                grant.map_or(granted.is_empty(), |grant| granted.iter().any(|other| std::ptr::eq(*other, grant)))
            };
            let claims: Vec<Claim> = claims.iter().filter(is_under_it).cloned().collect();
            if !claims.is_empty() {
                let (access, workspace) = &grant.map(|it| (it.access(), it.workspace())).unwrap_or_default();
                let level = grant.map_or(config.level, |_| Level::Plan);
                let upgrader = self.bot.upgrader.on_behalf_of(&self.full_name());
                let prover = upgrader.prover(&results, access, workspace, level);
                proofs.extend(round.unless_commanded(Box::pin(prove(prover, &claims))).await?);
            }
        }
        proofs.sort_by(|a, b| (&a.module, &a.workspace).cmp(&(&b.module, &b.workspace)));
        unless_disk_was_full(proofs)
    }

    pub fn grants(&self, root: &str, code: Code) -> Vec<&PlanGrant> {
        let mut grants = self.bot.config.proof.grants_for_root(&self.stored.forge, &self.stored.granted_name, root);
        grants.retain(|grant| code == Code::Merged || grant.pull_requests);
        grants
    }

    /// `modules` are all that `commit` bears on. It may not exist yet.
    pub async fn with_reported(
        &self,
        proofs: &[Proof],
        modules: &[String],
        commit: Option<Oid>,
        settings: &Settings,
    ) -> Result<Vec<Proof>> {
        let plans = match commit {
            Some(commit) => self.bot.store.reported_plans(self.stored.id, &commit.to_string()).await?,
            None => Vec::new(),
        };
        // Where proof is switched off, one module's plan must not speak for the others.
        let lacking = modules.iter().filter(|module| proofs.iter().all(|proof| proof.module != **module));
        let awaited = lacking.filter(|_| !proofs.is_empty() || !plans.is_empty()).map(|module| Proof::awaited(module));
        let mut proofs: Vec<Proof> = proofs.iter().cloned().chain(awaited).collect();
        proofs.sort_by(|a, b| a.module.cmp(&b.module));
        let seen = self.bot.store.reported_workspaces(self.stored.id).await?;
        let known = |root: &str| {
            let granted = self.grants(root, Code::Merged).into_iter().map(|grant| grant.workspace().label().to_owned());
            let mut names: BTreeSet<String> = granted.chain(settings.workspaces(root)).collect();
            if names.is_empty() {
                names.insert(DEFAULT_WORKSPACE.to_owned());
            }
            // Whichever plan comes in first must not speak for the workspaces that CI is known to plan.
            if settings.workspaces(root).next().is_none() {
                names.extend(seen.iter().filter(|(module, _)| module == root).map(|(_, name)| name.clone()));
            }
            names
        };
        Ok(with_reported(&proofs, &plans, known))
    }

    /// Adds the plans that a commit needs because of what its pull request showed before.
    pub async fn with_awaited(
        &self,
        proofs: Vec<Proof>,
        modules: &[String],
        pull: Option<&PullRequest>,
        is_proposed: bool,
    ) -> Result<Vec<Proof>> {
        let Some(pull) = pull else { return Ok(proofs) };
        let latest = self.bot.store.latest_run_on(self.stored.id, pull.number).await?;
        Ok(with_awaited(proofs, modules, latest.as_ref().map_or(&[], |run| run.evidence()), is_proposed))
    }

    /// Whatever of the operator's configuration bears on a run's result.
    pub fn proof_settings(&self) -> String {
        let config = &self.bot.config;
        let grants =
            config.proof.grants(&self.stored.forge, &self.stored.granted_name).into_iter().map(PlanGrant::outline);
        let sources = (&config.upgrade.lock_platforms, &config.allow, &config.download);
        format!("{:?} {:?} {sources:?}", config.proof.level, grants.collect::<Vec<String>>())
    }
}

impl Base<'_> {
    /// Whether the default branch has been applied in the root: it has a real plan with no changes in every workspace.
    pub async fn is_applied_in(&self, root: &str) -> Result<bool> {
        let (site, worktree) = (self.visit.site, &self.checkout.worktree);
        let plan = async |prover: Prover<'_>, claims: &[Claim]| match prover.level {
            Level::Plan => prover.prove_without_comparing([(worktree, &worktree.codebase); 2], claims).await,
            _ => Ok(Vec::new()),
        };
        let claim = Claim { module: root.to_owned(), ..Claim::default() };
        let mut proofs = site.prove(Code::Merged, Reuse::Allowed, &[claim], plan).await?;
        // The service may lack what the repository's CI has.
        proofs.retain(|proof| proof.plan.is_some());
        let proofs = site.with_reported(&proofs, &[root.to_owned()], Some(self.commit), &self.settings).await?;
        Ok(!proofs.is_empty() && proofs.iter().all(|proof| proof.grade() == Grade::NoChanges))
    }
}

/// A proof that ran out of space says nothing about the code, so it fails the job and is shown to no reviewer.
fn unless_disk_was_full(proofs: Vec<Proof>) -> Result<Vec<Proof>> {
    let said = proofs.iter().flat_map(|proof| proof.errors.iter().map(ToString::to_string).chain(proof.limit()));
    match said.into_iter().find(|text| crate::disk::is_named_full(text)) {
        Some(text) => anyhow::bail!("the proof could not be finished: {text}"),
        None => Ok(proofs),
    }
}

/// What was out of reach for the first proof that met an outage. A job that has one fails, and so is tried again.
pub fn outage(proofs: &[Proof]) -> Option<anyhow::Error> {
    let stop = proofs.iter().find_map(|proof| proof.stopped_by(StopReason::Outage))?;
    Some(anyhow::anyhow!("the proof could not be finished: {}", stop.detail))
}

pub fn modules_of(claims: &[Claim]) -> Vec<String> {
    claims.iter().map(|claim| claim.module.clone()).collect()
}
