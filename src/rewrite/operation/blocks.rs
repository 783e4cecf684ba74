//! Questions that several operations ask about a block.

use crate::codebase::{File, Module, is_override};
use crate::finding::code;
use crate::hcl::{Block, Expr, Step};
use crate::rewrite::paths::Path;

/// How people refer to a block, marked as code.
pub fn address(block: &Block) -> String {
    let labels = block.labels.join(".");
    code(if block.kind == "resource" { labels } else { format!("{}.{labels}", block.kind) })
}

pub fn sets(block: &Block, path: &[String]) -> bool {
    !block.items_at(path).is_empty()
}

pub fn sets_any(block: &Block, paths: &[Path]) -> bool {
    paths.iter().any(|path| sets(block, path))
}

/// In JSON, `dynamic` blocks are the members of one argument.
pub fn has_item(block: &Block, name: &str) -> bool {
    block.body.has(name) || block.body.value("dynamic").is_some_and(|dynamic| dynamic.member(name).is_some())
}

/// The other blocks that make up the same resource, through override files.
pub fn other_parts<'a>(module: Module<'a>, owner: &'a Block) -> impl Iterator<Item = &'a Block> {
    let parts = module.declared_as(&owner.kind, &owner.labels).iter().map(|(_, part)| *part);
    parts.filter(move |part| !std::ptr::eq(*part, owner) && part.body.text("alias") == owner.body.text("alias"))
}

/// An override file adds to a block, so either part may have an argument. A nested block there replaces the whole.
pub fn is_left_to_other_part(module: Module, file: File, owner: &Block, path: &[String]) -> bool {
    path.len() == 1 && (is_override(file.path) || other_parts(module, owner).any(|part| sets(part, path)))
}

/// The entries of a resource's `ignore_changes`, or its `all`.
pub fn ignored_changes(owner: &Block) -> impl Iterator<Item = &Expr> {
    let lists = owner.body.blocks_of("lifecycle").filter_map(|lifecycle| lifecycle.body.value("ignore_changes"));
    lists.flat_map(Expr::as_items)
}

/// Whether `ignore_changes` has the path, or something around it.
pub fn ignores_changes(owner: &Block, path: &[String]) -> bool {
    for (first, steps) in ignored_changes(owner).filter_map(Expr::as_reference) {
        let names: Vec<String> =
            [first].into_iter().chain(steps.iter().filter_map(Step::name)).map(Into::into).collect();
        // An entry for one of several blocks leaves the others open.
        let is_for_some = (1..names.len()).any(|length| owner.descend(&path[..length.min(path.len())]).len() > 1);
        if first == "all" || (path.starts_with(&names) && !is_for_some) {
            return true;
        }
    }
    false
}
