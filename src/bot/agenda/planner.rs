//! Works out the agenda: which upgrades run on which roots, and the branch of each.

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

use super::layout::{Layout, clusters};
use super::parts::Whole;
use super::running::is_held_back;
use super::{Agenda, Change, Targets, migration, request};
use crate::bot::visit::{BRANCH_PREFIX, Base};
use crate::codebase::{Address, Codebase, Module, Range, Series};
use crate::config::Split;
use crate::registry::FetchError;
use crate::rewrite::Stage;
use crate::store::{Ignore, Instructions, Wish};
use crate::upgrade::{Request, Upgrade, Upgrader};

/// What the branches for the language itself start with.
const LANGUAGE: &str = "regrade/terraform-1";

pub struct Planner<'a> {
    pub base: &'a Base<'a>,
    pub layout: Layout<'a>,
    pub upgrader: &'a Upgrader,
    pub instructions: &'a Instructions,
    pub agenda: Agenda,
}

/// Roots that share a pull request, unless they are split by directory.
struct Slice<'a> {
    /// A group's, or the folder that was asked for.
    name: Option<String>,
    roots: Vec<Module<'a>>,
}

impl<'a> Planner<'a> {
    pub fn new(base: &'a Base<'a>, instructions: &'a Instructions) -> Self {
        Self::within(base, base.layout(), instructions)
    }

    pub fn within(base: &'a Base<'a>, layout: Layout<'a>, instructions: &'a Instructions) -> Self {
        let problems = layout.worktree.problems.iter().filter(|(dir, _)| !layout.leaves_out(dir));
        let findings = problems.map(|(_, finding)| finding.clone()).collect();
        let agenda = Agenda { findings, is_settled: true, ..Agenda::default() };
        Self { base, layout, upgrader: &base.visit.site.bot.upgrader, instructions, agenda }
    }

    /// Upgrades come before clean-up, since the limits may leave room for only some.
    pub async fn add_routine(&mut self) {
        let mut providers = self.layout.providers();
        providers.retain(|provider| {
            !self.base.settings.skips(provider)
                && !self.instructions.ignored.contains(&(provider.to_string(), Ignore::Provider))
        });
        for provider in &providers {
            let result = self.add_bumps(provider, None).await;
            self.note(Some(provider), result);
        }
        let result = self.add_module_moves().await;
        self.note(None, result);
        for provider in providers.iter().map(Some).chain([None]).filter(|_| self.base.settings.cleanup) {
            let result = self.add_cleanup(provider).await;
            self.note(provider, result);
        }
    }

    pub async fn add_wish(&mut self, wish: &Wish) {
        match wish {
            Wish::Upgrade { provider, .. } => {
                let is_it = |used: &Address| used.to_string() == *provider && !self.base.settings.skips(used);
                if let Some(provider) = self.layout.providers().into_iter().find(is_it) {
                    let result = self.add_bumps(&provider, Some(wish)).await;
                    self.note(Some(&provider), result);
                }
            }
            Wish::Migrate { rule } => {
                let result = self.add_migration(rule.as_deref(), wish).await;
                self.note(None, result);
            }
        }
    }

    /// One provider's trouble leaves its branches as they are, and stops no other.
    fn note(&mut self, provider: Option<&Address>, result: Result<()>) {
        if let Err(error) = result {
            self.agenda.errors.push(error);
            self.doubt(provider);
        }
    }

    fn doubt(&mut self, provider: Option<&Address>) {
        let stem = provider.map_or(BRANCH_PREFIX.to_owned(), |provider| self.stem(provider));
        self.agenda.unsure.push((stem, provider.map(Address::to_string)));
    }

    fn add(&mut self, change: Change) {
        let is_taken = self.agenda.changes.iter().any(|other| other.branch == change.branch);
        self.agenda.changes.extend((!is_taken).then_some(change));
    }

    fn stem(&self, provider: &Address) -> String {
        let is_ambiguous = self.layout.providers().iter().any(|other| other.name == provider.name && other != provider);
        let name = if is_ambiguous { provider.to_string().replace(['/', ':'], "-") } else { provider.name.clone() };
        format!("{BRANCH_PREFIX}{name}-")
    }

