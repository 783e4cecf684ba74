//! What moves as one: a root, with all the local modules that it calls.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use crate::codebase::{Address, CallSite, Codebase, Constraint, Module, Range, parent};
use crate::finding::Place;
use crate::parallel;
use crate::registry::Releases;
use crate::rewrite::InUse;
use crate::upgrade::Task;

#[derive(Clone)]
pub struct ModuleTree<'a> {
    /// The first of `modules`.
    pub root: Module<'a>,
    pub modules: Vec<Module<'a>>,
    pub constraint: Constraint,
    /// From `--from` or the lock file.
    pub known_version: Option<Version>,
    /// Where findings about the tree's version go.
    pub place: Place,
    /// The same module before somebody else moved its versions.
    earlier: Option<Module<'a>>,
    /// What was allowed when the code was written.
    written_for: Constraint,
}

/// Every tree that uses `provider`, in scope or not: one outside may share a module with one inside.
pub fn module_trees<'a>(codebase: &'a Codebase, provider: &Address, task: &Task<'a>) -> Vec<ModuleTree<'a>> {
    let tree = |root: Module<'a>| {
        let modules = root.tree();
        let place = modules.iter().find_map(|module| {
            let requirement = module.requirements().of(provider).next()?;
            let version = requirement.versions.first();
            Some(version.map_or(requirement.place.clone(), |site| site.file.place(&site.expr.span)))
        });
        let place = place.or_else(|| {
            let uses_it = |site: &CallSite| codebase.reached_by([site.call()]).providers().contains(provider);
            let first_call = || modules.iter().flat_map(|module| module.remote_sites()).find(uses_it);
            through_remote_modules(root, task).contains(provider).then(first_call)?.map(|site| site.place())
        })?;
        let earlier = task.before_bump().and_then(|code| code.module(root.dir));
        let given = if task.asked.contains(root.dir) { task.options.from.clone() } else { None };
        let old = earlier.unwrap_or(root);
        let known_version = given.or_else(|| Some(old.locked(provider)?.version));
        let (constraint, written_for) = (root.tree_constraint(provider), old.tree_constraint(provider));
        Some(ModuleTree { root, modules, constraint, known_version, place, earlier, written_for })
    };
    parallel::map(&root_modules(codebase), |root| tree(*root)).into_iter().flatten().collect()
}

/// The providers of the root's remote modules that are upgraded: those in its lock file, and one that is named.
pub fn through_remote_modules(root: Module, task: &Task) -> BTreeSet<Address> {
    let is_named =
        |provider: &Address| task.options.provider.as_ref().is_some_and(|name| provider.is_called(name.trim()));
    if root.lock().is_none() && task.options.provider.is_none() {
        return BTreeSet::new();
    }
    let remote = root.remote_modules().providers().into_iter();
    remote.filter(|provider| root.locked(provider).is_some() || is_named(provider)).cloned().collect()
}

/// The roots: the modules that stand alone, less folders that only hold files for others to link to.
pub fn root_modules(codebase: &Codebase) -> Vec<Module<'_>> {
    let dirs = codebase.remember("roots", String::new(), || find_roots(codebase));
    codebase.modules_in(dirs.iter()).collect()
}

pub fn root_dirs<'a>(trees: &[ModuleTree<'a>]) -> BTreeSet<&'a str> {
    trees.iter().map(|tree| tree.root.dir).collect()
}

pub fn module_dirs<'t, 'a: 't>(trees: impl IntoIterator<Item = &'t ModuleTree<'a>>) -> BTreeSet<&'a str> {
    trees.into_iter().flat_map(|tree| &tree.modules).map(|module| module.dir).collect()
}

/// What a root requires along with its local and its remote modules.
pub fn whole_constraint(root: Module, provider: &Address) -> Constraint {
    [root.tree_constraint(provider), root.remote_modules().constraint(provider)].iter().collect()
}

fn find_roots(codebase: &Codebase) -> Vec<String> {
    let mut linked: BTreeSet<&str> = BTreeSet::new();
    for module in codebase.modules() {
        let is_own = |path: &str| parent(path) == module.dir;
        if module.paths().any(is_own) {
            linked.extend(module.paths().filter(|path| !is_own(path)));
        }
    }
    let only_holds_linked_files = |module: &Module| {
        module.outline.lock.is_none()
            && module.outline.unit.is_none()
            && (module.paths().next().is_some() || module.outline.calls.is_empty())
            && module.paths().all(|path| parent(path) == module.dir && linked.contains(path))
    };
    let root =
        |module: Module| (module.is_proved_alone() && !only_holds_linked_files(&module)).then(|| module.dir.to_owned());
    codebase.map_modules(root).into_iter().flatten().collect()
}

