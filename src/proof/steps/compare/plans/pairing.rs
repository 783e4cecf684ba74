//! Goes through both plans, instance by instance, and adds up what they show.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::super::block::{At, Comparer, Expectations, Found, OTHER_ATTRIBUTES};
use super::super::stand_ins::BlockCopies;
use super::super::value::displayed;
use super::address::Address;
use super::computed::ComputedValues;
use super::instance::Instance;
use super::lifecycle::in_remote_resource;
use super::moves::Moves;
use super::remote::{allowed, drop_empty_timeouts, remove_at};
use super::side::{Marked, SidePlan, block_name, body_of};
use crate::codebase::{File, Module};
use crate::finding::printable;
use crate::hcl::Block;
use crate::proof::workdir::ByProvider;
use crate::proof::{Difference, Gap, ModuleChanges};
use crate::rewrite::{Change, ExpectedChange, Unset, holds_imports};

const ONE_SIDE: &str = "it was planned on one side only";

#[derive(Default)]
pub struct Totals {
    /// The names of the resource blocks that were planned on both sides.
    pub resources: BTreeSet<String>,
    /// The same for outputs, and for copied blocks.
    pub others: BTreeSet<String>,
    /// The folders of the remote modules that have such a resource.
    pub modules: BTreeSet<String>,
    pub differences: BTreeSet<Difference>,
    pub gaps: BTreeSet<Gap>,
    /// The new side's values that were compared, by address.
    pub planned: Vec<(String, Value)>,
}

/// Each pair has the old side first.
pub struct PlanPair<'a> {
    pub sides: [&'a SidePlan<'a>; 2],
    pub changes: &'a [ExpectedChange],
    pub in_modules: &'a ModuleChanges,
    pub moves: &'a Moves<'a>,
    /// By its old address, where each instance that moves ends up.
    pub destinations: &'a BTreeMap<String, String>,
    pub copies: &'a BlockCopies<'a>,
    pub computed: &'a ComputedValues,
    /// Whether to fill [`Totals::planned`].
    pub lists_all: bool,
    /// In a plan a set looks like a list, and an output like an argument. Schemas are read only where that matters.
    pub schemas: Option<[ByProvider; 2]>,
    pub needs_schemas: Cell<bool>,
}

impl Totals {
    pub fn add(&mut self, other: Self) {
        self.resources.extend(other.resources);
        self.others.extend(other.others);
        self.modules.extend(other.modules);
        self.differences.extend(other.differences);
        self.gaps.extend(other.gaps);
        self.planned.extend(other.planned);
    }

    /// `second` is from plans of the same code in which more is known. Its gaps count for all that it reached.
    pub fn refine(&mut self, mut second: Self) {
        if second.resources.is_superset(&self.resources) {
            self.gaps.clear();
        } else {
            let is_reached =
                |gap: &Gap| second.resources.contains(&gap.address) || second.others.contains(&gap.address);
            self.gaps.retain(|gap| !is_reached(gap));
            second.gaps = second.gaps.iter().filter(|gap| is_reached(gap)).cloned().collect();
        }
        // The first plans show a value as users know it.
        second.differences.retain(|found| self.differences.iter().all(|known| !known.is_at_same_place(found)));
        second.planned.clear();
        self.add(second);
    }
}