    fn slices(&self, provider: Option<&Address>, dir: Option<&str>) -> Vec<Slice<'a>> {
        let mut roots = dir.map_or_else(|| self.layout.roots(), |dir| self.layout.roots_under(dir));
        roots.retain(|root| {
            provider.is_none_or(|provider| Codebase::providers(root.tree().into_iter()).contains(provider))
        });
        match dir {
            Some(dir) => vec![Slice { name: Some(self.layout.suffix(dir)), roots }],
            None => {
                let groups = self.layout.groups(roots).into_iter();
                groups.map(|(name, roots)| Slice { name: name.map(str::to_owned), roots }).collect()
            }
        }
    }

    async fn add_bumps(&mut self, provider: &Address, wish: Option<&Wish>) -> Result<()> {
        let (asked, dir) = match wish {
            Some(Wish::Upgrade { version, dir, .. }) => (Some(version.as_str()), dir.as_deref()),
            _ => (None, None),
        };
        let slices = self.slices(Some(provider), dir);
        let mut targets = match Targets::new(self.base, provider, self.instructions, asked).await {
            Ok(targets) => targets,
            Err(error) => {
                // The upgrade has the words for it. Whatever else it comes to has not been held against the settings.
                self.doubt(Some(provider));
                let roots: Vec<Module> = slices.into_iter().flat_map(|slice| slice.roots).collect();
                self.run(&roots, &request(&self.base.settings, Some(provider))).await?;
                // A job that fails is tried again.
                return if FetchError::is_passing(&error) { Err(error) } else { Ok(()) };
            }
        };
        // The first group that is behind, and the release that all those before have got to.
        let mut leader: Option<(String, Version)> = None;
        for slice in slices {
            let (due, is_behind) = self.bumps(provider, &slice, &mut targets, None).await?;
            let mut changes = Vec::new();
            if let Some((_, reached)) = &leader {
                let (allowed, _) = self.bumps(provider, &slice, &mut targets, Some(reached)).await?;
                changes
                    .extend(allowed.into_iter().filter(|change| due.iter().all(|full| full.target != change.target)));
            }
            let first = leader.as_ref().map(|(name, _)| name.clone());
            changes.extend(due.into_iter().map(|change| Change { waits_for: first.as_deref().map(behind), ..change }));
            changes.into_iter().for_each(|change| self.add(Change { wish: wish.cloned(), ..change }));
            if is_behind {
                let in_use = slice.roots.iter().map(|root| targets.in_use(*root).unwrap_or(Range::ANY.low));
                let reached = in_use.chain(leader.map(|(_, reached)| reached)).min().unwrap_or(Range::ANY.low);
                leader = first.or(slice.name).map(|name| (name, reached));
            }
        }
        self.agenda.is_settled &= !targets.has_young;
        Ok(())
    }

    /// Also says whether any of the roots has yet to move, be it held back.
    async fn bumps(
        &mut self,
        provider: &Address,
        slice: &Slice<'a>,
        targets: &mut Targets<'_>,
        cap: Option<&Version>,
    ) -> Result<(Vec<Change>, bool)> {
        let (mut changes, mut is_behind, stem) = (Vec::new(), false, self.stem(provider));
        for (target, roots) in targets.assign(&slice.roots, cap).await? {
            let mut request =
                Request { to: Some(target.to_string().parse()?), ..request(&self.base.settings, Some(provider)) };
            for (suffix, upgrade) in self.split(slice, roots, &mut request).await? {
                is_behind |= upgrade.findings_in(&upgrade.before).iter().any(is_held_back);
                let series = Series::of(&target);
                let (stage, subject) = match (upgrade.moves.first(), upgrade.prepares.first()) {
                    (Some(moved), _) => ("", format!("Upgrade {}", moved.describe())),
                    (None, Some(_)) => ("-first", format!("Prepare for {provider} {series}")),
                    (None, None) => continue,
                };
                let branch = format!("{stem}{series}{stage}{suffix}");
                changes
                    .push(Change { target: Some(target.clone()), ..change(branch, subject, upgrade, Some(provider)) });
            }
        }
        is_behind |= !changes.is_empty();
        Ok((changes, is_behind))
    }

    async fn add_cleanup(&mut self, provider: Option<&Address>) -> Result<()> {
        let (stem, subject) = match provider {
            None => (LANGUAGE.to_owned(), "Clean up deprecated Terraform syntax".to_owned()),
            Some(provider) => {
                let packs = self.upgrader.catalog.packs_for(provider);
                let Some(pack) = packs.iter().rfind(|pack| pack.rules.iter().any(|rule| rule.stage == Stage::Cleanup))
                else {
                    return Ok(());
                };
                (
                    format!("{}{}", self.stem(provider), Series::of(&pack.since)),
                    format!("Clean up deprecated {provider} syntax"),
                )
            }
        };
        let mut request = Request { only_cleanup: true, ..request(&self.base.settings, provider) };
        let mut leader = None;
        for slice in self.slices(provider, None) {
            let mut parts = self.split(&slice, slice.roots.clone(), &mut request).await?;
            parts.retain(|(_, upgrade)| !upgrade.changed_files().is_empty());
            let next_leader = leader.clone().or(slice.name.filter(|_| !parts.is_empty()));
            for (suffix, upgrade) in parts {
                let change = change(format!("{stem}-cleanup{suffix}"), subject.clone(), upgrade, provider);
                self.add(Change { waits_for: leader.as_deref().map(behind), ..change });
            }
            leader = next_leader;
        }
        Ok(())
    }

    /// One pull request for each module that the operator has packs for.
    async fn add_module_moves(&mut self) -> Result<()> {
        let newest: BTreeMap<&String, &Version> =
            self.upgrader.catalog.module_packs().map(|pack| (&pack.provider.name, &pack.since)).collect();
        for (name, release) in newest {
            let request = Request { rules: vec![name.clone()], ..request(&self.base.settings, None) };
            let upgrade = self.run(&self.layout.roots(), &request).await?;
            if !upgrade.changed_files().is_empty() {
                let branch = format!("{BRANCH_PREFIX}module-{name}-{}", Series::of(release));
                self.add(change(branch, format!("Upgrade the module {name} to {release}"), upgrade, None));
            }
        }
        Ok(())
    }

    async fn add_migration(&mut self, name: Option<&str>, wish: &Wish) -> Result<()> {
        let catalog = &self.upgrader.catalog;
        let (branch, subject) = match name.map(|name| (name, catalog.named(name).unwrap_or_default().pop())) {
            None => (format!("{LANGUAGE}--migrate"), "Rewrite outdated syntax".to_owned()),
            Some((name, Some((pack, _)))) => {
                let end =
                    catalog.rule(name).and_then(|(_, rule)| rule.id.split_once('/')).map_or("migrate", |(_, end)| end);
                (
                    format!("{BRANCH_PREFIX}{}-{}--{end}", pack.provider.name, Series::of(&pack.since)),
                    format!("Apply {name}"),
                )
            }
            // The operator has taken the rule away since.
            Some((_, None)) => return Ok(()),
        };
        let mut request = migration(catalog, &self.base.settings, name, &self.layout.worktree.codebase)?;
        request.cleanup |= request.bumped_from.is_some();
        let upgrade = self.run(&self.layout.roots(), &request).await?;
        if !upgrade.changed_files().is_empty() {
            self.add(Change { wish: Some(wish.clone()), ..change(branch, subject, upgrade, None) });
        }
        Ok(())
    }

    /// One upgrade for each pull request, with the end of its branch's name. Some may change nothing.
    async fn split(
        &mut self,
        slice: &Slice<'_>,
        mut roots: Vec<Module<'a>>,
        request: &mut Request,
    ) -> Result<Vec<(String, Upgrade)>> {
        if slice.name.is_some() || self.base.settings.split == Split::Repository {
            let suffix = slice.name.as_ref().map(|name| format!("--{name}")).unwrap_or_default();
            return Ok(vec![(suffix, self.run_if_applied(&roots, request).await?)]);
        }
        let mut parts = Vec::new();
        // Where a `first` stage is due, an upgrade holds nothing else, so the rest may take another round.
        while !roots.is_empty() {
            let upgrade = self.run_if_applied(&roots, request).await?;
            let (clusters, whole) = (clusters(&roots, &upgrade), Whole::of(&upgrade));
            if clusters.is_empty() {
                break;
            }
            for cluster in clusters {
                roots.retain(|root| cluster.iter().all(|member| member.dir != root.dir));
                let suffix = format!("--{}", self.layout.suffix(cluster[0].dir));
                parts.push((suffix, Box::pin(self.share_of(&whole, &cluster, request)).await?));
            }
        }
        Ok(parts)
    }
}

fn behind(group: &str) -> String {
    format!("the group `{group}` goes first")
}

fn change(branch: String, subject: String, upgrade: Upgrade, provider: Option<&Address>) -> Change {
    Change { branch, subject, upgrade, provider: provider.cloned(), target: None, wish: None, waits_for: None }
}
