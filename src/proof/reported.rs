//! The plans that a repository's own CI reports, and what they add to regrade's proofs.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::counts;
use super::{Level, PlanSummary, Proof};
use crate::finding::{code, printable};

const MAX_NAME_BYTES: usize = 500;

/// All that `regrade report` sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReportedPlan {
    pub commit: String,
    pub module: String,
    pub workspace: String,
    pub summary: PlanSummary,
}

impl ReportedPlan {
    /// With its names as regrade spells them.
    pub fn checked(self) -> Result<Self> {
        let Self { commit, module, workspace, summary } = self;
        let (commit, workspace) = (commit.trim().to_lowercase(), workspace.trim().to_owned());
        let is_full = commit.len() == 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(is_full, "the commit must be given in full, as 40 hexadecimal digits");
        let path = path_clean::clean(module.trim().replace('\\', "/"));
        let module = path.to_string_lossy().into_owned();
        ensure!(
            path.is_relative() && !path.starts_with(Path::new("..")),
            "the module {} is not a path from the top of the repository",
            code(&module)
        );
        for (what, name) in [("module", &module), ("workspace", &workspace)] {
            let is_plain = (1..=MAX_NAME_BYTES).contains(&name.len()) && printable(name) == *name;
            ensure!(is_plain, "the {what} must be one line of 1 to {MAX_NAME_BYTES} bytes");
        }
        ensure!(summary.counts == counts(&summary.changes), "the summary's counts are not those of its changes");
        let inner = summary.changes.iter().flat_map(|it| it.attributes.iter().chain(&it.shifted).chain([&it.address]));
        ensure!(inner.chain(&summary.outputs).all(|name| !name.contains('\0')), "a name in the summary holds a NUL");
        Ok(Self { commit, module, workspace, summary })
    }
}

/// `proofs` and `plans` are of one commit. Once a module has a plan, each workspace that it is `known` to have gets a
/// proof, so that one plan does not speak for all. Plans of modules that the commit does not bear on are left out.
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
                None => own[0].for_another(workspace),
            };
            if let Some(plan) = reported.iter().find(|plan| plan.workspace == proof.workspace) {
                proof.take(&plan.summary);
            }
            proof
        }));
    }
    all
}

impl Proof {
    /// What holds in every workspace.
    fn for_another(&self, workspace: String) -> Self {
        let mut proof = Self { workspace, ..self.clone() };
        if self.level == Level::Plan {
            proof = Self { level: Level::Validate, passed: true, errors: Vec::new(), plan: None, ..proof };
        }
        proof
    }

    /// A plan on the existing state outweighs a comparison. Of two such plans, the graver counts.
    fn take(&mut self, plan: &PlanSummary) {
        let gravity = |plan: &PlanSummary| (!plan.from_empty_state, plan.destroys(), !plan.is_no_op());
        let is_weaker = plan.from_empty_state && !self.passed && !self.is_awaited();
        if is_weaker || self.plan.as_ref().is_some_and(|own| gravity(own) >= gravity(plan)) {
            return;
        }
        self.plan = Some(plan.clone());
        // Terraform drops an unknown key without a word, so a plan does not answer every error.
        if !self.passed && self.errors.iter().any(|error| !error.is_preexisting) {
            return;
        }
        (self.level, self.passed, self.limit) = (Level::Plan, !plan.destroys(), None);
        self.errors.clear();
    }
}
