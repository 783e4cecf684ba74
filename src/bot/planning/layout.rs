//! Which of a repository's modules an upgrade covers, and which of them must go together.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use crate::bot::repo::{Checkout, DefaultBranch};
use crate::cache::short_digest;
use crate::codebase::{Address, MODERN, Module, Product};
use crate::config::Settings;
use crate::rewrite::Catalog;
use crate::upgrade::Upgrade;
use crate::worktree::Worktree;

const FIXTURES: [&str; 8] =
    ["fixtures", "__fixtures__", "test-fixtures", "test_fixtures", "testdata", "vendor", "third_party", "third-party"];

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub worktree: &'a Worktree,
    pub settings: &'a Settings,
}

impl<'a> Layout<'a> {
    pub fn of(base: &'a DefaultBranch) -> Self {
        Self { worktree: &base.worktree, settings: &base.settings }
    }

    pub fn at(checkout: &'a Checkout, settings: &'a Settings) -> Self {
        Self { worktree: &checkout.worktree, settings }
    }

    pub fn leaves_out(self, dir: &str) -> bool {
        self.settings.skip_paths.contains(dir) || self.is_fixture(dir)
    }

    /// `envs/test` is an environment, and so is a `test` with a backend.
    fn is_fixture(self, dir: &str) -> bool {
        let dir_in_lower_case = dir.to_lowercase();
        let names: Vec<&str> = dir_in_lower_case.split('/').collect();
        let has_backend = |module: Module| {
            let mut blocks = module.blocks("terraform").flat_map(|(_, block)| block.body.blocks());
            blocks.any(|block| block.kind == "backend" || block.kind == "cloud")
        };
        let is_test = (names[0] == "test" || names.contains(&"tests"))
            && !self.worktree.codebase.module(dir).is_some_and(has_backend);
        self.settings.skip_fixtures && (is_test || names.iter().any(|name| FIXTURES.contains(name)))
    }

