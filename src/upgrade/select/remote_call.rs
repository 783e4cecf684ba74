//! A call to a remote module, the releases that it could move to, and the way to one of them.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::demands::{Demand, demand};
use super::tree::root_modules;
use crate::codebase::{Address, Call, CallSite, Module, Reachable, RemoteModule, Remotes, Series, is_json};
use crate::finding::code;
use crate::rewrite::{Catalog, Pack};
use crate::upgrade::ModuleReader;

#[derive(Clone, Copy)]
pub struct RemoteCall<'a> {
    pub caller: Module<'a>,
    pub site: CallSite<'a>,
    pub module: &'a RemoteModule,
}

/// From the oldest, each with the call that selects it.
pub type Releases = Vec<(Version, Call)>;

/// A release that was read, along with the modules that it calls.
pub struct ModuleRelease {
    pub version: Version,
    pub call: Call,
    pub remotes: Remotes,
}

pub enum Fit {
    Works,
    /// And so are those before it.
    TooOld,
    /// An earlier one may do.
    TooNew,
}

impl<'a> RemoteCall<'a> {
    /// The module's own calls, as far as they could be read.
    pub fn all_in(caller: Module<'a>) -> Vec<Self> {
        let read = |site: CallSite<'a>| Some(Self { caller, site, module: caller.codebase.remote(&site.call())? });
        caller.remote_sites().into_iter().filter_map(read).collect()
    }

    /// The caller's folder, and the block's name.
    pub fn key(&self) -> (String, String) {
        (self.caller.dir.to_owned(), self.site.name.to_owned())
    }

    /// "The module `vpc` (`registry.terraform.io/acme/vpc/aws` 3.1.0)"
    pub fn describe(&self) -> String {
        let version = self.module.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        format!("The module {} ({}{version})", code(self.site.name), code(&self.module.location))
    }

    /// Rules edit neither JSON nor Terraform 0.11, so such a call stays within its major.
    pub fn can_be_rewritten(&self) -> bool {
        !is_json(self.site.source.0.path) && !self.caller.is_0_11()
    }

    pub fn packs_up_to<'c>(&self, catalog: &'c Catalog, release: &Version) -> Vec<&'c Pack> {
        let crossed = |from| catalog.crossed_module_packs(&self.site.call().source, from, release);
        self.module.version.as_ref().map(crossed).unwrap_or_default()
    }

    /// The first major on the way to `release` that must be applied before the next, and why.
    pub fn stop_before<'c>(&self, catalog: &'c Catalog, release: &Version) -> Option<(Series, &'c str)> {
        let mut packs = self.packs_up_to(catalog, release).into_iter();
        let stop = packs.find_map(|pack| Some((Series::of(&pack.since), pack.stop.as_deref()?)));
        stop.filter(|(series, _)| *series < Series::of(release))
    }

    pub async fn later_releases(&self, reader: &ModuleReader<'_>) -> BTreeMap<Series, Releases> {
        let all = reader.later_releases(&self.site.call(), self.module).await;
        let packs = all.last().map(|(newest, _)| self.packs_up_to(&reader.upgrader.catalog, newest));
        let mut by_series: BTreeMap<Series, Releases> = BTreeMap::new();
        for (version, call) in all {
            let mut crossed = packs.iter().flatten().filter(|pack| pack.since <= version);
            let folder = crossed.rfind(|pack| pack.moves_to.is_some()).and_then(|pack| pack.moves_to.as_ref());
            let call = folder.map(|folder| call.in_folder(folder)).unwrap_or(call);
            by_series.entry(Series::of(&version)).or_default().push((version, call));
        }
        let current = self.module.version.as_ref().map(Series::of);
        by_series.retain(|series, _| self.can_be_rewritten() || Some(series) == current.as_ref());
        by_series
    }

    pub fn may_move_to(&self, release: &Version, reader: &ModuleReader<'_>) -> bool {
        let (call, catalog) = (self.site.call(), &reader.upgrader.catalog);
        self.module
            .version
            .as_ref()
            .is_some_and(|from| reader.restrictions.allows_module(&call, from, release, catalog))
    }

    /// Without the releases that people have ruled out.
    pub fn only_allowed(
        &self,
        mut majors: BTreeMap<Series, Releases>,
        reader: &ModuleReader<'_>,
    ) -> BTreeMap<Series, Releases> {
        for releases in majors.values_mut() {
            releases.retain(|(release, _)| self.may_move_to(release, reader));
        }
        majors.retain(|_, releases| !releases.is_empty());
        majors
    }

    /// The most that the release asks of any root that reaches the call.
    pub fn demand(&self, release: &Reachable, moving: &[&Address], reader: &ModuleReader<'_>) -> Demand {
        let callers: BTreeSet<&str> = self.caller.with_all_callers().iter().map(|module| module.dir).collect();
        let roots = root_modules(self.caller.codebase).into_iter().filter(|root| callers.contains(root.dir));
        roots.map(|root| demand(root, release, moving, &reader.restrictions)).max().unwrap_or(Demand::Nothing)
    }

    /// The last release of each major on the way, and then `target`. Packs and differences go from one to the next.
    pub async fn way_to(&self, reader: &ModuleReader<'_>, target: ModuleRelease) -> Vec<ModuleRelease> {
        let (current, last) = (self.module.version.as_ref().map(Series::of), Series::of(&target.version));
        let mut way = Vec::new();
        for (series, releases) in self.later_releases(reader).await {
            if Some(&series) > current.as_ref() && series < last {
                way.extend(newest_that_works(reader, &releases, async |_| Fit::Works).await);
            }
        }
        way.push(target);
        way
    }
}

impl ModuleRelease {
    pub fn reached(&self) -> Reachable<'_> {
        Reachable::of(&self.remotes, [self.call.clone()])
    }

    pub fn remote(&self) -> Option<&RemoteModule> {
        self.remotes.get(&self.call)?.as_deref().ok()
    }
}

/// Each try costs a download, so it starts with the newest, and then halves the rest.
pub async fn newest_that_works(
    reader: &ModuleReader<'_>,
    releases: &[(Version, Call)],
    judge: impl AsyncFn(&Reachable) -> Fit,
) -> Option<ModuleRelease> {
    let (mut open, mut found) = (0..releases.len(), None);
    while !open.is_empty() {
        let at = if open.end == releases.len() { open.end - 1 } else { open.start + open.len() / 2 };
        let (version, call) = releases[at].clone();
        let release = ModuleRelease { version, remotes: reader.read_all([call.clone()].into()).await, call };
        let fit = match release.reached() {
            reached if reached.gaps.is_empty() => judge(&reached).await,
            _ => Fit::TooNew,
        };
        match fit {
            Fit::Works => (open.start, found) = (at + 1, Some(release)),
            Fit::TooOld => open.start = at + 1,
            Fit::TooNew => open.end = at,
        }
    }
    found
}
