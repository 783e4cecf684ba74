//! What the code shows of the version in use before any rule runs, where no lock file gives it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use semver::Version;

use super::due::types_in;
use crate::codebase::{
    Address, Call, CallSite, MODERN, Module, Package, Range, RemoteModule, Source, parse_version, tagged,
};
use crate::hcl::Block;
use crate::parallel;
use crate::rewrite::edit::Rewrite;
use crate::rewrite::operation::{Stage, sets_any};
use crate::rewrite::references::Subject;
use crate::rewrite::rules::{Overlap, Pack, Rule};

struct Signs<'a> {
    provider: &'a Address,
    overlap: Option<&'a Overlap>,
    /// By the name of a type, its rules, each with its release.
    rules: FxHashMap<&'a str, Vec<(&'a Version, &'a Rule, &'a Subject)>>,
}

impl Rewrite {
    /// Each of `trees` is the modules that run on one release, what is stated of that, and whether it is left open.
    pub fn narrow(
        &mut self,
        provider: &Address,
        packs: &[&Pack],
        overlap: Option<&Overlap>,
        trees: &[(&[Module], Range, bool)],
    ) {
        if trees.iter().all(|(.., is_open)| !is_open) {
            return;
        }
        let (types, mut signs) = (types_in(&self.codebase), Signs { provider, overlap, rules: FxHashMap::default() });
        let open = trees.iter().filter(|(.., is_open)| *is_open).flat_map(|(modules, ..)| *modules);
        let remote = open.flat_map(|module| remote_code(*module, provider));
        let remote_types: FxHashSet<&str> = remote.flat_map(Module::types).map(|(_, name)| name).collect();
        let is_used = |name: &str| types.contains_key(name) || remote_types.contains(name);
        // A companion provider may have had a shape earlier.
        for pack in packs.iter().filter(|pack| pack.provider.name == provider.name) {
            for rule in pack.rules.iter().filter(|rule| rule.stage == Stage::Required) {
                for subject in rule.subjects.iter().filter(|subject| is_used(subject.key().1)) {
                    signs.rules.entry(subject.key().1).or_default().push((&pack.since, rule, subject));
                }
            }
        }
        let ranges = parallel::map(trees, |(modules, stated, is_open)| {
            if *is_open { signs.of_tree(modules, stated) } else { Range { high: None, ..stated.clone() } }
        });
        // A module that several roots call may be running on the version of any of them.
        let mut bounds: BTreeMap<&str, Range> = BTreeMap::new();
        for ((modules, ..), range) in trees.iter().zip(ranges) {
            for module in *modules {
                let others = bounds.remove(module.dir);
                bounds.insert(module.dir, others.into_iter().fold(range.clone(), Range::hull));
            }
        }
        bounds.retain(|_, range| *range != Range::ANY);
        self.bounds = bounds.into_iter().map(|(dir, range)| (dir.to_owned(), range)).collect();
    }
}

impl Signs<'_> {
    /// Signs that contradict each other show nothing.
    fn of_tree(&self, modules: &[Module], stated: &Range) -> Range {
        let is_modern = modules.iter().any(|module| is_modern(*module));
        let mut range = stated.clone();
        for module in modules {
            range = range.intersect(self.of_remote_modules(*module));
            range.low = range.low.max(self.newest_shape(*module, is_modern));
        }
        if let Some(overlap) = self.overlap {
            if modules.iter().any(|module| needs_0_11(*module)) {
                range = range.intersect(Range::below(&overlap.until));
            } else if is_modern {
                range.low = range.low.max(overlap.from.clone());
            }
        }
        if range.is_below(&range.low) { Range::ANY } else { range }
    }

    /// A call that allows several releases may have been applied with another one, which asked for something else.
    fn of_remote_modules(&self, module: Module) -> Range {
        let mut range = Range::ANY;
        for call in module.remote_sites().iter().map(|site| site.call()).filter(names_one_release) {
            if let Some(constraint) = module.codebase.remote(&call).and_then(|it| it.providers.get(self.provider)) {
                range = range.intersect(constraint.range());
            }
        }
        // Most modules declare no upper bound, and simply use what a later release refuses.
        for remote in remote_code(module, self.provider) {
            for (since, rule, subject) in remote.types().filter_map(|(_, name)| self.rules.get(name)).flatten() {
                let is_refused = |block: &Block| rule.operations.iter().any(|it| it.shows_old_code(remote, block));
                if rule.until.is_none() && subject.blocks(remote, self.provider).iter().any(|(_, it)| is_refused(it)) {
                    range = range.intersect(Range::below(since));
                }
            }
        }
        range
    }

    /// 0.11 wrote blocks and objects alike.
    fn newest_shape(&self, module: Module, is_modern: bool) -> Version {
        let mut newest = Range::ANY.low;
        for (since, rule, subject) in module.types().filter_map(|(_, name)| self.rules.get(name)).flatten() {
            let sets_added = || subject.blocks(module, self.provider).iter().any(|(_, it)| sets_any(it, &rule.adds));
            let has_new_shape = || rule.operations.iter().any(|it| it.shows_new_code(module, self.provider, subject));
            if **since > newest && (sets_added() || (is_modern && has_new_shape())) {
                newest = (*since).clone();
            }
        }
        newest
    }
}

/// The code behind the module's own remote calls, where that uses `provider`.
fn remote_code<'a>(module: Module<'a>, provider: &Address) -> Vec<Module<'a>> {
    let reached = module.codebase.reached_by(module.remote_sites().iter().map(CallSite::call));
    let users = reached.modules.into_iter().filter(|remote| remote.providers.contains_key(provider));
    users.filter_map(RemoteModule::module).flat_map(Module::tree).collect()
}

fn needs_0_11(module: Module) -> bool {
    module.is_0_11() || module.needs_terraform_below(&MODERN)
}

/// Whether Terraform 0.11 cannot run it.
fn is_modern(module: Module) -> bool {
    !module.is_0_11() && (!module.requirements().admits_0_11() || !module.reads_as_0_11())
}

fn names_one_release(call: &Call) -> bool {
    match call.source.parse().map(|source: Source| source.package) {
        Ok(Package::Registry { .. }) => parse_version(call.version.trim_start_matches(['=', ' '])).is_ok(),
        Ok(Package::Git { reference: Some(tag), .. }) => tagged(&tag).is_some(),
        _ => false,
    }
}
