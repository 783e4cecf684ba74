//! Takes the inventory: for each provider in each root module, its version, its target, and what stands between them.

use std::collections::BTreeSet;

use itertools::Itertools;
use semver::Version;

use super::inventory::{Due, Inventory, located, within};
use super::modules;
use crate::bot::planning::{Change, DueChanges, Layout, Targets};
use crate::bot::repo::{DefaultBranch, Repo};
use crate::codebase::{Address, Module, Product, Series};
use crate::finding::{Builtin, Finding, Outcome, code, counted};
use crate::rewrite::Catalog;
use crate::store::dashboard::{Root, Usage};
use crate::store::{Ignore, Instructions, Need, State};
use crate::upgrade::root_modules;

pub async fn take_inventory(
    repo: &Repo<'_>,
    base: &DefaultBranch,
    due: &DueChanges,
    instructions: &Instructions,
) -> Inventory {
    let (layout, catalog) = (Layout::of(base), &repo.upgrader.catalog);
    let (mut roots, tops) = (layout.entry_modules(), root_modules(&base.worktree.codebase));
    // A Terragrunt unit's source counts through its units. A module that only tests call counts by itself.
    roots.retain(|root| tops.iter().any(|top| top.dir == root.dir) || !root.calls_to_it().is_empty());
    let mut inventory = Inventory { reviewers: base.settings.reviewers(), ..Inventory::default() };
    inventory.roots = roots.iter().copied().map(describe).collect();
    let used: Vec<_> = roots.iter().map(|root| root.tracked_providers()).collect();
    for provider in &layout.providers() {
        let targets = Targets::new(repo, base, provider, instructions, None).await.ok();
        let newest = targets.as_ref().and_then(Targets::newest).cloned();
        let current = catalog.current_source(provider);
        let mut changes = Vec::new();
        for whole in &due.changes {
            let own = whole.parts().iter().filter(|it| it.provider.as_ref() == Some(current) && it.target.is_some());
            changes
                .extend(own.map(|change| (change, &whole.branch, change.upgrade.findings_in(&change.upgrade.before))));
        }
        let inventory = &mut inventory;
        let mut survey = Survey { layout, catalog, due, instructions, provider, targets, newest, changes, inventory };
        for (root, _) in roots.iter().zip(&used).filter(|(_, used)| used.contains(provider)) {
            let usage = survey.usage(*root).await;
            survey.inventory.usages.push(usage);
        }
    }
    inventory.modules = modules::survey(repo, base, due, instructions, &roots).await;
    let mut in_pulls = BTreeSet::new();
    for change in &due.changes {
        let findings = change.upgrade.findings_in_changed_roots();
        let worst = findings.iter().filter(|finding| finding.outcome <= Outcome::Review).min_by_key(|it| it.outcome);
        in_pulls.extend(findings.iter().filter(|finding| is_manual(finding)).map(|finding| finding.file.clone()));
        let reviewers = Some(change.policy(&base.settings).reviewers);
        inventory.due.insert(change.branch.clone(), Due { concern: worst.map(located), reviewers, state: None });
    }
    let is_unread = |finding: &&Finding| finding.rule == Builtin::Unreadable.id() && is_manual(finding);
    let unread: Vec<_> = due.findings.iter().filter(is_unread).filter(|it| !in_pulls.contains(&it.file)).collect();
    if let Some(first) = unread.first() {
        let title = format!("{} cannot be read", counted(unread.len(), "place"));
        inventory.add_obstacle(title, Need::Manual, located(first));
    }
    inventory
}

/// Of one provider.
struct Survey<'a> {
    layout: Layout<'a>,
    catalog: &'a Catalog,
    due: &'a DueChanges,
    instructions: &'a Instructions,
    provider: &'a Address,
    /// `None` if the releases could not be listed.
    targets: Option<Targets<'a>>,
    newest: Option<Version>,
    /// Those that move it, with the branch that they are on and their findings.
    changes: Vec<(&'a Change, &'a String, Vec<Finding>)>,
    inventory: &'a mut Inventory,
}

