//! What the real terraform says about an upgrade: `validate` before and after, then `plan` where that is allowed.

mod compare;
mod diagnostic;
mod keys;
mod plan_file;
mod reported;
mod result;
mod shift;
mod side;
mod summary;

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

pub use compare::Comparison;
pub use diagnostic::{Diagnostic, errors};
pub use reported::{ReportedPlan, with_reported};
pub use result::{DEFAULT_WORKSPACE, Level, Proof};
pub use side::Pins;
use side::{Judgement, Side};
pub use summary::{Action, PlanSummary};

use crate::codebase::Codebase;
use crate::finding::{cause, folder};
use crate::rewrite::Intent;
use crate::runner::{Access, Runner, Tool};
use crate::worktree::Worktree;

/// A module to prove, and the versions to judge each side on.
#[derive(Clone, Default)]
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

pub struct Prover<'a> {
    pub runner: &'a Runner,
    pub access: &'a Access,
    pub workspace: &'a Workspace,
    pub level: Level,
}

impl Prover<'_> {
    /// Whatever goes wrong is part of the answer.
    pub async fn prove(&self, worktree: &Worktree, upgraded: &Codebase, claims: &[Claim]) -> Vec<Proof> {
        let mut proofs = self.prove_without_comparing(worktree, upgraded, claims).await;
        self.compare(&mut proofs, [(worktree, &worktree.codebase), (worktree, upgraded)], claims).await;
        proofs
    }

    pub async fn prove_without_comparing(
        &self,
        worktree: &Worktree,
        upgraded: &Codebase,
        claims: &[Claim],
    ) -> Vec<Proof> {
        if self.level == Level::None || claims.is_empty() {
            return Vec::new();
        }
        let mut proofs = self.prove_all(worktree, upgraded, claims).await.unwrap_or_else(|error| {
            let limit = Some(cause(&error));
            claims.iter().map(|claim| Proof { limit: limit.clone(), ..Proof::unproved(&claim.module) }).collect()
        });
        proofs.iter_mut().for_each(|proof| proof.workspace = self.workspace.label().to_owned());
        proofs
    }

    /// `sides` are the old code and the new, each with the files around it. A plan says more, so only what got none is compared.
    pub async fn compare(&self, proofs: &mut [Proof], sides: [(&Worktree, &Codebase); 2], claims: &[Claim]) {
        let is_open = |proof: &Proof| self.level >= Level::Compare && proof.passed && proof.level == Level::Validate;
        let mut pending = Vec::new();
        for (proof, claim) in proofs.iter_mut().zip(claims).filter(|(proof, _)| is_open(proof)) {
            match sides.map(|(_, code)| code.module(&claim.module)) {
                _ if claim.was_0_11 && proof.limit.is_some() => {}
                _ if claim.was_0_11 => proof.stop("Terraform 0.11 gives no plan that regrade can read".to_owned()),
                [_, Some(module)] if module.outline.unit.is_some() => {
                    proof.stop("a Terragrunt unit's inputs are not read, so its values are not compared".to_owned())
                }
                [Some(_), Some(module)] => match self.runner.tool_for(module).await {
                    Ok(tool) => pending.push((proof, claim, tool)),
                    Err(error) => proof.stop(cause(&error)),
                },
                _ => proof.stop("it is new, so there is nothing to compare it with".to_owned()),
            }
        }
        compare::compare(self.runner, sides, pending).await;
    }

    async fn prove_all(&self, worktree: &Worktree, upgraded: &Codebase, claims: &[Claim]) -> Result<Vec<Proof>> {
        let (mut runnable, mut tools, mut proofs) = (Vec::new(), Vec::new(), Vec::new());
        for (claim, module) in claims.iter().filter_map(|claim| Some((claim, upgraded.module(&claim.module)?))) {
            match self.runner.tool_for(module).await {
                Ok(tool) => {
                    runnable.push(claim);
                    tools.push(tool);
                }
                Err(error) => proofs.push(Proof { limit: Some(cause(&error)), ..Proof::unproved(&claim.module) }),
            }
        }
        let (asked, claims) = (claims, runnable);
        tracing::info!("copying the repository");
        let prepare = |code: &Codebase, pins: fn(&Claim) -> &Pins| {
            let modules: Vec<_> =
                claims.iter().zip(&tools).map(|(claim, tool)| (claim.module.as_str(), tool, pins(claim))).collect();
            Side::prepare(self.runner, self.access, worktree, code, &modules)
        };
        let (before, after) =
            (prepare(&worktree.codebase, |claim| &claim.before)?, prepare(upgraded, |claim| &claim.after)?);
        for (index, (claim, tool)) in claims.iter().zip(&tools).enumerate() {
            let shown = format!("{} ({} of {})", folder(&claim.module), index + 1, claims.len());
            tracing::info!("validating {shown}");
            let old_tool = match worktree.codebase.module(&claim.module).filter(|_| claim.was_0_11) {
                Some(module) => self.runner.tool_for_0_11(module).await.ok(),
                None => None,
            };
            if upgraded.module(&claim.module).is_some_and(|top| top.tree().iter().any(|module| module.is_0_11())) {
                proofs.push(validate_in_0_11(&before, &after, old_tool.as_ref(), claim).await);
                continue;
            }
            let mut proof = validate(&before, &after, old_tool.as_ref(), tool, claim).await;
            if proof.passed && claim.is_rewritten {
                proof.errors = match after.schemas(tool, &claim.module).await {
                    Ok(schemas) => keys::dropped(&worktree.codebase, upgraded, &claim.module, &schemas),
                    Err(errors) => errors,
                };
                proof.passed = proof.errors.is_empty();
            }
            if proof.passed && self.level == Level::Plan {
                if upgraded.module(&claim.module).is_some_and(|module| module.is_root()) {
                    tracing::info!("planning {shown}");
                    // Where one code is proved by itself, or both sides have the new version, there is no base.
                    let has_base = if claim.after.is_empty() {
                        upgraded.changed_since(&worktree.codebase).next().is_some()
                    } else {
                        claim.before != claim.after
                    };
                    plan(&before, &after, tool, self.workspace, &claim.plan_env, has_base, &mut proof).await;
                } else {
                    proof.limit = Some(
                        "it has no backend, lock file or provider block, so it is taken for a module that others call"
                            .into(),
                    );
                }
            }
            proofs.push(proof);
        }
        proofs.sort_by_key(|proof| asked.iter().position(|claim| claim.module == proof.module));
        Ok(proofs)
    }
}

