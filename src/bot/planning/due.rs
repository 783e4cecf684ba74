//! What is due in a repository.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::Change;
use crate::bot::repo::BranchName;
use crate::codebase::Address;
use crate::finding::Finding;
use crate::store::{Arrivals, Instructions, Mergeable, RequestedChange};
use crate::upgrade::Move;

/// Each is a provider, and a root that uses it.
pub type ProviderRoots = BTreeSet<(String, String)>;

#[derive(Default)]
pub struct DueChanges {
    pub changes: Vec<Change>,
    pub findings: BTreeSet<Finding>,
    /// Where a `first` stage is merged, and a bump follows.
    pub prepared: ProviderRoots,
    pub errors: Vec<anyhow::Error>,
    /// Whether time alone may change it.
    pub may_change: bool,
    /// When it will next do so, for a group that waits.
    pub soak_end: Option<DateTime<Utc>>,
    /// With the releases that the base has now.
    pub arrivals: Arrivals,
    pub(super) mergeable: BTreeMap<String, Mergeable>,
    /// The providers and modules that could not be planned, each with its name in branches. Those stay as they are.
    pub(super) unsure_of: BTreeMap<String, String>,
    /// The combined branches that hold one of those.
    pub(super) unsure_branches: BTreeSet<String>,
    /// Whether something that is about no one provider could not be planned.
    pub(super) is_unsure_of_all: bool,
}

impl DueChanges {
    pub fn without_errors(mut self) -> Result<Self> {
        self.errors.pop().map_or(Ok(self), Err)
    }

    /// Where a `first` stage is due or merged.
    pub(super) fn unapplied(&self) -> ProviderRoots {
        &roots_of(self.changes.iter().flat_map(|change| &change.upgrade.prepares)) | &self.prepared
    }

    /// A `first` stage may have to be applied under Terraform 0.11, which another provider's upgrade would leave.
    pub(super) fn keep_0_11_for(&mut self, unapplied: &ProviderRoots) {
        for change in self.changes.iter_mut().filter(|change| change.converts_the_language()) {
            let (own, requests) = (change.provider.as_ref().map(Address::to_string), change.upgrade.proof_requests());
            let mut others = unapplied.iter().filter(|(provider, _)| Some(provider) != own.as_ref());
            if let Some((provider, _)) = others.find(|(_, root)| requests.iter().any(|request| request.module == *root))
            {
                change.waits_for =
                    Some(format!("it leaves Terraform 0.11, and {provider} has a `first` stage to finish there"));
            }
        }
    }

    pub fn is_unsure_of(&self, branch: &str) -> bool {
        self.is_unsure_of_all
            || self.unsure_branches.contains(branch)
            || self.unsure_of.values().any(|subject| BranchName::may_be_about(branch, subject))
    }

    /// The change that has taken in the one of that branch.
    pub fn combined_with(&self, branch: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.members.iter().any(|member| member.branch == branch))
    }

    /// Drops requests that are fulfilled, and confirmations that are used up: the next `first` stage needs its own.
    pub fn still_needed(&self, mut instructions: Instructions) -> Instructions {
        let is_unsure = |provider: &String| self.is_unsure_of_all || self.unsure_of.contains_key(provider);
        instructions.applied.retain(|confirmed| self.prepared.contains(confirmed) || is_unsure(&confirmed.0));
        instructions.requested.retain(|requested| {
            let is_pending = match requested {
                RequestedChange::Upgrade { provider, .. } => {
                    is_unsure(provider) || self.prepared.iter().any(|(other, _)| other == provider)
                }
                RequestedChange::Migrate { .. } => !self.errors.is_empty(),
            };
            is_pending || self.changes.iter().any(|change| change.requested.as_ref() == Some(requested))
        });
        let is_due = |branch: &String| self.is_unsure_of(branch) || self.changes.iter().any(|it| it.has_branch(branch));
        instructions.awaited.retain(is_due);
        let progress = &mut instructions.progress;
        progress.split_off.retain(is_due);
        progress.arrivals.clone_from(&self.arrivals);
        progress.mergeable.retain(|branch, _| self.is_unsure_of(branch));
        progress.mergeable.extend(self.mergeable.clone());
        instructions
    }
}

impl Change {
    pub fn moves_any_of(&self, roots: &ProviderRoots) -> bool {
        !roots_of(&self.upgrade.moves).is_disjoint(roots)
    }
}

fn roots_of<'a>(moves: impl IntoIterator<Item = &'a Move>) -> ProviderRoots {
    moves.into_iter().flat_map(|it| it.modules.keys().map(|root| (it.provider.to_string(), root.clone()))).collect()
}
