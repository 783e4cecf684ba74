//! The names that a template reads and writes, whatever the code that it is used on.

use super::scope::Reference;
use crate::hcl::{Block, Expr, Item, Step};
use crate::rewrite::paths::{Path, child};

/// Paths from the block that the template is used on, except those in `top`, which start at the resource.
#[derive(Debug, Default)]
pub struct Usage {
    pub reads: Vec<Path>,
    /// Taken along with all that is in them.
    pub copies: Vec<Path>,
    pub top: Vec<Path>,
    pub writes: Vec<Path>,
}

#[derive(Clone, Default)]
pub struct Position {
    old: Path,
    outer: Option<Path>,
    new: Path,
}

impl Usage {
    pub(super) fn add_block(&mut self, template: &Block, around: &Position) {
        let each = template.body.value("_each").and_then(|blocks| self.add_expression(blocks, around));
        let here =
            each.map_or(around.clone(), |old| Position { old, outer: Some(around.old.clone()), ..around.clone() });
        for item in &template.body.items {
            match item {
                Item::Attribute(attribute) if attribute.name == "_copy" => {
                    for name in attribute.value.as_items().iter().filter_map(Expr::as_text) {
                        self.copies.push(child(&here.old, name));
                        self.writes.push(child(&here.new, name));
                    }
                }
                Item::Attribute(attribute) if attribute.name == "_each" => {}
                Item::Attribute(attribute) => {
                    self.add_expression(&attribute.value, &here);
                    if !attribute.name.starts_with('_') {
                        self.writes.push(child(&here.new, &attribute.name));
                    }
                }
                Item::Block(block) => {
                    self.writes.push(child(&here.new, &block.kind));
                    self.add_block(block, &Position { new: child(&here.new, &block.kind), ..here.clone() });
                }
            }
        }
    }

    /// Returns the path that the expression itself names.
    pub(super) fn add_expression(&mut self, expr: &Expr, at: &Position) -> Option<Path> {
        let Some((root, steps)) = expr.as_reference() else {
            expr.for_each_child(|part| _ = self.add_expression(part, at));
            return None;
        };
        for index in steps.iter().filter_map(Step::index) {
            self.add_expression(index, at);
        }
        let (mut path, rest) = Reference { root, steps }.path();
        if let [splat, name] = rest
            && splat.is_splat()
        {
            path.extend(name.name().map(str::to_owned));
        }
        let start = match (root, &at.outer) {
            ("old", _) => &at.old,
            ("outer", Some(outer)) => outer,
            ("outer" | "top" | "self", _) if !path.is_empty() => {
                self.top.push(path);
                return None;
            }
            _ => return None,
        };
        self.reads.push([&start[..], &path].concat());
        self.reads.last().cloned()
    }

    /// Whether nothing of the item at `path` would be lost. `Err` names the first thing that would.
    pub fn accounts_for(&self, item: &Item, path: &[String], dropped: &[Path]) -> Result<(), String> {
        let is_read = self.reads.iter().any(|read| read.starts_with(path));
        match item {
            _ if self.copies.iter().chain(dropped).any(|whole| path.starts_with(whole)) => Ok(()),
            Item::Attribute(attribute) => self.accounts_for_value(&attribute.value, path, dropped),
            Item::Block(block) if is_read || dropped.iter().any(|inner| inner.starts_with(path)) => {
                let mut items = block.content().into_iter().flat_map(|content| &content.body.items);
                items.try_for_each(|item| self.accounts_for(item, &child(path, item.name()), dropped))
            }
            _ => Err(path.join(".")),
        }
    }

    /// An object of which only some members are read may have others.
    fn accounts_for_value(&self, value: &Expr, path: &[String], dropped: &[Path]) -> Result<(), String> {
        if value.is_empty() || self.reads.iter().chain(dropped).any(|read| read == path) {
            return Ok(());
        }
        let is_entered = self.reads.iter().chain(dropped).any(|read| read.starts_with(path));
        for (key, member) in value.as_object().filter(|_| is_entered).ok_or_else(|| path.join("."))? {
            self.accounts_for_value(member, &child(path, key.as_text().ok_or_else(|| path.join("."))?), dropped)?;
        }
        Ok(())
    }
}
