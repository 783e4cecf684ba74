//! Decides which upgrades run on which roots, and the branch of each.

use anyhow::Result;
use itertools::Itertools;
use semver::Version;

use super::layout::{clusters, uses};
use super::modules::as_word;
use super::upgrades::{Upgrades, Whole, is_held_back};
use super::{Change, DueChanges, Layout, Targets, TrackedModule, UpgradeRequest};
use crate::bot::repo::{BranchName, DefaultBranch, Purpose, Repo, run_after_rewrite};
use crate::codebase::{Address, Module, Product, Range, Series, Source};
use crate::config::Split;
use crate::finding::counted;
use crate::registry::FetchError;
use crate::rewrite::{Catalog, Stage};
use crate::store::{Ignore, Instructions, RequestedChange};
use crate::upgrade::{Goal, Target, Upgrade};

/// What people asked for comes first, and so wins where two changes want one branch.
pub async fn plan(repo: &Repo<'_>, base: &DefaultBranch, instructions: &Instructions) -> DueChanges {
    let mut planner = Planner::new(repo, base, instructions);
    for requested in &instructions.requested {
        planner.add_requested(requested).await;
    }
    planner.add_routine().await;
    let mut due = planner.finish().await;
    due.keep_0_11_for(&due.unapplied());
    due
}

pub async fn plan_requested(
    repo: &Repo<'_>,
    base: &DefaultBranch,
    instructions: &Instructions,
    requested: &RequestedChange,
) -> DueChanges {
    let mut planner = Planner::new(repo, base, instructions);
    planner.add_requested(requested).await;
    let mut due = planner.finish().await;
    if due.changes.iter().any(Change::converts_the_language) {
        due.keep_0_11_for(&plan(repo, base, instructions).await.unapplied());
    }
    due
}

pub(super) struct Planner<'a> {
    pub repo: &'a Repo<'a>,
    pub base: &'a DefaultBranch,
    pub layout: Layout<'a>,
    pub catalog: &'a Catalog,
    pub instructions: &'a Instructions,
    pub upgrades: Upgrades<'a>,
    pub due: DueChanges,
}

/// Roots that share a pull request, unless they are split by directory.
#[derive(Clone)]
pub(super) struct Group<'a> {
    /// From the settings, or the folder that was asked for.
    pub name: Option<String>,
    pub roots: Vec<Module<'a>>,
}

/// What is due for one provider or module in one group.
pub(super) struct Bumps {
    pub changes: Vec<Change>,
    /// Whether any of the roots has yet to move, even if it is held back.
    pub is_behind: bool,
    /// The lowest release that any of them is on.
    pub in_use: Version,
}

impl<'a> Planner<'a> {
    fn new(repo: &'a Repo<'a>, base: &'a DefaultBranch, instructions: &'a Instructions) -> Self {
        let (layout, catalog) = (Layout::of(base), &repo.upgrader.catalog);
        let upgrades = Upgrades::new(repo.upgrader, layout, &instructions.applied);
        Self { repo, base, layout, catalog, instructions, upgrades, due: DueChanges::default() }
    }

    async fn finish(mut self) -> DueChanges {
        let DefaultBranch { settings, worktree, commit, .. } = self.base;
        for change in &mut self.due.changes {
            run_after_rewrite(self.repo, settings, worktree, *commit, &mut change.upgrade).await;
        }
        DueChanges { findings: self.upgrades.findings, prepared: self.upgrades.prepared, ..self.due }
    }

    /// Upgrades come before clean-up, since the limits may leave room for only some.
    async fn add_routine(&mut self) {
        let mut providers = self.layout.upgradable(self.catalog);
        providers.retain(|provider| {
            !self.base.settings.skips(provider)
                && !self.instructions.ignored.contains(&(provider.to_string(), Ignore::Provider))
        });
        for provider in &providers {
            let result = self.add_bumps(provider, None).await;
            self.keep_error(Some(provider), result);
        }
        if self.base.settings.modules {
            for module in TrackedModule::all(self.layout, self.catalog) {
                self.add_module(&module, None).await;
            }
        }
        let result = self.add_own_packs().await;
        self.keep_error(None, result);
        if self.base.settings.cleanup {
            for provider in providers.iter().map(Some).chain([None]) {
                let result = self.add_cleanup(provider).await;
                self.keep_error(provider, result);
            }
        }
    }

