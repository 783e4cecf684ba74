//! Puts several upgrades into one pull request: a repository's minors, and the providers that the settings group.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::Utc;
use itertools::Itertools;
use semver::Version;

use super::declined::declined_in;
use super::planner::Planner;
use super::upgrades::Upgrades;
use super::{Change, Layout, TrackedModule};
use crate::bot::repo::{BranchName, is_paused};
use crate::codebase::{Module, Product};
use crate::finding::{Builtin, Finding, Outcome, code_list};
use crate::upgrade::Upgrade;

/// How many a title names.
const NAMED_IN_A_TITLE: usize = 4;

impl Planner<'_> {
    /// Each combined change takes the place of its members.
    pub(super) async fn combine(&mut self) -> Result<()> {
        let mut wanted: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, change) in self.due.changes.iter().enumerate() {
            if let Some(branch) = self.combined_branch(change) {
                wanted.entry(branch).or_default().push(index);
            }
        }
        let unsure = self.branches_with_unsure_members().await?;
        let mut combined = Vec::new();
        for (branch, indexes) in wanted {
            // One upgrade keeps its own name, unless others have left it behind in a pull request.
            let least = if self.is_offered(&branch) { 1 } else { 2 };
            let is_enough =
                |indexes: &[usize]| indexes.iter().unique_by(|it| &self.due.changes[**it].key).count() >= least;
            if !is_enough(&indexes) {
                continue;
            }
            let mut members = Vec::new();
            for index in indexes {
                if !self.stays_alone(&self.due.changes[index]).await? {
                    members.push(index);
                }
            }
            if is_enough(&members)
                && let Some(upgrade) = Box::pin(self.run_together(&mut members)).await?
                && is_enough(&members)
            {
                combined.push((branch, upgrade, members));
            }
        }
        let mut changes: Vec<Option<Change>> = self.due.changes.drain(..).map(Some).collect();
        for (branch, upgrade, indexes) in combined {
            let members: Vec<Change> = indexes.iter().filter_map(|index| changes[*index].take()).collect();
            let waits_for = unsure.get(&branch).map(|names| format!("the releases of {names} cannot be listed"));
            let change = Change::combined(branch, subject(&members), upgrade, members, self.layout);
            changes[indexes[0]] = Some(Change { waits_for, ..change });
        }
        self.due.changes = changes.into_iter().flatten().collect();
        self.due.unsure_branches = unsure.into_keys().collect();
        Ok(())
    }

    /// Where it would go, as far as the change itself tells. Terraform's own upgrade rewrites the state, and goes alone.
    fn combined_branch(&self, change: &Change) -> Option<String> {
        let (settings, provider) = (self.layout.settings, change.provider.as_ref());
        let is_routine = change.requested.is_none() && change.waits_for.is_none() && change.request.is_some();
        let is_program = provider.is_some_and(|provider| Product::of(provider).is_some());
        if !is_routine || is_program || !change.upgrade.prepares.is_empty() || change.converts_the_language() {
            return None;
        }
        let group = provider.and_then(|provider| settings.provider_group(provider));
        if group.is_none() && (change.is_major || !settings.combine_minors) {
            return None;
        }
        Some(BranchName::combined(group, BranchName::parse(&change.branch)?.part.as_deref()))
    }

    /// Whether it would hold the others up, or people have dealt with it by itself.
    async fn stays_alone(&self, change: &Change) -> Result<bool> {
        let (repo, settings, branch) = (self.repo, self.layout.settings, &change.branch);
        // What cannot be read is reported with every upgrade.
        let needs_person = |it: &Finding| it.outcome == Outcome::Manual && it.rule != Builtin::Unreadable.id();
        let is_grouped = change.provider.as_ref().is_some_and(|provider| settings.provider_group(provider).is_some());
        if self.instructions.progress.split_off.contains(branch)
            || !is_grouped && change.upgrade.findings_in_changed_roots().iter().any(needs_person)
            || is_paused(repo, &change.providers()).await?
            || settings.observe && change.has_rollout(&repo.store.rollouts(repo.id).await?)
        {
            return Ok(true);
        } else if !self.is_offered(branch) {
            return Ok(declined_in(repo, self.base, change).await?.is_some());
        }
        // Its pull request is closed for the combined one, so that must be free to open.
        let may_open = !settings.observe && change.policy(settings).schedule.includes(Utc::now());
        let run = repo.store.latest_run(repo.id, branch).await?;
        let has_failed = run.is_some_and(|run| run.judged().grade.shows_a_fault());
        if let Some(pull) = self.base.open_pull(branch)
            && !repo.store.acceptances(repo.id, pull.number).await?.is_empty()
        {
            return Ok(true);
        }
        Ok(!may_open || has_failed || repo.store.followed_head(repo.id, branch).await?.is_some())
    }

    fn is_offered(&self, branch: &str) -> bool {
        match self.repo.tracker {
            Some(_) => self.base.open_pull(branch).is_some(),
            None => self.base.own_branches.contains(branch),
        }
    }

    /// The combined pull requests that hold something which could not be planned, with its name. An outage must not
    /// take that out of them.
    async fn branches_with_unsure_members(&self) -> Result<BTreeMap<String, String>> {
        let (repo, mut unsure) = (self.repo, BTreeMap::new());
        for branch in self.base.own_branches.iter().filter(|it| !self.due.unsure_of.is_empty() && self.is_offered(it)) {
            let number = self.base.open_pull(branch).map(|pull| pull.number);
            let Some(run) = repo.store.offered_run(repo.id, branch, number).await? else { continue };
            let mut keys = run.edit.releases.iter().map(|release| release.key.as_str()).collect_vec();
            keys.retain(|key| self.due.unsure_of.contains_key(*key));
            if BranchName::is_combined(branch) && !keys.is_empty() {
                let names = keys.into_iter().map(|key| TrackedModule::name_in(key).unwrap_or(key));
                unsure.insert(branch.clone(), code_list(names.unique()));
            }
        }
        Ok(unsure)
    }

    /// Runs each member's upgrade on the result of the one before, in its own roots and within its own limits.
    /// A member that does not come out as it does alone is taken from the list.
    async fn run_together(&self, members: &mut Vec<usize>) -> Result<Option<Upgrade>> {
        let (mut worktree, mut whole, mut kept) = (self.base.worktree.clone(), None::<Upgrade>, Vec::new());
        for index in members.drain(..) {
            let member = &self.due.changes[index];
            let Some(request) = &member.request else { continue };
            let layout = Layout { worktree: &worktree, ..self.layout };
            let mut roots: Vec<Module> = layout.entry_modules();
            roots.retain(|root| member.roots.iter().any(|dir| dir == root.dir));
            let mut upgrades = Upgrades::new(self.repo.upgrader, layout, &self.instructions.applied);
            let next = upgrades.run_if_applied(&roots, request).await?;
            // A provider that a module takes along may have gone further by itself.
            let moved: BTreeMap<_, _> = whole.iter().chain([&next]).flat_map(moves_of).collect();
            if moves_of(&member.upgrade).iter().any(|(what, to)| moved.get(what) < Some(to)) {
                continue;
            }
            worktree.codebase = next.after.clone();
            whole = Some(match whole {
                Some(earlier) => earlier.then(next, self.catalog),
                None => next,
            });
            kept.push(index);
        }
        *members = kept;
        Ok(whole)
    }
}

/// The release of each provider in each root, and of each call in its folder.
fn moves_of(upgrade: &Upgrade) -> BTreeMap<(String, String), Version> {
    let mut moves: BTreeMap<_, _> = upgrade.moved_calls().into_iter().map(|(call, to)| (call.key(), to)).collect();
    for moved in &upgrade.moves {
        moves.extend(moved.modules.keys().map(|root| ((root.clone(), moved.provider.to_string()), moved.to.clone())));
    }
    moves
}

/// Such as "Upgrade local, null and random".
fn subject(members: &[Change]) -> String {
    let name = |member: &Change| BranchName::parse(&member.branch).map(|branch| branch.subject);
    let names = members.iter().filter_map(name).map(|name| name.replacen("module-", "the module ", 1));
    match &names.unique().collect_vec()[..] {
        [] | [_] => members.first().map(|only| only.subject.clone()).unwrap_or_default(),
        all if all.len() > NAMED_IN_A_TITLE => {
            let named = NAMED_IN_A_TITLE - 1;
            format!("Upgrade {} and {} more", all[..named].join(", "), all.len() - named)
        }
        [most @ .., last] => format!("Upgrade {} and {last}", most.join(", ")),
    }
}
