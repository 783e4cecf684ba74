//! Remote modules that do not work with a provider's release, and their own later releases that do.

use std::collections::BTreeMap;

use semver::Version;

use super::demands::Demand;
use super::remote_call::{Fit, ModuleRelease, Releases, RemoteCall, newest_that_works};
use crate::codebase::{Address, Constraint, Module, Reachable, RemoteModule, Series, Source};
use crate::finding::code;
use crate::rewrite::Catalog;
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
    /// The earliest major that the root may be on.
    pub oldest_major: u64,
}

pub struct Blocker<'a> {
    pub call: RemoteCall<'a>,
    aim: Aim<'a>,
    /// Follows the module's name.
    objection: String,
}

impl<'a> Aim<'a> {
    pub fn new(provider: &'a Address, target: &'a Version) -> Self {
        Self { provider, target, checks_code: true, passes_stops: false, oldest_major: 0 }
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
            if let Some(why) = self.known_fault(module, &reader.upgrader.catalog) {
                return Some((format!("goes wrong with it ({})", why.trim_end_matches('.')), Fit::TooOld));
            }
        }
        None
    }

    /// What a later pack says of the module's release, for a provider's release that the root crosses.
    fn known_fault<'c>(&self, module: &RemoteModule, catalog: &'c Catalog) -> Option<&'c str> {
        let source = Source { subdir: module.dir.trim_start_matches('.').to_owned(), ..module.location.parse().ok()? };
        let later = catalog.module_packs().filter(|pack| module.version.as_ref().is_some_and(|own| *own < pack.since));
        let mut needs = later.filter(|pack| pack.is_for_module(&source)).filter_map(|pack| pack.needed_from.as_ref());
        let is_crossed = |version: &Version| self.oldest_major < version.major && version <= self.target;
        needs.find(|need| need.provider == *self.provider && is_crossed(&need.version)).map(|need| need.why.as_str())
    }
}

impl ModuleReader<'_> {
    pub async fn blockers<'a>(&self, root: Module<'a>, mut aim: Aim<'a>) -> Vec<Blocker<'a>> {
        let locked = root.locked(aim.provider).map(|entry| entry.version);
        let oldest = locked.unwrap_or_else(|| root.tree_constraint(aim.provider).range().low);
        aim.checks_code &= oldest < Series::of(aim.target).0;
        aim.oldest_major = oldest.major;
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
