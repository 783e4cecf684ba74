//! The calls between local modules, and which modules are roots.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;

use super::Module;
use crate::codebase::{Address, Codebase, Constraint, File, is_json};
use crate::hcl::Block;

/// What a Terragrunt unit's source is called among its calls. No `module` block can have this name.
pub const UNIT_CALL: &str = "terragrunt source";

impl<'a> Module<'a> {
    pub fn callee(self, call: &str) -> Option<Self> {
        self.codebase.module(self.outline.calls.get(call)?)
    }

    /// The module that a Terragrunt unit runs, where that lies in another folder.
    pub fn unit_source(self) -> Option<Self> {
        self.callee(UNIT_CALL)
    }

    fn callees(self) -> impl Iterator<Item = Self> {
        self.codebase.modules_in(self.outline.calls.values())
    }

    pub(super) fn callers(self) -> impl Iterator<Item = Self> {
        self.codebase.callers.get(self.dir).into_iter().flatten().filter_map(|(dir, _)| self.codebase.module(dir))
    }

    /// The names of the calls to it in the module `caller`.
    pub fn called_as(self, caller: &str) -> &'a [String] {
        self.codebase.callers.get(self.dir).and_then(|callers| callers.get(caller)).map_or(&[], Vec::as_slice)
    }

    /// Callers inside the module's own folder are its examples and tests. Its real ones are then in other repositories.
    fn is_called(self) -> bool {
        self.callers().any(|caller| self.dir != "." && !Path::new(caller.dir).starts_with(self.dir))
    }

    /// Whether it is called, and only from code that rules can read.
    pub fn has_caller(self) -> bool {
        self.is_called() && !self.has_unread_caller()
    }

    /// Whether Terragrunt or a JSON file gives it its arguments.
    pub fn has_unread_caller(self) -> bool {
        let calls_from_json = |caller: Self| {
            let calls = caller.json_files().flat_map(|file| file.document.body.blocks_of("module"));
            calls.filter_map(|call| caller.callee(call.labels.first()?)).any(|callee| callee.dir == self.dir)
        };
        self.is_unit_source() || self.callers().any(calls_from_json)
    }

    pub fn is_unit_source(self) -> bool {
        self.callers().filter_map(Self::unit_source).any(|source| source.dir == self.dir)
    }

    /// Each `module` block that calls this module, with the module that it stands in.
    pub fn calls_to_it(self) -> Vec<(Self, File<'a>, &'a Block)> {
        let mut all = Vec::new();
        for caller in self.callers() {
            let named = self.called_as(caller.dir).iter().flat_map(|name| caller.declared_of_type("module", name));
            let first = all.len();
            all.extend(named.filter(|(file, _)| !is_json(file.path)).map(|&(file, call)| (caller, file, call)));
            let position = |file: &File| caller.outline.files.iter().position(|path| path == file.path);
            all[first..].sort_by_cached_key(|(_, file, call)| (position(file), call.span.start));
        }
        all
    }

    /// This module first, then every local module that it calls, however indirectly.
    pub fn tree(self) -> Vec<Self> {
        let mut tree = vec![self];
        if self.outline.calls.is_empty() {
            return tree;
        }
        let mut seen = BTreeSet::from([self.dir]);
        let mut next = 0;
        while let Some(module) = tree.get(next).copied() {
            tree.extend(module.callees().filter(|callee| seen.insert(callee.dir)));
            next += 1;
        }
        tree
    }

    pub fn tree_providers(self) -> BTreeSet<Address> {
        Codebase::providers(self.tree().into_iter())
    }

    /// This module and all that call it, however indirectly, in the order of their folders.
    pub fn with_all_callers(self) -> Vec<Self> {
        Self::with_all_callers_of(vec![self])
    }

    pub fn with_all_callers_of(modules: Vec<Self>) -> Vec<Self> {
        reach(modules, Self::callers)
    }

    /// Every module that shares a caller with this one, however indirect: all that may share a state with it.
    pub fn sharing_state(self) -> Vec<Self> {
        reach(self.with_all_callers(), Self::callees)
    }

    /// Modules for which this is equal share a state with the same modules.
    pub fn callers_key(self) -> String {
        let callers = self.callers().map(|caller| caller.dir).join("\0");
        if callers.is_empty() { self.dir.to_owned() } else { callers }
    }

    /// What this module and those it calls allow together.
    pub fn tree_constraint(self, provider: &Address) -> Constraint {
        let (mut tree, mut constraints) = (self.tree(), Vec::new());
        if self.outline.unit.is_some() {
            constraints.push(self.unit_constraint(provider));
            tree.retain(|module| self.with_source().all(|counted| counted.dir != module.dir));
        }
        constraints.extend(tree.iter().map(|module| module.requirements().constraint(provider)));
        constraints.iter().collect()
    }

    /// Whether Terraform is run in this folder. A folder with state of its own is a root even if another calls it.
    pub fn is_root(self) -> bool {
        self.has_state()
            || ((!self.is_called() || self.is_unit_source())
                && (self.outline.lock.is_some() || self.declared("provider").next().is_some()))
    }

    /// Whether it says where its state is kept, or Terragrunt does.
    pub fn has_state(self) -> bool {
        let mut settings = self.declared("terraform").flat_map(|(_, block)| block.body.blocks());
        settings.any(|block| block.kind == "backend" || block.kind == "cloud") || self.outline.unit.is_some()
    }

    /// Of several, the last counts.
    pub fn backend_blocks(self) -> impl Iterator<Item = (File<'a>, &'a Block)> {
        let settings = self.declared("terraform");
        settings.flat_map(|(file, block)| block.body.blocks_of("backend").map(move |backend| (file, backend)))
    }

    /// Whether it is proved by itself: a root, a module with a lock file, or one with no caller in the repository.
    pub fn is_proved_alone(self) -> bool {
        // A unit's source is proved through its units.
        self.outline.lock.is_some()
            || self.outline.unit.is_some()
            || (!self.is_unit_source() && (!self.is_called() || self.is_root()))
    }
}

/// `todo`, and all that steps of `next` lead to, in the order of their folders.
fn reach<'a, I: Iterator<Item = Module<'a>>>(mut todo: Vec<Module<'a>>, next: fn(Module<'a>) -> I) -> Vec<Module<'a>> {
    let mut reached: BTreeMap<&str, Module> = BTreeMap::new();
    while let Some(module) = todo.pop() {
        if reached.insert(module.dir, module).is_none() {
            todo.extend(next(module));
        }
    }
    reached.into_values().collect()
}
