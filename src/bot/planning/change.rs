//! What one branch is to hold.

use itertools::Itertools;
use semver::Version;

use super::{Layout, UpgradeRequest};
use crate::cache::short_digest;
use crate::codebase::{Address, Range, Series};
use crate::config::{Policy, Settings};
use crate::rewrite::language::CONVERSION;
use crate::store::{Release, RequestedChange, Rollout};
use crate::upgrade::Upgrade;

pub struct Change {
    pub branch: String,
    pub subject: String,
    pub upgrade: Upgrade,
    /// Those that it edits, without fixtures.
    pub roots: Vec<String>,
    pub provider: Option<Address>,
    /// The provider or the module that it is for, as `Instructions` name it, or its clean-up.
    pub key: Option<String>,
    pub target: Option<Version>,
    /// False only if everything is known to stay in its major version.
    pub is_major: bool,
    /// The changes that it combines. It then has no provider, key or target of its own.
    pub members: Vec<Change>,
    pub requested: Option<RequestedChange>,
    /// What must happen first. Backticks mark code.
    pub waits_for: Option<String>,
    /// What makes it again on other code, if it moves a version.
    pub(super) request: Option<UpgradeRequest>,
}

impl Change {
    pub(super) fn new(
        branch: impl ToString,
        subject: String,
        upgrade: Upgrade,
        provider: Option<&Address>,
        layout: Layout,
    ) -> Self {
        Self {
            branch: branch.to_string(),
            subject,
            roots: edited_roots(&upgrade, layout),
            provider: provider.cloned(),
            key: None,
            target: None,
            is_major: leaves_a_major(&upgrade),
            upgrade,
            members: Vec::new(),
            requested: None,
            waits_for: None,
            request: None,
        }
    }

    /// For the upgrade of a provider or a module. A `first` stage or a new source address counts as a major.
    pub(super) fn moving(self, key: String, target: Version, request: &UpgradeRequest) -> Self {
        let moves = !self.upgrade.moves.is_empty() || !self.upgrade.moved_calls().is_empty();
        let (is_major, request) = (self.is_major || !moves, moves.then(|| request.clone()));
        Self { key: Some(key), target: Some(target), is_major, request, ..self }
    }

    pub(super) fn combined(
        branch: String,
        subject: String,
        upgrade: Upgrade,
        members: Vec<Self>,
        layout: Layout,
    ) -> Self {
        Self { members, ..Self::new(branch, subject, upgrade, None, layout) }
    }

    /// Its members, or else itself.
    pub fn parts(&self) -> &[Self] {
        if self.members.is_empty() { std::slice::from_ref(self) } else { &self.members }
    }

    /// Whether that is its branch, or the one that a member would have alone.
    pub fn has_branch(&self, branch: &str) -> bool {
        self.branch == branch || self.members.iter().any(|member| member.branch == branch)
    }

    /// Those that it is for, without what they take along.
    pub fn releases(&self) -> Vec<Release> {
        let release =
            |it: &Self| Some(Release { key: it.key.clone()?, version: it.target.clone()?, is_major: it.is_major });
        self.parts().iter().filter_map(release).collect()
    }

    /// The one that it is for, and all that it moves.
    pub fn providers(&self) -> Vec<String> {
        let moved = self.upgrade.moves.iter().map(|moved| &moved.provider);
        self.provider.iter().chain(moved).map(ToString::to_string).unique().collect()
    }

    pub fn policy<'s>(&self, settings: &'s Settings) -> Policy<'s> {
        settings.policy(&self.roots, self.is_major)
    }

    /// Whether one of them was started for it.
    pub fn has_rollout(&self, rollouts: &[Rollout]) -> bool {
        let (Some(provider), Some(series)) = (&self.provider, self.series()) else { return false };
        rollouts.iter().any(|it| it.provider == provider.to_string() && it.series.contains(&series.to_string()))
    }

    pub(super) fn series(&self) -> Option<Series> {
        self.target.as_ref().map(Series::of)
    }

    /// The release that earlier groups must have. A clean-up has none, and goes by the lowest there is.
    pub(super) fn least_release(&self) -> Version {
        self.target.clone().unwrap_or(Range::ANY.low)
    }

    pub(super) fn converts_the_language(&self) -> bool {
        let findings = self.upgrade.findings_in_changed_roots();
        findings.iter().any(|finding| finding.is_edit() && finding.rule == CONVERSION)
    }

    /// The same for as long as the files that it edits are, before and after. It is in the marker of regrade's commits,
    /// so with another recipe every branch would be pushed again.
    pub fn digest(&self) -> String {
        let Upgrade { before, after, .. } = &self.upgrade;
        let files = self.upgrade.changed_files().into_iter().map(|path| (path, before.text(path), after.text(path)));
        short_digest(serde_json::json!(files.collect::<Vec<_>>()).to_string(), 8)
    }
}

pub(super) fn edited_roots(upgrade: &Upgrade, layout: Layout) -> Vec<String> {
    upgrade.proof_requests().into_iter().map(|request| request.module).filter(|dir| !layout.leaves_out(dir)).collect()
}

/// A version that is unknown may be of any major.
fn leaves_a_major(upgrade: &Upgrade) -> bool {
    let leaves =
        |from: &Option<Version>, to: &Version| from.as_ref().is_none_or(|from| Series::of(from) != Series::of(to));
    upgrade.moves.iter().any(|moved| moved.modules.values().any(|from| leaves(from, &moved.to)))
        || upgrade.moved_calls().iter().any(|(call, to)| leaves(&call.module.version, to))
}