impl Survey<'_> {
    /// With the branch that moves it.
    async fn usage(&mut self, root: Module<'_>) -> (Usage, Option<String>) {
        let version = match &self.targets {
            Some(targets) => targets.in_use(root),
            None => root.locked(self.provider).map(|entry| entry.version),
        };
        let mut usage = Usage {
            dir: root.dir.to_owned(),
            provider: self.provider.to_string(),
            version: version.as_ref().map(Version::to_string),
            series: version.as_ref().map(|version| Series::of(version).to_string()),
            target: self.newest.as_ref().map(Version::to_string),
            state: State::Current,
            causes: Vec::new(),
            run_id: None,
        };
        let calls_it =
            |dir: &str| root.codebase.module(dir).is_some_and(|top| top.tree().iter().any(|it| it.dir == root.dir));
        let moves_it = |(change, ..): &&(&Change, _, _)| {
            let moves = change.upgrade.moves.iter().chain(&change.upgrade.prepares);
            moves
                .flat_map(|it| it.modules.keys())
                .any(|dir| dir == root.dir || !root.is_proved_alone() && calls_it(dir))
        };
        let Some((change, branch, findings)) = self.changes.iter().find(moves_it) else {
            (usage.state, usage.causes) = self.without_a_change(root, version).await;
            return (usage, None);
        };
        let findings = within(root, findings);
        let worst = findings.iter().map(|finding| finding.outcome).min().filter(|it| *it <= Outcome::Review);
        usage.target = change.target.as_ref().map(Version::to_string);
        usage.causes = self.causes(findings.into_iter().filter(|finding| Some(finding.outcome) == worst));
        usage.state = match worst {
            Some(Outcome::Manual) => State::Manual,
            Some(_) => State::Review,
            None => State::Ready,
        };
        (usage, Some((*branch).clone()))
    }

    async fn without_a_change(&mut self, root: Module<'_>, version: Option<Version>) -> (State, Vec<String>) {
        let (provider, because) = (self.provider, |state: State, cause: &str| (state, vec![cause.to_owned()]));
        let mut manual = within(root, &self.due.findings);
        manual.retain(|finding| is_manual(finding) && self.is_about_it(finding));
        let constraint = root.tree_constraint(provider);
        let is_up_to_date = self.newest.as_ref().is_some_and(|newest| match &version {
            Some(version) => Series::of(version) >= Series::of(newest),
            // A module that others call has no version of its own to be behind with.
            None => constraint.range().low >= Series::of(newest).0 || !root.is_root() && constraint.allows(newest),
        });
        let is_ignored = self.instructions.ignored.contains(&(provider.to_string(), Ignore::Provider));
        if !is_whole(root) {
            return because(State::Unknown, "Some of its files cannot be read");
        } else if is_up_to_date && version.is_some() {
            return (State::Current, Vec::new());
        } else if !is_up_to_date && (is_ignored || self.layout.settings.skips(provider)) {
            let cause = if is_ignored { "Ignored by a comment" } else { "Left out by the settings" };
            return because(State::Ignored, cause);
        }
        let (Some(targets), Some(newest)) = (&mut self.targets, &self.newest) else {
            let about = self.due.findings.iter().find(|f| is_manual(f) && f.message.contains(&format!("{provider} ")));
            let detail = about.map_or_else(|| "No source has a release of it.".to_owned(), located);
            self.inventory.add_obstacle(format!("The releases of {provider} cannot be listed"), Need::Manual, detail);
            return because(State::Unknown, "Its releases cannot be listed");
        };
        targets.has_young = false;
        let allowed = targets.assign(&[root], None).await.unwrap_or_default().pop_last().map(|(target, _)| target);
        let is_further = |target: &Version| version.as_ref().is_none_or(|version| target > version);
        if !is_up_to_date && !allowed.as_ref().is_some_and(is_further) {
            return match targets.has_young {
                true => because(State::Waiting, "The release is younger than `min_release_age`"),
                false => because(State::Ignored, "The settings or a comment rule out the newer releases"),
            };
        }
        let target = allowed.as_ref().unwrap_or(newest);
        let remote = root.remote_modules().modules;
        let blocking = remote.iter().filter(|it| it.providers.get(provider).is_some_and(|range| !range.allows(target)));
        let blocking: BTreeSet<_> = blocking.map(|module| format!("The module {}", code(&module.location))).collect();
        if let Some(module) = blocking.first() {
            let detail = manual.first().map_or_else(|| format!("{module} excludes {target}."), |first| located(first));
            self.inventory.add_obstacle(format!("{provider} is blocked by a module"), Need::Blocked, detail);
            (State::Blocked, blocking.into_iter().collect())
        } else if let Some(first) = manual.first() {
            self.inventory.add_obstacle(format!("{provider} is held back"), Need::Manual, located(first));
            (State::Manual, self.causes(manual.into_iter()))
        } else if is_up_to_date {
            (State::Current, Vec::new())
        } else if version.is_none() {
            because(State::Unknown, "No lock file or upper bound says which version is in use")
        } else {
            because(State::Failed, "No upgrade could be worked out")
        }
    }

    /// regrade's own findings say in their message which provider they are about, if about one.
    fn is_about_it(&self, finding: &Finding) -> bool {
        let names = |provider: &Address| {
            finding.message.split([' ', '`', ',']).any(|word| word.trim_end_matches(['.', ':']) == provider.to_string())
        };
        match self.catalog.rule(&finding.rule) {
            None if [Builtin::ModuleDifference.id(), Builtin::OutdatedModule.id()].contains(&&*finding.rule) => false,
            Some((pack, _)) => pack.covers(self.provider) || pack.provider.is_builtin(),
            None => names(self.provider) || !self.layout.providers().iter().any(names),
        }
    }

    fn causes<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> Vec<String> {
        let cause = |finding: &Finding| match (Builtin::named(&finding.rule), &finding.remedy) {
            (Some(Builtin::HeldBack), Some(remedy)) => format!("Held back: {remedy}"),
            (Some(Builtin::LockFile), _) => "The lock file needs a person".to_owned(),
            (Some(Builtin::Schema), _) => "The provider's schema changed, and no rule covers that".to_owned(),
            (Some(Builtin::Outdated), _) => "The target release has known faults".to_owned(),
            (Some(Builtin::OutdatedModule), _) => "A remote module moves to a newer release".to_owned(),
            (Some(builtin), _) => builtin.why().trim_end_matches('.').to_owned(),
            (None, _) => format!("The rule {}", code(&finding.rule)),
        };
        findings.map(cause).sorted().dedup().collect()
    }
}

/// Its state is what it would be without any provider.
fn describe(root: Module) -> Root {
    let product = root.product().unwrap_or(Product::Terraform);
    let version = root.pin(product).map(|pin| pin.wanted.as_str()).or(if root.is_0_11() { Some("0.11") } else { None });
    let local = root.tree().into_iter().map(|module| module.dir.to_owned()).filter(|dir| dir != root.dir);
    let remote = root.remote_calls().into_iter().map(|call| modules::shown(&call));
    let required = root.required_version();
    Root {
        dir: root.dir.to_owned(),
        state: if is_whole(root) { State::Current } else { State::Unknown },
        tool: version.map_or(product.to_string(), |version| format!("{product} {version}")),
        required_version: if required.is_empty() { None } else { Some(required.to_string()) },
        calls: local.chain(remote).collect(),
        remote_modules: Vec::new(),
    }
}

fn is_whole(root: Module) -> bool {
    root.tree().into_iter().all(|module| module.outline.unreadable.is_empty())
}

fn is_manual(finding: &Finding) -> bool {
    finding.outcome == Outcome::Manual
}
