//! Tells the expressions that people wrote from those that rules did, by comparing with the code before the rules ran.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::node::{Form, Node};
use crate::hcl::{Attribute, Body, Document};

pub struct Earlier {
    /// Of each expression, however deep.
    hashes: FxHashSet<u64>,
    /// Those that the code no longer has word for word. A rule may have edited something inside them.
    edited: Vec<Node>,
}

impl Earlier {
    /// The same files, before and after.
    pub fn new(before: &[&Document], after: &[&Document]) -> Self {
        let (old, mut hashes, mut still_there) = (values(before), FxHashSet::default(), FxHashSet::default());
        for value in values(after) {
            hash_each(&value, &mut |_, hash| _ = still_there.insert(hash));
        }
        let mut edited = Vec::new();
        for value in &old {
            hash_each(value, &mut |node, hash| {
                if hashes.insert(hash) && !still_there.contains(&hash) && node.form != Form::Object {
                    edited.extend((!node.parts.is_empty()).then(|| node.clone()));
                }
            });
        }
        Self { hashes, edited }
    }

    /// Takes the mark of generated code off what was there before.
    pub fn mark(&self, node: &mut Node) {
        if node.form == Form::Parentheses {
            node.is_generated = false;
        } else if self.hashes.contains(&hash_each(node, &mut |_, _| {})) {
            return mark_all(node);
        } else if let Some(old) = self.edited.iter().find(|old| may_have_become(old, node)) {
            return self.mark_like(old, node);
        }
        for part in &mut node.parts {
            self.mark(part);
        }
    }

    fn mark_like(&self, old: &Node, node: &mut Node) {
        if is_edited_by_rules(old.bare()) {
            return self.mark(node);
        }
        node.is_generated = false;
        if node.form == Form::Parentheses {
            return self.mark_like(old, &mut node.parts[0]);
        }
        for (old, part) in old.bare().parts.iter().zip(&mut node.parts) {
            self.mark_like(old, part);
        }
    }
}

fn mark_all(node: &mut Node) {
    node.is_generated = false;
    for part in &mut node.parts {
        mark_all(part);
    }
}

/// Rules redirect references to anything but variables and locals, and change the members of objects.
fn is_edited_by_rules(old: &Node) -> bool {
    match &old.form {
        Form::Reference(text) => text.contains('[') || !(text.starts_with("var.") || text.starts_with("local.")),
        Form::Object | Form::Opaque(_) => true,
        _ => false,
    }
}

fn may_have_become(old: &Node, new: &Node) -> bool {
    let (old, new) = (old.bare(), new.bare());
    match (&old.form, &new.form) {
        (Form::Object, form) => *form == Form::Object,
        _ if is_edited_by_rules(old) => true,
        (Form::Steps(_), Form::Steps(_)) => may_have_become(&old.parts[0], &new.parts[0]),
        _ => {
            old.form == new.form
                && old.parts.len() == new.parts.len()
                && old.parts.iter().zip(&new.parts).all(|(old, new)| may_have_become(old, new))
        }
    }
}

/// Returns the hash of `node`, and visits each expression in it with its own.
fn hash_each<'n>(node: &'n Node, visit: &mut impl FnMut(&'n Node, u64)) -> u64 {
    let (node, mut hasher) = (node.bare(), FxHasher::default());
    // An object that a rule has emptied is not the `{}` that a person wrote.
    (&node.form, node.parts.is_empty() && node.has_own_lines()).hash(&mut hasher);
    for part in &node.parts {
        hash_each(part, visit).hash(&mut hasher);
    }
    visit(node, hasher.finish());
    hasher.finish()
}

fn values(documents: &[&Document]) -> Vec<Node> {
    let mut values = Vec::new();
    for document in documents {
        values.extend(attributes(&document.body).into_iter().map(|attribute| Node::read(document, &attribute.value)));
    }
    values
}

/// However deep.
pub fn attributes(body: &Body) -> Vec<&Attribute> {
    body.attributes().chain(body.blocks().flat_map(|block| attributes(&block.body))).collect()
}
