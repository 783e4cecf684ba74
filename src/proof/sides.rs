//! Single steps on two given sides, with all that they find and nothing kept. `regrade rules mutate` is built on these.

use anyhow::Result;

use super::compare::{self, Compared};
use super::footprint::Snapshot;
use super::roots::Step;
use super::schemas::Schemas;
use super::side::{AFTER, BEFORE, Side};
use super::{Claim, Diagnostic, Prover, Sides};

impl Prover<'_> {
    /// The errors of the old side, or of the new.
    pub async fn validate_side(&self, sides: Sides<'_>, claim: &Claim, is_new: bool) -> Result<Vec<Diagnostic>> {
        let snapshots = sides.map(|(worktree, code)| Snapshot::new(worktree, code));
        let root = self.root(Step::Validate, &snapshots, claim).await?;
        let side = if is_new { AFTER } else { BEFORE };
        Ok(Side::prepare(self.runner, self.access, &root, side, root.code()[side])?.validate().await.errors)
    }

    pub async fn compare_sides(&self, sides: Sides<'_>, claim: &Claim) -> Result<Compared> {
        let snapshots = sides.map(|(worktree, code)| Snapshot::new(worktree, code));
        let root = self.root(Step::Compare, &snapshots, claim).await?;
        compare::compare(self.runner, &root, &Schemas::new(self.schemas)).await
    }
}
