//! Remote modules that do not work with a provider's release, and their own later releases that do.

use std::collections::BTreeMap;

use semver::Version;

use super::demands::Demand;
use super::remote_call::{Fit, ModuleRelease, Releases, RemoteCall, newest_that_works};
use crate::codebase::{Address, Constraint, Module, Reachable, Series};
use crate::finding::code;
use crate::upgrade::ModuleReader;

/// The release that the modules must work with.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub provider: &'a Address,
    pub target: &'a Version,
    /// Whether a module's code is held against the target's schema too, where the root changes its major.
    pub checks_code: bool,
    /// Whether a module may go past a major that its guide says to apply first.
    pub passes_stops: bool,
}

pub struct Blocker<'a> {
    pub call: RemoteCall<'a>,
    aim: Aim<'a>,
    /// Follows the module's name.
    objection: String,
}

impl<'a> Aim<'a> {
    pub fn new(provider: &'a Address, target: &'a Version) -> Self {
        Self { provider, target, checks_code: true, passes_stops: false }
    }

    /// The provider and its companions.
    fn family<'r>(&self, reached: &Reachable<'r>, reader: &ModuleReader) -> Vec<&'r Address> {
        let packs = reader.upgrader.catalog.packs_for(self.provider);
        let is_companion = |other: &Address| packs.iter().any(|pack| pack.covers(other));
        reached.providers().into_iter().filter(|other| *other == self.provider || is_companion(other)).collect()
    }

    /// Why the modules do not work with it, and whether that is because they are too new.
    async fn objection(&self, reached: &Reachable<'_>, reader: &ModuleReader<'_>) -> Option<(String, Fit)> {
        let requires = reached.constraint(self.provider);
        if !admits(&requires, self.target) {
            let fit = if requires.range().is_below(self.target) { Fit::TooOld } else { Fit::TooNew };
            return Some((format!("requires {} {}", self.provider, code(&requires)), fit));
        }
        for module in reached.modules.iter().take(if self.checks_code { usize::MAX } else { 0 }) {
            if let Some(refusal) = reader.refusal(module, self.provider, self.target).await {
                return Some((format!("does not work with it ({refusal})"), Fit::TooOld));
            }
        }
        None
    }
}

impl ModuleReader<'_> {
    pub async fn blockers<'a>(&self, root: Module<'a>, mut aim: Aim<'a>) -> Vec<Blocker<'a>> {
        let major = Series::of(aim.target);
        aim.checks_code &= match root.locked(aim.provider) {
            Some(entry) => Series::of(&entry.version) < major,
            None => root.tree_constraint(aim.provider).range().reaches_below(&major.0),
        };
        let mut blockers = Vec::new();
        for call in root.tree().into_iter().flat_map(RemoteCall::all_in) {
            let reached = root.codebase.reached_by([call.site.call()]);
            if let Some((objection, _)) = aim.objection(&reached, self).await {
                blockers.push(Blocker { call, aim, objection });
            }
        }
        blockers
    }

    /// Whether the remote modules under `root` work with `target`, or can be moved so that they do.
    pub async fn can_reach(&self, root: Module<'_>, provider: &Address, target: &Version) -> bool {
        for blocker in self.blockers(root, Aim::new(provider, target)).await {
            if blocker.replacement(self).await.is_none() {
                return false;
            }
        }
        true
    }
}

impl Blocker<'_> {
    /// The newest release that works, in the lowest major that has one, and that suits every root which reaches the call.
    pub async fn replacement(&self, reader: &ModuleReader<'_>) -> Option<ModuleRelease> {
        let allowed = self.call.only_allowed(self.call.later_releases(reader).await, reader);
        let found = self.lowest(reader, allowed, &[Demand::Minor, Demand::Major]).await?;
        let stop = self.call.stop_before(&reader.upgrader.catalog, &found.version);
        (self.aim.passes_stops || stop.is_none()).then_some(found)
    }

    /// Whatever it asks of the roots, and even if it is ruled out.
    pub async fn any_replacement(&self, reader: &ModuleReader<'_>) -> Option<ModuleRelease> {
        self.lowest(reader, self.call.later_releases(reader).await, &[Demand::Major, Demand::Impossible]).await
    }

    async fn lowest(
        &self,
        reader: &ModuleReader<'_>,
        majors: BTreeMap<Series, Releases>,
        limits: &[Demand],
    ) -> Option<ModuleRelease> {
        for releases in majors.into_values() {
            for limit in limits {
                let judge = async |reached: &Reachable| match self.aim.objection(reached, reader).await {
                    Some((_, fit)) => fit,
                    None if self.call.demand(reached, &self.aim.family(reached, reader), reader) > *limit => {
                        Fit::TooNew
                    }
                    None => Fit::Works,
                };
                if let Some(found) = newest_that_works(reader, &releases, judge).await {
                    return Some(found);
                }
            }
        }
        None
    }

    pub fn describe(&self) -> String {
        format!("{} {}", self.call.describe(), self.objection)
    }
}

/// It is the root that names a pre-release; a module need only leave room for it.
fn admits(requires: &Constraint, target: &Version) -> bool {
    requires.allows(target) || requires.allows(&Version::new(target.major, target.minor, target.patch))
}
