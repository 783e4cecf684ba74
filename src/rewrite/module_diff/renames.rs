//! Pairs the resources and inputs that the new release lacks with those that took their place.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::release::{Argument, Release, owner_name};
use super::shape::{Code, ResourceNames};
use crate::codebase::Module;
use crate::hcl::Block;

pub struct Difference<'a> {
    pub(super) old: Release<'a>,
    pub(super) new: Release<'a>,
    pub(super) resources: ResourceNames,
    /// By its old name, the new name of each renamed input.
    pub(super) inputs: BTreeMap<&'a str, &'a str>,
    /// By owner and path, the position of each of the new release's arguments.
    positions: BTreeMap<(String, String), usize>,
}

impl<'a> Difference<'a> {
    pub fn of(old: Module<'a>, new: Module<'a>) -> Self {
        let (old, new) = (Release::of(old), Release::of(new));
        let positions = new.arguments.iter().enumerate().map(|(at, it)| ((it.owner.clone(), it.path.clone()), at));
        let (positions, resources) = (positions.collect(), renamed_resources(&old, &new));
        let mut difference = Self { old, new, resources, inputs: BTreeMap::new(), positions };
        difference.inputs = difference.renamed_inputs();
        difference
    }

    /// What the new release calls an input of the old one, if it still has it.
    pub(super) fn input_now(&self, old: &str) -> Option<&'a str> {
        self.inputs.get(old).or(self.new.inputs.get_key_value(old).map(|(name, _)| name)).copied()
    }

    /// The same argument in the new release.
    pub(super) fn argument_now(&self, old: &Argument) -> Option<&Argument<'a>> {
        let owner = match (self.resources.get(&old.owner), old.owner.split_once('.')) {
            (Some(name), Some((kind, _))) => format!("{kind}.{name}"),
            _ => old.owner.clone(),
        };
        Some(&self.new.arguments[*self.positions.get(&(owner, old.path.clone()))?])
    }

    /// Whether two expressions are the same but for what was renamed.
    pub(super) fn is_same(&self, old: Code, new: Code) -> bool {
        let (old, new) = (old.shape(&self.resources), new.shape(&ResourceNames::new()));
        old.text == new.text && old.inputs.iter().map(|name| self.input_now(name)).eq(new.inputs.into_iter().map(Some))
    }

    /// Whether the new release does with an input exactly what the old one did.
    pub(super) fn is_used_alike(&self, old: &str) -> bool {
        let is_kept = |it: &Argument| self.argument_now(it).is_some_and(|now| self.is_same(it.code, now.code));
        let count_now = self.input_now(old).map(|name| self.new.uses(name).count());
        self.old.uses(old).all(is_kept) && count_now == Some(self.old.uses(old).count())
    }

    /// An input is renamed if a new one stands in its place, and neither stands in the place of any other.
    fn renamed_inputs(&self) -> BTreeMap<&'a str, &'a str> {
        let mut pairs: BTreeSet<(&str, &str)> = BTreeSet::new();
        let mut pending: Vec<(Code, Code)> = Vec::new();
        for argument in &self.old.arguments {
            pending.extend(self.argument_now(argument).map(|now| (argument.code, now.code)));
        }
        while let Some((old, new)) = pending.pop() {
            let (was, now) = (old.shape(&self.resources), new.shape(&ResourceNames::new()));
            if was.text == now.text {
                pairs.extend(was.inputs.into_iter().zip(now.inputs));
            } else {
                pending.extend(old.counterparts(new));
            }
        }
        let is_only_in = |name: &str, own: &Release, other: &Release| {
            own.inputs.contains_key(name) && !other.inputs.contains_key(name)
        };
        pairs.retain(|(old, _)| is_only_in(old, &self.old, &self.new));
        let (by_old, by_new) = (pairs.iter().counts_by(|pair| pair.0), pairs.iter().counts_by(|pair| pair.1));
        pairs.retain(|(old, new)| by_old[old] == 1 && by_new[new] == 1 && is_only_in(new, &self.new, &self.old));
        pairs.into_iter().collect()
    }
}

/// A resource is renamed if one that is new, of the same type, has most of its arguments, and no other comes as close.
pub fn renamed_resources(old: &Release, new: &Release) -> ResourceNames {
    let (gone, added) = (only_in(old.module, new.module), only_in(new.module, old.module));
    let mut scores: Vec<(&Block, &Block, usize)> = Vec::new();
    for (was, now) in gone.into_iter().cartesian_product(added).filter(|(was, now)| was.labels[0] == now.labels[0]) {
        let (before, after) = (shapes(old, was), shapes(new, now));
        let shared = before.intersection(&after).count();
        if 2 * shared > before.len().max(after.len()) || before == after {
            scores.push((was, now, shared));
        }
    }
    let mut names = ResourceNames::new();
    for (was, now, shared) in &scores {
        let rivals = scores.iter().filter(|other| std::ptr::eq(other.0, *was) || std::ptr::eq(other.1, *now));
        if rivals.filter(|other| other.2 >= *shared).count() == 1 {
            names.insert(owner_name(was), now.labels[1].clone());
        }
    }
    names
}

fn only_in<'a>(own: Module<'a>, other: Module) -> Vec<&'a Block> {
    let blocks = own.declared("resource").map(|(_, block)| block);
    blocks.filter(|block| block.labels.len() == 2 && other.declared_as("resource", &block.labels).is_empty()).collect()
}

/// Each of a resource's arguments with its shape.
fn shapes<'r>(release: &'r Release, resource: &Block) -> BTreeSet<(&'r str, String)> {
    let owner = owner_name(resource);
    let own = release.arguments.iter().filter(|argument| argument.owner == owner);
    own.map(|argument| (argument.path.as_str(), argument.code.shape(&ResourceNames::new()).text)).collect()
}
