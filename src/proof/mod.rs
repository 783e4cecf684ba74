//! What the real terraform says about an upgrade: `validate` before and after, then `plan` where that is allowed.

mod compare;
mod diagnostic;
mod footprint;
mod keys;
mod ledger;
mod plan_file;
mod reported;
mod result;
mod roots;
mod schemas;
mod shift;
mod side;
mod summary;

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

pub use compare::{Comparison, Gap};
pub use diagnostic::{Diagnostic, errors};
pub use ledger::{Entry, Ledger, RESULTS_LAST, Shelf};
pub use reported::{ReportedPlan, with_reported};
pub use result::{DEFAULT_WORKSPACE, Level, Proof};
use roots::{Root, Step};
pub use schemas::SchemaSource;
use schemas::Schemas;
pub use side::Pins;
use side::{AFTER, BEFORE, Judgement, Side};
pub use summary::{Action, PlanSummary};

use crate::codebase::Codebase;
use crate::finding::folder;
use crate::registry::Registry;
use crate::rewrite::Intent;
use crate::runner::{Access, Runner, Tool};
use crate::worktree::Worktree;

/// A module to prove, and the versions to judge each side on.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub module: String,
    pub before: Pins,
    pub after: Pins,
    /// Whether more than versions changed.
    pub is_rewritten: bool,
    /// Whether Terraform 0.11 ran the old code.
    pub was_0_11: bool,
    /// By type, the first release of each provider that 0.11 cannot run.
    pub too_new_for_0_11: BTreeMap<String, Version>,
    pub plan_env: BTreeMap<String, String>,
    pub intents: Vec<Intent>,
}

/// Which of a root's states a plan is made on, and with which values.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub name: Option<String>,
    /// By their paths from the module.
    pub var_files: Vec<String>,
}

impl Workspace {
    /// Environments that share the default workspace are told apart by their variable files.
    pub fn label(&self) -> &str {
        self.name.as_ref().or(self.var_files.last()).map_or(DEFAULT_WORKSPACE, String::as_str)
    }
}

/// The old code and the new, each with the files around it.
pub type Sides<'a> = [(&'a Worktree, &'a Codebase); 2];

/// Whatever goes wrong with a root is part of its proof. Only the ledger's errors are errors.
pub struct Prover<'a> {
    pub runner: &'a Runner,
    pub registry: &'a Registry,
    pub schemas: &'a dyn SchemaSource,
    pub ledger: &'a dyn Ledger,
    pub access: &'a Access,
    pub workspace: &'a Workspace,
    pub level: Level,
}

impl Prover<'_> {
    pub async fn prove(&self, worktree: &Worktree, upgraded: &Codebase, claims: &[Claim]) -> Result<Vec<Proof>> {
        let mut proofs = self.prove_without_comparing(worktree, upgraded, claims).await?;
        self.compare(&mut proofs, [(worktree, &worktree.codebase), (worktree, upgraded)], claims).await?;
        Ok(proofs)
    }

    pub async fn prove_without_comparing(
        &self,
        worktree: &Worktree,
        upgraded: &Codebase,
        claims: &[Claim],
    ) -> Result<Vec<Proof>> {
        let unproved =
            |claim: &Claim| Proof { workspace: self.workspace.label().to_owned(), ..Proof::unproved(&claim.module) };
        let tasks = claims.iter().filter(|_| self.level != Level::None).map(|claim| (claim, unproved(claim)));
        let schemas = Schemas::new(self.schemas);
        let work = async |root: &Root, proof: &mut Proof| {
            let [before, after] =
                [BEFORE, AFTER].map(|side| Side::prepare(self.runner, self.access, root, side, root.code()[side]));
            let judged = self.judge(root, [&before?, &after?], &schemas).await;
            *proof = Proof { workspace: proof.workspace.clone(), ..judged };
            Ok(())
        };
        let sides = [(worktree, &worktree.codebase), (worktree, upgraded)];
        self.each_root(Step::Validate, sides, tasks.collect(), work).await
    }

    /// A plan says more, so only what got none is compared.
    pub async fn compare(&self, proofs: &mut [Proof], sides: Sides<'_>, claims: &[Claim]) -> Result<()> {
        let is_open = |proof: &Proof| self.level >= Level::Compare && proof.passed && proof.level == Level::Validate;
        let mut pending = Vec::new();
        for (proof, claim) in proofs.iter_mut().zip(claims).filter(|(proof, _)| is_open(proof)) {
            match sides.map(|(_, code)| code.module(&claim.module)) {
                _ if claim.was_0_11 && proof.limit.is_some() => {}
                _ if claim.was_0_11 => proof.stop("Terraform 0.11 gives no plan that regrade can read".to_owned()),
                [_, Some(module)] if module.outline.unit.is_some() => {
                    proof.stop("a Terragrunt unit's inputs are not read, so its values are not compared".to_owned())
                }
                [Some(_), Some(_)] => pending.push((claim, proof)),
                _ => proof.stop("it is new, so there is nothing to compare it with".to_owned()),
            }
        }
        let tasks = pending.iter().map(|(claim, proof)| (*claim, (**proof).clone())).collect();
        let work = async |root: &Root, proof: &mut Proof| {
            let compare::Compared { comparison, errors } = compare::compare(self.runner, root).await?;
            if !errors.is_empty() || !comparison.differences.is_empty() {
                (proof.level, proof.passed, proof.errors) = (Level::Compare, false, errors);
            } else if let Some(gap) = comparison.gaps.first() {
                proof.stop(gap.to_string());
            } else if comparison.compared == 0 {
                proof.stop("no resource was planned on both sides".to_owned());
            } else {
                proof.level = Level::Compare;
            }
            proof.comparison = Some(comparison);
            Ok(())
        };
        let compared = self.each_root(Step::Compare, sides, tasks, work).await?;
        pending.into_iter().zip(compared).for_each(|((_, proof), compared)| *proof = compared);
        Ok(())
    }

    async fn judge(&self, root: &Root<'_>, [before, after]: [&Side<'_>; 2], schemas: &Schemas<'_>) -> Proof {
        let (claim, [original, upgraded]) = (&root.claim, root.code());
        let old_tool = match original.module(&claim.module).filter(|_| claim.was_0_11) {
            Some(module) => self.runner.tool_for_0_11(module).await.ok(),
            None => None,
        };
        if upgraded.module(&claim.module).is_some_and(|top| top.tree().iter().any(|module| module.is_0_11())) {
            let Some(tool) = old_tool else {
                return Proof { limit: Some(NO_OLD_TOOL.to_owned()), ..Proof::unproved(&claim.module) };
            };
            let (old, new) = tokio::join!(before.validate_in_0_11(&tool), after.validate_in_0_11(&tool));
            let name = self.runner.name_of(&tool, self.access).await.ok().flatten();
            return Proof::validated(&claim.module, name, old, new);
        }
        let mut proof = validate(before, after, old_tool.as_ref(), root).await;
        if proof.passed && claim.is_rewritten {
            proof.errors = match after.schemas(schemas).await {
                Ok(schemas) => keys::dropped(original, upgraded, &claim.module, &schemas),
                Err(errors) => errors,
            };
            proof.passed = proof.errors.is_empty();
        }
        if !proof.passed || self.level != Level::Plan {
            return proof;
        } else if !upgraded.module(&claim.module).is_some_and(|module| module.is_root()) {
            let limit = "it has no backend, lock file or provider block, so it is taken for a module that others call";
            return Proof { limit: Some(limit.into()), ..proof };
        }
        tracing::info!("planning {}", folder(&claim.module));
        // Where one code is proved by itself, or both sides have the new version, there is no base.
        let has_base = if claim.after.is_empty() {
            upgraded.changed_since(original).next().is_some()
        } else {
            claim.before != claim.after
        };
        plan(before, after, schemas, self.workspace, &claim.plan_env, has_base, &mut proof).await;
        proof
    }
}

