//! What remote modules mean for one provider's target.

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

use super::draft::Draft;
use super::provider::ProviderUpgrade;
use super::stacks::Stack;
use super::target;
use crate::codebase::{Address, relocate};
use crate::finding::{Builtin, Finding, Outcome};
use crate::registry::Releases;

impl ProviderUpgrade<'_> {
    /// `newest`, unless modules block it in every stack that is behind, and one of those can move to something lower.
    pub(super) async fn within_reach(&self, newest: Version, releases: &Releases) -> Version {
        let in_use = |stack: &Stack| {
            let remote = stack.top.remote_modules().constraint(self.provider);
            let selected =
                || releases.versions.iter().rfind(|release| stack.was_open_to(release) && remote.allows(release));
            stack.known_version.clone().or_else(|| selected().cloned())
        };
        let stacks: Vec<(&Stack, Option<Version>)> =
            self.stacks_up_to(&newest).map(|stack| (stack, in_use(stack))).collect();
        let is_candidate = |release: &&Version| {
            release.pre.is_empty()
                && **release <= newest
                && !self.stacks.iter().any(|stack| stack.constraint.bans(release))
        };
        for release in releases.versions.iter().rev().filter(is_candidate) {
            for (stack, _) in stacks.iter().filter(|(_, in_use)| in_use.as_ref() < Some(release)) {
                if self.modules.can_reach(stack.top, self.provider, release).await {
                    return release.clone();
                }
            }
        }
        newest
    }

    /// Moves the modules that are in the way. Returns, by stack, those that stay in it.
    pub(super) async fn move_modules(
        &self,
        draft: &mut Draft<'_>,
        target: &Version,
    ) -> Result<BTreeMap<String, Vec<Finding>>> {
        let mut blocked: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
        let family: Vec<&Address> =
            [self.provider].into_iter().chain(self.sisters.iter().map(|(sister, _)| sister)).collect();
        for stack in self.stacks.iter().filter(|stack| stack.range().low <= *target) {
            for provider in &family {
                self.modules.clear_way(draft, stack.top.dir, provider, target).await?;
                let Some(top) = draft.code.module(stack.top.dir) else { continue };
                let mut findings = self.modules.blocked(top, provider, target).await;
                relocate(&mut findings, &draft.code, self.original);
                blocked.entry(stack.top.dir.to_owned()).or_default().extend(findings);
            }
        }
        blocked.retain(|_, findings| !findings.is_empty());
        Ok(blocked)
    }

    /// Names each module that blocks the target, or else the newest release.
    pub(super) async fn report_blockers(
        &self,
        draft: &mut Draft<'_>,
        mut blocked: BTreeMap<String, Vec<Finding>>,
        target: &Version,
        releases: Option<&Releases>,
    ) {
        let newest = releases.and_then(|releases| target::newest(releases, |release| release > target).ok());
        for stack in self.stacks_up_to(target) {
            let findings = match (blocked.remove(stack.top.dir), &newest) {
                (Some(findings), _) => findings,
                (None, Some(newest)) => {
                    let as_note = |finding| Finding {
                        rule: Builtin::OutdatedModule.id().into(),
                        outcome: Outcome::Note,
                        ..finding
                    };
                    self.modules.blocked(stack.top, self.provider, newest).await.into_iter().map(as_note).collect()
                }
                (None, None) => continue,
            };
            findings.into_iter().for_each(|finding| draft.report(stack.top.dir, finding));
        }
    }

    fn stacks_up_to(&self, version: &Version) -> impl Iterator<Item = &Stack<'_>> {
        self.stacks.iter().filter(move |stack| self.scope.contains(stack.top.dir) && stack.range().low <= *version)
    }
}
