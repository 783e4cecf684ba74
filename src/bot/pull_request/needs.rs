//! What the code of a pull request still needs, and which roots it bears on.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Head;
use crate::bot::planning::{Layout, UpgradeRequest};
use crate::bot::repo::{Checkout, Repo};
use crate::codebase::{Address, Module};
use crate::finding::Finding;
use crate::proof::{ModuleChanges, ProofRequest};
use crate::rewrite::{Catalog, ExpectedChange, Rule};
use crate::runner::has_0_11_code;
use crate::upgrade::{Upgrade, add_module_changes};

pub struct Needs {
    pub head: Checkout,
    /// The merge base.
    pub before: Checkout,
    /// The modules that it bears on, and that are proved by themselves.
    pub requests: Vec<ProofRequest>,
    pub upgrade: Upgrade,
    /// Their lines count in the head.
    pub findings: Vec<Finding>,
}

impl Needs {
    /// Only the roots that the branch touches are looked at. With a `rule`, only that one runs.
    pub async fn of(head: &Head<'_>, merge_base: git2::Oid, rule: Option<&str>) -> Result<Self> {
        let Head { repo: &Repo { upgrader, .. }, clone, settings, commit, .. } = *head;
        let (head, before) = (clone.checkout(commit).await?, clone.checkout(merge_base).await?);
        let layout = Layout::at(&head, settings);
        let paths = clone.git.changed_paths(merge_base, commit)?;
        let roots = layout.roots_touched_by(&paths);
        let request = match rule {
            Some(rule) => UpgradeRequest::migration_by(rule, &upgrader.catalog, settings, &before.worktree.codebase)?,
            None => UpgradeRequest::migration(settings, &before.worktree.codebase, false),
        };
        let (upgrade, mut findings) = request.run(upgrader, layout, &roots).await?;
        // A folder none of whose files can be read is no module, and so no root.
        for (_, problem) in &head.worktree.problems {
            if paths.contains(&problem.file) && !findings.contains(problem) {
                findings.push(problem.clone());
            }
        }
        let (mut requests, mut in_modules) = (Vec::new(), ModuleChanges::default());
        add_module_changes(&mut in_modules, &before.worktree.codebase, &head.worktree.codebase, &upgrader.catalog);
        for dir in layout.narrowed(&roots).scope {
            if let Some(new) = head.worktree.codebase.module(&dir).filter(|module| module.is_proved_alone()) {
                let request = proof_request(&upgrader.catalog, before.worktree.codebase.module(&dir), new);
                requests.push(ProofRequest { in_modules: in_modules.of_root(new), ..request });
            }
        }
        Ok(Self { head, before, requests, upgrade, findings })
    }

    /// The root at the merge base, and at the head.
    pub fn sides_of(&self, dir: &str) -> Option<(Module<'_>, Module<'_>)> {
        self.before.worktree.codebase.module(dir).zip(self.head.worktree.codebase.module(dir))
    }

    pub fn moved_providers(&self, dir: &str) -> BTreeSet<Address> {
        let Some((old, new)) = self.sides_of(dir) else { return BTreeSet::new() };
        new.tree_providers().into_iter().filter(|it| has_moved(it, old, new)).collect()
    }
}

fn proof_request(catalog: &Catalog, old: Option<Module>, new: Module) -> ProofRequest {
    let was_0_11 = old.is_some_and(has_0_11_code);
    let mut request =
        ProofRequest { module: new.dir.to_owned(), is_rewritten: true, was_0_11, ..ProofRequest::default() };
    if was_0_11 && let Some(pack) = catalog.language() {
        for (name, overlap) in &pack.facts.overlaps {
            request.too_new_for_0_11.insert(name.clone(), overlap.until.clone());
        }
    }
    request.expected = expected_by_hand(catalog, old, new);
    request
}

/// A person may have carried out any rule. What it says of its release counts only where the version moved past that.
fn expected_by_hand(catalog: &Catalog, old: Option<Module>, new: Module) -> Vec<ExpectedChange> {
    let mut expected = Vec::new();
    for provider in new.tree_providers() {
        let has_moved = old.is_some_and(|old| has_moved(&provider, old, new));
        let oldest = old.map(|old| match old.locked(&provider) {
            Some(entry) => entry.version,
            None => old.tree_constraint(&provider).range().low,
        });
        if has_moved {
            let newest = new.locked(&provider).map(|entry| entry.version);
            let decisions = catalog.decisions(&provider, oldest.as_ref(), newest.as_ref());
            expected.extend(decisions.into_iter().map(ExpectedChange::from));
        }
        for pack in catalog.packs_for(&provider) {
            let is_crossed = has_moved && oldest.as_ref().is_some_and(|oldest| *oldest < pack.since);
            let all = pack.rules.iter().flat_map(Rule::expected_changes);
            expected.extend(all.filter(|change| is_crossed || !change.holds_only_across_its_release()));
        }
    }
    expected
}

/// Whether a provider that the root had before has another constraint or lock entry now.
fn has_moved(provider: &Address, old: Module, new: Module) -> bool {
    let version =
        |root: Module| (root.tree_constraint(provider).normal_form(), root.locked(provider).map(|it| it.version));
    old.tree_providers().contains(provider) && version(old) != version(new)
}
