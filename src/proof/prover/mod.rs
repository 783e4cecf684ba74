//! Runs the steps over the roots, side by side, and each only if its result is not in the cache.
//! `prepare` readies one root and gives its cache key, and `tested_modules` says whose tests are run.

mod prepare;
mod tested_modules;

use std::cell::Cell;

use anyhow::Result;
use futures_util::{StreamExt, stream};

use self::prepare::with_releases;
use super::steps::compare::{Compared, compare};
use super::workdir::{Hashes, Root, SchemaSource, Workdir};
use super::{
    AFTER, BEFORE, Diagnostic, Entry, Level, Proof, ProofCache, ProofRequest, Sides, Stop, StopReason, Workspace, steps,
};
use crate::cache::Key;
use crate::codebase::Codebase;
use crate::finding::folder;
use crate::runner::{Access, Runner};
use crate::worktree::Worktree;

/// Whatever goes wrong with a root is part of its proof. Only the cache's errors are returned.
pub struct Prover<'a> {
    pub runner: &'a Runner,
    pub schemas: &'a dyn SchemaSource,
    pub cache: &'a dyn ProofCache,
    pub access: &'a Access,
    pub workspace: &'a Workspace,
    pub level: Level,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Also the real plan, where there is to be one.
    Validate,
    Compare,
    Test,
}

impl Step {
    fn doing(self) -> &'static str {
        match self {
            Self::Validate => "validating",
            Self::Compare => "comparing",
            Self::Test => "testing",
        }
    }
}

