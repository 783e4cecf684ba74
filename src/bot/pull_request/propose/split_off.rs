//! Takes what fails its proof out of a combined change.

use anyhow::Result;

use super::Offer;
use crate::bot::planning::Change;
use crate::bot::repo::{Code, Reuse, Yielded, outage, prove_by_grant};
use crate::finding::code_list;
use crate::proof::{Proof, ProofRequest, Prover};

impl Offer<'_> {
    /// `proofs` are those of the whole. If some members are to blame, that is stored, and the job starts again with
    /// [`Yielded`]. Their own pull requests then reuse the proofs that were made here.
    pub(super) async fn split_off_failures(&self, proofs: &[Proof]) -> Result<()> {
        let (repo, members, together) = (self.repo, &self.change.members, faults(proofs));
        if members.len() < 2 || together.is_empty() {
            return Ok(());
        }
        let (mut failing, mut all_fail_alike) = (Vec::new(), true);
        for member in members {
            let proofs = self.prove_alone(member, &together).await?;
            if let Some(error) = outage(&proofs) {
                return Err(error);
            }
            let own = faults(&proofs);
            all_fail_alike &= own.len() == together.len() && own.iter().zip(&together).all(|(a, b)| is_alike(a, b));
            if !own.is_empty() {
                failing.push(member.branch.clone());
            }
        }
        // The cause is then in the base, as drift is, and more pull requests would only repeat it.
        if all_fail_alike {
            return Ok(());
        }
        // They fail only together.
        if failing.is_empty() {
            failing.extend(members.iter().map(|member| member.branch.clone()));
        }
        let (_, mut instructions) = repo.store.open_pulls_and_instructions(repo.id).await?;
        instructions.progress.split_off.extend(failing.iter().cloned());
        repo.store.record_instructions(repo.id, &instructions).await?;
        tracing::info!("the proof failed, so {} will be proposed apart from the rest", code_list(&failing));
        Err(Yielded.into())
    }

    /// Only in the roots that failed.
    async fn prove_alone(&self, member: &Change, failed: &[&Proof]) -> Result<Vec<Proof>> {
        let mut requests = member.upgrade.proof_requests();
        requests.retain(|request| failed.iter().any(|proof| proof.module == request.module));
        let prove = async |prover: Prover<'_>, requests: &[ProofRequest]| {
            prover.prove(&self.base.worktree, &member.upgrade.after, requests).await
        };
        prove_by_grant(self.repo, self.batch, Code::Merged, Reuse::Allowed, &requests, prove).await
    }
}

fn faults(proofs: &[Proof]) -> Vec<&Proof> {
    proofs.iter().filter(|proof| proof.grade().shows_a_fault()).collect()
}

fn is_alike(a: &Proof, b: &Proof) -> bool {
    let differences = |proof: &Proof| proof.comparison.as_ref().map(|it| it.differences.clone());
    (&a.module, &a.workspace, &a.errors, &a.plan) == (&b.module, &b.workspace, &b.errors, &b.plan)
        && differences(a) == differences(b)
}
