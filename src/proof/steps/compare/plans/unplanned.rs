//! What an upgrade touched that neither plan shows.

use std::collections::BTreeSet;

use super::super::code::{Config, Origins};
use super::super::stand_ins::BlockCopies;
use super::lifecycle::lifecycle_entries;
use super::pairing::Totals;
use super::side::{block_name, name_in};
use crate::codebase::{Address, File, Module};
use crate::hcl::{Block, Expr};
use crate::proof::Gap;
use crate::rewrite::{Change, ExpectedChange, holds_imports};

const RELEASE_NOT_READ: &str = "its release changed, and regrade could not read the code of both";

/// Each pair has the old side first.
pub struct Code<'a> {
    pub roots: [Module<'a>; 2],
    pub origins: [&'a Origins<'a>; 2],
    pub changes: &'a [ExpectedChange],
    /// Whether the sides may run other releases of it.
    pub has_moved: &'a dyn Fn(&Address) -> bool,
}

impl<'a> Code<'a> {
    /// Adds the gaps, and returns the resources that were not planned on both sides.
    pub fn find_gaps(&self, copies: &BlockCopies, totals: &mut Totals) -> Vec<String> {
        let (root, mut not_planned) = (self.roots[1], BTreeSet::new());
        let mut gaps: Vec<Gap> = Vec::new();
        for module in root.tree() {
            let old = self.roots[0].codebase.module(module.dir);
            gaps.extend(self.in_calls(old, module));
            // A remote module leaves most of its resources switched off, and its own moves have been followed.
            if module.is_installed() {
                continue;
            }
            gaps.extend(self.in_installed_calls(old, module, totals));
            for (_, block) in module.declared("resource") {
                let name = block_name(root, module, block);
                if totals.resources.contains(&name) {
                    let Some(old) = old else { continue };
                    for attribute in self.edited_beside_values([old, module], block) {
                        let reason = "it was rewritten, and a plan from empty state does not show it".to_owned();
                        gaps.push(Gap { address: name.clone(), attribute, reason });
                    }
                    continue;
                }
                if old.is_none_or(|old| self.is_edited([old, module], block)) {
                    gaps.push(Gap::of_whole(name.clone(), Gap::UNPLANNED_EDIT));
                } else if module.requirements().provider_of(block).is_none_or(self.has_moved) {
                    gaps.push(Gap::of_whole(name.clone(), Gap::UNPLANNED));
                }
                not_planned.insert(name);
            }
            gaps.extend(self.in_state_changes(old, module));
            if !module.is_fully_read() {
                gaps.push(Gap::of_whole(module.dir.to_owned(), "one of its files cannot be read"));
            }
        }
        for (_, block) in root.declared("output") {
            let name = block_name(root, root, block);
            let was_there = !self.roots[0].declared_as("output", &block.labels).is_empty();
            if was_there && !totals.others.contains(&name) && self.is_edited(self.roots, block) {
                gaps.push(Gap::of_whole(name, Gap::UNPLANNED_EDIT));
            }
        }
        let copied = copies.all.iter().filter_map(|copy| Some((root.codebase.module(copy.dir)?, copy.blocks[1].1)));
        let copied = copied.filter(|(module, _)| !module.is_installed());
        for (module, block) in copied.chain(copies.left_out.iter().copied()) {
            let name = block_name(root, module, block);
            if !totals.others.contains(&name) {
                gaps.push(Gap::of_whole(name, Gap::UNPLANNED_ARGUMENTS));
            }
        }
        // An error in a block says more than that the block is missing.
        gaps.retain(|gap| totals.gaps.iter().all(|other| other.address != gap.address || !other.attribute.is_empty()));
        totals.gaps.extend(gaps);
        not_planned.into_iter().collect()
    }