const NO_OLD_TOOL: &str =
    "no Terraform that runs the old code is at hand; that takes 0.11, on `PATH` as `terraform-0.11`";

async fn validate(before: &Side<'_>, after: &Side<'_>, old_tool: Option<&Tool>, root: &Root<'_>) -> Proof {
    let judge_old = async {
        match old_tool {
            Some(old_tool) => before.validate_in_0_11(old_tool).await,
            None if root.claim.was_0_11 => Judgement::default(),
            None => before.validate().await,
        }
    };
    let (old, new) = tokio::join!(judge_old, after.validate());
    let limit = (root.claim.was_0_11 && old_tool.is_none()).then(|| NO_OLD_TOOL.to_owned());
    Proof { limit, ..Proof::validated(&root.claim.module, root.tool_name.clone(), old, new) }
}

async fn plan(
    before: &Side<'_>,
    after: &Side<'_>,
    schemas: &Schemas<'_>,
    workspace: &Workspace,
    env: &BTreeMap<String, String>,
    has_base: bool,
    proof: &mut Proof,
) {
    let errors = match after.plan(schemas, workspace, env).await {
        Ok(mut summary) => {
            if !summary.from_empty_state
                && !summary.is_no_op()
                && has_base
                && let Ok(base) = before.plan(schemas, workspace, &BTreeMap::new()).await
            {
                summary.mark_drift(&base);
            }
            (proof.level, proof.passed, proof.plan) = (Level::Plan, !summary.destroys(), Some(summary));
            return;
        }
        Err(errors) => errors,
    };
    let old_errors = before.plan(schemas, workspace, &BTreeMap::new()).await.err().unwrap_or_default();
    proof.errors = marked(errors, &old_errors);
    if proof.errors.iter().all(|error| error.is_preexisting) {
        proof.limit = Some("it cannot be planned here, with or without the upgrade".into());
    } else {
        (proof.level, proof.passed) = (Level::Plan, false);
    }
}

fn marked(errors: Vec<Diagnostic>, old_errors: &[Diagnostic]) -> Vec<Diagnostic> {
    errors
        .into_iter()
        .map(|error| Diagnostic { is_preexisting: old_errors.iter().any(|old| old.is_same_as(&error)), ..error })
        .collect()
}

impl Proof {
    fn validated(module: &str, tool: Option<String>, old: Judgement, new: Judgement) -> Self {
        Self {
            level: Level::Validate,
            passed: new.errors.is_empty(),
            tool,
            valid_before: old.was_installed.then_some(old.errors.is_empty()),
            errors: marked(new.errors, &old.errors),
            ..Self::unproved(module)
        }
    }
}
