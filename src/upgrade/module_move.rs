//! The remote modules whose calls have moved between two states of the code.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::Serialize;

use super::select::RemoteCall;
use crate::codebase::{Codebase, Source};
use crate::rewrite::{Catalog, Pack};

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
            let Ok(source) = old.site.call().source.parse::<Source>().map(|it| it.package_name()) else { continue };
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
