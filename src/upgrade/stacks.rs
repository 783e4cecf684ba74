//! The units that move as one: a module that stands alone, with all that it calls.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use crate::codebase::{Address, Codebase, Constraint, Module, Range, parent};
use crate::finding::Place;
use crate::rewrite::InUse;

pub struct Stack<'a> {
    /// The first of `modules`.
    pub top: Module<'a>,
    pub modules: Vec<Module<'a>>,
    pub constraint: Constraint,
    /// From `--from` or the lock file.
    pub known_version: Option<Version>,
    /// Where findings about the stack's version go.
    pub place: Place,
}

/// Every stack that uses `provider`, inside `scope` or not: one outside may share a module with one inside.
pub fn stacks<'a>(
    codebase: &'a Codebase,
    provider: &Address,
    scope: &BTreeSet<&str>,
    from: Option<&Version>,
) -> Vec<Stack<'a>> {
    let stack = |top: Module<'a>| {
        let modules = top.tree();
        let place = modules.iter().find_map(|module| {
            let requirements = module.requirements();
            let requirement = requirements.of(provider).next()?;
            Some(
                requirement.versions.first().map_or(requirement.place.clone(), |site| site.file.place(&site.expr.span)),
            )
        })?;
        let known_version =
            from.filter(|_| scope.contains(top.dir)).cloned().or_else(|| Some(top.locked(provider)?.version));
        Some(Stack { top, modules, constraint: top.tree_constraint(provider), known_version, place })
    };
    tops(codebase).into_iter().filter_map(stack).collect()
}

/// The modules that stand alone, less folders that only hold files for others to link to.
pub fn tops(codebase: &Codebase) -> Vec<Module<'_>> {
    let mut linked: BTreeSet<&str> = BTreeSet::new();
    for module in codebase.modules() {
        let (own, links): (Vec<&str>, Vec<&str>) = module.paths().partition(|path| parent(path) == module.dir);
        linked.extend(links.into_iter().filter(|_| !own.is_empty()));
    }
    let only_lends = |module: &Module| {
        module.outline.lock.is_none() && module.paths().all(|path| parent(path) == module.dir && linked.contains(path))
    };
    codebase.modules().filter(|module| module.stands_alone() && !only_lends(module)).collect()
}

/// A module that several stacks call may be running on the version of any of them.
pub fn in_use(stacks: &[Stack]) -> InUse {
    let mut ranges: InUse = BTreeMap::new();
    for stack in stacks {
        for module in &stack.modules {
            let range = ranges.remove(module.dir).into_iter().fold(stack.range(), Range::hull);
            ranges.insert(module.dir.to_owned(), range);
        }
    }
    ranges
}

impl<'a> Stack<'a> {
    pub fn range(&self) -> Range {
        self.known_version.as_ref().map_or_else(|| self.constraint.range(), Range::exactly)
    }

    /// Its code files, and the lock file that counts for it.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.modules.iter().flat_map(|module| &module.outline.files).chain(&self.top.outline.lock).map(String::as_str)
    }

    /// The version in use as people would name it, where anything is known of it.
    pub fn describe_version(&self) -> Option<String> {
        let bounded = || self.range().high.map(|_| self.constraint.to_string());
        self.known_version.as_ref().map(Version::to_string).or_else(bounded)
    }

    /// What the lock file demands beyond the local code, which can only come from a remote module.
    pub fn remote_constraint(&self, provider: &Address) -> Constraint {
        let entry =
            self.top.locked(provider).filter(|_| self.modules.iter().any(|module| module.calls_remote_module()));
        entry.map(|entry| entry.constraint.without(&self.constraint)).unwrap_or_default()
    }
}