/// A module that several trees call may be running on the version of any of them.
pub fn in_use(trees: &[ModuleTree], provider: &Address) -> BTreeMap<String, InUse> {
    let mut in_use: BTreeMap<String, InUse> = BTreeMap::new();
    for tree in trees {
        for module in &tree.modules {
            let range = in_use.remove(module.dir).into_iter().map(|known| known.range).fold(tree.range(), Range::hull);
            let written = tree.earlier.and_then(|root| root.codebase.module(module.dir)).unwrap_or(*module);
            let allowed = written.tree_constraint(provider).range();
            in_use.insert(module.dir.to_owned(), InUse { range, allowed, is_bumped: tree.was_bumped(provider) });
        }
    }
    in_use
}

impl<'a> ModuleTree<'a> {
    pub fn of_any_provider(root: Module<'a>) -> Self {
        let place = Place::line(root.paths().next().unwrap_or(root.dir), 1);
        let (constraint, written_for) = Default::default();
        Self { root, modules: root.tree(), constraint, known_version: None, place, earlier: None, written_for }
    }

    pub fn range(&self) -> Range {
        self.known_version.as_ref().map_or_else(|| self.written_for.range(), Range::exactly)
    }

    /// Whether somebody else has changed its lock entry or its constraints.
    pub fn was_bumped(&self, provider: &Address) -> bool {
        let locked = |module: Module| module.locked(provider).map(|entry| entry.version);
        self.earlier.is_some_and(|earlier| locked(earlier) != locked(self.root))
            || self.written_for.normal_form() != self.constraint.normal_form()
    }

    /// The release that the code now asks for. A bump may have missed the lock file, or a module that is called.
    pub fn selected(&self, provider: &Address, releases: Option<&Releases>) -> Option<Version> {
        let own = self.root.requirements().constraint(provider);
        let asked =
            if self.constraint.range().is_below(&self.constraint.range().low) { &own } else { &self.constraint };
        let locked = self.root.locked(provider).map(|entry| entry.version).filter(|locked| asked.allows(locked));
        let newest = || releases?.versions.iter().rfind(|release| asked.allows(release)).cloned();
        locked.or_else(newest).or_else(|| Some(asked.range().low).filter(|low| *low > Range::ANY.low))
    }

    /// Its code, variable and test files, and the lock file and version files that count for it.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        let outlines = self.modules.iter().map(|module| module.outline);
        let paths = outlines
            .flat_map(|outline| outline.code_files().chain(&outline.variable_files).chain(outline.tests.keys()));
        paths.chain(&self.root.outline.lock).map(String::as_str).chain(self.root.version_files())
    }

    /// The version in use as people would name it, where anything is known of it.
    pub fn describe_version(&self) -> Option<String> {
        let bounded = || self.range().high.map(|_| self.written_for.to_string());
        self.known_version.as_ref().map(Version::to_string).or_else(bounded)
    }

    /// Whether the code may have been written for `release`.
    pub fn was_open_to(&self, release: &Version) -> bool {
        self.written_for.allows(release)
    }

    /// The release that the old code is judged on. Old syntax in it shows that it is below the release that is `needed`.
    pub fn version_before(&self, needed: Option<&Version>, releases: Option<&Releases>) -> Option<Version> {
        let fits = |release: &&Version| self.was_open_to(release) && needed.is_none_or(|needed| *release < needed);
        self.known_version.clone().or_else(|| releases?.versions.iter().rfind(fits).cloned())
    }

    /// What the lock file demands beyond the code that was read, which can only come from a remote module that was not.
    pub fn unread_constraint(&self, provider: &Address) -> Constraint {
        let has_gaps = !self.root.remote_modules().gaps.is_empty();
        match self.root.locked(provider) {
            Some(entry) if has_gaps => entry.constraint.without(&whole_constraint(self.root, provider)),
            _ => Constraint::default(),
        }
    }
}