impl<'a> PlanPair<'a> {
    pub fn compare(&self) -> Totals {
        let ([old, new], mut totals) = (self.sides, Totals::default());
        let mut arrived: BTreeSet<&String> = BTreeSet::new();
        for (address, before) in &old.planned {
            if self.copies.named(&before.name).is_some() {
                self.compare_copy(address, before, &mut totals);
                continue;
            }
            let new_type = |expected: &'a ExpectedChange| {
                if let Change::Retyped(to) = &expected.change { Some(&to[..]) } else { None }
            };
            let types: Vec<&str> =
                self.changes_for("resource", [&before.kind; 2]).into_iter().filter_map(new_type).collect();
            let address = new.address_of(self.destinations.get(address).unwrap_or(address), before, &types);
            if let Some((address, after)) = new.planned.get_key_value(&address) {
                arrived.insert(address);
                arrived.extend(self.compare_resource(address, [before, after], &mut totals));
                continue;
            }
            // One resource became many, which the plans give no way to pair.
            let is_successor = |after: &Instance| {
                types.contains(&after.kind.as_str())
                    && (&after.module_address, &after.name) == (&before.module_address, &before.name)
            };
            let successors: Vec<&String> =
                new.planned.iter().filter(|(_, it)| is_successor(it)).map(|(at, _)| at).collect();
            if successors.is_empty() || !before.key.is_null() {
                self.lost(&address, before, &mut totals);
            } else {
                totals.gaps.insert(Gap::of_whole(old.name_of(before), "it became several resources"));
                arrived.extend(successors);
            }
        }
        for (address, after) in &new.planned {
            let is_for_imports = after.is_output() && new.parts(after).iter().any(|(file, _)| holds_imports(file.path));
            if !arrived.contains(address) && !is_for_imports && self.copies.named(&after.name).is_none() {
                self.added(address, after, &mut totals);
            }
        }
        totals
    }

    /// `address` is where its moves lead.
    fn lost(&self, address: &str, before: &Instance, totals: &mut Totals) {
        let ([old, new], moved) = (self.sides, Address::parse(address).unwrap_or_default());
        let is_remote = old.is_remote(before);
        if is_remote && (self.moves.is_forgotten(&moved) || self.may_come_or_go(old.root, &before.address)) {
            return;
        }
        // No error explains why a resource is missing that the new release does not declare.
        let module = moved.calls().try_fold(new.root, |module, call| module.callee(call));
        let is_undeclared = is_remote
            && module.zip(moved.0.last()).is_some_and(|(module, resource)| {
                module.declared_as("resource", &[&resource.kind, &resource.name]).is_empty()
            });
        if new.errors.is_empty() || is_undeclared {
            totals.differences.insert(Difference::of_whole(address, "planned", "not planned"));
        } else if is_remote {
            totals.gaps.insert(Gap::of_whole(old.name_of(before), ONE_SIDE));
        }
    }

    fn added(&self, address: &str, after: &Instance, totals: &mut Totals) {
        let [old, new] = self.sides;
        let is_remote = new.is_remote(after);
        if is_remote && (self.moves.is_imported(&after.address) || self.may_come_or_go(new.root, &after.address)) {
            return;
        }
        if old.errors.is_empty() {
            totals.differences.insert(Difference::of_whole(address, "not planned", "planned"));
        } else if is_remote {
            totals.gaps.insert(Gap::of_whole(new.name_of(after), ONE_SIDE));
        }
    }

    fn may_come_or_go(&self, root: Module, address: &Address) -> bool {
        allowed(self.in_modules, root, address).iter().any(|path| path.is_empty())
    }

    fn changes_for(&self, kind: &str, names: [&String; 2]) -> Vec<&'a ExpectedChange> {
        self.changes.iter().filter(|expected| names.iter().any(|name| expected.is_about(kind, name))).collect()
    }

    /// Returns the addresses of the resources that were extracted from it.
    fn compare_resource(&self, address: &str, [before, after]: [&Instance; 2], totals: &mut Totals) -> Vec<&'a String> {
        let ([old, new], kinds) = (self.sides, [&before.kind, &after.kind]);
        let mut marked = [old.marked(before, old.parts(before)), new.marked(after, new.parts(after))];
        if old.is_remote(before) || new.is_remote(after) {
            let paths =
                [(old, before), (new, after)].map(|(side, it)| allowed(self.in_modules, side.root, &it.address));
            for path in paths.concat() {
                remove_at(&mut marked[0].values, path);
                remove_at(&mut marked[1].values, path);
            }
            for side in &mut marked {
                drop_empty_timeouts(&mut side.values);
            }
            totals.gaps.extend(in_remote_resource(new.name_of(after), [old.parts(before), new.parts(after)]));
            totals.modules.extend(new.module(after).map(|module| module.dir.to_owned()));
        }
        let mut extracted = Vec::new();
        for expected in self.changes_for("resource", kinds) {
            let Change::Extracted { kind, links } = &expected.change else { continue };
            for (address, part) in new.extracted(after, kind, links) {
                if !old.planned.contains_key(address) && !extracted.contains(&address) {
                    marked[1].attach(kind, new.marked(part, new.parts(part)), links);
                    totals.resources.insert(new.name_of(part));
                    extracted.push(address);
                }
            }
        }
        let name = new.name_of(after);
        let found = self.found("resource", kinds, (before, old.parts(before).first()), &marked);
        self.record(totals, address, &name, &marked, found);
        if after.is_output() {
            totals.others.insert(name);
        } else {
            totals.resources.insert(name);
        }
        extracted
    }

    fn compare_copy(&self, address: &str, before: &Instance, totals: &mut Totals) {
        let [old, new] = self.sides;
        let Some((copy, after)) = self.copies.named(&before.name).zip(new.planned.get(address)) else { return };
        let Some(module) = new.module(after) else { return };
        let [(_, old_block), (_, block)] = copy.blocks;
        let marked = [(old, before, 0), (new, after, 1)].map(|(plan, instance, side)| {
            let mut marked = plan.marked(&instance.input(), &[copy.blocks[side]]);
            // With no schema behind them, nothing says which of its values are secrets.
            marked.sensitive = true.into();
            marked
        });
        let kinds = [&old_block.labels[0], &block.labels[0]];
        let found = self.found(&block.kind, kinds, (before, Some(&copy.blocks[0])), &marked);
        let name = block_name(new.root, module, block);
        self.record(totals, &after.beside(&block_name(module, module, block)), &name, &marked, found);
        totals.others.insert(name);
    }

    fn found(
        &self,
        block_kind: &str,
        kinds: [&String; 2],
        (before, old_block): (&Instance, Option<&(File, &Block)>),
        [old, new]: &[Marked; 2],
    ) -> Vec<Found> {
        let (mut changes, mut due) = (self.changes_for(block_kind, kinds), Vec::new());
        let is_remote = old_block.is_none() || self.sides[0].is_remote(before);
        if is_remote {
            let followed = self.in_modules.followed.values().flatten();
            changes.extend(followed.filter(|expected| expected.is_about(block_kind, kinds[0])));
        } else if let Some((module, (file, block))) = self.sides[0].module(before).zip(old_block) {
            due.extend(changes.iter().filter(|expected| expected.is_due(module, *file, block)));
        }
        let is_ordered = |at: &At, are_blocks: bool| {
            if before.is_output() {
                return !are_blocks || old.code.spelling(&at.old) != new.code.spelling(&at.new);
            }
            self.needs_schemas.set(true);
            let Some(schemas) = &self.schemas else { return false };
            let is_list = |side: usize, path: &[String]| {
                let body = body_of(&schemas[side], block_kind, kinds[side]);
                body.is_none_or(|body| !body.is_set_at(path))
            };
            // Blocks that were a set had no order to keep. A list of strings made from one gets an order anew.
            is_list(1, &at.new) && (!are_blocks || is_list(0, &at.old))
        };
        let by_new_schema = |at: &At, planned: &Value| {
            if before.is_output() {
                return None;
            }
            self.needs_schemas.set(true);
            let attribute = body_of(&self.schemas.as_ref()?[1], block_kind, kinds[1])?.attribute_at(&at.new)?;
            Some(Unset::planned(attribute, planned, false))
        };
        let comparer = Comparer {
            expected: Expectations { changes, due, is_remote },
            old_code: &old.code,
            new_code: &new.code,
            top: &old.values,
            lacks_schema: block_kind != "resource",
            is_ordered: &is_ordered,
            by_new_schema: &by_new_schema,
        };
        comparer.compare(&old.values, &new.values)
    }

    /// A difference is recorded for the instance, and a gap for its block.
    fn record(&self, totals: &mut Totals, address: &str, block: &str, marked: &[Marked; 2], found: Vec<Found>) {
        let is_sensitive = |path: &Vec<String>| marked.iter().any(|side| side.is_sensitive_at(path));
        // Below an argument, a sensitive map's keys are values too.
        let attribute = |path: &Vec<String>| {
            let is_argument = |end: &usize| marked.iter().any(|side| side.code.is_in_argument(&path[..*end]));
            let end = if is_sensitive(path) { (0..path.len()).find(is_argument).unwrap_or(1) } else { path.len() };
            printable(&path[..end.min(path.len())].join("."))
        };
        if self.lists_all {
            totals.planned.push((address.to_owned(), marked[1].values.clone()));
        }
        for found in found {
            match found {
                Found::Gap { path, reason } => {
                    totals.gaps.insert(Gap { address: block.to_owned(), attribute: attribute(&path), reason });
                }
                Found::Difference { path, old, new, .. } if self.computed.may_explain(&old, &new) => {
                    let reason = OTHER_ATTRIBUTES.to_owned();
                    totals.gaps.insert(Gap { address: block.to_owned(), attribute: attribute(&path), reason });
                }
                Found::Difference { path, old, new, read } => {
                    let values = (!read.iter().any(is_sensitive)).then(|| [displayed(&old), displayed(&new)]);
                    totals.differences.insert(Difference::of_values(address, attribute(&path), values));
                }
            }
        }
    }
}
