//! Remote modules that hold a provider back: each is moved within its major, or named.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use semver::Version;

use super::ModuleReader;
use crate::codebase::{Address, Call, CallSite, Codebase, Constraint, Module, Reached, RemoteModule, Remotes, Series};
use crate::finding::{Builtin, Finding, Outcome, code, folder};
use crate::hcl::{Edits, quoted};
use crate::upgrade::draft::Draft;
use crate::upgrade::stacks::tops;

/// Each costs a download.
const MAX_RELEASES_TRIED: usize = 20;

/// A call whose module excludes the target.
struct Blocker<'a> {
    caller: Module<'a>,
    site: CallSite<'a>,
    module: &'a RemoteModule,
    requires: Constraint,
}

/// A release that does not.
struct Way {
    version: Version,
    call: Call,
    remotes: Remotes,
}

impl ModuleReader<'_> {
    /// Whether the remote modules under `top` allow `target`, or can be moved so that they do.
    pub async fn can_reach(&self, top: Module<'_>, provider: &Address, target: &Version) -> bool {
        for blocker in blockers(top, provider, target) {
            if self.way_within_major(&blocker, provider, target).await.is_none() {
                return false;
            }
        }
        true
    }

    /// Moves the modules under `top` that exclude `target`, as far as that is possible.
    pub(in crate::upgrade) async fn clear_way(
        &self,
        draft: &mut Draft<'_>,
        top: &str,
        provider: &Address,
        target: &Version,
    ) -> Result<()> {
        let now = draft.code.clone();
        let (mut edits, mut findings): (BTreeMap<String, Edits>, Vec<(String, Finding)>) = Default::default();
        for blocker in now.module(top).map(|top| blockers(top, provider, target)).unwrap_or_default() {
            let Some(way) = self.way_within_major(&blocker, provider, target).await else { continue };
            let ((file, expr), text) = match blocker.site.version.filter(|_| blocker.module.is_from_registry) {
                Some(version) => (version, &way.call.version),
                None => (blocker.site.source, &way.call.source),
            };
            edits.entry(file.path.to_owned()).or_default().replace(expr.span.clone(), quoted(text));
            let message = format!("{}, so it moves to {}.", blocker.describe(provider), way.version);
            let finding = blocker.site.place().finding(Builtin::OutdatedModule.id(), Outcome::Review, message);
            findings.push((
                blocker.caller.dir.to_owned(),
                finding.with_remedy("Read the module's changelog: a new release may change resources."),
            ));
            draft.code.add_remotes(way.remotes);
        }
        draft.edit(edits, findings)
    }

    /// A finding for each module under `top` that excludes `target` and cannot be moved.
    pub(in crate::upgrade) async fn blocked(
        &self,
        top: Module<'_>,
        provider: &Address,
        target: &Version,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for blocker in blockers(top, provider, target) {
            if self.way_within_major(&blocker, provider, target).await.is_some() {
                continue;
            }
            let mut by_series: BTreeMap<Series, Vec<(Version, Call)>> = BTreeMap::new();
            for release in self.later_releases(&blocker.site.call(), blocker.module).await {
                by_series.entry(Series::of(&release.0)).or_default().push(release);
            }
            let mut would_do = None;
            for releases in by_series.into_values() {
                would_do = self.newest_that_allows(releases, provider, target, |_| true).await;
                if would_do.is_some() {
                    break;
                }
            }
            let (outlook, remedy) = match would_do {
                Some(Way { version, .. }) => (
                    format!("Its release {version} would do"),
                    format!(
                        "Move the module to {version} by its upgrade guide, with whatever else that release requires."
                    ),
                ),
                None => (
                    "No later release that would do was found".to_owned(),
                    "Ask its maintainers for one, or replace it.".to_owned(),
                ),
            };
            let message = format!(
                "In {}, {provider} {target} is blocked by a remote module. {}. {outlook}.",
                folder(top.dir),
                blocker.describe(provider)
            );
            findings.push(blocker.site.place().manual(Builtin::HeldBack, message, remedy));
        }
        findings
    }

    async fn way_within_major(&self, blocker: &Blocker<'_>, provider: &Address, target: &Version) -> Option<Way> {
        let (series, code) = (Series::of(blocker.module.version.as_ref()?), blocker.caller.codebase);
        let mut releases = self.later_releases(&blocker.site.call(), blocker.module).await;
        releases.retain(|(release, _)| Series::of(release) == series);
        let old = code.reached_by([blocker.site.call()]);
        let suits_callers = |new: &Reached| {
            let mut callers =
                tops(code).into_iter().filter(|top| top.tree().iter().any(|module| module.dir == blocker.caller.dir));
            callers.all(|top| suits(top, provider, &old, new))
        };
        self.newest_that_allows(releases, provider, target, suits_callers).await
    }

    async fn newest_that_allows(
        &self,
        releases: Vec<(Version, Call)>,
        provider: &Address,
        target: &Version,
        is_suitable: impl Fn(&Reached) -> bool,
    ) -> Option<Way> {
        for (version, call) in releases.into_iter().rev().take(MAX_RELEASES_TRIED) {
            let remotes = self.read_all(BTreeSet::from([call.clone()])).await;
            let reached = Reached::of(&remotes, [call.clone()]);
            let requires = reached.constraint(provider);
            if reached.gaps.is_empty() && admits(&requires, target) && is_suitable(&reached) {
                return Some(Way { version, call, remotes });
            }
            // What is too new for this release is too new for those before it.
            if requires.range().is_below(target) {
                break;
            }
        }
        None
    }
}

