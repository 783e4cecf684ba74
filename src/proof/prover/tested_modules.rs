//! A module's tests run in its own folder, on the versions of the root that calls it. Roots that agree share a run.

use anyhow::Result;

use super::{Prover, Step};
use crate::codebase::Module;
use crate::finding::printable;
use crate::proof::steps::runs_of;
use crate::proof::{AFTER, DEFAULT_WORKSPACE, Level, Proof, ProofRequest, Sides, StopReason, TestOutcome, TestRun};

impl Prover<'_> {
    pub(super) async fn run_tests(
        &self,
        proofs: &mut [Proof],
        sides: Sides<'_>,
        requests: &[ProofRequest],
    ) -> Result<()> {
        // Each with its module, and the positions of the roots that it counts for.
        let mut tasks: Vec<(ProofRequest, Module, Vec<usize>)> = Vec::new();
        for (index, (proof, request)) in proofs.iter().zip(requests).enumerate() {
            let is_due = proof.asked >= Level::Compare && proof.is_valid() && !request.was_0_11;
            let Some(root) = sides[AFTER].1.module(&request.module).filter(|_| is_due) else { continue };
            for module in root.tree().into_iter().filter(|module| !runs_of(*module).is_empty()) {
                if module.outline.unit.is_some() || (module.dir != root.dir && module.is_proved_alone()) {
                    continue;
                }
                let (before, after) = (request.before.clone(), request.after.clone());
                let is_same = |it: &ProofRequest| it.module == module.dir && it.before == before && it.after == after;
                if let Some((.., roots)) = tasks.iter_mut().find(|(other, ..)| is_same(other)) {
                    roots.push(index);
                } else {
                    let own = ProofRequest { module: module.dir.to_owned(), before, after, ..ProofRequest::default() };
                    tasks.push((own, module, vec![index]));
                }
            }
        }
        let blank = |request: &ProofRequest| Proof::unproved(&request.module, DEFAULT_WORKSPACE, self.level);
        let results = self.each_root(Step::Test, sides, tasks.iter().map(|(it, ..)| (it, blank(it))).collect()).await?;
        for ((_, module, roots), mut result) in tasks.iter().zip(results) {
            // A test may need what the operator does not allow, while the root does not.
            if let Some(stop) = result.stops.pop_if(|stop| stop.reason == StopReason::Refused) {
                result.tests = not_run(*module, &stop.detail);
            }
            for index in roots {
                proofs[*index].tests.extend(result.tests.clone());
                proofs[*index].stops.extend(result.stops.clone());
            }
        }
        Ok(())
    }
}

fn not_run(module: Module, reason: &str) -> Vec<TestRun> {
    let mut all = Vec::new();
    for (file, _, labels) in runs_of(module) {
        for label in labels {
            let (file, run, detail) = (printable(file.path), printable(label), Some(reason.to_owned()));
            all.push(TestRun { outcome: TestOutcome::NotRun, file, run, detail });
        }
    }
    all
}
