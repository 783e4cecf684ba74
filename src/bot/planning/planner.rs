//! Decides which upgrades run, and in which order they claim their branches.

use std::collections::BTreeSet;

use anyhow::Result;
use semver::Version;

use super::change::edited_roots;
use super::upgrades::Upgrades;
use super::waiting::{may_merge_by_itself, next_soak_end};
use super::{Change, DueChanges, Layout, TrackedModule};
use crate::bot::repo::{DefaultBranch, Repo, run_after_rewrite};
use crate::codebase::Address;
use crate::rewrite::Catalog;
use crate::store::{Ignore, Instructions, Mergeable, RequestedChange};

/// What people asked for comes first, and so wins where two changes want one branch.
pub async fn plan(repo: &Repo<'_>, base: &DefaultBranch, instructions: &Instructions) -> DueChanges {
    let mut planner = Planner::new(repo, base, instructions);
    for requested in &instructions.requested {
        planner.add_requested(requested).await;
    }
    planner.add_routine().await;
    let unapplied = &planner.due.unapplied() | &planner.upgrades.prepared;
    planner.due.keep_0_11_for(&unapplied);
    let combined = Box::pin(planner.combine()).await;
    if combined.is_err() {
        // Proposed one by one, they would stand beside the pull request that they are in.
        planner.due.changes.clear();
    }
    planner.keep_error(None, combined);
    planner.complete_changes().await;
    planner.judge_merges();
    planner.finish()
}

pub async fn plan_requested(
    repo: &Repo<'_>,
    base: &DefaultBranch,
    instructions: &Instructions,
    requested: &RequestedChange,
) -> DueChanges {
    let mut planner = Planner::new(repo, base, instructions);
    planner.add_requested(requested).await;
    planner.complete_changes().await;
    let mut due = planner.finish();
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
    /// The keys whose arrivals were brought up to date.
    pub followed: BTreeSet<String>,
}

impl<'a> Planner<'a> {
    fn new(repo: &'a Repo<'a>, base: &'a DefaultBranch, instructions: &'a Instructions) -> Self {
        let (layout, catalog) = (Layout::of(base), &repo.upgrader.catalog);
        let upgrades = Upgrades::new(repo.upgrader, layout, &instructions.applied);
        let due = DueChanges { arrivals: instructions.progress.arrivals.clone(), ..DueChanges::default() };
        Self { repo, base, layout, catalog, instructions, upgrades, due, followed: BTreeSet::new() }
    }

    /// The last that is done to each upgrade.
    async fn complete_changes(&mut self) {
        let DefaultBranch { settings, worktree, commit, .. } = self.base;
        for index in 0..self.due.changes.len() {
            let steps = self.steps_across_groups(&self.due.changes[index]);
            let change = &mut self.due.changes[index];
            change.upgrade.steps.splice(..0, steps);
            if !settings.after_rewrite.is_empty() {
                run_after_rewrite(self.repo, settings, worktree, *commit, &mut change.upgrade).await;
                // A command may have written in other roots.
                change.roots = edited_roots(&change.upgrade, self.layout);
            }
        }
    }

    fn finish(self) -> DueChanges {
        DueChanges { findings: self.upgrades.findings, prepared: self.upgrades.prepared, ..self.due }
    }

    /// Finds what may merge by itself, once it is known how far every group has got.
    fn judge_merges(&mut self) {
        let (settings, due) = (self.layout.settings, &mut self.due);
        if due.errors.is_empty() {
            due.arrivals.retain(|key, _| self.followed.contains(key) || due.unsure_of.contains_key(key));
        }
        if !due.changes.is_empty() {
            due.soak_end = next_soak_end(&due.arrivals, settings);
        }
        if !settings.has_any_auto_merge() {
            return;
        }
        let modules = TrackedModule::all(self.layout, self.catalog);
        for change in &due.changes {
            if may_merge_by_itself(change, &due.arrivals, settings, &all_that_moves(change, &modules)) {
                let mergeable =
                    Mergeable { digest: change.digest(), roots: change.roots.clone(), is_major: change.is_major };
                due.mergeable.insert(change.branch.clone(), mergeable);
            }
        }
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

    pub(super) fn mark_unsure(&mut self, provider: Option<&Address>) {
        self.due.is_unsure_of_all |= provider.is_none();
        let unsure = provider.map(|provider| (provider.to_string(), self.branch_subject(provider)));
        self.due.unsure_of.extend(unsure);
    }

    pub(super) fn add(&mut self, change: Change) {
        if self.due.changes.iter().all(|other| other.branch != change.branch) {
            self.due.changes.push(change);
        }
    }

    pub(super) fn branch_subject(&self, provider: &Address) -> String {
        let is_ambiguous =
            self.layout.upgradable(self.catalog).iter().any(|other| other.name == provider.name && other != provider);
        if is_ambiguous { provider.to_string().replace(['/', ':'], "-") } else { provider.name.clone() }
    }
}

/// What the change is for and what it takes along, each by its key and with its release.
fn all_that_moves(change: &Change, modules: &[TrackedModule]) -> Vec<(String, Version)> {
    let mut moved: Vec<_> =
        change.parts().iter().filter_map(|part| Some((part.key.clone()?, part.least_release()))).collect();
    moved.extend(change.upgrade.moves.iter().map(|it| (it.provider.to_string(), it.to.clone())));
    for (call, to) in change.upgrade.moved_calls() {
        let module = modules.iter().find(|module| module.calls.contains(&call.site.call()));
        moved.push((module.map(TrackedModule::key).unwrap_or_default(), to));
    }
    moved
}
