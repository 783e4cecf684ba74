//! What is due in a repository.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use semver::Version;

use crate::bot::repo::BranchName;
use crate::cache::short_digest;
use crate::codebase::Address;
use crate::finding::Finding;
use crate::rewrite::language::CONVERSION;
use crate::store::{Instructions, RequestedChange};
use crate::upgrade::{Move, Upgrade};

/// Each is a provider, and a root that uses it.
pub type ProviderRoots = BTreeSet<(String, String)>;

/// What one branch is to hold.
pub struct Change {
    pub branch: String,
    pub subject: String,
    pub upgrade: Upgrade,
    pub provider: Option<Address>,
    pub target: Option<Version>,
    pub requested: Option<RequestedChange>,
    /// What must happen first. Backticks mark code.
    pub waits_for: Option<String>,
}

#[derive(Default)]
pub struct DueChanges {
    pub changes: Vec<Change>,
    pub findings: BTreeSet<Finding>,
    /// Where a `first` stage is merged, and a bump follows.
    pub prepared: ProviderRoots,
    pub errors: Vec<anyhow::Error>,
    /// Whether time alone may change it.
    pub may_change: bool,
    /// The providers and modules that could not be planned, each with its name in branches. Those stay as they are.
    pub(super) unsure_of: BTreeMap<String, String>,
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
        self.is_unsure_of_all || self.unsure_of.values().any(|subject| BranchName::may_be_about(branch, subject))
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
        instructions
    }
}

impl Change {
    pub(super) fn new(branch: BranchName, subject: String, upgrade: Upgrade, provider: Option<&Address>) -> Self {
        let (branch, provider) = (branch.to_string(), provider.cloned());
        Self { branch, subject, upgrade, provider, target: None, requested: None, waits_for: None }
    }

    pub(super) fn converts_the_language(&self) -> bool {
        let findings = self.upgrade.findings_in_changed_roots();
        findings.iter().any(|finding| finding.is_edit() && finding.rule == CONVERSION)
    }

    pub fn moves_any_of(&self, roots: &ProviderRoots) -> bool {
        !roots_of(&self.upgrade.moves).is_disjoint(roots)
    }

    /// The same for as long as the files that it edits are, before and after. It is in the marker of regrade's commits,
    /// so with another recipe every branch would be pushed again.
    pub fn digest(&self) -> String {
        let Upgrade { before, after, .. } = &self.upgrade;
        let files = self.upgrade.changed_files().into_iter().map(|path| (path, before.text(path), after.text(path)));
        short_digest(serde_json::json!(files.collect::<Vec<_>>()).to_string(), 8)
    }
}

fn roots_of<'a>(moves: impl IntoIterator<Item = &'a Move>) -> ProviderRoots {
    moves.into_iter().flat_map(|it| it.modules.keys().map(|root| (it.provider.to_string(), root.clone()))).collect()
}
