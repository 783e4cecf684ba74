//! Holds a provider's rules against its schemas on both sides of a release.
//!
//! `difference` lists what the new schema takes away, and `defaults` the defaults that changed.

mod defaults;
mod difference;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::Serialize;

use crate::rewrite::operation::{Names, Stage};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::rules::{Pack, Rule};
pub use defaults::{DefaultEntry, Defaults, DefaultsCoverage, TypeDefaults};
pub use difference::{Change, Member, Side, shown};

#[derive(Default, Serialize)]
pub struct Coverage {
    pub entries: Vec<Entry>,
    /// Mistakes in the rules for this boundary.
    pub faults: BTreeSet<String>,
    /// The rules with names that only a release's source shows, by that release.
    pub checked_in_source: BTreeMap<Version, BTreeSet<String>>,
}

/// One thing that the new schema takes away.
#[derive(Serialize)]
pub struct Entry {
    /// Such as `data.aws_region.name`.
    pub name: String,
    pub change: Change,
    pub detail: String,
    pub rule: Option<String>,
    /// Otherwise the rule reports it, with a remedy.
    pub is_rewritten: bool,
}

/// Of an operation: whether it is due by the new release, its rule, whether it only reports, and its names.
type Candidate<'a> = (bool, &'a Rule, bool, Names);

impl Coverage {
    pub fn of(packs: &[&Pack], old: &Side, new: &Side) -> Self {
        let rules = || packs.iter().flat_map(|pack| pack.rules.iter().map(|rule| (&pack.since, rule)));
        let mut by_type: BTreeMap<(&str, &str), Vec<Candidate>> = BTreeMap::new();
        for (since, rule) in rules() {
            let is_due = since <= new.version && matches!(rule.stage, Stage::Required | Stage::First);
            for subject in &rule.subjects {
                let candidates =
                    rule.operations.iter().map(|it| (is_due, rule, it.properties().only_reports, it.names()));
                by_type.entry(subject.key()).or_default().extend(candidates);
            }
        }
        let mut coverage = Self::default();
        for (key, member) in &old.types {
            let gone = || vec![(Vec::new(), Change::Removed, String::new())];
            for (path, change, detail) in new.types.get(key).map_or_else(gone, |other| member.changes(other, &[])) {
                // What is deprecated may wait for clean-up, or for the release that removes it.
                let candidates = by_type.get(key).into_iter().flatten();
                let candidates = candidates.filter(|(is_due, .., names)| {
                    (*is_due || change == Change::Deprecated) && covers(names, &path, change)
                });
                let best = candidates.min_by_key(|(_, _, only_reports, _)| *only_reports);
                let rule = best.map(|(_, rule, ..)| rule.id.clone());
                let is_rewritten = best.is_some_and(|(_, _, only_reports, _)| !only_reports);
                coverage.entries.push(Entry { name: shown(*key, &path), change, detail, rule, is_rewritten });
            }
        }
        for (_, rule) in rules().filter(|(since, _)| old.version < *since && *since <= new.version) {
            if let Some(release) = &rule.checked_in {
                coverage.checked_in_source.entry(release.clone()).or_default().insert(rule.id.clone());
            } else {
                coverage.faults.extend(faults(rule, old, new).iter().map(|fault| format!("{}: {fault}", rule.id)));
            }
        }
        coverage
    }
}

fn covers(names: &Names, path: &[String], change: Change) -> bool {
    let is_around = |handled: &Path| handled == path || (!names.is_shallow && path.starts_with(handled));
    names.handled.iter().any(is_around)
        || (change == Change::Required && names.written.iter().any(|written| written.starts_with(path)))
        || (change == Change::Required && names.checked.iter().any(|checked| checked == path))
}

/// A rule for many types may name a path that only some of them have.
fn faults(rule: &Rule, old: &Side, new: &Side) -> Vec<String> {
    let mut faults = Vec::new();
    // What is deprecated may be younger than the old side, and so may the type of a rule for a minor release.
    let may_be_younger = |key: (&str, &str)| rule.stage == Stage::Cleanup || !old.has(key, &[]);
    let was_there =
        |key: (&str, &str), path: &[String]| old.has(key, path) || (may_be_younger(key) && new.has(key, path));
    let lacks =
        |side: &Side, key: (&str, &str), path: &[String]| format!("{} has no {}", side.version, shown(key, path));
    let keys: Vec<(&str, &str)> = rule.subjects.iter().map(Subject::key).collect();
    faults.extend(keys.iter().filter(|key| !was_there(**key, &[])).map(|key| lacks(old, *key, &[])));
    for operation in &rule.operations {
        let names = operation.names();
        let is_known = |path: &&Path| keys.iter().any(|key| old.has(*key, path) || new.has(*key, path));
        let is_rewritten = |path: &Path| names.written.contains(path) && is_known(&path);
        let unknown =
            names.handled.iter().filter(|path| !keys.iter().any(|key| was_there(*key, path)) && !is_rewritten(path));
        let unknown = unknown.chain(names.read.iter().filter(|path| !is_known(path)));
        faults.extend(unknown.map(|path| lacks(old, keys[0], path)));
        let applies = |key: &&(&str, &str)| match (&names.handled[..], names.written.first()) {
            ([], Some(first)) => {
                first.len() == 1
                    || was_there(**key, &first[..first.len() - 1])
                    || keys.iter().all(|other| !new.has(*other, first))
            }
            (handled, _) => {
                handled.iter().any(|path| !is_rewritten(path) && was_there(**key, path))
                    || handled.iter().all(is_rewritten) && handled.iter().any(|path| was_there(**key, path))
            }
        };
        for key in keys.iter().copied().filter(|key| applies(&key)) {
            faults.extend(names.written.iter().filter(|path| !new.has(key, path)).map(|path| lacks(new, key, path)));
            let kind = if names.new_type.is_some() { key.0 } else { "resource" };
            let elsewhere = names.elsewhere.iter().filter(|(other, path)| !new.has((kind, other), path));
            faults.extend(elsewhere.map(|(other, path)| lacks(new, (kind, other), path)));
            if let Some((new_type, inner)) = &names.new_type
                && let Some((from, to)) =
                    new.types.get(&key).or(old.types.get(&key)).zip(new.types.get(&(kind, new_type.as_str())))
            {
                let is_open = |(path, change, _): &(Path, Change, String)| {
                    !matches!(change, Change::Deprecated | Change::Retyped) && !covers(inner, path, *change)
                };
                let open = from.changes(to, &[]).into_iter().filter(is_open);
                faults.extend(open.map(|(path, change, _)| {
                    format!("nothing deals with {}, which is {} in {new_type}", shown(key, &path), change.name())
                }));
            }
        }
    }
    faults
}
