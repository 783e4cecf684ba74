//! The part of a variable's `type` that describes what a reference reads.

use crate::codebase::{File, Module, is_override};
use crate::hcl::{Block, Expr, Step};

/// With the `optional` around it, if it has one. It follows `each.value`, and the iterators of `dynamic` blocks.
pub fn type_constraint<'a>(module: Module<'a>, file: File, expr: &Expr) -> Option<&'a Expr> {
    let (root, [first, steps @ ..]) = expr.as_reference()? else { return None };
    let mut constraint = match (root, first.name()?) {
        ("var", name) => module.blocks_named("variable", &[name]).filter_map(|(_, it)| it.body.value("type")).last()?,
        // An override file may give the block another `for_each`.
        (_, "value") if !module.outline.code_files().any(|path| is_override(path)) => {
            element(type_constraint(module, file, collection_of(file, root, expr)?)?)?
        }
        _ => return None,
    };
    for step in steps {
        constraint = inside(constraint, step)?;
    }
    Some(constraint)
}

pub fn without_optional(constraint: &Expr) -> &Expr {
    let inner = constraint.children().first().copied().filter(|_| constraint.is_call_to(&["optional"]));
    inner.unwrap_or(constraint)
}

fn element(constraint: &Expr) -> Option<&Expr> {
    without_optional(constraint).only_argument(&["list", "map", "set"])
}

fn inside<'a>(constraint: &'a Expr, step: &Step) -> Option<&'a Expr> {
    match without_optional(constraint).only_argument(&["object"]) {
        _ if step.is_splat() => None,
        Some(members) => members.member(step.name()?),
        None => element(constraint),
    }
}

/// The `for_each` that gives `iterator` its values, where `expr` stands.
fn collection_of<'f>(file: File<'f>, iterator: &str, expr: &Expr) -> Option<&'f Expr> {
    let (at, mut found) = (expr.span.start, None);
    let top = file.document.body.block_at(at)?;
    for block in std::iter::successors(Some(top), |block: &&'f Block| block.body.block_at(at)) {
        let name = if std::ptr::eq(block, top) { Some("each") } else { block.iterator() };
        let collection = block.body.value("for_each").filter(|it| name == Some(iterator) && !it.span.contains(&at));
        found = collection.or(found);
    }
    found
}