impl Blocker<'_> {
    fn describe(&self, provider: &Address) -> String {
        let version = self.module.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let (name, location) = (code(self.site.name), code(&self.module.location));
        format!("The module {name} ({location}{version}) requires {provider} {}", code(&self.requires))
    }
}

fn blockers<'a>(top: Module<'a>, provider: &Address, target: &Version) -> Vec<Blocker<'a>> {
    let sites =
        top.tree().into_iter().flat_map(|caller| caller.remote_sites().into_iter().map(move |site| (caller, site)));
    let blocker = |(caller, site): (Module<'a>, CallSite<'a>)| {
        let requires = top.codebase.reached_by([site.call()]).constraint(provider);
        let module = top.codebase.remote(&site.call()).filter(|_| !admits(&requires, target))?;
        Some(Blocker { caller, site, module, requires })
    };
    sites.filter_map(blocker).collect()
}

/// It is the root that names a pre-release; a module need only leave room for it.
fn admits(requires: &Constraint, target: &Version) -> bool {
    requires.allows(target) || requires.allows(&Version::new(target.major, target.minor, target.patch))
}

/// Whether `top` can take the module's new release while its tool and its other providers stay as they are.
fn suits(top: Module, moving: &Address, old: &Reached, new: &Reached) -> bool {
    let overlap = |a: Constraint, b: Constraint| {
        let both = a.range().intersect(b.range());
        !both.is_below(&both.low)
    };
    let local = Codebase::providers(top.tree().into_iter());
    let can_stay = |provider: &&Address| match top.locked(provider) {
        _ if *provider == moving && local.contains(moving) => true,
        Some(entry) => new.constraint(provider).allows(&entry.version),
        None => top.lock().is_none() && overlap(top.tree_constraint(provider), new.constraint(provider)),
    };
    let leaves_stale_entry =
        old.providers().difference(&new.providers()).any(|gone| !local.contains(gone) && top.locked(gone).is_some());
    let pin = top.product().and_then(|product| top.pin(product)?.constraint()).unwrap_or_default();
    new.providers().iter().all(can_stay)
        && !leaves_stale_entry
        && overlap([top.required_version(), pin].iter().collect(), new.terraform())
}