    /// Where upgrades start: the root modules, and those that nothing but tests calls. The other methods call both "roots".
    pub fn entry_modules(self) -> Vec<Module<'a>> {
        let is_only_tested = |it: Module| it.calls_to_it().iter().all(|(caller, ..)| self.is_fixture(caller.dir));
        let kept = self.worktree.codebase.modules().filter(|module| !self.leaves_out(module.dir));
        kept.filter(|module| module.is_proved_alone() || is_only_tested(*module)).collect()
    }

    pub fn providers(self) -> BTreeSet<Address> {
        self.entry_modules().into_iter().flat_map(Module::tracked_providers).collect()
    }

    /// What can be upgraded: the providers by the addresses that they have today, and then Terraform and OpenTofu.
    pub fn upgradable(self, catalog: &Catalog) -> Vec<Address> {
        let providers: BTreeSet<Address> =
            self.providers().iter().map(|it| catalog.current_source(it).clone()).collect();
        let products: BTreeSet<Product> = self.entry_modules().into_iter().map(Module::product_or_default).collect();
        providers.into_iter().chain(products.into_iter().map(Product::address)).collect()
    }

    /// The roots under `dir`. If there are none, those that call something under it.
    pub fn roots_under(self, dir: &str) -> Vec<Module<'a>> {
        let is_under = |module: &Module| dir == "." || Path::new(module.dir).starts_with(dir);
        let (under, others): (Vec<Module>, Vec<Module>) = self.entry_modules().into_iter().partition(is_under);
        if under.is_empty() {
            others.into_iter().filter(|root| root.tree().iter().any(is_under)).collect()
        } else {
            under
        }
    }

    /// The roots that reach the folder of one of `paths`, or a folder above it.
    pub fn roots_touched_by(self, paths: &[String]) -> Vec<Module<'a>> {
        let holder = |path: &String| {
            let dirs = Path::new(path).ancestors().skip(1).filter_map(Path::to_str);
            dirs.map(|dir| if dir.is_empty() { "." } else { dir }).find_map(|dir| self.worktree.codebase.module(dir))
        };
        let touched: BTreeSet<&str> = paths.iter().filter_map(holder).map(|module| module.dir).collect();
        let is_touched = |module: &Module| {
            touched.contains(module.dir) || module.paths().any(|own| paths.iter().any(|path| path == own))
        };
        self.entry_modules().into_iter().filter(|root| root.tree().iter().any(is_touched)).collect()
    }

    /// The repository with only `roots` in scope. A fixture that calls their modules comes along, or it would break.
    pub fn narrowed(self, roots: &[Module]) -> Worktree {
        let dirs = |module: Module| module.tree().into_iter().map(|module| module.dir.to_owned()).collect::<Vec<_>>();
        let mut scope: BTreeSet<String> = roots.iter().copied().flat_map(dirs).collect();
        let fixtures = self.worktree.codebase.modules().filter(|module| self.is_fixture(module.dir));
        let trees = fixtures.filter(|module| !self.settings.skip_paths.contains(module.dir)).map(dirs);
        let tests = trees.filter(|tree| tree.iter().any(|dir| scope.contains(dir) && !self.is_fixture(dir))).concat();
        scope.extend(tests);
        let mut narrowed = self.worktree.clone();
        let modules = self.worktree.codebase.modules_in(scope.iter());
        let called: BTreeSet<&String> = modules.flat_map(|module| module.outline.calls.values()).collect();
        narrowed.problems.retain(|(dir, _)| scope.contains(dir) || called.contains(dir));
        narrowed.scope = scope.into_iter().collect();
        narrowed
    }

    /// A module that `root` calls, which is left out, and which the upgrade would have to edit.
    pub fn forbidden_edit(self, root: Module, upgrade: &Upgrade) -> Option<String> {
        let is_forbidden = |path: &&str| self.leaves_out(crate::codebase::parent(path));
        edits_of(root, upgrade).into_iter().find(is_forbidden).map(str::to_owned)
    }

    /// A folder as the end of a branch name. No two folders get the same.
    pub fn branch_part(self, dir: &str) -> String {
        fn plain(dir: &str) -> impl Iterator<Item = char> {
            let name = if dir == "." { "root" } else { dir };
            name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).take(80)
        }
        let folded = |dir| plain(dir).map(|c| c.to_ascii_lowercase());
        let suffix: String = plain(dir).collect();
        let mut others = self.worktree.codebase.modules().filter(|module| module.dir != dir);
        match others.any(|module| folded(module.dir).eq(folded(dir))) {
            true => format!("{suffix}-{}", short_digest(dir, 3)),
            false => suffix,
        }
    }
}

/// Whether the root has the provider by any of its addresses, or is run by it.
pub fn uses(root: Module, provider: &Address, catalog: &Catalog) -> bool {
    let Some(product) = Product::of(provider) else {
        return root
            .tracked_providers()
            .iter()
            .any(|used| catalog.current_source(used) == catalog.current_source(provider));
    };
    let is_0_11 = root.program_range(Product::Terraform).is_below(&MODERN) || root.tree().iter().any(|it| it.is_0_11());
    root.product_or_default() == product && !is_0_11
}

/// The edited files that the root reads.
pub fn edits_of<'u>(root: Module, upgrade: &'u Upgrade) -> BTreeSet<&'u str> {
    let modules = upgrade.after.module(root.dir).into_iter().flat_map(Module::tree);
    let paths = modules
        .flat_map(Module::paths)
        .chain(upgrade.after.module(root.dir).into_iter().flat_map(Module::version_files));
    paths.filter(|path| upgrade.after.text(path) != upgrade.before.text(path)).collect()
}

/// The roots that the upgrade edits. Those that share an edited file are together, in the order of `roots`.
pub fn clusters<'a>(roots: &[Module<'a>], upgrade: &Upgrade) -> Vec<Vec<Module<'a>>> {
    let mut clusters: Vec<(Vec<Module>, BTreeSet<&str>)> = Vec::new();
    for root in roots {
        let (mut members, mut edits) = (vec![*root], edits_of(*root, upgrade));
        if edits.is_empty() {
            continue;
        }
        for (others, theirs) in clusters.extract_if(.., |(_, theirs)| !theirs.is_disjoint(&edits)).collect::<Vec<_>>() {
            members.extend(others);
            edits.extend(theirs);
        }
        members.sort_by_key(|member| member.dir);
        clusters.push((members, edits));
    }
    clusters.into_iter().map(|(members, _)| members).collect()
}
