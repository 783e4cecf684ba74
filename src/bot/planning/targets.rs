//! The release that each root moves to, given the settings and what people have said.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::Utc;
use semver::Version;

use super::TrackedModule;
use crate::bot::repo::{DefaultBranch, Repo};
use crate::codebase::{Address, Constraint, Module, Product, Series};
use crate::config::Settings;
use crate::store::Instructions;
use crate::upgrade::{Dependency, Restrictions};

pub struct Targets<'a> {
    repo: &'a Repo<'a>,
    base: &'a DefaultBranch,
    pub provider: &'a Address,
    releases: BTreeSet<Version>,
    /// Those that may be moved to, but for their age.
    pub candidates: Vec<Version>,
    /// On what it takes along.
    pub restrictions: Restrictions,
    /// A person's request overrules what is only there to keep the noise down.
    is_asked: bool,
    minds_age: bool,
    /// Whether a release was passed over that will be old enough later.
    pub has_young: bool,
}

impl<'a> Targets<'a> {
    /// `asked` is how the target's number is to start, and may be empty.
    pub async fn new(
        repo: &'a Repo<'a>,
        base: &'a DefaultBranch,
        provider: &'a Address,
        instructions: &Instructions,
        asked: Option<&str>,
    ) -> Result<Self> {
        let releases = match Product::of(provider) {
            Some(product) => repo.upgrader.program_releases(product).await?,
            None => repo.registry().releases(&base.address(provider)).await?.versions,
        };
        let exact = asked.and_then(|asked| Version::parse(asked).ok());
        let is_wanted = |release: &Version| match (asked, &exact) {
            (_, Some(exact)) => release == exact,
            _ if !release.pre.is_empty() => false,
            (Some(start), _) => start.is_empty() || release.to_string().starts_with(&format!("{start}.")),
            (None, _) => !is_ignored(instructions, provider, release),
        };
        let candidates = releases.iter().filter(|it| is_wanted(it) && base.settings.allows(provider, it));
        let (candidates, is_asked, minds_age) = (candidates.cloned().collect(), asked.is_some(), exact.is_none());
        let restrictions =
            restrictions(&base.settings, instructions, is_asked.then(|| provider.to_string()).as_deref());
        Ok(Self { repo, base, provider, releases, candidates, restrictions, is_asked, minds_age, has_young: false })
    }

    /// Whatever the settings say.
    pub fn newest(&self) -> Option<&Version> {
        self.releases.iter().rfind(|release| release.pre.is_empty())
    }

    /// What `terraform init` gives the root today. Unknown with no lock file and no upper bound.
    pub fn in_use(&self, root: Module) -> Option<Version> {
        let constraint = self.constraint(root);
        let newest = || self.releases.iter().rfind(|release| constraint.allows(release)).cloned();
        let bounded = || constraint.range().high.map(|_| newest().unwrap_or(constraint.range().low));
        root.locked(&self.address_in(root)).map(|entry| entry.version).or_else(bounded)
    }

    /// The root may still call the provider by a former address.
    fn address_in(&self, root: Module) -> Address {
        let (catalog, used) = (&self.repo.upgrader.catalog, root.tracked_providers());
        let former = used.iter().find(|used| catalog.current_source(used) == self.provider);
        former.filter(|_| !used.contains(self.provider)).unwrap_or(self.provider).clone()
    }

    fn constraint(&self, root: Module) -> Constraint {
        match Product::of(self.provider) {
            Some(product) => root.program_constraint(product),
            None => root.tree_constraint(&self.address_in(root)),
        }
    }

    /// The roots by their target, which is at most `cap`. Those that have none are left out.
    pub async fn assign<'m>(
        &mut self,
        roots: &[Module<'m>],
        cap: Option<&Version>,
    ) -> Result<BTreeMap<Version, Vec<Module<'m>>>> {
        let settings = &self.base.settings;
        let constraints: Vec<_> = roots.iter().map(|root| self.constraint(*root)).collect();
        let mut assigned: BTreeMap<Version, Vec<Module>> = BTreeMap::new();
        let modules = self.repo.upgrader.module_reader(&self.base.worktree).within(&self.restrictions);
        for (root, constraint) in roots.iter().zip(&constraints) {
            let in_use = self.in_use(*root);
            let floor = in_use.clone().unwrap_or(constraint.range().low);
            let fits = |release: &&Version| {
                let is_minor = in_use.as_ref().is_some_and(|in_use| Series::of(in_use) == Series::of(release));
                **release >= floor
                    && cap.is_none_or(|cap| *release <= cap)
                    && !constraints.iter().any(|constraint| constraint.bans(release))
                    && (self.is_asked || if is_minor { settings.minors } else { settings.majors })
            };
            let (mut newest, mut within_reach) = (None, None);
            for release in self.candidates.iter().rev().filter(fits) {
                if Some(release) != in_use.as_ref() && !self.is_old_enough(release).await? {
                    self.has_young = true;
                    continue;
                }
                newest = newest.or(Some(release));
                if modules.can_reach(*root, self.provider, release).await {
                    within_reach = Some(release).filter(|release| Some(*release) != in_use.as_ref());
                    break;
                }
            }
            // Where remote modules allow nothing new, the upgrade says which of them is in the way.
            if let Some(release) = within_reach.or(newest) {
                assigned.entry(release.clone()).or_default().push(*root);
            }
        }
        // One series has one branch. A root that is ahead of the others' target has nothing to do on it.
        let mut series = BTreeSet::new();
        assigned.retain(|target, _| series.insert(Series::of(target)));
        Ok(assigned)
    }

    async fn is_old_enough(&self, release: &Version) -> Result<bool> {
        let min_age = self.base.settings.min_release_age;
        if min_age.is_zero() || !self.minds_age {
            return Ok(true);
        }
        let address = self.base.address(self.provider);
        let is_provider = Product::of(self.provider).is_none();
        let published = if is_provider { self.repo.registry().published_at(&address, release).await } else { None };
        let since = match published {
            Some(time) => Some(time),
            None => self.repo.store.first_seen(&address, &self.releases).await?.remove(&release.to_string()),
        };
        Ok(since.and_then(|since| (Utc::now() - since).to_std().ok()).is_some_and(|age| age >= min_age))
    }
}

/// `asked` is what a person has asked for, by its name in `instructions`. That overrules `majors`, and its own ignoring.
pub fn restrictions(settings: &Settings, instructions: &Instructions, asked: Option<&str>) -> Restrictions {
    let mut restrictions = settings.restrictions();
    restrictions.keeps_majors = !settings.majors && asked.is_none();
    for (name, ignore) in instructions.ignored.iter().filter(|(name, _)| Some(name.as_str()) != asked).cloned() {
        let module = TrackedModule::name_in(&name).map(|name| Dependency::Module(name.to_owned()));
        restrictions.add(module.unwrap_or(Dependency::Provider(name)), move |release| !ignore.covers(release));
    }
    restrictions
}

fn is_ignored(instructions: &Instructions, provider: &Address, release: &Version) -> bool {
    instructions.ignored.iter().any(|(name, ignore)| *name == provider.to_string() && ignore.covers(release))
}