const NO_OLD_TOOL: &str =
    "no Terraform that runs the old code is at hand; that takes 0.11, on `PATH` as `terraform-0.11`";

async fn validate(before: &Side<'_>, after: &Side<'_>, old_tool: Option<&Tool>, tool: &Tool, claim: &Claim) -> Proof {
    let judge_old = async {
        match old_tool {
            Some(old_tool) => before.validate_in_0_11(old_tool, claim, &claim.before).await,
            None if claim.was_0_11 => Judgement::default(),
            None => before.validate(tool, &claim.module).await,
        }
    };
    let (old, new) = tokio::join!(judge_old, after.validate(tool, &claim.module));
    let limit = (claim.was_0_11 && old_tool.is_none()).then(|| NO_OLD_TOOL.to_owned());
    Proof { limit, ..Proof::validated(&claim.module, after.tool_version(tool, &claim.module).await, old, new) }
}

/// For code that stays in 0.11.
async fn validate_in_0_11(before: &Side<'_>, after: &Side<'_>, tool: Option<&Tool>, claim: &Claim) -> Proof {
    let Some(tool) = tool else {
        return Proof { limit: Some(NO_OLD_TOOL.to_owned()), ..Proof::unproved(&claim.module) };
    };
    let (old, new) = tokio::join!(
        before.validate_in_0_11(tool, claim, &claim.before),
        after.validate_in_0_11(tool, claim, &claim.after)
    );
    Proof::validated(&claim.module, after.tool_version(tool, &claim.module).await, old, new)
}

async fn plan(
    before: &Side<'_>,
    after: &Side<'_>,
    tool: &Tool,
    workspace: &Workspace,
    env: &BTreeMap<String, String>,
    has_base: bool,
    proof: &mut Proof,
) {
    let errors = match after.plan(tool, &proof.module, workspace, env).await {
        Ok(mut summary) => {
            if !summary.from_empty_state
                && !summary.is_no_op()
                && has_base
                && let Ok(base) = before.plan(tool, &proof.module, workspace, &BTreeMap::new()).await
            {
                summary.mark_drift(&base);
            }
            (proof.level, proof.passed, proof.plan) = (Level::Plan, !summary.destroys(), Some(summary));
            return;
        }
        Err(errors) => errors,
    };
    let old_errors = before.plan(tool, &proof.module, workspace, &BTreeMap::new()).await.err().unwrap_or_default();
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