impl Prover<'_> {
    pub async fn prove(
        &self,
        worktree: &Worktree,
        upgraded: &Codebase,
        requests: &[ProofRequest],
    ) -> Result<Vec<Proof>> {
        let sides = [(worktree, &worktree.codebase), (worktree, upgraded)];
        let mut proofs = self.prove_without_comparing(sides, requests).await?;
        self.compare(&mut proofs, sides, requests).await?;
        Ok(proofs)
    }

    pub async fn prove_without_comparing(&self, sides: Sides<'_>, requests: &[ProofRequest]) -> Result<Vec<Proof>> {
        if self.level == Level::None {
            return Ok(Vec::new());
        }
        let unproved = |request: &ProofRequest| Proof::unproved(&request.module, self.workspace.label(), self.level);
        self.each_root(Step::Validate, sides, requests.iter().map(|request| (request, unproved(request))).collect())
            .await
    }

    /// Compares the two sides' planned values, and the results of their tests.
    pub async fn compare(&self, proofs: &mut [Proof], sides: Sides<'_>, requests: &[ProofRequest]) -> Result<()> {
        self.compare_values(proofs, sides, requests).await?;
        self.run_tests(proofs, sides, requests).await
    }

    /// A plan on the existing state says more, so only what got none is compared.
    async fn compare_values(&self, proofs: &mut [Proof], sides: Sides<'_>, requests: &[ProofRequest]) -> Result<()> {
        let mut pending = Vec::new();
        for (proof, request) in proofs.iter_mut().zip(requests) {
            if !proof.is_to_be_compared() {
                continue;
            }
            match sides.map(|(_, code)| code.module(&request.module)) {
                _ if proof.stopped_by(StopReason::OldTerraform).is_some() => {}
                _ if request.was_0_11 => {
                    proof.stop(StopReason::OldTerraform, "Terraform 0.11 gives no plan that regrade can read")
                }
                [_, Some(module)] if module.outline.unit.is_some() => proof.stop(
                    StopReason::Terragrunt,
                    "a Terragrunt unit's inputs are not read, so its values are not compared",
                ),
                [Some(_), Some(_)] => pending.push((request, proof)),
                _ => proof.stop(StopReason::NewRoot, "it is new, so there is nothing to compare it with"),
            }
        }
        let tasks = pending.iter().map(|(request, proof)| (*request, (**proof).clone())).collect();
        let compared = self.each_root(Step::Compare, sides, tasks).await?;
        for ((_, proof), compared) in pending.into_iter().zip(compared) {
            *proof = compared;
        }
        Ok(())
    }

    /// The errors of the old side, or of the new. Like the next, it is for `rules mutate`, and caches nothing.
    pub async fn validate_side(
        &self,
        sides: Sides<'_>,
        request: &ProofRequest,
        is_new: bool,
    ) -> Result<Vec<Diagnostic>> {
        let shared = self.shared(sides);
        let root = self.root(Step::Validate, &shared, request).await?;
        let side = if is_new { AFTER } else { BEFORE };
        Ok(steps::validate_one(&Workdir::prepare(&root, side, root.code()[side], self.access)?).await.errors)
    }

    pub async fn compare_sides(&self, sides: Sides<'_>, request: &ProofRequest) -> Result<Compared> {
        let shared = self.shared(sides);
        let root = self.root(Step::Compare, &shared, request).await?;
        compare(&root, true).await
    }

    async fn run(&self, step: Step, root: &Root<'_>, proof: &mut Proof) -> Result<()> {
        if step == Step::Compare {
            let Compared { comparison, errors, .. } = compare(root, false).await?;
            proof.take_comparison(comparison, errors);
            return Ok(());
        } else if step == Step::Test {
            proof.tests = steps::test(root).await?;
            return Ok(());
        }
        let [before, after] = [BEFORE, AFTER].map(|side| Workdir::prepare(root, side, root.code()[side], self.access));
        let workdirs = [&before?, &after?];
        steps::backend::prepare(workdirs[AFTER])?;
        steps::validate(workdirs, proof).await;
        if self.level == Level::Plan && proof.is_valid() {
            steps::plan(workdirs, self.workspace, proof).await;
        }
        Ok(())
    }

    /// Whether terraform may see a state, a cloud or files beyond the repository.
    fn has_outside_access(&self, step: Step) -> bool {
        step == Step::Validate && (self.level == Level::Plan || !self.access.is_empty())
    }

    /// Each task is a request with what is known of it so far, which the step adds to. The results keep their order.
    async fn each_root(&self, step: Step, sides: Sides<'_>, tasks: Vec<(&ProofRequest, Proof)>) -> Result<Vec<Proof>> {
        if tasks.is_empty() {
            return Ok(Vec::new());
        }
        let (doing, reason) =
            (step.doing(), if step == Step::Compare { StopReason::CannotCompare } else { StopReason::NotRun });
        let (shared, hashes) = (self.shared(sides), Hashes::default());
        let (total, done, known, has_stopped) = (tasks.len(), Cell::new(0), Cell::new(0), Cell::new(false));
        let one = async |index: usize, request: &ProofRequest, mut proof: Proof| -> Result<Proof> {
            let root = self.root(step, &shared, request).await;
            let (key, root) = match root.and_then(|root| Ok((self.key(step, &root, &proof, &hashes)?, root))) {
                Ok(keyed) => keyed,
                Err(error) => {
                    proof.stops.push(Stop::of_error(&error, reason));
                    return Ok(proof);
                }
            };
            if let Some(recalled) = self.cache.recall(&key).await? {
                known.update(|known| known + 1);
                return Ok(Proof { asked: proof.asked, ..recalled });
            }
            let _turn = self.runner.take_turn().await?;
            self.cache.may_go_on().await?;
            tracing::info!("{doing} {} ({} of {total})", folder(&request.module), index + 1);
            if let Err(error) = self.run(step, &root, &mut proof).await {
                root.mark_uncacheable();
                proof.stops.push(Stop::of_error(&error, reason));
            }
            let is_lasting =
                proof.is_final() && root.is_cacheable.get() && root.files.iter().all(|side| side.is_unchanged(&hashes));
            let subject = Key::default().field("step", doing).field("root", (&request.module, self.workspace.label()));
            let subject = with_releases(subject, "after", &request.after).finish();
            self.cache.keep(Entry { key: &key, subject: &subject, proof: &proof, is_lasting }).await?;
            Ok(proof)
        };
        self.cache.show_progress(doing, 0, total);
        // After an error, the roots under way are finished and no other is begun.
        let tasks = tasks.into_iter().enumerate().take_while(|_| !has_stopped.get());
        let results = stream::iter(tasks).map(async |(index, (request, proof))| {
            let result = one(index, request, proof).await;
            match result {
                Ok(_) => done.update(|done| done + 1),
                Err(_) => has_stopped.set(true),
            }
            self.cache.show_progress(doing, done.get(), total);
            (index, result)
        });
        let at_once = if self.has_outside_access(step) { 1 } else { self.runner.parallel };
        let mut results: Vec<(usize, Result<Proof>)> = results.buffer_unordered(at_once).collect().await;
        if known.get() > 0 {
            tracing::debug!("{} of {total} needed no {doing} again", known.get());
        }
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
