//! What the proof must know about an upgrade: the versions on each side, and the differences to expect.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::module_move::add_module_changes;
use super::{Draft, Move};
use crate::codebase::{Address, Codebase, Module, is_test};
use crate::finding::Builtin;
use crate::proof::{ModuleChanges, ProofRequest};
use crate::rewrite::language::SOURCE_MOVE;
use crate::rewrite::{Catalog, ExpectedChange};

#[derive(Default)]
pub struct Expected {
    too_new_for_0_11: BTreeMap<String, Version>,
    /// By rewritten file, what a plan needs in its environment.
    plan_env: BTreeMap<String, BTreeMap<String, String>>,
    /// By rule, the differences that it means to make.
    changes: BTreeMap<String, Vec<ExpectedChange>>,
    /// The decisions on defaults, by provider and by the release that the old code is judged on.
    decisions: BTreeMap<(Address, Option<Version>), Vec<ExpectedChange>>,
    /// By rule, the files that it edited. One that is not here says only what a release does.
    edited_by: BTreeMap<String, BTreeSet<String>>,
    /// By backend whose rules have edited something, the values that stand in for the settings it may get at `init`.
    backend_stand_ins: BTreeMap<String, Vec<(String, String)>>,
    /// Each address that a provider has left, with its new one.
    former_sources: BTreeMap<Address, Address>,
    in_modules: ModuleChanges,
}

impl Expected {
    pub fn record(&mut self, draft: &Draft, catalog: &Catalog) {
        let overlaps = catalog.language().into_iter().flat_map(|pack| &pack.facts.overlaps);
        self.too_new_for_0_11 = overlaps.map(|(name, overlap)| (name.clone(), overlap.until.clone())).collect();
        for edit in draft.findings.values().flatten().filter(|finding| finding.is_edit() && !is_test(&finding.file)) {
            if let Some((pack, rule)) = catalog.rule(&edit.rule) {
                if rule.program_change.is_some() {
                    self.backend_stand_ins.clone_from(&pack.facts.required_settings);
                } else if rule.id == SOURCE_MOVE {
                    self.former_sources.clone_from(&pack.facts.former_sources);
                }
                self.plan_env.entry(edit.file.clone()).or_default().extend(rule.plan_env.clone());
                self.changes.entry(rule.id.clone()).or_insert_with(|| rule.expected_changes());
                if !rule.holds_unedited() {
                    self.edited_by.entry(rule.id.clone()).or_default().insert(edit.file.clone());
                }
            } else if [Builtin::Schema.id(), Builtin::OutdatedModule.id(), Builtin::ModuleDifference.id()]
                .contains(&edit.rule.as_str())
            {
                self.plan_env.entry(edit.file.clone()).or_default();
            }
        }
        for edit in &draft.derived {
            // Roots that are on different releases may get different pins for one argument.
            let key = format!("{} {}", edit.name, self.changes.len());
            self.changes.insert(key.clone(), edit.expected.clone());
            self.edited_by.insert(key, edit.files.clone());
            for file in &edit.files {
                self.plan_env.entry(file.clone()).or_default();
            }
        }
        add_module_changes(&mut self.in_modules, draft.original, &draft.code, catalog);
        let Some(bump) = &draft.bump else { return };
        let packs = catalog.packs_for(&bump.provider).into_iter().filter(|pack| pack.since <= bump.to);
        for rule in packs.flat_map(|pack| &pack.rules) {
            // Such a rule says that the release itself plans some values differently, to no effect.
            if rule.holds_unedited() {
                self.changes.insert(rule.id.clone(), rule.expected_changes());
            }
        }
        for before in BTreeSet::from_iter(bump.modules.values()) {
            let decisions = catalog.decisions(&bump.provider, before.as_ref(), Some(&bump.to));
            let key = (bump.provider.clone(), before.clone());
            self.decisions.insert(key, decisions.into_iter().map(ExpectedChange::from).collect());
        }
    }

    /// `later` is that of an upgrade which follows, from `before` to `after`.
    pub fn add(&mut self, later: Self, before: &Codebase, after: &Codebase, catalog: &Catalog) {
        let Self {
            too_new_for_0_11,
            plan_env,
            changes,
            decisions,
            mut edited_by,
            backend_stand_ins,
            former_sources,
            in_modules: _,
        } = later;
        self.too_new_for_0_11.extend(too_new_for_0_11);
        for (file, env) in plan_env {
            self.plan_env.entry(file).or_default().extend(env);
        }
        for (rule, expected) in changes {
            // Both may have a derived edit by that key.
            let key =
                if self.changes.contains_key(&rule) { format!("{rule} {}", self.changes.len()) } else { rule.clone() };
            self.edited_by.extend(edited_by.remove(&rule).map(|files| (key.clone(), files)));
            self.changes.insert(key, expected);
        }
        self.decisions.extend(decisions);
        self.backend_stand_ins.extend(backend_stand_ins);
        self.former_sources.extend(former_sources);
        add_module_changes(&mut self.in_modules, before, after, catalog);
    }

    pub fn request(
        &self,
        root: Module,
        was_0_11: &BTreeSet<String>,
        prepares: &[Move],
        moves: &[Move],
    ) -> ProofRequest {
        let (tree, mut request) =
            (root.tree(), ProofRequest { module: root.dir.to_owned(), ..ProofRequest::default() });
        if tree.iter().any(|module| was_0_11.contains(module.dir)) {
            request.was_0_11 = true;
            request.too_new_for_0_11 = self.too_new_for_0_11.clone();
        }
        request.in_modules = self.in_modules.of_root(root);
        // What a rule did in another root says nothing about this one.
        let paths: BTreeSet<&str> = tree.iter().flat_map(|module| module.all_paths()).collect();
        for (rule, changes) in &self.changes {
            if self.edited_by.get(rule).is_none_or(|files| files.iter().any(|file| paths.contains(file.as_str()))) {
                request.expected.extend(changes.iter().cloned());
            }
        }
        for env in tree.iter().flat_map(|module| module.paths()).filter_map(|path| self.plan_env.get(path)) {
            request.is_rewritten = true;
            request.plan_env.extend(env.clone());
        }
        let backend = root.unit_source().into_iter().chain([root]).flat_map(Module::backend_blocks).last();
        let stand_ins = backend.and_then(|(_, block)| self.backend_stand_ins.get(block.label(0)?));
        request.backend_stand_ins = stand_ins.cloned().unwrap_or_default();
        for bump in prepares {
            if let Some(Some(version)) = bump.modules.get(root.dir) {
                request.before.insert(bump.provider.clone(), version.clone());
                request.after.insert(bump.provider.clone(), version.clone());
            }
        }
        for bump in moves {
            let Some(before) = bump.modules.get(root.dir) else { continue };
            request.before.extend(before.clone().map(|version| (bump.provider.clone(), version)));
            for (former, _) in self.former_sources.iter().filter(|(_, new)| **new == bump.provider) {
                request.before.extend(before.clone().map(|version| (former.clone(), version)));
            }
            let decisions = self.decisions.get(&(bump.provider.clone(), before.clone()));
            request.expected.extend(decisions.into_iter().flatten().cloned());
            let used = root.tree_providers();
            for provider in bump.providers.iter().filter(|provider| used.contains(provider)) {
                request.after.insert(provider.clone(), bump.to.clone());
            }
        }
        request
    }
}