    async fn add_requested(&mut self, requested: &RequestedChange) {
        match requested {
            RequestedChange::Upgrade { provider: key, .. } if TrackedModule::name_in(key).is_some() => {
                if let Some(module) = TrackedModule::all(self.layout, self.catalog).iter().find(|it| it.key() == *key) {
                    self.add_module(module, Some(requested)).await;
                }
            }
            RequestedChange::Upgrade { provider, .. } => {
                let is_it = |used: &Address| used.to_string() == *provider && !self.base.settings.skips(used);
                if let Some(provider) = self.layout.upgradable(self.catalog).into_iter().find(is_it) {
                    let result = self.add_bumps(&provider, Some(requested)).await;
                    self.keep_error(Some(&provider), result);
                }
            }
            RequestedChange::Migrate { rule } => {
                let result = self.add_migration(rule.as_deref(), requested).await;
                self.keep_error(None, result);
            }
        }
    }

    /// One provider's trouble leaves its branches as they are, and stops no other.
    fn keep_error(&mut self, provider: Option<&Address>, result: Result<()>) {
        if let Err(error) = result {
            self.due.errors.push(error);
            self.mark_unsure(provider);
        }
    }

    fn mark_unsure(&mut self, provider: Option<&Address>) {
        self.due.is_unsure_of_all |= provider.is_none();
        let unsure = provider.map(|provider| (provider.to_string(), self.branch_subject(provider)));
        self.due.unsure_of.extend(unsure);
    }

    pub(super) fn add(&mut self, change: Change) {
        if self.due.changes.iter().all(|other| other.branch != change.branch) {
            self.due.changes.push(change);
        }
    }

    fn branch_subject(&self, provider: &Address) -> String {
        let is_ambiguous =
            self.layout.upgradable(self.catalog).iter().any(|other| other.name == provider.name && other != provider);
        if is_ambiguous { provider.to_string().replace(['/', ':'], "-") } else { provider.name.clone() }
    }

