//! The stage before a bump: rewrites that must be applied while the old version is still in use.

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

use super::Move;
use super::draft::Draft;
use super::hold::settle;
use super::provider::{Moved, ProviderUpgrade};
use crate::finding::{Builtin, Finding};
use crate::registry::Releases;
use crate::rewrite::{Journey, Pack, Rewrite, Stage, markers};

impl<'a> ProviderUpgrade<'a> {
    /// Where this edits anything, the result ships alone.
    pub(super) fn first_stage(
        &self,
        rewrite: &mut Rewrite,
        journey: &Journey,
        releases: Option<&Releases>,
    ) -> Option<(Draft<'a>, Moved)> {
        for pack in self.packs_with_first_stage(journey.target) {
            rewrite.run(journey, pack, &self.rules_of(pack, journey.target, |stage| stage == Stage::First));
        }
        rewrite.codebase.changed_since(self.original).next()?;
        let mut prepared = rewrite.clone();
        let was_0_11 = self.keep_proven_dialect(&mut prepared).known;
        let mut draft = Draft { was_0_11, ..Draft::of(self.original, prepared) };
        let prepared = settle(&mut draft, self.stacks, self.scope, |_| None);
        let mut bump = Move::to(self.provider, journey.target);
        let since = self.packs_with_first_stage(journey.target).map(|pack| &pack.since).min();
        prepared.iter().for_each(|stack| bump.add(stack, self.version_before(stack, since, releases)));
        Some((draft, Moved::Prepared(bump))).filter(|_| !prepared.is_empty())
    }

    /// Takes the markers out. Unless their stage is known to be applied, each is a reason for its module to wait.
    pub(super) fn release_markers(
        &self,
        rewrite: &mut Rewrite,
        journey: &Journey,
    ) -> Result<BTreeMap<String, Finding>> {
        let (provider, mut reasons) = (self.provider, BTreeMap::new());
        for pack in self.packs_with_first_stage(journey.target) {
            for module in journey.in_use.keys().filter_map(|dir| self.original.module(dir)) {
                if let Some((file, marker)) =
                    markers(module, provider, &pack.since).first().filter(|_| !self.request.applied)
                {
                    let message = format!(
                        "{provider} waits below {}, until this rewrite has been applied. Merged is not applied.",
                        pack.since
                    );
                    let remedy = "Apply it in every workspace. Then run `regrade upgrade --applied`, or comment `/regrade applied`.";
                    reasons
                        .insert(module.dir.to_owned(), file.place(marker).manual(Builtin::HeldBack, message, remedy));
                }
                rewrite.remove_markers(module.dir, provider, &pack.since)?;
            }
        }
        Ok(reasons)
    }

    fn packs_with_first_stage(&self, target: &Version) -> impl Iterator<Item = &'a Pack> {
        self.packs
            .iter()
            .copied()
            .filter(move |pack| pack.since <= *target && pack.rules.iter().any(|rule| rule.stage == Stage::First))
    }
}
