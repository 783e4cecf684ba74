//! The planner's upgrades of remote modules by themselves: which calls move, and to which major.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use chrono::Utc;
use itertools::Itertools;
use semver::Version;

use super::declined::declined_in;
use super::groups::{Bumps, Group};
use super::planner::Planner;
use super::provider_bumps::along_with;
use super::targets::restrictions;
use super::{Change, TrackedModule, UpgradeRequest};
use crate::bot::repo::{BranchName, Purpose};
use crate::codebase::{Module, Series};
use crate::store::RequestedChange;
use crate::upgrade::{Dependency, Goal, Restrictions, Target, VersionChoice};

/// Each is a folder and the name of a block.
type Calls = BTreeSet<(String, String)>;

/// What holds for one module in every group.
struct ModuleTargets<'m> {
    module: &'m TrackedModule,
    choice: VersionChoice,
    restrictions: Restrictions,
    takes_minors: bool,
    left_to_providers: Calls,
}

/// What goes to one major.
#[derive(Default)]
struct Assigned<'a> {
    calls: Calls,
    roots: Vec<Module<'a>>,
}

impl<'a> Planner<'a> {
    /// One module's trouble leaves its branches as they are, and stops no other.
    pub(super) async fn add_module(&mut self, module: &TrackedModule, requested: Option<&RequestedChange>) {
        let gaps = self.base.worktree.codebase.reached_by(module.calls.iter().cloned()).gaps;
        let mut is_unsure = !gaps.is_empty();
        if gaps.iter().all(|gap| !gap.is_transient)
            && let Err(error) = Box::pin(self.add_module_bumps(module, requested)).await
        {
            self.due.errors.push(error);
            is_unsure = true;
        }
        if is_unsure {
            self.due.unsure_of.insert(module.key(), module.subject.clone());
        }
    }