    pub(super) fn groups(&self, provider: Option<&Address>, dir: Option<&str>) -> Vec<Group<'a>> {
        let mut roots = self.layout.roots_under(dir.unwrap_or("."));
        if let Some(provider) = provider {
            roots.retain(|root| uses(*root, provider, self.catalog));
        }
        if let Some(dir) = dir {
            return vec![Group { name: Some(self.layout.branch_part(dir)), roots }];
        }
        let groups = self.layout.groups(roots).into_iter();
        groups.map(|(name, roots)| Group { name: name.map(str::to_owned), roots }).collect()
    }

    async fn add_bumps(&mut self, provider: &Address, requested: Option<&RequestedChange>) -> Result<()> {
        let (asked, dir) = match requested {
            Some(RequestedChange::Upgrade { version, dir, .. }) => (Some(version.as_str()), dir.as_deref()),
            _ => (None, None),
        };
        let groups = self.groups(Some(provider), dir);
        let mut targets = match Targets::new(self.repo, self.base, provider, self.instructions, asked).await {
            Ok(targets) => targets,
            Err(error) => {
                // The upgrade reports it as a finding. Its edits are dropped: they are not checked against the settings.
                self.mark_unsure(Some(provider));
                let roots: Vec<Module> = groups.into_iter().flat_map(|group| group.roots).collect();
                let request = UpgradeRequest::new(Goal::upgrade(Vec::new()), &self.base.settings, Some(provider));
                self.upgrades.run(&roots, &request).await?;
                // A job that fails is tried again.
                return if FetchError::is_transient(&error) { Err(error) } else { Ok(()) };
            }
        };
        let bumps = async |planner: &mut Self, group: &Group<'a>, cap: Option<&Version>| {
            planner.bumps(group, &mut targets, cap).await
        };
        self.add_by_group(groups, requested, bumps).await?;
        self.due.may_change |= targets.has_young;
        Ok(())
    }

    /// A group gets only what those before it have. `bumps` is given a group, and the release that it may not pass.
    pub(super) async fn add_by_group(
        &mut self,
        groups: Vec<Group<'a>>,
        requested: Option<&RequestedChange>,
        mut bumps: impl AsyncFnMut(&mut Self, &Group<'a>, Option<&Version>) -> Result<Bumps>,
    ) -> Result<()> {
        // The first group that is behind, and the release that all those before have got to.
        let mut leader: Option<(String, Version)> = None;
        for group in groups {
            let Bumps { changes: due, is_behind, in_use } = bumps(self, &group, None).await?;
            if let Some((_, reached)) = &leader {
                for change in bumps(self, &group, Some(reached)).await?.changes {
                    if due.iter().all(|full| full.target != change.target) {
                        self.add(Change { requested: requested.cloned(), ..change });
                    }
                }
            }
            let first = leader.as_ref().map(|(name, _)| name.clone());
            for change in due {
                self.add(Change { requested: requested.cloned(), waits_for: first.as_deref().map(behind), ..change });
            }
            if is_behind {
                let reached = leader.map(|(_, reached)| reached).into_iter().fold(in_use, Version::min);
                leader = first.or(group.name).map(|name| (name, reached));
            }
        }
        Ok(())
    }

    async fn bumps(&mut self, group: &Group<'a>, targets: &mut Targets<'_>, cap: Option<&Version>) -> Result<Bumps> {
        let (mut changes, mut is_behind, provider) = (Vec::new(), false, targets.provider);
        let name = self.branch_subject(provider);
        for (target, roots) in targets.assign(&group.roots, cap).await? {
            let goal = Goal::upgrade(vec![Target::provider(provider, &target)]);
            let request = UpgradeRequest::new(goal, &self.base.settings, Some(provider)).within(&targets.restrictions);
            for (part, upgrade) in self.split(Group { name: group.name.clone(), roots }, &request).await? {
                is_behind |= upgrade.findings_in(&upgrade.before).iter().any(is_held_back);
                let series = Series::of(&target);
                let (purpose, subject) = match (upgrade.moves.first(), upgrade.prepares.first()) {
                    (Some(moved), _) => {
                        (Purpose::Upgrade, format!("Upgrade {}{}", moved.describe(), with_modules(&upgrade)))
                    }
                    (None, Some(_)) => (Purpose::FirstStage, format!("Prepare for {provider} {series}")),
                    (None, None) if upgrade.changed_files().is_empty() => continue,
                    (None, None) => match Product::of(provider) {
                        Some(product) => (Purpose::Upgrade, format!("Rewrite backend settings that {product} refuses")),
                        None => (Purpose::Upgrade, format!("Move to the source address {provider}")),
                    },
                };
                let branch = BranchName { subject: name.clone(), series, purpose, part };
                let change = Change::new(branch, subject, upgrade, Some(provider));
                changes.push(Change { target: Some(target.clone()), ..change });
            }
        }
        is_behind |= !changes.is_empty();
        let in_use = group.roots.iter().map(|root| targets.in_use(*root).unwrap_or(Range::ANY.low)).min();
        Ok(Bumps { changes, is_behind, in_use: in_use.unwrap_or(Range::ANY.low) })
    }

    async fn add_cleanup(&mut self, provider: Option<&Address>) -> Result<()> {
        let (branch, syntax) = match provider {
            None => (BranchName::for_language(), "Terraform".to_owned()),
            Some(program) if Product::of(program).is_some() => (
                BranchName { subject: format!("{}-backend", program.name), ..BranchName::for_language() },
                "backend".to_owned(),
            ),
            Some(provider) => {
                let packs = self.catalog.packs_for(provider);
                let pack = packs.iter().rfind(|pack| pack.rules.iter().any(|rule| rule.stage == Stage::Cleanup));
                let Some(pack) = pack else { return Ok(()) };
                (BranchName::new(self.branch_subject(provider), &pack.since), provider.to_string())
            }
        };
        let request = UpgradeRequest::new(Goal::Cleanup, &self.base.settings, provider);
        let mut leader = None;
        for group in self.groups(provider, None) {
            let waits_for = leader.as_deref().map(behind);
            for (part, upgrade) in self.split(group.clone(), &request).await? {
                if !upgrade.changed_files().is_empty() {
                    let branch = BranchName { purpose: Purpose::Cleanup, part, ..branch.clone() };
                    let change = Change::new(branch, format!("Clean up deprecated {syntax} syntax"), upgrade, provider);
                    self.add(Change { waits_for: waits_for.clone(), ..change });
                    leader = leader.or(group.name.clone());
                }
            }
        }
        Ok(())
    }

    async fn add_migration(&mut self, name: Option<&str>, requested: &RequestedChange) -> Result<()> {
        let (catalog, settings, code) = (self.catalog, &self.base.settings, &self.base.worktree.codebase);
        let (mut branch, subject, request) = if let Some(name) = name {
            // The operator may have taken the rule away since.
            let Some((pack, _)) = catalog.named(name).unwrap_or_default().pop() else { return Ok(()) };
            let request = UpgradeRequest::migration_by(name, catalog, settings, code)?;
            (BranchName::new(pack.provider.name.clone(), &pack.since), format!("Apply {name}"), request)
        } else {
            let request = UpgradeRequest::migration(settings, code, true);
            (BranchName::for_language(), "Rewrite outdated syntax".to_owned(), request)
        };
        let rule = name.and_then(|name| catalog.rule(name)?.1.id.split_once('/'));
        branch.part = Some(rule.map_or("migrate", |(_, rule)| rule).to_owned());
        let upgrade = self.upgrades.run(&self.layout.entry_modules(), &request).await?;
        if !upgrade.changed_files().is_empty() {
            self.add(Change { requested: Some(requested.clone()), ..Change::new(branch, subject, upgrade, None) });
        }
        Ok(())
    }

    /// One upgrade for each pull request, with the last part of its branch's name. Some may change nothing.
    pub(super) async fn split(
        &mut self,
        group: Group<'a>,
        request: &UpgradeRequest,
    ) -> Result<Vec<(Option<String>, Upgrade)>> {
        let Group { name, mut roots } = group;
        if name.is_some() || self.base.settings.split == Split::Repository {
            return Ok(vec![(name, self.upgrades.run_if_applied(&roots, request).await?)]);
        }
        let mut parts = Vec::new();
        // Where a `first` stage is due, an upgrade holds nothing else, so the rest may take another pass.
        while !roots.is_empty() {
            let upgrade = self.upgrades.run_if_applied(&roots, request).await?;
            let (clusters, whole) = (clusters(&roots, &upgrade), Whole::of(&upgrade));
            if clusters.is_empty() {
                break;
            }
            for cluster in clusters {
                roots.retain(|root| cluster.iter().all(|member| member.dir != root.dir));
                let share = Box::pin(self.upgrades.share_of(&whole, &cluster, request)).await?;
                parts.push((Some(self.layout.branch_part(cluster[0].dir)), share));
            }
        }
        Ok(parts)
    }
}

fn behind(group: &str) -> String {
    format!("the group `{group}` goes first")
}

fn with_modules(upgrade: &Upgrade) -> String {
    let moved = upgrade.moved_calls().into_iter().filter_map(|(call, to)| {
        Some(format!("{} {to}", as_word(&call.site.call().source.parse::<Source>().ok()?.short_module_name())))
    });
    along_with(moved, "module")
}

/// The end of a title, such as ", with the modules eks 21.0.0 and vpc 6.0.1".
pub(super) fn along_with(others: impl Iterator<Item = String>, kind: &str) -> String {
    match &others.sorted().dedup().collect_vec()[..] {
        [] => String::new(),
        [only] => format!(", with the {kind} {only}"),
        [first, second] => format!(", with the {kind}s {first} and {second}"),
        all => format!(", with {}", counted(all.len(), kind)),
    }
}
