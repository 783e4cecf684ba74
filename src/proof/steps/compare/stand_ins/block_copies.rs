//! A plan shows nothing of a provider block, and `compare` reads no data source. So the arguments of each such block
//! that was edited are planned as the input of a `terraform_data`.

use std::collections::BTreeMap;

use super::super::code::{Config, Origins, meta_arguments};
use super::super::value::UNKNOWN;
use crate::codebase::{File, Module, is_json};
use crate::hcl::{Block, Edits, Expr, Item, quoted};
use crate::proof::offline::Offline;
use crate::rewrite::{Change, ExpectedChange};

const PREFIX: &str = "regrade_probe_";
const KINDS: [&str; 3] = ["provider", "data", "ephemeral"];

pub struct BlockCopy<'a> {
    pub dir: &'a str,
    /// The old block, then the new.
    pub blocks: [(File<'a>, &'a Block); 2],
}

#[derive(Default)]
pub struct BlockCopies<'a> {
    pub all: Vec<BlockCopy<'a>>,
    /// New blocks whose arguments cannot be planned beside old ones.
    pub left_out: Vec<(Module<'a>, &'a Block)>,
}

impl<'a> BlockCopies<'a> {
    pub fn find(
        roots: [Module<'a>; 2],
        origins: [&Origins<'a>; 2],
        changes: &[ExpectedChange],
        offline: &Offline,
    ) -> Self {
        let mut copies = Self::default();
        for module in roots[1].tree() {
            let Some(old_module) = roots[0].codebase.module(module.dir) else { continue };
            let mut variables = module.declared("variable");
            let has_ephemeral_values = variables.any(|(_, block)| block.body.value("ephemeral").is_some());
            for new in KINDS.iter().flat_map(|kind| module.declared(kind)) {
                // Its real answer is compared where it is read.
                if module.is_installed() && new.1.label(0).is_some_and(|kind| offline.is_local_data(kind)) {
                    continue;
                }
                let Some(old) = predecessor(old_module, new, changes) else {
                    // What a new data source answers is compared where it is read.
                    if new.1.kind == "provider" {
                        copies.left_out.push((module, new.1));
                    }
                    continue;
                };
                let before = Config::of_parts(origins[0], old_module, &[old]);
                let needs_pin = |expected: &ExpectedChange| {
                    !module.is_installed()
                        && expected.is_about(&old.1.kind, &old.1.labels[0])
                        && expected.is_due(old_module, old.0, old.1)
                };
                let after = Config::of_parts(origins[1], module, &[new]);
                if before.origin.spelling == after.origin.spelling && !changes.iter().any(needs_pin) {
                    continue;
                }
                // The rules for backends say nothing of what becomes of each member of its `config`.
                let is_backend = old.1.labels[0] == "terraform_remote_state"
                    && changes.iter().any(|expected| expected.is_about(&old.1.kind, &old.1.labels[0]));
                if is_backend || has_ephemeral_values || is_json(old.0.path) || is_json(new.0.path) {
                    copies.left_out.push((module, new.1));
                } else {
                    copies.all.push(BlockCopy { dir: module.dir, blocks: [old, new] });
                }
            }
        }
        copies
    }

    /// By the name of its `terraform_data`.
    pub fn named(&self, name: &str) -> Option<&BlockCopy<'a>> {
        self.all.get(name.strip_prefix(PREFIX)?.parse::<usize>().ok()?)
    }

    /// The resources to add to one side of a module. `edits` are those of its stand-ins, by file.
    pub fn resources(&self, side: usize, dir: &str, edits: &BTreeMap<&str, Edits>) -> String {
        let mut text = String::new();
        for (number, copy) in self.all.iter().enumerate().filter(|(_, copy)| copy.dir == dir) {
            let (file, block) = copy.blocks[side];
            let mut edits = edits.get(file.path).cloned().unwrap_or_default();
            let mut source = |expr: &Expr| format!("(\n{}\n)", edits.take(file.document, &expr.span));
            text += &format!("resource \"terraform_data\" \"{PREFIX}{number}\" {{\n");
            text.extend(block.body.value("count").map(|count| format!("count = try({}, 0)\n", source(count))));
            if let Some(collection) = block.body.value("for_each").map(&mut source) {
                // A stand-in may be a list where the real answer is a set.
                let map = format!("try(toset({collection}), {collection})");
                text += &format!("for_each = try({{ for key, value in {map} : key => value }}, {{}})\n");
            }
            text += &format!("input = {}\n}}\n", object(block, meta_arguments(block), &mut source));
        }
        text
    }
}

/// The same block in the old code, by its own type or by the one that a rule changed.
fn predecessor<'a>(
    old: Module<'a>,
    (file, block): (File, &Block),
    changes: &[ExpectedChange],
) -> Option<(File<'a>, &'a Block)> {
    let (kind, rest) = block.labels.split_first()?;
    let is_retyped = |expected: &&ExpectedChange| matches!(&expected.change, Change::Retyped(to) if to == kind);
    for kind in [kind].into_iter().chain(changes.iter().filter(is_retyped).map(|expected| &expected.name)) {
        let all = old.declared_as(&block.kind, &[std::slice::from_ref(kind), rest].concat());
        let namesakes = all.iter().filter(|(_, other)| other.body.text("alias") == block.body.text("alias"));
        // Where there are overrides, each file has its own part.
        if let Some(found) = namesakes.min_by_key(|(other, _)| other.path != file.path) {
            return Some(*found);
        }
    }
    None
}

/// A block as an object, in which nested blocks are lists. An argument that fails, say for a missing file, is unknown.
fn object(block: &Block, skipped: &[&str], source: &mut impl FnMut(&Expr) -> String) -> String {
    let (mut members, mut lists) = (String::new(), BTreeMap::<&str, Vec<String>>::new());
    for item in block.body.items.iter().filter(|item| !skipped.contains(&item.name())) {
        match item {
            Item::Attribute(attribute) => {
                members += &format!("{} = try({}, \"{UNKNOWN}\")\n", quoted(&attribute.name), source(&attribute.value));
            }
            Item::Block(nested) => {
                let Some(content) = nested.content() else { continue };
                let list = match nested.iterator().zip(nested.body.value("for_each")) {
                    Some((name, collection)) => format!(
                        "[for {name} in [for key, value in {} : {{ key = key, value = value }}] : {}]",
                        source(collection),
                        object(content, &[], source)
                    ),
                    None => object(content, &[], source),
                };
                lists.entry(nested.name()).or_default().push(list);
            }
        }
    }
    for (name, lists) in lists {
        members += &format!("{} = flatten([{}])\n", quoted(name), lists.join(", "));
    }
    format!("{{\n{members}}}")
}