    fn configs(&self, modules: [Module<'a>; 2], block: &Block) -> [Config<'a>; 2] {
        [0, 1].map(|side| {
            let parts = modules[side].declared_as(&block.kind, &block.labels);
            Config::of_parts(self.origins[side], modules[side], parts)
        })
    }

    fn is_edited(&self, modules: [Module<'a>; 2], block: &Block) -> bool {
        let labels: Vec<&str> = block.labels.iter().map(String::as_str).collect();
        let [old, new] = [0, 1].map(|side| self.origins[side].of_blocks(modules[side], &block.kind, &labels).spelling);
        old != new
    }

    /// The parts of a resource that act only at apply, or only on one that exists.
    fn edited_beside_values(&self, modules: [Module<'a>; 2], block: &Block) -> Vec<String> {
        let parts = modules.map(|module| module.declared_as("resource", &block.labels));
        if parts[0].is_empty() {
            return Vec::new();
        }
        let ([old, new], mut edited) = (self.configs(modules, block), Vec::new());
        for name in ["provisioner", "connection"] {
            let path = [name.to_owned()];
            if old.spelling(&path) != new.spelling(&path) {
                edited.push(name.to_owned());
            }
        }
        let changes: Vec<&ExpectedChange> =
            self.changes.iter().filter(|it| Some(&it.name) == block.labels.first()).collect();
        let ignored = changes.iter().filter(|it| matches!(it.change, Change::Ignored) && !old.sets(&it.path));
        let ignored: Vec<&Vec<String>> = ignored.map(|it| &it.path).collect();
        for name in ["ignore_changes", "replace_triggered_by"] {
            let [old, mut new] = parts.map(|parts| lifecycle_entries(parts, name));
            if name == "ignore_changes" {
                new.retain(|path| old.contains(path) || !ignored.contains(&path));
            }
            let followed: BTreeSet<Vec<String>> = old.iter().filter_map(|path| renamed(path, &changes)).collect();
            if old != new && followed != new {
                edited.push(format!("lifecycle.{name}"));
            }
        }
        edited
    }

    /// The edited calls to remote modules of which nothing was compared, or whose old code could not be read.
    fn in_installed_calls(&self, old: Option<Module<'a>>, module: Module<'a>, totals: &Totals) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for (_, block) in module.declared("module") {
            let Some(call) = block.label(0) else { continue };
            let Some(tree) = module.callee(call).filter(|it| it.is_installed()).map(Module::tree) else { continue };
            let name = block_name(self.roots[1], module, block);
            if old.is_some_and(|old| old.remote_site(call).is_some()) {
                gaps.push(Gap::of_whole(name, RELEASE_NOT_READ));
            } else if tree.iter().any(|it| it.declared("resource").next().is_some())
                && !tree.iter().any(|it| totals.modules.contains(it.dir))
                && old.is_some_and(|old| old.callee(call).is_some() && self.is_edited([old, module], block))
            {
                gaps.push(Gap::of_whole(name, Gap::UNPLANNED_EDIT));
            }
        }
        gaps
    }

    /// Inside a remote module whose code could not be read, one unknown value cannot be told from another.
    fn in_calls(&self, old: Option<Module<'a>>, module: Module<'a>) -> Vec<Gap> {
        let (old_sites, mut gaps) = (old.map(Module::remote_sites).unwrap_or_default(), Vec::new());
        for site in module.remote_sites() {
            let Some((_, block)) = module.declared_as("module", &[site.name]).first() else { continue };
            let name = block_name(self.roots[1], module, block);
            let is_same_release = old_sites.iter().any(|old| old.name == site.name && old.call() == site.call());
            let (Some(old), true) = (old, is_same_release) else {
                gaps.push(Gap::of_whole(name, RELEASE_NOT_READ));
                continue;
            };
            let [before, after] = self.configs([old, module], block);
            for path in after.leaves(&[]) {
                if before.spelling(&path) != after.spelling(&path)
                    && after.at(&path).iter().any(|config| config.origin.may_be_unknown)
                {
                    let reason = "its expression changed, and its value may not be known until apply".to_owned();
                    gaps.push(Gap { address: name.clone(), attribute: path.join("."), reason });
                }
            }
        }
        gaps
    }

    /// An empty state has nothing to import, move or forget.
    fn in_state_changes(&self, old: Option<Module>, module: Module) -> Vec<Gap> {
        let text = |(file, block): (File, &Block)| -> String { file.source(&block.span).split_whitespace().collect() };
        let mut gaps = Vec::new();
        for (kind, end, verb) in [("import", "to", "import"), ("removed", "from", "removal"), ("moved", "to", "move")] {
            let earlier: BTreeSet<String> = old.into_iter().flat_map(|old| old.declared(kind)).map(text).collect();
            for (file, block) in module.declared(kind).filter(|declared| !earlier.contains(&text(*declared))) {
                let Some(address) = block.body.value(end) else { continue };
                // The values are compared across a move, and Terraform can always move within a type.
                let kind_of = |end: &str| block.body.value(end).and_then(Expr::root_name);
                if kind != "moved" || kind_of("from") != kind_of("to") {
                    let address = name_in(self.roots[1], module, file.source(&address.span));
                    let reason = format!("only a plan on the real state shows what its {verb} does");
                    gaps.push(Gap::of_whole(address, &reason));
                }
            }
        }
        let is_new = |block: &Block| old.is_none_or(|old| old.declared_as("output", &block.labels).is_empty());
        for (file, block) in module.declared("output") {
            if module.dir == self.roots[1].dir && holds_imports(file.path) && is_new(block) {
                let name = block_name(module, module, block);
                gaps.push(Gap::of_whole(name, "only a plan on a caller's real state shows what the import does"));
            }
        }
        gaps
    }
}

/// Where the rules say that the value at `path` went. `None` if it had no effect.
fn renamed(path: &[String], changes: &[&ExpectedChange]) -> Option<Vec<String>> {
    for expected in changes {
        let Some(rest) = path.strip_prefix(&expected.path[..]) else { continue };
        match (&expected.change, &expected.path[..]) {
            (Change::Moves(to), [holder @ .., _]) => return Some([holder, to, rest].concat()),
            (Change::Leaves(_), _) => return None,
            _ => {}
        }
    }
    Some(path.to_vec())
}