    async fn add_module_bumps(&mut self, module: &TrackedModule, requested: Option<&RequestedChange>) -> Result<()> {
        let asked = requested.and_then(RequestedChange::version);
        let choice = match asked {
            None | Some("") => VersionChoice::Newest,
            Some(version) => VersionChoice::Matching(version.parse()?),
        };
        let settings = &self.base.settings;
        let mut restrictions = restrictions(settings, self.instructions, asked.map(|_| module.key()).as_deref());
        if !matches!(&choice, VersionChoice::Matching(prefix) if prefix.is_whole()) {
            let young = self.young_releases(module).await?;
            self.due.may_change |= !young.is_empty();
            restrictions.add(Dependency::Module(module.name.clone()), move |release| !young.contains(release));
        }
        let left_to_providers = if asked.is_some() { Calls::new() } else { self.moved_for_providers(module).await? };
        let takes_minors = settings.minors || asked.is_some();
        let targets = ModuleTargets { module, choice, restrictions, takes_minors, left_to_providers };
        let bumps = async |planner: &mut Self, group: &Group<'a>, cap: Option<&Version>| {
            planner.module_bumps(group, &targets, cap).await
        };
        let mut roots = self.roots(None, requested);
        roots.retain(|root| !module.calls_under(*root, self.layout).is_empty());
        self.add_by_group(&module.key(), roots, requested, bumps).await
    }

    /// Neither a tag nor the registry's protocol says when a module was released, so it counts from when it was seen.
    async fn young_releases(&self, module: &TrackedModule) -> Result<BTreeSet<Version>> {
        let (min_age, mut releases) = (self.base.settings.min_release_age, BTreeSet::new());
        if min_age.is_zero() {
            return Ok(releases);
        }
        let reader = self.repo.upgrader.module_reader(&self.base.worktree);
        for call in &module.calls {
            let Some(current) = self.base.worktree.codebase.remote(call) else { continue };
            releases.extend(reader.later_releases(call, current).await.into_iter().map(|(release, _)| release));
        }
        let seen = self.repo.store.first_seen(&module.key(), &releases).await?;
        releases.retain(|release| {
            let age = seen.get(&release.to_string()).and_then(|since| (Utc::now() - *since).to_std().ok());
            age.is_none_or(|age| age < min_age)
        });
        Ok(releases)
    }

    /// The calls that a provider's pull request moves, unless someone has closed that.
    async fn moved_for_providers(&self, module: &TrackedModule) -> Result<Calls> {
        let mut calls = Calls::new();
        for change in self.due.changes.iter().filter(|change| change.provider.is_some()) {
            let mut moved = change.upgrade.moved_calls();
            moved.retain(|(call, _)| module.calls.contains(&call.site.call()));
            if !moved.is_empty() && declined_in(self.repo, self.base, change).await?.is_none() {
                calls.extend(moved.iter().map(|(call, _)| call.key()));
            }
        }
        Ok(calls)
    }

    async fn module_bumps(
        &mut self,
        group: &Group<'a>,
        targets: &ModuleTargets<'_>,
        cap: Option<&Version>,
    ) -> Result<Bumps> {
        let ModuleTargets { module, choice, .. } = targets;
        let (dependency, mut restrictions) = (Dependency::Module(module.name.clone()), targets.restrictions.clone());
        if let Some(cap) = cap.cloned() {
            restrictions.add(dependency.clone(), move |release| *release <= cap);
        }
        let mut bumps = Bumps { changes: Vec::new(), is_behind: false, in_use: BTreeMap::new() };
        for root in &group.roots {
            let calls = module.calls_under(*root, self.layout);
            bumps.is_behind |= calls.iter().any(|call| targets.left_to_providers.contains(&call.key()));
            let lowest = calls.iter().filter_map(|call| call.module.version.clone()).min();
            bumps.in_use.extend(lowest.map(|version| (root.dir.to_owned(), version)));
        }
        for (series, Assigned { calls, roots }) in self.assign(group, targets, &restrictions).await? {
            bumps.is_behind = true;
            let goal = Goal::upgrade(vec![Target { dependency: dependency.clone(), to: choice.clone() }]);
            let mut request = UpgradeRequest::new(goal, &self.base.settings, None).within(&restrictions);
            request.options.only_calls = Some(calls);
            for (part, upgrade) in self.split(Group { name: group.name.clone(), roots }, &request).await? {
                let mut moved = upgrade.moved_calls();
                moved.retain(|(call, _)| module.calls.contains(&call.site.call()));
                let Some(target) = moved.iter().map(|(_, to)| to.clone()).max() else { continue };
                let from = moved.iter().filter_map(|(call, _)| call.module.version.as_ref()).all_equal_value();
                let versions = from.map_or(format!("to {target}"), |from| format!("{from} → {target}"));
                let name = module.subject.trim_start_matches("module-");
                let providers = upgrade.moves.iter().map(|moved| format!("{} {}", moved.provider, moved.to));
                let title = format!("Upgrade the module {name} {versions}{}", along_with(providers, "provider"));
                let (subject, series) = (module.subject.clone(), series.clone());
                let branch = BranchName { subject, series, purpose: Purpose::Upgrade, part };
                let change = Change::new(branch, title, upgrade, None, self.layout);
                bumps.changes.push(change.moving(module.key(), target, &request));
            }
        }
        Ok(bumps)
    }

    /// The group's calls by the major that each can reach. The upgrade makes the same choice again.
    async fn assign(
        &mut self,
        group: &Group<'a>,
        targets: &ModuleTargets<'_>,
        restrictions: &Restrictions,
    ) -> Result<BTreeMap<Series, Assigned<'a>>> {
        let (repo, base, mut assigned) = (self.repo, self.base, BTreeMap::<Series, Assigned>::new());
        let reader = repo.upgrader.module_reader(&base.worktree).within(restrictions);
        for root in &group.roots {
            for call in targets.module.calls_under(*root, self.layout) {
                if targets.left_to_providers.contains(&call.key()) {
                    continue;
                }
                let (release, finding) = call.choose(&reader, &targets.choice, false).await;
                let (from, to) =
                    (call.module.version.as_ref().map(Series::of), release.map(|it| Series::of(&it.version)));
                let Some(series) = to.filter(|to| targets.takes_minors || Some(to) != from.as_ref()) else {
                    self.upgrades.findings.extend(finding);
                    continue;
                };
                let entry = assigned.entry(series).or_default();
                entry.calls.insert(call.key());
                if entry.roots.last().is_none_or(|last| last.dir != root.dir) {
                    entry.roots.push(*root);
                }
            }
        }
        // A release that is out of reach for a while must not make its pull request look obsolete.
        if let Some(gap) = reader.outage().await {
            bail!("a module's release could not be read: {gap}");
        }
        Ok(assigned)
    }

    /// The operator's packs on the calls that have reached their release. With `modules = false`, they also move calls.
    pub(super) async fn add_own_packs(&mut self) -> Result<()> {
        let (settings, packs) = (&self.base.settings, self.catalog.own_module_packs());
        for (name, release) in BTreeMap::from_iter(packs.map(|pack| (&pack.provider.name, &pack.since))) {
            let request = UpgradeRequest::new(Goal::Rules(vec![name.clone()]), settings, None);
            let mut request = request.within(&restrictions(settings, self.instructions, None));
            request.options.only_calls = settings.modules.then(Calls::new);
            let upgrade = self.upgrades.run(&self.layout.entry_modules(), &request).await?;
            if !upgrade.changed_files().is_empty() {
                let branch = BranchName::new(format!("module-{name}"), release);
                self.add(Change::new(
                    branch,
                    format!("Upgrade the module {name} to {release}"),
                    upgrade,
                    None,
                    self.layout,
                ));
            }
        }
        Ok(())
    }
}
