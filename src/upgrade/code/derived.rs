//! Runs the renames and pins that the releases on both sides of an uncovered major show, for the types in use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use semver::Version;

use super::coverage::first_uncovered;
use crate::codebase::schema::Schema;
use crate::codebase::{Module, Series};
use crate::finding::{Builtin, Outcome};
use crate::rewrite::schema::{self, Action, DerivedRule};
use crate::rewrite::{Decision, ProviderMove, Rewrite, decide};
use crate::upgrade::{DerivedEdit, Selection, TargetRelease, Task, Upgrader};

pub struct Deriver<'a> {
    pub upgrader: &'a Upgrader,
    pub selection: &'a Selection<'a>,
    pub target: &'a TargetRelease<'a>,
    pub task: &'a Task<'a>,
    /// With only the modules that no pack covers.
    pub provider_move: &'a ProviderMove<'a>,
    /// The target's.
    pub schema: &'a Arc<Schema>,
}

/// The releases that a module's rules are derived from. It has several if its callers are on different ones.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct OldReleases {
    /// The last before the major, which has the most deprecations.
    last: BTreeSet<Version>,
    /// Its resources have the defaults of these.
    in_use: BTreeSet<Version>,
}

impl Deriver<'_> {
    pub async fn run(&self, rewrite: &mut Rewrite, edits: &mut Vec<DerivedEdit>) -> Result<()> {
        let (code, provider) = (rewrite.codebase.clone(), self.provider_move.provider);
        let modules: Vec<Module> = code.modules_in(self.provider_move.in_use.keys()).collect();
        if modules.iter().all(|module| module.blocks_of(provider).is_empty()) {
            return Ok(());
        }
        // One more release is a large download, and is of use only if the target refuses something.
        let mut findings = modules.iter().flat_map(|module| schema::audit(*module, provider, self.schema, ""));
        let is_refused = findings.any(|finding| finding.outcome == Outcome::Manual);
        let groups = self.old_releases();
        let versions = groups.keys().flat_map(|old| old.in_use.iter().chain(old.last.iter().filter(|_| is_refused)));
        // A mirror may lack one of them, which is no reason to ignore the others.
        let (mut derived, mut result): (BTreeMap<&Version, Vec<DerivedRule>>, _) = (BTreeMap::new(), Ok(()));
        for version in BTreeSet::from_iter(versions) {
            match self.derive_from(version, &modules).await {
                Ok(rules) => drop(derived.insert(version, rules)),
                Err(error) => result = Err(error),
            }
        }
        for (old, dirs) in &groups {
            let of = |version: Option<&Version>| version.and_then(|it| derived.get(it)).into_iter().flatten();
            let latest = old.last.union(&old.in_use).filter(|version| derived.contains_key(version)).max();
            let mut rules: Vec<&DerivedRule> = of(latest).filter(|rule| !is_about_default(rule)).collect();
            // A module that runs with different defaults has no one value to pin.
            let is_shared = |rule: &&DerivedRule| {
                let is_same = |other: &DerivedRule| other.shown() == rule.shown() && other.body() == rule.body();
                old.in_use.iter().all(|version| of(Some(version)).any(is_same))
            };
            rules.extend(of(old.in_use.last()).filter(|rule| is_about_default(rule)).filter(is_shared));
            self.run_rules(rewrite, &rules, dirs, edits)?;
        }
        result
    }

    /// Each with its modules.
    fn old_releases(&self) -> BTreeMap<OldReleases, BTreeSet<&str>> {
        let (mut by_module, releases): (BTreeMap<&str, OldReleases>, _) = (BTreeMap::new(), self.target.releases);
        for tree in self.selection.in_scope() {
            let Some(series) = first_uncovered(tree, &self.selection.packs, self.target) else { continue };
            let is_before = |release: &Version| *release < series.0 && release.pre.is_empty();
            let listed = releases.and_then(|all| all.versions.iter().rfind(|it| is_before(it)).cloned());
            let in_use = tree.version_before(Some(&series.0), releases).filter(is_before);
            for module in tree.modules.iter().filter(|module| self.provider_move.in_use.contains_key(module.dir)) {
                let old = by_module.entry(module.dir).or_default();
                old.last.extend(listed.clone());
                old.in_use.extend(in_use.clone());
            }
        }
        let mut groups: BTreeMap<OldReleases, BTreeSet<&str>> = BTreeMap::new();
        for (dir, old) in by_module {
            groups.entry(old).or_default().insert(dir);
        }
        groups
    }

    async fn derive_from(&self, version: &Version, modules: &[Module<'_>]) -> Result<Vec<DerivedRule>> {
        let Self { upgrader, task, .. } = *self;
        let (provider, target) = (self.provider_move.provider, &self.target.version);
        let (tool, old_schema) =
            (upgrader.tool_for_schema(modules[0]).await?, upgrader.schema(provider, version, modules).await?);
        let old_schema = &Arc::new(old_schema);
        let (old, new) = tokio::try_join!(
            upgrader.examine((provider, version), &tool, [old_schema, self.schema]),
            upgrader.examine((provider, target), &tool, [self.schema, old_schema]),
        )?;
        let mut rules = Vec::new();
        for rule in schema::derive(&old, &new).into_iter().filter(DerivedRule::serves_upgrade) {
            // A pack for an earlier release on the way may know better.
            let is_decided = rule.defaults().is_some_and(|[old, new]| {
                let decisions = task.catalog.decisions(provider, Some(version), Some(target));
                let about: Vec<&Decision> =
                    decisions.iter().filter(|it| it.is_for(&rule.type_name) && it.is_at(&rule.path)).collect();
                decide(&about, &old, &new).is_some()
            });
            match task.options.objections.get(&rule.shown()) {
                _ if is_decided => {}
                Some(objection) => rules.push(rule.withdrawn(objection)),
                None => rules.push(rule),
            }
        }
        Ok(rules)
    }

    fn run_rules(
        &self,
        rewrite: &mut Rewrite,
        rules: &[&DerivedRule],
        dirs: &BTreeSet<&str>,
        edits: &mut Vec<DerivedEdit>,
    ) -> Result<()> {
        // No rule of a pack has such a name. It lasts only until the findings have been told apart.
        let named: Vec<(String, &DerivedRule)> =
            rules.iter().zip(0..).map(|(it, at)| (format!("derived:{at}"), *it)).collect();
        let pack = schema::pack_of(self.provider_move.provider, &Series::of(&self.target.version).0, &named)?;
        rewrite.run_pack(&[self.provider_move.only(dirs)], &pack, |pack, rule| !self.task.skips(pack, rule));
        for (derived, rule) in rules.iter().zip(&pack.rules) {
            let builtin = if is_about_default(derived) { Builtin::ChangedDefault } else { Builtin::Removed };
            let mut files = BTreeSet::new();
            for finding in rewrite.findings.values_mut().flatten().filter(|finding| finding.rule == rule.id) {
                finding.rule = builtin.id().to_owned();
                if finding.is_edit() {
                    files.insert(finding.file.clone());
                }
            }
            if !files.is_empty() {
                let mut paths = [derived.path.clone(), derived.path.clone()];
                if let (Action::Rename { rename, .. }, Some(last)) = (&derived.action, paths[1].last_mut()) {
                    last.clone_from(&rename.to);
                }
                let mut expected = rule.expected_changes();
                for change in &mut expected {
                    change.rule = builtin.id().to_owned();
                }
                edits.push(DerivedEdit {
                    name: derived.shown(),
                    type_name: derived.type_name.clone(),
                    paths,
                    files,
                    expected,
                });
            }
        }
        Ok(())
    }
}

fn is_about_default(rule: &DerivedRule) -> bool {
    rule.defaults().is_some()
}
