//! The plans that a repository's own CI reports, and what they add to regrade's proofs.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan::{PlanSummary, counts};
use super::result::{Failure, Level, Proof, StopReason};
use crate::finding::{code, printable};

const MAX_NAME_BYTES: usize = 500;

/// All that `regrade report` sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReportedPlan {
    pub commit: String,
    pub module: String,
    pub workspace: String,
    pub summary: PlanSummary,
    /// The plan has been applied, with success. It is then evidence of that, and has no part in a verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_applied: bool,
}

impl ReportedPlan {
    /// With its names as regrade spells them.
    pub fn checked(self) -> Result<Self> {
        let Self { commit, module, workspace, summary, is_applied } = self;
        let (commit, workspace) = (commit.trim().to_lowercase(), workspace.trim().to_owned());
        let is_full = commit.len() == 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(is_full, "the commit must be given in full, as 40 hexadecimal digits");
        let path = path_clean::clean(module.trim().replace('\\', "/"));
        let module = path.to_string_lossy().into_owned();
        let is_inside = path.is_relative() && !path.starts_with("..");
        ensure!(is_inside, "the module {} is not a path from the top of the repository", code(&module));
        for (what, name) in [("module", &module), ("workspace", &workspace)] {
            let is_plain = (1..=MAX_NAME_BYTES).contains(&name.len()) && printable(name) == *name;
            ensure!(is_plain, "the {what} must be one line of 1 to {MAX_NAME_BYTES} bytes");
        }
        ensure!(summary.counts == counts(&summary.changes), "the summary's counts are not those of its changes");
        let inner = summary.changes.iter().flat_map(|it| it.attributes.iter().chain(&it.shifted).chain([&it.address]));
        ensure!(inner.chain(&summary.outputs).all(|name| !name.contains('\0')), "a name in the summary holds a NUL");
        Ok(Self { commit, module, workspace, summary, is_applied })
    }
}

/// `proofs` and `plans` are of one commit. Once a module has a plan, each workspace that it is `known` to have gets a
/// proof, so that one plan does not count for all. Plans of modules that the commit does not affect are left out.
pub fn with_reported(proofs: &[Proof], plans: &[ReportedPlan], known: impl Fn(&str) -> BTreeSet<String>) -> Vec<Proof> {
    let mut all = Vec::new();
    for own in proofs.chunk_by(|a, b| a.module == b.module) {
        let module = &own[0].module;
        let reported: Vec<&ReportedPlan> = plans.iter().filter(|plan| plan.module == *module).collect();
        if reported.is_empty() && own.iter().all(|proof| proof.real_plan().is_none()) {
            all.extend_from_slice(own);
            continue;
        }
        let mut workspaces = known(module);
        workspaces.extend(reported.iter().map(|plan| plan.workspace.clone()));
        workspaces.extend(own.iter().filter(|proof| proof.level == Level::Plan).map(|proof| proof.workspace.clone()));
        all.extend(workspaces.into_iter().map(|workspace| {
            let mut proof = match own.iter().find(|proof| proof.workspace == workspace) {
                Some(proof) => proof.clone(),
                None => own[0].for_workspace(workspace),
            };
            if let Some(plan) = reported.iter().find(|plan| plan.workspace == proof.workspace) {
                proof.take_reported(&plan.summary);
            }
            proof
        }));
    }
    all
}

/// A new commit does not wipe out what the plans of the last one showed. `earlier` are that one's proofs, and `modules`
/// all that the new one affects. A workspace whose plan destroyed something needs a plan again. So does each that had
/// a reported one, unless the commit `is_proposed` by regrade.
pub fn with_awaited(mut proofs: Vec<Proof>, modules: &[String], earlier: &[Proof], is_proposed: bool) -> Vec<Proof> {
    for old in earlier.iter().filter(|old| modules.contains(&old.module)) {
        let has_destroyed = old.real_plan().is_some_and(PlanSummary::destroys)
            || old.stopped_by(StopReason::DestroyedEarlier).is_some();
        let was_reported =
            (old.is_reported && old.real_plan().is_some()) || old.stopped_by(StopReason::ReportedEarlier).is_some();
        if !has_destroyed && (is_proposed || !was_reported) {
            continue;
        }
        let known = proofs.iter().position(|proof| (&proof.module, &proof.workspace) == (&old.module, &old.workspace));
        let index = known.unwrap_or_else(|| {
            let other = proofs.iter().find(|proof| proof.module == old.module).cloned();
            proofs.push(other.unwrap_or_else(|| Proof::awaited(&old.module)).for_workspace(old.workspace.clone()));
            proofs.len() - 1
        });
        let proof = &mut proofs[index];
        if proof.real_plan().is_some() {
            continue;
        }
        proof.stops.retain(|stop| stop.reason != StopReason::AwaitsPlan);
        proof.asked = Level::Plan;
        if has_destroyed {
            proof.stop(StopReason::DestroyedEarlier, "the plan of an earlier commit replaced or destroyed something");
        } else {
            proof.stop(StopReason::ReportedEarlier, "there is no plan of the latest commit");
        }
    }
    proofs.sort_by(|a, b| (&a.module, &a.workspace).cmp(&(&b.module, &b.workspace)));
    proofs
}

impl Proof {
    /// A copy with only what holds in every workspace.
    fn for_workspace(&self, workspace: String) -> Self {
        let mut proof = Self { workspace, ..self.clone() };
        if self.real_plan().is_some() || self.failure == Some(Failure::Plan) {
            (proof.level, proof.failure, proof.errors) = (Level::Validate, None, Vec::new());
            proof.await_plan();
        } else if self.plan.is_some() {
            proof.level = if self.comparison.is_some() { Level::Compare } else { Level::Validate };
        }
        Self { plan: None, ..proof }
    }

    /// A plan on the existing state outweighs a comparison. Of two such plans, the worse counts.
    fn take_reported(&mut self, plan: &PlanSummary) {
        let severity = |plan: &PlanSummary| (!plan.from_empty_state, plan.destroys(), !plan.is_no_op());
        if self.plan.as_ref().is_some_and(|own| severity(own) >= severity(plan)) {
            return;
        }
        (self.plan, self.is_reported) = (Some(plan.clone()), true);
        // Terraform drops an unknown key without a word, so a plan does not answer every error.
        if plan.from_empty_state || matches!(self.failure, Some(Failure::Validate | Failure::Plan)) {
            return;
        }
        (self.level, self.failure) = (Level::Plan, None);
        self.stops.clear();
        self.errors.clear();
    }
}
