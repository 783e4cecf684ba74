//! The remote modules whose calls have moved between two states of the code.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::Serialize;

use super::select::RemoteCall;
use crate::codebase::{Codebase, Module, Range, Series};
use crate::proof::ModuleChanges;
use crate::rewrite::{Catalog, Change, Pack, Rule};

/// One module's change of release.
#[derive(Serialize)]
pub struct ModuleMove {
    /// Its package, without credentials and without the public registry's host.
    pub source: String,
    pub from: BTreeSet<Version>,
    pub to: Version,
    /// The folders whose calls move.
    pub modules: BTreeSet<String>,
}

impl ModuleMove {
    pub fn between(before: &Codebase, after: &Codebase) -> Vec<Self> {
        let mut moves: BTreeMap<(String, Version), Self> = BTreeMap::new();
        for (old, to) in moved_calls(before, after) {
            let Some(source) = old.site.call().package_name() else { continue };
            let (from, modules) = Default::default();
            let moved = moves.entry((source.clone(), to.clone())).or_insert(Self { source, from, to, modules });
            moved.from.extend(old.module.version.clone());
            moved.modules.insert(old.caller.dir.to_owned());
        }
        moves.into_values().collect()
    }

    /// "acme/vpc/aws 3.1.0 → 5.2.0"
    pub fn describe(&self) -> String {
        match Vec::from_iter(&self.from)[..] {
            [only] => format!("{} {only} → {}", self.source, self.to),
            _ => format!("{} to {}", self.source, self.to),
        }
    }
}

/// The packs that the moved calls cross.
pub fn crossed_packs<'c>(before: &Codebase, after: &Codebase, catalog: &'c Catalog) -> Vec<&'c Pack> {
    moved_calls(before, after).iter().flat_map(|(old, to)| old.packs_up_to(catalog, to)).collect()
}

/// Adds what the proof may expect inside the modules of the moved calls.
pub fn add_module_changes(changes: &mut ModuleChanges, before: &Codebase, after: &Codebase, catalog: &Catalog) {
    for (old, to) in moved_calls(before, after) {
        let mut packs = old.packs_up_to(catalog, &to);
        // What a pack lets differ holds throughout its major version.
        if let Some(from) = &old.module.version {
            let earlier = catalog.crossed_module_packs(&old.site.call().source, &Range::ANY.low, from);
            packs.extend(earlier.into_iter().filter(|pack| Series::of(&pack.since) == Series::of(from)));
        }
        let rules = packs.into_iter().flat_map(|pack| &pack.rules);
        let is_for_resource = |path: &&Vec<String>| path.first().is_some_and(|it| it != "var" && it != "output");
        let calls = changes.differs.entry(old.caller.dir.to_owned()).or_default();
        let paths: Vec<Vec<String>> = rules.flat_map(|rule| &rule.differs).filter(is_for_resource).cloned().collect();
        // A rule names a call that it splits off after the old one.
        let is_split_off =
            |name: &str| name.starts_with(&format!("{}_", old.site.name)) && old.caller.remote_site(name).is_none();
        for site in after.module(old.caller.dir).map(Module::remote_sites).unwrap_or_default() {
            if site.name == old.site.name || is_split_off(site.name) {
                calls.entry(site.name.to_owned()).or_default().extend(paths.clone());
            }
        }
        for provider in before.reached_by([old.site.call()]).providers() {
            changes.followed.entry(provider.to_string()).or_insert_with(|| {
                let rules = catalog.packs_for(provider).into_iter().flat_map(|pack| &pack.rules);
                let mut followed = Vec::new();
                for expected in rules.map(Rule::expected_changes) {
                    // A new resource needs an import or a move, which a rule writes and a release may lack.
                    if !expected.iter().any(|it| matches!(it.change, Change::Extracted { .. } | Change::Retyped(_))) {
                        followed.extend(expected.into_iter().filter(|it| !it.holds_only_across_its_release()));
                    }
                }
                followed
            });
        }
    }
}

/// Each as it was, with the release that it selects now.
pub fn moved_calls<'a>(before: &'a Codebase, after: &Codebase) -> Vec<(RemoteCall<'a>, Version)> {
    let edited: BTreeSet<&str> = after.changed_since(before).flat_map(|path| after.holders(path)).collect();
    let mut moved = Vec::new();
    for old in before.modules_in(edited).flat_map(RemoteCall::all_in) {
        let site = after.module(old.caller.dir).and_then(|caller| caller.remote_site(old.site.name));
        let version = site.and_then(|site| after.remote(&site.call())?.version.clone());
        moved.extend(version.filter(|new| Some(new) != old.module.version.as_ref()).map(|new| (old, new)));
    }
    moved
}
