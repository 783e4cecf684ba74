//! The remote modules that a repository calls, each with its name in commands and in branches.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Layout;
use crate::codebase::{Call, Module, Source};
use crate::rewrite::Catalog;
use crate::upgrade::{RemoteCall, is_called};

/// Tells a module from a provider in `Instructions`.
const KEY_PREFIX: &str = "module:";

pub struct TrackedModule {
    /// Its source without credentials, or the name of the operator's pack for it.
    pub name: String,
    /// In branches, such as `module-vpc`.
    pub subject: String,
    pub calls: BTreeSet<Call>,
}

impl TrackedModule {
    pub fn all(layout: Layout, catalog: &Catalog) -> Vec<Self> {
        let callers = layout.entry_modules().into_iter().flat_map(Module::tree).filter(|it| !layout.leaves_out(it.dir));
        let calls: BTreeSet<Call> = callers.flat_map(Module::remote_sites).map(|site| site.call()).collect();
        let mut by_name: BTreeMap<String, Self> = BTreeMap::new();
        // The diff of such a call would bring its secret into the database.
        for call in calls.into_iter().filter(|call| !call.may_hold_secret() && !call.source.contains('\0')) {
            let Ok(source) = call.source.parse::<Source>() else { continue };
            let (name, short) = match catalog.own_module_packs().find(|pack| pack.is_for_module(&source)) {
                Some(pack) => (pack.provider.name.clone(), pack.provider.name.clone()),
                None => (source.module_name(), as_word(&source.short_module_name())),
            };
            let new = Self { name: name.clone(), subject: format!("module-{short}"), calls: BTreeSet::new() };
            by_name.entry(name).or_insert(new).calls.insert(call);
        }
        let ambiguous: Vec<String> = by_name.values().map(|module| module.subject.clone()).duplicates().collect();
        for module in by_name.values_mut().filter(|module| ambiguous.contains(&module.subject)) {
            module.subject = format!("module-{}", as_word(&module.name));
        }
        by_name.into_values().collect()
    }

    /// Its name in `Instructions`.
    pub fn key(&self) -> String {
        format!("{KEY_PREFIX}{}", self.name)
    }

    /// `None` for a provider's.
    pub fn name_in(key: &str) -> Option<&str> {
        key.strip_prefix(KEY_PREFIX)
    }

    pub fn is_called(&self, name: &str, catalog: &Catalog) -> bool {
        self.subject == name || self.calls.iter().any(|call| is_called(call, name, catalog))
    }

    /// Those that could be read and name a release.
    pub fn calls_under<'a>(&self, root: Module<'a>, layout: Layout) -> Vec<RemoteCall<'a>> {
        let calls = root.tree().into_iter().filter(|it| !layout.leaves_out(it.dir)).flat_map(RemoteCall::all_in);
        calls.filter(|call| call.module.version.is_some() && self.calls.contains(&call.site.call())).collect()
    }
}

/// Safe in a title, and in a branch's name, where `--` starts the last part.
pub fn as_word(name: &str) -> String {
    name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|part| !part.is_empty()).join("-")
}
